"""Scores stacked in a long table, paired by an identifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocwise.engine.arrays import BoolArray
from rocwise.errors import InputError
from rocwise.tables.formats.opening import open_grid
from rocwise.tables.grid import Grid
from rocwise.tables.header import check_names, found_at, positions
from rocwise.tables.phrases import Condition
from rocwise.tables.results import TYPED_FORMATS, ScoreColumns, Shape
from rocwise.tables.rows.selection import Tested
from rocwise.tables.shapes.pairing import Pairing, paired
from rocwise.tables.shapes.records import Column, Records, as_cells
from rocwise.tables.shapes.reshaped import Reshaped, Strand, Strands, carried, described
from rocwise.tables.spelling import listed, name_key, quoted
from rocwise.tables.survey import scores_in
from rocwise.tables.wanted import Options

_MOST_UNMATCHED = 100


class Stacked(NamedTuple):
    """What the caller says of a long table.

    Attributes:
        long, id: The columns that say which score a row holds, and whose it is.
        scores: Columns of scores; or values of `long`, to keep only those; or both.
        taken: The columns that have another part to play.
        where: The conditions that choose the rows to pair, each with its column's declared grades.
    """

    long: str
    id: Sequence[str]
    truth: str
    scores: Sequence[str]
    taken: Sequence[str] = ()
    where: Sequence[tuple[Condition, Sequence[str]]] = ()

    @property
    def keys(self) -> tuple[str, ...]:
        return self.truth, self.long, *self.id

    @property
    def tested(self) -> list[str]:
        return [condition.column for condition, _ in self.where]


@dataclass(frozen=True, kw_only=True)
class Widened(Reshaped):
    """A row for each identifier. Its `shared` columns must agree between the identifier's rows."""

    pairing: Pairing
    shared: frozenset[int]

    def strands(
        self, position: int, read: Mapping[Records, Mapping[int, Column]], is_in_use: bool
    ) -> Strands:
        (strand,) = self.columns[position]
        if position not in self.shared or not is_in_use:
            return [strand]
        column = read[strand.records][strand.position].shown
        return [strand._replace(rows=self.pairing.agreed(column, strand.position))]


def from_long(source: object, asked: Stacked, options: Options) -> Reshaped:
    """A score for each value of `long`."""
    grid = open_grid(source, [*asked.keys, *asked.taken, *asked.tested, *asked.scores], options)
    truth, long, *who = _distinct(positions(grid.header, asked.keys, grid.origin), asked.keys)
    check_names(grid, [truth, long, *who], options)
    wanted = [name for name in asked.scores if found_at(grid.header, name) is None]
    measured, passed_over = _measured(grid, asked, wanted, options)
    at = positions(grid.header, measured, grid.origin)
    records = Records(grid, [*at.values()], [truth, long, *who])
    pairing = paired(records, long, who, is_chosen := _chosen(records, asked, options), wanted)
    # One value of `long` cannot show which columns change from one to the next.
    is_blind = len(wanted) == 1 < len(at)
    stacked = _stacked(
        paired(records, long, who, is_chosen, ()) if is_blind else pairing, at, wanted
    )
    tested, taken = (
        {found_at(grid.header, name) for name in names} for names in (asked.tested, asked.taken)
    )
    others = carried([Strand(records, truth, pairing.anchors)], {*map(at.get, stacked)} - tested)
    header = [grid.header[position] for position in others]
    spread = {name: _spread(pairing, name, at[name], len(stacked) > 1, header) for name in stacked}
    made = {name: strands for each in spread.values() for name, strands in each.items()}
    # Where values of `long` are named, those stand for the column that holds their scores.
    named = {name: [own] for name, own in zip(wanted, made, strict=False)}
    named |= {name: [] if wanted else [*each] for name, each in spread.items()}
    if long in taken:
        raise InputError(
            "Each value of {column} is a score, so it can play no other part. Leave out the option "
            "that also names it.",
            column=quoted(asked.long),
        )
    loose = {*who, *(tested - taken)}
    return Widened(
        header=[*header, *made],
        columns=[*others.values(), *made.values()],
        implied={
            "scores": [n for name in asked.scores or measured for n in named.get(name, [name])]
        },
        aliases={name: tuple(each) for name, each in spread.items()},
        sources=[source],
        is_filtered=True,
        pairing=pairing,
        shared=frozenset(i for i, each in enumerate(others) if each not in loose),
        **described(records, _shape(pairing), passed_over),
    )


def _measured(grid: Grid, asked: Stacked, wanted: Sequence[str], options: Options) -> ScoreColumns:
    """The columns of scores: those that are named, or else all that could be."""
    if named := tuple(name for name in asked.scores if name not in wanted):
        return ScoreColumns(named, ())
    fixed = [condition.column for condition, _ in asked.where if condition.sign == "="]
    found = scores_in(grid, (*asked.keys, *asked.taken, *fixed), options)
    return found._replace(passed_over=()) if wanted else found


def _distinct(at: Mapping[str, int], names: Sequence[str]) -> list[int]:
    if len({*at.values()}) < len(names):
        raise InputError("{@truth}, {@long} and {@id} must name different columns.")
    return [at[name] for name in names]


def _chosen(records: Records, asked: Stacked, options: Options) -> BoolArray | None:
    """A code such as 999 is asked about here, as its rows may never be paired."""
    grid, chosen = records.grid, None
    asks = options.asks_about_codes and grid.origin.format not in TYPED_FORMATS
    at = positions(grid.header, asked.tested, grid.origin)
    for condition, order in asked.where:
        position = at[condition.column]
        columns = records.columns([position] if condition.is_ranked else [], [position])
        where = as_cells(columns), position, records.place(position), records.body.end
        tested = Tested(*where, "where", order, asks_about_codes=asks, wanted=chosen)
        met = tested.against(condition).rows
        chosen = met if chosen is None else chosen & met
    return chosen


def _stacked(pairing: Pairing, at: Mapping[str, int], wanted: Sequence[str]) -> list[str]:
    """The columns that hold a score for each value: not one such as age, which only repeats."""
    varying = [name for name in at if len(at) > 1 and pairing.varies(at[name])] or list(at)
    if wanted and len(varying) > 1:
        raise InputError(
            "The scores of {name} could be in {columns}. Name one of these with --score.",
            name=quoted(wanted[0]),
            columns=listed([*map(quoted, varying)]),
        )
    return varying


def _spread(
    pairing: Pairing, column: str, position: int, is_qualified: bool, header: Sequence[str]
) -> dict[str, Strands]:
    """A score for each value, called by it alone unless that would be ambiguous."""
    names = pairing.names
    if is_qualified or {*map(name_key, names)} & {*map(name_key, header)}:
        names = [f"{name} ({column})" for name in names]
    return {
        name: [Strand(pairing.records, position, *pairing.filled(score))]
        for score, name in enumerate(names)
    }


def _shape(pairing: Pairing) -> Shape:
    has_row = pairing.rows >= 0
    unmatched = pairing.anchors[has_row.any(axis=0) & ~has_row.all(axis=0)]
    return Shape(
        kind="long",
        rows=len(pairing.records.rows),
        parts=(),
        not_chosen=len(pairing.records.rows) - int(np.count_nonzero(has_row)),
        n_unmatched=len(unmatched),
        unmatched=tuple(map(pairing.who.of, unmatched[:_MOST_UNMATCHED])),
    )
