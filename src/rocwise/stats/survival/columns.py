"""A score that has a column for each horizon."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rocwise.engine.arrays import ColumnLike
from rocwise.engine.inputs.matrix import has_names, matrix_columns, named_columns
from rocwise.errors import InputError
from rocwise.message import Listed
from rocwise.stats.survival.times import check_time, spelt

_LISTED = 10


class _Place(int):
    """The key of a column that is matched with a horizon by its position."""


def split_score(name: str, given: Any) -> dict[Any, ColumnLike]:
    """A score's columns: by horizon, by `_Place`, or the only one under None."""
    if isinstance(given, Mapping):
        return dict(given)
    argument = f"scores[{name!r}]"
    if has_names(given):
        columns = list(named_columns(given, argument).values())
    elif (
        np.ndim(given[:1]) if isinstance(given, list | tuple) else getattr(given, "ndim", 1)
    ) == 2:
        columns = matrix_columns(given, argument)
    else:
        return {None: given}
    return (
        {None: columns[0]} if len(columns) == 1 else {_Place(n): c for n, c in enumerate(columns)}
    )


def suffixes(columns: Mapping[Any, Any]) -> list[str]:
    return ["" if key is None else f"[{key}]" for key in columns]


def horizons_of(
    name: str, columns: Mapping[Any, Any], times: list[float], are_durations: bool
) -> list[float | None]:
    """The horizon of each of a score's columns."""
    keys = list(columns)
    if keys == [None]:
        return keys
    found = [
        times[key % len(times)]
        if isinstance(key, _Place)
        else check_time("scores", key, are_durations)
        for key in keys
    ]
    if sorted(found) != sorted(times):
        raise InputError(
            "The {n:,} columns of {name!r} do not match the horizons, {times}. Give it one column, "
            "or one for each horizon.",
            n=len(keys), name=name, times=Listed([*map(spelt, times[:_LISTED])]),
        )  # fmt: skip
    return [*found]
