"""The files of SPSS, Stata and SAS."""

import gzip
import sys
from types import SimpleNamespace

import pandas as pd
import pyreadstat
import pytest

import rocwise as rw
from rocwise import tables

DATA = pd.DataFrame(
    {
        "outcome": [2, 2, 1, 1, 9, 1, 2],
        "dead": [1, 1, 0, 0, 0, 0, 1],
        "sex": [1, 2, 1, 2, 1, 2, 3],
        "grade": [3, 1, 2, 1, 3, 98, 3],
    }
)
LABELS = {
    "outcome": {1: "Good", 2: "Poor", 9: "Unknown"},
    "dead": {0: "生存", 1: "死亡"},
    "sex": {1: "male", 2: "female"},
    "grade": {1: "low", 2: "mid", 3: "high"},
}
AUC = pytest.approx(4.5 / 6)


@pytest.fixture(params=["sav", "zsav", "dta"])
def labelled(request, tmp_path):
    path = tmp_path / "study.dat"
    if request.param == "dta":
        data = DATA.astype(object).replace({"outcome": {9: "a"}, "grade": {98: "b"}})
        missing = {"missing_user_values": {"outcome": ["a"], "grade": ["b"]}}
        pyreadstat.write_dta(data, path, variable_value_labels=LABELS, **missing)
    else:
        missing = {"missing_ranges": {"outcome": [9], "grade": [{"lo": 90, "hi": 99}]}}
        is_packed = request.param == "zsav"
        pyreadstat.write_sav(
            DATA, path, compress=is_packed, variable_value_labels=LABELS, **missing
        )
    return path


@pytest.mark.parametrize("positive", ["poor", 2, "2"])
def test_labels_are_shown_and_declared_codes_are_missing(labelled, positive):
    study = rw.analyze(labelled, truth="outcome", positive=positive, scores="grade", resamples=0)
    score = study["grade"]
    assert (score.positive, score.negative, score.auc.value) == ("Poor", "Good", AUC)
    assert [(c, rows.tolist()) for _, c, _, rows in study.left_out()] == [
        ("outcome", [5]),
        ("grade", [6]),
    ]


def test_codes_settle_the_positive_class_and_serve_conditions(labelled):
    table = tables.read(labelled, truth="dead", scores=["grade"], groups=["sex"])
    assert (table.positive, table.keys["sex"].names) == ("死亡", ("3", "female", "male"))
    for where in ("sex=male", "sex=1", "sex<2"):
        assert rw.analyze(labelled, truth="dead", scores="grade", where=where).rows.used == 3
    assert [each.positive for each in tables.profile(labelled).columns[:2]] == [None, "死亡"]


@pytest.mark.parametrize(
    ("writer", "kind"), [("por", "spss"), ("xport", "sas"), ("sas7bdat", "sas"), ("dta", "stata")]
)
def test_the_content_says_which_program_wrote_it(tmp_path, save, writer, kind):
    if not hasattr(pyreadstat, f"write_{writer}"):
        pytest.skip("this pyreadstat cannot write it")
    getattr(pyreadstat, f"write_{writer}")(DATA, path := tmp_path / "study.csv")
    for source in (path, save(gzip.compress(path.read_bytes()), "packed")):
        table = tables.read(source, truth="dead", scores=["grade"])
        assert (table.origin.format, table.scores["grade"].tolist()) == (kind, [*DATA["grade"]])
    with pytest.raises(rw.InputError, match="damaged or truncated"):
        tables.read(save(path.read_bytes()[:-130], "cut"), truth="dead", scores=["grade"])


def test_sas_labels_come_from_the_catalogue_beside_the_file(tmp_path, monkeypatch):
    if not hasattr(pyreadstat, "write_sas7bdat"):
        pytest.skip("this pyreadstat cannot write it")
    path = tmp_path / "study.sas7bdat"
    pyreadstat.write_sas7bdat(DATA, path, variable_format={"dead": "VITAL5."})
    assert tables.read(path, truth="dead", scores=["grade"]).positive == "1"
    # Only SAS itself writes a catalogue.
    (tmp_path / "formats.sas7bcat").touch()
    catalogue = SimpleNamespace(value_labels={"VITAL.": {0.0: "alive", 1.0: "dead"}})
    monkeypatch.setattr(pyreadstat, "read_sas7bcat", lambda *_, **__: ({}, catalogue))
    assert tables.read(path, truth="dead", scores=["grade"]).positive == "dead"


def test_an_old_stata_file(tmp_path):
    DATA.to_stata(path := tmp_path / "old.dta", version=114, write_index=False)
    assert tables.read(path, truth="dead", scores=["grade"]).rows.used == 7


def test_text_in_another_encoding_than_the_file_declares(tmp_path, save):
    pyreadstat.write_sav(pd.DataFrame({"y": ["aaaa", "bbbb"], "p": [2, 1]}), path := tmp_path / "a")
    content = path.read_bytes().replace(b"aaaa", "陽性".encode("cp932"))
    path = save(content.replace(b"bbbb", "陰性".encode("cp932")))
    with pytest.raises(rw.InputError, match="Give encoding="):
        tables.read(path, truth="y", scores=["p"])
    assert tables.read(path, truth="y", scores=["p"], encoding="cp932").positive == "陽性"


def test_a_file_that_cannot_be_read(labelled, save, monkeypatch):
    whole = labelled.read_bytes()
    with pytest.raises(rw.InputError, match="damaged or truncated"):
        tables.read(save(whole[: len(whole) // 2]), truth="dead", scores=["grade"])
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(rw.InputError, match="pip install pyreadstat"):
        tables.profile(labelled)
