"""Parquet files or a data frame as a table on a cluster, for a study or a gate."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import polars as pl

from rocwise.distributed.passes import Cluster
from rocwise.distributed.reading.frames import cluster_of, library_of
from rocwise.distributed.reading.parquet import open_files
from rocwise.distributed.reading.table import ClusterTable, Source, check_numeric, read_table
from rocwise.engine.forks import claim_polars
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.formats.frames import open_frame
from rocwise.tables.header import role_positions
from rocwise.tables.results import Origin
from rocwise.tables.wanted import Roles

_FRAME = Origin(name="the data frame", format="frame")


@dataclass(frozen=True)
class _Partitions:
    """`stored` has the frame's own name for each column that is asked for."""

    stored: dict[str, Any]
    numbers: tuple[str, ...]
    origin: Origin = _FRAME

    def load(self, chunk: Any, names: Sequence[str]) -> dict[str, pl.Series]:
        grid = open_frame({name: chunk[self.stored[name]] for name in names})
        columns = dict(zip(names, grid.fetch([*range(len(names))], None), strict=True))
        for name in (name for name in names if name in self.numbers):
            if columns[name].null_count() == len(columns[name]):
                columns[name] = columns[name].cast(pl.Float64)
            check_numeric(name, columns[name].dtype)
        # A partition of midnights alone is read as dates, so the others must spell them alike.
        for name in (name for name in names if columns[name].dtype == pl.Datetime):
            columns[name] = columns[name].cast(pl.String).str.replace(r" 00:00:00\.0+$", "")
        return columns

    def place_of(self, chunk: Any) -> Message:
        return Message("the complete rows of one partition")


def _opened(
    source: Any, roles: Roles, scheduler: str | None
) -> AbstractContextManager[tuple[Cluster, Source]]:
    if isinstance(source, str | os.PathLike) and source != "-":
        return open_files(source, roles, scheduler)
    if library_of(source) is None:
        raise InputError(
            "{@engine:dask} reads Parquet files: name a file, a folder or a glob. In Python it "
            "also takes a Dask or a Spark data frame."
        )
    if scheduler is not None:
        raise InputError("A data frame runs on its own client or session. Leave out {@scheduler}.")
    header = list(source.columns)
    positions = role_positions([*map(str, header)], roles, _FRAME)
    stored = {name: header[at] for name, at in positions.items()}
    cluster = cluster_of(source, [("source", name) for name in stored.values()])
    return nullcontext((cluster, _Partitions(stored, roles.numbers)))


@contextmanager
def open_table(
    source: Any, roles: Roles, *, scheduler: str | None = None, **options: Any
) -> Iterator[ClusterTable]:
    """Names, labels and incomplete rows are treated as in `rocwise.tables.read`.

    `options` are those of `read_table`. The cluster may last only for the block.
    """
    claim_polars()
    with _opened(source, roles, scheduler) as (cluster, chunks):
        yield read_table(cluster, chunks, roles, **options)
