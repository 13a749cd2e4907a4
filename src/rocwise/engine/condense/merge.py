"""Tallies of separate rows merge into the tally of all of them. So do their labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, IntArray, without_negative_zero
from rocwise.engine.inputs.labels import find_classes
from rocwise.engine.inputs.sample import LARGEST_COUNT, Sample, one_class_error
from rocwise.engine.inputs.values import Column
from rocwise.engine.sort.blockwise import take
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.sort.scan import unweighted_counts
from rocwise.engine.tally import Tally, Weighting
from rocwise.engine.threads import map_threads
from rocwise.engine.thresholds import fits_float
from rocwise.errors import InputError
from rocwise.message import AND, Listed, Message


@dataclass(slots=True)
class Census:
    """The labels of the rows seen so far, with their counts. `Sample` explains the rest."""

    labels: dict[Any, int] = field(default_factory=dict)
    n_omitted: int = 0
    n_weightless: int = 0
    grades: tuple[Any, ...] = ()

    @classmethod
    def of(cls, sample: Sample) -> "Census":
        positives = int(np.count_nonzero(sample.positive))
        labels = {sample.pos_label: positives, sample.neg_label: len(sample.positive) - positives}
        labels.pop(None, None)
        return cls(labels, sample.n_omitted, sample.n_weightless, sample.grades)

    @property
    def n_rows(self) -> int:
        return sum(self.labels.values())

    def add(self, other: "Census", pos_label: Any) -> None:
        """Count further rows, or raise what all the rows together would and change nothing."""
        if self.grades != other.grades and self.labels and other.labels:
            plain = Message("plain numbers")
            raise InputError(
                "{@y_score} has ordered categories that differ between batches or partitions: "
                "{both}. Give all of them one list of categories.",
                both=Listed([str([*c.grades]) if c.grades else plain for c in (self, other)], AND),
            )
        labels = self.labels.copy()
        for label, count in other.labels.items():
            labels[label] = labels.get(label, 0) + count
        if len(labels) > len(self.labels):
            find_classes(_as_column(labels), pos_label, "y_true")
        self.grades = self.grades if self.labels else other.grades
        self.labels = labels
        self.n_omitted += other.n_omitted
        self.n_weightless += other.n_weightless

    def positive_label(self, pos_label: Any) -> Any:
        """The positive label as the rows spell it. Both classes must have been seen."""
        column = _as_column(self.labels)
        if len(self.labels) < 2:
            raise one_class_error(column, self.n_omitted, self.n_weightless)
        return find_classes(column, pos_label, "y_true").pos_label


def _as_column(labels: dict[Any, int]) -> Column:
    names = np.fromiter(labels, object, len(labels))
    return Column(np.arange(len(names)), categories=names, counts=np.array([*labels.values()]))


def join_exactly(columns: Sequence[Array]) -> Array:
    """Concatenate numbers in a type that rounds none of them. Empty arrays have no say.

    >>> join_exactly([np.array([2**53 + 1]), np.array([0.5])])
    array([9007199254740993, 0.5], dtype=object)
    """
    filled = [column for column in columns if len(column)] or list(columns[:1])
    common = np.result_type(*{column.dtype for column in filled})
    if common.kind == "f" and not all(map(fits_float, filled)):
        common = np.dtype(object)
    return np.concatenate(filled, dtype=common)


def merge_tallies(tallies: Sequence[Tally]) -> Tally:
    """The tally of all the rows of tallies that share a direction and a kind of weight.

    The result has no `rows`. An unweighted tally counts as having weights of 1.
    """
    tallies = [tally for tally in tallies if len(tally.scores)] or tallies[:1]
    first = tallies[0]
    if len(tallies) == 1:
        return first if first.rows is None else replace(first, rows=None)
    scores = join_exactly([tally.scores for tally in tallies])
    whole = sum(tally.positive_total + tally.negative_total for tally in tallies)
    is_whole = isinstance(whole, int) and whole < LARGEST_COUNT
    dtype = np.int64 if is_whole else np.float64
    steps = _steps([t.tp for t in tallies], dtype), _steps([t.fp for t in tallies], dtype)
    if all(tally.weighting is None for tally in tallies) and whole < 1.5 * len(scores):
        distinct, tp, fp = unweighted_counts(*_as_rows(scores, *steps), first.direction)
        return Tally(scores=distinct, tp=tp, fp=fp, direction=first.direction)
    ranking = rank(scores, first.direction)
    distinct = without_negative_zero(take(scores, ranking.order[ranking.ends]))
    tp, fp = map_threads(lambda own: _running(own, ranking), steps, len(scores))
    weighting = _weighting(tallies, ranking)
    return Tally(scores=distinct, tp=tp, fp=fp, direction=first.direction, weighting=weighting)


def _steps(running: Sequence[Array], dtype: type) -> Array:
    """The differences within each array, end to end."""
    steps: Array = np.empty(sum(len(counts) - 1 for counts in running), dtype)
    start = 0
    for counts in running:
        np.subtract(counts[1:], counts[:-1], out=steps[start : start + len(counts) - 1])
        start += len(counts) - 1
    return steps


def _as_rows(scores: Array, positives: Array, negatives: Array) -> tuple[Array, Array]:
    """One row for each count. With few ties, rows sort faster than levels rank."""
    positive = positives > 0
    tied = (positives + negatives > 1).nonzero()[0]
    if len(tied) == 0:
        return scores, positive
    # Each level already stands for one row: a positive one, if it has any.
    extra = [
        np.repeat(scores[tied], counts[tied] - first)
        for counts, first in ((positives, positive[tied]), (negatives, ~positive[tied]))
    ]
    labels = np.repeat([True, False], [len(rows) for rows in extra])
    return np.concatenate([scores, *extra]), np.concatenate([positive, labels])


def _running(steps: Array, ranking: Ranking) -> Array:
    running = np.zeros(ranking.n_levels + 1, steps.dtype)
    running[1:] = ranking.gather(steps).cumsum()[ranking.ends]
    return running


def _weighting(tallies: Sequence[Tally], ranking: Ranking) -> Weighting | None:
    if not (kinds := [tally.weighting.kind for tally in tallies if tally.weighting is not None]):
        return None
    m, n = map(sum, zip(*(tally.class_rows for tally in tallies), strict=True))
    weighting = Weighting(kind=kinds[0], positive_rows=m, negative_rows=n)
    if weighting.kind != "sampling":
        return weighting
    squares = (np.bincount(ranking.level, ranking.gather(own)) for own in _joined_squares(tallies))
    return weighting.with_squares(*squares)


def _joined_squares(tallies: Sequence[Tally]) -> list[FloatArray]:
    """Each class's squared shares end to end, as shares of its weight in all the tallies."""
    totals = np.array([(each.positive_total, each.negative_total) for each in tallies], np.float64)
    overall = totals.sum(axis=0)
    scales = (totals / np.where(overall > 0, overall, 1)) ** 2
    return [
        np.concatenate([t.squares[own] * scales[i, own] for i, t in enumerate(tallies)])
        for own in (0, 1)
    ]


def keep_points(tally: Tally, points: IntArray, levels: IntArray | None = None) -> Tally:
    """A tally of some points only, which rise from the origin to the end.

    The rows between two of them get the later one's score, or else that of `levels`.
    """
    weighting = tally.weighting
    if weighting is not None:
        squares = (np.add.reduceat(own, points[:-1]) for own in tally.squares)
        weighting = weighting.with_squares(*squares)
    scores = tally.scores[points[1:] - 1 if levels is None else levels]
    tp, fp = tally.tp[points], tally.fp[points]
    return replace(tally, scores=scores, tp=tp, fp=fp, weighting=weighting, rows=None)
