"""The statistics of a curve, as functions of running counts with a leading axis of resamples."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple, TypedDict, get_args

import numpy as np

from rocwise.checks import check_choice, check_flag, check_share, refusal
from rocwise.engine.areas import precision_sum, trapezoid_area
from rocwise.engine.arrays import Array, FloatArray, IntArray, dot
from rocwise.engine.resampling.resampler import (
    Counts,
    Resampler,
    corners,
    corners_near,
    positive_steps,
)
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import check_threshold, points_at
from rocwise.errors import InputError
from rocwise.message import OR, Argument, Listed, Message
from rocwise.stats.columns import rate_named
from rocwise.stats.cutoffs.criteria import meets, rounding_of
from rocwise.stats.cutoffs.sweep import rates_of

Range = tuple[float, float]
Statistic = Literal[
    "auc", "average_precision", "gini", "ks", "equal_error_rate", "partial_auc", "sensitivity",
    "tpr", "recall", "specificity", "fpr", "youden", "ppv", "npv", "accuracy", "f1",
]  # fmt: skip


class Where(TypedDict, total=False):
    """Where on the curve to take a statistic."""

    threshold: Any
    sensitivity: float
    recall: float
    specificity: float
    tpr: float | Range
    fpr: float | Range
    standardize: bool


class Measure(NamedTuple):
    """A statistic that can be resampled quickly.

    Attributes:
        function: From TP and FP, with a row for each resample, to a value for each.
        points: Chooses the points of a tally that `function` needs: rising, from the origin to
            the end. The fewer they are, the faster it is.
        stratified: Whether each class keeps its size. False for what depends on the prevalence.
    """

    name: str
    function: Callable[[Array, Array], Array]
    points: Callable[[Tally], IntArray] = corners
    stratified: bool = True

    @property
    def is_auc(self) -> bool:
        return self.function is _auc

    def resampled(self, resampler: Resampler, counts: Counts, score: int = 0) -> Array:
        direct = resampler.auc(counts, score) if self.is_auc else None
        return self.function(*resampler.running(counts, score)) if direct is None else direct


def _rates(running: Array) -> FloatArray:
    rates: FloatArray = running / running[:, -1:]
    return rates


def _window(running: Array, low: float, high: float) -> slice:
    """Some points that, in every resample, reach from below one rate to above another."""
    step = 1 + running.shape[1] // 64
    coarse = running[:, ::step] / running[:, -1:]
    below = int(coarse.max(axis=0).searchsorted(low - 1e-9))
    above = int(coarse.min(axis=0).searchsorted(high + 1e-9))
    return slice(max(below - 1, 0) * step, above * step + 1)


def _auc(tp: Array, fp: Array) -> Any:
    return np.minimum(trapezoid_area(_rates(tp), _rates(fp)), 1.0)


def _average_precision(tp: Array, fp: Array) -> Any:
    # A resample may lack the first scores; no positive is gained there, so any divisor will do.
    return precision_sum(tp, np.maximum(tp + fp, np.finfo(np.float64).tiny)) / tp[:, -1]


def _equal_error_rate(tp: Array, fp: Array) -> Any:
    fpr = _rates(fp)
    progress = fpr + _rates(tp)
    after = (progress >= 1).argmax(axis=1)[:, None]
    start, stop = (np.take_along_axis(progress, at, 1)[:, 0] for at in (after - 1, after))
    left, right = (np.take_along_axis(fpr, at, 1)[:, 0] for at in (after - 1, after))
    return left + (right - left) * (1 - start) / (stop - start)


AUC = Measure("AUC", _auc)
AVERAGE_PRECISION = Measure("average precision", _average_precision, positive_steps, False)
_WHOLE_CURVE = {
    "auc": AUC,
    "average_precision": AVERAGE_PRECISION,
    "gini": Measure("Gini", lambda tp, fp: 2 * _auc(tp, fp) - 1),
    "ks": Measure("KS", lambda tp, fp: np.abs(_rates(tp) - _rates(fp)).max(axis=1)),
    "equal_error_rate": Measure("equal error rate", _equal_error_rate),
}

# How the names of the statistics that are better when lower begin.
ERROR_RATES = ("equal error rate", "FPR")


class Span(NamedTuple):
    """The range of a partial area, along the "fpr" or the "tpr" axis."""

    axis: str
    low: float
    high: float
    standardize: bool

    def __str__(self) -> str:
        name = "standardised partial AUC" if self.standardize else "partial AUC"
        return f"{name} ({self.axis.upper()} {self.low:g} to {self.high:g})"

    def area(self, tp: Array, fp: Array) -> Any:
        """The raw area, between the curve and the bottom (FPR) or the right side (TPR)."""
        inside = _window(fp if self.axis == "fpr" else tp, self.low, self.high)
        tpr, fpr = tp[:, inside] / tp[:, -1:], fp[:, inside] / fp[:, -1:]
        along, height = (fpr, tpr) if self.axis == "fpr" else (tpr, 1 - fpr)
        cut = along.clip(self.low, self.high)
        widths, steps = np.diff(cut), np.diff(along)
        # A segment's mean height is its height at the middle of its part inside the range.
        middle = (cut[:, 1:] + cut[:, :-1]) / 2 - along[:, :-1]
        share = np.divide(middle, steps, out=np.zeros_like(middle), where=widths > 0)
        area = dot(widths, height[:, :-1] + share * np.diff(height))
        return np.minimum(area, self.high - self.low)

    def scaled(self, area: Any) -> Any:
        """McClish's form if it was asked for: 0.5 for the diagonal, 1 for a perfect curve."""
        if not self.standardize:
            return area
        width, middle = self.high - self.low, (self.low + self.high) / 2
        chance = width * (middle if self.axis == "fpr" else 1 - middle)
        return (1 + (area - chance) / (width - chance)) / 2

    def measure(self) -> Measure:
        points = partial(corners_near, self.axis, self.low, self.high)
        return Measure(str(self), lambda tp, fp: self.scaled(self.area(tp, fp)), points)


def check_span(fpr: Any = None, tpr: Any = None, standardize: bool = False) -> Span:
    """The one range that was given."""
    if (fpr is None) == (tpr is None):
        raise InputError(
            "A partial AUC needs one range. Pass {@fpr:=}(0, 0.2) or {@tpr:=}(0.8, 1)."
        )
    axis, given = ("fpr", fpr) if tpr is None else ("tpr", tpr)
    if not hasattr(given, "__len__") or isinstance(given, str) or len(given) != 2:
        raise refusal(axis, given, Message("Pass the range's two ends, as in (0, 0.2)."))
    name = Message("An end of {axis}", axis=Argument(axis))
    low, high = (check_share(name, end, ends=True) for end in given)
    if high - low < 1e-12:
        raise refusal(axis, given, Message("That is an empty range. Put the smaller end first."))
    return Span(axis, low, high, check_flag("standardize", standardize))


_FREE_OF_PREVALENCE = ("sensitivity", "specificity", "fpr", "youden")
# For each rate, the targets that it can be taken at.
_TARGETS = {
    "sensitivity": ("specificity", "fpr"), "specificity": ("sensitivity",), "fpr": ("sensitivity",),
}  # fmt: skip


def _rate(name: str, tp: Array, fp: Array, at: Any) -> Array:
    """A rate at one point of each resample."""
    rows, column = np.arange(len(tp)), "tpr" if name == "sensitivity" else name
    return rates_of(tp[rows, at], fp[rows, at], tp[:, -1], fp[:, -1])[column]()


def _at_threshold(name: str, threshold: Any) -> Measure:
    given = check_threshold(threshold)

    def points(tally: Tally) -> IntArray:
        return np.array([0, points_at(tally, given)[0], len(tally.scores)])

    title = f"{name} at threshold {given[0]}".replace("fpr", "FPR")
    return Measure(title, partial(_rate, name, at=1), points, name in _FREE_OF_PREVALENCE)


def _at_target(name: str, aim: str, target: float) -> Measure:
    by_tpr, place = aim == "sensitivity", 1 - target if aim == "specificity" else target

    def function(tp: Array, fp: Array) -> Array:
        along = tp if by_tpr else fp
        near = _window(along, place, place)
        is_met = meets(aim, target, along[:, near], along[:, -1:], rounding_of(along))
        at = is_met.argmax(axis=1) if by_tpr else is_met.sum(axis=1) - 1
        return _rate(name, tp, fp, near.start + at)

    points = partial(corners_near, "tpr" if by_tpr else "fpr", place, place)
    return Measure(f"{name} at {aim} {target:g}".replace("fpr", "FPR"), function, points)


def find_measure(name: str, options: Mapping[str, Any]) -> Measure:
    """The statistic that a user named, with the keyword arguments that say where to take it."""
    check_choice("statistic", name, get_args(Statistic))
    given, rate = list(options), rate_named(name)
    if name in _WHOLE_CURVE:
        if not given:
            return _WHOLE_CURVE[name]
        wanted: Message | Listed = Message("no further argument")
    elif name == "partial_auc":
        if {*given} <= {"fpr", "tpr", "standardize"}:
            return check_span(**options).measure()
        wanted = Message("{@fpr:=} or {@tpr:=}, and {@standardize:=}")
    elif given == ["threshold"]:
        return _at_threshold(rate, options["threshold"])
    elif len(given) == 1 and (aim := rate_named(given[0])) in _TARGETS.get(rate, ()):
        return _at_target(rate, aim, check_share(given[0], options[given[0]], ends=True))
    else:
        wanted = Listed(_keywords("threshold", *_TARGETS.get(rate, ())), OR)
    raise InputError(
        "The statistic {name!r} takes {wanted}, but was given {found}.",
        name=name, wanted=wanted, found=Listed(_keywords(*given) or [Message("none")]),
    )  # fmt: skip


def _keywords(*names: str) -> list[Message]:
    return [Message("{key:=}", key=Argument(name)) for name in names]
