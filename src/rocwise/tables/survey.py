"""What each column of a table holds, for a user who has yet to name any."""

import re
from typing import Literal

import polars as pl

from rocwise.errors import InputError
from rocwise.tables.body import is_note
from rocwise.tables.cells import Cells, Place
from rocwise.tables.classes import plain_positive
from rocwise.tables.labels import Labels, labels_of
from rocwise.tables.numbers import Numbers, numbers_of
from rocwise.tables.opening import open_grid
from rocwise.tables.results import ColumnProfile, Profile
from rocwise.tables.spelling import folded
from rocwise.tables.wanted import Options

_CELLS = 100_000
_FEWEST_ROWS = 50
_COMMON = 5
_IDENTIFIER = re.compile(r"(^|[^a-z])(id|no|index|unnamed: 0)\.?$|番号$")


def survey(source: object, options: Options, most_columns: int) -> Profile:
    grid = open_grid(source, (), options)
    named = {at: name.strip() for at, name in enumerate(grid.header) if name.strip()}
    if not named:
        raise InputError(f"There are no columns in {grid.origin.name}: it is empty.")
    # In a very wide table the truth is at one end or the other.
    last = most_columns // 4
    undescribed = list(named)[most_columns - last : max(0, len(named) - last)]
    for position in undescribed:
        del named[position]
    limit = max(_FEWEST_ROWS, _CELLS // len(named))
    cells = grid.cells(set(named), set(named), limit + 1)
    height = len(cells.column(min(named)))
    cells = _only_data(cells, min(height, limit))
    return Profile(
        origin=grid.origin,
        columns=tuple(_profile(cells, at, Place(grid.origin, name)) for at, name in named.items()),
        rows=len(cells.column(min(named))),
        is_complete=height <= limit,
        undescribed=len(undescribed),
        sheets=getattr(grid, "sheets", ()),
    )


def _only_data(cells: Cells, height: int) -> Cells:
    """The first `height` rows, without the empty ones and the footnotes."""
    rows = list(range(height))
    if cells.whole_rows is not None:
        texts = pl.DataFrame({str(at): each for at, each in cells.text.items()}).rows()
        rows = [row for row in rows if any(cell and cell.strip() for cell in texts[row])]
        while len(cells.text) > 1 and rows and is_note(texts[rows[-1]]):
            rows.pop()
    index = pl.Series(rows, dtype=pl.Int64)
    return Cells(
        typed={at: column.gather(index) for at, column in cells.typed.items()},
        text={at: column.gather(index) for at, column in cells.text.items()},
        habit=cells.habit,
    )


def _profile(cells: Cells, position: int, place: Place) -> ColumnProfile:
    column = cells.column(position)
    is_plain = column.dtype.is_numeric() or column.dtype in (pl.String, pl.Boolean)
    labels = labels_of(column if is_plain else pl.Series(dtype=pl.String), place)
    numbers = _numbers(cells, position, place) if is_plain else None
    absent = labels.absent() if numbers is None else numbers.absent()
    positive = plain_positive(labels.names) if len(labels.names) == 2 else None
    return ColumnProfile(
        name=place.name,
        kind=_kind(labels, numbers) if is_plain else "other",
        missing=column.null_count() if absent is None else int(absent.sum()),
        distinct=len(labels.names),
        common=tuple(
            (labels.names[code], int(labels.counts[code])) for code in labels.commonest()[:_COMMON]
        ),
        positive=None if positive is None else labels.names[positive],
        is_identifier=bool(_IDENTIFIER.search(folded(place.name))) or _counts_rows(numbers),
    )


def _kind(labels: Labels, numbers: Numbers | None) -> Literal["empty", "text", "number"]:
    return "empty" if not labels.names else "text" if numbers is None else "number"


def _numbers(cells: Cells, position: int, place: Place) -> Numbers | None:
    """The column as numbers if most of it is; a stray word is for the analysis to point out."""
    try:
        numbers = numbers_of(cells, position, place)
    except InputError:
        # Only a column of numbers can be ambiguous.
        return Numbers(place, pl.zeros(len(cells.column(position)), eager=True))
    filled = cells.column(position).count()
    return numbers if numbers.unreadable is None or numbers.values.count() > filled / 2 else None


def _counts_rows(numbers: Numbers | None) -> bool:
    if numbers is None or len(numbers.values) < 10:
        return False
    return (numbers.values.cast(pl.Float64).diff() == 1).sum() == len(numbers.values) - 1
