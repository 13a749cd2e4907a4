"""A column for each class, and a file for each."""

import pickle
from pathlib import Path

import pytest

import rocwise as rw

COLUMNS = "t.csv --positive-scores ill --negative-scores well"
FILES = "--positive-file g.txt --negative-file i.txt"
PRISM = "well,ill\n4.1,6.0\n5.2,7.4\n3.8,5.0\n6.3,8.8\n4.9,6.9\n5.5,\n4.4,\n"
GENUINE, IMPOSTOR = "0.91\n0.84\n0.47\n0.76\n", "0.12\n0.52\n0.33\n0.25\n0.08\n"


@pytest.mark.parametrize(
    "table",
    [PRISM, PRISM.replace(",\n", ",NA\n"), PRISM.replace(",\n", "\n"), f"CRP\n\n{PRISM}\n*mg/L\n"],
)
def test_the_end_of_the_shorter_column_is_no_missing_value(run, table):
    found = run(f"{COLUMNS} --json", t=table)
    assert found.aucs == {"score": pytest.approx(31 / 35)}
    assert (found.json["rows"]["read"], found.json["rows"]["used"]) == (12, 12)


def test_a_gap_is_a_case_and_keeps_its_column_and_row(run):
    table = "Title\n,well,ill\n1,1,5\n2,,6\n3,3,NA\n4,4,2\n5,2,\nMean,2.5,4.3\n"
    found = run(f"{COLUMNS} --json", t=table).json
    assert found["rows"]["left_out"] == [
        {"reason": "missing", "column": "score", "count": 2, "rows": [4, 5]}
    ]
    assert found["source"]["shape"]["parts"] == [
        {"name": "ill", "read": 4, "left_out": [5]},
        {"name": "well", "read": 5, "left_out": [4]},
    ]
    assert (found["source"]["title_rows"], found["source"]["summary_rows"]) == ([1], [8])
    assert "left out of well (row 4)" in run(COLUMNS).text


def test_where_each_row_is_one_case_the_other_columns_go_with_it(run):
    table = "id,well,ill,sex\na,1,,F\nb,,6,F\nc,,,M\nd,2,,M\ne,,3,M\nf,7,,F\n"
    everyone = run(f"{COLUMNS} --json", t=table).json["rows"]
    assert (everyone["read"], everyone["used"], everyone["left_out"][0]["rows"]) == (6, 5, [4])
    assert run(f"{COLUMNS} --where sex=F --json").aucs == {"score": 0.5}


def test_several_columns_make_one_class_and_any_names_the_score(run):
    table = "well,mild,bad\n5,4,1\n3,6,2\n"
    line = "t.csv --positive-scores mild --positive-scores bad --negative-scores well --json"
    found = run(f"{line} --score eGFR --lower bad", t=table)
    assert (found.aucs, found.json["positive"]) == ({"eGFR": 5 / 8}, "mild + bad")


def test_a_made_name_is_shown_in_the_language_and_typed_in_english(run):
    found = run(f"{COLUMNS} --lang ja --cutoff 'score>5' --rename ill=患者", t=PRISM)
    assert "群 = 患者" in found.text
    assert "ill" not in found.text


@pytest.mark.parametrize(
    ("table", "more", "cause"),
    [
        ("well,ill\n1,5\n2,x\n", "", '"x" in row 3 of ill'),
        ("well,ill\n1,5\n2,999\n3,4\n", "", "999 in row 3 of ill"),
        ("well,ill\n1,\n2,\n", "", '"ill" holds no score'),
        (PRISM + "\n4.9,6.8\n0.87,1.4\n", "", "Row 10 of t.csv holds the mean"),
        ("well,ill\n1,5\n2,7\n3,4\n4,9\n7,8\n3.4,6.6\n", "", "Row 7 of t.csv holds the mean"),
        (PRISM, "--truth y", "--truth cannot go with --positive-scores"),
        (PRISM, "--score ill", '"ill" is a column'),
        (PRISM, "--score a --score b", "holds one score"),
        (PRISM, "--negative-scores ILL", "named twice"),
        (PRISM, "--long a --id b", "--positive-scores cannot go with --long"),
        (PRISM, "--engine dask", "cannot do --positive-scores"),
    ],
)
def test_columns_that_do_not_fit(run, table, more, cause):
    found = run(f"{COLUMNS} {more}", t=table)
    assert (found.code, cause in found.text) == (2, True), found.text


def test_a_row_of_scores_is_not_taken_for_the_header(run):
    line = "t.csv --positive-scores 2 --negative-scores 1"
    assert "give --no-header" in run(line, t="3,5\n1,2\n2,4\n").text
    assert run(f"{line} --no-header --json").json["rows"]["used"] == 6
    coded = run("t.csv --positive-scores 1 --negative-scores 0 --json", t="0,1\n3,5\n6,4\n")
    assert coded.aucs == {"score": 0.5}


@pytest.mark.parametrize(
    ("genuine", "more"),
    [
        (GENUINE, ""),
        (GENUINE.replace("\n", ",\r\n"), ""),
        (GENUINE.replace("\n", " "), ""),
        (GENUINE.replace("\n", ", ")[:-2], ""),
        (f"# genuine\n# run 3\n{GENUINE}", ""),
        ("similarity\n" + GENUINE.replace(".", ","), ""),
        (GENUINE.replace("0.91", "inf"), ""),
        (GENUINE.replace(".", ","), "--decimal ,"),
    ],
)
def test_a_list_of_scores_as_it_is_saved(run, genuine, more):
    impostor = IMPOSTOR.replace(".", ",") if more else IMPOSTOR
    found = run(f"{FILES} {more} --json", g=genuine, i=impostor)
    assert (found.aucs, found.json["rows"]["read"]) == ({"score": 0.95}, 9)


def test_each_file_accounts_for_its_own_rows(run):
    found = run(FILES, g=f"ND\n{GENUINE}NA\n", i=f"NaN\n{IMPOSTOR}\n*note\n").text
    for said in ("of g.txt (row 6)", "of i.txt (row 1)", "in g.txt (row 1)", "in i.txt (row 8)"):
        assert said in found


def test_tables_are_joined_by_the_names_of_their_columns(run):
    files = {"g": "id,a,b,site\n1,3,4,x\n2,5,1,y\n", "i": "site;b;a\nx;1,5;2\ny;2;4\n"}
    assert run(f"{FILES} --json", **files).aucs == {"a": 0.75, "b": 0.5}
    assert run(f"{FILES} --score a --where site=x --json").json["rows"]["used"] == 2
    files = {"g": "p1 p1 0.9\np2 p2 0.4\n", "i": "p1 p2 0.1\np2 p1 0.5\n"}
    assert run(f"{FILES} --no-header --score 3 --json", **files).aucs == {"3": 0.75}


@pytest.mark.parametrize(
    ("genuine", "more", "cause"),
    [
        ("0.9\nx\n0.4\n", "", '"x" in row 2 of g.txt'),
        ("about 0.9\n0.4\n", "", '"about 0.9" in row 1 of g.txt'),
        ("0,91\n0,4\n", "", "give --decimal ,"),
        ("p1 0.9\np2 0.4\n", "", "give --no-header"),
        (GENUINE, "i.txt", "take the place of the table"),
        (GENUINE, "--negative-file ./g.txt", "named twice"),
        (GENUINE, "--table g.txt", "it is the input"),
        (GENUINE, "--report i.txt", "it is the input"),
    ],
)
def test_files_that_do_not_fit(run, genuine, more, cause):
    found = run(f"{FILES} {more}", g=genuine, i=IMPOSTOR)
    assert (found.code, cause in found.text) == (2, True), found.text
    assert (Path("g.txt").read_text(), Path("i.txt").read_text()) == (genuine, IMPOSTOR)


def test_the_gate_takes_a_file_for_each_class(run):
    files = {"g": "old,new\n3,30\n5,50\n", "i": "new,old\n40,2\n10,1\n"}
    found = run(f"gate {FILES} --baseline old --candidate new --json", **files).json
    assert found["difference"]["value"] == -0.25


def test_files_of_one_name_go_by_their_folders_and_no_more(tmp_path):
    paths = [tmp_path / folder / "scores.txt" for folder in ("same", "other")]
    for path, text in zip(paths, (GENUINE, IMPOSTOR), strict=True):
        path.parent.mkdir()
        path.write_text(text)
    study = rw.analyze(positive_file=paths[0], negative_file=paths[1])
    record = study.to_dict()
    command = "rocwise --positive-file same/scores.txt --negative-file other/scores.txt"
    assert (record["positive"], record["command"]) == ("same/scores", command)
    (stored := tmp_path / "study.pickle").write_bytes(pickle.dumps(study))
    assert rw.load(stored).to_dict() == record


def test_python_must_name_a_table_and_its_truth():
    for options, cause in [
        ({"truth": "y"}, "Name the table"),
        ({"source": {"y": [0, 1]}}, "truth="),
        ({"positive_file": [[0.9]], "negative_file": "i.txt"}, "path of a file"),
        ({"source": {"a": [1]}, "positive_scores": "a"}, "nothing without negative_scores"),
    ]:
        with pytest.raises(rw.InputError, match=cause):
            rw.analyze(**options)
