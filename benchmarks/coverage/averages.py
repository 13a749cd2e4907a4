"""The mean AUC within groups, and over labels: coverage, and the paired tests' false alarms."""

import itertools

import numpy as np
from scipy.special import ndtr, ndtri

import rocwise as rw
from benchmarks.coverage.report import print_table, span

_AVERAGES = ("rows", "equal", "positives")


def _pair(rng, noise):
    """Two standard normal errors that are alike."""
    return noise, 0.8 * noise + 0.6 * rng.standard_normal(noise.shape)


def _tally(found, truth):
    interval = found.results["a"].auc_ci()
    return interval.low <= truth <= interval.high, found.pair("a", "b").pvalue < 0.05


def _grouped(groups, size, spread, auc, average, replicates):
    """Groups differ in size, by a lognormal law, and in how well each model ranks within them."""
    rng, rates = np.random.default_rng(groups), []
    shift = ndtri(auc) * np.sqrt(2 + 0.5**2)
    while len(rates) < replicates:
        by = np.arange(groups).repeat(np.ceil(size * rng.lognormal(0, spread, groups)).astype(int))
        y = rng.random(len(by)) < 0.3
        skills = _pair(rng, rng.standard_normal(groups))
        errors = _pair(rng, rng.standard_normal(len(by)))
        a, b = (e + y * (shift + 0.5 * own[by]) for e, own in zip(errors, skills, strict=True))
        rates.append(_tally(rw.compare_grouped(y, {"a": a, "b": b}, by=by, average=average), auc))
    return np.mean(rates, axis=0)


def _multilabel(rows, design, auc, average, replicates):
    """Five labels, of prevalence 5% to 50%, share half of their cause and half of their error."""
    rng, rates = np.random.default_rng(rows), []
    prevalence, shifts = np.geomspace(0.05, 0.5, 5), 2**0.5 * ndtri(auc) + np.linspace(-0.4, 0.4, 5)
    truth = np.average(ndtr(shifts / 2**0.5), weights=prevalence if average == "weighted" else None)
    unit = np.arange(rows) // (5 if design == "clusters" else 1)
    for _ in range(replicates):
        shared = rng.standard_normal((2, rows, 1))[:, unit]
        cause, noise = (rng.standard_normal((2, rows, 5)) + shared) / 2**0.5
        y, more = (cause < ndtri(prevalence)).astype(float), {}
        a, b = (error + y * shifts for error in _pair(rng, noise))
        if design == "clusters":
            more = {"cluster": unit}
        elif design == "sampling weights":
            more = {"sample_weight": rng.lognormal(0, 0.8, rows), "weight_kind": "sampling"}
        elif design == "30% missing":
            y[rng.random(y.shape) < 0.3], more = np.nan, {"nan_policy": "omit"}
        found = rw.compare_multilabel(y, {"a": a, "b": b}, average=average, **more)
        rates.append(_tally(found, truth))
    return np.mean(rates, axis=0)


def _spans(rates):
    return map(span, np.array(rates).T)


def main(replicates=1000):
    cases, table = list(itertools.product((0.7, 0.95), _AVERAGES)), []
    for layout in ((8, 100, 0.3), (30, 8, 0.5), (100, 10, 1.5), (1000, 4, 1.0)):
        table.append([*layout, *_spans([_grouped(*layout, *own, replicates) for own in cases])])
    print_table(["Groups", "Median rows", "SD of log size", "Coverage", "False alarms"], table)
    cases, table = [(0.7, "weighted"), (0.95, "macro")], []
    designs = ("plain", "30% missing", "clusters", "sampling weights")
    for layout in itertools.product((200, 1000), designs):
        table.append([*layout, *_spans([_multilabel(*layout, *own, replicates) for own in cases])])
    print_table(["Rows", "Design", "Coverage", "False alarms"], table)
