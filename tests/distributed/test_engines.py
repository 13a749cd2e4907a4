"""Dask and Spark give the in-memory answer, or the in-memory error."""

import contextlib
import os
import uuid
from functools import partial

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from in_process import assert_close, make_table, without_row_numbers
from oracles import EDGE_CASES, edge_case

import rocwise as rw
from rocwise import distributed
from rocwise.distributed import ranges


@pytest.fixture(params=["dask", "spark"])
def frame_of(request, tmp_path):
    """From an Arrow table and each partition's rows, to a frame with those partitions."""
    engine = request.getfixturevalue("client" if request.param == "dask" else "spark")

    def make(table, partitions):
        parts = [table.take(np.array(rows, int)) for rows in partitions]
        if request.param == "dask":
            import dask.dataframe as dd

            return dd.from_map(pa.Table.to_pandas, parts, meta=table.to_pandas().head(0))
        for number, part in enumerate(parts):
            pq.write_table(part, tmp_path / f"{number}.parquet")
        # Without this, Spark packs small files into one partition for each core.
        engine.conf.set("spark.sql.files.minPartitionNum", len(parts))
        return engine.read.parquet(str(tmp_path))

    return make


def hard_rows():
    """One dominant score, ties, both zeros and infinities; empty and one-class partitions."""
    rng = np.random.default_rng(0)
    ill = np.sort(rng.random(3000) < 0.3)
    scores = np.where(rng.random(3000) < 0.5, 0.25, (rng.normal(size=3000) + ill).round(2))
    scores[[1, 2, 2998, 2999]] = [np.inf, -0.0, 0.0, -np.inf]
    table = pa.table({"y": np.where(ill, "ill", "well"), "p.1": scores, "w": rng.random(3000)})
    return table, [range(900), [], range(900, 2990), range(2990, 3000)]


def assert_same(found, whole):
    assert found.auc == pytest.approx(whole.auc, abs=1e-13)
    assert found.average_precision == pytest.approx(whole.average_precision, abs=1e-13)
    ours, theirs = (curve.auc_ci(method="delong") for curve in (found, whole))
    assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high), abs=1e-12)
    assert found.best().threshold == whole.best().threshold
    np.testing.assert_allclose([found.fpr, found.tpr], [whole.fpr, whole.tpr], atol=1e-12)
    assert (found.n_positive, found.n_omitted) == (whole.n_positive, whole.n_omitted)


@pytest.mark.parametrize("weighted", [False, True])
def test_hard_rows(frame_of, weighted):
    table, partitions = hard_rows()
    options = {"pos_label": "ill"} | (
        {"weight_kind": "sampling", "direction": "lower"} if weighted else {}
    )
    weight = "w" if weighted else None
    found = distributed.roc(
        frame_of(table, partitions), truth="y", score="p.1", weight=weight, **options
    )
    assert_same(
        found, rw.roc(table["y"], table["p.1"], sample_weight=weight and table["w"], **options)
    )


@pytest.mark.parametrize("name", ["partition-average", "partition-one-class", "int64-above-2p53"])
def test_edge_cases(frame_of, name):
    labels, scores, _ = edge_case(name)
    partitions = EDGE_CASES[name].get("extra", {}).get("partitions", [[0, 3, 4], [1, 2, 5]])
    found = distributed.roc(
        frame_of(pa.table({"y": labels, "s": scores}), partitions), truth="y", score="s"
    )
    expected = EDGE_CASES[name]["expect"]
    assert (found.auc, found.average_precision) == pytest.approx(tuple(expected.values()))


def test_nulls(frame_of):
    table = pa.table({"y": [0, 1, None, 0, 1, 0, 1], "s": [1, 3, 5, None, np.nan, 4, 6]})
    frame = frame_of(table, [[0, 1, 2], [3, 4], [5, 6]])
    with pytest.raises(rw.InputError, match=r'in 1 of \d rows.*nan_policy="omit".*column \'s\''):
        distributed.roc(frame, truth="y", score="s")
    found = distributed.roc(frame, truth="y", score="s", nan_policy="omit")
    assert_same(found, rw.roc(table["y"], table["s"], nan_policy="omit"))


@pytest.mark.parametrize(
    ("labels", "partitions", "message"),
    [
        ([0, 1, -1, 1], [[0, 1], [2, 3]], r"more than two values: 1 \(2 rows\)"),
        ([1, 1, 1, 1], [[0, 1], [2, 3]], r"only one class: 1 \(4 rows\)"),
        ([0, 1, 0, 1], [[]], "no rows"),
    ],
)
def test_labels_are_checked_across_partitions(frame_of, labels, partitions, message):
    frame = frame_of(pa.table({"y": labels, "s": [1, 2, 3, 4]}), partitions)
    with pytest.raises(rw.InputError, match=message):
        distributed.roc(frame, truth="y", score="s")
    with pytest.raises(rw.InputError, match="score='p' names none of the frame's columns"):
        distributed.roc(frame, truth="y", score="p")


def test_a_paired_test_and_a_gate(frame_of, monkeypatch):
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", 1500)
    table = pa.table(make_table(3000, missing=True))
    frame = frame_of(table, [range(2000), [], range(2000, 3000)])
    options = {"nan_policy": "omit", "direction": {"tied": "lower"}, "weight_kind": "sampling"}
    found = distributed.compare(
        frame, truth="y", scores=["huge", "tied"], weight="share", **options
    )
    whole = rw.compare(
        table["y"], table.select(["huge", "tied"]), sample_weight=table["share"], **options
    )
    assert_close(found.to_dict(), whole.to_dict())
    asked = {
        "truth": "y",
        "baseline": "a",
        "candidate": "b",
        "by": "site",
        "fpr": 0.1,
        "resamples": 40,
    }
    assert_close(
        *(without_row_numbers(rw.gate(each, **asked).to_dict()) for each in (frame, table))
    )


@pytest.mark.parametrize("n_keys", [1, 2, 100])
def test_each_range_has_a_dask_partition_of_its_own(client, n_keys):
    import dask.dataframe as dd

    from rocwise.distributed.on_dask import message_frame, routed

    sent = [[(key, b"%d" % chunk) for key in range(n_keys)] for chunk in range(3)]
    messages = routed(dd.from_map(message_frame, sent, meta=message_frame([])), n_keys)
    held = messages.map_partitions(lambda own: pd.Series([[*own.index]]), meta=(None, object))
    assert held.compute().tolist() == [[key] * 3 for key in range(n_keys)]


def test_a_frame_in_memory_is_refused():
    with pytest.raises(rw.InputError, match=r"use rocwise\.roc"):
        distributed.roc(pd.DataFrame({"y": [0, 1], "s": [1, 2]}), truth="y", score="s")


def test_spark_vectors_get_the_way_out(spark):
    from pyspark.ml.functions import array_to_vector
    from pyspark.sql.functions import array, lit

    frame = spark.range(2).withColumn("probability", array_to_vector(array(lit(0.1), lit(0.9))))
    with pytest.raises(rw.InputError, match="vector_to_array"):
        distributed.roc(frame, truth="id", score="probability")


def test_groups_of_ordered_categories_and_of_times():
    """Only the last partition has a time that is not midnight."""
    table = pd.DataFrame(make_table(300))
    table["size"] = pd.Categorical(np.resize(["small", "big"], 300), ["small", "big"], ordered=True)
    table["when"] = pd.to_datetime(["2024-01-01 00:00"] * 280 + ["2024-01-01 12:00"] * 20)
    frame = pytest.importorskip("dask.dataframe").from_pandas(table, npartitions=3)
    found = distributed.roc_auc_by(frame, truth="y", score="a", by="size")
    assert found.group.tolist() == ["small", "big"]
    segments = rw.gate(frame, truth="y", baseline="a", candidate="b", by=["size", "when"]).segments
    assert [each.name[:3] for each in segments] == ["sma", "sma", "big", "big"]
    assert [each.n_positive + each.n_negative for each in segments] == [140, 10, 140, 10]


def test_dask_without_a_cluster():
    table, _ = hard_rows()
    frame = pytest.importorskip("dask.dataframe").from_pandas(table.to_pandas(), npartitions=3)
    found = distributed.roc(frame, truth="y", score="p.1", pos_label="ill")
    assert_same(found, rw.roc(table["y"], table["p.1"], pos_label="ill"))


def test_the_local_cluster_listens_on_loopback_only(client):
    processes = [psutil.Process(pid) for pid in (os.getpid(), *client.run(os.getpid).values())]
    sockets = [each for process in processes for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_losing_a_worker_changes_nothing(client, tmp_path):
    import dask.dataframe as dd

    def load(folder, rows):
        """In the second pass, once most partitions are sent, end the worker that reads one more."""
        (folder / f"read-{uuid.uuid4()}").touch()
        if len(list(folder.glob("read-*"))) >= 14:
            with contextlib.suppress(FileExistsError):  # Only one of the workers can make it.
                (folder / "lost").touch(exist_ok=False)
                os._exit(1)
        return rows

    table, _ = hard_rows()
    rows = table.to_pandas()
    frame = dd.from_map(partial(load, tmp_path), [rows[i::8] for i in range(8)], meta=rows.head(0))
    found = distributed.roc(frame, truth="y", score="p.1", pos_label="ill")
    assert (tmp_path / "lost").exists()
    assert_same(found, rw.roc(table["y"], table["p.1"], pos_label="ill"))
    client.wait_for_workers(2)


def test_spark_tells_columns_that_differ_only_in_case_apart(spark):
    frame = spark.createDataFrame([(0, 1.0), (1, 2.0), (0, 3.0), (1, 4.0)], ["y", "Y"])
    assert distributed.roc(frame, truth="y", score="Y").auc == 0.75


def test_spark_with_large_arrow_types(spark):
    setting = "spark.sql.execution.arrow.useLargeVarTypes"
    rows = [("well", 1.0), ("ill", 2.0), ("well", 3.0), ("ill", 4.0)]
    spark.conf.set(setting, "true")
    try:
        frame = spark.createDataFrame(rows, ["y", "s"])
        assert distributed.roc(frame, truth="y", score="s", pos_label="ill").auc == 0.75
    finally:
        spark.conf.unset(setting)
