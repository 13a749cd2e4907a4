"""A forked child works, or says at once why it cannot."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")

SCRIPT = """
import multiprocessing, sys
import rocwise as rw

TABLE = {{"y": [0, 1, 0, 1], "s": [1, 2, 3, 4]}}

def study():
    return rw.analyze(TABLE, truth="y", scores="s")

def job():
    {child}

{parent}
with multiprocessing.get_context("fork").Pool(1) as pool:
    try:
        print(pool.apply_async(job).get(60))
    except RuntimeError as error:
        print(error)
"""


def forked(parent, child, folder):
    command = [sys.executable, "-c", SCRIPT.format(parent=parent, child=child)]
    return subprocess.run(command, capture_output=True, text=True, check=True, cwd=folder).stdout


@pytest.mark.parametrize(
    ("parent", "child"),
    [
        ("done = study()", "done.save('table.csv')"),
        ("study()", "rw.analyze('rows.parquet', truth='y', scores='s', engine='dask')"),
        ("study()", "study()"),
        ("import polars as pl; pl.read_csv(b'a\\n1').group_by('a').len()", "study()"),
    ],
)
def test_what_would_hang_fails_with_the_remedy(parent, child, tmp_path):
    assert 'get_context("spawn")' in forked(parent, child, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("parent", "child"),
    [
        ("import polars", "study().save('table.csv'); return study()['s'].auc.value"),
        ("study()", "return rw.roc(TABLE['y'], TABLE['s']).auc_ci().value"),
    ],
)
def test_everything_else_works(parent, child, tmp_path):
    assert forked(parent, child, tmp_path) == "0.75\n"
