"""Harrell's and Uno's C: how often the row with the earlier event has the higher score."""

import math
from dataclasses import replace
from typing import Any, Literal, get_args

import numpy as np

from rocwise.checks import check_choice, check_direction, check_share
from rocwise.engine.arrays import Array, ColumnLike, Direction, FloatArray, IntArray, NanPolicy, dot
from rocwise.engine.design import Variance
from rocwise.engine.sort.blockwise import take
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.errors import InputError
from rocwise.stats.auc.interval import AucEstimate
from rocwise.stats.survival.cohort import by_time, inverse_survival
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
    mildest_first: Direction = "lower" if direction == "higher" else "higher"
    timeline = by_time(rows.times, rows.is_censored)
    if timeline.n_levels < len(rows.times):
        # Events at one time then never look concordant with each other.
        within = rank(timeline.gather(rows.scores[0]), mildest_first, timeline.level)
        timeline = Ranking(within.gather(timeline.order), timeline.last)
    weights: Array = timeline.gather(rows.is_event & (rows.times <= last))
    if method.startswith("uno"):
        is_censored = timeline.gather(rows.is_censored)
        inverse = inverse_survival(is_censored.nonzero()[0], len(weights))
        weights = weights * inverse.take(is_censored.cumsum()) ** 2
    ranking = rank(timeline.gather(rows.scores[0]), mildest_first)
    value, variance = _concordance(timeline, ranking, weights)
    return replace(share_estimate(value, variance, level, method.endswith("wald")), method=method)


def _concordance(timeline: Ranking, ranking: Ranking, weights: Array) -> tuple[float, Variance]:
    """`ranking` orders the places of the `timeline` from the mildest score on."""
    rows = len(weights)
    pairs_as_earlier, pairs_as_later = _pairs(timeline, weights)
    total = float(pairs_as_earlier.sum())
    if total == 0:
        raise InputError(
            "No row had the event while another was still followed, so there is no pair to "
            "compare. Check {@status}, and any limit in {@until}."
        )
    earlier_and_worse, as_later = dominated(ranking.order[::-1], weights)
    later_and_milder = ranking.scatter(np.arange(rows)) - np.arange(rows) + earlier_and_worse
    agreeing = (weights * later_and_milder + as_later).astype(np.float64, copy=False)
    if ranking.n_levels < rows:
        agreeing += ranking.scatter(_tied_pairs(timeline, ranking, weights)) / 2
    value = min(float(agreeing.sum()) / (2 * total), 1.0)
    agreeing -= value * (pairs_as_earlier + pairs_as_later)
    # An interval rests on the events, of which the earliest have the most pairs.
    size = total**2 / float(dot(pairs_as_earlier, pairs_as_earlier))
    if np.count_nonzero(pairs_as_earlier) < 2:
        return value, Variance(math.nan, 0.0, 0.0, size, size, math.inf)
    spread = float(dot(agreeing, agreeing)) / total**2
    return value, Variance(spread, 0.0, 0.0, size, size, max(size - 1, 1.0))


def _pairs(timeline: Ranking, weights: Array) -> tuple[FloatArray, Array]:
    """The weight of each place's pairs with later levels, and with earlier ones."""
    first, stop = _bounds(timeline.last)
    return np.multiply(weights, len(weights) - stop, dtype=np.float64), _running(weights)[first]


def _tied_pairs(timeline: Ranking, ranking: Ranking, weights: Array) -> Array:
    """The weight of each row's pairs with rows of the same score, in the order of the scores."""
    weights, moment = ranking.gather(weights), ranking.gather(timeline.level)
    first, stop = _bounds(ranking.last)
    first_at_once, stop_at_once = _bounds(ranking.last | (np.diff(moment, append=-1) != 0))
    running = _running(weights)
    as_later: Array = take(running, first_at_once) - take(running, first)
    as_later += weights * (stop - stop_at_once)
    return as_later


def _bounds(last: Array) -> tuple[IntArray, IntArray]:
    """For each place, where its run starts and stops, given the last place of every run."""
    if last.all():
        places = np.arange(len(last) + 1)
        return places[:-1], places[1:]
    stops = last.nonzero()[0] + 1
    lengths = np.diff(stops, prepend=0)
    return (stops - lengths).repeat(lengths), stops.repeat(lengths)


def _running(weights: Array) -> Array:
    """The weight before each place, and then that of all."""
    running = np.zeros(len(weights) + 1, np.result_type(weights, np.intp))
    running[1:] = weights
    return running.cumsum(out=running)
