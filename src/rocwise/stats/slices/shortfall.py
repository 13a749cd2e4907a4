"""The test of a slice against the AUC that its own scores would have under the pooled calibration.

The calibration is the share of positives among rows of about the same rank. It is not smoothed:
given those shares, the classes within each stratum are a permutation, whose tails are lighter than
those of the independent draws that the test assumes. Given a slice's number of positives, its AUC
is a sum of their ranks, so a slice that differs only in prevalence has no shortfall.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, IntArray
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.sort.ranking import Ranking
from rocwise.stats.distributions import TINY

_MOST_BANDS = 32
_MOST_STEPS = 40
# A stratum is split at a step of this many standard errors, so many times over.
_CLEAR_STEP, _MOST_SPLITS = 3.0, 3


class Counts(NamedTuple):
    """Rows, positives and expected positives. The last axis runs from the strictest score on."""

    rows: FloatArray
    positives: FloatArray
    expected: FloatArray

    @classmethod
    def of(cls, band: IntArray, weights: Array, positive: Array, chance: FloatArray) -> Self:
        """Those of one slice's rows."""
        parts = (weights, weights * positive, weights * chance)
        return cls(*(np.bincount(band, own).astype(np.float64) for own in parts))

    @property
    def ranks(self) -> FloatArray:
        """The share of the slice that each band outranks, a tie being half."""
        ahead = self.rows.cumsum(axis=-1)
        ranks: FloatArray = 1 - (ahead - self.rows / 2) / (ahead[..., -1:] + TINY)
        return ranks

    def tilted(self, odds: Array) -> tuple[FloatArray, FloatArray]:
        """The expected positives and their variance, once the odds are multiplied by `odds`."""
        raised, rest = self.expected * odds, np.maximum(self.rows - self.expected, 0)
        chance = raised / (raised + rest + TINY)
        mean = self.rows * chance
        return mean, mean * (1 - chance)

    def at_own_prevalence(self, steps: int = _MOST_STEPS) -> tuple[FloatArray, FloatArray]:
        """The same, at the odds that give each slice its own number of positives."""
        rows, found, expected = map(_total, self)
        odds = (found + 0.5) / (expected + 0.5) * (rows - expected + 0.5) / (rows - found + 0.5)
        for _ in range(steps):
            mean, variance = self.tilted(odds)
            step = ((found - _total(mean)) / (_total(variance) + 1e-9)).clip(-1, 1)
            if not np.any(np.abs(step) > 1e-8):
                break
            odds *= np.exp(step)
        return mean, variance


def _total(values: FloatArray) -> FloatArray:
    total: FloatArray = np.einsum("...i->...", values)[..., None]
    return total


def _centred(ranks: FloatArray, variance: FloatArray) -> FloatArray:
    return ranks - _total(ranks * variance) / (_total(variance) + TINY)


def calibrate(sample: Sample, ranking: Ranking) -> tuple[IntArray, FloatArray, FloatArray]:
    """Each row's band of scores, its weight, and its chance of being positive.

    Strata and bands never part tied rows, and narrow towards both ends, where a rare class lies.
    Sampling weights are scaled to add up to Kish's effective number of rows.
    """
    rows, is_sampled = len(sample.positive), sample.weight_kind == "sampling"
    weights = np.ones(rows) if sample.weights is None else sample.weights.astype(np.float64)
    if is_sampled:
        weights /= weights.max()
        weights *= weights.sum() / np.square(weights).sum()
    level = ranking.scatter(ranking.level)
    totals, positives = (np.bincount(level, own) for own in (weights, weights * sample.positive))
    sizes = np.bincount(level) if is_sampled else totals
    ahead = sizes.cumsum()
    arc = np.arcsin(np.sqrt((ahead - sizes / 2) / ahead[-1])) * (2 / np.pi)
    strata = math.isqrt(int(min(ahead[-1], 1e12)))
    stratum, band = ((arc * n).astype(np.intp).clip(0, n - 1) for n in (strata, _MOST_BANDS))
    starts = np.diff(stratum, prepend=-1).nonzero()[0]
    return band.take(level), weights, _chances(totals, positives, starts).take(level)


def _chances(totals: Array, positives: Array, starts: IntArray) -> FloatArray:
    """At each level, its stratum's share of positives, once those with a clear step are split.

    A tree's calibration can leap between neighbouring scores, and a slice can end at that leap.
    """
    for turn in range(_MOST_SPLITS + 1):
        lengths = np.diff(starts, append=len(totals))
        size, found = np.add.reduceat(totals, starts), np.add.reduceat(positives, starts)
        chance: FloatArray = (found / (size + TINY)).repeat(lengths)
        before = totals.cumsum() - (size.cumsum() - size).repeat(lengths)
        variance = chance * (1 - chance) * before * (1 - before / (size + TINY).repeat(lengths))
        # The excess comes back to 0 at the end of each stratum. One row of it is no evidence.
        excess = np.maximum(np.abs((positives - totals * chance).cumsum()) - 1, 0)
        steps = excess * excess / (np.abs(variance) + 1e-9)
        most = np.maximum(np.maximum.reduceat(steps, starts), _CLEAR_STEP**2)
        if turn == _MOST_SPLITS or not len(ends := (steps == most.repeat(lengths)).nonzero()[0]):
            break
        starts = np.union1d(starts, ends[ends < len(totals) - 1] + 1)
    return chance


def rough_deviates(counts: Counts) -> FloatArray:
    """Each slice's shortfall as a normal deviate: quick, but too bold where a class is small."""
    mean, variance = counts.at_own_prevalence(steps=1)
    ranks = _centred(counts.ranks, variance)
    spread = np.sqrt(_total(variance * ranks * ranks) + 1e-6)
    deviates: FloatArray = (_total(ranks * (counts.positives - mean)) / spread)[..., 0]
    return deviates


def deviates(counts: Counts) -> FloatArray:
    """The signed root of the likelihood ratio for a slope in rank, beside the slice's own odds.

    One row's worth of the smaller class is first put where it was expected, for continuity.
    """
    mean, variance = counts.at_own_prevalence()
    found = _total(counts.positives)
    fewer = np.maximum(np.minimum(found, _total(counts.rows) - found), 0)
    null = Counts(counts.rows, mean + (counts.positives - mean) * fewer / (fewer + 1), mean)
    ranks = _centred(counts.ranks, variance)
    sign = np.sign(_total(ranks * (null.positives - mean)))
    roots: FloatArray = (sign * np.sqrt(2 * _most_gain(null, ranks)))[..., 0]
    return roots


def _most_gain(null: Counts, ranks: FloatArray) -> FloatArray:
    """Newton's steps, shortened where they overshoot. To stop early only understates the gain."""
    chance = (null.expected / (null.rows + TINY)).clip(0, 1)
    logit = np.zeros(ranks.shape)
    gain, reach = np.zeros((*ranks.shape[:-1], 1)), np.ones((*ranks.shape[:-1], 1))
    for _ in range(_MOST_STEPS):
        mean, variance = null.tilted(np.exp(logit))
        excess, x = null.positives - mean, _centred(ranks, variance)
        step = _total(excess) / (_total(variance) + 1e-9)
        step = step + x * _total(x * excess) / (_total(variance * x * x) + 1e-12)
        if not np.any(reach * _total(step * excess) > 1e-4):
            break
        step *= reach / np.maximum(np.abs(step).max(axis=-1, keepdims=True) / 5, 1)
        tried = logit + step
        own = _total(
            null.positives * tried - null.rows * np.log(1 - chance + chance * np.exp(tried))
        )
        is_better = own > gain
        logit, gain = np.where(is_better, tried, logit), np.maximum(own, gain)
        reach = np.where(is_better, np.minimum(2 * reach, 1), reach / 4)
    return gain


def residuals(counts: Counts, band: IntArray, positive: Array, chance: FloatArray) -> FloatArray:
    """What each row of one slice, with these counts, adds to its rank sum beyond the expected."""
    mean, variance = counts.at_own_prevalence()
    shift = ((mean - counts.expected) / (counts.rows + TINY)).take(band)
    found: FloatArray = _centred(counts.ranks, variance).take(band) * (positive - chance - shift)
    return found


def expected_auc(counts: Counts) -> float:
    """The AUC that one slice's scores would have, with as many positives as it has."""
    mean, _ = counts.at_own_prevalence()
    m, rows = counts.positives.sum(), counts.rows.sum()
    return min(float((rows * (mean * counts.ranks).sum() - m * m / 2) / (m * (rows - m))), 1.0)
