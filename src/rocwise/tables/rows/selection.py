"""Which rows meet a condition."""

import operator
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from rocwise.engine.arrays import BoolArray
from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.tables.cells.classes import lacks_label
from rocwise.tables.cells.dates import Dates, dates_of
from rocwise.tables.cells.grades import graded_scores
from rocwise.tables.cells.labels import labels_of
from rocwise.tables.cells.missing import ask_about_codes
from rocwise.tables.cells.notation import written
from rocwise.tables.cells.numbers import Numbers, blanked, numbers_of
from rocwise.tables.grid import Cells, Place, first_true
from rocwise.tables.limits import CLASSES
from rocwise.tables.phrases import Condition
from rocwise.tables.spelling import MISSING, code_of, label_key, listed, quoted

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Met(NamedTuple):
    """The rows that meet a condition, and those whose cell is empty."""

    rows: BoolArray
    unknown: BoolArray


class Tested(NamedTuple):
    """The first `end` cells of a column, to hold against the conditions of an `option`.

    Attributes:
        order: The column's grades, if they were declared.
        is_strict: Whether to take a label that no row holds for a slip.
        asks_about_codes: Whether to stop at a number such as 999 that may stand for no value.
        wanted: The rows to look at, if not all.
    """

    cells: Cells
    position: int
    place: Place
    end: int
    option: str
    order: Sequence[str] = ()
    is_strict: bool = True
    asks_about_codes: bool = False
    wanted: BoolArray | None = None

    def against(self, condition: Condition) -> Met:
        if condition.is_ranked:
            met = self._ranked(condition.sign, condition.values[0])
        else:
            equal = [self._equal(value, condition.sign) for value in condition.values]
            met = pl.select(pl.any_horizontal(equal)).to_series()
            met = met if condition.sign == "=" else ~met
        return Met(met.fill_null(False).to_numpy(), met.is_null().to_numpy())

    @property
    def _column(self) -> pl.Series:
        return self.cells.column(self.position).head(self.end)

    def _equal(self, value: str, sign: str) -> pl.Series:
        column, number = self._column, _number(value)
        if _moment(value, self.place) is not None and (dates := dates_of(column, self.place)):
            return self._in_time(dates, operator.eq, value)
        if number is not None and column.dtype.is_numeric() and not self.place.value_labels:
            values = numbers_of(self.cells, self.position, self.place).values.head(self.end)
            equal = _without_nan(values) == number
            if equal.any() or sign == "!=" or not self.is_strict:
                return equal
        is_other = _surely_other(column, value, self.place)
        likely = blanked(column, None if is_other is None else ~is_other)
        labels = labels_of(likely, self.place, of_groups=True)
        is_empty = pl.Series(
            labels.codes < 0 if is_other is None else (labels.codes < 0) & ~is_other
        )
        if not value:
            return is_empty
        code = code_of(self.place.label(value), labels.names)
        is_equal = np.arange(len(labels.names) + 1) == code
        if number is not None and not _is_padded(value):
            is_equal[:-1] |= [not _is_padded(n) and _number(n) == number for n in labels.names]
        is_slip = self.is_strict and (sign == "=" or number is None)
        if is_slip and not is_equal.any() and code_of(value, self.order) is None:
            some = labels if is_other is None else labels_of(column.head(CLASSES), self.place)
            raise lacks_label(some, value, self.option)
        return pl.Series(is_equal[labels.codes]).set(is_empty, None)

    def _ranked(self, sign: str, value: str) -> pl.Series:
        compare = _COMPARISONS[sign]
        if not self.order and (dates := dates_of(blanked(self._column, self.wanted), self.place)):
            return self._in_time(dates, compare, value)
        numbers = graded_scores(self.cells, self.position, self.place, self.order)
        numbers = numbers.only(self.wanted).checked(self.end)
        if self.asks_about_codes and not numbers.grades:
            rows = slice(self.end) if (absent := numbers.absent()) is None else ~absent
            ask_about_codes(numbers.array(rows), rows, self.place)
        limit: Any = _number(value)
        advice = Message("Give a number, with a point for its decimal mark.")
        if numbers.grades:
            limit = code_of(self.place.label(value), numbers.grades)
            advice = Message("Give one of {grades}.", grades=listed([*map(quoted, numbers.grades)]))
        if limit is None:
            raise self._incomparable(value, advice)
        met: pl.Series = compare(_without_nan(numbers.values).cast(_ranked_as(numbers)), limit)
        return self._with_bounds(met, numbers, sign, limit)

    def _with_bounds(self, met: pl.Series, numbers: Numbers, sign: str, limit: Any) -> pl.Series:
        """A cell such as `<0.05` is judged if all that it could stand for agree."""
        compare = _COMPARISONS[sign]
        for text, bound in numbers.bounds.items():
            assert numbers.text is not None
            if (row := first_true(rows := numbers.text.eq_missing(text))) is None:
                continue
            far, near = (-np.inf if bound[0] == "<" else np.inf), numbers.values[row]
            near = near if bound.endswith("=") else np.nextafter(near, far)
            if compare(near, limit) != compare(far, limit):
                raise InputError(
                    "Column {column} holds {cell}, which could lie on either side of {limit}. "
                    "Change {option}, or replace the text with a number.",
                    column=self.place, cell=self.place.cell(row, text), limit=limit,
                    option=Argument(self.option),
                )  # fmt: skip
            met = met.set(rows, bool(compare(far, limit)))
        return met

    def _in_time(self, dates: Dates, compare: Any, value: str) -> pl.Series:
        """A date with no time stands for its whole day."""
        if (moment := _moment(value, self.place)) is None:
            raise self._incomparable(value, Message("Give a date, such as 2024-01-31."))
        met: pl.Series = compare(
            dates.values if ":" in value else dates.values.dt.truncate("1d"), moment
        )
        return met

    def _incomparable(self, value: str, advice: Message) -> InputError:
        return InputError(
            "{option} cannot compare column {column} with {value}. {advice}",
            option=Argument(self.option), column=self.place, value=quoted(value), advice=advice,
        )  # fmt: skip


def _surely_other(column: pl.Series, value: str, place: Place) -> BoolArray | None:
    """In a long column of identifiers, the cells that need no closer look; else None."""
    is_plain = column.dtype == pl.String or column.dtype.is_numeric()
    if not is_plain or place.value_labels or 2 * column.head(CLASSES).n_unique() <= CLASSES:
        return None
    text = column.cast(pl.String).str.to_lowercase()
    words = [label_key(each) for each in (value, *MISSING, *place.origin.missing_codes)]
    numbers = [float(each) for each in map(_number, words) if each is not None]
    is_near = text.is_in(words) | text.cast(pl.Float64, strict=False).is_in(numbers).fill_null(
        False
    )
    return (text.str.contains(r"^[0-9a-z_.-]+$") & ~is_near).fill_null(False).to_numpy()


def _number(text: str) -> int | float | None:
    """The number that is surely meant: 1,234 could be either of two."""
    number = written(text)
    if number is None or number.bound or (number.is_ambiguous and "," in number.digits):
        return None
    plain = number.plain(number.marks[0])
    return int(plain) if "." not in plain and len(plain) < 20 else float(plain)


def _is_padded(text: str) -> bool:
    """Such as 007, which is a code and not seven."""
    key = label_key(text)
    return key.isdigit() and key != "0" and key.startswith("0")


def _moment(text: str, place: Place) -> Any:
    with suppress(InputError):
        if dates := dates_of(pl.Series([text]), place):
            return dates.values[0]
    return None


def _without_nan(values: pl.Series) -> pl.Series:
    return values.fill_nan(None) if values.dtype.is_float() else values


def _ranked_as(numbers: Numbers) -> Any:
    return pl.Int8 if numbers.values.dtype == pl.Boolean else numbers.values.dtype
