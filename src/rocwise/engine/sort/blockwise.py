"""A few NumPy operations, done in cache-sized blocks on threads."""

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np

from rocwise.engine import threads
from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray
from rocwise.engine.threads import map_blocks

# Up to here a reduction takes longer to set up than a search takes to finish.
_SHORT = 4096


def smallest(values: Array) -> Any:
    """The least value, or NaN if there is one."""
    return values[values.argmin()] if len(values) < _SHORT else _reduce(np.minimum, values)


def largest(values: Array) -> Any:
    """The greatest value, or NaN if there is one."""
    return values[values.argmax()] if len(values) < _SHORT else _reduce(np.maximum, values)


def _reduce(operation: np.ufunc, values: Array) -> Any:
    # One pass is so cheap that threads pay only on several times the usual length.
    if threads.threads_for(len(values) // 8) > 1:
        values = np.array(map_blocks(lambda at: operation.reduce(values[at]), len(values)))
    return operation.reduce(values)


def count_neighbours(values: Array, relation: np.ufunc) -> int:
    """How often a value stands in `relation` to the next one."""
    earlier, later = values[:-1], values[1:]
    counts = map_blocks(lambda at: np.count_nonzero(relation(earlier[at], later[at])), len(later))
    return int(sum(counts))


def contiguous(values: Array) -> Array:
    """`ndarray.take` copies a strided source on every call: this copies it once."""
    return values if values.flags.c_contiguous and values.flags.aligned else values.copy()


def take(values: Array, rows: IntArray) -> Array:
    """`values[rows]`."""
    source = contiguous(values)
    taken = np.empty(len(rows), values.dtype)
    # Any mode but "raise" writes straight into `out`, and overlaps its cache misses better.
    map_blocks(lambda at: source.take(rows[at], out=taken[at], mode="wrap"), len(rows))
    return taken


def compress(values: Array, kept: BoolArray) -> Array:
    """`values[kept]`, which is several times slower on a random mask."""
    blocks = threads.blocks(len(kept))
    counts = map_blocks(lambda at: int(np.count_nonzero(kept[at])), len(kept))
    ends = [0, *itertools.accumulate(counts)]
    result = np.empty(ends[-1], values.dtype)

    def fill(index: int) -> None:
        at, target = blocks[index], result[ends[index] : ends[index + 1]]
        values[at].take(kept[at].nonzero()[0], out=target, mode="wrap")

    threads.map_pass(fill, range(len(blocks)), len(kept))
    return result


def sums_by_bin(blocks: Iterable[tuple[IntArray, Any]], bins: int) -> list[FloatArray]:
    """`np.bincount` of columns that are never whole. A block is its rows' bins, and the columns.

    >>> sums_by_bin([(np.array([1, 0]), [1, [0.5, 2]]), (np.array([1]), [1, [3]])], 2)
    [array([1., 2.]), array([2. , 3.5])]
    """
    totals: list[FloatArray] = []
    for index, columns in blocks:
        totals = totals or [np.zeros(bins) for _ in columns]
        for total, column in zip(totals, columns, strict=True):
            np.add.at(total, index, np.asarray(column, np.float64))
    return totals
