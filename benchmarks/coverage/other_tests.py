"""False alarms of the overall test, of bootstrap comparisons and of Venkatraman's tests."""

import itertools

import rocwise as rw
from benchmarks.coverage.comparing import comparisons
from benchmarks.coverage.grid import Scenario
from benchmarks.coverage.pairs import print_alarms, rejections, samples

_CASES = (("binormal", 0.7), ("wide positives", 0.9), ("five grades", 0.8))
_STUDIES = (
    ("rows", (30, 30)), ("rows", (30, 300)), ("clusters", (30, 30)),
    ("independent", (30, 30)), ("independent", (30, 300)),
)  # fmt: skip
_RESAMPLES = 199
_STATISTICS = {
    "Partial AUC": {"statistic": "partial_auc", "fpr": (0, 0.2)},
    "Average precision": {"statistic": "average_precision"},
    "Sensitivity": {"statistic": "sensitivity", "specificity": 0.9},
}


def _rates(population, design, replicates):
    for count in (3, 10):
        found = comparisons([population] * count, design, replicates)
        yield f"Overall, {count} scores", rejections(one.overall for one in found)
    found = enumerate(comparisons([population] * 2, design, replicates))
    tests = (one.venkatraman(0, 1, n_permutations=39, rng=seed) for seed, one in found)
    yield "Venkatraman", rejections(tests)
    for name, where in _STATISTICS.items() if design != "independent" else ():
        drawn = enumerate(samples([population] * 2, design, replicates))
        found = (
            rw.compare(
                labels, scores, **options, **where, method=rw.Bootstrap(_RESAMPLES, rng=seed)
            )
            for seed, (labels, scores, options) in drawn
        )
        yield name, rejections(one.pair(0, 1) for one in found)


def main(replicates=1000):
    rates = {}
    for (design, size), (shape, auc) in itertools.product(_STUDIES, _CASES):
        population = Scenario(shape, auc, *size)
        for name, rate in _rates(population, design, replicates):
            rates[f"{design}, {population.size}", name, f"{shape}, AUC {auc}"] = rate
    print_alarms("False alarms", rates)
