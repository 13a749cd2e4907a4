"""Confidence intervals for an AUC, from its value and its variance alone."""

import math
from typing import Any, Literal, get_args

import numpy as np

from rocwise.checks import check_choice, check_share
from rocwise.engine.placements import auc_variance
from rocwise.engine.variance import Variance
from rocwise.stats.bootstrap.intervals import Bootstrap, bootstrap_estimate, check_method
from rocwise.stats.bootstrap.measures import AUC
from rocwise.stats.distributions import TINY, critical_value, wilson_floor
from rocwise.stats.estimate import Estimate, lone_unit
from rocwise.stats.tallied import Tallied

AucMethod = Literal["logit-wilson", "logit", "delong", "newcombe"]
DEFAULT_METHOD: AucMethod = "logit-wilson"


def auc_ci(
    curve: Tallied,
    confidence_level: float = 0.95,
    *,
    method: AucMethod | Bootstrap = DEFAULT_METHOD,
) -> Estimate:
    """The AUC with its confidence interval. Weights and clusters are honoured.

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
        return bootstrap_estimate(tally, AUC, confidence_level, method)
    return auc_estimate(tally.auc, auc_variance(tally), confidence_level, method)


def auc_estimate(
    auc: float,
    variance: Variance,
    confidence_level: float = 0.95,
    method: AucMethod = DEFAULT_METHOD,
) -> Estimate:
    """One AUC's interval, named after the method that gave it, or the reason why there is none."""
    low, high = auc_limits(auc, variance, confidence_level, method)
    se = math.sqrt(variance.total)
    return Estimate(
        value=float(auc), low=float(low), high=float(high), se=se,
        method="newcombe" if method == "logit" and _has_no_spread(auc, se) else method,
        confidence_level=float(confidence_level),
        reason=lone_unit(math.isfinite(variance.df)) if math.isnan(se) else None,
    )  # fmt: skip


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
    total = variance.total
    size = np.minimum(
        variance.positive_size / variance.positive_tilt,
        variance.negative_size / variance.negative_tilt,
    )
    wilson = _corrected_floor(auc, total, np.maximum(size, 1.0), z)
    return np.minimum(_logit_floor(auc, t * np.sqrt(total)), wilson)


def _has_no_spread(auc: Any, se: Any) -> Any:
    return se * auc * (1 - auc) == 0


def _logit_floor(auc: Any, margin: Any) -> Any:
    odds_factor = np.exp(np.minimum(margin / (auc * (1 - auc) + TINY), 300.0))
    return auc / (auc + (1 - auc) * odds_factor)


def _corrected_floor(auc: Any, variance: Any, size: Any, z: Any) -> Any:
    """Wilson's limit at the effective size A(1 - A) / variance, corrected for small samples.

    The variance rests on the few misranked rows, size × (1 - A) of them, so a sample that happens
    to lack them looks both better and surer than it is. The correction adds 3/4 of such a row at a
    design effect of 2/3, which is that of a score that misses a subgroup. It fades as 1 / size.
    """
    design_effect = (size * size * variance / (auc + TINY) + 0.5) / (size * (1 - auc) + 0.75)
    return wilson_floor(auc, size / design_effect, z)


def _newcombe_floor(auc: Any, variance: Variance, z: Any) -> Any:
    """Newcombe's variance is a binomial one times a slowly changing factor: iterate on Wilson's."""
    m, n = np.maximum(variance.positive_size, 1.0), np.maximum(variance.negative_size, 1.0)
    limit = auc
    for _ in range(16):
        factor = 1 + ((m + n) / 2 - 1) * ((1 - limit) / (2 - limit) + limit / (1 + limit))
        limit = wilson_floor(auc, m * n / factor, z)
    return limit
