"""Turn whatever holds a column into a NumPy array and a mask of its missing entries."""

import re
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from rocwise.engine.arrays import ColumnLike
from rocwise.engine.inputs.names import argument
from rocwise.engine.inputs.tensors import to_host
from rocwise.engine.inputs.values import Column, either, from_array, from_objects, has_index
from rocwise.errors import InputError

_FRAME_LIBRARIES = ("pandas", "polars", "pyarrow", "narwhals")
_LAZY = {"LazyFrame", "Expr", "Expression", "Then", "ChainedThen", "Selector", "DuckDBPyRelation"}
_NUMPY_TYPE = re.compile(r"(?i)bool(ean)?|u?int(8|16|32|64)|float(32|64)?|double")


def read_column(data: ColumnLike, name: str) -> Column:
    """Read a list, array, tensor or data-frame column, without a copy where there can be none."""
    if is_numeric_vector(data):
        return Column(data)
    refuse_lazy(data, name)
    if isinstance(data, np.ma.MaskedArray):
        column = from_array(np.asarray(data.data), name)
        return column._replace(missing=either(column.missing, np.ma.getmaskarray(data).ravel()))
    if type(data).__module__.partition(".")[0] in _FRAME_LIBRARIES:
        if _is_numpy_inside(data):
            return from_array((data.array if has_index(data) else data).__array__(), name)
        from rocwise.engine.inputs.series import read_series

        return read_series(data, name)
    if hasattr(data, "__dlpack__") and not isinstance(data, np.ndarray):
        return from_array(to_host(data), name)
    if hasattr(data, "__array__"):
        return from_array(np.asarray(data), name)
    if isinstance(data, str | bytes | Mapping | Set) or not isinstance(data, Iterable):
        raise InputError(
            "{name} is a {kind}, not a column of values. Pass a list, an array or a data-frame "
            "column, with one value a row.",
            name=argument(name),
            kind=type(data).__name__,
        )
    return from_objects(data if isinstance(data, list) else list(data), name)


def refuse_lazy(data: Any, name: str) -> None:
    """A query holds no values yet."""
    kind = type(data)
    if kind.__name__ in _LAZY or kind.__module__.startswith("pyspark.sql"):
        raise InputError(
            "{name} is a lazy {kind}, which holds no values. Pass the frame and its columns' names "
            "to rocwise.analyze (rocwise.distributed for Spark), or collect the column first.",
            name=argument(name),
            kind=kind.__name__,
        )


def is_numeric_vector(data: Any) -> bool:
    """Whether this is an array that kernels can take as it is."""
    if type(data) is not np.ndarray or data.ndim != 1:
        return False
    return data.dtype.kind in "biuf" and data.dtype.isnative


def _is_numpy_inside(column: Any) -> bool:
    """Whether a frame's column has a NumPy type and no nulls, which spares us narwhals."""
    dtype = getattr(column, "dtype", None)
    if isinstance(dtype, np.dtype):
        return True
    nulls = getattr(column, "null_count", None)  # Polars has a method, Arrow an attribute.
    if nulls is None or not _NUMPY_TYPE.fullmatch(str(dtype or getattr(column, "type", ""))):
        return False
    return bool((nulls() if callable(nulls) else nulls) == 0)
