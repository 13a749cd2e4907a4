"""For scores that are probabilities: how right they are, and what acting on them is worth."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from rocwise.checks import check_prevalence, check_share
from rocwise.engine.arrays import Array, ColumnLike, IntArray, dot, plain
from rocwise.engine.placements import auc_variance
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import check_thresholds, points_at
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.columns import Columns
from rocwise.stats.distributions import critical_value
from rocwise.stats.estimate import Estimate, Reason, VarianceReason, lone_unit
from rocwise.stats.logistic import expit
from rocwise.stats.tallied import Tallied
from rocwise.stats.views.hull import hull_points
from rocwise.stats.views.recalibration import Predictions, Regression, logit

BRIER_SCORE = Message("The Brier score")
_GRID = 101


def brier(curve: Tallied) -> float:
    """The Brier score: the mean squared difference between probability and class (1 or 0).

    References:
        Brier (1950), Monthly Weather Review 78, 1.

    >>> from rocwise import roc
    >>> roc([1, 0], [0.5, 0.0]).brier
    0.125
    """
    tally = _of_probabilities(curve, BRIER_SCORE)

    def squared_errors(tp: Array, fp: Array, levels: slice) -> float:
        risk = tally.scores[levels].astype(np.float64, copy=False)
        return float(dot(tp[1:] - tp[:-1], (1 - risk) ** 2) + dot(fp[1:] - fp[:-1], risk**2))

    total = tally.positive_total + tally.negative_total
    return float(sum(tally.map_stretches(squared_errors)) / total)


class CalibrationReason(Reason):
    ONE_PROBABILITY = Message("the probabilities between 0 and 1 are all the same")
    ONE_CLASS = Message("the probabilities between 0 and 1 do not come from both classes")
    NONE_EXPECTED = Message("every probability is 0, so no positives are expected")


class Calibration(Columns):
    """How well probabilities match what happened. Made by `RocCurve.calibration`.

    As a table it is the isotonic fit, with a row for each step, rising: the probabilities from
    `low` to `high`, whose mean is `predicted`, hold `weight` rows, and the share `observed` of
    those are positive. The estimates and the smooth curve are worked out when first read.

    Args:
        columns: The steps' columns.
        tally: The curve's running counts.
        confidence_level: The level of the intervals and of the band.

    >>> from rocwise import roc
    >>> found = roc([1, 0, 0, 0, 1, 1, 1, 0] * 10, ([0.1] * 4 + [0.9] * 4) * 10).calibration()
    >>> found.slope  # The odds are 1/3 and 3, where 1/9 and 9 were predicted.
    0.500 (95% CI 0.270 to 0.730, wald)
    """

    def __init__(
        self, columns: Mapping[str, Array], tally: Tally, confidence_level: float = 0.95
    ) -> None:
        super().__init__(columns)
        self.confidence_level, self._predictions = confidence_level, Predictions(tally)

    def __reduce__(self) -> tuple[Any, ...]:
        known = {name: own for name, own in vars(self).items() if isinstance(own, Estimate)}
        return type(self), (self.to_dict(), self._predictions.tally, self.confidence_level), known

    @cached_property
    def slope(self) -> Estimate:
        """That of a logistic fit on the logit. Under 1, the probabilities are too extreme."""
        return self._coefficient(self._line, 1)

    @cached_property
    def intercept(self) -> Estimate:
        """That of the same fit as the slope, as `rms::val.prob` gives it. The ideal is 0."""
        return self._coefficient(self._line, 0)

    @cached_property
    def in_the_large(self) -> Estimate:
        """The intercept with the slope held at 1. Under 0, the probabilities are too high."""
        if not self._predictions.has_both_classes:
            return self._coefficient(CalibrationReason.ONE_CLASS, 0)
        return self._coefficient(self._predictions.regress(lambda x: x[None][:0], slope=1), 0)

    @cached_property
    def observed_over_expected(self) -> Estimate:
        """The positives over the sum of the probabilities. The ideal is 1."""
        ratio, se, df = self._predictions.observed_over_expected()
        if math.isnan(ratio):
            return self._coefficient(CalibrationReason.NONE_EXPECTED, 0)
        se = math.nan if self._no_variance else se
        factor = math.exp(min(critical_value(self.confidence_level, df) * se, 700))
        return Estimate(
            value=ratio, low=ratio / factor, high=ratio * factor, se=ratio * se, method="log",
            confidence_level=self.confidence_level, reason=self._no_variance,
        )  # fmt: skip

    @cached_property
    def smooth(self) -> Columns:
        """A spline's `observed` share at each `predicted`, in a pointwise band, `low` to `high`.

        It spans the probabilities between 0 and 1, and is empty where the slope is undefined.
        """
        names, predictions = ("predicted", "observed", "low", "high"), self._predictions
        if isinstance(self._line, Reason):
            return Columns(dict.fromkeys(names, np.empty(0)))
        highest, lowest = predictions.tally.scores[predictions.inner][[0, -1]].astype(np.float64)
        risk = np.linspace(lowest, highest, _GRID)
        found = predictions.regress(predictions.spline)
        x = np.vstack([np.ones(_GRID), predictions.spline(logit(risk))])
        se = np.sqrt(np.maximum((found.covariance @ x * x).sum(axis=0), 0))
        reach = (
            np.nan if self._no_variance else critical_value(self.confidence_level, min(found.df))
        )
        curves = (expit(found.coefficients @ x + side * se) for side in (0, -reach, reach))
        return Columns(dict(zip(names, (risk, *curves), strict=True)))

    @cached_property
    def grouped(self) -> Columns:
        """The steps' columns for tenths of the rows, or fifths of under 100. Ties stay together."""
        tally = self._predictions.tally
        called, count = tally.tp + tally.fp, 10 if sum(tally.class_sizes) >= 100 else 5
        inner = called.searchsorted(np.arange(1, count) / count * (1 - 1e-12) * called[-1])
        return Columns(_steps(tally, np.unique([0, *inner, len(tally.scores)])))

    @property
    def n_knots(self) -> int:
        """The smooth curve's knots; 0 if there are so few values that it is straight in logits."""
        return 0 if isinstance(self._line, Reason) else len(self._predictions.knots)

    @property
    def certain(self) -> tuple[float, float]:
        """The rows, or their weight, at exactly 0 or 1; and those of them that were wrong.

        They have no logit, so they count in the steps and in observed over expected only.
        """
        tally, inner = self._predictions.tally, self._predictions.inner
        (hits, missed), (false, rejected) = (
            (plain(counts[inner.start]), plain(counts[-1] - counts[inner.stop]))
            for counts in (tally.tp, tally.fp)
        )
        return hits + missed + false + rejected, missed + false

    @cached_property
    def _line(self) -> Regression | Reason:
        if not self._predictions.has_both_classes:
            return CalibrationReason.ONE_CLASS
        if np.ptp(self._predictions.points[0]) < 1e-9:
            return CalibrationReason.ONE_PROBABILITY
        return self._predictions.regress(lambda log_odds: log_odds[None])

    @cached_property
    def _no_variance(self) -> Reason | None:
        tally = self._predictions.tally
        if tally.weighting is not None and tally.weighting.kind is None:
            return VarianceReason.NO_WEIGHT_KIND
        if self._predictions.has_design and math.isnan(auc_variance(tally).total):
            return lone_unit(tally.is_clustered)
        return None

    def _coefficient(self, found: Regression | Reason, at: int) -> Estimate:
        level = self.confidence_level
        if isinstance(found, Reason):
            return Estimate(value=math.nan, method="wald", confidence_level=level, reason=found)
        value = float(found.coefficients[at])
        se = math.nan if self._no_variance else math.sqrt(found.covariance[at, at])
        reach = float(critical_value(level, found.df[at])) * se
        return Estimate(
            value=value, low=value - reach, high=value + reach, se=se, confidence_level=level,
            method=found.method, reason=self._no_variance,
        )  # fmt: skip


def calibration(curve: Tallied, confidence_level: float = 0.95) -> Calibration:
    """How well the probabilities match what happened. Weights and clusters are honoured.

    The table is the isotonic calibration curve, which needs no bins. It also has `slope` and
    `intercept`, from a logistic fit on the logit (Firth's if the classes do not overlap),
    `in_the_large`, `observed_over_expected`, and `smooth`, a restricted cubic spline in a band.
    The intervals are Wald's; under clusters or sampling weights, from a sandwich variance.

    Args:
        confidence_level: The level of the intervals and of the band, such as 0.95 for 95%.

    References:
        Cox (1958), Biometrika 45, 562.
        Van Calster and others (2016), Journal of Clinical Epidemiology 74, 167.
        Dimitriadis, Gneiting and Jordan (2021), PNAS 118, e2016191118, for the isotonic fit.

    >>> from rocwise import roc
    >>> roc([0, 1, 0, 1], [0.1, 0.2, 0.6, 0.9]).calibration()
    low  high  predicted  observed  weight
    0.1   0.1        0.1         0       1
    0.2   0.6        0.4       0.5       2
    0.9   0.9        0.9         1       1
    """
    level = check_share("confidence_level", confidence_level)
    tally = _of_probabilities(curve, Message("A calibration curve"))
    return Calibration(_steps(tally, hull_points(tally)), tally, level)


def _steps(tally: Tally, points: IntArray) -> dict[str, Array]:
    """The rows between each of these points and the next, from the lowest probabilities up."""
    starts, stops = points[:-1], points[1:]
    positives = tally.tp[stops] - tally.tp[starts]
    weight = positives + (tally.fp[stops] - tally.fp[starts])
    risks = tally.scores.astype(np.float64)
    tally.map_stretches(
        lambda tp, fp, at: np.multiply(risks[at], np.diff(tp) + np.diff(fp), out=risks[at])
    )
    steps = {
        "low": tally.scores[stops - 1],
        "high": tally.scores[starts],
        "predicted": np.add.reduceat(risks, starts) / weight,
        "observed": positives / weight,
        "weight": weight,
    }
    return {name: column[::-1] for name, column in steps.items()}


def decision_curve(
    curve: Tallied, thresholds: ColumnLike | None = None, prevalence: float | None = None
) -> Columns:
    """The net benefit of treating the rows whose probability reaches each threshold.

    Net benefit is true positives less false positives times the threshold's odds, per row. The
    columns are `threshold`, `net_benefit`, `treat_all`, `treat_none`, and `avoided`: the net
    treatments spared per row, against treating all.

    Args:
        thresholds: From 0 to under 1. By default 0.01, 0.02, ..., 0.99.
        prevalence: The population's, where the sample's is not, as in a case-control study.

    References:
        Vickers and Elkin (2006), Medical Decision Making 26, 565.

    At 0.2 the odds are 1/4, so two true positives and one false give (2 - 1/4) / 4:

    >>> from rocwise import roc
    >>> roc([0, 1, 0, 1], [0.1, 0.2, 0.6, 0.9]).decision_curve([0.2]).net_benefit
    array([0.4375])
    """
    tally = _of_probabilities(curve, Message("A decision curve"))
    given = np.arange(1, 100) / 100 if thresholds is None else _check_risks(thresholds)
    m, n = tally.positive_total, tally.negative_total
    share = check_prevalence(prevalence) or float(m / (m + n))
    points, odds = points_at(tally, given), given / (1.0 - given.astype(np.float64))
    hits, false_alarms = tally.tp[points] / m * share, tally.fp[points] / n * (1 - share)
    net_benefit, treat_all = hits - false_alarms * odds, share - (1 - share) * odds
    avoided = (net_benefit - treat_all) / np.where(odds > 0, odds, np.nan)
    columns = {"threshold": given, "net_benefit": net_benefit, "treat_all": treat_all}
    return Columns(columns | {"treat_none": np.zeros(len(given)), "avoided": avoided})


def _check_risks(thresholds: ColumnLike) -> Array:
    given = check_thresholds(thresholds, "thresholds")
    if (outside := (given < 0) | (given >= 1)).any():
        raise InputError(
            "{@thresholds} holds {value}. Use probabilities from 0 to under 1, such as 0.1 for "
            "10%.",
            value=given[outside][0],
        )
    return given.astype(given.dtype if given.dtype.kind == "f" else np.float64)


def holds_probabilities(tally: Tally) -> bool:
    """Whether the scores can be probabilities of the positive class."""
    return tally.direction == "higher" and bool(tally.scores[-1] >= 0 and tally.scores[0] <= 1)


def _of_probabilities(curve: Tallied, what: Message) -> Tally:
    tally = curve.tally
    if holds_probabilities(tally):
        return tally
    if tally.direction == "lower":
        raise InputError(
            "{what} needs the positive class's probabilities, but {@direction} is 'lower'. Pass 1 "
            "less each score, with {@direction:higher}.",
            what=what,
        )
    raise not_probabilities(what, tally.scores[-1], tally.scores[0])


def not_probabilities(what: Message, lowest: Any, highest: Any) -> InputError:
    return InputError(
        "{what} needs probabilities, but {@y_score} runs from {lowest} to {highest}. Pass the "
        "positive class's probabilities, from 0 to 1.",
        what=what, lowest=lowest, highest=highest,
    )  # fmt: skip
