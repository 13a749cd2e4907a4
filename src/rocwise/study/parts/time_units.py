"""The units of time that a horizon or a period is given in."""

import re
from typing import NamedTuple

from rocwise.message import Message


class Unit(NamedTuple):
    """A unit of time.

    Attributes:
        code, hours: Polars' name for it, and its mean length.
        spellings: What may follow a number. A bare "m" is minutes to Polars and months to pandas,
            so it is neither.
        amount, axis: How a `count` of it, written `n`, reads; and the axis of a column in it.
    """

    code: str
    hours: float
    spellings: str
    amount: Message
    axis: Message | None = None


UNITS = {
    "minute": Unit("m", 1 / 60, "mins?|minutes?|分", Message("{n} {count:minute|minutes}")),
    "hour": Unit("h", 1, "h|hrs?|hours?|hourly|時間",
                 Message("{n} {count:hour|hours}"), Message("Time (hours)")),
    "day": Unit("d", 24, "d|days?|daily|日間?",
                Message("{n} {count:day|days}"), Message("Time (days)")),
    "week": Unit("w", 168, "w|wks?|weeks?|weekly|週間?",
                 Message("{n} {count:week|weeks}"), Message("Time (weeks)")),
    "month": Unit("mo", 730.5, "mos?|months?|monthly|[かヶケカヵ]?月",
                  Message("{n} {count:month|months}"), Message("Time (months)")),
    "quarter": Unit("q", 2191.5, "q|quarters?|quarterly|四半期",
                    Message("{n} {count:quarter|quarters}")),
    "year": Unit("y", 8766, "y|yrs?|years?|yearly|年間?",
                 Message("{n} {count:year|years}"), Message("Time (years)")),
}  # fmt: skip


def unit_spelt(text: str) -> str | None:
    """The name of the unit that a word in lower case stands for.

    >>> unit_spelt("wks"), unit_spelt("m")
    ('week', None)
    """
    return next((name for name, unit in UNITS.items() if re.fullmatch(unit.spellings, text)), None)
