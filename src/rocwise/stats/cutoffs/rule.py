"""How a cut-off came about."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from rocwise.message import Message
from rocwise.rounding import percentage
from rocwise.stats.result import Result

# The keys that bound a search, in a rule's values and as arguments of `best`.
LIMITS = {
    "min_sensitivity": "sensitivity",
    "min_specificity": "specificity",
    "max_fpr": "fpr",
    "min_precision": "precision",
}
TARGETS = tuple(LIMITS.values())

# A rule reads on from "the threshold with".
_WORDING = {
    "fixed": Message("fixed beforehand"),
    "sensitivity": Message("the highest specificity at a sensitivity of at least {target}"),
    "specificity": Message("the highest sensitivity at a specificity of at least {target}"),
    "fpr": Message("the highest sensitivity at a false positive rate of at most {target}"),
    "precision": Message(
        "the highest sensitivity at a positive predictive value of at least {target}"
    ),
    "alert_rate": Message("the highest sensitivity at an alert rate of at most {target}"),
    "eer": Message("the most nearly equal false positive and false negative rates"),
    "two_values": Message("the one threshold that parts the score's two values"),
    "youden": Message("the highest Youden's index"),
    "corner": Message("the least distance to the top left corner"),
    "fbeta": Message("the highest F{beta:g} score"),
    "mcc": Message("the highest Matthews correlation"),
    "cost": Message(
        "the least expected cost, a miss costing {miss_cost:g} and a false alarm "
        "{false_alarm_cost:g}"
    ),
    "custom": Message("the highest value of {name}"),
    "guaranteed_sensitivity": Message(
        "a true sensitivity of at least {target}, guaranteed with {confidence} confidence"
    ),
    "guaranteed_specificity": Message(
        "a true specificity of at least {target}, guaranteed with {confidence} confidence"
    ),
}
_BOUNDS = {
    "sensitivity": Message("sensitivity at least {bound}"),
    "specificity": Message("specificity at least {bound}"),
    "fpr": Message("false positive rate at most {bound}"),
    "precision": Message("positive predictive value at least {bound}"),
}
_BOTH = Message("{limit} and {another}")


@dataclass(frozen=True, repr=False)
class Rule(Result):
    """How a cut-off was arrived at: a `code`, its `values`, and `text`.

    Besides the values that the text shows, there may be `prevalence`, and the limits given to
    `best`: `min_sensitivity`, `min_specificity`, `max_fpr` and `min_precision`.

    Attributes:
        code: "fixed", a target's rate, a criterion of `best`, "custom", "two_values",
            "guaranteed_sensitivity" or "guaranteed_specificity".
        values: The rule's numbers, by name.

    >>> Rule("fbeta", {"beta": 2.0, "min_specificity": 0.9})
    highest F2 score, keeping specificity at least 90%
    """

    code: str
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)
    _DERIVED = "text"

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
    def message(self) -> Message:
        """What the cut-off was chosen for, in any language."""
        shares = {"target", "confidence"} & self.values.keys()
        said = _WORDING[self.code].of(**self.values)
        said = said.of(**{key: percentage(self.values[key]) for key in shares})
        if self.code not in TARGETS and self.limits:
            bounds = (_BOUNDS[rate].of(bound=percentage(at)) for rate, at in self.limits.items())
            limits = reduce(lambda limit, another: _BOTH.of(limit=limit, another=another), bounds)
            said = Message("{rule}, keeping {limits}", rule=said, limits=limits)
        if self.prevalence is not None:
            share = percentage(self.prevalence)
            said = Message("{rule}, at a prevalence of {share}", rule=said, share=share)
        return said

    @property
    def text(self) -> str:
        """The same in English."""
        return self.message.text.removeprefix("the ")

    def __repr__(self) -> str:
        return self.text
