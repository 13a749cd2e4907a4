"""An Accumulator fed 1,000 rows at a time, beside keeping the batches and calling a peer once"""

import numpy as np
import polars as pl
import rapidstats
import scors
from sklearn.metrics import roc_auc_score

import rocwise as rw
from benchmarks.data import labelled_scores
from benchmarks.harness import Case

ROWS = (10_000, 1_000_000, 10_000_000)
_BATCH = 1_000
_PEERS = {
    "scikit-learn": roc_auc_score,
    "scors": scors.roc_auc,
    "rapidstats": lambda y, s: rapidstats.metrics.roc_auc(pl.Series(y), pl.Series(s)),
}


def cases(rows):
    yield _case("distinct scores", rows, "probabilities")
    yield _case("heavy ties", rows, "heavy ties")
    yield _case("distinct scores, max_scores=100_000", rows, "probabilities", max_scores=100_000)


def _case(name, rows, shape, **options):
    labels, scores = labelled_scores(rows, shape)
    cuts = range(_BATCH, rows, _BATCH)
    batches = list(zip(np.split(labels == 1, cuts), np.split(scores, cuts), strict=True))

    def ours():
        stream = rw.Accumulator(**options)
        for batch in batches:
            stream.update(*batch)
        return stream.roc().auc

    def kept(function):
        copies = [(y.copy(), s.copy()) for y, s in batches]
        return function(*map(np.concatenate, zip(*copies, strict=True)))

    peers = {peer: lambda function=function: kept(function) for peer, function in _PEERS.items()}
    # No peer has a bounded mode, so there the peers only check the answer.
    return Case(name, ours, peers, None if options else 2, 1e-4 if options else 1e-9)
