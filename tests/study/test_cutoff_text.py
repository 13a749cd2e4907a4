"""What a study says of a cut-off is true of that cut-off."""

import numpy as np
import pytest
from oracles import ROOT
from scipy import stats

import rocwise as rw

CASES = ROOT / "tests/data/cases"


def prose(study):
    return " ".join(study.to_text().partition("\nMethods")[0].split())


def percent(**options):
    return rw.analyze(CASES / "percent.csv", truth="outcome", scores="score", **options)["score"]


def codes(score):
    return {note.code for note in score.notes}


def test_a_target_has_a_line_of_its_own():
    table = {"y": [0] * 69 + [1] * 30, "s": range(99)}
    study = rw.analyze(table, truth="y", scores="s", sensitivity=0.95)
    low = stats.binomtest(69, 69).proportion_ci(0.95, "wilson").low
    assert f"Specificity 100.0% ({low:.1%} to 100.0%)" in prose(study)
    assert "where sensitivity is truly 95%: 100.0% (0.0% to 100.0%)" in prose(study)
    cutoff = study.to_dict()["scores"][0]["cutoff"]
    assert cutoff["specificity"]["low"] == pytest.approx(low)
    assert (cutoff["specificity_at_target"]["low"], cutoff["sensitivity_at_target"]) == (0, None)


@pytest.mark.parametrize("options", [{}, {"sensitivity": 0.99}, {"cutoff": "mcc"}])
def test_a_two_valued_score_is_neither_chosen_nor_corrected(options):
    table = {"y": [1] * 20 + [0] * 20, "s": [1] * 15 + [0] * 22 + [1] * 3}
    study = rw.analyze(table, truth="y", **options)
    assert "no cut-off to choose" in prose(study)
    assert "Chosen" not in prose(study)
    assert "Corrected" not in prose(study)
    cutoff = study.to_dict()["scores"][0]["cutoff"]
    assert (cutoff["is_chosen"], cutoff["is_forced"], cutoff["corrected"]) == (False, True, None)


@pytest.mark.parametrize("lower", [[], ["score"]])
@pytest.mark.parametrize(
    ("cutoff", "is_beyond"),
    [(60, True), (0.841, True), (0.84, False), (0.39, False), (0.389, True), ("90%", True)],
)
def test_a_cut_off_beyond_every_score_is_pointed_out(cutoff, is_beyond, lower):
    assert ("cutoff_beyond_scores" in codes(percent(cutoff=cutoff, lower=lower))) == is_beyond


@pytest.mark.parametrize("text", ["58%", "58 %", "５８％"])
def test_a_percentage_is_the_same_number_as_in_a_cell(text):
    point = percent(cutoff=text).cutoff
    assert (point.threshold, point.tp, point.fp) == (0.58, 5, 1)


def test_thresholds_take_percentages_too():
    for text in ("55%:58%:3%", "55%,58%"):
        score = percent(thresholds=text)
        assert (score.sweep.threshold.tolist(), score.sweep.tp.tolist()) == ([0.55, 0.58], [6, 5])
    assert "thresholds_beyond_scores" in codes(percent(thresholds="0:100:10"))
    assert "thresholds_beyond_scores" not in codes(percent(thresholds="0:1:0.5"))


@pytest.mark.parametrize("options", [{"cutoff": "60%"}, {"thresholds": "0%:100%:20%"}])
def test_a_percentage_is_not_guessed_at_on_a_scale_of_100(options):
    with pytest.raises(rw.InputError, match="could mean"):
        rw.analyze({"y": np.arange(100) // 50, "s": range(100)}, truth="y", scores="s", **options)


def test_a_det_figure_names_both_of_its_thresholds(tmp_path):
    rw.analyze(CASES / "eer.csv", truth="label").save(tmp_path / "det.svg", kind="det")
    text = (tmp_path / "det.svg").read_text(encoding="utf-8")
    assert "Equal error rate 20.0%, at 0.5 " in text
    assert "Youden's cut-off ≥ 0.72 " in text
    between = rw.analyze({"y": [1, 1, 0, 1, 0], "s": [5, 4, 3, 2, 1]}, truth="y")
    between.save(tmp_path / "det.svg", kind="det")
    assert "33.3%, near 3 " in (tmp_path / "det.svg").read_text(encoding="utf-8")
