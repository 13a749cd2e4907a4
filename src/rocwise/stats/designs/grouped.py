"""The mean of the AUCs within groups, such as users or queries."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from rocwise.checks import check_choice, check_direction, check_share
from rocwise.engine.arrays import Array, ColumnLike, Direction, FloatArray, NanPolicy, dot
from rocwise.engine.design import Variance
from rocwise.engine.inputs.keys import key_columns
from rocwise.engine.inputs.matrix import named_columns
from rocwise.engine.inputs.numbering import number, one_row_of_each
from rocwise.engine.inputs.sample import Sample, check_sample
from rocwise.engine.segment_aucs import segment_aucs
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.auc.interval import AucEstimate, auc_estimate
from rocwise.stats.columns import Columns
from rocwise.stats.compare.means import MeanComparison, check_models, compare_means
from rocwise.stats.compare.scores import check_directions
from rocwise.stats.compare.venkatraman import Pairing
from rocwise.stats.designs.groups import spans_groups
from rocwise.stats.estimate import Reason
from rocwise.stats.result import Result

Average = Literal["rows", "equal", "positives"]
_MEANS = {"rows": "weighted by rows", "equal": "unweighted", "positives": "weighted by positives"}


class GroupedReason(Reason):
    ONE_GROUP = Message("only one group or cluster holds both classes, so the variance is unknown")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GroupedAuc(Result):
    """The mean AUC within groups, made by `grouped_auc`.

    Attributes:
        auc: The mean, which is also what it gives as a float or in a format.
        average: What each group weighs: its "rows", its "positives", or the "equal" of any other.
        n_groups: The groups that hold both classes, over which the mean is taken.
        n_skipped: The other groups, which have no AUC.
        n_omitted: Rows left out under `nan_policy="omit"`.
        groups: A line for each group that has rows: group, auc (NaN if it is skipped), n_positive
            and n_negative. With weights, those two add them up.

    >>> import rocwise as rw
    >>> found = rw.grouped_auc([1, 0, 1, 0, 0, 0], [9, 1, 4, 3, 5, 2], by=list("aabbbc"))
    >>> found.groups.auc, found.n_skipped
    (array([1. , 0.5, nan]), 1)
    """

    auc: float
    average: Average
    n_groups: int
    n_skipped: int
    n_omitted: int
    groups: Columns
    _variance: Variance

    def auc_ci(self, confidence_level: float = 0.95) -> AucEstimate:
        """The interval for the mean over all groups like these, each of which is one observation.

        The variance is the jackknife's over the groups, or over their clusters. The limits are the
        outer ones of a logit interval by Student's t and of a Wilson score interval.

        Args:
            confidence_level: The level of the interval, such as 0.95 for 95%.

        >>> import rocwise as rw
        >>> found = rw.grouped_auc([1, 0] * 3, [2, 1, 1, 2, 1, 1], by=list("aabbcc"))
        >>> round(found.auc_ci().se, 3)  # The standard error of the mean of 1, 0 and 1/2
        0.289
        """
        found = auc_estimate(self.auc, self._variance, confidence_level)
        reason = found.reason and GroupedReason.ONE_GROUP
        return replace(found, method="jackknife over groups", reason=reason)

    def __float__(self) -> float:
        return self.auc

    def __repr__(self) -> str:
        skipped = f"; {self.n_skipped:,} with one class skipped" if self.n_skipped else ""
        mean = f"Mean AUC of {self.n_groups:,} groups, {_MEANS[self.average]}"
        return f"{mean}: {self.auc_ci()}{skipped}"


def grouped_auc(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    by: ColumnLike | Mapping[str, ColumnLike],
    average: Average = "rows",
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    cluster: ColumnLike | None = None,
) -> GroupedAuc:
    """The mean of the AUCs within groups, also called GAUC. Rows of two groups are never compared.

    A group with one class has no AUC, and is skipped and counted.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers of any type and range. Only their order within a group matters.
        by: Each row's user, query or other group; or several keys, as a data frame or a mapping.
        average: Weigh each group by its "rows" or by its "positives", or make all "equal".
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row. As the group is the unit of the
            interval, the kind of weight does not matter.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        cluster: A larger unit for the interval, which holds whole groups: each query's user, say.

    >>> y, score = [1, 0, 1, 0, 0, 0], [9, 1, 4, 3, 5, 2]
    >>> grouped_auc(y, score, by=list("aabbbc")).auc  # (2 × 1 + 3 × 1/2) / 5
    0.7
    """
    check_direction(direction)
    check_choice("average", average, get_args(Average))
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        cluster=cluster, groups=key_columns(by), nan_policy=nan_policy,
    )  # fmt: skip
    return _mean(sample, 0, direction, average).result


def compare_grouped(
    y_true: ColumnLike,
    scores: Mapping[str, ColumnLike] | Any,
    *,
    by: ColumnLike | Mapping[str, ColumnLike],
    average: Average = "rows",
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction | Mapping[str, Direction] = "higher",
    nan_policy: NanPolicy = "raise",
    cluster: ColumnLike | None = None,
    confidence_level: float = 0.95,
) -> MeanComparison:
    """Compare the mean AUCs within groups of two or more scores on the same rows.

    The test is Student's, on each group's difference, with the jackknife's variance. With equal
    weights that is the paired t test. A row that lacks one score is lost to all of them.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        scores: Columns by name: a mapping or a data frame, with up to 100.
        by: Each row's user, query or other group; or several keys, as a data frame or a mapping.
        average: Weigh each group by its "rows" or by its "positives", or make all "equal".
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: One for all scores, or a mapping by name, in which the default is "higher".
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        cluster: A larger unit for the test, which holds whole groups: each query's user, say.
        confidence_level: The level of the intervals, such as 0.95 for 95%.

    References:
        Holm (1979), Scandinavian Journal of Statistics 6, 65.

    >>> y, scores = [1, 0] * 3, {"old": [2, 1, 1, 2, 1, 1], "new": [2, 1] * 3}
    >>> compare_grouped(y, scores, by=list("aabbcc")).pair("new", "old")
    new - old: 0.500 (95% CI -0.742 to 1.000, paired t over groups), p = 0.23
    """
    columns = named_columns(scores, "scores")
    check_models(len(columns))
    check_choice("average", average, get_args(Average))
    level = check_share("confidence_level", confidence_level)
    directions = check_directions(direction, list(columns))
    sample = check_sample(
        y_true, {f"scores[{name!r}]": column for name, column in columns.items()},
        pos_label=pos_label, sample_weight=sample_weight, cluster=cluster, groups=key_columns(by),
        nan_policy=nan_policy,
    )  # fmt: skip
    means = [_mean(sample, at, own, average) for at, own in enumerate(directions)]
    results, deviations, rankings = zip(*means, strict=True)
    return compare_means(
        dict(zip(columns, results, strict=True)), np.array(deviations),
        Pairing.of(sample, rankings, [each.auc for each in results]).kinds, GroupedReason.ONE_GROUP,
        statistic="Grouped AUC", confidence_level=level, _method="t over groups",
    )  # fmt: skip


class _Mean(NamedTuple):
    result: GroupedAuc
    deviations: FloatArray
    ranking: Ranking


def _mean(sample: Sample, score: int, direction: Direction, average: Average) -> _Mean:
    assert sample.groups is not None
    codes, names = sample.groups
    ranking = rank(sample.scores[score], direction, codes)
    aucs, m, n = segment_aucs(sample, ranking)
    if not len(used := (~np.isnan(aucs)).nonzero()[0]):
        raise InputError(
            "None of the {n:,} groups holds both classes, so none has an AUC. Use wider groups.",
            n=len(names),
        )
    weights = {"rows": m + n, "positives": m, "equal": np.ones(len(m))}[average][used]
    shares = weights / weights.sum()
    auc = min(float(dot(weights.astype(np.float64), aucs[used]) / weights.sum()), 1.0)
    deviations, df = _jackknife(sample, used, shares, aucs[used] - auc)
    # Wilson's part allows for a misranked row that was not sampled, so its size counts rows.
    fewer = np.minimum(m, n) if sample.weights is None else _fewer_rows(sample)
    size = 1 / float(dot(shares, shares / fewer[used]))
    result = GroupedAuc(
        auc=auc, average=average, n_groups=len(used), n_skipped=len(names) - len(used),
        n_omitted=sample.n_omitted,
        groups=Columns({"group": names, "auc": aucs, "n_positive": m, "n_negative": n}),
        _variance=Variance(float(dot(deviations, deviations)), 0.0, 0.0, size, size, df),
    )  # fmt: skip
    return _Mean(result, deviations, ranking)


def _fewer_rows(sample: Sample) -> Any:
    assert sample.groups is not None
    cells, count = 2 * sample.groups.codes + sample.positive, len(sample.groups.names)
    return np.bincount(cells, minlength=2 * count).reshape(-1, 2).min(axis=1)


def _jackknife(sample: Sample, used: Array, shares: Array, gaps: Array) -> tuple[FloatArray, float]:
    """Values whose squares add up to the variance, and Kish's number of units less one."""
    assert sample.groups is not None
    pulls = shares * gaps
    if sample.cluster is not None:
        if spans_groups(sample.groups.codes, sample.cluster):
            raise InputError(
                "Some group has rows in two clusters. Each of {@cluster} must hold whole groups; "
                "without it, the group is the unit of the interval."
            )
        unit, _ = number(sample.cluster[one_row_of_each(sample.groups.codes)[used]])
        pulls, shares = np.bincount(unit, pulls), np.bincount(unit, shares)
    if (count := len(shares)) < 2:
        return np.full(1, np.nan), 1.0
    moves = pulls / np.maximum(1 - shares, 1e-15)
    deviations = (moves - moves.mean()) * ((count - 1) / count) ** 0.5
    return deviations, max(1 / float(dot(shares, shares)) - 1, 1.0)
