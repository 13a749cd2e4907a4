"""A statistic with its interval, and the reasons why one may have none."""

import enum
import math
from dataclasses import dataclass
from typing import Self

from rocwise.message import Message
from rocwise.rounding import decimals_for
from rocwise.stats.result import MethodName, Result

_METHOD_NAMES = {
    "delong": "DeLong",
    "logit": "logit DeLong",
    "logit-wilson": "logit-Wilson DeLong",
    "newcombe": "Newcombe score",
    "wilson": "Wilson",
    "wilson-target": "Wilson, threshold estimated",
    "log": "log method",
    "log-half": "log method, 0.5 added to each cell",
}


class Reason(enum.StrEnum):
    """Why a value is undefined: an English clause, with its `code` and its `message`.

    Each module subclasses this with the reasons that it can give.

    Attributes:
        message: The clause in any language: call it with one.

    >>> import rocwise as rw
    >>> rw.roc([1, 0, 0], [3, 2, 1]).auc_ci().reason.code
    'one_row'
    """

    message: Message

    def __new__(cls, message: Message) -> Self:
        reason = str.__new__(cls, message.text)
        reason._value_, reason.message = message.text, message
        return reason

    @property
    def code(self) -> str:
        """A short name that no language or wording changes."""
        return self.name.lower()


class VarianceReason(Reason):
    ONE_ROW = Message("a class has only one row, so the variance is unknown")
    ONE_CLUSTER = Message("a class lies in only one cluster, so the variance is unknown")
    NO_WEIGHT_KIND = Message(
        'an interval on weighted data needs weight_kind, "frequency" or "sampling"'
    )


def lone_unit(is_clustered: bool) -> Reason:
    """Why a class with one independent unit has no variance."""
    return VarianceReason.ONE_CLUSTER if is_clustered else VarianceReason.ONE_ROW


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Estimate(Result):
    """A statistic with its confidence interval. As a float, or in a format, it is its `value`.

    What the data cannot give is NaN, and `reason` then says why.

    Attributes:
        value: The statistic.
        low, high: The two-sided interval.
        se: The standard error.
        method: How the interval was made. The function that made it takes this back.
        confidence_level: The level of the interval, such as 0.95 for 95%.
        reason: Why a value is NaN, if one is.

    >>> auc = Estimate(value=0.7314, low=0.6192, high=0.8201, se=0.05, method="logit")
    >>> auc
    0.731 (95% CI 0.619 to 0.820, logit DeLong)
    >>> f"{auc:.1%}"
    '73.1%'
    """

    value: float
    low: float = math.nan
    high: float = math.nan
    se: float = math.nan
    method: MethodName
    confidence_level: float = 0.95
    reason: Reason | None = None

    def __float__(self) -> float:
        return float(self.value)

    def __repr__(self) -> str:
        if math.isnan(self.value):
            return f"undefined ({self.reason})"
        digits = decimals_for(self.low, self.high)
        if math.isnan(self.low):
            return f"{self.value:.{digits}f} (no interval: {self.reason})"
        return (
            f"{self.value:.{digits}f} ({100 * self.confidence_level:g}% CI {self.low:.{digits}f} "
            f"to {self.high:.{digits}f}, {_METHOD_NAMES.get(self.method, self.method)})"
        )
