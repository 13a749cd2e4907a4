"""The sampling variance of a sum of class means, under any study design.

Nearly every statistic here is, to first order, the positives' mean of one term plus the
negatives' mean of another: placements for the AUC, hits for sensitivity. Weights and clusters
change only how those terms are summed.
"""

from collections.abc import Callable
from functools import singledispatch

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, IntArray, by_class, dot
from rocwise.engine.design import Design, tilt_from
from rocwise.engine.design import Variance as Variance
from rocwise.engine.sort.blockwise import largest, sums_by_bin
from rocwise.engine.tally import Rows, Tally
from rocwise.engine.threads import blocks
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
        found = _clustered(tally, tally.rows, terms)
        if tally.squares:  # Tilts compare rows, whatever their clusters.
            *_, positive, negative = _of_independent_rows(tally, terms)
            return found._replace(positive_tilt=positive, negative_tilt=negative)
        return found
    return _of_independent_rows(tally, terms)


def _of_independent_rows(tally: Tally, terms: Terms) -> Variance:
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
    """A cluster's rows of one class count as one row, with their weight and their mean term."""
    cluster = rows.cluster
    assert cluster is not None

    def block(levels: slice) -> tuple[IntArray, tuple[Array, Array]]:
        at = slice(*rows.level.searchsorted([levels.start, levels.stop]))
        own, positive = rows.level[at] - levels.start, rows.positive[at]
        points = slice(levels.start, levels.stop + 1)
        v, w = (each.take(own) for each in terms(tally.tp[points], tally.fp[points], levels))
        weights = rows.weights_of(at)
        return 2 * cluster[at] + positive, (weights, by_class(positive, v, w) * weights)

    bins = 2 * int(largest(cluster)) + 2
    weights, sums = sums_by_bin(map(block, blocks(len(tally.scores))), bins)
    cells = weights.nonzero()[0]
    weights = weights[cells]
    design = Design(cells & 1, (1, 2), weights, "frequency", cells >> 1)
    found = design.variance(sums[cells] / weights)
    return Variance(*(float(part[0]) for part in found))
