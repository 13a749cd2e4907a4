"""An AUC for each group of rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rocwise.checks import check_direction
from rocwise.engine.arrays import Array, ColumnLike, Direction, NanPolicy, WeightKind
from rocwise.engine.inputs.sample import Roster, Sample, check_sample
from rocwise.engine.segments import Segments, map_segments
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.variance import Variance
from rocwise.message import Message
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucMethod, auc_limits
from rocwise.stats.bootstrap.intervals import refuse_bootstrap
from rocwise.stats.columns import Columns
from rocwise.stats.estimate import Reason, VarianceReason, lone_unit


class GroupReason(Reason):
    NO_POSITIVES = Message("there are no positive rows")
    NO_NEGATIVES = Message("there are no negative rows")
    NO_ROWS = Message("every row was left out")


# What a group with no rows holds, besides counts of 0.
_EMPTY = {**dict.fromkeys(("auc", "low", "high", "se"), np.nan), "reason": GroupReason.NO_ROWS}


def roc_auc_by(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    by: ColumnLike,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
    confidence_level: float = 0.95,
    method: AucMethod = DEFAULT_METHOD,
) -> Columns:
    """The AUC within each group, with its interval from that group's rows alone.

    The columns are group (sorted), auc, low, high, se, n_positive, n_negative, reason and
    confidence_level. A group with one class, or with no row left, gets NaN, and `reason` says why.
    With clusters, positive_clusters and negative_clusters are added. Under `nan_policy="omit"`,
    n_omitted counts each group's own omitted rows; a row that lacks its group is in none.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers of any type and range. Only their order matters.
        by: The group of each row.
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Intervals on weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        method: "logit-wilson" takes the outer limits of the logit DeLong interval and of a Wilson
            score interval, and keeps its coverage with few rows or a high AUC. "logit" is the logit
            DeLong interval alone, or Newcombe's score interval, "newcombe", when the standard error
            is 0. "delong" is AUC ± z·SE, as pROC and EZR print it.

    References:
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.
        Obuchowski (1997), Biometrics 53, 567, for clusters.

    >>> table = roc_auc_by([1, 0, 1, 0, 0, 0], [9, 1, 4, 3, 5, 2], by=list("aabbbc"))
    >>> table.auc, table.reason[2].code
    (array([1. , 0.5, nan]), 'no_positives')
    """
    check_direction(direction)
    refuse_bootstrap(method, "roc_auc_by")
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        weight_kind=weight_kind, cluster=cluster, groups=("by", by), nan_policy=nan_policy,
    )  # fmt: skip
    assert sample.groups is not None
    assert sample.roster is not None
    ranking = rank(sample.scores[0], direction, sample.groups.codes)
    columns = group_columns(sample, ranking, confidence_level, method)
    table = listed_in_full(columns, sample.roster, confidence_level)
    if nan_policy == "omit":
        table["n_omitted"] = sample.roster.n_omitted
    return Columns(table)


def listed_in_full(
    columns: Mapping[str, Array], roster: Roster, confidence_level: float
) -> dict[str, Array]:
    """What `group_columns` gave, under the roster's names and with a row for each empty group."""
    table = {"group": roster.names, **columns}
    if not roster.has_rows.all():
        for name, column in columns.items():
            table[name] = np.array([_EMPTY.get(name, 0)], column.dtype).repeat(len(roster.names))
            table[name][roster.has_rows] = column
    return table | {"confidence_level": np.full(len(roster.names), float(confidence_level))}


def group_columns(
    sample: Sample, ranking: Ranking, confidence_level: float, method: AucMethod
) -> dict[str, Array]:
    """Each group's AUC, interval and counts."""

    def summary(batch: Segments) -> list[Array]:
        design = batch.design
        variance = np.broadcast_arrays(*design.variance(batch.terms))
        return [batch.auc, design.observations, design.units, *variance]

    batches = map_segments(summary, sample, ranking)
    auc, counts, units, *parts = map(np.concatenate, zip(*batches, strict=True))
    variance = Variance(*parts)
    reason = np.full(len(auc), None)
    causes = {lone_unit(sample.cluster is not None): units.min(axis=1) == 1}
    if sample.weights is not None and sample.weight_kind is None:
        variance = variance._replace(shared=np.nan)
        causes = {VarianceReason.NO_WEIGHT_KIND: np.ones(len(auc), np.bool_)}
    causes[GroupReason.NO_NEGATIVES] = units[:, 0] == 0
    causes[GroupReason.NO_POSITIVES] = units[:, 1] == 0
    for cause, groups in causes.items():
        reason[groups] = np.array([cause], object)
    low, high = auc_limits(auc, variance, confidence_level, method)
    columns = {"auc": auc, "low": low, "high": high, "se": np.sqrt(variance.total)}
    columns |= {"n_positive": counts[:, 1], "n_negative": counts[:, 0]}
    if sample.cluster is not None:
        columns |= {"positive_clusters": units[:, 1], "negative_clusters": units[:, 0]}
    return columns | {"reason": reason}
