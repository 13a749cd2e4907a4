"""A column of cells as numbers. Polars casts what it can; Python sees only the rest, once each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from rocwise.engine.arrays import Array, BoolArray
from rocwise.errors import InputError
from rocwise.message import AND, Listed, Message
from rocwise.tables.cells.missing import spells_code, without_codes
from rocwise.tables.cells.notation import DIGITS, Habit, Written, is_missing, marks_shown, written
from rocwise.tables.grid import Cells, Place, encoding_advice, first_true, fits_float
from rocwise.tables.results import TYPED_FORMATS, Censored

_GROUPED_BY_POINTS = r"^[^\d.,]*[1-9]\d{0,2}(\.\d{3})+[^\d.,]*$"
_PLAIN_PERCENT = r"^-?[0-9]+(\.[0-9]+)?%$"
_TOO_LONG = Message("Column {column} has more digits than 64 bits hold. Round or rescale it.")
_NOT_NUMERIC = Message(
    "Column {column} holds {cell}, which is not numeric. Write a number or a limit such as <0.05. "
    "To leave the row out, empty the cell or give its text to {@missing:=}.{advice}"
)
_VALUES_JUDGED = 1_000


@dataclass(frozen=True, slots=True)
class Numbers:
    place: Place
    values: pl.Series
    """Null or NaN where missing or unreadable; a censored cell holds its limit."""
    text: pl.Series | None = None
    """The cells, if they had to be parsed."""
    bounds: Mapping[str, str] = field(default_factory=dict)
    """The text of each censored cell, and its "<", "<=", ">" or ">="."""
    words: Sequence[str] = ()
    """The other text that cells hold. It is no error yet: it may be a footnote."""
    grades: tuple[str, ...] = ()
    """The ordered categories, if `values` are places among them."""
    fault: Message | None = None
    """What to say of a cell that holds one of the `words`, if there is more to say."""

    @property
    def unreadable(self) -> int | None:
        """The first row that holds one of the `words`."""
        if self.text is None or not self.words:
            return None
        return first_true(self.text.is_in(self.words) & self.values.is_null())

    def only(self, rows: BoolArray | None) -> "Numbers":
        """The same, with nothing in the other rows."""
        text = None if self.text is None else blanked(self.text, rows)
        return replace(self, values=blanked(self.values, rows), text=text)

    def checked(self, end: int) -> "Numbers":
        """The rows before `end`, all of which must be numbers or missing."""
        text = None if self.text is None else self.text.head(end)
        if text is not None and (row := self.unreadable) is not None and row < end:
            raise InputError(
                self.fault or _NOT_NUMERIC, column=self.place,
                cell=self.place.cell(row, text[row]),
                advice=encoding_advice(self.place.origin, text[row]),
            )  # fmt: skip
        values = self.values.head(end)
        if text is not None and self.place.habit.doubts_points:
            _check_thousands(values, text, self.place)
        return replace(self, values=values, text=text)

    def absent(self) -> BoolArray | None:
        """Which rows have no number; None if all have one."""
        values = self.values
        if values.dtype.is_float() and values.is_nan().any():
            values = values.fill_nan(None)
        return values.is_null().to_numpy() if values.has_nulls() else None

    def array(self, keep: BoolArray | slice) -> Array:
        """The values of the rows kept. Floats that came from text become integers if all are."""
        values = self.values[keep] if isinstance(keep, slice) else self.values.filter(keep)
        array = values.to_numpy()
        is_untyped = self.place.origin.format not in TYPED_FORMATS or self.text is not None
        if is_untyped and values.dtype.is_float() and _all_whole(array[:64]) and _all_whole(array):
            return array.astype(np.int64) if fits_float(values) else array
        return array


def blanked(column: pl.Series, rows: BoolArray | None) -> pl.Series:
    """The cells of the `rows`, and null in between; None stands for all."""
    if rows is None:
        return column
    return pl.select(pl.when(pl.Series(rows)).then(column.head(len(rows)))).to_series()


def holds_numbers(column: pl.Series) -> bool:
    """A stray word among numbers is a fault to point out, but "<40" and "40-60" are labels."""
    if column.dtype != pl.String:
        return column.dtype.is_numeric()
    cells = column.drop_nulls().head(100 * _VALUES_JUDGED).unique(maintain_order=True)
    found = [written(each) for each in cells.head(_VALUES_JUDGED) if not is_missing(each)]
    return 2 * sum(bool(each and not each.bound) for each in found) > len(found)


def exact(numbers: Numbers, keep: BoolArray | slice) -> Array:
    """The values of the rows kept, of which none may be such as `>60`."""
    values, censored = with_stand_ins(numbers, keep)
    if censored and numbers.text is not None:
        raise InputError(
            "Column {column} holds {cell}, where a number is needed. Correct it, or empty it.",
            column=numbers.place,
            cell=numbers.place.first(numbers.text.str.strip_chars(), censored[0].text),
        )
    return values


def _all_whole(array: Array) -> bool:
    return bool((array == np.floor(array)).all())


def with_stand_ins(numbers: Numbers, used: BoolArray | slice) -> tuple[Array, tuple[Censored, ...]]:
    """The scores of the rows kept, with any such as `<0.05` ranked beyond all the others."""
    if numbers.text is None or not numbers.bounds:
        return numbers.array(used), ()
    limits = numbers.values.to_numpy()
    keep = np.zeros(len(limits), dtype=bool)
    keep[used] = True
    bounds = numbers.text.replace_strict(numbers.bounds, default="", return_dtype=pl.String)
    scores = limits.copy()
    for bound, outward in (("<", -np.inf), (">", np.inf)):
        strict = (bounds == bound).fill_null(False).to_numpy()
        scores[strict] = np.nextafter(limits[strict], outward)

    found = []
    for sign, bound in ((-1, "<"), (1, ">")):
        beyond = bounds.str.starts_with(bound).fill_null(False).to_numpy() & keep
        if not beyond.any():
            continue
        # The least extreme one has the widest range, which must hold no other score.
        row = int(np.where(beyond, sign * scores, np.inf).argmin())
        same = beyond & (scores == scores[row])
        inside = keep & ~same & (sign * scores >= sign * scores[row])
        if inside.any():
            rows = (row, int(inside.argmax()))
            raise InputError(
                "Column {column} holds {cells}, so their rank is ambiguous: either could be the "
                "higher. Write every value beyond the limit the same way, or replace the text with "
                "a number.",
                column=numbers.place,
                cells=Listed([numbers.place.cell(at, numbers.text[at]) for at in rows], AND),
            )
        found.append(
            Censored(
                text=numbers.text[row].strip(),
                limit=float(limits[row]),
                side="below" if sign < 0 else "above",
                value=float(scores[row]),
                count=int(same.sum()),
            )
        )
    return scores[keep], tuple(found)


def numbers_of(cells: Cells, position: int, place: Place) -> Numbers:
    typed, text = cells.typed.get(position), cells.text.get(position)
    codes = place.origin.missing_codes
    if text is None:
        numbers = from_typed(cells.typed[position], place)
    else:
        if codes:
            is_code = spells_code(text, codes)
            text = text.set(is_code, None)
            typed = None if typed is None else typed.set(is_code, None)
        numbers = _from_text(text, typed, place)
    return replace(numbers, values=without_codes(numbers.values, codes))


def scores_of(cells: Cells, position: int, place: Place) -> Numbers:
    """Like `numbers_of`, but ordered categories count by their place, unless they are numbers."""
    if position not in cells.grades:
        return numbers_of(cells, position, place)
    declared = pl.Series(cells.grades[position], dtype=pl.String)
    is_absent = pl.Series(map(is_missing, declared), dtype=pl.Boolean)
    grades = declared.filter(~is_absent & ~spells_code(declared, place.origin.missing_codes))
    if are_rising_numbers(grades.to_list()):
        return numbers_of(cells, position, place)
    places = cells.text[position].cast(pl.Enum(grades), strict=False).to_physical()
    return Numbers(place, places.cast(pl.Int64), grades=tuple(grades))


def amounts_of(cells: Cells, position: int, place: Place) -> Numbers:
    """Like `numbers_of`, but durations stay as they are."""
    column = cells.column(position)
    is_duration = column.dtype == pl.Duration
    return Numbers(place, column) if is_duration else numbers_of(cells, position, place)


def are_rising_numbers(texts: Sequence[str]) -> bool:
    numbers = [each for each in map(written, texts) if each and not each.bound]
    values = [float(each.plain(each.marks[0])) for each in numbers]
    return len(values) == len(texts) and values == sorted(set(values))


def _check_thousands(values: pl.Series, text: pl.Series, place: Place) -> None:
    """Ask where every point may mark thousands, and that would put the rows in another order."""
    is_dotted = (text.str.contains(".", literal=True) & values.is_not_null()).fill_null(False)
    dotted = text.filter(is_dotted)
    if dotted.is_empty() or not dotted.str.contains(_GROUPED_BY_POINTS).all():
        return
    values = values.cast(pl.Float64)
    # Where the column itself shows points to mark thousands, they have been read so.
    thousands = (values * 1000).round().zip_with(is_dotted & (values.abs() < 1000), values)
    if not values.rank("dense").equals(thousands.rank("dense")):
        raise _ambiguous(place, text, dotted[0])


def from_typed(column: pl.Series, place: Place) -> Numbers:
    if column.dtype in (pl.Decimal, pl.Int128, pl.UInt128):
        numbers = _from_text(column.cast(pl.String), None, replace(place, habit=Habit()))
        if numbers.values.n_unique() < column.n_unique():
            raise InputError(_TOO_LONG, column=place)
        return numbers
    if not column.dtype.is_numeric() and column.dtype != pl.Boolean:
        raise InputError(
            "Column {column} is not numeric: it holds {kind} values. Name a column with one number "
            "in each row.",
            column=place,
            kind=column.dtype.base_type(),
        )
    return Numbers(place, column)


def _from_text(text: pl.Series, typed: pl.Series | None, place: Place) -> Numbers:
    simple = _simplified(text, place.habit)
    values = simple.cast(pl.Float64, strict=False) if typed is None else typed
    if values.null_count() == text.null_count() and fits_float(values):
        return Numbers(place, values, text)
    rest = text.filter(values.is_null()).drop_nulls()
    if typed is None and rest.str.contains(r"[,，]|\..*\.").any():
        # Beside 0,5 the cell 1.234 may be a thousand and more, unless one like 0.25 says not.
        is_doubtful = text.str.contains(r"^\s*[+-]?[1-9]\d{0,2}\.\d{3}\s*$")
        is_fraction = values.is_not_null() & text.str.contains(r"^[^eE]*\.[^eE]*$") & ~is_doubtful
        rest = pl.concat([rest, text.filter(is_doubtful), text.filter(is_fraction).head(1)])
    parts = {each: written(each) for each in rest.unique(maintain_order=True).to_list()}
    numbers = {each: number for each, number in parts.items() if number}

    plain = _plain_forms(numbers, text, place)
    cleaned = text.replace_strict(plain, default=None, return_dtype=pl.String) if plain else None
    if cleaned is not None:
        values = cleaned.cast(pl.Float64).fill_null(values)
    _check_percent(numbers, text, values, place)
    bounds = {each: number.bound for each, number in numbers.items() if number.bound}
    if not fits_float(values):
        digits = simple if cleaned is None else cleaned.fill_null(simple)
        values = _as_integers(digits, values, place, is_censored=bool(bounds))
    others = [each for each, number in parts.items() if not number and not is_missing(each)]
    return Numbers(place, values, text, bounds, others)


def _simplified(text: pl.Series, habit: Habit) -> pl.Series:
    """The column in a form that is safe to cast: a cell that needs thought will fail."""
    mark = habit.for_point
    needs_rewriting = mark != "." or text.str.contains(",", literal=True).any()
    if needs_rewriting and mark and mark == habit.for_comma and _all_follow(text, mark):
        text = text.str.replace_many({".": "", ",": "."} if mark == "," else {",": ""})
    elif mark != ".":
        text = text.set(text.str.contains(".", literal=True), None)
    elif text.str.ends_with("%").all() and text.str.contains(_PLAIN_PERCENT).all():
        text = text.str.replace("%", "e-2", literal=True)
    return text.str.strip_chars()


def _all_follow(text: pl.Series, mark: str) -> bool:
    """Whether every cell that has a point or a comma is written with this decimal mark."""
    return text.str.contains(rf"^[^.,．，]*$|^[ <>=+-]*{DIGITS[mark]}([eE][+-]?\d+)?[ %]*$").all()


def _plain_forms(numbers: Mapping[str, Written], text: pl.Series, place: Place) -> dict[str, str]:
    """Each cell as Python would write it. One such as 1,234 follows the column, then the file."""
    habit = place.habit
    if not habit.is_declared and (shown := marks_shown(numbers.values())):
        mark = shown.pop() if len(shown) == 1 else None
        habit = Habit(mark, mark)
    plain = {}
    for cell, number in numbers.items():
        mark = number.marks[0]
        if number.is_ambiguous:
            mark = habit.for_point if "." in number.digits else habit.for_comma
        if mark is None:
            raise _ambiguous(place, text, cell)
        plain[cell] = number.plain(mark)
    return plain


def _ambiguous(place: Place, text: pl.Series, cell: str) -> InputError:
    number = written(cell)
    assert number is not None
    return InputError(
        "Column {column} holds {cell}, which is ambiguous: it is {point:g} with {@decimal:.} and "
        "{comma:g} with {@decimal:,} so give one of these.",
        column=place, cell=place.first(text, cell), point=float(number.plain(".")),
        comma=float(number.plain(",")),
    )  # fmt: skip


def _check_percent(
    numbers: Mapping[str, Written], text: pl.Series, values: pl.Series, place: Place
) -> None:
    percents = [cell for cell, number in numbers.items() if number.is_percent]
    if not percents:
        return
    bare = first_true(~text.is_in(percents) & values.is_not_nan() & (values != 0))
    if bare is not None:
        raise InputError(
            "Column {column} holds {percent} but {bare}, so its scale is ambiguous. Write a "
            "percent sign in every cell, or in none.",
            column=place, percent=place.first(text, percents[0]), bare=place.cell(bare, text[bare]),
        )  # fmt: skip


def _as_integers(text: pl.Series, floats: pl.Series, place: Place, is_censored: bool) -> pl.Series:
    """Large values as 64-bit integers if they all are; else as floats, unless that makes ties."""
    floats = floats.fill_nan(None)
    for dtype in () if is_censored else (pl.Int64, pl.UInt64):
        integers = text.cast(dtype, strict=False)
        if integers.null_count() == floats.null_count():
            return integers
    large = pl.DataFrame({"exact": text.cast(pl.Int128, strict=False), "rounded": floats})
    large = large.filter(pl.col("rounded").abs() >= 2**53).drop_nulls()
    if large["rounded"].n_unique() < large["exact"].n_unique():
        raise InputError(_TOO_LONG, column=place)
    return floats
