"""A column for each class."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import polars as pl

from rocwise.engine.arrays import BoolArray
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.cells.notation import is_missing
from rocwise.tables.formats.opening import open_grid
from rocwise.tables.grid import Grid
from rocwise.tables.header import check_names, found_at, positions
from rocwise.tables.results import Shape, ShapePart
from rocwise.tables.shapes.records import Records
from rocwise.tables.shapes.reshaped import Reshaped, Strand, Strands, carried, described, fresh
from rocwise.tables.spelling import called, quoted
from rocwise.tables.wanted import Options

GROUP = Message.within("a column's name", "group")
SCORE = Message.within("a column's name", "score")

_FEWEST_AVERAGED, _LAST_ROWS = 5, 6
# In standard deviations: anywhere, and under an empty cell, where a rounded mean is likelier.
_NEAR = (0.002, 0.06)

Classes = tuple[Sequence[str], Sequence[str]]
"""The positive class's columns or files, then the negative's."""


def from_columns(
    source: object, classes: Classes, score: str | None, taken: Sequence[str], options: Options
) -> Reshaped:
    """Each cell of those columns is a case. `score` is what to call their scores."""
    grid = open_grid(source, [*classes[0], *classes[1], *taken], options)
    at = class_positions(grid, classes)
    check_names(grid, at, options)
    if score is not None and found_at(grid.header, score) is not None:
        raise InputError(
            "With {@positive_scores}, {@scores} only gives the scores a name, but {name} is a "
            "column of {source}. Give another name, or leave it out.",
            name=quoted(score), source=called(grid.origin.name),
        )  # fmt: skip
    records = Records(grid, at)
    _check_no_means(records, at)
    strands = _cases(records, at)
    others = carried(strands, without=at)
    header = [grid.header[position] for position in others]
    score = score or fresh(SCORE, options.lang, grid.header)
    truth = fresh(GROUP, options.lang, [*header, score])
    labels = class_labels([*map(records.name, at)], classes)
    parts = tuple(map(_part, strands[: len(at)]))
    return Reshaped(
        header=[truth, score, *header],
        columns=[labelled(strands, classes, labels), strands, *others.values()],
        implied={"truth": truth, "scores": (score,), "positive": labels[0], "negative": labels[1]},
        aliases=dict.fromkeys(("score", str(score), *classes[0], *classes[1], *labels), (score,)),
        sources=[source],
        **described(records, Shape(kind="columns", rows=len(records.rows), parts=parts)),
    )


def class_positions(grid: Grid, classes: Classes) -> list[int]:
    names = [*classes[0], *classes[1]]
    found = positions(grid.header, names, grid.origin)
    check_distinct(at := [found[name] for name in names], names)
    return at


def check_distinct(found: Sequence[object], names: Sequence[str]) -> None:
    """Refuse two names for which the same column or file was `found`."""
    if twice := [name for name, each in zip(names, found, strict=True) if found.count(each) > 1]:
        raise InputError("{name} is named twice. Give each class its own.", name=quoted(twice[0]))


def class_labels(names: Sequence[str], classes: Classes) -> tuple[str, str]:
    """What the two classes are called, given a name for each of their columns or files."""
    count = len(classes[0])
    return " + ".join(names[:count]), " + ".join(names[count:])


def labelled(strands: Strands, classes: Classes, labels: tuple[str, str]) -> Strands:
    """The truth of strands that are in the order of `classes`. Any further one has none."""
    own = [label for label, names in zip(labels, classes, strict=True) for _ in names]
    return [each.holding(label) for each, label in zip_longest(strands, own)]


def _check_no_means(records: Records, at: Sequence[int]) -> None:
    """With no column of labels, a row of means at the foot may well have no word to show it."""
    columns = [records.numbers(each).values.cast(float).fill_nan(None) for each in at]
    for row in records.rows[_FEWEST_AVERAGED:][-_LAST_ROWS:].tolist():
        follows_gap = any(column[row - 1] is None for column in columns)
        # Whole ratings often equal their mean by chance.
        is_odd = follows_gap or any((column[row] or 0) % 1 for column in columns)
        if is_odd and all(_is_mean(column, row, _NEAR[follows_gap]) for column in columns):
            raise InputError(
                "Row {row} of {source} holds the mean of each column above it, so it may be a "
                "summary. If so, delete it and any others under it; if it is data, move it "
                "further up.",
                row=records.numbered([row])[0], source=called(records.grid.origin.name),
            )  # fmt: skip


def _is_mean(column: pl.Series, row: int, near: float) -> bool:
    above = column.head(row)
    mean, spread = (
        each if isinstance(each, float) else np.nan for each in (above.mean(), above.std())
    )
    return column[row] is not None and bool(abs(column[row] - mean) < near * spread)


def _cases(records: Records, at: Sequence[int]) -> list[Strand]:
    """A strand for each column, then one of any rows that are in neither.

    The blanks under the shorter column are no cases. Nor are any, if no row holds two scores.
    """
    filled = [_filled(records, position) for position in at]
    is_staggered = np.sum(filled, axis=0).max() < 2
    strands, is_left = [], np.ones(len(records.rows), dtype=bool)
    for position, is_filled in zip(at, filled, strict=True):
        if not is_filled.any():
            raise InputError(
                "Column {column} holds no score. ROC analysis needs two classes.",
                column=records.place(position),
            )
        is_case = is_filled if is_staggered else np.logical_or.accumulate(is_filled[::-1])[::-1]
        is_left &= ~is_case
        part = records.name(position)
        strands.append(Strand(records, position, records.rows[is_case], part=part))
    return [*strands, Strand(records, at[0], records.rows[is_left])] if is_left.any() else strands


def _filled(records: Records, position: int) -> BoolArray:
    """The records that hold anything there. R pads the shorter column with NA."""
    column = records.data(records.columns((position,), ())[position].shown)
    if column.dtype == pl.String:
        words = column.filter(column.cast(float, strict=False).fill_nan(None).is_null())
        blanks = pl.Series([*filter(is_missing, words.drop_nulls().unique())], dtype=pl.String)
        column = column.set(column.is_in(blanks.implode()).fill_null(False), None)
    return (column.fill_nan(None) if column.dtype.is_float() else column).is_not_null().to_numpy()


def _part(strand: Strand) -> ShapePart:
    return ShapePart(name=strand.part, read=len(strand.rows))
