"""Scorers for model selection, and curves from fitted estimators. These need scikit-learn."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rocwise.checks import check_choice
from rocwise.engine.arrays import Array, ColumnLike, WeightKind, plain
from rocwise.errors import InputError
from rocwise.message import OR, Listed, Message
from rocwise.sklearn.scores import average_precision_score, roc_auc_score

if TYPE_CHECKING:
    from rocwise.stats.curve import RocCurve
    from rocwise.stats.designs.folds import CrossValidatedAuc

ResponseMethod = Literal["auto", "predict_proba", "decision_function"]

_SCORERS: dict[str, tuple[Any, dict[str, str]]] = {
    "roc_auc": (roc_auc_score, {}),
    "roc_auc_ovr": (roc_auc_score, {"multi_class": "ovr"}),
    "roc_auc_ovo": (roc_auc_score, {"multi_class": "ovo"}),
    "roc_auc_ovr_weighted": (roc_auc_score, {"multi_class": "ovr", "average": "weighted"}),
    "roc_auc_ovo_weighted": (roc_auc_score, {"multi_class": "ovo", "average": "weighted"}),
    "average_precision": (average_precision_score, {}),
}
# Probabilities can round to 0 or 1, and so tie where the decision function does not.
_METHODS = ("decision_function", "predict_proba")


def get_scorer(scoring: str, **options: Any) -> Any:
    """The scorer that scikit-learn has under this name, for `scoring=` in model selection.

    Args:
        scoring: "roc_auc", "roc_auc_ovr", "roc_auc_ovo", "roc_auc_ovr_weighted",
            "roc_auc_ovo_weighted" or "average_precision".
        options: For the metric, such as `max_fpr=0.1` or `pos_label="ill"`.
    """
    check_choice("scoring", scoring, tuple(_SCORERS))
    metric, fixed = _SCORERS[scoring]
    # A search turns a scorer's errors into NaN scores, so refuse a wrong option now.
    if unknown := sorted(options.keys() - metric.__kwdefaults__.keys()):
        raise InputError(
            "{option} is not an option of {metric}. Use {options}.",
            option=unknown[0],
            metric=metric.__name__,
            options=Listed([*metric.__kwdefaults__]),
        )
    from sklearn.metrics import make_scorer

    methods = "predict_proba" if "multi_class" in fixed | options else _METHODS
    return make_scorer(metric, response_method=methods, **(fixed | options))


def roc_from_estimator(
    estimator: Any,
    X: Any,
    y: ColumnLike,
    *,
    pos_label: Any = None,
    response_method: ResponseMethod = "auto",
    **options: Any,
) -> "RocCurve":
    """The curve of a fitted two-class classifier, on rows that it was not trained on.

    Args:
        pos_label: By default the last of `estimator.classes_`, as in scikit-learn.
        response_method: "auto" takes `predict_proba` if there is one, else `decision_function`.
        options: For `rocwise.roc`, such as `sample_weight` or `cluster`.
    """
    from rocwise.stats.curve import roc

    scores, label = _scores(estimator, X, pos_label, response_method)
    return roc(y, scores, pos_label=label, **options)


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
) -> "CrossValidatedAuc":
    """Each fold's curve, the mean curve, and the mean AUC with its interval. See `roc_auc_cv`.

    A row that is tested in several folds, as in repeated cross-validation, counts as one case.

    Args:
        cv_results: From `cross_validate(..., return_estimator=True, return_indices=True)`.
        X, y: The rows that `cross_validate` was given.
    """
    from sklearn.utils import _safe_indexing as rows_of  # Public, despite its name.

    from rocwise.stats.designs.folds import roc_auc_cv

    tests = _test_rows(cv_results, len(y))
    found = [
        _scores(estimator, rows_of(X, test), pos_label, response_method)
        for estimator, test in zip(cv_results["estimator"], tests, strict=True)
    ]
    rows = np.concatenate(tests)
    if cluster is None and np.bincount(rows).max() > 1:
        cluster = np.arange(len(y))
    return roc_auc_cv(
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
            label=label,
            name=name,
            classes=classes,
        )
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
