"""The sampling variance of a sum of class means, under any study design.

Nearly every statistic here is, to first order, the positives' mean of one term plus the
negatives' mean of another: placements for the AUC, hits for sensitivity. Weights and clusters
change only how those terms are summed.
"""

from collections.abc import Callable
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, by_class, dot
from rocwise.engine.design import Variance as Variance
from rocwise.engine.design import tilt_from
from rocwise.engine.sort.blockwise import largest
from rocwise.engine.tally import Tally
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
    if tally.is_clustered:
        return ClusterSums.of(tally, terms).variance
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


class ClusterSums(NamedTuple):
    """Obuchowski's (1997) variance: add up the terms within each cluster, then square.

    Attributes:
        sums: Each cluster's sum of (share of its class's weight × term), in a row for each class.
        corrections: The factors that unbias the negatives' squares, the positives' and both's.
    """

    sums: FloatArray
    corrections: list[float]
    variance: Variance

    @classmethod
    def of(cls, tally: Tally, terms: Terms) -> "ClusterSums":
        cells = _cells(tally, terms)
        parts = cells.view(np.float64)
        parts /= np.array([[tally.negative_total], [tally.positive_total]], np.float64)
        sums, shares, holds = cells.real, cells.imag, cells.imag > 0
        units = (int(np.count_nonzero(own)) for own in (*holds, holds[0] | holds[1]))
        corrections = [_unbiased(1.0, count) for count in units]
        products = (dot(sums[0], sums[0]), dot(sums[1], sums[1]), 2 * dot(sums[0], sums[1]))
        negative, positive, shared = map(float, np.multiply(products, corrections))
        n, m = (1 / float(dot(own, own)) for own in shares)
        # Tilts compare rows, whatever their clusters.
        tilts = _of_independent_rows(tally, terms)[-2:] if tally.squares else ()
        df = max(min(m, n) - 1, 1.0)
        return cls(sums, corrections, Variance(positive, negative, shared, m, n, df, *tilts))

    def deviations(self, out: FloatArray) -> None:
        """As `Design.deviations`, with three for each cluster."""
        negative, positive, both = self.corrections
        mixing = np.sqrt([[both, both], [negative - both, 0], [0, positive - both]])
        np.einsum("ij,jk->ik", mixing, self.sums, out=out.reshape(3, -1))


def _cells(tally: Tally, terms: Terms) -> Array:
    """The sums of weight × (term + i) by class and cluster: one visit to memory makes both sums."""
    rows = tally.rows
    assert rows is not None
    assert rows.cluster is not None
    count = int(largest(rows.cluster)) + 1
    cells = np.zeros(2 * count, np.complex128)
    for levels in blocks(len(tally.scores)):
        at = slice(*rows.level.searchsorted([levels.start, levels.stop]))
        own, positive = rows.level[at] - levels.start, rows.positive[at]
        points = slice(levels.start, levels.stop + 1)
        v, w = (each.take(own) for each in terms(tally.tp[points], tally.fp[points], levels))
        values = by_class(positive, v, w) + 1j
        if rows.weights is not None:
            values *= rows.weights[at]
        np.add.at(cells, rows.cluster[at] + count * positive, values)
    return cells.reshape(2, count)
