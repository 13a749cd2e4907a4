"""Which rows of a long table belong together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from rocwise.engine.arrays import BoolArray, IntArray
from rocwise.errors import InputError
from rocwise.message import AND, Listed, Message
from rocwise.tables.cells.labels import labels_of
from rocwise.tables.formats.decoding import check_readable
from rocwise.tables.shapes.cases import Who, check_filled
from rocwise.tables.shapes.records import Records
from rocwise.tables.spelling import called, label_key, listed, nearest, quoted

_MOST_VALUES = 5_000
# Past this size, the table of identifiers by scores must be at least a tenth full.
_SPARSE_CELLS, _SPARSE_RATIO = 10_000_000, 10
_FIRST_LOOK = 100


@dataclass(frozen=True)
class Pairing:
    """Cases are in the order in which their identifiers first come, and so are the scores.

    Attributes:
        names: The values that name the scores.
        rows: For each of those and each case, its row; -1 if it has none.
        anchors: For each case, its first row in use; failing that, its first row.
    """

    records: Records
    who: Who
    names: Sequence[str]
    rows: IntArray
    anchors: IntArray

    def varies(self, position: int) -> bool:
        """Whether any case has different numbers in a column."""
        column = self.records.numbers(position)
        values = column.values if column.values.count() or column.text is None else column.text
        first = values.gather(self.anchors)
        return any((values.gather(rows) != first).any() for rows in self._later_rows())

    def agreed(self, column: pl.Series, position: int) -> IntArray:
        """For each case, a row that holds its value. Its other rows must agree, or be empty."""
        column = column.rechunk()
        first = column.gather(self.anchors)
        odd = np.zeros(len(first), dtype=bool)
        for rows in self._later_rows():
            odd |= column.gather(rows).ne_missing(first).to_numpy()
        cases, found = np.flatnonzero(odd), self.anchors.copy()
        # A column that differs throughout is refused before Python has seen all its values.
        for some in (cases[:_FIRST_LOOK], cases[_FIRST_LOOK:]):
            if len(some):
                found[some] = self._settled(column, position, some)
        return found

    def filled(self, score: int) -> tuple[IntArray, BoolArray | None]:
        """A score's rows, with the case's first wherever it has none; and those places, if any."""
        gaps = self.rows[score] < 0
        if not gaps.any():
            return self.rows[score], None
        return np.where(gaps, self.anchors, self.rows[score]), gaps

    def _later_rows(self) -> Iterator[IntArray]:
        every = (self.filled(score)[0] for score in range(len(self.names)))
        return (rows for rows in every if not np.array_equal(rows, self.anchors))

    def _settled(self, column: pl.Series, position: int, cases: IntArray) -> IntArray:
        """The same for cases whose cells differ, which may be only in spelling."""
        rows = np.where(self.rows[:, cases] < 0, self.anchors[cases], self.rows[:, cases])
        place = self.records.place(position)
        codes = labels_of(column.gather(rows.ravel()), place).codes.reshape(rows.shape)
        best = (codes >= 0).argmax(axis=0), np.arange(len(cases))
        differs = (codes >= 0) & (codes != codes[best])
        if differs.any():
            case, other = np.argwhere(differs.T)[0]
            both = sorted(map(int, (rows[best][case], rows[other, case])))
            raise InputError(
                "Column {column} differs between the rows of {who} {identifier}: it holds {cells}. "
                "Correct one of them. If they are not the same case, give {@id:=} a column that "
                "tells the cases apart.",
                column=place, who=self.who.name,
                identifier=quoted(self.who.of(both[0])),
                cells=Listed([place.cell(row, column[row]) for row in both], AND),
            )  # fmt: skip
        found: IntArray = rows[best]
        return found


def paired(
    records: Records,
    long: int,
    ids: Sequence[int],
    is_chosen: BoolArray | None,
    wanted: Sequence[str],
) -> Pairing:
    """Pair the chosen rows, of the `wanted` values of `long` if any are named."""
    rows, who = records.rows, Who(records, ids)
    names, score = _scores(records, long, is_chosen, wanted)
    is_used = score >= 0
    if is_chosen is not None and not is_used.any():
        raise InputError(
            "No row of {source} meets {@where}. Check the conditions.",
            source=called(records.grid.origin.name),
        )
    case, anchors = who.cases(is_used)
    n_cases = len(anchors)
    if not is_used.all():
        rows, case, score = rows[is_used], case[is_used], score[is_used]
        used, first = np.unique(case, return_index=True)
        anchors[used], n_cases = rows[first], len(used)
    size = len(names) * len(anchors)
    if len(names) > 1 and (
        n_cases == len(rows) or size > max(_SPARSE_CELLS, _SPARSE_RATIO * len(rows))
    ):
        raise _unpaired(records, long, who)
    table = np.full((len(names), len(anchors)), -1)
    table[score, case] = rows
    pairing = Pairing(records, who, names, table, anchors)
    if np.count_nonzero(table >= 0) < len(rows):
        raise _repeated(pairing, long, rows, case, score)
    _check_spellings(pairing, long)
    return pairing


def _check_spellings(pairing: Pairing, long: int) -> None:
    """One slip in a model's name makes a score of its own, and then no case has them all."""
    has_row = pairing.rows >= 0
    sizes = np.count_nonzero(has_row, axis=1)
    if _SPARSE_RATIO * sizes.min() < sizes.max() and not has_row.all(axis=0).any():
        rarest, place = int(sizes.argmin()), pairing.records.place(long)
        raise InputError(
            "No {who} has a row for every value of {column}: {cell} is in only {n:,} "
            "{n:row|rows}. Correct it, or leave it out with {@where:=}.",
            who=pairing.who.name, column=place, n=int(sizes[rarest]),
            cell=place.cell(int(pairing.rows[rarest].max()), pairing.names[rarest]),
        )  # fmt: skip


def _scores(
    records: Records, long: int, is_chosen: BoolArray | None, wanted: Sequence[str]
) -> tuple[list[str], IntArray]:
    """The scores' names, and each record's score; -1 for a record that is not to be used."""
    place, column = records.place(long), records.data(records.labels(long))
    if column.head(2 * _MOST_VALUES).n_unique() > _MOST_VALUES:
        raise InputError(
            "Column {column} holds more than {most:,} different values, which is the limit for "
            "scores. Give {@long:=} the column that names each row's model or test.",
            column=place, most=_MOST_VALUES,
        )  # fmt: skip
    labels = labels_of(column, place)
    check_readable(place.origin, place.title, labels.names)
    is_chosen = np.ones(len(column), dtype=bool) if is_chosen is None else is_chosen[records.rows]
    check_filled(records, long, (labels.codes < 0) & is_chosen)
    codes = np.where(is_chosen, labels.codes, -1)
    order = [code for code in pl.Series(codes).unique(maintain_order=True) if code >= 0]
    names = [labels.names[code] for code in order]
    if wanted:
        known = {label_key(labels.names[code]): code for code in order}
        keys = [label_key(place.label(name)) for name in wanted]
        spellings = (*names, *records.grid.header)
        for name, key in zip(wanted, keys, strict=True):
            if key not in known:
                raise InputError(
                    "{name} is neither a column of {source} nor a value of {column}, which holds "
                    "{values}.{offer}",
                    name=quoted(name), source=called(place.origin.name), column=place,
                    values=listed([*map(quoted, names)]),
                    offer=nearest(key, {label_key(each): each for each in spellings}),
                )  # fmt: skip
        order, names = [known[key] for key in keys], list(wanted)
    score = np.full(len(labels.names) + 1, -1, dtype=codes.dtype)
    score[order] = range(len(order))
    return names, score[codes]


def _unpaired(records: Records, long: int, who: Who) -> InputError:
    return InputError(
        "The values of {who}, such as {identifier}, do not recur across those of {column}, so the "
        "scores cannot be paired. Check {@id}. If these are separate samples, give {@by:{name}} "
        "in place of {@long} and {@id}.",
        who=quoted(who.name), identifier=quoted(who.of(records.rows[0])),
        column=records.place(long), name=records.name(long),
    )  # fmt: skip


def _repeated(
    pairing: Pairing, long: int, rows: IntArray, case: IntArray, score: IntArray
) -> InputError:
    records = pairing.records
    is_extra = pairing.rows[score, case] != rows
    at = int(is_extra.argmax())
    numbers = records.numbered(rows[(case == case[at]) & (score == score[at])])
    more = len(np.unique(case[is_extra])) - 1
    others = Message(" {n:,} more {n:identifier is|identifiers are} repeated too.", n=more)
    return InputError(
        "{who} {identifier} is repeated where {column} is {name}: rows {rows}.{others} Keep one "
        "row for each, choose among them with {@where:=}, or add a column such as the visit to "
        "{@id}.",
        who=pairing.who.name, identifier=quoted(pairing.who.of(rows[at])),
        column=records.name(long), name=quoted(pairing.names[score[at]]),
        rows=listed([*map(str, numbers)], 5), others=others if more else "",
    )  # fmt: skip
