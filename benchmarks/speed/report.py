"""Writing the interactive report, as a whole process

There is no peer: the yardstick is the same command without `--report`. The report is to take
under three times as long, so the yardstick's ratio should be above 0.33.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (1_000, 1_000_000)
IN_PROCESS = False


def cases(rows):
    labels, scores = labelled_scores(rows)
    noisier = {f"score{n}": scores + generator(n).normal(size=rows) * n / 10 for n in range(1, 6)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.parquet")
        pl.DataFrame({"label": labels, **noisier}).write_parquet(path)
        yield _case("one score", path, list(noisier)[:1])
        yield _case("five scores", path, list(noisier))


def _case(name, path, scores):
    command = [Path(sys.executable).with_name("rocwise"), path, "--truth=label"]
    command += [f"--score={score}" for score in scores]
    environment = {key: v for key, v in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}

    def run(*more):
        subprocess.run([*command, *more], env=environment, check=True, capture_output=True)

    report = f"--report={path.with_suffix('.html')}"
    return Case(name, lambda: run(report), yardsticks={"without the report": run})
