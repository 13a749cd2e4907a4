"""Panels: the corrected AUC's bias, its interval and the others, and the test of added value.

The truth is what the fitted model itself does on a large fresh sample.
"""

import zlib
from typing import NamedTuple

import numpy as np

import rocwise as rw
from benchmarks.coverage.report import print_table

_FRESH = 10_000


class Cell(NamedTuple):
    """The first `useful` markers are shifted in the positives. The base is the first marker."""

    shape: str
    markers: int
    useful: int
    shift: float
    m: int
    n: int

    def __str__(self):
        signal = f"{self.useful} shifted by {self.shift}" if self.useful else "noise"
        return f"{self.markers} {self.shape}, {signal}, {self.m} + {self.n}"

    def rng(self):
        return np.random.default_rng(zlib.crc32(str(self).encode()))

    def draw(self, rng, m, n):
        y = np.arange(m + n) < m
        x = rng.standard_normal((self.markers, m + n))
        x[: self.useful] += self.shift * y
        x = {"normal": x, "skewed": np.exp(x), "yes-or-no": 1.0 * (x > 0.5)}[self.shape]
        return y, {f"x{at}": column for at, column in enumerate(x)}


CELLS = (
    Cell("normal", 8, 0, 0, 30, 50),
    Cell("normal", 2, 0, 0, 15, 60),
    Cell("normal", 3, 3, 0.3, 30, 50),
    Cell("normal", 4, 1, 1.0, 15, 60),
    Cell("normal", 8, 3, 0.6, 30, 50),
    Cell("normal", 5, 5, 0.6, 15, 15),
    Cell("normal", 3, 3, 1.5, 20, 40),
    Cell("normal", 5, 2, 0.8, 100, 200),
    Cell("skewed", 4, 2, 0.9, 25, 100),
    Cell("yes-or-no", 4, 2, 0.9, 30, 70),
)
NULLS = (
    Cell("normal", 2, 1, 1.0, 15, 60),
    Cell("normal", 5, 1, 1.0, 15, 30),
    Cell("skewed", 4, 0, 0, 20, 60),
    Cell("normal", 2, 1, 1.0, 60, 60),
    Cell("normal", 8, 1, 1.0, 120, 120),
    Cell("skewed", 4, 0, 0, 60, 120),
)


def holds(found, truth):
    return found.low - 1e-9 <= truth <= found.high + 1e-9


def simulate(cell, replicates):
    rng, rows = cell.rng(), []
    fresh_y, fresh = cell.draw(rng, _FRESH, _FRESH)
    for number in range(replicates):
        y, columns = cell.draw(rng, cell.m, cell.n)
        panel = rw.combine(y, columns, rng=rng)
        harrell = rw.combine(y, columns, method="harrell", n_resamples=100, rng=rng)
        risk = panel.predict(fresh)
        truth = rw.roc_auc(fresh_y, risk)
        row = [truth, panel.apparent_auc, panel.auc, harrell.auc]
        row += [holds(each.auc_ci(), truth) for each in (panel, harrell)]
        rest = [np.nan] * 3
        if number % 2:
            quick = rw.combine(y, columns, base="x0", n_resamples=50, rng=rng)
            alone = rw.roc_auc(
                fresh_y, rw.combine(y, {"x0": columns["x0"]}, n_resamples=20).predict(fresh)
            )
            point = quick.accuracy(lambda curve: curve.best())
            called = point.apparent.predict(risk)
            rest = [
                holds(quick.added_value.gain, truth - alone),
                holds(point.sensitivity, called[fresh_y].mean()),
                holds(point.specificity, 1 - called[~fresh_y].mean()),
            ]
        rows.append(row + rest)
    means = np.nanmean(np.array(rows, float), axis=0)
    return [cell, *(f"{x:.3f}" for x in means[:4]), *(f"{100 * x:.1f}" for x in means[4:])]


def false_alarms(cell, replicates):
    """Of the test of added value, and of χ² alone; and the coverage of an odds ratio of 1."""
    rng, rows = cell.rng(), []
    for _ in range(replicates):
        panel = rw.combine(*cell.draw(rng, cell.m, cell.n), base="x0", n_resamples=20, rng=rng)
        test, table = panel.added_value, panel.coefficients
        rows.append(
            [test.pvalue <= 0.05, test.chi2_pvalue <= 0.05, table.low[-1] <= 1 <= table.high[-1]]
        )
    test = "bootstrap" if test.n_resamples else "χ²"
    return [cell, test, *(f"{100 * x:.1f}" for x in np.mean(rows, axis=0))]


def main(replicates=400):
    means = ["True AUC", "Apparent", "Corrected", "Harrell's"]
    covered = ["AUC, %", "Harrell's, %", "Gain, %", "Sensitivity, %", "Specificity, %"]
    print_table(["Markers and rows", *means, *covered], (simulate(c, replicates) for c in CELLS))
    header = ["Markers and rows", "Test", "False alarms, %", "Those of χ², %", "Odds ratio, %"]
    print_table(header, (false_alarms(cell, 2 * replicates) for cell in NULLS))
