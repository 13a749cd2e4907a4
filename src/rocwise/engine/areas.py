"""The two areas, as sums over running counts. Leading axes, such as resamples, broadcast."""

from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, dot


def doubled_pairs(tp: Array, fp: Array) -> int:
    """Twice the pairs that positives win along a stretch of whole counts, exact at any size."""
    widths, heights = fp[1:] - fp[:-1], tp[1:] + tp[:-1]
    if 2 * int(tp[-1]) * int(fp[-1] - fp[0]) < 1 << 63:
        return int(dot(widths, heights))
    return int(widths.astype(object) @ heights.astype(object))


def trapezoid_area(tpr: Array, fpr: Array) -> Any:
    """The area under a stretch of the curve."""
    return dot(fpr[..., 1:] - fpr[..., :-1], tpr[..., 1:] + tpr[..., :-1]) / 2


def precision_sum(tp: Array, called: Array) -> Any:
    """Each step's gain in true positives times the precision after it, summed.

    `called`, the rows called positive, must be above zero after the first point.
    """
    return dot(
        np.subtract(tp[..., 1:], tp[..., :-1], dtype=np.float64), tp[..., 1:] / called[..., 1:]
    )
