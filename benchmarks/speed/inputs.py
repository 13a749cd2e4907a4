"""One AUC through each way in

Here every peer starts from the same containers as we do, and converts them if it must.
"""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import rapidstats
import scors
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.data import labelled_scores
from benchmarks.harness import Case

ROWS = (100, 1_000_000, 10_000_000)
_CONTAINERS = {
    "lists": np.ndarray.tolist,
    "pandas": pd.Series,
    "Polars": pl.Series,
    "Arrow": pa.array,
    "strided arrays": lambda values: np.column_stack([values, values])[:, 1],
}
_TEXT_CONTAINERS = {
    "NumPy": lambda words: np.array(words, str),
    "objects": lambda words: words,
    "a list": np.ndarray.tolist,
    "pandas": pd.Series,
    "pandas categories": lambda words: pd.Series(words, dtype="category"),
    "Polars": lambda words: pl.Series(words.tolist()),
}


def cases(rows):
    labels, scores = labelled_scores(rows)
    for name, wrap in _CONTAINERS.items():
        yield _numbers(name, wrap(labels), wrap(scores))
    if rows <= 1_000_000:  # scikit-learn takes over a minute for each of these at ten million.
        words = np.array(["benign", "malignant"], dtype=object)[labels]
        for name, wrap in _TEXT_CONTAINERS.items():
            yield _text(name, wrap(words), scores)


def _numbers(name, labels, scores):
    peers = {"rapidstats": lambda: rapidstats.metrics.roc_auc(labels, scores)}
    if len(labels) > 100:
        peers["scors"] = lambda: scors.roc_auc(np.asarray(labels), np.asarray(scores))
    if len(labels) <= 1_000_000:
        peers["scikit-learn"] = lambda: roc_auc_score(labels, scores)
    return Case(name, lambda: rw.roc_auc(labels, scores), peers)


def _text(name, words, scores):
    """No other peer takes text."""
    return Case(
        f"text labels in {name}",
        lambda: rw.roc_auc(words, scores, pos_label="malignant"),
        {"scikit-learn": lambda: roc_auc_score(words, scores)},
        30 if len(words) == 1_000_000 else 2,
    )
