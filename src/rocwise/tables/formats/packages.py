"""An xlsx or ods file is a zip of XML. This makes sure that the parser will survive it."""

import io
import re
import zipfile
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any

import numpy as np
import polars as pl

from rocwise.engine.threads import map_threads
from rocwise.message import Message
from rocwise.tables import limits
from rocwise.tables.grid import unreadable
from rocwise.tables.results import Format

_BLOCK = 2**20
# Tags that close themselves hold only formatting.
_LAST_ROW = re.compile(rb'.*row r="(\d{1,10})"[^>/]{0,200}>', re.DOTALL)
# The parser knows only the seven errors of Excel 2007, and gives up on a sheet with any other.
_NEW_ERROR = re.compile(rb"v>#(?!(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)<)[A-Z_]{2,20}[!?]?<")
_ODS_TAG = r"^table:(table|table-row|(covered-)?table-cell)(\s|/?$)"
_ODS_SHEET, _ODS_REPEATS = r"^table:table(\s|$)", '-repeated="([0-9]{1,10})"'


def checked_package(data: bytes, name: str) -> tuple[bytes, Format, int]:
    """The workbook as the parser can read it, its format, and the most cells in an xlsx sheet.

    Or why it would not fit in memory.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.namelist()
        if "content.xml" not in parts and not any(part.startswith("xl/") for part in parts):
            raise unreadable(name, Message("it is a zip file but no workbook. Unpack it"))
        size = sum(part.file_size for part in archive.infolist())
        if size > limits.WORKBOOK_BYTES:
            fault = Message(
                "it unpacks to {size:,} MiB, and the limit is {most:,} MiB. Save the sheet as CSV"
            )
            raise unreadable(name, fault.of(size=size >> 20, most=limits.WORKBOOK_BYTES >> 20))
        if "content.xml" in parts:
            _check_ods(archive.read("content.xml"), name)
            return data, "ods", 0
        sheets = [part for part in parts if part.startswith("xl/worksheets/")]
        found = {part: _checked_sheet(archive, part, name) for part in sheets}
        if to_mend := {part for part, (_, has_new_error) in found.items() if has_new_error}:
            data = _with_old_errors(archive, to_mend)
        return data, "xlsx", max((cells for cells, _ in found.values()), default=0)


def _checked_sheet(archive: zipfile.ZipFile, part: str, name: str) -> tuple[int, bool]:
    """An xlsx sheet's size, checked, and whether it holds an error that the parser lacks."""
    seen = _Seen()
    with archive.open(part) as xml:
        block = xml.read(_BLOCK)
        while block:  # The next one is unpacked meanwhile.
            jobs: list[Any] = [partial(xml.read, _BLOCK), partial(seen.add, block)]
            block, _ = map_threads(call, jobs, len(block))
    width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(seen.last[::-1]))
    _check_extent(seen.height, width, seen.filled, name)
    return seen.height * width, seen.has_new_error


@dataclass
class _Seen:
    """What a sheet's XML has shown so far. `last` is the last column's letters."""

    height: int = 0
    last: bytes = b"A"
    filled: int = 0
    has_new_error: bool = False
    tail: bytes = b""

    def add(self, more: bytes) -> None:
        block, self.tail, codes = self.tail + more, more[-256:], np.frombuffer(more, np.uint8)
        if row := _LAST_ROW.match(block):
            self.height = max(self.height, int(row[1]))
        if beyond := _cells_beyond(self.last, self.height).findall(block):
            columns, rows = map(set, zip(*beyond, strict=True))
            self.last = max({self.last, *columns}, key=lambda letters: (len(letters), letters))
            self.height = max(self.height, *map(int, rows))
        self.filled += int(np.count_nonzero((codes[:-1] == ord("c")) & (codes[1:] == ord(">"))))
        self.has_new_error |= b"#" in block and bool(_NEW_ERROR.search(block))


def _cells_beyond(column: bytes, row: int) -> re.Pattern[bytes]:
    """Finds the cells of later columns, and of rows with more digits, which are out of order.

    That is five times as fast as listing every cell.

    >>> _cells_beyond(b"BY", 7).findall(b'<c r="Z1"><c r="BY1"><c r="CA1"><c r="AAA1"><c r="A10">')
    [(b'CA', b'1'), (b'AAA', b'1'), (b'A', b'10')]
    """
    within = [
        b"%s[@-%c][A-Z]{%d}" % (column[:at], letter - 1, len(column) - at - 1)
        for at, letter in enumerate(column)
    ]
    within += [column, b"[A-Z]{,%d}" % (len(column) - 1)]
    known = rb'(?:%s)\d{1,%d}+"' % (b"|".join(within), len(str(row)))
    return re.compile(rb'c r="(?!%s)([A-Z]{1,7})(\d{1,10})"[^>/]{0,200}>' % known)


def _check_ods(xml: bytes, name: str) -> None:
    """A row or cell may stand for many, and empty ones at the end take no room."""
    tag, count = pl.col("tag"), pl.col("count")
    # Polars finds the tags fastest as the first cells of lines that end in "<".
    tags = pl.read_csv(xml, has_header=False, eol_char="<", separator=">", quote_char=None,
                       schema={"tag": pl.String}, truncate_ragged_lines=True)  # fmt: skip
    is_row, is_sheet = tag.str.starts_with("table:table-row"), tag.str.contains(_ODS_SHEET)
    repeats = pl.when(tag.str.contains("-repeated=")).then(tag).str.extract(_ODS_REPEATS)

    def since(start: pl.Expr, steps: pl.Expr) -> pl.Expr:
        return steps.cum_sum() - pl.when(start).then(steps.cum_sum()).forward_fill().fill_null(0)

    sheets = (
        tags.filter(tag.str.contains(_ODS_TAG))
        .with_columns(count=repeats.cast(pl.Int64).fill_null(1))
        .select(count, sheet=is_sheet.cum_sum(), row=since(is_sheet, count * is_row),
                column=since(is_row, count), is_filled=tag.str.contains("value-type"))
        .filter("is_filled")
        .group_by("sheet", maintain_order=True)
        .agg(pl.max("row", "column"), count.sum())
    )  # fmt: skip
    for _, height, width, filled in sheets.iter_rows():
        _check_extent(height, width, filled, name)


def _check_extent(height: int, width: int, filled: int, name: str) -> None:
    """The parser allocates the rectangle around a sheet's cells, and aborts if it cannot."""
    allowed = max(limits.SPARSE_SHEET_CELLS, limits.SPARSE_SHEET_RATIO * filled)
    if height * width > (most := min(allowed, limits.SHEET_CELLS)):
        fault = Message(
            "a sheet reaches cell {cell}, past the limit of {most:,} cells, and only {n:,} are "
            "filled. Delete the stray cells (Ctrl+End goes there), or copy the table to a new "
            "workbook"
        )
        raise unreadable(name, fault.of(cell=f"{_letters(width)}{height}", most=most, n=filled))


def _letters(column: int) -> str:
    """A column's name in a spreadsheet.

    >>> _letters(26), _letters(16_384)
    ('Z', 'XFD')
    """
    rest, letter = divmod(column - 1, 26)
    return (_letters(rest) if rest > 0 else "") + chr(ord("A") + letter)


def _with_old_errors(archive: zipfile.ZipFile, sheets: set[str]) -> bytes:
    """A copy with #N/A for each #SPILL!, #CALC! and the like in these sheets."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as mended:
        for part in dict.fromkeys(archive.namelist()):
            xml = archive.read(part)
            mended.writestr(part, _NEW_ERROR.sub(b"v>#N/A<", xml) if part in sheets else xml)
    return copy.getvalue()
