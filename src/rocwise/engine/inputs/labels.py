"""Turn a column of labels into the positive mask, or a column of keys into group numbers."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from rocwise.checks import refusal
from rocwise.engine.arrays import Array, BoolArray, IntArray, plain
from rocwise.engine.inputs.names import counted, shortened
from rocwise.engine.inputs.numbering import number, renumbered
from rocwise.engine.inputs.values import Column, is_missing
from rocwise.engine.sort.blockwise import contiguous
from rocwise.engine.threads import map_blocks
from rocwise.errors import InputError
from rocwise.message import Argument, Message

_LISTED = 6
_PEEK = 256


class Groups(NamedTuple):
    """Each row's position among `names`, the distinct values, sorted where they can be."""

    codes: IntArray
    names: Array


class Classes(NamedTuple):
    """Which rows are positive, and the two labels; None for a label that no row has."""

    positive: BoolArray
    pos_label: Any
    neg_label: Any


def find_classes(column: Column, pos_label: Any, name: str) -> Classes:
    """Split rows in two. One class alone passes, if it is clear which class it is."""
    values = column.values
    if len(values) == 0:
        return Classes(np.empty(0, np.bool_), None, None)
    first, other, like_first = two_values(values)
    if like_first is None:
        advice = Message("Keep the rows of two classes, or use roc_auc_multiclass.")
        if values.dtype.kind == "f" and np.any(values != np.round(values)):
            advice = Message("These look like scores: pass the labels first and the scores second.")
        raise InputError(
            "{name} has more than two values: {held}. {advice}",
            name=Argument(name), held=describe_values(column), advice=advice,
        )  # fmt: skip
    present = [first] if other is None else [first, other]
    labels = [plain(v if column.categories is None else column.categories[v]) for v in present]
    wanted = pos_label.item() if getattr(pos_label, "ndim", None) == 0 else pos_label
    if wanted is not None and (hasattr(wanted, "ndim") or is_missing(wanted)):
        advice = Message("Pass one label, such as {label}.", label=repr(labels[-1]))
        raise refusal("pos_label", pos_label, advice)
    if wanted is None:
        if not (set(labels) <= {0, 1} or set(labels) <= {-1, 1}):
            raise InputError(
                "{name} holds {held}, so the positive label is needed. Name it with {@pos_label}, "
                "as in {@pos_label}={label!r}.",
                name=Argument(name), held=describe_values(column), label=labels[-1],
            )  # fmt: skip
        wanted = 1
    if labels[0] == wanted:
        return Classes(like_first, labels[0], labels[1] if other is not None else None)
    if other is not None and labels[1] != wanted:
        raise InputError(
            "{@pos_label}={label!r} was not found in {name}, which holds {held}. Pass one of "
            "those.",
            label=wanted, name=Argument(name), held=describe_values(column),
        )  # fmt: skip
    positive = np.logical_not(like_first, out=like_first)
    return Classes(positive, labels[1] if other is not None else None, labels[0])


def two_values(values: Array) -> tuple[Any, Any, BoolArray | None]:
    """The first value, the other one if any, and the rows like the first (None given a third)."""
    first = values[0]
    if values.dtype.kind == "b":
        like_first = values.copy() if first else ~values
        return first, None if like_first.all() else not first, like_first
    like_first = np.empty(len(values), np.bool_)
    is_long_text = values.dtype.kind in "US" and len(values) > _PEEK
    if is_long_text and len(pair := np.unique(values[:_PEEK])) == 2:
        pair = pair if pair[1] == first else pair[::-1]
        return first, pair[0], like_first if _mark_second(values, pair, like_first) else None

    def others_in(at: slice) -> tuple[Any, bool]:
        block = values[at]
        same = np.equal(block, first, out=like_first[at])
        remaining = len(block) - np.count_nonzero(same)
        if not remaining:
            return None, True
        other = block[same.argmin()]
        return other, np.count_nonzero(block == other) == remaining

    found = map_blocks(others_in, len(values))
    others = {other for other, _ in found if other is not None}
    at_most_two = len(others) <= 1 and all(only for _, only in found)
    return first, others.pop() if others else None, like_first if at_most_two else None


def _mark_second(texts: Array, pair: Array, marks: BoolArray) -> bool:
    """Mark the texts like `pair[1]` by one byte. True if each text is wholly what its mark says."""

    def as_bytes(values: Array) -> Array:
        return contiguous(values).view(np.uint8).reshape(len(values), -1)

    spellings = as_bytes(pair)
    telling = int((spellings[0] != spellings[1]).argmax())

    def mark(at: slice) -> bool:
        block = as_bytes(texts[at])
        np.equal(block[:, telling], spellings[1, telling], out=marks[at])
        return bool((spellings.take(marks[at].view(np.uint8), axis=0) == block).all())

    return all(map_blocks(mark, len(texts)))


def describe_values(column: Column) -> Message:
    """The commonest values of a column with their counts, as in `'ill' (3 rows)`."""
    codes, names = find_groups(column)
    counts = np.bincount(codes, column.counts).astype(np.int64)
    commonest = np.argsort(-counts, kind="stable")[:_LISTED]
    return shortened([counted(repr(plain(names[at])), counts[at]) for at in commonest], len(names))


def find_groups(column: Column) -> Groups:
    """Number the distinct values that the rows have, from 0.

    >>> find_groups(Column(np.array([30, 10, 30])))
    Groups(codes=array([1, 0, 1]), names=array([10, 30]))
    """
    codes, names = number(column.values)
    if column.categories is None:
        return Groups(codes, names)
    names = column.categories[names]
    if not column.ordered:
        with suppress(TypeError):
            order = np.array(sorted(range(len(names)), key=names.tolist().__getitem__), np.intp)
            return Groups(renumbered(codes, np.argsort(order)), names[order])
    return Groups(codes, names)
