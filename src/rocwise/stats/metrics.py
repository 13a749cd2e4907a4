"""The two areas as plain numbers, by the shortest path."""

from typing import Any

from rocwise.checks import check_direction
from rocwise.engine import device
from rocwise.engine.areas import average_precision_of
from rocwise.engine.arrays import ColumnLike, Direction, NanPolicy
from rocwise.engine.inputs.sample import check_sample
from rocwise.engine.sort.scan import unweighted_auc, unweighted_average_precision, weighted_counts
from rocwise.engine.sort.weighted import weighted_auc


def roc_auc(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
) -> float:
    """The area under the ROC curve: the share of positive-negative pairs ranked correctly.

    A tie counts one half. The direction is never guessed, so the area can be under 0.5.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers of any type and range. Only their order matters.
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.

    References:
        Hanley and McNeil (1982), Radiology 143, 29.

    Of these four pairs, only 0.35 against 0.4 is the wrong way round:

    >>> roc_auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    check_direction(direction)
    if rows := device.check_sample(y_true, y_score, pos_label, sample_weight, nan_policy):
        return device.auc(rows, direction)
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        nan_policy=nan_policy,
    )  # fmt: skip
    if sample.weights is None:
        return unweighted_auc(sample.scores[0], sample.positive, direction)
    return weighted_auc(sample.scores[0], sample.positive, sample.weights, direction)


def average_precision(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
) -> float:
    """The mean, over the positives, of the precision at each one's score. A tie is one step.

    A useless score gets the prevalence, not 0.5.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers of any type and range. Only their order matters.
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.

    The positives here are reached at precisions 1/1 and 2/4:

    >>> average_precision([1, 0, 0, 1], [4, 3, 2, 1])
    0.75
    """
    check_direction(direction)
    if rows := device.check_sample(y_true, y_score, pos_label, sample_weight, nan_policy):
        return device.tally(rows, direction).average_precision
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        nan_policy=nan_policy,
    )  # fmt: skip
    if sample.weights is None:
        return unweighted_average_precision(sample.scores[0], sample.positive, direction)
    tp, fp = weighted_counts(sample.scores[0], sample.positive, sample.weights, direction)
    return average_precision_of(tp, fp)
