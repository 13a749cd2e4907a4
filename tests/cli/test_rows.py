"""The options about rows, classes and names, on the command and in the gate."""

import pytest
from oracles import ROOT

CASES = ROOT / "tests/data/cases"
GATE = "gate study.csv --truth y --baseline old --candidate new --json"


@pytest.mark.parametrize(
    ("line", "auc"),
    [
        (
            "three-labels.csv --truth label --positive active --negative-rest --lower energy",
            17 / 21,
        ),
        ("stages.csv --truth stage --positive mild --positive severe --negative none", 8 / 9),
        ("stages.csv --truth stage --order stage=none,mild,severe", 8 / 9),
    ],
)
def test_a_truth_of_three_labels_takes_one_command(rocwise, line, auc):
    name, options = line.split(" ", 1)
    found = rocwise(f"{options} --all-scores --json", str(CASES / name)).json
    assert found["scores"][0]["auc"]["value"] == pytest.approx(auc)


def test_the_gate_judges_the_chosen_rows_under_their_new_names(rocwise):
    import polars as pl

    pl.read_csv("study.csv").filter(site="north").rename({"new": "v2"}).write_csv("north.csv")
    chosen = rocwise(f"{GATE} --where site=north --rename new=v2").json
    alone = rocwise(GATE.replace("study", "north").replace("new", "v2")).json
    assert (chosen["rows"]["used"], chosen["rows"]["left_out"][0]["reason"]) == (80, "unmet")
    for key in ("verdict", "baseline", "candidate", "difference"):
        assert chosen[key] == alone[key]


def test_the_gate_runs_on_a_day_that_lacks_a_label(rocwise):
    assert rocwise(f"{GATE} --where site!=west").json["rows"]["used"] == 240


def test_a_coded_file_takes_codes_or_their_labels(rocwise):
    import polars as pl

    pyreadstat = pytest.importorskip("pyreadstat")
    labels = {"y": {0: "alive", 1: "dead"}, "fold": {0: "I", 1: "II", 2: "III", 3: "IV"}}
    table = pl.read_csv("study.csv").select("y", "old", "fold")
    pyreadstat.write_sav(table, "study.sav", variable_value_labels=labels)
    for where in ("fold=2", "fold=III", "fold>1 --where fold<3"):
        found = rocwise(f"study.sav --truth y --score old --json --where {where}").json
        assert (found["positive"], found["rows"]["used"]) == ("dead", 60)
