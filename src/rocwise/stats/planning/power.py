"""Sample size and power: for one AUC, for two paired AUCs, and for an interval's width."""

import math
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Any, Literal, get_args

from rocwise.checks import check_choice, check_positive, check_share, is_number, refusal
from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.stats.planning.variance import PlanningMethod, one_variance, paired_variances
from rocwise.stats.result import Result

Sides = Literal["two-sided", "one-sided"]

_NORMAL = NormalDist()
_FEWEST_ROWS = 2  # DeLong's variance needs two rows in each class.
_MOST_ROWS = 1e15
_HIGHEST_AUC, _STEPS = 0.9999, 50


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class SampleSize(Result):
    """The rows that a study needs in each class, and what they were worked out for.

    Attributes:
        exact_positive, exact_negative: The formula's answers, before they are rounded up.
        design: "one", "paired" or "width". Inputs that the design does not use are None.
        auc: The AUC that is expected.
        alpha: The test's false-alarm rate, or 1 less the interval's level.
        method: The variance: "obuchowski" or "binormal".
        alternative: "two-sided" or "one-sided".
        power: The chance of a significant result.
        null_auc: The value that `auc` is tested against: the baseline's, in a paired design.
        correlation, margin: Those of a paired design.
        width: The interval's whole width.

    >>> sample_size(0.75, power=0.9, negatives_per_positive=2).n_total
    59
    """

    exact_positive: float
    exact_negative: float
    design: Literal["one", "paired", "width"]
    auc: float
    alpha: float
    method: PlanningMethod
    alternative: Sides
    power: float | None = None
    null_auc: float | None = None
    correlation: float | None = None
    margin: float | None = None
    width: float | None = None
    _DERIVED = "n_positive n_negative n_total"

    @property
    def n_positive(self) -> int:
        """The positives needed, rounded up."""
        return max(math.ceil(self.exact_positive), _FEWEST_ROWS)

    @property
    def n_negative(self) -> int:
        """The negatives needed, rounded up."""
        return max(math.ceil(self.exact_negative), _FEWEST_ROWS)

    @property
    def n_total(self) -> int:
        """The rows needed in all."""
        return self.n_positive + self.n_negative

    def __repr__(self) -> str:
        rows = f"{self.n_positive:,} positives and {self.n_negative:,} negatives"
        source = "Obuchowski" if self.method == "obuchowski" else "binormal"
        if self.power is None:
            return (
                f"{rows} give AUC {self.auc:g} a {100 * (1 - self.alpha):g}% CI "
                f"of width {self.width:g} ({source} variance)"
            )
        aim = f"to tell AUC {self.auc:g} from {self.null_auc:g}"
        if self.margin:
            aim = f"to show AUC {self.auc:g} no more than {self.margin:g} below {self.null_auc:g}"
        paired = f"paired, correlation {self.correlation:g}, " if self.design == "paired" else ""
        return (
            f"{rows} give {100 * self.power:g}% power {aim} "
            f"({paired}{self.alternative} α {self.alpha:g}, {source} variance)"
        )


def sample_size(
    auc: float,
    *,
    power: float | None = None,
    null_auc: float | None = None,
    baseline_auc: float | None = None,
    correlation: float | None = None,
    margin: float | None = None,
    width: float | None = None,
    negatives_per_positive: float = 1.0,
    alpha: float = 0.05,
    alternative: Sides = "two-sided",
    method: PlanningMethod = "obuchowski",
) -> SampleSize:
    """How many positives and negatives a study needs.

    Args:
        auc: The AUC that you expect.
        power: The chance of a significant result; 0.8 if not given.
        null_auc: Test one AUC against this value; 0.5 if not given.
        baseline_auc: Instead, compare with another score on the same rows that has this AUC.
        correlation: Between those two scores within each class. Needed with `baseline_auc`.
        margin: Show only that `auc` is no more than this below `baseline_auc` (non-inferiority).
        width: Instead of a test, aim at an interval of level 1 - `alpha` that is this wide in all.
        negatives_per_positive: At prevalence p, this is (1 - p) / p.
        alpha: The test's false-alarm rate.
        alternative: "two-sided" or "one-sided".
        method: "obuchowski" is the usual formula, and pROC's. It leaves room for ordinal scores and
            unequal spreads. "binormal" is the variance of DeLong's method on continuous scores of
            equal spread: it needs fewer rows, and leaves no such room.

    References:
        Obuchowski, Lieber and Wians (2004), Clinical Chemistry 50, 1118, for one AUC.
        Obuchowski and McClish (1997), Statistics in Medicine 16, 1529, for two.

    >>> plan = sample_size(0.75, power=0.9, negatives_per_positive=2)
    >>> plan.n_positive, plan.n_negative
    (20, 39)
    """
    ratio = check_positive("negatives_per_positive", negatives_per_positive, _MOST_ROWS)
    auc, alpha = _check_auc("auc", auc), check_alpha(alpha)
    check_choice("method", method, get_args(PlanningMethod))
    if width is None:
        power = check_share("power", 0.8 if power is None else power)
        test = _test(
            auc, null_auc, baseline_auc, correlation, margin, ratio, alpha, alternative, method
        )
        positives = _positives_for(*test, power, alpha)
        null_auc = baseline_auc or null_auc or 0.5
    else:
        tested = {"power": power, "null_auc": null_auc, "baseline_auc": baseline_auc}
        _refuse_with("width", **tested, correlation=correlation, margin=margin)
        if alternative != "two-sided":
            _refuse_with("width", alternative=alternative)
        width = check_fraction("width", width, 1, Message("0.1 for the AUC ± 0.05"))
        scale = (2 * _NORMAL.inv_cdf(alpha / 2) / width) ** 2
        positives = one_variance(method, auc, ratio) * scale
    return SampleSize(
        exact_positive=positives, exact_negative=positives * ratio,
        design="width" if width else "paired" if baseline_auc else "one", auc=auc, alpha=alpha,
        method=method, alternative=alternative, power=power, null_auc=null_auc,
        correlation=correlation, margin=margin, width=width,
    )  # fmt: skip


def power(
    auc: float,
    n_positive: float,
    n_negative: float,
    *,
    null_auc: float | None = None,
    baseline_auc: float | None = None,
    correlation: float | None = None,
    margin: float | None = None,
    alpha: float = 0.05,
    alternative: Sides = "two-sided",
    method: PlanningMethod = "obuchowski",
) -> float:
    """The chance that a study of this size is significant in the expected direction.

    It is the inverse of `sample_size`, by the normal approximation.

    Args:
        auc: The AUC that you expect.
        n_positive, n_negative: The rows in each class.
        null_auc: Test one AUC against this value; 0.5 if not given.
        baseline_auc: Instead, compare with another score on the same rows that has this AUC.
        correlation: Between those two scores within each class. Needed with `baseline_auc`.
        margin: Show only that `auc` is no more than this below `baseline_auc` (non-inferiority).
        alpha: The test's false-alarm rate.
        alternative: "two-sided" or "one-sided".
        method: "obuchowski" is the usual variance, and pROC's. "binormal" is that of DeLong's
            method on continuous scores of equal spread.

    References:
        Obuchowski, Lieber and Wians (2004), Clinical Chemistry 50, 1118, for one AUC.
        Obuchowski and McClish (1997), Statistics in Medicine 16, 1529, for two.

    >>> round(power(0.75, 20, 39), 2)
    0.91
    """
    m = check_positive("n_positive", n_positive, _MOST_ROWS)
    ratio = check_positive("n_negative", n_negative, _MOST_ROWS) / m
    auc, alpha = _check_auc("auc", auc), check_alpha(alpha)
    check_choice("method", method, get_args(PlanningMethod))
    effect, bar, spread = _test(
        auc, null_auc, baseline_auc, correlation, margin, ratio, alpha, alternative, method
    )
    return _NORMAL.cdf((effect * math.sqrt(m) - bar) / spread)


def detectable_auc(
    n_positive: float,
    n_negative: float,
    *,
    power: float = 0.8,
    null_auc: float | None = None,
    baseline_auc: float | None = None,
    correlation: float | None = None,
    margin: float | None = None,
    alpha: float = 0.05,
    alternative: Sides = "two-sided",
    method: PlanningMethod = "obuchowski",
) -> float:
    """The least AUC that a study of this size shows, with this power, to be above another.

    It is the inverse of `sample_size`, by the normal approximation.

    Args:
        n_positive, n_negative: The rows in each class.
        power: The chance of a significant result.
        null_auc: Test one AUC against this value; 0.5 if not given.
        baseline_auc: Instead, compare with another score on the same rows that has this AUC.
        correlation: Between those two scores within each class. Needed with `baseline_auc`.
        margin: Show only that the AUC is no more than this below `baseline_auc`.
        alpha: The test's false-alarm rate.
        alternative: "two-sided" or "one-sided".
        method: "obuchowski" is the usual variance, and pROC's. "binormal" is that of DeLong's
            method on continuous scores of equal spread.

    References:
        Obuchowski, Lieber and Wians (2004), Clinical Chemistry 50, 1118, for one AUC.
        Obuchowski and McClish (1997), Statistics in Medicine 16, 1529, for two.

    >>> round(detectable_auc(20, 39, power=0.9), 3)
    0.746
    """
    aim = check_share("power", power)
    power_at = partial(
        _power, n_positive=n_positive, n_negative=n_negative, null_auc=null_auc,
        baseline_auc=baseline_auc, correlation=correlation, margin=margin, alpha=alpha,
        alternative=alternative, method=method,
    )  # fmt: skip
    most = power_at(_HIGHEST_AUC)  # This checks the other arguments.
    if aim <= alpha:
        raise _needs_no_data(aim)
    low = max((baseline_auc or null_auc or 0.5) - (margin or 0), 0.0)
    # The power need not rise all the way to 1, so the first crossing is bracketed first.
    steps = (low + (_HIGHEST_AUC - low) * (step + 1) / _STEPS for step in range(_STEPS))
    high = next((auc for auc in steps if auc > low and power_at(auc) >= aim), None)
    if high is None:
        raise InputError(
            "No AUC reaches a power of {power:g} with so few cases: one of nearly 1 has "
            "{most:.2f}. Plan for more cases.",
            power=aim, most=most,
        )  # fmt: skip
    while high - low > 1e-11:
        middle = (low + high) / 2
        low, high = (low, middle) if power_at(middle) >= aim else (middle, high)
    return high


_power = power  # An argument hides this name.


def _test(
    auc: float,
    null_auc: float | None,
    baseline_auc: float | None,
    correlation: float | None,
    margin: float | None,
    ratio: float,
    alpha: float,
    alternative: Sides,
    method: PlanningMethod,
) -> tuple[float, float, float]:
    """The effect, bar and spread. With m positives, the test rejects beyond bar / √m."""
    check_choice("alternative", alternative, ("two-sided", "one-sided"))
    if baseline_auc is None:
        for name, value in (("correlation", correlation), ("margin", margin)):
            if value is not None:
                raise InputError(
                    "{name} is for two paired scores. Pass {@baseline_auc} with it.",
                    name=Argument(name),
                )
        null_auc = _check_auc("null_auc", 0.5 if null_auc is None else null_auc)
        effect = abs(auc - null_auc)
        variances = one_variance(method, null_auc, ratio), one_variance(method, auc, ratio)
    else:
        _refuse_with("baseline_auc", null_auc=null_auc)
        baseline = _check_auc("baseline_auc", baseline_auc)
        effect = _paired_effect(auc - baseline, margin)
        variances = paired_variances(method, baseline, auc, _check_correlation(correlation), ratio)
    z = -_NORMAL.inv_cdf(alpha / 2 if alternative == "two-sided" else alpha)
    return effect, z * math.sqrt(variances[0]), math.sqrt(variances[1])


def _positives_for(effect: float, bar: float, spread: float, power: float, alpha: float) -> float:
    if effect < 1e-12:
        raise InputError(
            "{@auc} equals the value that it is tested against, so no sample can tell them apart. "
            "Pass the AUC that you expect, or a {@margin} to show non-inferiority."
        )
    reach = bar + _NORMAL.inv_cdf(power) * spread
    if power <= alpha or reach <= 0:
        raise _needs_no_data(power)
    return (reach / effect) ** 2


def _needs_no_data(power: float) -> InputError:
    return InputError(
        "{@power} is {power:g}, which needs no data. Use a value such as 0.8.", power=power
    )


def _paired_effect(difference: float, margin: float | None) -> float:
    if margin is None:
        return abs(difference)
    effect = difference + check_fraction("margin", margin, 1, "0.05")
    if effect < 1e-12:
        raise InputError(
            "{@auc} is {gap:g} below {@baseline_auc}, which is not within the margin of "
            "{margin:g}. No sample can show non-inferiority: check {@auc} and {@margin}.",
            gap=-difference, margin=margin,
        )  # fmt: skip
    return effect


def _refuse_with(name: str, **others: Any) -> None:
    for other, value in others.items():
        if value is not None:
            raise InputError(
                "{name} and {other} belong to different designs. Pass only one.",
                name=Argument(name),
                other=Argument(other),
            )


def check_fraction(name: str, value: Any, most: float, example: str | Message) -> float:
    if is_number(value) and 1e-100 < value < most:
        return float(value)
    advice = Message("Use a number between 0 and {most}, such as {example}.")
    raise refusal(name, value, advice.of(most=most, example=example))


_check_auc = partial(check_fraction, most=1, example="0.8")
check_alpha = partial(check_fraction, "alpha", most=0.5, example="0.05")


def _check_correlation(value: Any) -> float:
    if is_number(value) and -1 < value < 1:
        return float(value)
    advice = Message(
        "A paired design needs the two scores' correlation within each class, between -1 and 1. If "
        "it is unknown, 0 is the cautious choice."
    )
    if value is None:
        raise InputError("{@correlation} is not given. {advice}", advice=advice)
    raise refusal("correlation", value, advice)
