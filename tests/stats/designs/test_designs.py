import itertools
import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles import EDGE_CASES, SHARED, needs_shared, read_csv
from pair_oracles import DESIGNS, centred_placements, study, subset, variance
from sklearn.metrics import roc_auc_score

import rocwise as rw

SCHEMES = list(itertools.product(["ovo", "ovr"], ["macro", "weighted"]))


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("design", DESIGNS)
def test_each_group_gets_the_answer_of_its_own_rows(design, tied, any_blocks):
    labels, *scores, options = study(design, rows=150)
    by = np.array(list("badc"))[np.arange(150) % 7 % 4]
    table = rw.roc_auc_by(labels, -scores[tied], by=by, direction="lower", **options)
    assert table.group.tolist() == list("abcd")
    for row, name in enumerate(table.group):
        rows = by == name
        own = subset(options, rows)
        auc, terms = centred_placements(labels[rows], scores[tied][rows], own.get("sample_weight"))
        curve = rw.roc(labels[rows], scores[tied][rows], **own)
        found = [table[name][row] for name in ("auc", "se", "low", "high", "n_positive")]
        interval, se = curve.auc_ci(), variance(labels[rows], terms, **own) ** 0.5
        assert found == pytest.approx([auc, se, interval.low, interval.high, curve.n_positive])
        assert interval.se == pytest.approx(se)


@pytest.mark.parametrize(
    "options",
    [{}, {"cluster": np.arange(9)}, {"sample_weight": np.full(9, 0.1), "weight_kind": "sampling"}],
)
def test_a_small_group_gets_a_reason(options):
    labels, by = [1, 0, 0, 1, 0, 1, 1, 0, 0], [1, 2, 2, 3, 3, 4, 4, 4, 4]
    table = rw.roc_auc_by(labels, -np.arange(9), by=by, **options)
    lone = "one_cluster" if "cluster" in options else "one_row"
    assert [r and r.code for r in table.reason] == ["no_negatives", "no_positives", lone, None]
    np.testing.assert_equal(table.auc, [np.nan, np.nan, 1, 1])
    assert np.isnan(table.low).tolist() == [True, True, True, False]


def test_a_heavy_group_does_not_drown_a_light_one():
    labels, scores, _, options = study("sampling")
    weights = np.concatenate([options["sample_weight"] * scale for scale in (1e150, 1e-150)])
    by = np.repeat([0, 1], 60)
    table = rw.roc_auc_by(np.tile(labels, 2), np.tile(scores, 2), by=by, sample_weight=weights)
    assert table.auc == pytest.approx(
        centred_placements(labels, scores, weights[:60])[0], abs=1e-14
    )
    assert table.reason[0].code == "no_weight_kind"
    assert np.isnan(table.low).all()


@pytest.mark.parametrize("design", DESIGNS)
def test_folds_are_averaged_and_their_placements_pooled(design, any_blocks):
    labels, _, scores, options = study(design, rows=120)
    folds, terms, aucs = np.arange(120) % 7 % 3, np.empty(120), []
    for rows in folds == np.arange(3)[:, None]:
        weights = subset(options, rows).get("sample_weight")
        auc, terms[rows] = centred_placements(labels[rows], scores[rows], weights)
        aucs.append(auc)
    found = rw.roc_auc_cv(labels, scores + 100 * folds, folds=folds, **options)
    assert [curve.auc for curve in found.curves.values()] == pytest.approx(aucs)
    assert found.auc == pytest.approx(np.mean(aucs))
    assert found.auc_ci().se ** 2 == pytest.approx(
        variance(2 * folds + labels, terms / 3, **options)
    )


def test_the_mean_curve_is_exact():
    labels, first, second, _ = study("rows", rows=120)
    folds = np.arange(120) % 7 % 3
    found = rw.roc_auc_cv(labels, np.where(folds == 0, first, second), folds=folds)
    mean, rates = found.mean_curve(), np.random.default_rng(0).random(50)
    heights = [np.interp(rates, curve.fpr, curve.tpr) for curve in found.curves.values()]
    assert np.interp(rates, mean.fpr, mean.tpr) == pytest.approx(np.mean(heights, axis=0))
    assert np.trapezoid(mean.tpr, mean.fpr) == pytest.approx(found.auc)


def test_repeating_the_same_folds_adds_no_certainty():
    labels, scores, _, _ = study("rows", rows=300)
    folds = np.arange(300) % 3
    once = rw.roc_auc_cv(labels, scores, folds=folds).auc_ci()
    labels, scores, rows = (np.tile(column, 2) for column in (labels, scores, np.arange(300)))
    twice = rw.roc_auc_cv(labels, scores, folds=np.append(folds, folds + 3), cluster=rows).auc_ci()
    assert twice.se == pytest.approx(once.se, rel=0.02)


def classes(rows=90):
    rng = np.random.default_rng(0)
    labels = np.arange(rows) % 7 % 4
    scores = np.round(np.exp(rng.normal(size=(rows, 4)) + np.eye(4)[labels] * [1, 2, 3, 0]) + 0.5)
    return labels, scores / scores.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("rows", [90, 2100])
@pytest.mark.parametrize(("scheme", "average"), SCHEMES)
def test_multiclass_agrees_with_scikit_learn(scheme, average, rows):
    labels, scores = classes(rows)
    found = rw.roc_auc_multiclass(labels, scores, scheme=scheme, average=average)
    assert found.auc == pytest.approx(
        roc_auc_score(labels, scores, multi_class=scheme, average=average)
    )
    assert found.classes.auc == pytest.approx(
        roc_auc_score(labels, scores, multi_class="ovr", average=None)
    )
    assert found.pairs.auc.mean() == pytest.approx(roc_auc_score(labels, scores, multi_class="ovo"))


@needs_shared
def test_multiclass_agrees_with_yardstick():
    expected = json.loads((SHARED / "reference/expected.json").read_text())["multiclass"]
    columns = read_csv(SHARED / "reference" / expected["file"])
    scores = np.column_stack([columns[name] for name in expected["classes"]])
    for key, scheme, average in (
        ("hand_till", "ovo", "macro"),
        ("one_vs_rest_macro", "ovr", "macro"),
        ("one_vs_rest_weighted", "ovr", "weighted"),
    ):
        options = {"labels": expected["classes"], "scheme": scheme, "average": average}
        found = rw.roc_auc_multiclass(columns["obs"], scores, **options)
        assert found.auc == pytest.approx(expected[key], abs=1e-12)


@pytest.mark.parametrize("design", ["rows", "frequency", "weighted clusters"])
@pytest.mark.parametrize(("scheme", "average"), SCHEMES)
def test_the_multiclass_variance_follows_each_rows_influence(scheme, average, design):
    (labels, scores), options = classes(42), study(design, rows=42)[3]
    weights = options.get("sample_weight", np.ones(42))

    def result(**more):
        return rw.roc_auc_multiclass(labels, scores, scheme=scheme, average=average, **more)

    nudged = np.array([result(sample_weight=weights + 1e-6 * row).auc for row in np.eye(42)])
    terms = (nudged - result(**options).auc) / 1e-6 * np.bincount(labels, weights)[labels]
    assert result(**options).auc_ci().se ** 2 == pytest.approx(
        variance(labels, terms, **options), rel=1e-4
    )


def test_two_classes_give_the_binary_interval():
    labels, _, scores, _ = study("rows")
    found = rw.roc_auc_multiclass(labels, np.column_stack([scores, -scores]), direction="lower")
    ours, binary = found.auc_ci(), rw.roc(labels, scores).auc_ci()
    assert (ours.value, ours.low, ours.high) == pytest.approx(
        (binary.value, binary.low, binary.high)
    )


def test_an_absent_class_is_left_out_and_named():
    extra = EDGE_CASES["multiclass-absent-class"]["extra"]
    given = extra["class_labels"], extra["score_matrix"]
    found = rw.roc_auc_multiclass(*given, labels=extra["classes"])
    assert found.auc == pytest.approx(extra["expect_hand_till_or_error"])
    assert found.classes.reason[1].code == "no_positives"
    assert "2 of 3 classes" in repr(found)
    with pytest.raises(rw.InputError, match="3 columns, but y_true has 2 classes"):
        rw.roc_auc_multiclass(*given)


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_named_columns_are_matched_by_name(frame):
    (labels, scores), names = classes(), np.array(list("zayb"))
    named = frame(dict(zip("zayb", scores.T, strict=True)))
    expected = rw.roc_auc_multiclass(labels, scores).auc
    assert rw.roc_auc_multiclass(names[labels], named).auc == pytest.approx(expected)
    with pytest.raises(rw.InputError, match="Put them in the same order"):
        rw.roc_auc_multiclass(names[labels], named, labels=sorted(names))


@pytest.mark.parametrize("order", "CF")
def test_a_multiclass_result_keeps_its_own_rows(order):
    labels, scores = classes()
    expected, scores = rw.roc_auc_multiclass(labels, scores).auc_ci(), scores.copy(order)
    found = rw.roc_auc_multiclass(labels, scores)
    labels[:], scores[:] = 0, 0
    assert pickle.loads(pickle.dumps(found)).auc_ci() == expected


def test_a_masked_score_is_missing():
    labels, scores = classes()
    masked = np.ma.masked_where(np.arange(360).reshape(90, 4) == 2, scores)
    found = rw.roc_auc_multiclass(labels, masked, nan_policy="omit")
    assert (found.n_omitted, found.auc) == (1, rw.roc_auc_multiclass(labels[1:], scores[1:]).auc)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda y, s: rw.roc_auc_cv(y == 0, s[:, 0], folds=y), "4 of 4 folds have one class"),
        (lambda y, s: rw.roc_auc_by(y == 0, s[:, 0], by=y, method=rw.Bootstrap()), "no bootstrap"),
        (lambda y, s: rw.roc_auc_multiclass(y, s[:, 0]), "not a matrix"),
        (lambda y, s: rw.roc_auc_multiclass(y, [[1, 2], [3]]), "not a matrix"),
        (lambda y, s: rw.roc_auc_multiclass(0 * y, s), "fewer than two classes"),
        (lambda y, s: rw.roc_auc_multiclass(y, s, labels=[1, 2, 3, 4]), "holds 0, which is not"),
        (lambda y, s: rw.roc_auc_multiclass(y, s, labels=[0, 1, 2, 2]), "3 differ"),
        (lambda y, s: rw.roc_auc_multiclass(y, s, sample_weight=y + 1).auc_ci(), "weight_kind"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rw.InputError, match=message):
        call(*classes())
