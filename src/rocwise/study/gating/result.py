"""What a gate found."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from rocwise.checks import check_lang
from rocwise.engine.arrays import Direction
from rocwise.message import Lang, Note
from rocwise.stats.compare.difference import Difference
from rocwise.study.gating.rules import Check, Metric, Segment, Verdict, combined
from rocwise.study.results import Account, Reversal


class Point(NamedTuple):
    """A score's threshold, and its rates there. None calls no row; `text` is as it is printed."""

    threshold: Any
    text: str | None
    direction: Direction
    inclusive: bool
    tpr: float
    fpr: float


class Entry(NamedTuple):
    name: str
    value: float
    point: Point | None = None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Gate(Account):
    """A candidate against a baseline on the same rows, made by `gate`. It prints as the command's.

    Attributes:
        baseline, candidate: Each score's `name`, its `value` of the first metric, and with `fpr` or
            `cutoff` its `point`: the `threshold`, with the `tpr` and `fpr` there.
        checks: One for each metric, of which `cutoff` has two: its `metric`, the values of the
            `baseline` and the `candidate`, their `difference`, the `margin` and the `verdict`.
        segments: One for each of `by`: its `name`, `n_positive`, `n_negative`, `checks` (at the
            adjusted level) and `verdict`, which is "inconclusive" if it is too small to judge.
        matching: With `cutoff`, the point at which the candidate keeps to the baseline's FPR.
        relative_margin: The share of the baseline's value that each margin is, if it was set so.
        unscored: How many rows are left out only because the candidate has no score for them.
        reversals: Those of the two scores that clearly run the other way.
        notes: Advice that does not bear on the verdict.
        positive, negative, n_positive, n_negative: The classes' labels and sizes.
        plan: The options that it was given.
        origin, inputs: How the table was read, and from which files.
        rows, exclusions: How many rows were read and used, and which were left out and why.
        clusters: How many there are, if `cluster` was given.

    >>> import rocwise as rw
    >>> table = {"y": [1, 1, 0, 0], "old": [4, 2, 3, 1], "new": [0.4, 0.2, 0.3, 0.1]}
    >>> found = rw.gate(table, truth="y", baseline="old", candidate="new", fpr=0.5)
    >>> found.verdict, found.threshold
    ('pass', 0.2)
    """

    positive: str
    negative: str
    n_positive: int
    n_negative: int
    baseline: Entry
    candidate: Entry
    checks: tuple[Check, ...]
    segments: tuple[Segment, ...] = ()
    matching: Point | None = None
    unscored: int = 0
    relative_margin: float | None = None
    reversals: tuple[Reversal, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def verdict(self) -> Verdict:
        """One of "pass", "regression" and "inconclusive". A regression in any segment is one."""
        if not self.has_reversed_baseline and any(s.verdict == "regression" for s in self.segments):
            return "regression"
        return self.overall_verdict

    @property
    def overall_verdict(self) -> Verdict:
        """That of all the rows together, whatever their segments."""
        found = combined(check.verdict for check in self.checks)
        # The rows that a model fails on may be the very ones that it would get wrong.
        is_doubtful = found == "pass" and (self.unscored or self.reversals)
        return "inconclusive" if is_doubtful or self.has_reversed_baseline else found

    @property
    def metric(self) -> Metric:
        """The first metric: "auc", "partial_auc" (standardized) or "tpr"."""
        return self.checks[0].metric

    @property
    def difference(self) -> Difference:
        """The candidate's value of the first metric less the baseline's, with its interval."""
        return self.checks[0].difference

    @property
    def margin(self) -> float:
        """The loss that is accepted, in the first metric's own units."""
        return self.checks[0].margin

    @property
    def threshold(self) -> Any:
        """The candidate's threshold that was judged, and so the one to deploy; None for an area."""
        return None if self.candidate.point is None else self.candidate.point.threshold

    @property
    def has_reversed_baseline(self) -> bool:
        """If so, even noise would beat it, and the difference proves nothing."""
        return any(each.name == self.baseline.name for each in self.reversals)

    @property
    def is_significantly_worse(self) -> bool:
        """Whether a whole interval lies on the bad side of 0, as it can even for a pass."""
        return any(check.loss[0] > 0 for check in self.checks) and not self.has_reversed_baseline

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON as plain Python values.

        >>> import rocwise as rw
        >>> table = {"y": [1, 0], "old": [2, 1]}
        >>> rw.gate(table, truth="y", baseline="old", candidate="old").to_dict()["margin"]
        0.01
        """
        from rocwise.study.gating.verdict import verdict_record

        return verdict_record(self)

    def to_text(self, lang: Lang | None = None) -> str:
        """The command's output, 80 columns wide.

        Args:
            lang: The language; by default the gate's own.

        >>> import rocwise as rw
        >>> table = {"y": [1, 1, 0, 0], "old": [4, 2, 3, 1]}
        >>> rw.gate(table, truth="y", baseline="old", candidate="old").to_text().splitlines()[0]
        'Gate: PASS'
        """
        from rocwise.output.terminal import terminal
        from rocwise.study.gating.verdict import verdict_document

        check_lang(lang := lang or self.plan.lang)
        return terminal(verdict_document(self, lang))

    def __bool__(self) -> bool:
        """So that `if gate(...)` and `assert gate(...)` cannot let a regression through."""
        return self.verdict == "pass"

    def __repr__(self) -> str:
        return self.to_text()
