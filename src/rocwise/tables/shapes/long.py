"""Scores stacked in a long table, paired by an identifier."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rocwise.engine.arrays import BoolArray
from rocwise.errors import InputError
from rocwise.tables.formats.opening import open_grid
from rocwise.tables.grid import Grid
from rocwise.tables.header import found_at, positions
from rocwise.tables.results import Shape
from rocwise.tables.shapes.pairing import Pairing, paired
from rocwise.tables.shapes.records import Column, Records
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
        tested: Those that conditions are about, which may differ between an identifier's rows.
    """

    long: str
    id: str
    truth: str
    scores: Sequence[str]
    taken: Sequence[str] = ()
    tested: Sequence[str] = ()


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


def from_long(
    source: object, asked: Stacked, options: Options, choose: Callable[[Grid], BoolArray | None]
) -> Reshaped:
    """A score for each value of `long`. `choose` gives the rows that meet any conditions."""
    names = (asked.truth, asked.long, asked.id)
    grid = open_grid(source, names, options)
    truth, long, who = _distinct(positions(grid.header, names, grid.origin), names)
    wanted = [name for name in asked.scores if found_at(grid.header, name) is None]
    measured = [name for name in asked.scores if name not in wanted]
    origin_fields = {}
    if not measured:
        measured, passed_over = scores_in(grid, (*names, *asked.taken), options)
        origin_fields = {} if wanted else {"passed_over": passed_over}
    at = positions(grid.header, measured, grid.origin)
    records = Records(grid, [*at.values()], [truth, long, who])
    pairing = paired(records, long, who, choose(grid), wanted)
    stacked = _stacked(pairing, at, wanted, is_named=len(wanted) < len(asked.scores))
    anchor = Strand(records, who, pairing.anchors)
    tested = {found_at(grid.header, name) for name in asked.tested}
    others = carried([anchor], without={at[name] for name in stacked} - tested)
    header = [grid.header[position] for position in others]
    spread = {name: _spread(pairing, name, at[name], len(stacked) > 1, header) for name in stacked}
    made = {name: strands for each in spread.values() for name, strands in each.items()}
    scores = [each for name in measured for each in spread.get(name, [name])]
    if wanted:
        spelt = dict(zip(wanted, made, strict=True))
        scores = [spelt.get(name, name) for name in asked.scores if name not in stacked]
    fields = described(records, _shape(pairing))
    return Widened(
        header=[*header, *made],
        columns=[*others.values(), *made.values()],
        implied={"scores": scores},
        aliases={name: tuple(each) for name, each in spread.items()},
        sources=[source],
        pairing=pairing,
        shared=frozenset(i for i, each in enumerate(others) if each not in {who, *tested}),
        **fields | {"read_from": replace(fields["read_from"], **origin_fields)},
    )


def _distinct(at: Mapping[str, int], names: Sequence[str]) -> list[int]:
    if len({*at.values()}) < len(names):
        raise InputError("{@truth}, {@long} and {@id} must name three different columns.")
    return [at[name] for name in names]


def _stacked(
    pairing: Pairing, at: Mapping[str, int], wanted: Sequence[str], is_named: bool
) -> list[str]:
    """The columns that hold a score for each value: not one such as age, which only repeats."""
    varying = [name for name in at if len(at) > 1 and pairing.varies(at[name])] or list(at)
    if wanted and len(varying) > 1:
        raise InputError(
            "The scores of {name} could be in {columns}. Name one of these with {@scores:=}.",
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
    found: dict[str, Strands] = {}
    for name, rows in zip(names, pairing.rows, strict=True):
        gaps = rows < 0
        rows = np.where(gaps, pairing.anchors, rows) if gaps.any() else rows
        found[name] = [Strand(pairing.records, position, rows, gaps if gaps.any() else None)]
    return found


def _shape(pairing: Pairing) -> Shape:
    has_row = pairing.rows >= 0
    unmatched = pairing.anchors[has_row.any(axis=0) & ~has_row.all(axis=0)]
    return Shape(
        kind="long",
        rows=len(pairing.records.rows),
        parts=(),
        not_chosen=len(pairing.records.rows) - int(np.count_nonzero(has_row)),
        n_unmatched=len(unmatched),
        unmatched=tuple(map(pairing.identifier, unmatched[:_MOST_UNMATCHED])),
    )
