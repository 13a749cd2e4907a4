"""What every interval and test rests on: the normal and t distributions, and Wilson's limits."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from rocwise.engine.arrays import FloatArray

# Added to a divisor that may be 0. Its square is still above 0.
TINY = 1e-150


def critical_value(confidence_level: float, df: Any = math.inf) -> Any:
    """The two-sided quantile of Student's t, which is the normal one at infinite `df`."""
    tail = (1 - confidence_level) / 2
    if np.isinf(df).all():
        return -NormalDist().inv_cdf(tail)
    from scipy.special import stdtrit

    return -stdtrit(df, tail)


def upper_tail(deviates: FloatArray, df: FloatArray) -> FloatArray:
    """The chance that a z or t exceeds each deviate, accurate however small it is."""
    if np.isinf(df).all():
        return np.array([math.erfc(z / math.sqrt(2)) / 2 for z in deviates.tolist()])
    from scipy.special import stdtr

    return stdtr(df, -deviates)


def two_sided(deviate: float, df: float = math.inf) -> float:
    """The p-value of one z or t."""
    if math.isinf(df):
        return math.erfc(abs(deviate) / math.sqrt(2))
    return 2 * float(upper_tail(np.abs([deviate]), np.array([df]))[0])


def add_errors(first: float, second: float, correlation: float) -> float:
    """The error of a sum."""
    return math.sqrt(max(first**2 + second**2 + 2 * correlation * first * second, 0.0))


def same_tail(deviates: Any, df: Any, other_df: Any) -> Any:
    """The deviates with the same tails at other degrees of freedom.

    One whose tail underflows stays as it is.
    """
    if np.all(df == other_df):
        return deviates
    from scipy.special import stdtr, stdtrit

    tail = stdtr(df, -np.abs(deviates))
    moved = np.copysign(stdtrit(other_df, np.maximum(tail, 1e-300)), deviates)
    return np.where((tail > 1e-300) & (df != other_df), moved, deviates)


def wilson_floor(share: Any, size: Any, z: Any) -> Any:
    """Wilson's (1927) lower limit for a share. The upper limit is 1 less that of 1 - share."""
    pull = z * z / (2 * size)
    return share * share / (share + pull + (pull * (pull + 2 * share * (1 - share))) ** 0.5 + TINY)


def wilson_limits(share: Any, size: Any, z: Any) -> tuple[Any, Any]:
    """Wilson's (1927) limits, for floats or arrays."""
    return wilson_floor(share, size, z), 1 - wilson_floor(1 - share, size, z)
