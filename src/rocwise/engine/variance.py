"""The sampling variance of a sum of class means, under any study design.

Nearly every statistic here is, to first order, the positives' mean of one term plus the
negatives' mean of another: placements for the AUC, hits for sensitivity. Weights and clusters
change only how those terms are summed.
"""

from collections.abc import Callable
from functools import singledispatch

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, dot
from rocwise.engine.design import Design, tilt_from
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
        'An interval on weighted data needs {@weight_kind}. Pass "frequency" if a weight counts '
        'repeated rows, or "sampling" for survey and importance weights.'
    )


@singledispatch
def variance_of(tally: Tally, terms: Terms) -> Variance:
    """The variance of the positives' mean term plus the negatives' mean term.

    A kind of tally with a design of its own registers its formula here, and with `design_at`.
    """
    require_weight_kind(tally)
    if tally.rows is not None and tally.is_clustered:
        return _clustered(tally, tally.rows, terms)
    m, n, squares = tally.positive_total, tally.negative_total, tally.squares

    def sums(tp: Array, fp: Array, levels: slice) -> tuple[float, ...]:
        v, w = (term * term for term in terms(tp, fp, levels))
        spreads = dot(v, (tp[1:] - tp[:-1]) / m), dot(w, (fp[1:] - fp[:-1]) / n)
        if not squares:
            return spreads[0] / m, spreads[1] / n, *spreads
        return dot(v, squares[0][levels]), dot(w, squares[1][levels]), *spreads

    totals = [sum(own) for own in zip(*tally.map_stretches(sums), strict=True)]
    return variance_from_squares(tally, *totals)


def variance_from_squares(
    tally: Tally, positive: float, negative: float, *spreads: float
) -> Variance:
    """From each class's sum of (share of its weight × term)², then its sum of share × term²."""
    (m, n), squares = tally.class_sizes, tally.squares
    parts = _unbiased(positive, m), _unbiased(negative, n), 0.0
    if not squares:
        return Variance(*parts, m, n, np.inf)
    typical = [float(own.sum()) for own in squares]
    tilts = map(float, map(tilt_from, (positive, negative), spreads, typical))
    return Variance(*parts, 1 / typical[0], 1 / typical[1], np.inf, *tilts)


def _unbiased(sum_of_squares: float, units: int) -> float:
    return float(sum_of_squares) * units / (units - 1) if units > 1 else np.nan


def _clustered(tally: Tally, rows: Rows, terms: Terms) -> Variance:
    v, w = terms(tally.tp, tally.fp, slice(0, len(tally.scores)))
    kind = None if tally.weighting is None else tally.weighting.kind
    design = Design(rows.positive, (1, 2), rows.weights, kind, rows.cluster)
    found = design.variance(np.stack([w, v], axis=1).take(2 * rows.level + rows.positive))
    return Variance(*(float(part[0]) for part in found))
