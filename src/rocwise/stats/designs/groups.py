"""An AUC for each group of rows."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rocwise.checks import check_direction, check_flag
from rocwise.engine.arrays import (
    Array,
    BoolArray,
    ColumnLike,
    Direction,
    FloatArray,
    IntArray,
    NanPolicy,
    WeightKind,
)
from rocwise.engine.inputs.keys import key_columns, name_columns
from rocwise.engine.inputs.numbering import number, one_row_of_each
from rocwise.engine.inputs.sample import Roster, Sample, check_sample
from rocwise.engine.segments import Segments, map_segments
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.variance import Variance
from rocwise.message import Message
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucMethod, auc_limits
from rocwise.stats.bootstrap.intervals import refuse_bootstrap
from rocwise.stats.columns import Columns
from rocwise.stats.compare.contrasts import auc_worth
from rocwise.stats.designs.rest import Overlap, Shares, adjusted, against_rest
from rocwise.stats.estimate import Reason, VarianceReason, lone_unit


class GroupReason(Reason):
    NO_POSITIVES = Message("there are no positive rows")
    NO_NEGATIVES = Message("there are no negative rows")
    NO_ROWS = Message("every row was left out")


# Weights can make these fractional. A group with no rows has 0 of them, and NaN for other floats.
_COUNTS = ("n_positive", "n_negative", "tp", "fp", "fn", "tn")
# Untied scores are worth 3mn / (m + n) observations, and two-valued ones 4.
_MOST_WORTH = 6


def roc_auc_by(
    y_true: ColumnLike,
    y_score: ColumnLike,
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
        by: The group of each row; or several keys, as a data frame, a mapping or a list of
            columns. Then `group` holds tuples, and each key has a column too.
        gaps: Whether to test each group against the rest, which is the mean of the other groups'
            AUCs, weighted by size. That adds the columns rest, gap, gap_low, gap_high, pvalue
            (two-sided) and holm_pvalue (adjusted over the groups). Clusters may span groups.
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
        Holm (1979), Scandinavian Journal of Statistics 6, 65.

    >>> table = roc_auc_by([1, 0, 1, 0, 0, 0], [9, 1, 4, 3, 5, 2], by=list("aabbbc"))
    >>> table.auc, table.reason[2].code
    (array([1. , 0.5, nan]), 'no_positives')
    """
    check_direction(direction)
    refuse_bootstrap(method, "roc_auc_by")
    has_gaps = check_flag("gaps", gaps)
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        weight_kind=weight_kind, cluster=cluster, groups=key_columns(by), nan_policy=nan_policy,
    )  # fmt: skip
    assert sample.groups is not None
    aucs = group_aucs(sample, rank(sample.scores[0], direction, sample.groups.codes), has_gaps)
    columns = aucs.columns(confidence_level, method)
    if has_gaps:
        columns |= auc_gaps(aucs.shares, confidence_level)
    return group_table(columns, sample, by, confidence_level, nan_policy)


def auc_gaps(shares: Shares, confidence_level: float) -> dict[str, Array]:
    """The columns that set each group's AUC against the rest."""
    found = against_rest(shares, confidence_level)
    return found | {"holm_pvalue": adjusted(found["pvalue"])[0]}


def group_table(
    columns: Mapping[str, Array], sample: Sample, by: Any, level: float, nan_policy: NanPolicy
) -> Columns:
    """What a function of groups returns: the groups, their keys, and then the columns."""
    assert sample.roster is not None
    table = listed_in_full(columns, sample.roster, level)
    if nan_policy == "omit":
        table["n_omitted"] = sample.roster.n_omitted
    return Columns({"group": table["group"]} | name_columns(by, table["group"], [*table]) | table)


def listed_in_full(
    columns: Mapping[str, Array], roster: Roster, confidence_level: float
) -> dict[str, Array]:
    """Columns of the groups with rows, under the roster's names and with a row for each other."""
    table = {"group": roster.names, **columns}
    if not roster.has_rows.all():
        for name, column in columns.items():
            is_count = column.dtype.kind in "iu" or name in _COUNTS
            empty = GroupReason.NO_ROWS if name == "reason" else 0 if is_count else np.nan
            table[name] = np.array([empty], column.dtype).repeat(len(roster.names))
            table[name][roster.has_rows] = column
    return table | {"confidence_level": np.full(len(roster.names), float(confidence_level))}


def group_reasons(sample: Sample, units: Array, is_lone: BoolArray) -> Array:
    """Why each group lacks a value or an interval. `units` counts its negatives and positives."""
    causes = {lone_unit(sample.cluster is not None): is_lone}
    if lacks_weight_kind(sample):
        causes = {VarianceReason.NO_WEIGHT_KIND: np.ones(len(units), np.bool_)}
    causes[GroupReason.NO_NEGATIVES] = units[:, 0] == 0
    causes[GroupReason.NO_POSITIVES] = units[:, 1] == 0
    reason = np.full(len(units), None)
    for cause, groups in causes.items():
        reason[groups] = np.array([cause], object)
    return reason


def lacks_weight_kind(sample: Sample) -> bool:
    return sample.weights is not None and sample.weight_kind is None


class GroupAucs(NamedTuple):
    """Each group's AUC and variance, and its observations and units of each class."""

    sample: Sample
    auc: FloatArray
    variance: Variance
    counts: Array
    units: Array
    overlap: Overlap | None

    def columns(self, confidence_level: float, method: AucMethod) -> dict[str, Array]:
        sample, auc, variance, counts, units, _ = self
        low, high = auc_limits(auc, variance, confidence_level, method)
        columns = {"auc": auc, "low": low, "high": high, "se": np.sqrt(variance.total)}
        columns |= {"n_positive": counts[:, 1], "n_negative": counts[:, 0]}
        if sample.cluster is not None:
            columns |= {"positive_clusters": units[:, 1], "negative_clusters": units[:, 0]}
        return columns | {"reason": group_reasons(sample, units, units.min(axis=1) == 1)}

    @property
    def shares(self) -> Shares:
        return auc_shares(self.auc, self.variance, self.overlap)


def auc_shares(auc: FloatArray, variance: Variance, overlap: Overlap | None = None) -> Shares:
    """AUCs as shares of as many independent observations as their variances show them to be worth.

    As in the default interval, 3/4 of a misranked row is added: a group that lacks one by chance
    looks surer than it is. Ties can hide the variance too, so there is a limit.
    """
    m = np.maximum(variance.positive_size / variance.positive_tilt, 1.0)
    n = np.maximum(variance.negative_size / variance.negative_tilt, 1.0)
    fewer, weight = np.minimum(m, n), m * n / (m + n)
    size = auc_worth(auc, variance.total, fewer)
    return Shares(auc, np.minimum(size, _MOST_WORTH * weight), weight, variance.df, overlap)


def group_aucs(sample: Sample, ranking: Ranking, for_tests: bool = False) -> GroupAucs:
    """Only tests between the groups need to know what the clusters that span them add."""
    assert sample.groups is not None
    codes, cluster = sample.groups.codes, sample.cluster
    overlaps = for_tests and cluster is not None and spans_groups(cluster, codes)

    def summary(batch: Segments) -> list[Array]:
        design = batch.design
        variance = np.broadcast_arrays(*design.variance(batch.terms))
        errors = batch.terms * design.shares if overlaps else np.empty(0)
        return [errors, batch.auc, design.observations, design.units, *variance]

    batches = map_segments(summary, sample, ranking)
    errors, auc, counts, units, *parts = map(np.concatenate, zip(*batches, strict=True))
    variance, overlap = Variance(*parts), None
    if lacks_weight_kind(sample):
        variance = variance._replace(shared=np.nan)
    if overlaps and cluster is not None:
        unit, clusters, groups = units_of(cluster, codes)
        overlap = Overlap(clusters, groups, np.bincount(ranking.gather(unit), errors))
    return GroupAucs(sample, auc, variance, counts, units, overlap)


def spans_groups(cluster: IntArray, group: IntArray) -> bool:
    """Whether any cluster has rows in two groups."""
    return bool((group[one_row_of_each(cluster)][cluster] != group).any())


def units_of(cluster: IntArray, group: IntArray) -> tuple[IntArray, IntArray, IntArray]:
    """Each row's unit (its cluster's rows in its group), and each unit's cluster and group."""
    count = int(group.max()) + 1
    unit, keys = number(cluster * count + group)
    return unit, keys // count, keys % count
