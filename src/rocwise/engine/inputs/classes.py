"""The door for rows of many classes: match each class with its column of scores."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, ColumnLike, IntArray, NanPolicy, WeightKind
from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.labels import describe_values, find_groups
from rocwise.engine.inputs.matrix import has_names, matrix_columns, named_columns
from rocwise.engine.inputs.names import Named
from rocwise.engine.inputs.sample import Sample, check_rows
from rocwise.engine.inputs.values import Column
from rocwise.errors import InputError
from rocwise.message import Message


class ClassRows(NamedTuple):
    """Complete rows, checked, in arrays of their own. Only classes that have rows are numbered.

    Attributes:
        codes: Each row's class.
        scores: Each class's column.
        labels: Each class's label.
        declared: The label of every column, with or without rows.
    """

    codes: IntArray
    scores: tuple[Array, ...]
    labels: list[Any]
    declared: list[Any]
    weights: Array | None
    weight_kind: WeightKind | None
    cluster: IntArray | None
    n_omitted: int

    def against_rest(self, code: int) -> Sample:
        return Sample(self.codes == code, (), self.weights, self.weight_kind, self.cluster)


def check_classes(
    y_true: ColumnLike,
    y_score: Any,
    labels: ColumnLike | None,
    sample_weight: ColumnLike | None,
    weight_kind: WeightKind | None,
    cluster: ColumnLike | None,
    nan_policy: NanPolicy,
) -> ClassRows:
    """Check the rows. The result shares no memory with the caller's arrays."""
    named = named_columns(y_score, "y_score") if has_names(y_score) else None
    columns = matrix_columns(y_score, "y_score") if named is None else list(named.values())
    name = Message("column {n} of {@y_score}")
    by_name: dict[str, Any] = {Named(name.of(n=n)): column for n, column in enumerate(columns)}
    truth, rest = check_rows(y_true, by_name, sample_weight, weight_kind, cluster, None, nan_policy)
    codes, names = find_groups(truth)
    found = names.tolist()
    if len(found) < 2:
        raise InputError(
            "{@y_true} has fewer than two classes: {held}. Pass rows of two or more.",
            held=describe_values(truth) if found else Message("no rows"),
        )
    headers = None if named is None else list(named)
    if labels is None:
        declared = _implied_labels(headers, found, truth, len(columns))
    else:
        declared = _given_labels(labels, headers, len(columns))
    column_of = {label: number for number, label in enumerate(declared)}
    for label in found:
        if label not in column_of:
            raise InputError(
                "{@y_true} holds {label!r}, which is not in {@labels}. Give every class a label "
                "and a column, or drop its rows.",
                label=label,
            )
    is_turned = isinstance(y_score, np.ndarray) and not y_score.flags.f_contiguous
    is_own = is_turned and not isinstance(y_score, np.ma.MaskedArray)
    scores = [rest.scores[column_of[label]] for label in found]
    own = tuple(scores if is_own else [column.copy() for column in scores])
    weights = None if rest.weights is None else rest.weights.copy()
    return ClassRows(
        codes, own, found, declared, weights, weight_kind, rest.cluster, rest.n_omitted
    )


def _implied_labels(
    headers: list[Any] | None, found: list[Any], truth: Column, count: int
) -> list[Any]:
    """The class of each column."""
    if headers is not None and set(found) <= set(headers) and headers != list(range(count)):
        return headers
    if len(found) != count:
        raise InputError(
            "{@y_score} has {columns:,} columns, but {@y_true} has {n:,} classes: {held}. Pass "
            "{@labels}, the class of each column, as in {@labels}=model.classes_.",
            columns=count, n=len(found), held=describe_values(truth),
        )  # fmt: skip
    with suppress(TypeError):
        if found == sorted(found):
            return found
    raise InputError(
        "The classes of {@y_true}, {found}, are not in a sorted order, so the order of the "
        "columns is unclear. Pass {@labels}, the class of each column.",
        found=found,
    )


def _given_labels(labels: ColumnLike, headers: list[Any] | None, count: int) -> list[Any]:
    declared: list[Any] = read_column(labels, "labels").decoded().tolist()
    if not len(declared) == len(set(declared)) == count:
        raise InputError(
            "{@y_score} has {columns:,} columns, but {@labels} has {n:,} entries, of which "
            "{distinct:,} differ. Name the class of each column once.",
            columns=count, n=len(declared), distinct=len(set(declared)),
        )  # fmt: skip
    if headers not in (None, declared, list(range(count))) and set(headers or ()) == set(declared):
        raise InputError(
            "The columns of {@y_score} are named {headers}, but {@labels} is {declared}. Put them "
            "in the same order, or leave {@labels} out to match by name.",
            headers=headers,
            declared=declared,
        )
    return declared
