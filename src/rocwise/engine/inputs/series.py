"""Read a pandas, Polars or Arrow column, through narwhals, keeping its nulls and exact values."""

from typing import Any

import narwhals as nw
import numpy as np

from rocwise.engine.arrays import Array, BoolArray
from rocwise.engine.inputs.numbering import hashed_codes, number, one_row_of_each, renumbered
from rocwise.engine.inputs.values import (
    Column,
    either,
    from_array,
    from_objects,
    has_index,
    shape_error,
)

# Labels have a few values, and comparing with each is cheaper still than hashing them.
_FEW_VALUES = 3
_SHORT = 2000


def read_series(data: Any, name: str) -> Column:
    """Read a column, or a frame of one column."""
    series = _as_series(data, name)
    if series is None:
        return from_array(np.asarray(data, dtype=object), name)
    if has_index(native := series.to_native()) and native.dtype.kind not in [*"biuf"]:
        # Narwhals would take longer over such a column than a short analysis does.
        missing, array = either(np.asarray(native.array.isna()), None), native.array
        column = _from_pandas(array if missing is None else array[~missing], name)
    else:
        series = series.alias("values")  # Polars would read a name such as "^a$" as a pattern.
        missing = series.is_null().to_numpy() if series.null_count() else None
        column = _without_nulls(series if missing is None else series.drop_nulls(), name)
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


def clock_times(data: Any, name: str) -> Any:
    """Times as their clock shows them, with no Python object for each. Other columns as given."""
    series = _as_series(data, name)
    if series is None or series.dtype != nw.Datetime:
        return data
    return series.dt.replace_time_zone(None).to_numpy()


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
    return native if isinstance(native, nw.Series) else None


def _from_pandas(array: Any, name: str) -> Column:
    """An array of text, categories, times, periods or intervals, with no nulls."""
    if not len(array) or array.dtype.name == "object":
        return from_objects(array.tolist(), name)
    if hasattr(array, "codes"):
        codes, _ = number(array.codes)
    elif hasattr(array, "freq"):
        codes, _ = number(array.view("i8"))
    elif array.dtype.type is str and (column := _few_values(array)):
        return column
    else:
        codes, _ = array.factorize()
    few = from_objects(array.take(one_row_of_each(codes)).tolist(), name)
    if getattr(array, "ordered", False):
        few = _in_declared_order(few, array.categories.tolist())
    return _for_each_row(few, codes)


def _without_nulls(series: "nw.Series[Any]", name: str) -> Column:
    dtype = series.dtype
    if len(series) == 0:
        return Column(np.empty(0))
    if dtype == nw.Boolean:
        return Column(series.to_numpy().astype(np.bool_, copy=False))
    if dtype.is_float() or (dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)):
        return from_array(series.to_numpy(), name)
    if dtype == nw.String and (column := _few_values(series)):
        return column
    if (codes := _native_codes(series)) is None:
        return _as_objects(series, name)
    return _for_each_row(_as_objects(series[one_row_of_each(codes)], name), codes)


def _for_each_row(few: Column, codes: Array) -> Column:
    """A column from one row of each code: only those have had to become Python objects."""
    missing = None if few.missing is None else few.missing.take(codes)
    values = few.values.take(codes) if few.categories is None else renumbered(codes, few.values)
    return few._replace(values=values, missing=missing)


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
    """Small numbers that are equal where the values are, by Arrow or Polars."""
    native, dtype = series.to_native(), series.dtype
    is_text = dtype in (nw.String, nw.Categorical, nw.Enum)
    if not (len(series) > _SHORT if is_text else dtype.is_temporal()):
        return None
    if series.implementation.is_pyarrow():
        return number(np.asarray(native.dictionary_encode().combine_chunks().indices))[0]
    if dtype == nw.String:
        return hashed_codes(native)
    return number(native.to_physical().to_numpy())[0]


def _few_values(series: Any) -> Column | None:
    if len(series) <= _SHORT or len(series[:_SHORT].unique()) > _FEW_VALUES:
        return None
    codes = np.zeros(len(series), np.uint8)
    unmatched = np.ones(len(series), np.bool_)
    found: list[Any] = []
    for _ in range(_FEW_VALUES):
        first = int(unmatched.argmax())
        found += series[first : first + 1].to_numpy().tolist()
        unmatched &= np.asarray(series != found[-1], np.bool_)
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
    own_places = np.array([places[category] for category in seen.tolist()])
    return Column(own_places[codes], None, np.array(declared, dtype=object), ordered=True)


def _spread(present: Array, missing: BoolArray, filler: Any) -> Array:
    values = np.full(len(missing), filler, present.dtype)
    values[~missing] = present
    return values
