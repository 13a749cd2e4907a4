"""Which rows of a table are used, and why the others are left out."""

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np

from rocwise.engine.arrays import BoolArray
from rocwise.errors import InputError
from rocwise.message import Listed, Message
from rocwise.tables.body import Body
from rocwise.tables.cells.labels import Labels
from rocwise.tables.cells.numbers import Numbers
from rocwise.tables.results import LeftOut, Origin, Reason, RowAccount
from rocwise.tables.rows.selection import Met
from rocwise.tables.spelling import called, quoted

Counts = Mapping[tuple[Reason, str], int]

_CAUSES = {
    "missing": Message("{column} is empty in {n:,}"),
    "other_label": Message("{column} is another class in {n:,}"),
    "zero_weight": Message("{column} is zero in {n:,}"),
    "unmet": Message("{column} does not meet the condition in {n:,}"),
}
_NONE_MEET = Message(
    "{left} of the {n:,} rows in {source}: {causes}. Change {@where}. An empty cell meets only "
    '"COL=".'
)


class Ledger:
    """The rows of the body, and the reasons to leave some out.

    Attributes:
        wanted: The rows that meet every condition, if there is one. No other reason is held
            against the rest.
        unscored: The rows that lack each score, where a row needs only one of them.
    """

    def __init__(self, body: Body, origin: Origin) -> None:
        self.body, self.origin = body, origin
        self.reasons: dict[tuple[Reason, str], BoolArray] = {}
        self.wanted: BoolArray | None = None
        self.unscored: dict[str, BoolArray] = {}

    def leave_out_unmet(self, column: str, met: Met) -> None:
        self._add("unmet", column, ~met.rows & ~met.unknown)
        self._add("missing", column, met.unknown)
        self.wanted = met.rows if self.wanted is None else self.wanted & met.rows

    def leave_out(self, reason: Reason, column: str, rows: BoolArray | None) -> None:
        if rows is not None:
            rows = rows[: self.body.end]
            self._add(reason, column, rows if self.wanted is None else rows & self.wanted)

    def leave_out_weightless(self, weights: Numbers) -> None:
        is_zero = (weights.values.cast(float) == 0).fill_null(False)
        self.leave_out("zero_weight", weights.place.name, is_zero.to_numpy())

    def leave_out_other_classes(self, truth: Labels, codes: Sequence[int]) -> None:
        if set(truth.present()) - set(codes):
            is_other = (truth.codes >= 0) & ~np.isin(truth.codes, codes)
            self.leave_out("other_label", truth.place.name, is_other)

    def leave_out_unscored(self, absent: Mapping[str, BoolArray | None]) -> None:
        """Only the rows that have none of these scores."""
        self.unscored = {n: rows[: self.body.end] for n, rows in absent.items() if rows is not None}
        if len(self.unscored) == len(absent):
            has_none = reduce(np.logical_and, self.unscored.values())
            for name in absent:
                self.leave_out("missing", name, has_none)

    def _add(self, reason: Reason, column: str, rows: BoolArray) -> None:
        rows = rows | self.reasons.get((reason, column), False)
        rows[self.body.empty] = False
        if rows.any():
            self.reasons[reason, column] = rows

    def scored(self, name: str) -> Any:
        """An index of those of the rows used that have this score."""
        return self._used(~self.unscored[name]) if name in self.unscored else self.keep

    def _used(self, rows: BoolArray) -> BoolArray:
        return rows if isinstance(self.keep, slice) else rows & self.keep

    @property
    def counts(self) -> Counts:
        return {key: int(np.count_nonzero(rows)) for key, rows in self.reasons.items()}

    @cached_property
    def keep(self) -> BoolArray | slice:
        """An index of the rows used: a slice if that is all of them, so nothing is copied."""
        if not self.reasons and not len(self.body.empty):
            return slice(self.body.end)
        keep = ~reduce(np.logical_or, self.reasons.values(), np.zeros(self.body.end, dtype=bool))
        keep[self.body.empty] = False
        return keep

    @cached_property
    def account(self) -> RowAccount:
        first, read = self.origin.first_row, self.body.end - len(self.body.empty)
        return RowAccount(
            read=read,
            used=read if isinstance(self.keep, slice) else int(np.count_nonzero(self.keep)),
            left_out=tuple(
                LeftOut(reason=reason, column=column, rows=np.flatnonzero(rows) + first)
                for (reason, column), rows in self.reasons.items()
            ),
            footnotes=tuple(row + first for row in self.body.footnotes),
            unscored=tuple(
                LeftOut(reason="missing", column=name, rows=numbers + first)
                for name, rows in self.unscored.items()
                if len(numbers := np.flatnonzero(self._used(rows)))
            ),
        )

    def too_few(self, only: str | None = None) -> InputError:
        return too_few(self.origin, self.account.read, self.counts, only, self.wanted is not None)


def too_few(
    origin: Origin, read: int, left_out: Counts, only: str | None, has_conditions: bool = False
) -> InputError:
    """The error for leaving out so many rows that `only` one class stays, or none."""
    one = Message("Only one class, {name}, is left", name=quoted(only))
    causes = [_CAUSES[why].of(column=quoted(name), n=n) for (why, name), n in left_out.items()]
    fault = Message(
        "{left} of the {n:,} rows in {source}: {causes}. Fill in those cells, or name other "
        "columns."
    )
    return InputError(
        _NONE_MEET if has_conditions else fault,
        left=Message("Nothing is left") if only is None else one, n=read,
        source=called(origin.name), causes=Listed(causes),
    )  # fmt: skip
