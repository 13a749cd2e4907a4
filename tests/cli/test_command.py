"""The command as a user runs it."""

import csv
import io
import json
import re
import shlex
import sys
import unicodedata
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from oracles import ROOT, SHARED, counts_at, needs_shared, read_csv

CANCER = "cancer.csv --truth diagnosis --positive malignant --score radius --score texture"
STUDY = "study.csv --truth y --score old"
EXPECTED = json.loads((ROOT / "tests/data/breast_cancer_expected.json").read_text())["scores"]
CLINIC_FILES = SHARED / "files"


def cells(line):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def test_the_first_command_leads_with_the_answer_and_draws_the_curve(rocwise):
    found = rocwise(CANCER)
    assert (found.code, found.err) == (0, "")
    assert "radius has the highest AUC: 0.938 (95% CI" in " ".join(found.out.split("\n")[:4])
    for text in (
        "Positive diagnosis = malignant (n = 212)",
        "higher scores point to malignant",
        "569 read, 569 used",
        "Cut-off for radius: ≥ 15.05",
        "malignant 161 51 212 benign 11 346 357",
        "Sensitivity 75.9%",
        "Specificity 96.9%",
    ):
        assert text in found.prose
    assert len(re.findall("[\u2801-\u28ff]", found.out)) > 40
    assert "\x1b" not in found.out


def test_json_agrees_with_proc(rocwise):
    found = rocwise(f"{CANCER} --json --interval delong --partial-fpr 0:20%").json
    assert (found["version"], found["positive"]) == (1, "malignant")
    assert (found["rows"]["read"], found["rows"]["used"]) == (569, 569)
    assert [score["name"] for score in found["scores"]] == ["radius", "texture"]
    for score in found["scores"]:
        expected, auc, partial = EXPECTED[score["name"]], score["auc"], score["partial_auc"]
        assert [auc["value"], auc["low"], auc["high"], auc["method"]] == pytest.approx(
            [expected["auc"], *expected["delong_ci95"], "delong"], abs=1e-9
        )
        assert [partial["value"], partial["standardized"]["value"]] == pytest.approx(
            [expected["partial_auc_fpr_0_to_0.2"], expected["partial_auc_fpr_0_to_0.2_mcclish"]]
        )
        assert expected["youden"][0].items() <= score["cutoff"].items()
        assert np.trapezoid(score["curve"]["tpr"], score["curve"]["fpr"]) == pytest.approx(
            expected["auc"]
        )


def test_json_is_strict_where_values_are_infinite_or_undefined(rocwise):
    Path("odd.csv").write_text("y,s\n1,inf\n0,1\n0,-inf\n")
    score = rocwise("odd.csv --truth y --score s --json").json["scores"][0]
    assert (score["auc"]["low"], score["auc"]["reason"]) == (None, "one_row")
    assert score["cutoff"]["threshold"] == score["cutoff"]["lr_positive"]["value"] == "inf"
    assert score["curve"]["threshold"] == [None, "inf", 1, "-inf"]


@needs_shared
def test_files_as_clinics_save_them(rocwise):
    for case in json.loads((CLINIC_FILES / "expected.json").read_text(encoding="utf-8")):
        scores = [word for name in case["auc"] for word in ("--score", name)]
        named = ["--truth", case["truth"], "--positive", case["positive"], *scores]
        found = rocwise("--json", str(CLINIC_FILES / case["file"]), *named).json
        assert (found["rows"]["read"], found["rows"]["used"]) == (113, case["rows_used"])
        assert {s["name"]: s["auc"]["value"] for s in found["scores"]} == pytest.approx(case["auc"])


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(
    "options",
    [
        "--score new --by site --partial-tpr 0.8:1 --resamples 50 --thresholds -1:1:0.5",
        "--score new --fold fold --lower old --sensitivity 90% --prevalence 2%",
        "--cluster patient --weight w --weight-kind sampling --miss-cost 3 --specificity 0.5",
        "--interval bca --resamples 50 --specificity 0.8 --guarantee --level 0.9",
    ],
)
def test_every_form_of_output_works_and_text_fits_80_columns(rocwise, options, lang):
    line = f"{STUDY} {options} --lang {lang}"
    text = rocwise(line)
    assert text.code == 0
    assert max(map(cells, text.out.split("\n"))) <= 80
    assert not re.search(r"nan|None|[{}]", text.out)
    record = rocwise(f"{line} --json").json
    assert record["methods"] == rocwise(f"{line} --methods").out.strip()
    assert rocwise(record["command"].removeprefix("rocwise"), "--json").json == record


def test_japanese_uses_the_usual_terms(rocwise):
    text = rocwise(f"{CANCER} --lang ja").out
    for term in [
        "感度",
        "特異度",
        "真陽性率",
        "偽陽性率",
        "2×2分割表",
        "陽性的中率",
        "陰性的中率",
        "陽性尤度比",
        "閾値",
    ]:
        assert term in text
    names = "radius|texture|malignant|benign|diagnosis|cancer.csv|rocwise|optimism"
    assert not re.search(r"\b[a-z]{4,}", re.sub(names, "", text))


@pytest.mark.parametrize("lower", ["", "--lower s"])
@pytest.mark.parametrize(
    "scores",
    [
        lambda x: x,
        lambda x: x.astype(np.float32),
        lambda x: (x * 1e10).astype(np.float32),
        lambda x: x * 1e-9 - 1e-7,
        lambda x: 1 + x * 1e-14,
        lambda x: (x * 100).astype(np.int64) + 2**60,
    ],
)
def test_a_printed_cutoff_typed_back_gives_the_printed_counts(rocwise, scores, lower):
    columns = read_csv("study.csv")
    values = scores(columns["new"] * (-1 if lower else 1))
    pl.DataFrame({"y": columns["y"], "s": values}).write_parquet("s.parquet")
    line = f"s.parquet --truth y --score s {lower} --resamples 0"
    printed = rocwise(line).prose
    cutoff = re.search(r"Cut-off for s: [≥≤] (\S+)", printed)[1]
    again = rocwise(f"{line} --cutoff {cutoff} --json").json["scores"][0]["cutoff"]
    assert re.search(r"y = 1 {tp} {fn} \d+ y = 0 {fp} {tn} ".format(**again), printed)
    assert not again["is_chosen"]


def test_a_long_cutoff_is_shortened_and_json_keeps_the_score(rocwise):
    cutoff = rocwise("study.csv --truth y --score new --json").json["scores"][0]["cutoff"]
    columns = read_csv("study.csv")
    assert cutoff["threshold"] in columns["new"]
    assert len(cutoff["text"]) <= 7
    counts = counts_at(columns["y"], columns["new"], float(cutoff["text"]))
    assert tuple(counts) == (cutoff["tp"], cutoff["fp"])


def test_a_strict_sweep_steps_in_decimal(rocwise):
    Path("seven.csv").write_text("y,p\n1,0.98\n1,0.9\n1,0.8\n1,0.7\n0,0.3\n0,0.2\n0,0.1\n")
    line = "seven.csv --truth y --score p --thresholds 1:0.05:-0.05 --strict"
    sweep = rocwise(f"{line} --json").json["scores"][0]["sweep"]
    found = {row["threshold"]: (row["tp"], row["fp"]) for row in sweep}
    expected = {1: (0, 0), 0.9: (1, 0), 0.8: (2, 0), 0.3: (4, 0), 0.2: (4, 1), 0.05: (4, 3)}
    assert len(found) == 20
    assert expected.items() <= found.items()
    rows = csv.DictReader(io.StringIO(rocwise(f"{line} --table -").out))
    assert {float(r["threshold"]): (int(r["tp"]), int(r["fp"])) for r in rows} == found


def test_the_table_holds_every_threshold_of_every_score(rocwise):
    assert rocwise(f"{STUDY} --score new --table out.csv").err == "Wrote out.csv\n"
    table, columns = pl.read_csv("out.csv"), read_csv("study.csv")
    assert len(table["tp"]) == len(set(columns["old"])) + len(set(columns["new"]))
    for at in range(0, len(table["tp"]), 25):
        counts = counts_at(columns["y"], columns[table["score"][at]], table["threshold"][at])
        assert tuple(counts) == (table["tp"][at], table["fp"][at])


def test_rows_left_out_are_accounted_for(rocwise):
    Path("gaps.csv").write_text("y,a,b\nill,3,1\nwell,NA,2\nwell,1,\nunsure,2,2\nwell,<1,0\n")
    line = "gaps.csv --truth y --positive ill --negative well --score a --score b"
    text, rows = rocwise(line).prose, rocwise(f"{line} --json").json["rows"]
    for fact in ("5 read, 2 used, 3 left out", "a is missing in 1 (row 3)", "3 were excluded"):
        assert fact in text
    assert "a is <1 in 1 row, ranked below every measured value" in text
    assert {(each["reason"], each["column"], *each["rows"]) for each in rows["left_out"]} == {
        ("missing", "a", 3),
        ("missing", "b", 4),
        ("other_label", "y", 5),
    }


def test_a_file_alone_lists_its_columns_and_suggests_a_command_that_works(rocwise):
    found = rocwise("cancer.csv")
    assert "benign (357), malignant (212)" in found.out
    command = re.search(r"^  rocwise (.*)", found.out, re.MULTILINE)[1]
    assert rocwise("cancer.csv --json").json["command"] == f"rocwise {command}"
    assert rocwise(f"{command} --json").json["positive"] == "malignant"


def test_the_suggestion_knows_a_diagnosis_of_three_values_and_is_one_line(rocwise):
    rows = [f"{truth},{'FM'[n % 2]},{n * n}.5" for n, truth in enumerate("aaaabbbc")]
    Path("three.csv").write_text("\n".join(['diagnosis,sex,"CRP\n(mg/dL)"', *rows]))
    command = re.search(r"^  rocwise (.*)", rocwise("three.csv").out, re.MULTILINE)[1]
    wanted = "three.csv --truth diagnosis --positive b --negative a --score 'CRP (mg/dL)'"
    assert shlex.split(command) == shlex.split(wanted)
    assert rocwise(f"{command} --json").json["rows"]["used"] == 7


def test_closed_standard_input_is_bad_usage(rocwise, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    found = rocwise("- --truth y --score old")
    assert found.code == 2
    assert "Standard input is closed" in found.err


def test_methods_count_patients_and_admit_overlapping_exclusions(rocwise):
    Path("gaps.csv").write_text("id,y,a,b\n1,1,,\n2,1,4,2\n3,1,2,5\n4,0,3,1\n5,0,1,3\n\n*mg/dL\n")
    line = "gaps.csv --truth y --score a --score b"
    assert "text under the table (row 8)" in rocwise(line).out
    english = rocwise(f"{line} --methods").out
    assert "1 was excluded (1 row with no value of a and 1 row with no value of b; some" in english
    assert "two-sided" in english
    assert "5 例のうち 1 例を除外し" in rocwise(f"{line} --methods --lang ja").out
    assert "5 件のうち" in rocwise(f"{line} --methods --lang ja --cluster id").out


@pytest.mark.parametrize(
    ("options", "words", "is_said"),
    [
        ("--sensitivity 80% --guarantee", "order statistics", True),
        ("--sensitivity 80%", "order statistics", False),
        ("--miss-cost 5", "weighed at the sample's own prevalence", True),
        ("--miss-cost 5 --prevalence 2%", "weighed at the sample's own prevalence", False),
        ("--by site", "are equal: F(", True),
    ],
)
def test_the_text_names_what_a_reader_needs_to_repeat_a_figure(rocwise, options, words, is_said):
    assert (words in " ".join(rocwise(f"{STUDY} {options}").out.split())) == is_said


def test_all_scores_leaves_out_identifiers_and_columns_with_other_parts(rocwise):
    line = "study.csv --truth y --all-scores --cluster patient --by fold --resamples 0 --json"
    assert [score["name"] for score in rocwise(line).json["scores"]] == ["old", "new", "w"]


def test_standard_input_and_a_folder_of_parquet_give_the_file_s_answer(rocwise, monkeypatch):
    expected = rocwise(f"{STUDY} --json").json["scores"]
    Path("parts").mkdir()
    for number, part in enumerate(pl.read_csv("study.csv").iter_slices(100)):
        part.write_parquet(f"parts/{number}.parquet")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("study.csv").read_bytes())))
    for source in ("-", "parts", "parts/*.parquet"):
        assert rocwise(f"{source} --truth y --score old --json").json["scores"] == expected


def test_the_dask_engine_gives_the_answer_from_memory(rocwise):
    distributed = pytest.importorskip("dask.distributed")
    pl.read_csv("study.csv").with_columns(old=pl.when(pl.col("id") != 7).then("old")).write_parquet(
        "s.parquet"
    )
    line = "s.parquet --truth y --score old --score new --lower old --prevalence 0.1"
    expected = rocwise(f"{line} --json").json
    local = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        line += f" --engine dask --scheduler {cluster.scheduler_address}"
        found = rocwise(f"{line} --json --report out.txt").json
    assert (found["rows"]["used"], found["rows"]["left_out"][0]["count"]) == (239, 1)
    assert "127.0.0.1" not in json.dumps(found)
    assert "does not correct cut-offs" in " ".join(Path("out.txt").read_text("utf-8").split())
    for ours, theirs in zip(found["scores"], expected["scores"], strict=True):
        assert ours["auc"] == pytest.approx(theirs["auc"])
        for key in ("threshold", "tp", "fp", "ppv"):
            assert ours["cutoff"][key] == theirs["cutoff"][key]


def test_report_figure_and_snippet(rocwise):
    found = rocwise(f"{CANCER} --report r.html --plot f.svg --plot-kind forest --embed")
    assert (found.code, found.out.count("\n")) == (0, 1)
    assert "<iframe" in found.out
    assert "0.938" in Path("r.html").read_text(encoding="utf-8")
    assert "<svg" in Path("f.svg").read_text(encoding="utf-8")


def test_explain(rocwise):
    assert "one-swap" in rocwise("explain").out
    assert "11 of 12 pairs" in rocwise("explain --lesson one-swap").prose
    Path("few.csv").write_text("y,s\n1,3\n0,2\n1,1\n0,<0.5\n0,NA\n")
    found = rocwise("explain few.csv --truth y --score s --report steps.html")
    assert "3 of 4 pairs" in found.prose
    assert "<0.5" in found.out
    assert Path("steps.html").stat().st_size
    assert "1 of 4 pairs" in rocwise("explain few.csv --truth y --score s --lower s").prose
    assert rocwise("explain few.csv --truth y --score s --embed").out.count("\n") == 1


def test_sample_size(rocwise):
    assert (
        "20 positives and 39 negatives"
        in rocwise("sample-size --auc .75 --power 90% --ratio 2").out
    )
    assert rocwise("sample-size --auc .75 --power .9 --ratio 2 --json").json["n_total"] == 59
    paired = "sample-size --auc .8 --baseline-auc .8 --correlation .5 --margin .05 --lang ja"
    assert "非劣性" in rocwise(paired).out.replace("\n", "").replace(" ", "")


@pytest.mark.parametrize("command", ["", "gate", "explain", "sample-size"])
def test_help_fits_and_its_examples_parse(rocwise, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    found = rocwise(f"{command} --help")
    assert found.code == 0
    assert max(map(len, found.out.split("\n"))) <= 80
    examples = re.findall(r"^  rocwise (.*)", found.out, re.MULTILINE)
    assert examples
    Path("study.csv").unlink()
    for example in examples:
        outcome = rocwise("", *shlex.split(example))
        assert outcome.code == 0 or re.search(
            "There is no file|ファイル .* がありません", outcome.err
        )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "usage: rocwise FILE"),
        ("study.csv --truth y", "needs --score"),
        ("study.csv --truth y --score olf", 'Did you mean "old"?'),
        ("cancer.csv --truth diagnosis --score radius", "--positive"),
        ("nothing.csv --truth y --score old", "no file nothing.csv"),
        (f"{STUDY} --scor new", "Did you mean --score?"),
        (f"{STUDY} new", "Repeat --score"),
        (f"{STUDY} --score OLD", "twice"),
        (f"{STUDY} --all-scores", "cannot go with --score"),
        (f"{STUDY} --cluster site --cluster fold", "given twice"),
        (f"{STUDY} --lower od", 'Did you mean "old"?'),
        (f"{STUDY} --level 95", "--level is 95"),
        (f"{STUDY} --weight w", "--weight-kind frequency"),
        (f"{STUDY} --weight w --weight-kind frequency", "cannot count repeated rows"),
        (f"{STUDY} --cutoff best", "youden"),
        (f"{STUDY} --cutoff nan", "plain number"),
        (f"{STUDY} --score new --cutoff 1 --cutoff 2 --cutoff 3", "once for each"),
        (f"{STUDY} --cutoff 1 --sensitivity .9", "--sensitivity cannot go with --cutoff 1"),
        (f"{STUDY} --sensitivity .9 --specificity .9", "--cutoff youden"),
        (f"{STUDY} --sensitivity .99 --guarantee", 'For "old": --sensitivity 0.99'),
        (f"{STUDY} --guarantee", "one of --sensitivity and --specificity"),
        (f"{STUDY} --miss-cost 2 --cutoff f1", "--miss-cost cannot go"),
        (f"{STUDY} --thresholds 0:1:1e-300", "100,000"),
        (f"{STUDY} --thresholds 1:0:0.1", "step of -0.1"),
        (f"{STUDY} --strict", "without --thresholds"),
        (f"{STUDY} --resamples 100000000", "--resamples is"),
        (f"{STUDY} --fold id", "one class only"),
        (f"{STUDY} --by site --interval bca", "--interval bca cannot go with --by"),
        (f"{STUDY} --multiclass", "each of the 2 classes"),
        (f"{STUDY} --engine dask --fold site --cutoff mcc", "cannot do --fold, this --cutoff"),
        (f"{STUDY} --engine dask --table t.csv", "cannot do --table"),
        (f"{STUDY} --scheduler here", "without --engine dask"),
        (f"{STUDY} --json --markdown", "--json cannot go with --markdown"),
        (f"{STUDY} --plot f.jpg", ".png"),
        (f"{STUDY} --report r.doc", ".html"),
        (f"{STUDY} --table t.xlsx", "writes CSV"),
        (f"{STUDY} --label y", "no option --label. See"),
        (f"{STUDY}\u3000--json", "full-width space"),
        (f"{STUDY} --table nowhere/t.csv", "no folder"),
        (f"{STUDY} --table ./study.csv", "it is the input"),
        (f"{STUDY} --table r.md --report r.md", "same name"),
        ("explain --lesson nope", "--lesson is 'nope'"),
        ("sample-size --auc .8 --baseline-auc .7", "--correlation is not given"),
    ],
)
def test_bad_input_gives_its_cause_in_the_command_s_terms(rocwise, line, message):
    before = Path("study.csv").read_bytes()
    found = rocwise(line)
    assert (found.code, found.out) == (2, "")
    assert message in found.err
    assert not re.search(r"Traceback|\b[a-z]+_[a-z]+\b", found.err)
    assert sorted(map(str, Path().iterdir())) == ["cancer.csv", "study.csv"]
    assert Path("study.csv").read_bytes() == before
