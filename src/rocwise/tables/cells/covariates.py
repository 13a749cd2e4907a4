"""A column that may hold numbers, dates or labels."""

import polars as pl

from rocwise.tables.cells.dates import Dates, dates_of
from rocwise.tables.cells.notation import is_missing, written
from rocwise.tables.cells.numbers import Numbers, numbers_of
from rocwise.tables.grid import Cells, Place

_SAMPLE = 1_000


def measures_of(cells: Cells, position: int, place: Place, end: int) -> Numbers | Dates | None:
    """The rows before `end` as dates or numbers; None if they are labels."""
    column = cells.column(position).head(end)
    if dates := dates_of(column, place):
        return dates
    if column.dtype.is_numeric() or (column.dtype == pl.String and _mostly_numbers(column)):
        return numbers_of(cells, position, place).checked(end)
    return None


def _mostly_numbers(text: pl.Series) -> bool:
    """A stray word among numbers is a fault to point out, but "<40" and "40-60" are labels."""
    codes = text.drop_nulls().head(_SAMPLE * _SAMPLE).unique(maintain_order=True).head(_SAMPLE)
    found = [written(each) for each in codes if not is_missing(each)]
    return 2 * sum(bool(each and not each.bound) for each in found) > len(found)
