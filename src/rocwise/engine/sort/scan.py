"""Pass once along sorted rows, for an area or for the running counts."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from rocwise.engine.areas import auc_of, average_precision_of
from rocwise.engine.arrays import Array, BoolArray, Direction, IntArray, without_negative_zero
from rocwise.engine.sort.blockwise import contiguous
from rocwise.engine.sort.collapse import collapse
from rocwise.engine.sort.keys import sorted_pieces
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.threads import blocks, map_pass

# Up to here the number of NumPy calls sets the time, and sorting indices takes the fewest.
_FEW_ROWS = 512


def unweighted_auc(scores: Array, positive: BoolArray, direction: Direction) -> float:
    """The AUC, from an exact count of pairs."""
    if few := collapse(scores, positive, None):
        return auc_of(*weighted_counts(*few, direction))
    pieces = sorted_pieces(scores, positive, direction)
    counts = map_pass(lambda piece: piece.pairs(), pieces, len(scores))
    doubled = tp = 0
    for piece, (pairs, positives) in zip(pieces, counts, strict=True):
        doubled += pairs + 2 * tp * (piece.rows - positives)
        tp += positives
    return doubled / (2 * tp * (len(scores) - tp))


def unweighted_average_precision(scores: Array, positive: BoolArray, direction: Direction) -> float:
    """Average precision, from the places of the positives alone."""
    if few := collapse(scores, positive, None):
        return average_precision_of(*weighted_counts(*few, direction))
    pieces = sorted_pieces(scores, positive, direction)
    if len(pieces) == 1:
        return pieces[0].precision_sum(0, 0) / int(np.count_nonzero(positive))
    called = _offsets(piece.rows for piece in pieces)
    tp = _offsets(map_pass(lambda piece: piece.count_positives(), pieces, len(scores)))
    sums = map_pass(
        lambda index: pieces[index].precision_sum(tp[index], called[index]),
        range(len(pieces)),
        len(scores),
    )
    return math.fsum(sums) / tp[-1]


def unweighted_counts(
    scores: Array, positive: BoolArray, direction: Direction
) -> tuple[Array, IntArray, IntArray]:
    """The distinct scores along the curve, and TP and FP at the origin and at each of them."""
    if len(scores) <= _FEW_ROWS:
        return _counts_by_indices(scores, positive, direction)
    pieces = sorted_pieces(scores, positive, direction)
    sizes = map_pass(lambda p: (p.count_levels(), p.count_positives()), pieces, len(scores))
    levels, found = map(_offsets, zip(*sizes, strict=True))
    called = _offsets(piece.rows for piece in pieces)
    distinct = np.empty(levels[-1], scores.dtype)
    tp, fp = np.empty(levels[-1] + 1, np.intp), np.empty(levels[-1] + 1, np.intp)
    tp[0] = fp[0] = 0

    def fill(index: int) -> None:
        start, stop = levels[index : index + 2]
        values, hits, rows = pieces[index].levels(found[index], called[index], stop - start)
        distinct[start:stop], tp[start + 1 : stop + 1] = values, hits
        without_negative_zero(distinct[start:stop])
        np.subtract(rows, hits, out=fp[start + 1 : stop + 1])

    map_pass(fill, range(len(pieces)), len(scores))
    return distinct, tp, fp


def _counts_by_indices(
    scores: Array, positive: BoolArray, direction: Direction
) -> tuple[Array, IntArray, IntArray]:
    order = scores.argsort()[:: -1 if direction == "higher" else 1]
    ranked = scores.take(order)
    is_edge = np.ones(len(scores) + 1, np.bool_)
    np.not_equal(ranked[1:], ranked[:-1], out=is_edge[1:-1])
    called = is_edge.nonzero()[0]
    tp = np.zeros(len(is_edge), np.intp)
    tp[1:] = positive.take(order)
    tp = tp.cumsum().take(called)
    return without_negative_zero(ranked.take(called[:-1])), tp, called - tp


def weighted_counts(
    scores: Array, positive: BoolArray, weights: Array, direction: Direction
) -> tuple[Array, Array]:
    """TP and FP at the origin and at each distinct score."""
    scores, positive, weights = collapse(scores, positive, weights) or (scores, positive, weights)
    return ranked_counts(rank(scores, direction), positive, weights)


def ranked_counts(
    ranking: Ranking, positive: BoolArray, weights: Array | None
) -> tuple[Array, Array]:
    """TP and FP at the origin and at the end of each level of a ranking."""
    rows = len(positive)
    spans = blocks(rows)
    levels = _offsets(int(np.count_nonzero(ranking.last[at])) for at in spans)
    points = [slice(start + 1, stop + 1) for start, stop in itertools.pairwise(levels)]
    counts = np.empty((2, levels[-1] + 1), np.int64 if weights is None else weights.dtype)
    counts[:, 0] = 0
    positive = contiguous(positive)
    weights = None if weights is None else contiguous(weights)

    def count_within(index: int) -> list[Any]:
        order, last = ranking.order[spans[index]], ranking.last[spans[index]]
        is_positive = positive.take(order, mode="wrap")
        running = _running_sums(
            is_positive, None if weights is None else weights.take(order, mode="wrap")
        )
        ends = None if levels[index + 1] - levels[index] == len(order) else last.nonzero()[0]
        for own, sums in zip(counts, running, strict=True):
            own[points[index]] = sums if ends is None else sums[ends]
        return [sums[-1] if len(sums) else 0 for sums in running]

    def add_earlier(index: int) -> None:
        counts[:, points[index]] += totals[index - 1, :, None]

    totals = np.cumsum(map_pass(count_within, range(len(spans)), rows), axis=0)
    map_pass(add_earlier, range(1, len(spans)), levels[-1])
    return counts[0], counts[1]


def _running_sums(positive: BoolArray, weights: Array | None) -> tuple[Array, Array]:
    """The positives' and the negatives' weight so far."""
    if weights is None:
        tp = positive.astype(np.int64).cumsum()
        return tp, np.arange(1, len(tp) + 1) - tp
    of_positives = weights * positive
    if weights.dtype.kind == "i":
        return of_positives.cumsum(), (weights - of_positives).cumsum()
    # Each float addition waits for the one before, so a complex sum does two for the price of one.
    both = np.empty(len(weights), np.complex128)
    both.real = of_positives
    np.subtract(weights, of_positives, out=both.imag)
    running = both.cumsum()
    return running.real, running.imag


def _offsets(sizes: Iterable[int]) -> list[int]:
    return [0, *itertools.accumulate(sizes)]
