"""Read the AUC, average precision or running counts off sorted keys, a piece at a time."""

import itertools
import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from rocwise.engine import threads
from rocwise.engine.areas import doubled_pairs, precision_sum
from rocwise.engine.arrays import Array, BoolArray, Direction, IntArray
from rocwise.engine.keys import Run, sorted_runs

_Result = TypeVar("_Result")


def unweighted_auc(scores: Array, positive: BoolArray, direction: Direction) -> float:
    """The AUC, from an exact count of pairs."""
    pieces = _pieces(sorted_runs(scores, positive, direction))
    doubled = positives = negatives = 0
    for pairs, piece_positives, piece_negatives in _map(_pairs, pieces, len(scores)):
        doubled += pairs + 2 * positives * piece_negatives
        positives += piece_positives
        negatives += piece_negatives
    return doubled / (2 * positives * negatives)


def unweighted_average_precision(scores: Array, positive: BoolArray, direction: Direction) -> float:
    """Average precision, from the places of the positives alone."""
    pieces = _pieces(sorted_runs(scores, positive, direction))
    rows = _offsets([len(keys) for keys, _ in pieces])
    found = _offsets(_map(_count_positives, pieces, len(scores)))

    def piece_sum(index: int) -> float:
        tp, called = _counts_at_positives(pieces[index][0])
        return float(precision_sum(tp + found[index], called + rows[index]))

    return math.fsum(threads.map_threads(piece_sum, range(len(pieces)), len(scores))) / found[-1]


def running_counts(
    scores: Array, positive: BoolArray, direction: Direction
) -> tuple[Array, IntArray, IntArray]:
    """The distinct scores along the curve, and TP and FP at the origin and at each of them."""
    pieces = _pieces(sorted_runs(scores, positive, direction))
    sizes = _map(lambda keys: (_count_levels(keys), _count_positives(keys)), pieces, len(scores))
    levels, found = (_offsets(list(column)) for column in zip(*sizes, strict=True))
    rows = _offsets([len(keys) for keys, _ in pieces])
    distinct = np.empty(levels[-1], scores.dtype)
    tp, fp = np.empty(levels[-1] + 1, np.intp), np.empty(levels[-1] + 1, np.intp)
    tp[0] = fp[0] = 0

    def fill(index: int) -> None:
        keys, packing = pieces[index]
        start, stop = levels[index : index + 2]
        level_keys, piece_tp, called = _levels(keys, untied=stop - start == len(keys))
        distinct[start:stop] = packing.decode(level_keys)
        np.add(piece_tp, found[index], out=tp[start + 1 : stop + 1])
        called += rows[index]
        np.subtract(called, tp[start + 1 : stop + 1], out=fp[start + 1 : stop + 1])

    threads.map_threads(fill, range(len(pieces)), len(scores))
    return distinct, tp, fp


def _pieces(runs: list[Run]) -> list[Run]:
    """Cut runs between ties, into pieces that are about a block long or are one long tie."""
    block = threads.BLOCK
    pieces = []
    for keys, packing in runs:
        if len(keys) <= block:
            pieces.append((keys, packing))
            continue
        at_edges = keys[block::block]
        starts, stops = keys.searchsorted(at_edges & -2), keys.searchsorted(at_edges | 1, "right")
        edges = sorted({0, len(keys), *starts.tolist(), *stops[stops - starts > block].tolist()})
        pieces += [(keys[start:stop], packing) for start, stop in itertools.pairwise(edges)]
    return pieces


def _map(function: Callable[[Array], _Result], pieces: list[Run], rows: int) -> list[_Result]:
    return threads.map_threads(function, [keys for keys, _ in pieces], rows)


def _offsets(sizes: list[int]) -> list[int]:
    return [0, *itertools.accumulate(sizes)]


def _is_one_tie(keys: Array) -> bool:
    return bool(keys.item(0) >> 1 == keys.item(-1) >> 1)


def _labels(keys: Array) -> BoolArray:
    low_bytes = keys.astype(np.uint8)
    low_bytes &= 1
    return low_bytes.view(np.bool_)


def _count_positives(keys: Array) -> int:
    if _is_one_tie(keys):
        return len(keys) - int(keys.searchsorted(keys[0] | 1))
    return int(np.count_nonzero(_labels(keys)))


def _changes(keys: Array) -> BoolArray:
    """Whether each key is the last one with its score."""
    last = np.empty(len(keys), np.bool_)
    np.less(keys[:-1] | 1, keys[1:], out=last[:-1])
    last[-1] = True
    return last


def _count_levels(keys: Array) -> int:
    return 1 if _is_one_tie(keys) else int(np.count_nonzero(_changes(keys)))


def _levels(keys: Array, untied: bool = False) -> tuple[Array, IntArray, IntArray]:
    """For each distinct score of a piece: a key, and the positives and rows up to its end."""
    if _is_one_tie(keys):
        return keys[:1], np.array([_count_positives(keys)]), np.array([len(keys)])
    tp = (keys & 1).astype(np.intp, copy=False).cumsum()
    if untied:
        return keys, tp, np.arange(1, len(keys) + 1)
    last = _changes(keys).nonzero()[0]
    return keys.take(last), tp.take(last), last + 1


def _pairs(keys: Array) -> tuple[int, int, int]:
    """Twice the pairs that a piece's positives win, a tie being half; and its two class sizes."""
    if _is_one_tie(keys):
        positives = _count_positives(keys)
        return positives * (len(keys) - positives), positives, len(keys) - positives
    # Where a tie holds both classes, its last negative and its first positive are neighbours.
    mixed = ((keys[:-1] ^ keys[1:]) == 1).nonzero()[0]
    if len(mixed) > 16 + len(keys) // 32:
        _, tp, called = _levels(keys)
        fp = called - tp
        pairs = doubled_pairs(tp, fp) + int(tp[0]) * int(fp[0])
        return pairs, int(tp[-1]), int(fp[-1])
    places = _labels(keys).nonzero()[0]
    positives, negatives = len(places), len(keys) - len(places)
    lost_or_tied = int(np.add.reduce(places)) - positives * (positives - 1) // 2
    tied = _tied_pairs(keys, mixed) if len(mixed) else 0
    return 2 * (positives * negatives - lost_or_tied) + tied, positives, negatives


def _tied_pairs(keys: Array, last_negatives: IntArray) -> int:
    negative_keys = keys[last_negatives]
    first_positives = last_negatives + 1
    negatives = first_positives - keys.searchsorted(negative_keys)
    positives = keys.searchsorted(negative_keys + 1, "right") - first_positives
    return int(negatives @ positives)


def _counts_at_positives(keys: Array) -> tuple[IntArray, IntArray]:
    """TP and rows called, at a piece's start and after each score that a positive has."""
    if _is_one_tie(keys):
        return np.array([0, _count_positives(keys)]), np.array([0, len(keys)])
    places = _labels(keys).nonzero()[0]
    if len(places) == 0:
        return np.zeros(1, np.intp), np.zeros(1, np.intp)
    # Positives end their tie, so the last of them stands where the tie's precision is read.
    last: Any = _changes(keys.take(places)).nonzero()[0]
    return np.concatenate(([0], last + 1)), np.concatenate(([0], places.take(last) + 1))
