"""The variance that an AUC will have, before there are data. All are times the positives' count."""

import math
from statistics import NormalDist
from typing import Literal

import numpy as np

PlanningMethod = Literal["obuchowski", "binormal"]

_probit = NormalDist().inv_cdf


def one_variance(method: PlanningMethod, auc: float, ratio: float) -> float:
    """That of one AUC, for a test or an interval, with `ratio` negatives per positive."""
    if method == "binormal":
        return _placement_covariance(auc, auc, 1.0) * (1 + 1 / ratio)
    # Obuchowski, Lieber and Wians (2004), with its rounded constants.
    a2 = (1.414 * _probit(auc)) ** 2
    return 0.0099 * math.exp(-a2 / 2) * (5 * a2 + 8 + (a2 + 8) / ratio)


def paired_variances(
    method: PlanningMethod, baseline: float, auc: float, r: float, ratio: float
) -> tuple[float, float]:
    """That of the difference under the null, then under the alternative, at correlation `r`.

    "obuchowski" is Obuchowski and McClish (1997) at equal variances, as pROC applies it. pROC's
    null variance keeps the two different AUCs' covariance, and can go negative when the baseline is
    the better score. In that case it is taken for two AUCs equal to the baseline.
    """
    if method == "binormal":
        shared = _placement_covariance(baseline, auc, r) * (1 + 1 / ratio)
        variance = sum(one_variance(method, x, ratio) for x in (baseline, auc)) - 2 * shared
        # DeLong's test estimates the variance from the data, so the null has no other.
        return variance, variance
    own, other = (_delta_covariance(x, x, 1.0, ratio, crossed=False) for x in (baseline, auc))
    better = max(baseline, auc, key=lambda x: abs(x - 0.5))
    null_shared, shared = (_delta_covariance(baseline, x, r, ratio) for x in (better, auc))
    return 2 * (own - null_shared), own + other - 2 * shared


def _delta_covariance(
    first: float, second: float, r: float, ratio: float, *, crossed: bool = True
) -> float:
    """The delta method on binormal (a, b). The published variance leaves out a's link to b."""
    a1, a2 = math.sqrt(2) * _probit(first), math.sqrt(2) * _probit(second)
    slopes = math.exp(-(a1 * a1 + a2 * a2) / 4) / (4 * math.pi)
    per_class = 1 + 1 / ratio
    quadratic = a1 * a2 * (per_class / 8 + (0 if crossed else 1 / 2))
    return slopes * (r * per_class + r * r * quadratic)


def _placement_covariance(first: float, second: float, r: float) -> float:
    """Of one row's placements on two scores: the bivariate normal density, integrated to r / 2."""
    x, y = _probit(first), _probit(second)
    nodes, weights = np.polynomial.legendre.leggauss(12)
    rho = (nodes + 1) * r / 4
    free = 1 - rho * rho
    density = np.exp((2 * rho * x * y - x * x - y * y) / (2 * free)) / (2 * np.pi * np.sqrt(free))
    return float(weights @ density) * r / 4
