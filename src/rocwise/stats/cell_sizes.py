"""How many independent observations a proportion of a 2x2 table is worth, under each design.

With that effective size, the interval formulas for plain counts serve weights and clusters too.
"""

import math
from typing import Any

import numpy as np

from rocwise.engine.arrays import FloatArray
from rocwise.engine.tally import Rows, Tally

TP, FN, FP, TN = range(4)
Cells = tuple[int, ...]
# For each cell, the other one of its class.
OTHER = (FN, TP, TN, FP)


class Counted:
    """Independent observations. `df` is the degrees of freedom of any variance."""

    df: float = math.inf

    def __init__(self, counts: tuple[Any, ...]) -> None:
        self._counts = counts

    def size(self, hits: Cells, misses: Cells, share: float) -> float:
        """For the `share` that the cells `hits` have of themselves and `misses`."""
        return float(sum(self._counts[cell] for cell in hits + misses))

    def correlation(self, first: int, second: int) -> float:
        """Between a positive cell's share of its class and a negative cell's."""
        return 0.0


class Weighted(Counted):
    """Independent rows with sampling weights."""

    def __init__(self, counts: tuple[Any, ...], tally: Tally, point: int) -> None:
        weighting: Any = tally.weighting
        super().__init__(tuple(count / sum(counts) for count in counts))
        self._squares: list[float] = []
        self._unseen: list[float] = []
        classes = (weighting.positive_squares, weighting.negative_squares)
        for cell, squares, rows in zip((TP, FP), classes, tally.class_sizes, strict=True):
            total = self._counts[cell] + self._counts[cell + 1]
            parts = (float(squares[:point].sum()), float(squares[point:].sum()))
            self._squares += [part * total**2 for part in parts]
            # Heavier than the class's typical row by the class's design effect.
            self._unseen += [total * rows * sum(parts) ** 2] * 2

    def size(self, hits: Cells, misses: Cells, share: float) -> float:
        typical = (1 - share) * self._typical_weight(hits) + share * self._typical_weight(misses)
        return super().size(hits, misses, share) / typical

    def _typical_weight(self, cells: Cells) -> float:
        """A few light rows do not show that the unseen ones are light: a heavy one is added."""
        weight = sum(self._counts[cell] for cell in cells)
        squares = sum(self._squares[cell] for cell in cells)
        unseen = [self._unseen[cell] for cell in cells]
        padded = (squares + sum(row * row for row in unseen)) / (weight + sum(unseen))
        return float(max(padded, squares / weight) if weight else padded)


class Clustered(Counted):
    """Independent clusters, known through the summed products of their four cell totals."""

    def __init__(self, counts: tuple[Any, ...], rows: Rows, point: int) -> None:
        assert rows.cluster is not None
        super().__init__(tuple(count / sum(counts) for count in counts))
        cell = 4 * rows.cluster + 2 * ~rows.positive
        cell[rows.level.searchsorted(point) :] += 1
        totals = np.bincount(cell, rows.weights, 4 * (int(rows.cluster.max()) + 1))
        shares = totals.reshape(-1, 4) / sum(counts)
        self._products = np.einsum("ui,uj->ij", shares, shares)
        self.df = min(int(np.count_nonzero(shares[:, c] + shares[:, c + 1])) for c in (TP, FP)) - 1

    def size(self, hits: Cells, misses: Cells, share: float) -> float:
        squared_total = super().size(hits, misses, share) ** 2
        errors, members = _terms(hits, misses, 1 - share, -share), _terms(hits, misses, 1, 1)
        spread, most = (float(terms @ self._products @ terms) for terms in (errors, members))
        if spread <= 1e-14 * most or not 0 < share < 1:
            return squared_total / most  # With no spread to go by, a cluster counts as one case.
        return share * (1 - share) * squared_total / (spread * (1 + 1 / max(self.df, 1)))

    def correlation(self, first: int, second: int) -> float:
        a, b = (
            _terms((cell,), (OTHER[cell],), self._counts[OTHER[cell]], -self._counts[cell])
            for cell in (first, second)
        )
        spread = float(a @ self._products @ a) * float(b @ self._products @ b)
        shared = float(a @ self._products @ b)
        return min(max(shared / math.sqrt(spread), -1.0), 1.0) if spread > 0 else 0.0


def _terms(hits: Cells, misses: Cells, hit: float, miss: float) -> FloatArray:
    return np.array([hit if cell in hits else miss * (cell in misses) for cell in range(4)], float)


def design_of(tally: Tally, point: int, counts: tuple[Any, ...]) -> Counted:
    """The design behind a point's counts. Weights of no stated kind are taken as they are."""
    if tally.rows is not None and tally.is_clustered:
        return Clustered(counts, tally.rows, point)
    if tally.weighting is not None and tally.weighting.kind == "sampling":
        return Weighted(counts, tally, point)
    return Counted(counts)
