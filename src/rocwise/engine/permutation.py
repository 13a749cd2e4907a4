"""Venkatraman's distance between two curves, as observed and under permutation.

Both tests permute ranks, which ties lack. So each block of permutations breaks the ties at random,
and compares its permutations with the distance that the data have under the same tie-break.
Both return those two distances for each permutation.
"""

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray
from rocwise.engine.resampling import map_seeded

# Permutations that share one tie-break.
_MOST_PER_BLOCK = 25


def paired_distances(
    positive: BoolArray, levels: tuple[IntArray, IntArray], unit: IntArray, count: int, seed: int
) -> Array:
    """Venkatraman and Begg (1996): exchange the two ranks of each row, or of a cluster's rows."""
    rows, units = len(positive), int(unit.max()) + 1
    tied = any(level.max() + 1 < rows for level in levels)

    def orders(tie_break: IntArray) -> list[IntArray]:
        return [np.argsort(level * rows + tie_break) for level in levels]

    untied = None if tied else orders(np.zeros(rows, np.intp))

    def block(rng: np.random.Generator, size: int) -> Array:
        by_rank = untied or orders(rng.permutation(rows))
        labels = [positive[order].view(np.int8) for order in by_rank]
        exchanged = _coins(rng, size, units)
        # Each rank has two entries, one from each score. Bit 1 says which new score gets an entry.
        first = labels[0] | exchanged.take(unit[by_rank[0]], axis=1) << 1
        second = labels[1] | (exchanged.take(unit[by_rank[1]], axis=1) ^ 1) << 1
        swap = (first ^ second) * _coins(rng, size, rows)
        entries = np.stack([first ^ swap, second ^ swap], axis=2).ravel()
        new = [
            entries.compress(side).reshape(size, rows) & 1 for side in (entries < 2, entries > 1)
        ]
        return np.stack(np.broadcast_arrays(_error_gap(*labels), _error_gap(*new)), axis=1)

    return map_seeded(block, count, seed, rows, most_per_block=_MOST_PER_BLOCK if tied else count)


def _coins(rng: np.random.Generator, size: int, count: int) -> Array:
    bits = np.unpackbits(rng.bit_generator.random_raw(size * count // 64 + 1).view(np.uint8))
    return bits[: size * count].reshape(size, count).view(np.int8)


def _error_gap(first: Array, second: Array) -> Array:
    """The two scores' misclassified rows differ by this many, summed over all ranks."""
    lead = (first - second).astype(np.int32).cumsum(axis=-1, dtype=np.int32)
    gap: Array = 2 * np.abs(lead).sum(axis=-1, dtype=np.int64)
    return gap


def independent_distances(
    positive: tuple[BoolArray, BoolArray], levels: tuple[IntArray, IntArray], count: int, seed: int
) -> Array:
    """Venkatraman (2000): put both samples on one scale, then deal each class out afresh.

    Each sample's rows come in the order of its curve. The scale is the share of a population with
    the pooled prevalence that a cut-off calls positive.
    """
    rows = sum(map(len, positive))
    prevalence = sum(map(np.count_nonzero, positive)) / rows
    grid = (np.arange(rows) + 0.5) / rows
    is_first = np.arange(rows) < len(positive[0])

    def distance(first: BoolArray, second: BoolArray) -> FloatArray:
        gaps = _tpr_on(grid, first, prevalence) - _tpr_on(grid, second, prevalence)
        found: FloatArray = 2 * prevalence * np.abs(gaps).mean(axis=1)
        return found

    def block(rng: np.random.Generator, size: int) -> Array:
        samples = [
            own[np.argsort(level + rng.random(len(own)), kind="stable")][None]
            for own, level in zip(positive, levels, strict=True)
        ]
        places = [_scale(own, prevalence)[1][0] for own in samples]
        middles = np.concatenate([own[:-1] + own[1:] for own in places])
        order = np.lexsort((rng.random(rows), middles))
        labels, owner = np.concatenate(samples, axis=1)[0, order], is_first[order]
        dealt = np.empty((size, rows), np.bool_)
        for own in (labels, ~labels):
            dealt[:, own] = rng.permuted(np.tile(owner[own], (size, 1)), axis=1)
        pooled = np.tile(labels, size)
        new = [pooled.compress(side.ravel()).reshape(size, -1) for side in (dealt, ~dealt)]
        return np.stack(np.broadcast_arrays(distance(*samples), distance(*new)), axis=1)

    return map_seeded(block, count, seed, rows, most_per_block=_MOST_PER_BLOCK)


def _scale(labels: BoolArray, prevalence: float) -> tuple[FloatArray, FloatArray]:
    """TPR, and the share called positive, at the origin and after each row."""
    tp = np.zeros((len(labels), labels.shape[1] + 1), np.intp)
    labels.cumsum(axis=1, out=tp[:, 1:])
    fp = np.arange(tp.shape[1]) - tp
    tpr = tp / tp[0, -1]
    return tpr, prevalence * tpr + (1 - prevalence) / fp[0, -1] * fp


def _tpr_on(grid: FloatArray, labels: BoolArray, prevalence: float) -> FloatArray:
    """Each row's curve on the grid. Setting the rows side by side makes it one interpolation."""
    tpr, called = _scale(labels, prevalence)
    offsets = 2.0 * np.arange(len(labels))[:, None]
    return np.interp(grid + offsets, (called + offsets).ravel(), tpr.ravel())
