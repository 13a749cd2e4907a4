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
from rocwise.engine.sort.ranking import rank, tied_runs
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
        # Two rows serve every step, with room for the origin and an even length.
        size = at.stop - at.start
        scratch = np.empty((2, size + 2 - size % 2), weights.dtype)
        scratch[:, :: scratch.shape[1] - 1] = 0
        if order is None:
            return _area(positive[at], weights[at], last[at], scratch)
        own = weights.take(order[at], mode="wrap", out=scratch[1, 1 : size + 1])
        return _area(positive.take(order[at], mode="wrap"), own, last[at], scratch)

    return _joined(threads.map_pass(area, _between_ties(last), len(last)))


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
    while (stop := start + threads.BLOCK) < rows:
        stop += int(last[stop - 1 :].argmax())
        pieces.append(slice(start, stop))
        start = stop
    return [*pieces, slice(start, rows)] if start < rows else pieces


def _area(positive: BoolArray, weights: Array, last: BoolArray, scratch: Array) -> _Area:
    """Of rows along the curve."""
    rows, lanes = len(weights), scratch[0]
    positives = np.multiply(weights, positive, out=lanes[1 : rows + 1])
    negatives = np.subtract(weights, positives, out=scratch[1, 1 : rows + 1])
    has_ties = np.count_nonzero(last) < rows
    if weights.dtype.kind == "i":
        return _whole_area(scratch, last.nonzero()[0] if has_ties else None)
    # Each float addition waits for the one before. As complex numbers, the odd and the even rows
    # are added up side by side, in half the time. In place, NumPy would hold the GIL.
    running = np.add.accumulate(lanes.view(np.complex128)).view(np.float64)
    above = np.add(running[:rows], running[1 : rows + 1], out=lanes[:rows])
    m, n = above.item(-1), float(np.add.reduce(negatives))
    if not (m and n):
        return _Area(m, n, 0.0)
    if has_ties:
        _halve_ties(above, last)
    # Past the last positive the share is exactly 1, so rounding cannot hide a perfect separation.
    above /= m
    above *= negatives
    return _Area(m, n, float(np.add.reduce(above)) / n)


def _halve_ties(running: Array, last: BoolArray) -> None:
    """Give each tied row the middle of its tie's step in a running sum."""
    starts, ends = tied_runs(last)
    middles = running[ends] * 0.5 + running[starts - 1] * np.where(starts > 0, 0.5, 0)
    is_tied = ~last
    is_tied[ends] = True
    running[is_tied] = middles.repeat(ends + 1 - starts)


def _whole_area(counts: IntArray, ends: IntArray | None) -> _Area:
    """From the positives' and the negatives' weights, each after a 0."""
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
