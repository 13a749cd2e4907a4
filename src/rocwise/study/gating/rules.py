"""The gate's arithmetic. It sees no rows, only what some `Evidence` has measured on them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.compare.difference import ComparisonReason, Difference

Verdict = Literal["pass", "regression", "inconclusive"]
# "deployed_tpr" is a segment's TPR at the thresholds that were chosen on all the rows.
Metric = Literal["auc", "partial_auc", "tpr", "fpr", "deployed_tpr"]
DEFAULT_MARGIN = 0.01
# A rate at a strict threshold can itself be smaller than any fixed margin.
DEFAULT_RELATIVE_MARGIN = 0.05
# On fewer rows of a class, two different scores may well agree by chance.
_FEWEST_ALIKE = 10
_METRIC_NAMES = {
    "auc": Message("AUC"),
    "partial_auc": Message("standardized partial AUC"),
    "tpr": Message("TPR"),
}


class Measurement(NamedTuple):
    """One metric of both scores on the same rows.

    Attributes:
        test: From a margin and a confidence level to the candidate's value less the baseline's.
        is_same: Whether the two make the same call on every row.
    """

    baseline: float
    candidate: float
    test: Callable[[float, float], Difference]
    is_same: bool = False


class Evidence(Protocol):
    """Some rows, wherever they are kept."""

    @property
    def sizes(self) -> tuple[int, int]:
        """The positives and the negatives."""

    def can_measure(self, metric: Metric) -> bool:
        """Whether it has enough of the classes that the metric needs."""

    def measure(self, metric: Metric) -> Measurement: ...


class Check(NamedTuple):
    """One metric against its margin, which is in the metric's own units."""

    metric: Metric
    baseline: float
    candidate: float
    difference: Difference
    margin: float
    is_same: bool

    @property
    def loss(self) -> tuple[float, float]:
        """The interval of how much worse the candidate is."""
        low, high = self.difference.low, self.difference.high
        return (low, high) if self.metric == "fpr" else (-high, -low)

    @property
    def verdict(self) -> Verdict:
        """An undefined limit is NaN, which is neither above nor below anything."""
        least, most = self.loss
        if self.is_same or (most < self.margin and self.difference.reason is None):
            return "pass"
        return "regression" if least > self.margin else "inconclusive"


class Segment(NamedTuple):
    """Some of the rows, with a check for each metric that they can measure."""

    name: str
    n_positive: int
    n_negative: int
    checks: tuple[Check, ...]
    verdict: Verdict


class Rules(NamedTuple):
    """What must hold. Each metric's margin is `margin`, or else a share of the baseline's value."""

    metrics: tuple[Metric, ...]
    margin: float | None
    relative_margin: float | None
    confidence_level: float

    def checks(self, evidence: Evidence) -> tuple[Check, ...]:
        return tuple(self._check(evidence, metric) for metric in self.metrics)

    def _check(self, evidence: Evidence, metric: Metric) -> Check:
        found = evidence.measure(metric)
        margin = (
            (self.relative_margin or 0) * found.baseline if self.margin is None else self.margin
        )
        difference = found.test(float(margin), self.confidence_level)
        is_same = found.is_same or difference.reason is ComparisonReason.SAME_RANKING
        return Check(metric, found.baseline, found.candidate, difference, float(margin), is_same)

    def segments(self, named: Sequence[tuple[str, Evidence]]) -> tuple[Segment, ...]:
        """Each at a level that Bonferroni's rule adjusts for the number that can be judged."""
        able = [tuple(filter(evidence.can_measure, self.metrics)) for _, evidence in named]
        level = 1 - (1 - self.confidence_level) / max(sum(map(bool, able)), 1)
        found = []
        for (name, evidence), metrics in zip(named, able, strict=True):
            checks = self._replace(metrics=metrics, confidence_level=level).checks(evidence)
            if min(evidence.sizes) < _FEWEST_ALIKE:
                checks = tuple(each._replace(is_same=False) for each in checks)
            verdicts: list[Verdict] = [each.verdict for each in checks]
            if metrics != self.metrics:
                verdicts.append("inconclusive")
            found.append(Segment(name, *evidence.sizes, checks, combined(verdicts)))
        return tuple(found)


def rules_for(
    metrics: tuple[Metric, ...], margin: float | None, relative_margin: float | None, level: float
) -> Rules:
    """With the default margin, if neither is given."""
    if margin is None and relative_margin is None:
        if metrics[0] == "tpr":
            relative_margin = DEFAULT_RELATIVE_MARGIN
        else:
            margin = DEFAULT_MARGIN
    return Rules(metrics, margin, relative_margin, level)


def combined(verdicts: Iterable[Verdict]) -> Verdict:
    """One regression fails, and all must pass.

    >>> combined(["pass", "inconclusive"]), combined(["regression", "inconclusive"])
    ('inconclusive', 'regression')
    """
    return min(verdicts, key=("regression", "inconclusive", "pass").index)


def refuse_idle_margin(check: Check, fpr: float | None) -> None:
    """A margin that reaches down to chance passes noise, and what is worse than noise is reversed.

    A baseline that is itself at chance, such as a constant, may keep the default margin. Not so
    over a narrow partial range, where even a good score's area is within 0.01 of chance.

    Args:
        check: That of an area, or of the TPR.
        fpr: For the TPR, the highest FPR that a candidate may have there.
    """
    value, chance = check.baseline, 0.5 if fpr is None else fpr
    harmless = {"auc": DEFAULT_MARGIN, "tpr": DEFAULT_RELATIVE_MARGIN * value, "partial_auc": 0.0}
    if check.margin <= harmless[check.metric] or check.margin < value - chance:
        return
    smaller = Message("{@margin:{n:.2g}}", n=max(value - chance, 0) * DEFAULT_RELATIVE_MARGIN)
    raise InputError(
        "No candidate could fail a margin of {margin:.3g}: the baseline's {metric} is "
        "{value:.4g}, and pure noise has {chance:g}. Give a smaller one, such as {smaller}.",
        margin=check.margin, metric=_METRIC_NAMES[check.metric], value=value, chance=chance,
        smaller=smaller if fpr is None else Message("{@relative_margin:5%}"),
    )  # fmt: skip
