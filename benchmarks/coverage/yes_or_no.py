"""Coverage and false alarms of `compare_tests`, for two correlated yes-or-no tests."""

import itertools

import numpy as np
from scipy.special import ndtri

import rocwise as rw
from benchmarks.coverage.grid import Scenario
from benchmarks.coverage.operating_point import truths
from benchmarks.coverage.pairs import print_alarms, rejections, samples
from benchmarks.coverage.studies import DESIGNS, coverage, prevalence, print_spans

SIZES = ((30, 30), (30, 300), (200, 200))
# Each test's TPR and FPR. Any measure in which the two agree is a true null.
CASES = (
    ((0.8, 0.2), (0.8, 0.2)),
    ((0.95, 0.05), (0.95, 0.05)),
    ((0.51, 0.1), (0.83, 0.1)),
    ((0.9, 0.1), (0.27, 0.03)),  # Equal PPVs from very unequal numbers of calls.
    ((0.97, 0.7), (0.91, 0.1)),  # Equal NPVs, likewise.
)


def _measures(tpr, fpr, share):
    found = {"sensitivity": tpr, "specificity": 1 - fpr, **truths(tpr, fpr, share)}
    return {name: found[name] for name in ("sensitivity", "specificity", "ppv", "npv")}


def simulate(case, size, design, replicates, method="auto"):
    """Each measure's differences, and the true one."""
    noise, found = Scenario("binormal", 0.5, *size), []
    for labels, latent, options in samples([noise] * 2, design, replicates):
        calls = (latent[at] > -ndtri(np.where(labels, *rates)) for at, rates in enumerate(case))
        found.append(rw.compare_tests(labels, *calls, **options, method=method))
    first, second = (_measures(*rates, prevalence(noise)) for rates in case)
    return {name: ([getattr(f, name) for f in found], first[name] - second[name]) for name in first}


def main(replicates=2000):
    covered, alarms = {}, {}
    for design, size, case in itertools.product(DESIGNS, SIZES, CASES):
        row = f"{design}, {size[0]} + {size[1]}"
        for name, (found, truth) in simulate(case, size, design, replicates).items():
            covered[row, name, case] = coverage(found, truth)
            if abs(truth) < 1e-12:
                alarms[row, name, case] = rejections(found)
    print_spans("Coverage of the difference", covered, (0.92, 1))
    print_alarms("False alarms", alarms)
    published = {
        (f"rows, {size[0]} + {size[1]}", method, name): rejections(
            simulate(case, size, "rows", replicates, method)[name][0]
        )
        for size, method in itertools.product(SIZES[:2], ("kosinski", "leisenring"))
        for name, case in (("ppv", CASES[3]), ("npv", CASES[4]))
    }
    print_alarms("False alarms of one test alone", published, most=1)
