"""The thresholds that were typed, and how they sit among the scores."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, plain
from rocwise.engine.thresholds import check_thresholds, points_at
from rocwise.errors import InputError
from rocwise.message import Argument, Note
from rocwise.stats.curve import RocCurve
from rocwise.study import typed_numbers as grid
from rocwise.tables import Censored
from rocwise.tables.results import spellings_of

UNDECIDED_THRESHOLDS = Note(
    "undecided_thresholds",
    "The sweep leaves out {count:,} of the thresholds, because {text} could lie on either side of "
    "them.",
)


def decided(
    thresholds: Array, censored: Sequence[Censored], curve: RocCurve, *, strict: bool
) -> tuple[Array, tuple[Note, ...]]:
    """The thresholds at which every row's call is known, and notes on the others."""
    notes = []
    for each in censored:
        kept = thresholds[is_decided(thresholds, each, curve, strict=strict)]
        if count := len(thresholds) - len(kept):
            notes.append(UNDECIDED_THRESHOLDS.of(count=count, text=each.text))
        thresholds = kept
    return thresholds, tuple(notes)


def is_decided(thresholds: Array, censored: Censored, curve: RocCurve, *, strict: bool) -> Array:
    """Whether a score such as "<0.05" is surely on one side of each threshold."""
    is_below = censored.side == "below"
    clear = thresholds > censored.limit if is_below else thresholds < censored.limit
    is_open = censored.value != censored.limit
    # "≤0.05" may equal a threshold of 0.05, which matters unless that counts as below it.
    equal_is_below = (curve.direction == "higher") == strict
    at_limit = thresholds == censored.limit
    return np.asarray(clear | (at_limit & (is_open or equal_is_below == is_below)))


def are_beyond_scores(thresholds: Any, curve: RocCurve) -> bool:
    """Whether there are thresholds, and each lies above or below every score."""
    tally, thresholds = curve.tally, check_thresholds(thresholds, "thresholds")
    calls_none = points_at(tally, thresholds) == 0
    calls_all = points_at(tally, thresholds, False) == len(tally.scores)
    return len(thresholds) > 0 and bool(np.all(calls_none | calls_all))


def score_range(curve: RocCurve, censored: Sequence[Censored] = ()) -> dict[str, str]:
    """The `low` and the `high` end of the scores, as text."""
    texts = spellings_of(censored)
    low, high = (texts.get(end) or str(end).removesuffix(".0") for end in _ends(curve))
    return {"low": low, "high": high}


def _ends(curve: RocCurve) -> list[Any]:
    return sorted(map(plain, curve.tally.scores[[0, -1]]))


def check_percentages(option: str, text: str, curve: RocCurve) -> None:
    """Refuse 60% for scores that reach 60, where it could mean either that or 0.6."""
    for part in filter(grid.is_percentage, re.split("[:,]", text)):
        share = grid.number(part)
        if share is not None and 1 < 100 * share <= _ends(curve)[1]:
            raise InputError(
                "{option} {text} could mean {share:g} or {percent:g}, as the scores run from "
                "{low} to {high}. Give it as a plain number.",
                option=Argument(option), text=part.strip(), share=share, percent=100 * share,
                **score_range(curve),
            )  # fmt: skip


def sweep_thresholds(given: Any) -> Array:
    """The thresholds of a sweep, from text or from numbers."""
    given = grid.thresholds(given) if isinstance(given, str) else given
    grid.check_count(len(given))
    return check_thresholds(given, "thresholds")
