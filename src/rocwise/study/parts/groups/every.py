"""The length of a period as it is typed, and the labels that stand for periods."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from rocwise.checks import refusal
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.study.parts.time_units import UNITS, unit_spelt

_YEAR = r"(?P<year>(?:19|20)\d\d)"
# By the unit that each stands for. pandas writes a week as its first and its last day.
_LABELS = {
    "day": _YEAR + r"(?P<month>\d\d)(?P<day>\d\d)",
    "week": _YEAR + r"(?:-?W(?P<week>\d\d?)|-(?P<month>\d\d)-(?P<day>\d\d)/[-\d]{10})",
    "month": _YEAR + r"(?:[-/年]|(?=\d\d$))(?P<month>\d\d?)月?",
    "quarter": _YEAR + r"[- ]?Q(?P<quarter>[1-4])",
    "year": _YEAR + "年?",
}


class Every(NamedTuple):
    """A count of one of the `UNITS`. With none, the periods are numbered and not dated."""

    length: int
    unit: str

    @property
    def span(self) -> str:
        """As Polars spells it."""
        return f"{self.length}{UNITS[self.unit].code}"

    def lasting(self, periods: int) -> Message:
        """How long so many periods last."""
        if not self.unit:
            return Message("{n:,} {n:period|periods}", n=periods)
        count = periods * self.length
        return UNITS[self.unit].amount.of(n=f"{count:,}", count=count)


def parse_every(option: str, given: Any) -> Every:
    """A count, a unit or both.

    >>> parse_every("every", "2 weeks"), parse_every("every", "monthly").span
    (Every(length=2, unit='week'), '1mo')
    """
    text = unicodedata.normalize("NFKC", str(given)).strip().lower()
    found = re.fullmatch(r"([1-9][0-9]{0,3})? ?(.*)", text)
    if text and found and ((unit := unit_spelt(found[2])) or not found[2]):
        return Every(int(found[1] or 1), unit or "")
    advice = Message(
        "Give a period such as 1d, 1w, 1mo, 1q, 1y, 6h or 30min; or, if the column numbers the "
        "periods, a plain number such as 1."
    )
    raise refusal(option, given, advice)


def first_days(labels: Sequence[str], every: Every, column: str) -> list[date] | None:
    """The day on which each label starts, if they are such as 20240131, 2024-W05 or 2024-01.

    >>> [first_days([label], Every(1, "week"), "when") for label in ("2024-W05", "a")]
    [[datetime.date(2024, 1, 29)], None]
    """
    from rocwise.tables.spelling import quoted

    for unit, form in _LABELS.items():
        try:
            days = [_first_day(re.fullmatch(form, label, re.IGNORECASE)) for label in labels]
        except ValueError:
            continue
        if UNITS[every.unit].hours >= UNITS[unit].hours:
            return days
        raise InputError(
            "{column} holds periods such as {label}, which cannot be cut into shorter ones. Give "
            "{@every:1{unit}}, or a column of dates.",
            column=quoted(column), label=quoted(labels[0]), unit=UNITS[unit].code,
        )  # fmt: skip
    return None


def _first_day(found: re.Match[str] | None) -> date:
    if found is None:
        raise ValueError
    part = {name: int(text) for name, text in found.groupdict().items() if text}
    if "week" in part:
        return date.fromisocalendar(part["year"], part["week"], 1)
    return date(part["year"], part.get("month", 3 * part.get("quarter", 1) - 2), part.get("day", 1))
