"""Scores against follow-up, at one or more horizons."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rocwise.checks import check_share
from rocwise.engine.arrays import Array, ColumnLike, Direction, IntArray, NanPolicy
from rocwise.engine.design import Variance
from rocwise.engine.inputs.matrix import has_names, named_columns
from rocwise.engine.sort.blockwise import take
from rocwise.engine.sort.ranking import rank
from rocwise.errors import InputError
from rocwise.message import Listed
from rocwise.stats.auc.interval import AucEstimate
from rocwise.stats.columns import Columns
from rocwise.stats.compare.comparison import Comparison, check_named
from rocwise.stats.compare.difference import Alternative, Difference
from rocwise.stats.compare.scores import check_directions
from rocwise.stats.result import Result
from rocwise.stats.survival.cohort import Cohort, Horizon, as_one_of
from rocwise.stats.survival.columns import horizons_of, split_score, suffixes
from rocwise.stats.survival.curve import (
    DEFAULT_NAME,
    PAIRED_NAME,
    CensoredTally,
    Method,
    SurvivalCurve,
    is_wald,
    share_estimate,
)
from rocwise.stats.survival.inputs import check_follow_up
from rocwise.stats.survival.paired import compared_at, with_wald_limits
from rocwise.stats.survival.times import check_horizons, check_time, spelt

_LISTED = 10


class Ranked(NamedTuple):
    """One column of scores, and twice each one's level along the curve, in the cohort's order."""

    scores: Array
    slots: IntArray
    n_levels: int
    direction: Direction


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SurvivalRoc(Result):
    """Scores against follow-up, made by `survival_roc`. Each result is worked out when asked for.

    Its methods take a score's name and a horizon; either may be left out where there is only one.
    A score with one column answers for any time within follow-up, and not only for `horizons`.

    Attributes:
        names: The scores' names, in the order given.
        horizons: The horizons, as they were given.
        method: How intervals are made, unless a call says otherwise: "logit-wilson" or "wald".
        confidence_level: Their level, such as 0.95 for 95%.
        pos_label: The status that is the event.
        are_durations: Whether the times were durations, and not plain numbers.
        n_omitted: Rows left out under `nan_policy="omit"`.

    >>> import rocwise as rw
    >>> found = rw.survival_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 1, 4, 5, 2], horizons=4)
    >>> found.names, found.horizons
    (('score',), (4,))
    """

    names: tuple[str, ...]
    horizons: tuple[Any, ...]
    method: Method
    confidence_level: float
    pos_label: Any
    are_durations: bool
    n_omitted: int
    _cohort: Cohort
    # Each score's columns by their horizon's time, or its only one under None.
    _columns: dict[str, dict[float | None, Ranked]]
    _aucs: dict[tuple[str, float], tuple[float, Variance]] = field(default_factory=dict)
    # The last one only, as each holds a mark for every row.
    _compared: dict[float, Comparison] = field(default_factory=dict)
    _DERIVED = "aucs counts median_follow_up"

    def auc(
        self,
        score: str | None = None,
        horizon: Any = None,
        *,
        confidence_level: float | None = None,
        method: Method | None = None,
    ) -> AucEstimate:
        """The chance that a row with the event by the horizon outranks a row without it.

        Args:
            score, horizon: Which score, and by what time.
            confidence_level: The level of the interval. By default, the result's own.
            method: "logit-wilson", which holds with few events, or "wald", which is AUC ± z·SE.

        >>> import rocwise as rw
        >>> found = rw.survival_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 1, 4, 5, 2], horizons=4)
        >>> round(found.auc("score", 4).value, 3)  # (1 + 4/3 × 1/2) / (1 + 4/3)
        0.714
        """
        found = self._auc(self._name(score), self._time(horizon))
        level = self.confidence_level if confidence_level is None else confidence_level
        return share_estimate(*found, level, is_wald(method or self.method))

    def over_time(self, score: str | None = None) -> Columns:
        """A score's AUC up to the last horizon: time, auc, low, high, se and is_horizon.

        The times, in days if they were durations, are the horizons and up to 40 more, from the
        tenth event on. A score with a column for each horizon has the horizons only. Each interval
        is for its own time alone.

        Args:
            score: Which score.

        >>> import rocwise as rw
        >>> found = rw.survival_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 1, 4, 5, 2], horizons=4)
        >>> found.over_time().time
        array([4.])
        """
        name, horizons = self._name(score), [*map(self._time, self.horizons)]
        between = self._cohort.steps(max(horizons)) if None in self._columns[name] else []
        times = np.array(sorted({*horizons, *between}))
        wald = is_wald(self.method)
        found = [share_estimate(*self._auc(name, at), self.confidence_level, wald) for at in times]
        marks = {"is_horizon": np.isin(times, horizons)}
        return Columns({"time": times} | _numbers(found) | marks)

    def curve(self, score: str | None = None, horizon: Any = None) -> SurvivalCurve:
        """The ROC curve, with `fpr`, `tpr`, `at`, `best` and `plot`. It is built on each call.

        Args:
            score, horizon: Which score, and by what time.

        >>> import rocwise as rw
        >>> found = rw.survival_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 1, 4, 5, 2], horizons=4)
        >>> found.curve("score", 4).fpr
        array([0. , 0. , 0.5, 0.5, 1. ])
        """
        time = self._time(horizon)
        column = self._column(self._name(score), time)
        tally = CensoredTally.of(Horizon(self._cohort, time), column.scores, column.direction)
        given = self.horizons[0] if horizon is None else horizon
        return SurvivalCurve(tally, self.pos_label, self.n_omitted, given)

    def pair(
        self,
        first: str,
        second: str,
        horizon: Any = None,
        *,
        alternative: Alternative = "two-sided",
        confidence_level: float | None = None,
        method: Method | None = None,
    ) -> Difference:
        """The AUC of `first` less that of `second`, with an interval and a test on the same rows.

        Its `holm_pvalue` is adjusted over all pairs of scores at this horizon.

        Args:
            first, second, horizon: Which scores, and by what time.
            alternative: "two-sided"; "greater", that the AUC of `first` is higher; or "less".
            confidence_level: The level of the interval. By default, the result's own.
            method: "wald" is the z test. The default is a t test whose limits move towards those
                that the two AUCs' own intervals give (MOVER), where few rows are misranked.

        References:
            Blanche, Dartigues and Jacqmin-Gadda (2013), Statistics in Medicine 32, 5381.
            Zou and Donner (2008), Statistics in Medicine 27, 1693, for MOVER.

        >>> import rocwise as rw
        >>> scores = {"old": [9, 1, 4, 5, 2], "new": [9, 1, 6, 5, 2]}
        >>> found = rw.survival_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], scores, horizons=4)
        >>> round(found.pair("new", "old", 4).value, 3)
        0.286
        """
        wald = is_wald(method or self.method)
        found = self._comparison(horizon, wald).pair(
            first, second, alternative=alternative, confidence_level=confidence_level
        )
        return replace(found, method="wald" if wald else PAIRED_NAME)

    def pairs(self, horizon: Any = None, *, reference: str | None = None) -> Columns:
        """Every pair, with the fields of a `Difference`: a score less each one given after it.

        Args:
            horizon: By what time.
            reference: Compare each other score with this one only, and adjust over those pairs.

        >>> import rocwise as rw
        >>> scores = {"old": [9, 1, 4, 5, 2], "new": [9, 1, 6, 5, 2]}
        >>> found = rw.survival_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], scores, horizons=4)
        >>> found.pairs(4).value.round(3)
        array([-0.286])
        """
        found = self._comparison(horizon, is_wald(self.method))
        return (found if reference is None else found.against(reference)).pairs

    @cached_property
    def aucs(self) -> Columns:
        """Each score's AUC at each horizon: score, horizon, auc, low, high and se."""
        keys = [(name, horizon) for name in self.names for horizon in self.horizons]
        found = [self.auc(*key) for key in keys]
        names, horizons = (np.fromiter(own, object, len(keys)) for own in zip(*keys, strict=True))
        return Columns({"score": names, "horizon": horizons} | _numbers(found))

    @cached_property
    def counts(self) -> Columns:
        """The rows at each horizon: those with the event by then (cases), with a competing one,
        still followed without either (event_free) and censored; and the event's cumulative
        incidence, which is Kaplan and Meier's or Aalen and Johansen's.
        """
        rows = []
        for horizon in self.horizons:
            at = Horizon(self._cohort, self._time(horizon))
            incidence = at.totals[0] / sum(at.totals)
            rows.append((at.n_cases, at.n_competing, at.n_survivors, at.n_censored, incidence))
        names = ("cases", "competing", "event_free", "censored", "incidence")
        columns = dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))
        return Columns({"horizon": np.fromiter(self.horizons, object, len(rows))} | columns)

    @property
    def median_follow_up(self) -> float:
        """The time by which half would be censored if no event came first: the reverse Kaplan-Meier
        estimate, in days if the times were durations. NaN if that is never reached.
        """
        return self._cohort.median_follow_up

    def _auc(self, name: str, time: float) -> tuple[float, Variance]:
        if (name, time) not in self._aucs:
            column, at = self._column(name, time), Horizon(self._cohort, time)
            auc, effects = at.auc(column.slots, column.n_levels)
            self._aucs[name, time] = auc, at.variance(effects)
        return self._aucs[name, time]

    def _name(self, score: Any) -> str:
        if score is None and len(self.names) == 1:
            return self.names[0]
        return check_named(score, self._columns)

    def _time(self, horizon: Any) -> float:
        if horizon is None and len(self.horizons) > 1:
            raise InputError("There are {n:,} horizons. Say which is meant.", n=len(self.horizons))
        given = self.horizons[0] if horizon is None else horizon
        time = check_time("horizon", given, self.are_durations)
        _check_reach(self._cohort, time)
        return time

    def _column(self, name: str, time: float) -> Ranked:
        columns = self._columns[name]
        if (found := columns.get(None, columns.get(time))) is None:
            raise InputError(
                "{name!r} has a column for each horizon, and none for {time}. Use one of {known}.",
                name=name, time=spelt(time), known=Listed([*map(str, self.horizons[:_LISTED])]),
            )  # fmt: skip
        return found

    def _comparison(self, horizon: Any, wald: bool) -> Comparison:
        if len(self.names) < 2:
            raise InputError("{@scores} holds one score. Pass two or more to compare.")
        time = self._time(horizon)
        if (found := self._compared.get(time)) is None:
            columns = {name: self._column(name, time)[1:3] for name in self.names}
            found = compared_at(Horizon(self._cohort, time), columns, self.confidence_level)
            self._compared.clear()
            self._compared[time] = found
        return with_wald_limits(found) if wald else found

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_compared": {}}

    def __repr__(self) -> str:
        how = "Wald" if is_wald(self.method) else DEFAULT_NAME
        omitted = f" ({self.n_omitted:,} rows omitted)" if self.n_omitted else ""
        level = f"{100 * self.confidence_level:g}%"
        return f"AUC by horizon, with {level} CI, {how}{omitted}:\n{self.aucs}"


def survival_roc(
    time: ColumnLike,
    status: ColumnLike,
    scores: Mapping[str, Any] | Any,
    *,
    horizons: Any,
    pos_label: Any = None,
    competing: Any = None,
    censored: Any = None,
    direction: Direction | Mapping[str, Direction] = "higher",
    nan_policy: NanPolicy = "raise",
    confidence_level: float = 0.95,
    method: Method = "logit-wilson",
) -> SurvivalRoc:
    """Time-dependent ROC analysis: how well scores tell who will have the event by each horizon.

    A case has the event by the horizon. A control is still free of it after that, or has had a
    competing event. A row that was censored by then is neither, and later rows stand in for it:
    each is weighted by the inverse of the Kaplan-Meier probability of being uncensored (IPCW). That
    assumes that censoring depends on neither the score nor the risk. Variances are those of the
    influence function, which allows for estimating the weights.

    Args:
        time: From the start of follow-up to the event or the last contact: numbers, or durations.
        status: What ended each row's follow-up. Booleans and 0/1 need no `pos_label`.
        scores: One column, which is then named "score"; or several, as a mapping or a data frame.
            A score that differs by horizon, such as a predicted risk, is given in the mapping as a
            matrix or frame with a column for each of `horizons`, or as a mapping by horizon.
        horizons: A time or several, each from the first event to before the last follow-up.
        pos_label: The status that is the event, or a list of them.
        competing: The statuses, if any, of events that rule this one out.
        censored: The statuses that mean censoring. By default, the only one that is left.
        direction: Whether "higher" or "lower" scores point to the event. One for all scores, or a
            mapping by name, in which the default is "higher".
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        method: "logit-wilson" takes the outer limits of a logit interval and a Wilson score
            interval, and keeps its coverage from 15 events. "wald" is estimate ± z·SE, as R's
            riskRegression and timeROC print it.

    References:
        Uno, Cai, Tian and Wei (2007), Journal of the American Statistical Association 102, 527.
        Blanche, Dartigues and Jacqmin-Gadda (2013), Statistics in Medicine 32, 5381.

    >>> months, died = [1, 2, 3, 5, 6], [1, 0, 1, 0, 1]
    >>> found = survival_roc(months, died, {"crp": [9, 1, 4, 5, 2]}, horizons=[2, 4])
    >>> found.aucs.auc.round(3)
    array([1.   , 0.714])
    """
    level = check_share("confidence_level", confidence_level)
    method = "wald" if is_wald(method) else "logit-wilson"
    named = named_columns(scores, "scores") if has_names(scores) else {"score": scores}
    if not named:
        raise InputError("{@scores} is empty. Pass a column of scores.")
    directions = dict(zip(named, check_directions(direction, list(named)), strict=True))
    split = {name: split_score(name, given) for name, given in named.items()}
    columns = {
        (f"scores[{name!r}]" if has_names(scores) else "scores") + key: column
        for name, own in split.items()
        for key, column in zip(suffixes(own), own.values(), strict=True)
    }
    labels = {"pos_label": pos_label, "competing": competing, "censored": censored}
    rows = check_follow_up(time, status, columns, nan_policy, **labels)
    times = check_horizons(horizons, rows.are_durations)
    cohort, order = Cohort.of(rows.times, rows.is_event, rows.is_censored)
    for each in times:
        _check_reach(cohort, each)
    checked = iter(rows.scores)
    ranked = {
        name: {
            key: _ranked(take(next(checked), order), directions[name])
            for key in horizons_of(name, own, list(times), rows.are_durations)
        }
        for name, own in split.items()
    }
    return SurvivalRoc(
        names=tuple(named), horizons=tuple(times.values()), method=method, confidence_level=level,
        pos_label=rows.pos_label, n_omitted=rows.n_omitted,
        _cohort=cohort, _columns=ranked, are_durations=rows.are_durations,
    )  # fmt: skip


def _numbers(found: list[AucEstimate]) -> dict[str, Array]:
    numbers = np.array([(each.value, each.low, each.high, each.se) for each in found]).T
    return dict(zip(("auc", "low", "high", "se"), numbers, strict=True))


def _ranked(scores: Array, direction: Direction) -> Ranked:
    ranking = rank(scores, direction)
    slots = ranking.scatter(ranking.level)
    slots <<= 1
    return Ranked(scores, slots, ranking.n_levels, direction)


def _check_reach(cohort: Cohort, time: float) -> None:
    """Refuse a horizon with no case, or with no row still followed."""
    limit = as_one_of(cohort.times, time)
    if limit >= (last := cohort.times[-1]):
        raise InputError(
            "The horizon {time} is at or beyond the last follow-up, {last}, so no row is known to "
            "be free of the event after it. Choose a horizon under {last}, in the unit of the "
            "times.",
            time=spelt(time), last=spelt(last),
        )  # fmt: skip
    if limit < (first := cohort.times[cohort.ended[cohort.is_case.argmax()]]):
        raise InputError(
            "No row has the event by the horizon {time}: the first has it at {first}. Choose a "
            "later horizon, in the unit of the times.",
            time=spelt(time), first=spelt(first),
        )  # fmt: skip
