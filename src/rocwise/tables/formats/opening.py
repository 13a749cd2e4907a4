"""Which format a source is in. Its first bytes decide, since names are often wrong."""

import io
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from rocwise.engine.forks import claim_polars
from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.tables import limits
from rocwise.tables.cells.notation import Habit
from rocwise.tables.formats import columnar, decoding, frames, statistical
from rocwise.tables.formats.delimited import open_delimited
from rocwise.tables.formats.paths import expanded, parquet_files
from rocwise.tables.grid import Content, Grid, parsing, unreadable
from rocwise.tables.results import FORMATS_OF_ROWS, Origin
from rocwise.tables.spelling import called
from rocwise.tables.wanted import Options

_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PARQUET = b"PAR1"
_ARROW_FILE = b"ARROW1\0"
_ARROW_STREAM = b"\xff\xff\xff\xff"
# How text starts that would otherwise be taken for a CSV file with the wrong columns.
_NOT_TABLES = {
    r"\s*\Z": Message("it is empty"),
    r"\s*\[\s*(?:[\[\]]|[-\d.]+\s*,)": Message(
        "its JSON array holds no records. Save an object for each row, with the columns as keys"
    ),
    r'\s*(?:(?:#|//|```).*\s+)++(?:\[\s*)?\{\s*"': Message(
        "JSON cannot hold comments. Delete those at its top"
    ),
    r"(?i)\s*<(?:!doctype|!--|\?xml|html|head|body|meta|table)[\s>]": Message(
        "it is HTML or XML, as a web page or its export is. If it shows a table, open it in a "
        "spreadsheet and save that as xlsx or CSV"
    ),
}


class Piped(NamedTuple):
    """A file in memory, which came through a pipe or was uploaded. Its name is only shown."""

    name: str
    content: bytes


def drained(source: object, names: Sequence[str] = ()) -> object:
    """The source in a form that can be opened again and again, at least for these columns."""
    if isinstance(source, str) and source == "-":
        if sys.stdin is None:
            raise InputError("Standard input is closed. Pipe a table into it, or name a file.")
        return Piped("standard input", sys.stdin.buffer.read())
    if isinstance(source, str | os.PathLike):
        with _opening(source):
            if (file := expanded(source)).is_fifo():
                return Piped(os.fspath(source), file.read_bytes())
    elif frames.is_stream(source):
        return frames.collected(source, names)
    return source


def open_grid(source: object, names: Sequence[str], options: Options) -> Grid:
    """Open `source` at the header that holds `names`, or at the likeliest one."""
    if isinstance(source, Grid):
        return source
    claim_polars()
    source = drained(source, names)
    if isinstance(source, Piped):
        grid = _open_content(source.content, source.name, names, options)
    elif isinstance(source, str | os.PathLike):
        with _opening(source):
            grid = _open_path(os.fspath(source), names, options)
    else:
        grid = frames.open_frame(source, names)
    origin, name = grid.origin, called(grid.origin.name)
    if options.sheet is not None and origin.sheet is None:
        raise InputError("There are no sheets in {source}. Leave out {@sheet:=}.", source=name)
    if not options.finds_header and origin.format not in FORMATS_OF_ROWS:
        raise InputError(
            "The columns of {source} carry their names. Leave out {option:=}.",
            source=name,
            option=Argument("no_header" if options.no_header else "header_row"),
        )
    if options.decimal is not None:
        grid = replace(grid, habit=Habit(options.decimal, options.decimal, is_declared=True))
    return replace(grid, origin=replace(origin, missing_codes=options.codes))


@contextmanager
def _opening(source: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror
        raise InputError("Cannot open {path}: {cause}.", path=source, cause=cause) from error


def _open_path(name: str, names: Sequence[str], options: Options) -> Grid:
    files = parquet_files(name)
    if len(files) > 1 or expanded(name).is_dir():
        if other := next((each for each in files if not _start(each).startswith(_PARQUET)), None):
            raise InputError(
                "Only Parquet files can be read together, and {path} is not one. Name one file.",
                path=other,
            )
        return columnar.open_parquet_files(files, name)
    if not files[0].is_file():
        raise unreadable(name, Message("it is not a file"))
    return _open_content(files[0], name, names, options)


def _open_content(content: Content, name: str, names: Sequence[str], options: Options) -> Grid:
    if _start(content).startswith(_GZIP):
        content = _unpacked(decoding.in_memory(content), name)
    start = _start(content)
    # PAR1 is also a protein, and so may well name the first column of a CSV file.
    if start.startswith(_PARQUET) and not re.fullmatch(rb"[\t\r\n -~]{12}", start):
        return columnar.open_parquet(content, name)
    if start.startswith((_ARROW_FILE, _ARROW_STREAM)):
        return columnar.open_arrow(content, name, start.startswith(_ARROW_STREAM))
    if kind := statistical.kind_of(_start(content, statistical.SIGNED_BYTES)):
        return statistical.open_statistical(content, name, kind, options)
    if start.startswith((_ZIP, _OLD_OFFICE)):
        from rocwise.tables.formats.workbooks import open_workbook

        return open_workbook(content, name, start.startswith(_ZIP), names, options)
    return _open_text(content, name, names, options)


def _open_text(content: Content, name: str, names: Sequence[str], options: Options) -> Grid:
    content, encoding, is_doubtful = decoding.as_utf8(content, name, options)
    origin = Origin(name=name, format="csv", encoding=encoding, is_encoding_doubtful=is_doubtful)
    head = decoding.head(content, name)
    for start, finding in _NOT_TABLES.items():
        if re.match(start, head):
            raise unreadable(name, finding)
    if re.match(r'\s*(?:\[\s*)?\{\s*"', head):
        return columnar.open_json(content, head, origin)
    return open_delimited(content, head, origin, names, options)


def _start(content: Content, size: int = 12) -> bytes:
    with decoding.stream(content) as file:
        return file.read(size)


def _unpacked(packed: bytes, name: str) -> bytes:
    import gzip
    import zlib

    limit = max(limits.GZIP_BYTES, limits.GZIP_RATIO * len(packed))
    unpacked = io.BytesIO()
    with parsing(name, "gzip", EOFError, zlib.error), gzip.open(io.BytesIO(packed)) as file:
        while block := file.read(2**22):
            unpacked.write(block)
            if unpacked.tell() > limit:
                fault = Message(
                    "it unpacks to more than {n} times its size, which is the limit. If that is "
                    "right, unpack it first"
                )
                raise unreadable(name, fault.of(n=limits.GZIP_RATIO))
    return unpacked.getvalue()
