"""Stretches of sorted, unweighted rows. No tie crosses from one piece into the next."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rocwise.engine.areas import doubled_pairs
from rocwise.engine.arrays import Array, BoolArray, IntArray, dot

# Distinct scores, and the positives and the rows up to the end of each.
Levels = tuple[Array, IntArray, IntArray]
# NumPy takes longer to convert a Python integer than to mask a thousand bytes.
_ONE_BYTE = np.array(1, np.uint8)


class Tie(NamedTuple):
    """Any number of rows with one score."""

    score: Array
    rows: int
    positives: int

    def count_positives(self) -> int:
        return self.positives

    def count_levels(self) -> int:
        return 1

    def pairs(self) -> tuple[int, int]:
        """Twice the pairs that the positives win within the piece, and the positives."""
        return self.positives * (self.rows - self.positives), self.positives

    def precision_sum(self, tp: int, called: int) -> float:
        """The precision at each positive, summed, given the counts before the piece."""
        return self.positives * (tp + self.positives) / (called + self.rows)

    def levels(self, tp: int, called: int, count: int) -> Levels:
        """The piece's `count` levels, given the counts before it."""
        return self.score, np.array([tp + self.positives]), np.array([called + self.rows])


class Distinct(NamedTuple):
    """A block of rows whose scores all differ."""

    scores: Array
    positive: BoolArray

    @property
    def rows(self) -> int:
        return len(self.positive)

    def count_positives(self) -> int:
        return int(np.count_nonzero(self.positive))

    def count_levels(self) -> int:
        return self.rows

    def pairs(self) -> tuple[int, int]:
        return _untied_pairs(self.positive)

    def precision_sum(self, tp: int, called: int) -> float:
        return float(np.add.reduce(_precisions(self.positive.nonzero()[0], tp, called)))

    def levels(self, tp: int, called: int, count: int) -> Levels:
        return self.scores, *_running(self.positive.astype(np.intp), tp, called)


class Packed(NamedTuple):
    """A block of sorted keys, which may hold ties, and what turns them back into scores."""

    keys: Array
    decode: Callable[[Array], Array]

    @property
    def rows(self) -> int:
        return len(self.keys)

    def count_positives(self) -> int:
        return int(np.count_nonzero(_labels(self.keys)))

    def count_levels(self) -> int:
        return int(np.count_nonzero(_ends_level(self.keys)))

    def pairs(self) -> tuple[int, int]:
        keys = self.keys
        # Where a tie holds both classes, its last negative and first positive are neighbours.
        mixed = ((keys[:-1] ^ keys[1:]) == 1).nonzero()[0]
        if len(mixed) > 16 + len(keys) // 32:
            _, tp, called = self._key_levels(0, 0, has_ties=True)
            fp = called - tp
            return doubled_pairs(tp, fp) + int(tp[0]) * int(fp[0]), int(tp[-1])
        pairs, positives = _untied_pairs(_labels(keys))
        return (pairs + _tied_pairs(keys, mixed) if len(mixed) else pairs), positives

    def precision_sum(self, tp: int, called: int) -> float:
        places = _labels(self.keys).nonzero()[0]
        keys = self.keys.take(places, mode="wrap")
        precisions = _precisions(places, tp, called)
        if not np.count_nonzero(keys[:-1] == keys[1:]):
            return float(np.add.reduce(precisions))
        # Positives end their tie, so its precision is read at the last of them.
        last = _ends_level(keys).nonzero()[0]
        sizes = last + 1.0
        sizes[1:] -= sizes[:-1].copy()
        return float(dot(sizes, precisions.take(last)))

    def levels(self, tp: int, called: int, count: int) -> Levels:
        keys, *counts = self._key_levels(tp, called, has_ties=count < self.rows)
        return self.decode(keys), counts[0], counts[1]

    def _key_levels(self, tp: int, called: int, has_ties: bool) -> Levels:
        keys = self.keys
        found, rows = _running(np.bitwise_and(keys, 1, dtype=np.intp), tp, called)
        if not has_ties:
            return keys, found, rows
        last = _ends_level(keys).nonzero()[0]
        return keys.take(last), found.take(last), last + (called + 1)


Piece = Tie | Distinct | Packed


def _labels(keys: Array) -> BoolArray:
    """In sorted keys, each tie is broken against the positives."""
    low_bytes = keys.astype(np.uint8)
    low_bytes &= _ONE_BYTE
    return low_bytes.view(np.bool_)


def _untied_pairs(positive: BoolArray) -> tuple[int, int]:
    places = positive.nonzero()[0]
    positives = len(places)
    lost = int(np.add.reduce(places)) - positives * (positives - 1) // 2
    return 2 * (positives * (len(positive) - positives) - lost), positives


def _running(labels: IntArray, tp: int, called: int) -> tuple[IntArray, IntArray]:
    labels[0] += tp
    return labels.cumsum(), np.arange(called + 1, called + 1 + len(labels))


def _precisions(places: IntArray, tp: int, called: int) -> Array:
    found, rows = np.arange(tp + 1.0, tp + 1.0 + len(places)), places.astype(np.float64)
    rows += called + 1.0
    found /= rows
    return found


def _ends_level(keys: Array) -> BoolArray:
    """Whether each key is the last one with its score."""
    last = np.empty(len(keys), np.bool_)
    np.less(keys[:-1] | 1, keys[1:], out=last[:-1])
    last[-1] = True
    return last


def _tied_pairs(keys: Array, last_negatives: IntArray) -> int:
    negative_keys = keys[last_negatives]
    first_positives = last_negatives + 1
    negatives = first_positives - keys.searchsorted(negative_keys)
    positives = keys.searchsorted(negative_keys + 1, "right") - first_positives
    return int(negatives @ positives)
