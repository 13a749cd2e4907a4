"""Rows in order of time, their weights for censoring, and what those do to a variance.

G is the Kaplan-Meier curve of censoring. Censored rows follow the events of their time, and are
then taken one by one, which gives the same G and the same variance as taking a tie at once.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray, StaysReadOnly, dot
from rocwise.engine.design import Variance
from rocwise.engine.sort.blockwise import largest, take
from rocwise.engine.sort.ranking import Ranking, rank

_FIRST_STEP, _STEPS = 10, 40
_PROBES = 16


def by_time(times: Array, is_censored: BoolArray) -> Ranking:
    """Rows in order of time. The events of one time form a level, and its censorings the next."""
    if (whole := _as_whole(times)) is not None:
        whole <<= 1
        return rank(np.add(whole, is_censored, out=whole), "lower")
    ranking = rank(times, "lower")
    if ranking.n_levels == len(times):
        return ranking
    within = rank(2 * ranking.level + ranking.gather(is_censored), "lower")
    return Ranking(within.gather(ranking.order), within.last)


def _as_whole(times: Array) -> Array | None:
    """A copy in integers, if the times are whole, as days usually are."""
    if times[:_PROBES].tolist() != np.floor(times[:_PROBES]).tolist() or largest(times) >= 1 << 53:
        return None
    whole = times.astype(np.int64)
    return whole if times.dtype.kind != "f" or np.array_equal(whole, times) else None


def as_one_of(times: Array, limit: float) -> Any:
    """A limit in the type of the times, so that a 32-bit time of 0.1 is no later than 0.1."""
    most = (np.finfo if times.dtype.kind == "f" else np.iinfo)(times.dtype).max
    return times.dtype.type(most if limit >= float(most) else limit)


def inverse_survival(censored: IntArray, rows: int) -> FloatArray:
    """1 / G at the start, and after each censored place. The last row leaves no one to weigh."""
    factors = np.ones(len(censored) + 1)
    at_risk = rows - censored
    np.divide(at_risk, np.maximum(at_risk - 1, 1), out=factors[1:])
    return factors.cumprod(out=factors)


@dataclass(frozen=True, eq=False, kw_only=True)
class Cohort(StaysReadOnly):
    """Follow-up in order of time. A row is known by its *place* in that order.

    Attributes:
        ended, censored: The places of the rows with an event of any kind, and of the others.
        is_case, weights: For each ended row: whether its event is the one studied, and 1 / G(T-).
        inverse_survival: 1 / G after each number of censorings.
    """

    times: Array
    ended: IntArray
    censored: IntArray
    is_case: BoolArray
    weights: FloatArray
    inverse_survival: FloatArray

    @classmethod
    def of(cls, times: Array, is_event: BoolArray, is_censored: BoolArray) -> tuple[Self, IntArray]:
        """The cohort, and the row at each place."""
        order = by_time(times, is_censored).order
        is_lost = take(is_censored, order)
        censored, ended = is_lost.nonzero()[0], (~is_lost).nonzero()[0]
        inverse = inverse_survival(censored, len(order))
        is_case = np.ones(len(ended), np.bool_)
        if np.count_nonzero(is_event) < len(ended):
            is_case = take(is_event, order.take(ended))
        cohort = cls(
            times=take(times, order), ended=ended, censored=censored, is_case=is_case,
            weights=inverse.take(ended - np.arange(len(ended))), inverse_survival=inverse,
        )  # fmt: skip
        return cohort, order

    def steps(self, last: float) -> list[float]:
        """Evenly spaced times up to `last`, each moved back to an event, from the tenth one on."""
        events = self.times[self.ended[self.is_case]]
        events = events[_FIRST_STEP - 1 : events.searchsorted(as_one_of(events, last), "right")]
        if len(events) == 0:
            return []
        reached = events.searchsorted(np.linspace(events[0], events[-1], _STEPS), "right") - 1
        return [*map(float, events[reached])]

    @property
    def median_follow_up(self) -> float:
        """When G first falls to a half or below."""
        censorings = int(self.inverse_survival.searchsorted(2 - 1e-9))
        if censorings <= len(self.censored):
            return float(self.times[self.censored[censorings - 1]])
        is_last_censored = len(self.times) - 1 in self.censored[-1:]
        return float(self.times[-1]) if is_last_censored else np.nan

    @cached_property
    def ended_before(self) -> IntArray:
        """For each censored row, the ended rows that precede it."""
        return self.censored - np.arange(len(self.censored))

    @cached_property
    def pull(self) -> FloatArray:
        """For each censored row, 1 / √(r(r - 1)), where r rows are at risk."""
        at_risk = len(self.times) - self.censored.astype(np.float64)
        return 1 / np.sqrt(at_risk * np.maximum(at_risk - 1, 1))


class Horizon:
    """A cohort at one time. The outcome of its *known* rows is settled: first those that ended by
    then, and then the survivors. An *effect* is a known row's weight times its centred term.
    """

    def __init__(self, cohort: Cohort, time: float) -> None:
        self.cohort, self.time = cohort, time
        self.n_passed = int(cohort.times.searchsorted(as_one_of(cohort.times, time), "right"))
        self.n_ended = int(cohort.ended.searchsorted(self.n_passed))
        self.n_censored = self.n_passed - self.n_ended
        self.n_survivors = len(cohort.times) - self.n_passed
        self.is_case, self.weights = cohort.is_case[: self.n_ended], cohort.weights[: self.n_ended]
        self.n_cases = int(np.count_nonzero(self.is_case))
        self.n_competing = self.n_ended - self.n_cases
        self.survivor_weight = float(cohort.inverse_survival[self.n_censored])

    def known(self, by_place: Array) -> Array:
        """The known rows' values."""
        ended = by_place.take(self.cohort.ended[: self.n_ended])
        return np.concatenate([ended, by_place[self.n_passed :]])

    def known_cases(self) -> BoolArray:
        return np.concatenate([self.is_case, np.zeros(self.n_survivors, np.bool_)])

    def known_weights(self) -> FloatArray:
        return np.concatenate([self.weights, np.full(self.n_survivors, self.survivor_weight)])

    @cached_property
    def class_weights(self) -> tuple[FloatArray, FloatArray]:
        """Those of the cases, and of the rows with a competing event."""
        if not self.n_competing:
            return self.weights, self.weights[:0]
        return self.weights[self.is_case], self.weights[~self.is_case]

    @cached_property
    def totals(self) -> tuple[float, float]:
        """The weight of the cases and of the controls. Together they are the cohort's rows."""
        cases, competing = self.class_weights
        return float(cases.sum()), float(competing.sum()) + self.n_survivors * self.survivor_weight

    @cached_property
    def sizes(self) -> tuple[float, float]:
        """Kish's effective numbers of cases and of controls."""
        (m, n), (cases, competing) = self.totals, self.class_weights
        of_controls = dot(competing, competing) + self.n_survivors * self.survivor_weight**2
        return m * m / float(dot(cases, cases)), n * n / float(of_controls)

    def recovered(self, effects: FloatArray) -> FloatArray:
        """Values, linear in the effects, whose squares are the variance that estimating G removes.

        A censoring moves G, and so the weights of all later rows. Those moves are orthogonal to
        each other, so the influence function's sum of squares is the effects' less one square for
        each censoring. Effects add up to 0, so the sum of the earlier ones serves for the later.
        """
        running = np.zeros(self.n_ended + 1)
        np.cumsum(effects[: self.n_ended], out=running[1:])
        found = running.take(self.cohort.ended_before[: self.n_censored], mode="wrap")
        return np.multiply(found, self.cohort.pull[: self.n_censored], out=found)

    @property
    def bessel(self) -> float:
        """The factor that makes a sum of squares a variance; NaN where a class has one row."""
        rows = len(self.cohort.times)
        fewest = min(self.n_cases, self.n_competing + self.n_survivors)
        return rows / (rows - 1) if fewest > 1 else np.nan

    @property
    def df(self) -> float:
        """The degrees of freedom of a variance, which rests on the smaller class."""
        return np.inf if np.isnan(self.bessel) else max(min(self.sizes) - 1, 1.0)

    def variance(self, effects: FloatArray) -> Variance:
        """The variance of the influence function, with the term for having estimated G."""
        cases, recovered = effects[: self.n_ended], self.recovered(effects)
        positive = dot(cases * self.is_case if self.n_competing else cases, cases)
        parts = positive, dot(effects, effects) - positive, -dot(recovered, recovered)
        own, other, shared = (float(part) * self.bessel for part in parts)
        return Variance(own, other, shared, *self.sizes, self.df)

    def auc(self, slots: IntArray, n_levels: int) -> tuple[float, FloatArray]:
        """The AUC and its effects. A place's slot is twice its level along the curve."""
        (m, n), case_weights = self.totals, self.class_weights[0]
        ended = slots.take(self.cohort.ended[: self.n_ended], mode="wrap")
        survivors = slots[self.n_passed :]
        # TP and FP alternate, from the origin. One complex sum runs both for the price of one.
        running = np.zeros(n_levels + 1, np.complex128)
        counts = running.view(np.float64)
        np.add.at(counts[2:], ended + ~self.is_case if self.n_competing else ended, self.weights)
        np.add.at(counts[3:], survivors, self.survivor_weight)
        running.cumsum(out=running)
        if n_levels < len(slots):
            running[:-1] += running[1:]  # A tie counts one half.
            counts *= 0.5
        effects = np.empty(self.n_ended + self.n_survivors)
        of_ended, of_survivors = effects[: self.n_ended], effects[self.n_ended :]
        # A case loses to the controls before it, and a control to the cases before it.
        counts[1:].take(ended, out=of_ended, mode="wrap")
        lost = of_ended[self.is_case] if self.n_competing else of_ended
        share_lost = min(float(dot(lost, case_weights)) / (m * n), 1.0)
        auc = 1 - share_lost
        np.subtract(share_lost * n, of_ended, out=of_ended)
        if self.n_competing:
            of_ended[~self.is_case] = counts.take(ended[~self.is_case]) - auc * m
        of_ended *= self.weights
        counts.take(survivors, out=of_survivors, mode="wrap")
        of_survivors -= auc * m
        of_survivors *= self.survivor_weight
        effects *= 1 / (m * n)
        return auc, effects
