"""The area under a part of the curve, and its interval."""

from typing import Literal, get_args

import numpy as np

from rocwise.engine.arrays import FloatArray
from rocwise.engine.placements import partial_variance
from rocwise.engine.tally import Tally
from rocwise.engine.variance import Variance
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucMethod, auc_estimate, auc_limits
from rocwise.stats.bootstrap.intervals import Bootstrap, bootstrap_estimate, check_method
from rocwise.stats.bootstrap.measures import Range, Span, check_span
from rocwise.stats.cutoffs.criteria import rounding_of
from rocwise.stats.estimate import Estimate
from rocwise.stats.tallied import Tallied

_ADDED_ROW = 0.75


def partial_auc(
    curve: Tallied, fpr: Range | None = None, *, tpr: Range | None = None, standardize: bool = False
) -> float:
    """The area under the curve over a range of FPR, or to its right over a range of TPR.

    The curve is interpolated at both ends of the range. The raw area is at most the range's width.
    A standardised area is under 0.5 for a curve below the diagonal.

    Args:
        fpr, tpr: One range of false or true positive rates, such as `fpr=(0, 0.2)`.
        standardize: Give McClish's form: 1 for a perfect score, and 0.5 for a useless one.

    References:
        McClish (1989), Medical Decision Making 9, 190.

    Up to an FPR of 0.5 this curve's TPR is 0.5:

    >>> from rocwise import roc
    >>> curve = roc([1, 0, 1, 0], [4, 3, 2, 1])
    >>> curve.partial_auc(fpr=(0, 0.5))
    0.25
    >>> round(curve.partial_auc(fpr=(0, 0.5), standardize=True), 3)  # (1 + 0.125 / 0.375) / 2
    0.667
    """
    span = check_span(fpr, tpr, standardize)
    return float(span.scaled(_area(curve.tally, span)))


def partial_auc_ci(
    curve: Tallied,
    fpr: Range | None = None,
    *,
    tpr: Range | None = None,
    standardize: bool = False,
    confidence_level: float = 0.95,
    method: AucMethod | Bootstrap = DEFAULT_METHOD,
) -> Estimate:
    """The area over a range of FPR or TPR, with its interval. Weights and clusters are honoured.

    The variance is DeLong's, and the limits are an AUC's, applied to the area as a share of the
    range's width. The default's lower limit also allows for a misranked row that the sample happens
    to lack.

    Args:
        fpr, tpr: One range of false or true positive rates, such as `fpr=(0, 0.2)`.
        standardize: Give McClish's form: 1 for a perfect score, and 0.5 for a useless one.
        confidence_level: The level of the interval, such as 0.95 for 95%.
        method: "logit-wilson" takes the outer limits of the logit DeLong interval and of a Wilson
            score interval, and keeps its coverage with few rows or a high AUC. "logit" is the logit
            DeLong interval alone, or Newcombe's score interval, "newcombe", when the standard error
            is 0. "delong" is AUC ± z·SE, as pROC and EZR print it. A `Bootstrap` resamples, as does
            a bootstrap result's `method`, with the default count and seed.

    References:
        McClish (1989), Medical Decision Making 9, 190.
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.

    >>> from rocwise import roc
    >>> curve = roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    >>> curve.partial_auc_ci(fpr=(0, 1), method="delong")  # 8/9 ± 1.96 × √2/9
    0.889 (95% CI 0.581 to 1.000, DeLong)
    """
    span, tally = check_span(fpr, tpr, standardize), curve.tally
    method = check_method(method, get_args(AucMethod))
    if isinstance(method, Bootstrap):
        return bootstrap_estimate(tally, span.measure(), confidence_level, method)
    area, width = _area(tally, span), span.high - span.low
    whole = _share_variance(tally, span)
    variance = _borne(whole, span)
    share = auc_estimate(area / width, variance, confidence_level, method)
    least = share.low
    if method == DEFAULT_METHOD:
        floor = auc_limits(_guarded_share(tally, span, whole), variance, confidence_level)[0]
        least = float(np.minimum(least, floor))
    value, low, high = map(span.scaled, (area, least * width, share.high * width))
    se = share.se * (span.scaled(width) - span.scaled(0.0))
    return Estimate(
        value=value, low=low, high=high, se=se, method=share.method,
        confidence_level=share.confidence_level, reason=share.reason,
    )  # fmt: skip


def _area(tally: Tally, span: Span) -> float:
    return float(span.area(tally.tp[None], tally.fp[None])[0])


def _guarded_share(tally: Tally, span: Span, variance: Variance) -> float:
    """The share after part of a row has joined the class that the range runs along, misranked.

    An area that rests on a class's last few rows is too high in most samples. The added row pushes
    the best end of the curve's piece out of the range, and a range that is whole has no such end.
    """
    by_fpr, width = span.axis == "fpr", span.high - span.low
    size, tilt = variance.negative_size, variance.negative_tilt
    if not by_fpr:
        size, tilt = variance.positive_size, variance.positive_tilt
    shift = _ADDED_ROW * tilt / size * (1 - width)
    low, high = np.clip(np.add((span.low, span.high), -shift if by_fpr else shift), 0, 1).tolist()
    return _area(tally, span._replace(low=low, high=high)) / width


def _share_variance(tally: Tally, span: Span) -> Variance:
    """The variance of the area over the range's width."""
    by_fpr = span.axis == "fpr"
    along, across = (tally.fpr, tally.tpr) if by_fpr else (tally.tpr, tally.fpr)
    given = span.low, span.high
    # Where the curve runs along an end of the range, that stretch counts as inside it.
    slack = rounding_of(tally.fp)
    first, last = span.low * (1 - slack), span.high * (1 + slack)
    other = _crossing(along, across, first, "left"), _crossing(along, across, last, "right")
    found = partial_variance(tally, *((given, other) if by_fpr else (other, given)))
    scale, parts = (span.high - span.low) ** -2, ("positive", "negative", "shared")
    return found._replace(**{part: getattr(found, part) * scale for part in parts})


def _borne(variance: Variance, span: Span) -> Variance:
    """With the size of the class that the range runs along cut to the rows that bear on it.

    That size sets the small-sample correction. An area that rests on three rows is as unsure as a
    sample of three. With more, the doubt fades fast; simulation chose the square.
    """
    field = "negative_size" if span.axis == "fpr" else "positive_size"
    size = getattr(variance, field)
    bearing = size * (span.high if span.axis == "fpr" else 1 - span.low)
    return variance._replace(**{field: min(size, bearing * max(bearing / 3, 1))})


def _crossing(
    along: FloatArray, across: FloatArray, rate: float, side: Literal["left", "right"]
) -> float:
    """The other rate where the curve first ("left") or last ("right") has this one."""
    after = int(along.searchsorted(rate, side))
    if after in (0, len(along)):
        return float(after > 0)
    return float(np.interp(rate, along[after - 1 : after + 1], across[after - 1 : after + 1]))
