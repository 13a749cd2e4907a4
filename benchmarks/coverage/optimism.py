"""How much of the optimism of Youden's index, at its best cut-off, the correction removes."""

import numpy as np

from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.report import print_table, span
from benchmarks.coverage.studies import DESIGNS, curves

SIZES = ((20, 20), (50, 50), (200, 200))


def simulate(scenario, design, replicates):
    """The mean optimism, and the share of it that is removed."""
    points = [curve.best().resampled(200) for curve in curves(scenario, design, replicates)]
    fpr, tpr = scenario.rates(np.array([point.threshold for point in points]))
    apparent = np.mean([point.youden for point in points])
    optimism = apparent - np.mean(tpr - fpr)
    return optimism, (apparent - np.mean([p.corrected.youden for p in points])) / optimism


def main(replicates: int = 300, designs=DESIGNS) -> None:
    rows = []
    for design in designs:
        shapes = ["binormal", "wide positives", "skewed"] if design == "rows" else ["binormal"]
        for size in SIZES if design == "rows" else SIZES[:2]:
            cells = scenarios(shapes, [0.5, 0.7, 0.9], [size])
            optimism, removed = np.array([simulate(c, design, replicates) for c in cells]).T
            rows.append([design, cells[0].size, span(optimism), span(removed)])
    print_table(["Design", "Positives + negatives", "Optimism, points", "Removed, %"], rows)
