"""What a comparison finds: the difference of two scores, and the test of all of them."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from rocwise.message import Message
from rocwise.stats.estimate import Estimate, Reason
from rocwise.stats.result import MethodName, Result

Alternative = Literal["two-sided", "greater", "less"]


class ComparisonReason(Reason):
    SAME_RANKING = Message("the scores rank every row alike")
    ZERO_VARIANCE = Message(
        "the estimated variance of the difference is zero, which proves nothing"
    )
    TOO_MANY_SCORES = Message("there are too few rows or clusters to test so many scores at once")


def p_text(pvalue: float, is_bound: bool = False) -> str:
    """A p-value to two significant digits; one that underflows is not shown as 0."""
    return f"p {'≤' if is_bound else '='} {pvalue:.2g}" if pvalue > 0 else "p < 1e-300"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Difference(Result):
    """The first score's statistic less the second's, with its interval and its test.

    What the data cannot give is NaN, and `reason` then says why.

    Attributes:
        first, second: The scores' names.
        value: The difference, which is also what it gives as a float or in a format.
        low, high: The two-sided interval, whatever the alternative.
        se: Its standard error.
        statistic: z, or t where `df` is finite.
        df: The degrees of freedom; infinite for a z test.
        pvalue: For `alternative`, against no difference or a loss of `margin`. Not adjusted.
        holm_pvalue: The two-sided p-value for no difference, adjusted over all pairs by Holm.
            With a reference it is over that score's pairs, and NaN for any other pair.
        method: How the interval and the test were made. The comparing function takes this back.
        confidence_level: The level of the interval, such as 0.95 for 95%.
        alternative: "two-sided", "greater" or "less".
        margin: The loss that a test of non-inferiority accepts.
        same_ranking: Whether the two scores order and tie every row alike.
        reason: Why a value is NaN, if one is.
        pvalue_is_bound: Whether `pvalue` is the least that the resamples can show, so that more of
            them might give a smaller one.

    >>> import rocwise as rw
    >>> scores = {"old": [6, 4, 2, 5, 3, 1], "new": [6, 5, 3, 4, 2, 1]}
    >>> found = rw.compare([1, 1, 1, 0, 0, 0], scores, method="delong")
    >>> f"{found.pair('new', 'old'):+.3f}"
    '+0.222'
    """

    first: str
    second: str
    value: float
    low: float
    high: float
    se: float
    statistic: float
    df: float
    pvalue: float
    holm_pvalue: float
    method: MethodName
    confidence_level: float = 0.95
    alternative: Alternative = "two-sided"
    margin: float | None = None
    same_ranking: bool = False
    reason: Reason | None = None
    pvalue_is_bound: bool = False
    _DERIVED = "non_inferior"

    @property
    def non_inferior(self) -> bool:
        """Whether the first score is shown to be worse by less than `margin`, if at all."""
        loss = self.high if self.margin is not None and self.alternative == "less" else -self.low
        return self.reason is ComparisonReason.SAME_RANKING or loss < (self.margin or 0.0)

    def __float__(self) -> float:
        return self.value

    def __repr__(self) -> str:
        estimate = Estimate(
            value=self.value, low=self.low, high=self.high, se=self.se,
            method=self.method, confidence_level=self.confidence_level, reason=self.reason,
        )  # fmt: skip
        same = self.reason is ComparisonReason.SAME_RANKING
        parts = [f"0 ({self.reason})" if same else repr(estimate)]
        if self.margin is not None:
            verdict = "non-inferior" if self.non_inferior else "not shown to be non-inferior"
            parts.append(f"{verdict} at margin {self.margin:g}")
        if not math.isnan(self.pvalue):
            p = p_text(self.pvalue, self.pvalue_is_bound)
            parts.append(p if self.alternative == "two-sided" else f"one-sided {p}")
        return f"{self.first} - {self.second}: {', '.join(parts)}"


def turned(gap: Difference) -> Difference:
    """A two-sided difference the other way round."""
    return replace(
        gap, first=gap.second, second=gap.first, value=0.0 - gap.value, low=-gap.high,
        high=-gap.low, statistic=-gap.statistic,
    )  # fmt: skip


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class OverallTest(Result):
    """The test that all scores are equally good: Wald's, or Welch's for separate samples.

    Attributes:
        statistic: The quadratic form on `df` degrees of freedom, the number of independent
            differences. It is χ² where `denominator_df` is infinite.
        df: That number.
        pvalue: For no difference between any two scores.
        denominator_df, f: Otherwise the p-value allows for the estimated variance, and is the tail
            of `f` in the F distribution on `df` and these degrees of freedom.
        reason: Why a value is NaN, if one is.
        method: "wald", or "welch" for three or more separate samples.

    >>> import rocwise as rw
    >>> scores = {"old": [6, 4, 2, 5, 3, 1], "new": [6, 5, 3, 4, 2, 1]}
    >>> found = rw.compare([1, 1, 1, 0, 0, 0], scores, method="delong")
    >>> found.overall
    χ²(1) = 2.00, p = 0.16
    """

    statistic: float = math.nan
    df: int
    pvalue: float = math.nan
    denominator_df: float = math.inf
    reason: Reason | None = None
    f: float = math.nan
    method: str = "wald"

    @property
    def text(self) -> str:
        """The statistic that the p-value is the tail of, with its degrees of freedom."""
        if math.isinf(self.denominator_df):
            return f"χ²({self.df}) = {self.statistic:.2f}"
        return f"F({self.df}, {round(self.denominator_df, 1):.10g}) = {self.f:.2f}"

    def __repr__(self) -> str:
        if math.isnan(self.pvalue):
            return f"no overall test ({self.reason})"
        return f"{self.text}, {p_text(self.pvalue)}"
