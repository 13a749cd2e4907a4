"""The tally: for each distinct score, how much of each class is at or beyond it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from rocwise.engine import arrays
from rocwise.engine.areas import auc_of, average_precision_of, map_stretches
from rocwise.engine.arrays import Array, BoolArray, Direction, FloatArray, IntArray, WeightKind
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.sort.blockwise import take
from rocwise.engine.sort.collapse import collapse
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.sort.scan import ranked_counts, unweighted_counts
from rocwise.engine.threads import map_blocks

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False, kw_only=True)
class Weighting:
    """What the variance of a weighted tally needs besides the weights' totals.

    Attributes:
        kind: What the weights mean, if the caller said.
        positive_rows, negative_rows: The rows in each class.
        positive_squares, negative_squares: For sampling weights only: at each score, the sum over
            its rows of (weight / the class's total weight) squared.
    """

    kind: WeightKind | None
    positive_rows: int
    negative_rows: int
    positive_squares: FloatArray | None = None
    negative_squares: FloatArray | None = None

    def with_squares(self, *squares: Array) -> "Weighting":
        positive, negative = squares or (None, None)
        return replace(self, positive_squares=positive, negative_squares=negative)


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """The rows behind a tally, in its order. `level` indexes the tally's scores."""

    level: IntArray
    positive: BoolArray
    weights: Array | None
    cluster: IntArray | None

    def weights_of(self, at: slice) -> Any:
        """Those of a block of rows, or 1."""
        return 1.0 if self.weights is None else self.weights[at]


@dataclass(frozen=True, eq=False, kw_only=True)
class Tally(arrays.StaysReadOnly):
    """Running counts along the curve. It may hold one class only, or no rows.

    Attributes:
        scores: The distinct scores in their own type, strictest threshold first.
        tp, fp: The weight of the positives and of the negatives that are called positive: 0 at
            the origin, then one *point* for each score. Whole weights give int64.
        weighting: Present when the rows had weights.
        rows: Kept only where counts do not say enough: with clusters or sampling weights.
    """

    scores: Array
    tp: Array
    fp: Array
    direction: Direction
    weighting: Weighting | None = None
    rows: Rows | None = None

    def __post_init__(self) -> None:
        for values in (self.scores, self.tp, self.fp):
            arrays.read_only(values)

    @property
    def positive_total(self) -> Any:
        """The positives' count or weight, as a Python number."""
        return self.tp.item(-1)

    @property
    def negative_total(self) -> Any:
        """The negatives' count or weight, as a Python number."""
        return self.fp.item(-1)

    @property
    def is_counted(self) -> bool:
        """Whether TP and FP count observations: no weights, or frequency weights."""
        return self.weighting is None or self.weighting.kind == "frequency"

    @property
    def is_clustered(self) -> bool:
        return self.rows is not None and self.rows.cluster is not None

    @property
    def class_rows(self) -> tuple[int, int]:
        """The positive and negative rows, whatever their weights."""
        if self.weighting is None:
            return int(self.positive_total), int(self.negative_total)
        return self.weighting.positive_rows, self.weighting.negative_rows

    @property
    def class_sizes(self) -> tuple[int, int]:
        """The positive and negative observations: rows, repeated by any frequency weights."""
        if self.is_counted:
            return int(self.positive_total), int(self.negative_total)
        return self.class_rows

    @property
    def squares(self) -> tuple[FloatArray, ...]:
        """The positives' and the negatives' squared shares; nothing without sampling weights."""
        own = self.weighting
        both = () if own is None else (own.positive_squares, own.negative_squares)
        return tuple(squares for squares in both if squares is not None)

    @cached_property
    def positives(self) -> Array:
        """The positives' weight at each score."""
        return arrays.read_only(np.diff(self.tp))

    @cached_property
    def negatives(self) -> Array:
        """The negatives' weight at each score."""
        return arrays.read_only(np.diff(self.fp))

    @cached_property
    def tpr(self) -> FloatArray:
        return _rates(self.tp)

    @cached_property
    def fpr(self) -> FloatArray:
        return _rates(self.fp)

    @cached_property
    def auc(self) -> float:
        return auc_of(self.tp, self.fp)

    @cached_property
    def average_precision(self) -> float:
        return average_precision_of(self.tp, self.fp)

    def map_stretches(self, function: Callable[[Array, Array, slice], _Result]) -> list[_Result]:
        """Call `function(tp, fp, levels)` on cache-sized stretches of the curve, on threads.

        `tp` and `fp` hold the point before the stretch's scores, then one point for each.
        """
        return map_stretches(function, self.tp, self.fp)


def _rates(counts: Array) -> FloatArray:
    rates = np.empty(len(counts))
    total = float(counts[-1])
    map_blocks(lambda at: np.divide(counts[at], total, out=rates[at]), len(counts))
    return arrays.read_only(rates)


def build_tally(sample: Sample, scores: Array, direction: Direction) -> Tally:
    """The tally of one of the sample's scores."""
    if not needs_rows(sample) and (few := collapse(scores, sample.positive, sample.weights)):
        fewer = Sample(few.positive, (few.scores,), few.weights)
        tally = tally_ranked(fewer, few.scores, direction, rank(few.scores, direction))
        return replace(tally, weighting=_weighting(sample, None, tally.tp[-1], tally.fp[-1]))
    if sample.weights is None and sample.cluster is None and len(scores):
        distinct, tp, fp = unweighted_counts(scores, sample.positive, direction)
        return Tally(scores=distinct, tp=tp, fp=fp, direction=direction)
    return tally_ranked(sample, scores, direction, rank(scores, direction))


def tally_ranked(sample: Sample, scores: Array, direction: Direction, ranking: Ranking) -> Tally:
    """The tally of rows that are already ranked."""
    tp, fp = ranked_counts(ranking, sample.positive, sample.weights)
    rows = None
    if needs_rows(sample):
        rows = Rows(
            level=ranking.level,
            positive=ranking.gather(sample.positive),
            weights=None if sample.weights is None else ranking.gather(sample.weights),
            cluster=None if sample.cluster is None else ranking.gather(sample.cluster),
        )
    scores = arrays.without_negative_zero(take(scores, ranking.order[ranking.ends]))
    weighting = _weighting(sample, rows, tp[-1], fp[-1])
    return Tally(scores=scores, tp=tp, fp=fp, direction=direction, weighting=weighting, rows=rows)


def needs_rows(sample: Sample) -> bool:
    """Whether rows with one score and class must still be told apart."""
    return sample.cluster is not None or sample.weight_kind == "sampling"


def _weighting(sample: Sample, rows: Rows | None, m: float, n: float) -> Weighting | None:
    if sample.weights is None:
        return None
    count = int(np.count_nonzero(sample.positive))
    kind, others = sample.weight_kind, len(sample.positive) - count
    weighting = Weighting(kind=kind, positive_rows=count, negative_rows=others)
    if kind != "sampling" or rows is None or rows.weights is None:
        return weighting
    classes = ((rows.positive, m), (~rows.positive, n))
    squares = ((rows.weights * own / (total or 1)) ** 2 for own, total in classes)
    return weighting.with_squares(*(np.bincount(rows.level, own) for own in squares))
