"""From a statistic's values in many resamples to its limits and tests."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from rocwise.engine.arrays import FloatArray
from rocwise.stats.distributions import critical_value, same_tail

_NORMAL = NormalDist()
# Values this close, relative to their size, differ by rounding alone.
_ROUNDING = 1e-13


class Replicates(NamedTuple):
    """A statistic, its values in the resamples, and what corrects their quantiles.

    Attributes:
        acceleration: BCa's; None for the percentile method.
        units: If given, limits are expanded as Student's t would be with this many units.
        variance_df: If given, limits are widened to Student's on the resamples' standard error,
            at these degrees of freedom: Satterthwaite's, twice the units that carry the variance.
    """

    value: float
    values: FloatArray
    acceleration: float | None = None
    units: int | None = None
    variance_df: float | None = None

    def with_influence(self, effects: FloatArray, units: FloatArray, widens: bool) -> "Replicates":
        """With what the jackknife's effects give: `variance_df`, or else BCa's acceleration."""
        largest = float(np.abs(effects).max())
        if not 0 < largest < math.inf:
            return self if widens else self._replace(acceleration=0.0)
        scaled = effects / largest
        squares = units * scaled**2  # Higher powers are products: NumPy's `**` is slow past 2.
        second = float(squares.sum())
        if widens:
            return self._replace(variance_df=2 * second**2 / float((squares * scaled**2).sum()))
        return self._replace(acceleration=float((squares * scaled).sum()) / (6 * second**1.5))

    @property
    def _df(self) -> float:
        return math.inf if self.units is None else self.units - 1

    @property
    def se(self) -> float:
        with np.errstate(invalid="ignore"):
            return float(self.values.std(ddof=1)) * self._inflation

    @property
    def is_constant(self) -> bool:
        low, high = float(self.values.min()), float(self.values.max())
        return low == high or high - low <= _ROUNDING * min(abs(low), abs(high))

    @property
    def _inflation(self) -> float:
        """Resampling k units understates the variance by (k - 1) / k."""
        return 1.0 if self.units is None else math.sqrt(self.units / (self.units - 1))

    def limits(self, confidence_level: float) -> tuple[float, float]:
        """The two-sided interval."""
        reach = float(critical_value(confidence_level, self._df)) * self._inflation
        ordered = np.sort(self.values)
        low, high = (_quantile(ordered, self._corrected(side * reach)) for side in (-1, 1))
        if self.variance_df is None:
            return low, high
        reach = float(critical_value(confidence_level, self.variance_df)) * self.se
        return min(low, self.value - reach), max(high, self.value + reach)

    def deviate(self, null: float) -> float:
        """The z, or t if expanded, at which a limit reaches `null`: a test that fits `limits`."""
        counted = self._counted_deviate(null)
        if self.variance_df is None:
            return counted
        student = float(same_tail((self.value - null) / self.se, self.variance_df, self._df))
        # Of 0 and the two, the middle one: the weaker evidence, and none if they disagree.
        return sorted((0.0, counted, student))[1]

    def normal_deviate(self, null: float) -> float:
        """`deviate` as the z with the same tail."""
        return float(same_tail(self.deviate(null), self._df, math.inf))

    def is_bound(self, null: float) -> bool:
        """Whether `deviate` is only as far as this many resamples can show."""
        is_beyond = not self.values.min() <= null <= self.values.max()
        return is_beyond and self.deviate(null) == self._counted_deviate(null)

    def _counted_deviate(self, null: float) -> float:
        found = self._position(null)
        if self.acceleration is not None:
            bias = self._position(self.value)
            found = (found - bias) / max(1 + self.acceleration * (found - bias), 1e-9) - bias
        return -found / self._inflation

    def _corrected(self, deviate: float) -> float:
        if self.acceleration is None:
            return _NORMAL.cdf(deviate)
        bias = self._position(self.value)
        shifted = bias + deviate
        return _NORMAL.cdf(bias + shifted / max(1 - self.acceleration * shifted, 1e-9))

    def _position(self, point: float) -> float:
        """The normal deviate of the share of values below `point`, a tie counting one half."""
        slack = _ROUNDING * max(abs(point), abs(self.value))
        below = np.count_nonzero(self.values < point - slack)
        up_to = np.count_nonzero(self.values <= point + slack)
        count = len(self.values)
        return _NORMAL.inv_cdf(min(max((below + up_to + 1) / 2, 1), count) / (count + 1))


def _quantile(ordered: FloatArray, share: float) -> float:
    """The value at rank `share * (count + 1)`, which is where a test would put the limit."""
    rank = min(max(share * (len(ordered) + 1) - 1, 0), len(ordered) - 1)
    below, above = float(ordered[math.floor(rank)]), float(ordered[math.ceil(rank)])
    if below == above or math.isinf(below) or math.isinf(above):
        return below if share < 0.5 else above
    return below + (above - below) * (rank % 1)
