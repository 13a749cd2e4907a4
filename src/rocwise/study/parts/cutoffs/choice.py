"""The cut-off that a plan asks for."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocwise.checks import clash, is_number
from rocwise.errors import InputError
from rocwise.message import AND, Argument, Listed, Message
from rocwise.stats.columns import rate_named
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.cutoff import Cutoff
from rocwise.stats.cutoffs.point import OperatingPoint, point_at
from rocwise.stats.cutoffs.rule import LIMITS, TARGETS, Rule
from rocwise.stats.cutoffs.zones import MOST_CUTOFFS
from rocwise.study import typed_numbers as grid
from rocwise.study.thresholds import check_percentages, is_decided
from rocwise.tables import Censored
from rocwise.tables.spelling import code_of, listed, name_key, nearest, quoted

if TYPE_CHECKING:
    from rocwise.study.plan import Plan

_CRITERIA = ("youden", "corner", "mcc", "cost", "eer")
_GIVEN = Message("{@cutoff:{cutoff}}")


class Request(NamedTuple):
    """A method of the curve that gives an operating point, and its arguments."""

    verb: str
    arguments: dict[str, Any]


def requests(plan: "Plan") -> list[Request]:
    """For each score, that of the cut-off to report."""
    return [own[0] for own in every_request(plan)]


def every_request(plan: "Plan") -> list[list[Request]]:
    """Each score's, or an error where the options contradict each other."""
    given = _by_score(plan)
    found = {
        own: [_request(plan, cutoff) for cutoff in own] for own in dict.fromkeys(given.values())
    }
    return [found[given[name_key(score)]] for score in plan.scores]


def _by_score(plan: "Plan") -> dict[str, tuple[Any, ...]]:
    """What `cutoff` gives each score, by its `name_key`. None stands for the default."""
    keys = dict.fromkeys(map(name_key, plan.scores))
    spellings = {name_key(str(score)): name_key(score) for score in plan.scores}
    spellings |= {key: key for key in keys}
    named: dict[str, list[Any]] = {}
    bare = []
    for cutoff in plan.cutoff:
        if not isinstance(cutoff, Hashable):
            raise _unknown(cutoff)
        readings = [(name_key(name), rule) for name, rule in grid.named_rules(cutoff)]
        if known := [(spellings[key], rule) for key, rule in readings if key in spellings]:
            named.setdefault(known[-1][0], []).append(known[-1][1])
        elif readings and plan.scores and not plan.order:
            raise InputError(
                "{cutoff} names no score.{hint}",
                cutoff=_GIVEN.of(cutoff=cutoff),
                hint=nearest(readings[0][0], dict(zip(keys, plan.scores, strict=False)))
                or Message(" Add it to {@scores}."),
            )
        else:
            bare.append(cutoff)
    if len(keys) == 1:
        found = dict.fromkeys(keys, (*bare, *named.get(next(iter(keys)), ())) or (None,))
    elif len(bare) == len(keys) and not named:
        found = {key: (cutoff,) for key, cutoff in zip(keys, bare, strict=True)}
    elif len(bare) <= 1:
        found = {key: tuple(named.get(key) or bare or [None]) for key in keys}
    else:
        example = f"{(*plan.scores, 'crp')[0]}={bare[0]}"
        raise InputError(
            "There are {cutoffs:,} of {@cutoff} and {scores:,} of {@scores}. Give it once for all "
            "scores, or once for each in their order, or name each one's score, as in "
            "{@cutoff:{example}}.",
            cutoffs=len(plan.cutoff), scores=len(keys), example=example,
        )  # fmt: skip
    if any(len(own) > MOST_CUTOFFS for own in found.values()):
        raise InputError(
            "A score has more than {most} of {@cutoff}, which is the limit. For a sweep, use "
            "{@thresholds}.",
            most=MOST_CUTOFFS,
        )
    return found


def _request(plan: "Plan", cutoff: Any) -> Request:
    rates = (*TARGETS, "alert_rate")
    targets = {rate_named(name): at for name, at in plan.given.items() if rate_named(name) in rates}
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
    if criterion is not None and not (targets and criterion["criterion"] == "eer"):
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
    """A number, or text that only the scores can settle: a percentage, a grade or such as ">5"."""
    value = grid.number(cutoff) if isinstance(cutoff, str) else cutoff
    if isinstance(cutoff, str) and (value is None or grid.is_percentage(cutoff)):
        return cutoff
    if is_number(value) and value == value:
        return value
    raise _unknown(cutoff)


def operating_point(
    request: Request,
    curve: RocCurve,
    plan: "Plan",
    censored: Sequence[Censored],
    grades: Sequence[str],
) -> OperatingPoint:
    """The requested point of one score's curve."""
    level, stated = plan.confidence_level, plan.prevalence
    if "threshold" in request.arguments:
        cutoff, rule = _settled(request.arguments["threshold"], curve, censored, grades)
        return replace(curve.at(cutoff, prevalence=stated, confidence_level=level), rule=rule)
    point: OperatingPoint = getattr(curve, request.verb)(
        **request.arguments, prevalence=stated, confidence_level=level
    )
    # A yes-or-no test that is no better than chance is still that test, and not "all positive".
    if point.is_forced and point.rule == Rule("youden") and point.threshold != curve.thresholds[0]:
        return point_at(curve.tally, 1, Rule("two_values"), level, stated)
    return point.resampled(plan.resamples or None, rng=plan.seed)


def _settled(
    given: Any, curve: RocCurve, censored: Sequence[Censored], grades: Sequence[str]
) -> tuple[Cutoff, Rule]:
    """A cut-off as it was typed. A cell or grade that is spelt so, as ">100", comes first."""
    spelt = (each.value for each in censored if name_key(str(given)) == name_key(each.text))
    if (value := next(spelt, code_of(given, grades))) is not None:
        return Cutoff(value, curve.direction), Rule("fixed")
    sign = grid.signed(given)
    if sign is not None and sign.direction != curve.direction:
        change = (
            Message("Add it to {@lower}")
            if curve.direction == "higher"
            else Message("Take it out of {@lower}")
        )
        raise InputError(
            "{cutoff} runs against the score's direction. {change}, or turn the sign round.",
            cutoff=_GIVEN.of(cutoff=given),
            change=change,
        )
    typed, inclusive = (sign.value, sign.inclusive) if sign else (given, True)
    value = _place(typed, grades) if grades else _number(typed, curve, censored, inclusive)
    # A published rule keeps its digits, as in "> 5.0".
    is_kept = sign is not None and not grades and not grid.is_percentage(typed)
    return Cutoff(value, curve.direction, inclusive), Rule(
        "fixed", {"text": typed} if is_kept else {}
    )


def _place(given: Any, grades: Sequence[str]) -> int:
    if (place := code_of(given, grades)) is None:
        raise InputError(
            "{cutoff} is none of the score's grades. Give one of {grades}.",
            cutoff=_GIVEN.of(cutoff=given),
            grades=listed([*map(quoted, grades)]),
        )
    return place


def _number(given: Any, curve: RocCurve, censored: Sequence[Censored], inclusive: bool) -> Any:
    value = given
    if isinstance(given, str):
        if (value := grid.number(given)) is None:
            raise _unknown(given)
        check_percentages("cutoff", given, curve)
    if inclusive and any(value == each.value for each in censored):
        return value
    for each in censored:
        if not is_decided(np.array([value]), each, curve, strict=not inclusive).all():
            raise InputError(
                "{text} could lie on either side of {cutoff}. Choose a cut-off within the "
                "measured range.",
                text=quoted(each.text),
                cutoff=_GIVEN.of(cutoff=given),
            )
    # Narrow floats are matched by their spelling, which only a float has.
    is_narrow = curve.thresholds.dtype.kind == "f" and curve.thresholds.itemsize < 8
    return float(value) if is_narrow and abs(value) < 1e300 else value


def _unknown(cutoff: Any) -> InputError:
    return InputError(
        "{@cutoff} is {given}. Give a plain number, such as 0.5, a rule such as {example}, or one "
        "of {rules}. For several cut-offs, give each by itself.",
        given=quoted(cutoff),
        example='">0.5"',
        rules=Listed([*_CRITERIA, "f1", "f2"], AND),
    )
