"""Coverage of each interval of an operating point, at a threshold fixed beforehand."""

from collections import defaultdict

import numpy as np
from scipy.optimize import brentq

from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import DESIGNS, coverage, curves, prevalence, print_spans
from rocwise.stats.cutoffs.choice import equal_error_interval

SIZES = ((30, 30), (30, 300), (100, 100))
STATED = 0.05


def truths(tpr, fpr, share):
    return {
        "ppv": share * tpr / (share * tpr + (1 - share) * fpr),
        "npv": (1 - share) * (1 - fpr) / (1 - share * tpr - (1 - share) * fpr),
        "accuracy": share * tpr + (1 - share) * (1 - fpr),
    }


def simulate(scenario, design, replicates):
    """At the threshold that lies halfway between the classes' medians."""
    threshold = float(scenario.positive(np.array(0.0)) + scenario.negative(np.array(0.0))) / 2
    fpr, tpr = scenario.rates(threshold)
    studies = list(curves(scenario, design, replicates))
    points = [curve.at(threshold) for curve in studies]
    true = {
        "sensitivity": tpr,
        "specificity": 1 - fpr,
        **truths(tpr, fpr, prevalence(scenario)),
        "lr_positive": tpr / fpr,
        "lr_negative": (1 - tpr) / (1 - fpr),
        "odds_ratio": tpr * (1 - fpr) / (fpr * (1 - tpr)),
    }
    for name, value in true.items():
        yield name, coverage((getattr(point, name) for point in points), value)
    points = [point.at_prevalence(STATED) for point in points]
    for name, value in truths(tpr, fpr, STATED).items():
        yield f"{name} at 5%", coverage((getattr(point, name) for point in points), value)
    equal = brentq(lambda rate: 1 - float(scenario.tpr(np.array(rate))) - rate, 1e-6, 0.5)
    yield "equal error rate", coverage((equal_error_interval(c, 0.95) for c in studies), equal)


def main(replicates: int = 2000, designs=DESIGNS) -> None:
    for design in designs:
        rates = defaultdict(float)
        for scenario in scenarios(["binormal", "wide positives"], [0.7, 0.9, 0.97], SIZES):
            for name, rate in simulate(scenario, design, replicates):
                rates[name, scenario.size, scenario] = rate
        print_spans(f"Coverage, {design}", rates)
