"""What every format is turned into: a header, and the cells under it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import polars as pl

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.cells.notation import Habit
from rocwise.tables.results import Origin
from rocwise.tables.spelling import called, escaped, quoted

# A file on disk stays there for the parser to map; anything else is in memory.
Content = Path | bytes
A_TABLE = Message("a table")


@dataclass(frozen=True, slots=True, kw_only=True)
class Cells:
    """Some columns, by position. Each is in `typed`, in `text` or, from a workbook, in both."""

    typed: Mapping[int, pl.Series]
    text: Mapping[int, pl.Series]
    habit: Habit
    whole_rows: Callable[[], pl.LazyFrame] | None = None
    """Every column as text, in formats where not every row need be data."""
    may_have_summary: bool = True
    """False if the last rows are known to hold no word such as "mean"."""
    grades: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """Of each text column whose categories have a declared order: those categories."""
    overfull: int | None = None
    """The first row that has more cells than the header."""
    is_cut_short: bool = False
    """Whether the last row stops early, in the middle of a line."""

    def column(self, position: int) -> pl.Series:
        return self.text[position] if position in self.text else self.typed[position]


class Grid(Protocol):
    """A table whose header has been found, and whose cells are yet to be parsed."""

    @property
    def origin(self) -> Origin: ...

    @property
    def header(self) -> Sequence[str]: ...

    @property
    def above(self) -> Sequence[Sequence[str]]:
        """The rows above the header, from the first."""

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        """The columns that should hold numbers and labels, up to `limit` rows of them."""


@dataclass(frozen=True, slots=True)
class Place:
    """A column as the user knows it, for messages."""

    origin: Origin
    name: str

    def __str__(self) -> str:
        return quoted(self.name)

    @property
    def title(self) -> Message:
        return Message("Column {column}", column=str(self))

    def cell(self, position: int, content: object) -> Message:
        row = first_row(self.origin) + position
        return Message("{text} in row {row}", text=quoted(content), row=row)

    def first(self, column: pl.Series, content: str) -> Message:
        return self.cell(column.index_of(content) or 0, content)


def encoding_advice(origin: Origin, shown: str | None = None) -> Message | str:
    """The sentence that follows "not found", or any text `shown` that may have been garbled."""
    if origin.encoding is None:
        return ""
    if shown is not None and (shown.isascii() or origin.encoding.startswith("utf")):
        return ""
    return Message(
        " The text was read as {encoding}; if that is wrong, give {@encoding:=}.",
        encoding=origin.encoding,
    )


def first_true(mask: pl.Series) -> int | None:
    found = mask.arg_true()
    return int(found[0]) if len(found) else None


def first_row(origin: Origin) -> int:
    """The number that the user knows the first row of data by."""
    return (origin.header_row or max(origin.title_rows, default=0)) + 1


def numbered(columns: pl.DataFrame) -> dict[int, pl.Series]:
    """Columns that are named "0", "1" and so on, by position."""
    return {int(column.name): column for column in columns}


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
            source=called(name),
            kind=kind,
            cause=escaped(str(error).strip().partition("\n")[0][:200]).rstrip("."),
        ) from error
