"""Covariate-adjusted curves, against R and against counting pairs."""

import json

import numpy as np
import pytest
from oracles import SHARED, all_pairs_auc, needs_shared, read_csv
from panel_oracles import patients

import rocwise as rw

ILL, COLUMNS = patients()
CRP, AGE, WARD = COLUMNS["crp"], COLUMNS["age"], COLUMNS["ward"]


def test_a_regression_equals_r_s():
    found = rw.roc_adjusted(ILL, CRP, {"age": AGE, "ward": WARD})
    assert found.auc == pytest.approx(0.691434320207, 1e-10)
    assert np.trapezoid(found.tpr, found.fpr) == pytest.approx(found.auc)
    mirrored = rw.roc_adjusted(
        ILL[::-1], -CRP[::-1], {"age": AGE[::-1], "ward": WARD[::-1]}, direction="lower"
    )
    assert mirrored.auc_ci().low == pytest.approx(found.auc_ci().low)


@needs_shared
def test_the_reference_study():
    (theirs,) = json.loads((SHARED / "reference/studies/expected.json").read_text())["adjusted"]
    columns = read_csv(SHARED / "reference/studies" / theirs["file"])
    found = rw.roc_adjusted(columns.pop("truth"), columns.pop(theirs["score"]), columns)
    assert found.auc == pytest.approx(theirs["adjusted_auc"], 1e-12)
    assert found.pooled.auc == pytest.approx(theirs["pooled_auc"], 1e-12)


def test_a_subset_of_a_large_class_gives_the_same_error(monkeypatch):
    rng, y = np.random.default_rng(0), np.arange(8000) < 4000
    age = rng.normal(size=8000) + 2 * y
    rows = y, age + rng.normal(size=8000), {"age": age}
    whole = rw.roc_adjusted(*rows).auc_ci().se
    monkeypatch.setattr("rocwise.stats.panels.adjusted._MOST_RESAMPLED", 1000)
    assert rw.roc_adjusted(*rows).auc_ci().se == pytest.approx(whole, 0.15)


def test_the_error_is_that_of_refitting_in_each_resample():
    rng, y = np.random.default_rng(0), np.arange(400) < 200
    age = rng.normal(size=400) + 2.5 * y
    score, aucs = age + rng.normal(size=400) + 0.5 * y, []
    for at in np.hstack([rng.integers(200, size=(600, 200)), rng.integers(200, 400, (600, 200))]):
        slope = np.polyfit(age[at[200:]], score[at[200:]], 1)[0]
        residuals = score[at] - slope * age[at]
        aucs.append(np.mean(residuals[:200, None] > residuals[200:]))
    found = rw.roc_adjusted(y, score, {"age": age}).auc_ci()
    assert found.se == pytest.approx(np.std(aucs), 0.15)
    assert found.se > 1.5 * rw.roc(y, score - age).auc_ci().se


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_labels_rank_each_positive_within_its_stratum(direction):
    grade, is_old = np.round(CRP), AGE > 60
    found = rw.roc_adjusted(ILL, grade, {"ward": WARD, "old": is_old}, direction=direction)
    strata = [(name == WARD) & (is_old == old) for name in set(WARD) for old in (True, False)]
    signed = grade if direction == "higher" else -grade
    weights = [ILL[own].sum() for own in strata]
    aucs = [float(all_pairs_auc(ILL[own], signed[own])) for own in strata]
    assert (found.auc, found.n_strata) == (pytest.approx(np.average(aucs, weights=weights)), 6)
    rates, curves = np.linspace(0.0013, 0.9987, 50), [rw.roc(ILL[s], signed[s]) for s in strata]
    heights = np.average([np.interp(rates, c.fpr, c.tpr) for c in curves], 0, weights)
    assert np.interp(rates, found.fpr, found.tpr) == pytest.approx(heights)
    assert (found.fpr[[0, -1]].tolist(), found.tpr[[0, -1]].tolist()) == ([0, 1], [0, 1])


def test_one_stratum_is_the_pooled_curve():
    found = rw.roc_adjusted(ILL, CRP, {"site": ["A"] * len(ILL)})
    ours, pooled = found.auc_ci(), found.pooled.auc_ci()
    assert (ours.value, ours.low, ours.se) == pytest.approx((pooled.value, pooled.low, pooled.se))


def test_a_score_that_is_its_covariate_ranks_nothing():
    assert rw.roc_adjusted(ILL, 0.1 * AGE + 3, {"age": AGE, "again": 2 * AGE}).auc == 0.5


@pytest.mark.parametrize(
    ("covariates", "cause"),
    [
        ({"unit": np.where(ILL & (AGE > 80), "ICU", "ward")}, "no negative row with unit = ICU"),
        ({"age": AGE, "stage": ILL * AGE}, "Among the negatives, 'stage' is constant"),
        ({"day": AGE.astype("M8[D]")}, "not numeric"),
    ],
)
def test_what_cannot_be_adjusted_for_is_named(covariates, cause):
    with pytest.raises(rw.InputError, match=cause):
        rw.roc_adjusted(ILL, CRP, covariates)
