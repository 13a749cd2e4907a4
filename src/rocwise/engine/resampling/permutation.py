"""Venkatraman's distance between two curves, as observed and under permutation.

Both tests permute ranks, which ties lack. So each block of permutations breaks the ties at random,
and compares its permutations with the distance that the data have under the same tie-break.
Both return those two distances for each permutation.
"""

from collections.abc import Callable

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray
from rocwise.engine.resampling.resampler import block_size, map_seeded
from rocwise.engine.sort.ranking import rank

# Permutations that share one tie-break.
_PER_TIE_BREAK = 25


def _beside(observed: Array, permute: Callable[[int], Array], count: int, rows: int) -> Array:
    """The observed distance next to each of `count` permuted ones, made a few at a time."""
    size = block_size(rows)
    permuted = np.concatenate([permute(min(size, count - at)) for at in range(0, count, size)])
    return np.stack(np.broadcast_arrays(observed, permuted), axis=1)


def paired_distances(
    positive: BoolArray, levels: tuple[IntArray, IntArray], unit: IntArray, count: int, seed: int
) -> Array:
    """Venkatraman and Begg (1996): exchange the two ranks of each row, or of a cluster's rows."""
    rows, units = len(positive), int(unit.max()) + 1
    tied = any(level.max() + 1 < rows for level in levels)

    def orders(tie_break: IntArray) -> list[IntArray]:
        return [rank(level * rows + tie_break, "lower").order for level in levels]

    untied = None if tied else orders(np.zeros(rows, np.intp))

    def block(rng: np.random.Generator, size: int) -> Array:
        by_rank = untied or orders(rng.permutation(rows))
        labels = [positive[order].view(np.int8) for order in by_rank]
        owners = [unit[order] for order in by_rank]

        def permute(size: int) -> Array:
            exchanged = _coins(rng, size, units)
            # A rank has an entry from each score. Bit 1 says which new score gets the entry.
            first = labels[0] | exchanged.take(owners[0], axis=1, mode="wrap") << 1
            second = labels[1] | (exchanged.take(owners[1], axis=1, mode="wrap") ^ 1) << 1
            swap = (first ^ second) * _coins(rng, size, rows)
            entries = np.stack([first ^ swap, second ^ swap], axis=2).ravel()
            sides = (entries < 2, entries > 1)
            return _error_gap(*(entries.compress(side).reshape(size, rows) & 1 for side in sides))

        return _beside(_error_gap(*labels), permute, size, rows)

    size = _PER_TIE_BREAK if tied else max(block_size(rows), _PER_TIE_BREAK)
    return map_seeded(block, count, seed, rows, size=size)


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
            own[rank(level + rng.random(len(own)), "lower").order][None]
            for own, level in zip(positive, levels, strict=True)
        ]
        places = [_scale(own, prevalence)[1][0] for own in samples]
        middles = np.concatenate([own[:-1] + own[1:] for own in places])
        order = np.lexsort((rng.random(rows), middles))
        labels, owner = np.concatenate(samples, axis=1)[0, order], is_first[order]

        def permute(size: int) -> Array:
            dealt = np.empty((size, rows), np.bool_)
            for own in (labels, ~labels):
                dealt[:, own] = rng.permuted(np.tile(owner[own], (size, 1)), axis=1)
            pooled, sides = np.tile(labels, size), (dealt.ravel(), ~dealt.ravel())
            return distance(*(pooled.compress(side).reshape(size, -1) for side in sides))

        return _beside(distance(*samples), permute, size, rows)

    return map_seeded(block, count, seed, rows, size=_PER_TIE_BREAK)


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
