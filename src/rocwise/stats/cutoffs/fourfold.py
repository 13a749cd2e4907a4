"""The 2x2 table at one point of a tally, and intervals for its proportions and ratios."""

import math
from collections.abc import Sequence

import numpy as np

from rocwise.engine.arrays import FloatArray
from rocwise.engine.tally import Tally
from rocwise.message import Message
from rocwise.stats.distributions import TINY, add_errors, critical_value, wilson_limits
from rocwise.stats.effective_size import FN, FP, OTHER, TN, TP, Cells, design_at
from rocwise.stats.estimate import Estimate, Reason, VarianceReason


class PointReason(Reason):
    NONE_CALLED_POSITIVE = Message("no row is called positive")
    NONE_CALLED_NEGATIVE = Message("no row is called negative")
    EMPTY_ZONE = Message("no row lies in the zone")


class Fourfold:
    """The cells TP, FN, FP and TN. `reason` says why there are no intervals, if there are none."""

    def __init__(self, tally: Tally, point: int, confidence_level: float) -> None:
        self.design = design_at(tally, point)
        self.cells, self.totals = self.design.cells, (tally.positive_total, tally.negative_total)
        self.confidence_level = confidence_level
        self.z = float(critical_value(confidence_level, max(self.design.df, 1)))
        self.reason = VarianceReason.ONE_CLUSTER if self.design.df < 1 else None
        if tally.weighting is not None and tally.weighting.kind is None:
            self.reason = VarianceReason.NO_WEIGHT_KIND

    def proportion(self, hits: Cells, misses: Cells = ()) -> tuple[float, float]:
        """A share, and the independent observations that it is worth.

        It is that of some cells among those and others; by default, one's share of its class.
        """
        misses = misses or (OTHER[hits[0]],)
        hit, missed = (sum(self.cells[cell] for cell in cells) for cells in (hits, misses))
        # A class's own total, which fractional weights added up again could miss by a bit.
        is_class = {*hits, *misses} in ({TP, FN}, {FP, TN})
        whole = self.totals[hits[0] // 2] if is_class else hit + missed
        if whole == 0:
            return math.nan, 0.0
        size = 1.0 if self.reason else self.design.size(hits, misses, hit / whole)
        return hit / whole, size or TINY  # It underflows if one class outweighs the other by 1e308.

    def estimate(self, value: float, limits: Sequence[float], method: str) -> Estimate:
        """From two limits and a standard error. A value is NaN if every row gets the same call."""
        why: Reason | None = self.reason
        if math.isnan(value):
            called = self.cells[TP] + self.cells[FP]
            why = PointReason.NONE_CALLED_NEGATIVE if called else PointReason.NONE_CALLED_POSITIVE
        low, high, se = limits if why is None else (math.nan,) * 3
        return Estimate(
            value=value, low=float(low), high=float(high), se=float(se), method=method,
            confidence_level=self.confidence_level, reason=why,
        )  # fmt: skip

    def wilson(self, hits: Cells, misses: Cells = ()) -> Estimate:
        """A proportion with Wilson's score interval."""
        value, size = self.proportion(hits, misses)
        if math.isnan(value):
            return self.estimate(math.nan, (), "wilson")
        limits = (*wilson_limits(value, size, self.z), math.sqrt(value * (1 - value) / size))
        return self.estimate(value, limits, "wilson")

    def ratio(self, over: int, under: int, *, odds: bool = False) -> Estimate:
        """The ratio of two cells' shares of their classes, or of their odds, by the log method.

        An empty cell makes the ratio, and so its standard error, 0 or infinite. The other limit
        then comes from adding a half to every cell.
        """
        shares = [self.proportion((cell,)) for cell in (over, under)]
        (a, _), (b, _) = shares
        top, bottom = (a * (1 - b), b * (1 - a)) if odds else (a, b)
        if top == bottom == 0:
            return self.estimate(math.nan, (), "log")
        value = top / bottom if bottom else math.inf
        extra = 0.0 if 0 < a < 1 and 0 < b < 1 else 0.5
        (log_a, sd_a), (log_b, sd_b) = (_on_log_scale(*share, extra, odds) for share in shares)
        se = add_errors(sd_a, sd_b, -self.design.correlation(over, under))
        with np.errstate(over="ignore"):
            low, high = np.exp([log_a - log_b - self.z * se, log_a - log_b + self.z * se])
        natural_se = value * se if value < math.inf else math.inf
        limits = min(low, value), max(high, value), natural_se
        return self.estimate(value, limits, "log-half" if extra else "log")

    def predictive_value(self, right: int, wrong: int, prior: float | None) -> Estimate:
        """One cell's share of two; at a stated prior, by Bayes's rule on their ratio's limits."""
        if prior is None:
            return self.wilson((right,), (wrong,))
        ratio = self.ratio(right, wrong)
        value, low, high = posterior(np.array([ratio.value, ratio.low, ratio.high]), prior).tolist()
        se = value * (1 - value) * ratio.se / ratio.value if 0 < ratio.value < math.inf else 0.0
        return self.estimate(value, (low, high, se), ratio.method)

    def share_of_all(self, positive: int, negative: int, prevalence: float | None) -> Estimate:
        """The share of all rows in a cell of each class, such as accuracy for TP and TN.

        At a stated prevalence it is a weighted mean of two rates, whose margins add in squares.
        """
        if prevalence is None:
            return self.wilson((positive, negative), (OTHER[positive], OTHER[negative]))
        first, second = self.wilson((positive,)), self.wilson((negative,))
        correlation = self.design.correlation(positive, negative)

        def combined(a: float, b: float) -> float:
            return add_errors(prevalence * a, (1 - prevalence) * b, correlation)

        value = prevalence * first.value + (1 - prevalence) * second.value
        low = value - combined(first.value - first.low, second.value - second.low)
        high = value + combined(first.high - first.value, second.high - second.value)
        return self.estimate(value, (low, high, combined(first.se, second.se)), "wilson")


def posterior(ratios: FloatArray, prior: float) -> FloatArray:
    """Bayes's rule: what each likelihood ratio makes of a probability."""
    with np.errstate(divide="ignore", over="ignore"):
        return 1 / (1 + (1 - prior) / (prior * ratios))


def _on_log_scale(share: float, size: float, extra: float, odds: bool) -> tuple[float, float]:
    """The log of a share or of its odds, and its standard error."""
    hits, misses = share * size + extra, (1 - share) * size + extra
    if odds:
        return math.log(hits / misses), math.sqrt(1 / hits + 1 / misses)
    return math.log(hits / (hits + misses)), math.sqrt(misses / hits / (hits + misses))
