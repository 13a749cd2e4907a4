"""The rows of data in a grid that is to be reshaped."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from rocwise.engine.arrays import IntArray
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.body import check_cells, find_body, in_all
from rocwise.tables.cells.numbers import Numbers, numbers_of
from rocwise.tables.grid import A_TABLE, Cells, Grid, Place, parsing
from rocwise.tables.spelling import called, one_line


class Column(NamedTuple):
    """One column of `Cells`."""

    typed: pl.Series | None = None
    text: pl.Series | None = None
    grades: Sequence[str] | None = None

    @property
    def shown(self) -> pl.Series:
        shown = self.typed if self.text is None else self.text
        assert shown is not None
        return shown

    def gather(self, rows: IntArray | pl.Series) -> "Column":
        typed, text = (None if each is None else each.rechunk().gather(rows) for each in self[:2])
        return Column(typed, text, self.grades)


def as_cells(columns: dict[int, Column]) -> Cells:
    return Cells(
        typed={at: each.typed for at, each in columns.items() if each.typed is not None},
        text={at: each.text for at, each in columns.items() if each.text is not None},
        grades={at: each.grades for at, each in columns.items() if each.grades is not None},
    )


class Records:
    """A grid, the rows of it that are data, and the columns that have been read so far.

    The first of `labels`, or else of `numbers`, says what each row is, as a truth usually does.
    """

    def __init__(
        self,
        grid: Grid,
        numbers: Sequence[int],
        labels: Sequence[int] = (),
        limit: int | None = None,
    ) -> None:
        self.grid, self._limit, origin = grid, limit, grid.origin
        self._columns: dict[tuple[int, bool, bool], Column] = {}
        cells = self._read(set(numbers), set(labels))
        numberless = None
        if cells.whole_rows is not None:
            absent = [numbers_of(cells, at, self.place(at)).absent() for at in numbers]
            numberless = in_all(absent) if absent else None
        with parsing(origin.name, A_TABLE):
            self.body = find_body(cells, [*labels, *numbers][0], numberless, origin)
        check_cells(cells, self.body, origin)
        self.rows: IntArray = np.arange(self.body.end)
        if len(self.body.empty):
            self.rows = np.delete(self.rows, self.body.empty)
        if not len(self.rows):
            fault = Message("The table in {source} is empty: it has a header but no rows.")
            raise InputError(fault, source=called(origin.name))

    def name(self, position: int) -> str:
        return one_line(self.grid.header[position])

    def place(self, position: int) -> Place:
        return self.grid.place(self.name(position), position)

    def numbered(self, rows: Iterable[int]) -> tuple[int, ...]:
        """The numbers that the user knows these rows by."""
        return tuple(int(row) + self.grid.origin.first_row for row in rows)

    def columns(self, numbers: Collection[int], labels: Collection[int]) -> dict[int, Column]:
        """Whole columns, of which those not yet read are read together."""
        keys = {at: (at, at in numbers, at in labels) for at in {*numbers, *labels}}
        if new := {at for at, key in keys.items() if key not in self._columns}:
            self._read(new.intersection(numbers), new.intersection(labels))
        return {at: self._columns[key] for at, key in keys.items()}

    def data(self, column: pl.Series) -> pl.Series:
        """The cells of a whole column that are in rows of data."""
        return column.gather(self.rows) if len(self.body.empty) else column.head(self.body.end)

    def labels(self, position: int) -> pl.Series:
        return self.columns((), (position,))[position].shown

    def numbers(self, position: int) -> Numbers:
        cells = as_cells(self.columns((position,), ()))
        return numbers_of(cells, position, self.place(position))

    def _read(self, numbers: set[int], labels: set[int]) -> Cells:
        cells = self.grid.cells(numbers, labels, self._limit)
        for at in numbers | labels:
            column = Column(cells.typed.get(at), cells.text.get(at), cells.grades.get(at))
            self._columns[at, at in numbers, at in labels] = column
        return cells
