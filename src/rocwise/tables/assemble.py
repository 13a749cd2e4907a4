"""From a source to its complete rows, with an account of the others."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, BoolArray
from rocwise.errors import InputError
from rocwise.tables import limits
from rocwise.tables.account import Ledger
from rocwise.tables.body import Body, find_body
from rocwise.tables.cells.classes import check_classes, two_classes
from rocwise.tables.cells.identifiers import recurring_identifier
from rocwise.tables.cells.labels import Labels, identifiers_of, labels_of
from rocwise.tables.cells.measuring_limits import with_stand_ins
from rocwise.tables.cells.missing import ask_about_codes
from rocwise.tables.cells.numbers import Numbers, check_thousands, numbers_of, scores_of
from rocwise.tables.formats.decoding import check_readable
from rocwise.tables.formats.opening import open_grid
from rocwise.tables.grid import A_TABLE, Cells, Place, first_row, first_true, parsing
from rocwise.tables.header import check_header, role_positions
from rocwise.tables.results import (
    TYPED_FORMATS,
    BinaryTable,
    Censored,
    MulticlassTable,
    Origin,
)
from rocwise.tables.spelling import called, label_key
from rocwise.tables.wanted import Options, Roles


@dataclass(frozen=True, slots=True)
class _Columns:
    """The columns asked for, parsed and checked, with all the rows of the body."""

    roles: Roles
    ledger: Ledger
    truth: Labels
    numbers: dict[str, Numbers]
    keys: dict[str, Labels]
    identifier_across_groups: str | None
    asks_about_codes: bool

    def shared_fields(self) -> dict[str, Any]:
        """The fields of a `Table`."""
        keep, weight = self.ledger.keep, self.roles.weight
        if not self.ledger.account.used:
            raise self.ledger.too_few()
        scores = {name: self._kept(self.numbers[name]) for name in self.roles.scores}
        if self.asks_about_codes:
            for name, (values, _) in scores.items():
                ask_about_codes(values, keep, self.numbers[name].place)
        return {
            "origin": self.ledger.origin,
            "rows": self.ledger.account,
            "scores": {name: values for name, (values, _) in scores.items()},
            "censored": {name: censored for name, (_, censored) in scores.items()},
            "grades": {name: self.numbers[name].grades for name in scores},
            "weights": None if weight is None else self._kept(self.numbers[weight])[0],
            "keys": {
                name: labels.groups(keep) if name in self.roles.groups else labels.key(keep)
                for name, labels in self.keys.items()
            },
        }

    def _kept(self, numbers: Numbers) -> tuple[Array, tuple[Censored, ...]]:
        keep = self.ledger.keep
        if numbers.bounds:
            return with_stand_ins(numbers, keep)
        return numbers.array(keep), ()


def binary_table(
    source: object, roles: Roles, options: Options, positive: object, negative: object
) -> BinaryTable:
    columns = _read_columns(source, roles, options)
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
        identifier_across_groups=columns.identifier_across_groups,
        **shared,
    )


def multiclass_table(source: object, roles: Roles, options: Options) -> MulticlassTable:
    columns = _read_columns(source, roles, options)
    check_classes(columns.truth)
    shared = columns.shared_fields()
    classes = columns.truth.key(columns.ledger.keep)
    if len(classes.names) < 2:
        raise columns.ledger.too_few(classes.names[0])
    return MulticlassTable(classes=classes, **shared)


def _read_columns(source: object, roles: Roles, options: Options) -> _Columns:
    grid = open_grid(source, roles.names, options)
    origin = replace(grid.origin, missing_codes=options.codes)
    at = role_positions(grid.header, roles, origin)
    cells = grid.cells({at[name] for name in roles.numbers}, {at[name] for name in roles.labels})

    numbers = {
        name: (scores_of if name in roles.scores else numbers_of)(
            cells, at[name], Place(origin, name)
        )
        for name in roles.numbers
    }
    absent = {name: each.absent() for name, each in numbers.items()}
    with parsing(origin.name, A_TABLE):
        body = find_body(cells, at[roles.truth], _in_all(absent.values()), origin)
    _check_cells(cells, body, origin)
    numbers = {name: _checked(each, body, cells) for name, each in numbers.items()}

    def labels(name: str, *, are_identifiers: bool = False, most: float = np.inf) -> Labels:
        column, place = cells.column(at[name]).head(body.end), Place(origin, name)
        if are_identifiers:
            return identifiers_of(column, place)
        found = labels_of(column, place, most)
        check_readable(origin, place.title, found.names)
        return found

    truth = labels(roles.truth, most=limits.CLASSES)
    if origin.header_row is not None and options.finds_header:
        classes = {label_key(name) for name in truth.names}
        check_header(grid, at[roles.truth], classes, [at[name] for name in roles.scores])
    if body.end == len(body.empty):
        raise InputError(
            "The table in {source} is empty: it has a header but no rows.",
            source=called(origin.name),
        )
    keys = {name: labels(name, are_identifiers=name == roles.cluster) for name in roles.labels[1:]}
    summaries = tuple(row + first_row(origin) for row in body.summaries)
    ledger = Ledger(replace(origin, summary_rows=summaries), body)
    keyless = {name: each.absent() for name, each in keys.items()}
    ledger.leave_out_missing({roles.truth: truth.absent()})
    ledger.leave_out_missing(absent | keyless)
    if roles.weight is not None:
        _check_weights(numbers[roles.weight])
        ledger.leave_out_weightless(numbers[roles.weight])
    identifier = None
    if roles.subjects_by is not None:
        group = keys.get(roles.subjects_by, truth)
        identifier = recurring_identifier(grid, at.values(), truth.codes, group.codes)
    asks = options.asks_about_codes and origin.format not in TYPED_FORMATS
    return _Columns(roles, ledger, truth, numbers, keys, identifier, asks)


def _checked(numbers: Numbers, body: Body, cells: Cells) -> Numbers:
    """The body's numbers, unless a cell is none or could be another."""
    origin = numbers.place.origin
    if origin.is_encoding_doubtful and numbers.text is not None:
        cells_in_use = numbers.text.head(body.end).drop_nulls()
        others = cells_in_use.filter(cells_in_use.str.contains("[^[:ascii:]]"))
        check_readable(origin, numbers.place.title, others.head(1))
    numbers = numbers.checked(body.end)
    if cells.habit.doubts_points:
        check_thousands(numbers)
    return numbers


def _in_all(masks: Iterable[BoolArray | None]) -> BoolArray | None:
    masks = list(masks)
    present = [mask for mask in masks if mask is not None]
    return reduce(np.logical_and, present) if len(present) == len(masks) else None


def _check_cells(cells: Cells, body: Body, origin: Origin) -> None:
    if cells.overfull is not None and cells.overfull < body.end:
        raise InputError(
            "Row {row} of {source} has more cells than the header, so its values may be in the "
            "wrong columns. Put quotes around any cell that holds the separator, such as 1,234, or "
            "give every column a name.",
            row=first_row(origin) + cells.overfull,
            source=called(origin.name),
        )
    if cells.is_cut_short and not body.footnotes:
        raise InputError(
            "Row {row} of {source} stops early: the file looks truncated. Copy it again; if it is "
            "whole, end its last line with a line break.",
            row=first_row(origin) + body.end - 1,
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
