"""Other names to show: a Japanese sheet gives an English paper."""

import io
import json
import pickle
import re
import shlex

import numpy as np
import polars as pl
import pytest

import rocwise as rw
from rocwise.cli import main

RNG = np.random.default_rng(2)
ILL = RNG.random(80) < 0.5
SHEET = pl.DataFrame(
    {
        "転帰": np.where(ILL, "死亡", "生存"),
        "乳酸 (mmol/L)": (ILL + RNG.normal(3, 1, 80)).round(1),
        "所見": np.array(["低", "中", "高"])[RNG.integers(0, 2, 80) + ILL],
        "性別": RNG.choice(["男", "女"], 80),
        "施設": RNG.choice(["東", "西"], 80, p=[0.9, 0.1]),
    }
)
ENGLISH = {
    "転帰": "Outcome", "死亡": "died", "生存": "survived", "乳酸": "Lactate", "所見": "Finding",
    "低": "low", "中": "mid", "高": "high", "性別": "Sex", "男": "male", "女": "female",
    "施設": "Site", "東": "east",
}  # fmt: skip
OPTIONS = {
    "truth": "転帰", "positive": "死亡", "scores": ["乳酸 (mmol/L)", "所見"], "by": "性別",
    "order": "所見=低,中,高", "where": "施設=東", "resamples": 20,
}  # fmt: skip
JAPANESE = re.compile("[\u3040-\u9fff]+")


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    SHEET.write_csv(path := tmp_path_factory.mktemp("rename") / "sheet.csv")
    return rw.analyze(path, rename=ENGLISH, **OPTIONS)


def test_it_is_the_study_of_an_english_sheet(renamed, tmp_path):
    text = SHEET.write_csv().replace(" (mmol/L)", "")
    for old, new in ENGLISH.items():
        text = text.replace(old, new)
    (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    english = rw.analyze(
        tmp_path / "sheet.csv", truth="Outcome", positive="died", scores=["Lactate", "Finding"],
        by="Sex", order="Finding=low,mid,high", where="Site=east", resamples=20,
    )  # fmt: skip
    assert renamed.to_text() == english.to_text()
    ours, theirs = (each.to_dict() | {"command": "", "source": ""} for each in (renamed, english))
    assert ours == theirs


@pytest.mark.parametrize("kind", ["roc", "forest", "overview"])
def test_figures_show_only_the_new_names(renamed, kind):
    from matplotlib import pyplot
    from matplotlib.text import Text

    figure = renamed.plot(kind=kind, score="Finding").figure
    texts = " ".join(each.get_text() for each in figure.findobj(Text))
    pyplot.close(figure)
    assert "Finding" in texts
    assert not JAPANESE.findall(texts)


def test_the_repeated_command_gives_the_same_study(renamed, monkeypatch, capsys):
    monkeypatch.chdir(renamed.inputs[0].parent)
    assert main([*shlex.split(renamed.to_dict()["command"])[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out) | {"source": ""} == renamed.to_dict() | {
        "source": ""
    }


def test_a_result_answers_to_both_names_and_survives_a_pickle(renamed):
    again = rw.load(io.BytesIO(pickle.dumps(renamed)))
    assert again["所見"] is again["Finding"]
    assert again.to_json() == renamed.to_json()


def test_advice_and_errors_use_the_file_s_own_names():
    options = {"truth": "転帰", "positive": "生存", "rename": ENGLISH, "resamples": 0}
    table = pl.concat([SHEET] * 3)
    found = rw.analyze(table, **options | {"rename": "乳酸=Lactate"})
    advice = r"""Add --lower (['"])乳酸 \(mmol/L\)\1 to the command\. The score Lactate"""
    assert re.search(advice, found.to_markdown())
    with pytest.raises(rw.InputError, match=r'Column "所見" holds "[低中高]" in row 1'):
        rw.analyze(table, scores="所見", **options)


CODED = {"y": [1, 0] * 6, "a": [*range(12)], "b": [*range(12, 0, -1)], "sex": [1, 1, 0, 0] * 3}


def test_a_number_is_a_label_of_the_truth_unless_its_column_is_given():
    found = rw.analyze(CODED, truth="y", scores="a", by="sex", rename={1: "ill", "sex:0": "F"})
    assert (found[0].positive, set(found[0].groups.group)) == ("ill", {"F", "1"})


def test_the_scores_of_a_long_table_are_renamed():
    table = {"y": [1, 0] * 4, "id": [*range(4)] * 2, "m": [*"旧旧旧旧新新新新"], "p": [*range(8)]}
    names = {"旧": "old", "新": "new", "p": "risk", "m": "model"}
    found = rw.analyze(table, truth="y", scores="p", long="m", id="id", rename=names)
    assert {score.name for score in found.scores} == {"old", "new"}


def test_two_columns_can_swap_names():
    found = rw.analyze(CODED, truth="y", scores=["a", "b"], lower="b", rename=["a=b", "b=a"])
    assert [(s.name, s.curve.direction) for s in found.scores] == [("b", "higher"), ("a", "lower")]
    assert found["b"].curve.tally.scores.min() == 0


def test_a_score_keeps_the_class_that_its_own_name_says():
    table = {
        "pet": [*"猫犬鳥"] * 2,
        "p_猫": [1, 0, 0] * 2,
        "p_犬": [0, 1, 0] * 2,
        "p_鳥": [0, 0, 1] * 2,
    }
    found = rw.analyze(table, truth="pet", multiclass=True, rename={"猫": "cat", "p_犬": "dog's"})
    assert [(s.name, s.positive) for s in found.scores[:2]] == [("p_猫", "cat"), ("dog's", "犬")]
    assert found.multiclass_auc.value == 1


@pytest.mark.parametrize(
    ("rename", "said"),
    [
        ("a", "Give each name once"),
        ("a=", "Give each name once"),
        (["a=x", "A=y"], "Give each name once"),
        ("a=b", '"a" and "b" would both be called "b"'),
        (["1=x", "0=x"], '"0" and "1" would both be called "x"'),
        ("sexx=Sex", 'names "sexx", which is no column.*Did you mean "sex"'),
        ("2=other", "write COL:OLD=NEW"),
    ],
)
def test_a_name_that_does_not_fit_is_refused(rename, said):
    with pytest.raises(rw.InputError, match=said):
        rw.analyze(CODED, truth="y", scores=["a", "b"], rename=rename)
