"""Which rows under the header are data, and not empty rows, footnotes or summaries."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
import polars as pl

from rocwise.engine.arrays import BoolArray, IntArray
from rocwise.errors import InputError
from rocwise.tables.grid import Cells
from rocwise.tables.limits import CLASSES
from rocwise.tables.results import Origin
from rocwise.tables.rows.foot import MOST_SUMMARY_ROWS, Row, find_summary, is_note, plain_rows
from rocwise.tables.spelling import MISSING, called, label_key, quoted

_MOST_FOOTNOTES = 1_000
_RECORDS_COMPARED = 200
_CELLS_COMPARED = 50_000
_IS_FILLED = pl.any_horizontal(pl.exclude("row").str.strip_chars() != "")


@dataclass(frozen=True, slots=True)
class Body:
    end: int
    """Data stops before this row."""
    empty: IntArray = field(default_factory=lambda: np.empty(0, np.int64))
    footnotes: tuple[int, ...] = ()
    """The rows from `end` on that hold anything."""
    summaries: tuple[int, ...] = ()
    """Those of them from the first row of means or totals on."""


def find_body(cells: Cells, truth: int, numberless: BoolArray | None, origin: Origin) -> Body:
    """`truth` is a position, and `numberless` the rows that have none of the numbers asked for."""
    labels = cells.column(truth)
    if cells.whole_rows is None:
        return Body(len(labels))
    summaries: tuple[int, ...] = ()
    if cells.may_have_summary:
        summaries = _summaries(cells.whole_rows(), truth, _last_filled(labels, numberless), origin)
    end = summaries[0] if summaries else len(labels)
    body = Body(end)
    if numberless is not None:
        body = _without_notes(cells.whole_rows(), labels.head(end), numberless[:end])
    return replace(body, footnotes=body.footnotes + summaries, summaries=summaries)


def in_all(masks: Collection[BoolArray | None]) -> BoolArray | None:
    present = [mask for mask in masks if mask is not None]
    return reduce(np.logical_and, present) if len(present) == len(masks) else None


def check_cells(cells: Cells, body: Body, origin: Origin) -> None:
    if cells.overfull is not None and cells.overfull < body.end:
        raise InputError(
            "Row {row} of {source} has more cells than the header, so its values may be in the "
            "wrong columns. Put quotes around any cell that holds the separator, such as 1,234, or "
            "give every column a name.",
            row=origin.first_row + cells.overfull,
            source=called(origin.name),
        )
    if cells.is_cut_short and not body.footnotes:
        raise InputError(
            "Row {row} of {source} stops early: the file looks truncated. Copy it again; if it is "
            "whole, end its last line with a line break.",
            row=origin.first_row + body.end - 1,
            source=called(origin.name),
        )


def _last_filled(labels: pl.Series, numberless: BoolArray | None) -> int:
    """The last row with a number: a spreadsheet may add any amount of empty ones."""
    if numberless is None:
        return len(labels) - 1
    return -1 if numberless.all() else len(labels) - 1 - int(numberless[::-1].argmin())


def _rows_near(table: pl.LazyFrame, end: int, after: int = 0) -> tuple[int, list[Row]]:
    """A first index, and from it enough rows before `end` to show what records look like."""
    count = min(_RECORDS_COMPARED, _CELLS_COMPARED // len(table.collect_schema()))
    start = max(end - MOST_SUMMARY_ROWS - count, 0)
    return start, plain_rows(table.slice(start, end - start + after).collect().rows())


def _summaries(table: pl.LazyFrame, truth: int, last: int, origin: Origin) -> tuple[int, ...]:
    start, rows = _rows_near(table, last + 1, after=MOST_SUMMARY_ROWS)
    found = find_summary(rows, truth)
    if found is None:
        return ()
    below = table.with_row_index("row").slice(start + found.row).filter(_IS_FILLED)
    filled = below.head(_MOST_FOOTNOTES).collect()
    if not found.is_sure:
        raise InputError(
            "Row {row} of {source} ends the table and holds {text}, so it may be a summary of the "
            "rows above. If so, delete it or put an empty row above it; if it is a record, move it "
            "further up.",
            row=origin.first_row + start + found.row, source=called(origin.name),
            text=quoted(filled.row(0)[found.position + 1]),
        )  # fmt: skip
    return tuple(filled["row"])


def _without_notes(table: pl.LazyFrame, truth: pl.Series, numberless: BoolArray) -> Body:
    """Look again, in all their columns, at the rows that have none of the numbers asked for."""
    last = _last_filled(truth, numberless)
    suspects = pl.Series(np.flatnonzero(numberless))
    label = truth.gather(suspects).cast(pl.String)
    is_unlabelled = label.str.strip_chars().fill_null("") == ""
    suspects = suspects.filter(is_unlabelled | (suspects > last))
    if suspects.is_empty():
        return Body(len(truth))

    filled = _filled_rows(table, suspects)
    empty = suspects.filter(~suspects.is_in(filled["row"].implode())).to_numpy()
    tail = filled.filter(pl.col("row") > last).tail(_MOST_FOOTNOTES)
    end = len(truth)
    if len(tail) and last >= 0:
        gaps = set(empty[-_MOST_FOOTNOTES:].tolist())
        end = _first_footnote(tail, truth, last, gaps, _rows_near(table, last + 1)[1])
    footnotes = tuple(row for row in tail["row"] if row >= end)
    return Body(end, empty[empty < end], footnotes)


def _filled_rows(table: pl.LazyFrame, rows: pl.Series) -> pl.DataFrame:
    """Those of `rows` that hold anything: the column "row", then their cells."""
    span = table.slice(rows[0], rows[-1] - rows[0] + 1).with_row_index("row", rows[0])
    span = span.with_columns(pl.col("row").cast(pl.Int64))
    return span.filter(pl.col("row").is_in(rows.implode())).filter(_IS_FILLED).collect()


def _first_footnote(
    tail: pl.DataFrame, truth: pl.Series, last: int, empty: set[int], records: list[Row]
) -> int:
    """The first note below every labelled row; the table's height if there is none."""
    known = {label_key(each) for each in truth.head(last + 1).unique().drop_nulls().head(CLASSES)}
    end = len(truth)
    for row, *texts in tail.reverse().iter_rows():
        label = "" if truth[row] is None else label_key(truth[row])
        # The start of a label is the mark of a file cut short, not of a note.
        if label not in MISSING and any(each.startswith(label) for each in known):
            break
        if is_note(plain_rows([texts])[0], records, follows_gap=row - 1 in empty):
            end = row
    return end
