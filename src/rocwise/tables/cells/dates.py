"""A column of cells as dates and times, by the clock that it was written in."""

import re
from dataclasses import dataclass

import polars as pl

from rocwise.engine.arrays import Array, BoolArray
from rocwise.errors import InputError
from rocwise.tables.cells.missing import spells_code
from rocwise.tables.grid import Place, first_true
from rocwise.tables.spelling import MISSING

_CLOCK = r"(?:[T ]+(?<time>\d\d?(?::\d\d){0,2}(?:\.\d+)?) ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$"
_YEAR_FIRST = r"^(?<year>\d{4})[-/.年](?<month>\d\d?)[-/.月](?<day>\d\d?)日?" + _CLOCK
_DAY_FIRST = r"^(?<day>\d\d?)[-/.](?<month>\d\d?)[-/.](?<year>\d{4})" + _CLOCK
_MONTH_FIRST = r"^(?<month>\d\d?)[-/.](?<day>\d\d?)[-/.](?<year>\d{4})" + _CLOCK
_SAMPLE = 200


@dataclass(frozen=True, slots=True)
class Dates:
    place: Place
    values: pl.Series
    """Datetimes with no zone; null where missing."""

    def absent(self) -> BoolArray | None:
        return self.values.is_null().to_numpy() if self.values.has_nulls() else None

    def array(self, keep: BoolArray | slice) -> Array:
        return self.values.to_numpy()[keep]


def dates_of(column: pl.Series, place: Place) -> Dates | None:
    """The column as dates, if most of it is; then all of it must be.

    >>> from rocwise.tables import Origin
    >>> place = Place(Origin(name="visits.csv", format="csv"), "seen")
    >>> dates_of(pl.Series(["2024/1/5", "2024-01-06T08:30+09:00"]), place).values.dt.day().to_list()
    [5, 6]
    """
    if column.dtype in (pl.Date, pl.Datetime):
        return Dates(place, column.cast(pl.Datetime("us")) if column.dtype == pl.Date
                     else column.dt.replace_time_zone(None).dt.cast_time_unit("us"))  # fmt: skip
    if column.dtype != pl.String:
        return None
    if (values := _in_one_form(column)) is not None:
        return Dates(place, values)
    text = column.str.strip_chars()
    text = text.set(spells_code(text, (*MISSING, *place.origin.missing_codes)), None)
    sample = text.drop_nulls().head(_SAMPLE)
    forms = (_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST)
    readings = [_parsed(text, f) for f in forms if 2 * sample.str.contains(f).sum() > len(sample)]
    if not readings:
        return None
    values, *others = sorted(readings, key=pl.Series.null_count)
    if (row := first_true(values.is_null() & text.is_not_null())) is not None:
        raise InputError(
            "Column {column} holds {cell}, which is not a date. Write it as the others are, or "
            "empty the cell.",
            column=place,
            cell=place.cell(row, text[row]),
        )
    for other in (each for each in others if each.null_count() == values.null_count()):
        if (row := first_true(other != values)) is not None:
            raise InputError(
                "Column {column} holds {cell}, where either the day or the month could come first. "
                "Write the dates as 2024-01-31.",
                column=place,
                cell=place.cell(row, text[row]),
            )
    return Dates(place, values)


def unix_times_of(column: pl.Series, place: Place) -> Dates | None:
    """The column as times in UTC, if it counts seconds or their thousandths, and so on, from 1970.

    Only those of 2001 to 2033 are taken, which leaves no doubt of the unit, and no 2024013109.

    >>> from rocwise.tables import Origin
    >>> place = Place(Origin(name="log.csv", format="csv"), "time")
    >>> str(unix_times_of(pl.Series(["1700000000000"]), place).values[0])
    '2023-11-14 22:13:20'
    """
    if column.dtype == pl.String:
        column = column.str.strip_chars()
        column = column.set(spells_code(column, (*MISSING, *place.origin.missing_codes)), None)
    elif not column.dtype.is_numeric():
        return None
    ticks = column.cast(pl.Float64, strict=False)
    if ticks.null_count() > column.null_count():
        return None
    ticks = ticks.fill_nan(None)
    for unit in (1e6, 1e3, 1, 1e-3):
        if (micros := ticks * unit).is_between(1e15, 2e15).mean() == 1:
            return Dates(place, micros.round().cast(pl.Int64).cast(pl.Datetime("us")))
    return None


def _in_one_form(text: pl.Series) -> pl.Series | None:
    """Dates as a program writes them, which Polars parses ten times as fast as it matches."""
    first = text.drop_nulls().head(1)
    if first.is_empty() or not (start := re.match(r"\d{4}-\d\d-\d\d([T ]?)", first[0])):
        return None
    form = f"%Y-%m-%d{start[1]}%H:%M:%S%.f" if start[1] else "%Y-%m-%d"
    values = text.str.to_datetime(form, time_unit="us", strict=False)
    is_whole = values.null_count() == text.null_count() and (values.dt.year() >= 1000).all()
    return values if is_whole else None


def _parsed(text: pl.Series, form: str) -> pl.Series:
    distinct = text.drop_nulls().unique()
    time = pl.col("time").fill_null("0").str.replace(r"^\d+$", "$0:00")
    written = pl.format(
        "{}-{}-{} {}", "year", "month", "day", time.str.replace(r"^\d+:\d+$", "$0:00")
    )
    parsed = written.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False)
    dates = distinct.str.extract_groups(form).struct.unnest().select(parsed).to_series()
    return text.replace_strict(distinct, dates, default=None, return_dtype=dates.dtype)
