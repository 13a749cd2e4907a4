"""What makes one point of the curve better than another.

Every criterion rises with TP and falls with FP, and each formula works on float arrays of any
shape and on arrays of exact fractions.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array
from rocwise.stats.cutoffs.rule import Rule

CRITERIA = ("youden", "corner", "fbeta", "mcc", "cost", "eer")

# Turns one of a rule's values into the kind of number that the counts are in.
Number = Callable[[float], Any]


def f_score(tpr: Any, fpr: Any, prevalence: Any, beta: Any = 1) -> Any:
    """The weighted harmonic mean of precision and recall."""
    hits = prevalence * tpr
    return (1 + beta**2) * hits / (beta**2 * prevalence + hits + (1 - prevalence) * fpr)


def matthews(tpr: Any, fpr: Any, prevalence: Any) -> Any:
    """The correlation of call and class; 0 where every row gets the same call."""
    called = prevalence * tpr + (1 - prevalence) * fpr
    spread = called * (prevalence * (1 - tpr) + (1 - prevalence) * (1 - fpr))
    gap = tpr - fpr
    return _root(gap * abs(gap) * prevalence * (1 - prevalence) / (spread + (spread == 0)))


def _root(signed_square: Any) -> Any:
    """Fractions stay squared, which keeps them exact and in the same order."""
    if np.asarray(signed_square).dtype == object:
        return signed_square
    return np.copysign(np.sqrt(abs(signed_square)), signed_square)


def slopes(rule: Rule, prevalence: Any, number: Number = float) -> tuple[Any, Any] | None:
    """For a criterion of the form `a * TPR - b * FPR`: a and b."""
    if rule.code == "cost":
        gain = number(rule.values["miss_cost"]) * prevalence
        loss = number(rule.values["false_alarm_cost"]) * (1 - prevalence)
        return gain / (gain + loss), loss / (gain + loss)
    if rule.code in ("corner", "fbeta", "mcc"):
        return None
    return {"youden": (1, 1), "sensitivity": (0, 1)}.get(rule.code, (1, 0))


def follows_prevalence(rule: Rule) -> bool:
    """Whether the best point changes when one class becomes more common."""
    return rule.code in ("fbeta", "mcc", "cost") or "precision" in rule.limits


def prevalence_for(rule: Rule, m: Any, n: Any, number: Number = float) -> Any:
    """The prevalence that the rule states, or else the sample's."""
    return m / (m + n) if rule.prevalence is None else number(rule.prevalence)


def merit(rule: Rule, tp: Array, fp: Array, m: Any, n: Any, number: Number = float) -> Any:
    """The criterion at each point, between -2 and 1. Higher is better."""
    tpr, fpr, prevalence = tp / m, fp / n, prevalence_for(rule, m, n, number)
    if line := slopes(rule, prevalence, number):
        return line[0] * tpr - line[1] * fpr
    if rule.code == "corner":
        return -_root((1 - tpr) ** 2 + fpr**2)
    if rule.code == "mcc":
        return matthews(tpr, fpr, prevalence)
    return f_score(tpr, fpr, prevalence, number(rule.values["beta"]))


def precision(tp: Array, fp: Array, m: Any, n: Any, prevalence: float | None) -> Any:
    """PPV, at the stated prevalence if there is one; NaN where no row is called positive."""
    if prevalence is not None:
        tp, fp = tp / m * prevalence, fp / n * (1 - prevalence)
    with np.errstate(invalid="ignore"):
        return tp / (tp + fp)


def rounding_of(counts: Array, rows: float = math.inf) -> float:
    """How far summing the fractional weights of this many rows may have moved a rate."""
    return 0.0 if counts.dtype.kind == "i" else min(2e-16 * (rows + 16), 1e-10)


def meets(rate: str, bound: float, part: Array, whole: Any, rounding: float) -> Any:
    """Whether a rate meets its bound. For specificity and FPR, the `part` is FP.

    `rounding` is forgiven, so that rescaled weights give the same point; never at 0 or 1.
    """
    slack = rounding if 0 < bound < 1 else 0.0
    if rate == "fpr":
        return part / whole <= bound + slack
    if rate == "specificity":
        return part == 0 if bound == 1 else (whole - part) / whole >= bound - slack
    return part / whole >= bound - slack


def within_limits(
    rule: Rule, merits: Any, tp: Array, fp: Array, m: Any, n: Any, rounding: float
) -> Any:
    """The merits, with minus infinity wherever a point breaks one of the rule's limits."""
    for rate, bound in rule.limits.items():
        if rate == "precision":
            slack = rounding + 4e-16 * (rule.prevalence is not None)
            is_met = meets(rate, bound, precision(tp, fp, m, n, rule.prevalence), 1, slack)
        else:
            part, whole = (tp, m) if rate == "sensitivity" else (fp, n)
            is_met = meets(rate, bound, part, whole, rounding)
        merits = np.where(is_met, merits, -np.inf)
    return merits
