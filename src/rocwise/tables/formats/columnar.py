"""Sources whose columns come with names and types: Parquet, Arrow, JSON Lines and data frames."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.names import Named
from rocwise.engine.inputs.values import has_index
from rocwise.errors import InputError
from rocwise.message import Listed, Message
from rocwise.tables.formats import decoding
from rocwise.tables.formats.parquet_parts import header_of, joined, scan_part
from rocwise.tables.formats.paths import expanded
from rocwise.tables.grid import A_TABLE, Cells, Content, Grid, Place, fits_float, parsing
from rocwise.tables.limits import check_columns
from rocwise.tables.results import Origin
from rocwise.tables.spelling import quoted

_JSON_LINES = Message("JSON Lines (one object a line)")
_FRAME = Origin(name="the data frame", format="frame")
_SAMPLE_LINES = 1_000
# Python's json module writes these bare, which is not JSON, and Polars refuses.
_NOT_FINITE = re.compile(rb'":(?<!\\":) ?(NaN|-?Infinity)(?= ?[,}])')


@dataclass(frozen=True)
class Columnar(Grid):
    fetch: Callable[[list[int], int | None], Iterable[pl.Series]]
    files: Sequence[Content] = ()

    def __post_init__(self) -> None:
        check_columns(len(self.header), self.origin.name)

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        wanted = sorted(numbers | labels)
        typed, text, grades = {}, {}, {}
        for position, named in zip(wanted, self.fetch(wanted, limit), strict=True):
            # Polars would take a name such as "^a$" for a pattern.
            column = named.alias("")
            if isinstance(column.dtype, pl.Enum):
                grades[position] = column.dtype.categories.to_list()
            elif column.dtype == pl.Categorical and position not in labels:
                grades[position] = self._stored_order(self.header[position])
            if column.dtype in (pl.String, pl.Categorical, pl.Enum, pl.Null):
                text[position] = column.cast(pl.String)
            else:
                typed[position] = column
        return Cells(typed=typed, text=text, grades=grades)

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
    return _scanned(lambda: pl.scan_parquet(content, glob=False), origin, "Parquet", content)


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

    return _scanned(scan, Origin(name=name, format="arrow"), "Arrow", content)


@dataclass(frozen=True)
class JsonLines(Grid):
    content: Content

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

    def _parsed(self, source: BinaryIO | bytes, floats: set[int]) -> Columnar:
        """Declared, because a type guessed from the first lines would blank a later "<0.01"."""
        schema = {
            key: pl.Float64 if at in floats else pl.String for at, key in enumerate(self.header)
        }
        return _scanned(lambda: pl.scan_ndjson(source, schema=schema), self.origin, "JSON Lines")


def open_json_lines(content: Content, head: str, origin: Origin) -> JsonLines:
    with parsing(origin.name, _JSON_LINES, ValueError, TypeError):
        lines = head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
        keys = [key for line in lines if line.strip() for key in dict(json.loads(line))]
    header = list(dict.fromkeys(keys))
    check_columns(len(header), origin.name)
    return JsonLines(content, origin=origin, header=header)


def _scanned(
    scan: Callable[[], pl.LazyFrame], origin: Origin, kind: str | Message, *files: Content
) -> Columnar:
    with parsing(origin.name, kind):
        table = scan()
        header = table.collect_schema().names()

    def fetch(wanted: list[int], limit: int | None) -> pl.DataFrame:
        with parsing(origin.name, kind):
            return table.select(pl.nth(wanted)).slice(0, limit).collect()

    return Columnar(fetch, files, origin=origin, header=header)


def open_frame(frame: Any) -> Columnar:
    """A data frame of any library that narwhals knows, or a mapping of names to columns."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return _scanned(frame.lazy, _FRAME, A_TABLE)
    if not isinstance(frame, Mapping):
        frame = _narwhals_frame(frame)
    keys = list(frame if isinstance(frame, Mapping) else frame.columns)

    def column(key: Any) -> Any:
        return frame[key] if isinstance(frame, Mapping) else frame.get_column(key).to_native()

    def fetch(wanted: list[int], limit: int | None) -> list[pl.Series]:
        columns = _aligned({keys[each]: column(keys[each]) for each in wanted})
        return [each.slice(0, limit) for each in columns]

    return Columnar(fetch, origin=_FRAME, header=[str(key) for key in keys])


def _narwhals_frame(frame: Any) -> Any:
    import narwhals as nw

    try:
        return nw.from_native(frame, eager_only=True)
    except nw.exceptions.DuplicateError as error:
        raise InputError(
            "The data frame has duplicate headers. Rename one. {cause}", cause=error
        ) from error
    except TypeError as error:
        raise InputError(
            "Cannot read a table from a {kind}. Give a path, a pandas, Polars or Arrow data frame, "
            "or a dict of columns; rocwise.distributed takes Dask and Spark.",
            kind=type(frame).__name__,
        ) from error


def _aligned(given: Mapping[Any, Any]) -> list[pl.Series]:
    columns = {n: _series(values, Named(Place(_FRAME, n).title)) for n, values in given.items()}
    if len({len(each) for each in columns.values()}) > 1:
        has = Message("{column} has {n:,}")
        raise InputError(
            "The columns differ in length: {lengths}. Give a value for each row.",
            lengths=Listed([has.of(column=quoted(n), n=len(each)) for n, each in columns.items()]),
        )
    indexes = [values.index for values in given.values() if has_index(values)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError("The Series have different indexes. Join them in one DataFrame first.")
    return list(columns.values())


def _series(data: Any, name: str) -> pl.Series:
    """One column in Polars; as text unless it is all numbers, so 0.3 may stand beside "<0.1"."""
    column = read_column(data, name)
    values = column.values if column.categories is None else column.categories
    if column.ordered and (numbers := read_column(values, name)).categories is None:
        values = numbers.values
    if values.dtype.kind in "biuf" and values.dtype.itemsize <= 8:
        series = pl.Series(values)
    else:
        values = np.datetime_as_string(values, "auto") if values.dtype.kind == "M" else values
        series = pl.Series([str(each) for each in values], dtype=pl.String)
    if column.ordered and not (series.dtype != pl.String and series.is_sorted()):
        names = series.cast(pl.String)
        series = names.cast(pl.Enum(names.unique(maintain_order=True)))
    if column.categories is not None:
        series = series.gather(column.values)
    return series if column.missing is None else series.set(pl.Series(column.missing), None)
