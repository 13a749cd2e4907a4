"""Two AUCs: false alarms, the difference's coverage, power, and false passes of non-inferiority."""

import itertools

import numpy as np

import rocwise as rw
from benchmarks.coverage.grid import Scenario
from benchmarks.coverage.pairs import print_alarms, rejections, samples
from benchmarks.coverage.studies import coverage, print_spans

_SHAPES = (("binormal", "binormal"), ("binormal", "wide positives"), ("five grades", "skewed"))
_AUCS = ((0.7, 0.7), (0.9, 0.9), (0.97, 0.97), (0.8, 0.85), (0.95, 0.99))
_POWER_AUCS = ((0.7, 0.8), (0.8, 0.9), (0.85, 0.9))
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


def _studies(pairs_of_aucs, replicates):
    for (design, size), shapes, aucs in itertools.product(_STUDIES, _SHAPES, pairs_of_aucs):
        populations = [Scenario(*one, *size) for one in zip(shapes, aucs, strict=True)]
        found = list(comparisons(populations, design, replicates))
        yield f"{design}, {populations[0].size}", " vs ".join(shapes), aucs, found


def _by_method(found):
    return {
        "Default": [one.pair(0, 1) for one in found],
        "DeLong": [one.delong.pair(0, 1) for one in found],
    }


def main(replicates=2000):
    alarms, covered, passes, lost = {}, {}, {}, {}
    for row, case, (a, b), found in _studies(_AUCS, replicates):
        for name, tests in _by_method(found).items():
            if a == b:
                alarms[row, f"{name}, AUC {a}", case] = rejections(tests)
            else:
                covered[row, f"{name}, {a} vs {b}", case] = coverage(tests, a - b)
        if a != b:
            tests = [one.non_inferiority(0, 1, margin=b - a) for one in found]
            passes[row, f"{a} vs {b}", case] = np.mean([test.non_inferior for test in tests])
    print_alarms("False alarms", alarms)
    print_spans("Coverage of the difference", covered, (0.92, 1))
    print_alarms("False passes (nominal 2.5%)", passes, 0.04)
    for row, case, (a, b), found in _studies(_POWER_AUCS, replicates // 2):
        ours, delongs = map(rejections, _by_method(found).values())
        lost[row, f"{a} vs {b}", case] = delongs - ours
    print_alarms("Power lost to DeLong's test", lost, 0.05)
