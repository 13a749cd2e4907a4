"""The corners of a curve's convex hull, whose edges are also the steps of the isotonic fit.

SciPy has that fit, but importing it takes longer than a whole report.
"""

import math
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, IntArray
from rocwise.engine.tally import Tally

# Below this many points a Python loop is faster than another pass over arrays.
_FEW = 64


def hull_points(tally: Tally) -> IntArray:
    """Rising indices into `tally.tp` and `tally.fp`, from the origin to the end."""
    # Only a point that follows a positive, and is not followed by positives alone, can be one.
    rises, runs = tally.tp[1:] > tally.tp[:-1], tally.fp[1:] > tally.fp[:-1]
    points = _with_ends(rises[:-1] & (runs[1:] | ~rises[1:]))
    tp, fp = _multipliable(tally.tp.take(points), tally.fp.take(points))
    # A point on or under its neighbours' chord is no corner. That is about half of them each time.
    while len(points) > _FEW:
        rise, run = tp[1:] - tp[:-1], fp[1:] - fp[:-1]
        kept = _with_ends(rise[:-1] * run[1:] > rise[1:] * run[:-1])
        if len(kept) == len(points):
            return points
        is_slowing = len(kept) > 0.9 * len(points)
        points, tp, fp = points.take(kept), tp.take(kept), fp.take(kept)
        if is_slowing:
            break
    return points.take(_monotone_chain(tp.tolist(), fp.tolist()))


def _with_ends(inner: Array) -> IntArray:
    return np.concatenate(([True], inner, [True])).nonzero()[0]


def _multipliable(tp: Array, fp: Array) -> tuple[Array, Array]:
    """The same counts, in a type or on a scale where their products cannot overflow."""
    if tp.dtype.kind == "f":
        return np.ldexp(tp, -math.frexp(tp[-1])[1]), np.ldexp(fp, -math.frexp(fp[-1])[1])
    if tp.item(-1) * fp.item(-1) < 1 << 63:
        return tp, fp
    return tp.astype(object), fp.astype(object)


def _monotone_chain(tp: list[Any], fp: list[Any]) -> list[int]:
    chain = [0]
    for new in range(1, len(tp)):
        while len(chain) > 1:
            a, b = chain[-2:]
            if (tp[b] - tp[a]) * (fp[new] - fp[b]) > (tp[new] - tp[b]) * (fp[b] - fp[a]):
                break
            chain.pop()
        chain.append(new)
    return chain
