import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold, cross_validate

from rocwise import InputError
from rocwise.sklearn import get_scorer, roc_from_cv_results, roc_from_estimator

X, CLASSES = make_classification(120, 6, n_informative=3, n_classes=3, flip_y=0.2, random_state=0)
Y = np.where(CLASSES == 0, "ill", "well")
KEEP = {"return_estimator": True, "return_indices": True}


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["roc_auc", "average_precision"], CLASSES % 2),
        (["roc_auc_ovr", "roc_auc_ovo", "roc_auc_ovr_weighted", "roc_auc_ovo_weighted"], CLASSES),
    ],
)
def test_scorers_match_scikit_learns(names, labels):
    scoring = {name: name for name in names}
    scoring |= {f"our_{name}": pickle.loads(pickle.dumps(get_scorer(name))) for name in names}
    found = cross_validate(LogisticRegression(), X, labels, scoring=scoring, error_score="raise")
    for name in names:
        np.testing.assert_allclose(found[f"test_our_{name}"], found[f"test_{name}"])


def test_a_search_with_options_for_the_metric():
    theirs = metrics.make_scorer(
        metrics.average_precision_score, response_method="decision_function", pos_label="ill"
    )
    scores = [
        GridSearchCV(RidgeClassifier(), {"alpha": [1, 1e3]}, scoring=scorer, cv=3)
        .fit(X, Y)
        .cv_results_["mean_test_score"]
        for scorer in (get_scorer("average_precision", pos_label="ill"), theirs)
    ]
    np.testing.assert_allclose(*scores, equal_nan=False)


def test_a_wrong_scorer_is_refused_at_once():
    with pytest.raises(InputError, match="scoring is 'auc'"):
        get_scorer("auc")
    with pytest.raises(InputError, match="maxfpr is not an option"):
        get_scorer("roc_auc", maxfpr=0.1)


@pytest.mark.parametrize("model", [LogisticRegression(), RidgeClassifier()])
@pytest.mark.parametrize("pos_label", [None, "ill"])
def test_the_curve_of_an_estimator_follows_its_positive_class(model, pos_label):
    curve = roc_from_estimator(model.fit(X, Y), X, Y, pos_label=pos_label)
    assert curve.pos_label == (pos_label or "well")
    assert curve.n_positive == np.count_nonzero(curve.pos_label == Y)
    assert curve.auc == pytest.approx(metrics.roc_auc_score(Y, model.decision_function(X)))


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (LogisticRegression(), {}, "not a fitted classifier"),
        (LogisticRegression().fit(X, CLASSES), {}, "has 3 classes"),
        (LogisticRegression().fit(X, Y), {"pos_label": "Ill"}, "not among"),
        (RidgeClassifier().fit(X, Y), {"response_method": "predict_proba"}, "no predict_proba"),
    ],
)
def test_unfit_estimators_are_refused(model, options, message):
    with pytest.raises(InputError, match=message):
        roc_from_estimator(model, X, Y, **options)


def test_folds_are_taken_by_position_and_averaged():
    index = np.arange(120)[::-1]
    frame, labels = pd.DataFrame(X, index), pd.Series(Y, index)
    results = cross_validate(LogisticRegression(), frame, labels, scoring="roc_auc", **KEEP)
    found = roc_from_cv_results(results, frame, labels)
    np.testing.assert_allclose([c.auc for c in found.curves.values()], results["test_score"])
    assert found.auc == pytest.approx(results["test_score"].mean())


def test_repeating_the_same_folds_does_not_narrow_the_interval():
    splits = list(KFold(3).split(X))
    once, thrice = (
        roc_from_cv_results(cross_validate(LogisticRegression(), X, Y, cv=cv, **KEEP), X, Y)
        for cv in (splits, splits * 3)
    )
    assert thrice.auc_ci().se == pytest.approx(once.auc_ci().se, rel=0.05)


def test_results_that_do_not_fit_are_refused():
    with pytest.raises(InputError, match="return_estimator=True"):
        roc_from_cv_results(cross_validate(RidgeClassifier(), X, Y, cv=2), X, Y)
    with pytest.raises(InputError, match="y has 50 rows"):
        roc_from_cv_results(cross_validate(RidgeClassifier(), X, Y, cv=2, **KEEP), X[:50], Y[:50])
