"""Decide whether a candidate score may replace a baseline."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.checks import check_choice, clash, is_number, refusal
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.compare.difference import Difference
from rocwise.stats.notes import is_reversed
from rocwise.study.parts.aucs import RESAMPLING_INTERVALS
from rocwise.study.parts.comparisons import compared
from rocwise.study.plan import Plan, make_plan
from rocwise.study.results import Account, Reversal
from rocwise.study.work import Progress, Work
from rocwise.tables import RowAccount

Verdict = Literal["pass", "regression", "inconclusive"]
Metric = Literal["auc", "partial_auc", "tpr"]
DEFAULT_MARGIN = 0.01
# A TPR at a low FPR can itself be smaller than any fixed margin.
DEFAULT_RELATIVE_MARGIN = 0.05
_CLOSED_FORMS = ("mover", "delong")
_METRIC_NAMES = {
    "auc": Message("AUC"),
    "partial_auc": Message("standardized partial AUC"),
    "tpr": Message("TPR"),
}


class Entry(NamedTuple):
    name: str
    value: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Gate(Account):
    """A candidate against a baseline on the same rows.

    Attributes:
        metric: The AUC, the standardized partial AUC, or the TPR at `plan.fpr`.
        baseline, candidate: Each score's column, and its value of the metric.
        difference: The candidate's less the baseline's, with its two-sided interval.
        margin: The loss that is accepted, in the metric's own units.
        unscored: How many rows are left out only because the candidate has no score for them.
        relative_margin: The share of the baseline's value that the margin is, if it was set so.
        reversals: Those of the two scores that clearly run the other way.
    """

    positive: str
    negative: str
    n_positive: int
    n_negative: int
    metric: Metric
    baseline: Entry
    candidate: Entry
    difference: Difference
    margin: float
    unscored: int
    relative_margin: float | None = None
    reversals: tuple[Reversal, ...] = ()

    @property
    def verdict(self) -> Verdict:
        """An undefined limit is NaN, which is neither above nor below anything."""
        if self.has_reversed_baseline:
            return "inconclusive"
        if self.difference.non_inferior:
            # The rows that a model fails on may be the very ones that it would get wrong.
            return "inconclusive" if self.unscored or self.reversals else "pass"
        return "regression" if self.difference.high < -self.margin else "inconclusive"

    @property
    def has_reversed_baseline(self) -> bool:
        """If so, even noise would beat it, and the difference proves nothing."""
        return any(each.name == self.baseline.name for each in self.reversals)

    @property
    def is_significantly_worse(self) -> bool:
        """Whether the whole interval lies below 0, as it can even for a pass."""
        return self.difference.high < 0 and not self.has_reversed_baseline


def gate(
    source: Any,
    *,
    baseline: str,
    candidate: str,
    margin: float | None = None,
    relative_margin: float | None = None,
    interval: str | None = None,
    progress: Progress = lambda step, done, total: None,
    **options: Any,
) -> Gate:
    """Pass the candidate if the difference's interval lies above `-margin`.

    `options` are those of a `Plan`; `partial_fpr`, `partial_tpr` or `fpr` choose the metric.
    `relative_margin` gives the margin as a share of the baseline's value. The default is 0.01,
    or at an `fpr` 5% of the baseline.

    >>> table = {"y": [1, 1, 0, 0], "old": [4, 2, 3, 1], "new": [0.4, 0.2, 0.3, 0.1]}
    >>> gate(table, truth="y", baseline="old", candidate="new").verdict
    'pass'
    """
    _check_margins(margin, relative_margin)
    if interval is not None:
        check_choice("interval", interval, (*_CLOSED_FORMS, *RESAMPLING_INTERVALS))
    scores = tuple(dict.fromkeys((baseline, candidate)))
    plan = make_plan(scores=scores, interval=None if interval == "mover" else interval, **options)
    metric, statistic = _metric(plan)
    if statistic and interval in _CLOSED_FORMS:
        raise InputError(
            "{@interval:{method}} is for the whole AUC. Leave it out.", method=interval
        )
    progress("reading", 0, 1)
    work = Work(source, plan, progress)
    table = work.table
    if plan.resamples is None:
        work.plan = Plan(plan.given | {"resamples": _resamples_for(table.rows.used)})
    comparison = compared(work, (baseline, candidate), ("baseline", "candidate"), **statistic)
    curve = comparison.curves["baseline"]
    value = comparison.values["baseline"]
    if margin is None and relative_margin is None and metric == "tpr":
        relative_margin = DEFAULT_RELATIVE_MARGIN
    if margin is None:
        margin = DEFAULT_MARGIN if relative_margin is None else relative_margin * value
    curves = {baseline: curve, candidate: comparison.curves["candidate"]}
    found = Gate(
        positive=table.positive,
        negative=table.negative,
        n_positive=curve.n_positive,
        n_negative=curve.n_negative,
        metric=metric,
        baseline=Entry(baseline, value),
        candidate=Entry(candidate, comparison.values["candidate"]),
        difference=comparison.non_inferiority("candidate", "baseline", margin=margin),
        margin=float(margin),
        unscored=0 if baseline == candidate else _lacking_only(candidate, table.rows),
        relative_margin=relative_margin,
        reversals=tuple(
            Reversal(name, own.auc, own.direction)
            for name, own in curves.items()
            if is_reversed(own)
        ),
        **work.account,
    )
    if not found.has_reversed_baseline:
        _refuse_idle_margin(found)
    return found


def _check_margins(margin: Any, relative_margin: Any) -> None:
    if margin is not None and relative_margin is not None:
        raise clash("relative_margin", "margin")
    for option, value in (("margin", margin), ("relative_margin", relative_margin)):
        if value is not None and not (is_number(value) and 0 <= value < 1):
            advice = Message("Give the loss that you accept, such as {example}.")
            raise refusal(option, value, advice.of(example="0.01" if option == "margin" else "5%"))


def _refuse_idle_margin(found: Gate) -> None:
    """A margin that reaches down to chance passes noise, and what is worse than noise is reversed.

    A baseline that is itself at chance, such as a constant, may keep the default margin. Not so
    over a narrow partial range, where even a good score's area is within 0.01 of chance.
    """
    value, fpr = found.baseline.value, found.plan.fpr
    chance = 0.5 if fpr is None else fpr
    harmless = {"auc": DEFAULT_MARGIN, "tpr": DEFAULT_RELATIVE_MARGIN * value, "partial_auc": 0.0}
    if found.margin <= harmless[found.metric] or found.margin < value - chance:
        return
    smaller = Message("{@margin:{n:.2g}}", n=max(value - chance, 0) * DEFAULT_RELATIVE_MARGIN)
    raise InputError(
        "No candidate could fail a margin of {margin:.3g}: the baseline's {metric} is "
        "{value:.4g}, and pure noise has {chance:g}. Give a smaller one, such as {smaller}.",
        margin=found.margin, metric=_METRIC_NAMES[found.metric], value=value, chance=chance,
        smaller=smaller if fpr is None else Message("{@relative_margin:5%}"),
    )  # fmt: skip


def _resamples_for(rows: int) -> int:
    """Paired resampling visits every row, so large tables get fewer resamples by default.

    >>> _resamples_for(50_000), _resamples_for(150_000), _resamples_for(10**7)
    (2000, 700, 200)
    """
    return min(max(round(10**8 // rows, -2), 200), 2000)


def _lacking_only(column: str, rows: RowAccount) -> int:
    """The rows left out, less those that some other column leaves out."""
    others = [each.rows for each in rows.left_out if each.column != column]
    return rows.read - rows.used - len(np.unique(np.concatenate([[], *others])))


def _metric(plan: Plan) -> tuple[Metric, dict[str, Any]]:
    """The metric, and how the library is asked for it."""
    if plan.fpr is not None and plan.partial:
        raise clash("fpr", f"partial_{next(iter(plan.partial))}")
    if plan.fpr is not None:
        return "tpr", {"statistic": "tpr", "fpr": plan.fpr}
    if plan.partial:
        # A raw area over a narrow range is smaller than any usual margin, and would always pass.
        return "partial_auc", {"statistic": "partial_auc", "standardize": True, **plan.partial}
    return "auc", {}
