"""The simultaneous band: coverage of the whole true curve, and area beside rocci's."""

import warnings
from collections import defaultdict

import numpy as np

import rocwise as rw
from benchmarks.coverage.grid import Scenario, scenarios
from benchmarks.coverage.report import print_misses, print_rates, print_table

_LEVELS = (0.5, 0.8, 0.95, 0.99)
_DIAGONAL_SIZES = ((10, 10), (30, 30), (30, 3000), (300, 300), (3000, 3000))
_AREA_SAMPLES = 3


def rates_to_check(count):
    """Rates inside (0, 1), crowded towards both ends."""
    return np.sin(np.linspace(0, np.pi / 2, count + 2)[1:-1]) ** 2


def holds(band, fpr, truth):
    low, high = band.at(fpr)
    return np.all((low <= truth + 1e-9) & (truth - 1e-9 <= high))


def simulate(scenario, replicates, level=0.95, points=150):
    fpr, labels = rates_to_check(points), scenario.labels
    truth = scenario.tpr(fpr)
    bands = (rw.roc(labels, scores).band(level) for scores in scenario.draw(replicates))
    return np.mean([holds(band, fpr, truth) for band in bands])


def staircase(rows, replicates, steps=10):
    """Coverage when the positives lie only in gaps between the negatives: the worst curve found."""
    rng, fpr, labels = np.random.default_rng(rows), rates_to_check(400), np.arange(2 * rows) < rows
    truth = (np.floor(fpr * steps) + 1) / (steps + 1)
    positives = rng.integers(0, steps + 1, (replicates, rows)) / steps
    samples = np.hstack([positives, rng.random((replicates, rows))])
    return np.mean([holds(rw.roc(labels, scores).band(), fpr, truth) for scores in samples])


def areas(scenario):
    """Our mean area and rocci's, on the same samples."""
    import rocci

    fpr, found = (np.arange(1000) + 0.5) / 1000, []
    for scores in scenario.draw(_AREA_SAMPLES):
        low, high = rw.roc(scenario.labels, scores).band().at(fpr)
        with warnings.catch_warnings(action="ignore"):
            theirs = rocci.roc_band(scenario.labels, scores, random_state=0, n_threads=1).at(fpr)
        found.append([np.mean(high - low), np.mean(theirs[-1] - theirs[0])])
    return np.mean(found, axis=0)


def main(replicates=500):
    rates = {scenario: simulate(scenario, replicates) for scenario in scenarios()}
    print_rates("Coverage of the whole curve by the 95% band, over the shapes", rates)
    print_misses(rates, lambda _, rate: rate >= 0.94)

    by_size = defaultdict(list)
    for scenario in rates:
        by_size[scenario.size].append(areas(scenario))
    by_size["Whole grid"] = np.concatenate(list(by_size.values()))
    print_table(
        ["Positives + negatives", "Mean area", "rocci's"],
        [[size, *(f"{a:.3f}" for a in np.mean(found, axis=0))] for size, found in by_size.items()],
    )

    diagonals = [Scenario("binormal", 0.5, *size) for size in _DIAGONAL_SIZES]
    print_table(
        ["The diagonal, at 1,000 rates", *(f"{level:.0%} band" for level in _LEVELS)],
        [
            [cell.size, *(f"{100 * simulate(cell, 2 * replicates, p, 1000):.1f}" for p in _LEVELS)]
            for cell in diagonals
        ],
    )
    print_table(
        ["A true curve of ten stairs", "95% band"],
        [[f"{n} + {n}", f"{100 * staircase(n, 4 * replicates):.1f}"] for n in (30, 100, 400)],
    )
