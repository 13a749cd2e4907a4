"""Times and horizons, which may be numbers or durations. A duration is held as days."""

import datetime
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rocwise.checks import is_number, refusal
from rocwise.engine.arrays import ColumnLike, plain
from rocwise.engine.inputs.column import is_numeric_vector, read_column
from rocwise.engine.inputs.values import has_index
from rocwise.errors import InputError
from rocwise.message import Argument, Message

_DAY = np.timedelta64(1, "D")
_DURATIONS = (datetime.timedelta, np.timedelta64)


def as_days(time: ColumnLike) -> tuple[ColumnLike, bool]:
    """A column of durations as days, and whether it was one. Any other comes back as it is."""
    if is_numeric_vector(time):
        return time, False
    declared = str(getattr(time, "dtype", getattr(time, "type", ""))).lower()
    if declared.startswith(("duration", "timedelta")) and not np.ma.isMaskedArray(time):
        return _days(time if has_index(time) else np.asarray(time)), True
    column = read_column(time, "time")
    if column.categories is None and column.values.dtype.kind not in "mM":
        return (time if hasattr(time, "__len__") else _masked(column.values, column.missing)), False
    values = column.decoded()
    present = values if column.missing is None else values[~column.missing]
    if values.dtype.kind == "M" or any(isinstance(each, datetime.date) for each in present[:1]):
        raise InputError(
            "{@time} holds dates. Pass the length of each row's follow-up: its last date less its "
            "first."
        )
    if not (len(present) and all(isinstance(each, _DURATIONS) for each in present)):
        return time, False
    days = np.full(len(values), np.nan)
    days[slice(None) if column.missing is None else ~column.missing] = [*map(_days, present)]
    return days, True


def _masked(values: Any, missing: Any) -> Any:
    return values if missing is None else np.ma.masked_array(values, missing)


def _days(durations: Any) -> Any:
    if isinstance(durations, datetime.timedelta):
        return durations / datetime.timedelta(days=1)
    if isinstance(durations.dtype, np.dtype) and np.datetime_data(durations.dtype)[0] in "YM":
        raise InputError(
            "Months and years have no fixed length as durations. Give the times and horizons in "
            "days, or all as plain numbers."
        )
    return durations / _DAY


def check_time(name: str, value: Any, are_durations: bool) -> float:
    """A horizon on the scale of the times."""
    if isinstance(value, _DURATIONS) != are_durations:
        advice = (
            Message("The times are durations, so give one too, as in timedelta(days=365).")
            if are_durations
            else Message("The times are plain numbers, so give a number in their unit.")
        )
        raise refusal(name, value, advice)
    time = _days(value) if are_durations else value
    if not (is_number(time) and 0 <= float(time) < math.inf):
        raise refusal(name, plain(value), Message("Use a finite time of 0 or more."))
    return float(time)


def check_horizons(horizons: Any, are_durations: bool) -> dict[float, Any]:
    """Each horizon as it was given, by its time."""
    is_many = isinstance(horizons, Iterable) and not isinstance(horizons, str | Mapping)
    found: dict[float, Any] = {}
    for given in horizons if is_many else [horizons]:
        time = check_time("horizons", given, are_durations)
        if time in found:
            raise InputError("{@horizons} holds {time} twice. Give it once.", time=spelt(time))
        found[time] = given if are_durations else plain(given)
    if not found:
        raise InputError("{name} is empty. Give a time, such as 365.", name=Argument("horizons"))
    return found


def spelt(time: Any) -> str:
    """A time as people write it.

    >>> spelt(1826.0), spelt(0.1 + 0.2)
    ('1826', '0.3')
    """
    return f"{float(str(time)):.10g}"
