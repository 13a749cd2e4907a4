"""Choose a cut-off: by its value, by a target, or by a criterion."""

import bisect
import math
from typing import Any, Literal

import numpy as np

from rocwise.checks import (
    check_flag,
    check_positive,
    check_prevalence,
    check_share,
    clash,
    only_one,
    refusal,
)
from rocwise.engine.tally import Tally
from rocwise.errors import InputError
from rocwise.message import Argument, Listed, Message
from rocwise.stats.columns import rate_named
from rocwise.stats.cutoffs.criteria import CRITERIA, follows_prevalence, precision, rounding_of
from rocwise.stats.cutoffs.cutoff import Cutoff, point_of
from rocwise.stats.cutoffs.fourfold import Fourfold
from rocwise.stats.cutoffs.optimism import Choice
from rocwise.stats.cutoffs.point import OperatingPoint, point_at, share_called
from rocwise.stats.cutoffs.rule import TARGETS, Rule
from rocwise.stats.cutoffs.search import SweepFunction, best_points
from rocwise.stats.effective_size import FN, FP
from rocwise.stats.estimate import Estimate
from rocwise.stats.tallied import Tallied
from rocwise.stats.views.trade_offs import equal_error_rate, equal_error_threshold, errors_apart

Criterion = Literal["youden", "corner", "fbeta", "mcc", "cost", "eer"]

# Each option, and the criterion that it belongs to.
_OPTIONS = {"beta": "fbeta", "miss_cost": "cost", "false_alarm_cost": "cost"}
# Where to read the curve on either side of equal errors. Low error rates fit only the nearest.
_GAPS = np.linspace(-1, 1, 201) * np.abs(np.linspace(-1, 1, 201))


def at(
    curve: Tallied,
    threshold: Any = None,
    *,
    sensitivity: float | None = None,
    specificity: float | None = None,
    fpr: float | None = None,
    precision: float | None = None,
    tpr: float | None = None,
    recall: float | None = None,
    alert_rate: float | None = None,
    inclusive: bool = True,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
) -> OperatingPoint:
    """The operating point at a threshold, or at one target.

    A target gives an observed score that meets it, never an interpolated or a nearest one: the most
    specific for a `sensitivity`, the most sensitive for the others. If only calling no row positive
    meets it, the point's threshold is None. The point's proportions have Wilson's intervals.

    Args:
        threshold: A row is called positive at this score and beyond. Or a `Cutoff` or an
            `OperatingPoint` from other data, which is then applied here unchanged.
        sensitivity, tpr, recall: The least share of the positives to find, by any of its names.
        specificity: The least share of the negatives to clear.
        fpr: The most of the negatives, as a share, to call positive.
        precision: The least positive predictive value.
        alert_rate: The most of all rows, as a share, to call positive. This gives the most lenient
            score within that budget, which the labels do not affect unless `prevalence` is given.
        inclusive: False applies a `threshold` by `>`, or by `<` where lower scores are positive.
        prevalence: The prevalence where the score will be used, if it is not the sample's.
        confidence_level: The level of the intervals, such as 0.95 for 95%.

    References:
        Wilson (1927), Journal of the American Statistical Association 22, 209.

    The cut-off that misses no positive, with the fewest false alarms:

    >>> from rocwise import roc
    >>> point = roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1]).at(sensitivity=1)
    >>> point.threshold, point.tp, point.fp
    (3, 3, 1)
    """
    name, given = only_one(
        "at", threshold=threshold, sensitivity=sensitivity, specificity=specificity, fpr=fpr,
        precision=precision, tpr=tpr, recall=recall, alert_rate=alert_rate,
    )  # fmt: skip
    level = check_share("confidence_level", confidence_level)
    stated = check_prevalence(prevalence)
    tally, is_rule = curve.tally, isinstance(given, Cutoff | OperatingPoint)
    if not check_flag("inclusive", inclusive) and (is_rule or name != "threshold"):
        raise InputError("{@inclusive:False} is for a {@threshold} that is a number. Leave it out.")
    if name == "threshold":
        cutoff = _carried(given, tally) if is_rule else Cutoff(given, tally.direction, inclusive)
        index, fixed = point_of(tally, cutoff), (cutoff.threshold, cutoff.inclusive)
        return point_at(tally, index, Rule("fixed"), level, stated, None, *fixed)
    rule = Rule(rate_named(name), {"target": check_share(name, given, ends=True)})
    if name == "alert_rate":
        return _within_budget(tally, rule, level, stated)
    return _chosen(tally, rule, None, level, stated)


def _carried(given: Cutoff | OperatingPoint, tally: Tally) -> Cutoff:
    cutoff = given.cutoff if isinstance(given, OperatingPoint) else given
    if cutoff.direction != tally.direction:
        raise InputError(
            "The cut-off ({condition}) runs against this curve. Make the curve with "
            "{@direction:{direction}}.",
            condition=cutoff.condition,
            direction=cutoff.direction,
        )
    return cutoff


def _within_budget(tally: Tally, rule: Rule, level: float, stated: float | None) -> OperatingPoint:
    """Nothing is maximised here, so there is no optimism to correct."""
    budget = rule.values["target"]
    slack = rounding_of(tally.tp, sum(tally.class_sizes)) + 4e-16 * (stated is not None)
    beyond = bisect.bisect_right(
        range(len(tally.tp)),
        budget + slack if budget else 0,
        key=lambda point: share_called(tally, point, stated),
    )
    if stated is not None:
        rule = Rule(rule.code, {**rule.values, "prevalence": stated})
    return point_at(tally, beyond - 1, rule, level, stated)


def best(
    curve: Tallied,
    criterion: Criterion | SweepFunction = "youden",
    *,
    beta: float | None = None,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    prevalence: float | None = None,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    max_fpr: float | None = None,
    min_precision: float | None = None,
    min_tpr: float | None = None,
    min_recall: float | None = None,
    confidence_level: float = 0.95,
) -> OperatingPoint:
    """The best cut-off by a criterion, among those within any limits given.

    Of tied cut-offs this returns the most sensitive; `.ties` has them all. A cut-off looks better
    on the data that chose it than it is: quote `.corrected` beside it.

    Args:
        criterion: "youden" (sensitivity + specificity - 1), "corner" (closest to the top left),
            "fbeta", "mcc", "cost" (least expected cost), "eer" (false positive and false negative
            rates nearest to equal; it takes no limits), or a function that takes the `sweep` and
            returns the values to maximise.
        beta: For "fbeta": how many times as much recall counts as precision. 1 if not given.
        miss_cost, false_alarm_cost: For "cost". Each is 1 if not given.
        prevalence: The prevalence where the score will be used, if it is not the sample's.
        min_sensitivity, min_tpr, min_recall: A limit on the sensitivity, by any of its names.
        min_specificity, max_fpr, min_precision: Limits on the other rates, from 0 to 1.
        confidence_level: The level of the intervals, such as 0.95 for 95%.

    References:
        Youden (1950), Cancer 3, 32.
        Thiele and Hirschfeld (2021), Journal of Statistical Software 98, 1, on its optimism.

    >>> from rocwise import roc
    >>> curve = roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    >>> [point.threshold for point in curve.best("youden").ties]
    [3, 5]
    >>> curve.best("cost", false_alarm_cost=2).threshold
    5
    """
    level = check_share("confidence_level", confidence_level)
    stated = check_prevalence(prevalence)
    function = criterion if callable(criterion) else None
    if function is None and not (isinstance(criterion, str) and criterion in CRITERIA):
        advice = Message(
            "Use {criteria} or a function of the sweep. For F1, use 'fbeta'; for accuracy, 'cost'."
        )
        raise refusal("criterion", criterion, advice.of(criteria=Listed([*map(repr, CRITERIA)])))
    code = "custom" if callable(criterion) else criterion
    values = _check_options(code, beta=beta, miss_cost=miss_cost, false_alarm_cost=false_alarm_cost)
    if function is not None:
        values["name"] = getattr(function, "__name__", "<").partition("<")[0] or "your function"
    values |= _check_limits(
        min_sensitivity=min_sensitivity, min_tpr=min_tpr, min_recall=min_recall,
        min_specificity=min_specificity, max_fpr=max_fpr, min_precision=min_precision,
    )  # fmt: skip
    if code == "eer":
        return _equal_errors(curve.tally, values, level, stated)
    return _chosen(curve.tally, Rule(code, values), function, level, stated)


def _equal_errors(
    tally: Tally, limits: dict[str, float], level: float, stated: float | None
) -> OperatingPoint:
    """Where the curve crosses a fixed line. That seeks no lucky point, so nothing is corrected."""
    if limits:
        raise clash(next(iter(limits)), Message("{@criterion:eer}"))
    index = point_of(tally, Cutoff(equal_error_threshold(tally)[0], tally.direction))
    return point_at(tally, index, Rule("eer"), level, stated)


def equal_error_interval(curve: Tallied, level: float) -> Estimate:
    """The equal error rate, with every value that the two error rates at some threshold both fit.

    That is Wilson's score test of two rates at once, with the threshold profiled out, so it needs
    no estimate of the curve's slope.
    """
    tally = curve.tally
    point = point_of(tally, Cutoff(equal_error_threshold(tally)[0], tally.direction))
    table = Fourfold(tally, point, level)
    # Clusters that are hard for both classes at once move the two rates together.
    overlap = 1 + max(table.design.correlation(FN, FP), 0.0)
    m, n = (table.proportion((cell,))[1] / overlap for cell in (FN, FP))
    furthest = min(table.z / 2 * math.sqrt(1 / m + 1 / n), 1.0)
    fpr, fnr = errors_apart(tally, furthest * _GAPS)
    # The roots in θ of m(FNR - θ)² + n(FPR - θ)² = z²θ(1 - θ), at each threshold that has any.
    pooled, squared = (m * fnr + n * fpr) / (m + n), table.z**2
    size, apart = m + n + squared, (fpr - fnr) ** 2 / (1 / m + 1 / n)
    room = squared * ((m + n) * pooled * (1 - pooled) + squared / 4) - size * apart
    middle = ((m + n) * pooled[room >= 0] + squared / 2) / size
    value, half = equal_error_rate(curve), np.sqrt(room[room >= 0]) / size
    low, high = (middle - half).min(initial=value), (middle + half).max(initial=value)
    return table.estimate(value, (max(low, 0), min(high, 1), math.nan), "wilson")


def _check_options(code: str, **options: Any) -> dict[str, Any]:
    values = {}
    for name, value in options.items():
        if _OPTIONS[name] == code:
            values[name] = 1.0 if value is None else check_positive(name, value)
        elif value is not None:
            raise InputError(
                "{name} belongs to {@criterion:{owner}}. Use that, or drop it.",
                name=Argument(name),
                owner=_OPTIONS[name],
            )
    return values


def _check_limits(**limits: float | None) -> dict[str, float]:
    typed: dict[str, str] = {}
    for name in (name for name, bound in limits.items() if bound is not None):
        if (first := typed.setdefault(name[:4] + rate_named(name[4:]), name)) != name:
            raise clash(first, name)
    return {key: check_share(name, limits[name], ends=True) for key, name in typed.items()}


def _chosen(
    tally: Tally, rule: Rule, function: SweepFunction | None, level: float, prevalence: float | None
) -> OperatingPoint:
    # A rule names the stated prevalence only if the cut-off depends on it.
    if prevalence is not None and follows_prevalence(rule):
        rule = Rule(rule.code, {**rule.values, "prevalence": prevalence})
    tied = best_points(tally, rule, function)
    if len(tied) == 0:
        raise _unattainable(tally, rule)
    choice = Choice(tally, rule, tied[:1] if rule.code in TARGETS else tied, function)
    return point_at(tally, int(tied[0]), rule, level, prevalence, choice)


def _unattainable(tally: Tally, rule: Rule) -> InputError:
    if not rule.limits:
        return InputError(
            "{@criterion} returned no number at any score. Check it on curve.sweep()."
        )
    if "precision" in rule.limits:
        totals = (tally.positive_total, tally.negative_total)
        highest = float(np.nanmax(precision(tally.tp, tally.fp, *totals, rule.prevalence)))
        if highest < rule.limits["precision"]:
            return InputError(
                "No cut-off reaches precision {target}. Lower the target to the highest that one "
                "does: {highest:g}.",
                target=rule.limits["precision"], highest=math.floor(highest * 1e6) / 1e6,
            )  # fmt: skip
    return InputError(
        "No cut-off meets the limits of the rule: {rule}. Relax a limit.", rule=rule.message
    )
