"""The long measurements: Spark's own evaluator beside ours, and Parquet beyond memory on Dask.

    python -m benchmarks.cluster spark --rows 1e7
    python -m benchmarks.cluster dask --rows 2e8

Both read distinct float64 scores from Parquet files, which are written to a temporary folder, and
both clusters listen on loopback only. Answers are checked against the in-memory engine's.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import rocwise as rw
from benchmarks.data import generator
from rocwise import distributed

_ROWS_A_FILE = 2_000_000
_WORKER_BYTES = 2 * 10**9


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.cluster",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("engine", choices=("spark", "dask"))
    parser.add_argument("--rows", type=lambda text: int(float(text)), required=True)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        _write(Path(folder), options.rows)
        _check((_on_spark if options.engine == "spark" else _on_dask)(folder, options.rows), folder)


def _write(folder, rows):
    for number, start in enumerate(range(0, rows, _ROWS_A_FILE)):
        rng, size = generator(number), min(_ROWS_A_FILE, rows - start)
        labels = (rng.random(size, np.float32) < 0.3).astype(np.int8)
        part = pl.DataFrame({"y": labels, "p": rng.normal(size=size) + labels})
        part.write_parquet(folder / f"{number:05}.parquet", compression="snappy")


def _timed(function):
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def _peak_gb():
    """This process's largest resident set so far. Linux counts it in kilobytes."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _on_spark(folder, rows):
    from pyspark.ml.evaluation import BinaryClassificationEvaluator
    from pyspark.sql import SparkSession

    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "4g",
    }
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as spark:
        evaluator = BinaryClassificationEvaluator(rawPredictionCol="p", labelCol="y", numBins=0)
        frame = spark.read.parquet(folder)
        jobs = (lambda given: distributed.roc(given, truth="y", score="p"), evaluator.evaluate)
        for job in jobs:  # Neither pays for starting Python workers or loading classes.
            job(frame.limit(10_000))
        (found, ours), (auc, theirs) = (_timed(lambda job=job: job(frame)) for job in jobs)
    print(f"{rows:,} rows: rocwise {ours:.1f} s, Spark {theirs:.1f} s, {theirs / ours:.1f}x")
    assert abs(auc - found.auc) < 1e-9, (auc, found.auc)
    return found


def _on_dask(folder, rows):
    from rocwise.distributed.parquet import read_rocs
    from rocwise.distributed.session import local_cluster

    with local_cluster(2, _WORKER_BYTES) as cluster, cluster.get_client() as client:
        workers = set(client.run(os.getpid).values())
        address = cluster.scheduler_address
        found, seconds = _timed(
            lambda: read_rocs(folder, truth="y", scores=["p"], scheduler=address)
        )
        peak = max(client.run(_peak_gb).values())
        assert workers == set(client.run(os.getpid).values()), "A worker was restarted."
    print(
        f"{rows:,} rows: {seconds:.1f} s; peak memory {peak:.2f} GB a worker, "
        f"{_peak_gb():.2f} GB in the driver, which holds the scheduler"
    )
    return found.curves["p"]


def _check(found, folder):
    table = pl.read_parquet(folder)
    columns = table["y"].to_numpy(), table["p"].to_numpy()
    del table
    whole = rw.roc(*columns)
    assert found.auc == whole.auc
    assert found.n_scores == len(whole.thresholds)
    assert found.best().threshold == whole.best().threshold
    assert abs(found.average_precision - whole.average_precision) < 1e-12
    assert abs(found.auc_ci().se / whole.auc_ci().se - 1) < 1e-9
    print(f"  as in memory: {found.auc_ci()}, {found.n_scores:,} scores, {len(found.fpr):,} kept")


if __name__ == "__main__":
    main()
