"""Harrell's and Uno's C: how often the row with the earlier event has the higher score."""

import math
from dataclasses import replace
from typing import Any, Literal, get_args

import numpy as np

from rocwise.checks import check_choice, check_direction, check_share
from rocwise.engine.arrays import (
    Array,
    BoolArray,
    ColumnLike,
    Direction,
    FloatArray,
    IntArray,
    NanPolicy,
    dot,
)
from rocwise.engine.design import Variance
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.sort.sorting import sort_keys
from rocwise.errors import InputError
from rocwise.stats.auc.interval import AucEstimate
from rocwise.stats.survival.cohort import as_one_of, by_time, inverse_survival
from rocwise.stats.survival.curve import share_estimate
from rocwise.stats.survival.dominance import dominated
from rocwise.stats.survival.inputs import check_follow_up
from rocwise.stats.survival.times import check_time

Method = Literal["harrell", "uno", "harrell-wald", "uno-wald"]


def concordance(
    time: ColumnLike,
    status: ColumnLike,
    score: ColumnLike,
    *,
    method: Method = "harrell",
    until: Any = None,
    pos_label: Any = None,
    censored: Any = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    confidence_level: float = 0.95,
) -> AucEstimate:
    """The C index: the chance that, of two rows, the one with the earlier event scores higher.

    A pair counts if one row had the event while the other was still followed; a row that was
    censored at that very time was. Tied scores count one half, and two events at one time make no
    pair. The variance is the infinitesimal jackknife's, as in R's `survival::concordance`. The
    interval takes the outer limits of a logit interval and a Wilson score interval.

    Args:
        time: From the start of follow-up to the event or the last contact: numbers, or durations.
        status: What ended each row's follow-up. Booleans and 0/1 need no `pos_label`.
        score: Numbers of any type and range. Only their order matters.
        method: "harrell" counts every pair alike, and so depends on how long rows were followed.
            "uno" weights a pair by the inverse square of the probability of being uncensored, and
            does not. "harrell-wald" and "uno-wald" give the interval C ± z·SE.
        until: Only events up to this time count. Uno's C needs it where few rows are followed to
            the end, as those few would get great weight.
        pos_label: The status that is the event, or a list of them.
        censored: The statuses that mean censoring. By default, the only one that is left.
        direction: Whether "higher" or "lower" scores point to an earlier event.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        confidence_level: The level of the interval, such as 0.95 for 95%.

    References:
        Harrell, Califf, Pryor, Lee and Rosati (1982), JAMA 247, 2543.
        Uno, Cai, Pencina, D'Agostino and Wei (2011), Statistics in Medicine 30, 1105.

    >>> concordance([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 1, 4, 5, 2]).value  # 5 of 6 pairs
    0.8333333333333334
    """
    check_choice("method", method, get_args(Method))
    check_direction(direction)
    level = check_share("confidence_level", confidence_level)
    labels = {"pos_label": pos_label, "censored": censored}
    rows = check_follow_up(time, status, {"score": score}, nan_policy, **labels)
    last = math.inf if until is None else check_time("until", until, rows.are_durations)
    timeline = by_time(rows.times, rows.is_censored)
    weights: Array = timeline.gather(rows.is_event & (rows.times <= as_one_of(rows.times, last)))
    if method.startswith("uno"):
        is_censored = timeline.gather(rows.is_censored)
        inverse = inverse_survival(is_censored.nonzero()[0], len(weights))
        weights = weights * inverse.take(is_censored.cumsum()) ** 2
    ranking = rank(timeline.gather(rows.scores[0]), direction)
    value, variance = _concordance(timeline, ranking, weights)
    return replace(share_estimate(value, variance, level, method.endswith("wald")), method=method)


def _concordance(timeline: Ranking, ranking: Ranking, weights: Array) -> tuple[float, Variance]:
    """`ranking` orders the places of the `timeline`, whose levels each have one weight."""
    sizes = _sizes(timeline.last)
    each, ends = weights[timeline.ends], sizes.cumsum()
    as_earlier = np.multiply(each, len(weights) - ends, dtype=np.float64)
    total = float(dot(as_earlier, sizes))
    if total == 0:
        raise InputError(
            "No row had the event while another was still followed, so there is no pair to "
            "compare. Check {@status}, and any limit in {@until}."
        )
    doubled = _agreeing(timeline, ranking, weights)
    value = min(float(doubled.sum()) / (4 * total), 1.0)
    own = each * sizes
    pairs = (as_earlier + (own.cumsum() - own)) * (2 * value)
    doubled -= pairs if len(pairs) == len(doubled) else pairs.repeat(sizes)
    # An interval rests on the events, of which the earliest have the most pairs.
    size = total**2 / float(dot(as_earlier * sizes, as_earlier))
    if dot(as_earlier > 0, sizes) < 2:
        return value, Variance(math.nan, 0.0, 0.0, size, size, math.inf)
    spread = float(dot(doubled, doubled)) / (2 * total) ** 2
    return value, Variance(spread, 0.0, 0.0, size, size, max(size - 1, 1.0))


def _agreeing(timeline: Ranking, ranking: Ranking, weights: Array) -> FloatArray:
    """The weight of each place's concordant pairs, twice, and of its pairs with tied scores."""
    rows, sizes = len(weights), _sizes(ranking.last)
    levels, twins = ranking.scatter(ranking.level), None
    if timeline.n_levels < rows:
        # With the mildest first, events at one time never look concordant with each other.
        bits = ranking.n_levels.bit_length()
        keys = np.subtract(timeline.level << bits, levels, out=levels)
        sort_keys(keys)
        twins = _sizes(np.append(keys[1:] != keys[:-1], True))
        np.bitwise_and(np.negative(keys, out=keys), (1 << bits) - 1, out=levels)
    earlier_and_worse, as_later = dominated(levels, sizes, weights)
    # The milder rows, and the other tied ones, less those of them that come earlier.
    milder = (2 * (rows - sizes.cumsum()) + sizes - 1).take(levels, mode="wrap")
    milder -= np.arange(0, 2 * rows, 2)
    if twins is not None and len(twins) < rows:
        milder -= (twins - 1).repeat(twins)  # Tied in time and in score, they make no pair.
    doubled: FloatArray = np.add(milder, earlier_and_worse, dtype=np.float64)
    doubled *= weights
    doubled += as_later
    return doubled


def _sizes(last: BoolArray) -> IntArray:
    """The lengths of runs, given the last place of each."""
    ends = last.nonzero()[0]
    sizes = ends + 1
    sizes[1:] -= ends[:-1] + 1
    return sizes
