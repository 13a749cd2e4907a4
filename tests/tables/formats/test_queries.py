"""Queries, Arrow streams and JSON arrays."""

import datetime
import json

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pytest

import rocwise as rw
from rocwise import tables

TABLE = pl.DataFrame({"y": [1, 1, 0, 0], "p": [0.9, 0.4, 0.5, 0.1], "note": [*"abcd"]})
USUAL = {"truth": "y", "scores": ["p"]}


def test_a_column_that_is_not_named_is_never_computed(tmp_path):
    rows = TABLE.to_arrow()
    relation = duckdb.from_arrow(rows).select("y, p::decimal(2, 1) as p, error('read') as bad")
    lazy = TABLE.lazy().with_columns(bad=pl.col("note").cast(int))
    TABLE.write_parquet(tmp_path / "part.parquet")
    wrong = pa.schema([("y", pa.int64()), ("p", pa.float64()), ("note", pa.list_(pa.int8()))])
    dataset = ds.dataset(tmp_path, schema=wrong)
    for source in (relation, lazy, dataset):
        assert tables.read(source, **USUAL).scores["p"].tolist() == TABLE["p"].to_list()


def test_a_query_with_two_columns_of_one_name():
    twice = duckdb.sql("select i % 2 as y, i as p, -i as p, i as q from range(4) t(i)")
    with pytest.raises(rw.InputError, match="duplicate"):
        tables.read(twice, **USUAL)
    assert tables.read(twice, truth="y", scores=["q"]).rows.used == 4


def test_a_stream_is_read_once_even_to_find_its_scores():
    study = rw.analyze(TABLE.to_arrow().to_reader(max_chunksize=1), truth="y")
    assert (study["p"].auc.value, study.origin.passed_over[0]["column"]) == (0.75, "note")
    with pytest.raises(rw.InputError, match=r'no column "q".*"note"'):
        rw.analyze(TABLE.to_arrow().to_reader(), truth="y", scores="q")
    with pytest.raises(rw.InputError, match="Cannot read"):
        rw.analyze(pa.chunked_array([[1, 0]]), **USUAL)


def test_durations_keep_their_type():
    columns = {"y": [0, 1], "p": [1, 2], "time": np.array([3, 40], "timedelta64[D]")}
    found = tables.read(columns, amounts=["time"], **USUAL).amounts["time"]
    assert found.astype("timedelta64[s]").tolist() == [
        datetime.timedelta(3),
        datetime.timedelta(40),
    ]


def test_a_json_array_keeps_late_text_and_passes_over_what_is_nested(save):
    records = [{"y": n % 2, "p": n + 1, "tags": [n]} for n in range(1_200)]
    records += [{"y": 0, "p": "<0.5"}, {"y": 1, "p": float("nan")}, {"y": 1}]
    path = save("\ufeff" + json.dumps(records, indent=2))
    table = tables.read(path, **USUAL)
    assert (table.origin.format, table.censored["p"][0].text) == ("json", "<0.5")
    assert table.rows.left_out[0].rows.tolist() == [1_202, 1_203]
    assert [each.kind for each in tables.profile(path).columns] == ["number", "number", "other"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"y": 1, "p": 2}, {"y": 0, "p": 1}, {"y": 0', "JSON array of records: it is damaged"),
        ('{"y": {"0": 1, "1": 0}, "p": {"0": 2, "1": 1}}', "one object, not records"),
        ('{\n "data": [\n  {"y": 1, "p": 2}\n ]\n}', "one object, not records"),
        pytest.param('{"y": [' + "1, " * 2**21 + "0]}", "one object, not records", id="long"),
        ('// today\n[{"y": 1, "p": 2}]', "cannot hold comments"),
    ],
)
def test_json_that_holds_no_table(save, text, cause):
    with pytest.raises(rw.InputError, match=cause):
        tables.read(save(text), **USUAL)
