"""Intervals by group (with few or uneven clusters), over folds and over classes."""

import numpy as np
from scipy.special import ndtr

import rocwise as rw
from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import coverage, print_spans

_SHAPES = ("binormal", "wide positives", "five grades")
_AUCS = (0.7, 0.9, 0.97)
_FOLDS = 5


def _clustered_groups(scenario, uneven, replicates):
    """Each replicate is a group, with a cluster of about five rows for each of the scenario's."""
    rng, units = scenario.rng(), replicates * len(scenario.labels)
    sizes = np.ceil(rng.lognormal(1, 1, units)).astype(int) if uneven else np.full(units, 5)
    cluster = np.arange(units).repeat(sizes)
    latent = (rng.standard_normal(units)[cluster] + rng.standard_normal(len(cluster))) / np.sqrt(2)
    group, unit = np.divmod(cluster, len(scenario.labels))
    labels = scenario.labels[unit]
    scores = np.where(labels, scenario.positive(latent), scenario.negative(latent))
    table = rw.roc_auc_by(labels, scores, by=group, cluster=cluster)
    return np.mean((table.low <= scenario.auc) & (scenario.auc <= table.high))


def _folds(scenario, replicates):
    folds = np.arange(len(scenario.labels)) % _FOLDS
    found = (rw.roc_auc_cv(scenario.labels, one, folds=folds) for one in scenario.draw(replicates))
    return coverage([one.auc_ci() for one in found], scenario.auc)


def _classes(sizes, shifts, scheme, average, replicates):
    """Column c is shifted by shifts[c] for class c, and by half of that for the class after it."""
    rng, count, mix = np.random.default_rng(sizes), len(sizes), np.divide(sizes, sum(sizes))
    means = np.diag(shifts) + np.roll(np.diag(shifts), 1, axis=0) / 2
    others = 1 - np.eye(count)
    aucs = ndtr((np.array(shifts)[:, None] - means.T) / np.sqrt(2)) * others
    by_class = (
        aucs @ mix / (1 - mix) if scheme == "ovr" else (aucs + aucs.T).sum(1) / (2 * count - 2)
    )
    found = []
    for _ in range(replicates):
        labels = rng.choice(count, sum(sizes), p=mix)
        scores = means[labels] + rng.standard_normal((len(labels), count))
        found.append(rw.roc_auc_multiclass(labels, scores, scheme=scheme, average=average).auc_ci())
    return coverage(found, np.average(by_class, weights=mix if average == "weighted" else None))


def main(replicates=500):
    rates = {}
    for uneven in (False, True):
        for one in scenarios(_SHAPES, _AUCS, ((10, 10), (30, 30), (30, 150))):
            row = f"{'Uneven' if uneven else 'Equal'} clusters, {one.size}"
            rates[row, f"AUC {one.auc}", one] = _clustered_groups(one, uneven, replicates)
    for one in scenarios(_SHAPES, _AUCS, ((30, 30), (30, 300), (200, 200))):
        rates[f"{_FOLDS} folds, {one.size}", f"AUC {one.auc}", one] = _folds(one, replicates)
    print_spans("Design and size", rates)
    rates = {
        (", ".join(map(str, sizes)), f"{scheme}, {average}", f"shift {shift}"): _classes(
            sizes, shift * np.linspace(0.7, 1.3, len(sizes)), scheme, average, replicates
        )
        for sizes in ((30, 30, 30), (30, 100, 300), (30,) * 6)
        for scheme, average in (("ovo", "macro"), ("ovr", "macro"), ("ovr", "weighted"))
        for shift in (1.0, 2.5, 4.0)
    }
    print_spans("Expected rows in each class", rates)
