"""How a cut-off came about."""

from collections.abc import Mapping
from typing import ClassVar

from rocwise.stats.message import Message

# The keys that bound a search, in a rule's values and as arguments of `best`.
LIMITS = {
    "min_sensitivity": "sensitivity",
    "min_specificity": "specificity",
    "max_fpr": "fpr",
    "min_precision": "precision",
}
TARGETS = tuple(LIMITS.values())
_LIMIT_WORDS = {
    "sensitivity": "sensitivity at least",
    "specificity": "specificity at least",
    "fpr": "false positive rate at most",
    "precision": "precision at least",
}


class Rule(Message):
    """How a cut-off was arrived at: a `code`, its `values`, and `text`.

    Besides the values that the text shows, there may be `prevalence`, and the limits given to
    `best`: `min_sensitivity`, `min_specificity`, `max_fpr` and `min_precision`.

    >>> Rule("fbeta", {"beta": 2.0, "min_specificity": 0.9})
    highest F2 score, with specificity at least 0.9
    """

    ENGLISH: ClassVar[Mapping[str, str]] = {
        "fixed": "fixed beforehand",
        "sensitivity": "highest specificity with sensitivity at least {target}",
        "specificity": "highest sensitivity with specificity at least {target}",
        "fpr": "highest sensitivity with false positive rate at most {target}",
        "precision": "highest sensitivity with precision at least {target}",
        "youden": "highest Youden's index",
        "corner": "closest to the top left corner",
        "fbeta": "highest F{beta:g} score",
        "mcc": "highest Matthews correlation",
        "cost": "least cost, a miss costing {miss_cost:g} and a false alarm {false_alarm_cost:g}",
        "custom": "highest value of {name}",
        "guaranteed_sensitivity": "true sensitivity at least {target}, confidence {confidence}",
        "guaranteed_specificity": "true specificity at least {target}, confidence {confidence}",
    }

    @property
    def is_chosen(self) -> bool:
        """Whether the cut-off was chosen on the data, rather than fixed beforehand."""
        return self.code != "fixed"

    @property
    def prevalence(self) -> float | None:
        """The stated prevalence, if the cut-off depends on one."""
        return self.values.get("prevalence")

    @property
    def limits(self) -> dict[str, float]:
        """The bounds that the point had to meet, by the rate's name."""
        if self.code in TARGETS:
            return {self.code: self.values["target"]}
        return {rate: self.values[key] for key, rate in LIMITS.items() if key in self.values}

    @property
    def text(self) -> str:
        parts = [super().text]
        if self.code not in TARGETS and self.limits:
            bounds = (f"{_LIMIT_WORDS[rate]} {bound}" for rate, bound in self.limits.items())
            parts.append(f"with {' and '.join(bounds)}")
        if self.prevalence is not None:
            parts.append(f"at prevalence {self.prevalence}")
        return ", ".join(parts)
