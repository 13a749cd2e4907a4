"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import IO

import fastexcel
import polars as pl

from rocwise.errors import InputError
from rocwise.tables import decoding, limits
from rocwise.tables.cells import Cells, Content, parsing
from rocwise.tables.header import find_header
from rocwise.tables.notation import habit_of, written
from rocwise.tables.results import Format, Origin
from rocwise.tables.spelling import listed, name_key, nearest, quoted
from rocwise.tables.wanted import Options

# Tags that close themselves hold only formatting.
_ROW = re.compile(rb'row r="(\d{1,10})"[^>/]{0,200}>')
_FAR_COLUMN = re.compile(rb'c r="([A-Z]{2,6})\d+"[^>/]{0,200}>')
_GLANCE_ROWS = 20
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


@dataclass(frozen=True, slots=True, kw_only=True)
class Worksheet:
    origin: Origin
    header: Sequence[str]
    book: fastexcel.ExcelReader
    index: int
    body: pl.DataFrame
    """The cells under the header, as text."""
    first_column: int
    """How many empty columns, which fastexcel leaves out, stand before `body`."""
    decimal: str | None
    held: int
    """How many of the names asked for are in the header."""

    @property
    def is_table(self) -> bool:
        """Whether it has several columns and some numbers, which a cover sheet has not."""
        cells = (cell for row in self.body.head(_GLANCE_ROWS).rows() for cell in row if cell)
        return sum(map(bool, self.header)) > 1 and any(map(written, cells))

    @property
    def sheets(self) -> tuple[str, ...]:
        return tuple(self.book.sheet_names)

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        body = self.body.slice(0, limit)
        held = sorted(each - self.first_column for each in numbers)
        # As text, fastexcel rounds numbers to nine decimals; so they are read again as numbers.
        with _parsing(self.origin.name):
            sheet = self.book.load_sheet(self.index, header_row=None, skip_rows=0, dtypes="float")
            floats = sheet.to_polars().slice(self.origin.header_row or 0, limit)
        return Cells(
            typed={each + self.first_column: floats.to_series(each) for each in held},
            text={each: body.to_series(each - self.first_column) for each in numbers | labels},
            habit=habit_of(self.decimal),
            whole_rows=body.lazy,
        )


def open_workbook(
    content: Content, name: str, is_zip: bool, names: Sequence[str], options: Options
) -> Worksheet:
    """The sheet asked for; else the first that holds the named columns, or the most of them."""
    data = decoding.in_memory(content)
    with _parsing(name):
        origin = Origin(name=name, format=_zip_format(data, name) if is_zip else "xls")
        if not is_zip and _ENCRYPTED in data:
            raise InputError(f"Cannot read {name}: it has a password. Save a copy without one.")
        book = fastexcel.read_excel(data)
        tried = []
        for sheet in _sheets(book, origin, names, options):
            if sheet.held == len(names) and (len(sheet.body) if names else sheet.is_table):
                return sheet
            tried.append(sheet)
    if not tried:
        which = "it" if options.sheet is None else f"sheet {quoted(options.sheet)}"
        raise InputError(f"Cannot read {name}: {which} is empty. {_sheet_advice(book)}")
    return max(tried, key=lambda sheet: (sheet.held, sheet.is_table))


def _sheets(
    book: fastexcel.ExcelReader, origin: Origin, names: Sequence[str], options: Options
) -> Iterator[Worksheet]:
    is_chosen = options.sheet is not None
    indexes = [_chosen(book, options.sheet)] if is_chosen else range(len(book.sheet_names))
    for index in indexes:
        # Without skip_rows=0, leading empty rows vanish and every row number is off.
        sheet = book.load_sheet(index, header_row=None, skip_rows=0, dtypes="string")
        if not sheet.width or (sheet.visible != "visible" and not is_chosen):
            continue
        text = sheet.to_polars()
        rows = text.head(limits.ROWS_ABOVE_HEADER + 2).fill_null("").rows()
        at, header, held = find_header(rows, names)
        first_column = sheet.selected_columns[0].absolute_index
        yield Worksheet(
            origin=replace(origin, sheet=sheet.name, header_row=at + 1),
            header=[*[""] * first_column, *header],
            book=book,
            index=index,
            body=text.slice(at + 1),
            first_column=first_column,
            decimal=options.decimal,
            held=held,
        )


def _chosen(book: fastexcel.ExcelReader, sheet: object) -> int:
    """A name comes before a number: a sheet may be called 2024."""
    asked, sheets = str(sheet), book.sheet_names
    keys = [name_key(each) for each in sheets]
    numbers = [str(number + 1) for number in range(len(sheets))]
    for wanted, spellings in ((asked, sheets), (name_key(asked), keys), (asked, numbers)):
        if wanted in spellings:
            return spellings.index(wanted)
    offer = nearest(name_key(asked), dict(zip(keys, sheets, strict=True)))
    raise InputError(f"There is no sheet {quoted(asked)}.{offer} {_sheet_advice(book)}")


def _sheet_advice(book: fastexcel.ExcelReader) -> str:
    return f"--sheet takes a number from 1, or {listed([*map(quoted, book.sheet_names)])}."


def _zip_format(data: bytes, name: str) -> Format:
    """Tell xlsx from ods, and refuse what would not fit in memory."""
    with zipfile.ZipFile(decoding.stream(data)) as archive:
        parts = archive.namelist()
        if "content.xml" not in parts and not any(part.startswith("xl/") for part in parts):
            raise InputError(f"Cannot read {name}: it is a zip file but no workbook. Unpack it.")
        size = sum(part.file_size for part in archive.infolist())
        if size > limits.WORKBOOK_BYTES:
            raise InputError(
                f"Cannot read {name}: it unpacks to {size >> 20:,} MiB, and the limit is "
                f"{limits.WORKBOOK_BYTES >> 20:,} MiB. Save the sheet as CSV."
            )
        for part in parts:
            if part.startswith("xl/worksheets/"):
                with archive.open(part) as xml:
                    _check_extent(xml, name)
    return "ods" if "content.xml" in parts else "xlsx"


def _check_extent(xml: IO[bytes], name: str) -> None:
    """The parser allocates the rectangle around a sheet's cells, and aborts if it cannot."""
    height, columns, block = 0, {b"Z"}, b""
    while more := xml.read(2**22):
        block = block[-256:] + more
        height = max([height, *map(int, _ROW.findall(block))])
        columns.update(_FAR_COLUMN.findall(block))
    last = max(columns, key=lambda letters: (len(letters), letters))
    width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(last[::-1]))
    if width * height > limits.SHEET_CELLS:
        raise InputError(
            f"Cannot read {name}: a sheet reaches cell {last.decode()}{height}, past the limit of "
            f"{limits.SHEET_CELLS:,} cells. Delete the stray cells, or save it as CSV."
        )


def _parsing(name: str) -> AbstractContextManager[None]:
    failures = (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
    return parsing(name, "a workbook", *failures)
