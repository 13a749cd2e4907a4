"""Verdicts, and what must never look like one."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from oracles import all_pairs_auc, read_csv

from rocwise.analysis import gate

GATE = "gate study.csv --truth y"


@pytest.mark.parametrize("metric", ["", "--partial-fpr 0:0.2", "--partial-tpr 0.8:1", "--fpr 20%"])
def test_a_better_model_passes_and_a_worse_one_is_a_regression(rocwise, metric):
    better = rocwise(f"{GATE} --baseline old --candidate new {metric} --resamples 200")
    worse = rocwise(f"{GATE} --baseline new --candidate old {metric} --resamples 200 --lang ja")
    assert (better.code, worse.code) == (0, 1)
    assert better.prose.startswith("Gate: PASS")
    assert "Margin 0.01" in better.prose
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
    assert gate.gate(table, truth="y", baseline="s", candidate="s", fpr=0.18).baseline.value == 1


@pytest.mark.parametrize(
    "options",
    ["--margin -1", "--margin nan", "--fpr .1 --partial-fpr 0:.1", "--fpr .1 --interval delong"],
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

    monkeypatch.setattr(gate, "compared", fail)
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
