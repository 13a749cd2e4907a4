"""Paired tests, from raw arrays"""

import itertools

import numpy as np
from MLstatkit import Delong_test

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (200, 10_000, 1_000_000)


def cases(rows):
    for shape, prevalence in (("probabilities", 0.5), ("logits", 0.01), ("heavy ties", 0.5)):
        labels, old = labelled_scores(rows, shape, prevalence=prevalence)
        new = old + 0.1 * generator(1).normal(size=rows)
        scores = {"old": old, "new": new.round(2) if shape == "heavy ties" else new}
        name = f"DeLong, {shape}, {prevalence:.0%} positive"
        yield _case(name, labels, scores, 25 if rows >= 1_000_000 else 2)
    yield Case(
        "Our default test, the same rows",
        lambda: rw.compare(labels, scores).pair(*scores).pvalue,
        target=None,
    )
    if rows <= 10_000:
        labels, first = labelled_scores(rows)
        noise = 0.1 * generator(1).normal(size=(8, rows))
        yield _case("DeLong, all pairs of 8 scores", labels, dict(enumerate(first + noise)), 2)
        many = dict(enumerate(first + 0.1 * generator(2).normal(size=(1000, rows))))
        yield Case(
            "Our default test, all pairs of 1,000 scores",
            lambda: rw.compare(labels, many).pairs.pvalue,
            target=None,
        )


def _case(name, labels, scores, target):
    def theirs():
        pairs = itertools.combinations(scores.values(), 2)
        return [
            abs(Delong_test(labels, *pair, return_ci=False, return_auc=False)[0]) for pair in pairs
        ]

    def ours():
        comparison = rw.compare(labels, scores, method="delong")
        return np.abs(
            comparison.pair(*scores).statistic if len(scores) == 2 else comparison.pairs.statistic
        )

    return Case(name, ours, {"MLstatkit": theirs}, target, tolerance=1e-6)
