"""From a source to its complete rows, with an account of the others."""

from collections.abc import Collection
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import polars as pl

from rocwise.engine.arrays import Array, BoolArray
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables import limits
from rocwise.tables.account import Ledger
from rocwise.tables.body import Body, find_body
from rocwise.tables.cells.classes import check_classes, two_classes
from rocwise.tables.cells.covariates import measures_of
from rocwise.tables.cells.dates import Dates, dates_of
from rocwise.tables.cells.identifiers import recurring_identifier
from rocwise.tables.cells.labels import Labels, identifiers_of, labels_of
from rocwise.tables.cells.missing import ask_about_codes
from rocwise.tables.cells.numbers import (
    Numbers,
    amounts_of,
    exact,
    numbers_of,
    scores_of,
    with_stand_ins,
)
from rocwise.tables.formats.decoding import check_readable
from rocwise.tables.formats.opening import open_grid
from rocwise.tables.grid import A_TABLE, Cells, Place, first_true, parsing
from rocwise.tables.header import check_header, role_positions
from rocwise.tables.results import TYPED_FORMATS, BinaryTable, Key, MulticlassTable, Origin
from rocwise.tables.spelling import called, label_key
from rocwise.tables.wanted import Options, Roles


class _Columns:
    """The columns asked for, parsed and checked, with all the rows of the body."""

    def __init__(self, source: object, roles: Roles, options: Options) -> None:
        grid = open_grid(source, roles.names, options)
        origin = grid.origin
        at = role_positions(grid.header, roles, origin)
        numeric = {at[name] for name in (*roles.numbers, *roles.covariates)}
        cells = grid.cells(numeric, {at[name] for name in roles.labels})
        place = {name: Place(origin, name, grid.habit) for name in roles.names}
        readers = dict.fromkeys(roles.amounts, amounts_of) | dict.fromkeys(roles.scores, scores_of)
        numbers = {
            name: readers.get(name, numbers_of)(cells, at[name], place[name])
            for name in roles.numbers
        }
        absent = {name: each.absent() for name, each in numbers.items()}
        with parsing(origin.name, A_TABLE):
            body = find_body(cells, at[roles.truth], _in_all(absent.values()), origin)
        _check_cells(cells, body, origin)
        self.numbers = {name: _checked(each, body) for name, each in numbers.items()}

        column = {name: cells.column(at[name]).head(body.end) for name in roles.labels}
        self.truth = truth = _labels(column[roles.truth], place[roles.truth], limits.CLASSES)
        if origin.header_row is not None and options.finds_header:
            classes = {label_key(name) for name in truth.names}
            check_header(grid, at[roles.truth], classes, [at[name] for name in roles.scores])
        if body.end == len(body.empty):
            fault = Message("The table in {source} is empty: it has a header but no rows.")
            raise InputError(fault, source=called(origin.name))
        self.covariates: dict[str, Numbers | Dates | Labels] = {
            name: measures_of(cells, at[name], place[name], body.end)
            or _labels(column[name], place[name])
            for name in roles.covariates
        }
        self.keys: dict[str, Labels] = {}
        for name in roles.groups:
            if roles.keeps_dates and (dates := dates_of(column[name], place[name])):
                self.covariates[name] = dates
            else:
                self.keys[name] = _labels(column[name], place[name])
        for name in filter(None, (roles.cluster, *roles.identifiers)):
            self.keys[name] = identifiers_of(column[name], place[name])
        keyless = {name: each.absent() for name, each in (self.keys | self.covariates).items()}
        self.roles, self.ledger = roles, Ledger(body, truth, absent | keyless)
        if roles.weight is not None:
            _check_weights(self.numbers[roles.weight])
            self.ledger.leave_out_weightless(self.numbers[roles.weight])
        self.identifier = None
        if group := self.keys.get(roles.subjects_by or ""):
            self.identifier = recurring_identifier(grid, at.values(), truth.codes, group.codes)
        self.asks_about_codes = options.asks_about_codes and origin.format not in TYPED_FORMATS

    def shared_fields(self) -> dict[str, Any]:
        """The fields of a `Table`."""
        keep, weight = self.ledger.keep, self.roles.weight
        if not self.ledger.account.used:
            raise self.ledger.too_few()
        scores = {name: with_stand_ins(self.numbers[name], keep) for name in self.roles.scores}
        amounts = {name: exact(self.numbers[name], keep) for name in self.roles.amounts}
        measured = {
            name: with_stand_ins(each, keep)
            for name, each in self.covariates.items()
            if isinstance(each, Numbers)
        }
        covariates = {
            name: measured[name][0] if name in measured else _kept(each, keep)
            for name, each in self.covariates.items()
        }
        if self.asks_about_codes:
            for name, (values, _) in (scores | measured).items():
                ask_about_codes(values, keep, (self.covariates | self.numbers)[name].place)
            for name, values in amounts.items():
                ask_about_codes(values, keep, self.numbers[name].place)
        origin = self.ledger.origin
        summaries = tuple(row + origin.first_row for row in self.ledger.body.summaries)
        return {
            "origin": replace(origin, summary_rows=summaries),
            "rows": self.ledger.account,
            "scores": {name: values for name, (values, _) in scores.items()},
            "censored": {name: censored for name, (_, censored) in (measured | scores).items()},
            "amounts": amounts,
            "covariates": covariates,
            "grades": {name: self.numbers[name].grades for name in scores},
            "weights": None if weight is None else self.numbers[weight].array(keep),
            "keys": {
                name: labels.groups(keep) if name in self.roles.groups else labels.key(keep)
                for name, labels in self.keys.items()
            },
        }


def binary_table(
    source: object, roles: Roles, options: Options, positive: object, negative: object
) -> BinaryTable:
    columns = _Columns(source, roles, options)
    truth, ledger = columns.truth, columns.ledger
    yes, no = two_classes(truth, positive, negative)
    ledger.leave_out_other_classes(truth, yes, no)
    shared = columns.shared_fields()
    is_positive = truth.codes[ledger.keep] == yes
    if is_positive.all() or not is_positive.any():
        raise ledger.too_few(truth.names[yes if is_positive[0] else no])
    return BinaryTable(
        is_positive=is_positive,
        positive=truth.names[yes],
        negative=truth.names[no],
        identifier_across_groups=columns.identifier,
        **shared,
    )


def multiclass_table(source: object, roles: Roles, options: Options) -> MulticlassTable:
    columns = _Columns(source, roles, options)
    check_classes(columns.truth)
    shared = columns.shared_fields()
    classes = columns.truth.key(columns.ledger.keep)
    if len(classes.names) < 2:
        raise columns.ledger.too_few(classes.names[0])
    return MulticlassTable(classes=classes, **shared)


def _kept(column: Numbers | Dates | Labels, keep: BoolArray | slice) -> Array | Key:
    return column.groups(keep) if isinstance(column, Labels) else column.array(keep)


def _labels(column: pl.Series, place: Place, most: float = np.inf) -> Labels:
    found = labels_of(column, place, most)
    check_readable(place.origin, place.title, found.names)
    return found


def _checked(numbers: Numbers, body: Body) -> Numbers:
    """The body's numbers, unless a cell is none or could be another."""
    origin = numbers.place.origin
    if origin.is_encoding_doubtful and numbers.text is not None:
        cells_in_use = numbers.text.head(body.end).drop_nulls()
        others = cells_in_use.filter(cells_in_use.str.contains("[^[:ascii:]]"))
        check_readable(origin, numbers.place.title, others.head(1))
    return numbers.checked(body.end)


def _in_all(masks: Collection[BoolArray | None]) -> BoolArray | None:
    present = [mask for mask in masks if mask is not None]
    return reduce(np.logical_and, present) if len(present) == len(masks) else None


def _check_cells(cells: Cells, body: Body, origin: Origin) -> None:
    if cells.overfull is not None and cells.overfull < body.end:
        raise InputError(
            "Row {row} of {source} has more cells than the header, so its values may be in the "
            "wrong columns. Put quotes around any cell that holds the separator, such as 1,234, or "
            "give every column a name.",
            row=origin.first_row + cells.overfull,
            source=called(origin.name),
        )
    if cells.is_cut_short and not body.footnotes:
        raise InputError(
            "Row {row} of {source} stops early: the file looks truncated. Copy it again; if it is "
            "whole, end its last line with a line break.",
            row=origin.first_row + body.end - 1,
            source=called(origin.name),
        )


def _check_weights(weights: Numbers) -> None:
    values = weights.values.cast(float).fill_nan(None)
    wrong = (values < 0) | values.is_infinite()
    if weights.text is not None:
        wrong |= weights.text.is_in(list(weights.bounds))
    if (row := first_true(wrong)) is not None:
        shown = values if weights.text is None else weights.text
        raise InputError(
            "Column {column} holds {cell}. A weight cannot be negative, infinite or a range: "
            "correct the cell.",
            column=weights.place,
            cell=weights.place.cell(row, shown[row]),
        )
