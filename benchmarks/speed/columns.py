"""An AUC for each of 1,000 score columns"""

import numpy as np
import scors

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (100, 10_000)
_COLUMNS = 1000


def cases(rows):
    labels, scores = labelled_scores(rows)
    matrix = scores + generator(1).normal(size=(_COLUMNS, rows))
    flags, by_name = labels.astype(bool), dict(enumerate(matrix))
    peers = {"scors": lambda: [scors.roc_auc(flags, column) for column in matrix]}
    yardsticks = {"np.sort": lambda: np.sort(matrix)}
    yield Case(
        "a loop over roc_auc",
        lambda: [rw.roc_auc(flags, column) for column in matrix],
        peers,
        yardsticks=yardsticks,
    )
    yield Case(
        "compare, which also keeps the placements for every pair",
        lambda: list(rw.compare(labels, by_name).values.values()),
        yardsticks=yardsticks,
    )
