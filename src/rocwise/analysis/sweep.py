"""The thresholds of a sweep, and those of them that censored scores leave undecided."""

from collections.abc import Sequence

import numpy as np

from rocwise.analysis import grid
from rocwise.analysis.notes import StudyNote
from rocwise.analysis.plan import Plan
from rocwise.engine.arrays import Array
from rocwise.engine.thresholds import check_thresholds
from rocwise.stats.curve import RocCurve
from rocwise.tables import Censored


def decided(
    thresholds: Array, censored: Sequence[Censored], curve: RocCurve, *, strict: bool
) -> tuple[Array, tuple[StudyNote, ...]]:
    """The thresholds at which every row's call is known, and notes on the others."""
    notes = []
    for each in censored:
        kept = thresholds[is_decided(thresholds, each, curve, strict=strict)]
        if count := len(thresholds) - len(kept):
            notes.append(StudyNote("undecided_thresholds", {"count": count, "text": each.text}))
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


def sweep_thresholds(plan: Plan) -> Array | None:
    """The thresholds of the plan's sweep, if it has one."""
    if plan.thresholds is None:
        return None
    given = (
        grid.thresholds(plan.thresholds) if isinstance(plan.thresholds, str) else plan.thresholds
    )
    grid.check_count(len(given))
    return check_thresholds(given, "--thresholds")
