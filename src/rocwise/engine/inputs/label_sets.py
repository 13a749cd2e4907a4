"""The door for rows with several labels at once: a checked sample for each label."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, ColumnLike, IntArray, NanPolicy, WeightKind
from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.matrix import has_names, map_columns, matrix_columns, named_columns
from rocwise.engine.inputs.sample import Sample, check_rows, check_sample
from rocwise.engine.threads import BLOCK, map_threads
from rocwise.errors import InputError
from rocwise.message import Argument


class LabelRows(NamedTuple):
    """One model's scores of every label. None of the arrays is the caller's.

    Attributes:
        samples, kept: Each label's complete rows, and where those lie among all the rows.
        cluster: The cluster of each of all the rows.
    """

    names: list[Any]
    samples: list[Sample]
    kept: list[IntArray | slice]
    n_rows: int
    cluster: IntArray | None


def check_label_sets(
    y_true: Any,
    models: Mapping[str, Any],
    pos_label: Any,
    sample_weight: ColumnLike | None,
    weight_kind: WeightKind | None,
    cluster: ColumnLike | None,
    nan_policy: NanPolicy,
) -> list[LabelRows]:
    """Check each model's matrix against the labels. All the models keep the same cells."""
    truth = _columns(_compact(y_true), "y_true")
    names = list(truth)
    scores = {name: _matched(own, name, names) for name, own in models.items()}
    count = len(read_column(truth[names[0]], "y_true").values)
    design = {"sample_weight": sample_weight, "weight_kind": weight_kind, "cluster": cluster}
    rows = {"rows": np.arange(count)} if sample_weight is not None or nan_policy != "raise" else {}
    # What the labels share is checked first, so that no error in it is put down to one of them.
    blank = np.zeros(count, np.bool_)
    _, whole = check_rows(
        blank, rows or {"rows": blank}, sample_weight, weight_kind, cluster, None, nan_policy
    )
    clusters, weights = whole.cluster, None if whole.weights is None else whole.weights.copy()
    if whole.cluster is not None and len(whole.cluster) < count:
        clusters = np.zeros(count, np.intp)
        clusters[whole.scores[0]] = whole.cluster

    def checked(at: int) -> tuple[Sample, IntArray | slice]:
        given = {name: own[at] for name, own in scores.items()} | rows
        try:
            sample = check_sample(
                truth[names[at]], given, pos_label=pos_label, nan_policy=nan_policy, partial=True,
                **design,  # type: ignore[arg-type]
            )  # fmt: skip
        except InputError as error:
            cause, label = error.message, names[at]
            raise InputError("For label {label!r}: {cause}", label=label, cause=cause) from None
        if len(sample.positive) < count:
            return sample, sample.scores[-1]
        pairs = zip(sample.scores, models.values(), strict=False)
        own = tuple(each if _is_apart(each, matrix) else each.copy() for each, matrix in pairs)
        return sample._replace(scores=own, weights=weights), slice(None)

    samples, kept = zip(*map_columns(checked, len(names), count), strict=True)
    return [
        LabelRows(names, [own._replace(scores=own.scores[at : at + 1]) for own in samples],
                  list(kept), count, clusters)
        for at in range(len(scores))
    ]  # fmt: skip


def _compact(labels: Any) -> Any:
    """A dense matrix, in bytes if it holds only 0 and 1: those are quicker to turn and read."""
    labels = labels.toarray() if hasattr(labels, "toarray") else labels
    if type(labels) is not np.ndarray or labels.dtype.kind not in "iu" or labels.ndim != 2:
        return labels
    small, step = np.empty(labels.shape, np.int8), max(BLOCK // max(labels.shape[1], 1), 1)

    def fits(start: int) -> bool:
        small[start : start + step] = tile = labels[start : start + step]
        return bool(0 <= np.bitwise_or.reduce(tile, axis=None) <= 1)

    return small if all(map_threads(fits, range(0, len(small), step), small.size)) else labels


def _is_apart(column: Array, matrix: Any) -> bool:
    return isinstance(matrix, np.ndarray) and not np.may_share_memory(column, matrix)


def _columns(table: Any, name: str) -> dict[Any, ColumnLike]:
    if has_names(table):
        found = named_columns(table, name)
    else:
        found = (
            {} if 0 in getattr(table, "shape", ()) else dict(enumerate(matrix_columns(table, name)))
        )
    if not found:
        raise InputError("{name} is empty. Pass a column for each label.", name=Argument(name))
    return found


def _matched(table: Any, name: str, labels: list[Any]) -> list[ColumnLike]:
    """A model's columns in the order of the labels."""
    columns = _columns(table, name)
    if len(columns) != len(labels):
        raise InputError(
            "{@y_true} has {labels:,} labels, and {name} has {n:,} columns. Pass a score for each "
            "label.",
            labels=len(labels), name=Argument(name), n=len(columns),
        )  # fmt: skip
    if columns.keys() == set(labels):
        return [columns[label] for label in labels]
    for own, label in zip(columns, labels, strict=True):
        if own != label and own in labels:
            raise InputError(
                "Column {column!r} of {name} stands in the place of label {label!r}. Give every "
                "column its label's name, or put them in the labels' order.",
                column=own, name=Argument(name), label=label,
            )  # fmt: skip
    return list(columns.values())
