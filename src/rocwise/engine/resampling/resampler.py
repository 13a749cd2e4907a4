"""The bootstrap's engine: running counts of resamples, a block at a time, with no further sort.

What is drawn follows the study design: observations, weighted rows, or whole clusters.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray, dot
from rocwise.engine.cluster_sums import ClassRows, PairTable, merged_rows, reach_of
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.resampling.units import units_of, whole_counts
from rocwise.engine.resampling.urns import Urn, into_cells
from rocwise.engine.sort.ranking import Ranking
from rocwise.engine.tally import Tally
from rocwise.engine.threads import map_threads
from rocwise.engine.variance import require_weight_kind
from rocwise.errors import InputError

# Array elements in a block of resamples. It fixes the random streams, so threads cannot change it.
_BLOCK = 1 << 16
# Leaving out fewer points than this saves less than it costs.
WORTH_MERGING = 1_000
# A table of the pairs among this many clusters takes as long to make as a few hundred resamples.
_MOST_TABULATED = 1024

# For each urn, how often each cell was drawn: a row for each resample of a block.
Counts = list[Array]


def corners(tally: Tally) -> IntArray:
    """The points that fix the curve's shape: all but those inside a run of one class."""
    no_positive, no_negative = tally.positives == 0, tally.negatives == 0
    return _points_but((no_positive[:-1] & no_positive[1:]) | (no_negative[:-1] & no_negative[1:]))


def corners_near(axis: str, low: float, high: float, tally: Tally) -> IntArray:
    """Both ends, and the corners that a resample could bring into a range of "fpr" or "tpr"."""
    points = corners(tally)
    if len(points) < WORTH_MERGING:
        return points
    running = tally.fp if axis == "fpr" else tally.tp
    total = float(running[-1])
    unit, earliest, latest = 1.0, -math.inf, math.inf
    if (rows := tally.rows) is not None:
        own = rows.positive == (axis == "tpr")
        weights = None if rows.weights is None else rows.weights[own]
        if rows.cluster is not None:
            unit, earliest, latest = reach_of(rows.cluster[own], weights, low, high)
        elif weights is not None:
            unit = float(weights.max())
    # A resample's count is a sum of draws that each add at most `unit`, so by Bernstein's bound
    # it strays this far less than once in 1e13.
    slack = unit * (12 * math.sqrt(high * total / unit) + 100)
    span = [max(low * total - slack, earliest), min(high * total + slack, latest)]
    first, last = running[points].searchsorted(span)
    inner = points[max(first - 1, 1) : min(last + 1, len(points) - 1)]
    return np.concatenate(([0], inner, points[-1:]))


def positive_steps(tally: Tally) -> IntArray:
    """The points before and after each positive's score, and both ends: enough for precision."""
    no_positive = tally.positives == 0
    return _points_but(no_positive[:-1] & no_positive[1:])


def _points_but(inner: BoolArray) -> IntArray:
    return np.concatenate(([True], ~inner, [True])).nonzero()[0]


def block_size(work: int) -> int:
    """How many items of this many array elements fit in cache together."""
    return max(1, _BLOCK // work)


def map_seeded(
    function: Callable[[np.random.Generator, int], Array],
    total: int,
    seed: int,
    work: int,
    *,
    threaded: bool = True,
    size: int | None = None,
) -> Array:
    """Join `function(rng, size)` over blocks whose sizes add up to `total`.

    `work` is the array elements that one item needs. Each block has its own random stream.
    """
    size = size or block_size(work)
    # Until glibc has seen an array this large freed, it gives each block's memory back to the
    # system, and faulting it in again doubles the time. See M_MMAP_THRESHOLD in mallopt(3).
    np.empty(16 * _BLOCK)

    def block(start: int) -> Array:
        rng = np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=[start])))
        # A copy, because a view would keep the whole block alive.
        return np.array(function(rng, min(size, total - start)))

    return np.concatenate(map_threads(block, range(0, total, size), total * work * threaded))


class _Path(NamedTuple):
    """Where one class's rows, in the order of one score, find their counts.

    Attributes:
        cells: Each row's cell in the urn.
        ends: How many of the rows each point has passed.
    """

    urn: int
    cells: IntArray | slice
    ends: IntArray
    weights: Array | None = None

    def drawn(self, counts: Counts) -> Array:
        if isinstance(self.cells, slice):
            return counts[self.urn][:, self.cells]
        return counts[self.urn].take(self.cells, axis=1)

    def passed(self, counts: Counts) -> Array:
        """The weight that was drawn before each row, and in all."""
        drawn = self.drawn(counts) if self.weights is None else self.drawn(counts) * self.weights
        steps = np.empty((len(drawn), drawn.shape[1] + 1), np.result_type(drawn, np.int64))
        steps[:, 0], steps[:, 1:] = 0, drawn
        if steps.dtype.kind == "f":
            return steps.cumsum(axis=1)
        # Only a flat sum lets other threads run. Whole numbers can be set back to 0 exactly.
        running = steps.cumsum().reshape(steps.shape)
        running -= running[:, :1].copy()
        return running

    def running(self, counts: Counts) -> Array:
        return self.passed(counts).take(self.ends, axis=1, mode="wrap")

    def merged(self) -> "_Path":
        """With a cluster's rows between two points added up, if that halves the work."""
        rows = int(self.ends[-1])
        fewest = np.count_nonzero(np.diff(self.ends))
        if isinstance(self.cells, slice) or rows < WORTH_MERGING or 2 * fewest > rows:
            return self
        shorter = _Path(self.urn, *merged_rows(self.cells, self.ends, self.weights))
        return shorter if 2 * shorter.ends[-1] <= rows else self


@dataclass(frozen=True, eq=False)
class Resampler:
    """Resamples of one sample, read along one score or along several.

    Attributes:
        paths: The positives' and the negatives' path, for each score.
        units: The independent units that hold positives, and those that hold negatives.
        unmerged_rows: The larger class's rows, where paths may have merged them. They size the
            blocks, so that merging changes no resample.
    """

    urns: list[Urn]
    paths: list[tuple[_Path, _Path]]
    units: tuple[int, int]
    unmerged_rows: int = 0

    def running(self, counts: Counts, score: int = 0) -> tuple[Array, Array]:
        """TP and FP at the chosen points; a row for each resample."""
        positives, negatives = self.paths[score]
        return positives.running(counts), negatives.running(counts)

    def auc(self, counts: Counts, score: int = 0) -> FloatArray | None:
        """The AUC straight from the counts, at a third of the cost or less; None if it cannot."""
        positives, negatives = self.paths[score]
        if (table := self._tables[score]) is not None:
            return table.auc(counts[positives.urn], counts[negatives.urn])
        is_weighted = positives.weights is not None or negatives.weights is not None
        if is_weighted or max(self.units) >= 1 << 30:
            return None
        drawn, passed = positives.drawn(counts).astype(np.int64), negatives.passed(counts)
        lost = [dot(drawn, passed.take(at, axis=1, mode="wrap")) for at in self._ahead[score]]
        pairs = drawn.sum(axis=1) * passed[:, -1] * len(lost)
        auc: FloatArray = (pairs - sum(lost)) / pairs
        return auc

    @cached_property
    def _tables(self) -> list[PairTable | None]:
        """For each score, its pairs by cluster, where those are fewer than its rows."""
        return [self._table(score) for score in range(len(self.paths))]

    def _table(self, score: int) -> PairTable | None:
        sides = [
            ClassRows(path.cells, path.weights, len(self.urns[path.urn].sizes))
            for path in self.paths[score]
            if not isinstance(path.cells, slice)
        ]
        rows = sum(len(side.cluster) for side in sides)
        clusters = max((side.n_clusters for side in sides), default=0)
        if rows < max(WORTH_MERGING, clusters**2 // 2) or not 0 < clusters <= _MOST_TABULATED:
            return None
        return PairTable.of(sides[0], sides[1], self._ahead[score])

    @cached_property
    def _ahead(self) -> list[list[IntArray]]:
        """The negatives ahead of each positive; and, if there are ties, those level with it too."""
        found = []
        for positives, negatives in self.paths:
            steps = positives.ends[1:] - positives.ends[:-1]
            before, after = negatives.ends[:-1].repeat(steps), negatives.ends[1:].repeat(steps)
            found.append([before, after] if (before != after).any() else [before])
        return found

    def observed(self) -> Counts:
        """The sample itself, as a block of one."""
        return [urn.sizes[None] for urn in self.urns]

    def map_draws(
        self, function: Callable[[Counts], Array], resamples: int, seed: int, threaded: bool = True
    ) -> Array:
        """Join `function(counts)` over blocks of resamples, each of which has both classes."""

        def block(rng: np.random.Generator, size: int) -> Array:
            return function(self._draw(rng, size))

        return map_seeded(block, resamples, seed, self._work, threaded=threaded)

    @cached_property
    def _work(self) -> int:
        """The longest row of the arrays that one resample needs."""
        paths = (max(len(path.ends), int(path.ends[-1])) for both in self.paths for path in both)
        return max(self.unmerged_rows, *paths, *(len(urn.sizes) for urn in self.urns))

    def _draw(self, rng: np.random.Generator, size: int) -> Counts:
        counts = [urn.draw(rng, size) for urn in self.urns]
        # With 50 units in each class, a resample lacks one with a chance under 1e-21.
        while len(self.urns) == 1 and min(self.units) < 50:
            positives, negatives = (path.drawn(counts).any(axis=1) for path in self.paths[0])
            lacking = np.flatnonzero(~(positives & negatives))
            if len(lacking) == 0:
                break
            counts[0][lacking] = self.urns[0].draw(rng, len(lacking))
        return counts

    def influence(
        self, function: Callable[[Counts], Array], threaded: bool = True
    ) -> tuple[FloatArray, FloatArray]:
        """By the jackknife: what units add to `function`, and how many units each stands for."""
        size = block_size(self._work)
        effects, weights = [], []
        for index, urn in enumerate(self.urns):
            cells, stands_for = urn.representatives()
            blocks = [(index, cells[at : at + size]) for at in range(0, len(cells), size)]
            work = len(cells) * self._work * threaded
            found = map_threads(lambda job: np.array(function(self._without(*job))), blocks, work)
            values = np.concatenate(found)
            effects.append((np.average(values, 0, stands_for) - values) * (1 - 1 / urn.total))
            weights.append(stands_for)
        return np.concatenate(effects), np.concatenate(weights)

    def _without(self, urn: int, cells: IntArray) -> Counts:
        counts = [whole.repeat(len(cells), axis=0) for whole in self.observed()]
        counts[urn][np.arange(len(cells)), cells] -= 1
        return counts


def resampler_of(tally: Tally, points: IntArray | None, stratified: bool) -> Resampler:
    """Resample one tally, to be read at rising `points` from the origin to the end, or at all."""
    require_weight_kind(tally)
    if tally.rows is not None:
        ranking = in_order(tally.rows.level)
        return paired_resampler(rows_as_sample(tally), [ranking], [points], stratified)
    if not tally.is_counted:
        raise InputError(
            "A bootstrap with sampling weights needs the rows, which a merged curve does not keep. "
            "Use an interval that does not resample, or call rocwise.roc on the rows."
        )
    at = slice(None) if points is None else points
    (positives, tp_ends), (negatives, fp_ends) = (
        into_cells(whole_counts(np.diff(running[at]))) for running in (tally.tp, tally.fp)
    )
    if stratified:
        urns = [Urn(positives), Urn(negatives)]
        paths = _Path(0, slice(None), tp_ends), _Path(1, slice(None), fp_ends)
    else:
        urns, split = [Urn(np.concatenate([positives, negatives]))], len(positives)
        paths = _Path(0, slice(split), tp_ends), _Path(0, slice(split, None), fp_ends)
    return Resampler(urns, [paths], tally.class_sizes)


def paired_resampler(
    sample: Sample,
    rankings: Sequence[Ranking],
    points: Sequence[IntArray | None],
    stratified: bool,
) -> Resampler:
    """Draw the same rows or clusters for every score."""
    keeps_rows = not any(map(_is_worth_merging, rankings, points))
    if sample.cluster is None:
        rankings, points = zip(*map(_merged_between, rankings, points), strict=True)
    sample, rankings, unit, sizes = units_of(sample, rankings, keeps_rows)
    classes, weights = (sample.positive, ~sample.positive), sample.weights
    holds = [np.bincount(unit, own) > 0 for own in classes]
    # Clusters can be drawn class by class only if none of them holds both.
    if stratified and not np.any(holds[0] & holds[1]):
        urns = [Urn(sizes[own]) for own in holds]
        unit = np.where(holds[0], holds[0].cumsum(), holds[1].cumsum())[unit] - 1
    else:
        urns = [Urn(sizes)]

    def path(side: int, ranking: Ranking, at: IntArray | None) -> _Path:
        own = ranking.gather(classes[side])
        rows = ranking.order[own]
        ends = np.concatenate(([0], own.cumsum()[ranking.ends]))
        own_weights = None if weights is None else weights[rows]
        whole = _Path(side % len(urns), unit[rows], ends if at is None else ends[at], own_weights)
        return whole if at is None or sample.cluster is None else whole.merged()

    paths = [(path(0, *score), path(1, *score)) for score in zip(rankings, points, strict=True)]
    units = int(sizes[holds[0]].sum()), int(sizes[holds[1]].sum())
    return Resampler(urns, paths, units, max(int(np.count_nonzero(own)) for own in classes))


def _is_worth_merging(ranking: Ranking, points: IntArray | None) -> bool:
    return points is not None and ranking.n_levels - len(points) >= WORTH_MERGING


def _merged_between(ranking: Ranking, points: IntArray | None) -> tuple[Ranking, IntArray | None]:
    """Tie the rows between neighbouring points, so that they can share a cell of the urn."""
    if points is None or not _is_worth_merging(ranking, points):
        return ranking, points
    last = np.zeros_like(ranking.last)
    last[ranking.last.nonzero()[0][points[points > 0] - 1]] = True
    return Ranking(ranking.order, last), (np.diff(points, prepend=0) > 0).cumsum()


def rows_as_sample(tally: Tally) -> Sample:
    rows = tally.rows
    assert rows is not None
    kind = None if tally.weighting is None else tally.weighting.kind
    return Sample(rows.positive, (), rows.weights, kind, rows.cluster)


def in_order(level: IntArray) -> Ranking:
    """The ranking of rows that are already in the order of their levels."""
    return Ranking(np.arange(len(level)), np.append(np.diff(level) != 0, True))
