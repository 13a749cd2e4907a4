"""Tables in Python: data frames, queries that are yet to run, Arrow streams and plain columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.names import Named
from rocwise.engine.inputs.values import has_index
from rocwise.errors import InputError
from rocwise.message import Listed, Message
from rocwise.tables.cells.identifiers import names_identifier
from rocwise.tables.formats.columnar import Columnar, scanned
from rocwise.tables.grid import A_TABLE, Place, parsing
from rocwise.tables.header import fitting
from rocwise.tables.results import Origin
from rocwise.tables.spelling import quoted

_FRAME = Origin(name="the data frame", format="frame")

Fetch = Callable[[list[int], int | None], Iterable[pl.Series]]


def open_frame(source: Any, names: Sequence[str] = ()) -> Columnar:
    """Of a query, only the columns that are asked for are computed, with any in `names`."""
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        grid = scanned(source.lazy, _FRAME, A_TABLE)
        return _query(grid.header, grid.fetch, names) if isinstance(source, pl.LazyFrame) else grid
    if isinstance(source, list) and source and all(isinstance(row, Mapping) for row in source):
        keys = dict.fromkeys(key for row in source for key in row)
        return _columns(list(keys), lambda key: [row.get(key) for row in source])
    if isinstance(source, Mapping):
        return _columns(list(source), source.__getitem__)
    if _is_arrow(source, "Dataset"):
        return _dataset(source, names)
    frame = _in_narwhals(source)
    if frame is None:
        raise InputError(
            "Cannot read a table from a {kind}. Give a path, a data frame, a lazy frame, an Arrow "
            "stream, a dict of columns or a list of records.",
            kind=type(source).__name__,
        )
    if hasattr(type(frame), "collect"):
        return _lazy(frame, names)
    return _columns(frame.columns, lambda key: frame.get_column(key).to_native())


def is_stream(source: Any) -> bool:
    """Whether Arrow's stream is all that a source offers, so that it may be good for one pass."""
    if isinstance(source, pl.DataFrame) or not hasattr(type(source), "__arrow_c_stream__"):
        return _is_arrow(source, "Scanner")
    return _in_narwhals(source) is None


def collected(stream: Any, names: Sequence[str]) -> pl.DataFrame:
    """The named columns and any identifiers; or all, for a caller that has yet to find its own."""
    stream = stream.to_reader() if _is_arrow(stream, "Scanner") else stream
    with parsing(_FRAME.name, Message("an Arrow stream"), TypeError, ValueError):
        table = pl.scan_arrow_c_stream(stream)
        header = table.collect_schema().names()
        found = [fitting(header, name) for name in names]
        if names and all(found):
            identifiers = (at for at, name in enumerate(header) if names_identifier(name))
            table = table.select(pl.nth(sorted({*identifiers}.union(*found))))
        return table.collect()


def _is_arrow(source: Any, kind: str) -> bool:
    return any(
        each.__name__ == kind and each.__module__.startswith("pyarrow")
        for each in type(source).__mro__
    )


def _in_narwhals(source: Any) -> Any:
    """The source as an eager or a lazy frame; None if it is neither."""
    import narwhals as nw

    try:
        return nw.from_native(source)
    except nw.exceptions.DuplicateError as error:
        raise InputError(
            "The data frame has duplicate headers. Rename one. {cause}", cause=error
        ) from error
    except TypeError:
        return None


def _dataset(dataset: Any, names: Sequence[str]) -> Columnar:
    header = dataset.schema.names

    def fetch(wanted: list[int], limit: int | None) -> Iterable[pl.Series]:
        scanner = dataset.scanner(columns=[header[at] for at in wanted])
        return _whole(scanner.to_table() if limit is None else scanner.head(limit))

    return _query(header, fetch, names)


def _lazy(frame: Any, names: Sequence[str]) -> Columnar:
    # Not the schema's names, among which a query's duplicates have been merged.
    header = list(frame.columns)

    def fetch(wanted: list[int], limit: int | None) -> Iterable[pl.Series]:
        chosen = frame.select([header[at] for at in wanted])
        return _whole((chosen if limit is None else chosen.head(limit)).collect().to_native())

    return _query([*map(str, header)], fetch, names)


def _whole(frame: Any) -> Iterable[pl.Series]:
    grid = open_frame(frame)
    return grid.fetch(list(range(len(grid.header))), None)


def _query(header: Sequence[str], fetch: Fetch, names: Sequence[str]) -> Columnar:
    """Each run of a query may give its rows in another order, so one run serves every column."""
    named = {at for name in names for at in fitting(header, name)}
    held: dict[int, pl.Series] = {}

    def together(wanted: list[int], limit: int | None) -> Iterable[pl.Series]:
        if limit is not None:
            return fetch(wanted, limit)
        if not held.keys() >= {*wanted}:
            every = sorted({*named, *held, *wanted})
            held.update(zip(every, fetch(every, None), strict=True))
        return [held[at] for at in wanted]

    return Columnar(together, origin=_FRAME, header=header)


def _columns(keys: Sequence[Any], column: Callable[[Any], Any]) -> Columnar:
    def fetch(wanted: list[int], limit: int | None) -> list[pl.Series]:
        columns = _aligned({keys[each]: column(keys[each]) for each in wanted})
        return [each.slice(0, limit) for each in columns]

    def has_categories(position: int) -> bool:
        from rocwise.engine.inputs.series import is_categorical

        return is_categorical(column(keys[position]))

    return Columnar(fetch, (), has_categories, origin=_FRAME, header=[str(key) for key in keys])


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
    elif values.dtype.kind in "mM":
        is_fine = np.datetime_data(values.dtype)[0] in ("ms", "us", "ns")
        series = pl.Series(values if is_fine else values.astype(f"{values.dtype.kind}8[us]"))
        if series.dtype == pl.Datetime and (series.dt.truncate("1d") == series).all():
            series = series.dt.date()
    else:
        series = pl.Series([str(each) for each in values], dtype=pl.String)
    if column.ordered and not (series.dtype != pl.String and series.is_sorted()):
        names = series.cast(pl.String)
        series = names.cast(pl.Enum(names.unique(maintain_order=True)))
    if column.categories is not None:
        series = series.gather(column.values)
    return series if column.missing is None else series.set(pl.Series(column.missing), None)
