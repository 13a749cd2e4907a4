"""The mean AUC over labels, against scikit-learn, one label's own results and a jackknife."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

import rocwise as rw

ROWS = 240


def tagged():
    rng = np.random.default_rng(0)
    y = (rng.normal(size=(ROWS, 3)) + rng.normal(size=(ROWS, 1)) > [0, 0.5, 1]).astype(int)
    shared = y * [0.5, 1, 3] + rng.normal(size=(ROWS, 1))
    return y, *((shared + rng.normal(size=y.shape) / 2).round(1) for _ in "ab")


DESIGNS = {
    "plain": {},
    "frequency": {"sample_weight": np.arange(ROWS) % 3, "weight_kind": "frequency"},
    "sampling": {"sample_weight": 0.5 + np.arange(ROWS) % 3, "weight_kind": "sampling"},
    "clusters": {"cluster": np.arange(ROWS) // 3},
}


@pytest.mark.parametrize("average", ["macro", "weighted"])
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_mean_is_scikit_learns_and_each_label_its_own_curves(average, design):
    y, a, _ = tagged()
    found = rw.roc_auc_multilabel(y, a, average=average, **design)
    theirs = roc_auc_score(y, a, average=average, sample_weight=design.get("sample_weight"))
    assert found.auc == pytest.approx(theirs, abs=1e-12)
    lows = [rw.roc(y[:, at], a[:, at], **design).auc_ci().low for at in range(3)]
    assert found.labels.low == pytest.approx(lows)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_copies_of_one_label_are_worth_no_more_than_it(design):
    y, a, b = (own[:, [1, 1, 1]] for own in tagged())
    found = rw.compare_multilabel(y, {"a": a, "b": b}, method="delong", **design)
    alone = rw.compare(y[:, 0], {"a": a[:, 0], "b": b[:, 0]}, method="delong", **design)
    near = 0.01 if "cluster" in design else 1e-9
    assert found.pair("a", "b").se == pytest.approx(alone.pair("a", "b").se, rel=near)
    assert found.results["a"].auc_ci().se == pytest.approx(alone.curves["a"].auc_ci().se, rel=near)


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_missing_labels_and_clusters_agree_with_a_jackknife(average):
    y, a, b = tagged()
    known, cluster = np.random.default_rng(1).random(y.shape) < 0.8, np.arange(ROWS) // 4

    def mean(score, rows):
        cells = [(rows & known[:, at], at) for at in range(3)]
        aucs = [rw.roc_auc(y[at], score[at]) for at in cells]
        return np.average(
            aucs, weights=[y[at].sum() if average == "weighted" else 1 for at in cells]
        )

    left = np.array([[mean(own, cluster != out) for own in (a, b)] for out in range(ROWS // 4)])
    options = {"average": average, "cluster": cluster, "nan_policy": "omit"}
    found = rw.compare_multilabel(np.where(known, y, np.nan), {"a": a, "b": b}, **options)
    assert found.values["a"] == pytest.approx(mean(a, cluster >= 0))
    assert found.n_omitted == (~known).sum()
    errors = np.sqrt((len(left) - 1) * np.var([left[:, 0], left[:, 0] - left[:, 1]], axis=1))
    ours = found.results["a"].auc_ci().se, found.pair("a", "b").se
    assert ours == pytest.approx(errors, rel=0.03)
    assert rw.load(io.BytesIO(pickle.dumps(found))).to_dict() == found.to_dict()


def test_labels_with_one_class_or_one_positive():
    y, a, _ = tagged()
    y[:, 0], y[:, 1] = 0, np.arange(ROWS) == 7
    found = rw.roc_auc_multilabel(y, a)
    assert (found.n_skipped, found.auc) == (1, pytest.approx(roc_auc_score(y[:, 1:], a[:, 1:])))
    assert found.to_dict()["labels"]["reason"] == ["no_positives", "one_row", None]
    assert found.auc_ci().se > 0.25
    assert "2 of 3 labels" in repr(found)
    assert rw.compare_multilabel(y, {"a": a, "b": np.exp(a)}).pair("a", "b").same_ranking


def test_any_container_and_columns_matched_by_name():
    y, a, _ = tagged()
    truth, scores = (pd.DataFrame(own, columns=["cat", "dog", "owl"]) for own in (y, a))
    for given in (
        (truth, scores[["owl", "cat", "dog"]]), (truth, scores.add_prefix("p_")),
        (sparse.csr_matrix(y), a), (y.tolist(), a.tolist()), (2 * y - 1, scores),
    ):  # fmt: skip
        assert rw.roc_auc_multilabel(*given).auc == pytest.approx(roc_auc_score(y, a))
    with pytest.raises(rw.InputError, match="'dog' of y_score stands in the place of label 'cat'"):
        rw.roc_auc_multilabel(truth, scores.set_axis(["dog", "cat", "bat"], axis=1))


@pytest.mark.parametrize("order", "CF")
def test_the_callers_arrays_may_change_before_the_interval_is_read(order):
    y, a, _ = (np.array(own, order=order) for own in tagged())
    y = y.astype(bool)
    before, found = rw.roc_auc_multilabel(y, a).auc_ci(), rw.roc_auc_multilabel(y, a)
    y[:], a[:] = ~y, 0
    assert found.auc_ci().low == pytest.approx(before.low)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([[1, 0, 1], [0, 1, 0]], "3 labels, and y_score has 2"),
        ([[1, None], [0, 1]], "For label 1: y_true is missing.*nan_policy"),
        ([[1, 0], [1, 0]], "No label"),
        (np.array([[1, 257], [0, 0]]), "For label 1: y_true holds"),
        ([1, 0], "not a matrix"),
    ],
)
def test_refusals(y, message):
    with pytest.raises(rw.InputError, match=message):
        rw.roc_auc_multilabel(y, [[1, 2], [3, 4]])
