"""A score that clearly runs the other way gets no verdict, and every output says what to change."""

import html
import json
import shlex

import numpy as np
import polars as pl
import pytest
from oracles import ROOT, all_pairs_auc
from reader import inner_page

import rocwise as rw

CASE = ROOT / "tests/data/cases/all-reversed.csv"
Y = np.arange(400) % 2
NOISE = np.random.default_rng(0).normal(size=(3, 400))
TABLE = {"y": Y, "good": NOISE[0] + Y, "fair": NOISE[1] + Y / 2, "low one": NOISE[2] - 2 * Y}


def case(**options):
    return rw.analyze(CASE, truth="ill", scores=["weak", "strong"], **options)


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_every_form_of_output_leads_with_the_option(lang, tmp_path):
    study = case(lang=lang)
    for suffix in ("txt", "md", "json", "html"):
        study.save(tmp_path / f"out.{suffix}")
    outputs = [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()]
    for text in [*outputs, inner_page(study.embed()), html.unescape(study._repr_html_())]:
        assert "--lower strong" in text
        assert "highest AUC" not in text
        assert "最も高いのは" not in text
    assert "--lower strong" in study.to_text().splitlines()[2]
    assert list(study.to_dict())[2] == "reversed"


def test_the_verdicts_return_with_the_option():
    before, after = case(), case(lower="strong")
    assert (before.comparison, before["strong"].corrected) == (None, None)
    assert "Cut-off for weak" in before.to_text()
    assert "Cut-off for strong" not in before.to_text()
    assert ">=" not in repr(before["strong"])
    assert after["strong"].auc.value == 15 / 16
    assert "strong has the highest AUC" in after.to_text()
    assert (after.reversals, after.to_dict()["reversed"]) == ((), None)


def test_the_others_are_compared_but_none_is_crowned():
    study = rw.analyze(TABLE, truth="y", partial_fpr=(0, 0.5), resamples=50)
    assert study.comparison.names == study.partial_comparison.names == ("good", "fair")
    gap = all_pairs_auc(Y, TABLE["good"]) - all_pairs_auc(Y, TABLE["fair"])
    assert study.comparison.pair("good", "fair").value == pytest.approx(float(gap))
    assert shlex.split(study.to_text().splitlines()[2])[:3] == ["Add", "--lower", "low one"]
    assert "highest AUC" not in study.to_text()
    flags = [score["is_reversed"] for score in json.loads(study.to_json())["scores"]]
    assert flags == [False, False, True]


def test_an_option_given_wrongly_is_to_be_removed():
    found = rw.analyze(TABLE, truth="y", lower="good").to_dict()["reversed"]
    assert (found["add_lower"], found["remove_lower"]) == (["low one"], ["good"])
    assert "Remove --lower good " in found["text"]


@pytest.mark.parametrize(
    ("size", "auc", "is_reversed"),
    [
        (100_000, 0.47, False),
        (100_000, 0.44, True),
        (100, 0.43, False),
        (100, 0.4, True),
        (10, 0.3, False),
        (5, 0.2, True),
    ],
)
def test_a_useless_score_blocks_nothing(size, auc, is_reversed):
    # The given share of the positives lies above every negative, and the rest below.
    above = np.arange(size) < round(auc * size)
    y = np.repeat([1, 0], size)
    table = {"y": y, "s": np.r_[np.where(above, 1, -1), np.zeros(size)], "good": y}
    study = rw.analyze(table, truth="y", resamples=0)
    assert study["s"].auc.value == pytest.approx(auc)
    assert (study["s"].is_reversed, study.comparison is None) == (is_reversed, is_reversed)


def test_copies_of_a_few_patients_are_no_evidence_of_reversal():
    y, score = np.repeat([1, 0], 10), np.r_[[1] * 4, [-1] * 6, [0] * 10]
    table = {"y": y.repeat(50), "s": score.repeat(50), "who": np.arange(20).repeat(50)}
    assert rw.analyze(table, truth="y", scores="s").reversals
    assert not rw.analyze(table, truth="y", scores="s", cluster="who").reversals


def test_groups_are_listed_but_not_ranked():
    study = rw.analyze(TABLE | {"site": np.arange(400) // 200}, truth="y", by="site")
    assert len(study["low one"].groups) == 2
    assert study["low one"].group_comparison is None
    assert study["good"].group_comparison is not None
    assert study["good"].notes == ()


def test_a_reversal_in_one_group_is_a_finding_to_check():
    site = np.arange(400) // 100
    table = {"y": Y, "s": np.where(site == 3, -1, 1) * TABLE["good"], "site": site}
    score = rw.analyze(table, truth="y", scores="s", by="site")["s"]
    assert [(note.code, note.values["group"]) for note in score.notes] == [
        ("reversed_in_group", "3")
    ]
    assert len(score.group_comparison.names) == 4


@pytest.mark.parametrize(
    ("signs", "advice"),
    [((-1, -1, -1), "Add --lower a --lower b --lower c "), ((1, 1, -1), "Check")],
)
def test_many_classes_are_told_only_what_can_be_done(signs, advice):
    y = np.array(list("abc"))[np.arange(400) % 3]
    scores = {name: NOISE[at] + 2 * signs[at] * (y == name) for at, name in enumerate("abc")}
    study = rw.analyze({"y": y, **scores}, truth="y", multiclass=True)
    assert study.to_text().splitlines()[2].startswith(advice)


@pytest.mark.parametrize("kind", ["roc", "histogram", "rates", "confusion", "det"])
def test_a_figure_marks_no_cut_off(kind, tmp_path):
    for lower in ([], ["strong"]):
        rw.analyze(CASE, truth="ill", scores="strong", lower=lower).save(
            tmp_path / "a.svg", kind=kind
        )
        text = (tmp_path / "a.svg").read_text(encoding="utf-8")
        # Matplotlib's comment on each text sets two hyphens apart.
        assert ("Add - -lower strong" in text) == (not lower)
        assert ("ut-off ≥" in text or "ut-off ≤" in text) == bool(lower)


def test_the_dask_engine_says_the_same(tmp_path):
    distributed = pytest.importorskip("dask.distributed")
    pl.read_csv(CASE).write_parquet(path := tmp_path / "case.parquet")
    options = {"n_workers": 1, "processes": False, "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        study = rw.analyze(path, truth="ill", engine="dask", scheduler=cluster.scheduler_address)
    assert study.to_text().splitlines()[2].startswith("Add --lower strong ")
    assert "--lower strong" in inner_page(study.embed())
