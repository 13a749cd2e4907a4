"""Parquet on Dask is read as the command reads it in memory."""

import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from in_process import assert_close, without_row_numbers

import rocwise as rw
from rocwise import tables


def on_dask(source, cluster=None, **options):
    return rw.analyze(
        source, engine="dask", scheduler=cluster and cluster.scheduler_address, **options
    )


@pytest.fixture
def folder(tmp_path):
    """Files that differ in size, spelling, types and columns, with gaps and a third class."""
    rng = np.random.default_rng(0)
    for number, rows in enumerate([1300, 0, 40, 60, 20]):
        labels = rng.choice(["Yes", "No", "unsure", "NA"], rows, p=[0.4, 0.5, 0.05, 0.05])
        a = rng.normal(size=rows) + (labels == "Yes")
        part = pl.DataFrame(
            {
                "Ill": np.char.upper(labels) if number == 2 else labels,
                "a": a.round().astype(int) if number == 3 else a,
                "b": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows) - a),
                "site": rng.choice(["North", "NORTH" if number == 3 else "south", ""], rows),
                "w": rng.integers(0, 4, rows),
            }
        )
        (part.drop("b") if number == 4 else part).write_parquet(tmp_path / f"{number}.parquet")
    return tmp_path


ASKED = {"truth": "ill", "positive": "yes", "negative": "no", "lower": "b", "by": "site"}
ASKED |= {"weight": "w", "weight_kind": "frequency"}


def test_the_answers_and_the_account_are_those_in_memory(folder, cluster):
    asked = ASKED | {"scores": ["a", "b"], "fpr": 0.2}
    studies = on_dask(folder, cluster, **asked), rw.analyze(folder, resamples=0, **asked)
    found, whole = (without_row_numbers(each.to_dict()) for each in studies)
    assert found["labels"] == {"positive": ["Yes"], "negative": ["No"]}
    for key in ("rows", "comparison"):
        assert_close(found[key], whole[key], key)
    for ours, theirs in zip(found["scores"], whole["scores"], strict=True):
        for key in ("auc", "cutoff", "groups", "group_comparison"):
            assert_close(ours[key], theirs[key], key)
    assert [note.code for note in studies[0].notes] == ["dask_only"]


def test_the_gate_is_that_in_memory(folder, cluster):
    asked = ASKED | {"baseline": "a", "candidate": "b", "cutoff": [0.5, -0.5]}
    found = rw.gate(folder, engine="dask", scheduler=cluster.scheduler_address, **asked)
    assert_close(
        *(without_row_numbers(each.to_dict()) for each in (found, rw.gate(folder, **asked)))
    )
    assert [each.name for each in found.segments] == ["North", "south", ""]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"y": ["a", "b", "b"]}, "Say which is positive with positive="),
        ({"y": [0, 1, 2]}, "holds 3 values, not two"),
        ({"s": [None, 2.0, None]}, 'Only one class, "1", is left of the 3 rows.*"s" is empty in 2'),
        ({"s": ["1", "2", "<3"]}, "Store it as numbers"),
        ({"w": [1, -1, 1]}, 'Column "w".*negative'),
    ],
)
def test_bad_files(columns, message, tmp_path, cluster):
    pl.DataFrame({"y": [0, 1, 0], "s": [1, 2, 3], "w": [1, 1, 1]} | columns).write_parquet(
        tmp_path / "a.pq"
    )
    with pytest.raises(rw.InputError, match=message):
        on_dask(tmp_path, cluster, truth="y", scores="s", weight="w", weight_kind="frequency")


def test_other_formats_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text("y,s\n0,1\n1,2\n")
    with pytest.raises(rw.InputError, match="not Parquet"):
        on_dask(tmp_path / "a.csv", truth="y", scores=["s"])


def test_the_command_starts_its_own_cluster(folder):
    pytest.importorskip("distributed")
    command = [sys.executable, "-c", "from rocwise.cli import main; main()", f"{folder}/*.parquet"]
    command += ["--truth=ill", "--score=a", "--positive=yes", "--negative=no", "--json"]
    done = subprocess.run([*command, "--engine=dask"], capture_output=True, text=True, check=True)
    table = tables.read(folder, truth="ill", scores=["a"], positive="yes", negative="no")
    found = json.loads(done.stdout)
    assert found["scores"][0]["auc"]["value"] == rw.roc_auc(table.is_positive, table.scores["a"])
    assert (found["rows"]["used"], done.stderr) == (table.rows.used, "")
    assert "fits_in_memory" in [note["code"] for note in found["notes"]]


@pytest.mark.parametrize("path", ["", "*.parquet", "0.parquet"])
def test_folder_names_overwrite_no_column(tmp_path, cluster, path):
    run = tmp_path / "p=0.5" / "y=2024" / "run"
    run.mkdir(parents=True)
    rows = {"y": [0, 1, 0, 1], "p": [0.1, 0.2, 0.3, 0.4]}
    pl.DataFrame(rows | {"unused": [[1]] * 4}).write_parquet(run / "0.parquet")
    pl.DataFrame({"y": [1], "unused": [{"a": 1}]}).write_parquet(run / "1.parquet")
    assert tables.read(run / path, truth="y", scores=["p"]).scores["p"].tolist() == rows["p"]
    assert tables.read(tmp_path, truth="y", scores=["p"]).scores["p"].tolist() == [*rows["p"], 0.5]
    found = on_dask(run / path, cluster, truth="y", scores=["p"])
    assert (found.rows.used, found["p"].auc.value) == (4, 0.75)


def test_the_truth_can_be_a_folder_name(tmp_path, cluster):
    for label, scores in (("1", [2, 4]), ("0", [1, 3]), ("__HIVE_DEFAULT_PARTITION__", [9])):
        (folder := tmp_path / f"is%20ill={label}").mkdir()
        pl.DataFrame({"p": scores}).write_parquet(folder / "0.parquet")
    asked = {"truth": "is ill", "scores": ["p"]}
    found = on_dask(tmp_path, cluster, **asked)
    assert (found.rows.read, found.rows.used, found["p"].auc.value) == (5, 4, 0.75)
    assert rw.analyze(tmp_path, **asked).scores[0].auc.value == 0.75
