"""Tables as an Excel workbook, a sheet each. A number is unrounded, and shown as in the paper."""

import functools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

import xlsxwriter

from rocwise.message import Lang, say
from rocwise.output import cells, formats
from rocwise.output.document import Table
from rocwise.output.formats import Estimated, Number, Span
from rocwise.output.office.manuscript import NumberedTable, storable

_HEADER_ROW, _LINE_POINTS = 1, 17
_LONGEST_NAME, _WIDEST_COLUMN, _MOST_DIGITS = 31, 40, 15
_NUMERAL = re.compile(r"(\D*?)(-?[\d,]+)(?:\.(\d+))?(e[-+]?\d+)?(%?)(\D*)")


def write_workbook(tables: Sequence[NumberedTable], file: BinaryIO, lang: Lang) -> None:
    """Write each table under its title and above its footnotes."""
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        style = functools.cache(lambda **properties: book.add_format(properties))
        for numbered in tables:
            _fill(book.add_worksheet(_sheet_name(numbered)), numbered, style, lang)


def _sheet_name(numbered: NumberedTable) -> str:
    """Excel refuses some signs, and counts a name's length in UTF-16."""
    words = re.sub(
        r"[][:*?/\\'：＊？／＼￥［］\U00010000-\U0010ffff]", " ", storable(numbered.title)
    )
    return cells.clipped(" ".join([numbered.label, *words.split()]), _LONGEST_NAME)


def _fill(sheet: Any, numbered: NumberedTable, style: Callable[..., Any], lang: Lang) -> None:
    table = numbered.table
    title = say(lang, "{label}. {title}", label=numbered.label, title=numbered.title)
    sheet.write_string(0, 0, storable(title), style(bold=True))
    last, lines = _HEADER_ROW + len(table.rows), 1
    for at, (is_label, column) in enumerate(_columns(table, lang)):
        align = "left" if is_label else "right"
        widest = max(cells.width(column[0]) / 2 + 2, *map(cells.width, column[1:]), 10)
        sheet.set_column(at, at, width := min(widest + 3, _WIDEST_COLUMN))
        lines = max(lines, len(cells.wrap(column[0], int(width) - 2)))
        heading = style(bold=True, top=1, bottom=1, text_wrap=True, align=align)
        sheet.write_string(_HEADER_ROW, at, storable(column[0]), heading)
        for row, cell in enumerate(column[1:], _HEADER_ROW + 1):
            look = functools.partial(style, align=align, bottom=int(row == last))
            if isinstance(cell, Number) and (form := _number_format(cell)):
                sheet.write_number(row, at, float(cell.value), look(num_format=form))
            elif cell:
                # As text even after it is edited, whatever it starts with.
                sheet.write_string(row, at, storable(cell), look(num_format="@"))
            else:
                sheet.write_blank(row, at, None, look())
    for row, note in enumerate(numbered.footnotes, last + 2):
        sheet.write_string(row, 0, storable(note))
    sheet.set_row(_HEADER_ROW, _LINE_POINTS * lines)
    sheet.freeze_panes(_HEADER_ROW + 1, table.labels)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _columns(table: Table, lang: Lang) -> list[tuple[bool, list[str]]]:
    """Whether each column holds labels, and its heading and cells. A limit gets its own."""
    found = []
    for at, heading in enumerate(table.header):
        column = [row[at] for row in table.rows]
        if not any(isinstance(cell, Span | Estimated) for cell in column):
            found.append((at < table.labels, [heading, *column]))
            continue
        values, lows, highs = zip(*map(_spread, column), strict=True)
        if set(values) - {"", formats.UNDEFINED}:
            found.append((False, [heading, *values]))
        found.append((False, [say(lang, "{heading}: lower limit", heading=heading), *lows]))
        found.append((False, [say(lang, "{heading}: upper limit", heading=heading), *highs]))
    return found


def _spread(cell: str) -> tuple[str, ...]:
    """A value and two limits, any of which may be empty."""
    if isinstance(cell, Estimated):
        return cell.parts[0], *_spread(cell.parts[1])[1:]
    return ("", *cell.parts) if isinstance(cell, Span) else (cell, "", "")


def _number_format(cell: Number) -> str:
    """Excel's code for showing a number as its text does; empty if Excel cannot hold it.

    >>> [_number_format(each) for each in (formats.percent(0.75), formats.pvalue(1e-9))]
    ['0.0%', '[<=0.001]"<0.001";0.000']
    """
    match = _NUMERAL.fullmatch(cell)
    if match is None or not math.isfinite(cell.value):
        return ""
    before, whole, decimals, exponent, percent, after = match.groups("")
    if len((whole + decimals).replace(",", "").lstrip("-0")) > _MOST_DIGITS:
        return ""
    digits = ("#,##0" if "," in whole else "0") + (decimals and "." + "0" * len(decimals)) + percent
    if exponent:
        digits += "E+00"
    if not before and not after:
        return digits
    if before in ("<", "≤"):  # A p-value's bound. A cut-off's sign has a space after it.
        return f'[<={whole}.{decimals}]"{cell}";{digits}'
    before, after = (text and '"' + text.replace('"', "") + '"' for text in (before, after))
    return f"{before}{digits}{after};{before}-{digits}{after}"
