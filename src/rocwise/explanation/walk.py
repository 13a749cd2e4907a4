"""The walk along a curve: its sorted rows, and the thresholds to stop at."""

import bisect
import itertools
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.checks import is_whole
from rocwise.engine.arrays import Array, ColumnLike, Direction, IntArray, plain
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import check_thresholds, points_at
from rocwise.errors import InputError
from rocwise.output import formats
from rocwise.output.digits import short_thresholds
from rocwise.stats.auc.pairs import Pairs, count_pairs
from rocwise.stats.curve import RocCurve

FEWEST_STEPS, MOST_STEPS = 3, 1000

Move = Literal["start", "up", "right", "tie", "across", "stay"]


class Row(NamedTuple):
    """A row by its rank, from 1. `point` is where on the curve it is first called positive."""

    rank: int
    score: Any
    is_positive: bool
    point: int


class Step(NamedTuple):
    """One threshold: its counts, and what it adds to those of the step shown before it.

    The first step calls no row positive, and a closing step calls every row. Neither has a
    threshold. `skipped` counts the thresholds in between that are not shown.
    """

    number: int
    threshold: Any
    point: int
    tp: int
    fn: int
    fp: int
    tn: int
    up: int
    right: int
    move: Move
    skipped: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Walk:
    """A curve of whole counts, walked at its own scores or at a `grid`, strictest first.

    It has a `title` only in a lesson that compares two walks. `spellings` give the text, such as
    `<0.05`, that a score stands in for. `n_other` counts the rows left out for being of neither
    class.
    """

    curve: RocCurve
    grid: Array | None = None
    inclusive: bool = True
    max_steps: int = 25
    labels: tuple[str, str] | None = None
    title: str = ""
    spellings: dict[float, str] = field(default_factory=dict)
    n_other: int = 0

    @property
    def tally(self) -> Tally:
        return self.curve.tally

    @property
    def thresholds(self) -> Array:
        return self.tally.scores if self.grid is None else self.grid

    def spell(self, score: Any) -> str:
        """A score or a threshold, with every digit."""
        return self.spellings.get(plain(score)) or formats.threshold(score)

    def label(self, point: int) -> str:
        """The score that brings the curve to a point, less the digits that change no row's call."""
        tally, level = self.tally, point - 1
        if text := self.spellings.get(plain(tally.scores[level])):
            return text
        if not self.inclusive:
            # The rows that `>` leaves are those that `≤` calls, so round as for that rule.
            other: Direction = "lower" if tally.direction == "higher" else "higher"
            tally = replace(tally, scores=tally.scores[::-1], direction=other)
            level = len(tally.scores) - point
        return short_thresholds(np.array([level]), tally)[0]

    @cached_property
    def pairs(self) -> Pairs:
        return count_pairs(self.tally)

    @cached_property
    def points(self) -> IntArray:
        """The point of the curve at every step, shown or not, from the origin to the far corner."""
        last = len(self.tally.scores)
        if self.grid is None:
            reached = np.arange(last) + self.inclusive
        else:
            reached = points_at(self.tally, self.grid, self.inclusive)
        return np.concatenate([[0], reached, [last] * int(reached[-1] < last)]).astype(np.intp)

    @cached_property
    def steps(self) -> list[Step]:
        """Every step; or of a long walk the first few, then steps at even distances to the end."""
        last, first = len(self.points) - 1, self.max_steps // 3
        numbers = list(range(min(last, self.max_steps) + 1))
        if last > self.max_steps:
            later = np.linspace(first, last, self.max_steps - first + 1)
            numbers[first:] = later.round().astype(int).tolist()
        return list(itertools.starmap(self._step, itertools.pairwise([0, *numbers])))

    def _step(self, previous: int, number: int) -> Step:
        tally, (before, point) = self.tally, self.points[[previous, number]].tolist()
        tp, fp = tally.tp.item(point), tally.fp.item(point)
        up, right = tp - tally.tp.item(before), fp - tally.fp.item(before)
        move = move_of(up, right, point - before) if number else "start"
        return Step(
            number=number,
            threshold=self.thresholds[number - 1] if 0 < number <= len(self.thresholds) else None,
            point=point,
            tp=tp, fn=tally.positive_total - tp, fp=fp, tn=tally.negative_total - fp,
            up=up, right=right, move=move,
            skipped=max(number - previous - 1, 0),
        )  # fmt: skip

    def rows(self, most: int) -> list[Row | None]:
        """The sorted rows, positives first in a tie. None stands for the middle of a long list."""
        total, tail = self.tally.positive_total + self.tally.negative_total, most // 3
        if total <= most:
            return [self._row(rank) for rank in range(1, total + 1)]
        head, end = range(1, most - tail), range(total - tail + 1, total + 1)
        return [*map(self._row, head), None, *map(self._row, end)]

    def _row(self, rank: int) -> Row:
        tp, fp = self.tally.tp, self.tally.fp
        point = bisect.bisect_left(range(len(tp)), rank, key=lambda at: tp.item(at) + fp.item(at))
        is_positive = rank <= tp.item(point) + fp.item(point - 1)
        return Row(rank, self.tally.scores[point - 1], is_positive, point)

    def class_points(self) -> tuple[IntArray, IntArray]:
        """The point at which each positive row, and each negative row, is first called."""
        points = np.arange(1, len(self.tally.tp))
        return points.repeat(self.tally.positives), points.repeat(self.tally.negatives)


def move_of(up: int, right: int, scores: int) -> Move:
    """How the curve moves on passing so many positives, negatives and distinct scores."""
    if up and right:
        return "tie" if scores == 1 else "across"
    return "up" if up else "right" if right else "stay"


def check_walk(
    curve: RocCurve, thresholds: ColumnLike | None, inclusive: bool, max_steps: int
) -> Walk:
    """A walk from a caller's options."""
    if not curve.tally.is_counted or curve.tally.tp.dtype.kind != "i":
        raise InputError(
            "An explanation counts rows and pairs, but this curve adds up weights. Leave the "
            "weights out, or pass {@weight_kind:frequency} if each counts repeated rows."
        )
    if not (is_whole(max_steps) and FEWEST_STEPS <= max_steps <= MOST_STEPS):
        raise InputError(
            "{@max_steps} is {value!r}. Use a whole number from {fewest} to {most:,}. For every "
            "threshold of a longer curve, read the explanation's .steps.",
            value=max_steps,
            fewest=FEWEST_STEPS,
            most=MOST_STEPS,
        )
    grid = None
    if thresholds is not None:
        grid = np.unique(check_thresholds(thresholds, "thresholds"))
        if len(grid) == 0:
            raise InputError("{@thresholds} is empty. Pass at least one, or None for every score.")
        grid = grid if curve.direction == "lower" else grid[::-1]
    return Walk(curve=curve, grid=grid, inclusive=bool(inclusive), max_steps=int(max_steps))
