"""The sample size that gives a sensitivity or specificity an interval of some width."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from rocwise.checks import check_choice, check_prevalence, check_share, clash
from rocwise.engine.arrays import FloatArray
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.distributions import critical_value, wilson_limits
from rocwise.stats.planning.power import check_alpha, check_fraction
from rocwise.stats.result import Result

Method = Literal["wilson", "buderer"]

MOST_CASES = 10**9
# Buderer's number is the one that a reviewer will check, so it stands if it is this near.
_LEEWAY = 1.01
_NODES, _DEVIATIONS = 200, 9


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class RateSampleSize(Result):
    """The cases that a study needs to estimate a sensitivity, a specificity or both.

    Attributes:
        n_positive, n_negative: The cases in each class; 0 for a class that no rate needs. With a
            prevalence, those to be expected among `n_total`.
        n_total: The cases in all.
        buderer_total: The cases by Buderer's formula, which `n_total` is never under.
        sensitivity, specificity: Those that are expected; None for one that was not given.
        sensitivity_width, specificity_width: The exact mean width of Wilson's interval at this
            size.
        width: The whole width that was asked for.
        prevalence: The share of positives among those enrolled, if it was given.
        alpha: 1 less the interval's level.
        method: "wilson" or "buderer".

    >>> rate_sample_size(sensitivity=0.9, width=0.1, prevalence=0.2).n_total
    692
    """

    n_positive: int
    n_negative: int
    n_total: int
    buderer_total: int
    sensitivity: float | None
    specificity: float | None
    sensitivity_width: float | None
    specificity_width: float | None
    width: float
    prevalence: float | None
    alpha: float
    method: Method

    def __repr__(self) -> str:
        rates = {"sensitivity": self.sensitivity, "specificity": self.specificity}
        widths = " and ".join(
            f"{name} {rate:g} a mean width of {getattr(self, f'{name}_width'):.3g}"
            for name, rate in rates.items()
            if rate is not None
        )
        return (
            f"{self.n_total:,} cases ({self.n_positive:,} positive, {self.n_negative:,} negative) "
            f"give {widths} ({100 * (1 - self.alpha):g}% CI, Wilson; Buderer's formula asks for "
            f"{self.buderer_total:,})"
        )


def rate_sample_size(
    *,
    width: float,
    sensitivity: float | None = None,
    specificity: float | None = None,
    tpr: float | None = None,
    recall: float | None = None,
    fpr: float | None = None,
    prevalence: float | None = None,
    alpha: float = 0.05,
    method: Method = "wilson",
) -> RateSampleSize:
    """How many cases estimate a sensitivity, a specificity or both, at a cut-off fixed beforehand.

    Buderer's formula is for the normal interval. rocwise reports Wilson's, which is wider at a
    rate near 1, so its mean width is worked out exactly over every possible study.

    Args:
        width: The interval's whole width: 0.1 for the rate ± 0.05.
        sensitivity, specificity: The rates that you expect. Give either, or both.
        tpr, recall, fpr: Other names for `sensitivity`, and 1 less `specificity`.
        prevalence: The share of positives among consecutive cases. Without it, each class is
            taken to be recruited by itself.
        alpha: 1 less the interval's level.
        method: "wilson" keeps Buderer's number if the mean width is then within 1% of `width`, and
            otherwise raises it until `width` is met. "buderer" is the formula alone.

    References:
        Buderer (1996), Academic Emergency Medicine 3, 895.
        Wilson (1927), Journal of the American Statistical Association 22, 209.

    >>> plan = rate_sample_size(sensitivity=0.95, width=0.1)
    >>> plan.buderer_total, plan.n_positive
    (73, 80)
    """
    rates = (
        _one_of(sensitivity=sensitivity, tpr=tpr, recall=recall),
        _one_of(specificity=specificity, fpr=fpr),
    )
    if rates == (None, None):
        raise InputError("Give the {@sensitivity} or the {@specificity} that you expect, or both.")
    width = check_fraction("width", width, 1, Message("0.1 for the rate ± 0.05"))
    prevalence, alpha = check_prevalence(prevalence), check_alpha(alpha)
    check_choice("method", method, get_args(Method))
    z = critical_value(1 - alpha)
    shares = (1.0, 1.0) if prevalence is None else (prevalence, 1 - prevalence)
    aims = list(zip(rates, shares, strict=True))
    formula = [0 if rate is None else _buderer(rate, share, width, z) for rate, share in aims]
    sizes = [
        least if rate is None or method == "buderer" else _enough(least, rate, share, width, z)
        for least, (rate, share) in zip(formula, aims, strict=True)
    ]
    total, by_formula = (sum(own) if prevalence is None else max(own) for own in (sizes, formula))
    m = sizes[0] if prevalence is None else round(total * prevalence)
    first, second = (
        None if rate is None else _mean_width(size if prevalence is None else total, rate, share, z)
        for size, (rate, share) in zip(sizes, aims, strict=True)
    )
    return RateSampleSize(
        n_positive=m, n_negative=total - m, n_total=total, buderer_total=by_formula,
        sensitivity=rates[0], specificity=rates[1], sensitivity_width=first,
        specificity_width=second, width=width, prevalence=prevalence, alpha=alpha, method=method,
    )  # fmt: skip


def _one_of(**names: float | None) -> float | None:
    """A rate that has several names."""
    given = {name: check_share(name, value) for name, value in names.items() if value is not None}
    if len(given) > 1:
        raise clash(*list(given)[:2])
    return 1 - given["fpr"] if "fpr" in given else next(iter(given.values()), None)


def _buderer(rate: float, share: float, width: float, z: float) -> int:
    return _within_limit(rate * (1 - rate) * (2 * z / width) ** 2 / share)


def _within_limit(cases: float) -> int:
    if cases > MOST_CASES:
        raise InputError(
            "This needs more than {most:,} cases. Check {@width} and {@prevalence}.",
            most=MOST_CASES,
        )
    return max(math.ceil(cases), 1)


def _enough(least: int, rate: float, share: float, width: float, z: float) -> int:
    if _mean_width(least, rate, share, z) <= _LEEWAY * width:
        return least
    return _first(least, lambda size: _mean_width(size, rate, share, z) <= width)


def _first(low: int, holds: Callable[[int], bool]) -> int:
    """The first whole number above `low` for which a condition holds, as it does from then on."""
    high = low + 1
    while not holds(high):
        low, high = high, _within_limit(2 * high)
    return bisect_left(range(high), True, low + 1, key=holds)


def _mean_width(total: int, rate: float, share: float, z: float) -> float:
    """Over each count of the class among `total` cases, and of its hits. No case leaves 0 to 1."""

    def given(size: int) -> float:
        hits, chances = _binomial(size, rate)
        low, high = wilson_limits(hits / size, size, z)
        return float(chances @ (high - low))

    sizes, chances = _binomial(total, share)
    return float(chances @ [given(int(size)) if size else 1.0 for size in sizes])


def _binomial(n: int, p: float) -> tuple[FloatArray, FloatArray]:
    """The counts that can occur, with their chances. A wide, smooth bell needs only some."""
    from scipy.special import gammaln, xlog1py, xlogy

    reach = _DEVIATIONS * (math.sqrt(n * p * (1 - p)) + 2)
    low, high = max(math.floor(n * p - reach), 0), min(math.ceil(n * p + reach), n)
    counts = np.arange(low, high + 1, max((high - low) // _NODES, 1), dtype=np.float64)
    logs = (
        xlogy(counts, p) + xlog1py(n - counts, -p) - gammaln(counts + 1) - gammaln(n - counts + 1)
    )
    chances = np.exp(logs - logs.max())
    return counts, chances / chances.sum()
