"""The two areas, as sums over running counts."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from rocwise.engine.arrays import Array, dot
from rocwise.engine.threads import map_blocks

_Result = TypeVar("_Result")


def auc_of(tp: Array, fp: Array) -> float:
    """The AUC of one whole curve. From whole counts it is correctly rounded."""
    m, n = tp.item(-1), fp.item(-1)
    if tp.dtype.kind == "i":
        pairs = map_stretches(lambda tp, fp, _: doubled_pairs(tp, fp), tp, fp)
        return float(sum(pairs) / (2 * m * n))
    if fp[tp.searchsorted(m)] == 0:
        return 1.0  # Rounding must not hide a perfect separation.
    areas = map_stretches(lambda tp, fp, _: trapezoid_area(tp / m, fp / n), tp, fp)
    return min(math.fsum(areas), 1.0)


def average_precision_of(tp: Array, fp: Array) -> float:
    """The average precision of one whole curve."""
    sums = map_stretches(lambda tp, fp, _: precision_sum(tp, tp + fp), tp, fp)
    return float(min(math.fsum(sums) / tp.item(-1), 1.0))


def map_stretches(
    function: Callable[[Array, Array, slice], _Result], tp: Array, fp: Array
) -> list[_Result]:
    """See `Tally.map_stretches`."""

    def on_stretch(levels: slice) -> _Result:
        points = slice(levels.start, levels.stop + 1)
        return function(tp[points], fp[points], levels)

    return map_blocks(on_stretch, len(tp) - 1)


def doubled_pairs(tp: Array, fp: Array) -> int:
    """Twice the pairs that positives win along a stretch of whole counts, exact at any size."""
    widths, heights = fp[1:] - fp[:-1], tp[1:] + tp[:-1]
    if 2 * int(tp[-1]) * int(fp[-1] - fp[0]) < 1 << 63:
        return int(dot(widths, heights))
    return int(widths.astype(object) @ heights.astype(object))


def trapezoid_area(tpr: Array, fpr: Array) -> Any:
    """The area under a stretch of the curve. Leading axes, such as resamples, broadcast."""
    return dot(fpr[..., 1:] - fpr[..., :-1], tpr[..., 1:] + tpr[..., :-1]) / 2


def precision_sum(tp: Array, called: Array) -> Any:
    """Each step's gain in true positives times the precision after it, summed.

    `called`, the rows called positive, must be above zero after the first point.
    """
    gains = np.subtract(tp[..., 1:], tp[..., :-1], dtype=np.float64)
    return dot(gains, tp[..., 1:] / called[..., 1:])
