"""Pointwise intervals for the TPR at a given FPR."""

import numpy as np

import rocwise as rw
from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import print_spans

_RATES = np.array([0.05, 0.1, 0.2, 0.5])
_SHAPES = ("binormal", "wide positives", "skewed", "five grades")
_SIZES = ((30, 30), (30, 300), (300, 30), (100, 100), (1000, 1000))


def simulate(scenario, replicates):
    """The coverage at each of the rates."""
    truth, labels = scenario.tpr(_RATES), scenario.labels
    tables = (rw.roc(labels, scores).pointwise(_RATES) for scores in scenario.draw(replicates))
    return np.mean([(table.low <= truth) & (truth <= table.high) for table in tables], axis=0)


def main(replicates=1500):
    rates = {
        (scenario.size, f"FPR {fpr}", scenario): rate
        for scenario in scenarios(_SHAPES, (0.7, 0.9), _SIZES)
        for fpr, rate in zip(_RATES, simulate(scenario, replicates), strict=True)
    }
    print_spans("Positives + negatives", rates)
