"""What a column of groups says beyond its labels."""

import io
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from rocwise import tables


def identifier_across_groups(source):
    table = tables.read(source, truth="y", scores=["p"], groups=["g"], subjects_by="g")
    return table.identifier_across_groups


def stacked(*truths, name="id"):
    """A table with a group for each list of truths, whose rows are numbered from 0."""
    rows = [(n, g, y, n + y) for g, each in enumerate(truths) for n, y in enumerate(each)]
    return pd.DataFrame(rows, columns=[name, "g", "y", "p"])


def test_rows_left_out_are_counted_by_group():
    columns = {"y": [1, 0, 1, None, 0, 1], "p": [2, 1, None, 3, None, None], "g": [*"aabac", None]}
    key = tables.read(columns, truth="y", scores=["p"], groups=["g"]).keys["g"]
    assert (key.names, key.omitted) == (("a",), {"a": 1, "b": 1, "c": 1})
    whole = tables.read(stacked([0, 1], [1, 0]), truth="y", scores=["p"], groups=["g"])
    assert whole.keys["g"].omitted == {"0": 0, "1": 0}


@pytest.mark.parametrize("name", ["id", "PatientID", "subject", "Case no.", "患者ID", "症例番号"])
def test_the_same_subjects_in_each_group_are_found(name):
    assert identifier_across_groups(stacked([0, 1, 1, 0], [0, 1, 1], name=name)) == name


@pytest.mark.parametrize(
    "frame",
    [
        stacked([0, 1, 1, 0], [1, 0, 1, 0]),
        stacked([0, 0, 0], [0, 0, 0, 1]),
        stacked([0, 1], [0, 1]).assign(id=range(4)),
        stacked([0, 1], [0, 1], name="age"),
        pl.from_pandas(stacked([0, 1], [0, 1])).with_columns(pl.concat_list("id")),
    ],
)
def test_other_numbering_is_not(frame):
    assert identifier_across_groups(frame) is None


def test_large_tables_with_a_rare_class():
    one, other = np.random.default_rng(1).random((2, 20_000)) < 0.01
    assert identifier_across_groups(stacked(one, one)) == "id"
    assert identifier_across_groups(stacked(one, other)) is None


def test_standard_input_is_read_once(monkeypatch):
    text = stacked([0, 1, 1], [0, 1, 1]).to_csv(index=False)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert identifier_across_groups("-") == "id"
