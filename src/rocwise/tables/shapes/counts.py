"""Counts by rating: a row for each rating, or a column for each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from rocwise.engine.arrays import IntArray
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.cells.notation import written
from rocwise.tables.formats.opening import drained, open_grid
from rocwise.tables.grid import Grid, first_true
from rocwise.tables.header import check_names, found_at, positions
from rocwise.tables.results import Shape, ShapePart
from rocwise.tables.shapes.classes import (
    GROUP,
    Classes,
    check_distinct,
    class_labels,
    class_positions,
    labelled,
)
from rocwise.tables.shapes.records import Records
from rocwise.tables.shapes.reshaped import Reshaped, Strand, carried, described, fresh
from rocwise.tables.shapes.turning import Turned, turned
from rocwise.tables.spelling import one_line
from rocwise.tables.wanted import Options

# Beyond this many cases, a cell stays one row and its count becomes a weight.
MOST_REPEATED = 1_000_000
_RATING = Message.within("a column's name", "rating")
_COUNT = Message.within("a column's name", "count")
# R's pivot leaves NA where there is nothing to count.
_NONE = ("", "NA", ".", "-", "–", "—", "−", "－", "ー")
_THOUSANDS = r"^\s*[1-9]\d{0,2}\.000\s*$"


def from_counts(
    source: object, classes: Classes, scores: Sequence[str], taken: Sequence[str], options: Options
) -> Reshaped:
    """Each count stands for so many cases. By default the first other column is the score."""
    content, names = drained(source), [*classes[0], *classes[1]]
    grid = open_grid(content, [*scores, *names, *taken], options)
    grid = _running_down(content, grid, names, scores, options)
    at = class_positions(grid, classes)
    if not isinstance(grid, Turned):
        check_names(grid, at, options)
    grid, scores = _with_ratings(grid, at, scores, options)
    ratings = [*positions(grid.header, scores, grid.origin).values()]
    check_distinct([*at, *ratings], [*names, *scores])
    records = Records(grid, at, ratings)
    counts = [_counts(records, position) for position in at]
    is_weighted = sum(int(each.sum()) for each in counts) > MOST_REPEATED
    strands = [
        Strand(records, position, np.repeat(records.rows, own > 0 if is_weighted else own))
        for position, own in zip(at, counts, strict=True)
    ]
    others = carried(strands, without=at)
    header = [grid.header[position] for position in others]
    truth = fresh(GROUP, options.lang, header)
    labels = class_labels([*map(records.name, at)], classes)
    columns = [labelled(strands, classes, labels), *others.values()]
    implied = {"truth": truth, "scores": scores, "positive": labels[0], "negative": labels[1]}
    if is_weighted:
        header.append(weight := fresh(_COUNT, options.lang, header))
        weights = zip(strands, counts, strict=True)
        columns.append([each._replace(made=pl.Series(own[own > 0])) for each, own in weights])
        implied |= {"weight": weight, "weight_kind": "frequency"}
    parts = tuple(
        ShapePart(name=records.name(position), read=int(own.sum()))
        for position, own in zip(at, counts, strict=True)
    )
    unused = grid.unused if isinstance(grid, Turned) else ()
    shape = Shape(kind="counts", rows=len(records.rows), parts=parts, unused=unused)
    return Reshaped(
        header=[truth, *header],
        columns=columns,
        implied=implied,
        sources=[source],
        **described(records, shape),
    )


def _running_down(
    source: object, grid: Grid, names: Sequence[str], scores: Sequence[str], options: Options
) -> Grid:
    """The grid with a column for each class, turned if it has a row for each."""
    runs_down = all(found_at(grid.header, name) is not None for name in names)
    if runs_down and not all(map(written, names)):
        return grid
    heading = scores[0] if scores else fresh(_RATING, options.lang)
    whole = open_grid(source, (), replace(options, sheet=grid.origin.sheet))
    across = turned(whole, heading, names)
    # Classes called 0 and 1 may be among the ratings too, but there are more ratings than classes.
    if across is None or (runs_down and not (len(across.lines[0]) > 2 and across.is_all_used)):
        return grid
    return across


def _with_ratings(
    grid: Grid, counts: Sequence[int], scores: Sequence[str], options: Options
) -> tuple[Grid, Sequence[str]]:
    """The ratings' names. Their column may have none, as the corner of a table is often empty."""
    header, beside = [*grid.header], min(counts) - 1
    named = [at for at, cell in enumerate(header) if cell.strip() and at not in counts]
    if len(scores) > 1 or (scores and found_at(header, scores[0]) is not None):
        return grid, scores
    if beside >= 0 and not header[beside].strip() and not any(at < beside for at in named):
        header[beside] = scores[0] if scores else fresh(_RATING, options.lang, header)
        return replace(grid, header=header), [header[beside]]
    if not (scores or named):
        raise InputError("No score column is named. Name one with {@scores:=}.")
    return grid, scores or [one_line(header[named[0]])]


def _counts(records: Records, position: int) -> IntArray:
    """Each record's count. An empty cell, a dash or NA is none."""
    numbers, place = records.numbers(position), records.place(position)
    values = numbers.values.cast(float).fill_nan(None)
    text = values.cast(pl.String).str.strip_suffix(".0") if numbers.text is None else numbers.text
    is_none = text.str.strip_chars().fill_null("").is_in(_NONE)
    is_count = (values >= 0) & (values < 2**53) & (values % 1 == 0) & ~text.is_in([*numbers.bounds])
    if not place.habit.is_declared:
        is_count &= (values >= 1000) | ~text.str.contains(_THOUSANDS)
    if (row := first_true(~(is_none | is_count.fill_null(False)).gather(records.rows))) is not None:
        row = int(records.rows[row])
        raise InputError(
            "The counts of {name} hold {cell}, which is not a count. Write a whole number from 0, "
            "with no mark between thousands.",
            name=place, cell=place.cell(row, text[row]),
        )  # fmt: skip
    counts = values.fill_null(0).gather(records.rows).cast(pl.Int64).to_numpy()
    if not counts.any():
        raise InputError(
            "The counts of {name} are all 0. ROC analysis needs two classes.", name=place
        )
    return counts
