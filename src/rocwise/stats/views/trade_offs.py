"""Other views of the same tally: precision and recall, DET, gain, the hull, and their summaries."""

import bisect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rocwise.checks import check_prevalence
from rocwise.engine.arrays import Array, plain
from rocwise.engine.tally import Tally
from rocwise.stats.bootstrap.measures import find_measure
from rocwise.stats.columns import Columns
from rocwise.stats.cutoffs.criteria import precision
from rocwise.stats.tallied import Tallied
from rocwise.stats.views.hull import hull_points


def precision_recall(curve: Tallied, prevalence: float | None = None) -> Columns:
    """Columns `threshold`, `recall` and `precision`: a row for each score, strictest first.

    No end point is invented at recall 0. Draw steps, since a straight line between two points
    cannot be attained. A useless score's precision is the prevalence: the sample's, or the one
    stated.

    Args:
        prevalence: The prevalence where the score will be used, if it is not the sample's.

    >>> from rocwise import roc
    >>> roc([1, 0, 1], [3, 2, 1]).precision_recall()
    threshold  recall  precision
            3     0.5          1
            2     0.5        0.5
            1       1     0.6667
    """
    tally, stated = curve.tally, check_prevalence(prevalence)
    totals = (tally.positive_total, tally.negative_total)
    return _by_score(
        tally,
        recall=lambda: tally.tpr[1:],
        precision=lambda: precision(tally.tp[1:], tally.fp[1:], *totals, stated),
    )


def det(curve: Tallied) -> Columns:
    """The detection error trade-off: columns `threshold`, `fpr` and `fnr`, a row for each score.

    >>> from rocwise import roc
    >>> roc([1, 0, 1], [3, 2, 1]).det().fnr
    array([0.5, 0.5, 0. ])
    """
    tally, m = curve.tally, curve.tally.positive_total
    return _by_score(tally, fpr=lambda: tally.fpr[1:], fnr=lambda: (m - tally.tp[1:]) / m)


def gain(curve: Tallied) -> Columns:
    """Columns `threshold`, `called`, `gain` and `lift`, a row for each score.

    Calling the share `called` of all rows finds the share `gain` of the positives, which is
    `lift` times what calling rows at random would find.

    >>> from rocwise import roc
    >>> roc([1, 0, 1, 0], [4, 3, 2, 1]).gain().lift.round(2)
    array([2.  , 1.  , 1.33, 1.  ])
    """
    tally = curve.tally
    total = tally.positive_total + tally.negative_total
    table: Columns = _by_score(
        tally,
        called=lambda: (tally.tp[1:] + tally.fp[1:]) / total,
        gain=lambda: tally.tpr[1:],
        lift=lambda: table.gain / table.called,
    )
    return table


def _by_score(tally: Tally, **columns: Callable[[], Array]) -> Columns:
    return Columns({"threshold": tally.scores, **columns})


def hull(curve: Tallied) -> Columns:
    """The corners of the curve's convex hull: columns `threshold`, `fpr` and `tpr`.

    Each is the cheapest cut-off for some costs and prevalence. The first is the origin, whose
    threshold is None.

    >>> from rocwise import roc
    >>> roc([1, 0, 1, 0], [4, 3, 2, 1]).hull().threshold
    array([None, 4, 2, 1], dtype=object)
    """
    tally = curve.tally
    points = hull_points(tally)
    thresholds = np.array([None, *map(plain, tally.scores[points[1:] - 1])], object)
    fpr, tpr = tally.fp[points] / tally.negative_total, tally.tp[points] / tally.positive_total
    return Columns({"threshold": thresholds, "fpr": fpr, "tpr": tpr})


def equal_error_rate(curve: Tallied) -> float:
    """The error rate where the curve crosses FPR = 1 - TPR, interpolated across a tie.

    >>> from rocwise import roc
    >>> roc([1, 0, 1, 0], [4, 3, 2, 1]).equal_error_rate
    0.5
    """
    tally = curve.tally
    after = _past_equal_errors(tally)
    at = np.array([[after - 1, after, -1]])
    return float(find_measure("equal_error_rate", {}).function(tally.tp[at], tally.fp[at])[0])


def equal_error_threshold(tally: Tally) -> tuple[Any, bool]:
    """The score at which the error rates are closest, and whether they are equal there.

    >>> from rocwise import roc
    >>> equal_error_threshold(roc([1, 0, 1, 0], [4, 3, 2, 1]).tally)
    (3, True)
    """
    after = _past_equal_errors(tally)
    point = min(after, max(after - 1, 1), key=lambda each: abs(_error_gap(tally, each)))
    return plain(tally.scores[point - 1]), abs(_error_gap(tally, point)) <= 1e-12


def errors_apart(tally: Tally, gaps: Array) -> list[Array]:
    """FPR and FNR where the first exceeds the second by each rising gap, and at corners between."""
    first, last = (_past_equal_errors(tally, gap) for gap in gaps[[0, -1]].tolist())
    near = slice(max(first - 1, 0), last + 1)
    fpr, fnr = tally.fp[near] / tally.negative_total, 1 - tally.tp[near] / tally.positive_total
    return [np.append(np.interp(gaps, fpr - fnr, own), own) for own in (fpr, fnr)]


def _past_equal_errors(tally: Tally, gap: float = 0.0) -> int:
    """The first point whose FPR is at least its FNR, and `gap` more."""
    return bisect.bisect_left(range(len(tally.tp)), gap, key=partial(_error_gap, tally))


def _error_gap(tally: Tally, point: int) -> float:
    """FPR less FNR, which rises along the curve."""
    tpr = tally.tp.item(point) / tally.positive_total
    return float(tally.fp.item(point) / tally.negative_total + tpr - 1)


def ks(curve: Tallied) -> float:
    """The Kolmogorov-Smirnov statistic: the largest gap, either way, between TPR and FPR.

    >>> from rocwise import roc
    >>> roc([1, 0, 1, 0], [4, 3, 2, 1]).ks
    0.5
    """
    m, n = curve.tally.positive_total, curve.tally.negative_total
    return float(max(curve.tally.map_stretches(lambda tp, fp, _: abs(tp / m - fp / n).max())))


def gini(curve: Tallied) -> float:
    """The Gini coefficient, or Somers' D: 2 × AUC - 1."""
    return 2 * curve.tally.auc - 1
