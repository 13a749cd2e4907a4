"""How much a cut-off flatters itself when it is chosen and judged on the same rows."""

import math
import pickle
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, IntArray, plain, union
from rocwise.engine.resampling.resampler import resampler_of
from rocwise.engine.tally import Tally
from rocwise.engine.variance import require_weight_kind
from rocwise.errors import InputError
from rocwise.stats.cutoffs.criteria import follows_prevalence
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.cutoffs.search import SweepFunction, custom_merits, merits_on, tolerance_of
from rocwise.stats.distributions import wilson_limits
from rocwise.stats.effective_size import effective_sizes
from rocwise.stats.result import Result

# The most cut-offs that a resample chooses among.
_MOST_CONTENDERS = 1024
# Standard errors by which a resample can move a rate.
_REACH = 4.0


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Corrected(Result):
    """A chosen cut-off's apparent values, each less its estimated optimism.

    Attributes:
        sensitivity, specificity, youden, accuracy: What new data can be expected to give.
        n_resamples: The resamples in which the cut-off was chosen again.

    References:
        Thiele and Hirschfeld (2021), Journal of Statistical Software 98, 1, on its optimism.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    >>> point = curve.best()
    >>> point.corrected.youden < point.youden
    True
    """

    sensitivity: float
    specificity: float
    youden: float
    accuracy: float
    n_resamples: int

    @property
    def tpr(self) -> float:
        """The sensitivity."""
        return self.sensitivity

    recall = tpr

    @property
    def fpr(self) -> float:
        """The false positive rate, 1 - specificity."""
        return 1 - self.specificity

    def __repr__(self) -> str:
        return (
            f"sensitivity {self.sensitivity:.3f}, specificity {self.specificity:.3f}, "
            f"Youden's index {self.youden:.3f}, accuracy {self.accuracy:.3f} "
            f"(corrected for optimism, {self.n_resamples:,} resamples)"
        )


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Stability(Result):
    """The scores between which a `share` of the resamples put the cut-off.

    An end is None where the resamples called no row positive.

    Attributes:
        low, high: The two scores.
        share: The point's confidence level.
        n_resamples: The resamples in which the cut-off was chosen again.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    >>> curve.best().stability
    3 to 6 in 95% of 1,000 resamples
    """

    low: Any
    high: Any
    share: float
    n_resamples: int

    def __repr__(self) -> str:
        share = f"{100 * self.share:g}% of {self.n_resamples:,} resamples"
        if self.low is self.high is None:
            return f"no row called positive in {share}"
        low, high = ("beyond every score" if end is None else end for end in (self.low, self.high))
        return f"{low!s} to {high!s} in {share}"


class _Rechosen(NamedTuple):
    """The point that each resample chose, in rising order, and the mean optimism of each rate."""

    points: IntArray
    sensitivity: float
    specificity: float


@dataclass(eq=False)
class Choice:
    """A search for a cut-off, which can be repeated on resamples. `tied` is what it found."""

    tally: Tally
    rule: Rule
    tied: IntArray
    function: SweepFunction | None = None
    n_resamples: int | None = None
    seed: int = 0

    def repeated(self, n_resamples: int | None, seed: int) -> "Choice":
        if self.rule.code == "custom" and self.function is None:
            raise InputError(
                "The point lost its criterion when it was pickled. Call best again, with a "
                "function defined at the top of a module."
            )
        return replace(self, n_resamples=n_resamples, seed=seed)

    def corrected(self, tpr: float, specificity: float, prevalence: float) -> Corrected | None:
        if (found := self._rechosen) is None:
            return None
        tpr = min(max(tpr - found.sensitivity, 0.0), 1.0)
        specificity = min(max(specificity - found.specificity, 0.0), 1.0)
        return Corrected(
            sensitivity=tpr,
            specificity=specificity,
            youden=tpr + specificity - 1,
            accuracy=prevalence * tpr + (1 - prevalence) * specificity,
            n_resamples=len(found.points),
        )

    def stability(self, share: float) -> Stability | None:
        if (found := self._rechosen) is None:
            return None
        outside = math.floor(len(found.points) * (1 - share) / 2 + 1e-9)
        ends = [
            plain(self.tally.scores[point - 1]) if point else None
            for point in (found.points[outside], found.points[-1 - outside])
        ]
        low, high = ends if self.tally.direction == "lower" else ends[::-1]
        return Stability(low=low, high=high, share=share, n_resamples=len(found.points))

    @cached_property
    def _rechosen(self) -> _Rechosen | None:
        tally, rule = self.tally, self.rule
        require_weight_kind(tally)
        if tally.rows is None and not tally.is_counted:
            return None  # A merged tally has lost the weighted rows that a resample would draw.
        points = self._contenders()
        stratified = rule.prevalence is not None or not follows_prevalence(rule)
        resampler = resampler_of(tally, points, stratified)
        if min(resampler.units) < 2:
            return None
        found = resampler.map_draws(
            lambda counts: self._choose(points, *resampler.running(counts)),
            # Optimism and its noise both shrink as rows are added, so large samples need fewer.
            self.n_resamples or (1000 if sum(tally.class_sizes) <= 5000 else 200),
            self.seed,
            threaded=self.function is None,
        )
        found = found[found[:, 0] >= 0]
        if len(found) == 0:
            return None
        tpr_gain, fpr_gain = found[:, 1:].mean(axis=0).tolist()
        return _Rechosen(np.sort(found[:, 0]).astype(np.intp), tpr_gain, -fpr_gain)

    def _choose(self, points: IntArray, tp: Array, fp: Array) -> FloatArray:
        """For each resample: its choice (-1 for none), and how it flatters TPR and FPR there."""
        merits = self._merits(points, tp, fp)
        top = merits.max(axis=1, keepdims=True)
        is_best = merits >= top - tolerance_of(self.tally, None if self.function is None else top)
        at = np.where(is_best, tp, -1).argmax(axis=1)
        rows, own = np.arange(len(at)), points.searchsorted(self.tied[0])
        columns = [np.where(top[:, 0] > -np.inf, points[at], -1)]
        for drawn, whole in ((tp, self.tally.tp[points]), (fp, self.tally.fp[points])):
            # The error at the sample's own cut-off averages 0, and taking it off cancels noise.
            moved = (drawn[rows, at] - drawn[:, own]) / drawn[:, -1]
            columns.append(moved - (whole[at] - whole[own]) / whole[-1])
        return np.column_stack(columns)

    def _merits(self, points: IntArray, tp: Array, fp: Array) -> Any:
        if self.function is None:
            return merits_on(self.tally, self.rule, tp, fp, tp[:, -1:], fp[:, -1:])
        merits, scores = np.full(tp.shape, -np.inf), self.tally.scores[points[1:] - 1]
        with np.errstate(invalid="ignore", divide="ignore"):
            for row, own_tp, own_fp in zip(merits, tp, fp, strict=True):
                drawn = Tally(scores=scores, tp=own_tp, fp=own_fp, direction=self.tally.direction)
                row[1:] = custom_merits(drawn, self.rule, self.function)
        merits[:, 1:][np.diff(tp + fp) == 0] = -np.inf
        return merits

    def _contenders(self) -> IntArray:
        """The points that a resample may choose, with the origin and the end."""
        tally, last = self.tally, len(self.tally.scores)
        if self.function is None:
            first, stop = (0, last) if last <= _MOST_CONTENDERS else self._within_reach()
            # A built-in criterion is at its best just after a positive.
            points = np.flatnonzero(np.diff(tally.tp[first : stop + 1])) + (first + 1)
            merits = merits_on(tally, self.rule, tally.tp[points], tally.fp[points])
        else:
            points, merits = np.arange(1, last + 1), custom_merits(tally, self.rule, self.function)
        # On a long curve the stretch within reach is so narrow that fewer resolve it as well.
        most = _MOST_CONTENDERS // (4 if last > 100_000 and self.function is None else 1)
        if len(points) > most:
            points = points[_peaks(merits, most)]
        return union(points, [0, self.tied[0], last])

    def _within_reach(self) -> tuple[int, int]:
        """The stretch where good luck could lift a point over the best point's bad luck."""
        tally = self.tally
        last = len(tally.scores)
        marks = np.append(np.arange(0, last, math.ceil(last / _MOST_CONTENDERS)), last)
        (least_tp, most_tp), (least_fp, most_fp) = (
            np.multiply(wilson_limits(counts[marks] / counts[-1], size, _REACH), counts[-1])
            for counts, size in zip((tally.tp, tally.fp), effective_sizes(tally), strict=True)
        )
        unlucky = merits_on(tally, self.rule, least_tp, most_fp).max()
        hopeful = (merits_on(tally, self.rule, most_tp[1:], least_fp[:-1]) >= unlucky).nonzero()[0]
        return marks[hopeful[0]], marks[hopeful[-1] + 1]

    def __getstate__(self) -> dict[str, Any]:
        """A lambda does not pickle, so what it is needed for is worked out now."""
        try:
            pickle.dumps(self.function)
        except (pickle.PicklingError, AttributeError, TypeError):
            has_kind = self.tally.weighting is None or self.tally.weighting.kind is not None
            done = {"_rechosen": self._rechosen} if has_kind else {}
            return {**vars(self), "function": None, **done}
        return vars(self)


def _peaks(merits: FloatArray, most: int) -> IntArray:
    """The best of each few neighbours, which is the one that a resample is likeliest to choose."""
    width = math.ceil(len(merits) / most)
    groups = np.append(merits, np.full(-len(merits) % width, -np.inf)).reshape(-1, width)
    peaks: IntArray = groups.argmax(axis=1) + np.arange(0, len(merits), width)
    return peaks
