"""The AUC interval, the band and pointwise intervals under sampling weights and clusters."""

import numpy as np

import rocwise as rw
from benchmarks.coverage.band import holds, rates_to_check
from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.pairs import print_alarms
from benchmarks.coverage.studies import coverage, curves, print_spans
from rocwise.engine.placements import auc_variance
from rocwise.stats.auc.interval import auc_limits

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


def widening(scenario, spread, replicates):
    """The AUC interval's mean width over that without the tilt, when weights tell nothing."""
    rng, widths = np.random.default_rng(1), []
    for scores in scenario.draw(replicates):
        weights = rng.lognormal(0, spread, len(scores))
        curve = rw.roc(scenario.labels, scores, sample_weight=weights, weight_kind="sampling")
        variance = auc_variance(curve.tally)
        level = variance._replace(positive_tilt=1.0, negative_tilt=1.0)
        widths.append([np.ptp(auc_limits(curve.auc, each)) for each in (variance, level)])
    return np.divide(*np.mean(widths, axis=0)) - 1


def main(replicates=1600):
    rates = {
        (f"{design}, {scenario.size}", statistic, scenario): rate
        for design in ("weights", "steep weights", "clusters")
        for scenario in scenarios(_SHAPES, (0.5, 0.7, 0.8, 0.97), _SIZES)
        for statistic, rate in simulate(scenario, design, replicates).items()
    }
    print_spans("Design, and rows or clusters", rates, (0.92, 1))
    wider = {
        (scenario.size, f"AUC {scenario.auc}", spread): widening(scenario, spread, replicates // 2)
        for scenario in scenarios(["binormal"], (0.7, 0.9, 0.97), _SIZES)
        for spread in (0.5, 1.0)
    }
    print_alarms("Width added under random weights", wider, 0.15)
