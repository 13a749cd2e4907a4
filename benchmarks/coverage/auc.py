"""The AUC's intervals: coverage over the whole grid, and width beside DeLong's."""

import numpy as np

import rocwise as rw
from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.report import print_misses, print_rates, print_table, span
from rocwise.engine.variance import Variance
from rocwise.stats.auc.interval import auc_limits

METHODS = ("logit-wilson", "logit", "delong")
_LARGE = ((5000, 5000), (5000, 50_000), (50_000, 5000))


def simulate(scenario, replicates):
    """By method: the coverage, and the mean width as a multiple of DeLong's unclipped one."""
    scores = scenario.draw(replicates)
    study = np.arange(replicates).repeat(scores.shape[1])
    table = rw.roc_auc_by(np.tile(scenario.labels, replicates), scores.ravel(), by=study)
    variance = Variance(table.se**2, 0.0, 0.0, scenario.n_positive, scenario.n_negative, np.inf)
    results = {}
    for method in METHODS:
        low, high = auc_limits(table.auc, variance, 0.95, method)
        covered = (low <= scenario.auc) & (scenario.auc <= high)
        results[method] = covered.mean(), (high - low).mean() / (2 * 1.959964 * table.se.mean())
    return results


def meets(scenario, rate):
    if min(scenario.n_positive, scenario.n_negative) < 30:
        return rate >= 0.92
    return rate >= 0.93 and (rate <= 0.97 or scenario.auc > 0.95)


def main(replicates=3000):
    cells = {scenario: simulate(scenario, replicates) for scenario in scenarios()}
    rates = {method: {s: cell[method][0] for s, cell in cells.items()} for method in METHODS}
    print_rates("Coverage of the default 95% interval, over the shapes", rates["logit-wilson"])
    print_misses(rates["logit-wilson"], meets)
    large = [simulate(scenario, 5) for scenario in scenarios(sizes=_LARGE)]
    print_table(
        ["Method", "Coverage", "Cells under 92%", "Width / DeLong's, from 5,000 a class"],
        [
            [
                method,
                span(list(rates[method].values())),
                sum(rate < 0.92 for rate in rates[method].values()),
                f"at most {max(cell[method][1] for cell in large):.3f}",
            ]
            for method in METHODS
        ],
    )
