"""Parquet files beyond memory, on Dask."""

import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from rocwise.distributed import ranges
from rocwise.distributed.passes import Cluster
from rocwise.distributed.reading.table import Source, check_numeric, no_rows
from rocwise.distributed.session import dask_client
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.formats.parquet_parts import header_of, joined, scan_part
from rocwise.tables.formats.paths import expanded, parquet_files
from rocwise.tables.grid import parsing
from rocwise.tables.header import role_positions
from rocwise.tables.results import Origin
from rocwise.tables.wanted import Roles


class _Span(NamedTuple):
    """Consecutive rows of one file."""

    file: Path
    start: int
    rows: int


@dataclass(frozen=True)
class _Source:
    """The columns asked for: for each, its name in the files and the type that they share."""

    origin: Origin
    named: Path
    columns: Mapping[str, tuple[str, Any]]

    def load(self, chunk: Any, names: Sequence[str]) -> dict[str, pl.Series]:
        stored, dtypes = zip(*(self.columns[name] for name in names), strict=True)
        typed, tables = [pl.nth(at).cast(dtype) for at, dtype in enumerate(dtypes)], []
        for file, start, rows in _spans(chunk):
            part = scan_part(file, self.named).slice(start, rows)
            with parsing(str(file), "Parquet"):
                tables.append(joined([part], stored).select(typed).collect())
        return dict(zip(names, pl.concat(tables), strict=True))

    def place_of(self, chunk: Any) -> Message:
        first = _spans(chunk)[0]
        rows = Message("the complete rows from row {row:,} of {path} on")
        return rows.of(row=first.start + 1, path=first.file)


@contextmanager
def open_files(
    source: str | os.PathLike[str], roles: Roles, scheduler: str | None
) -> Iterator[tuple[Cluster, Source]]:
    """A Parquet file, folder or glob.

    The work runs on the Dask scheduler at the given address, whose workers must see the same
    paths, or else on a local cluster that lasts for the block.
    """
    origin = Origin(name=os.fspath(source), format="parquet")
    named = expanded(source).absolute()
    tables = {file.absolute(): _scan(file, named) for file in parquet_files(source)}
    found = _Source(origin, named, _find_columns(list(tables.values()), roles, origin))
    if not (chunks := _chunks(tables)):
        raise no_rows(origin)
    with dask_client(scheduler):
        yield _cluster(chunks), found


def _scan(file: Path, named: Path) -> pl.LazyFrame:
    try:
        return scan_part(file, named)
    except InputError:
        with parsing(str(file), "Parquet"), file.open("rb") as content:
            is_damaged_parquet = content.read(4) in (b"PAR1", b"")
        if is_damaged_parquet:
            raise
        raise InputError(
            "{path} is not Parquet, which is all that {@engine:dask} reads. Convert it, or leave "
            "out {@engine}.",
            path=file,
        ) from None


def _find_columns(
    tables: list[pl.LazyFrame], roles: Roles, origin: Origin
) -> dict[str, tuple[str, Any]]:
    header = header_of(tables)
    at = role_positions(header, roles, origin)
    stored = [header[position] for position in at.values()]
    with parsing(origin.name, "Parquet"):
        dtypes = joined(tables, stored).collect_schema().dtypes()
    columns = dict(zip(at, zip(stored, dtypes, strict=True), strict=True))
    for name in roles.numbers:
        check_numeric(name, columns[name][1])
    return columns


def _chunks(tables: Mapping[Path, pl.LazyFrame]) -> list[list[_Span]]:
    """Cut large files and gather small ones, into chunks of about one range's rows."""
    size = ranges.ROWS_PER_RANGE
    chunks: list[list[_Span]] = []
    room = 0
    for file, table in tables.items():
        with parsing(str(file), "Parquet"):
            rows = table.select(pl.len()).collect().item()
        for start in range(0, rows, size):
            span = _Span(file, start, min(size, rows - start))
            if span.rows > room:
                chunks.append([])
                room = size
            chunks[-1].append(span)
            room -= span.rows
    return chunks


def _cluster(chunks: list[list[_Span]]) -> Cluster:
    """A frame whose every partition says which rows to read."""
    import dask.dataframe as dd

    from rocwise.distributed.on_dask import DaskCluster, message_frame

    orders = [[(0, pickle.dumps(chunk))] for chunk in chunks]
    frame = dd.from_map(message_frame, orders, meta=message_frame([]))  # type: ignore[no-untyped-call]
    return DaskCluster(frame)


def _spans(chunk: Any) -> list[_Span]:
    spans: list[_Span] = pickle.loads(chunk["body"].iloc[0])
    return spans
