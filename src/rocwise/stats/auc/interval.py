"""Confidence intervals for an AUC, and the tests that invert them, from its value and variance."""

import math
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

import numpy as np

from rocwise.checks import check_choice, check_share
from rocwise.engine.placements import auc_variance
from rocwise.engine.variance import Variance
from rocwise.stats.bootstrap.intervals import Bootstrap, bootstrap_replicates, check_method
from rocwise.stats.bootstrap.measures import AUC
from rocwise.stats.distributions import TINY, critical_value, same_tail, two_sided, wilson_floor
from rocwise.stats.estimate import Estimate, lone_unit
from rocwise.stats.tallied import Tallied

AucMethod = Literal["logit-wilson", "logit", "delong", "newcombe"]
DEFAULT_METHOD: AucMethod = "logit-wilson"
CHANCE = 0.5


@dataclass(frozen=True, slots=True, kw_only=True, repr=False, eq=False)
class AucEstimate(Estimate):
    """An AUC with its confidence interval, and the test against chance that agrees with it.

    Attributes:
        value: The AUC, which is also what it gives as a float or in a format.
        low, high: The two-sided interval.
        se: The standard error.
        method: How the interval was made. The function that made it takes this back.
        confidence_level: The level of the interval, such as 0.95 for 95%.
        reason: Why a value is NaN, if one is.
        pvalue: Two-sided, against an AUC of 0.5: 1 less the level at which a limit reaches 0.5.
        pvalue_is_bound: Whether `pvalue` is only the least that the resamples can show.

    >>> import rocwise as rw
    >>> round(rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1]).auc_ci(method="delong").pvalue, 3)
    0.013
    """

    pvalue: float = math.nan
    pvalue_is_bound: bool = False

    def __eq__(self, other: object) -> bool:
        """The p-value follows from the interval, so the same plain `Estimate` is equal."""
        return isinstance(other, Estimate) and _state(self) == _state(other)

    __hash__ = Estimate.__hash__


def _state(found: Estimate) -> dict[str, Any]:
    return {field.name: getattr(found, field.name) for field in fields(Estimate)}


def auc_ci(
    curve: Tallied,
    confidence_level: float = 0.95,
    *,
    method: AucMethod | Bootstrap = DEFAULT_METHOD,
) -> AucEstimate:
    """The AUC with its confidence interval and its `pvalue`. Weights and clusters are honoured.

    Args:
        confidence_level: The level of the interval, such as 0.95 for 95%.
        method: "logit-wilson" takes the outer limits of the logit DeLong interval and of a Wilson
            score interval, and keeps its coverage with few rows or a high AUC. "logit" is the logit
            DeLong interval alone, or Newcombe's score interval, "newcombe", when the standard error
            is 0. "delong" is AUC ± z·SE, as pROC and EZR print it. A `Bootstrap` resamples, as does
            a bootstrap result's `method`, with the default count and seed.

    References:
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.
        Wilson (1927), Journal of the American Statistical Association 22, 209.
        Obuchowski (1997), Biometrics 53, 567, for clusters.

    >>> from rocwise import roc
    >>> curve = roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    >>> curve.auc_ci(method="delong")  # 8/9 ± 1.96 × √2/9
    0.889 (95% CI 0.581 to 1.000, DeLong)
    """
    tally, method = curve.tally, check_method(method, get_args(AucMethod))
    if isinstance(method, Bootstrap):
        found, replicates = bootstrap_replicates(tally, AUC, confidence_level, method)
        if replicates is None:
            return AucEstimate(**_state(found))
        pvalue, is_bound = two_sided(replicates.normal_deviate(CHANCE)), replicates.is_bound(CHANCE)
        return AucEstimate(**_state(found), pvalue=pvalue, pvalue_is_bound=is_bound)
    return auc_estimate(tally.auc, auc_variance(tally), confidence_level, method)


def auc_estimate(
    auc: float,
    variance: Variance,
    confidence_level: float = 0.95,
    method: AucMethod = DEFAULT_METHOD,
) -> AucEstimate:
    """One AUC's interval, named after the method that gave it, or the reason why there is none."""
    low, high = auc_limits(auc, variance, confidence_level, method)
    se = math.sqrt(variance.total)
    return AucEstimate(
        value=float(auc), low=float(low), high=float(high), se=se,
        method="newcombe" if method == "logit" and _has_no_spread(auc, se) else method,
        confidence_level=float(confidence_level),
        reason=lone_unit(math.isfinite(variance.df)) if math.isnan(se) else None,
        pvalue=two_sided(auc_deviate(auc, variance, CHANCE, method)),
    )  # fmt: skip


def auc_deviate(
    auc: float, variance: Variance, null: float, method: AucMethod = DEFAULT_METHOD
) -> float:
    """The normal deviate at which a limit of `auc_limits` reaches `null`; NaN with no variance."""
    auc, se = float(auc), math.sqrt(variance.total)
    if math.isnan(se) or auc == null:
        return math.nan if math.isnan(se) else 0.0
    # An upper limit is the mirror image of a lower one.
    sign, auc, null = (1, auc, null) if auc > null else (-1, 1 - auc, 1 - null)

    def score_deviate(size: float) -> float:
        return (auc - null) * math.sqrt(size / (null * (1 - null) + TINY))

    if method == "newcombe" or (method == "logit" and _has_no_spread(auc, se)):
        t = score_deviate(_newcombe_size(null, variance))
    elif method == "delong":
        t = (auc - null) / se if se else math.inf
    elif _has_no_spread(auc, se):
        t = math.inf
    else:
        t = math.log(auc * (1 - null) / ((1 - auc) * null + TINY)) * auc * (1 - auc) / se
    z = t if math.isinf(variance.df) else float(same_tail(t, variance.df, math.inf))
    if method == DEFAULT_METHOD:
        z = min(z, score_deviate(_corrected_size(auc, variance)))
    return sign * z


def auc_limits(
    auc: Any, variance: Variance, confidence_level: float = 0.95, method: AucMethod = DEFAULT_METHOD
) -> tuple[Any, Any]:
    """The lower and upper limits for floats, or for arrays over groups. NaN passes through."""
    check_choice("method", method, get_args(AucMethod))
    level = check_share("confidence_level", confidence_level)
    z = critical_value(level, variance.df)
    if method == DEFAULT_METHOD:
        normal = critical_value(level)
        floor, mirrored = (logit_wilson_floor(side, variance, z, normal) for side in (auc, 1 - auc))
        return floor, 1 - mirrored
    se = np.sqrt(variance.total)
    if method == "delong":
        return np.maximum(auc - z * se, 0.0), np.minimum(auc + z * se, 1.0)
    floor, mirrored = (_logit_floor(side, z * se) for side in (auc, 1 - auc))
    if np.any(flat := se >= 0 if method == "newcombe" else _has_no_spread(auc, se)):
        floor = np.where(flat, _newcombe_floor(auc, variance, z), floor)
        mirrored = np.where(flat, _newcombe_floor(1 - auc, variance, z), mirrored)
    return floor, 1 - mirrored


def logit_wilson_floor(auc: Any, variance: Variance, t: Any, z: Any) -> Any:
    """The default lower limit, at Student's quantile `t` and the normal one `z` of the same tail.

    The Wilson part takes `z`: its correction stands in for Student's t, and both would be too wide.
    """
    wilson = wilson_floor(auc, _corrected_size(auc, variance), z)
    return np.minimum(_logit_floor(auc, t * np.sqrt(variance.total)), wilson)


def _has_no_spread(auc: Any, se: Any) -> Any:
    return se * auc * (1 - auc) == 0


def _logit_floor(auc: Any, margin: Any) -> Any:
    odds_factor = np.exp(np.minimum(margin / (auc * (1 - auc) + TINY), 300.0))
    return auc / (auc + (1 - auc) * odds_factor)


def _corrected_size(auc: Any, variance: Variance) -> Any:
    """For Wilson's limit: the effective size A(1 - A) / variance, corrected for small samples.

    The variance rests on the few misranked rows, size × (1 - A) of them, so a sample that happens
    to lack them looks both better and surer than it is. The correction adds 3/4 of such a row at a
    design effect of 2/3, which is that of a score that misses a subgroup. It fades as 1 / size.
    """
    smaller = np.minimum(
        variance.positive_size / variance.positive_tilt,
        variance.negative_size / variance.negative_tilt,
    )
    size = np.maximum(smaller, 1.0)
    design_effect = (size * size * variance.total / (auc + TINY) + 0.5) / (size * (1 - auc) + 0.75)
    return size / design_effect


def _newcombe_floor(auc: Any, variance: Variance, z: Any) -> Any:
    """Newcombe's variance is a binomial one times a slowly changing factor: iterate on Wilson's."""
    limit = auc
    for _ in range(16):
        limit = wilson_floor(auc, _newcombe_size(limit, variance), z)
    return limit


def _newcombe_size(auc: Any, variance: Variance) -> Any:
    m, n = np.maximum(variance.positive_size, 1.0), np.maximum(variance.negative_size, 1.0)
    return m * n / (1 + ((m + n) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc)))
