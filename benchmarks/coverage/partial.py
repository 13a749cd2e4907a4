"""The partial AUC's default interval."""

import numpy as np

from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import coverage, curves, print_spans

_SHAPES = ("binormal", "wide positives", "skewed", "five grades")
_SIZES = ((30, 30), (30, 300), (300, 30), (300, 300))
_RANGES = {"FPR 0 to 0.2": {"fpr": (0, 0.2)}, "TPR 0.9 to 1": {"tpr": (0.9, 1)}}
_MIDDLES = (np.arange(4000) + 0.5) / 4000


def partial_area(scenario, fpr=None, tpr=None):
    """The true partial AUC."""
    if fpr:
        return np.mean(scenario.tpr(fpr[0] + (fpr[1] - fpr[0]) * _MIDDLES)) * (fpr[1] - fpr[0])
    return np.mean(np.clip(scenario.tpr(_MIDDLES), *tpr) - tpr[0])


def _rates(scenario, design, replicates):
    studies = list(curves(scenario, design, replicates))
    return {
        name: coverage(
            [one.partial_auc_ci(**where) for one in studies], partial_area(scenario, **where)
        )
        for name, where in _RANGES.items()
    }


def main(replicates=1500):
    rates = {
        (f"{design}, {scenario.size}", name, scenario): rate
        for design, sizes in (("rows", _SIZES), ("weights", _SIZES[:1]), ("clusters", _SIZES[:1]))
        for scenario in scenarios(_SHAPES, (0.7, 0.9), sizes)
        for name, rate in _rates(scenario, design, replicates).items()
    }
    print_spans("Design and size", rates, (0.92, 1))
