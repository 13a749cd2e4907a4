"""A rate's bootstrap under sampling weights, where rows far from the target share a cell."""

import numpy as np
import pytest

import rocwise as rw


def tpr_at(fpr, positives, negatives, of_positives, of_negatives):
    order = np.argsort(-negatives)
    passed = of_negatives[order].cumsum()
    first_refused = negatives[order][passed > fpr * passed[-1]][0]
    return of_positives[positives > first_refused].sum() / of_positives.sum()


@pytest.mark.parametrize("n_weights", [2, 1000])
def test_its_spread_is_that_of_drawing_the_rows_one_by_one(n_weights):
    rng, m, n = np.random.default_rng(0), 3000, 6000
    y = np.arange(m + n) < m
    weights = rng.choice(np.geomspace(0.5, 20.5, n_weights), m + n)
    old = 1.5 * y + rng.normal(size=m + n) + weights / 20
    new = old + 0.5 * y + rng.normal(size=m + n)

    def gain(counts):
        drawn = counts * weights
        rates = [tpr_at(0.05, each[y], each[~y], drawn[y], drawn[~y]) for each in (new, old)]
        return rates[0] - rates[1]

    found = rw.compare(
        y, {"new": new, "old": old}, statistic="tpr", fpr=0.05, sample_weight=weights,
        weight_kind="sampling", method=rw.Bootstrap(1000, method="percentile"),
    ).pair("new", "old")  # fmt: skip
    draws = (np.append(rng.integers(m, size=m), rng.integers(m, m + n, n)) for _ in range(600))
    gains = [gain(np.bincount(rows, minlength=m + n)) for rows in draws]
    assert found.value == pytest.approx(gain(1))
    assert found.se == pytest.approx(np.std(gains), rel=0.1)
    limits = np.quantile(gains, [0.025, 0.975])
    assert [found.low, found.high] == pytest.approx(limits, abs=0.4 * found.se)
