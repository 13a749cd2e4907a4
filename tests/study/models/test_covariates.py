"""Studies that adjust for covariates."""

import io
import pickle

import numpy as np
import pytest
from panel_oracles import patients

import rocwise as rw
from rocwise.output.figures.sheet import Sheet

ILL, COLUMNS = patients()
NOISE = np.random.default_rng(0).normal(size=240)
TABLE = {"ill": ILL * 1, **COLUMNS, "proxy": COLUMNS["age"] + NOISE, "low": -COLUMNS["crp"]}


def study(**options):
    return rw.analyze(TABLE, truth="ill", **options)


@pytest.mark.parametrize(
    ("covariates", "said"),
    [(["age", "ward"], "500 bootstrap resamples"), (["ward"], "stratum, of which there were 3")],
)
def test_the_adjusted_auc_stands_beside_the_pooled_one(covariates, said):
    found = study(scores="low", lower="low", adjust=covariates)
    theirs = rw.roc_adjusted(ILL, COLUMNS["crp"], {name: COLUMNS[name] for name in covariates})
    (score,) = found.to_dict()["scores"]
    assert score["auc"]["value"] == theirs.pooled.auc
    assert score["adjusted"]["auc"]["low"] == pytest.approx(theirs.auc_ci().low)
    curve = score["adjusted"]["curve"]
    assert np.trapezoid(curve["tpr"], curve["fpr"]) == pytest.approx(theirs.auc)
    assert f"low has an AUC of {theirs.auc:.3f}" in " ".join(found.to_text().split())
    assert said in found.methods()
    assert rw.load(io.BytesIO(pickle.dumps(found))).to_text("ja") == found.to_text("ja")
    ax = found.plot(Sheet().add_plots()[0])
    assert [text.get_text().split("AUC ")[1][:5] for text in ax.get_legend().get_texts()] == [
        f"{auc:.3f}" for auc in (theirs.pooled.auc, theirs.auc)
    ]


def test_a_score_that_only_follows_the_covariate_is_overtaken():
    table = TABLE | {"weak": NOISE[::-1] + 0.3 * ILL}
    found = rw.analyze(table, truth="ill", scores=["proxy", "weak"], adjust="age")
    text = " ".join(found.to_text().split())
    assert "proxy has the highest AUC" in text
    assert "That of weak is then the highest" in text


def test_a_covariate_is_no_score():
    assert [each.name for each in study(adjust="age", lower="low").scores] == [
        "crp",
        "proxy",
        "low",
    ]
    with pytest.raises(rw.InputError, match="both a score and a covariate"):
        study(scores="age", adjust="age")
    with pytest.raises(rw.InputError, match="cannot go with"):
        study(scores="crp", adjust="age", validate="ward=west")
