"""The interval of a covariate-adjusted AUC, by regression and by strata."""

import numpy as np
from scipy.special import ndtr, ndtri

import rocwise as rw
from benchmarks.coverage.report import print_table, span
from benchmarks.coverage.studies import coverage

_SIZES = ((15, 30), (30, 100), (100, 40), (150, 150))
_AUCS = (0.5, 0.75, 0.92)
# How many numeric covariates there are, and how far the positives' lie from the negatives'.
_NUMERIC = {"one covariate": (1, 0.5), "four covariates": (4, 0.3), "poor overlap": (1, 2.0)}


def study(rng, kind, auc, m, n):
    y = np.arange(m + n) < m
    score = rng.standard_normal(m + n) + y * ndtri(auc) * np.sqrt(2)
    if kind in _NUMERIC:
        count, gap = _NUMERIC[kind]
        columns = rng.standard_normal((count, m + n)) + gap * y
        return rw.roc_adjusted(
            y, score + columns.sum(axis=0), dict(enumerate(columns)), n_resamples=200, rng=rng
        )
    count = 3 if kind == "three strata" else n // 3
    stratum = np.where(
        y, (count * ndtr(rng.normal(0.5, 1, m + n))).astype(int), np.arange(m + n) % count
    )
    return rw.roc_adjusted(y, score + stratum, {"centre": stratum.astype(str)})


def main(replicates=500):
    rng, rows = np.random.default_rng(0), []
    for kind in (*_NUMERIC, "three strata", "three negatives a stratum"):
        rates = [
            [
                coverage([study(rng, kind, auc, *size).auc_ci() for _ in range(replicates)], auc)
                for auc in _AUCS
            ]
            for size in _SIZES
        ]
        rows.append([kind, *map(span, rates)])
    print_table(["Covariates", *(f"{m} + {n}" for m, n in _SIZES)], rows)
