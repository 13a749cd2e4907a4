"""Many Parquet files as one table, whose columns may differ from file to file."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Final
from urllib.parse import unquote

import polars as pl

from rocwise.errors import InputError
from rocwise.tables.grid import parsing
from rocwise.tables.spelling import escaped, listed, quoted

_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
# Relaxed, as a file whose scores all happen to be whole is often written as integers.
_JOIN: Final = "vertical_relaxed"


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


def joined(
    parts: Sequence[pl.LazyFrame], names: Sequence[str], *, lenient: bool = False
) -> pl.LazyFrame:
    """The named columns alone, called "0", "1" and so on; null where a file lacks one.

    A column whose types cannot be joined is an error; or, if `lenient`, a column of empty lists.
    """
    schemas = [part.collect_schema() for part in parts]
    types = {n: [*dict.fromkeys(each[n] for each in schemas if n in each)] for n in names}
    odd = [name for name in names if not _can_join(types[name])]
    if odd and not lenient:
        raise InputError(
            "Column {column} has types that differ between the files and cannot be joined: "
            "{types}. Store it with one type in every file.",
            column=quoted(odd[0]),
            types=listed([escaped(str(each)) for each in types[odd[0]]], 4),
        )

    def picked(part: pl.LazyFrame, schema: pl.Schema) -> pl.LazyFrame:
        held = {name: pl.nth(at) for at, name in enumerate(schema)}
        held |= dict.fromkeys(odd, pl.repeat([], pl.len()))
        absent = pl.repeat(None, pl.len())
        return part.select(held.get(name, absent).alias(str(at)) for at, name in enumerate(names))

    return pl.concat(map(picked, parts, schemas), how=_JOIN)


def _can_join(dtypes: list[pl.DataType]) -> bool:
    if len(held := [each for each in dtypes if each != pl.Null]) < 2:
        return True
    # Polars would join a date to a number, as its count of days.
    if len({(each.is_temporal(), each.is_nested()) for each in held if each != pl.String}) > 1:
        return False
    try:
        pl.concat([pl.LazyFrame(schema={"0": each}) for each in held], how=_JOIN).collect_schema()
    except pl.exceptions.PolarsError:
        return False
    return True
