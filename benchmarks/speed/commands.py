"""The other commands and outputs, as whole processes

There is no peer: the yardstick is the plain command on the same file and scores. A report is to
take under three times as long, so its yardstick's ratio should be above 0.33.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case, with_bytecode

ROWS = (100, 10_000, 1_000_000)
IN_PROCESS = False
_INCONCLUSIVE = 3


def cases(rows):
    labels, scores = labelled_scores(rows)
    noisier = {f"s{n}": scores + generator(n).normal(size=rows) * n / 10 for n in range(1, 6)}
    rng = generator(6)
    keys = {
        "segment": rng.integers(20, size=rows),
        "user": rng.integers(rows // 5, size=rows),
        "day": np.datetime64("2025-01-01") + rng.integers(365, size=rows),
        "age": rng.normal(60, 10, rows),
        "months": rng.exponential(12 / scores),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.parquet")
        pl.DataFrame({"label": labels, **keys, **noisier}).write_parquet(path)
        data = [path, "--truth=label"]
        one, two, five = ([*data, *(f"--score={s}" for s in list(noisier)[:n])] for n in (1, 2, 5))
        report = f"--report={folder}/out.html"
        gate = ["gate", *data, "--baseline=s2", "--candidate=s1"]
        jobs = {
            "list the columns": ([path], one),
            "report, one score": ([*one, report], one),
            "report, five scores": ([*five, report], five),
            "figure": ([*one, f"--plot={folder}/out.png"], one),
            "blog snippet": ([*one, "--embed"], one),
            "20 groups": ([*one, "--by=segment"], one),
            "Word file, two scores": ([*two, f"--report={folder}/out.docx"], two),
            "weeks": ([*one, "--by=day", "--every=1w"], one),
            "weak slices": ([*one, "--slices=segment", "--slices=age"], one),
            "AUC within users": ([*two, "--within=user"], two),
            "clusters": ([*two, "--cluster=user"], two),
            "validation cohort": ([*two, "--validate=segment>=10"], two),
            "follow-up": ([*two, "--time=months", "--horizon=12"], two),
            "panel": ([*two, "--combine"], two),
            "covariate": ([*one, "--adjust=age"], one),
            "explain": (["explain", *one], one),
            "gate on the AUC": (gate, two),
            "gate on the TPR at 1% FPR": ([*gate, "--fpr=0.01"], two),
            "gate by segment": ([*gate, "--by=segment"], two),
        }
        for name, (arguments, plain) in jobs.items():
            yield Case(name, command(arguments), yardsticks={"the plain command": command(plain)})


def command(arguments):
    words = [Path(sys.executable).with_name("rocwise"), *arguments]
    environment = with_bytecode()

    def run():
        done = subprocess.run(words, env=environment, capture_output=True)
        if done.returncode != _INCONCLUSIVE:
            done.check_returncode()

    return run
