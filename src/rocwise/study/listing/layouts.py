"""Whether a table looks like one of the other shapes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.study.listing.advice import GUESSED, Suggestion, grades_to_order, named, numeric, side
from rocwise.study.part import deferred
from rocwise.tables import ColumnProfile
from rocwise.tables.cells.notation import is_missing, written
from rocwise.tables.rows.foot import is_total
from rocwise.tables.spelling import words_of
from rocwise.tables.survey import Glance

if TYPE_CHECKING:
    from rocwise.tables.shapes import pairing, records, turning
else:
    pairing, records, turning = deferred("rocwise.tables.shapes", "pairing", "records", "turning")

_MOST_RATINGS, _FEW_RATINGS = 50, 12
_MOST_MODELS, _MOST_TRIED, _MOST_ROWS = 30, 3, 4_000_000
_COUNT = re.compile(r"\d[\d,]*(\.0)?|[-–—]?")
_RATING = re.compile(r"rating|score|grade|categor|level|confidence|rads|bin|評価|評定|段階|スコア")
_MODEL = re.compile(
    r"^(wflow )?(model|method|algorithm|classifier|test|assay|(bio)?marker|predictor|variable|name"
    r"|key|system)s?( (name|id))?$|モデル|検査(項目|名|法)?$|手法|マーカー"
)
_ACROSS = Message("This looks like counts by rating, with a row for each class:")
_DOWN = Message("This looks like counts by rating, with a column for each class:")
_COLUMNS = Message("This looks like a column of scores for each class:")
_LIST = Message("This looks like the scores of one class. Name a file for each:")


def list_of_scores(found: Glance) -> Suggestion | None:
    """One column. The other class's file may stand beside it, under a name that says so."""
    profile = found.profile
    if [column.kind for column in profile.columns] != ["number"] or len(found.grid.header) > 1:
        return None
    own = Path(profile.origin.name)
    if not own.is_file():
        return Suggestion(_LIST, {"positive_file": "FILE", "negative_file": "FILE"})
    beside = (each for each in own.parent.iterdir() if each.suffix == own.suffix and each.is_file())
    others = [each for each in beside if side(each.stem) * side(own.stem) < 0]
    files = [profile.origin.name, str(others[0]) if len(others) == 1 else "FILE"]
    yes, no = files[::-1] if side(own.stem) < 0 else files
    remarks = [] if side(own.stem) else [GUESSED.of(label=own.name)]
    return Suggestion(_LIST, {"positive_file": yes, "negative_file": no}, remarks)


def counts_across(found: Glance) -> Suggestion | None:
    """Two rows of counts, each after its class's name, under three or more ratings."""
    if found.profile.rows > 4:
        return None
    rows = [[cell.strip() for cell in row] for row in turning.all_rows(found.grid)[0]]
    rows = [row for row in rows if sum(map(bool, row)) > 2]
    start = min((next(at for at, cell in enumerate(row) if cell) for row in rows), default=0)
    lines = [row[start:] for row in rows[1:] if not is_total(row[start])]
    is_counted = all(_COUNT.fullmatch(cell) for line in lines for cell in line[1:])
    if len(lines) != 2 or not is_counted or any(written(n) or not n for n, *_ in lines):
        return None
    ratings = [cell for cell in rows[0][start + 1 :] if cell and not is_total(cell)]
    if not all(map(written, ratings)) and not (side(lines[0][0]) or side(lines[1][0])):
        return None
    counts = _counts(_ACROSS, "rating", ratings, [line[0] for line in lines])
    return counts._replace(options={"no_header": None} | counts.options)


def counts_down(found: Glance) -> Suggestion | None:
    """A column of different ratings, then two of counts."""
    profile = found.profile
    columns = [each for each in profile.columns if each.kind != "empty" and not is_total(each.name)]
    if not 2 <= len(columns) <= 3 or not 2 <= profile.rows <= _MOST_RATINGS:
        return None
    *first, one, other = columns
    if {one.kind, other.kind} != {"number"}:
        return None
    counts = [found.numbers(each.name) for each in (one, other)]
    if not all(each.count() and ((each >= 0) & (each % 1 == 0)).all() for each in counts):
        return None
    if any(each.positive is not None and profile.rows > 3 for each in (one, other)):
        return None
    if first:
        (rating,) = first
        is_named = _RATING.search(words_of(rating.name)) is not None
        is_likely = is_named or (
            profile.rows <= _FEW_RATINGS and side(one.name) != side(other.name)
        )
        if (
            rating.distinct < profile.rows
            or not is_likely
            or (rating.is_identifier and not is_named)
        ):
            return None
        name, ratings = rating.name, rating.labels if rating.kind == "text" else ()
    elif (
        found.position(one.name)
        and profile.rows <= _FEW_RATINGS
        and not one.missing + other.missing
    ):
        name, ratings = "rating", ()
    else:
        return None
    return _counts(_DOWN, name, ratings, [one.name, other.name])


def _counts(lead: Message, score: str, ratings: Sequence[str], names: Sequence[str]) -> Suggestion:
    yes, no, remarks = _two_classes(names)
    options = {"scores": score, "positive_counts": yes, "negative_counts": no}
    if not all(written(each) or is_missing(each) for each in ratings):
        order, remark = grades_to_order(score, ratings)
        return Suggestion(lead, options | order, [remark, *remarks])
    return Suggestion(lead, options, remarks)


def column_for_each_class(found: Glance, by_name: bool) -> Suggestion | None:
    """Two columns of numbers named as classes are; or, unless `by_name`, of two lengths."""
    columns = numeric(found.profile)
    if len(columns) != 2:
        yes, no = ([each for each in columns if side(each.name) == own] for own in (1, -1))
        columns = [*no, *yes] if len(yes) == len(no) == 1 else []
    names = [each.name for each in columns]
    if not names or not (
        {*map(side, names)} == {-1, 1} or (not by_name and _are_ragged(found, names))
    ):
        return None
    positive, negative, remarks = _two_classes(names)
    return Suggestion(_COLUMNS, {"positive_scores": positive, "negative_scores": negative}, remarks)


def _are_ragged(found: Glance, names: Sequence[str]) -> bool:
    """Whether they are all that the table holds, or one stops before the other."""
    last = (found.numbers(name).is_null().reverse().arg_min() for name in names)
    return len(found.profile.columns) == 2 or len({*last}) > 1


def _two_classes(names: Sequence[str]) -> tuple[str, str, list[Message]]:
    """The positive and the negative; by their names, or else the second is the positive."""
    no, yes = sorted(names, key=side)
    return yes, no, [] if side(yes) - side(no) == 2 else [GUESSED.of(label=yes)]


def stacking(found: Glance, truth: ColumnProfile) -> tuple[str, str] | None:
    """The columns for `long` and `id`, if some pair the rows and leave each case one truth."""
    profile = found.profile
    # The first rows of a large table may all be of one model.
    models = [each for each in named(profile, _MODEL) if each.distinct <= _MOST_MODELS]
    if profile.is_complete:
        words = (each for each in profile.columns if each.kind == "text" and each not in models)
        models = [each for each in (*models, *words) if 1 < each.distinct <= _MOST_MODELS]
    who = [each for each in profile.columns if each.is_identifier]
    for long, case in product(models[:_MOST_TRIED], who[:_MOST_TRIED]):
        at = [found.position(each.name) for each in (truth, long, case)]
        with suppress(InputError):
            if len({*at}) == 3 and _pairs(records.Records(found.grid, [], at, _MOST_ROWS), *at):
                return long.name, case.name
    return None


def _pairs(rows: "records.Records", truth: int, long: int, who: int) -> bool:
    found = pairing.paired(rows, long, [who], None, ())
    found.agreed(rows.labels(truth), truth)
    return len(found.names) > 1 and bool((found.rows >= 0).all(axis=0).mean() > 0.5)
