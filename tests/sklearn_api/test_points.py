"""`auc`, metrics at a target, dates as scores, and queries in the place of columns."""

import datetime as dt
import pickle

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import rocwise as rw
import rocwise.sklearn as ours


def rows(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(80) < 0.4
    return y, np.round(rng.normal(size=80) + y, 1), rng.integers(0, 4, 80) if seed % 2 else None


@pytest.mark.parametrize("seed", range(20))
def test_metrics_at_a_target_are_the_best_of_scikit_learn_s_curves(seed):
    y, score, weights = rows(seed)
    fpr, tpr, _ = metrics.roc_curve(y, score, sample_weight=weights, drop_intermediate=False)
    precision, recall, _ = metrics.precision_recall_curve(y, score, sample_weight=weights)
    for target in (0, 0.113, 0.713, 1):
        found = ours.tpr_at_fpr(y, score, fpr=target, sample_weight=weights)
        assert found == pytest.approx(tpr[fpr <= target].max())
        found = ours.recall_at_precision(y, score, precision=target, sample_weight=weights)
        assert found == pytest.approx(recall[precision >= target].max())
    for x, height in ((fpr, tpr), (recall, precision), (list(fpr), pd.Series(tpr))):
        assert ours.auc(x, height) == pytest.approx(metrics.auc(x, height))


@pytest.mark.parametrize(("pos_label", "column"), [(None, 1), ("ill", 0)])
def test_a_scorer_at_a_target_follows_its_positive_class_and_pickles(pos_label, column):
    y, score, _ = rows(0)
    labels, features = np.where(y, "ill", "well"), score[:, None]
    model = LogisticRegression().fit(features, labels)
    scorer = pickle.loads(pickle.dumps(ours.get_scorer("tpr_at_fpr", fpr=0.2, pos_label=pos_label)))
    chances = model.predict_proba(features)[:, column]
    fpr, tpr, _ = metrics.roc_curve(
        labels, chances, pos_label=model.classes_[column], drop_intermediate=False
    )
    assert scorer(model, features, labels) == pytest.approx(tpr[fpr <= 0.2].max())


@pytest.mark.parametrize(
    ("options", "cause"),
    [({}, "needs its target"), ({"fpr": 5}, "fpr"), ({"precision": 0.9}, "not an option")],
)
def test_a_scorer_s_target_is_checked_before_any_search(options, cause):
    with pytest.raises(rw.InputError, match=cause):
        ours.get_scorer("tpr_at_fpr", **options)


def test_a_fold_of_one_class_has_no_point():
    with pytest.warns(UserWarning, match="Only one class"):
        assert np.isnan(ours.tpr_at_fpr([0, 0, 1], [1, 2, 3], fpr=0.1, sample_weight=[1, 1, 0]))


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [([0, 1, 0.5], [0, 1, 1], "neither"), ([0], [1], "At least 2"), ([0, 1], [1], "inconsistent")],
)
def test_auc_refuses_what_scikit_learn_does(x, y, cause):
    for function in (ours.auc, metrics.auc):
        with pytest.raises(ValueError, match=cause):
            function(x, y)


Y, DAYS = [0, 1, 0, 1, 1], np.array([1, 4, 3, 2, 9], "datetime64[D]")


@pytest.mark.parametrize(
    "score", [DAYS, DAYS - DAYS[0], pd.Series(DAYS), pl.Series(DAYS), DAYS.astype(">M8[s]")]
)
@pytest.mark.parametrize("name", ["roc_curve", "precision_recall_curve", "det_curve"])
def test_dates_as_scores_give_scikit_learn_s_curves(name, score):
    for found, expected in zip(
        getattr(ours, name)(Y, score), getattr(metrics, name)(Y, score), strict=True
    ):
        assert found.dtype == expected.dtype
        np.testing.assert_allclose(found.astype(float), expected.astype(float))


@pytest.mark.parametrize(
    "score",
    [DAYS, DAYS.tolist(), pd.Series(DAYS).dt.tz_localize(dt.timezone(dt.timedelta(hours=9)))],
)
def test_dates_of_any_kind_rank_as_their_days(score):
    assert ours.roc_auc_score(Y, score) == 5 / 6
    assert ours.average_precision_score(Y, score) == pytest.approx(11 / 12)


def test_a_missing_date_is_not_ranked():
    with pytest.raises(ValueError, match="missing values"):
        ours.roc_auc_score([0, 1], np.array([1, "NaT"], "datetime64[D]"))


@pytest.mark.parametrize(
    "call",
    [
        lambda query: rw.roc_auc([0, 1], query),
        lambda query: rw.roc(query, [0, 1]),
        lambda query: rw.compare([0, 1], query),
        lambda query: rw.roc_auc_by([0, 1], [0, 1], by=query),
        lambda query: rw.roc_auc_multiclass([0, 1], query),
        lambda query: ours.roc_auc_score([0, 1], query),
        lambda query: ours.roc_curve(query, [0, 1]),
    ],
)
def test_a_query_in_the_place_of_a_column_points_to_analyze(call):
    for query in (pl.LazyFrame({"a": [0, 1]}), pl.col("a"), pd.col("a"), duckdb.sql("select 1")):
        with pytest.raises(rw.InputError, match=r"lazy .* rocwise\.analyze"):
            call(query)
