"""What every format is turned into: a header, and the cells under it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from rocwise.engine.arrays import IntArray
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.cells.notation import Habit
from rocwise.tables.results import Origin
from rocwise.tables.spelling import called, escaped, label_key, quoted

# A file on disk stays there for the parser to map; anything else is in memory.
Content = Path | bytes
A_TABLE = Message("a table")


@dataclass(frozen=True, slots=True, kw_only=True)
class Cells:
    """Some columns, by position. Each is in `typed`, in `text` or, from a workbook, in both."""

    typed: Mapping[int, pl.Series]
    text: Mapping[int, pl.Series]
    whole_rows: Callable[[], pl.LazyFrame] | None = None
    """Every column as text, in formats where not every row need be data."""
    may_have_summary: bool = True
    """False if the last rows are known to hold no word such as "mean"."""
    grades: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """Of each text column whose categories have a declared order: those categories."""
    categorical: frozenset[int] = frozenset()
    """The columns whose own type says that they hold categories, even if those are numbers."""
    overfull: int | None = None
    """The first row that has more cells than the header."""
    is_cut_short: bool = False
    """Whether the last row stops early, in the middle of a line."""

    def column(self, position: int) -> pl.Series:
        return self.text[position] if position in self.text else self.typed[position]


@dataclass(frozen=True, kw_only=True)
class Grid(ABC):
    """A table whose header has been found, and whose cells are yet to be parsed."""

    origin: Origin
    header: Sequence[str]
    above: Sequence[Sequence[str]] = ()
    """The rows above the header, from the first."""
    habit: Habit = field(default_factory=Habit)
    is_filtered: bool = False
    """Whether the conditions on rows have been held against more cells than it still has."""

    @abstractmethod
    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        """The columns that should hold numbers and labels, up to `limit` rows of them."""

    def place(self, name: str, position: int) -> "Place":
        """The column at `position`, which the user calls `name`."""
        return Place(self.origin, name, self.habit)

    def row_numbers(self, position: int, rows: IntArray) -> IntArray:
        """The numbers that the user knows these rows of a column by."""
        return rows + self.origin.first_row


@dataclass(frozen=True, slots=True)
class Place:
    """A column as the user knows it, for messages, and how its file writes numbers."""

    origin: Origin
    name: str
    habit: Habit = field(default_factory=Habit)
    value_labels: Mapping[str, str] = field(default_factory=dict)
    """Where a file stores codes and shows labels for them: the label of each code's `label_key`."""
    locate: Callable[[int], int | Message] | None = None
    """From a position to its row, where the table has been reshaped."""

    def __str__(self) -> str:
        return quoted(self.name)

    @property
    def title(self) -> Message:
        return Message("Column {column}", column=str(self))

    def row(self, position: int) -> int | Message:
        """What follows the word "row": the number that the user's own file shows."""
        return self.origin.first_row + position if self.locate is None else self.locate(position)

    def cell(self, position: int, content: object) -> Message:
        return Message("{text} in row {row}", text=quoted(content), row=self.row(position))

    def label(self, typed: object) -> object:
        """The label that the user means, who may have typed its code."""
        key = label_key(typed)
        is_label = any(label_key(each) == key for each in self.value_labels.values())
        return typed if is_label else self.value_labels.get(key, typed)

    def first(self, column: pl.Series, content: str) -> Message:
        return self.cell(column.index_of(content) or 0, content)


def encoding_advice(origin: Origin, shown: str | None = None) -> Message | str:
    """The sentence that follows "not found", or any text `shown` that may have been garbled."""
    encoding = origin.encoding
    if encoding is None or (shown is not None and (shown.isascii() or encoding.startswith("utf"))):
        return ""
    advice = Message(" The text was read as {encoding}; if that is wrong, give {@encoding:=}.")
    return advice.of(encoding=encoding)


def first_true(mask: pl.Series) -> int | None:
    found = mask.arg_true()
    return int(found[0]) if len(found) else None


def fits_float(column: pl.Series) -> bool:
    """Whether floats that were parsed from text are small enough to have kept every integer."""
    low, high = column.min(), column.max()
    return not isinstance(low, float) or not isinstance(high, float) or max(-low, high) < 2**53


def unreadable(name: str, fault: Message) -> InputError:
    """The error for a source that holds no table. `fault` ends without a full stop."""
    return InputError("Cannot read {source}: {fault}.", source=called(name), fault=fault)


@contextmanager
def parsing(name: str, kind: str | Message, *failures: type[BaseException]) -> Iterator[None]:
    """Report a parser's failure as bad input."""
    failures += (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
    try:
        yield
    except failures as error:
        raise InputError(
            "Cannot read {source} as {kind}: it is damaged or truncated ({cause}). Save or copy it "
            "again.",
            source=called(name), kind=kind,
            cause=escaped(str(error).strip().partition("\n")[0][:200]).rstrip("."),
        ) from error  # fmt: skip
