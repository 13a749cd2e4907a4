"""The door for follow-up: a time, a status and scores for each row."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, ColumnLike, NanPolicy, plain
from rocwise.engine.inputs.labels import describe_values, find_groups
from rocwise.engine.inputs.sample import check_rows
from rocwise.engine.inputs.values import Column
from rocwise.engine.sort.blockwise import largest, smallest
from rocwise.errors import InputError, speaking
from rocwise.message import AND, Argument, Listed, Message
from rocwise.stats.survival.times import as_days, spelt

Name = Argument | Message

AMBIGUOUS_STATUS = Message(
    "{name} holds 1 and 2, and either could mean the event: in R 2 usually does, and in SPSS often "
    "1. Say which with {@pos_label:1} or {@pos_label:2}."
)


class FollowedRows(NamedTuple):
    """Complete rows, checked. The arrays may be the caller's own: never write to them.

    Attributes:
        is_event, is_censored: A row that is neither had a competing event.
    """

    times: Array
    is_event: BoolArray
    is_censored: BoolArray
    scores: tuple[Array, ...]
    pos_label: Any
    are_durations: bool
    n_omitted: int


def check_follow_up(
    time: ColumnLike,
    status: ColumnLike,
    scores: Mapping[str, ColumnLike],
    nan_policy: NanPolicy,
    **labels: Any,
) -> FollowedRows:
    """`labels` are the arguments that name statuses: `pos_label`, `censored`, maybe `competing`."""
    days, are_durations = as_days(time)
    with speaking("en", {"y_true": "status"}):
        columns = {"time": days, **scores}
        column, rest = check_rows(status, columns, None, None, None, None, nan_policy)
    times, *checked = rest.scores
    if len(times) == 0:
        raise InputError("There are no complete rows. Pass a time, a status and a score for each.")
    event, is_event, is_censored = read_statuses(column, labels, Argument("status"))
    times = check_times(times, Argument("time"))
    return FollowedRows(
        times, is_event, is_censored, tuple(checked), event, are_durations, rest.n_omitted
    )


def check_times(times: Array, name: Name) -> Array:
    """Times as numbers that kernels take. `name` is what errors call their column."""
    if times.dtype.kind not in "iuf":
        times = times.astype(np.float64)
    for fault, is_faulty in (
        (Message("{name} is negative"), smallest(times) < 0 and times < 0),
        (Message("{name} is infinite"), largest(times) == np.inf and times == np.inf),
    ):
        if np.any(is_faulty):
            raise InputError(
                "{fault} in {n:,} of {total:,} rows, such as {value}. A time runs from "
                "the start of follow-up to the event or the last contact: correct those rows.",
                fault=fault.of(name=name), n=np.count_nonzero(is_faulty), total=len(times),
                value=spelt(times[np.argmax(is_faulty)]),
            )  # fmt: skip
    return times


def read_statuses(
    column: Column, given: Mapping[str, Any], name: Name
) -> tuple[Any, BoolArray, BoolArray]:
    """The event's label, the rows that had it, and those that were censored."""
    is_flag = column.categories is None and column.values.dtype.kind == "b"
    codes, names = find_groups(
        column._replace(values=column.values.view(np.uint8)) if is_flag else column
    )
    held = [bool(each) if is_flag else plain(each) for each in names]
    named = {argument: _as_labels(labels) for argument, labels in given.items()}
    _check_named(named, held, column, name)
    left = [label for label in held if not any(label in own for own in named.values())]
    if not named["pos_label"]:
        is_only = len(left) == 1 and left != [0] and bool(named["censored"])
        named["pos_label"] = [left[0] if is_only else _plain_event(left, 0 in held, column, name)]
        left.remove(named["pos_label"][0])
    if len(left) > (0 if named["censored"] else 1):
        advice = Message("Name every status that means censored with {@censored:=}.")
        if "competing" in named:
            advice = Message(
                "Name events that rule out this one with {@competing:=}, and every status that "
                "means censored with {@censored:=}."
            )
        raise InputError(
            "{name} holds {held}, and it is not clear what is meant by {left}. {advice}",
            name=name, held=describe_values(column), advice=advice,
            left=Listed([*map(repr, left[:6])], AND),
        )  # fmt: skip
    is_event, is_censored = (
        np.array([label in own for label in held]).take(codes)
        for own in (named["pos_label"], named["censored"] + left)
    )
    events = named["pos_label"]
    return events[0] if len(events) == 1 else tuple(events), is_event, is_censored


def _as_labels(given: Any) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return [*map(plain, given)]
    return [] if given is None else [plain(given)]


def _check_named(
    named: Mapping[str, list[Any]], held: list[Any], column: Column, name: Name
) -> None:
    """Among codes such as 0, 1 and 2, one that no row has is no sign of a slip."""
    seen: dict[Any, str] = {}
    are_codes = 0 in held or held == [1]
    for argument, labels in named.items():
        for label in labels:
            if label not in held and (argument == "pos_label" or not are_codes):
                raise InputError(
                    "{argument} names {label!r}, which is not in {name}. That holds {held}.",
                    argument=Argument(argument), name=name, label=label,
                    held=describe_values(column),
                )  # fmt: skip
            if (first := seen.setdefault(label, argument)) != argument:
                raise InputError(
                    "Both {first} and {second} name {label!r}. Give each status one meaning.",
                    first=Argument(first), second=Argument(argument), label=label,
                )  # fmt: skip


def _plain_event(labels: list[Any], has_zero: bool, column: Column, name: Name) -> Any:
    """The event's label, where the coding leaves no doubt."""
    if set(labels) == {1, 2} and not has_zero:
        raise InputError(AMBIGUOUS_STATUS, name=name)
    if set(labels) <= {0}:
        raise InputError(
            "{name} holds {held}, so no row had the event. Include rows that had it.",
            name=name,
            held=describe_values(column),
        )
    if not (set(labels) <= {0, 1} or (has_zero and 1 in labels)):
        raise InputError(
            "{name} holds {held}. Name the event with {@pos_label:=}.",
            name=name,
            held=describe_values(column),
        )
    return labels[labels.index(1)]
