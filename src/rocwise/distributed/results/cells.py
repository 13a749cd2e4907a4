"""Rows that a statistic cannot tell apart, merged into one that has their weight."""

import math
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rocwise.distributed import ranges
from rocwise.distributed.passes import Messages, Subset, Surveyed, changed_rows, packed
from rocwise.engine.arrays import Array, FloatArray, IntArray, WeightKind
from rocwise.engine.inputs.numbering import number
from rocwise.engine.inputs.sample import Sample, typed_weights
from rocwise.engine.threads import on_one_thread
from rocwise.stats.cutoffs.cutoff import Cutoff


class Coarse(NamedTuple):
    """One score, as a level from 0 to under `n_levels`."""

    score: int
    level_of: Callable[[Array], Array]
    n_levels: int


def calls(score: int, cutoff: Cutoff) -> Coarse:
    """Level 1 is called positive."""
    return Coarse(score, cutoff.predict, 2)


# Some rows, and what tells them apart besides their class.
View = tuple[Subset, Sequence[Coarse]]


class _Cells(NamedTuple):
    """`norms` are the roots of the sums of squared weights, which cannot overflow."""

    codes: IntArray
    weights: Array
    rows: IntArray
    norms: FloatArray

    def merged(self) -> "_Cells":
        cell, codes = number(self.codes)
        weights = typed_weights(self.weights, None)
        totals = np.zeros(len(codes), weights.dtype)
        np.add.at(totals, cell, weights)  # `bincount` would add whole weights as floats.
        norms = totals * np.sqrt(np.bincount(cell, np.square(self.norms / totals[cell])))
        return _Cells(codes, totals, np.bincount(cell, self.rows).astype(np.int64), norms)

    def take(self, at: Any) -> "_Cells":
        return _Cells(*(column[at] for column in self))


def _joined(parts: Sequence[_Cells]) -> _Cells:
    return _Cells(*map(np.concatenate, zip(*parts, strict=True)))


def _shape(coarse: Sequence[Coarse]) -> list[int]:
    return [2, *(each.n_levels for each in coarse)]


@dataclass(frozen=True)
class _Job:
    """`views` has, for each subset, the first code of each of its views, and that view's scores."""

    subsets_of: Callable[[Any], Iterator[tuple[Subset, Sample]]]
    views: Mapping[Subset, list[tuple[int, Sequence[Coarse]]]]
    n_keys: int

    def split(self, chunk: Any, number: int) -> Messages:
        with on_one_thread():
            parts = [
                _cells_of(sample, *view)
                for name, sample in self.subsets_of(chunk)
                for view in self.views.get(name, ())
            ]
        if not parts:
            return []
        cells = _joined(parts)
        keys = cells.codes % self.n_keys
        return [
            (key, packed((number, cells.take(keys == key)))) for key in np.unique(keys).tolist()
        ]


def _cells_of(sample: Sample, start: int, coarse: Sequence[Coarse]) -> _Cells:
    levels = [each.level_of(sample.scores[each.score]) for each in coarse]
    codes = np.ravel_multi_index([sample.positive, *levels], _shape(coarse)) + start
    ones = np.ones(len(codes), np.int64)
    weights: Array = ones if sample.weights is None else sample.weights
    return _Cells(codes, weights, ones, weights).merged()


def _combine(key: int, bodies: list[bytes]) -> Messages:
    parts = [cells for _, cells in sorted(map(pickle.loads, bodies))]
    with on_one_thread():
        return [(key, packed(_joined(parts).merged()))]


def merged_samples(rows: Surveyed, views: Sequence[View]) -> list[Sample]:
    """For each view, a row for each class and set of levels that occur. Levels are its scores."""
    starts, most = [0], 0
    by_subset: dict[Subset, list[tuple[int, Sequence[Coarse]]]] = {}
    for subset, coarse in views:
        size, extent = math.prod(_shape(coarse)), rows.survey.extents[subset]
        by_subset.setdefault(subset, []).append((starts[-1], coarse))
        starts.append(starts[-1] + size)
        most += min(sum(extent.rows), size * len(extent.probes))
    if not views:
        return []
    job = _Job(rows.subsets_of, by_subset, math.ceil(most / ranges.ROWS_PER_RANGE))
    if not (bodies := rows.cluster.exchange(job.split, job.n_keys, _combine)):
        raise changed_rows()
    cells = _joined([*map(pickle.loads, bodies)])
    cells = cells.take(cells.codes.argsort())
    ends, weighting = cells.codes.searchsorted(starts), rows.survey.weighting
    sample = partial(_as_sample, "frequency" if weighting is None else weighting.kind)
    found = []
    for at, (subset, coarse) in enumerate(views):
        own = cells.take(slice(ends[at], ends[at + 1]))
        if own.rows.sum() != sum(rows.survey.extents[subset].rows):
            raise changed_rows()
        found.append(sample(own, np.unravel_index(own.codes - starts[at], _shape(coarse))))
    return found


def _as_sample(kind: WeightKind | None, cells: _Cells, places: Sequence[IntArray]) -> Sample:
    merged = cells.rows, np.square(cells.norms / cells.weights)
    return Sample(places[0] == 1, tuple(places[1:]), cells.weights, kind, merged=merged)
