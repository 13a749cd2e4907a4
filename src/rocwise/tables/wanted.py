"""What the caller asks of a table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypedDict

from rocwise.checks import clash, is_whole, refusal
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables import limits
from rocwise.tables.phrases import Condition, Names


@dataclass(frozen=True, slots=True)
class Roles:
    """The columns to read, by the part that each plays."""

    truth: str
    scores: tuple[str, ...]
    weight: str | None = None
    groups: Sequence[str] = ()
    """Labels, such as sites or folds."""
    cluster: str | None = None
    subjects_by: str | None = None
    """One of `groups`, to be checked for the same subjects in each group."""
    amounts: Sequence[str] = ()
    """Numbers or durations that are no scores, such as follow-up time."""
    covariates: Sequence[str] = ()
    """Numbers if they are numbers, dates if they are dates, and otherwise labels."""
    attributes: Sequence[str] = ()
    """Like `covariates`, but an empty cell is no reason to leave its row out."""
    identifiers: Sequence[str] = ()
    """Like `cluster`, labels in which letter case counts."""
    keeps_dates: bool = False
    """Whether those of `groups` that hold dates or Unix times are to be read as covariates."""
    keeps_blank_groups: bool = False
    """Whether a row stays if its cluster is blank, or its group, which is then a last label, ""."""
    where: Sequence[Condition] = ()
    """What a row must meet to be used."""
    validate: Sequence[Condition] = ()
    """What a row must meet to be marked as held out."""
    order: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Some columns' grades, from the lowest."""
    per_score: bool = False
    """Whether to keep the rows that have some of the scores."""
    shown: Names = field(default_factory=Names)
    """The names to give labels."""
    telltale: Callable[[str], bool] | None = None
    """Whether a column's name calls for a look at those that were not asked for."""

    def __post_init__(self) -> None:
        if not self.scores:
            raise InputError("No score column is named. Name one with {@scores:=}.")

    @property
    def numbers(self) -> tuple[str, ...]:
        return (*self.scores, *(() if self.weight is None else (self.weight,)), *self.amounts)

    @property
    def labels(self) -> tuple[str, ...]:
        cluster = () if self.cluster is None else (self.cluster,)
        tested = (each.column for each in (*self.where, *self.validate))
        either = (*self.covariates, *self.attributes)
        return (self.truth, *self.groups, *cluster, *self.identifiers, *either, *tested)

    @property
    def numeric(self) -> tuple[str, ...]:
        """The `numbers`, and those of the `labels` that may turn out to be numbers."""
        ranked = (each.column for each in (*self.where, *self.validate) if each.is_ranked)
        return (*self.numbers, *self.covariates, *self.attributes, *ranked)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.truth, *self.numbers, *self.labels)))


class Reading(TypedDict, total=False):
    """The fields of `Options`, as keyword arguments."""

    sheet: str | int | None
    encoding: str | None
    decimal: str | None
    no_header: bool
    header_row: int | None
    missing: Sequence[object]
    lang: str
    may_ask: bool


class Asked(Reading, total=False):
    """Those, and the optional fields of `Roles`."""

    weight: str | None
    groups: Sequence[str]
    cluster: str | None
    subjects_by: str | None
    amounts: Sequence[str]
    covariates: Sequence[str]
    attributes: Sequence[str]
    identifiers: Sequence[str]
    keeps_dates: bool
    keeps_blank_groups: bool
    where: Sequence[Condition]
    validate: Sequence[Condition]
    order: Mapping[str, Sequence[str]]
    per_score: bool
    shown: Names
    telltale: Callable[[str], bool] | None


def split(truth: str, scores: Sequence[str], asked: Asked) -> tuple[Roles, "Options"]:
    """The keywords of a reader, by what they are about."""
    reading: dict[str, Any] = dict(asked)
    columns = {each.name: reading.pop(each.name) for each in fields(Roles) if each.name in asked}
    return Roles(truth, tuple(scores), **columns), Options(**reading)


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """The caller's answers to what a file can leave open."""

    sheet: str | int | None = None
    """A name, or a number from 1. By default, the sheet that holds the columns."""
    encoding: str | None = None
    decimal: str | None = None
    """"." or ",", needed only where `1,234` could be either."""
    no_header: bool = False
    """Whether every row is data, and the columns are named 1, 2 and so on."""
    header_row: int | None = None
    missing: Sequence[object] = ()
    """Codes for a missing value; "none" says that there are no others."""
    lang: str = "en"
    """With "ja", text in no clear encoding is taken for cp932."""
    may_ask: bool = False
    """Whether to stop at a score such as 999 that may be a code for a missing value."""

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise refusal("decimal", self.decimal, Message('Give "." or ",".'))
        row = self.header_row
        if row is not None and not (is_whole(row) and 1 <= row <= limits.HEADER_ROW):
            advice = Message(
                "Give a row's number, from 1 to {most:,}, or {@no_header:True} if there is none."
            )
            raise refusal("header_row", row, advice.of(most=limits.HEADER_ROW))
        if row is not None and self.no_header:
            raise clash("no_header", "header_row")

    @property
    def finds_header(self) -> bool:
        return self.header_row is None and not self.no_header

    @property
    def rows_for_header(self) -> int:
        """How many rows to look at for the header, and for what stands under it."""
        return (self.header_row or limits.ROWS_ABOVE_HEADER) + 50

    @property
    def codes(self) -> tuple[str, ...]:
        """The codes for a missing value, as text."""
        return tuple(str(each).strip() for each in self.missing if each != "none")

    @property
    def asks_about_codes(self) -> bool:
        return self.may_ask and all(each != "none" for each in self.missing)
