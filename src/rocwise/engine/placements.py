"""Placements: the share of the other class that a row beats, a tie being half."""

from functools import singledispatch
from weakref import WeakKeyDictionary

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, by_class, dot
from rocwise.engine.sort.ranking import Ranking
from rocwise.engine.tally import Tally
from rocwise.engine.threads import map_blocks
from rocwise.engine.variance import ClusterSums, Variance, variance_of

# An interval and a comparison both want it, and it costs a pass over the curve.
_AUC_VARIANCES: WeakKeyDictionary[Tally, Variance] = WeakKeyDictionary()


def placements(tp: Array, fp: Array, m: float, n: float) -> tuple[FloatArray, FloatArray]:
    """A positive's and a negative's placement at each score of a stretch of the curve.

    >>> placements(np.array([0, 1, 2, 2]), np.array([0, 0, 1, 2]), 2, 2)
    (array([1.  , 0.75, 0.25]), array([0.25, 0.75, 1.  ]))
    """
    return 1 - (fp[1:] + fp[:-1]) / (2.0 * n), (tp[1:] + tp[:-1]) / (2.0 * m)


def _centred(tally: Tally, auc: float, tp: Array, fp: Array) -> tuple[FloatArray, FloatArray]:
    v, w = placements(tp, fp, tally.positive_total, tally.negative_total)
    return np.subtract(v, auc, out=v), np.subtract(w, auc, out=w)


@singledispatch
def auc_variance(tally: Tally) -> Variance:
    """DeLong's variance of the AUC, and its forms for weights and clusters."""
    if tally not in _AUC_VARIANCES:
        auc = tally.auc
        _AUC_VARIANCES[tally] = variance_of(tally, lambda tp, fp, _: _centred(tally, auc, tp, fp))
    return _AUC_VARIANCES[tally]


def cluster_deviations(tally: Tally, out: FloatArray) -> None:
    """See `ClusterSums.deviations`. The same sums give the AUC's variance, which is kept."""
    auc = tally.auc
    sums = ClusterSums.of(tally, lambda tp, fp, _: _centred(tally, auc, tp, fp))
    _AUC_VARIANCES[tally] = sums.variance
    sums.deviations(out)


def auc_influence(tally: Tally) -> tuple[FloatArray, Array]:
    """What a row adds to the AUC, for each class at each score; and the number of such rows."""
    v, w = _centred(tally, tally.auc, tally.tp, tally.fp)
    effects = np.concatenate([v / tally.positive_total, w / tally.negative_total])
    return effects, np.concatenate([tally.positives, tally.negatives])


def row_terms(tally: Tally, ranking: Ranking, positive: BoolArray) -> FloatArray:
    """Each row's placement less the AUC, in the order of the rows."""
    auc, terms = tally.auc, np.empty(len(positive))
    level = None if ranking.n_levels == len(positive) else ranking.level

    def fill(at: slice) -> None:
        first, last = (at.start, at.stop - 1) if level is None else level[[at.start, at.stop - 1]]
        v, w = _centred(tally, auc, tally.tp[first : last + 2], tally.fp[first : last + 2])
        if level is not None:
            local = level[at] - first
            v, w = v.take(local, mode="wrap"), w.take(local, mode="wrap")
        rows = ranking.order[at]
        terms[rows] = by_class(positive.take(rows, mode="wrap"), v, w)

    map_blocks(fill, len(terms))
    return terms


def partial_variance(tally: Tally, fpr: tuple[float, float], tpr: tuple[float, float]) -> Variance:
    """The variance of a partial area, over the piece of the curve that spans these two ranges.

    A row can move the area only through the part of the other class that lies in the piece, so its
    term is its placement, held within the piece. Over the whole curve this is DeLong's variance.
    """
    v, w = -_held_within(tally.fpr, *fpr), _held_within(tally.tpr, *tpr)
    v -= dot(v, np.diff(tally.tpr))
    w -= dot(w, np.diff(tally.fpr))
    return variance_of(tally, lambda tp, fp, levels: (v[levels], w[levels]))


def _held_within(rates: FloatArray, low: float, high: float) -> FloatArray:
    """The mean of `clip(rate, low, high)` along each step between running rates."""
    held = rates.clip(low, high)
    means: FloatArray = (held[:-1] + held[1:]) / 2
    for edge in (low, high):
        step = int(rates.searchsorted(edge)) - 1
        if step >= 0 and rates[step + 1] > edge:
            start, stop = rates[step : step + 2]
            left, right = held[step : step + 2]
            between = (right * right - left * left) / 2
            total = left * (left - start) + between + right * (stop - right)
            means[step] = total / (stop - start)
    return means
