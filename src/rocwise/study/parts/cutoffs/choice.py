"""The cut-off that a plan asks for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocwise.checks import clash, is_number
from rocwise.errors import InputError
from rocwise.message import AND, Argument, Listed, Message
from rocwise.stats.columns import rate_named
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.cutoffs.rule import LIMITS, TARGETS
from rocwise.study import typed_numbers as grid
from rocwise.study.thresholds import check_percentages, is_decided
from rocwise.tables import Censored
from rocwise.tables.spelling import label_key, name_key, quoted

if TYPE_CHECKING:
    from rocwise.study.plan import Plan

_CRITERIA = ("youden", "corner", "mcc", "cost")
_GIVEN = Message("{@cutoff:{cutoff}}")


class Request(NamedTuple):
    """A method of the curve that gives an operating point, and its arguments."""

    verb: str
    arguments: dict[str, Any]


def requests(plan: "Plan") -> list[Request]:
    """One for each score, or an error where the options contradict each other."""
    if len(plan.cutoff) not in (0, 1, len(plan.scores)):
        raise InputError(
            "There are {cutoffs:,} of {@cutoff} and {scores:,} of {@scores}. Give it once for all "
            "scores, or once for each in their order.",
            cutoffs=len(plan.cutoff),
            scores=len(plan.scores),
        )
    found = [_request(plan, cutoff) for cutoff in plan.cutoff or [None]]
    return found * len(plan.scores) if len(found) == 1 else found


def _request(plan: "Plan", cutoff: Any) -> Request:
    targets = {
        rate_named(name): at for name, at in plan.given.items() if rate_named(name) in TARGETS
    }
    costs = {key: plan.given[key] for key in ("miss_cost", "false_alarm_cost") if key in plan.given}
    if costs and cutoff is None:
        cutoff = "cost"
    if plan.guarantee:
        if len(targets) != 1 or "precision" in targets or cutoff is not None:
            raise InputError(
                "{@guarantee} takes one of {@sensitivity} and {@specificity}, and no other option "
                "that chooses a cut-off."
            )
        return Request("guarantee", targets)
    if cutoff is None and len(targets) == 1:
        return Request("at", targets)
    if cutoff is None and targets:
        raise InputError(
            "Many cut-offs may meet {targets}. Say which is best, as with {@cutoff:youden}.",
            targets=Listed([*map(Argument, targets)], AND),
        )
    criterion = _criterion("youden" if cutoff is None else cutoff)
    if costs and criterion != {"criterion": "cost"}:
        raise clash(next(iter(costs)), _GIVEN.of(cutoff=cutoff))
    if criterion is not None:
        limits = {key: targets[rate] for key, rate in LIMITS.items() if rate in targets}
        return Request("best", criterion | costs | limits)
    if targets:
        raise clash(next(iter(targets)), _GIVEN.of(cutoff=cutoff))
    return Request("at", {"threshold": _fixed(cutoff)})


def _criterion(cutoff: Any) -> dict[str, Any] | None:
    name = cutoff.lower() if isinstance(cutoff, str) else ""
    if name in _CRITERIA:
        return {"criterion": name}
    if name.startswith("f") and (beta := grid.number(name[1:])) and 1e-9 < beta < 1e9:
        return {"criterion": "fbeta", "beta": beta}
    return None


def _fixed(cutoff: Any) -> Any:
    """A number, or text that only the scores can settle: a percentage, or such as ">100"."""
    value = grid.number(cutoff) if isinstance(cutoff, str) else cutoff
    if is_number(value) and value == value and not grid.is_percentage(cutoff):
        return value
    if isinstance(cutoff, str) and any(map(str.isdigit, cutoff)):
        return cutoff
    raise _unknown(cutoff)


def operating_point(
    request: Request,
    curve: RocCurve,
    plan: "Plan",
    censored: Sequence[Censored],
    grades: Sequence[str],
) -> OperatingPoint:
    """The requested point of one score's curve."""
    arguments = dict(request.arguments)
    if "threshold" in arguments:
        # A grade that is spelt as a number must not be taken for a place among the grades.
        places = {label_key(grade): place for place, grade in enumerate(grades)}
        given = places.get(label_key(arguments["threshold"]), arguments["threshold"])
        arguments["threshold"] = _threshold(given, curve, censored)
    point: OperatingPoint = getattr(curve, request.verb)(
        **arguments, prevalence=plan.prevalence, confidence_level=plan.confidence_level
    )
    return point.resampled(plan.resamples or None, rng=plan.seed)


def _threshold(given: Any, curve: RocCurve, censored: Sequence[Censored]) -> Any:
    if isinstance(given, str) and (share := grid.number(given)) is not None:
        check_percentages("cutoff", given, curve)
        given = share
    for each in censored:
        if given == each.value or name_key(str(given)) == name_key(each.text):
            return each.value
    if isinstance(given, str):
        raise _unknown(given)
    for each in censored:
        if not is_decided(np.array([given]), each, curve, strict=False).all():
            raise InputError(
                "{text} could lie on either side of {cutoff}. Choose a cut-off within the "
                "measured range.",
                text=quoted(each.text),
                cutoff=_GIVEN.of(cutoff=given),
            )
    # Narrow floats are matched by their spelling, which only a float has.
    is_narrow = curve.thresholds.dtype.kind == "f" and curve.thresholds.itemsize < 8
    return float(given) if is_narrow and abs(given) < 1e300 else given


def _unknown(cutoff: Any) -> InputError:
    return InputError(
        "{@cutoff} is {given}. Give a plain number, such as 0.5, or one of {rules}.",
        given=quoted(cutoff),
        rules=Listed([*_CRITERIA, "f1", "f2"], AND),
    )
