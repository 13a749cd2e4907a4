"""The method of variance estimates recovery (MOVER): a difference's interval from each AUC's own.

The difference thereby inherits their skew and their allowance for misranked rows that the sample
lacks, which DeLong's symmetric interval does not have.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from rocwise.engine.arrays import FloatArray, IntArray
from rocwise.engine.design import Variance
from rocwise.stats.auc.interval import logit_wilson_floor
from rocwise.stats.compare.contrasts import Contrasts
from rocwise.stats.distributions import critical_value, same_tail

# From a quantile for each pair to how far its interval then reaches on one side.
Reach = Callable[[Any], FloatArray]

_AMPLE_CLASS, _AMPLE_MISRANKED = 200, 20


@dataclass(frozen=True, eq=False, kw_only=True)
class MoverContrasts(Contrasts):
    """Zou and Donner's limits, and the test that inverts them.

    Attributes:
        plain: DeLong's contrasts.
        variances: Each score's own, as arrays.
    """

    plain: Contrasts
    variances: Variance

    @classmethod
    def of(cls, plain: Contrasts, variances: Variance) -> Self:
        shared = {field.name: getattr(plain, field.name) for field in fields(Contrasts)}
        return cls(**shared, plain=plain, variances=variances)

    def degrees(self, first: IntArray, second: IntArray) -> FloatArray:
        degrees: FloatArray = np.minimum(self.variances.df[first], self.variances.df[second])
        return degrees

    def _reach_below(self, first: IntArray, second: IntArray) -> Reach:
        """How far below `first - second` the interval reaches. Swapped, it is the reach above."""
        df, both = self.degrees(first, second), np.array([first, second])
        variances = Variance(*np.array(self.variances)[:, both])
        own = variances.total
        product, shared = 2 * np.sqrt(own[0] * own[1]), own[0] + own[1] - self.spread[first, second]
        correlation = np.divide(shared, product, out=np.zeros(len(first)), where=product > 0)
        # Rounding may hide that two almost equal rankings differ at all.
        slack = 2 * np.maximum(1 - np.minimum(correlation, 1), 1e-16)
        # The second AUC's upper limit mirrors the lower one of 1 less that AUC.
        aucs = np.array([self.values[first], 1 - self.values[second]])

        def reach(quantile: Any) -> FloatArray:
            t, z = same_tail(quantile, df, variances.df), same_tail(quantile, df, np.inf)
            a, b = aucs - logit_wilson_floor(aucs, variances, t, z)
            reaches: FloatArray = np.sqrt((a - b) ** 2 + slack * a * b)
            return reaches

        return reach

    def limits(self, first: IntArray, second: IntArray, level: float) -> FloatArray:
        ahead, behind = np.concatenate([first, second]), np.concatenate([second, first])
        quantile = critical_value(level, self.degrees(ahead, behind))
        reaches = self._reach_below(ahead, behind)(quantile).reshape(2, -1)
        return (self.values[first] - self.values[second] + reaches * [[-1], [1]]).clip(-1, 1)

    def deviates(self, first: IntArray, second: IntArray, null: float, level: float) -> FloatArray:
        """The quantile at which a limit reaches `null`, so that test and interval always agree."""
        gap = self.values[first] - self.values[second] - null
        reach = self._reach_below(*np.where(gap > 0, [first, second], [second, first]))
        at_level = critical_value(level, self.degrees(first, second)) + np.zeros(len(gap))
        most = self._most(np.abs(gap) / self.spread[first, second] ** 0.5)
        return np.sign(gap) * _inverse(reach, np.abs(gap), at_level, np.maximum(most, at_level))

    def _most(self, delong: FloatArray) -> FloatArray:
        """The largest quantile to try. Limits inside 0 and 1 may never reach a distant value."""
        return 2 * delong + 8


class TemperedContrasts(MoverContrasts):
    """DeLong's limits, each moved part of the way to MOVER's where that lies further out.

    DeLong's variance fails when it rests on a few misranked rows; MOVER holds there, at a cost in
    power. Simulation chose the way that keeps both. Ample samples get DeLong's test unchanged.
    """

    def degrees(self, first: IntArray, second: IntArray) -> FloatArray:
        return self.plain.degrees(first, second)

    def _reach_below(self, first: IntArray, second: IntArray) -> Reach:
        classes = self.variances.positive_size, self.variances.negative_size
        small, large = np.minimum(*classes), np.maximum(*classes)
        # A z test takes the variance for known, which shows when it rests on one small class.
        uneven = np.maximum(1 / small - 1 / np.minimum(large, _AMPLE_CLASS), 0)[first]
        widening = 1 + uneven * np.isinf(self.degrees(first, second))
        se = self.spread[first, second] ** 0.5 * widening
        wrong = np.minimum(self.values, 1 - self.values)
        misranked = np.minimum(small[first], small[second]) * (wrong[first] + wrong[second]) / 2
        way = np.maximum(1 - misranked / _AMPLE_MISRANKED, 0) / (2.5 + misranked**2)
        mover = super()._reach_below(first, second)
        return lambda t: t * se + way * np.maximum(mover(t) - t * se, 0)

    def _most(self, delong: FloatArray) -> FloatArray:
        return delong


def _inverse(reach: Reach, gap: FloatArray, split: FloatArray, most: FloatArray) -> FloatArray:
    """Where `reach` rises to `gap`, by Anderson and Björck's false position; `most` at the most.

    The search keeps to the side of `split` that the reach there points to, so the interval at that
    quantile agrees with the result even where the reach does not rise steadily.
    """
    last, at_last = split, reach(split) - gap
    other = np.where(at_last >= 0, 0.0, most)
    at_other = np.maximum(reach(other) - gap, np.where(at_last >= 0, -np.inf, 0.0))
    for _ in range(100):
        with np.errstate(invalid="ignore", divide="ignore"):
            step = np.nan_to_num(at_last * (other - last) / (at_last - at_other))
            if np.all(np.abs(step) <= 1e-9 * last + 1e-13):
                break
            at_next = reach(last + step) - gap
            shrink = 1 - at_next / at_last
        crossed = at_next * at_last < 0
        at_other = np.where(crossed, at_last, at_other * np.where(shrink > 0, shrink, 0.5))
        other, last, at_last = np.where(crossed, last, other), last + step, at_next
    found: FloatArray = last + step
    return found
