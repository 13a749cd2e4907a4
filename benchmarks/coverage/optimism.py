"""At Youden's cut-off: how much optimism the correction removes, and how the intervals cover."""

import numpy as np

from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.report import print_table, span
from benchmarks.coverage.studies import DESIGNS, coverage, curves, print_spans

SIZES = ((20, 20), (50, 50), (200, 200))


def simulate(scenario, design, replicates):
    """The mean optimism, and the share of it that is removed."""
    points = [curve.best().resampled(200) for curve in curves(scenario, design, replicates)]
    fpr, tpr = scenario.rates(np.array([point.threshold for point in points]))
    apparent = np.mean([point.youden for point in points])
    optimism = apparent - np.mean(tpr - fpr)
    return optimism, (apparent - np.mean([p.corrected.youden for p in points])) / optimism


def print_coverage(replicates):
    """The truth is the population's rate at the study's own cut-off."""
    rates = {}
    for cell in scenarios(["binormal", "wide positives"], [0.6, 0.75, 0.9], (*SIZES, (30, 300))):
        points = [curve.best() for curve in curves(cell, "rows", replicates)]
        fpr, tpr = cell.rates(np.array([point.threshold for point in points]))
        for rate, truth in (("sensitivity", tpr), ("specificity", 1 - fpr)):
            rates[cell.size, rate, cell] = coverage((getattr(p, rate) for p in points), truth)
    print_spans("Positives + negatives", rates)


def main(replicates: int = 300, designs=DESIGNS) -> None:
    rows = []
    for design in designs:
        shapes = ["binormal", "wide positives", "skewed"] if design == "rows" else ["binormal"]
        for size in SIZES if design == "rows" else SIZES[:2]:
            cells = scenarios(shapes, [0.5, 0.7, 0.9], [size])
            optimism, removed = np.array([simulate(c, design, replicates) for c in cells]).T
            rows.append([design, cells[0].size, span(optimism), span(removed)])
    print_table(["Design", "Positives + negatives", "Optimism, points", "Removed, %"], rows)
    print_coverage(10 * replicates)
