"""Split a mapping, a data frame or a matrix of scores into its columns, and work through them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from rocwise.engine.arrays import ColumnLike
from rocwise.engine.inputs.column import refuse_lazy
from rocwise.engine.inputs.tensors import to_host
from rocwise.engine.threads import BLOCK, map_threads, threads_for
from rocwise.errors import InputError
from rocwise.message import Argument

_Result = TypeVar("_Result")


def has_names(table: Any) -> bool:
    """Whether this is a mapping or a data frame, and not a bare matrix."""
    return isinstance(table, Mapping) or hasattr(type(table), "columns")


def named_columns(table: Any, name: str) -> dict[Any, ColumnLike]:
    """The columns of a mapping, or of a pandas, Polars or Arrow table."""
    if isinstance(table, Mapping):
        return dict(table)
    refuse_lazy(table, name)
    if not has_names(table):
        raise InputError(
            "{name} is a {kind}, which gives no names. Pass a data frame, or a mapping such as "
            "{example}.",
            name=Argument(name), kind=type(table).__name__, example='{"old": a, "new": b}',
        )  # fmt: skip
    names = list(table.column_names if hasattr(type(table), "column_names") else table.columns)
    if len(set(names)) < len(names):
        twice = next(one for one in names if names.count(one) > 1)
        raise InputError(
            "{name} has more than one column named {column!r}. Rename them.",
            name=Argument(name),
            column=twice,
        )
    return {one: table[one] for one in names}


def map_columns(function: Callable[[int], _Result], columns: int, rows: int) -> list[_Result]:
    """Call `function` on each column's number: a thread to a column, unless that idles threads."""
    if columns < threads_for(rows):
        return [function(column) for column in range(columns)]
    # Short columns are mostly Python's own work, which threads cannot share.
    return map_threads(function, range(columns), columns * rows if rows >= 1 << 14 else 0)


def matrix_columns(matrix: Any, name: str) -> list[ColumnLike]:
    """The columns of a two-dimensional array, a tensor or a list of rows."""
    if isinstance(matrix, list | tuple):
        if len({len(row) for row in matrix if hasattr(row, "__len__")}) == 1:
            with suppress(TypeError):
                return list(zip(*matrix, strict=True))
        raise _not_a_matrix(name)
    refuse_lazy(matrix, name)
    if hasattr(matrix, "__dlpack__") and not isinstance(matrix, np.ndarray):
        matrix = to_host(matrix)
    values = matrix if isinstance(matrix, np.ma.MaskedArray) else np.asarray(matrix)
    if values.ndim != 2:
        raise _not_a_matrix(name)
    if isinstance(values, np.ma.MaskedArray) or values.flags.f_contiguous:
        return list(values.T)
    # Reading a column of a row-major matrix reads all of it: turn it once, a tile at a time.
    turned, step = np.empty(values.shape[::-1], values.dtype), max(16, BLOCK // values.shape[1])
    tiles = [slice(start, start + step) for start in range(0, len(values), step)]
    map_threads(lambda at: np.copyto(turned[:, at], values[at].T), tiles, values.size)
    return list(turned)


def _not_a_matrix(name: str) -> InputError:
    return InputError(
        "{name} is not a matrix. Pass a row for each label and a column for each class, as "
        "predict_proba gives them; for a single score, use roc_auc.",
        name=Argument(name),
    )
