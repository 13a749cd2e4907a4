"""Studies of probabilities report their calibration."""

import io
import pickle

import numpy as np
import pytest
from panel_oracles import forecasts, patients

import rocwise as rw
from rocwise.output.figures.sheet import Sheet

Y, RISK = forecasts()


def calibrated(scores, **options):
    found = rw.analyze({"y": Y * 1, **scores}, truth="y", resamples=0, **options).to_dict()
    return [each["name"] for each in found["scores"] if each["calibration"]]


def test_the_table_the_methods_the_json_and_the_figure_agree_with_the_library():
    table = {"y": Y * 1, "model": RISK, "who": np.arange(300) // 2}
    found = rw.analyze(
        table, truth="y", scores="model", cluster="who", confidence_level=0.9, resamples=0
    )
    theirs = rw.roc(Y, RISK, cluster=table["who"]).calibration(0.9)
    record, slope = found.to_dict()["scores"][0]["calibration"], theirs.slope
    assert (record["slope"]["low"], record["n_certain"]) == (slope.low, 30)
    assert record["smooth"]["high"] == theirs.smooth.high.tolist()
    assert f"{slope.value:.2f} ({slope.low:.2f} to {slope.high:.2f})" in found.to_text()
    assert "sandwich" in found.methods()
    assert "exactly 0 or 1 were left out" in found.methods()
    ax = found.plot(Sheet().add_plots()[0], kind="calibration")
    key = "".join(text.get_text() for text in ax.get_legend().get_texts())
    assert f"Slope {slope.value:.2f} ({slope.low:.2f}" in key
    assert "90% pointwise band" in key
    assert ax.lines[-1].get_ydata() == pytest.approx(theirs.smooth.observed)
    assert rw.load(io.BytesIO(pickle.dumps(found))).to_json() == found.to_json()


def test_only_what_looks_like_a_probability_is_taken_for_one():
    scores = {
        "xgb": RISK, "narrow": 0.4 + RISK / 5, "risk": RISK / 20, "ng/mL": RISK / 20,
        "call": 1 * (RISK > 0.5), "percent": 100 * RISK,
    }  # fmt: skip
    assert calibrated(scores) == ["xgb", "narrow", "risk"]
    assert calibrated(scores, calibration=True) == [*scores][:-1]
    assert calibrated(scores, no_calibration=True) == []
    with pytest.raises(rw.InputError, match="Divide percentages"):
        calibrated({"percent": 100 * RISK}, calibration=True)


def test_a_validation_cohort_is_reported_however_badly_it_is_calibrated():
    is_held = np.arange(300) % 2
    table = {"y": Y * 1, "m": np.where(is_held, RISK / 20, RISK), "held": is_held}
    (score,) = rw.analyze(table, truth="y", validate="held=1", resamples=0).to_dict()["scores"]
    assert score["validation"]["calibration"]["observed_over_expected"]["low"] > 10


def test_fitted_values_of_nested_models_get_no_verdict():
    ill, columns = patients()
    fits = [rw.combine(ill, own, n_resamples=20) for own in ({"age": columns["age"]}, columns)]
    table = {
        "y": ill * 1,
        "old": fits[0].predict(columns).round(3),
        "new": fits[1].predict(columns),
    }
    found = rw.analyze(table, truth="y", resamples=0)
    lead = " ".join(found.to_text().split()).partition("Score")[0]
    assert "fitted to these very rows" in lead
    results = " ".join(said for each in found.findings for said in each.results(found, "en"))
    assert "a test between nested ones is not valid" in results
    assert "p =" not in lead
    assert [note.code for note in found["old"].notes] == ["fitted_here"]


def test_a_wrong_certainty_gets_a_note():
    found = rw.analyze({"y": [1, *Y * 1], "p": [0, *RISK]}, truth="y", resamples=0)
    assert [(note.code, note.values) for note in found["p"].notes] == [
        ("wrongly_certain", {"n": 1})
    ]
