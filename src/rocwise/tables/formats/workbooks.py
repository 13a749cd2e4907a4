"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import fastexcel
import polars as pl

from rocwise.engine.threads import map_threads, threads_for
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables import limits
from rocwise.tables.cells.notation import written
from rocwise.tables.formats import decoding
from rocwise.tables.formats.packages import checked_package
from rocwise.tables.grid import Cells, Content, Grid, parsing, unreadable
from rocwise.tables.header import find_header
from rocwise.tables.results import Origin
from rocwise.tables.spelling import listed, name_key, nearest, quoted
from rocwise.tables.wanted import Options

_GLANCE_ROWS = 20
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_READINGS: tuple[fastexcel.DType, ...] = ("string", "float")


class _Parsed(NamedTuple):
    """A sheet without its `first` columns, which are empty."""

    text: pl.DataFrame
    floats: Sequence[pl.Series]
    first: int
    is_visible: bool


@dataclass(frozen=True)
class Worksheet(Grid):
    sheets: tuple[str, ...]
    body: pl.DataFrame
    """The cells under the header, as text."""
    floats: Mapping[int, pl.Series]
    """The same as numbers, by column: as text, fastexcel rounds them to nine decimals."""
    held: int
    """How many of the names asked for are in the header."""

    @property
    def is_table(self) -> bool:
        """Whether it has several columns and some numbers, which a cover sheet has not."""
        cells = (cell for row in self.body.head(_GLANCE_ROWS).rows() for cell in row if cell)
        return sum(map(bool, self.header)) > 1 and any(map(written, cells))

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        body = self.body.slice(0, limit)
        text = {each: body.to_series(each) for each in numbers | labels}
        typed = {
            at: _without_stray_flags(self.floats[at].slice(0, limit), text[at])
            for at in sorted(numbers & self.floats.keys())
        }
        return Cells(typed=typed, text=text, whole_rows=body.lazy)


def _without_stray_flags(values: pl.Series, text: pl.Series) -> pl.Series:
    """TRUE and FALSE come as 1 and 0, which is right only in a column of nothing else."""
    is_flag = text.is_in(["true", "false"]).fill_null(False)
    return values.set(is_flag, None) if values.filter(~is_flag).count() else values


def open_workbook(
    content: Content, name: str, is_zip: bool, names: Sequence[str], options: Options
) -> Worksheet:
    """The sheet asked for; else the first that holds the named columns, or the most of them."""
    data = decoding.in_memory(content)
    with _parsing(name):
        data, kind, size = checked_package(data, name) if is_zip else (data, "xls", 0)
        origin = Origin(name=name, format=kind)
        if not is_zip and _ENCRYPTED in data:
            raise unreadable(name, Message("it has a password. Save a copy without one"))
        book = fastexcel.read_excel(data)
        tried, by_name = [], bool(names) and not options.no_header
        for sheet in _sheets(book, partial(_parsed, book, data, size), origin, names, options):
            if sheet.held == len(names) and (len(sheet.body) if by_name else sheet.is_table):
                return sheet
            tried.append(sheet)
    if not tried:
        sheet_name = Message("sheet {name}", name=quoted(options.sheet))
        fault = Message("{which} is empty. {advice}", advice=_sheet_advice(book))
        if options.header_row:
            fault = Message("{which} ends before row {row}. {advice}", **fault.values)
        which = Message.within("workbook", "it") if options.sheet is None else sheet_name
        raise unreadable(name, fault.of(which=which, row=options.header_row))
    return max(tried, key=lambda sheet: (sheet.held, sheet.is_table))


def _parsed(book: fastexcel.ExcelReader, data: bytes, size: int, index: int) -> _Parsed:
    """A sheet as text and as numbers. fastexcel gives a column one way, so it parses twice.

    Both go at once, each with a reader of its own, if two sheets of this `size` are within limits.
    Then each makes the text of every other column, as that is the slower kind.
    """
    work = size if 2 * size <= limits.SHEET_CELLS else 0
    is_shared = threads_for(work) > 1

    def parse(turn: int) -> tuple[pl.DataFrame, int, bool]:
        reader = fastexcel.read_excel(data) if is_shared and turn else book
        dtypes: fastexcel.DType | fastexcel.DTypeMap = _READINGS[turn]
        if is_shared:
            dtypes = {at: _READINGS[(at + turn) % 2] for at in range(limits.COLUMNS)}
        # Without skip_rows=0, leading empty rows vanish and every row number is off.
        sheet = reader.load_sheet(index, header_row=None, skip_rows=0, dtypes=dtypes)
        if not sheet.width:
            return pl.DataFrame(), 0, False
        first = sheet.selected_columns[0].absolute_index
        return sheet.to_polars(), first, sheet.visible == "visible"

    (one, first, is_visible), (other, *_) = map_threads(parse, (0, 1), work)
    pairs = [(a, b) if a.dtype == pl.String else (b, a) for a, b in zip(one, other, strict=True)]
    text = pl.DataFrame([text for text, _ in pairs])
    return _Parsed(text, [floats for _, floats in pairs], first, is_visible)


def _sheets(
    book: fastexcel.ExcelReader,
    parsed: Callable[[int], _Parsed],
    origin: Origin,
    names: Sequence[str],
    options: Options,
) -> Iterator[Worksheet]:
    """Each with its cells from A1 on. Empty sheets are passed over, and hidden ones not chosen."""
    is_chosen = options.sheet is not None
    indexes = [_chosen(book, options.sheet)] if is_chosen else range(len(book.sheet_names))
    for index in indexes:
        text, floats, first, is_visible = parsed(index)
        if not text.width or not (is_visible or is_chosen):
            continue
        blanks = (pl.lit(None, pl.String).alias(str(at)) for at in range(first))
        text = text.select(*blanks, pl.all())
        rows = text.head(options.rows_for_header).fill_null("").rows()
        if header := find_header(rows, names, options):
            yield Worksheet(
                sheets=tuple(book.sheet_names),
                body=text.slice(header.at + 1),
                floats={at: each.slice(header.at + 1) for at, each in enumerate(floats, first)},
                held=header.held,
                origin=header.noted_in(replace(origin, sheet=book.sheet_names[index])),
                header=header.cells,
                above=header.above,
            )


def _chosen(book: fastexcel.ExcelReader, sheet: object) -> int:
    """A name comes before a number: a sheet may be called 2024."""
    asked, sheets = str(sheet), book.sheet_names
    keys = [name_key(each) for each in sheets]
    numbers = [str(number + 1) for number in range(len(sheets))]
    for wanted, spellings in ((asked, sheets), (name_key(asked), keys), (asked, numbers)):
        if wanted in spellings:
            return spellings.index(wanted)
    raise InputError(
        "There is no sheet {name}.{offer} {advice}.",
        name=quoted(asked), offer=nearest(name_key(asked), dict(zip(keys, sheets, strict=True))),
        advice=_sheet_advice(book),
    )  # fmt: skip


def _sheet_advice(book: fastexcel.ExcelReader) -> Message:
    names = listed([*map(quoted, book.sheet_names)])
    return Message("{@sheet} takes a number from 1, or {names}", names=names)


def _parsing(name: str) -> AbstractContextManager[None]:
    failures = (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
    return parsing(name, Message("a workbook"), *failures)
