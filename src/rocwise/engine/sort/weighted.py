"""The weighted AUC, piece by piece, with no running counts as long as the rows."""

import itertools
import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine import threads
from rocwise.engine.areas import doubled_pairs
from rocwise.engine.arrays import Array, BoolArray, Direction, IntArray
from rocwise.engine.sort.blockwise import contiguous, count_neighbours
from rocwise.engine.sort.collapse import collapse
from rocwise.engine.sort.ranking import levels_of, rank
from rocwise.engine.sort.sorting import trend

# Up to here the number of NumPy calls sets the time, and sorting indices takes the fewest.
_FEW_ROWS = 1500


class _Area(NamedTuple):
    """Each class's weight in a piece, and the piece's own AUC: a fraction for whole weights."""

    positives: Any
    negatives: Any
    auc: Any


def weighted_auc(scores: Array, positive: BoolArray, weights: Array, direction: Direction) -> float:
    """The AUC, for weights of at least 0, or NaN if a class has none.

    From whole weights it is correctly rounded.
    """
    scores, positive, weights = collapse(scores, positive, weights) or (scores, positive, weights)
    order, last, falling = _arranged(scores)
    if falling != (direction == "higher"):
        positive = ~positive  # The curve walked backwards, with the classes swapped, has the area.
    if order is not None:
        positive, weights = contiguous(positive), contiguous(weights)

    def area(at: slice) -> _Area:
        if order is None:
            return _area(positive[at], weights[at], last[at])
        rows = order[at]
        return _area(positive.take(rows, mode="wrap"), weights.take(rows, mode="wrap"), last[at])

    return _joined(threads.map_threads(area, _between_ties(last), len(last)))


def _arranged(scores: Array) -> tuple[IntArray | None, BoolArray, bool]:
    """The rows in order (None if they are), where each tie ends, and whether the scores fall."""
    if len(scores) <= _FEW_ROWS:
        order = scores.argsort()
        return order, _steps(scores.take(order), np.less), False
    if (slope := trend(scores)) is not None:
        forwards, backwards = (np.greater, np.less) if slope < 0 else (np.less, np.greater)
        last = _steps(scores, forwards)
        if last.all() or not count_neighbours(scores, backwards):
            return None, last, slope < 0
    ranking = rank(scores, "higher")
    return ranking.order, ranking.last, True


def _steps(scores: Array, relation: np.ufunc) -> BoolArray:
    """Whether each score stands in `relation` to the next, or is the last."""
    steps, earlier, later = np.empty(len(scores), np.bool_), scores[:-1], scores[1:]
    threads.map_blocks(lambda at: relation(earlier[at], later[at], out=steps[at]), len(later))
    steps[-1] = True
    return steps


def _between_ties(last: BoolArray) -> list[slice]:
    """Pieces of about a block. Each runs on to the end of a tie."""
    rows, start, pieces = len(last), 0, []
    size = threads.block_size(rows)
    while (stop := start + size) < rows:
        stop += int(last[stop - 1 :].argmax())
        pieces.append(slice(start, stop))
        start = stop
    return [*pieces, slice(start, rows)] if start < rows else pieces


def _area(positive: BoolArray, weights: Array, last: BoolArray) -> _Area:
    """Of rows along the curve."""
    ends = None if np.count_nonzero(last) == len(last) else last.nonzero()[0]
    if weights.dtype.kind == "i":
        return _whole_area(positive, weights, ends)
    # Each float addition waits for the one before. As complex numbers, the odd and the even rows
    # are added up side by side, in half the time. The first entry is the origin.
    rows = len(weights)
    lanes = np.zeros(rows + 2 - rows % 2)
    negatives = weights - np.multiply(weights, positive, out=lanes[1 : rows + 1])
    both = lanes.view(np.complex128)
    np.add.accumulate(both, out=both)
    above = lanes[:rows] + lanes[1 : rows + 1]
    m, n = above.item(-1), float(np.add.reduce(negatives))
    if not (m and n):
        return _Area(m, n, 0.0)
    if ends is not None:
        above = _halfway(above.take(ends)).take(levels_of(last), mode="wrap")
    # Past the last positive the share is exactly 1, so rounding cannot hide a perfect separation.
    above /= m
    above *= negatives
    return _Area(m, n, float(np.add.reduce(above)) / n)


def _halfway(running: Array) -> Array:
    """The middle of each step of a running sum from 0."""
    middles: Array = running * 0.5
    middles[1:] += running[:-1] * 0.5
    return middles


def _whole_area(positive: BoolArray, weights: Array, ends: IntArray | None) -> _Area:
    counts = np.zeros((2, len(weights) + 1), np.int64)
    np.subtract(weights, np.multiply(weights, positive, out=counts[0, 1:]), out=counts[1, 1:])
    np.add.accumulate(counts, axis=1, out=counts)
    if ends is not None:
        counts = counts.take(np.concatenate([[0], ends + 1]), axis=1)
    m, n = counts[:, -1].tolist()
    return _Area(m, n, Fraction(doubled_pairs(counts[0], counts[1]), 2 * m * n or 1))


def _joined(areas: list[_Area]) -> float:
    """A piece's negatives lose to all earlier positives, and to a share of its own."""
    if len(areas) == 1 and areas[0].positives and areas[0].negatives:
        return float(areas[0].auc)
    *earlier, m = itertools.accumulate([area.positives for area in areas], initial=0)
    n = sum([area.negatives for area in areas])
    if not (m and n):
        return math.nan
    won = [
        own.negatives * ((before + own.positives * own.auc) / m)
        for before, own in zip(earlier, areas, strict=True)
    ]
    return float(sum(won) / n)
