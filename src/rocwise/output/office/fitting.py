"""Fit a table to a page: its direction, size of type and columns' widths, in points.

Word measures text when it opens a file, so widths are estimated. They allow for DejaVu Serif,
the widest font that stands in for Times New Roman where that is lacking.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rocwise.output import cells
from rocwise.output.document import Table
from rocwise.output.formats import Estimated, Number, Numeric, Span

PORTRAIT, LANDSCAPE = 482.0, 728.0
PADDING = 3.0

# In ems.
_EMS = dict.fromkeys(" .,:;'iljI", 0.33) | dict.fromkeys("()[]-/ftr", 0.42) | {"%": 0.95, "–": 0.5}
_EMS |= dict.fromkeys("<>=≤≥+−&", 0.86) | dict.fromkeys("mwMW@∞", 1.03)
_BOLD = 1.1
_LONGEST_LABEL, _LONGEST_WORD = 11.0, 9.0
# Each way to set a table, in order of preference: the room, the size, and whether an interval
# goes under its value.
_WAYS = (
    (PORTRAIT, 9.0, False),
    (PORTRAIT, 9.0, True),
    (PORTRAIT, 8.0, True),
    (LANDSCAPE, 9.0, True),
    (LANDSCAPE, 8.0, True),
    (LANDSCAPE, 7.5, True),
)


class Fitted(NamedTuple):
    """How to set a table. Each of its `panels` maps the columns that it holds to their widths."""

    room: float
    size: float
    is_stacked: bool
    panels: Sequence[dict[int, float]]


def lines_of(cell: str, is_stacked: bool) -> list[str]:
    """A cell's lines, with an interval as a journal's table has it.

    >>> from rocwise.output.formats import between, decimal
    >>> lines_of(between(decimal(0.1), decimal(0.2), "en"), True)
    ['0.100–0.200']
    >>> lines_of(between(decimal(-0.1), decimal(0.2), "en"), True)
    ['-0.100 to 0.200']
    """
    if isinstance(cell, Span):
        is_unsigned = all(isinstance(end, Number) and end.value >= 0 for end in cell.parts)
        return ["–".join(cell.parts) if is_unsigned and cell.isascii() else cell]
    if not isinstance(cell, Estimated):
        return [cell]
    value, span = cell.parts
    rest = cell.removeprefix(value).replace(span, *lines_of(span, False))
    return [value, rest.strip()] if is_stacked else [value + rest]


def fit(table: Table) -> Fitted:
    """The first way that holds every number on its line. If none does, the table is split."""
    needs = {stacked: _needs(table, stacked) for stacked in (False, True)}
    for room, size, is_stacked in _WAYS:
        least, natural = ([ems * size + 2 * PADDING for ems in each] for each in needs[is_stacked])
        if sum(least) <= room:
            return Fitted(
                room, size, is_stacked, [_shared(room, range(len(least)), least, natural)]
            )
    panels = _split(table, least, room)
    return Fitted(room, size, is_stacked, [_shared(room, each, least, natural) for each in panels])


def _ems(text: str) -> float:
    return sum(
        _EMS.get(sign) or (1.0 if cells.width(sign) > 1 else 0.8 if sign.isupper() else 0.64)
        for sign in text
    )


def _longest_word(text: str) -> float:
    """Japanese may break anywhere, but a heading is hard to read in lines of under three signs."""
    words = re.findall("[!-~]+|[^!-~ ]{1,3}", text)
    return min(max(map(_ems, words), default=0), _LONGEST_WORD)


def _needs(table: Table, is_stacked: bool) -> tuple[list[float], list[float]]:
    """Each column's least width, and that at which nothing in it wraps, in ems."""
    least, natural = [], []
    for at, heading in enumerate(table.header):
        column = [row[at] for row in table.rows]
        widths = [max(map(_ems, lines_of(cell, is_stacked))) for cell in column]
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
    """Spare room goes first to the columns that would wrap, and then to all alike."""
    spare = room - sum(least[at] for at in columns)
    wanted = {at: min(natural[at] - least[at], room / 3) for at in columns}
    granted = min(spare / (sum(wanted.values()) or 1), 1)
    each = (spare - granted * sum(wanted.values())) / len(columns)
    return {at: least[at] + granted * wanted[at] + each for at in columns}


def _split(table: Table, least: list[float], room: float) -> list[list[int]]:
    """The columns of each panel. Every panel repeats the labels."""
    labels = list(range(table.labels))
    panels = [labels.copy()]
    for at in range(table.labels, len(least)):
        is_full = sum(least[each] for each in (*panels[-1], at)) > room
        if len(panels[-1]) > len(labels) and (is_full or at in table.breaks):
            panels.append(labels.copy())
        panels[-1].append(at)
    return panels
