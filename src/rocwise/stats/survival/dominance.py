"""For each row, the earlier rows that also precede it in a second order.

The second order is read a digit at a time. Rows that share their higher digits form a group, which
is put in the first order and cut into chunks of 64, so that a set of a chunk's rows is one word. A
row's count is then the bits of one word, plus a total over the group's earlier chunks.
"""

import math

import numpy as np

from rocwise.engine.arrays import Array, IntArray
from rocwise.engine.threads import BLOCK, map_threads

_CHUNK_BITS, _CHUNK = 6, 64
_OWN = np.uint64(1) << np.arange(_CHUNK, dtype=np.uint64)
_EARLIER = _OWN - np.uint64(1)


def dominated(order: IntArray, weights: Array) -> tuple[Array, Array]:
    """For each row: how many rows before it also precede it in `order`, and their total weight.

    Weights that are booleans are counted, which is several times as fast.

    >>> dominated(np.array([1, 0, 2]), np.array([0.5, 2, 4]))
    (array([0, 0, 2]), array([0. , 0. , 2.5]))
    """
    rows = len(order)
    digits = _digits(rows)
    # Padding comes last in both orders, so it is counted for no real row.
    multiple = 1 << max(sum(digits[:-1]), _CHUNK_BITS)
    padded = -(-rows // multiple) * multiple
    order = np.concatenate([order, np.arange(rows, padded)])
    weights = np.concatenate([weights, np.zeros(padded - rows, weights.dtype)])
    counts, sums = np.zeros(padded, np.intp), np.zeros(padded, np.result_type(weights, np.intp))
    shift = 0
    for bits in digits:
        groups = order.reshape(-1, min(1 << (shift + bits), padded))

        def add(some: IntArray, shift: int = shift, bits: int = bits) -> None:
            places, count, total = _within_groups(some, weights, shift, bits)
            counts[places] += count
            sums[places] += total

        step = max(BLOCK // 4 // groups.shape[1], 1)
        map_threads(add, [groups[at : at + step] for at in range(0, len(groups), step)], rows)
        shift += bits
    return counts[:rows], sums[:rows]


def _digits(rows: int) -> list[int]:
    """The bits in each digit, from the lowest, which fills one chunk."""
    rest = max((rows - 1).bit_length() - _CHUNK_BITS, 0)
    count = math.ceil(rest / _CHUNK_BITS)
    return [_CHUNK_BITS, *((rest + at) // count for at in range(count))]


def _within_groups(
    groups: IntArray, weights: Array, shift: int, bits: int
) -> tuple[IntArray, Array, Array]:
    """The groups' rows, and for each the number and weight of earlier ones with a lower digit."""
    size = groups.shape[1]
    keys = groups << bits
    keys |= np.arange(size) >> shift
    keys.sort(axis=1)
    keys = keys.reshape(-1, _CHUNK)
    chunks, values = len(keys), ((size - 1) >> shift) + 1
    cell = (keys & ((1 << bits) - 1)) * chunks + np.arange(chunks)[:, None]
    places = np.right_shift(keys, bits, out=keys)
    # A word for each digit and chunk: the chunk's rows with a lower digit.
    lower = np.zeros((values + 1, chunks), np.uint64)
    np.add.at(lower[1:].ravel(), cell.ravel(), np.tile(_OWN, chunks))
    lower = lower[:-1].cumsum(axis=0)
    in_chunk = lower.take(cell, mode="wrap") & _EARLIER
    own = weights.take(places, mode="wrap")
    found = [np.bitwise_count(in_chunk), _weigh(in_chunk, own)]
    if size > _CHUNK:
        for at, table in enumerate((np.bitwise_count(lower), _weigh(lower.T, own).T)):
            by_group = table.reshape(values, len(groups), -1)
            before = by_group.cumsum(axis=2, dtype=np.result_type(table, np.intp)) - by_group
            found[at] = found[at] + before.take(cell, mode="wrap")
    return places, found[0], found[1]


def _weigh(words: Array, weights: Array) -> Array:
    """The weight of the rows in each word. Both arrays have a row for each chunk."""
    if weights.dtype.kind == "b":
        marked = np.packbits(weights, axis=1, bitorder="little").view("<u8")
        return np.bitwise_count(words & marked)
    sums = np.empty(words.shape)
    for start in range(0, len(words), _CHUNK):
        at = slice(start, start + _CHUNK)
        as_bytes = np.ascontiguousarray(words[at], "<u8")[..., None].view(np.uint8)
        marks = np.unpackbits(as_bytes, axis=2, bitorder="little")
        sums[at] = np.einsum("cwr,cr->cw", marks, weights[at])
    return sums
