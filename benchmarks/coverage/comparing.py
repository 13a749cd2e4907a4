"""Two AUCs: false alarms, the difference's coverage, and false passes of non-inferiority."""

import itertools

import numpy as np

import rocwise as rw
from benchmarks.coverage.grid import Scenario
from benchmarks.coverage.pairs import print_alarms, samples
from benchmarks.coverage.studies import coverage, print_spans

_SHAPES = (("binormal", "binormal"), ("binormal", "wide positives"), ("five grades", "skewed"))
_AUCS = ((0.7, 0.7), (0.9, 0.9), (0.97, 0.97), (0.8, 0.85), (0.95, 0.99))
_STUDIES = (
    ("rows", (30, 30)), ("rows", (30, 300)), ("rows", (200, 200)),
    ("weights", (30, 30)), ("clusters", (30, 30)),
    ("independent", (30, 30)), ("independent", (30, 300)),
)  # fmt: skip


def comparisons(populations, design, replicates):
    if design != "independent":
        for labels, scores, options in samples(populations, design, replicates):
            yield rw.compare(labels, scores, **options)
        return
    rng, labels = populations[0].rng(), populations[0].labels
    for _ in range(replicates):
        curves = [rw.roc(labels, p.scores(rng.standard_normal(len(labels)))) for p in populations]
        yield rw.compare_independent(dict(enumerate(curves)))


def _rates(populations, design, replicates):
    """For each method: how often the interval misses the truth, and how often it lies above it."""
    found, truth = (
        list(comparisons(populations, design, replicates)),
        populations[0].auc - populations[1].auc,
    )
    by_method = {
        "DeLong": [one.pair(0, 1) for one in found],
        "MOVER": [one.non_inferiority(0, 1, margin=-truth) for one in found],
    }
    return {
        name: (1 - coverage(tests, truth), np.mean([test.low > truth for test in tests]))
        for name, tests in by_method.items()
    }


def main(replicates=500):
    alarms, covered, passes = {}, {}, {}
    for (design, size), shapes, aucs in itertools.product(_STUDIES, _SHAPES, _AUCS):
        populations = [Scenario(*one, *size) for one in zip(shapes, aucs, strict=True)]
        row, case = f"{design}, {populations[0].size}", " vs ".join(shapes)
        for name, (missed, above) in _rates(populations, design, replicates).items():
            if aucs[0] == aucs[1]:
                alarms[row, f"{name}, AUC {aucs[0]}", case] = missed
            else:
                key = row, f"{name}, {aucs[0]} vs {aucs[1]}", case
                covered[key], passes[key] = 1 - missed, above
    print_alarms("False alarms", alarms)
    print_spans("Coverage of the difference", covered)
    print_alarms("False passes (nominal 2.5%)", passes, 0.04)
