"""The AUC of many classes: one against one, or each against the rest."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from rocwise.checks import check_choice, check_direction
from rocwise.engine.arrays import ColumnLike, Direction, FloatArray, NanPolicy, WeightKind
from rocwise.engine.class_pairs import class_design, pair_aucs, pair_terms, rest_aucs
from rocwise.engine.design import Variance
from rocwise.engine.inputs.classes import ClassRows, check_classes
from rocwise.engine.tally import build_tally
from rocwise.engine.variance import unknown_weight_kind
from rocwise.message import Message
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucMethod, auc_estimate
from rocwise.stats.bootstrap.intervals import refuse_bootstrap
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.designs.by_label import by_label
from rocwise.stats.designs.groups import GroupReason
from rocwise.stats.estimate import Estimate
from rocwise.stats.result import Result

Scheme = Literal["ovo", "ovr"]
Average = Literal["macro", "weighted"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MulticlassAuc(Result):
    """The mean AUC over classes, made by `roc_auc_multiclass`. Each part is computed when read.

    Attributes:
        scheme: "ovo" for pairs of classes, or "ovr" for each class against the rest.
        average: "macro", or "weighted" by the classes' shares of the rows.
        direction: Whether "higher" or "lower" scores point to a class.

    >>> import rocwise as rw
    >>> scores = [[8, 1, 1], [1, 5, 2], [1, 6, 3]] * 2
    >>> found = rw.roc_auc_multiclass(["a", "b", "c"] * 2, scores)
    >>> found.pairs.auc
    array([1. , 1. , 0.5])
    """

    scheme: Scheme
    average: Average
    direction: Direction
    _rows: ClassRows
    _DERIVED = "auc labels n_omitted classes pairs"

    @cached_property
    def auc(self) -> float:
        """The mean over the classes that have rows."""
        weights = self._totals if self.average == "weighted" else np.ones(len(self._totals))
        return math.fsum(weights * self._by_class) / math.fsum(weights)

    def auc_ci(
        self, confidence_level: float = 0.95, *, method: AucMethod = DEFAULT_METHOD
    ) -> Estimate:
        """The mean AUC with its interval, from DeLong's variance summed over pairs of classes.

        Args:
            confidence_level: The level of the interval, such as 0.95 for 95%.
            method: "logit-wilson" takes the outer limits of the logit DeLong interval and of a
                Wilson score interval, and keeps its coverage with few rows or a high AUC. "logit"
                is the logit DeLong interval alone, or Newcombe's score interval, "newcombe", when
                the standard error is 0. "delong" is AUC ± z·SE, as pROC and EZR print it.

        References:
            DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.

        >>> import rocwise as rw
        >>> scores = [[8, 1, 1], [1, 5, 2], [1, 6, 3]] * 2
        >>> found = rw.roc_auc_multiclass(["a", "b", "c"] * 2, scores)
        >>> f"{found.auc_ci():.3f}"  # 5/6
        '0.833'
        """
        refuse_bootstrap(method, Message("A multiclass AUC"))
        if not self._has_intervals:
            raise unknown_weight_kind()
        return auc_estimate(self.auc, self._variance, confidence_level, method)

    @property
    def labels(self) -> tuple[Any, ...]:
        """The class of each column of scores."""
        return tuple(self._rows.declared)

    @property
    def n_omitted(self) -> int:
        """Rows left out under `nan_policy="omit"`."""
        return self._rows.n_omitted

    @cached_property
    def curves(self) -> dict[Any, RocCurve]:
        """The curve of each class that has rows, against all the other classes."""
        rows = self._rows
        codes = {label: code for code, label in enumerate(rows.labels)}

        def curve(label: Any) -> RocCurve:
            code = codes[label]
            tally = build_tally(rows.against_rest(code), rows.scores[code], self.direction)
            return RocCurve(tally, label, rows.n_omitted)

        return {label: curve(label) for label in self.labels if label in codes}

    @cached_property
    def classes(self) -> Columns:
        """Each class against the rest, at 95%: label, auc, low, high, se, n, reason."""
        found = {label: self.curves.get(label, GroupReason.NO_POSITIVES) for label in self.labels}
        n = [each.n_positive if isinstance(each, RocCurve) else 0 for each in found.values()]
        return by_label(found, n=n)

    @cached_property
    def pairs(self) -> Columns:
        """Each two classes: first, second, and auc, the mean of the AUCs by their two columns."""
        first, second = np.triu_indices(len(self._rows.labels), 1)
        labels, aucs = np.fromiter(self._rows.labels, object), self._pair_aucs
        auc = (aucs[first, second] + aucs[second, first]) / 2
        return Columns({"first": labels[first], "second": labels[second], "auc": auc})

    @property
    def _has_intervals(self) -> bool:
        return self._rows.weights is None or self._rows.weight_kind is not None

    @cached_property
    def _totals(self) -> FloatArray:
        return np.bincount(self._rows.codes, self._rows.weights).astype(np.float64)

    @cached_property
    def _pair_aucs(self) -> FloatArray:
        return pair_aucs(self._rows, self.direction)

    @cached_property
    def _by_class(self) -> FloatArray:
        """What each class brings to the mean: its AUC against the rest, or that of its pairs."""
        if self.scheme == "ovr":
            return rest_aucs(self._rows, self.direction)
        aucs = self._pair_aucs
        means: FloatArray = (aucs + aucs.T).sum(axis=1) / (2 * len(aucs) - 2)
        return means

    @cached_property
    def _variance(self) -> Variance:
        """Every scheme is a weighted sum of the pairs' AUCs, so a row's placements add up alike."""
        rows, count = self._rows, len(self._rows.labels)
        design, mix = class_design(rows), self._totals / self._totals.sum()
        weights = mix if self.average == "weighted" else np.full(count, 1 / count)
        others = 1 - np.eye(count)
        if self.scheme == "ovo":
            importance = (weights[:, None] + weights) * others / (2 * count - 2)
        else:
            importance = np.outer(weights / (others @ mix), mix) * others
        terms = pair_terms(rows, design.shares, importance, self.direction)
        # The mix of classes is itself a sample. Wherever the mean depends on it, a class's terms
        # are centred on what one more row of that class would add.
        centres = np.zeros(count)
        if self.scheme == "ovr":
            centres += (importance * (self._pair_aucs - self._by_class[:, None])).sum(axis=0)
        if self.average == "weighted":
            centres += mix * (self._by_class - self.auc)
        terms += (centres - np.bincount(rows.codes, terms * design.shares)).take(rows.codes)
        own, shared = design.variance_parts(terms)
        # The small-sample correction wants the size of a class that carries half of the mean.
        sizes = design.sizes[0] / design.tilts(terms)[0]
        size = float(np.min(sizes / (importance + importance.T).sum(axis=1)))
        return Variance(own.sum(), 0.0, shared[0], size, size, float(np.min(design.df)))

    def __float__(self) -> float:
        return self.auc

    def __repr__(self) -> str:
        scheme = "One-vs-one" if self.scheme == "ovo" else "One-vs-rest"
        present, count = len(self._rows.labels), len(self.labels)
        classes = f"{count} classes"
        if present < count:
            classes = f"the {present} of {classes} with rows"
        shown = self.auc_ci() if self._has_intervals else f"{self.auc:.3f}"
        return f"{scheme} AUC, {self.average} mean over {classes}: {shown}"


def roc_auc_multiclass(
    y_true: ColumnLike,
    y_score: Any,
    *,
    labels: ColumnLike | None = None,
    scheme: Scheme = "ovo",
    average: Average = "macro",
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
) -> MulticlassAuc:
    """The AUC of a score for each class. A row's scores need not add up to 1.

    A class with no rows is left out of the mean, and the result says so.

    Args:
        y_true: The class of each row.
        y_score: A matrix, a data frame or a mapping, with a column for each class.
        labels: The class of each column. By default the columns' names, if they are the classes; or
            else the classes of `y_true`, sorted.
        scheme: "ovo" is Hand and Till's mean over pairs of classes, which the mix of classes does
            not change. "ovr" sets each class against all the others.
        average: "weighted" weighs each class by its share of the rows.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to a class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Intervals on weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them.

    References:
        Hand and Till (2001), Machine Learning 45, 171.

    Only b against c, by b's column, is wrong:

    >>> scores = [[8, 1, 1], [1, 5, 2], [1, 6, 3]]
    >>> round(roc_auc_multiclass(["a", "b", "c"], scores).auc, 3)  # 5/6
    0.833
    """
    check_choice("scheme", scheme, ("ovo", "ovr"))
    check_choice("average", average, ("macro", "weighted"))
    check_direction(direction)
    rows = check_classes(y_true, y_score, labels, sample_weight, weight_kind, cluster, nan_policy)
    return MulticlassAuc(scheme=scheme, average=average, direction=direction, _rows=rows)
