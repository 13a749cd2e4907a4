"""One cut-off, and everything that can be said of it."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, overload

import numpy as np

from rocwise.checks import check_share
from rocwise.engine.arrays import BoolArray, ColumnLike, Direction, plain
from rocwise.engine.tally import Tally
from rocwise.stats.bootstrap.intervals import check_resamples, check_seed
from rocwise.stats.columns import Columns
from rocwise.stats.cutoffs.criteria import f_score, matthews
from rocwise.stats.cutoffs.cutoff import Cutoff
from rocwise.stats.cutoffs.fourfold import Fourfold
from rocwise.stats.cutoffs.optimism import Choice, Corrected, Stability
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.cutoffs.targets import rate_at_target
from rocwise.stats.distributions import TINY
from rocwise.stats.effective_size import FN, FP, TN, TP
from rocwise.stats.estimate import Estimate
from rocwise.stats.result import Result


@dataclass(frozen=True, kw_only=True, repr=False)
class OperatingPoint(Result):
    """A cut-off, its 2x2 table and its accuracy. Intervals are computed when first read.

    Proportions have Wilson's intervals, and ratios those of the log method. `to_dict` leaves out
    `corrected` and `stability`, which resample. It is all that is needed to ship the cut-off:
    `Cutoff.from_dict` reads it back.

    Attributes:
        threshold: A row is called positive at this score and beyond; None calls no row positive.
        direction: Whether "higher" or "lower" scores point to the positive class.
        inclusive: False for a rule by `>` or `<`, which calls the threshold itself negative.
        tp, fn, fp, tn: The table's counts, or weights.
        rule: How the cut-off was arrived at.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        prevalence: The stated prevalence that PPV, NPV, accuracy, F1 and MCC refer to. None stands
            for the sample's own.
        tally: The running counts that the point was read from.

    References:
        Wilson (1927), Journal of the American Statistical Association 22, 209.
        Katz, Baptista, Azen and Pike (1978), Biometrics 34, 469.

    >>> from rocwise import roc
    >>> point = roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1]).at(threshold=5)
    >>> point.table
      actual  called_positive  called_negative
    positive                2                1
    negative                0                3
    >>> point.sensitivity
    0.667 (95% CI 0.208 to 0.939, Wilson)
    """

    threshold: Any
    direction: Direction
    inclusive: bool = True
    tp: Any
    fn: Any
    fp: Any
    tn: Any
    rule: Rule
    confidence_level: float
    prevalence: float | None
    tally: Tally = field(compare=False)
    _index: int = field(compare=False)
    _choice: Choice | None = field(compare=False)
    _DERIVED = (
        "is_chosen n_ties sensitivity specificity sensitivity_at_target specificity_at_target "
        "ppv npv accuracy lr_positive lr_negative odds_ratio tpr fpr youden f1 mcc alert_rate "
        "condition"
    )

    @property
    def is_chosen(self) -> bool:
        """Whether these data chose the cut-off: it was neither fixed beforehand nor forced."""
        return self.rule.is_chosen and not self.is_forced

    @property
    def is_forced(self) -> bool:
        """Whether a rule had no cut-offs to choose among, as the score has one or two values."""
        return self.rule.is_chosen and len(self.tally.scores) <= 2

    @property
    def condition(self) -> str:
        """When a row is called positive, with every digit that the counts depend on."""
        return self.cutoff.condition

    @property
    def cutoff(self) -> Cutoff:
        """The cut-off alone, which holds none of the data and pickles in a few bytes."""
        return Cutoff(self.threshold, self.direction, self.inclusive)

    @property
    def table(self) -> Columns:
        """The 2x2 table, with a row for each actual class."""
        called, not_called = np.array([self.tp, self.fp]), np.array([self.fn, self.tn])
        actual = np.array(["positive", "negative"])
        return Columns({"actual": actual, "called_positive": called, "called_negative": not_called})

    @cached_property
    def _fourfold(self) -> Fourfold:
        return Fourfold(self.tally, self._index, self.confidence_level)

    @cached_property
    def sensitivity(self) -> Estimate:
        """TP / (TP + FN), at this very cut-off."""
        return self._fourfold.wilson((TP,))

    @cached_property
    def specificity(self) -> Estimate:
        """TN / (TN + FP), at this very cut-off."""
        return self._fourfold.wilson((TN,))

    @cached_property
    def sensitivity_at_target(self) -> Estimate | None:
        """The sensitivity where a target specificity, FPR or precision is truly met.

        Its interval allows for that threshold being unknown. None without such a target, for a
        target of 0 or 1, and where the data allow no interval.
        """
        return rate_at_target(self.tally, self.rule, self._fourfold, TP)

    @cached_property
    def specificity_at_target(self) -> Estimate | None:
        """The specificity where a target sensitivity or precision is truly met.

        Its interval allows for that threshold being unknown. None without such a target, for a
        target of 0 or 1, and where the data allow no interval.
        """
        return rate_at_target(self.tally, self.rule, self._fourfold, TN)

    @cached_property
    def ppv(self) -> Estimate:
        """The positive predictive value, or precision: TP / (TP + FP)."""
        return self._fourfold.predictive_value(TP, FP, self.prevalence)

    @cached_property
    def npv(self) -> Estimate:
        """The negative predictive value: TN / (TN + FN)."""
        return self._fourfold.predictive_value(TN, FN, self.prevalence and 1 - self.prevalence)

    @cached_property
    def accuracy(self) -> Estimate:
        """The share of all rows that are called correctly."""
        return self._fourfold.share_of_all(TP, TN, self.prevalence)

    @cached_property
    def lr_positive(self) -> Estimate:
        """The positive likelihood ratio: sensitivity / (1 - specificity). It can be infinite."""
        return self._fourfold.ratio(TP, FP)

    @cached_property
    def lr_negative(self) -> Estimate:
        """The negative likelihood ratio: (1 - sensitivity) / specificity. It can be infinite."""
        return self._fourfold.ratio(FN, TN)

    @cached_property
    def odds_ratio(self) -> Estimate:
        """The diagnostic odds ratio: TP * TN / (FP * FN). It can be infinite."""
        return self._fourfold.ratio(TP, FP, odds=True)

    @property
    def tpr(self) -> float:
        """Sensitivity, or recall, as a plain number: the point's height on the curve."""
        return float(self.tp / self.tally.positive_total)

    recall = tpr

    @property
    def fpr(self) -> float:
        """The false positive rate, 1 - specificity, as a plain number."""
        return float(self.fp / self.tally.negative_total)

    @property
    def alert_rate(self) -> float:
        """The share of all rows that are called positive, at the stated prevalence if any."""
        return share_called(self.tally, self._index, self.prevalence)

    @property
    def youden(self) -> float:
        """Youden's index: sensitivity + specificity - 1."""
        return self.tpr - self.fpr

    @property
    def f1(self) -> float:
        """The harmonic mean of PPV and sensitivity."""
        return float(f_score(self.tpr, self.fpr, self._prevalence_in_use))

    @property
    def mcc(self) -> float:
        """Matthews correlation coefficient; 0 if every row gets the same call."""
        return float(matthews(self.tpr, self.fpr, self._prevalence_in_use))

    @property
    def _prevalence_in_use(self) -> float:
        m, n = self.tally.positive_total, self.tally.negative_total
        return self.prevalence or float(m / (m + n)) or TINY  # The share can underflow.

    @property
    def n_ties(self) -> int:
        """How many cut-offs are equally good by the rule, this one included."""
        return 1 if self._choice is None else len(self._choice.tied)

    @property
    def ties(self) -> tuple["OperatingPoint", ...]:
        """Every equally good cut-off, the most sensitive first. `best` returns that one."""
        if self._choice is None:
            return (self,)
        options = (self.rule, self.confidence_level, self.prevalence, self._choice)
        return tuple(point_at(self.tally, int(index), *options) for index in self._choice.tied)

    @property
    def corrected(self) -> Corrected | None:
        """The accuracy less its estimated optimism, for a cut-off from `best` or a target of `at`.

        The cut-off is chosen again in each resample. How much better it does there than in the
        whole sample is its optimism, which is taken off. That removes about two thirds of the true
        optimism, so new data tend to give a little less still.
        """
        if self._choice is None or self.is_forced:
            return None
        return self._choice.corrected(self.tpr, 1 - self.fpr, self._prevalence_in_use)

    @property
    def stability(self) -> Stability | None:
        """Where the resamples behind `corrected` put the cut-off. Not a confidence interval."""
        if self._choice is None or self.is_forced:
            return None
        return self._choice.stability(self.confidence_level)

    def resampled(self, n_resamples: int | None = None, *, rng: Any = 0) -> "OperatingPoint":
        """The same point, with another count or seed behind `corrected` and `stability`.

        Args:
            n_resamples: From 20 to 1,000,000. By default 1,000, or 200 above 5,000 rows.
            rng: A seed, a NumPy generator, or None for fresh entropy.

        >>> import rocwise as rw
        >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
        >>> curve.best().resampled(50, rng=1).corrected.n_resamples
        50
        """
        count = None if n_resamples is None else check_resamples("n_resamples", n_resamples)
        seed = check_seed(rng)
        if self._choice is None:
            return self
        return replace(self, _choice=self._choice.repeated(count, seed))

    def at_prevalence(self, prevalence: float) -> "OperatingPoint":
        """The same cut-off, with predictive values for a population of the given prevalence.

        Args:
            prevalence: The positives' share of it. PPV and NPV follow by Bayes's rule.

        >>> import rocwise as rw
        >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
        >>> round(curve.at(3).at_prevalence(0.25).ppv.value, 3)  # 0.25 / (0.25 + 0.75 / 3)
        0.5
        """
        return replace(self, prevalence=check_share("prevalence", prevalence))

    @overload
    def predict(self, scores: float) -> bool: ...
    @overload
    def predict(self, scores: ColumnLike) -> BoolArray: ...
    def predict(self, scores: ColumnLike) -> BoolArray | bool:
        """Apply the cut-off to new scores: True where a row is called positive.

        Args:
            scores: A column, which gives an array; or one score, which gives a bool.

        >>> import rocwise as rw
        >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
        >>> curve.at(5).predict([4.5, 5]), curve.at(5).predict(7)
        (array([False,  True]), True)
        """
        return self.cutoff.predict(scores)

    def __repr__(self) -> str:
        cells = zip(("TP", "FN", "FP", "TN"), (self.tp, self.fn, self.fp, self.tn), strict=True)
        counts = ", ".join(f"{name} {_count(cell)}" for name, cell in cells)
        chosen = "; chosen on these data" if self.is_chosen else ""
        ties = f"; {self.n_ties:,} cut-offs tie" if self.n_ties > 1 else ""
        rates = {
            "sensitivity": self.sensitivity,
            "specificity": self.specificity,
            "sensitivity at the true target": self.sensitivity_at_target,
            "specificity at the true target": self.specificity_at_target,
        }
        lines = [f"{name} {rate}" for name, rate in rates.items() if rate is not None]
        return "\n".join([f"{self.condition} ({self.rule}{chosen}{ties}): {counts}", *lines])


def _count(cell: float) -> str:
    return f"{cell:,.0f}" if cell == math.floor(cell) and cell < 1e18 else f"{cell:.6g}"


def share_called(tally: Tally, index: int, prevalence: float | None) -> float:
    """The alert rate at a point of the curve."""
    tp, fp = tally.tp.item(index), tally.fp.item(index)
    m, n = tally.positive_total, tally.negative_total
    if prevalence is None:
        return float((tp + fp) / (m + n))
    return float(prevalence * (tp / m) + (1 - prevalence) * (fp / n))


def point_at(
    tally: Tally,
    index: int,
    rule: Rule,
    confidence_level: float = 0.95,
    prevalence: float | None = None,
    choice: Choice | None = None,
    threshold: Any = None,
    inclusive: bool = True,
) -> OperatingPoint:
    """The point `tally.tp[index]`, `tally.fp[index]`, at its own score unless another is given.

    Without a `choice` it reads nothing but that point and the totals, so a thinned tally will do.
    """
    tp, fp = tally.tp.item(index), tally.fp.item(index)
    if threshold is None and index:
        threshold = tally.scores[index - 1]
    return OperatingPoint(
        threshold=plain(threshold), direction=tally.direction, inclusive=inclusive,
        tp=tp, fn=tally.positive_total - tp, fp=fp, tn=tally.negative_total - fp,
        rule=rule, confidence_level=confidence_level, prevalence=prevalence,
        tally=tally, _index=index, _choice=choice,
    )  # fmt: skip
