"""A column of words as a score. Their order is declared, or is that of a known pair."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.cells.classes import PLAIN_PAIRS
from rocwise.tables.cells.labels import Labels, labels_of
from rocwise.tables.cells.notation import is_missing
from rocwise.tables.cells.numbers import Numbers, are_rising_numbers, scores_of
from rocwise.tables.grid import Cells, Place
from rocwise.tables.spelling import label_key, listed, quoted, typed

# A test's result says more than a class's name does: "+" is never the negative one.
RESULTS = (
    *PLAIN_PAIRS,
    *(("pos", "neg"), ("+", "-"), ("(+)", "(-)"), ("y", "n"), ("present", "absent")),
    *(("detected", "not detected"), ("reactive", "non-reactive"), ("reactive", "nonreactive")),
    *(("有り", "無し"), ("はい", "いいえ"), ("検出", "不検出")),
)
_MOST_GRADES = 30


def graded_scores(cells: Cells, position: int, place: Place, order: Sequence[str]) -> Numbers:
    """Like `scores_of`, but words count by their place in the `order`, or in a yes-or-no pair."""
    if order:
        labels = labels_of(cells.column(position), place)
        grades = [str(place.label(grade)) for grade in order]
        found = _places(labels, grades, cells.column(position))
        if are_rising_numbers(grades):
            values = scores_of(cells, position, place).values.set(found.values.is_null(), None)
            found = replace(found, values=values, grades=())
        return replace(found, fault=_not_in_order(grades))
    numbers = scores_of(cells, position, place)
    text = numbers.text
    if text is None or not numbers.words or 2 * numbers.values.count() >= text.count():
        return numbers
    if len(numbers.words) > _MOST_GRADES:
        return numbers
    labels = labels_of(text, place)
    if not numbers.values.count() and (pair := _known_pair(labels)):
        return replace(_places(labels, pair, text), fault=_unordered(labels))
    return replace(numbers, fault=_unordered(labels))


def _known_pair(labels: Labels) -> list[str]:
    """The pair of words that most cells hold, the negative first; the rest may be footnotes."""
    counts = dict(zip(map(label_key, labels.names), labels.counts.tolist(), strict=True))
    pair = max(RESULTS, key=lambda pair: sum(counts.get(word, 0) for word in pair))
    is_most = 2 * sum(counts.get(word, 0) for word in pair) > sum(counts.values())
    return list(pair[::-1]) if is_most else []


def _places(labels: Labels, grades: Sequence[str], column: pl.Series) -> Numbers:
    """Each grade is spelt as the file spells it, if it occurs there."""
    places = _places_of(labels.names, grades)
    spelt = dict(zip(places, labels.names, strict=True))
    values = pl.Series(np.array([*(-1 if at is None else at for at in places), -1])[labels.codes])
    text = column.cast(pl.String).str.strip_chars()
    words = text.filter((values < 0) & pl.Series(labels.codes >= 0)).unique()
    return Numbers(
        labels.place,
        values.set(values < 0, None),
        text,
        words=tuple(word for word in words if not is_missing(word)),
        grades=tuple(spelt.get(at, grade) for at, grade in enumerate(grades)),
    )


def _places_of(names: Sequence[str], grades: Sequence[str]) -> list[int | None]:
    places = {label_key(grade): at for at, grade in enumerate(grades)}
    return [places.get(label_key(name)) for name in names]


def _unordered(labels: Labels) -> Message:
    return Message(
        "Column {column} holds {cell}, which is not numeric. Its values are {held}. If they are "
        "grades, list them from the lowest, as in {example}. To leave a row out, empty its cell "
        "or give the text to {@missing:=}.{advice}",
        held=listed([*map(quoted, labels.names)]),
        example=Message("{@order:{phrase}}", phrase=f"{typed(labels.place.name)}=low,mid,high"),
    )


def _not_in_order(grades: Sequence[str]) -> Message:
    return Message(
        "Column {column} holds {cell}, which is none of the grades in {@order}: {grades}. Add it "
        "there, correct the cell, or give its text to {@missing:=}.{advice}",
        grades=listed([*map(quoted, grades)]),
    )


def in_order(labels: Labels, order: Sequence[str]) -> Labels:
    """Labels in the order declared, which must name all that some row holds."""
    if not order:
        return labels
    grades = [str(labels.place.label(grade)) for grade in order]
    places = _places_of(labels.names, grades)
    for code in (code for code, at in enumerate(places) if at is None and labels.counts[code]):
        cell = labels.place.cell(int((labels.codes == code).argmax()), labels.names[code])
        raise InputError(_not_in_order(grades), column=labels.place, cell=cell, advice="")
    ranked = np.argsort([len(grades) if at is None else at for at in places], kind="stable")
    codes = np.append(np.argsort(ranked), -1).astype(labels.codes.dtype)[labels.codes]
    return Labels(labels.place, codes, [labels.names[at] for at in ranked], labels.counts[ranked])
