"""The AUC interval, the band and pointwise intervals under sampling weights and clusters."""

import numpy as np

from benchmarks.coverage.band import holds, rates_to_check
from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import coverage, curves, print_spans

_SHAPES = ("binormal", "wide positives", "five grades")
_SIZES = ((30, 30), (30, 300), (200, 200))
_POINT = np.array([0.2])


def simulate(scenario, design, replicates):
    """The AUC's coverage; then the band's and a pointwise interval's, on a quarter as many."""
    studies = list(curves(scenario, design, replicates))
    fpr, some = rates_to_check(150), studies[: max(replicates // 4, 1)]
    truth, height = scenario.tpr(fpr), scenario.tpr(_POINT)
    points = [study.pointwise(_POINT) for study in some]
    return {
        "AUC": coverage([study.auc_ci() for study in studies], scenario.auc),
        "Band": np.mean([holds(study.band(), fpr, truth) for study in some]),
        "TPR at FPR 0.2": np.mean(
            [(point.low <= height) & (height <= point.high) for point in points]
        ),
    }


def main(replicates=1600):
    rates = {
        (f"{design}, {scenario.size}", statistic, scenario): rate
        for design in ("weights", "clusters")
        for scenario in scenarios(_SHAPES, (0.5, 0.8, 0.97), _SIZES)
        for statistic, rate in simulate(scenario, design, replicates).items()
    }
    print_spans("Design, and rows or clusters", rates)
