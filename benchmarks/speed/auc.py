"""One AUC, validation included

Each peer gets its input ready in the form that it is fastest on. We get int64 labels.
"""

import itertools

import numpy as np
import polars as pl
import polars_ds
import rapidstats
import scors
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.data import labelled_scores
from benchmarks.harness import Case
from benchmarks.speed.areas import target

ROWS = (100, 10_000, 1_000_000, 10_000_000)


def cases(rows):
    for shape, dtype, prevalence in itertools.product(
        ("probabilities", "logits"), ("float64", "float32"), (0.5, 0.01)
    ):
        data = labelled_scores(rows, shape, prevalence=prevalence, dtype=dtype)
        name = f"{shape}, {dtype}, {prevalence:.0%} positive"
        yield _case(name, *data, target("AUC", rows) or 2)
    for shape in (
        "heavy ties",
        "integers",
        "sorted",
        "reversed",
        "constant",
        "crowded",
        "wide range",
    ):
        yield _case(shape, *labelled_scores(rows, shape), 2)


def _case(name, labels, scores, aim):
    flags = labels.astype(bool)
    floats = scores if scores.dtype.kind == "f" else scores.astype(float)
    frame = pl.DataFrame({"y": flags, "s": floats})
    peers = {
        "scikit-learn": lambda: roc_auc_score(labels, scores),
        "scors": lambda: scors.roc_auc(flags, floats),
        "rapidstats": lambda: rapidstats.metrics.roc_auc(frame["y"], frame["s"]),
        "polars-ds": lambda: frame.select(polars_ds.query_roc_auc("y", "s")).item(),
    }
    yardsticks = {"np.sort": lambda: np.sort(scores)}
    if len(labels) <= 100:
        # scors checks nothing, which is most of the work at this size.
        yardsticks["scors"] = peers.pop("scors")
    return Case(name, lambda: rw.roc_auc(labels, scores), peers, aim, yardsticks=yardsticks)
