"""The areas of probabilities against scors, the fastest peer, which checks nothing

It is quick enough to run at many sizes: see `--draw`.
"""

from functools import partial

import numpy as np
import scors

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case
from rocwise.sklearn import average_precision_score, roc_auc_score

ROWS = (100, 3_000, 100_000, 10_000_000)
_TARGET_ROWS = (3_000, 30_000, 300_000, 1_000_000, 10_000_000)
_TARGETS = {
    "AUC": (2, 4, 4, 7, 15),
    "Average precision": (2, 4, 4, 6, 12),
    "Weighted AUC": (1, 2, 2, 3, 6),
}


def target(job, rows):
    """The ratio wanted, on straight lines between the stated sizes; None below them."""
    if rows < _TARGET_ROWS[0]:
        return None
    return float(np.exp(np.interp(np.log(rows), np.log(_TARGET_ROWS), np.log(_TARGETS[job]))))


def cases(rows):
    labels, scores = labelled_scores(rows)
    flags, weights = labels.astype(bool), generator(1).uniform(0.5, 2, rows)
    for job, ours, drop_in, peer, weight in (
        ("AUC", rw.roc_auc, roc_auc_score, scors.roc_auc, None),
        (
            "Average precision",
            rw.average_precision,
            average_precision_score,
            scors.average_precision,
            None,
        ),
        ("Weighted AUC", rw.roc_auc, roc_auc_score, scors.roc_auc, weights),
    ):
        peers = {"scors": partial(peer, flags, scores, weight)}
        for name, function in ((job, ours), (f"{job}, rocwise.sklearn", drop_in)):
            call = partial(function, labels, scores, sample_weight=weight)
            yield Case(name, call, peers, target(job, rows))
