"""Fit a table to a page: its direction, size of type and columns' widths, in points.

Word measures text when it opens a file, so widths are estimated. They allow for DejaVu Serif,
the widest font that stands in for Times New Roman where that is lacking.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rocwise.output import cells
from rocwise.output.document import Table
from rocwise.output.formats import Estimated, Numeric, Span
from rocwise.output.office.manuscript import storable

PORTRAIT, LANDSCAPE = 482.0, 728.0
PADDING = 3.0

# In ems.
_EMS = dict.fromkeys(" .,:;'iljI", 0.33) | dict.fromkeys("()[]-/ftr", 0.42) | {"%": 0.95, "–": 0.5}
_EMS |= dict.fromkeys("<>=≤≥+−&", 0.86) | dict.fromkeys("mwMW@∞", 1.03)
_BOLD = 1.1
_NARROW = str.maketrans("（）", "()")
# Between columns besides their padding, unless even the last way below leaves no room for it.
_AIR = 3.0
_LONGEST_LABEL, _LONGEST_WORD = 9.0, 9.0
# Each way to set a table, in order of preference: the room, the size, and whether an interval
# goes under its value.
_WAYS = (
    (PORTRAIT, 9.0, False),
    (PORTRAIT, 9.0, True),
    (PORTRAIT, 8.0, True),
    (LANDSCAPE, 9.0, True),
    (LANDSCAPE, 8.0, True),
    (LANDSCAPE, 7.5, True),
    (LANDSCAPE, 7.0, True),
)


class Fitted(NamedTuple):
    """How to set a table.

    Attributes:
        rows: The cells, with a line break where an interval goes under its value.
        panels: For each part of the table, the columns that it holds and their widths.
    """

    room: float
    size: float
    rows: Sequence[Sequence[str]]
    panels: Sequence[dict[int, float]]


def fit(table: Table) -> Fitted:
    """The first way that holds every number on its line. If none does, the table is split.

    >>> from rocwise import Estimate
    >>> from rocwise.output.formats import estimate
    >>> auc = estimate(Estimate(value=0.7, low=0.6, high=0.8, se=0.05, method=""), "en")
    >>> fit(Table(["Score", "AUC"], [["crp", auc]])).rows
    [['crp', '0.700 (0.600–0.800)']]
    """
    written = {is_stacked: _written(table, is_stacked) for is_stacked in (False, True)}
    needs = {is_stacked: _needs(table, rows) for is_stacked, rows in written.items()}
    for room, size, is_stacked in _WAYS:
        least, natural = ([ems * size + 2 * PADDING for ems in each] for each in needs[is_stacked])
        if sum(least) + _AIR * len(least) <= room:
            break
    parts = [range(len(least))] if sum(least) <= room else _split(table, least, room)
    panels = [_shared(room, columns, least, natural) for columns in parts]
    return Fitted(room, size, written[is_stacked], panels)


def _written(table: Table, is_stacked: bool) -> list[list[str]]:
    """Intervals take a dash, as in journals, unless it could be read as a minus in this table."""
    shown = (cell for row in table.rows for cell in row)
    spans = {
        cell.parts[1] if isinstance(cell, Estimated) else cell
        for cell in shown
        if isinstance(cell, Span | Estimated)
    }
    is_dashed = not any("-" in span for span in spans)

    def text(cell: str) -> str:
        if isinstance(cell, Estimated):
            value, span = cell.parts
            rest = storable(cell.removeprefix(value).replace(span, text(span)))
            return f"{value}\n{rest.strip().translate(_NARROW)}" if is_stacked else value + rest
        if isinstance(cell, Span) and is_dashed:
            cell = cell.replace(" to ".join(cell.parts), "–".join(cell.parts))
        return storable(cell)

    return [[*map(text, row)] for row in table.rows]


def _ems(text: str) -> float:
    return sum(
        _EMS.get(sign) or (1.0 if cells.width(sign) > 1 else 0.8 if sign.isupper() else 0.64)
        for sign in text
    )


def _longest_word(text: str) -> float:
    """Japanese may break anywhere, but a heading is hard to read in lines of under four signs."""
    words = re.findall("[!-~]+|[^!-~ ]{1,4}", text)
    return min(max(map(_ems, words), default=0), _LONGEST_WORD)


def _needs(table: Table, rows: list[list[str]]) -> tuple[list[float], list[float]]:
    """Each column's least width, and that at which nothing in it wraps, in ems."""
    least, natural = [], []
    for at, heading in enumerate(table.header):
        column = [row[at] for row in table.rows]
        widths = [max(map(_ems, row[at].split("\n"))) for row in rows]
        unbroken = (
            width if isinstance(cell, Numeric) else min(width, _LONGEST_LABEL)
            for cell, width in zip(column, widths, strict=True)
        )
        least.append(max([_BOLD * _longest_word(heading), *unbroken]))
        natural.append(max([_BOLD * _ems(heading), *widths]))
    return least, natural


def _shared(
    room: float, columns: Sequence[int], least: list[float], natural: list[float]
) -> dict[int, float]:
    """Spare room goes between the columns, then to those that would wrap, then to all alike."""
    spare = room - sum(least[at] for at in columns)
    wanted = {at: min(natural[at] - least[at], room / 3) for at in columns}
    granted = min(max(spare - 2 * _AIR * len(columns), 0) / (sum(wanted.values()) or 1), 1)
    each = (spare - granted * sum(wanted.values())) / len(columns)
    return {at: least[at] + granted * wanted[at] + each for at in columns}


def _split(table: Table, least: list[float], room: float) -> list[list[int]]:
    """The columns of each panel, which ends at a break if one is in reach. Each has the labels."""
    labels, start, panels = range(table.labels), table.labels, []
    room -= sum(least[: table.labels])
    while start < len(least):
        ends = range(start + 1, len(least) + 1)
        fitting = [end for end in ends if sum(least[start:end]) <= room] or [start + 1]
        end = max(fitting, key=lambda end: (end in (*table.breaks, len(least)), end))
        panels.append([*labels, *range(start, end)])
        start = end
    return panels or [[*labels]]
