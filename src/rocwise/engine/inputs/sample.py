"""The door: every public function checks its rows here, once. Kernels then trust them."""

import itertools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rocwise.checks import check_choice, needs
from rocwise.engine import arrays
from rocwise.engine.arrays import (
    Array,
    BoolArray,
    ColumnLike,
    FloatArray,
    IntArray,
    NanPolicy,
    WeightKind,
)
from rocwise.engine.inputs.column import is_numeric_vector, read_column
from rocwise.engine.inputs.keys import crossed
from rocwise.engine.inputs.labels import Groups, describe_values, find_classes, find_groups
from rocwise.engine.inputs.names import argument
from rocwise.engine.inputs.values import Column, either, has_index
from rocwise.engine.sort.blockwise import compress, largest, smallest
from rocwise.engine.threads import BLOCK
from rocwise.errors import InputError
from rocwise.message import AND, Listed, Message

# Whole weights are kept as int64 while two of their totals can still be added.
LARGEST_COUNT = 2.0**61
# A key with its name, or several keys by name.
Keys = tuple[str, ColumnLike] | Mapping[str, ColumnLike]


class Roster(NamedTuple):
    """Every group that the rows name, those with no row left too.

    Attributes:
        n_omitted: Each group's rows with a missing value.
        has_rows: Whether the group is among the sample's own.
    """

    names: Array
    n_omitted: IntArray
    has_rows: BoolArray


class Sample(NamedTuple):
    """Complete rows, checked. The arrays may be the caller's own: never write to them.

    Attributes:
        scores: One array for each score, in the order given.
        weights: Above zero; int64 if they are integers or frequencies, else float64.
        cluster: Each row's cluster, numbered from 0.
        groups: The rows' groups or folds.
        pos_label, neg_label: The classes' labels; None for a class with no rows.
        n_omitted, n_weightless: Rows left out for a missing value, and for zero weight.
        grades: If the first score counts places among ordered categories, those categories.
        roster: With `groups`, an account of the rows that each one lost.
        merged: If each row stands for several whose weights it adds up: how many, and the sum of
            their squared shares of it. Only tables of calls take such a sample.
    """

    positive: BoolArray
    scores: tuple[Array, ...]
    weights: Array | None = None
    weight_kind: WeightKind | None = None
    cluster: IntArray | None = None
    groups: Groups | None = None
    pos_label: Any = None
    neg_label: Any = None
    n_omitted: int = 0
    n_weightless: int = 0
    grades: tuple[Any, ...] = ()
    roster: Roster | None = None
    merged: tuple[IntArray, FloatArray] | None = None


def check_sample(
    y_true: ColumnLike,
    scores: Mapping[str, ColumnLike],
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
    groups: Keys | None = None,
    nan_policy: NanPolicy = "raise",
    partial: bool = False,
) -> Sample:
    """Check two-class rows.

    `scores` and `groups` come with the names that errors should call them by. A `partial`
    sample, such as one batch of a stream, may have one class or no rows.
    """
    if (
        pos_label is weight_kind is cluster is groups is None
        and isinstance(nan_policy, str)
        and nan_policy == "raise"
        and len(scores) == 1
        and (ready := _ready_sample(y_true, sample_weight, *scores.values()))
    ):
        return ready
    truth, rest = check_rows(
        y_true, scores, sample_weight, weight_kind, cluster, groups, nan_policy
    )
    positive, pos_found, neg_found = find_classes(truth, pos_label, "y_true")
    if not partial and (pos_found is None or neg_found is None):
        raise one_class_error(truth, rest.n_omitted, rest.n_weightless)
    return rest._replace(positive=positive, pos_label=pos_found, neg_label=neg_found)


def _ready_sample(labels: Any, weights: Any, scores: Any) -> Sample | None:
    """A shortcut for short, flawless arrays of 0/1 labels, which are called for in tight loops."""
    if not is_numeric_vector(scores) or (classes := ready_classes(labels)) is None:
        return None
    if len(labels) != len(scores) or _has_nan(scores):
        return None
    if weights is not None and (weights := _ready_weights(weights, len(labels))) is None:
        return None
    positive, pos_label, neg_label = classes
    return Sample(positive, (scores,), weights, pos_label=pos_label, neg_label=neg_label)


def ready_classes(labels: Any) -> tuple[BoolArray, Any, Any] | None:
    """Of a short array of 0 and 1, with both: the rows of 1, that label and the other."""
    if not is_numeric_vector(labels) or len(labels) > BLOCK:
        return None
    positive = labels if labels.dtype.kind == "b" else labels == 1
    positives = np.count_nonzero(positive)
    if not 0 < positives < len(labels) or positives != np.count_nonzero(labels):
        return None
    label_type = type(labels.item(0))
    return positive, label_type(1), label_type(0)


def _ready_weights(weights: Any, rows: int) -> Array | None:
    """As `typed_weights` gives them, if they are all above zero and far from any limit."""
    if not is_numeric_vector(weights) or len(weights) != rows:
        return None
    typed: Array = weights.astype(np.float64 if weights.dtype.kind == "f" else np.int64, copy=False)
    return typed if smallest(typed) > 0 and largest(typed) < LARGEST_COUNT / 2 / rows else None


def check_rows(
    y_true: ColumnLike,
    scores: Mapping[str, ColumnLike],
    sample_weight: ColumnLike | None,
    weight_kind: WeightKind | None,
    cluster: ColumnLike | None,
    groups: Keys | None,
    nan_policy: NanPolicy,
) -> tuple[Column, Sample]:
    """Check rows with any number of classes, and drop the missing and the weightless ones.

    Gives the labels, and a sample whose classes are yet to be filled in.
    """
    check_choice("nan_policy", nan_policy, ("raise", "omit"))
    given = {"y_true": y_true, **scores}
    if sample_weight is not None:
        given["sample_weight"] = sample_weight
    if cluster is not None:
        given["cluster"] = cluster
    keys = dict([groups] if isinstance(groups, tuple) else groups or {})
    given |= keys
    if weight_kind is not None:
        check_choice("weight_kind", weight_kind, ("frequency", "sampling"))
        if sample_weight is None:
            raise needs("weight_kind", "sample_weight")

    columns = {name: read_column(data, name) for name, data in given.items()}
    check_alignment(given, columns)
    categories = columns[first := next(iter(scores))].categories
    for name in scores:
        columns[name] = as_numbers(columns[name], name)
    grades = tuple(categories) if categories is not None and columns[first].ordered else ()
    lightest = 1
    if sample_weight is not None:
        columns["sample_weight"], lightest = _as_weights(columns["sample_weight"])
    incomplete = _incomplete_rows(columns, nan_policy)
    dropped = either(incomplete, None if lightest > 0 else columns["sample_weight"].values == 0)
    found = _groups({key: columns[key] for key in keys}, incomplete, dropped) if keys else None
    n_omitted = n_dropped = 0
    if dropped is not None:
        n_omitted = 0 if incomplete is None else int(np.count_nonzero(incomplete))
        kept, n_dropped = ~dropped, int(np.count_nonzero(dropped))
        for name, column in columns.items():
            columns[name] = column._replace(values=compress(column.values, kept), missing=None)
    weights = None if sample_weight is None else columns["sample_weight"].values
    return columns["y_true"], Sample(
        positive=np.empty(0, np.bool_),
        scores=tuple([columns[name].values for name in scores]),
        weights=None if weights is None else typed_weights(weights, weight_kind),
        weight_kind=weight_kind,
        cluster=None if cluster is None else find_groups(columns["cluster"]).codes,
        groups=None if found is None else found[0],
        n_omitted=n_omitted,
        n_weightless=n_dropped - n_omitted,
        grades=grades,
        roster=None if found is None else found[1],
    )


def _groups(
    keys: Mapping[str, Column], incomplete: BoolArray | None, dropped: BoolArray | None
) -> tuple[Groups, Roster]:
    """The groups of the rows that stay, and the roster. A row that lacks its key is in neither."""
    if dropped is None:
        found = crossed([*keys.values()])
        count = len(found.names)
        return found, Roster(found.names, np.zeros(count, np.intp), np.ones(count, np.bool_))
    blank = _incomplete_rows(keys, "omit")
    named = slice(None) if blank is None else ~blank
    present = [key._replace(values=key.values[named], missing=None) for key in keys.values()]
    codes, names = crossed(present)
    omitted = codes[:0] if incomplete is None else codes[incomplete[named]]
    codes, has_rows = arrays.without_gaps(codes[~dropped[named]], len(names))
    roster = Roster(names, np.bincount(omitted, minlength=len(names)), has_rows)
    return Groups(codes, names[has_rows]), roster


def check_alignment(given: Mapping[str, Any], columns: Mapping[str, Column]) -> None:
    """Refuse columns of other lengths than `y_true`, or with a pandas index in another order."""
    rows = len(columns["y_true"].values)
    for name, column in columns.items():
        if len(column.values) != rows:
            raise InputError(
                "{@y_true} and {name} have different lengths: {rows} rows. Pass one value of each "
                "for every row.",
                name=argument(name),
                rows=Listed([f"{rows:,}", f"{len(column.values):,}"], AND),
            )
    indexes = [(name, data.index) for name, data in given.items() if has_index(data)]
    # Neighbours with equal indexes stand for each other, which keeps many columns cheap.
    indexes = indexes[:1] + [b for a, b in itertools.pairwise(indexes) if not a[1].equals(b[1])]
    for (name, index), (other_name, other) in itertools.combinations(indexes, 2):
        if not index.equals(other) and index.isin(other).all() and other.isin(index).all():
            raise InputError(
                "{first} and {second} have the same index labels in a different order. Match them "
                "by label with {second}.reindex({first}.index), or by position with .to_numpy().",
                first=argument(name),
                second=argument(other_name),
            )


def as_numbers(column: Column, name: str) -> Column:
    """Refuse what has no numeric order. Ordered categories count by their place, from 0."""
    if column.categories is None:
        if column.values.dtype.kind in "biufO":
            return column
        found, row = column.values, 0
    else:
        numbers = read_column(column.categories, name)
        is_numeric = numbers.categories is None and numbers.values.dtype.kind in "biufO"
        if is_numeric and not (column.ordered and np.any(numbers.values[1:] < numbers.values[:-1])):
            return Column(numbers.values[column.values], column.missing)
        if column.ordered:
            return Column(column.values, column.missing, ordered=True)
        found = column.decoded()
        row = next((row for row, value in enumerate(found) if isinstance(value, str)), 0)
    if len(found) == 0:
        return Column(np.empty(0))
    raise InputError(
        "{name} is not numeric: it holds {value!r} at position {row}. Convert it to numbers, or "
        "use rocwise.analyze, which reads text such as '<0.05'.",
        name=argument(name), value=arrays.plain(found[row]), row=row,
    )  # fmt: skip


def _as_weights(column: Column) -> tuple[Column, Any]:
    """The weights as numbers, and the least of them."""
    column = as_numbers(column, "sample_weight")
    values = column.values
    if values.dtype.kind not in "biu":
        values = values.astype(np.float64, copy=False)
    lightest = smallest(values) if len(values) else 0
    if not lightest >= 0:
        is_negative = values < 0 if column.missing is None else (values < 0) & ~column.missing
        _refuse_weights(Message("{@sample_weight} is negative in {rows}"), is_negative)
    return Column(values, column.missing), lightest


def _refuse_weights(fault: Message, rows: BoolArray) -> None:
    if rows.any():
        raise InputError(
            "{fault}. Weights must be finite and at least 0: correct or drop those rows.",
            fault=fault.of(rows=_where(rows)),
        )


def typed_weights(weights: Array, kind: WeightKind | None) -> Array:
    """Whole weights as int64, so that counts stay exact; others as float64."""
    with np.errstate(over="ignore"):
        total = weights.sum(dtype=np.float64)
    if not total < np.finfo(np.float64).max / 2:
        _refuse_weights(Message("{@sample_weight} is infinite in {rows}"), np.isinf(weights))
        raise InputError("{@sample_weight} is too large to add up. Divide it by a constant.")
    if kind == "frequency" and weights.dtype.kind == "f" and np.any(weights != np.rint(weights)):
        raise InputError(
            "{@sample_weight} is not a whole number in {rows}, so it cannot count repeated rows. "
            'For survey or importance weights, the kind is "sampling".',
            rows=_where(weights != np.rint(weights)),
        )
    is_whole = kind == "frequency" or weights.dtype.kind != "f"
    dtype = np.int64 if is_whole and total < LARGEST_COUNT else np.float64
    return weights.astype(dtype, copy=False)


def _incomplete_rows(columns: Mapping[str, Column], nan_policy: NanPolicy) -> BoolArray | None:
    incomplete = None
    for name, (values, nulls, *_) in columns.items():
        nans = np.isnan(values) if _has_nan(values) else None
        if nulls is None and nans is None:
            continue
        incomplete = either(incomplete, either(nulls, nans))
        if nan_policy == "raise" and incomplete is not None:
            raise InputError(
                "{name} is {fault} in {rows}. Fill them in, or pass {@nan_policy:omit}.",
                name=argument(name), fault="NaN" if nulls is None else Message("missing"),
                rows=_where(incomplete),
            )  # fmt: skip
    return incomplete


def _has_nan(values: Array) -> bool:
    return values.dtype.kind == "f" and len(values) > 0 and math.isnan(smallest(values))


def _where(rows: BoolArray) -> Message:
    counts = {"n": np.count_nonzero(rows), "total": len(rows), "first": rows.argmax()}
    return Message("{n:,} of {total:,} rows (first at position {first})", **counts)


def one_class_error(truth: Column, n_omitted: int, n_weightless: int = 0) -> InputError:
    """The error for rows that are too few for a curve."""
    causes = (
        Message("{n:,} with a missing value", n=n_omitted),
        Message("{n:,} with zero weight", n=n_weightless),
    )
    dropped = [cause for cause in causes if cause.values["n"]]
    after = Message(" after leaving out {rows}", rows=Listed(dropped, AND)) if dropped else ""
    if len(truth.values) == 0:
        return InputError("{@y_true} has no rows{after}. Pass rows of both classes.", after=after)
    return InputError(
        "{@y_true} has only one class{after}: {held}. A ROC curve needs positive and negative "
        "rows: include both.",
        after=after,
        held=describe_values(truth),
    )
