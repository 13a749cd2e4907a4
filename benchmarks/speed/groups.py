"""An AUC for each group of about 100 rows, and for 8 classes

Our groups come with intervals and counts; the Polars rank sum gives the AUC alone.
"""

import polars as pl
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (1_000, 10_000, 100_000, 1_000_000)
_CLASSES = 8


def cases(rows):
    for shape, count in (("probabilities", 100), ("heavy ties", 100), ("logits", rows // 10)):
        groups = generator(1).integers(rows // count, size=rows)
        name = "groups of 100 rows" if count == 100 else "10 groups"
        yield _groups(f"{name}, {shape}", *labelled_scores(rows, shape), groups)
    labels = generator(2).integers(_CLASSES, size=rows)
    logits = generator(3).normal(size=(rows, _CLASSES)) + (labels[:, None] == range(_CLASSES))
    yield _classes("ovo", labels, softmax(logits, axis=1), 10)
    yield _classes("ovr", labels, softmax(logits, axis=1), 2)


def _groups(name, labels, scores, groups):
    frame = pl.DataFrame({"y": labels, "s": scores, "g": groups})
    m = pl.col("y").sum()
    auc = ((pl.col("s").rank() * pl.col("y")).sum() - m * (m + 1) / 2) / (m * (pl.len() - m))
    peers = {"Polars rank sum": lambda: frame.group_by("g").agg(auc=auc).sort("g")["auc"]}
    return Case(name, lambda: rw.roc_auc_by(labels, scores, by=groups).auc, peers, 1.5)


def _classes(scheme, labels, scores, target):
    return Case(
        f"{_CLASSES} classes, {scheme}",
        lambda: rw.roc_auc_multiclass(labels, scores, scheme=scheme).auc,
        {"scikit-learn": lambda: roc_auc_score(labels, scores, multi_class=scheme)},
        target,
    )
