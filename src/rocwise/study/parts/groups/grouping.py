"""The groups that a plan's keys make, with dates cut into periods."""

from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, IntArray
from rocwise.engine.inputs.keys import crossed
from rocwise.engine.inputs.numbering import number, one_row_of_each
from rocwise.engine.inputs.sample import Roster
from rocwise.engine.inputs.values import Column
from rocwise.errors import InputError
from rocwise.message import AND, Listed
from rocwise.study.parts.groups.every import Every, first_days, parse_every
from rocwise.study.parts.groups.words import JOINER
from rocwise.study.plan import Plan
from rocwise.tables import Key, Table
from rocwise.tables.spelling import quoted

_CLOCK = dict.fromkeys(("minute", "hour"), "%Y-%m-%d %H:%M")
_NAMES = {**_CLOCK, "month": "%Y-%m", "quarter": "%Y Q%q", "year": "%Y"}


class Grouping(NamedTuple):
    """Each row's group. With periods, each line of the other keys has its own in a run.

    Attributes:
        key: The groups, and their names.
        about: Further columns of a table of them: `keys` if there are several; and for periods,
            `period`, `line`, `start` and `end` (the next one's start).
    """

    key: Key
    about: dict[str, Array]

    @property
    def roster(self) -> Roster:
        """Only a plain key knows of the rows, and the groups, that were left out."""
        lost, present = self.key.omitted or dict.fromkeys(self.key.names, 0), set(self.key.names)
        has_rows = np.array([name in present for name in lost])
        return Roster(np.array(list(lost), object), np.array(list(lost.values())), has_rows)


def grouping(table: Table, plan: Plan) -> Grouping:
    keys = {name: table.keys[name] for name in plan.by if name in table.keys}
    if plan.every is None:
        return _crossed(keys)
    column, period, ends = _periods(table, plan, parse_every("every", plan.every))
    keys.pop(column, None)
    found = _crossed(keys | {column: period})
    rows = one_row_of_each(found.key.codes)
    about = {"period": _named(period, rows), "line": np.full(len(rows), "", object)}
    if keys:
        about["line"] = _named(_crossed(keys).key, rows)
    about |= {name: each[period.codes[rows]] for name, each in ends.items()}
    return found._replace(about=found.about | about)


def _named(key: Key, rows: IntArray) -> Array:
    return np.array(key.names, object)[key.codes[rows]]


def _crossed(keys: dict[str, Key]) -> Grouping:
    if len(keys) == 1:
        return Grouping(next(iter(keys.values())), {})
    codes = crossed([Column(key.codes) for key in keys.values()]).codes
    rows = one_row_of_each(codes)
    parts = list(zip(*(_named(key, rows) for key in keys.values()), strict=True))
    names = tuple(map(JOINER.join, parts))
    if len(set(names)) < len(names):  # The labels hold the joiner too.
        names = tuple(JOINER.join(map(repr, each)) for each in parts)
    each_key = np.array([dict(zip(keys, each, strict=True)) for each in parts], object)
    return Grouping(Key(codes=codes, names=names), {"keys": each_key})


def _periods(table: Table, plan: Plan, every: Every) -> tuple[str, Key, dict[str, Array]]:
    """The column of times, each row's period, and where each period starts and ends."""
    dated = [name for name in plan.by if name not in table.keys]
    if dated and not every.unit:
        raise _no_times(plan, every, dated[:1])
    found = {name: _times(table, name, every) for name in dated or plan.by}
    fitting = [name for name, times in found.items() if times is not None]
    if len(fitting) != 1:
        raise _no_times(plan, every, fitting)
    (column,) = fitting
    codes, starts, ends, names = (_dated if every.unit else _numbered)(found[column], every)
    return column, Key(codes=codes, names=tuple(names)), {"start": starts, "end": ends}


def _times(table: Table, column: str, every: Every) -> Any:
    """A column's dates, or for a period with no unit its whole numbers; None if it has none."""
    if column not in table.keys:
        return table.covariates[column]
    key = table.keys[column]
    if every.unit:
        starts = first_days(key.names, every, column)
        return None if starts is None else np.array(starts, "M8[us]")[key.codes]
    if all(name.removeprefix("-").isdecimal() and len(name) < 16 for name in key.names):
        return np.array(list(map(int, key.names)))[key.codes]
    return None


def _dated(dates: Array, every: Every) -> tuple[IntArray, Array, Array, list[str]]:
    import polars as pl

    codes, found = number(pl.Series(dates).dt.truncate(every.span).to_numpy())
    starts, unit = pl.Series(found), "M8[m]" if every.unit in _CLOCK else "M8[D]"
    ends = starts.dt.offset_by(every.span).to_numpy()
    names = starts.dt.strftime(_NAMES.get(every.unit, "%Y-%m-%d")).to_list()
    return codes, found.astype(unit), ends.astype(unit), names


def _numbered(numbers: Array, every: Every) -> tuple[IntArray, Array, Array, list[str]]:
    first, length = numbers.min(), every.length
    codes, starts = number(first + (numbers - first) // length * length)
    names = [f"{n}–{n + length - 1}" if length > 1 else str(n) for n in starts.tolist()]
    return codes, starts, starts + length, names


def _no_times(plan: Plan, every: Every, fitting: list[str]) -> InputError:
    if len(fitting) > 1:
        return InputError(
            "{columns} could each be the time that {@every} divides. Give {@by} only one of them.",
            columns=Listed([*map(quoted, fitting)], AND),
        )
    if fitting:
        return InputError(
            "{column} holds dates, so {@every} needs a unit, as in {@every:{n}d} or {@every:{n}w}.",
            column=quoted(fitting[0]),
            n=every.length,
        )
    return InputError(
        "{@every} needs a column of times in {@by}, and found none in {columns}. Write dates as "
        "2024-01-31 or as Unix times; or, if whole numbers count the periods, give {@every:1}.",
        columns=Listed([*map(quoted, plan.by)], AND),
    )
