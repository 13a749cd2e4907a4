"""The 2x2 table at one point of a tally, and intervals for its proportions and ratios.

Sampling weights and clusters enter through one matrix: the sum, over independent units, of the
products of each unit's four cell totals. It gives every proportion an effective size, after
which the formulas for plain counts apply.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import FloatArray
from rocwise.engine.tally import Rows, Tally
from rocwise.stats.auc_interval import critical_value
from rocwise.stats.estimate import Estimate, Reason

TP, FN, FP, TN = range(4)


class PointReason(Reason):
    NEEDS_WEIGHT_KIND = 'an interval on weighted data needs weight_kind="frequency" or "sampling"'
    NONE_CALLED_POSITIVE = "no row is called positive"
    NONE_CALLED_NEGATIVE = "no row is called negative"
    ONE_CLUSTER = "one cluster holds a whole class"


class Proportion(NamedTuple):
    """A share, the independent observations that it is worth, and its gradient by the cells."""

    value: float
    size: float
    gradient: Sequence[float]


class Fourfold:
    """The cells TP, FN, FP and TN, and what their sampling errors depend on."""

    def __init__(self, tally: Tally, point: int, confidence_level: float) -> None:
        tp, fp = tally.tp.item(point), tally.fp.item(point)
        self.cells = (tp, tally.positive_total - tp, fp, tally.negative_total - fp)
        self.totals = (tally.positive_total, tally.negative_total)
        self.confidence_level = confidence_level
        self.reason: PointReason | None = None
        self.products: FloatArray | None = None
        units = math.inf
        if tally.weighting is not None and tally.weighting.kind is None:
            self.reason = PointReason.NEEDS_WEIGHT_KIND
        elif tally.rows is not None and tally.is_clustered:
            self.products, units = _cluster_products(tally, tally.rows, point)
        elif not tally.is_counted:
            self.products = _row_products(tally, point)
        if units < 2:
            self.reason = PointReason.ONE_CLUSTER
        self.inflation = 1 + 1 / max(units - 1, 1)
        self.z = float(critical_value(confidence_level, max(units - 1, 1)))

    def proportion(self, hits: tuple[int, ...], misses: tuple[int, ...]) -> Proportion:
        """The share of some cells among those and others."""
        hit, missed = (sum(self.cells[cell] for cell in cells) for cells in (hits, misses))
        is_class = {*hits, *misses} in ({TP, FN}, {FP, TN})
        whole = self.totals[hits[0] // 2] if is_class else hit + missed
        if whole == 0:
            return Proportion(math.nan, 0.0, ())
        value = hit / whole
        if self.products is None:
            return Proportion(value, whole, ())
        scale = sum(self.totals) / whole
        members = [scale * (cell in hits or cell in misses) for cell in range(4)]
        gradient = [members[cell] * ((cell in hits) - value) for cell in range(4)]
        variance = self._product(gradient, gradient) * self.inflation
        # With no spread to go by, take each unit for one observation (Kish's size).
        size = 1 / self._product(members, members)
        if variance > 1e-24 and 0 < value < 1:
            size = value * (1 - value) / variance
        return Proportion(value, size, gradient)

    def correlation(self, first: Proportion, second: Proportion) -> float:
        """Of a share of the positives and a share of the negatives: 0 unless clusters mix them."""
        if self.products is None:
            return 0.0
        a, b = first.gradient, second.gradient
        spread = self._product(a, a) * self._product(b, b)
        return max(-1.0, min(self._product(a, b) / math.sqrt(spread), 1.0)) if spread > 0 else 0.0

    def _product(self, left: Sequence[float], right: Sequence[float]) -> float:
        assert self.products is not None
        return float(np.asarray(left) @ self.products @ np.asarray(right))

    def estimate(self, value: float, limits: Sequence[float], method: str) -> Estimate:
        """An estimate from its low limit, high limit and standard error."""
        low, high, se = limits if self.reason is None else (math.nan,) * 3
        return Estimate(
            value=value, low=float(low), high=float(high), se=float(se), method=method,
            confidence_level=self.confidence_level, reason=self.reason,
        )  # fmt: skip

    def undefined(self, method: str) -> Estimate:
        """What is left of a measure when every row gets the same call."""
        is_any_called = self.cells[TP] + self.cells[FP] > 0
        return Estimate(
            value=math.nan, low=math.nan, high=math.nan, se=math.nan, method=method,
            confidence_level=self.confidence_level,
            reason=PointReason[f"NONE_CALLED_{'NEGATIVE' if is_any_called else 'POSITIVE'}"],
        )  # fmt: skip

    def wilson(self, hits: tuple[int, ...], misses: tuple[int, ...]) -> Estimate:
        """A proportion with Wilson's score interval."""
        value, size, _ = self.proportion(hits, misses)
        if math.isnan(value):
            return self.undefined("wilson")
        limits = (*wilson_limits(value, size, self.z), math.sqrt(value * (1 - value) / size))
        return self.estimate(value, limits, "wilson")

    def ratio(self, over: int, under: int, *, odds: bool = False) -> Estimate:
        """The ratio of two cells' shares of their classes, or of their odds, by the log method.

        An empty cell makes the ratio 0 or infinite. The other limit then comes from adding a
        half to every cell.
        """
        shares = [self.proportion((cell,), (cell ^ 1,)) for cell in (over, under)]
        a, b = shares[0].value, shares[1].value
        top, bottom = (a * (1 - b), b * (1 - a)) if odds else (a, b)
        if top == bottom == 0:
            return self.undefined("log")
        value = top / bottom if bottom else math.inf
        extra = 0.0 if 0 < a < 1 and 0 < b < 1 else 0.5
        (log_a, sd_a), (log_b, sd_b) = (_on_log_scale(share, extra, odds) for share in shares)
        se = add_errors(sd_a, sd_b, -self.correlation(*shares))
        with np.errstate(over="ignore"):
            low, high = np.exp([log_a - log_b - self.z * se, log_a - log_b + self.z * se])
        natural_se = value * se if 0 < value < math.inf else math.nan
        return self.estimate(value, (min(low, value), max(high, value), natural_se), "log")


def _on_log_scale(share: Proportion, extra: float, odds: bool) -> tuple[float, float]:
    """The log of a share or of its odds, and its standard error."""
    hits, misses = share.value * share.size + extra, (1 - share.value) * share.size + extra
    if odds:
        return math.log(hits / misses), math.sqrt(1 / hits + 1 / misses)
    return math.log(hits / (hits + misses)), math.sqrt(misses / hits / (hits + misses))


def add_errors(first: float, second: float, correlation: float) -> float:
    """The error of a sum."""
    return math.sqrt(max(first**2 + second**2 + 2 * correlation * first * second, 0.0))


def wilson_limits(share: Any, size: Any, z: Any) -> tuple[Any, Any]:
    """Wilson's (1927) limits, for floats or arrays. They are exactly 0 and 1 at the ends."""
    pull = z * z / (2 * size)
    reach = pull + (pull * (pull + 2 * share * (1 - share))) ** 0.5
    return share * share / (share + reach), 1 - (1 - share) ** 2 / (1 - share + reach)


def _row_products(tally: Tally, point: int) -> FloatArray:
    """The matrix for weighted rows, each of which is in one cell. The total weight counts as 1."""
    weighting: Any = tally.weighting
    m, n = tally.positive_total, tally.negative_total
    sums = [
        part.sum() * (total / (m + n)) ** 2
        for own, total in ((weighting.positive_squares, m), (weighting.negative_squares, n))
        for part in (own[:point], own[point:])
    ]
    return np.diag(sums)


def _cluster_products(tally: Tally, rows: Rows, point: int) -> tuple[FloatArray, float]:
    """The matrix for clusters, and the fewest clusters that hold a class."""
    assert rows.cluster is not None
    cell = 4 * rows.cluster + 2 * ~rows.positive
    cell[rows.level.searchsorted(point) :] += 1
    totals = np.bincount(cell, rows.weights, 4 * (int(rows.cluster.max()) + 1)).reshape(-1, 4)
    shares = totals / (tally.positive_total + tally.negative_total)
    holding = (np.count_nonzero(shares[:, own] + shares[:, own + 1]) for own in (TP, FP))
    return np.einsum("ui,uj->ij", shares, shares), int(min(holding))
