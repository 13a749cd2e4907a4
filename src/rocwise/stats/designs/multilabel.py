"""The AUC of several labels, of which a row may have any number."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.checks import check_choice, check_direction, check_share
from rocwise.engine.arrays import ColumnLike, Direction, FloatArray, NanPolicy, WeightKind, dot
from rocwise.engine.design import Design, Variance
from rocwise.engine.inputs.label_sets import LabelRows, check_label_sets
from rocwise.engine.inputs.matrix import map_columns
from rocwise.engine.placements import row_terms
from rocwise.engine.sort.ranking import rank
from rocwise.engine.sort.scan import unweighted_auc
from rocwise.engine.tally import build_tally, tally_ranked
from rocwise.engine.variance import unknown_weight_kind
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucEstimate, AucMethod, auc_estimate
from rocwise.stats.bootstrap.intervals import refuse_bootstrap
from rocwise.stats.columns import Columns
from rocwise.stats.compare.means import MeanComparison, check_models, compare_means
from rocwise.stats.compare.scores import check_directions, closed_form
from rocwise.stats.compare.venkatraman import Pairing
from rocwise.stats.curve import RocCurve
from rocwise.stats.designs.by_label import by_label
from rocwise.stats.designs.groups import GroupReason, lacks_weight_kind
from rocwise.stats.designs.multiclass import Average
from rocwise.stats.estimate import lone_unit
from rocwise.stats.metrics import roc_auc
from rocwise.stats.result import Result

# A placement lies between 0 and 1, so its standard deviation is at most this.
_WIDEST = 0.5
_LABELS_AT_ONCE = 8


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MultilabelAuc(Result):
    """The mean AUC over labels, made by `roc_auc_multilabel`. Intervals are computed when read.

    Attributes:
        auc: The mean over the labels that have both classes. It gives this as a float too.
        average: "macro", or "weighted" by each label's positives.
        n_skipped: The labels with one class, which have no AUC.
        n_omitted: The cells, each one row of one label, left out under `nan_policy="omit"`.

    >>> import rocwise as rw
    >>> found = rw.roc_auc_multilabel([[1, 1], [1, 0], [0, 0]], [[9, 4], [7, 6], [2, 1]])
    >>> found.labels.auc
    array([1. , 0.5])
    """

    auc: float
    average: Average
    n_skipped: int
    n_omitted: int
    _rows: LabelRows
    _direction: Direction
    # Each label's AUC, and its share of the mean.
    _aucs: FloatArray
    _shares: FloatArray
    _DERIVED = "labels"

    def auc_ci(
        self, confidence_level: float = 0.95, *, method: AucMethod = DEFAULT_METHOD
    ) -> AucEstimate:
        """The mean AUC with its interval, which allows for the labels' correlation.

        A row's placements are added up over the labels, and then squared. A label with a single
        row or cluster in a class adds the most variance that one could have.

        Args:
            confidence_level: The level of the interval, such as 0.95 for 95%.
            method: "logit-wilson" takes the outer limits of the logit DeLong interval and of a
                Wilson score interval, and keeps its coverage with few rows or a high AUC. "logit"
                is the logit DeLong interval alone, or Newcombe's score interval, "newcombe", when
                the standard error is 0. "delong" is AUC ± z·SE, as pROC and EZR print it.

        References:
            DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.
            Obuchowski (1997), Biometrics 53, 567, for clusters.

        >>> import rocwise as rw
        >>> y, scores = [[1, 1], [1, 0], [0, 1], [0, 0]], [[4, 4], [2, 1], [3, 3], [1, 2]]
        >>> round(rw.roc_auc_multilabel(y, scores).auc_ci().se, 3)  # (√(1/8) + 0) / 2
        0.177
        """
        refuse_bootstrap(method, Message("A multilabel AUC"))
        return auc_estimate(self.auc, self._variance, confidence_level, method)

    @cached_property
    def curves(self) -> dict[Any, RocCurve]:
        """The curve of each label that has both classes."""
        rows, used = self._rows, self._shares.nonzero()[0]

        def curve(at: int) -> RocCurve:
            own = rows.samples[used[at]]
            tally = build_tally(own, own.scores[0], self._direction)
            return RocCurve(tally, own.pos_label, own.n_omitted)

        curves = map_columns(curve, len(used), rows.n_rows)
        return dict(zip((rows.names[at] for at in used), curves, strict=True))

    @cached_property
    def labels(self) -> Columns:
        """Each label, at 95%: label, auc, low, high, se, n_positive, n_negative, reason."""
        found, sizes = {}, []
        for name, own in zip(self._rows.names, self._rows.samples, strict=True):
            repeats = own.weights if own.weight_kind == "frequency" else None
            n, m = np.bincount(own.positive, repeats, 2)
            why = GroupReason.NO_NEGATIVES if m else GroupReason.NO_POSITIVES
            found[name] = self.curves.get(name, why if m + n else GroupReason.NO_ROWS)
            sizes.append((m, n))
        positives, negatives = zip(*sizes, strict=True)
        return by_label(found, n_positive=positives, n_negative=negatives)

    @cached_property
    def _variance(self) -> Variance:
        return _influence([self]).variances[0]

    def __float__(self) -> float:
        return self.auc

    def __repr__(self) -> str:
        count = len(self._aucs)
        labels = f"{count:,} labels"
        if self.n_skipped:
            labels = f"the {count - self.n_skipped:,} of {labels} with both classes"
        shown = f"{self.auc:.3f}" if lacks_weight_kind(self._rows.samples[0]) else self.auc_ci()
        return f"Multilabel AUC, {self.average} mean over {labels}: {shown}"


def roc_auc_multilabel(
    y_true: Any,
    y_score: Any,
    *,
    average: Average = "macro",
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
) -> MultilabelAuc:
    """The AUC of each of several labels that a row may have at once, and their mean.

    A label with one class has no AUC. It is left out of the mean, and the result says so.

    Args:
        y_true: A matrix, a data frame or a mapping, with a column for each label. Booleans, 0/1
            and -1/1 need no `pos_label`.
        y_score: The same, of scores. Columns that bear the labels' names are matched by name, and
            others by position.
        average: "macro" weighs the labels equally, and "weighted" by their positives.
        pos_label: What `y_true` holds where a row has the label.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to a label.
        nan_policy: "omit" leaves a row out of just those labels for which it lacks the truth or the
            score, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Intervals on weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them.

    References:
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.

    >>> roc_auc_multilabel([[1, 1], [1, 0], [0, 0]], [[9, 4], [7, 6], [2, 1]]).auc  # (1 + 1/2) / 2
    0.75
    """
    check_choice("average", average, ("macro", "weighted"))
    check_direction(direction)
    design = sample_weight, weight_kind, cluster, nan_policy
    (rows,) = check_label_sets(y_true, {"y_score": y_score}, pos_label, *design)
    return _mean(rows, average, direction)


def compare_multilabel(
    y_true: Any,
    scores: Mapping[str, Any],
    *,
    average: Average = "macro",
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction | Mapping[str, Direction] = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
    confidence_level: float = 0.95,
    method: Literal["tempered-mover", "mover", "delong"] | None = None,
) -> MeanComparison:
    """Compare the mean AUCs over labels of two or more models on the same rows.

    A cell that one model lacks is lost to all of them. For one label alone, use `compare`.

    Args:
        y_true: A matrix, a data frame or a mapping, with a column for each label. Booleans, 0/1
            and -1/1 need no `pos_label`.
        scores: Up to 100 models' matrices or data frames, by name. Columns that bear the labels'
            names are matched by name, and others by position.
        average: "macro" weighs the labels equally, and "weighted" by their positives.
        pos_label: What `y_true` holds where a row has the label.
        sample_weight: A weight of at least 0 for each row.
        direction: One for all models, or a mapping by name, in which the default is "higher".
        nan_policy: "omit" leaves a row out of just those labels for which it lacks the truth or a
            score, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        method: "tempered-mover" (the default), which is DeLong's interval widened where few rows
            are misranked; the more cautious "mover"; or "delong". A result's `method` serves too.

    References:
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.
        Zou and Donner (2008), Statistics in Medicine 27, 1693, for MOVER.

    >>> y, old = [[1, 1], [1, 0], [0, 1], [0, 0]], [[4, 4], [2, 1], [3, 3], [1, 2]]
    >>> compare_multilabel(y, {"old": old, "new": y}).pair("new", "old").value
    0.125
    """
    if not isinstance(scores, Mapping):
        raise InputError(
            "{@scores} does not map names to matrices. Pass them as in {example}.",
            example='{"old": a, "new": b}',
        )
    check_models(len(scores))
    check_choice("average", average, ("macro", "weighted"))
    refuse_bootstrap(method, Message("A multilabel AUC"))
    level, form = check_share("confidence_level", confidence_level), closed_form(method)
    directions = check_directions(direction, list(scores))
    named = {f"scores[{name!r}]": own for name, own in scores.items()}
    each = check_label_sets(
        y_true, named, pos_label, sample_weight, weight_kind, cluster, nan_policy
    )
    results = [_mean(rows, average, own) for rows, own in zip(each, directions, strict=True)]
    deviations, kinds, variances = _influence(results)
    for result, variance in zip(results, variances, strict=True):
        vars(result)["_variance"] = variance
    return compare_means(
        dict(zip(scores, results, strict=True)), deviations, kinds, lone_unit(cluster is not None),
        statistic="Multilabel AUC", confidence_level=level, _method=form,
    )  # fmt: skip


def _mean(rows: LabelRows, average: Average, direction: Direction) -> MultilabelAuc:
    def measure(at: int) -> tuple[float, float]:
        own = rows.samples[at]
        if own.pos_label is None or own.neg_label is None:
            return math.nan, 0.0
        weight = 1 if average == "macro" else np.bincount(own.positive, own.weights)[1]
        if own.weights is None:
            return unweighted_auc(own.scores[0], own.positive, direction), float(weight)
        auc = roc_auc(own.positive, own.scores[0], sample_weight=own.weights, direction=direction)
        return auc, float(weight)

    aucs, weights = np.array(map_columns(measure, len(rows.samples), rows.n_rows)).T
    if not (used := weights > 0).any():
        raise InputError(
            "No label of {@y_true} has both classes, so none has an AUC. Pass rows with a label "
            "and rows without it."
        )
    return MultilabelAuc(
        auc=math.fsum(weights[used] * aucs[used]) / math.fsum(weights), average=average,
        n_skipped=int(np.count_nonzero(~used)), n_omitted=sum(s.n_omitted for s in rows.samples),
        _rows=rows, _direction=direction, _aucs=aucs, _shares=weights / weights.sum(),
    )  # fmt: skip


class _Influence(NamedTuple):
    """For each model: its `Design.deviations`, the first model that ranks alike, its variance."""

    deviations: FloatArray
    kinds: Any
    variances: list[Variance]


def _influence(models: Sequence[MultilabelAuc]) -> _Influence:
    """What each independent unit does to the models' means, added up over the labels."""
    rows, used = models[0]._rows, models[0]._shares.nonzero()[0]
    if lacks_weight_kind(rows.samples[0]):
        raise unknown_weight_kind()
    sums, rest = np.zeros((len(models), rows.n_rows)), []
    for some in np.split(used, range(_LABELS_AT_ONCE, len(used), _LABELS_AT_ONCE)):
        found = map_columns(lambda at: _of_label(models, some[at]), len(some), rows.n_rows)  # noqa: B023
        for at, (pulls, *others) in zip(some, found, strict=True):
            sums[:, rows.kept[at]] += pulls
            rest.append(others)
    kinds, lone, sizes, df = map(np.array, zip(*rest, strict=True))
    if rows.cluster is not None:
        sums = np.array([np.bincount(rows.cluster, own) for own in sums])
    # No two models are known to err alike on a lone row.
    deviations = np.hstack([sums, np.eye(len(models)) * math.sqrt(lone.sum())])
    _, firsts, alike = np.unique(kinds, return_index=True, return_inverse=True, axis=1)
    # As for many classes: the size of the class in which one more misranked row would tell most.
    sizes, least = sizes.min(axis=0), float(df.min())
    variances = [
        Variance(float(dot(own, own)), 0.0, 0.0, size, size, least)
        for own, size in zip(deviations, sizes.tolist(), strict=True)
    ]
    return _Influence(deviations, firsts[alike.ravel()], variances)


def _of_label(models: Sequence[MultilabelAuc], at: int) -> tuple[Any, ...]:
    """One label's pull on each row, the models' kinds, any lone variance, the sizes and the df."""
    sample, share = models[0]._rows.samples[at], models[0]._shares[at]
    design = Design(sample.positive, (1, 2), sample.weights, sample.weight_kind, sample.cluster)
    units, sizes = design.units[0], design.sizes[0]
    scale = design.shares * (share * np.sqrt(units / np.maximum(units - 1, 1))).take(design.stratum)
    if sample.weights is not None and sample.weight_kind == "frequency" and sample.cluster is None:
        scale /= np.sqrt(sample.weights)
    pulls, rankings, smallest = np.empty((len(models), len(scale))), [], []
    for model, pull in zip(models, pulls, strict=True):
        scores, direction = model._rows.samples[at].scores[0], model._direction
        rankings.append(rank(scores, direction))
        tally = tally_ranked(sample, scores, direction, rankings[-1])
        terms = row_terms(tally, rankings[-1], sample.positive)
        smallest.append(np.min(sizes / design.tilts(terms)[0]) / share)
        if model.average == "weighted":  # One more positive also makes its label weigh more.
            terms += (tally.auc - model.auc) * sample.positive
        np.multiply(terms, scale, out=pull)
    kinds = Pairing.of(sample, rankings, [model._aucs[at] for model in models]).kinds
    lone = np.count_nonzero(units == 1) * (share * _WIDEST) ** 2
    return pulls, kinds, lone, smallest, design.df_of(sizes.min() / share)
