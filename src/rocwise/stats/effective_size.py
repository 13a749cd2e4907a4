"""How many independent observations weighted or clustered rows are worth along the whole curve."""

import math

import numpy as np

from rocwise.engine.arrays import Array, FloatArray
from rocwise.engine.design import Design, Variance
from rocwise.engine.tally import Tally
from rocwise.engine.variance import require_weight_kind, variance_of

_PROBED_RATES = np.array([0.03, 0.15, 0.5, 0.85, 0.97])


def effective_sizes(tally: Tally) -> tuple[int, int]:
    """Each class's size at the threshold where the design costs it most.

    At a threshold, a class is worth rate × (1 - rate) / variance independent rows.
    """
    require_weight_kind(tally)
    if tally.is_counted and not tally.is_clustered:
        return tally.class_sizes
    rows, design = tally.rows, None
    if rows is not None and tally.is_clustered:  # Group the clusters once for all the probes.
        design = Design(rows.positive, (1, 2), rows.weights, None, rows.cluster)
    return _class_size(tally, design, 0), _class_size(tally, design, 1)


def _class_size(tally: Tally, design: Design | None, side: int) -> int:
    counts = (tally.tp, tally.fp)[side]
    reached = counts.searchsorted(_PROBED_RATES * counts[-1])
    # Where a tie or a small class ends at a probe, the point before it still splits the class.
    points = np.unique(np.where(counts[reached] < counts[-1], reached, reached - 1))
    size = float(tally.class_sizes[side])
    for point in points.tolist():
        rate = float(counts[point] / counts[-1])
        variance = _rate_variance(tally, design, point)
        own = (variance.positive, variance.negative)[side] * _crossed_inflation(variance)
        if math.isnan(own) or not 0 < rate < 1:
            size = min(size, (variance.positive_size, variance.negative_size)[side])
        elif own > 0:
            size = min(size, rate * (1 - rate) / own)
    return max(round(size), 1)


def _rate_variance(tally: Tally, design: Design | None, point: int) -> Variance:
    """The variance of TPR - FPR at one point of the curve."""
    tpr, fpr = tally.tp[point] / tally.positive_total, tally.fp[point] / tally.negative_total
    if design is not None and tally.rows is not None:
        terms_by_cell = np.array([fpr, fpr - 1, -tpr, 1 - tpr])
        cell = 2 * design.stratum + (tally.rows.level < point)
        return Variance(*(float(part[0]) for part in design.variance(terms_by_cell.take(cell))))

    def terms(tp: Array, _: Array, levels: slice) -> tuple[FloatArray, FloatArray]:
        called = np.arange(levels.start, levels.start + len(tp) - 1) < point
        return called - tpr, fpr - called

    return variance_of(tally, terms)


def _crossed_inflation(variance: Variance) -> float:
    """Clusters that are easy for both classes at once add up to their correlation."""
    scale = 2 * math.sqrt(variance.positive * variance.negative)
    return 1 + max(float(variance.shared) / scale, 0.0) if scale > 0 else 1.0
