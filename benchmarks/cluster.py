"""The long measurements: Spark's own evaluator beside ours, and Parquet beyond memory on Dask.

    python -m benchmarks.cluster spark --rows 1e7
    python -m benchmarks.cluster dask --rows 2e8
    python -m benchmarks.cluster paired --rows 2e8
    python -m benchmarks.cluster break-even --rows 2e7

`paired` is DeLong's test of two scores on Dask; `break-even` times the command with either engine.
All read distinct float64 scores from Parquet files, which are written to a temporary folder, and
the clusters listen on loopback only. Answers are checked in memory, which takes 70 bytes a row.
"""

import argparse
import json
import os
import resource
import subprocess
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
    jobs = {"spark": _on_spark, "dask": _on_dask, "paired": _paired, "break-even": _break_even}
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--rows", type=lambda text: int(float(text)), required=True)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        _write(Path(folder), options.rows, options.job not in ("spark", "dask"))
        jobs[options.job](folder, options.rows)


def _write(folder, rows, has_rival):
    for number, start in enumerate(range(0, rows, _ROWS_A_FILE)):
        rng, size = generator(number), min(_ROWS_A_FILE, rows - start)
        labels = (rng.random(size, np.float32) < 0.3).astype(np.int8)
        part = {"y": labels, "p": rng.normal(size=size) + labels}
        if has_rival:
            part["q"] = part["p"] + rng.normal(size=size) / 50
        pl.DataFrame(part).write_parquet(folder / f"{number:05}.parquet", compression="snappy")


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
    _check(found.thinned, folder)


def _study(folder, rows, scores):
    from rocwise.distributed.session import local_cluster

    with local_cluster(2, _WORKER_BYTES) as cluster, cluster.get_client() as client:
        workers = set(client.run(os.getpid).values())
        options = {"engine": "dask", "scheduler": cluster.scheduler_address}
        found, seconds = _timed(lambda: rw.analyze(folder, truth="y", scores=scores, **options))
        peak = max(client.run(_peak_gb).values())
        assert workers == set(client.run(os.getpid).values()), "A worker was restarted."
    print(
        f"{rows:,} rows: {seconds:.1f} s; peak memory {peak:.2f} GB a worker, "
        f"{_peak_gb():.2f} GB in the driver, which holds the scheduler",
        flush=True,
    )
    return found


def _on_dask(folder, rows):
    _check(_study(folder, rows, ["p"])["p"].curve, folder)


def _column(folder, name):
    return pl.read_parquet(folder, columns=[name])[name].to_numpy()


def _check(found, folder):
    whole = rw.roc(_column(folder, "y"), _column(folder, "p"))
    assert found.auc == whole.auc
    assert found.tally.n_scores == len(whole.thresholds)
    assert found.best().threshold == whole.best().threshold
    assert abs(found.average_precision - whole.average_precision) < 1e-12
    assert abs(found.auc_ci().se / whole.auc_ci().se - 1) < 1e-9
    print(f"  as in memory: {found.auc_ci()}, {len(found.fpr):,} points kept")


def _paired(folder, rows):
    found = _study(folder, rows, ["p", "q"]).comparison.delong.pair("p", "q")
    is_positive = _column(folder, "y") == 1
    first, second = (_placements(_column(folder, name), is_positive) for name in "pq")
    gaps = [np.subtract(a, b, out=a) for a, b in zip(first, second, strict=True)]
    se = sum(own.var(ddof=1) / len(own) for own in gaps) ** 0.5
    assert abs(found.value - gaps[0].mean()) < 1e-12, (found.value, gaps[0].mean())
    assert abs(found.se / se - 1) < 1e-9, (found.se, se)
    print(f"  as by plain NumPy: difference {found.value:.6g}, standard error {found.se:.6g}")


def _placements(scores, is_positive):
    """Each class's, in the order of its rows. This needs far less memory than `rw.compare`."""
    classes, found = (scores[is_positive], -scores[~is_positive]), []
    for own, other in (classes, classes[::-1]):
        order, rivals, placed = own.argsort(), np.sort(-other), np.empty(len(own))
        ordered = own[order]
        placed[order] = rivals.searchsorted(ordered, "left") + rivals.searchsorted(ordered, "right")
        found.append(np.divide(placed, 2 * len(rivals), out=placed))
    return found


def _break_even(folder, rows):
    for scores in (["p"], ["p", "q"]):
        line = [folder, "--truth=y", *(f"--score={name}" for name in scores), "--json"]
        (ours, peak), seconds = _timed(lambda line=line: _command(*line))
        (theirs, _), on_dask = _timed(lambda line=line: _command(*line, "--engine=dask"))
        assert ours["scores"][0]["auc"]["value"] == theirs["scores"][0]["auc"]["value"]
        print(
            f"{rows:,} rows, {len(scores)} score(s): in memory {seconds:.1f} s and {peak:.2f} GB, "
            f"or {1e9 * peak / rows:.0f} bytes a row; on Dask {on_dask:.1f} s"
        )


def _command(*words):
    """Its JSON, and its peak memory in GB."""
    with subprocess.Popen([sys.executable, "-m", "rocwise", *words], stdout=subprocess.PIPE) as run:
        record = json.load(run.stdout)
        return record, os.wait4(run.pid, 0)[2].ru_maxrss / 1e6


if __name__ == "__main__":
    main()
