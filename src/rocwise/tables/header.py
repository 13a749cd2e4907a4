"""Which row is the header, and which of its cells a name means."""

from collections import Counter
from collections.abc import Sequence

from rocwise.errors import InputError
from rocwise.tables.limits import ROWS_ABOVE_HEADER
from rocwise.tables.notation import written
from rocwise.tables.results import Origin
from rocwise.tables.spelling import encoding_advice, listed, name_key, nearest, quoted

Rows = Sequence[Sequence[str]]


def names_held(row: Sequence[str], names: Sequence[str]) -> int:
    held = {name_key(cell) for cell in row if cell.strip()}
    return sum(name_key(name) in held for name in names)


def header_index(rows: Rows, names: Sequence[str]) -> int:
    """The first row that holds all the names; failing that, the likeliest header."""
    held = []
    for index, row in enumerate(rows[: ROWS_ABOVE_HEADER + 1] if names else ()):
        held.append(names_held(row, names))
        if held[-1] == len(names):
            return index
    likeliest = _likeliest(rows)
    return held.index(max(held)) if held and max(held) > held[likeliest] else likeliest


def _likeliest(rows: Rows) -> int:
    """The first row that is as full as the table's rows usually are: titles are not."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[: ROWS_ABOVE_HEADER + 1]]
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
    """Where each name is in the header. The same spelling wins over another case or spacing."""
    alike: dict[str, list[int]] = {}
    for position, cell in enumerate(header):
        if cell.strip():
            alike.setdefault(name_key(cell), []).append(position)
    found = {}
    for name in names:
        matches = alike.get(name_key(name), [])
        matches = [each for each in matches if header[each].strip() == name.strip()] or matches
        if not matches:
            raise _absent(name, header, origin)
        if len(matches) > 1:
            numbers = " and ".join(str(each + 1) for each in matches[:2])
            raise InputError(
                f"The header of {origin.name} has a duplicate: columns {numbers} are both called "
                f"{quoted(name)}. Rename one of them."
            )
        found[name] = matches[0]
    return found


def _absent(name: str, header: Sequence[str], origin: Origin) -> InputError:
    named = [cell.strip() for cell in header if cell.strip()]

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
