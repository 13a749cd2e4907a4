"""Whose each row of a long table is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from rocwise.engine.arrays import Array, BoolArray, IntArray
from rocwise.engine.inputs.numbering import hashed_codes, number
from rocwise.errors import InputError
from rocwise.tables.cells.labels import as_identifiers
from rocwise.tables.shapes.records import Records
from rocwise.tables.spelling import listed


class Who(NamedTuple):
    """The columns that together identify a case, such as a patient and a visit."""

    records: Records
    positions: Sequence[int]

    @property
    def name(self) -> str:
        return "/".join(map(self.records.name, self.positions))

    def of(self, row: int) -> str:
        """A row's identifier."""
        cells = (self.records.labels(at)[int(row)] for at in self.positions)
        return "/".join(f"{c:.15g}" if isinstance(c, float) else str(c).strip() for c in cells)

    def cases(self, is_used: BoolArray) -> tuple[IntArray, IntArray]:
        """Each record's case, counted as they first come, and each case's first row."""
        found = None
        for position in self.positions:
            case, firsts, is_nameless = _of_column(self.records, position)
            if is_nameless.any():
                check_filled(self.records, position, is_nameless[case] & is_used)
            found = (
                (case, firsts)
                if found is None
                else _renumbered(number(found[0] * len(firsts) + case)[0])
            )
        assert found is not None
        return found[0], self.records.rows[found[1]]


def check_filled(records: Records, position: int, is_empty: BoolArray) -> None:
    if is_empty.any():
        numbers = records.numbered(records.rows[is_empty])
        raise InputError(
            "Column {column} is empty in {n:row|rows} {rows}, so the scores there cannot be "
            "paired. Fill it in on every row.",
            column=records.place(position), n=len(numbers), rows=listed([*map(str, numbers)], 5),
        )  # fmt: skip


def _of_column(records: Records, who: int) -> tuple[IntArray, IntArray, BoolArray]:
    """Each record's case; then each case's first record, and whether it has no identifier."""
    column, place = records.data(records.labels(who)), records.place(who)
    column = (
        column.str.strip_chars() if column.dtype == pl.String else as_identifiers(column, place)
    )
    case, firsts = _in_order_of_coming(column)
    is_nameless = column.is_null().to_numpy()[firsts]
    if column.dtype == pl.String:
        # A look at the long ones would take long. Were they blanks, they would show as repeats.
        is_odd = column.str.len_bytes() <= len("<NA>")
        odd = np.flatnonzero(is_odd.fill_null(False).to_numpy()[firsts])
        is_nameless[odd] = as_identifiers(column.gather(firsts[odd]), place).is_null().to_numpy()
    return case, firsts, is_nameless


def _in_order_of_coming(column: pl.Series) -> tuple[IntArray, IntArray]:
    """A number for each row's value, counting them as they first come, and those first rows."""
    if column.dtype in (pl.Int32, pl.Int64) and not column.has_nulls():
        return _renumbered(number(column.to_numpy())[0])
    return _renumbered(hashed_codes(column))


def _renumbered(codes: Array) -> tuple[IntArray, IntArray]:
    first = np.full(int(codes.max()) + 1, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    is_first = np.zeros(len(codes) + 1, dtype=bool)
    is_first[first] = True
    firsts = np.flatnonzero(is_first[:-1])
    first[codes[firsts]] = np.arange(len(firsts))
    return first[codes], firsts
