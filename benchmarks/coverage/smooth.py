"""The interval for the smooth curve's area, where the binormal model holds."""

import numpy as np

import rocwise as rw
from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.report import print_misses, print_rates
from benchmarks.coverage.studies import coverage

_SHAPES = ("binormal", "wide positives")
_SIZES = ((30, 30), (30, 300), (300, 300))


def simulate(scenario, replicates):
    """The coverage of the intervals that exist, and the share of samples with no fit."""
    labels = scenario.labels
    fits = [rw.roc(labels, scores).smooth() for scores in scenario.draw(replicates)]
    unfitted = np.mean([fit.reason is not None for fit in fits])
    return coverage([fit.auc_ci() for fit in fits], scenario.auc), unfitted


def main(replicates=1000):
    cells = {s: simulate(s, replicates) for s in scenarios(_SHAPES, (0.5, 0.8, 0.9, 0.97), _SIZES)}
    rates = {scenario: rate for scenario, (rate, _) in cells.items()}
    print_rates("Coverage of the 95% interval for the binormal AUC", rates)
    print_misses(rates, lambda cell, rate: rate >= 0.93 and (rate <= 0.97 or cell.auc > 0.95))
    print(f"\nAt most {max(unfitted for _, unfitted in cells.values()):.1%} of a cell had no fit.")
