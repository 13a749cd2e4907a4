"""Verdicts, and what must never look like one."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from oracles import all_pairs_auc, read_csv

import rocwise as rw

GATE = "gate study.csv --truth y"


@pytest.mark.parametrize("metric", ["", "--partial-fpr 0:0.2", "--partial-tpr 0.8:1", "--fpr 20%"])
def test_a_better_model_passes_and_a_worse_one_is_a_regression(rocwise, metric):
    better = rocwise(f"{GATE} --baseline old --candidate new {metric} --resamples 200")
    worse = rocwise(f"{GATE} --baseline new --candidate old {metric} --resamples 200 --lang ja")
    assert (better.code, worse.code) == (0, 1)
    assert better.prose.startswith("Gate: PASS")
    assert ("(5% of the baseline)" if "--fpr" in metric else "Margin 0.01") in better.prose
    assert "性能低下" in worse.out


def test_the_verdict_follows_the_interval_and_the_margin(rocwise):
    line = f"{GATE} --baseline new --candidate old --json"
    found, columns = rocwise(line).json["difference"], read_csv("study.csv")
    aucs = [all_pairs_auc(columns["y"], columns[name]) for name in ("old", "new")]
    assert found["value"] == pytest.approx(float(aucs[0] - aucs[1]))
    for margin, code, verdict in (
        (-found["high"] - 1e-6, 1, "regression"),
        (-found["high"], 3, "inconclusive"),
        (-found["low"], 3, "inconclusive"),
        (-found["low"] + 1e-6, 0, "pass"),
    ):
        outcome = rocwise(f"{line} --margin {margin}")
        assert (outcome.code, outcome.json["verdict"]) == (code, verdict)


@pytest.mark.parametrize("metric", ["", "--partial-fpr 0:0.5", "--fpr 0.5", "--interval bootstrap"])
@pytest.mark.parametrize(
    ("labels", "candidate", "code"),
    [
        ([1, 1, 1, 0, 0, 0], [60, 50, 40, 30, 20, 10], 0),  # The same ranking.
        ([1, 1, 1, 0, 0, 0], [4, 5, 6, 1, 2, 3], 3),  # Both perfect, with no variance.
        ([1, 1, 1, 0, 0, 0], [1, 2, 3, 4, 5, 6], 3),  # Worse, with no variance.
        ([1, 0, 0, 0, 0, 0], [6, 1, 2, 3, 4, 5], 3),  # The variance is undefined.
    ],
)
def test_without_a_variance_only_identical_rankings_pass(rocwise, labels, candidate, code, metric):
    pl.DataFrame({"y": labels, "a": [6, 5, 4, 3, 2, 1], "b": candidate}).write_csv("few.csv")
    assert rocwise(f"gate few.csv --truth y --baseline a --candidate b {metric}").code == code


def test_a_narrow_partial_area_cannot_hide_under_the_margin(rocwise):
    rng, y = np.random.default_rng(0), np.arange(4000) % 2
    columns = {"y": y, "a": 3 * y + rng.normal(size=4000), "b": rng.normal(size=4000)}
    pl.DataFrame(columns).write_csv("many.csv")
    line = "gate many.csv --truth y --baseline a --candidate b --partial-fpr 0:0.01 --resamples 100"
    assert rocwise(line).code == 1


def test_a_false_positive_rate_is_met_exactly():
    # Both positives come just after the 18th of 100 negatives.
    table = {"y": [0] * 18 + [1, 1] + [0] * 82, "s": list(range(102, 0, -1))}
    assert rw.gate(table, truth="y", baseline="s", candidate="s", fpr=0.18).baseline.value == 1


@pytest.mark.parametrize(
    "options",
    [
        "--margin -1",
        "--margin nan",
        "--fpr .1 --partial-fpr 0:.1",
        "--fpr .1 --interval delong",
        "--relative-margin 5",
        "--relative-margin=-1%",
        "--relative-margin 1% --margin 0.01",
    ],
)
def test_bad_options_are_no_verdict(rocwise, options):
    assert rocwise(f"{GATE} --baseline old --candidate new {options}")[:2] == (2, "")


@pytest.mark.parametrize(
    ("failure", "code"),
    [(ZeroDivisionError, 70), (BaseException, 70), (MemoryError, 70), (KeyboardInterrupt, 130)],
)
def test_a_crash_is_no_verdict(rocwise, monkeypatch, failure, code):
    def fail(*_, **__):
        raise failure

    monkeypatch.setattr(rw, "compare", fail)
    assert rocwise(f"{GATE} --baseline old --candidate new --json")[:2] == (code, "")


def test_a_candidate_without_scores_does_not_pass(rocwise):
    Path("lost.csv").write_text("y,a,b\n1,2,\n0,1,\n1,3,\n0,0,\n")
    assert rocwise("gate lost.csv --truth y --baseline a --candidate b").code == 2


@pytest.mark.parametrize(
    ("blanked", "code"), [(["new"], 3), (["old"], 0), (["old", "new"], 0), (["y", "new"], 0)]
)
def test_a_candidate_that_skips_rows_cannot_pass(rocwise, blanked, code):
    gaps = {name: pl.when(pl.col("id") > 2).then(name) for name in blanked}
    pl.read_csv("study.csv").with_columns(**gaps).write_csv("study.csv")
    found = rocwise(f"{GATE} --baseline old --candidate new")
    assert found.code == code
    assert ("no score for 3 rows" in found.prose) == (code == 3)


def _gate(rocwise, options, **columns):
    pl.DataFrame(columns).write_parquet("gate.parquet")
    return rocwise(f"gate gate.parquet --truth y --baseline a --candidate b {options}")


def _signal_and_noise(rows):
    rng, y = np.random.default_rng(0), np.arange(rows) % 2
    return {"y": y, "a": 1.2 * y + rng.normal(size=rows), "b": rng.normal(size=rows)}


def test_noise_does_not_pass_at_a_tiny_false_positive_rate(rocwise):
    columns, low = _signal_and_noise(100_000), "--fpr 0.01% --resamples 100"
    found = _gate(rocwise, f"{low} --json", **columns)
    # Five of the 50,000 negatives may be called.
    tpr = np.mean(columns["a"][1::2] > np.sort(columns["a"][::2])[-6])
    assert tpr < 0.01
    assert (found.code, found.json["relative_margin"]) == (1, 0.05)
    assert found.json["margin"] == pytest.approx(0.05 * tpr)
    for idle in (f"{low} --margin 0.01", "--partial-fpr 0:0.01% --resamples 100"):
        refused = _gate(rocwise, idle, **columns)
        assert (refused.code, refused.out) == (2, "")
        assert "No candidate could fail" in refused.err


@pytest.mark.parametrize(
    ("metric", "chance"), [("", 0.5), ("--partial-fpr 0:0.2", 0.5), ("--fpr 20%", 0.2)]
)
def test_a_margin_must_stop_short_of_chance(rocwise, metric, chance):
    line = f"{GATE} --baseline old --candidate new {metric} --resamples 100"
    found = rocwise(f"{line} --relative-margin 10% --json").json
    value = found["baseline"]["value"]
    assert found["margin"] == pytest.approx(value / 10)
    for step, code in ((-0.001, 0), (0.001, 2)):
        margin = value - chance + step
        assert rocwise(f"{line} --margin {margin}").code == code
        assert rocwise(f"{line} --relative-margin {margin / value}").code == code


@pytest.mark.parametrize("metric", ["", "--fpr 10% --resamples 100"])
def test_a_first_model_can_replace_a_constant(rocwise, metric):
    columns = _signal_and_noise(400)
    assert _gate(rocwise, metric, y=columns["y"], a=np.zeros(400), b=columns["a"]).code == 0


def test_a_pass_that_is_significantly_worse_says_so(rocwise):
    columns = _signal_and_noise(20_000)
    worse = columns | {"b": columns["a"] + 0.15 * columns["b"]}
    better = worse | {"a": worse["b"], "b": worse["a"]}
    for given, is_worse in ((worse, True), (better, False)):
        found = _gate(rocwise, "--json", **given).json
        assert (found["verdict"], found["significantly_worse"]) == ("pass", is_worse)
        assert ("significantly worse" in _gate(rocwise, "", **given).prose) == is_worse
        assert ("有意に劣" in "".join(_gate(rocwise, "--lang ja", **given).out.split())) == is_worse


@pytest.mark.parametrize("metric", ["", "--fpr 10% --resamples 100"])
def test_noise_cannot_pass_by_beating_a_reversed_baseline(rocwise, metric):
    columns = _signal_and_noise(2000)
    columns["a"] *= -1
    found = _gate(rocwise, metric, **columns)
    assert found.code == 3
    assert found.prose.startswith("Gate: INCONCLUSIVE Add --lower a ")
    assert _gate(rocwise, f"{metric} --json", **columns).json["reversed"]["add_lower"] == ["a"]
    assert _gate(rocwise, f"{metric} --lower a", **columns).code == 1


def test_a_reversed_candidate_fails_and_is_told_why(rocwise):
    found = rocwise(f"{GATE} --baseline old --candidate new --lower new")
    assert found.code == 1
    assert found.prose.startswith("Gate: REGRESSION Remove --lower new ")


def test_segments_and_the_threshold_in_use_decide_the_exit_code(rocwise):
    columns, segment = _signal_and_noise(4000), np.arange(4000) // 400
    better = columns["a"] + columns["y"]
    patchy = columns | {"b": np.where(segment == 7, columns["b"], better), "g": segment}
    assert _gate(rocwise, "", **patchy).code == 0
    found = _gate(rocwise, "--by g --json", **patchy)
    failed = [each["name"] for each in found.json["segments"] if each["verdict"] == "regression"]
    assert (found.code, failed) == (1, ["7"])
    rescaled = columns | {"b": better + 1}
    assert _gate(rocwise, "--cutoff 1", **rescaled).code == 1
    found = _gate(rocwise, "--cutoff 1 --cutoff 2.1 --json", **rescaled)
    assert (found.code, found.json["threshold"]) == (0, 2.1)
