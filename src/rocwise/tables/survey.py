"""What each column of a table holds, for a user who has yet to name any."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.cells.classes import positive_of
from rocwise.tables.cells.identifiers import is_identifier
from rocwise.tables.cells.labels import labels_of
from rocwise.tables.cells.notation import is_missing, written
from rocwise.tables.cells.numbers import Numbers, numbers_of
from rocwise.tables.formats.decoding import check_readable
from rocwise.tables.formats.opening import drained, open_grid
from rocwise.tables.grid import Cells, Grid, Place
from rocwise.tables.header import positions
from rocwise.tables.results import ColumnProfile, Kind, PassedOver, Profile, ScoreColumns
from rocwise.tables.rows.foot import find_summary, is_note, plain_rows
from rocwise.tables.spelling import called, label_key, one_line
from rocwise.tables.wanted import Options

MOST_SCORED_COLUMNS = 10_000
_CELLS = 100_000
_FEWEST_ROWS = 50
# In a very wide table the truth is at one end or the other.
_FIRST_COLUMNS = 150
_LAST_COLUMNS = 50
_COMMON = 5
_MOST_CLASSES = 30
_LAST_ROWS = 200


class Glance(NamedTuple):
    """A table's profile; and for a closer look its grid, and the cells that the profile covers."""

    profile: Profile
    grid: Grid
    first_rows: Cells

    def position(self, name: str) -> int:
        return [*map(one_line, self.grid.header)].index(name)

    def cells(self, name: str) -> pl.Series:
        return self.first_rows.column(self.position(name))

    def numbers(self, name: str) -> pl.Series:
        """A column's numbers, with null for any other cell."""
        at = self.position(name)
        found = _numbers(self.first_rows, at, self.grid.place(name, at))
        values = self.cells(name).clear() if found is None else found.values
        return values.cast(float, strict=False).fill_nan(None)


def survey(source: object, options: Options) -> Profile:
    return glance(source, options).profile


def glance(source: object, options: Options) -> Glance:
    source = drained(source)
    found = described(open_grid(source, (), options), options)
    has_header = found.profile.origin.header_row is not None
    if has_header and options.finds_header and _heads_are_data(found.profile):
        found = described(open_grid(source, (), replace(options, no_header=True)), options)
        return found._replace(profile=replace(found.profile, lacks_header=True))
    return found


def described(grid: Grid, options: Options, optional: Collection[int] = ()) -> Glance:
    """Of the `optional` columns, those of fractions are left out: they are the slow ones."""
    places = _places(grid, options)
    undescribed = list(places)[_FIRST_COLUMNS:-_LAST_COLUMNS]
    for position in undescribed:
        del places[position]
    cells, is_complete, footnotes = _first_rows(grid, set(places))
    kept = {at: own for at, own in places.items()
            if not (at in optional and _has_fractions(cells, at, own))}  # fmt: skip
    profile = Profile(
        origin=grid.origin,
        columns=tuple(_profile(cells, at, place) for at, place in kept.items()),
        rows=len(cells.column(min(places))),
        is_complete=is_complete,
        undescribed=len(undescribed),
        sheets=getattr(grid, "sheets", ()),
        footnotes=tuple(row + grid.origin.first_row for row in footnotes),
    )
    return Glance(profile, grid, cells)


def _has_fractions(cells: Cells, position: int, place: Place) -> bool:
    numbers = _numbers(cells, position, place)
    return numbers is not None and bool((numbers.values.cast(float, strict=False) % 1 > 0).any())


def _heads_are_data(found: Profile) -> bool:
    """Whether each column of numbers is headed by a number, and some column by a likely cell."""
    heads = [each.name for each in found.columns if each.kind == "number"]
    if not any(map(written, heads)) or not all(written(h) or is_missing(h) for h in heads):
        return False
    if len(heads) == len(found.columns) and (len(heads) == 1 or any("." in h for h in heads)):
        return True
    return any(label_key(each.name) in map(label_key, each.labels) for each in found.columns)


def find_scores(source: object, taken: Sequence[str], options: Options, most: int) -> ScoreColumns:
    grid = open_grid(source, taken, options)
    places = _places(grid, options)
    if len(places) > most:
        raise InputError(
            "There are {n:,} columns in {source}, and the limit for scoring them all is {most:,}. "
            "Name some with {@scores:=}.",
            n=len(places), source=called(grid.origin.name), most=most,
        )  # fmt: skip
    cells, is_complete, _ = _first_rows(grid, set(range(len(grid.header))))
    for position in set(positions(grid.header, taken, grid.origin).values()):
        del places[position]
    reasons = {at: _why_no_score(cells, at, place) for at, place in places.items()}
    if not is_complete:
        # Scores may well start with a long run of blanks or zeros.
        unsettled = {at for at, reason in reasons.items() if reason in ("empty", "constant")}
        whole = grid.cells(unsettled, set()) if unsettled else cells
        reasons |= {at: _why_no_score(whole, at, places[at]) for at in unsettled}
    scores = tuple(places[at].name for at, reason in reasons.items() if reason is None)
    check_readable(grid.origin, Message("The header"), scores)
    unnamed = (at for at, name in enumerate(grid.header) if not name.strip())
    reasons |= {at: "unnamed" for at in unnamed if not _is_blank(cells.column(at))}
    passed_over = (
        PassedOver(column=one_line(grid.header[at]) or str(at + 1), reason=reason)
        for at, reason in sorted(reasons.items())
        if reason is not None
    )
    return ScoreColumns(scores, tuple(passed_over))


def scores_in(grid: Grid, taken: Sequence[str], options: Options) -> ScoreColumns:
    """Like `find_scores`, but there must be one."""
    found = find_scores(grid, taken, options, MOST_SCORED_COLUMNS)
    if not found.scores:
        raise InputError(
            "No other column holds numbers that could be scores. Name one with {@scores:=}."
        )
    return found


def _why_no_score(cells: Cells, position: int, place: Place) -> Any:
    """The reason of a `PassedOver`; None for a score."""
    numbers = _numbers(cells, position, place)
    if numbers is None and _is_blank(cells.column(position)):
        return "empty"
    if is_identifier(place.name, None if numbers is None else numbers.values):
        return "identifier"
    if numbers is None:
        return "not_numeric"
    is_constant = numbers.values.min() == numbers.values.max() and not numbers.bounds
    return "constant" if is_constant else None


def _is_blank(column: pl.Series) -> bool:
    if column.dtype != pl.String:
        return not column.count()
    return all(map(is_missing, column.drop_nulls().unique()))


def _places(grid: Grid, options: Options) -> dict[int, Place]:
    names = [one_line(name) for name in grid.header]
    if not any(names):
        fault = Message(
            "Row {row} of {source} is empty. Check {@header_row}.", row=options.header_row
        )
        if options.header_row is None:
            fault = Message("There are no columns in {source}: it is empty.")
        raise InputError(fault, source=called(grid.origin.name))
    return {at: grid.place(name, at) for at, name in enumerate(names) if name}


def _first_rows(grid: Grid, columns: set[int]) -> tuple[Cells, bool, list[int]]:
    """The data in the first rows, whether those are all the rows, and the footnotes' indexes."""
    limit = max(_FEWEST_ROWS, _CELLS // len(columns))
    cells = grid.cells(columns, columns, limit + 1)
    height = len(cells.column(min(columns)))
    rows, end = list(range(min(height, limit))), height
    if cells.whole_rows is not None:
        texts = pl.DataFrame({str(at): cells.text[at] for at in sorted(columns)}).rows()
        rows = [row for row in rows if any(cell and cell.strip() for cell in texts[row])]
        if rows and height <= limit and len(columns) > 1:
            end = _end_of_data(texts[: rows[-1] + 1])
    index = pl.Series([row for row in rows if row < end], dtype=pl.Int64)
    typed = {at: column.gather(index) for at, column in cells.typed.items()}
    text = {at: column.gather(index) for at, column in cells.text.items()}
    return Cells(typed=typed, text=text), height <= limit, rows[len(index) :]


def _end_of_data(texts: Sequence[Sequence[str | None]]) -> int:
    """The row at which the summaries and notes start."""
    start = max(len(texts) - _LAST_ROWS, 0)
    rows = plain_rows(texts[start:])
    if summary := find_summary(rows):
        del rows[summary.row :]
    # Notes are compared with the records, and not with each other.
    records = [row for row in rows if any(map(written, row))]
    while rows and (not any(last := rows[-1]) or is_note(last, [r for r in records if r != last])):
        rows.pop()
    return start + len(rows)


def _profile(cells: Cells, position: int, place: Place) -> ColumnProfile:
    column = cells.column(position)
    is_plain = _is_plain(column)
    labels = labels_of(column if is_plain else pl.Series(dtype=pl.String), place)
    numbers = _numbers(cells, position, place)
    absent = labels.absent() if numbers is None else numbers.absent()
    positive = positive_of(labels, [0, 1]) if len(labels.names) == 2 else None
    kind: Kind = "empty" if not labels.names else "text" if numbers is None else "number"
    commonest = labels.commonest()[:_COMMON]
    return ColumnProfile(
        name=place.name,
        kind=kind if is_plain else "other",
        missing=column.null_count() if absent is None else int(absent.sum()),
        distinct=len(labels.names) if is_plain else column.drop_nulls().n_unique(),
        common=tuple((labels.names[code], int(labels.counts[code])) for code in commonest),
        positive=None if positive is None else labels.names[positive],
        is_identifier=is_identifier(place.name, None if numbers is None else numbers.values),
        labels=tuple(labels.names) if len(labels.names) <= _MOST_CLASSES else (),
    )


def _is_plain(column: pl.Series) -> bool:
    return column.dtype.is_numeric() or column.dtype in (pl.String, pl.Boolean)


def _numbers(cells: Cells, position: int, place: Place) -> Numbers | None:
    """The column as numbers if most of it is; a stray word is for the analysis to point out."""
    column = cells.column(position)
    if not _is_plain(column):
        return None
    try:
        numbers = numbers_of(cells, position, place)
    except InputError:
        # Only a column of numbers can be ambiguous. These stand-ins vary as it does.
        return Numbers(place, column.rank("dense") / 2)
    least = 0 if numbers.unreadable is None else column.count() / 2
    return numbers if numbers.values.count() > least else None
