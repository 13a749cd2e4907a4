"""From named columns of numbers or labels to the terms of a regression."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, ColumnLike, FloatArray, NanPolicy, plain
from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.labels import find_groups
from rocwise.engine.inputs.matrix import named_columns
from rocwise.engine.inputs.names import argument
from rocwise.engine.inputs.sample import Sample, as_numbers, check_alignment, check_sample
from rocwise.engine.inputs.values import Column
from rocwise.errors import InputError
from rocwise.message import OR, Argument, Listed

MOST_TERMS = 200
_MOST_LISTED = 10


class Variable(NamedTuple):
    """A column. If it holds labels, `levels` are those that occur, and `values` index them."""

    name: Any
    values: Array
    levels: tuple[Any, ...] = ()


class Term(NamedTuple):
    """A column's numbers, or whether it holds the label `level`."""

    column: Any
    level: Any = None

    @property
    def name(self) -> str:
        return str(self.column) if self.level is None else f"{self.column}={self.level}"


def read_variables(
    y_true: ColumnLike,
    table: Any,
    called: str,
    *,
    pos_label: Any,
    nan_policy: NanPolicy,
    scores: Mapping[str, ColumnLike] | None = None,
) -> tuple[Sample, list[Variable]]:
    """The checked rows, with any `scores` first, and the columns of the argument `called`."""
    from rocwise.engine.inputs.series import is_categorical

    named, scores = named_columns(table, called), scores or {}
    if not named:
        raise InputError("{name} has no columns. Pass at least one.", name=Argument(called))
    given = {f"{called}[{name!r}]": column for name, column in named.items()}
    others = {"y_true": y_true, **scores}
    read = {label: read_column(column, label) for label, column in (others | given).items()}
    check_alignment(others | given, read)
    coded = {
        label: _coded(read[label], label, is_categorical(data)) for label, data in given.items()
    }
    sample = check_sample(
        y_true, {**scores, **{label: values for label, (values, _) in coded.items()}},
        pos_label=pos_label, nan_policy=nan_policy,
    )  # fmt: skip
    variables = []
    for name, label, values in zip(named, given, sample.scores[len(scores) :], strict=True):
        if (levels := coded[label][1]) is None:
            variables.append(Variable(name, finite(values, label)))
        else:
            codes, used = find_groups(Column(values))
            variables.append(Variable(name, codes, tuple(map(plain, levels[used]))))
    return sample, variables


def _coded(column: Column, label: str, is_declared: bool) -> tuple[Any, Array | None]:
    """Numbers as they are, or labels as their places among the levels; masked where missing."""
    levels = None
    if is_declared or column.categories is not None or column.values.dtype.kind in "USb":
        known = slice(None) if column.missing is None else ~column.missing
        codes = np.zeros(len(column.values), np.intp)
        codes[known], levels = find_groups(column._replace(values=column.values[known]))
        column = Column(codes, column.missing)
    values, missing = as_numbers(column, label)[:2]
    return (values if missing is None else np.ma.array(values, mask=missing)), levels


def finite(values: Array, label: str) -> FloatArray:
    """The numbers as floats. A regression, unlike a ranking, can take no infinite one."""
    numbers = values.astype(np.float64, copy=False)
    if (endless := np.isinf(numbers)).any():
        raise InputError(
            "{name} is infinite at position {row}, which no regression can take. Correct or drop "
            "that row; if it is the logarithm of 0, add a small constant first.",
            name=argument(label), row=int(endless.argmax()),
        )  # fmt: skip
    return numbers


def terms_of(variables: Sequence[Variable]) -> list[Term]:
    """One for each column of numbers, and for each label but a column's first."""
    rows = len(variables[0].values)
    for each in variables:
        if len(each.levels) > min(max(rows // 2, 2), MOST_TERMS):
            raise InputError(
                "{name!r} holds {n:,} different labels, such as {label!r}, and each would need a "
                "coefficient. If they are numbers, convert them; if not, merge the labels or leave "
                "the column out.",
                name=each.name, n=len(each.levels), label=each.levels[0],
            )  # fmt: skip
    terms = [Term(v.name, level) for v in variables for level in v.levels[1:] or v.levels or [None]]
    if len(terms) > MOST_TERMS:
        raise InputError(
            "The model needs {n:,} coefficients, and the limit is {most:,}. Use fewer columns.",
            n=len(terms), most=MOST_TERMS,
        )  # fmt: skip
    return terms


def columns_of(variables: Sequence[Variable], terms: Sequence[Term]) -> FloatArray:
    """A row of numbers for each term."""
    named = {each.name: each for each in variables}
    columns = np.zeros((len(terms), len(variables[0].values)))
    for row, (column, level) in zip(columns, terms, strict=True):
        _, values, levels = named[column]
        if level is None:
            row[:] = values
        elif level in levels:
            row[:] = values == levels.index(level)
    return columns


def weighted_sum(columns: FloatArray, coefficients: FloatArray) -> FloatArray:
    """The intercept plus each column's multiple. Unlike BLAS, it gives equal rows equal sums."""
    total = np.full(columns.shape[1], coefficients[0])
    for column, coefficient in zip(columns, coefficients[1:], strict=True):
        total += coefficient * column
    return total


def new_variables(table: Any, levels: Mapping[Any, tuple[Any, ...]]) -> list[Variable]:
    """New rows' columns, given the levels of each that a model was fitted to. Missing is NaN."""
    named, variables = named_columns(table, "columns"), []
    for name in (name for name in levels if name not in named):
        raise InputError("{@columns} lacks {name!r}, which the model uses. Add it.", name=name)
    given = {f"columns[{name!r}]": named[name] for name in levels}
    given = {label: [data] if np.isscalar(data) else data for label, data in given.items()}
    read = {label: read_column(data, label) for label, data in given.items()}
    if len({len(column.values) for column in read.values()}) > 1:
        raise InputError("{@columns} have different lengths. Pass one value of each for every row.")
    for (name, known), (label, column) in zip(levels.items(), read.items(), strict=True):
        values = np.full(len(column.values), np.nan)
        has = slice(None) if column.missing is None else ~column.missing
        column = column._replace(values=column.values[has], missing=None)
        if known:
            codes, found = find_groups(column)
            values[has] = np.array([_place(plain(each), known, name) for each in found])[codes]
        else:
            values[has] = finite(as_numbers(column, label).values, label)
        variables.append(Variable(name, values, known))
    return variables


def _place(level: Any, known: tuple[Any, ...], name: Any) -> float:
    if level in known or level != level:
        return known.index(level) if level in known else np.nan
    raise InputError(
        "{name!r} holds {level!r}, which the model never saw and so has no coefficient for. Use "
        "{known}, or leave those rows out.",
        name=name, level=level, known=Listed([*map(repr, known[:_MOST_LISTED])], OR),
    )  # fmt: skip
