"""Horizons as they are typed, the unit of a column of times, and which score is for which."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.study.parts.time_units import UNITS, unit_spelt

if TYPE_CHECKING:
    from rocwise.study.part import Plan

MOST_HORIZONS = 200
_PLAIN = Message("{column} = {n}")
_AMOUNT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) ?(.*)")
# As Python and pandas print a duration.
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(\d+):(\d\d):(\d\d(?:\.\d+)?)")
_NAMED_UNIT = re.compile(
    r"(?:^|[^a-z])(hour|day|week|month|year)s(?![a-z])|([日週月年])数|[(_]([日週月年])\)?$"
)
_JAPANESE = {"日": "day", "週": "week", "月": "month", "年": "year"}


def check_horizons(option: str, given: tuple[Any, ...]) -> None:
    if len(given) > MOST_HORIZONS:
        raise InputError(
            "There are {n:,} horizons, and the limit is {most:,}. Give fewer.",
            n=len(given),
            most=MOST_HORIZONS,
        )
    for each in given:
        _amount_of(option, each)


def _amount_of(option: str, given: Any) -> tuple[float, str | None]:
    """A number and its unit, if it has one."""
    text = unicodedata.normalize("NFKC", str(given)).strip().lower()
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = (float(each or 0) for each in clock.groups())
        return (86400 * days + 3600 * hours + 60 * minutes + seconds) / 86400, "day"
    amount = _AMOUNT.fullmatch(text)
    if amount and ((unit := unit_spelt(amount[2])) or not amount[2]):
        return float(amount[1]), unit
    raise InputError(
        "{option} is {given!r}. Give one time of 0 or more, such as 365, or with a unit, such as "
        "90d, 6mo or 5y. For several, repeat it.",
        option=Argument(option),
        given=str(given),
    )


def unit_in_name(column: str) -> str | None:
    """The unit that a column's name states, if it states one and no other.

    >>> [unit_in_name(name) for name in ("os_months", "Days to death", "観察期間（年）", "futime")]
    ['month', 'day', 'year', None]
    """
    found = _NAMED_UNIT.findall(unicodedata.normalize("NFKC", column).lower())
    units = {_JAPANESE.get(word := "".join(groups), word) for groups in found}
    return units.pop() if len(units) == 1 else None


def horizon_of(given: Any, column: str, unit: str | None, is_typed: bool) -> tuple[float, Message]:
    """A horizon in the unit of the times, and what to call it. Durations are `is_typed` days."""
    from fractions import Fraction

    from rocwise.stats.survival.times import spelt
    from rocwise.tables.spelling import quoted

    amount, own = _amount_of("horizon", given)
    if own is None and is_typed:
        raise InputError(
            "Column {column} holds durations, so a horizon needs a unit, as in {@horizon:{n}d}.",
            column=quoted(column),
            n=spelt(amount),
        )
    if own is not None and unit is None:
        raise InputError(
            "The unit of column {column} is not known. Give {@horizon} as a plain number in that "
            "unit, and not as {given}.",
            column=quoted(column),
            given=quoted(given),
        )
    if unit is None:
        return amount, _PLAIN.of(column=str(column), n=spelt(amount))
    label = UNITS[own or unit].amount.of(n=spelt(amount), count=amount)
    if own is None or own == unit:
        return amount, label
    # Rounded once, so that 3 years are 36 months exactly, and the events of that month count.
    return float(
        Fraction(str(amount)) * Fraction(UNITS[own].hours) / Fraction(UNITS[unit].hours)
    ), label


def runs(plan: Plan) -> dict[str, list[str]]:
    """Each score's column at each horizon, under that column's name or all of theirs."""
    from rocwise.tables.spelling import name_key, quoted

    count, scores = len(plan.horizon), {name_key(name): name for name in plan.scores}
    own: list[str] = []
    for name in plan.per_horizon:
        if (score := scores.get(name_key(name))) is None or score in own:
            raise InputError(
                "{@per_horizon} names {name}, which is not one of the scores or is named twice. "
                "Name each with {@scores}, and once with {@per_horizon}.",
                name=quoted(name),
            )
        own.append(score)
    sets = [own[at : at + count] for at in range(0, len(own), count)]
    if any(len(each) < count or len({*map(plan.direction, each)}) > 1 for each in sets):
        raise InputError(
            "{@per_horizon} takes {n:,} columns for each score: one for each horizon, in their "
            "order. {@lower} must name all of those, or none.",
            n=count,
        )
    firsts = {each[0]: each for each in sets}
    found = [
        firsts.get(name, [name] * count)
        for name in plan.scores
        if name in firsts or name not in own
    ]
    return {each[0] if len({*each}) == 1 else " / ".join(each): each for each in found}
