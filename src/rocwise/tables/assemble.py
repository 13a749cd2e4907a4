"""From a source to its complete rows, with an account of the others."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from rocwise.engine.arrays import Array, BoolArray
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables import limits
from rocwise.tables.account import Ledger
from rocwise.tables.body import Body, check_cells, find_body, in_all
from rocwise.tables.cells.classes import check_classes, joined, two_classes
from rocwise.tables.cells.dates import Dates, dates_of, unix_times_of
from rocwise.tables.cells.grades import graded_scores, in_order
from rocwise.tables.cells.identifiers import recurring_identifier
from rocwise.tables.cells.labels import Labels, identifiers_of, labels_of, numbered
from rocwise.tables.cells.missing import ask_about_codes
from rocwise.tables.cells.numbers import (
    Numbers,
    amounts_of,
    blanked,
    exact,
    holds_numbers,
    numbers_of,
    with_stand_ins,
)
from rocwise.tables.formats.decoding import check_readable
from rocwise.tables.formats.opening import open_grid
from rocwise.tables.grid import A_TABLE, first_true, parsing
from rocwise.tables.header import check_header, positions, role_positions
from rocwise.tables.phrases import Condition
from rocwise.tables.results import (
    TYPED_FORMATS,
    BinaryTable,
    Censored,
    Key,
    MulticlassTable,
    Origin,
    Profile,
)
from rocwise.tables.rows.selection import Met, Tested
from rocwise.tables.spelling import called, label_key, quoted
from rocwise.tables.survey import described
from rocwise.tables.wanted import Options, Roles

_MOST_CELLS_TO_REVISIT = 1_000_000


class _Columns:
    """The columns asked for, parsed and checked, with all the rows of the body.

    The cells of a row that `where` leaves out count as empty, so that no fault in them matters.
    """

    def __init__(self, source: object, roles: Roles, options: Options) -> None:
        self.roles, self.options = roles, options
        self.grid = grid = open_grid(source, roles.names, options)
        self.at = at = role_positions(grid.header, roles, grid.origin)
        self.places = {name: grid.place(name, at[name]) for name in roles.names}
        self.orders = self._orders()
        self.asks_about_codes = options.asks_about_codes and grid.origin.format not in TYPED_FORMATS
        self.cells = grid.cells({at[n] for n in roles.numeric}, {at[n] for n in roles.labels})
        numbers = {name: self._numbers(name) for name in roles.numbers}
        absent = {name: each.absent() for name, each in numbers.items()}
        with parsing(grid.origin.name, A_TABLE):
            body = find_body(self.cells, at[roles.truth], in_all(absent.values()), grid.origin)
        check_cells(self.cells, body, grid.origin)
        self.end, self.ledger = body.end, Ledger(body, grid.origin)
        for column, met in self._tested("where", roles.where):
            self.ledger.leave_out_unmet(column, met)
        self.wanted = self.ledger.wanted
        self.numbers = {n: _checked(each.only(self.wanted), body) for n, each in numbers.items()}
        self.truth = self._truth(body)
        self.keys, self.covariates = self._further()
        self.clusters = None
        if roles.cluster is not None:
            self.clusters = numbered(self._column(roles.cluster), self.places[roles.cluster])
        self._leave_out_incomplete(absent)
        self.held_out = self._held_out()

    def _orders(self) -> dict[int, Sequence[str]]:
        at = positions(self.grid.header, list(self.roles.order), self.grid.origin)
        for name in (name for name in at if at[name] not in self.at.values()):
            raise InputError(
                "{@order} names {column}, which no other option does. To analyse it, add it to "
                "{@scores}.",
                column=quoted(name),
            )
        return {at[name]: grades for name, grades in self.roles.order.items()}

    def order(self, name: str) -> Sequence[str]:
        return self.orders.get(self.at[name], ())

    def _numbers(self, name: str) -> Numbers:
        where = self.cells, self.at[name], self.places[name]
        if name in self.roles.scores:
            return graded_scores(*where, self.order(name))
        return (amounts_of if name in self.roles.amounts else numbers_of)(*where)

    def _tested(self, option: str, conditions: Sequence[Condition]) -> Iterator[tuple[str, Met]]:
        is_strict = self.options.may_ask and not (option == "where" and self.grid.is_filtered)
        looks = self.asks_about_codes, self.ledger.wanted
        for each in conditions:
            where = self.cells, self.at[each.column], self.places[each.column], self.end
            tested = Tested(*where, option, self.order(each.column), is_strict, *looks)
            yield each.column, tested.against(each)

    def _column(self, name: str) -> pl.Series:
        column = self.cells.column(self.at[name]).head(self.end)
        return blanked(column, self.wanted)

    def _labels(self, name: str, column: pl.Series, most: float = np.inf) -> Labels:
        of_groups = name != self.roles.truth and name not in self.roles.covariates
        found = labels_of(column, place := self.places[name], most, of_groups=of_groups)
        check_readable(place.origin, place.title, found.names)
        return found

    def _shown(self, labels: Labels) -> Labels:
        """In the order that was declared, and under the names to show."""
        name = labels.place.name
        own = () if name == self.roles.truth else self.cells.grades.get(self.at[name], ())
        labels = in_order(labels, self.order(name) or own)
        return replace(labels, names=self.roles.shown.labels(labels.names, name))

    def _truth(self, body: Body) -> Labels:
        """It keeps the labels of the rows that are not wanted, as an option may name those."""
        name, origin = self.roles.truth, self.grid.origin
        truth = self._labels(name, self.cells.column(self.at[name]).head(self.end), limits.CLASSES)
        if origin.header_row is not None and self.options.finds_header:
            scores = [self.at[score] for score in self.roles.scores]
            check_header(self.grid, self.at[name], set(map(label_key, truth.names)), scores)
        if body.end == len(body.empty):
            fault = Message("The table in {source} is empty: it has a header but no rows.")
            raise InputError(fault, source=called(origin.name))
        return self._shown(truth.only(self.wanted))

    def _further(self) -> tuple[dict[str, Labels], dict[str, Numbers | Dates | Labels]]:
        """The keys, and the covariates."""
        roles, keys = self.roles, dict[str, Labels]()
        covariates = {name: self._covariate(name) for name in roles.covariates}
        for name in roles.groups:
            column = self._column(name), self.places[name]
            if roles.keeps_dates and (dates := dates_of(*column) or unix_times_of(*column)):
                covariates[name] = dates
            else:
                found = self._shown(self._labels(name, column[0]))
                keys[name] = (
                    found.with_blank(self._is_record()) if roles.keeps_blank_groups else found
                )
        for name in roles.identifiers:
            found = identifiers_of(self._column(name), self.places[name])
            keys[name] = self._shown(found) if len(found.names) <= limits.CLASSES else found
        return keys, covariates

    def _is_record(self) -> BoolArray:
        rows = np.ones(self.end, dtype=bool) if self.wanted is None else self.wanted.copy()
        rows[self.ledger.body.empty] = False
        return rows

    def _covariate(self, name: str) -> Numbers | Dates | Labels:
        column, place = self._column(name), self.places[name]
        is_declared = name in self.roles.covariates and self.at[name] in self.cells.categorical
        if not self.order(name) and not is_declared:
            if dates := dates_of(column, place):
                return dates
            if holds_numbers(column):
                numbers = numbers_of(self.cells, self.at[name], place)
                return numbers.only(self.wanted).checked(self.end)
        return self._shown(self._labels(name, column))

    def _leave_out_incomplete(self, absent: dict[str, BoolArray | None]) -> None:
        roles, ledger = self.roles, self.ledger
        ledger.leave_out("missing", roles.truth, self.truth.absent())
        if roles.per_score:
            ledger.leave_out_unscored({name: absent.pop(name) for name in roles.scores})
        others = {name: each.absent() for name, each in (self.keys | self.covariates).items()}
        if roles.cluster and self.clusters is not None and not roles.keeps_blank_groups:
            known = others.get(roles.cluster)
            others[roles.cluster] = (self.clusters < 0) | (False if known is None else known)
        for name, rows in (absent | others).items():
            ledger.leave_out("missing", name, rows)
        if roles.weight is not None:
            _check_weights(self.numbers[roles.weight])
            ledger.leave_out_weightless(self.numbers[roles.weight])

    def _held_out(self) -> BoolArray | None:
        found = list(self._tested("validate", self.roles.validate))
        for column, met in found:
            self.ledger.leave_out("missing", column, met.unknown)
        return in_all([met.rows for _, met in found]) if found else None

    def recurring_identifier(self) -> str | None:
        if (group := self.keys.get(self.roles.subjects_by or "")) is None:
            return None
        return recurring_identifier(self.grid, self.at.values(), self.truth.codes, group.codes)

    def telltale_profile(self) -> Profile | None:
        is_telltale, grid = self.roles.telltale, self.grid
        if is_telltale is None or self.end * len(grid.header) > _MOST_CELLS_TO_REVISIT:
            return None
        taken = {self.at[name] for name in self.roles.labels}
        free = {at: name for at, name in enumerate(grid.header) if at not in taken}
        others = {at for at, name in free.items() if not is_telltale(name)}
        if len(others) == len(free):
            return None
        with suppress(InputError):  # A fault in a column that nobody asked for is no matter.
            return described(grid, self.options, optional=others).profile
        return None

    def shared_fields(self) -> dict[str, Any]:
        """The fields of a `Table`."""
        ledger, roles = self.ledger, self.roles
        keep = ledger.keep
        if not ledger.account.used:
            raise ledger.too_few()
        found: dict[str, tuple[Array | Key, tuple[Censored, ...]]] = {
            name: self._kept(each) for name, each in self.covariates.items()
        }
        scores = {name: self._kept(self.numbers[name]) for name in roles.scores}
        grades = {name: roles.shown.labels(self.numbers[name].grades, name) for name in scores}
        return {
            "rows": ledger.account,
            "scores": {name: values for name, (values, _) in scores.items()},
            "covariates": {name: values for name, (values, _) in found.items()},
            "attributes": {name: self._attribute(name) for name in roles.attributes},
            "censored": {name: censored for name, (_, censored) in (found | scores).items()},
            "grades": {name: tuple(each) for name, each in grades.items()},
            "amounts": {name: self._amount(self.numbers[name]) for name in roles.amounts},
            "weights": None if roles.weight is None else self.numbers[roles.weight].array(keep),
            "keys": {
                name: labels.groups(keep) if name in roles.groups else labels.key(keep)
                for name, labels in self.keys.items()
            },
            "clusters": None if self.clusters is None else self.clusters[keep],
            "unscored": {name: rows[keep] for name, rows in ledger.unscored.items()},
            "held_out": None if self.held_out is None else self.held_out[keep],
            "categorical": frozenset(
                name
                for name in scores
                if self.at[name] in self.cells.categorical and not grades[name]
            ),
            "origin": self._origin(),
        }

    def _kept(self, column: Numbers | Dates | Labels) -> tuple[Any, tuple[Censored, ...]]:
        keep = self.ledger.keep
        if not isinstance(column, Numbers):
            return (column.groups(keep) if isinstance(column, Labels) else column.array(keep)), ()
        scored = self.ledger.scored(column.place.name)
        values, censored = with_stand_ins(column, scored)
        self._ask_about_codes(values, scored, column)
        if scored is not keep:
            values, given = np.zeros(self.ledger.account.used, values.dtype), values
            values[scored[keep]] = given
        return values, censored

    def _attribute(self, name: str) -> Array | Key:
        column, keep = self._covariate(name), self.ledger.keep
        if isinstance(column, Labels):
            return column.with_blank(self._is_record()).key(keep)
        return column.array(keep) if isinstance(column, Dates) else with_stand_ins(column, keep)[0]

    def _amount(self, numbers: Numbers) -> Array:
        values = exact(numbers, self.ledger.keep)
        self._ask_about_codes(values, self.ledger.keep, numbers)
        return values

    def _ask_about_codes(self, values: Array, rows: BoolArray | slice, numbers: Numbers) -> None:
        if self.asks_about_codes:
            ask_about_codes(values, rows, numbers.place)

    def _origin(self) -> Origin:
        """This comes last, as every name to show must have been met by then."""
        origin, shown = self.grid.origin, self.roles.shown
        for condition in (*self.roles.where, *self.roles.validate):
            shown.condition(condition)
        used = {self.at[name]: name for name in self.roles.names}
        header = (used.get(at, cell) for at, cell in enumerate(self.grid.header))
        stacked = getattr(self.grid, "aliases", ())  # The columns that a reshaping has replaced.
        shown.check([*header, *stacked, origin.sheet, PurePath(origin.name).name])
        return replace(
            origin,
            sheet=origin.sheet and shown.column(origin.sheet),
            summary_rows=tuple(row + origin.first_row for row in self.ledger.body.summaries),
        )


def binary_table(
    source: object, roles: Roles, options: Options, positive: Any, negative: Any, rest: bool
) -> BinaryTable:
    columns = _Columns(source, roles, options)
    truth, ledger = columns.truth, columns.ledger
    if columns.wanted is not None and len(present := truth.present()) < 2:
        raise ledger.too_few(truth.names[present[0]] if present else None)
    is_open = positive in (None, ()) and negative in (None, ())
    if is_open and len(order := columns.order(roles.truth)) == 2:
        positive = order[1]
    yes, no = two_classes(truth, positive, negative, rest)
    labels = [tuple(truth.names[code] for code in codes) for codes in (yes, no)]
    ledger.leave_out_other_classes(truth, [*yes, *no])
    shared = columns.shared_fields()
    shared["rows"] = replace(ledger.account, labels=(labels[0], labels[1]))
    codes = truth.codes[ledger.keep]
    is_positive = codes == yes[0] if len(yes) == 1 else np.isin(codes, yes)
    if is_positive.all() or not is_positive.any():
        raise ledger.too_few(joined(labels[not is_positive[0]]))
    return BinaryTable(
        is_positive=is_positive,
        positive=joined(labels[0]),
        negative=joined(labels[1]),
        identifier_across_groups=columns.recurring_identifier(),
        profile=columns.telltale_profile(),
        **shared,
    )


def multiclass_table(source: object, roles: Roles, options: Options, least: int) -> MulticlassTable:
    columns = _Columns(source, roles, options)
    if least > 1:
        check_classes(columns.truth)
    shared = columns.shared_fields()
    classes = columns.truth.key(columns.ledger.keep)
    if len(classes.names) < least:
        raise columns.ledger.too_few(classes.names[0])
    return MulticlassTable(classes=classes, **shared)


def _checked(numbers: Numbers, body: Body) -> Numbers:
    """The body's numbers, unless a cell is none or could be another."""
    origin = numbers.place.origin
    if origin.is_encoding_doubtful and numbers.text is not None:
        cells_in_use = numbers.text.head(body.end).drop_nulls()
        others = cells_in_use.filter(cells_in_use.str.contains("[^[:ascii:]]"))
        check_readable(origin, numbers.place.title, others.head(1))
    return numbers.checked(body.end)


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
