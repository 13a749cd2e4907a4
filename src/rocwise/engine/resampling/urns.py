"""Draw with replacement, many resamples at a time, and count what was drawn.

Independent Poisson counts are multinomial once their total is known. So each cell looks up a
Poisson count with a mean a little under its size, and the few draws that are then missing are made
one by one. That is the ordinary bootstrap, at a cost that follows the cells and not the units.
"""

import math
from functools import cache, cached_property

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, IntArray, read_only

# The largest cell that has a table. A table holds its chances to the nearest 2**-16.
_PIECE, _ENTRIES = 16, 1 << 16
# Dropping these bits leaves tables that fit the fastest cache.
_FINE_BITS, _UNSETTLED = 5, np.uint8(255)
# NumPy's multinomial draws a cell of any size in the time that this many pieces take.
_PIECES_PER_CELL = 16
_MOST_LEFT_OUT = 100


class Urn:
    """Independent units, such as rows or clusters, in cells of units that need not be told apart.

    Args:
        sizes: The units in each cell, all above zero.

    >>> Urn(np.array([3, 1, 2])).draw(np.random.default_rng(0), 4).sum(axis=1).tolist()
    [6, 6, 6, 6]
    """

    def __init__(self, sizes: IntArray) -> None:
        self.sizes = sizes
        self.total = int(sizes.sum())
        self._sum_type = np.min_scalar_type(2 * self.total + 256)
        self._has_tables = sizes.max() <= _PIECE
        self._coarse_starts = ((sizes - 1) * (_ENTRIES >> _FINE_BITS)).astype(np.uint16)

    @cached_property
    def _cell_of_unit(self) -> IntArray:
        return np.arange(len(self.sizes)).repeat(self.sizes)

    def draw(self, rng: np.random.Generator, resamples: int) -> Array:
        """How often each cell is drawn in `total` draws; a row for each resample."""
        if not self._has_tables:
            return rng.multinomial(self.total, self.sizes / self.total, resamples)
        cells = len(self.sizes)
        bits = rng.bit_generator.random_raw(resamples * cells // 4 + 1).view(np.uint16)
        counts = self._poisson(bits[: resamples * cells].reshape(resamples, cells))
        missing = self.total - np.add.reduce(counts, axis=1, dtype=self._sum_type).astype(np.intp)
        if missing.min() < 0:
            overdrawn = missing < 0
            counts[overdrawn], missing[overdrawn] = 0, self.total
        places = np.arange(0, counts.size, cells).repeat(missing)
        places += self._cell_of_unit.take(rng.integers(self.total, size=len(places)))
        np.add.at(counts.ravel(), places, np.uint8(1))
        return counts

    def _poisson(self, bits: Array) -> Array:
        """The count that 16 random bits stand for. Their first 11 nearly always settle it."""
        coarse, fine = _poisson_tables(_halvings(self.total))
        counts = coarse.take((bits >> _FINE_BITS) + self._coarse_starts, mode="wrap")
        unsettled = (counts.ravel() == _UNSETTLED).nonzero()[0]
        tables = self.sizes.take(unsettled % len(self.sizes)) - 1
        counts.put(unsettled, fine.take(tables * _ENTRIES + bits.take(unsettled)))
        return counts

    def representatives(self) -> tuple[IntArray, FloatArray]:
        """The cells from which a jackknife leaves out a unit, and the units that each stands for.

        A large urn is sampled, most densely at its ends, where influence changes fastest.
        """
        if len(self.sizes) <= _MOST_LEFT_OUT:
            return np.arange(len(self.sizes)), self.sizes.astype(np.float64)
        spacing = (1 - np.cos(np.linspace(0, np.pi, _MOST_LEFT_OUT + 1))) / 2
        edges = np.unique(np.rint(spacing * self.total))
        middles = (edges[:-1] + edges[1:]) // 2
        return self.sizes.cumsum().searchsorted(middles, "right"), np.diff(edges)


def into_cells(counts: IntArray) -> tuple[IntArray, IntArray]:
    """Cells that are quick to draw from, and how many of them lie before and after each count.

    >>> into_cells(np.array([20, 0, 3]))
    (array([16,  4,  3]), array([0, 2, 2, 3]))
    """
    pieces, filled = (counts + (_PIECE - 1)) // _PIECE, counts > 0
    if pieces.sum() > _PIECES_PER_CELL * np.count_nonzero(filled):
        return counts[filled], np.concatenate(([0], filled.cumsum()))
    ends = np.concatenate(([0], pieces.cumsum()))
    sizes = np.full(ends[-1], _PIECE)
    sizes[ends[1:][filled] - 1] = (counts[filled] - 1) % _PIECE + 1
    return sizes, ends


def _halvings(total: int) -> int:
    """How little the means may fall short, as a power of 1/2, with few resamples overdrawn."""
    return min(max(int(math.log2(total / math.log(total + 2)) / 2 + 0.5), 1), 9)


@cache
def _poisson_tables(halvings: int) -> tuple[Array, Array]:
    """For each size of cell, the Poisson counts at evenly spaced quantiles: coarse, fine."""
    counts = np.arange(4 * _PIECE, dtype=np.uint8)
    means = np.arange(1, _PIECE + 1)[:, None] * (1 - 0.5**halvings)
    ratios = np.concatenate([np.exp(-means), means / counts[1:]], axis=1)
    entries = np.rint(ratios.cumprod(axis=1).cumsum(axis=1) * _ENTRIES).astype(np.intp)
    fine = np.tile(counts, _PIECE).repeat(np.diff(entries, prepend=0).ravel())
    first, last = fine.reshape(-1, 1 << _FINE_BITS)[:, [0, -1]].T
    return read_only(np.where(first == last, first, _UNSETTLED)), read_only(fine)
