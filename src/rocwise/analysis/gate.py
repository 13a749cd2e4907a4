"""Decide whether a candidate score may replace a baseline."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.analysis import checks
from rocwise.analysis.plan import RESAMPLING_INTERVALS, Plan
from rocwise.analysis.reading import account_of, read_binary
from rocwise.analysis.results import Account
from rocwise.analysis.scoring import Progress, compared
from rocwise.engine.options import check_choice, is_number
from rocwise.errors import InputError
from rocwise.stats.difference import Difference
from rocwise.tables import RowAccount

Verdict = Literal["pass", "regression", "inconclusive"]
Metric = Literal["auc", "partial_auc", "tpr"]

DEFAULT_MARGIN = 0.01
_CLOSED_FORMS = ("mover", "delong")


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
        unscored: How many rows are left out only because the candidate has no score for them.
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

    @property
    def verdict(self) -> Verdict:
        """An undefined limit is NaN, which is neither above nor below anything."""
        if self.difference.non_inferior:
            # The rows that a model fails on may be the very ones that it would get wrong.
            return "inconclusive" if self.unscored else "pass"
        return "regression" if self.difference.high < -self.margin else "inconclusive"


def gate(
    source: Any,
    *,
    baseline: str,
    candidate: str,
    margin: float = DEFAULT_MARGIN,
    interval: str | None = None,
    progress: Progress = lambda step, done, total: None,
    **options: Any,
) -> Gate:
    """Pass the candidate if the difference's interval lies above `-margin`.

    `options` are those of a `Plan`; `partial_fpr`, `partial_tpr` or `fpr` choose the metric.

    >>> table = {"y": [1, 1, 0, 0], "old": [4, 2, 3, 1], "new": [0.4, 0.2, 0.3, 0.1]}
    >>> gate(table, truth="y", baseline="old", candidate="new").verdict
    'pass'
    """
    if not (is_number(margin) and 0 <= margin < 1):
        raise InputError(f"--margin is {margin!r}. Give the loss that you accept, such as 0.01.")
    if interval is not None:
        check_choice("--interval", interval, (*_CLOSED_FORMS, *RESAMPLING_INTERVALS))
    scores = tuple(dict.fromkeys((baseline, candidate)))
    plan = Plan(scores=scores, interval=None if interval == "mover" else interval, **options)
    metric, statistic = _metric(plan)
    if statistic and interval in _CLOSED_FORMS:
        raise InputError(f"--interval {interval} is for the whole AUC. Leave it out.")
    progress("reading", 0, 1)
    table = read_binary(source, plan)
    progress("scoring", 0, 1)
    if plan.resamples is None:
        plan = replace(plan, resamples=_resamples_for(table.rows.used))
    comparison = compared(table, plan, {"baseline": baseline, "candidate": candidate}, **statistic)
    curve = comparison.curves["baseline"]
    return Gate(
        positive=table.positive,
        negative=table.negative,
        n_positive=curve.n_positive,
        n_negative=curve.n_negative,
        metric=metric,
        baseline=Entry(baseline, comparison.values["baseline"]),
        candidate=Entry(candidate, comparison.values["candidate"]),
        difference=comparison.non_inferiority("candidate", "baseline", margin=margin),
        margin=float(margin),
        unscored=0 if baseline == candidate else _lacking_only(candidate, table.rows),
        **account_of(source, table, plan),
    )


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
        raise checks.clash("--fpr", f"--partial-{next(iter(plan.partial))}")
    if plan.fpr is not None:
        # In binary, 1 - 0.18 is a little over 0.82, and would shut out an FPR of exactly 18%.
        specificity = float(1 - Decimal(str(plan.fpr)))
        return "tpr", {"statistic": "sensitivity", "specificity": specificity}
    if plan.partial:
        # A raw area over a narrow range is smaller than any usual margin, and would always pass.
        return "partial_auc", {"statistic": "partial_auc", "standardize": True, **plan.partial}
    return "auc", {}
