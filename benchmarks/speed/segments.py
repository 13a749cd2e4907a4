"""Rates in 20 groups, and what each type of key costs

Our rates come with counts and intervals; fairlearn gives the four rates alone. The keys are timed
against the same groups as integers, and should cost at most twice as much.
"""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
from fairlearn import metrics
from sklearn.metrics import precision_score

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (1_000, 1_000_000)
_GROUPS = 20
_RATES = {
    "tpr": metrics.true_positive_rate,
    "fpr": metrics.false_positive_rate,
    "ppv": precision_score,
    "alert_rate": metrics.selection_rate,
}


def cases(rows):
    labels, scores = labelled_scores(rows, "probabilities")
    codes = generator(1).integers(_GROUPS, size=rows)
    text = np.array([f"country {n:02}" for n in range(_GROUPS)])[codes]
    for name, key in (("integers", codes), ("text", pd.Series(text))):
        yield _rates(f"rates in {_GROUPS} groups, {name}", labels, scores, key)
    days = pd.Series(np.datetime64("2025-01-06", "us") + codes.astype("m8[W]"))
    bins = pd.qcut(pd.Series(generator(2).random(rows)), _GROUPS).cat.categories
    keys = {
        "pandas zoned dates": days.dt.tz_localize("Asia/Tokyo"),
        "Polars zoned dates": pl.Series(days).dt.replace_time_zone("Asia/Tokyo"),
        "pandas periods": days.dt.to_period("W"),
        "qcut bins": pd.Series(pd.Categorical.from_codes(codes, bins, ordered=True)),
        "pandas text": pd.Series(text),
        "Polars text": pl.Series(text),
        "NumPy text": text,
        "Python strings": pd.Series(text, dtype=object),
    }
    jobs = {
        "AUCs": lambda key: rw.roc_auc_by(labels, scores, by=key).auc,
        "rates": lambda key: rw.operating_point_by(labels, scores, 0.5, by=key).fpr,
    }
    for job, function in jobs.items():
        for name, key in keys.items():
            plain = {"integer keys": partial(function, codes)}
            yield Case(f"{job} by {name}", partial(function, key), plain, 0.5)


def _rates(name, labels, scores, key):
    def ours():
        table = rw.operating_point_by(labels, scores, 0.5, by=key)
        return np.column_stack([table[rate] for rate in _RATES])

    def theirs():
        given = {"y_true": labels, "y_pred": scores >= 0.5, "sensitive_features": key}
        return metrics.MetricFrame(metrics=_RATES, **given).by_group.to_numpy()

    return Case(name, ours, {"fairlearn MetricFrame": theirs}, 100)
