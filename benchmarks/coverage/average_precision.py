"""Coverage of the interval for average precision."""

import numpy as np
from scipy.special import ndtri

from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import DESIGNS, coverage, curves, prevalence, print_spans

SIZES = ((10, 100), (30, 30), (30, 300), (100, 100), (100, 1000))
SHAPES = ("binormal", "wide positives", "narrow positives", "skewed", "heavy tails", "five grades")
_LATENT = ndtri((np.arange(20_000) + 0.5) / 20_000)


def truth(scenario):
    fpr, tpr = scenario.rates(scenario.positive(_LATENT))
    hits = prevalence(scenario) * tpr
    return np.mean(hits / (hits + (1 - prevalence(scenario)) * fpr))


def main(replicates: int = 1500, designs=DESIGNS) -> None:
    for design in designs:
        rates = {}
        for scenario in scenarios(SHAPES, [0.7, 0.9, 0.97], SIZES):
            found = (curve.average_precision_ci() for curve in curves(scenario, design, replicates))
            rates[f"AUC {scenario.auc}", scenario.size, scenario] = coverage(found, truth(scenario))
        print_spans(f"Coverage, {design}", rates)
