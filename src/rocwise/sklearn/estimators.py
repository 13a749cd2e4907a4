"""Scorers for model selection, and curves from fitted estimators. These need scikit-learn."""

import inspect
from collections.abc import Mapping
from typing import Any, Literal, TypedDict, Unpack

import numpy as np

import rocwise  # Its names load on first use, so the metrics alone start fast.
from rocwise.checks import check_choice, check_share
from rocwise.engine.arrays import Array, ColumnLike, Direction, NanPolicy, WeightKind, plain
from rocwise.errors import InputError
from rocwise.message import OR, Listed, Message
from rocwise.sklearn.points import recall_at_precision, tpr_at_fpr
from rocwise.sklearn.scores import average_precision_score, roc_auc_score

ResponseMethod = Literal["auto", "predict_proba", "decision_function"]

_SCORERS: dict[str, tuple[Any, dict[str, str]]] = {
    "roc_auc": (roc_auc_score, {}),
    "roc_auc_ovr": (roc_auc_score, {"multi_class": "ovr"}),
    "roc_auc_ovo": (roc_auc_score, {"multi_class": "ovo"}),
    "roc_auc_ovr_weighted": (roc_auc_score, {"multi_class": "ovr", "average": "weighted"}),
    "roc_auc_ovo_weighted": (roc_auc_score, {"multi_class": "ovo", "average": "weighted"}),
    "average_precision": (average_precision_score, {}),
    "tpr_at_fpr": (tpr_at_fpr, {}),
    "recall_at_precision": (recall_at_precision, {}),
}
# Probabilities can round to 0 or 1, and so tie where the decision function does not.
_METHODS = ("decision_function", "predict_proba")


class _MetricOptions(TypedDict, total=False):
    average: str | None
    sample_weight: ColumnLike | None
    max_fpr: float | None
    multi_class: str
    labels: ColumnLike | None
    pos_label: Any
    fpr: float
    precision: float


class _CurveOptions(TypedDict, total=False):
    sample_weight: ColumnLike | None
    weight_kind: WeightKind | None
    cluster: ColumnLike | None
    nan_policy: NanPolicy
    direction: Direction


def get_scorer(scoring: str, **options: Unpack[_MetricOptions]) -> Any:
    """A scorer for `scoring=` in model selection: one of scikit-learn's, or one at a target.

    It scores `decision_function` where there is one, and otherwise `predict_proba`. A multiclass
    AUC always takes `predict_proba`.

    Args:
        scoring: "roc_auc", "roc_auc_ovr", "roc_auc_ovo", "roc_auc_ovr_weighted",
            "roc_auc_ovo_weighted", "average_precision", "tpr_at_fpr" or "recall_at_precision".
        average: Over classes or labels: "macro", "weighted", "micro", "samples" or None.
        sample_weight: Fixed weights, for scoring one set of rows.
        max_fpr: For an AUC: McClish's standardised area up to this FPR.
        multi_class: For an AUC: "ovr" or "ovo".
        labels: For a multiclass AUC: the classes, in increasing order.
        pos_label: For all but an AUC: the positive label.
        fpr, precision: The target that "tpr_at_fpr", or "recall_at_precision", needs.

    >>> from sklearn.linear_model import LogisticRegression
    >>> model = LogisticRegression().fit([[1], [2], [3], [4]], [0, 0, 1, 1])
    >>> get_scorer("roc_auc")(model, [[1], [3], [2], [4]], [0, 0, 1, 1])
    0.75
    """
    check_choice("scoring", scoring, tuple(_SCORERS))
    metric, fixed = _SCORERS[scoring]
    # A search turns a scorer's errors into NaN scores, so refuse a wrong option now.
    takes = inspect.getfullargspec(metric).kwonlyargs
    if unknown := sorted(options.keys() - takes):
        raise InputError(
            "{option} is not an option of {metric}. Use {options}.",
            option=unknown[0], metric=metric.__name__, options=Listed(takes),
        )  # fmt: skip
    for target in set(takes) - metric.__kwdefaults__.keys():
        if target not in options:
            raise InputError(
                "{scoring} needs its target. Pass {target}=.", scoring=scoring, target=target
            )
        check_share(target, options.get(target), ends=True)
    from sklearn.metrics import make_scorer

    methods = "predict_proba" if "multi_class" in {*fixed, *options} else _METHODS
    return make_scorer(metric, response_method=methods, **{**fixed, **options})


def roc_from_estimator(
    estimator: Any,
    X: Any,
    y: ColumnLike,
    *,
    pos_label: Any = None,
    response_method: ResponseMethod = "auto",
    **options: Unpack[_CurveOptions],
) -> "rocwise.RocCurve":
    """The ROC curve of a fitted two-class classifier, on rows that it was not trained on.

    Args:
        estimator: The classifier.
        X: The rows' features.
        y: Their labels.
        pos_label: The positive class. By default the last of the estimator's `classes_`.
        response_method: "predict_proba" or "decision_function". "auto" takes the first that the
            estimator has.
        sample_weight: A weight for each row.
        weight_kind: "frequency" or "sampling". An interval on weighted rows needs it.
        cluster: What each row belongs to, such as its patient, where rows are not independent.
        nan_policy: "raise", or "omit" to leave out and count the rows that lack a value.
        direction: "lower" if low scores are to be called positive; by default "higher".

    >>> from sklearn.linear_model import LogisticRegression
    >>> model = LogisticRegression().fit([[1], [2], [3], [4]], [0, 0, 1, 1])
    >>> roc_from_estimator(model, [[1], [3], [2], [4]], [0, 0, 1, 1]).auc
    0.75
    """
    scores, label = _scores(estimator, X, pos_label, response_method)
    return rocwise.roc(y, scores, pos_label=label, **options)


def roc_from_cv_results(
    cv_results: Mapping[str, Any],
    X: Any,
    y: ColumnLike,
    *,
    pos_label: Any = None,
    response_method: ResponseMethod = "auto",
    sample_weight: ColumnLike | None = None,
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
) -> "rocwise.CrossValidatedAuc":
    """Each fold's curve, the mean curve, and the mean of the folds' AUCs with its interval.

    Each fold's estimator scores that fold's test rows. A row that is tested in several folds, as in
    repeated cross-validation, counts as one case.

    Args:
        cv_results: From `cross_validate(..., return_estimator=True, return_indices=True)`.
        X: The features that `cross_validate` was given.
        y: The labels that it was given.
        pos_label: The positive class. By default the last of the estimator's `classes_`.
        response_method: "predict_proba" or "decision_function". "auto" takes the first that the
            estimator has.
        sample_weight: A weight for each row.
        weight_kind: "frequency" or "sampling". An interval on weighted rows needs it.
        cluster: What each row belongs to, such as its patient, where rows are not independent.

    References:
        LeDell, Petersen and van der Laan (2015). Computationally efficient confidence intervals for
            cross-validated area under the ROC curve estimates. Electronic Journal of Statistics 9,
            1583-1607.

    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.model_selection import cross_validate
    >>> X, y = [[1], [2], [3], [4]] * 2, [0, 0, 1, 1] * 2
    >>> keep = {"return_estimator": True, "return_indices": True}
    >>> roc_from_cv_results(cross_validate(LogisticRegression(), X, y, cv=2, **keep), X, y).auc
    1.0
    """
    from sklearn.utils import _safe_indexing as rows_of  # Public, despite its name.

    tests = _test_rows(cv_results, len(y))
    found = [
        _scores(estimator, rows_of(X, test), pos_label, response_method)
        for estimator, test in zip(cv_results["estimator"], tests, strict=True)
    ]
    rows = np.concatenate(tests)
    if cluster is None and np.bincount(rows).max() > 1:
        cluster = np.arange(len(y))
    return rocwise.roc_auc_cv(
        rows_of(y, rows),
        np.concatenate([scores for scores, _ in found]),
        folds=np.repeat(np.arange(len(tests)), [len(test) for test in tests]),
        pos_label=found[0][1],
        sample_weight=None if sample_weight is None else rows_of(sample_weight, rows),
        weight_kind=weight_kind,
        cluster=None if cluster is None else rows_of(cluster, rows),
    )


def _test_rows(cv_results: Mapping[str, Any], rows: int) -> list[Array]:
    if not isinstance(cv_results, Mapping) or not {"estimator", "indices"} <= cv_results.keys():
        raise InputError(
            "{@cv_results} lacks the fitted estimators or the folds' rows. Pass the result of "
            "cross_validate(..., return_estimator=True, return_indices=True)."
        )
    tests = [np.asarray(test) for test in cv_results["indices"]["test"]]
    last = max(int(np.max(own)) for own in (*tests, *cv_results["indices"]["train"]))
    if last >= rows:
        raise InputError(
            "{@y} has {n:,} rows, but {@cv_results} was made from at least {least:,}. "
            "Pass the {@X} and {@y} that cross_validate was given.",
            n=rows,
            least=last + 1,
        )
    return tests


def _scores(estimator: Any, X: Any, pos_label: Any, response_method: str) -> tuple[Array, Any]:
    """Scores that rise with the positive class, and its label."""
    check_choice("response_method", response_method, ("auto", *_METHODS))
    name = type(estimator).__name__
    classes = [plain(label) for label in getattr(estimator, "classes_", ())]
    if len(classes) != 2:
        found = Message("has {n} classes") if classes else Message("is not a fitted classifier")
        raise InputError(
            "The {name} {found}. Fit a classifier on two classes, or pass its predict_proba to "
            "rocwise.roc_auc_multiclass.",
            name=name,
            found=found.of(n=len(classes)),
        )
    label = classes[1] if pos_label is None else pos_label
    if label not in classes:
        raise InputError(
            "{@pos_label:=}{label!r} is not among the {name}'s classes. Use {classes}.",
            label=label, name=name, classes=classes,
        )  # fmt: skip
    wanted = _METHODS if response_method == "auto" else (response_method,)
    if "predict_proba" in wanted and hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(X))[:, classes.index(label)], label
    if "decision_function" in wanted and hasattr(estimator, "decision_function"):
        decisions = np.asarray(estimator.decision_function(X))
        return (decisions if label == classes[1] else -decisions), label
    raise InputError(
        "The {name} has no {methods}. Use a model that gives scores.",
        name=name,
        methods=Listed(wanted, OR),
    )
