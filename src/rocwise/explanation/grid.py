"""The drawing of a walk: its curve, over the grid of pairs."""

import itertools
from typing import NamedTuple

import numpy as np

from rocwise.explanation import story
from rocwise.explanation.walk import Walk
from rocwise.output.cells import width
from rocwise.output.page.curve.drawing import roc_line
from rocwise.output.page.curve.paths import UNITS, units
from rocwise.output.page.curve.stops import counts_at

_PIXELS, _LARGEST_RULED_CLASS = 200, 40
# In characters: the longest score beside the plot, and what fits across the narrowest plot.
_LONGEST_SCORE, _PLOT_WIDTH = 9, 22


class Grid(NamedTuple):
    """SVG paths, each pair's worth, and the scores of the grid's rows and columns.

    `stops` are the points of chosen thresholds. What there is no room for is left empty.
    """

    curve: str
    stops: str
    lines: str
    ties: str
    columns: int
    marks: list[str]
    positives: list[str]
    negatives: list[str]

    @property
    def longest(self) -> int:
        """The width of the longest score, in characters."""
        return max(map(width, [*self.positives, *self.negatives]), default=0)

    @property
    def is_crowded(self) -> bool:
        """Whether the columns' scores must stand on end."""
        return self.columns * (self.longest + 1) > _PLOT_WIDTH


def grid_of(walk: Walk) -> Grid:
    marks, (m, n) = story.pair_marks(walk), walk.tally.class_sizes
    is_ruled = max(m, n) <= _LARGEST_RULED_CLASS
    grid = Grid(
        roc_line(walk.tally, _PIXELS),
        "" if walk.grid is None else _stops(walk),
        _cell_lines(m, n) if is_ruled else "",
        _tie_blocks(walk) if is_ruled else "",
        n,
        list(itertools.chain(*marks)),
        *(story.class_scores(walk) if marks else ([], [])),
    )
    return grid if grid.longest <= _LONGEST_SCORE else grid._replace(positives=[], negatives=[])


def _stops(walk: Walk) -> str:
    counts = counts_at(walk.tally, np.unique([step.point for step in walk.steps]))
    places = zip(units(counts.fpr), UNITS - units(counts.tpr), strict=True)
    return "".join(f"M{x} {y}h0" for x, y in places)


def _cell_lines(m: int, n: int) -> str:
    across = (f"M0 {y}h{UNITS}" for y in units(np.arange(1, m) / m))
    return "".join([*across, *(f"M{x} 0v{UNITS}" for x in units(np.arange(1, n) / n))]) or "M0 0"


def _tie_blocks(walk: Walk) -> str:
    x, y = units(walk.tally.fpr).tolist(), (UNITS - units(walk.tally.tpr)).tolist()
    tied = np.nonzero(walk.tally.positives * walk.tally.negatives)[0].tolist()
    return "".join(f"M{x[at]} {y[at]}H{x[at + 1]}V{y[at + 1]}H{x[at]}" for at in tied)
