"""A table that runs across, with a row for each class, as one that runs down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile, zip_longest

import numpy as np
import polars as pl

from rocwise.engine.arrays import IntArray
from rocwise.errors import InputError
from rocwise.tables.body import Body, check_cells
from rocwise.tables.cells.notation import written
from rocwise.tables.grid import Cells, Grid, Place
from rocwise.tables.header import found_at
from rocwise.tables.limits import ROWS_ABOVE_HEADER
from rocwise.tables.results import FORMATS_OF_ROWS
from rocwise.tables.rows.foot import is_total
from rocwise.tables.spelling import called, name_key, one_line, quoted

_LABEL_COLUMNS = 30


@dataclass(frozen=True, kw_only=True)
class Turned(Grid):
    """Each of its columns is one of the user's `lines`, whose `numbers` those are."""

    lines: Sequence[Sequence[str]]
    numbers: Sequence[int]
    unused: tuple[str, ...] = ()

    @property
    def is_all_used(self) -> bool:
        return all(map(is_total, self.unused))

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        text = {at: pl.Series(self.lines[at][:limit], dtype=pl.String) for at in numbers | labels}
        return Cells(typed={}, text=text)

    def place(self, name: str, position: int) -> Place:
        return replace(super().place(name, position), locate=lambda _: self.numbers[position])

    def row_numbers(self, position: int, rows: IntArray) -> IntArray:
        return np.full_like(rows, self.numbers[position])


def turned(grid: Grid, heading: str, names: Sequence[str]) -> Turned | None:
    """The rows that `names` label, under the row that heads them; None if there are no such rows.

    The heading row is called `heading`, whatever its corner says.
    """
    rows, first = all_rows(grid)
    width = max(map(len, rows))
    for side in range(min(width, _LABEL_COLUMNS)):
        labels = [one_line(row[side]) if side < len(row) else "" for row in rows]
        named = [at for name in names if (at := found_at(labels, name)) is not None]
        if len(named) == len(names) and (top := _heading(rows, side, min(named), heading)) >= 0:
            break
    else:
        return None
    _check_once(labels, named, first, grid)
    lines = [rows[at][side + 1 :] for at in (top, *named)]
    columns = [each for each in zip_longest(*lines, fillvalue="") if any(map(str.strip, each))]
    totals = [each[0].strip() for each in columns if is_total(each[0])]
    others = [labels[at] for at in range(top + 1, len(rows)) if labels[at] and at not in named]
    origin = grid.origin
    if origin.format in FORMATS_OF_ROWS:
        titles = tuple(at + first for at in range(top) if any(map(str.strip, rows[at])))
        origin = replace(origin, header_row=top + first, title_rows=titles)
    return Turned(
        origin=origin,
        habit=grid.habit,
        header=[heading, *(labels[at] for at in named)],
        lines=[[each[at] for each in columns if not is_total(each[0])] for at in range(len(lines))],
        numbers=[at + first for at in (top, *named)],
        unused=(*others, *totals),
    )


def all_rows(grid: Grid) -> tuple[list[Sequence[str]], int]:
    """The first rows as text, with the header and any titles; and the number of the first."""
    every = range(len(grid.header))
    cells = grid.cells(set(), set(every), ROWS_ABOVE_HEADER)
    body = [[*map(_text, row)] for row in zip(*map(cells.column, every), strict=True)]
    # A long footnote does no harm, but a row of counts that has shifted would.
    if cells.overfull is not None and any(map(written, body[cells.overfull])):
        check_cells(cells, Body(len(body)), grid.origin)
    if grid.origin.format not in FORMATS_OF_ROWS:
        return [grid.header, *body], 0
    return [*grid.above, *([] if grid.origin.header_row is None else [grid.header]), *body], 1


def _text(cell: object) -> str:
    return "" if cell is None or cell != cell else str(cell)


def _heading(rows: Sequence[Sequence[str]], side: int, under: int, name: str) -> int:
    """The row of that name; or else the top one of the block, as other classes may come first."""

    def is_wide(at: int) -> bool:
        return sum(bool(cell.strip()) for cell in rows[at][side + 1 :]) > 1

    filled = [at for at in reversed(range(under)) if any(map(str.strip, rows[at]))]
    block = list(takewhile(is_wide, filled))
    named = (at for at in block if found_at(rows[at][side : side + 1], name) is not None)
    cornerless = (at for at in block if not rows[at][side].strip())
    return next(named, next(cornerless, block[-1] if block else -1))


def _check_once(labels: Sequence[str], named: Sequence[int], first: int, grid: Grid) -> None:
    keys = [name_key(label) for label in labels]
    for at in named:
        if keys[at] in keys[at + 1 :]:
            raise InputError(
                "Rows {first} and {second} of {source} are both called {name}. Keep one table of "
                "counts, with one row for each class.",
                first=at + first, second=keys.index(keys[at], at + 1) + first,
                source=called(grid.origin.name), name=quoted(labels[at]),
            )  # fmt: skip
