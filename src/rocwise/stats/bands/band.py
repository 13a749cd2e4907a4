"""A simultaneous confidence band for the curve, and pointwise intervals for its height."""

import math
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from rocwise.checks import check_choice, check_share
from rocwise.engine.arrays import FloatArray, StaysReadOnly, read_only
from rocwise.engine.tally import Tally
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.bands.order_limits import Ellipse, in_blocks, mid_limits, outer_limits, tpr_at
from rocwise.stats.columns import Columns
from rocwise.stats.distributions import critical_value
from rocwise.stats.effective_size import effective_sizes
from rocwise.stats.result import MethodName, Result
from rocwise.stats.tallied import Tallied


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Band(StaysReadOnly, Result):
    """A band that holds the whole true curve, at every FPR at once, with the given confidence.

    `at` gives the limits anywhere. `fpr`, `low` and `high` are enough points to draw them.

    Attributes:
        confidence_level: The chance that the band holds the whole curve.
        method: "order statistics".

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    >>> curve.band().confidence_level
    0.95
    """

    confidence_level: float
    method: MethodName = field(default="order statistics", init=False)
    _tally: Tally
    _ellipse: Ellipse
    _DERIVED = "fpr low high area"

    def at(self, fpr: Any) -> tuple[FloatArray, FloatArray]:
        """The lower and upper limits for the TPR, in the shape of `fpr`.

        Args:
            fpr: False positive rates from 0 to 1.

        >>> import rocwise as rw
        >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
        >>> curve.band().at([1.0])
        (array([1.]), array([1.]))
        """
        rates = check_rates(fpr)
        low, high = in_blocks(partial(outer_limits, self._tally, self._ellipse), rates.ravel())
        low[rates.ravel() == 1] = 1.0
        return low.reshape(rates.shape), high.reshape(rates.shape)

    @cached_property
    def fpr(self) -> FloatArray:
        """Rates from 0 to 1 that crowd towards both ends, so that a log axis is served too."""
        return drawing_rates(self._ellipse.negatives)

    @property
    def low(self) -> FloatArray:
        """The lower limit at each of `fpr`."""
        return self._outline[0]

    @property
    def high(self) -> FloatArray:
        """The upper limit at each of `fpr`."""
        return self._outline[1]

    @property
    def area(self) -> float:
        """The area between the limits, which is their mean distance."""
        return float(np.trapezoid(self.high - self.low, self.fpr))

    @cached_property
    def _outline(self) -> tuple[FloatArray, FloatArray]:
        low, high = self.at(self.fpr)
        return read_only(low), read_only(high)

    def __repr__(self) -> str:
        level = f"{100 * self.confidence_level:g}%"
        return f"{level} simultaneous band ({self.method}; mean height {self.area:.3f})"


def band(
    curve: Tallied,
    confidence_level: float = 0.95,
    *,
    method: Literal["order statistics"] = "order statistics",
) -> Band:
    """A confidence band for the whole curve. It assumes nothing about the scores' distribution.

    The true rates at each class's order statistics have beta distributions, and the band is swept
    by their joint limits. Across a tie the true curve is taken as straight, like the observed one.
    Sampling weights and clusters widen the band through each class's effective size.

    Args:
        confidence_level: The chance that the band holds the whole curve.
        method: "order statistics", the only one.

    >>> from rocwise import roc
    >>> low, high = roc([0] * 50 + [1] * 50, range(100)).band().at([0.0, 0.5])
    >>> low.round(2), high  # Even a perfect sample leaves room for a miss or two.
    (array([0. , 0.9]), array([1., 1.]))
    """
    level = check_share("confidence_level", confidence_level)
    check_choice("method", method, (Band.method,))
    sizes = effective_sizes(curve.tally)
    ellipse = Ellipse(_simultaneous_radius(level, *sorted(sizes)), *sizes)
    return Band(confidence_level=level, _tally=curve.tally, _ellipse=ellipse)


def pointwise(curve: Tallied, fpr: Any = None, confidence_level: float = 0.95) -> Columns:
    """Intervals for the TPR at each FPR on its own: columns `fpr`, `tpr`, `low` and `high`.

    They allow for the error in both classes, through their order statistics. Joined up they are not
    a band: the true curve leaves them somewhere far more often than the level suggests.

    Args:
        fpr: False positive rates from 0 to 1. By default 0.05, 0.1, ..., 0.95.
        confidence_level: The level of the intervals, such as 0.95 for 95%.

    >>> from rocwise import roc
    >>> roc([0, 1] * 50, range(100)).pointwise(0.5)
    fpr   tpr     low    high
    0.5  0.52  0.3272  0.6915
    """
    radius = critical_value(check_share("confidence_level", confidence_level))
    rates = np.arange(1, 20) / 20 if fpr is None else check_rates(fpr).flatten()
    ellipse = Ellipse(radius, *effective_sizes(curve.tally))
    low, high = in_blocks(partial(mid_limits, curve.tally, ellipse), rates)
    tpr = tpr_at(curve.tally, rates)
    low = np.where(rates == 1, 1.0, np.minimum(low, tpr))
    return Columns({"fpr": rates, "tpr": tpr, "low": low, "high": np.maximum(high, tpr)})


def check_rates(fpr: Any) -> FloatArray:
    """False positive rates from the caller, as floats from 0 to 1."""
    advice = Message("Pass false positive rates from 0 to 1, such as 0.1 for a specificity of 90%.")
    try:
        rates = np.asarray(fpr, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(
            "{@fpr} is not numeric ({why}). {advice}", why=error, advice=advice
        ) from None
    if len(outside := rates[~((rates >= 0) & (rates <= 1))]):
        raise InputError("{@fpr} holds {rate:g}. {advice}", rate=outside[0], advice=advice)
    return rates


def drawing_rates(negatives: int) -> FloatArray:
    """Rates for drawing: fine on a linear axis, and on a log axis down to a tenth of a row."""
    even = np.sin(np.linspace(0, np.pi / 2, 301)) ** 2
    tail = np.geomspace(min(0.1 / negatives, 0.001), 0.01, 60)
    return read_only(np.union1d(even, tail))


def _simultaneous_radius(level: float, smaller: int, larger: int) -> float:
    """The radius at which all the ellipses hold on the diagonal, the hardest smooth curve.

    The smaller class's order statistics act like about 2 + ln² n independent tests. Rounding the
    larger class's counts outwards already gives part of the radius. Both forms were fitted by
    simulation, and rounded to the safe side.
    """
    tests = 2 + math.log(smaller) ** 2
    local_level = min(level ** (1 / tests), 1 - 2**-53)
    return float(max(critical_value(local_level) - 1.25 * larger**-0.3, critical_value(level)))
