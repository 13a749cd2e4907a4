"""The cross-validated AUC, its interval and its mean curve."""

import itertools
import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rocwise.checks import check_direction
from rocwise.engine.arrays import BoolArray, ColumnLike, Direction, NanPolicy, WeightKind, plain
from rocwise.engine.design import Design, Variance
from rocwise.engine.inputs.sample import Sample, check_sample
from rocwise.engine.segments import map_segments
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.tally import tally_ranked
from rocwise.engine.variance import unknown_weight_kind
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucMethod, auc_estimate
from rocwise.stats.bootstrap.intervals import refuse_bootstrap
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.designs.groups import group_aucs
from rocwise.stats.estimate import Estimate
from rocwise.stats.result import Result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CrossValidatedAuc(Result):
    """The mean of the folds' AUCs, made by `roc_auc_cv`.

    Attributes:
        auc: The mean, which is also what it gives as a float or in a format.
        folds: A row for each fold: fold, auc, low, high, se, n_positive, n_negative and reason.
        n_omitted: Rows left out under `nan_policy="omit"`.

    >>> import rocwise as rw
    >>> labels, scores = [1, 1, 0, 0] * 2, [4, 3, 2, 1, 4, 2, 3, 1]
    >>> found = rw.roc_auc_cv(labels, scores, folds=list("aaaabbbb"))
    >>> found.auc, found.folds.auc
    (0.875, array([1.  , 0.75]))
    """

    auc: float
    folds: Columns
    n_omitted: int
    _variance: Variance | None
    # The rows along each fold's curve, one fold after another, and which of them end a level.
    _ranked: Sample
    _last: BoolArray
    _starts: list[int]
    _direction: Direction

    @cached_property
    def curves(self) -> dict[Any, RocCurve]:
        """Each fold's curve."""
        spans = zip(self.folds.fold, itertools.pairwise(self._starts), strict=True)
        return {plain(name): self._curve(slice(*at)) for name, at in spans}

    def _curve(self, at: slice) -> RocCurve:
        rows, last = self._ranked, self._last[at]
        weights = None if rows.weights is None else rows.weights[at]
        cluster = None
        if rows.cluster is not None:
            cluster = np.unique(rows.cluster[at], return_inverse=True)[1]
        fold = Sample(rows.positive[at], (), weights, rows.weight_kind, cluster)
        ranking = Ranking(np.arange(len(last)), last)
        tally = tally_ranked(fold, rows.scores[0][at], self._direction, ranking)
        return RocCurve(tally, rows.pos_label)

    def auc_ci(
        self, confidence_level: float = 0.95, *, method: AucMethod = DEFAULT_METHOD
    ) -> Estimate:
        """The interval for the mean true AUC of the models that were fitted, one for each fold.

        The folds' DeLong variances add up.

        Args:
            confidence_level: The level of the interval, such as 0.95 for 95%.
            method: "logit-wilson" takes the outer limits of the logit DeLong interval and of a
                Wilson score interval, and keeps its coverage with few rows or a high AUC. "logit"
                is the logit DeLong interval alone, or Newcombe's score interval, "newcombe", when
                the standard error is 0. "delong" is AUC ± z·SE, as pROC and EZR print it.

        References:
            LeDell, Petersen and van der Laan (2015), Electronic Journal of Statistics 9, 1583.
            DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.

        >>> import rocwise as rw
        >>> labels, scores = [1, 1, 0, 0] * 2, [4, 3, 2, 1, 4, 2, 3, 1]
        >>> found = rw.roc_auc_cv(labels, scores, folds=list("aaaabbbb"))
        >>> round(found.auc_ci().se, 3)  # √(0 + 1/8) / 2
        0.177
        """
        refuse_bootstrap(method, Message("A cross-validated AUC"))
        if self._variance is None:
            raise unknown_weight_kind()
        return auc_estimate(self.auc, self._variance, confidence_level, method)

    def mean_curve(self) -> Columns:
        """The folds' mean tpr at each fpr, at every corner of every fold. Its area is `auc`.

        >>> import rocwise as rw
        >>> labels, scores = [1, 1, 0, 0] * 2, [4, 3, 2, 1, 4, 2, 3, 1]
        >>> found = rw.roc_auc_cv(labels, scores, folds=list("aaaabbbb"))
        >>> found.mean_curve().tpr
        array([0.  , 0.75, 0.75, 1.  , 1.  ])
        """
        return mean_curve(self.curves.values())

    def __float__(self) -> float:
        return self.auc

    def __repr__(self) -> str:
        shown = f"{self.auc:.3f}" if self._variance is None else self.auc_ci()
        return f"Cross-validated AUC, {len(self.folds):,}-fold: {shown}"


def mean_curve(curves: Collection[RocCurve]) -> Columns:
    """The curves' mean tpr at each fpr."""
    # The mean of polylines, exactly: add up their jumps, and the slopes of their ties.
    grid = np.unique(np.concatenate([curve.fpr for curve in curves]))
    jumps, rises, widths = np.zeros(len(grid)), np.zeros(len(grid)), np.diff(grid)
    for curve in curves:
        at, run, rise = grid.searchsorted(curve.fpr), np.diff(curve.fpr), np.diff(curve.tpr)
        upright = run == 0
        np.add.at(jumps, at[:-1][upright], rise[upright])
        if rise[~upright].any():
            slopes = np.divide(rise, run, out=np.zeros(len(run)), where=~upright)
            rises[1:] += slopes.repeat(np.diff(at)) * widths
    # Each rate has a point before its jump, and one after it if there is a jump.
    tpr = np.stack([rises, jumps], axis=1).cumsum()
    kept = np.stack([np.ones(len(grid), np.bool_), jumps > 0], axis=1).ravel()
    return Columns({"fpr": grid.repeat(2)[kept], "tpr": tpr[kept] / tpr[-1]})


def roc_auc_cv(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    folds: ColumnLike,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
) -> CrossValidatedAuc:
    """The mean AUC of out-of-fold scores. Scores of different folds are never compared.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers of any type and range. Only their order matters.
        folds: The fold in which each row was held out.
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Intervals on weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them. For repeated
            cross-validation, stack the repeats, give each repeat's folds names of their own, and
            pass the original row numbers here.

    References:
        LeDell, Petersen and van der Laan (2015), Electronic Journal of Statistics 9, 1583.

    >>> roc_auc_cv([1, 0, 1, 0, 0], [9, 1, 4, 3, 5], folds=[1, 1, 2, 2, 2]).auc  # (1 + 1/2) / 2
    0.75
    """
    check_direction(direction)
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        weight_kind=weight_kind, cluster=cluster, groups=("folds", folds), nan_policy=nan_policy,
    )  # fmt: skip
    assert sample.groups is not None
    ranking = rank(sample.scores[0], direction, sample.groups.codes)
    columns = group_aucs(sample, ranking).columns(0.95, DEFAULT_METHOD)
    table = Columns({"fold": sample.groups.names} | columns)
    if len(lacking := np.isnan(table.auc).nonzero()[0]):
        raise InputError(
            "{n:,} of {total:,} folds have one class only, and so no AUC: in fold {fold!r} {why}. "
            "Use fewer folds, stratified by class.",
            n=len(lacking), total=len(table), fold=plain(table.fold[lacking[0]]),
            why=table.reason[lacking[0]].message,
        )  # fmt: skip
    has_variance = sample.weights is None or weight_kind is not None
    return CrossValidatedAuc(
        auc=math.fsum(table.auc) / len(table),
        folds=table,
        n_omitted=sample.n_omitted,
        _variance=_variance_of_mean(sample, ranking) if has_variance else None,
        _ranked=_in_ranked_order(sample, ranking),
        _last=ranking.last,
        _starts=[0, *np.bincount(sample.groups.codes).cumsum().tolist()],
        _direction=direction,
    )


def _variance_of_mean(sample: Sample, ranking: Ranking) -> Variance:
    """The folds' DeLong variances, added up: each class of each fold is a stratum."""
    assert sample.groups is not None
    count = len(sample.groups.names)
    terms = np.empty(len(sample.positive))
    map_segments(lambda batch: terms.__setitem__(batch.rows, batch.terms / count), sample, ranking)
    rest = sample.weights, sample.weight_kind, sample.cluster
    folds = Design(2 * sample.groups.codes + sample.positive, (1, 2 * count), *rest)
    own, shared = folds.variance_parts(terms)
    # The sizes are those of the two whole classes, in which every fold weighs the same.
    weights = folds.shares if sample.cluster is not None or rest[1] == "sampling" else rest[0]
    classes = Design(sample.positive, (1, 2), weights, *rest[1:])
    (n, m), df = classes.sizes[0].tolist(), float(np.min(classes.df))
    tilts = classes.tilts(terms)[0, ::-1] if rest[1] == "sampling" else ()
    return Variance(own[0, 1::2].sum(), own[0, ::2].sum(), shared[0], m, n, df, *tilts)


def _in_ranked_order(sample: Sample, ranking: Ranking) -> Sample:
    """A copy, so the caller's arrays may change before the curves are read."""
    weights, cluster = (
        None if own is None else ranking.gather(own) for own in (sample.weights, sample.cluster)
    )
    positive, scores = ranking.gather(sample.positive), ranking.gather(sample.scores[0])
    return sample._replace(
        positive=positive, scores=(scores,), weights=weights, cluster=cluster, groups=None
    )
