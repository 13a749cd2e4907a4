"""The AUC and the placements of many groups, in one pass over rows ranked group by group."""

import itertools
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from rocwise.engine import threads
from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray, by_class
from rocwise.engine.design import Design
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.sort.blockwise import contiguous
from rocwise.engine.sort.ranking import Ranking

_Result = TypeVar("_Result")

# Fractional weights become whole parts of this much a class. Their running totals may then wrap
# around, yet a group's own totals come out exact, however heavy the groups before it are.
_WHOLE_CLASS = 2.0**60


class Segments(NamedTuple):
    """Some whole groups.

    Attributes:
        rows: Their rows in ranked order, which `design` and `terms` follow.
        auc: For each group; NaN where it has one class.
        terms: Each row's placement within its group, less the group's AUC.
    """

    rows: IntArray
    design: Design
    auc: FloatArray
    terms: FloatArray


def map_segments(
    function: Callable[[Segments], _Result], sample: Sample, ranking: Ranking
) -> list[_Result]:
    """Call `function` on cache-sized batches of the sample's groups, in order."""
    assert sample.groups is not None
    rows, lengths = len(sample.positive), np.bincount(sample.groups.codes)
    weights = None if sample.weights is None else contiguous(sample.weights)
    sample = sample._replace(positive=contiguous(sample.positive), weights=weights)
    starts = np.concatenate(([0], lengths.cumsum()))
    edges = np.unique(starts.searchsorted([*range(0, rows, threads.BLOCK), rows])).tolist()

    def batch(groups: tuple[int, int]) -> _Result:
        at = slice(*starts[list(groups)])
        part = Ranking(ranking.order[at], ranking.last[at])
        return function(_segments(sample, part, lengths[slice(*groups)]))

    return threads.map_threads(batch, list(itertools.pairwise(edges)), rows)


def _segments(sample: Sample, ranking: Ranking, lengths: IntArray) -> Segments:
    rows = ranking.order
    positive = sample.positive.take(rows, mode="wrap")
    weights, cluster = (
        None if own is None else own.take(rows, mode="wrap")
        for own in (sample.weights, sample.cluster)
    )
    stratum = np.arange(0, 2 * len(lengths), 2).repeat(lengths)
    stratum += positive
    design = Design(stratum, (len(lengths), 2), weights, sample.weight_kind, cluster)
    if weights is not None and weights.dtype.kind == "f":
        weights = np.rint(design.shares * _WHOLE_CLASS).astype(np.int64)
    starts = lengths.cumsum() - lengths
    m, positives_ahead = _ahead(positive, weights, ranking, starts, lengths)
    n, negatives_ahead = _ahead(~positive, weights, ranking, starts, lengths)

    def pairs(own: BoolArray, ahead: FloatArray) -> Array:
        return np.add.reduceat(ahead * (own if weights is None else own * weights), starts)

    won, lost = pairs(~positive, positives_ahead), pairs(positive, negatives_ahead)
    with np.errstate(invalid="ignore"):
        auc = won / (won + lost)
        negatives_ahead /= (-2.0 * n).repeat(lengths)
        negatives_ahead += 1
        positives_ahead /= (2.0 * m).repeat(lengths)
    terms = by_class(positive, negatives_ahead, positives_ahead)
    terms -= auc.repeat(lengths)
    return Segments(rows, design, auc, terms)


def _ahead(
    own: BoolArray, weights: Array | None, ranking: Ranking, starts: IntArray, lengths: IntArray
) -> tuple[IntArray, FloatArray]:
    """One class's weight in each group; and twice its weight ahead of each row, ties being half."""
    running = np.empty(len(own) + 1, np.int64)
    running[0] = 0
    (own.astype(np.int64) if weights is None else own * weights).cumsum(out=running[1:])
    if isinstance(ranking.ends, slice):
        doubled = running[:-1] + running[1:]
    else:
        points = np.concatenate(([0], running[1:].take(ranking.ends, mode="wrap")))
        doubled = (points[:-1] + points[1:]).take(ranking.level, mode="wrap")
    before = running[starts]
    doubled -= (2 * before).repeat(lengths)
    return running[starts + lengths] - before, doubled.astype(np.float64)
