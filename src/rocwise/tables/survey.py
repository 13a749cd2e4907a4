"""What each column of a table holds, for a user who has yet to name any."""

import re
from collections.abc import Sequence
from typing import Literal

import polars as pl

from rocwise.errors import InputError
from rocwise.tables.body import is_note
from rocwise.tables.cells import Cells, Grid, Place
from rocwise.tables.classes import plain_positive
from rocwise.tables.header import positions
from rocwise.tables.labels import Labels, labels_of
from rocwise.tables.numbers import Numbers, numbers_of
from rocwise.tables.opening import open_grid
from rocwise.tables.results import ColumnProfile, Profile
from rocwise.tables.spelling import folded, one_line
from rocwise.tables.wanted import Options

_CELLS = 100_000
_FEWEST_ROWS = 50
# In a very wide table the truth is at one end or the other.
_FIRST_COLUMNS = 150
_LAST_COLUMNS = 50
_COMMON = 5
_IDENTIFIER = re.compile(r"(^|[^a-z])(id|no|index|unnamed: 0)\.?$|番号$")


def survey(source: object, options: Options) -> Profile:
    grid = open_grid(source, (), options)
    places = _places(grid)
    undescribed = list(places)[_FIRST_COLUMNS:-_LAST_COLUMNS]
    for position in undescribed:
        del places[position]
    cells, is_complete = _first_rows(grid, set(places))
    return Profile(
        origin=grid.origin,
        columns=tuple(_profile(cells, at, place) for at, place in places.items()),
        rows=len(cells.column(min(places))),
        is_complete=is_complete,
        undescribed=len(undescribed),
        sheets=getattr(grid, "sheets", ()),
    )


def find_scores(
    source: object, taken: Sequence[str], options: Options, most: int
) -> tuple[str, ...]:
    grid = open_grid(source, taken, options)
    places = _places(grid)
    if len(places) > most:
        raise InputError(
            f"There are {len(places):,} columns in {grid.origin.name}, and the limit for scoring "
            f"them all is {most:,}. Name some with --score."
        )
    cells, _ = _first_rows(grid, set(places))
    for position in set(positions(grid.header, taken, grid.origin).values()):
        del places[position]
    columns = (_numbers(cells, at, place) for at, place in places.items())
    return tuple(each.place.name for each in columns if each and not _identifies(each.place, each))


def _places(grid: Grid) -> dict[int, Place]:
    names = [one_line(name) for name in grid.header]
    if not any(names):
        raise InputError(f"There are no columns in {grid.origin.name}: it is empty.")
    return {at: Place(grid.origin, name) for at, name in enumerate(names) if name}


def _first_rows(grid: Grid, columns: set[int]) -> tuple[Cells, bool]:
    """The data in the first rows, and whether those are all the rows."""
    limit = max(_FEWEST_ROWS, _CELLS // len(columns))
    cells = grid.cells(columns, columns, limit + 1)
    height = len(cells.column(min(columns)))
    return _only_data(cells, min(height, limit)), height <= limit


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
    is_plain = _is_plain(column)
    labels = labels_of(column if is_plain else pl.Series(dtype=pl.String), place)
    numbers = _numbers(cells, position, place)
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
        is_identifier=_identifies(place, numbers),
    )


def _is_plain(column: pl.Series) -> bool:
    return column.dtype.is_numeric() or column.dtype in (pl.String, pl.Boolean)


def _kind(labels: Labels, numbers: Numbers | None) -> Literal["empty", "text", "number"]:
    return "empty" if not labels.names else "text" if numbers is None else "number"


def _numbers(cells: Cells, position: int, place: Place) -> Numbers | None:
    """The column as numbers if most of it is; a stray word is for the analysis to point out."""
    column = cells.column(position)
    if not _is_plain(column):
        return None
    try:
        numbers = numbers_of(cells, position, place)
    except InputError:
        # Only a column of numbers can be ambiguous.
        return Numbers(place, pl.zeros(len(column), eager=True))
    least = 0 if numbers.unreadable is None else column.count() / 2
    return numbers if numbers.values.count() > least else None


def _identifies(place: Place, numbers: Numbers | None) -> bool:
    """Whether a column is named like an identifier, or counts the rows."""
    if _IDENTIFIER.search(folded(place.name)):
        return True
    if numbers is None or len(numbers.values) < 10:
        return False
    values = numbers.values.to_numpy().astype(float)
    return bool((values[1:] == values[:-1] + 1).all())
