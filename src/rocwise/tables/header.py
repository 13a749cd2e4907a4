"""Which row is the header, and which of its cells a name means."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.cells.notation import written
from rocwise.tables.grid import Grid, encoding_advice
from rocwise.tables.limits import ROWS_ABOVE_HEADER
from rocwise.tables.results import Origin
from rocwise.tables.rows.foot import is_note, plain_rows
from rocwise.tables.rows.stacking import Rows, stacked
from rocwise.tables.spelling import (
    called,
    label_key,
    listed,
    name_key,
    nearest,
    one_line,
    quoted,
    typed,
)
from rocwise.tables.wanted import Options, Roles

_LAST_BRACKET = re.compile(r"(.+)[(\[][^()\[\]]*[)\]]")
_LONGEST_NAME = 200


class Header(NamedTuple):
    at: int
    """The index of its row; of the last, if it has several. The data starts under it."""
    cells: Sequence[str]
    held: int
    """How many of the names asked for it holds."""
    above: Rows = ()
    """The rows above it, with those that are joined into it left empty."""
    is_in_file: bool = True

    def noted_in(self, origin: Origin) -> Origin:
        titles = tuple(at + 1 for at, row in enumerate(self.above) if any(map(str.strip, row)))
        number = self.at + 1 if self.is_in_file else None
        return replace(origin, header_row=number, title_rows=titles)


def find_header(rows: Rows, names: Sequence[str], options: Options) -> Header | None:
    """The header that the options give; None if they name a row that is not there."""
    keys = [name_key(name) for name in names]
    if options.no_header:
        return _numbered(rows, keys)
    if options.header_row is None:
        return _found(rows[: ROWS_ABOVE_HEADER + 2], keys)
    at = options.header_row - 1
    if at >= len(rows):
        return None
    tried = (_header(each, at, keys) for each in (stacked(rows), rows))
    return max(tried, key=lambda header: (header.held, any(header.cells)))


def _numbered(rows: Rows, keys: Sequence[str]) -> Header:
    """Numbers for names. Every row is data, but for a title of one cell above the table."""
    widths = Counter(len(row) for row in rows if any(row))
    width = max([len(rows[0]), *(width for width, _ in widths.most_common(1))])
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    first = next((at for at, count in enumerate(filled) if count > 1), 0)
    start = 0
    if any(filled[:first]):
        plain = plain_rows([[*row, *[""] * width][:width] for row in rows])
        for at in (at for at in range(first) if any(plain[at])):
            if not is_note(plain[at], plain[first:]):
                break
            start = at + 1
    numbers = _header([[str(number + 1) for number in range(width)]], 0, keys)
    return numbers._replace(at=start - 1, above=rows[:start], is_in_file=False)


def _found(rows: Rows, keys: Sequence[str]) -> Header:
    """The first row that holds all the names; failing that, the likeliest header."""
    joined = _best_row(stacked(rows), keys)
    if joined.held == len(keys):
        return joined
    return max(joined, _best_row(rows, keys), key=lambda header: header.held)


def _best_row(rows: Rows, keys: Sequence[str]) -> Header:
    rows = rows[: ROWS_ABOVE_HEADER + 1]
    tried = []
    for at in range(len(rows)):
        tried.append(_header(rows, at, keys))
        if keys and tried[-1].held == len(keys):
            return tried[-1]
    return max(tried[_likeliest(rows)], *tried, key=lambda header: header.held)


def _header(rows: Rows, at: int, keys: Sequence[str]) -> Header:
    held = {key for cell in rows[at] for key in _keys(cell)} if keys else set()
    return Header(at, rows[at], sum(key in held for key in keys), rows[:at])


def _keys(cell: str) -> Iterator[str]:
    """What a cell can be called: its whole text, then that without each bracket at its end.

    >>> list(_keys("CRP（mg/dL） [day 1]"))
    ['crp(mg/dl)[day1]', 'crp(mg/dl)', 'crp']
    """
    if cell.strip():
        yield (key := name_key(cell))
        while len(key) <= _LONGEST_NAME and (shorter := _LAST_BRACKET.fullmatch(key)):
            yield (key := shorter[1])


def _likeliest(rows: Rows) -> int:
    """The first row that is as full as the table's rows usually are: titles are not."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    counts = Counter(count for count in filled if count > 1)
    usual = max(counts, key=lambda count: (counts[count], count), default=1)
    # A column of row numbers often has no name.
    full = (i for i, n in enumerate(filled) if n and n + (not rows[i][0].strip()) >= usual)
    index = next(full, 0)
    # A full row with numbers is data, under a header that leaves some columns unnamed.
    if index and filled[index - 1] > 1 and any(map(written, rows[index])):
        return index - 1
    return index


def positions(header: Sequence[str], names: Sequence[str], origin: Origin) -> dict[str, int]:
    """Where each name is in the header."""
    alike: dict[str, list[int]] = {}
    for position, cell in enumerate(header):
        for key in _keys(cell):
            alike.setdefault(key, []).append(position)
    return {name: _closest(name, alike.get(name_key(name), []), header, origin) for name in names}


def fitting(header: Sequence[str], name: str) -> list[int]:
    """The cells of the header that a name could mean: the whole names, or else the shortened."""
    key = name_key(name)
    found = [at for at, cell in enumerate(header) if key in _keys(cell)]
    return [at for at in found if name_key(header[at]) == key] or found


def found_at(header: Sequence[str], name: str) -> int | None:
    return next(iter(fitting(header, name)), None)


def role_positions(header: Sequence[str], roles: Roles, origin: Origin) -> dict[str, int]:
    """Where each column of the roles is. Two spellings may turn out to name one column."""
    at = positions(header, roles.names, origin)
    if at[roles.truth] in [at[name] for name in roles.scores]:
        raise InputError(
            "{column} is both {@truth} and {@scores}. Change one of them.",
            column=quoted(roles.truth),
        )
    return at


def _closest(name: str, matches: list[int], header: Sequence[str], origin: Origin) -> int:
    """The same spelling wins over another case or spacing, and that over a name with a unit."""
    if not matches:
        raise _absent(name, header, origin)
    whole = [each for each in matches if name_key(header[each]) == name_key(name)]
    best = (
        [each for each in whole if header[each].strip() == typed(name).strip()] or whole or matches
    )
    if len(best) == 1:
        return best[0]
    spellings = [*dict.fromkeys(quoted(one_line(header[each])) for each in best)]
    if not whole and len(spellings) > 1:
        fault = Message(
            "{name} fits several columns of {source}: {columns}. Name one in full.",
            columns=listed(spellings),
        )
    else:
        fault = Message(
            "The header of {source} has a duplicate: columns {first} and {second} are both called "
            "{name}. Rename one of them.",
            first=best[0] + 1,
            second=best[1] + 1,
        )
    raise InputError(fault, name=quoted(name), source=called(origin.name))


def _absent(name: str, header: Sequence[str], origin: Origin) -> InputError:
    named = [one_line(cell) for cell in header if cell.strip()]
    held, advice = Message("Its columns are {cells}."), encoding_advice(origin)
    if origin.header_row is not None:
        held = Message("Row {row}, taken for the header, holds {cells}.")
        if origin.sheet is not None:
            held = Message("Row {row} of sheet {sheet}, taken for the header, holds {cells}.")
        if any(map(written, named)) and (name.isdigit() or all(map(written, named))):
            advice = Message(
                " If that row is data, give {@no_header:True}, and name the columns 1, 2 and so on."
            )
    cells = listed([*map(quoted, named)]) if named else Message("none")
    return InputError(
        "There is no column {name} in {source}.{offer} {held}{advice}",
        name=quoted(name), source=called(origin.name),
        offer=nearest(name_key(name), {name_key(cell): cell for cell in named}),
        held=held.of(row=origin.header_row, sheet=quoted(origin.sheet), cells=cells), advice=advice,
    )  # fmt: skip


def check_header(grid: Grid, truth: int, labels: Collection[str], scores: list[int]) -> None:
    """Ask before a row that looks like data is taken for the header, or for a title."""

    def has_scores(row: Sequence[str]) -> bool:
        return len(row) > max(truth, *scores) and all(written(row[at]) for at in scores)

    origin = grid.origin
    above = {at: label_key(row[truth]) for at, row in enumerate(grid.above) if has_scores(row)}
    records = [at for at in above if above[at] in labels and not _numbers_columns(grid.above[at])]
    if has_scores(grid.header) and label_key(grid.header[truth]) in {*labels, *above.values()}:
        row, number, part = grid.header, origin.header_row, Message("a header")
        remedy = Message(
            "If there is no header, give {@no_header:True}, and name the columns 1, 2 and so on."
        )
    elif records:
        row, number, part = grid.above[records[0]], records[0] + 1, Message("a title")
        remedy = Message("If it is data, move the header above it.")
    else:
        return
    raise InputError(
        "Row {row} of {source} looks like data, not like {part}: it holds the label {label} and "
        "the score {score}. {remedy} If the data starts under row {header}, give "
        "{@header_row:{header}}.",
        row=number, source=called(origin.name), part=part, label=quoted(row[truth].strip()),
        score=quoted(row[scores[0]].strip()), remedy=remedy, header=origin.header_row,
    )  # fmt: skip


def check_names(grid: Grid, at: Sequence[int], options: Options) -> None:
    """The same where no label can tell: ask if the names that were found are all numbers."""
    names = [grid.header[each].strip() for each in at]
    if grid.origin.header_row is None or not options.finds_header or not all(map(written, names)):
        return
    is_first = not any(any(map(written, row)) for row in grid.above)
    if not is_first or sorted(names) != ["0", "1"]:
        raise may_be_data(grid, names[0])


def may_be_data(grid: Grid, number: str, advice: Message | str = "") -> InputError:
    return InputError(
        "Row {row} of {source} holds the number {number}, so it may be data. If there is no "
        "header, give {@no_header:True}, and name the columns 1, 2 and so on; if that is the "
        "header, give {@header_row:{row}}.{advice}",
        row=grid.origin.header_row, source=called(grid.origin.name), number=number, advice=advice,
    )  # fmt: skip


def _numbers_columns(row: Sequence[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    return any(cells == [str(first + at) for at in range(len(cells))] for first in (0, 1))
