"""The 2x2 tables of many groups at once, with the intervals that each would have by itself."""

from functools import cached_property
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray
from rocwise.engine.design import tilt_of
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.threads import BLOCK, map_blocks
from rocwise.stats.cutoffs.fourfold import PointReason
from rocwise.stats.designs.groups import group_reasons, lacks_weight_kind, spans_groups, units_of
from rocwise.stats.designs.rest import Overlap, Shares, adjusted, against_rest
from rocwise.stats.distributions import TINY, critical_value, wilson_limits
from rocwise.stats.effective_size import (
    END,
    FN,
    FP,
    OTHER,
    TN,
    TP,
    Cells,
    clustered_size,
    weighted_size,
)

# Each rate's hits and misses.
RATES: dict[str, tuple[Cells, Cells]] = {
    "tpr": ((TP,), (FN,)),
    "fpr": ((FP,), (TN,)),
    "ppv": ((TP,), (FP,)),
    "alert_rate": ((TP, FP), (FN, TN)),
}


class Fourfolds:
    """Arrays have a row for each cell, and a column for each group."""

    def __init__(self, sample: Sample, called: BoolArray) -> None:
        assert sample.groups is not None
        self._sample, self._group = sample, sample.groups.codes
        self._count = len(sample.groups.names)
        self._cell = 2 * (~sample.positive).view(np.uint8) + (~called).view(np.uint8)
        self.cells = self._totals(self._group, self._count, sample.weights)

    def _totals(self, owner: IntArray, count: int, weights: Array | None) -> Array:
        totals = np.zeros(4 * count, np.intp if weights is None else weights.dtype)
        if weights is None and count < BLOCK // 64:
            blocks = map_blocks(
                lambda at: np.bincount(4 * owner[at] + self._cell[at], None, 4 * count), len(owner)
            )
            np.sum(blocks, axis=0, out=totals)
        else:  # `bincount` would add whole weights as floats.
            np.add.at(totals, 4 * owner + self._cell, 1 if weights is None else weights)
        return totals.reshape(count, 4).T

    def columns(self, level: float) -> dict[str, Array]:
        """The cells, and each rate with its limits."""
        found = dict(zip(("tp", "fp", "fn", "tn"), self.cells[[TP, FP, FN, TN]], strict=True))
        z = critical_value(level, np.maximum(self._df, 1))
        for name, rate in self._rates.items():
            low, high = wilson_limits(rate.value, rate.size, z)
            found |= {name: rate.value, f"{name}_low": low, f"{name}_high": high}
        return found

    def gaps(self, level: float) -> dict[str, Array]:
        """Each rate against the rest."""
        found = [against_rest(self.shares(name), level) for name in RATES]
        holms = adjusted(*(each["pvalue"] for each in found))
        return {
            f"{name}_{column}": values
            for name, own, holm in zip(RATES, found, holms, strict=True)
            for column, values in (own | {"holm_pvalue": holm}).items()
        }

    @property
    def reasons(self) -> Array:
        reason = group_reasons(self._sample, self._classes, self._df < 1)
        is_silent = np.equal(reason, np.array(None)) & (self.cells[TP] + self.cells[FP] == 0)
        reason[is_silent] = np.array([PointReason.NONE_CALLED_POSITIVE], object)
        return reason

    @cached_property
    def _rates(self) -> dict[str, Shares]:
        found = {}
        for name, (hits, misses) in RATES.items():
            whole = self.cells[[*hits, *misses]].sum(axis=0).astype(np.float64)
            with np.errstate(invalid="ignore", divide="ignore"):
                value = self.cells[[*hits]].sum(axis=0) / whole
                size = self._size(hits, misses, value, whole)
            size = np.where((self._df < 1) | lacks_weight_kind(self._sample), np.nan, size)
            found[name] = Shares(value, np.maximum(size, TINY), whole, self._df)
        return found

    def _size(self, hits: Cells, misses: Cells, value: Array, whole: Array) -> Any:
        """The independent observations that each group's rate is worth."""
        if self._sample.cluster is not None:
            errors, members = self._errors(hits, misses, value, whole)
            spread, most = self._by_group(errors**2), self._by_group(members**2)
            return clustered_size(value, spread, most, self._df)
        if self._sample.weight_kind != "sampling":
            return whole
        return weighted_size(hits, misses, value, *self._moments_for(hits + misses))

    def _moments_for(self, cells: Cells) -> tuple[FloatArray, FloatArray, FloatArray]:
        """`_moments` on the scale of the heavier class of these cells.

        The classes' totals may be hundreds of powers of ten apart, so no common scale will do.
        """
        totals = np.array([self._of_class[c] * (c in cells) for c in range(4)])
        unit = np.divide(totals, totals.max(axis=0), out=np.zeros(totals.shape), where=totals > 0)
        weights, squares, unseen = self._moments
        unseen = unseen * unit  # A class with no rows might have had one like the other's.
        return weights * unit, squares * unit**2, np.where(totals > 0, unseen, unseen.max(axis=0))

    @cached_property
    def _of_class(self) -> FloatArray:
        totals: FloatArray = (self.cells + self.cells[list(OTHER)]).astype(np.float64)
        return totals

    @cached_property
    def _moments(self) -> tuple[FloatArray, FloatArray, FloatArray]:
        """As shares of its class: each cell's weight, its squares, and a row that it may lack.

        A few light rows do not show that the unseen ones are light, so that row is a heavy one.
        """
        assert self._sample.weights is not None
        shares = self._sample.weights / self._of_class[self._cell, self._group]
        counts, spread = self._sample.merged or (None, 1)
        each = (shares, shares**2 * spread, counts)
        weights, squares, rows = (self._totals(self._group, self._count, w) for w in each)
        typical, class_rows = (own + own[list(OTHER)] for own in (squares, rows))
        tilt = tilt_of(squares / (weights + TINY), typical + TINY)
        tilt[weights < END * (1 - 1e-9)] = 1
        return weights, squares, typical * np.maximum(class_rows * typical, tilt)

    @cached_property
    def _units(self) -> tuple[IntArray, IntArray, Array]:
        """The cluster, the group and the cells of each cluster's rows in each group."""
        assert self._sample.cluster is not None
        unit, cluster, group = units_of(self._sample.cluster, self._group)
        return cluster, group, self._totals(unit, len(group), self._sample.weights)

    def _by_group(self, of_units: Array) -> Array:
        return np.bincount(self._units[1], of_units, self._count)

    def _errors(
        self, hits: Cells, misses: Cells, value: Array, whole: Array
    ) -> tuple[FloatArray, FloatArray]:
        """What each unit adds to the error of its group's rate, and its share of the rows."""
        _, group, cells = self._units
        scale = np.where(whole > 0, whole, 1.0)[group]
        members = cells[[*hits, *misses]].sum(axis=0) / scale
        return cells[[*hits]].sum(axis=0) / scale - value[group] * members, members

    @cached_property
    def _classes(self) -> Array:
        """For each group, the weight or the clusters of its negatives and of its positives."""
        if self._sample.cluster is None:
            return np.column_stack([self.cells[c] + self.cells[OTHER[c]] for c in (FP, TP)])
        cells = self._units[2]
        return np.column_stack([self._by_group(cells[c] + cells[OTHER[c]] > 0) for c in (FP, TP)])

    @cached_property
    def _df(self) -> FloatArray:
        if self._sample.cluster is None:
            return np.full(self._count, np.inf)
        df: FloatArray = np.where(self._classes > 0, self._classes, np.inf).min(axis=1) - 1
        return df

    def shares(self, name: str) -> Shares:
        """A rate, for tests. It rests on its own clusters only.

        It is worth at most Kish's number of its rows. A group that strays by chance, through a few
        light rows or clusters that happen to agree, would otherwise also look precise.
        """
        rate, (hits, misses), cluster = self._rates[name], RATES[name], self._sample.cluster
        rows = rate.weight
        if self._sample.weight_kind == "sampling":
            cells = hits + misses
            weights, squares, _ = (each[[*cells]].sum(axis=0) for each in self._moments_for(cells))
            rows = weights * weights / (squares + TINY)
        rate = rate._replace(size=np.minimum(rate.size, rows))
        if cluster is None:
            return rate
        errors, members = self._errors(hits, misses, rate.value, rate.weight)
        df = np.maximum(1 / (self._by_group(members**2) + TINY) - 1, 1)
        overlap = Overlap(*self._units[:2], errors) if spans_groups(cluster, self._group) else None
        return rate._replace(df=df, overlap=overlap)
