"""Choose the few exact points of a long curve that draw the same picture as all of them.

The law: wherever points are dropped between two kept ones, that whole stretch is under a pixel
wide and under a pixel high. Running counts only grow, so the stretches are found by binary search.
"""

import math
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, Literal

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, IntArray, union
from rocwise.engine.tally import Tally

View = Literal["linear", "log", "probit", "precision"]

# The long side of a 4-inch plot at 600 dots an inch.
PIXELS = 2400

# The narrowest axes that stay under a pixel: FPR from 0.1% to 100%, and rates from 0.1% to 50%.
_DECADES, _PROBITS = 3, 3
_RAREST_DECADE, _RAREST_PROBIT = 12, 7

# A stretch spans one cell, and at most this share of a cell more for the step that leaves it.
_OVERSHOOT = 0.25


def thin(
    tally: Tally,
    views: Collection[View] = ("linear", "log"),
    *,
    pixels: int = PIXELS,
    keep: Iterable[int] = (),
) -> IntArray:
    """Increasing indices into `tally.tp` and `tally.fp`, with the first and the last.

    Args:
        views: The pictures that must not change. "linear": TPR and FPR against each other, or
            against the threshold. "log": ROC with a log FPR axis. "probit": DET. "precision":
            precision against recall.
        pixels: The length of an axis. Each view keeps up to a few times this many points.
        keep: Points that must be among them, such as a marked cut-off's.

    >>> from rocwise import roc
    >>> thin(roc([1] * 500 + [0] * 500, range(1000, 0, -1)).tally, ["linear"], pixels=2)
    array([   0,  167,  334,  500,  667,  834, 1000])
    """
    totals = (tally.positive_total, tally.negative_total)
    return thin_counts(tally.tp, tally.fp, totals, views, pixels=pixels, keep=keep)


def thin_counts(
    tp: Array,
    fp: Array,
    totals: tuple[Any, Any],
    views: Collection[View] = ("linear", "log"),
    *,
    pixels: int = PIXELS,
    keep: Iterable[int] = (),
) -> IntArray:
    """Like `thin`, for any stretch of a curve whose positives and negatives add up to `totals`.

    The counts run from the whole curve's origin. The cells do not depend on the stretch, so the
    thinned stretches join into a thinned curve.
    """
    if len(tp) <= pixels:
        return np.arange(len(tp))
    cells = math.ceil(pixels * (1 + _OVERSHOOT))
    found = [np.array([0, len(tp) - 1]), np.fromiter(keep, np.intp)]
    tpr_scales: set[View] = {"probit" if view == "probit" else "linear" for view in views}
    fpr_scales: set[View] = {view for view in views if view != "precision"}
    for counts, total, scales in zip((tp, fp), totals, (tpr_scales, fpr_scales), strict=True):
        found += [_crossings(counts, total * _edges(scale, cells)) for scale in scales]
    points = union(*found)
    return _split_for_precision(tp, fp, points, pixels) if "precision" in views else points


@cache
def _edges(scale: View, cells: int) -> FloatArray:
    """Rates that are one cell apart on the scale."""
    if scale == "log":
        return np.logspace(-_RAREST_DECADE, 0, cells * _RAREST_DECADE // _DECADES + 1)
    if scale == "probit":
        reach = _RAREST_PROBIT / math.sqrt(2)
        steps = np.linspace(reach, -reach, 2 * cells * _RAREST_PROBIT // _PROBITS + 2)
        return np.array([*(math.erfc(step) / 2 for step in steps.tolist()), 1.0])
    return np.linspace(0, 1, cells + 1)


def _crossings(counts: Array, edges: FloatArray) -> IntArray:
    """The first point at or past each edge, and the one before it where the step is visible."""
    # Edges of another type would make NumPy convert every count.
    reached = np.ceil(edges).astype(counts.dtype) if counts.dtype.kind == "i" else edges
    after = counts.searchsorted(reached)
    after = after[(after > 0) & (after < len(counts))]
    cell = np.arange(len(edges))
    start, end = (np.interp(counts[at], edges, cell, left=-1) for at in (after - 1, after))
    return np.concatenate([after, after[end - start > _OVERSHOOT] - 1])


def _split_for_precision(tp: Array, fp: Array, points: IntArray, pixels: int) -> IntArray:
    """Halve the stretches in which precision, which is not monotone, could move by a pixel."""
    found, first, last = [points], points[:-1], points[1:]
    while len(first):
        # Precision is highest if the stretch's positives all come first, lowest if they come last.
        with np.errstate(invalid="ignore"):
            room = tp[last] / (tp[last] + fp[first]) - tp[first] / (tp[first] + fp[last])
        coarse = ~(room * pixels < 1) & (last - first > 1)
        first, last = first[coarse], last[coarse]
        middle = (first + last) // 2
        found.append(middle)
        first, last = np.concatenate([first, middle]), np.concatenate([middle, last])
    return np.sort(np.concatenate(found))
