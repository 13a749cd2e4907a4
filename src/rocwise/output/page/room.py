"""How much room text needs, for the choices that are made before a browser has measured it.

The estimates are for a wide font. The style absorbs their error: see `fit.js` and `sheet.css`.
"""

import math
from collections.abc import Sequence

from rocwise.output.cells import width
from rocwise.output.document import Table
from rocwise.output.formats import Estimated, Span

_NARROW, _WIDE, _LINE = 8.6, 14, 1.45
_CELL_PADDING, _LABEL = 16, 84
# The room for a table beside its section's title, on a desktop.
_BESIDE_TITLE = 800
# A wide table has smaller type and less padding.
_WIDE_TYPE = 0.88
_CARD_PADDING, _CARD, _WIDE_CARD, _GAP = 22, 136, 270, 8


def pixels(text: str) -> float:
    """The length of a line of text at 14 px."""
    wide = width(text) - len(text)
    return (len(text) - wide) * _NARROW + wide * _WIDE


def text_height(text: str, across: float, size: int = 14) -> int:
    """The height of text in type of this `size` that wraps at so many pixels."""
    return round(_LINE * size) * math.ceil(pixels(text) * size / 14 / across)


def is_wide(table: Table) -> bool:
    """Whether it needs the page's whole width, and each interval under its value."""
    return _width(table) > _BESIDE_TITLE


def table_width(table: Table) -> int:
    """The least width at which no number, and no word of the header, has to be broken."""
    if not is_wide(table):
        return _width(table)
    lines = table._replace(rows=[[*map(_longest_line, row)] for row in table.rows])
    return round(_WIDE_TYPE * _width(lines))


def _longest_line(cell: str) -> str:
    """An interval may take two lines, of which the first is the longer."""
    if isinstance(cell, Estimated) and isinstance(span := cell.parts[1], Span):
        return f"({span.parts[0]} to"
    return cell


def _width(table: Table) -> int:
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
