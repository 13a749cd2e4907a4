"""Which row is the header, and which of its cells a name means."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rocwise.errors import InputError
from rocwise.tables.limits import ROWS_ABOVE_HEADER
from rocwise.tables.notation import written
from rocwise.tables.results import Origin
from rocwise.tables.spelling import encoding_advice, listed, name_key, nearest, one_line, quoted
from rocwise.tables.stacking import Rows, stacked

_LAST_BRACKET = re.compile(r"(.+)[(\[][^()\[\]]*[)\]]")
_LONGEST_NAME = 200


class Header(NamedTuple):
    at: int
    """The index of its row; of the last, if it has several."""
    cells: Sequence[str]
    held: int
    """How many of the names asked for it holds."""


def find_header(rows: Rows, names: Sequence[str]) -> Header:
    """The first row that holds all the names; failing that, the likeliest header."""
    rows = rows[: ROWS_ABOVE_HEADER + 2]
    joined = _best_row(stacked(rows), names)
    if joined.held == len(names):
        return joined
    return max(joined, _best_row(rows, names), key=lambda header: header.held)


def _best_row(rows: Rows, names: Sequence[str]) -> Header:
    rows = rows[: ROWS_ABOVE_HEADER + 1]
    wanted = [name_key(name) for name in names]
    tried = []
    for at, row in enumerate(rows):
        keys = {key for cell in row for key in _keys(cell)} if names else set()
        tried.append(Header(at, row, sum(key in keys for key in wanted)))
        if names and tried[-1].held == len(names):
            return tried[-1]
    return max(tried[_likeliest(rows)], *tried, key=lambda header: header.held)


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


def _closest(name: str, matches: list[int], header: Sequence[str], origin: Origin) -> int:
    """The same spelling wins over another case or spacing, and that over a name with a unit."""
    if not matches:
        raise _absent(name, header, origin)
    whole = [each for each in matches if name_key(header[each]) == name_key(name)]
    best = [each for each in whole if header[each].strip() == name.strip()] or whole or matches
    if len(best) == 1:
        return best[0]
    spellings = [*dict.fromkeys(quoted(one_line(header[each])) for each in best)]
    if not whole and len(spellings) > 1:
        raise InputError(
            f"{quoted(name)} fits several columns of {origin.name}: {listed(spellings)}. "
            "Name one in full."
        )
    raise InputError(
        f"The header of {origin.name} has a duplicate: columns {best[0] + 1} and {best[1] + 1} "
        f"are both called {quoted(name)}. Rename one of them."
    )


def _absent(name: str, header: Sequence[str], origin: Origin) -> InputError:
    named = [one_line(cell) for cell in header if cell.strip()]
    holder = "Its columns are"
    if origin.header_row is not None:
        of_sheet = "" if origin.sheet is None else f" of sheet {quoted(origin.sheet)}"
        holder = f"Row {origin.header_row}{of_sheet}, taken for the header, holds"
    return InputError(
        f"There is no column {quoted(name)} in {origin.name}."
        + nearest(name_key(name), {name_key(cell): cell for cell in named})
        + f" {holder} {listed([quoted(cell) for cell in named]) or 'none'}."
        + encoding_advice(origin)
    )
