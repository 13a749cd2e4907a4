"""From a source to its complete rows, with an account of the others."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocwise.errors import InputError
from rocwise.tables import limits
from rocwise.tables.body import Body, find_body
from rocwise.tables.cells.classes import check_classes, two_classes
from rocwise.tables.cells.identifiers import recurring_identifier
from rocwise.tables.cells.labels import Labels, identifiers_of, labels_of
from rocwise.tables.cells.measuring_limits import with_stand_ins
from rocwise.tables.cells.missing import ask_about_codes
from rocwise.tables.cells.numbers import Numbers, check_thousands, numbers_of, scores_of
from rocwise.tables.formats.decoding import check_readable
from rocwise.tables.formats.opening import open_grid
from rocwise.tables.grid import Cells, Place, first_row, first_true, parsing
from rocwise.tables.header import check_header, positions
from rocwise.tables.results import (
    TYPED_FORMATS,
    BinaryTable,
    Censored,
    LeftOut,
    MulticlassTable,
    Origin,
    Reason,
    RowAccount,
)
from rocwise.tables.spelling import label_key, quoted
from rocwise.tables.wanted import Options, Roles

Mask = NDArray[np.bool_]


@dataclass
class _Ledger:
    """The rows of the body, and the reasons to leave some of them out."""

    origin: Origin
    body: Body
    reasons: dict[tuple[Reason, str], Mask] = field(default_factory=dict)

    def leave_out(self, reason: Reason, column: str, rows: Mask | None) -> None:
        if rows is not None:
            rows = rows[: self.body.end].copy()
            rows[self.body.empty] = False
            if rows.any():
                self.reasons[reason, column] = rows

    @cached_property
    def keep(self) -> Mask | slice:
        """An index of the rows used: a slice if that is all of them, so nothing is copied."""
        if not self.reasons and not len(self.body.empty):
            return slice(self.body.end)
        keep = ~reduce(np.logical_or, self.reasons.values(), np.zeros(self.body.end, dtype=bool))
        keep[self.body.empty] = False
        return keep

    @cached_property
    def account(self) -> RowAccount:
        first, read = first_row(self.origin), self.body.end - len(self.body.empty)
        return RowAccount(
            read=read,
            used=read if isinstance(self.keep, slice) else int(np.count_nonzero(self.keep)),
            left_out=tuple(
                LeftOut(reason=reason, column=column, rows=np.flatnonzero(rows) + first)
                for (reason, column), rows in self.reasons.items()
            ),
            footnotes=tuple(row + first for row in self.body.footnotes),
        )

    def too_few(self, what: str) -> InputError:
        causes = {"missing": "empty", "other_label": "another class", "zero_weight": "zero"}
        counts = "; ".join(
            f"{quoted(each.column)} is {causes[each.reason]} in {len(each.rows):,}"
            for each in self.account.left_out
        )
        return InputError(
            f"{what} of the {self.account.read:,} rows in {self.origin.name}: {counts}. "
            "Fill in those cells, or name other columns."
        )


@dataclass(frozen=True, slots=True)
class _Columns:
    """The columns asked for, parsed and checked, with all the rows of the body."""

    roles: Roles
    ledger: _Ledger
    truth: Labels
    numbers: dict[str, Numbers]
    keys: dict[str, Labels]
    identifier_across_groups: str | None
    asks_about_codes: bool

    def shared_fields(self) -> dict[str, Any]:
        """The fields of a `Table`."""
        keep, weight = self.ledger.keep, self.roles.weight
        if not self.ledger.account.used:
            raise self.ledger.too_few("Nothing is left")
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

    def _kept(self, numbers: Numbers) -> tuple[NDArray[Any], tuple[Censored, ...]]:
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
    if len(truth.names) > 2:
        is_other = (truth.codes >= 0) & (truth.codes != yes) & (truth.codes != no)
        ledger.leave_out("other_label", roles.truth, is_other)
    shared = columns.shared_fields()
    is_positive = truth.codes[ledger.keep] == yes
    if is_positive.all() or not is_positive.any():
        left = truth.names[yes if is_positive[0] else no]
        raise ledger.too_few(f"Only one class, {quoted(left)}, is left")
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
        raise columns.ledger.too_few(f"Only one class, {quoted(classes.names[0])}, is left")
    return MulticlassTable(classes=classes, **shared)


def _read_columns(source: object, roles: Roles, options: Options) -> _Columns:
    grid = open_grid(source, roles.names, options)
    origin = replace(grid.origin, missing_codes=options.codes)
    at = positions(grid.header, roles.names, origin)
    if at[roles.truth] in [at[name] for name in roles.scores]:
        raise InputError(f"{quoted(roles.truth)} is both --truth and --score. Change one of them.")
    cells = grid.cells({at[name] for name in roles.numbers}, {at[name] for name in roles.labels})

    numbers = {
        name: (scores_of if name in roles.scores else numbers_of)(
            cells, at[name], Place(origin, name)
        )
        for name in roles.numbers
    }
    absent = {name: each.absent() for name, each in numbers.items()}
    with parsing(origin.name, "a table"):
        body = find_body(cells, at[roles.truth], _in_all(absent.values()), origin)
    _check_cells(cells, body, origin)
    numbers = {name: _checked(each, body, cells) for name, each in numbers.items()}

    def labels(name: str, *, are_identifiers: bool = False, most: float = np.inf) -> Labels:
        column, place = cells.column(at[name]).head(body.end), Place(origin, name)
        if are_identifiers:
            return identifiers_of(column, place)
        found = labels_of(column, place, most)
        check_readable(origin, str(place), found.names)
        return found

    truth = labels(roles.truth, most=limits.CLASSES)
    if origin.header_row is not None and options.finds_header:
        classes = {label_key(name) for name in truth.names}
        check_header(grid, at[roles.truth], classes, [at[name] for name in roles.scores])
    if body.end == len(body.empty):
        raise InputError(f"The table in {origin.name} is empty: it has a header but no rows.")
    keys = {name: labels(name, are_identifiers=name == roles.cluster) for name in roles.labels[1:]}
    summaries = tuple(row + first_row(origin) for row in body.summaries)
    ledger = _Ledger(replace(origin, summary_rows=summaries), body)
    ledger.leave_out("missing", roles.truth, truth.absent())
    for name, rows in (absent | {name: each.absent() for name, each in keys.items()}).items():
        ledger.leave_out("missing", name, rows)
    if roles.weight is not None:
        ledger.leave_out("zero_weight", roles.weight, _zero_weights(numbers[roles.weight]))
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
        check_readable(origin, str(numbers.place), others.head(1))
    numbers = numbers.checked(body.end)
    if cells.habit.doubts_points:
        check_thousands(numbers)
    return numbers


def _in_all(masks: Iterable[Mask | None]) -> Mask | None:
    masks = list(masks)
    present = [mask for mask in masks if mask is not None]
    return reduce(np.logical_and, present) if len(present) == len(masks) else None


def _check_cells(cells: Cells, body: Body, origin: Origin) -> None:
    if cells.overfull is not None and cells.overfull < body.end:
        raise InputError(
            f"Row {first_row(origin) + cells.overfull} of {origin.name} has more cells than the "
            "header, so its values may be in the wrong columns. Put quotes around any cell that "
            "holds the separator, such as 1,234, or give every column a name."
        )
    if cells.is_cut_short and not body.footnotes:
        raise InputError(
            f"Row {first_row(origin) + body.end - 1} of {origin.name} stops early: the file looks "
            "truncated. Copy it again; if it is whole, end its last line with a line break."
        )


def _zero_weights(weights: Numbers) -> Mask:
    values = weights.values.cast(float).fill_nan(None)
    wrong = (values < 0) | values.is_infinite()
    if weights.text is not None:
        wrong |= weights.text.is_in(list(weights.bounds))
    if (row := first_true(wrong)) is not None:
        shown = values if weights.text is None else weights.text
        raise InputError(
            f"{weights.place} holds {weights.place.cell(row, shown[row])}. A weight cannot be "
            "negative, infinite or a range: correct the cell."
        )
    return (values == 0).fill_null(False).to_numpy()
