"""The study design: how rows add up to independent units, and so to a variance.

A statistic is taken to be a sum of class means of some term that each row has. A *stratum* is
one class within one group; groups are separate statistics, worked out side by side.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray, WeightKind
from rocwise.engine.inputs.labels import find_groups
from rocwise.engine.inputs.values import Column
from rocwise.engine.sort.blockwise import largest
from rocwise.engine.threads import blocks

# Terms that differ by rounding alone have a spread far below this.
_NO_SPREAD = 1e-20


class Variance(NamedTuple):
    """A variance, and what an interval needs to know of it. Floats, or arrays over groups.

    Attributes:
        positive, negative: Each class's part; NaN where a class has one row or one cluster.
        shared: What the classes add by sharing clusters.
        positive_size, negative_size: Each class's effective number of independent observations.
        df: Degrees of freedom; infinite without clusters.
        positive_tilt, negative_tilt: Under sampling weights, see `tilt_of`.
    """

    positive: Any
    negative: Any
    shared: Any
    positive_size: Any
    negative_size: Any
    df: Any
    positive_tilt: Any = 1.0
    negative_tilt: Any = 1.0

    @property
    def total(self) -> Any:
        return np.maximum(self.positive + self.negative + self.shared, 0.0)


def tilt_of(weight: Any, typical: Any) -> Any:
    """How many typical rows a misranked row that was not sampled is taken to weigh.

    `weight` is that of the misranked rows that were sampled. If they are heavy, the weights follow
    the score, and rows that are worse still would be heavier again. Simulation chose the power.
    """
    return np.maximum(weight / typical, 1.0) ** 1.75


def tilt_from(squares: Any, spread: Any, typical: Any) -> Any:
    """`tilt_of` from a class's sums of (share × term)², of share × term², and of share²."""
    return tilt_of(squares / (spread + _NO_SPREAD), typical)


class _Cells(NamedTuple):
    """The rows of one stratum in one cluster form a cell, and a group's cells there form a unit."""

    of_row: IntArray
    stratum: IntArray
    unit: IntArray
    group_of_unit: IntArray


class Design:
    """Rows with their strata, weights and clusters. Results have a row for each group.

    Args:
        stratum: For each row, its group times the number of classes, plus its class.
        shape: The numbers of groups and of classes.

    >>> design = Design(np.array([0, 0, 1, 1]), (1, 2))
    >>> design.variance_parts(np.array([-1.0, 1.0, -2.0, 2.0]))[0]
    array([[1., 4.]])
    """

    def __init__(
        self,
        stratum: Array,
        shape: tuple[int, int],
        weights: Array | None = None,
        weight_kind: WeightKind | None = None,
        cluster: IntArray | None = None,
    ) -> None:
        self.stratum = stratum.astype(np.intp, copy=False)
        self.shape = shape
        self._weights = weights
        self._is_counted = weights is None or weight_kind == "frequency"
        self._cluster = cluster

    def _sum(self, stratum: IntArray, values: Array | None = None) -> Array:
        return np.bincount(stratum, values, self.shape[0] * self.shape[1]).reshape(self.shape)

    @cached_property
    def totals(self) -> Array:
        """Each stratum's weight."""
        return self._sum(self.stratum, self._weights)

    @cached_property
    def shares(self) -> FloatArray:
        """Each row's share of its stratum's weight."""
        weights = 1.0 if self._weights is None else self._weights
        return weights / self.totals.take(self.stratum)

    @cached_property
    def observations(self) -> Array:
        """Each stratum's rows, repeated by any frequency weights."""
        counts = self.totals if self._is_counted else self._sum(self.stratum)
        return counts.astype(np.int64) if counts.max() < 2**63 else counts

    @cached_property
    def units(self) -> IntArray:
        """Each stratum's independent observations or clusters."""
        return self.observations if self._cluster is None else self._sum(self._cells.stratum)

    @cached_property
    def sizes(self) -> Array:
        """Kish's effective number of units in each stratum."""
        if self._cluster is None and self._is_counted:
            return self.totals
        stratum, shares = self._by_cell(self.shares)
        squares = self._sum(stratum, shares * shares)
        return np.divide(1, squares, out=np.zeros(self.shape), where=squares > 0)

    @cached_property
    def _cells(self) -> _Cells:
        assert self._cluster is not None
        groups, classes = self.shape
        of_row, keys = find_groups(Column(self._cluster * (groups * classes) + self.stratum))
        starts_unit = np.diff(keys // classes, prepend=-1) != 0
        stratum = keys % (groups * classes)
        return _Cells(of_row, stratum, starts_unit.cumsum() - 1, stratum[starts_unit] // classes)

    def _by_cell(self, values: FloatArray) -> tuple[IntArray, Array]:
        if self._cluster is None:
            return self.stratum, values
        return self._cells.stratum, np.bincount(self._cells.of_row, values)

    def variance_parts(self, terms: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Each stratum's part of the variance, and what a group's strata add by sharing clusters.

        The terms are centred on their stratum's mean. With clusters this is Obuchowski's (1997)
        variance: sum the terms within each cluster, then square.
        """
        correction, nothing = _bessel(self.units), np.zeros(self.shape[0])
        if self._cluster is None and self._is_counted:
            squares = terms * terms if self._weights is None else terms * terms * self._weights
            scale = correction / np.maximum(self.totals, 1.0) ** 2
            return self._sum(self.stratum, squares) * scale, nothing
        stratum, sums = self._by_cell(terms * self.shares)
        own = self._sum(stratum, sums * sums)
        if self._cluster is None:
            return own * correction, nothing
        cells = self._cells
        others = np.bincount(cells.unit, sums).take(cells.unit) - sums
        shared = self._sum(stratum, sums * others).sum(axis=1)
        clusters = np.bincount(cells.group_of_unit, minlength=self.shape[0])
        return own * correction, shared * _bessel(clusters)

    def variance(self, terms: FloatArray) -> Variance:
        """The variance in each group, where class 1 is the positive one and class 0 the other."""
        own, shared = self.variance_parts(terms)
        (n, m), (negative, positive) = self.sizes.T, self.tilts(terms).T
        return Variance(own[:, 1], own[:, 0], shared, m, n, self.df, positive, negative)

    def tilts(self, terms: FloatArray) -> FloatArray:
        """Each stratum's `tilt_of`, where a row is misranked as far as its term is from 0."""
        if self._is_counted:
            return np.ones(self.shape)
        spread = self.shares * terms * terms
        parts = (spread * self.shares, spread, self.shares * self.shares)
        with np.errstate(invalid="ignore"):  # A group may lack a class.
            tilts: FloatArray = tilt_from(*(self._sum(self.stratum, part) for part in parts))
        return tilts

    @property
    def df(self) -> Any:
        """Each group's degrees of freedom."""
        return self.df_of(self.sizes.min(axis=1))

    def df_of(self, size: Any) -> Any:
        """The degrees of freedom when the smallest class has this effective size."""
        return np.inf if self._cluster is None else np.maximum(size - 1.0, 1.0)

    def deviations(self, terms: FloatArray, out: FloatArray) -> None:
        """For one group with no clusters: values, linear in the terms, whose squares add up to the
        variance. The inner product of two statistics' deviations is therefore their covariance.
        """
        np.multiply(terms, self._row_scale, out=out)

    @cached_property
    def _row_scale(self) -> FloatArray:
        correction = np.sqrt(_bessel(self.units))
        if not self._is_counted:
            return self.shares * correction.take(self.stratum)
        scale: FloatArray = (correction / self.totals).take(self.stratum)
        return scale if self._weights is None else scale * np.sqrt(self._weights)


def count_clusters(cluster: Array, positive: BoolArray) -> tuple[int, int, int]:
    """How many clusters hold a positive, how many a negative, and how many either."""
    holds = np.zeros(2 * int(largest(cluster)) + 2, np.bool_)
    for at in blocks(len(cluster)):
        holds[2 * cluster[at] + positive[at]] = True
    m, n, either = map(np.count_nonzero, (holds[1::2], holds[::2], holds.view(np.uint16)))
    return int(m), int(n), int(either)


def _bessel(units: IntArray) -> FloatArray:
    """The factor that makes a variance unbiased; NaN where one unit can show none."""
    return np.where(units > 1, units / np.maximum(units - 1, 1), np.nan)
