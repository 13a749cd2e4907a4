"""A file for each class."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PurePath

from rocwise.message import Message
from rocwise.tables.cells.notation import Habit, is_missing, written
from rocwise.tables.formats.opening import Piped, drained, open_grid
from rocwise.tables.grid import Grid
from rocwise.tables.header import found_at, may_be_data, positions
from rocwise.tables.limits import ROWS_ABOVE_HEADER
from rocwise.tables.results import FORMATS_OF_ROWS, Origin, Shape, ShapePart
from rocwise.tables.shapes.classes import (
    GROUP,
    SCORE,
    Classes,
    check_distinct,
    class_labels,
    labelled,
)
from rocwise.tables.shapes.records import Records
from rocwise.tables.shapes.reshaped import Reshaped, Strand, Strands, fresh
from rocwise.tables.shapes.turning import Turned
from rocwise.tables.spelling import label_key, name_key, one_line, quoted
from rocwise.tables.survey import scores_in
from rocwise.tables.wanted import Options

# A first line such as "ca. 0.9" is a fault to point out, and no heading.
_SCORE = re.compile(r"(?i)^[+-]?inf(inity)?$|(?<![\w.])\d*[.,]\d+\W*$|^[+-]?\d*[.,]\d")
_COMMENT = ("#", "%")


def from_files(
    classes: Classes, scores: Sequence[str], taken: Sequence[str], options: Options
) -> Reshaped:
    """Each row of those files is a case. With no `scores`, every column of numbers is one."""
    paths = [*classes[0], *classes[1]]
    names = short_names([each.name if isinstance(each, Piped) else each for each in paths])
    check_distinct(names, names)
    grids, scores = _as_lists([_opened(path, scores, options) for path in paths], scores, options)
    scores, passed_over = (scores, ()) if scores else scores_in(grids[0], taken, options)
    strands = []
    for grid, name in zip(grids, names, strict=True):
        records = Records(grid, [*positions(grid.header, scores, grid.origin).values()])
        strands.append(Strand(records, 0, records.rows, part=name))
    columns = _in_every_file(strands, scores)
    truth = fresh(GROUP, options.lang, list(columns))
    stems = [PurePath(name).with_suffix("").as_posix() for name in names]
    labels = class_labels(stems if len({*map(label_key, stems)}) == len(stems) else names, classes)
    origin = replace(_least_sure(grids), name=", ".join(names), header_row=None, title_rows=())
    rows = sum(len(each.rows) for each in strands)
    shape = Shape(kind="files", rows=rows, parts=tuple(map(_part, strands)))
    return Reshaped(
        header=[truth, *columns],
        columns=[labelled(strands, classes, labels), *columns.values()],
        implied={"truth": truth, "scores": scores, "positive": labels[0], "negative": labels[1]},
        aliases={"score": tuple(scores)},
        sources=paths,
        origin=origin,
        habit=_shared_habit([grid.habit for grid in grids]),
        read_from=replace(
            origin, shape=shape, passed_over=passed_over, header_row=grids[0].origin.header_row
        ),
    )


def short_names(paths: Sequence[str]) -> list[str]:
    """The files without the folders that they share.

    >>> short_names(["runs/7/ill/scores.txt", "runs/7/well/scores.txt"])
    ['ill/scores.txt', 'well/scores.txt']
    """
    parts = [Path(os.path.normpath(Path(path).absolute())).parts for path in paths]
    folders = zip(*(each[:-1] for each in parts), strict=False)
    shared = len([*takewhile(lambda names: len({*names}) == 1, folders)])
    return [PurePath(*each[shared:]).as_posix() for each in parts]


def _opened(path: str, scores: Sequence[str], options: Options) -> Grid:
    """A list of numbers needs no header. A table of several columns must say that it has none."""
    source = drained(path)
    grid = open_grid(source, (), options)
    origin = grid.origin
    if not options.finds_header or origin.header_row is None:
        return grid
    if (at := _only_column(grid)) is not None:
        return open_grid(source, (), _for_list(grid, at, scores, options))
    if _is_one_line(grid):
        return Turned(
            origin=replace(origin, header_row=None),
            habit=grid.habit,
            header=["1"],
            lines=[grid.header],
            numbers=[origin.header_row],
        )
    if not all(map(written, scores)):
        return open_grid(source, scores, options)
    if numbers := [*filter(written, grid.header)]:
        joined = ",".join(grid.header)
        advice = Message(" If {text} is one number, give {@decimal:,}.", text=quoted(joined))
        raise may_be_data(grid, numbers[-1].strip(), advice if written(joined) else "")
    return grid


def _only_column(grid: Grid) -> int | None:
    """Where the one column is, if the others have neither a name nor anything in the first rows."""
    has_names = grid.origin.header_row is not None or grid.origin.format not in FORMATS_OF_ROWS
    used = {at for at, cell in enumerate(grid.header) if has_names and cell.strip()}
    if len(used) < 2 <= len(grid.header):
        cells = grid.cells(set(), every := set(range(len(grid.header))), ROWS_ABOVE_HEADER)
        used |= {at for at in every if cells.column(at).count()}
    return 0 if len(grid.header) == 1 else used.pop() if len(used) == 1 else None


def _is_one_line(grid: Grid) -> bool:
    """Whether all the scores stand in a row. Two cells could be one number with a comma."""
    numbers = [cell for cell in grid.header if not is_missing(cell)]
    if len(numbers) < 3 or not all(map(written, numbers)) or grid.origin.title_rows:
        return False
    return not grid.cells(set(), {0}).column(0).count()


def _for_list(grid: Grid, position: int, scores: Sequence[str], options: Options) -> Options:
    """Where a list starts: under its name, under comments, or at the top."""
    first = grid.header[position].strip()
    is_score = written(first) or (_SCORE.search(first) and not first.startswith(_COMMENT))
    if is_score or is_missing(first) or first in options.codes:
        return replace(options, no_header=True)
    cells = grid.cells(set(), {position}, ROWS_ABOVE_HEADER).column(position).fill_null("")
    row = grid.origin.first_row - 1
    for at, cell in enumerate(takewhile(lambda each: not written(each), cells), row + 1):
        if scores and found_at([cell], scores[0]) is not None:
            return replace(options, header_row=at)
        if cell.startswith(_COMMENT) and not is_missing(cell):
            row = at
    return replace(options, header_row=row)


def _as_lists(
    grids: Sequence[Grid], scores: Sequence[str], options: Options
) -> tuple[Sequence[Grid], Sequence[str]]:
    """If each has one column, those go by one name: that given, the one they share, or "score"."""
    at = [position for grid in grids if (position := _only_column(grid)) is not None]
    if len(scores) > 1 or len(at) < len(grids):
        return grids, scores
    names = [one_line(grid.header[each]) for grid, each in zip(grids, at, strict=True)]
    is_shared = len({*map(name_key, names)}) == 1 and not names[0].startswith(_COMMENT)
    name = names[0] if is_shared and not written(names[0]) else fresh(SCORE, options.lang)
    scores = scores or [name]
    return [_called(*each, scores[0]) for each in zip(grids, at, strict=True)], scores


def _called(grid: Grid, position: int, name: str) -> Grid:
    """Any other heading is a title, so that the account shows it."""
    origin = grid.origin
    if origin.header_row is not None and found_at(grid.header, name) is None:
        origin = replace(origin, title_rows=(*origin.title_rows, origin.header_row))
    header = [name if at == position else "" for at in range(len(grid.header))]
    return replace(grid, header=header, origin=origin)


def _in_every_file(strands: Strands, scores: Sequence[str]) -> dict[str, Strands]:
    """The scores, and whichever other columns all the files have."""
    headers = [each.records.grid.header for each in strands]
    keys = [{name_key(cell): at for at, cell in enumerate(header)} for header in headers]
    found = {name: [found_at(header, name) for header in headers] for name in scores}
    taken = {at[0] for at in found.values()}
    for at, cell in enumerate(headers[0]):
        if at not in taken and cell.strip():
            found[cell] = [own.get(name_key(cell)) for own in keys]
    return {
        name: [each._replace(position=own or 0) for each, own in zip(strands, at, strict=True)]
        for name, at in found.items()
        if None not in at
    }


def _least_sure(grids: Sequence[Grid]) -> Origin:
    """The origin that calls for the most care: a doubtful encoding, or else text."""
    origins = (grid.origin for grid in grids)
    return max(origins, key=lambda each: (each.is_encoding_doubtful, each.encoding is not None))


def _shared_habit(habits: Sequence[Habit]) -> Habit:
    """What any file shows of the decimal mark holds for all, unless another shows otherwise."""
    shown = [each for each in habits if each.for_comma is not None] or habits
    if len({each.for_comma for each in shown}) > 1:
        return Habit(None, None)
    return shown[0]._replace(doubts_points=any(each.doubts_points for each in shown))


def _part(strand: Strand) -> ShapePart:
    records, origin = strand.records, strand.records.grid.origin
    return ShapePart(
        name=strand.part,
        read=len(strand.rows),
        header_row=origin.header_row,
        not_data=origin.title_rows + records.numbered(records.body.footnotes),
    )
