"""The binormal smooth curve."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal, get_args

import numpy as np

from rocwise.checks import check_choice, check_share
from rocwise.engine.arrays import FloatArray
from rocwise.message import Message
from rocwise.stats.bands.band import check_rates, drawing_rates
from rocwise.stats.distributions import critical_value
from rocwise.stats.estimate import Estimate, Reason
from rocwise.stats.result import Result
from rocwise.stats.tallied import Tallied

SmoothMethod = Literal["maximum-likelihood", "least-squares"]


class SmoothReason(Reason):
    TOO_FEW_POINTS = Message(
        "the curve has too few points away from the edges to fix a binormal shape"
    )
    NO_CONVERGENCE = Message("the binormal fit did not converge")
    NO_LIKELIHOOD = Message("the least-squares fit has no likelihood; bootstrap it instead")
    DEPENDENT_ROWS = Message(
        "the likelihood does not allow for these weights or clusters; bootstrap instead"
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SmoothCurve(Result):
    """The binormal curve TPR = Φ(a + b Φ⁻¹(FPR)).

    If some order-preserving scale makes both classes normal, `a` is the gap between their means and
    `b` the negatives' SD, both in SDs of the positives. Where the data fix no such curve, every
    number is NaN and `reason` says why.

    Attributes:
        a, b: The intercept and the slope in probit coordinates.
        method: "maximum-likelihood" or "least-squares".
        reason: Why a value is NaN, if one is.

    >>> import rocwise as rw
    >>> scores = [3] * 5 + [2] * 4 + [1] + [3] + [2] * 4 + [1] * 5
    >>> fit = rw.roc([1] * 10 + [0] * 10, scores).smooth()
    >>> round(fit.a, 3), round(fit.b, 3)
    (1.282, 1.0)
    """

    a: float
    b: float
    method: SmoothMethod
    reason: Reason | None = None
    _covariance: FloatArray | None = None
    _class_sizes: tuple[int, int]
    _DERIVED = "auc"

    @property
    def auc(self) -> float:
        """The area under the smooth curve."""
        return NormalDist().cdf(self._auc_probit)

    @property
    def fpr(self) -> FloatArray:
        """Enough rates to draw the curve, on a linear or a log axis."""
        return drawing_rates(self._class_sizes[1])

    @property
    def tpr(self) -> FloatArray:
        """The curve's height at each of `fpr`."""
        return self.at(self.fpr)

    def at(self, fpr: Any) -> FloatArray:
        """The TPR at each false positive rate.

        Args:
            fpr: False positive rates from 0 to 1.

        >>> import rocwise as rw
        >>> scores = [3] * 5 + [2] * 4 + [1] + [3] + [2] * 4 + [1] * 5
        >>> fit = rw.roc([1] * 10 + [0] * 10, scores).smooth()
        >>> fit.at([0.1, 0.5]).round(3)
        array([0.5, 0.9])
        """
        from scipy.special import ndtr, ndtri

        tpr: FloatArray = ndtr(self.a + self.b * ndtri(check_rates(fpr)))
        return tpr

    def auc_ci(
        self, confidence_level: float = 0.95, *, method: Literal["binormal"] = "binormal"
    ) -> Estimate:
        """The area with a t interval on the probit scale. It trusts the binormal model.

        Args:
            confidence_level: The level of the interval, such as 0.95 for 95%.
            method: "binormal", the only one. The variance is the likelihood's, by the delta method.

        References:
            Dorfman and Alf (1969), Journal of Mathematical Psychology 6, 487.

        >>> import rocwise as rw
        >>> scores = [3] * 5 + [2] * 4 + [1] + [3] + [2] * 4 + [1] * 5
        >>> fit = rw.roc([1] * 10 + [0] * 10, scores).smooth()
        >>> f"{fit.auc_ci():.3f}"
        '0.818'
        """
        level = check_share("confidence_level", confidence_level)
        check_choice("method", method, ("binormal",))
        normal, probit, reason = NormalDist(), self._auc_probit, self.reason
        if self._covariance is None:
            fitted = self.method == "maximum-likelihood"
            why = SmoothReason.DEPENDENT_ROWS if fitted else SmoothReason.NO_LIKELIHOOD
            reason, se = reason or why, math.nan
        else:
            scale = math.hypot(1, self.b)
            slopes = np.array([1, -probit * self.b / scale]) / scale
            se = math.sqrt(slopes @ self._covariance @ slopes)
        margin = critical_value(level, min(self._class_sizes) - 1) * se
        return Estimate(
            value=self.auc, low=normal.cdf(probit - margin), high=normal.cdf(probit + margin),
            se=se * normal.pdf(probit), method=method, confidence_level=level, reason=reason,
        )  # fmt: skip

    @property
    def _auc_probit(self) -> float:
        return self.a / math.hypot(1, self.b)

    def __repr__(self) -> str:
        if self.reason is not None:
            return f"No binormal curve: {self.reason}"
        method = self.method.replace("-", " ")
        return f"Binormal curve: AUC {self.auc:.3f} (a {self.a:.3f}, b {self.b:.3f}; {method})"


def smooth(curve: Tallied, method: SmoothMethod = "maximum-likelihood") -> SmoothCurve:
    """Fit a binormal curve. Only the order of the scores matters, and weights are honoured.

    Args:
        method: "maximum-likelihood" fits the ranks, or the grades of an ordinal score.
            "least-squares" is pROC's straight line through the points in probit coordinates.

    References:
        Dorfman and Alf (1969), Journal of Mathematical Psychology 6, 487.

    Three grades fix the curve exactly. Here it passes through (0.1, 0.5) and (0.5, 0.9), so
    a = Φ⁻¹(0.9) and b = 1:

    >>> from rocwise import roc
    >>> roc([1] * 10 + [0] * 10, [3] * 5 + [2] * 4 + [1] + [3] + [2] * 4 + [1] * 5).smooth()
    Binormal curve: AUC 0.818 (a 1.282, b 1.000; maximum likelihood)
    """
    from rocwise.stats.bands import binormal_fit

    check_choice("method", method, get_args(SmoothMethod))
    tally, reason = curve.tally, SmoothReason.TOO_FEW_POINTS
    if method == "least-squares":
        line = binormal_fit.least_squares(tally)
    elif binormal_fit.is_degenerate(tally):
        line = None
    else:
        line, reason = binormal_fit.maximum_likelihood(tally), SmoothReason.NO_CONVERGENCE
    common: dict[str, Any] = {"method": method, "_class_sizes": tally.class_sizes}
    if line is None:
        return SmoothCurve(a=math.nan, b=math.nan, reason=reason, **common)
    independent = tally.is_counted and not tally.is_clustered
    covariance = line.covariance if independent else None
    return SmoothCurve(a=line.a, b=line.b, _covariance=covariance, **common)
