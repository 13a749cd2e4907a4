"""Sources whose columns come with names and types: Parquet, Arrow and JSON."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import polars as pl

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.formats import decoding
from rocwise.tables.formats.parquet_parts import header_of, joined, scan_part
from rocwise.tables.formats.paths import expanded
from rocwise.tables.grid import (
    Cells,
    Content,
    Grid,
    fits_float,
    parsing,
    unreadable,
)
from rocwise.tables.limits import check_columns
from rocwise.tables.results import Origin

_JSON_LINES = Message("JSON Lines (one object a line)")
_JSON_ARRAY = Message("a JSON array of records")
_NO_RECORDS = Message(
    "its JSON is one object, not records. Save an array with an object for each row, as pandas "
    'does with orient="records"'
)
_NEXT_RECORD = re.compile(r"\s*,?\s*(?=\{)")
_SAMPLE_RECORDS = 1_000
# Python's json module writes these bare, which is not JSON, and Polars refuses.
_NOT_FINITE = re.compile(rb'":(?<!\\":) ?(NaN|-?Infinity)(?=\s*[,}])')


@dataclass(frozen=True)
class Columnar(Grid):
    fetch: Callable[[list[int], int | None], Iterable[pl.Series]]
    files: Sequence[Content] = ()
    is_categorical: Callable[[int], bool] | None = None
    """Whether a column was so at its source, as Polars has no categories of numbers."""

    def __post_init__(self) -> None:
        check_columns(len(self.header), self.origin.name)

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        wanted = sorted(numbers | labels)
        typed, text, grades, categorical = {}, {}, {}, set()
        for position, named in zip(wanted, self.fetch(wanted, limit), strict=True):
            # Polars would take a name such as "^a$" for a pattern.
            column = named.alias("")
            if isinstance(column.dtype, pl.Enum):
                grades[position] = column.dtype.categories.to_list()
            elif column.dtype == pl.Categorical and position not in labels:
                grades[position] = self._stored_order(self.header[position])
            was_so = self.is_categorical is not None and self.is_categorical(position)
            if was_so or column.dtype in (pl.Categorical, pl.Enum):
                categorical.add(position)
            if column.dtype in (pl.String, pl.Categorical, pl.Enum, pl.Null):
                text[position] = column.cast(pl.String)
            else:
                typed[position] = column
        return Cells(typed=typed, text=text, grades=grades, categorical=frozenset(categorical))

    def _stored_order(self, column: str) -> list[str]:
        """The order of categories, which Polars does not keep, if all the files declare one."""
        if not self.files or find_spec("pyarrow") is None:
            return []
        orders = {order for file in self.files for order in _orders(file, column, self.origin.name)}
        return list(orders.pop()) if len(orders) == 1 else []


def _orders(content: Content, column: str, name: str) -> set[tuple[str, ...]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with parsing(name, "Arrow", pa.ArrowException), decoding.stream(content) as file:
        start = file.read(4)
        file.seek(0)
        if start == b"PAR1":
            table = pq.ParquetFile(file).read([column])
        else:
            table = (pa.ipc.open_file if start == b"ARRO" else pa.ipc.open_stream)(file).read_all()
    chunks = table[column].chunks if column in table.column_names else []
    return {
        tuple(map(str, chunk.dictionary.to_pylist())) if getattr(chunk.type, "ordered", 0) else ()
        for chunk in chunks
        if len(chunk)
    }


def open_parquet(content: Content, name: str) -> Columnar:
    origin = Origin(name=name, format="parquet")
    return scanned(lambda: pl.scan_parquet(content, glob=False), origin, "Parquet", content)


def open_parquet_files(files: Sequence[Path], name: str) -> Columnar:
    named = expanded(name).absolute()
    parts = [scan_part(file, named) for file in files]
    header = header_of(parts)

    def fetch(wanted: list[int], limit: int | None) -> pl.DataFrame:
        with parsing(name, "Parquet"):
            # A look at the first rows takes in columns that nobody has asked for.
            table = joined(parts, [header[each] for each in wanted], lenient=limit is not None)
            return table.slice(0, limit).collect()

    return Columnar(fetch, files, origin=Origin(name=name, format="parquet"), header=header)


def open_arrow(content: Content, name: str, is_stream: bool) -> Columnar:
    def scan() -> pl.LazyFrame:
        return pl.read_ipc_stream(content).lazy() if is_stream else pl.scan_ipc(content, glob=False)

    return scanned(scan, Origin(name=name, format="arrow"), "Arrow", content)


@dataclass(frozen=True)
class JsonRecords(Grid):
    """One object a line, or an array of them."""

    content: Content
    nested: frozenset[str]
    """The keys that hold lists or objects."""

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        # A stream, because Polars would take a path for a glob.
        with suppress(InputError), decoding.stream(self.content) as file:
            cells = self._parsed(file, numbers - labels).cells(numbers, labels, limit)
            if all(map(fits_float, cells.typed.values())):
                return cells
        source = decoding.in_memory(self.content).removeprefix(codecs.BOM_UTF8)
        if b"NaN" in source or b"Infinity" in source:
            source = _NOT_FINITE.sub(rb'":"\1"', source)
        return self._parsed(source, set()).cells(numbers, labels, limit)

    def _parsed(self, source: Any, floats: set[int]) -> Columnar:
        """Declared, because a type guessed from the first records would blank a later "<0.01"."""
        schema = {
            key: pl.Float64 if at in floats else pl.String for at, key in enumerate(self.header)
        }
        if self.origin.format == "jsonl":
            return scanned(lambda: pl.scan_ndjson(source, schema=schema), self.origin, "JSON Lines")

        def fetch(at: list[int], limit: int | None) -> list[pl.Series]:
            keys = [self.header[each] for each in at]
            flat = {key: schema[key] for key in keys if key not in self.nested}
            with parsing(self.origin.name, _JSON_ARRAY):
                table = pl.read_json(source, schema=flat or {keys[0] + "_": pl.String})
            lists = pl.repeat([], len(table), eager=True)
            return [(table[key] if key in flat else lists).slice(0, limit) for key in keys]

        return Columnar(fetch, origin=self.origin, header=self.header)


def open_json(content: Content, head: str, origin: Origin) -> JsonRecords:
    """The columns are the keys of the first records."""
    is_array = head.lstrip().startswith("[")
    # It may be too long to parse, as the head then stops in the middle of it.
    is_one_object = not is_array and ("\n" not in head.strip() or re.match(r"\s*\{\s*\n", head))
    if is_one_object and re.search(r'"\s*:\s*[\[{]', head):
        raise unreadable(origin.name, _NO_RECORDS)
    with parsing(origin.name, _JSON_ARRAY if is_array else _JSON_LINES, ValueError, TypeError):
        first = _first_of_array(head) if is_array else _first_lines(head)
        records = [dict(each) for each in first]
    header = list(dict.fromkeys(key for record in records for key in record))
    check_columns(len(header), origin.name)
    nested = {k for record in records for k, v in record.items() if isinstance(v, dict | list)}
    origin = replace(origin, format="json" if is_array else "jsonl")
    return JsonRecords(content, frozenset(nested), origin=origin, header=header)


def _first_lines(head: str) -> list[Any]:
    lines = head.split("\n", _SAMPLE_RECORDS)[:_SAMPLE_RECORDS]
    if lines[0].strip() == "{":
        return [json.loads(head)]
    return [json.loads(line) for line in lines if line.strip()]


def _first_of_array(head: str) -> list[Any]:
    """`head` may end in the middle of a record. Any damage is for the parser to report."""
    records: list[Any] = []
    decoder, at = json.JSONDecoder(), head.index("[") + 1
    while len(records) < _SAMPLE_RECORDS and (start := _NEXT_RECORD.match(head, at)):
        try:
            record, at = decoder.raw_decode(head, start.end())
        except ValueError:
            if records:
                break
            raise
        records.append(record)
    return records


def scanned(
    scan: Callable[[], pl.LazyFrame], origin: Origin, kind: str | Message, *files: Content
) -> Columnar:
    with parsing(origin.name, kind):
        table = scan()
        header = table.collect_schema().names()

    def fetch(wanted: list[int], limit: int | None) -> pl.DataFrame:
        with parsing(origin.name, kind):
            return table.select(pl.nth(wanted)).slice(0, limit).collect()

    return Columnar(fetch, files, origin=origin, header=header)
