"""The C indexes, against pair-by-pair sums and their derivatives."""

import follow_up_oracles as oracle
import numpy as np
import pytest

import rocwise as rw
from rocwise.stats.survival.dominance import dominated


@pytest.mark.parametrize(
    ("rows", "most"),
    [
        (1, 1),
        (2, 2),
        (63, 5),
        (64, 64),
        (65, 65),
        (200, 1),
        (4096, 700),
        (4097, 4097),
        (9000, 5000),
    ],
)
@pytest.mark.parametrize("kind", [bool, float])
def test_dominated_rows_are_counted_at_every_number_of_digits(rows, most, kind):
    rng = np.random.default_rng(rows)
    levels, weights = rng.permutation(rows) % most, rng.integers(0, 3, rows).astype(kind)
    counts, sums = dominated(levels, np.bincount(levels), weights)
    for row in {0, rows - 1, *rng.integers(0, rows, 200)}:
        times = 1 + np.sign(levels[row] - levels[:row])
        assert (counts[row], sums[row]) == (times.sum(), times @ weights[:row])


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize(("method", "until"), [("harrell", None), ("harrell", 4), ("uno", 6)])
def test_it_is_the_definition_with_the_jackknife_s_error(tied, method, until, any_blocks):
    time, status, score, _ = oracle.cohort(2, 20, tied=tied, competing=False)
    how = {"until": until or np.inf, "uno": method == "uno"}
    value, se = oracle.with_error(lambda n: oracle.concordance(time, status, score, n, **how), 20)
    for given, direction in ((score, "higher"), (-score, "lower")):
        found = rw.concordance(time, status, given, method=method, until=until, direction=direction)
        assert (found.value, found.se, found.method) == (*map(pytest.approx, (value, se)), method)


def test_a_long_cohort_with_ties_is_the_definition():
    time, status, score, _ = oracle.cohort(0, 700, competing=False)
    for method in ("harrell", "uno"):
        value = oracle.concordance(time, status, score, np.ones(700), uno=method == "uno")
        assert rw.concordance(time, status, score, method=method).value == pytest.approx(value)


def test_intervals():
    time, status, score, _ = oracle.cohort(0, 60, competing=False)
    wald = rw.concordance(time, status, score, method="uno-wald", confidence_level=0.9)
    assert (wald.high - wald.value, wald.method) == (pytest.approx(1.644854 * wald.se), "uno-wald")
    perfect = rw.concordance(time + (status == 0) / 2, status, -time - (status == 0) / 2)
    assert 0.8 < perfect.low < perfect.value == perfect.high == 1
    assert rw.concordance(time, status, 0 * score).value == 0.5
    assert rw.concordance([1, 2, 3], [1, 0, 0], [2, 1, 3]).reason.code == "one_row"


@pytest.mark.parametrize(
    ("status", "options", "cause"),
    [
        ([0, 0, 1], {}, "no pair to compare"),
        ([1, 1, 0], {"until": 0.5}, "no pair to compare"),
        ([1, 2, 1], {}, "holds 1 and 2"),
        ([1, 2, 0], {}, "means censored with censored="),
        ([1, 0, 0], {"method": "somers"}, "method is 'somers'"),
        ([1, 0, 0], {"until": -1}, "until is -1"),
    ],
)
def test_bad_input_gets_its_cause(status, options, cause):
    with pytest.raises(rw.InputError, match=cause):
        rw.concordance([1, 2, 3], status, [3, 2, 1], **options)
