"""Limits for the true TPR at a given FPR, from each class's order statistics.

Whatever the scores' distribution, the true rate at a class's k-th highest of n scores is
Beta(k, n + 1 - k). A threshold's true point therefore lies in an ellipse, in those distributions'
normal scores, round its observed point. Sweeping the ellipse along the curve gives the limits.
An ellipse, unlike a rectangle, has the same error rate whichever class's noise dominates.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, FloatArray
from rocwise.engine.tally import Tally
from rocwise.engine.threads import map_threads
from rocwise.stats.cutoffs.criteria import rounding_of

# Five corners stand for each quarter of the ellipse.
_ANGLES = np.linspace(0, np.pi / 2, 5)[:, None]
_ALONG_FPR, _ALONG_TPR = np.cos(_ANGLES), np.sin(_ANGLES)
_EVERY_COUNT = 128
_COUNT_RATIO = 1.04
_RATES_PER_BLOCK = 4096


class Ellipse(NamedTuple):
    """The radius in normal scores, and each class's number of independent observations."""

    radius: float
    positives: int
    negatives: int


def outer_limits(tally: Tally, ellipse: Ellipse, fpr: FloatArray) -> FloatArray:
    """Limits that round every count outwards, as they must to hold between observations too."""
    fewest, most = _plausible_ranks(ellipse, fpr)
    return _tpr_limits(tally, ellipse, np.ceil(fewest) - 1, np.floor(most) + 1, credit=0.0)


def mid_limits(tally: Tally, ellipse: Ellipse, fpr: FloatArray) -> FloatArray:
    """Limits that round to the nearest count and use Jeffreys' half, for one FPR at a time."""
    fewest, most = np.rint(_plausible_ranks(ellipse, fpr))
    lowest, highest = np.minimum(fewest, ellipse.negatives), np.maximum(most, 1)
    return _tpr_limits(tally, ellipse, lowest, highest, credit=0.5)


def in_blocks(limits: Callable[[FloatArray], FloatArray], fpr: FloatArray) -> FloatArray:
    """Many rates, such as a long curve's own, go in order and a few at a time, to stay in cache."""
    if len(fpr) <= _RATES_PER_BLOCK:
        return limits(fpr)
    rates, places = np.unique(fpr, return_inverse=True)
    blocks = np.array_split(rates, math.ceil(len(rates) / _RATES_PER_BLOCK))
    return np.concatenate(map_threads(limits, blocks, 10 * len(rates)), axis=1).take(places, axis=1)


def tpr_at(tally: Tally, fpr: FloatArray) -> FloatArray:
    """The curve's height: straight across a tie, and the top of a vertical stretch."""
    fp = fpr * tally.negative_total
    # 0.29 × 100 falls just short of 29, and so at the foot of a vertical stretch there.
    reached = fp * (1 + 1e-15 + rounding_of(tally.fp))
    # Keys of the counts' own type, or NumPy would convert the whole curve for the search.
    after = tally.fp.searchsorted(reached.astype(tally.fp.dtype), "right")
    after = after.clip(max=len(tally.fp) - 1)
    left, right = tally.fp[after - 1], tally.fp[after]
    along = np.divide(fp - left, right - left, out=np.ones_like(fp), where=fp < right).clip(min=0)
    tp: FloatArray = tally.tp[after - 1] + along * (tally.tp[after] - tally.tp[after - 1])
    return np.minimum(tp / float(tally.positive_total), 1.0)


def beta_floor(a: Array, b: Array, z: Array) -> FloatArray:
    """The quantile of Beta(a, b) at Φ(-z), by Paulson's cube-root form; 0 where that has none.

    >>> beta_floor(np.array([5.0]), np.array([6.0]), np.array([1.96])).round(3)  # exactly: 0.187
    array([0.186])
    """
    s, t = 1 / (9 * np.maximum(a, 1 / 9)), 1 / (9 * b)
    room = np.maximum((1 - s) ** 2 - z * z * s, 0.0)
    root = room / ((1 - s) * (1 - t) + z * np.sqrt(t * room + (1 - t) ** 2 * s) + 1e-300)
    odds = a * root * root * root
    quantile: FloatArray = odds / (odds + b)
    return quantile


def _plausible_ranks(ellipse: Ellipse, fpr: FloatArray) -> FloatArray:
    """For each corner, the lowest and highest rank of a negative whose true FPR could be `fpr`."""
    n = ellipse.negatives
    ranks = _tabled_ranks(n)
    floors = beta_floor(ranks, n - ranks + 1, ellipse.radius * _ALONG_FPR)
    ranks, floors = np.append(ranks, n + 1), np.column_stack([floors, np.ones(len(floors))])
    both = np.stack([1 - fpr, fpr])
    mirrored, most = np.stack([np.interp(both, row, ranks) for row in floors], axis=1)
    return np.stack([n + 1 - mirrored, most])


def _tabled_ranks(n: int) -> FloatArray:
    """Every rank near either end, and between them enough to interpolate to 0.001 of an SD."""
    if n <= 4 * _EVERY_COUNT:
        return np.arange(n + 1.0)
    steps = np.arange(math.log(n / (2 * _EVERY_COUNT), _COUNT_RATIO))
    half = np.append(np.arange(_EVERY_COUNT), np.floor(_EVERY_COUNT * _COUNT_RATIO**steps))
    return np.append(half, n - half[::-1])


def _tpr_limits(
    tally: Tally, ellipse: Ellipse, lowest: FloatArray, highest: FloatArray, credit: float
) -> FloatArray:
    """Binomial limits for the share of positives above the negatives of these ranks."""
    m, n = ellipse.positives, ellipse.negatives
    ranks = np.stack([lowest, highest])
    above = np.where(ranks < 1, 0.0, m * tpr_at(tally, ((ranks - 0.5) / n).clip(0, 1)))
    counts = np.stack([above[0], m - above[1]])
    # Jeffreys' half covers too rarely at the extreme counts, which therefore keep exact limits.
    a = counts + credit * ((counts > 1.5) & (counts < m - 0.5))
    low, mirrored = beta_floor(a, m - a + 1, ellipse.radius * _ALONG_TPR).min(axis=1)
    return np.array([low, 1 - mirrored])
