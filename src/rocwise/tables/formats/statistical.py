"""The files of SPSS, Stata and SAS, through pyreadstat. Declared missing codes come as blanks."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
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
    try:
        import pyreadstat
    except ImportError:
        advice = Message('{program} files need pyreadstat. Run: pip install "rocwise[spss]"')
        raise unreadable(name, advice.of(program=kind.program)) from None
    named = {"encoding": options.encoding} if options.encoding and kind.reader != "read_por" else {}

    def read(**arguments: Any) -> Any:
        with _reading(name, kind):
            file = content if isinstance(content, Path) else io.BytesIO(content)
            return getattr(pyreadstat, kind.reader)(
                file, output_format="polars", **named, **arguments
            )

    meta = read(metadataonly=True)[1]
    header = meta.column_names

    def fetch(wanted: list[int], limit: int | None) -> list[pl.Series]:
        keys = [header[at] for at in wanted]
        table = read(usecols=keys, row_limit=limit or 0)[0]
        return [table.get_column(key) for key in keys]

    labels = meta.variable_value_labels
    if kind.format == "sas" and (catalogue := _catalogue_beside(content)):
        with _reading(str(catalogue), kind):
            formats = pyreadstat.read_sas7bcat(catalogue, output_format="dict", **named)[
                1
            ].value_labels
        formats = {_FORMAT_WIDTH.sub("", own): each for own, each in formats.items()}
        used = meta.variable_to_label.items()
        labels = {key: formats.get(_FORMAT_WIDTH.sub("", own)) for key, own in used}
    return Labelled(
        fetch,
        origin=Origin(name=name, format=kind.format),
        header=header,
        value_labels={
            at: {label_key(code): text for code, text in labels[key].items() if text.strip()}
            for at, key in enumerate(header)
            if labels.get(key)
        },
    )


def _catalogue_beside(content: Content) -> Path | None:
    """SAS keeps its value labels in a file of their own."""
    if not isinstance(content, Path):
        return None
    usual = (content.with_suffix(".sas7bcat"), content.with_name("formats.sas7bcat"))
    return next(filter(Path.is_file, usual), None)


@contextmanager
def _reading(name: str, kind: Kind) -> Iterator[None]:
    import pyreadstat

    with parsing(
        name, kind.program, pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError
    ):
        try:
            yield
        except (UnicodeError, pyreadstat.ReadstatError) as error:
            if not isinstance(error, UnicodeError) and not re.search(
                "encoding|character set", str(error)
            ):
                raise
            raise InputError(
                "Cannot read the text in {source}: it is in another encoding. Give {@encoding:=}, "
                "such as cp932 or cp1252.",
                source=called(name),
            ) from error
