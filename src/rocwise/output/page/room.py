"""How much room text needs, for the choices that are made before a browser has measured it.

The estimates are for a wide font. The style absorbs their error: see `fit.js` and `sheet.css`.
"""

import math
from collections.abc import Sequence

from rocwise.output.cells import width
from rocwise.output.document import Table

_NARROW, _WIDE, _LINE = 8.6, 14, 20
_CELL_PADDING, _LABEL = 16, 84
_CARD_PADDING, _CARD, _WIDE_CARD, _GAP = 22, 136, 270, 8


def pixels(text: str) -> float:
    """The length of a line of text at 14 px."""
    wide = width(text) - len(text)
    return (len(text) - wide) * _NARROW + wide * _WIDE


def text_height(text: str, across: float) -> int:
    """The height of text that wraps at so many pixels."""
    return _LINE * math.ceil(pixels(text) / across)


def table_width(table: Table) -> int:
    """The least width at which no number, and no word of the header, has to be broken."""
    numbers = [*zip(table.header, *table.rows, strict=True)][table.labels :]
    columns = (max(map(pixels, [*title.split(), *cells]), default=0) for title, *cells in numbers)
    return round(table.labels * _LABEL + sum(each + _CELL_PADDING for each in columns))


def card_width(names: Sequence[str]) -> int:
    """The least width of a legend's cards: two fit across a phone, unless a name is long."""
    return _CARD if max(map(pixels, names)) <= 2 * (_CARD - _CARD_PADDING) else _WIDE_CARD


def legend_height(names: Sequence[str], across: int, rest_of_card: int) -> int:
    """The height of a legend whose cards hold a name and `rest_of_card` pixels more."""
    columns = min(max((across + _GAP) // (card_width(names) + _GAP), 1), len(names))
    heights = [text_height(name, across / columns - _GAP - _CARD_PADDING) for name in names]
    rows = (heights[at : at + columns] for at in range(0, len(names), columns))
    return sum(max(row) + rest_of_card + _GAP for row in rows)
