"""Variances from the full matrix of pairs, written straight from their definitions."""

import numpy as np

DESIGNS = ("rows", "frequency", "sampling", "clusters", "weighted clusters")


def study(design, rows=60, seed=0):
    """Labels, two correlated scores (the second one tied), and the design's keyword arguments."""
    rng = np.random.default_rng(seed)
    labels = np.arange(rows) % 5 < 2
    first = rng.normal(size=rows) + labels
    second = np.round(first + rng.normal(size=rows))
    options = {}
    if design == "frequency":
        options = {"sample_weight": rng.integers(1, 5, rows), "weight_kind": "frequency"}
    if design in ("sampling", "weighted clusters"):
        options = {"sample_weight": rng.lognormal(size=rows), "weight_kind": "sampling"}
    if "clusters" in design:
        options["cluster"] = rng.integers(rows // 3, size=rows)
    return labels, first, second, options


def subset(options, rows):
    return {key: value if isinstance(value, str) else value[rows] for key, value in options.items()}


def centred_placements(labels, scores, weights=None):
    """The AUC, and each row's placement less the AUC."""
    weights = np.ones(len(labels)) if weights is None else weights
    won = (np.sign(scores[labels][:, None] - scores[~labels]) + 1) / 2
    terms = np.empty(len(labels))
    terms[labels] = np.average(won, axis=1, weights=weights[~labels])
    terms[~labels] = np.average(won, axis=0, weights=weights[labels])
    auc = np.average(terms[labels], weights=weights[labels])
    return auc, terms - auc


def variance(classes, terms, sample_weight=None, weight_kind=None, cluster=None):
    """Obuchowski's variance, for any number of classes. Without clusters each row is one."""
    if weight_kind == "frequency" and cluster is None:
        return variance(classes.repeat(sample_weight), terms.repeat(sample_weight))
    weights = np.ones(len(terms)) if sample_weight is None else sample_weight
    cluster = np.arange(len(terms)) if cluster is None else cluster
    names, total, sums = np.unique(cluster), 0.0, []
    for label in np.unique(classes):
        own = classes == label
        shares = own * weights / weights[own].sum()
        sums.append(np.array([np.sum((shares * terms)[cluster == name]) for name in names]))
        holding = len(np.unique(cluster[own]))
        total += holding / (holding - 1) * sums[-1] @ sums[-1]
    shared = sum(a @ b for a in sums for b in sums if a is not b)
    return total + len(names) / (len(names) - 1) * shared
