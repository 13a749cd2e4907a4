"""Find every point of a tally that a rule likes best."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from rocwise.engine import threads
from rocwise.engine.arrays import Array, FloatArray, IntArray
from rocwise.engine.tally import Tally
from rocwise.errors import InputError
from rocwise.stats.columns import Columns
from rocwise.stats.cutoffs.criteria import merit, prevalence_for, rounding_of, slopes, within_limits
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.cutoffs.sweep import confusion_columns

SweepFunction = Callable[[Columns], Any]


def _rounding_of(tally: Tally) -> float:
    return rounding_of(tally.tp, sum(tally.class_sizes))


def tolerance_of(tally: Tally, top: Any = None) -> Any:
    """Merits this close may be equal. A user's function has a scale of its own: its `top` value."""
    scale = 1.0 if top is None else np.where(np.isfinite(top), abs(top), 0.0)
    return (1e-13 + _rounding_of(tally)) * scale


def merits_on(tally: Tally, rule: Rule, tp: Array, fp: Array, *totals: Array) -> Any:
    """The criterion within its limits, for counts out of the tally's totals, or a resample's."""
    m, n = totals or (tally.positive_total, tally.negative_total)
    return within_limits(rule, merit(rule, tp, fp, m, n), tp, fp, m, n, _rounding_of(tally))


def best_points(tally: Tally, rule: Rule, function: SweepFunction | None = None) -> IntArray:
    """The tied best points: the most sensitive first, then by fewest false positives.

    There are none if no point meets the rule's limits.
    """
    if function is None:
        points = _best_by_criterion(tally, rule)
    else:
        merits = custom_merits(tally, rule, function)
        points = _near_top(merits, tolerance_of(tally, merits.max())) + 1
    if len(points) > 1:
        points = points[np.argsort(-tally.tp[points], kind="stable")]
        # Calling no row positive is no cut-off, so it yields to any that is as good.
        if tally.tp[points[0]] > 0:
            points = points[points > 0]
    return points


def _best_by_criterion(tally: Tally, rule: Rule) -> IntArray:
    tp, fp = tally.tp, tally.fp
    merits = np.empty(len(tp))

    def fill(block: slice) -> None:
        merits[block] = merits_on(tally, rule, tp[block], fp[block])

    threads.map_blocks(fill, len(merits))
    points = _near_top(merits, tolerance_of(tally))
    if len(points) > 1 and tp.dtype.kind == "i":
        exact = _exact_merits(tally, rule, points)
        points = points[exact == exact.max()]
    return points


def _near_top(merits: FloatArray, tolerance: float) -> IntArray:
    top = merits.max()
    return (merits >= top - tolerance).nonzero()[0] if top > -np.inf else np.empty(0, np.intp)


def _exact_merits(tally: Tally, rule: Rule, points: IntArray) -> Any:
    """Numbers in the exact order of the criterion, so that rounding breaks no tie."""
    m, n = Fraction(tally.positive_total), Fraction(tally.negative_total)
    tp, fp = tally.tp[points], tally.fp[points]
    line = slopes(rule, prevalence_for(rule, m, n, _as_written), _as_written)
    if line is None:
        # On the diagonal MCC is 0, and a curve can touch it too often for fractions.
        if rule.code == "mcc" and (gaps := _exact_merits(tally, Rule("youden"), points)).max() == 0:
            return gaps
        return merit(rule, tp.astype(object), fp.astype(object), m, n, _as_written)
    gain, loss = line[0] * n, line[1] * m
    a, b = gain.numerator * loss.denominator, loss.numerator * gain.denominator
    kind = np.int64 if a * int(m) + b * int(n) < 1 << 63 else object
    return a * tp.astype(kind) - b * fp.astype(kind)


def _as_written(value: float) -> Fraction:
    """0.1 as one tenth."""
    return Fraction(repr(value))


def custom_merits(tally: Tally, rule: Rule, function: SweepFunction) -> FloatArray:
    """The user's function at each score. NaN never wins."""
    tp, fp = tally.tp[1:], tally.fp[1:]
    merits = np.asarray(function(confusion_columns(tally, tally.scores, tp, fp)))
    if merits.shape != tp.shape or merits.dtype.kind not in "biuf":
        raise InputError(
            "{@criterion} returned {type} values of shape {shape}. Return one number for each row "
            "of the sweep, such as: lambda sweep: sweep.tpr - 2 * sweep.fpr",
            type=merits.dtype, shape=merits.shape,
        )  # fmt: skip
    totals = (tally.positive_total, tally.negative_total)
    found: FloatArray = within_limits(
        rule, np.fmax(merits, -np.inf, dtype=np.float64), tp, fp, *totals, _rounding_of(tally)
    )
    return found
