"""The mean AUC within groups, and over 10 labels

Our grouped AUC comes with its interval; the Polars rank sum gives the mean alone.
"""

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (1_000, 1_000_000)
_LABELS = 10


def cases(rows):
    for shape, size in (("probabilities", 10), ("probabilities", 100), ("heavy ties", 100)):
        users = generator(1).integers(rows // size, size=rows)
        yield _grouped(f"groups of {size} rows, {shape}", *labelled_scores(rows, shape), users)
    labels = (generator(2).random((rows, _LABELS)) < np.geomspace(0.01, 0.5, _LABELS)).astype(int)
    scores = 1 / (1 + np.exp(-generator(3).normal(size=labels.shape) - labels))
    peers = {"scikit-learn": lambda: roc_auc_score(labels, scores)}
    yield Case(f"{_LABELS} labels", lambda: rw.roc_auc_multilabel(labels, scores).auc, peers, 20)
    yield Case(
        f"{_LABELS} labels, with the mean's interval",
        lambda: rw.roc_auc_multilabel(labels, scores).auc_ci().value,
        peers,
    )


def _grouped(name, labels, scores, users):
    frame = pl.DataFrame({"y": labels, "s": scores, "user": users})
    m, n = pl.col("y").sum().cast(pl.Float64), pl.len()
    auc = ((pl.col("s").rank() * pl.col("y")).sum() - m * (m + 1) / 2) / (m * (n - m))

    def theirs():
        each = frame.group_by("user").agg(auc=auc, n=n).filter(pl.col("auc").is_finite())
        return each.select((pl.col("auc") * pl.col("n")).sum() / pl.col("n").sum()).item()

    def ours():
        return rw.grouped_auc(labels, scores, by=users).auc_ci().value

    return Case(name, ours, {"Polars rank sum": theirs})
