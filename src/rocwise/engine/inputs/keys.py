"""One key or several, as the groups that they make."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, ColumnLike
from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.labels import Groups, find_groups
from rocwise.engine.inputs.matrix import has_names, named_columns
from rocwise.engine.inputs.numbering import number, one_row_of_each
from rocwise.engine.inputs.values import Column
from rocwise.errors import InputError


def key_columns(by: Any) -> dict[str, ColumnLike]:
    """The argument `by` as its columns, under the names that errors should call them by."""
    if (keys := _by_name(by)) is None:
        return {"by": by}
    columns = {f"by[{name!r}]": column for name, column in keys.items()}
    if not columns:
        raise InputError("{@by} has no columns. Pass one key or several.")
    return columns


def _by_name(by: Any) -> dict[Any, ColumnLike] | None:
    """The keys of a frame, a mapping, or a list of columns; None for one key."""
    if has_names(by):
        return named_columns(by, "by")
    if not (isinstance(by, list | tuple) and by and all(map(_is_column, by))):
        return None
    names = [getattr(column, "name", None) for column in by]
    are_named = all(names) and len(set(names)) == len(names)
    return dict(zip(names if are_named else range(len(by)), by, strict=True))


def _is_column(item: Any) -> bool:
    return len(getattr(item, "shape", ())) == 1 and len(item) > 1


def crossed(keys: Sequence[Column]) -> Groups:
    """The combinations of keys that occur, in order. Those of several keys are named by tuples.

    >>> crossed([Column(np.array([7, 5, 7])), Column(np.array([0, 1, 0]))])
    Groups(codes=array([1, 0, 1]), names=array([(5, 1), (7, 0)], dtype=object))
    """
    first, *others = each = list(map(find_groups, keys))
    if not others or not len(first.codes):
        return first
    codes = first.codes
    for other in others:
        codes, _ = number(codes * len(other.names) + other.codes)
    rows = one_row_of_each(codes)
    parts = [_items(own.names[own.codes[rows]]) for own in each]
    return Groups(codes, np.fromiter(zip(*parts, strict=True), object, len(rows)))


def name_columns(by: Any, groups: Array, taken: Sequence[str]) -> dict[str, Array]:
    """A column for each named key. One whose name is `taken` has "_key" added."""
    keys = [str(name) for name in _by_name(by) or ()]
    if len(keys) == 1:
        columns = {} if keys == ["group"] else {keys[0]: groups}
    else:
        parts = ([group[at] for group in groups] for at in range(len(keys)))
        columns = {
            key: read_column(own, key).decoded() for key, own in zip(keys, parts, strict=True)
        }
    return {key + "_key" * (key in taken): column for key, column in columns.items()}


def _items(values: Array) -> list[Any]:
    """Python's own types, except for times, whose nanoseconds would turn into integers."""
    return list(values) if values.dtype.kind in "mM" else values.tolist()
