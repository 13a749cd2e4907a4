"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import fastexcel
import polars as pl

from rocwise.errors import InputError
from rocwise.message import Message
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


@dataclass(frozen=True)
class Worksheet(Grid):
    book: fastexcel.ExcelReader
    index: int
    body: pl.DataFrame
    """The cells under the header, as text."""
    first_column: int
    """How many empty columns, which fastexcel leaves out, stand at the start of `body`."""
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
        text = {each: body.to_series(each) for each in numbers | labels}
        floats = self._floats(sorted(each for each in numbers if each >= self.first_column), limit)
        typed = {at: _without_stray_flags(values, text[at]) for at, values in floats.items()}
        return Cells(typed=typed, text=text, whole_rows=body.lazy)

    def _floats(self, columns: list[int], limit: int | None) -> dict[int, pl.Series]:
        """As text, fastexcel rounds numbers to nine decimals; so they are read again as numbers."""
        if not columns:
            return {}
        with _parsing(self.origin.name):
            sheet = self.book.load_sheet(
                self.index, header_row=None, skip_rows=0, dtypes="float", use_columns=columns
            )
            floats = sheet.to_polars().slice(self.origin.first_row - 1, limit)
        return dict(zip(columns, floats, strict=True))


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
        data, kind = checked_package(data, name) if is_zip else (data, "xls")
        origin = Origin(name=name, format=kind)
        if not is_zip and _ENCRYPTED in data:
            raise unreadable(name, Message("it has a password. Save a copy without one"))
        book = fastexcel.read_excel(data)
        tried, by_name = [], bool(names) and not options.no_header
        for sheet in _sheets(book, origin, names, options):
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


def _sheets(
    book: fastexcel.ExcelReader, origin: Origin, names: Sequence[str], options: Options
) -> Iterator[Worksheet]:
    """Each with its cells from A1 on. Empty sheets are passed over, and hidden ones not chosen."""
    is_chosen = options.sheet is not None
    indexes = [_chosen(book, options.sheet)] if is_chosen else range(len(book.sheet_names))
    for index in indexes:
        # Without skip_rows=0, leading empty rows vanish and every row number is off.
        sheet = book.load_sheet(index, header_row=None, skip_rows=0, dtypes="string")
        if not sheet.width or (sheet.visible != "visible" and not is_chosen):
            continue
        first = sheet.selected_columns[0].absolute_index
        blanks = (pl.lit(None, pl.String).alias(str(at)) for at in range(first))
        text = sheet.to_polars().select(*blanks, pl.all())
        rows = text.head(options.rows_for_header).fill_null("").rows()
        if header := find_header(rows, names, options):
            yield Worksheet(
                book=book,
                index=index,
                body=text.slice(header.at + 1),
                first_column=first,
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
