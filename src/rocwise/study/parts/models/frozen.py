"""A panel as it is published: a short formula, its cut-offs, and how they do on held-out rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import rocwise as rw
from rocwise.engine.arrays import FloatArray
from rocwise.errors import InputError
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.study.parts.cutoffs.choice import requests
from rocwise.study.parts.models.calibration import Checked
from rocwise.study.parts.models.columns import columns_of
from rocwise.study.plan import Plan
from rocwise.tables import BinaryTable

_FEWEST_DIGITS, _ALL_DIGITS = 4, 17
# The formula's probabilities are the model's to within this.
_CLOSE = 5e-4


class Call(NamedTuple):
    """A cut-off of the panel's probability, for the `role` "cutoff", "rule_out" or "rule_in".

    Attributes:
        threshold: A short number that makes the same calls; None if no row is called positive.
    """

    role: str
    threshold: float | None
    accuracy: rw.PanelAccuracy


class Validation(NamedTuple):
    """The frozen panel on rows that it never saw, where DeLong's test is valid.

    Attributes:
        points: One for each of the panel's calls.
        base_auc, gain: The frozen base model's AUC, and the panel's lead over it.
    """

    curve: rw.RocCurve
    auc: rw.Estimate
    points: tuple[OperatingPoint, ...]
    calibration: Checked
    base_auc: rw.Estimate | None = None
    gain: rw.Difference | None = None


def calls_of(panel: rw.Panel, plan: Plan) -> tuple[Call, ...]:
    """A marker's fixed threshold is not the panel's, but any way of choosing one is."""
    shared = {"prevalence": plan.prevalence, "confidence_level": plan.confidence_level}
    chosen = [own for own in requests(plan) if "threshold" not in own.arguments]
    verb, arguments = chosen[0] if chosen else ("best", {})
    if plan.panel_cutoff is not None:
        verb, arguments = "at", {"threshold": plan.panel_cutoff}
    ways: dict[str, Callable[[rw.RocCurve], OperatingPoint]] = {
        "cutoff": partial(getattr(rw.RocCurve, verb), **arguments, **shared)
    }
    for role, rate in (("rule_out", "sensitivity"), ("rule_in", "specificity")):
        if role in plan.given:
            ways[role] = partial(rw.RocCurve.at, **{rate: plan.given[role]}, **shared)
    found = {role: panel.accuracy(choose) for role, choose in ways.items()}
    return tuple(Call(role, _short(own.apparent), own) for role, own in found.items())


def _short(point: OperatingPoint) -> float | None:
    """The shortest number well inside the gap under a chosen cut-off, with room to round."""
    if point.threshold is None or not point.rule.is_chosen:
        return None if point.threshold is None else float(point.threshold)
    high, scores = float(point.threshold), point.tally.scores
    low = float(scores[scores < high].max(initial=0))
    # Between two far probabilities, as of yes-or-no markers, stay near the one that was chosen.
    low = max(low, 0.98 * high)
    middle, room = (low + high) / 2, 0.45 * (high - low)
    tried = (_rounded(middle, digits) for digits in range(2, _ALL_DIGITS + 1))
    return next(each for each in tried if abs(each - middle) <= room)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def short_coefficients(
    panel: rw.Panel, calls: Sequence[Call], columns: Mapping[str, Any]
) -> tuple[float, ...]:
    """With the fewest digits that give these rows the model's own calls and probabilities."""
    exact, table = panel.predict(columns), panel.coefficients
    thresholds = [call.threshold for call in calls if call.threshold is not None]
    for digits in range(_FEWEST_DIGITS, _ALL_DIGITS):
        short = tuple(_rounded(value, digits) for value in table.value)
        risk = panel.predict(columns, coefficients=short)
        is_same = all(np.array_equal(risk >= each, exact >= each) for each in thresholds)
        if is_same and np.abs(risk - exact).max() < _CLOSE:
            return short
    return tuple(table.value.tolist())


def validated(
    name: str, models: Sequence[rw.Panel], calls: Sequence[Call], rows: BinaryTable, plan: Plan
) -> Validation:
    """Judge the panel, and the base model after it if there is one, on the held-out `rows`."""
    level, y = plan.confidence_level, rows.is_positive
    try:
        risk, *base = (model.predict(columns_of(rows, model.levels)) for model in models)
    except InputError as error:
        raise InputError("In the validation cohort: {cause}", cause=error.message) from None
    curve = rw.roc(y, risk)
    points = tuple(_frozen(curve, calls, plan))
    auc = curve.auc_ci(level, method=plan.auc_method)
    found = Validation(curve, auc, points, Checked.of(name, curve, level))
    return _against(found, risk, base[0], y, plan) if base else found


def _frozen(curve: rw.RocCurve, calls: Sequence[Call], plan: Plan) -> Iterator[OperatingPoint]:
    for call in calls:
        cutoff = rw.Cutoff(call.threshold)
        yield curve.at(cutoff, prevalence=plan.prevalence, confidence_level=plan.confidence_level)


def _against(
    found: Validation, risk: FloatArray, base: FloatArray, y: Any, plan: Plan
) -> Validation:
    level, method = plan.confidence_level, plan.comparison_method
    both = rw.compare(y, {"panel": risk, "base": base}, confidence_level=level, method=method)
    base_auc = both.curves["base"].auc_ci(level, method=plan.auc_method)
    return found._replace(base_auc=base_auc, gain=both.pair("panel", "base"))
