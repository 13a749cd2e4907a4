"""Whether a row at the foot of a table is a record, a note or a summary of the rows above."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from rocwise.tables.cells.notation import written
from rocwise.tables.spelling import MISSING, folded

Row = Sequence[str]
"""Every cell, as `plain_rows` gives them."""

MOST_SUMMARY_ROWS = 30

_NOTE_START = re.compile(r"[※*#†‡注]|[^\W\d]+ ?:")
_TRAITS = (re.compile(r"\d"), re.compile("[a-z]"), re.compile(r"[^\W\da-z_]"))
_PLAIN_WORDS = (
    r"means?|averages?|avg|medians?|(?:sub)?totals?|st(?:d|andard)?\.? ?dev(?:iation)?|variance"
    r"|minimum|maximum|mittelwert|summe|gesamt|moyenne|promedio"
)
# Each of these is also somebody's name, a state or a response to treatment.
_SHORT_WORDS = r"sum|s\.?d|std|sem?|iqr|min|max|count|n"
_JAPANESE_WORDS = "(?:平均|合計|総計|小計|中央|標準偏差|標準誤差|最大|最小)値?"
_WORD = rf"(?:{_PLAIN_WORDS}|{_SHORT_WORDS}|{_JAPANESE_WORDS}|計)"
_ONLY_WORDS = re.compile(
    rf"(?:(?:grand|group|overall|全体) ?)?{_WORD}(?: ?[±/+-]+ ?{_WORD})? ?(?:\(.*\))?[.:=]?"
)
_HAS_PLAIN_WORD = re.compile(rf"(?<![^\W_])(?:{_PLAIN_WORDS})(?![^\W_])|{_JAPANESE_WORDS}")
# Not "total ...", which names many a measurement.
_OF_A_GROUP = re.compile(
    r"(?:mean|average|median)(?: \S+){1,2}|(?:\S+ ){1,2}(?:mean|average|median|total)"
    r"|.{1,8}(?:平均|合計)値?"
)
_ANY_WORD = re.compile(rf"{_PLAIN_WORDS}|\b(?:{_SHORT_WORDS})\b|{_JAPANESE_WORDS}|計")
_MOST_REPEATS = 4


def plain_rows(rows: Sequence[Sequence[str | None]]) -> list[Row]:
    return [[folded(cell) if cell else "" for cell in row] for row in rows]


def mentions_summary(cell: str) -> bool:
    return _ANY_WORD.search(folded(cell)) is not None


def is_total(cell: str) -> bool:
    """Whether a cell is a word such as "Total" and no more."""
    return _ONLY_WORDS.fullmatch(folded(cell)) is not None or folded(cell) in ("all", "全体")


class Column:
    """The cells that a column holds in some records."""

    def __init__(self, rows: Sequence[Row], position: int) -> None:
        cells = [row[position] for row in rows if any(row)]
        self.values = set(cells) - {""}
        self.is_full = 2 * cells.count("") < len(cells)
        # Names mostly differ, and categories do not.
        self.names_rows = len(self.values) > max(2, len(cells) / 2)

    def resembles(self, cell: str) -> bool:
        """Whether `cell` is made of the same kinds of character, and is not much longer."""
        longest = max(map(len, self.values), default=0)
        return len(cell) <= 1.5 * longest + 1 and _traits(cell) in map(_traits, self.values)

    def could_hold(self, cell: str) -> bool:
        is_open = self.names_rows or any(map(str.isdigit, cell))
        return cell in self.values or (is_open and self.resembles(cell))


def _traits(cell: str) -> tuple[bool, ...]:
    return bool(_NOTE_START.match(cell)), *(bool(trait.search(cell)) for trait in _TRAITS)


def is_note(row: Row, records: Sequence[Row], *, follows_gap: bool = False) -> bool:
    """Whether a row beside `records` reads as a remark, and not as one more of them."""
    (position, first), *others = ((at, cell) for at, cell in enumerate(row) if cell)
    is_remark = not others or follows_gap or _NOTE_START.match(first) is not None
    if not is_remark or written(first) or first in MISSING:
        return False
    return not Column(records, position).could_hold(first)


class Summary(NamedTuple):
    """Where the summaries start, and the word that shows it."""

    row: int
    position: int
    is_sure: bool


def find_summary(rows: Sequence[Row], truth: int | None = None) -> Summary | None:
    """The first row of means, totals or the like, if only such rows and notes follow it.

    >>> find_summary([["p1", "0", "4"], ["p2", "1", "6"], ["total", "1", "10"]], truth=1)
    Summary(row=2, position=0, is_sure=True)
    """
    # A last row of one cell is a note, whatever it says.
    end = next((at + 1 for at in reversed(range(len(rows))) if sum(map(bool, rows[at])) > 1), 0)
    for at in range(max(end - MOST_SUMMARY_ROWS, 1), end):
        for position in _marks(rows[at]):
            column = Column(rows[:at], position)
            if not _ends_table(rows[at:], position, column, truth):
                continue
            if verdict := _verdict(rows[at], position, column, truth, not any(rows[at - 1])):
                return Summary(at, position, verdict == "summary")
    return None


def _marks(row: Row) -> list[int]:
    """The cells that are a word such as "mean", and the first cell if it only has one in it."""
    filled = [at for at, cell in enumerate(row) if cell]
    leading = [at for at in filled[:1] if _HAS_PLAIN_WORD.search(row[at])]
    return [at for at in filled if at in leading or _ONLY_WORDS.fullmatch(row[at])]


def _ends_table(rows: Sequence[Row], position: int, column: Column, truth: int | None) -> bool:
    """Whether the first row's word is no category of its column, and no record follows."""
    word, cells = rows[0][position], [row[position] for row in rows]
    is_truth = position == truth
    if word in column.values or cells.count(word) > (1 if is_truth else _MOST_REPEATS):
        return False
    if is_truth and len(column.values) < 2:
        return False
    return not any(
        column.could_hold(cell) and not _marks(row) and sum(map(bool, row)) > 1
        for row, cell in zip(rows, cells, strict=True)
    )


def _verdict(
    row: Row, position: int, column: Column, truth: int | None, follows_gap: bool
) -> Literal["summary", "doubtful"] | None:
    """A word alone is not enough: Max may be a patient, and "total" a kind of operation."""
    cell, leads = row[position], not any(row[:position])
    is_bare = _ONLY_WORDS.fullmatch(cell) is not None
    is_plain = is_bare and _HAS_PLAIN_WORD.search(cell) is not None
    is_coded = column.is_full and all(any(map(str.isdigit, each)) for each in column.values)
    if (leads or is_plain) and (follows_gap or (is_coded and not column.resembles(cell))):
        return "summary"
    if not leads:
        return None
    if not is_bare:
        is_odd = _OF_A_GROUP.fullmatch(cell) and not any(map(_HAS_PLAIN_WORD.search, column.values))
        return "doubtful" if is_odd and truth is not None else None
    is_unlabelled = truth is not None and not row[truth]
    is_category = position != truth and bool(column.values) and not column.names_rows
    if is_unlabelled or (is_plain and not is_category):
        return "summary"
    return "doubtful" if is_plain and truth is not None else None
