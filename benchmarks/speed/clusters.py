"""A study with clusters, from a Parquet file to its text

There is no peer: the yardstick is the same study without them. A cluster has five rows on average.
Ten million rows are to take under 2.85 s and 1,250 MB.
"""

import tempfile
from functools import partial
from pathlib import Path

import polars as pl

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (1_000_000, 10_000_000)


def cases(rows):
    with tempfile.TemporaryDirectory() as folder:
        _table(rows).write_parquet(path := Path(folder, "scores.parquet"))
        for name, scores in (("one score", ["old"]), ("two scores, compared", ["old", "new"])):
            plain = partial(_study, path, scores)
            yield Case(name, partial(plain, cluster="user"), yardsticks={"no clusters": plain})


def _table(rows):
    labels, old = labelled_scores(rows)
    new, user = old + generator(1).normal(size=rows), generator(2).integers(rows // 5, size=rows)
    return pl.DataFrame({"y": labels, "old": old, "new": new, "user": user})


def _study(path, scores, **design):
    return len(rw.analyze(path, truth="y", scores=scores, **design).to_text())
