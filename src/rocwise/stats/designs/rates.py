"""The 2x2 table and its rates in each group of rows, at a shared cut-off or at each group's own."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from rocwise.checks import check_direction, check_flag, check_share
from rocwise.engine.arrays import (
    Array,
    BoolArray,
    ColumnLike,
    Direction,
    IntArray,
    NanPolicy,
    WeightKind,
    plain,
)
from rocwise.engine.inputs.keys import key_columns
from rocwise.engine.inputs.numbering import number
from rocwise.engine.inputs.sample import Sample, check_sample
from rocwise.engine.sort.ranking import rank
from rocwise.engine.tally import build_tally
from rocwise.engine.thresholds import check_threshold, is_called
from rocwise.errors import InputError
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.designs.fourfolds import Fourfolds
from rocwise.stats.designs.groups import group_table

Choose = Callable[[RocCurve], Any]


def operating_point_by(
    y_true: ColumnLike,
    y_score: ColumnLike,
    threshold: Any,
    *,
    by: ColumnLike | Mapping[str, ColumnLike],
    gaps: bool = False,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
    confidence_level: float = 0.95,
) -> Columns:
    """Each group's 2x2 table and rates at a cut-off, in one pass with no sort.

    The columns are group (sorted), tp, fp, fn and tn; tpr, fpr, ppv and alert_rate (the share of
    rows called positive), each with Wilson's limits, such as tpr_low and tpr_high; then threshold,
    reason and confidence_level. A group of one class has the rates that it defines. Others are NaN,
    and `reason` says why. Under `nan_policy="omit"`, n_omitted counts each group's omitted rows.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers of any type and range.
        threshold: A row is called positive at this score and beyond; or an `OperatingPoint`, whose
            rule is applied. For each group's own, pass a mapping from groups to those, or a
            function that chooses one on the group's curve, such as `RocCurve.best`. A group of one
            class has no curve, and then gets NaN. None stands for a cut-off that calls no row.
        by: The group of each row; or several keys, as a data frame, a mapping or a list of
            columns. Then `group` holds tuples, and each key has a column too.
        gaps: Whether to test each group's rates against those of all the other rows. For each rate
            that adds columns such as fpr_rest, fpr_gap, fpr_gap_low, fpr_gap_high, fpr_pvalue
            (two-sided) and fpr_holm_pvalue (adjusted over the groups and the four rates). Clusters
            may span groups.
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Intervals on weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them.
        confidence_level: The level of the intervals, such as 0.95 for 95%.

    References:
        Wilson (1927), Journal of the American Statistical Association 22, 209.
        Holm (1979), Scandinavian Journal of Statistics 6, 65.

    >>> ill, marker, sex = [0, 0, 1, 0, 0, 1], [8, 9, 11, 14, 15, 17], list("FFFMMM")
    >>> operating_point_by(ill, marker, 11, by=sex).fpr
    array([0., 1.])
    >>> operating_point_by(ill, marker, RocCurve.best, by=sex).threshold
    array([11, 17], dtype=object)
    """
    check_direction(direction)
    level, has_gaps = check_share("confidence_level", confidence_level), check_flag("gaps", gaps)
    if has_gaps and callable(threshold):
        raise InputError(
            "Cut-offs that were chosen on these rows would bias the tests. Leave out {@gaps}, or "
            "pass thresholds that were fixed beforehand."
        )
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        weight_kind=weight_kind, cluster=cluster, groups=key_columns(by), nan_policy=nan_policy,
        partial=True,
    )  # fmt: skip
    if not len(sample.positive):
        raise InputError("There are no complete rows. Pass rows with a label, a score and a group.")
    columns = rate_columns(sample, threshold, direction, level, has_gaps)
    return group_table(columns, sample, by, level, nan_policy)


def rate_columns(
    sample: Sample, threshold: Any, direction: Direction, level: float, has_gaps: bool = False
) -> dict[str, Array]:
    """The columns of the groups that have rows."""
    thresholds, called = _calls(sample, threshold, direction)
    tables = Fourfolds(sample, called)
    columns = tables.columns(level) | (tables.gaps(level) if has_gaps else {})
    if callable(threshold):
        lacks_curve = thresholds != thresholds
        columns = {name: np.where(lacks_curve, np.nan, each) if lacks_curve.any() else each
                   for name, each in columns.items()}  # fmt: skip
    return columns | {"threshold": thresholds, "reason": tables.reasons}


def _calls(sample: Sample, threshold: Any, direction: Direction) -> tuple[Array, BoolArray]:
    """Each group's threshold, and each row's call."""
    assert sample.groups is not None
    scores, names = sample.scores[0], sample.groups.names
    if not (callable(threshold) or isinstance(threshold, Mapping)):
        return np.full(len(names), _value(threshold), object), _called(scores, threshold, direction)
    thresholds, called = np.full(len(names), np.nan, object), np.zeros(len(scores), np.bool_)
    for at, (name, rows) in enumerate(zip(names, rows_of_groups(sample.groups.codes), strict=True)):
        if isinstance(threshold, Mapping):
            own = _looked_up(threshold, name)
        elif (curve := curve_of(sample_of(sample, rows), direction)) is not None:
            own = _chosen(threshold, curve, name)
        else:
            continue
        thresholds[at], called[rows] = _value(own), _called(scores[rows], own, direction)
    return thresholds, called


def _value(cutoff: Any) -> Any:
    threshold = cutoff.threshold if hasattr(cutoff, "predict") else cutoff
    return None if threshold is None else plain(check_threshold(threshold)[0])


def _called(scores: Array, threshold: Any, direction: Direction) -> BoolArray:
    if hasattr(threshold, "predict"):
        return np.asarray(threshold.predict(scores))
    if threshold is None:
        return np.zeros(len(scores), np.bool_)
    return is_called(scores, threshold, direction)


def _looked_up(thresholds: Mapping[Any, Any], group: Any) -> Any:
    for key in (group, plain(group)):
        if key in thresholds:
            return thresholds[key]
    raise InputError(
        "{@threshold} has none for the group {group!r}. Give one for every group.",
        group=plain(group),
    )


def _chosen(choose: Choose, curve: RocCurve, group: Any) -> Any:
    try:
        return choose(curve)
    except InputError as error:
        raise InputError(
            "In the group {group!r}: {cause}", group=plain(group), cause=error.message
        ) from None


def rows_of_groups(codes: IntArray) -> Iterator[IntArray]:
    """Each group's rows, from one sort.

    >>> list(rows_of_groups(np.array([1, 0, 1])))
    [array([1]), array([0, 2])]
    """
    order, start = rank(codes, "lower").order, 0
    for end in np.bincount(codes).cumsum().tolist():
        yield order[start:end]
        start = end


def sample_of(sample: Sample, rows: IntArray) -> Sample:
    """Some of the rows, with their clusters numbered afresh and in no groups."""
    return sample._replace(
        positive=sample.positive[rows],
        scores=tuple(each[rows] for each in sample.scores),
        weights=None if sample.weights is None else sample.weights[rows],
        cluster=None if sample.cluster is None else number(sample.cluster[rows])[0],
        groups=None,
    )


def curve_of(sample: Sample, direction: Direction) -> RocCurve | None:
    """The first score's curve, if the rows hold both classes."""
    if sample.positive.all() or not sample.positive.any():
        return None
    return RocCurve(build_tally(sample, sample.scores[0], direction), sample.pos_label)
