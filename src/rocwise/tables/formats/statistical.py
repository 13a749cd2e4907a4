"""The files of SPSS, Stata and SAS, through pyreadstat. Declared missing codes come as blanks."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.formats.columnar import Columnar
from rocwise.tables.grid import Cells, Content, Place, parsing, unreadable
from rocwise.tables.results import Format, Origin
from rocwise.tables.spelling import called, label_key
from rocwise.tables.wanted import Options

SIGNED_BYTES = 512
_CARD = 80
_ABOUT_TEXT = re.compile("encoding|character set")
_FORMAT_WIDTH = re.compile(r"\d*\.?\d*$")


class Kind(NamedTuple):
    """How a file starts, and which of pyreadstat's functions reads it."""

    signature: bytes
    format: Format
    program: str
    reader: str


_KINDS = (
    Kind(rb"\$FL[23]@\(#\)", "spss", "SPSS", "read_sav"),
    Kind(rb"(?s).{40}ASCII SPSS PORT FILE", "spss", "SPSS", "read_por"),
    Kind(rb"<stata_dta>|[\x68\x69\x6c\x6e-\x73][\x01\x02]\x01\0", "stata", "Stata", "read_dta"),
    Kind(rb"\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf", "sas", "SAS", "read_sas7bdat"),
    Kind(rb"HEADER RECORD\*{7}LIB", "sas", "SAS", "read_xport"),
)


@dataclass(frozen=True, kw_only=True)
class Labelled(Columnar):
    """A column of codes shows its value labels, unless it is asked for as numbers."""

    value_labels: Mapping[int, Mapping[str, str]]

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        cells = super().cells(numbers, labels, limit)
        shown = {at: self._shown(cells.column(at), at) for at in labels if at in self.value_labels}
        typed = {at: each for at, each in cells.typed.items() if at in numbers or at not in shown}
        return replace(cells, typed=typed, text={**cells.text, **shown})

    def place(self, name: str, position: int) -> Place:
        labels = self.value_labels.get(position, {})
        return replace(super().place(name, position), value_labels=labels)

    def _shown(self, column: pl.Series, position: int) -> pl.Series:
        """A code that has no label stands for itself."""
        codes = column.unique().drop_nulls()
        labels = self.value_labels[position]
        keys = [label_key(code) for code in codes]
        shown = [
            labels.get(key, key if codes.dtype.is_numeric() else code)
            for key, code in zip(keys, codes, strict=True)
        ]
        return column.replace_strict(codes, pl.Series(shown, dtype=pl.String), default=None)


def kind_of(start: bytes) -> Kind | None:
    return next((kind for kind in _KINDS if re.match(kind.signature, start)), None)


def open_statistical(content: Content, name: str, kind: Kind, options: Options) -> Labelled:
    if find_spec("pyreadstat") is None:
        advice = Message("{program} files need pyreadstat. Run: pip install pyreadstat")
        raise unreadable(name, advice.of(program=kind.program))
    read = partial(_read, content, name, kind, options)
    meta = read(metadataonly=True)[1]
    header, labels = meta.column_names, meta.variable_value_labels
    if kind.format == "sas" and (catalogue := _catalogue_beside(content)):
        found = _read(catalogue, str(catalogue), kind._replace(reader="read_sas7bcat"), options)[1]
        formats = {_FORMAT_WIDTH.sub("", own): each for own, each in found.value_labels.items()}
        used = meta.variable_to_label.items()
        labels = {key: formats.get(_FORMAT_WIDTH.sub("", own)) for key, own in used}

    def fetch(wanted: list[int], limit: int | None) -> list[pl.Series]:
        keys = [header[at] for at in wanted]
        return [*map(read(usecols=keys, row_limit=limit or 0)[0].get_column, keys)]

    value_labels = {
        at: {label_key(code): text for code, text in labels[key].items() if text.strip()}
        for at, key in enumerate(header)
        if labels.get(key)
    }
    origin = Origin(name=name, format=kind.format)
    return Labelled(fetch, origin=origin, header=header, value_labels=value_labels)


def _catalogue_beside(content: Content) -> Path | None:
    """SAS keeps its value labels in a file of their own."""
    if not isinstance(content, Path):
        return None
    usual = (content.with_suffix(".sas7bcat"), content.with_name("formats.sas7bcat"))
    return next(filter(Path.is_file, usual), None)


def _read(content: Content, name: str, kind: Kind, options: Options, **arguments: Any) -> Any:
    """The columns as a Polars frame, and what the file declares."""
    import pyreadstat
    from pyreadstat import PyreadstatError, ReadstatError

    if options.encoding and kind.reader != "read_por":
        arguments["encoding"] = options.encoding
    with parsing(name, kind.program, ReadstatError, PyreadstatError, OverflowError):
        size = len(content) if isinstance(content, bytes) else content.stat().st_size
        # A transport file does not say how many rows it has, so only its length can show a cut.
        if kind.reader == "read_xport" and size % _CARD:
            raise ReadstatError("Incomplete record")
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        try:
            return getattr(pyreadstat, kind.reader)(file, output_format="polars", **arguments)
        except (UnicodeError, ReadstatError) as error:
            if isinstance(error, ReadstatError) and not _ABOUT_TEXT.search(str(error)):
                raise
            raise InputError(
                "Cannot read the text in {source}: it is in another encoding. Give {@encoding:=}, "
                "such as cp932 or cp1252.",
                source=called(name),
            ) from error
