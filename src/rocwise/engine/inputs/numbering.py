"""Number the distinct values of an array, in their order, without a sort where there are few."""

from typing import Any

import numpy as np

from rocwise.engine import threads
from rocwise.engine.arrays import Array, IntArray
from rocwise.engine.sort.blockwise import contiguous, largest, smallest, take
from rocwise.engine.sort.collapse import common_values, hashed
from rocwise.engine.sort.ranking import rank

_CELL_BITS = 16
_LONG = 2000


def number(values: Array) -> tuple[IntArray, Array]:
    """Each value's place among the distinct ones, and those. None of them is NaN.

    >>> number(np.array(["b", "a", "b"]))
    (array([1, 0, 1]), array(['a', 'b'], dtype='<U1'))
    """
    kind = values.dtype.kind
    if kind in "mM":
        codes, ticks = number(values.view(np.int64))
        return codes, ticks.view(values.dtype)
    if kind in "biuf":
        return _in_narrow_range(values) or _by_hashing(values) or _by_ranking(values)
    if kind in "US" and len(values) > _LONG and (found := _by_fingerprint(values)):
        return found
    names, codes = np.unique(values, return_inverse=True)
    return codes, names


def one_row_of_each(codes: Array) -> IntArray:
    """For each code, a row that has it. They run from 0 with no gap."""
    rows = np.full(int(largest(codes)) + 1, -1)
    for seen in (codes[:_LONG], codes):  # The first rows often hold them all.
        rows[seen] = np.arange(len(seen))
        if rows.min() >= 0:
            break
    return rows


def renumbered(codes: Array, places: Array) -> Array:
    """`places[codes]`, which are often the codes themselves."""
    is_same = len(codes) > _LONG and np.array_equal(places, np.arange(len(places)))
    return codes if is_same else take(places, codes)


def hashed_codes(column: Any) -> IntArray:
    """Numbers from 0, in no order, that are equal where the values of a Polars column are."""
    # This is several times as fast as Polars' own tables. Among millions of values two may share
    # a hash, which a second hash shows.
    codes, _ = number(column.hash(0).to_numpy().view(np.int64))
    check = column.hash(1).to_numpy()
    if np.array_equal(take(check[one_row_of_each(codes)], codes), check):
        return codes
    return number(column.rank("dense").fill_null(0).to_numpy())[0]


def _in_narrow_range(values: Array) -> tuple[IntArray, Array] | None:
    if not len(values) or values.dtype.kind not in "iu":
        return None
    low = smallest(values)
    if (span := int(largest(values)) - int(low)) > 2 * len(values):
        return None
    offsets = np.subtract(values, low, dtype=np.intp, casting="unsafe")
    used = np.zeros(span + 1, np.bool_)
    used[offsets[:_LONG]] = True
    if not used.all():
        used[offsets] = True
    if not used.all():
        places = used.cumsum() - 1
        threads.map_blocks(lambda at: np.copyto(offsets[at], places.take(offsets[at])), len(values))
    return offsets, np.add(used.nonzero()[0], low, dtype=values.dtype, casting="unsafe")


def _by_ranking(values: Array) -> tuple[IntArray, Array]:
    ranking = rank(values, "lower")
    return ranking.scatter(ranking.level), values[ranking.order[ranking.ends]]


def _by_hashing(values: Array) -> tuple[IntArray, Array] | None:
    """The common values are looked up in a table, and only the others are ranked."""
    if len(values) < threads.BLOCK or values.itemsize != 8:
        return None
    bits = values.view(np.uint64)
    if (common := common_values(bits)) is None:
        return None
    table, codes = np.zeros(1 << _CELL_BITS, np.intp), np.empty(len(values), np.intp)
    table[hashed(common, _CELL_BITS)] = np.arange(len(common))

    def look_up(at: slice) -> IntArray:
        table.take(hashed(bits[at], _CELL_BITS), mode="wrap", out=codes[at])
        return np.flatnonzero(common.take(codes[at], mode="wrap") != bits[at]) + int(at.start)

    others = np.concatenate(threads.map_blocks(look_up, len(values)))
    codes[others] = len(common) + np.arange(len(others))
    places, names = _by_ranking(np.concatenate([common.view(values.dtype), values[others]]))
    return renumbered(codes, places), names


def _by_fingerprint(texts: Array) -> tuple[IntArray, Array] | None:
    """Texts are numbered by a random sum of their words. None if two of them collide."""
    size = next(size for size in (8, 4, 1) if texts.itemsize % size == 0)
    words = contiguous(texts).view(f"u{size}").reshape(len(texts), -1)
    factors = np.random.default_rng(0).integers(2**64, size=words.shape[1], dtype=np.uint64) | 1
    sums = np.empty(len(texts), np.uint64)
    threads.map_blocks(lambda at: np.matmul(words[at], factors, out=sums[at]), len(texts))
    codes, _ = number(sums.view(np.int64))
    rows = one_row_of_each(codes)
    spellings = words[rows]

    def is_true(at: slice) -> bool:
        return np.array_equal(spellings.take(codes[at], axis=0), words[at])

    if not all(threads.map_blocks(is_true, len(texts))):
        return None
    names, places = np.unique(texts[rows], return_inverse=True)
    return renumbered(codes, places), names
