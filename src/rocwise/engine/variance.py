"""The sampling variance of a sum of class means, under any study design.

Nearly every statistic here is, to first order, the positives' mean of one term plus the
negatives' mean of another: placements for the AUC, hits for sensitivity. Weights and clusters
change only how those terms are summed.
"""

from collections.abc import Callable

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, dot
from rocwise.engine.design import Design
from rocwise.engine.design import Variance as Variance
from rocwise.engine.tally import Rows, Tally
from rocwise.errors import InputError

# Given TP and FP along a stretch of the curve (see `Tally.map_stretches`) and the stretch's
# levels: a positive's and a negative's term at each level, less the class's mean term.
Terms = Callable[[Array, Array, slice], tuple[FloatArray, FloatArray]]


def require_weight_kind(tally: Tally) -> None:
    """An interval depends on what the weights mean, and that cannot be guessed."""
    if tally.weighting is not None and tally.weighting.kind is None:
        raise unknown_weight_kind()


def unknown_weight_kind() -> InputError:
    return InputError(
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

    return variance_from_squares(tally, *map(sum, zip(*tally.map_stretches(sums), strict=True)))


def variance_from_squares(tally: Tally, positive: float, negative: float) -> Variance:
    """From each class's sum over rows of (term × share of the class's weight) squared."""
    (m, n), squares = tally.class_sizes, _squared_shares(tally)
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
    v, w = terms(tally.tp, tally.fp, slice(0, len(tally.scores)))
    design = Design(rows.positive, (1, 2), rows.weights, None, rows.cluster)
    found = design.variance(np.stack([w, v], axis=1).take(2 * rows.level + rows.positive))
    return Variance(*(float(part[0]) for part in found))
