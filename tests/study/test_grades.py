"""Ordered categories as a score."""

import pandas as pd
import pyarrow as pa
import pytest

import rocwise as rw

GRADES = ["none", "mild", "bad", "worst"]


def frame(grades):
    values = [grades[at] for at in (3, 0, 1, 2, 0, 2)]
    return pd.DataFrame({"y": [1, 0, 0, 1, 1, 0], "s": pd.Categorical(values, grades, True)})


@pytest.mark.parametrize("grades", [GRADES, [4, 3, 2, 1]])
def test_an_arrow_dictionary_keeps_its_order_in_every_chunk(grades):
    table = pa.concat_tables([pa.table(frame(grades))] * 2)
    assert rw.roc_auc(table["y"], table["s"]) == pytest.approx(6 / 9)
    assert rw.analyze(table, truth="y", scores="s")["s"].auc.value == pytest.approx(6 / 9)


def test_a_cutoff_prints_as_its_grade(tmp_path):
    study = rw.analyze(frame(GRADES), truth="y", scores="s", specificity=1)
    assert "≥ worst" in str(study)
    assert "none < mild < bad < worst" in str(study)
    assert study.to_dict()["scores"][0]["cutoff"]["text"] == "worst"
    study.save(tmp_path / "t.csv")
    assert list(pd.read_csv(tmp_path / "t.csv")["threshold"]) == GRADES[::-1]


def test_a_cutoff_that_spells_a_grade_is_that_grade():
    point = rw.analyze(frame([4, 3, 2, 1]), truth="y", scores="s", cutoff=1)["s"].cutoff
    assert (point.tp, point.fp) == (1, 0)
