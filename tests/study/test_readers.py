"""A reader study, from a table to every form of output."""

import io
import json
import pickle
import re
import shlex

import numpy as np
import polars as pl
import pytest
from matplotlib import pyplot

import rocwise as rw
from rocwise.cli import main

RNG = np.random.default_rng(3)
SESSION, READER, CASE = np.indices((3, 4, 50)).reshape(3, -1)
ILL, LOOK = CASE < 20, RNG.normal(size=50)[CASE]
SEEN = ILL * (1.5 + SESSION + 0.2 * READER) + LOOK + RNG.normal(size=600)
THREE = pl.DataFrame(
    {
        "session": SESSION + 1,
        "who": np.array(["Abe", "Baba", "Chiba", "Doi"])[READER],
        "case": CASE,
        "ill": 1 * ILL,
        "grade": np.digitize(SEEN, [0, 1, 2, 3]),
        "fine": SEEN,
        "call": 1 * (SEEN > 1),
        "ai": 4 * ILL + LOOK + RNG.normal(size=50)[CASE],
    }
)
ONE = THREE.filter(session=1)
DESIGNS = {
    "one modality": (ONE, {"scores": "grade"}),
    "three": (THREE, {"scores": "fine", "modality": "session"}),
    "calls": (THREE, {"scores": "call", "modality": "session"}),
    "model and calls": (ONE, {"scores": ["call", "ai"]}),
    "everything": (THREE, {"scores": ["grade", "call", "ai"], "modality": "session"}),
}


def analyze(table, **options):
    return rw.analyze(table, truth="ill", reader="who", case="case", **options)


def library(table, rating):
    keys = {"reader": table["who"], "case": table["case"], "modality": table["session"]}
    return rw.reader_study(table["ill"], table[rating], **keys)


def prose(analysis):
    return " ".join(analysis.to_text().split())


def test_the_study_tells_the_library_s_numbers():
    found, known = analyze(THREE, scores="grade", modality="session"), library(THREE, "grade")
    pair, text, record = known.pair(3, 2), prose(found), found.to_dict()
    assert "4 readers each rated 50 cases" in text
    assert f'"session 3" leads "session 2" by {pair.value:.3f}' in text
    assert f"(Holm p = {pair.holm_pvalue:.3f})" in text
    assert known.overall.text in text
    assert [each["auc"]["low"] for each in record["scores"]] == known.modalities.low.tolist()
    assert record["readers"]["pairs"][2]["df"] == pair.df
    assert [each["auc"] for each in record["readers"]["each_reader"]] == known.readers.auc.tolist()
    assert "Obuchowski and Rockette" in found.methods()
    assert "model" not in found.methods().replace("reader's or model's", "")


@pytest.mark.parametrize(("sign", "cutoff"), [(1, 3), (1, ">2"), (-1, -3)])
def test_a_cutoff_adds_the_study_of_the_calls_that_it_makes(sign, cutoff):
    table = THREE.with_columns(grade=sign * pl.col("grade"), call=1 * (pl.col("grade") >= 3))
    asked = {"scores": "grade", "modality": "session", "lower": ["grade"] * (sign < 0)}
    found = analyze(table, **asked, cutoff=cutoff)
    record, by_hand = found.to_dict()["readers"], analyze(table, scores="call", modality="session")
    calls = record.pop("at_cutoff")
    assert record | {"at_cutoff": None} == analyze(table, **asked).to_dict()["readers"]
    assert calls["pairs"] == by_hand.to_dict()["readers"]["pairs"]
    share = table.filter(session=1, ill=1)["call"].mean()
    assert calls["modalities"][0]["sensitivity"]["value"] == pytest.approx(share)
    assert f"session 1 Sensitivity {share:.1%}" in prose(pickle.loads(pickle.dumps(found)))
    assert "fixed beforehand (grade " in found.methods()


@pytest.mark.parametrize(
    ("cutoff", "cause"), [("youden", "chooses no"), ([2, 3], "chooses no"), (9, "same calls")]
)
def test_a_cutoff_is_one_fixed_rating(cutoff, cause):
    with pytest.raises(rw.InputError, match=cause):
        analyze(THREE, scores="grade", modality="session", cutoff=cutoff)


def test_nothing_treats_the_readings_as_independent():
    found = analyze(THREE, scores="grade", modality="session")
    record = found.to_dict()
    assert record["comparison"] is None
    assert {(s["cutoff"], s["n_positive"], s["n_negative"]) for s in record["scores"]} == {
        (None, 20, 30)
    }
    assert np.isnan(found[0].cutoff.sensitivity.low)
    assert found[0].curve.at(2).tp == pytest.approx(
        len(ONE.filter(pl.col("grade") >= 2, ill=1)) / 4
    )
    assert not re.search(r'class="band"|data-text="tpr-span"', found._repr_html_())
    for options in ({"kind": "confusion"}, {"kind": "precision-recall"}, {"band": True}):
        with pytest.raises(rw.InputError, match=r"no figure of|other readers"):
            found.plot(**options)


def test_calls_are_not_set_against_a_model_by_auc():
    found = analyze(ONE, scores=["call", "ai"])
    assert [each["measure"] for each in found.to_dict()["readers"]["pairs"]] == [
        "sensitivity",
        "specificity",
    ]
    assert f"{found['call'].auc.value:.3f}" not in prose(found)
    assert "ai is cut to make as many positive calls" in prose(found)
    assert "the same number of positive calls" in found.methods()
    rates = ONE.group_by("who", "ill").agg(pl.col("call").mean()).sort("who")
    points = np.c_[rates.filter(ill=0)["call"], rates.filter(ill=1)["call"]]
    drawn = [line.get_xydata() for line in found.plot().lines]
    assert any(each.shape == points.shape and np.allclose(each, points) for each in drawn)
    pyplot.close("all")


def test_a_model_may_be_one_of_the_readers():
    model = ONE.filter(who="Abe").with_columns(who=pl.lit("AI"), grade="ai")
    table = pl.concat([ONE, model], how="vertical_relaxed")
    found = analyze(table, scores="grade", model="ai")
    beside = analyze(ONE, scores=["grade", "ai"]).readers.pair("ai", "grade")
    assert found.readers.pair("AI", "grade").pvalue == beside.pvalue
    assert "small-sample allowance" in found.methods()
    assert [note.code for note in found.notes] == ["coarse_grades"]
    assert "Reader AI gives 50 different values" in prose(analyze(table, scores="grade"))


def test_reversed_ratings_name_their_column():
    table = THREE.with_columns(grade=-pl.col("grade"))
    found = analyze(table, scores="grade", modality="session")
    assert "Add --lower grade to the command." in prose(found)
    assert found.to_dict()["readers"]["pairs"] == []
    mended = analyze(table, scores="grade", modality="session", lower="grade")
    assert mended[0].auc.value == library(THREE, "grade").auc(1).value
    one = ONE.with_columns(grade=pl.col("grade") * (1 - 2 * (pl.col("who") == "Doi")))
    assert "The ratings of reader Doi run the other way" in prose(analyze(one, scores="grade"))


@pytest.mark.parametrize("design", DESIGNS)
def test_every_output_is_made(design, tmp_path):
    table, options = DESIGNS[design]
    found = analyze(table, **options)
    assert rw.load(io.BytesIO(pickle.dumps(found))).to_json() == found.to_json()
    assert "reader" not in found.to_markdown("ja").replace("--reader", "")
    found.save(tmp_path / "report.html")
    found.save(tmp_path / "figure.svg")
    found.save(tmp_path / "counts.csv")


def test_the_paper_has_the_results_and_their_references(tmp_path):
    import docx

    found = analyze(ONE, scores=["call", "ai"])
    found.save(tmp_path / "paper.docx")
    text = " ".join(each.text for each in docx.Document(str(tmp_path / "paper.docx")).paragraphs)
    text, gap = " ".join(text.split()), found.readers.pair("ai", "call", "specificity")
    assert f"The difference in specificity, ai minus the mean reader, was {gap.value:.1%}" in text
    for said in ("200 readings", "Hillis SL", "each small mark is one reader"):
        assert said in text


def test_the_command_names_what_is_missing(tmp_path, capsys):
    path = tmp_path / "readings.csv"
    words = [str(path), *shlex.split("--truth ill --score grade --reader who --case case --json")]
    ONE.write_csv(path)
    assert main(words) == 0
    assert json.loads(capsys.readouterr().out)["readers"]["n_readers"] == 4
    is_kept = (pl.col("who") != "Doi") | (pl.col("case") != 7)
    ONE.with_columns(grade=pl.when(is_kept).then("grade")).write_csv(path)
    assert main(words) == 2
    error = " ".join(capsys.readouterr().err.split())
    assert "reader 'Doi' lacks case '7'" in error
    assert "1 row was left out" in error


@pytest.mark.parametrize(
    "options",
    [{"cluster": "case"}, {"by": "session"}, {"fpr": 0.1}, {"interval": "bca"}, {"seed": 1}],
)
def test_other_designs_are_refused_by_name(options):
    (name,) = options
    with pytest.raises(rw.InputError, match=f"{name}.* cannot go with"):
        analyze(ONE, scores="grade", **options)
