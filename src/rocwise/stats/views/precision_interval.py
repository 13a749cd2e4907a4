"""A confidence interval for average precision."""

import itertools
import math
from typing import Literal

from rocwise.checks import check_share
from rocwise.engine.arrays import Array, FloatArray
from rocwise.engine.tally import Tally
from rocwise.engine.variance import Variance, variance_of
from rocwise.stats.bootstrap.intervals import Bootstrap, bootstrap_estimate, check_method
from rocwise.stats.bootstrap.measures import AVERAGE_PRECISION
from rocwise.stats.distributions import TINY, critical_value, wilson_floor
from rocwise.stats.estimate import Estimate, lone_unit
from rocwise.stats.tallied import Tallied

# The top few rows move average precision most, so a sample that lacks a negative there looks both
# better and steadier than it should, and one that lacks a positive there worse and steadier. Each
# limit allows for such a row, counted in positives. Simulation chose how many.
_UNSEEN_LOSS, _UNSEEN_GAIN = 2.0, 0.75


def average_precision_ci(
    curve: Tallied,
    confidence_level: float = 0.95,
    *,
    method: Literal["wilson"] | Bootstrap | None = None,
) -> Estimate:
    """Average precision with its confidence interval.

    By default it is Wilson's interval, at the sample size that the delta method's variance implies.
    It allows for error in the prevalence too, and for a top-scoring row that the sample lacks.

    Args:
        confidence_level: The level of the interval, such as 0.95 for 95%.
        method: "wilson", the default. A `Bootstrap` resamples, as does a bootstrap result's
            `method`, with the default count and seed.

    References:
        Wilson (1927), Journal of the American Statistical Association 22, 209.

    >>> from rocwise import roc
    >>> found = roc([0, 1] * 50, range(100)).average_precision_ci()
    >>> round(found.value, 3), found.low < 0.5 < found.high
    (0.529, True)
    """
    tally, level = curve.tally, check_share("confidence_level", confidence_level)
    if method is not None and isinstance(method := check_method(method, ["wilson"]), Bootstrap):
        return bootstrap_estimate(tally, AVERAGE_PRECISION, level, method)
    value, variance = tally.average_precision, _variance(tally)
    se, z = math.sqrt(variance.total), float(critical_value(level, variance.df))
    low, mirrored = (
        _floor(share, float(variance.total), unseen / variance.positive_size, z)
        for share, unseen in ((value, _UNSEEN_LOSS), (1 - value, _UNSEEN_GAIN))
    )
    return Estimate(
        value=value, low=low, high=1 - mirrored, se=se, method="wilson",
        confidence_level=level, reason=lone_unit(tally.is_clustered) if math.isnan(se) else None,
    )  # fmt: skip


def _floor(share: float, variance: float, unseen: float, z: float) -> float:
    """Wilson's lower limit, at a size that allows for one more loss, of `unseen`."""
    padded = (1 - share + unseen) / (variance / (share + TINY) + unseen**2)
    seen = share * (1 - share) / variance if variance > 1e-24 and 0 < share < 1 else padded
    return float(wilson_floor(max(share, 0.0), min(seen, padded), z))


def _variance(tally: Tally) -> Variance:
    """By the delta method. A row moves the precision at every positive from its own score on."""
    m, n = tally.positive_total, tally.negative_total
    average = tally.average_precision

    def pulls(tp: Array, fp: Array) -> tuple[FloatArray, FloatArray, FloatArray]:
        """At each score: precision, and what one more positive adds and a negative takes."""
        called = tp[1:] + fp[1:]
        precision, share = tp[1:] / called, (tp[1:] - tp[:-1]) / called
        down = share * precision
        return precision, share - down, down

    def totals(tp: Array, fp: Array, levels: slice) -> tuple[int, float, float]:
        _, up, down = pulls(tp, fp)
        return levels.stop, up.sum(), down.sum()

    stops, *sums = zip(*tally.map_stretches(totals)[::-1], strict=True)
    running = (itertools.accumulate(own, initial=0.0) for own in sums)
    beyond = dict(zip(stops, zip(*running, strict=True), strict=False))

    def terms(tp: Array, fp: Array, levels: slice) -> tuple[FloatArray, FloatArray]:
        precision, up, down = pulls(tp, fp)
        later_up, later_down = beyond[levels.stop]
        # Not centred by class, so that the prevalence's own error is counted too.
        positive = precision + up[::-1].cumsum()[::-1] + (later_up - average)
        return positive, (down[::-1].cumsum()[::-1] + later_down) * (-n / m)

    return variance_of(tally, terms)
