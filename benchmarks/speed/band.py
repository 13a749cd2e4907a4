"""The simultaneous band, from raw arrays to its limits at 200 rates

The bands come from different methods, so the answers are their mean heights and agree only roughly.
"""

import warnings

import numpy as np
import rocci

import rocwise as rw
from benchmarks.data import labelled_scores
from benchmarks.harness import Case

ROWS = (100, 10_000, 100_000, 10_000_000)
_MOST_FOR_ROCCI = 100_000
_RATES = np.linspace(0, 1, 200)


def cases(rows):
    for shape, prevalence in (("probabilities", 0.5), ("probabilities", 0.01), ("heavy ties", 0.5)):
        data = labelled_scores(rows, shape, prevalence=prevalence)
        yield _case(f"band, {shape}, {prevalence:.0%} positive", *data)


def _case(name, labels, scores):
    def ours():
        low, high = rw.roc(labels, scores).band().at(_RATES)
        return np.mean(high - low)

    def theirs():
        with warnings.catch_warnings(action="ignore"):
            low, _, high = rocci.roc_band(labels, scores, random_state=0).at(_RATES)
        return np.mean(high - low)

    peers = {"rocci": theirs} if len(labels) <= _MOST_FOR_ROCCI else {}
    yardsticks = {
        "the curve alone": lambda: rw.roc(labels, scores),
        "the smooth curve": lambda: rw.roc(labels, scores).smooth(),
    }
    return Case(name, ours, peers, tolerance=0.25, yardsticks=yardsticks)
