"""Many Parquet files as one table, whose columns may differ from file to file."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from rocwise.tables.cells import parsing

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


def scan_part(file: Path, named: Path) -> pl.LazyFrame:
    """One file. Below the absolute path that the user `named`, a folder `site=north` is a column.

    Polars' own Hive mode would read the folders above it too, and overwrite stored columns.
    """
    with parsing(str(file), "Parquet"):
        table = pl.scan_parquet(file, glob=False, hive_partitioning=False)
        stored = table.collect_schema()
    shared = Path(os.path.commonpath([file.absolute(), named]))
    folders = (part.partition("=") for part in file.absolute().parent.parts[len(shared.parts) :])
    values = {unquote(key): unquote(value) for key, equals, value in folders if key and equals}
    return table.with_columns(
        pl.lit(None if value == _HIVE_NULL else value, pl.String).alias(key)
        for key, value in values.items()
        if key not in stored
    )


def header_of(parts: Iterable[pl.LazyFrame]) -> list[str]:
    return list(dict.fromkeys(name for part in parts for name in part.collect_schema()))


def joined(parts: Iterable[pl.LazyFrame], names: Sequence[str]) -> pl.LazyFrame:
    """The named columns alone, called "0", "1" and so on; null where a file lacks one."""

    def picked(part: pl.LazyFrame) -> pl.LazyFrame:
        held = {name: pl.nth(at) for at, name in enumerate(part.collect_schema())}
        absent = pl.repeat(None, pl.len())
        return part.select(held.get(name, absent).alias(str(at)) for at, name in enumerate(names))

    # Relaxed, as a file whose scores all happen to be whole is often written as integers.
    return pl.concat(map(picked, parts), how="vertical_relaxed")
