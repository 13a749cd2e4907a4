"""The result of comparing scores, and the questions that it can be asked."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from rocwise.checks import check_choice, check_share, is_number, refusal
from rocwise.engine.arrays import Array, FloatArray, IntArray
from rocwise.engine.design import Variance
from rocwise.engine.placements import auc_variance
from rocwise.errors import InputError
from rocwise.message import Listed, Message
from rocwise.stats.bootstrap.intervals import check_resamples, check_seed
from rocwise.stats.bootstrap.measures import ERROR_RATES
from rocwise.stats.columns import Columns
from rocwise.stats.compare.contrasts import Contrasts, ResampledContrasts, holm, overall_test
from rocwise.stats.compare.difference import Alternative, ComparisonReason, Difference, OverallTest
from rocwise.stats.compare.mover import MoverContrasts, TemperedContrasts
from rocwise.stats.compare.venkatraman import CurveTest, Pairing, curve_test
from rocwise.stats.curve import RocCurve
from rocwise.stats.distributions import upper_tail
from rocwise.stats.estimate import Reason
from rocwise.stats.result import MethodName, Result

_LISTED = 10
_PAIRS_PER_BLOCK = 4096
_DEFAULT = "tempered MOVER"
_FROM_OWN_INTERVALS = {_DEFAULT: TemperedContrasts, "MOVER": MoverContrasts}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Result):
    """Scores side by side, made by `compare` or `compare_independent`.

    Attributes:
        curves: Each score's curve, by name.
        statistic: What is compared, such as "AUC".
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        reference: After `against`, the score that each of the others is compared with.

    >>> import rocwise as rw
    >>> scores = {"old": [6, 4, 2, 5, 3, 1], "new": [6, 5, 3, 4, 2, 1]}
    >>> found = rw.compare([1, 1, 1, 0, 0, 0], scores, method="delong")
    >>> found.names, round(found.values["new"], 3)
    (('old', 'new'), 0.889)
    """

    curves: dict[str, RocCurve]
    statistic: str
    confidence_level: float
    _contrasts: Contrasts
    # None is the default, and MOVER for non-inferiority.
    _method: str | None
    _pairing: Pairing | None
    # Why a variance is NaN, if one is.
    _no_variance: Reason
    reference: str | None = None
    _DERIVED = "names values method n_omitted pairs overall"

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The scores' names, in the order given."""
        return tuple(self.curves)

    @property
    def method(self) -> MethodName:
        """How the intervals and tests are made."""
        return self._named(self._method or _DEFAULT)

    @cached_property
    def delong(self) -> "Comparison | None":
        """The same AUCs compared by DeLong's test, as pROC prints it. None for a bootstrap."""
        if isinstance(self._contrasts, ResampledContrasts):
            return None
        return replace(self, _method="DeLong")

    def _named(self, method: str) -> str:
        return f"{'independent' if self._pairing is None else 'paired'} {method}"

    @property
    def values(self) -> dict[str, float]:
        """Each score's statistic."""
        return dict(zip(self.names, self._contrasts.values.tolist(), strict=True))

    @property
    def n_omitted(self) -> int:
        """Rows left out under `nan_policy="omit"`. Paired scores lose the same rows."""
        counts = [curve.n_omitted for curve in self.curves.values()]
        return sum(counts) if self._pairing is None else counts[0]

    def against(self, reference: str) -> "Comparison":
        """The same comparison, with `pairs` and Holm's adjustment over one score's pairs only.

        Args:
            reference: The score that each of the others is compared with. Choose it beforehand.

        >>> import rocwise as rw
        >>> scores = {"old": [6, 4, 2, 5, 3, 1], "a": [6, 5, 3, 4, 2, 1], "b": [6, 5, 4, 3, 2, 1]}
        >>> pairs = rw.compare([1, 1, 1, 0, 0, 0], scores).against("old").pairs
        >>> pairs.first.tolist(), pairs.second.tolist()
        (['a', 'b'], ['old', 'old'])
        """
        self._position(reference)
        return replace(self, reference=reference)

    def pair(
        self,
        first: str,
        second: str,
        *,
        alternative: Alternative = "two-sided",
        confidence_level: float | None = None,
    ) -> Difference:
        """`first` less `second`, with its interval and test by the comparison's method.

        Args:
            first, second: The names of two scores.
            alternative: "two-sided"; "greater", that the statistic of `first` is higher; or "less".
            confidence_level: The level of the interval. By default, the comparison's.

        >>> import rocwise as rw
        >>> scores = {"old": [6, 4, 2, 5, 3, 1], "new": [6, 5, 3, 4, 2, 1]}
        >>> found = rw.compare([1, 1, 1, 0, 0, 0], scores, method="delong")
        >>> found.pair("new", "old")  # 8/9 - 6/9
        new - old: 0.222 (95% CI -0.086 to 0.530, paired DeLong), p = 0.16
        """
        check_choice("alternative", alternative, ("two-sided", "greater", "less"))
        return self._difference(first, second, alternative, None, confidence_level)

    def non_inferiority(
        self, first: str, second: str, *, margin: float, confidence_level: float | None = None
    ) -> Difference:
        """Test whether `first` falls short of `second` by less than `margin`, if at all.

        It is `non_inferior` when the two-sided interval lies above `-margin`, or for an error rate
        below `margin`. At 95% that is a one-sided p-value under 0.025. For the AUC the interval is
        by default MOVER's in full: a one-sided verdict needs each limit to hold by itself.

        Args:
            first, second: The names of the candidate and of the baseline.
            margin: The loss that can be accepted, such as 0.02.
            confidence_level: The level of the interval. By default, the comparison's.

        References:
            Zou and Donner (2008), Statistics in Medicine 27, 1693, for MOVER.

        >>> import rocwise as rw
        >>> scores = {"old": [6, 4, 2, 5, 3, 1], "new": [6, 5, 3, 4, 2, 1]}
        >>> found = rw.compare([1, 1, 1, 0, 0, 0], scores, method="delong")
        >>> found.non_inferiority("new", "old", margin=0.1).non_inferior  # -0.086 > -0.1
        True
        """
        if not is_number(margin) or not 0 <= margin < 1:
            advice = Message("Pass the loss that you can accept, as in 0.02.")
            raise refusal("margin", margin, advice)
        better: Alternative = "less" if self.statistic.startswith(ERROR_RATES) else "greater"
        return self._difference(first, second, better, float(margin), confidence_level)

    @cached_property
    def pairs(self) -> Columns:
        """Every pair, with the fields of a `Difference`: a score less each one given after it.

        With a `reference`, each other score less that one.
        """
        first, second = pairs = self._tested_pairs
        names = np.fromiter(self.names, object, len(self.names))
        blocks = [
            self._tests(self._method or _DEFAULT, some, "two-sided", 0.0, self.confidence_level)
            for some in np.hsplit(pairs, range(_PAIRS_PER_BLOCK, len(first), _PAIRS_PER_BLOCK))
        ]
        found = {name: np.concatenate([each[name] for each in blocks]) for name in blocks[0]}
        last = {name: found.pop(name) for name in ("reason", "pvalue_is_bound")}
        adjusted = {"holm_pvalue": holm(found["pvalue"])} | last
        return Columns({"first": names[first], "second": names[second]} | found | adjusted)

    @property
    def _tested_pairs(self) -> IntArray:
        if self.reference is None:
            return np.array(np.triu_indices(len(self.names), 1))
        at = self._position(self.reference)
        return np.array([(other, at) for other in range(len(self.names)) if other != at]).T

    @cached_property
    def overall(self) -> OverallTest:
        """The test that all the scores are equally good. That of two is the pair's own."""
        if np.isnan(self._contrasts.spread).any():
            return OverallTest(df=len(self.names) - 1, reason=self._no_variance)
        if len(self.names) == 2 and (pair := self.pair(*self.names)).reason is None:
            return overall_test(pair.statistic**2, 1, 1.0, pair.df)
        return self._contrasts.overall()

    def venkatraman(
        self,
        first: str,
        second: str,
        *,
        n_permutations: int = 2000,
        rng: Any = 0,
        method: str | None = None,
    ) -> CurveTest:
        """Test whether two whole curves differ anywhere, as crossing curves of equal AUC do.

        The statistic adds up the gaps between the two curves' errors, and permutations give its
        p-value.

        Args:
            first, second: The names of two scores.
            n_permutations: From 20 to 1,000,000.
            rng: A seed, a NumPy generator, or None for fresh entropy.
            method: The design fixes it, so only the result's own `method` is taken.

        References:
            Venkatraman and Begg (1996), Biometrika 83, 835, for paired scores.
            Venkatraman (2000), Biometrics 56, 1134, for separate samples.

        >>> import rocwise as rw
        >>> scores = {"old": [6, 4, 2, 5, 3, 1], "new": [6, 5, 3, 4, 2, 1]}
        >>> found = rw.compare([1, 1, 1, 0, 0, 0], scores, method="delong")
        >>> found.venkatraman("new", "old").method
        'paired Venkatraman'
        """
        if not self.curves:
            raise InputError("A mean of AUCs has no curve to compare. Use pair.")
        check_choice("method", method, (self._named("Venkatraman"), None))
        scores = self._positions(first, second)
        tallies = [self.curves[name].tally for name in (first, second)]
        count, seed = check_resamples("n_permutations", n_permutations), check_seed(rng)
        return curve_test(tallies, self._pairing, scores, count, seed)

    def _position(self, name: str) -> int:
        return self.names.index(check_named(name, self.names))

    def _positions(self, first: str, second: str) -> tuple[int, int]:
        found = self._position(first), self._position(second)
        if first == second:
            raise InputError("Both scores are {name!r}. Name two different ones.", name=first)
        return found

    def _difference(
        self,
        first: str,
        second: str,
        alternative: Alternative,
        margin: float | None,
        level: float | None,
    ) -> Difference:
        a, b = self._positions(first, second)
        level = self.confidence_level if level is None else check_share("confidence_level", level)
        method = self._method or (_DEFAULT if margin is None else "MOVER")
        null = margin if margin and alternative == "less" else -(margin or 0.0)
        columns = self._tests(method, np.array([[a], [b]]), alternative, null, level)
        found = {name: column.item() for name, column in columns.items()}
        if len(self.names) == 2 and alternative == "two-sided":
            adjusted = found["pvalue"]
        elif self.reference is not None:
            others = dict(zip(self.pairs.first, self.pairs.holm_pvalue.tolist(), strict=True))
            is_tested = self.reference in (first, second)
            adjusted = others.get(first, others.get(second)) if is_tested else np.nan
        else:
            early, late = sorted((a, b))
            place = early * (2 * len(self.names) - early - 3) // 2 + late - 1
            adjusted = float(self.pairs.holm_pvalue[place])
        return Difference(
            first=first, second=second, holm_pvalue=adjusted, method=self._named(method),
            confidence_level=level, alternative=alternative, margin=margin,
            same_ranking=self._pairing is not None and bool(self._pairing.alike(a, b)), **found,
        )  # fmt: skip

    @cached_property
    def _variances(self) -> Variance:
        """Each AUC's own, as arrays."""
        found = [auc_variance(curve.tally) for curve in self.curves.values()]
        return Variance(*np.array(found, np.float64).T)

    def _tests(
        self, method: str, pairs: IntArray, alternative: Alternative, null: float, level: float
    ) -> dict[str, Array]:
        contrasts, (first, second) = self._contrasts, pairs
        if method in _FROM_OWN_INTERVALS:
            contrasts = _FROM_OWN_INTERVALS[method].of(contrasts, self._variances)
        value = contrasts.values[first] - contrasts.values[second]
        se, df = np.sqrt(contrasts.spread[first, second]), contrasts.degrees(first, second)
        low, high, statistic, pvalue = np.full((4, len(first)), np.nan)
        reason = np.full(len(first), None)
        varies = se > 0
        tested = first[varies], second[varies]
        low[varies], high[varies] = contrasts.limits(*tested, level)
        statistic[varies] = deviates = contrasts.deviates(*tested, null, level)
        pvalue[varies] = _pvalues(deviates, df[varies], alternative)
        is_bound = np.zeros(len(first), np.bool_)
        is_bound[varies] = contrasts.is_bound(*tested, null) & (pvalue[varies] < 0.5)
        if not varies.all():
            level_with = (se == 0) & (value == 0)
            same = level_with & (self._pairing is not None and self._pairing.alike(first, second))
            low[same] = high[same] = 0
            # No difference is no evidence of one. Anything more needs a variance.
            certain = level_with if alternative == "two-sided" else same & (null == 0)
            statistic[certain], pvalue[certain] = 0, 1
            for cause, rows in (
                (self._no_variance, np.isnan(se)),
                (ComparisonReason.ZERO_VARIANCE, se == 0),
                (ComparisonReason.SAME_RANKING, same),
            ):
                reason[rows] = np.array([cause], object)
        return {
            "value": value, "low": low, "high": high, "se": se,
            "statistic": statistic, "df": df, "pvalue": pvalue, "reason": reason,
            "pvalue_is_bound": is_bound,
        }  # fmt: skip

    def __repr__(self) -> str:
        shown = [f"{name} {value:.3f}" for name, value in list(self.values.items())[:_LISTED]]
        more = f" and {len(self.names) - _LISTED:,} more" if len(self.names) > _LISTED else ""
        omitted = f" ({self.n_omitted:,} rows omitted)" if self.n_omitted else ""
        heading = f"{self.statistic}: {', '.join(shown)}{more}{omitted}"
        if len(self.names) == 2:
            return f"{heading}\n{self.pair(*self.names)}"
        names = ["first", "second", "value", "low", "high", "pvalue", "holm_pvalue"]
        names += [name for name in ("reason", "pvalue_is_bound") if any(self.pairs[name])]
        table = Columns({name: self.pairs[name] for name in names})
        intervals = f"Differences with {100 * self.confidence_level:g}% CI, {self.method}:"
        return f"{heading}\nOverall: {self.overall}\n{intervals}\n{table}"


def check_named(name: str, scores: Collection[str]) -> str:
    """The name, if it is one of the scores'."""
    if not isinstance(name, Hashable) or name not in scores:
        known = [*map(repr, islice(scores, _LISTED)), "..."][: len(scores)]
        raise InputError(
            "No score is named {name!r}. Use one of {known}.", name=name, known=Listed(known)
        )
    return name


def _pvalues(deviates: FloatArray, df: FloatArray, alternative: Alternative) -> FloatArray:
    if alternative == "two-sided":
        return 2 * upper_tail(np.abs(deviates), df)
    return upper_tail(deviates if alternative == "greater" else -deviates, df)
