"""For each row, the earlier rows of a lower level: the count behind concordance.

Levels are read a digit at a time. The rows are grouped by their higher digits, keeping their order,
and cut into chunks of 64, so that a set of a chunk's rows is one word. The rows before a place that
have a lower digit are then the bits of one word, plus a total over the earlier chunks.
"""

import math

import numpy as np

from rocwise.engine.arrays import Array, IntArray
from rocwise.engine.sort.kernels import sort_in_place
from rocwise.engine.threads import map_threads

_CHUNK_BITS, _CHUNK = 6, 64
_OWN = np.uint64(1) << np.arange(_CHUNK, dtype=np.uint64)
_EARLIER = _OWN - np.uint64(1)
# A table has a word for each digit and chunk, which at this width is one for each row.
_DIGIT_BITS = 6


def dominated(levels: IntArray, sizes: IntArray, weights: Array) -> Array:
    """For each row: the number, and the weight, of the earlier rows of a lower level, each counted
    twice, and those of its own level once.

    Args:
        sizes: The rows at each level.
        weights: Booleans are counted, which is several times as fast.

    >>> dominated(np.array([1, 0, 1]), np.array([1, 2]), np.array([0.5, 2, 4]))
    array([[0. , 0. , 3. ],
           [0. , 0. , 4.5]])
    """
    total = max((len(sizes) - 1).bit_length(), 1)
    count = math.ceil(total / _DIGIT_BITS)
    edges = [total * number // count for number in range(count + 1)]
    starts = sizes.cumsum() - sizes

    def of_digit(number: int) -> Array:
        shift, top = edges[number : number + 2]
        prefixes = levels >> shift if shift else levels
        has_ties = shift == 0 and len(sizes) < len(levels)
        return _by_digit(prefixes, top - shift, starts[:: 1 << top], weights, has_ties)

    found, *others = map_threads(of_digit, range(count), len(levels))
    for other in others:
        found += other
    return found


def _by_digit(
    prefixes: IntArray, bits: int, starts: IntArray, weights: Array, has_ties: bool
) -> Array:
    """The same for the lowest `bits`, among rows whose higher bits agree. Those groups would begin
    at `starts`, were the rows sorted.
    """
    rows, values = len(prefixes), 1 << bits
    places = None
    if len(starts) > 1:
        places = _grouped(prefixes >> bits, len(starts))
        prefixes, weights = prefixes.take(places, mode="wrap"), weights.take(places, mode="wrap")
    digits = _chunked(prefixes)
    digits &= values - 1
    tables = _Tables(digits, values, _chunked(weights), has_ties)
    found = tables.before_rows()[:, :rows]
    if places is None:
        return found
    found -= tables.before_places(starts).take(prefixes, axis=1, mode="wrap")
    by_row = np.empty_like(found)
    for own, values_found in zip(by_row, found, strict=True):
        own[places] = values_found
    return by_row


def _grouped(groups: IntArray, count: int) -> IntArray:
    """The rows in order of their groups, and within one in their own order."""
    row_bits = (len(groups) - 1).bit_length()
    kind = np.int32 if count << row_bits <= 1 << 31 else np.int64
    keys = np.left_shift(groups, row_bits, dtype=kind, casting="unsafe")
    keys |= np.arange(len(keys), dtype=kind)
    sort_in_place(keys)
    places: IntArray = np.bitwise_and(keys, (1 << row_bits) - 1, dtype=np.intp)
    return places


def _chunked(values: Array) -> Array:
    """A row for each chunk. The padding comes last, so it precedes no real row."""
    chunks = np.zeros((-(-len(values) // _CHUNK), _CHUNK), values.dtype)
    chunks.ravel()[: len(values)] = values
    return chunks


class _Tables:
    """For each digit and chunk: its rows with a lower digit, and the earlier chunks' totals.

    With `ties`, rows of the same digit count once, where those of a lower one count twice.
    """

    def __init__(self, digits: IntArray, values: int, weights: Array, ties: bool) -> None:
        chunks = len(digits)
        self._weights = _words(weights) if weights.dtype.kind == "b" else weights
        kind = np.int32 if weights.dtype.kind == "b" and weights.size < 1 << 30 else np.float64
        self._cells = np.multiply(digits, chunks, out=digits)
        self._cells += np.arange(chunks)[:, None]
        lower = np.zeros((values + 1, chunks), np.uint64)
        np.add.at(lower[1:].ravel(), self._cells.ravel(), np.tile(_OWN, chunks))
        for digit in range(2, values + 1):
            lower[digit] |= lower[digit - 1]
        self._sets = (lower[:-1], lower[1:]) if ties else (lower[:-1],)
        own = np.stack([np.bitwise_count(lower), _weigh(lower.T, self._weights).T])[..., :-1]
        self._before = np.zeros((2, values, chunks), kind)
        np.add(own[:, :-1], own[:, 1:] if ties else own[:, :-1], out=self._before[..., 1:])
        self._before.cumsum(axis=2, out=self._before)

    def before_rows(self) -> Array:
        """What precedes each row, for its own digit."""
        words = [each.take(self._cells, mode="wrap") for each in self._sets]
        for each in words:
            each &= _EARLIER
        found: Array = self._before.reshape(2, -1).take(self._cells.ravel(), axis=1, mode="wrap")
        found += self._measure(words, slice(None)).reshape(2, -1)
        return found

    def before_places(self, places: IntArray) -> Array:
        """What precedes each of some places, for every digit in turn."""
        chunk, earlier = places >> _CHUNK_BITS, _EARLIER[places % _CHUNK, None]
        found = self._measure([each.T[chunk] & earlier for each in self._sets], chunk)
        return (found + self._before.transpose(0, 2, 1)[:, chunk]).reshape(2, -1)

    def _measure(self, sets: list[Array], chunk: IntArray | slice) -> Array:
        """The number and the weight of the rows in each word of two sets, or twice in one."""
        weights = self._weights[chunk]
        first, *second = (
            np.stack([np.bitwise_count(words), _weigh(words, weights)]) for words in sets
        )
        first += second[0] if second else first
        return first


def _words(marks: Array) -> Array:
    return np.packbits(marks, axis=1, bitorder="little").view("<u8")


def _weigh(words: Array, weights: Array) -> Array:
    """The weight of the rows in each word. `weights` has a row or a word for each chunk."""
    if weights.dtype.kind == "u":
        return np.bitwise_count(words & weights)
    sums = np.empty(words.shape)
    for start in range(0, len(words), _CHUNK):
        at = slice(start, start + _CHUNK)
        as_bytes = np.ascontiguousarray(words[at], "<u8")[..., None].view(np.uint8)
        marks = np.unpackbits(as_bytes, axis=2, bitorder="little")
        sums[at] = np.einsum("cwr,cr->cw", marks, weights[at])
    return sums
