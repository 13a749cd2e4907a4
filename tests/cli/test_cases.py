"""Files that are easy to misread, through the command. The AUCs are counts of ranked pairs."""

import shlex
import shutil
from pathlib import Path

import pytest
from oracles import ROOT

USUAL = "--truth outcome --score score"


@pytest.fixture(autouse=True)
def cases(rocwise, monkeypatch):
    shutil.copytree(ROOT / "tests/data/cases", ".", dirs_exist_ok=True)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.mark.parametrize(
    ("line", "read", "used", "auc"),
    [
        ("no-header.csv --no-header --truth 2 --score 1", 8, 8, 3 / 4),
        ("no-header.csv --header-row 1 --truth 1 --score 0.12", 7, 7, 1),
        ("no-header-by-position.csv --no-header --truth 1 --score 2", 16, 16, 11 / 14),
        (f"thousands.tsv {USUAL} --decimal ,", 12, 12, 35 / 36),
        (f"thousands.tsv {USUAL} --decimal .", 12, 12, 11 / 36),
        (f"false-cell.xlsx {USUAL} --missing FALSE", 12, 11, 29 / 30),
        (f"last-patients.csv {USUAL}", 14, 12, 35 / 36),
        (f"summary-rows.csv {USUAL}", 12, 12, 35 / 36),
        (f"missing-999.csv {USUAL} --missing 999", 12, 10, 23 / 24),
        (f"missing-999.csv {USUAL} --missing -1 --missing 999.0", 12, 10, 23 / 24),
        (f"missing-999.csv {USUAL} --missing none", 12, 12, 23 / 36),
        (f"cp932-labels.csv {USUAL}", 12, 12, 35 / 36),
        (f"euc-jp-groups.csv {USUAL}", 12, 12, 35 / 36),
        (f"euc-jp-groups.csv {USUAL} --lang ja", 12, 12, 35 / 36),
        (f"div0.csv {USUAL}", 12, 11, 29 / 30),
    ],
)
def test_the_right_rows_are_read_and_the_command_repeats_it(rocwise, line, read, used, auc):
    found = rocwise(line, "--json").json
    assert (found["rows"]["read"], found["rows"]["used"]) == (read, used)
    assert found["scores"][0]["auc"]["value"] == pytest.approx(auc)
    assert rocwise(found["command"].removeprefix("rocwise "), "--json").json == found


@pytest.mark.parametrize("verb", ["", "explain "])
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("no-header.csv --truth 1 --score 0.12", ["Row 1 ", "--no-header", "--header-row 1"]),
        ("no-header.csv --truth 2 --score 1", ['no column "2"', "--no-header"]),
        ("no-header-by-position.csv --truth 1 --score 2", ["Row 8 ", "--no-header"]),
        (f"thousands.tsv {USUAL}", ['"1.278" in row 2', "--decimal"]),
        (f"false-cell.xlsx {USUAL}", ['"false" in row 2']),
        (f"quotes.tsv {USUAL}", ["lines 4 and 10"]),
        (f"missing-999.csv {USUAL}", ["999 in rows 3, 5", "--missing 999", "--missing none"]),
        ("euc-jp-groups.csv --truth sex --score score", ["--encoding"]),
        (f"stray-cell.xlsx {USUAL}", ["XFD6100"]),
        (f"div0.csv {USUAL} --header-row 0", ["--header-row is 0"]),
        (f"div0.csv {USUAL} --header-row 40", ["ends before row 40"]),
        (f"div0.csv {USUAL} --header-row 1 --no-header", ["cannot go with"]),
    ],
)
def test_a_doubt_is_a_question(rocwise, verb, line, words):
    done = rocwise(verb + line)
    assert done.code == 2
    assert [each for each in words if each not in done.err] == []


def test_groups_are_never_garbled(rocwise):
    line = f"euc-jp-groups.csv {USUAL} --by sex --json"
    assert "--encoding" in rocwise(line).err
    groups = rocwise(line, "--encoding", "euc-jp").json["scores"][0]["groups"]
    assert {each["group"] for each in groups} == {"男", "女"}


def test_the_gate_takes_the_options_and_never_asks_about_a_code(rocwise):
    line = "gate missing-999.csv --truth outcome --baseline score --candidate score --json"
    assert rocwise(line).json["rows"]["used"] == 12
    assert rocwise(line, "--missing", "999").json["rows"]["used"] == 10
    line = "gate no-header.csv --no-header --truth 2 --baseline 1 --candidate 1 --json"
    assert rocwise(line).json["rows"]["used"] == 8


def test_rows_passed_over_are_named(rocwise):
    Path("t.csv").write_text(f"Ward 3\n\n{Path('summary-rows.csv').read_text()}*on admission\n")
    found = rocwise(f"t.csv {USUAL} --json").json
    assert (found["source"]["title_rows"], found["rows"]["footnotes"]) == ([1], [17, 18, 19])
    text = rocwise(f"t.csv {USUAL}").prose
    assert "above the table (row 1)" in text
    assert "summaries under the table (rows 17, 18, 19)" in text
    assert "12 rows. Titles, notes and summaries are not counted (rows 1, 17, 18, 19)" in (
        rocwise("t.csv").prose
    )


@pytest.mark.parametrize(
    ("line", "scores", "passed_over"),
    [
        (
            "all-scores-index.csv --truth outcome",
            ["lactate", "Shock index", "body_mass_index", "Exhaled NO"],
            {},
        ),
        ("readers.csv --truth truth", ["rating"], {"reader": "identifier", "case": "identifier"}),
        ("status.csv --truth status", ["time", "rash", "bili"], {"lot": "constant"}),
        ("url-first.csv --truth outcome", ["score"], {"url": "not_numeric"}),
    ],
)
def test_all_scores_names_the_columns_that_it_passes_over(rocwise, line, scores, passed_over):
    found = rocwise(line, "--all-scores", "--json").json
    assert [each["name"] for each in found["scores"]] == scores
    assert {e["column"]: e["reason"] for e in found["source"]["passed_over"]} == passed_over
    text = rocwise(line, "--all-scores").prose
    assert not passed_over or f"Not scored {' and '.join(passed_over)} (" in text


@pytest.mark.parametrize(
    ("line", "rows", "options"),
    [
        ("no-header.csv", 8, "--no-header --truth 2 --score 1"),
        ("no-header-by-position.csv", 16, "--no-header --truth 1 --score 2"),
        ("url-first.csv", 12, USUAL),
        ("last-patients.csv", 14, USUAL),
        ("summary-rows.csv", 12, USUAL),
        ("missing-999.csv --missing 999", 12, USUAL),
        ("readers.csv", 18, "--truth truth --score rating --reader reader --case case"),
        ("status.csv", 8, "--truth status --time time --horizon 640 --score bili"),
        (
            "predicted-class.csv",
            9,
            "--truth species --multiclass --score .pred_ash --score .pred_elm --score .pred_oak",
        ),
    ],
)
def test_the_listing_suggests_a_command_that_works(rocwise, line, rows, options):
    found = rocwise(line, "--json").json
    assert (found["rows"], found["command"]) == (rows, f"rocwise {line} {options}")
    assert rocwise(f"{line} {options} --json").json["rows"]["read"] == rows


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("label,predicted_label,prob", "--truth label --score prob"),
        ("y_true,yPred,prob", "--truth y_true --score prob"),
        ("death,smoking_status,prothrombin time", "--truth death --score 'prothrombin time'"),
        ("outcome,male,time", "--truth outcome --score time"),
        ("case,male,2024", "--truth case --score 2024"),
    ],
)
def test_what_the_listing_takes_for_the_truth(rocwise, header, options):
    Path("t.csv").write_text(f"{header}\n1,0,0.9\n0,0,0.2\n1,1,0.7\n0,1,0.4\n")
    assert shlex.split(rocwise("t.csv --json").json["command"])[2:] == shlex.split(options)


def test_the_listing_says_only_what_is_so(rocwise):
    assert "time looks like follow-up" in rocwise("status.csv").prose
    assert "follow-up" not in rocwise("readers.csv").prose
    assert "rarer" not in rocwise("tied-labels.csv").prose
    Path("t.csv").write_text(Path("tied-labels.csv").read_text() + "stay,0.2\n")
    assert "churn is offered only because it is the rarer" in rocwise("t.csv").prose
    assert "--encoding" in rocwise("euc-jp-groups.csv").prose
    assert "--encoding" not in rocwise("cp932-labels.csv").prose


@pytest.mark.parametrize("name", ["~$book.csv", "~no-such-user.csv", "~root"])
def test_a_name_that_starts_with_a_tilde(rocwise, name):
    if name != "~root":
        assert "There is no file" in rocwise(f"'{name}' {USUAL}").err
    shutil.copy("div0.csv", name)
    assert rocwise(f"'{name}' {USUAL} --json").json["rows"]["used"] == 11
