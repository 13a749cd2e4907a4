"""From readings to means, differences and the overall test."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import combinations
from typing import Any, Literal, get_args

import numpy as np

from rocwise.checks import check_choice, check_share
from rocwise.engine.arrays import ColumnLike, Direction, NanPolicy
from rocwise.engine.design import Variance
from rocwise.engine.inputs.matrix import has_names, named_columns
from rocwise.errors import InputError
from rocwise.stats.auc.interval import auc_estimate
from rocwise.stats.columns import Columns
from rocwise.stats.compare.contrasts import with_holm
from rocwise.stats.compare.difference import ComparisonReason, Difference, OverallTest
from rocwise.stats.compare.scores import check_directions
from rocwise.stats.curve import RocCurve
from rocwise.stats.distributions import critical_value, two_sided
from rocwise.stats.estimate import Estimate, Reason, VarianceReason
from rocwise.stats.readers.design import Crossed, cross
from rocwise.stats.readers.study import Differences, ReaderReason, ReaderStudy
from rocwise.stats.readers.variance import Error, Ranked, Statistic, common_error, error_of

Method = Literal["logit-wilson", "logit", "delong"]

PLAIN, MATCHED = "Obuchowski-Rockette", "Obuchowski-Rockette at equal calls"
WIDENED = f"widened {PLAIN}"
_METHODS = {"logit-wilson": f"logit-Wilson {PLAIN}", "logit": f"logit {PLAIN}", "delong": PLAIN}
# A model that misranks fewer cases than this is less sure than its variance shows.
_FEW_MISRANKED = 3


def reader_study(
    y_true: ColumnLike,
    rating: ColumnLike | Mapping[Any, ColumnLike] | Any,
    *,
    reader: ColumnLike,
    case: ColumnLike,
    modality: ColumnLike | None = None,
    model: Any = None,
    pos_label: Any = None,
    direction: Direction | Mapping[Any, Direction] = "higher",
    nan_policy: NanPolicy = "raise",
    confidence_level: float = 0.95,
    method: Method = "logit-wilson",
) -> ReaderStudy:
    """Analyse a study in which every reader rated every case in every modality.

    The readers and the cases are both taken as random samples. The variance is Obuchowski and
    Rockette's, from DeLong's covariances, with Hillis's degrees of freedom. The readers'
    modalities share one error term. A model is compared by the same test, with its scores
    standing for every reader's.

    Args:
        y_true: Two labels, in a row for each reading. Booleans, 0/1 and -1/1 need no `pos_label`.
        rating: Numbers, of which only the order within a reader matters; or yes or no, as two
            values. Columns by name, as a mapping or a data frame, are each a modality. One that
            is the same for every reader of a case is a model.
        reader, case: Who read, and what. There may be up to 2,000 readers.
        modality: How it was read, if there are several ways in one column; up to 50.
        model: The one of `reader`'s names that is a model, and not a person.
        pos_label: The label of the positive class.
        direction: Whether "higher" or "lower" ratings point to the positive class; or a mapping
            by the name of the column, in which the default is "higher".
        nan_policy: "omit" leaves out the rows with a missing value. What remains must be crossed.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        method: The limits of each mean. "logit-wilson" keeps its coverage near 1, "logit" is on
            that scale alone, and "delong" is the mean ± t·SE, as MRMCaov prints it. A difference's
            limits are always symmetric. Except under "delong", they and the test are widened if a
            model misranks fewer than three cases' worth; `se` and `df` are not.

    References:
        Obuchowski and Rockette (1995), Communications in Statistics: Simulation and Computation
        24, 285.
        Hillis (2007), Statistics in Medicine 26, 596.
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.

    >>> y, case = [1, 1, 0, 0] * 4, [1, 2, 3, 4] * 4
    >>> rating = [5, 3, 4, 1, 2, 4, 3, 5, 5, 3, 2, 1, 5, 4, 2, 1]
    >>> reader, modality = list("aaaabbbb") * 2, ["old"] * 8 + ["new"] * 8
    >>> study = reader_study(y, rating, reader=reader, case=case, modality=modality)
    >>> study.auc("old").value, study.pair("new", "old").value
    (0.5, 0.5)
    """
    level = check_share("confidence_level", confidence_level)
    check_choice("method", method, get_args(Method))
    ratings = named_columns(rating, "rating") if has_names(rating) else {"readers": rating}
    if not ratings:
        raise InputError("{@rating} has no columns. Pass one for each modality.")
    keys = {"reader": reader, "case": case, "modality": modality}
    directions = check_directions(direction, list(ratings))
    crossed = cross(y_true, ratings, directions, keys, model, pos_label, nan_policy)
    return _Analysis(crossed, level, method).study()


class _Analysis:
    """Works everything out once, so that the result need not keep the readings."""

    def __init__(self, crossed: Crossed, level: float, method: Method) -> None:
        self.crossed, self.level, self.method = crossed, level, method
        self.names = [each.name for each in crossed.modalities]
        self.arms = [
            Ranked(own, crossed.positive, len(crossed.readers)) for own in crossed.modalities
        ]
        self.sizes = self.arms[0].tallies[0].class_sizes
        people = [arm for arm in self.arms if not arm.is_model]
        self.is_mixed = len({arm.is_calls for arm in people}) > 1
        # The modalities that share an error term.
        self.family = [] if self.is_mixed or len(people) < 2 else people
        self.common = {
            statistic: common_error([arm.readings(statistic) for arm in self.family])
            for statistic in (_statistics(*self.family) if self.family else ())
        }

    def study(self) -> ReaderStudy:
        curves = {
            name: {
                reader: RocCurve(tally, self.crossed.pos_label, 0)
                for reader, tally in zip(
                    [name] if arm.is_model else self.crossed.readers, arm.tallies, strict=True
                )
            }
            for name, arm in zip(self.names, self.arms, strict=True)
        }
        means = {
            (statistic, at): self._mean(arm, statistic)
            for at, arm in enumerate(self.arms)
            for statistic in _statistics(arm)
        }
        pairs = self._pairs()
        return ReaderStudy(
            modalities=self._modalities([means["auc", at] for at in range(len(self.arms))]),
            readers=self._readers(curves), curves=curves, overall=self._overall(pairs),
            n_readers=len(self.crossed.readers), n_positive=self.sizes[0], n_negative=self.sizes[1],
            n_omitted=self.crossed.n_omitted, confidence_level=self.level, _means=means,
            _pairs=pairs,
        )  # fmt: skip

    def _mean(self, arm: Ranked, statistic: Statistic) -> Estimate:
        if arm.is_model and statistic == "auc":
            return RocCurve(arm.tallies[0], None, 0).auc_ci(self.level, method=self.method)
        readings = arm.readings(statistic)
        value, error = float(readings.values.mean()), error_of([readings])
        m, n = self.sizes
        sizes = {"auc": (m, n), "sensitivity": (m, m), "specificity": (n, n)}[statistic]
        variance = Variance(error.variance, 0.0, 0.0, *sizes, error.df)
        found = auc_estimate(value, variance, self.level, self.method)
        why = VarianceReason.ONE_ROW if found.reason else None
        found = replace(found, method=_METHODS[self.method], reason=why)
        own = {field.name: getattr(found, field.name) for field in fields(Estimate)}
        return found if statistic == "auc" else Estimate(**own)

    def _pairs(self) -> Differences:
        found: Differences = {}
        for statistic in get_args(Statistic):
            own = {
                (statistic, a, b): self._pair(a, b, statistic)
                for a, b in combinations(range(len(self.arms)), 2)
                if statistic in _statistics(self.arms[a], self.arms[b])
            }
            found |= zip(own, with_holm(own.values()), strict=True)
        return found

    def _pair(self, a: int, b: int, statistic: Statistic) -> Difference:
        arms = self.arms[a], self.arms[b]
        is_matched = arms[0].is_calls != arms[1].is_calls
        first, second = (
            arm.cut_as(other, statistic)
            if is_matched and other.is_calls
            else arm.readings(statistic)
            for arm, other in (arms, arms[::-1])
        )
        if all(arm in self.family for arm in arms):
            error = Error(2 * self.common[statistic].variance, self.common[statistic].df)
        else:
            error = error_of([first.less(second)])
        value, se = float(np.mean(first.values - second.values)), math.sqrt(error.variance)
        unseen = 0.0 if is_matched else sum(map(self._unseen, arms))
        spread = math.sqrt(error.variance + unseen) if se > 0 else math.nan
        t, reach = value / spread, float(critical_value(self.level, error.df)) * spread
        method = MATCHED if is_matched else WIDENED if unseen else PLAIN
        return Difference(
            first=self.names[a], second=self.names[b], value=value, se=se, statistic=t, df=error.df,
            low=float(np.maximum(value - reach, -1)), high=float(np.minimum(value + reach, 1)),
            pvalue=two_sided(t, error.df), holm_pvalue=math.nan, method=method,
            confidence_level=self.level, reason=_why_untested(error),
        )  # fmt: skip

    def _unseen(self, arm: Ranked) -> float:
        """What a nearly perfect model adds to a difference's variance.

        A sample that happens to lack its hard cases makes it look both better and surer, and no
        other reader makes up for that. Its own interval allows for them, so some of that allowance
        is taken over, and more as fewer are misranked. Simulation chose the share: up to a third.
        """
        tally = arm.tallies[0]
        share = (1 - min(self.sizes) * (1 - tally.auc) / _FEW_MISRANKED) / 3
        if not arm.is_model or arm.is_calls or self.method == "delong" or share <= 0:
            return 0.0
        own = RocCurve(tally, None, 0).auc_ci()
        implied = (own.value - own.low) / float(critical_value(own.confidence_level))
        return share * max(0.0, implied**2 - own.se**2)

    def _overall(self, pairs: Differences) -> OverallTest:
        from scipy.special import chdtrc, fdtrc

        if len(self.arms) == 2:
            pair = pairs["auc", 0, 1]
            df, f, free, why = 1, pair.statistic**2, pair.df, pair.reason
        elif self.family:
            means = [arm.readings("auc").values.mean() for arm in self.family]
            error = self.common["auc"]
            df, free, why = len(means) - 1, error.df, _why_untested(error)
            f = math.nan if why else float(np.var(means, ddof=1)) / error.variance
        else:
            why = ReaderReason.MIXED_SCALES if self.is_mixed else ReaderReason.ONE_MODALITY
            return OverallTest(df=0, reason=why, method=PLAIN)
        pvalue = chdtrc(df, df * f) if math.isinf(free) else fdtrc(df, free, f)
        return OverallTest(
            statistic=df * f, df=df, pvalue=float(pvalue), denominator_df=free, f=f, reason=why,
            method=PLAIN,
        )  # fmt: skip

    def _modalities(self, aucs: list[Estimate]) -> Columns:
        return Columns(
            {
                "modality": _labels(self.names),
                "column": _labels(each.column for each in self.crossed.modalities),
                **_auc_columns(aucs),
                "df": np.array([error_of([arm.readings("auc")]).df for arm in self.arms]),
                "is_model": np.array([arm.is_model for arm in self.arms]),
                "is_calls": np.array([arm.is_calls for arm in self.arms]),
            }
        )

    def _readers(self, curves: dict[Any, dict[Any, RocCurve]]) -> Columns:
        people = [
            (n, arm) for n, arm in zip(self.names, self.arms, strict=True) if not arm.is_model
        ]
        readers = self.crossed.readers
        aucs = [
            curve.auc_ci(self.level, method=self.method)
            for name, _ in people
            for curve in curves[name].values()
        ]
        lacking = np.full(len(readers), np.nan)
        rates = {
            rate: np.ravel(
                [arm.readings(rate).values if arm.is_calls else lacking for _, arm in people]
            )
            for rate in get_args(Statistic)[1:]
        }
        keys = {
            "modality": _labels(name for name, _ in people for _ in readers),
            "reader": _labels(readers * len(people)),
        }
        return Columns(keys | _auc_columns(aucs) | rates)


def _statistics(*arms: Ranked) -> tuple[Statistic, ...]:
    return get_args(Statistic) if any(arm.is_calls for arm in arms) else ("auc",)


def _why_untested(error: Error) -> Reason | None:
    if math.isnan(error.variance):
        return VarianceReason.ONE_ROW
    return None if error.variance else ComparisonReason.ZERO_VARIANCE


def _labels(names: Iterable[Any]) -> Any:
    return np.fromiter(names, object)


def _auc_columns(aucs: Sequence[Estimate]) -> dict[str, Any]:
    names = {"auc": "value", "low": "low", "high": "high", "se": "se"}
    return {name: np.array([getattr(each, own) for each in aucs]) for name, own in names.items()}
