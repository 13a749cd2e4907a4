"""The AUC and average precision, with scikit-learn's averages over classes, labels and rows."""

import math
import numbers
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from rocwise.engine.areas import trapezoid_area
from rocwise.engine.arrays import Array, BoolArray, ColumnLike, dot
from rocwise.engine.sort.blockwise import smallest
from rocwise.engine.sort.scan import unweighted_auc, unweighted_average_precision
from rocwise.engine.sort.weighted import weighted_auc
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.sklearn import curves, inputs
from rocwise.sklearn.inputs import Target

_AVERAGES = ("micro", "macro", "samples", "weighted", None)

# From the positive rows, their scores and their weights.
Metric = Callable[[BoolArray, Array, Array | None], float]


def roc_auc_score(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    average: str | None = "macro",
    sample_weight: ColumnLike | None = None,
    max_fpr: float | None = None,
    multi_class: str = "raise",
    labels: ColumnLike | None = None,
) -> Any:
    """The area under the ROC curve: a float, or one for each class if `average` is None.

    It is the share of the pairs of a positive and a negative in which the positive scores higher, a
    tie counting one half. The greater of two labels is the positive one. One class alone gives NaN
    and a warning.

    Args:
        y_true: A label for each row, or a multilabel matrix of 0 and 1.
        y_score: One column for binary labels. Otherwise one for each class or label; multiclass
            rows must add up to 1.
        average: Over several columns: "macro", "weighted" (by the classes' sizes), "micro" (over
            all cells), "samples" (over rows, multilabel only) or None.
        sample_weight: A weight for each row. Not for "ovo".
        max_fpr: Gives McClish's standardised area up to this FPR. Not for multiclass labels.
        multi_class: "ovr" (each class against the rest) or "ovo" (Hand and Till's mean over pairs).
            "raise" refuses more than two classes.
        labels: The classes of `y_score`'s columns, in increasing order.

    References:
        Hanley and McNeil (1982). The meaning and use of the area under a receiver operating
            characteristic (ROC) curve. Radiology 143, 29-36.
        McClish (1989). Analyzing a portion of the ROC curve. Medical Decision Making 9, 190-195.
        Hand and Till (2001). A simple generalisation of the area under the ROC curve for multiple
            class classification problems. Machine Learning 45, 171-186.

    >>> roc_auc_score(["no", "no", "yes", "yes"], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    _check_option("average", average, _AVERAGES)
    _check_option("multi_class", multi_class, ("raise", "ovr", "ovo"))
    if max_fpr is not None and not (isinstance(max_fpr, numbers.Real) and 0 < float(max_fpr) <= 1):
        raise inputs.bad_option("max_fpr", max_fpr, Message("None, or above 0 and at most 1"))
    max_fpr = None if max_fpr == 1 else max_fpr
    target = inputs.read_target(y_true)
    scores = inputs.read_numbers(y_score, "y_score", len(target.values))
    has_many_columns = scores.ndim == 2 and scores.shape[1] > 2
    if target.kind == "multiclass" or (target.kind == "binary" and has_many_columns):
        _check_multiclass(scores, average, multi_class, max_fpr, sample_weight)
        columns = _column_classes(target, labels, scores.shape[1])
        if multi_class == "ovo":
            return _one_versus_one(target, columns, scores, average)
        return _averaged(_auc, _members(target, columns), scores, sample_weight, average)
    if target.kind == "binary":
        weights = inputs.read_weights(sample_weight, len(scores))
        return _auc(target.values, inputs.as_column(scores, "y_score"), weights, max_fpr)
    return _averaged(partial(_auc, max_fpr=max_fpr), target.values, scores, sample_weight, average)


def average_precision_score(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    average: str | None = "macro",
    pos_label: Any = 1,
    sample_weight: ColumnLike | None = None,
) -> Any:
    """The step-wise area under the precision-recall curve.

    It adds up each threshold's precision times its gain in recall, with no interpolation.
    Multiclass labels are scored one class against the rest. No positives give 0 and a warning.

    Args:
        y_true: A label for each row, or a multilabel matrix of 0 and 1.
        y_score: One column for binary labels. Otherwise one for each class or label.
        average: Over several columns: "macro", "weighted" (by the classes' sizes), "micro" (over
            all cells), "samples" (over rows, multilabel only) or None.
        pos_label: The positive one of two labels.
        sample_weight: A weight for each row.

    References:
        Davis and Goadrich (2006). The relationship between precision-recall and ROC curves.
            Proceedings of ICML 23, 233-240.

    >>> average_precision_score([1, 0, 0, 1], [4, 3, 2, 1])
    0.75
    """
    _check_option("average", average, _AVERAGES)
    inputs.check_pos_label(pos_label)
    target = inputs.read_target(y_true)
    scores = inputs.read_numbers(y_score, "y_score", len(target.values))
    if target.kind == "binary":
        positive = target.positive_rows(pos_label)
        weights = inputs.read_weights(sample_weight, len(scores))
        return _average_precision(positive, inputs.as_column(scores, "y_score"), weights)
    if pos_label != 1:
        raise InputError(
            "Parameter pos_label is fixed to 1 for {kind} y_true. Do not set pos_label or "
            "set pos_label to 1.",
            kind=target.kind,
        )
    members = _members(target, target.classes) if target.kind == "multiclass" else target.values
    return _averaged(_average_precision, members, scores, sample_weight, average)


def auc(x: ColumnLike, y: ColumnLike) -> float:
    """The area under any curve by the trapezoidal rule, as in `auc(fpr, tpr)`.

    For a precision-recall curve it is too hopeful: use `average_precision_score`.

    Args:
        x: The points' places, which must never fall, or never rise.
        y: Their heights.

    References:
        Fawcett (2006). An introduction to ROC analysis. Pattern Recognition Letters 27, 861-874.

    >>> auc([0, 0, 0.5, 0.5, 1], [0, 0.5, 0.5, 1, 1])
    0.75
    """
    x = inputs.as_column(inputs.as_array(x, "x"), "x")
    y = inputs.as_column(inputs.as_array(y, "y"), "y")
    if len(x) != len(y):
        raise InputError(
            "Found input variables with inconsistent numbers of samples: {lengths}. "
            "Pass one y for every x.",
            lengths=[len(x), len(y)],
        )
    if len(x) < 2:
        raise InputError(
            "At least 2 points are needed to compute area under curve, but x.shape = {n}", n=len(x)
        )
    falls = np.any(x[1:] < x[:-1])
    if falls and not np.all(x[1:] <= x[:-1]):
        raise InputError("x is neither increasing nor decreasing : {x}. Sort the points.", x=x)
    order = slice(None, None, -1 if falls else 1)
    return float(trapezoid_area(*(np.asarray(each[order], np.float64) for each in (y, x))))


def _check_option(name: str, value: Any, choices: tuple[str | None, ...]) -> None:
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise inputs.bad_option(name, value, Message("one of {choices}", choices=str(choices)))


def _auc(
    positive: BoolArray, scores: Array, weights: Array | None, max_fpr: float | None = None
) -> float:
    if not 0 < np.count_nonzero(positive) < len(positive):
        return _undefined_auc()
    if weights is None and max_fpr is None:
        return unweighted_auc(scores, positive, "higher")
    is_signed = weights is not None and smallest(weights) < 0
    if weights is not None and max_fpr is None and not is_signed:
        area = weighted_auc(scores, positive, weights, "higher")
        if not math.isnan(area):
            return area
    _, tp, fp = curves.count(positive, scores, weights)
    if curves.warn_of_absent_class(tp, fp):
        return math.nan
    if is_signed and np.any(fp[1:] < fp[:-1]):
        raise InputError(
            "Negative weights leave an FPR that is neither increasing nor decreasing, so there is "
            "no area. Leave out the negative rows whose weight is below 0."
        )
    if max_fpr is None:
        return float(trapezoid_area(tp / tp[-1], fp / fp[-1]))
    return _partial_auc(tp, fp, float(max_fpr))


def _partial_auc(tp: Array, fp: Array, max_fpr: float) -> float:
    from rocwise.stats.bootstrap.measures import Span

    span, m, n = Span("fpr", 0.0, max_fpr, standardize=True), tp[-1], fp[-1]
    # Whole segments are summed directly, which is three times as fast as cutting each to the range.
    stop = int(fp.searchsorted(fp.dtype.type(max_fpr * n), "right"))
    whole, cut = trapezoid_area(tp[:stop] / m, fp[:stop] / n), slice(stop - 1, stop + 1)
    top = max(m, *tp[cut])  # Negative weights can lift TPR over 1, where a span caps it.
    rest = span.area(np.array([[*tp[cut], top]]), np.array([[*fp[cut], n]]))[0] * top / m
    return float(span.scaled(whole + rest))


def _undefined_auc() -> float:
    inputs.warn_undefined(
        "Only one class is present in y_true. ROC AUC score is not defined in that case."
    )
    return math.nan


def _average_precision(positive: BoolArray, scores: Array, weights: Array | None) -> float:
    if weights is not None:
        _, tp, fp = curves.count(positive, scores, weights)
        precision, recall = curves.precision_and_recall(tp, fp)
        return max(float(dot(recall[1:] - recall[:-1], precision[1:])), 0.0)
    if np.count_nonzero(positive):
        return unweighted_average_precision(scores, positive, "higher")
    curves.warn_of_no_positives()
    return 0.0


def _averaged(
    metric: Metric, members: BoolArray, scores: Array, sample_weight: Any, average: str | None
) -> Any:
    """A binary metric over a matrix that says which classes or labels each row has."""
    if scores.shape != members.shape:
        raise _shape_error(scores)
    weights = inputs.read_weights(sample_weight, len(scores))
    if average == "micro":
        repeated = None if weights is None else np.repeat(weights, scores.shape[1])
        return metric(members.ravel(), scores.ravel(), repeated)
    shares = None
    if average == "samples":
        shares, weights = weights, None
    else:
        members, scores = members.T, scores.T
    if average == "weighted":
        shares = np.count_nonzero(members, axis=1) if weights is None else dot(members, weights)
        if np.isclose(shares.sum(), 0):
            return 0.0
    columns = (map(np.ascontiguousarray, each) for each in (members, scores))
    values = np.array([metric(y, score, weights) for y, score in zip(*columns, strict=True)])
    if average is None:
        return values
    if shares is None:
        return float(values.sum() / len(values))
    # What has no weight cannot spoil the average by being undefined.
    return float(dot(np.where(shares == 0, 0, values), shares) / shares.sum())


def _one_versus_one(
    target: Target, columns: list[Any], scores: Array, average: str | None
) -> float:
    """Hand and Till's mean over the pairs of the classes that have rows."""
    from rocwise.engine.class_pairs import pair_aucs
    from rocwise.engine.inputs.classes import ClassRows
    from rocwise.engine.inputs.matrix import matrix_columns

    if len(target.classes) < 2:
        return _undefined_auc()
    codes = target.values.astype(np.intp, copy=False)
    by_class = dict(zip(columns, matrix_columns(scores, "y_score"), strict=True))
    own = tuple(np.asarray(by_class[label]) for label in target.classes)
    aucs = pair_aucs(ClassRows(codes, own, target.classes, columns, None, None, None, 0), "higher")
    shares = np.bincount(codes) if average == "weighted" else np.ones(len(own))
    return float(dot((aucs + aucs.T).sum(axis=1), shares) / shares.sum() / (2 * len(own) - 2))


def _members(target: Target, classes: list[Any]) -> BoolArray:
    return np.array([target.rows_of(label) for label in classes]).T


def _shape_error(scores: Array) -> InputError:
    return InputError(
        "`y_score` needs to be of shape `(n_samples, n_classes)`, since `y_true` contains multiple "
        "classes. Got `y_score.shape={shape}`.",
        shape=scores.shape,
    )


def _check_multiclass(
    scores: Array, average: str | None, scheme: str, max_fpr: float | None, sample_weight: Any
) -> None:
    if max_fpr is not None:
        raise InputError(
            "Partial AUC computation not available in multiclass setting, 'max_fpr' must be set "
            "to `None`, received `max_fpr={value}` instead",
            value=max_fpr,
        )
    if scheme == "raise":
        raise InputError("multi_class must be in ('ovo', 'ovr') for more than two classes.")
    if scores.ndim != 2:
        raise _shape_error(scores)
    totals = np.einsum("ij->i", scores, dtype=np.result_type(scores, np.float32))
    if not all(abs(1 - end) <= 1e-8 + 1e-5 * abs(end) for end in (totals.min(), totals.max())):
        raise InputError(
            "Target scores need to be probabilities for multiclass roc_auc: each row must sum up "
            "to 1.0 over classes. rocwise.roc_auc_multiclass takes any scores."
        )
    averages = (*(("micro",) if scheme == "ovr" else ()), "macro", "weighted", None)
    if average not in averages:
        raise InputError(
            "average must be one of {choices} for multiclass problems", choices=averages
        )
    if scheme == "ovo" and average is None:
        raise NotImplementedError("average=None is not implemented for multi_class='ovo'.")
    if scheme == "ovo" and sample_weight is not None:
        raise InputError(
            "sample_weight is not supported for multiclass one-vs-one ROC AUC, 'sample_weight' "
            "must be None in this case."
        )


def _column_classes(target: Target, labels: Any, columns: int) -> list[Any]:
    """The class that each column of scores belongs to."""
    if labels is None:
        if len(target.classes) != columns:
            raise InputError(
                "Number of classes in y_true not equal to the number of columns in 'y_score': "
                "{n} and {columns}. Name the columns' classes with labels.",
                n=len(target.classes),
                columns=columns,
            )
        return target.classes
    classes: list[Any] = inputs.as_array(labels, "labels").ravel().tolist()
    if len(set(classes)) != len(classes):
        raise InputError("Parameter 'labels' must be unique. Name each class once.")
    if classes != sorted(classes):
        raise InputError("Parameter 'labels' must be ordered. Sort it, and the columns with it.")
    if len(classes) != columns:
        raise InputError(
            "Number of given labels, {n}, not equal to the number of columns in "
            "'y_score', {columns}. Name one class for each column.",
            n=len(classes),
            columns=columns,
        )
    if unknown := [label for label in target.classes if label not in classes]:
        raise InputError(
            "'y_true' contains labels not in parameter 'labels', such as {label!r}. "
            "Give every class a column.",
            label=unknown[0],
        )
    return classes
