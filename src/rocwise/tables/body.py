"""Which rows under the header are data, and not empty rows or footnotes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from rocwise.tables.cells import Cells
from rocwise.tables.limits import CLASSES
from rocwise.tables.notation import written
from rocwise.tables.spelling import MISSING, folded, label_key

_NOTE_START = re.compile(r"[※*#†‡注]|[^\W\d]+ ?:")
_MOST_FOOTNOTES = 1_000


@dataclass(frozen=True, slots=True)
class Body:
    end: int
    """Data stops before this row."""
    empty: NDArray[np.int64]
    footnotes: tuple[int, ...] = ()


def find_body(cells: Cells, truth: pl.Series, numberless: NDArray[np.bool_] | None) -> Body:
    """Look again, in all their columns, at the rows that have none of the numbers asked for."""
    height, none = len(truth), np.empty(0, dtype=np.int64)
    if cells.whole_rows is None or numberless is None:
        return Body(height, none)
    # Every row after this one is numberless.
    last = -1 if numberless.all() else height - 1 - int(numberless[::-1].argmin())
    suspects = pl.Series(np.flatnonzero(numberless))
    label = truth.gather(suspects).cast(pl.String)
    is_unlabelled = label.str.strip_chars().fill_null("") == ""
    suspects = suspects.filter(is_unlabelled | (suspects > last))
    if suspects.is_empty():
        return Body(height, none)

    filled = _filled_rows(cells.whole_rows(), suspects)
    empty = suspects.filter(~suspects.is_in(filled["row"].implode())).to_numpy()
    tail = filled.filter(pl.col("row") > last).tail(_MOST_FOOTNOTES)
    end = height
    if len(tail) and last >= 0:
        end = _first_footnote(tail, truth, last, set(empty[-_MOST_FOOTNOTES:].tolist()))
    footnotes = tuple(row for row in tail["row"] if row >= end)
    return Body(end, empty[empty < end], footnotes)


def _filled_rows(table: pl.LazyFrame, rows: pl.Series) -> pl.DataFrame:
    """Those of `rows` that hold anything: the column "row", then their cells."""
    return (
        table.slice(rows[0], rows[-1] - rows[0] + 1)
        .with_row_index("row", rows[0])
        .with_columns(pl.col("row").cast(pl.Int64))
        .filter(pl.col("row").is_in(rows.implode()))
        .filter(pl.any_horizontal(pl.exclude("row").str.strip_chars() != ""))
        .collect()
    )


def _first_footnote(tail: pl.DataFrame, truth: pl.Series, last: int, empty: set[int]) -> int:
    """The first note below every labelled row; the table's height if there is none."""
    known = {label_key(each) for each in truth.head(last + 1).unique().drop_nulls().head(CLASSES)}
    end = len(truth)
    for row, *texts in tail.reverse().iter_rows():
        label = "" if truth[row] is None else label_key(truth[row])
        # The start of a label is the mark of a file cut short, not of a note.
        if label not in MISSING and any(each.startswith(label) for each in known):
            break
        if is_note(texts, follows_gap=row - 1 in empty):
            end = row
    return end


def is_note(row: Iterable[str | None], *, follows_gap: bool = False) -> bool:
    """Whether a row at the foot of a table reads as a remark, and not as a record."""
    first, *others = (cell for cell in row if cell and cell.strip())
    if written(first) or folded(first) in MISSING:
        return False
    return not others or follows_gap or _NOTE_START.match(folded(first)) is not None
