"""How many independent observations weighted or clustered rows are worth.

With that effective size, the interval formulas for plain counts serve weights and clusters too.
"""

import math
from functools import singledispatch
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, IntArray
from rocwise.engine.design import tilt_of
from rocwise.engine.sort.blockwise import largest, sums_by_bin
from rocwise.engine.tally import Rows, Tally
from rocwise.engine.threads import blocks
from rocwise.engine.variance import require_weight_kind
from rocwise.stats.distributions import TINY

TP, FN, FP, TN = range(4)
Cells = tuple[int, ...]
# For each cell, the other one of its class.
OTHER = (FN, TP, TN, FP)

PROBED_RATES = np.array([0.03, 0.15, 0.5, 0.85, 0.97])
# The share of a class that stands in for a smaller cell, which may hold no row at all.
END = 0.1


class Counted:
    """Independent observations at one point. `df` is the degrees of freedom of any variance."""

    df: float = math.inf

    def __init__(self, tally: Tally, point: int) -> None:
        tp, fp = tally.tp.item(point), tally.fp.item(point)
        self.cells = (tp, tally.positive_total - tp, fp, tally.negative_total - fp)

    def seen_size(self, hits: Cells, misses: Cells, share: float) -> float:
        """share × (1 - share) / variance, for the share of `hits` in themselves and `misses`."""
        return float(sum(self.cells[cell] for cell in hits + misses))

    def size(self, hits: Cells, misses: Cells, share: float) -> float:
        """The same for an interval, which also allows for rows that were not sampled."""
        return self.seen_size(hits, misses, share)

    def correlation(self, first: int, second: int) -> float:
        """Between a positive cell's share of its class and a negative cell's."""
        return 0.0

    def _unit(self, cells: Cells) -> FloatArray:
        """What turns each class's shares into those of these cells; 0 for a class outside them.

        The classes' totals may be hundreds of powers of ten apart, so no common scale will do.
        """
        totals = [self.cells[c] + self.cells[OTHER[c]] if c in cells else 0 for c in range(4)]
        return np.array(totals, np.float64) / max(totals)

    @property
    def _shares(self) -> FloatArray:
        return np.array([self.cells[c] / (self.cells[c] + self.cells[OTHER[c]]) for c in range(4)])


class Weighted(Counted):
    """Independent rows with sampling weights. Each array holds shares of a cell's own class."""

    def __init__(self, tally: Tally, point: int) -> None:
        super().__init__(tally, point)
        squares = np.array([[own[:point].sum(), own[point:].sum()] for own in tally.squares])
        typical, self._squares = squares.sum(axis=1).repeat(2), squares.ravel()
        tilts = [end_tilt(tally, cell, max(self._shares[cell], END)) for cell in range(4)]
        # Heavier than the class's typical row by the class's design effect, or by the tilt there.
        design_effect = np.repeat(tally.class_sizes, 2) * typical
        self._unseen = typical * np.maximum(design_effect, tilts)

    def seen_size(self, hits: Cells, misses: Cells, share: float) -> float:
        # With no spread to go by, the size is Kish's, from the cells that hold all the rows.
        return self._size(hits, misses, share if 0 < share < 1 else 1 - share, np.zeros(4))

    def size(self, hits: Cells, misses: Cells, share: float) -> float:
        """A few light rows do not show that the unseen ones are light: a heavy one is added."""
        return self._size(hits, misses, share, self._unseen)

    def _size(self, hits: Cells, misses: Cells, share: float, unseen: FloatArray) -> float:
        unit = self._unit(hits + misses)
        moments = self._shares * unit, self._squares * unit**2, unseen * unit
        return float(weighted_size(hits, misses, share, *moments))


class Clustered(Counted):
    """Independent clusters, known through the summed products of their four cell totals."""

    def __init__(self, tally: Tally, point: int, rows: Rows) -> None:
        cluster = rows.cluster
        assert cluster is not None
        super().__init__(tally, point)

        def block(at: slice) -> tuple[IntArray, list[Any]]:
            within = 2 * (~rows.positive[at]).view(np.uint8) + (rows.level[at] >= point)
            return 4 * cluster[at] + within, [rows.weights_of(at)]

        (totals,) = sums_by_bin(map(block, blocks(len(cluster))), 4 * int(largest(cluster)) + 4)
        classes = np.array([tally.positive_total, tally.negative_total], np.float64)
        shares = totals.reshape(-1, 4) / classes.repeat(2)
        self._products = np.einsum("ui,uj->ij", shares, shares)
        self.df = min(int(np.count_nonzero(shares[:, c] + shares[:, c + 1])) for c in (TP, FP)) - 1

    def seen_size(self, hits: Cells, misses: Cells, share: float) -> float:
        unit = self._unit(hits + misses)
        errors, members = (
            cell_terms(hits, misses, 1 - share, -share),
            cell_terms(hits, misses, 1, 1),
        )
        squared_total = float(members * unit @ self._shares) ** 2
        spread, most = (float(t @ self._products @ t) for t in (errors * unit, members * unit))
        return squared_total * float(clustered_size(share, spread, most, self.df)) if most else 1.0

    def correlation(self, first: int, second: int) -> float:
        return correlation_of(self._products, self._shares, first, second)


def weighted_size(
    hits: Cells, misses: Cells, share: Any, weights: Array, squares: Array, unseen: Array
) -> Any:
    """What a share of weighted rows is worth: their weight, over that of a typical one.

    Each array has a row for each cell, and may have a column for each group. `unseen` is the
    weight of a row that the cell may lack.
    """

    def typical(cells: Cells) -> Any:
        weight, square, row = (own[list(cells)] for own in (weights, squares, unseen))
        added = (square + row * row).sum(axis=0) / ((weight + row).sum(axis=0) + TINY)
        return np.maximum(square.sum(axis=0) / (weight.sum(axis=0) + TINY), added)

    mean = (1 - share) * typical(hits) + share * typical(misses)
    return weights[list(hits + misses)].sum(axis=0) / np.maximum(mean, TINY)


def clustered_size(share: Any, spread: Any, most: Any, df: Any) -> Any:
    """What a share is worth, from the summed squares of its clusters' errors and of their sizes."""
    has_spread = (spread > 1e-14 * most) & (share > 0) & (share < 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        seen = share * (1 - share) / (spread * (1 + 1 / np.maximum(df, 1)))
        return np.where(has_spread, seen, 1 / most)  # Without it, a cluster counts as one case.


def correlation_of(products: FloatArray, shares: FloatArray, first: int, second: int) -> float:
    """That of two cells' shares of their classes, from the summed products of the cells' totals."""
    a, b = (
        cell_terms((cell,), (OTHER[cell],), shares[OTHER[cell]], -shares[cell])
        for cell in (first, second)
    )
    spread, shared = float(a @ products @ a) * float(b @ products @ b), float(a @ products @ b)
    return min(max(shared / math.sqrt(spread), -1.0), 1.0) if spread > 0 else 0.0


def cell_terms(hits: Cells, misses: Cells, hit: float, miss: float) -> FloatArray:
    return np.array([hit if cell in hits else miss * (cell in misses) for cell in range(4)], float)


def end_tilt(tally: Tally, cell: int, share: float) -> float:
    """`tilt_of` for the rows that make up this share of a class, at the end where the cell lies."""
    if not tally.squares:
        return 1.0
    squares = tally.squares[cell // 2]
    counts = tally.tp if cell in (TP, FN) else tally.fp
    total = counts.item(-1)
    if cell in (TP, FP):
        point = min(int(counts.searchsorted(share * total * (1 - 1e-9))), len(squares))
        weight = squares[:point].sum() / (counts.item(point) / total)
    else:
        point = max(int(counts.searchsorted(total - share * total * (1 - 1e-9), "right")) - 1, 0)
        weight = squares[point:].sum() / (1 - counts.item(point) / total)
    return float(tilt_of(weight, squares.sum()))


@singledispatch
def design_at(tally: Tally, point: int) -> Counted:
    """The design behind a point's counts. Weights of no stated kind are taken as they are."""
    if tally.rows is not None and tally.is_clustered:
        return Clustered(tally, point, tally.rows)
    return Weighted(tally, point) if tally.squares else Counted(tally, point)


def effective_sizes(tally: Tally) -> tuple[int, int]:
    """Each class's size for the whole curve: at the threshold where the design costs it most."""
    require_weight_kind(tally)
    if tally.is_counted and not tally.is_clustered:
        return tally.class_sizes
    return _class_size(tally, TP), _class_size(tally, FP)


def _class_size(tally: Tally, cell: int) -> int:
    counts = tally.tp if cell == TP else tally.fp
    reached = counts.searchsorted(PROBED_RATES * counts[-1])
    # Where a tie or a small class ends at a probe, the point before it still splits the class.
    points = np.unique(np.where(counts[reached] < counts[-1], reached, reached - 1))
    size = float(tally.class_sizes[cell // 2])
    for point in points.tolist():
        design, rate = design_at(tally, point), float(counts[point] / counts[-1])
        seen = design.seen_size((cell,), (OTHER[cell],), rate)
        # Clusters that are easy for both classes at once add up to their correlation.
        size = min(size, seen / (1 + max(design.correlation(TP, TN), 0.0)))
    return max(round(size), 1)
