"""Which rows of a table are used, and why the others are left out."""

from collections.abc import Mapping
from functools import cached_property, reduce

import numpy as np

from rocwise.engine.arrays import BoolArray
from rocwise.errors import InputError
from rocwise.message import Listed, Message
from rocwise.tables.body import Body
from rocwise.tables.cells.labels import Labels
from rocwise.tables.cells.numbers import Numbers
from rocwise.tables.results import LeftOut, Origin, Reason, RowAccount
from rocwise.tables.spelling import called, quoted

Counts = Mapping[tuple[Reason, str], int]

_CAUSES = {
    "missing": Message("{column} is empty in {n:,}"),
    "other_label": Message("{column} is another class in {n:,}"),
    "zero_weight": Message("{column} is zero in {n:,}"),
}


class Ledger:
    """The rows of the body, and the reasons to leave some out: at first, the `absent` cells."""

    def __init__(self, body: Body, truth: Labels, absent: Mapping[str, BoolArray | None]) -> None:
        self.body, self.origin = body, truth.place.origin
        self.reasons: dict[tuple[Reason, str], BoolArray] = {}
        for column, rows in [(truth.place.name, truth.absent()), *absent.items()]:
            self._leave_out("missing", column, rows)

    def leave_out_weightless(self, weights: Numbers) -> None:
        is_zero = (weights.values.cast(float) == 0).fill_null(False)
        self._leave_out("zero_weight", weights.place.name, is_zero.to_numpy())

    def leave_out_other_classes(self, truth: Labels, yes: int, no: int) -> None:
        if set(range(len(truth.names))) - {yes, no}:
            is_other = (truth.codes >= 0) & (truth.codes != yes) & (truth.codes != no)
            self._leave_out("other_label", truth.place.name, is_other)

    def _leave_out(self, reason: Reason, column: str, rows: BoolArray | None) -> None:
        if rows is not None:
            rows = rows[: self.body.end].copy()
            rows[self.body.empty] = False
            if rows.any():
                self.reasons[reason, column] = rows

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
        )

    def too_few(self, only: str | None = None) -> InputError:
        return too_few(self.origin, self.account.read, self.counts, only)


def too_few(origin: Origin, read: int, left_out: Counts, only: str | None) -> InputError:
    """The error for leaving out so many rows that `only` one class stays, or none."""
    one = Message("Only one class, {name}, is left", name=quoted(only))
    causes = [_CAUSES[why].of(column=quoted(name), n=n) for (why, name), n in left_out.items()]
    return InputError(
        "{left} of the {n:,} rows in {source}: {causes}. Fill in those cells, or name other "
        "columns.",
        left=Message("Nothing is left") if only is None else one, n=read,
        source=called(origin.name), causes=Listed(causes),
    )  # fmt: skip
