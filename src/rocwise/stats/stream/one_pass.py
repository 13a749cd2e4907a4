"""What needs no curve, and so no sort: one fixed cut-off, and the Brier score."""

from dataclasses import replace
from typing import Any

import numpy as np

from rocwise.checks import check_direction, check_prevalence, check_share
from rocwise.engine.arrays import Array, ColumnLike, Direction, NanPolicy, WeightKind, dot
from rocwise.engine.inputs.sample import Sample, check_sample
from rocwise.engine.tally import Tally, build_tally
from rocwise.engine.threads import map_blocks
from rocwise.engine.thresholds import check_threshold, is_called
from rocwise.stats.cutoffs.point import OperatingPoint, point_at
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.views.calibration import BRIER_SCORE, not_probabilities


def operating_point(
    y_true: ColumnLike,
    y_score: ColumnLike,
    threshold: Any,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
) -> OperatingPoint:
    """The 2x2 table and the accuracy at one fixed cut-off, in one pass with no sort.

    Proportions have Wilson's intervals, and ratios those of the log method.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers of any type and range.
        threshold: A row is called positive at this score and beyond.
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Intervals on weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them.
        prevalence: The prevalence where the score will be used, if it is not the sample's.
        confidence_level: The level of the intervals, such as 0.95 for 95%.

    References:
        Wilson (1927), Journal of the American Statistical Association 22, 209.
        Katz, Baptista, Azen and Pike (1978), Biometrics 34, 469.

    >>> point = operating_point([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1], 0.5)
    >>> point.tp, point.fn, point.fp, point.tn
    (1, 1, 1, 1)
    """
    check_direction(direction)
    level, stated = check_share("confidence_level", confidence_level), check_prevalence(prevalence)
    given = check_threshold(threshold)
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        weight_kind=weight_kind, cluster=cluster, nan_policy=nan_policy,
    )  # fmt: skip
    if sample.weights is None and sample.cluster is None:
        tally = _count_calls(sample, given, direction)
    else:
        tally = build_tally(sample, is_called(sample.scores[0], given, direction), "higher")
    index = int(tally.scores[0])
    point = point_at(tally, index, Rule("fixed"), level, stated, threshold=given[0])
    return replace(point, direction=direction)


def _count_calls(sample: Sample, threshold: Array, direction: Direction) -> Tally:
    """The tally of the calls, True before False."""

    def counts(rows: slice) -> list[int]:
        positive = sample.positive[rows]
        called = is_called(sample.scores[0][rows], threshold, direction)
        return [int(np.count_nonzero(flags)) for flags in (positive & called, positive, called)]

    total = len(sample.positive)
    hits, m, calls = map(sum, zip(*map_blocks(counts, total), strict=True))
    tp, fp = np.array([[0, hits, m], [0, calls - hits, total - m]], np.int64)
    return Tally(scores=np.array([True, False]), tp=tp, fp=fp, direction="higher")


def brier_score(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    nan_policy: NanPolicy = "raise",
) -> float:
    """The mean squared difference between probability and class (1 or 0), with no sort.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: The positive class's probabilities, from 0 to 1.
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.

    References:
        Brier (1950), Monthly Weather Review 78, 1.

    >>> brier_score([1, 0], [0.5, 0.0])
    0.125
    """
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        nan_policy=nan_policy,
    )  # fmt: skip
    risks, weights = sample.scores[0], sample.weights

    def squared_errors(rows: slice) -> float:
        if risks[rows].min() < 0 or risks[rows].max() > 1:
            raise not_probabilities(BRIER_SCORE, risks.min(), risks.max())
        errors = risks[rows].astype(np.float64, copy=False) - sample.positive[rows]
        return float(dot(errors, errors if weights is None else errors * weights[rows]))

    total = len(risks) if weights is None else float(weights.sum())
    return sum(map_blocks(squared_errors, len(risks))) / total
