"""The usual table, made of cells that stand elsewhere in the user's own."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from rocwise.engine.arrays import BoolArray, IntArray
from rocwise.message import Lang, Message
from rocwise.tables.cells.notation import Habit
from rocwise.tables.grid import Cells, Grid, Place
from rocwise.tables.header import found_at
from rocwise.tables.results import LeftOut, Origin, PassedOver, RowAccount, Shape, Table
from rocwise.tables.shapes.records import Column, Records, as_cells
from rocwise.tables.spelling import Shown, name_key

_MOST_ROW_NUMBERS = 10_000


class Strand(NamedTuple):
    """Some rows of one of the user's columns."""

    records: Records
    position: int
    rows: IntArray
    gaps: BoolArray | None = None
    """Where there is no cell. `rows` then holds the row that comes nearest to being it."""
    part: str = ""
    """The class's column or file, where rows of several have the same number."""
    made: pl.Series | None = None
    """What the rows hold, if that is not what their cells do."""

    def taken(self, columns: Mapping[int, Column]) -> Column:
        if self.made is not None:
            return Column(text=self.made) if self.made.dtype == pl.String else Column(self.made)
        rows = pl.Series(self.rows)
        rows = rows if self.gaps is None else rows.set(pl.Series(self.gaps), None)
        return columns[self.position].gather(rows)

    def holding(self, label: str | None) -> "Strand":
        return self._replace(made=pl.repeat(label, len(self.rows), dtype=pl.String, eager=True))


Strands = Sequence[Strand]


@dataclass(frozen=True, kw_only=True)
class Reshaped(Grid):
    """Its rows count from 1, until `accounted` gives them the user's own numbers.

    Attributes:
        columns: For each name in the header, the strands that make it, end to end.
        read_from: The user's table, as the account of rows describes it.
        implied: The options that say what its columns are, such as `truth` and `scores`.
        aliases: For each of the user's columns of scores, the scores that were made of it.
        sources: What it was read from.
    """

    columns: Sequence[Strands]
    read_from: Origin
    footnotes: tuple[int, ...] = ()
    implied: Mapping[str, Any]
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sources: Sequence[object]

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        wanted = {at: self.columns[at] for at in numbers | labels}
        read = {}
        for records in {strand.records for strands in wanted.values() for strand in strands}:
            kinds = (_positions(records, [wanted[at] for at in kind]) for kind in (numbers, labels))
            read[records] = records.columns(*kinds)
        columns = {}
        for at in wanted:
            strands = self.strands(at, read, limit is None)
            if limit is not None:
                strands = [_head(strand, limit) for strand in strands]
            columns[at] = _joined([s.taken(read[s.records]) for s in strands], self.habit, limit)
        return as_cells(columns)

    def strands(
        self, position: int, read: Mapping[Records, Mapping[int, Column]], is_in_use: bool
    ) -> Strands:
        """A column's strands, for a shape that cannot settle them until their cells are read."""
        return self.columns[position]

    def place(self, name: str, position: int) -> Place:
        strands = self.columns[position]
        labels = {} if strands[0].made is not None else _value_labels(strands)
        return Place(self.origin, name, self.habit, labels, partial(_located, strands))

    @property
    def shape(self) -> Shape:
        assert self.read_from.shape is not None
        return self.read_from.shape

    def accounted(self, table: Table) -> tuple[Origin, RowAccount]:
        """The account of a table that was read from this, by the user's own row numbers."""
        rows, shape = table.rows, self.shape
        numbers = [self._numbers(each) for each in rows.left_out]
        parts = tuple(
            part | {"left_out": _of_part(numbers, part["name"])} for part in shape["parts"]
        )
        origin = replace(self.read_from, sheet=table.origin.sheet, shape=shape | {"parts": parts})
        return origin, replace(
            rows,
            left_out=tuple(map(self._renumbered, rows.left_out)),
            unscored=tuple(map(self._renumbered, rows.unscored)),
            footnotes=self.footnotes,
        )

    def _numbers(self, rows: LeftOut) -> dict[str, IntArray]:
        """For each part, the user's numbers of these rows."""
        strands = self.columns[found_at(self.header, rows.column) or 0]
        found: dict[str, IntArray] = {}
        for strand, own in zip(strands, _numbers(strands, rows.rows - 1), strict=True):
            found[strand.part] = np.union1d(found.get(strand.part, own), own)
        return found

    def _renumbered(self, rows: LeftOut) -> LeftOut:
        return replace(rows, rows=np.sort(np.concatenate([*self._numbers(rows).values()])))


def _of_part(numbers: Sequence[Mapping[str, IntArray]], name: str) -> tuple[int, ...]:
    own = np.concatenate([[], *(each.get(name, ()) for each in numbers)]).astype(int)
    return tuple(np.unique(own)[:_MOST_ROW_NUMBERS].tolist())


def described(
    records: Records, shape: Shape, passed_over: tuple[PassedOver, ...] = ()
) -> dict[str, Any]:
    """The fields of a `Reshaped` that is made of one table."""
    grid, body = records.grid, records.body
    return {
        "origin": replace(grid.origin, header_row=None, title_rows=()),
        "habit": grid.habit,
        "read_from": replace(
            grid.origin,
            summary_rows=records.numbered(body.summaries),
            shape=shape,
            passed_over=passed_over,
        ),
        "footnotes": records.numbered(body.footnotes),
    }


def carried(strands: Strands, without: Collection[int | None]) -> dict[int, Strands]:
    """The other columns of one table, in which each case has the cell of its row."""
    return {
        at: [Strand(each.records, at, each.rows, part=each.part) for each in strands]
        for at in range(len(strands[0].records.grid.header))
        if at not in without
    }


def fresh(word: Message, lang: Lang, header: Sequence[str] = ()) -> str:
    """A name for a new column, which no other has. Options give it in English in any language.

    >>> fresh(Message("group"), "en", ["id"]), fresh(Message("group"), "en", ["Group"])
    ('group', 'group 2')
    """
    taken = {name_key(cell) for cell in header}
    ends = ["", *(f" {number + 2}" for number in range(len(header)))]
    names = ((word(lang) + end, word.text + end) for end in ends)
    shown, typed = next(each for each in names if taken.isdisjoint(map(name_key, each)))
    return typed if shown == typed else Shown(shown, typed)


def _positions(records: Records, columns: Sequence[Strands]) -> set[int]:
    own = (each for strands in columns for each in strands if each.records is records)
    return {each.position for each in own if each.made is None}


def _head(strand: Strand, limit: int) -> Strand:
    gaps, made = (None if each is None else each[:limit] for each in (strand.gaps, strand.made))
    return strand._replace(rows=strand.rows[:limit], gaps=gaps, made=made)  # type: ignore[arg-type]


def _joined(pieces: list[Column], habit: Habit, limit: int | None) -> Column:
    """End to end. Pieces that were not read alike all become text."""
    if len(pieces) == 1:
        return pieces[0]
    if len({_form(each) for each in pieces}) > 1:
        pieces = [Column(text=_as_text(each, habit)) for each in pieces]
    typed, text = (
        None if parts[0] is None else _concatenated(parts).slice(0, limit)
        for parts in ([each.typed for each in pieces], [each.text for each in pieces])
    )
    is_shared = all(each.grades == pieces[0].grades for each in pieces)
    return Column(typed, text, pieces[0].grades if is_shared else None)


def _form(column: Column) -> tuple[object, bool]:
    dtype = None if column.typed is None else column.typed.dtype
    return "number" if dtype is not None and dtype.is_numeric() else dtype, column.text is None


def _concatenated(parts: list[Any]) -> pl.Series:
    frames: Iterable[pl.DataFrame] = (each.to_frame("cell") for each in parts)
    return pl.concat(frames, how="vertical_relaxed").to_series().alias("")


def _as_text(column: Column, habit: Habit) -> pl.Series:
    if column.typed is None:
        return column.shown
    text = column.typed.cast(pl.String)
    if column.typed.dtype.is_float():
        text = text.str.strip_suffix(".0")
        text = text.str.replace(".", ",", literal=True) if habit.for_point == "," else text
    return text if column.text is None else text.fill_null(column.text)


def _value_labels(strands: Strands) -> Mapping[str, str]:
    return strands[0].records.place(strands[0].position).value_labels


def _numbers(strands: Strands, rows: IntArray) -> list[IntArray]:
    """For each strand, the user's numbers of those of `rows` that are in it."""
    found, start = [], 0
    for strand in strands:
        own = rows[(rows >= start) & (rows < start + len(strand.rows))] - start
        found.append(strand.records.grid.row_numbers(strand.position, strand.rows[own]))
        start += len(strand.rows)
    return found


def _located(strands: Strands, row: int) -> int | Message:
    numbers = zip(strands, _numbers(strands, np.array([row])), strict=True)
    part, number = next((strand.part, int(own[0])) for strand, own in numbers if len(own))
    return Message.within("row", "{row} of {part}").of(row=number, part=part) if part else number
