"""Which format a source is in. Its first bytes decide, since names are often wrong."""

import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from rocwise.errors import InputError
from rocwise.tables import columnar, decoding, limits
from rocwise.tables.cells import Content, Grid, parsing
from rocwise.tables.delimited import open_delimited
from rocwise.tables.paths import parquet_files
from rocwise.tables.results import Origin
from rocwise.tables.wanted import Options

_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PARQUET = b"PAR1"
_ARROW_FILE = b"ARROW1\0"
_ARROW_STREAM = b"\xff\xff\xff\xff"
# How text starts that would otherwise be taken for a CSV file with the wrong columns.
_NOT_TABLES = {
    r"\s*\Z": "it is empty",
    r"\s*\[\s*[{\[]": "it is a JSON array. Save it as JSON Lines or CSV",
    r'\s*(?:(?:#|//).*\s+)++\{\s*"': "JSON Lines cannot hold comments. Delete those at its top",
    r"(?i)\s*<(?:!doctype|!--|\?xml|html|head|body|meta|table)[\s>]": (
        "it is HTML or XML, as a web page or its export is. If it shows a table, open it in a "
        "spreadsheet and save that as xlsx or CSV"
    ),
}


def open_grid(source: object, names: Sequence[str], options: Options) -> Grid:
    """Open `source` at the header that holds `names`, or at the likeliest one."""
    grid: Grid
    if isinstance(source, str | os.PathLike):
        try:
            grid = _open_path(source, names, options)
        except OSError as error:
            raise InputError(f"Cannot open {source}: {error.strerror}.") from error
    else:
        grid = columnar.open_frame(source, options.decimal)
    if options.sheet is not None and grid.origin.sheet is None:
        raise InputError(f"There are no sheets in {grid.origin.name}. Leave out --sheet.")
    return grid


def _open_path(source: str | os.PathLike[str], names: Sequence[str], options: Options) -> Grid:
    if source == "-":
        if sys.stdin is None:
            raise InputError("Standard input is closed. Pipe a table into it, or name a file.")
        return _open_content(sys.stdin.buffer.read(), "standard input", names, options)
    name = os.fspath(source)
    files = parquet_files(name)
    if len(files) > 1 or Path(name).expanduser().is_dir():
        if other := next((each for each in files if not _starts(each, _PARQUET)), None):
            raise InputError(
                f"Only Parquet files can be read together, and {other} is not one. Name one file."
            )
        return columnar.open_parquet_files(files, name, options.decimal)
    file = files[0]
    if not file.is_file() and not file.is_fifo():
        raise InputError(f"Cannot read {name}: it is not a file.")
    # A pipe can be read only once.
    return _open_content(file.read_bytes() if file.is_fifo() else file, name, names, options)


def _open_content(content: Content, name: str, names: Sequence[str], options: Options) -> Grid:
    if _starts(content, _GZIP):
        content = _unpacked(decoding.in_memory(content), name)
    if _starts(content, _PARQUET) and not _is_header(content):
        return columnar.open_parquet(content, name, options.decimal)
    if _starts(content, _ARROW_FILE, _ARROW_STREAM):
        return columnar.open_arrow(content, name, _starts(content, _ARROW_STREAM), options.decimal)
    if _starts(content, _ZIP, _OLD_OFFICE):
        from rocwise.tables.workbooks import open_workbook

        return open_workbook(content, name, _starts(content, _ZIP), names, options)
    return _open_text(content, name, names, options)


def _open_text(content: Content, name: str, names: Sequence[str], options: Options) -> Grid:
    content, encoding = decoding.as_utf8(content, name, options.encoding)
    head = decoding.head(content, name)
    for start, finding in _NOT_TABLES.items():
        if re.match(start, head):
            raise InputError(f"Cannot read {name}: {finding}.")
    if re.match(r'\s*\{\s*"', head):
        origin = Origin(name=name, format="jsonl", encoding=encoding)
        return columnar.open_json_lines(content, head, origin, options.decimal)
    origin = Origin(name=name, format="csv", encoding=encoding)
    return open_delimited(content, head, origin, names, options)


def _starts(content: Content, *signatures: bytes) -> bool:
    with decoding.stream(content) as file:
        return file.read(8).startswith(signatures)


def _is_header(content: Content) -> bool:
    """PAR1 is also a protein, and so may well name the first column of a CSV file."""
    with decoding.stream(content) as file:
        return re.fullmatch(rb"[\t\r\n -~]{12}", file.read(12)) is not None


def _unpacked(packed: bytes, name: str) -> bytes:
    import gzip
    import zlib

    limit = max(limits.GZIP_BYTES, limits.GZIP_RATIO * len(packed))
    unpacked = io.BytesIO()
    with parsing(name, "gzip", EOFError, zlib.error), gzip.open(io.BytesIO(packed)) as file:
        while block := file.read(2**22):
            unpacked.write(block)
            if unpacked.tell() > limit:
                raise InputError(
                    f"Cannot read {name}: it unpacks to more than {limits.GZIP_RATIO} times its "
                    "size, which is the limit. If that is right, unpack it first."
                )
    return unpacked.getvalue()
