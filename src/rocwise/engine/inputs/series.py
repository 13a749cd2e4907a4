"""Read a pandas, Polars or Arrow column, through narwhals, keeping its nulls and exact values."""

from typing import Any

import narwhals as nw
import numpy as np

from rocwise.engine.arrays import Array, BoolArray
from rocwise.engine.inputs.numbering import number, one_row_of_each
from rocwise.engine.inputs.values import Column, from_array, from_objects, has_index, shape_error

# Labels have a few values, and comparing with each is cheaper still than hashing them.
_FEW_VALUES = 3
_SHORT = 2000


def read_series(data: Any, name: str) -> Column:
    """Read a column, or a frame of one column."""
    series = _as_series(data, name)
    if series is None:
        return from_array(np.asarray(data, dtype=object), name)
    missing = series.is_null().to_numpy() if series.null_count() else None
    present = series if missing is None else series.drop_nulls()
    column = _without_nulls(present, name)
    if missing is None:
        return column
    return column._replace(
        values=_spread(column.values, missing, 0),
        missing=missing if column.missing is None else _spread(column.missing, missing, True),
    )


def is_categorical(data: Any) -> bool:
    """Whether a column's own type says that it holds categories, even if they are numbers."""
    series = _as_series(data, "")
    return series is not None and series.dtype in (nw.Categorical, nw.Enum)


def _as_series(data: Any, name: str) -> "nw.Series[Any] | None":
    library = type(data).__module__.partition(".")[0]
    if library == "pyarrow" and hasattr(data, "to_pylist") and not hasattr(data, "schema"):
        import pyarrow

        data = data if isinstance(data, pyarrow.ChunkedArray) else pyarrow.chunked_array([data])
    elif hasattr(getattr(data, "dtype", None), "pyarrow_dtype"):
        import pyarrow

        return _as_series(pyarrow.array(data), name)
    elif library == "pandas" and not has_index(data):
        import pandas

        data = pandas.Series(data)
    native = nw.from_native(data, allow_series=True, pass_through=True)
    if isinstance(native, nw.DataFrame):
        if native.shape[1] != 1:
            raise shape_error(native.shape, name)
        native = native[:, 0]
    # Polars would read a name such as "^a$" as a pattern.
    return native.alias("values") if isinstance(native, nw.Series) else None


def _without_nulls(series: "nw.Series[Any]", name: str) -> Column:
    dtype = series.dtype
    if len(series) == 0:
        return Column(np.empty(0))
    if dtype == nw.Boolean:
        return Column(series.to_numpy().astype(np.bool_, copy=False))
    if dtype.is_float() or (dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)):
        return from_array(series.to_numpy(), name)
    if dtype == nw.String and len(series) > _SHORT and (column := _few_values(series)):
        return column
    if len(series) <= _SHORT or (codes := _native_codes(series)) is None:
        return _as_objects(series, name)
    # Only one row of each value becomes a Python object.
    few = _as_objects(series[one_row_of_each(codes)], name)
    missing = None if few.missing is None else few.missing.take(codes)
    return few._replace(values=few.values.take(codes), missing=missing)


def _as_objects(series: "nw.Series[Any]", name: str) -> Column:
    column, dtype = from_objects(series.to_list(), name), series.dtype
    if dtype in (nw.Categorical, nw.Enum) and nw.is_ordered_categorical(series):
        categories = dtype.categories if isinstance(dtype, nw.Enum) else _dictionary(series)
        return _in_declared_order(column, list(categories))
    return column


def _dictionary(series: "nw.Series[Any]") -> list[Any]:
    """An Arrow column's categories. Narwhals would give them as text, in the order of the rows."""
    return list(series.to_arrow().dictionary.to_pylist())


def _native_codes(series: "nw.Series[Any]") -> Array | None:
    """Small numbers that are equal where the values are, by the column's own library."""
    native, is_coded = series.to_native(), series.dtype in (nw.Categorical, nw.Enum)
    is_pandas_own = series.dtype == nw.Unknown and has_index(native)  # Periods and intervals.
    if not (is_coded or is_pandas_own or series.dtype == nw.String or series.dtype.is_temporal()):
        return None
    if has_index(native):
        return np.asarray(native.factorize()[0])
    if series.implementation.is_pyarrow():
        return number(np.asarray(native.dictionary_encode().combine_chunks().indices))[0]
    if series.dtype == nw.String:
        import polars

        native = native.cast(polars.Categorical(polars.Categories.random()))
    return number(native.to_physical().to_numpy())[0]


def _few_values(series: "nw.Series[Any]") -> Column | None:
    if series[:_SHORT].n_unique() > _FEW_VALUES:
        return None
    codes = np.zeros(len(series), np.uint8)
    unmatched = np.ones(len(series), np.bool_)
    found: list[Any] = []
    for _ in range(_FEW_VALUES):
        first = int(unmatched.argmax())
        found += series[first : first + 1].to_list()
        unmatched &= (series != found[-1]).to_numpy()
        if not unmatched.any():
            return Column(codes, None, np.array(found, dtype=object))
        codes += unmatched
    return None


def _in_declared_order(column: Column, declared: list[Any]) -> Column:
    """Number the rows by their place among the declared categories."""
    places = {category: place for place, category in enumerate(declared)}
    seen, codes = column.categories, column.values
    if seen is None:
        seen, codes = np.unique(codes, return_inverse=True)
    renumbered = np.array([places[category] for category in seen.tolist()])
    return Column(renumbered[codes], None, np.array(declared, dtype=object), ordered=True)


def _spread(present: Array, missing: BoolArray, filler: Any) -> Array:
    values = np.full(len(missing), filler, present.dtype)
    values[~missing] = present
    return values
