"""The test of one AUC, and two yes-or-no tests, from raw arrays"""

import numpy as np
from scipy.stats import mannwhitneyu
from statsmodels.stats.contingency_tables import mcnemar

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (200, 10_000, 1_000_000)


def cases(rows):
    labels, scores = labelled_scores(rows)
    is_positive = labels == 1
    yield Case(
        "Mann and Whitney's test",
        lambda: rw.roc(labels, scores).auc_test(method="mann-whitney").pvalue,
        {"SciPy": lambda: mannwhitneyu(scores[is_positive], scores[~is_positive]).pvalue},
    )
    old = scores > np.median(scores)
    new = scores + 0.1 * generator(1).normal(size=rows) > np.median(scores)

    def ours():
        found = rw.compare_tests(labels, old, new)
        return np.array([found.sensitivity.pvalue, found.specificity.pvalue])

    def theirs():
        tables = (
            np.bincount(2 * old[own] + new[own], minlength=4) for own in (is_positive, ~is_positive)
        )
        return np.array([mcnemar(table.reshape(2, 2)).pvalue for table in tables])

    # statsmodels gives two of our four tests, and none of the intervals.
    yield Case("Two yes-or-no tests", ours, {"statsmodels": theirs})
