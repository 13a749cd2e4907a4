"""Draw with replacement, many resamples at a time, and count what was drawn."""

from functools import cached_property

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, IntArray

# NumPy's multinomial costs about this many single draws for each cell.
_DRAWS_PER_CELL = 16
# Larger urns are drawn from piece by piece, so that the counting stays in cache.
_PIECE = 1 << 17
_MOST_LEFT_OUT = 100


class Urn:
    """Independent units, such as rows or clusters, in cells of units that need not be told apart.

    >>> Urn(np.array([3, 0, 2])).draw(np.random.default_rng(0), 4).sum(axis=1)
    array([5, 5, 5, 5])
    """

    def __init__(self, sizes: IntArray) -> None:
        self.sizes = sizes
        self.total = int(sizes.sum())
        self._filled = sizes.nonzero()[0]
        self._by_cell = self.total > _DRAWS_PER_CELL * len(self._filled)
        # What one resample costs, in array elements.
        self.work = len(sizes) if self._by_cell else max(self.total, len(sizes))

    @cached_property
    def _cell_of_unit(self) -> IntArray | None:
        if self.total == len(self._filled) == len(self.sizes):
            return None
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def draw(self, rng: np.random.Generator, resamples: int) -> IntArray:
        """How often each cell is drawn in `total` draws; a row for each resample."""
        cells = len(self.sizes)
        if self._by_cell:
            counts = np.zeros((resamples, cells), np.int64)
            shares = self.sizes[self._filled] / self.total
            counts[:, self._filled] = rng.multinomial(self.total, shares, resamples)
            return counts
        if self.total > _PIECE:
            return np.stack([self._draw_by_piece(rng) for _ in range(resamples)])
        drawn = self._cells(rng, 0, self.total, resamples * self.total).reshape(resamples, -1)
        if resamples > 1:
            drawn += np.arange(0, resamples * cells, cells)[:, None]
        return np.bincount(drawn.ravel(), minlength=resamples * cells).reshape(resamples, cells)

    def _draw_by_piece(self, rng: np.random.Generator) -> IntArray:
        counts = np.zeros(len(self.sizes), np.int64)
        edges = np.append(np.arange(0, self.total, _PIECE // 2), self.total)
        draws = rng.multinomial(self.total, np.diff(edges) / self.total)
        for start, stop, count in zip(edges[:-1], edges[1:], draws, strict=True):
            first = start if self._cell_of_unit is None else self._cell_of_unit[start]
            drawn = self._cells(rng, int(start), int(stop), int(count))
            found = np.bincount(drawn - first)
            counts[first : first + len(found)] += found
        return counts

    def _cells(self, rng: np.random.Generator, start: int, stop: int, count: int) -> IntArray:
        """The cells of `count` units drawn from those numbered `start` to `stop`."""
        # Scaling 32 random bits takes half the time of `integers`. No unit's chance is off by
        # more than one part in 2**15, and the errors cancel between neighbours.
        bits = rng.bit_generator.random_raw((count + 1) // 2).view(np.uint32)[:count]
        units: Array = bits.astype(np.int64)
        units *= stop - start
        units >>= 32
        if self._cell_of_unit is None:
            return units + start if start else units
        return self._cell_of_unit[start:stop].take(units)

    def representatives(self) -> tuple[IntArray, FloatArray]:
        """The cells from which a jackknife leaves out a unit, and the units that each stands for.

        A large urn is sampled, most densely at its ends, where influence changes fastest.
        """
        if len(self._filled) <= _MOST_LEFT_OUT:
            return self._filled, self.sizes[self._filled].astype(np.float64)
        spacing = (1 - np.cos(np.linspace(0, np.pi, _MOST_LEFT_OUT + 1))) / 2
        edges = np.unique(np.rint(spacing * self.total))
        middles = (edges[:-1] + edges[1:]) // 2
        return self.sizes.cumsum().searchsorted(middles, "right"), np.diff(edges)
