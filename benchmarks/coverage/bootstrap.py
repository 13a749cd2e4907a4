"""The three bootstrap intervals, on the AUC."""

import rocwise as rw
from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import coverage, curves, print_spans

_SHAPES = ("binormal", "wide positives", "five grades")
_SIZES = ((30, 30), (30, 300), (100, 100))
_RESAMPLES = 400


def _bootstraps(scenario, design, replicates):
    studies, rates = list(curves(scenario, design, replicates)), {}
    for name in ("percentile", "bca", "expanded-bca") if design == "rows" else ("expanded-bca",):
        methods = (rw.Bootstrap(_RESAMPLES, rng=seed, method=name) for seed in range(replicates))
        found = [study.auc_ci(method=next(methods)) for study in studies]
        rates[f"{name}, {design}"] = coverage(found, scenario.auc)
    return rates


def main(replicates=400):
    rates = {
        (f"{name}, {scenario.size}", f"AUC {scenario.auc}", scenario): rate
        for design, sizes in (("rows", _SIZES), ("weights", _SIZES[:1]), ("clusters", _SIZES[:1]))
        for scenario in scenarios(_SHAPES, (0.7, 0.9, 0.97), sizes)
        for name, rate in _bootstraps(scenario, design, replicates).items()
    }
    print_spans("AUC: method, design and size", dict(sorted(rates.items(), key=lambda r: r[0][0])))
