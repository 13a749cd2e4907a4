"""The sampling variance of a sum of class means, under any study design.

Nearly every statistic here is, to first order, the positives' mean of one term plus the
negatives' mean of another: placements for the AUC, hits for sensitivity. Weights and clusters
change only how those terms are summed.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, dot
from rocwise.engine.tally import Rows, Tally
from rocwise.errors import InputError

# Given TP and FP along a stretch of the curve (see `Tally.map_stretches`) and the stretch's
# levels: a positive's and a negative's term at each level, less the class's mean term.
Terms = Callable[[Array, Array, slice], tuple[FloatArray, FloatArray]]


class Variance(NamedTuple):
    """A variance, and what an interval needs to know of it. Floats, or arrays over groups.

    Attributes:
        positive, negative: Each class's part; NaN where a class has one row or one cluster.
        shared: What the classes add by sharing clusters.
        positive_size, negative_size: Each class's effective number of independent observations.
        df: Degrees of freedom; infinite without clusters.
    """

    positive: Any
    negative: Any
    shared: Any
    positive_size: Any
    negative_size: Any
    df: Any

    @property
    def total(self) -> Any:
        return np.maximum(self.positive + self.negative + self.shared, 0.0)


def require_weight_kind(tally: Tally) -> None:
    """An interval depends on what the weights mean, and that cannot be guessed."""
    if tally.weighting is not None and tally.weighting.kind is None:
        raise InputError(
            'An interval on weighted data needs weight_kind. Pass "frequency" if a weight counts '
            'repeated rows, or "sampling" for survey and importance weights.'
        )


def variance_of(tally: Tally, terms: Terms) -> Variance:
    """The variance of the positives' mean term plus the negatives' mean term."""
    require_weight_kind(tally)
    if tally.rows is not None and tally.is_clustered:
        return _clustered(tally, tally.rows, terms)
    m, n = tally.class_sizes
    squares = _squared_shares(tally)

    def sums(tp: Array, fp: Array, levels: slice) -> tuple[float, float]:
        v, w = terms(tp, fp, levels)
        if squares is None:
            return dot(v * v, (tp[1:] - tp[:-1]) / m) / m, dot(w * w, (fp[1:] - fp[:-1]) / n) / n
        return dot(v * v, squares[0][levels]), dot(w * w, squares[1][levels])

    positive, negative = map(sum, zip(*tally.map_stretches(sums), strict=True))
    sizes = (m, n) if squares is None else [1 / float(own.sum()) for own in squares]
    return Variance(_unbiased(positive, m), _unbiased(negative, n), 0.0, sizes[0], sizes[1], np.inf)


def _squared_shares(tally: Tally) -> tuple[FloatArray, FloatArray] | None:
    weighting = tally.weighting
    if (
        weighting is None
        or weighting.positive_squares is None
        or weighting.negative_squares is None
    ):
        return None
    return weighting.positive_squares, weighting.negative_squares


def _unbiased(sum_of_squares: float, units: int) -> float:
    return float(sum_of_squares) * units / (units - 1) if units > 1 else np.nan


def _clustered(tally: Tally, rows: Rows, terms: Terms) -> Variance:
    """Obuchowski's (1997) variance: sum the terms within each cluster, then square."""
    assert rows.cluster is not None
    count = int(rows.cluster.max()) + 1
    weights = 1.0 if rows.weights is None else rows.weights
    by_level = terms(tally.tp, tally.fp, slice(0, len(tally.scores)))
    totals = (tally.positive_total, tally.negative_total)
    sums, parts, sizes, units = [], [], [], []
    for own, term, total in zip((rows.positive, ~rows.positive), by_level, totals, strict=True):
        shares = own * weights / total
        cluster_shares = np.bincount(rows.cluster, shares, count)
        units.append(int(np.count_nonzero(cluster_shares)))
        sizes.append(1 / float(dot(cluster_shares, cluster_shares)))
        sums.append(np.bincount(rows.cluster, shares * term[rows.level], count))
        parts.append(_unbiased(dot(sums[-1], sums[-1]), units[-1]))
    shared = _unbiased(2 * dot(sums[0], sums[1]), count)
    return Variance(parts[0], parts[1], shared, sizes[0], sizes[1], min(units) - 1)
