"""What reading a table gives: its columns as arrays, and an account of every row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Required, TypedDict

import numpy as np
from numpy.typing import NDArray

Format = Literal[
    "csv",
    "xlsx",
    "xls",
    "ods",
    "parquet",
    "arrow",
    "jsonl",
    "frame",
    "json",
    "spss",
    "stata",
    "sas",
]
Kind = Literal["number", "text", "empty", "other"]
Reason = Literal["missing", "other_label", "zero_weight", "unmet"]

# The formats whose header is a row like any other, and those whose columns have types.
FORMATS_OF_ROWS = ("csv", "xlsx", "xls", "ods")
TYPED_FORMATS = ("parquet", "arrow", "frame")


class PassedOver(TypedDict):
    """A column that was not taken for a score. One with no name is called by its number."""

    column: str
    reason: Literal["identifier", "constant", "not_numeric", "empty", "unnamed"]


class ShapePart(TypedDict, total=False):
    """One class's column or file, with the number of its cases and the rows of those left out."""

    name: Required[str]
    read: Required[int]
    left_out: tuple[int, ...]
    header_row: int | None
    not_data: tuple[int, ...]
    """A file's titles, notes and summaries."""


class Shape(TypedDict, total=False):
    """How a table that is not one row a case was made so. `RowAccount` then counts cases."""

    kind: Required[Literal["columns", "files", "counts", "long"]]
    rows: Required[int]
    """The rows of data in the table as it is kept; of counts, the ratings."""
    parts: Required[tuple[ShapePart, ...]]
    unused: tuple[str, ...]
    """Of counts that run across: the other rows, and the columns of totals."""
    not_chosen: int
    """Of a long table: how many rows fail a condition, or hold a score that was not named."""
    n_unmatched: int
    unmatched: tuple[str, ...]
    """The first of the identifiers that lack a row for some score."""


class ScoreColumns(NamedTuple):
    scores: tuple[str, ...]
    passed_over: tuple[PassedOver, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    """Where a table came from, and how it was read."""

    name: str
    """The path as it was given, "standard input" or "the data frame"."""
    format: Format
    """Delimited text is "csv", whatever its separator."""
    encoding: str | None = None
    """Of text files only: "utf-8", "utf-16", "cp932", "cp1252" or the one asked for."""
    sheet: str | None = None
    """Of workbooks only."""
    header_row: int | None = None
    """The header's row number, in delimited text and workbooks that have one."""
    title_rows: tuple[int, ...] = ()
    """The rows above the header, or the data, that hold anything."""
    summary_rows: tuple[int, ...] = ()
    """The rows of means, totals and the like that end the table, which count as footnotes."""
    missing_codes: tuple[str, ...] = ()
    """The values that were declared to be missing."""
    passed_over: tuple[PassedOver, ...] = field(default=(), hash=False)
    """Where the scores were found and not named: the columns that play no part."""
    is_encoding_doubtful: bool = False
    """Whether `encoding` is a mere guess, so that only the ASCII text can be trusted."""
    shape: Shape | None = field(default=None, hash=False)
    """Of a table that is not one row a case."""

    @property
    def first_row(self) -> int:
        """The number that the user knows the first row of data by."""
        return (self.header_row or max(self.title_rows, default=0)) + 1


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class LeftOut:
    """The rows that one column excludes for one reason."""

    reason: Reason
    """"missing": an empty cell; "other_label": neither of the two classes named; "zero_weight";
    "unmet": a condition on the column does not hold."""
    column: str
    rows: NDArray[np.int64]
    """Ascending row numbers, as a spreadsheet shows them; from 1 where there is no header row."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class RowAccount:
    """What became of every row.

    A row can be left out by several columns, and is then listed under each: `read - used` is
    the number of rows left out. Titles, empty rows and footnotes are not data, and not in `read`.
    """

    read: int
    used: int
    left_out: tuple[LeftOut, ...] = ()
    footnotes: tuple[int, ...] = ()
    """Row numbers of the notes and summaries under the table."""
    unscored: tuple[LeftOut, ...] = ()
    """Where each score has rows of its own: those of the rows used that lack it."""
    labels: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """The truth's labels that were taken for the positive class, and for the negative."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Censored:
    """Scores known only to lie beyond a limit, such as `<0.05`, and the number that stands in.

    The stand-in is the float next to the limit (the limit itself for `≤` and `≥`). It ranks beyond
    every measured value, and on the right side of any threshold that the text decides.
    """

    text: str
    limit: float
    side: Literal["below", "above"]
    value: float
    count: int
    """How many of the rows used hold it."""


def spellings_of(censored: Sequence[Censored], grades: Sequence[str] = ()) -> dict[float, str]:
    """The text that each number stands for: a grade, or such as `<0.05`."""
    return {each.value: each.text for each in censored} | dict(enumerate(grades))


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Key:
    """A column of categories: row `i` holds `names[codes[i]]`.

    Names are in natural order (numbers by value, text alphabetically), and each one occurs.
    """

    codes: NDArray[np.intp]
    names: tuple[str, ...]
    omitted: Mapping[str, int] = field(default_factory=dict)
    """Of `groups` only: every label, in natural order, and how many of its rows were left out.

    A label with no row left is here, though not in `names`.
    """


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Table:
    """The complete rows of the columns asked for. Arrays are aligned, and may be read-only.

    Mappings are keyed by the column names as they were asked for, in that order.
    """

    origin: Origin
    rows: RowAccount
    scores: Mapping[str, NDArray[Any]]
    """In their own type. From text and workbooks: integers if all are whole, else float64."""
    censored: Mapping[str, tuple[Censored, ...]]
    """For every score and numeric covariate: no entry, or one for each side that is censored."""
    grades: Mapping[str, tuple[str, ...]]
    """For every score: no entry, or the ordered categories whose places, from 0, it holds."""
    weights: NDArray[Any] | None
    """Finite and above zero."""
    keys: Mapping[str, Key]
    """The columns named by `groups` and `identifiers`."""
    clusters: NDArray[np.signedinteger[Any]] | None = None
    """A number for each row's cluster; with `keeps_blank_groups`, -1 if it has none."""
    amounts: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """Numbers, or `timedelta64` from a column of durations."""
    covariates: Mapping[str, NDArray[Any] | Key] = field(default_factory=dict)
    """Numbers, `datetime64` or labels."""
    attributes: Mapping[str, NDArray[Any] | Key] = field(default_factory=dict)
    """The same, with NaN, NaT or the label "" where a cell is empty."""
    unscored: Mapping[str, NDArray[np.bool_]] = field(default_factory=dict)
    """With `per_score`: the rows that lack a score, where its array holds no real value."""
    held_out: NDArray[np.bool_] | None = None
    """With `validate`: the rows that meet it."""
    categorical: frozenset[str] = frozenset()
    """The scores whose own type says that their numbers name categories."""

    def censored_text(self, score: str, value: float | None) -> str | None:
        """The text that `value` stands in for, such as "<0.05"; None for any other value."""
        return next((each.text for each in self.censored[score] if each.value == value), None)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class BinaryTable(Table):
    """A table with two classes, both of which occur."""

    is_positive: NDArray[np.bool_]
    positive: str
    """The label as the file most often spells it."""
    negative: str
    identifier_across_groups: str | None = None
    """An identifier column that shows the groups of `subjects_by` to be the same subjects."""
    profile: "Profile | None" = None
    """What the columns hold, bar measurements, if the table is small and one is `telltale`."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class MulticlassTable(Table):
    """A table whose truth keeps its two or more classes."""

    classes: Key


@dataclass(frozen=True, slots=True, kw_only=True)
class ColumnProfile:
    """What one column holds."""

    name: str
    kind: Kind
    """"number" if it can be read as a score; "other" for dates, lists and the like."""
    missing: int
    distinct: int
    common: tuple[tuple[str, int], ...]
    """Up to five of the commonest values with their counts, commonest first."""
    positive: str | None
    """The positive label, if the column holds a pair that needs no `positive`."""
    is_identifier: bool
    """Whether it seems to number or name the rows, and so to be no score."""
    labels: tuple[str, ...] = ()
    """All its values, unless they are too many to be classes."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """A table's columns, described from its first rows."""

    origin: Origin
    columns: tuple[ColumnProfile, ...]
    rows: int
    """How many rows the counts cover."""
    is_complete: bool
    """Whether those are all the rows."""
    undescribed: int = 0
    """How many columns in the middle of a very wide table are not in `columns`."""
    sheets: tuple[str, ...] = ()
    """Every sheet of a workbook."""
    lacks_header: bool = False
    """Whether the columns are numbered, unasked, because the first row looks like data."""
    footnotes: tuple[int, ...] = ()
    """Row numbers of the notes and summaries under the table."""
