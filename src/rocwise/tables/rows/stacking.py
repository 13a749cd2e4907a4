"""A header of several rows, as one row of names."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from rocwise.tables.cells.notation import is_missing, written

Rows = Sequence[Sequence[str]]

_ROWS_BELOW = 20
_OPENING_BRACKETS = ("(", "（", "[", "［")


def stacked(rows: Rows) -> Rows:
    """The rows, with each header of several rows joined in its last one and blank in the others.

    >>> stacked([["ill", "blood", ""], ["", "CRP", "Alb"], ["", "mg/dL", ""], ["yes", "8", "3"]])
    [[], [], ['ill', 'CRP (mg/dL)', 'Alb'], ['yes', '8', '3']]
    """
    found = list(rows)
    for at in range(1, len(rows)):
        if names := _joined(found[at - 1], rows[at], rows[at + 1 : at + 1 + _ROWS_BELOW]):
            found[at - 1], found[at] = [], names
    return found


def _joined(upper: Sequence[str], lower: Sequence[str], below: Rows) -> list[str] | None:
    """The names that two rows make; None if the upper is a title or the lower is a record."""
    has_gap = len(upper) != len(lower) or "" in upper or "" in lower
    if not has_gap or any(map(written, {*lower})) or sum(bool(each.strip()) for each in upper) < 2:
        return None
    columns = [
        (over.strip(), under.strip(), values)
        for over, under, *values in zip_longest(upper, lower, *below, fillvalue="")
    ][: max(len(upper), len(lower))]
    filled = [(over, under, values) for over, under, values in columns if under]
    if any(is_missing(under) or under in values for _, under, values in filled):
        return None
    heads_numbers = [any(map(written, values)) for _, _, values in filled]
    if any(heads_numbers) and not all(over for over, _, _ in filled):
        return _under_groups([(over, under) for over, under, _ in columns])
    has_no_unit = any(over and not under and any(values) for over, under, values in columns)
    if filled and all(heads_numbers) and has_no_unit:
        return [_qualified(over, under) for over, under, _ in columns]
    return None


def _under_groups(columns: list[tuple[str, str]]) -> list[str]:
    """A merged cell has its text in its first column. It is added to names that need it."""
    counts = Counter(under for _, under in columns)
    names, group = [], ""
    for over, under in columns:
        group = over or group
        if not under or (over and under.startswith(_OPENING_BRACKETS)):
            names.append(_qualified(over, under))
        else:
            names.append(_qualified(under, group) if counts[under] > 1 else under)
    return names


def _qualified(name: str, detail: str) -> str:
    if not detail:
        return name
    return f"{name} {detail}" if detail.startswith(_OPENING_BRACKETS) else f"{name} ({detail})"
