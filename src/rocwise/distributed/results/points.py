"""Exact cut-offs: the ranges keep the very points that the functions for a whole curve read."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from rocwise.distributed.exchange import Found, find_tallies
from rocwise.distributed.passes import WHOLE, Subset, Surveyed
from rocwise.distributed.ranges import Keep, best_by
from rocwise.engine.arrays import IntArray
from rocwise.engine.tally import Tally
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.cutoff import Cutoff, point_of
from rocwise.stats.cutoffs.fourfold import Fourfold
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.cutoffs.rule import TARGETS, Rule
from rocwise.stats.cutoffs.targets import moved_targets

# Gives a fixed cut-off, or that of a target sensitivity, specificity or FPR, or Youden's.
Choose = Callable[[RocCurve], OperatingPoint]


def stand_in(rows: Surveyed, score: int) -> RocCurve:
    """A curve with the score's type, ends and totals: enough to check and to settle a request."""
    scores, direction = rows.probed[score], rows.directions[score]
    totals = rows.survey.extents[WHOLE].totals
    tp, fp = (np.linspace(0, total, len(scores) + 1) for total in map(float, totals))
    scores = scores[::-1] if direction == "higher" else scores
    return RocCurve(Tally(scores=scores, tp=tp, fp=fp, direction=direction))


def _places(point: OperatingPoint) -> list[Cutoff | Rule]:
    """Where the point lies, and where else its intervals look. Youden's is always kept."""
    if not point.rule.is_chosen:
        return [point.cutoff]
    if point.rule.code not in TARGETS:
        return []
    table = Fourfold(point.tally, point_of(point.tally, point.cutoff), point.confidence_level)
    moved = [] if table.reason else moved_targets(point.rule, table)
    return [point.rule, *(rule for _, rule in moved)]


def _reached(cutoff: Cutoff, tally: Tally) -> IntArray:
    return np.array([point_of(tally, cutoff)])


def keeps_at(places: Iterable[Cutoff | Rule]) -> list[Keep]:
    return [
        partial(best_by, at) if isinstance(at, Rule) else partial(_reached, at) for at in places
    ]


def find_points(
    rows: Surveyed,
    chosen: Sequence[Choose],
    subsets: Iterable[Subset] = (WHOLE,),
    paired: Collection[Subset] = (),
) -> tuple[list[OperatingPoint], dict[Subset, Found]]:
    """Each score's point on all the rows, and what `find_tallies` gives."""

    def points_on(curves: Iterable[RocCurve]) -> list[OperatingPoint]:
        return [choose(curve) for choose, curve in zip(chosen, curves, strict=True)]

    places = [*map(_places, points_on(stand_in(rows, at) for at in range(len(chosen))))]
    found = find_tallies(rows, subsets, [*map(keeps_at, places)], paired)
    points = points_on(map(RocCurve, found[WHOLE].tallies))
    # Under sampling weights, how far a target's interval looks depends on the point itself.
    if points[0].tally.squares and any(each.rule.code in TARGETS for each in points):
        keeps = [keeps_at(_places(each)) for each in points]
        tallies = find_tallies(rows, [WHOLE], keeps)[WHOLE].tallies
        found[WHOLE] = found[WHOLE]._replace(tallies=tallies)
        points = points_on(map(RocCurve, tallies))
    # Resampling the kept points would not show the optimism of a choice among all of them.
    return [replace(each, _choice=None) for each in points], found
