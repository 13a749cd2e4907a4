"""The length of a period, as it is typed."""

import re
import unicodedata
from typing import Any, NamedTuple

from rocwise.checks import refusal
from rocwise.message import Message

# By Polars' name for each unit. With none, the periods are numbered and not dated.
_SPELLINGS = {
    "": "",
    "m": "min|mins|minutes?|分",
    "h": "h|hours?|hourly|時間",
    "d": "d|days?|daily|日間?",
    "w": "w|wk|weeks?|weekly|週間?",
    "mo": "mo|months?|monthly|[かヶカケ]?月",
    "q": "q|quarters?|quarterly|四半期",
    "y": "y|years?|yearly|年",
}


class Every(NamedTuple):
    length: int
    unit: str

    @property
    def span(self) -> str:
        """As Polars spells it."""
        return f"{self.length}{self.unit}"


def parse_every(option: str, given: Any) -> Every:
    """A count and a unit. A bare "m" is minutes to Polars and months to pandas, so it is refused.

    >>> parse_every("every", "2 weeks"), parse_every("every", "monthly").span
    (Every(length=2, unit='w'), '1mo')
    """
    text = unicodedata.normalize("NFKC", str(given)).strip().lower()
    for unit, spellings in _SPELLINGS.items():
        if text and (found := re.fullmatch(rf"([1-9][0-9]{{0,3}})? ?(?:{spellings})", text)):
            return Every(int(found[1] or 1), unit)
    advice = Message(
        "Give a period such as 1d, 1w, 1mo, 1q, 1y, 6h or 30min; or, if the column numbers the "
        "periods, a plain number such as 1."
    )
    raise refusal(option, given, advice)
