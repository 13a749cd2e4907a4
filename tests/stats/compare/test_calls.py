"""Two yes-or-no tests on the same rows, against SciPy, R and the tests' definitions."""

import io
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import rocwise as rw

MEASURES = ("sensitivity", "specificity", "ppv", "npv")
# Each class's rows that both tests call positive, a only, b only, and neither.
Y, A, B = np.array([[1, 1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 0] * 2, [1, 0] * 4])
AMPLE = [473, 29, 81, 25, 22, 46, 44, 151]
tables = st.lists(st.integers(0, 30), min_size=8, max_size=8).filter(
    lambda cells: sum(cells[:4]) and sum(cells[4:])
)


def rows(cells):
    return [np.repeat(column, cells) for column in (Y, A, B)]


def numbers(found):
    gaps = (getattr(found, name) for name in MEASURES)
    return np.array([[gap.value, gap.low, gap.high, gap.se, gap.pvalue] for gap in gaps])


@given(tables)
def test_rates_are_differenced_and_tested_exactly(cells):
    y, a, b = rows(cells)
    found = rw.compare_tests(y, a, b)
    for gap, label in ((found.sensitivity, 1), (found.specificity, 0)):
        first, second = a[y == label] == label, b[y == label] == label
        assert gap.value == pytest.approx(first.mean() - second.mean())
        won, split = int((first & ~second).sum()), int((first != second).sum())
        assert gap.pvalue == pytest.approx(stats.binomtest(won, split).pvalue if split else 1)
        assert -1 <= gap.low <= gap.value + 1e-12 <= gap.high + 2e-12 <= 1 + 2e-12
    assert (*found.positives, *found.negatives) == tuple(cells)


@pytest.mark.parametrize("cells", [(1, 1, 7, 12), (18, 9, 0, 14), (59, 6, 16, 80), (5, 0, 0, 9)])
def test_tangos_limits_are_where_the_score_test_just_rejects(cells):
    _, b, c, _ = cells
    n, gap = sum(cells), rw.compare_tests(*rows([*cells, 1, 1, 1, 1])).sensitivity

    def score(delta):
        def misfit(only_b):
            shares = [only_b + delta, only_b, 1 - 2 * only_b - delta]
            return -stats.multinomial.logpmf([b, c, n - b - c], n, shares)

        ends = max(-delta, 0), (1 - delta) / 2
        only_b = optimize.minimize_scalar(misfit, bounds=ends, options={"xatol": 1e-10}).x
        return (b - c - n * delta) / math.sqrt(n * (2 * only_b + delta * (1 - delta)))

    assert [score(gap.low), score(gap.high)] == pytest.approx([1.959964, -1.959964], abs=1e-4)


def stacked(cells, call):
    """A record for each call of this kind: its patient, its test, and whether it was right."""
    y, a, b = rows(cells)
    who = np.r_[np.flatnonzero(a == call), np.flatnonzero(b == call)]
    return who, np.arange(len(who)) >= (a == call).sum(), y[who] == call


@pytest.mark.parametrize("cells", [AMPLE, [30, 9, 2, 4, 6, 11, 3, 70]])
@pytest.mark.parametrize(("name", "call"), [("ppv", 1), ("npv", 0)])
def test_predictive_values_get_the_generalized_score_tests(cells, name, call):
    who, is_b, is_right = stacked(cells, call)
    residual = is_right - is_right.mean()
    scores = np.bincount(who, residual * (is_b - is_b.mean()))
    plain = getattr(rw.compare_tests(*rows(cells), method="leisenring"), name)
    assert plain.value == pytest.approx(is_right[~is_b].mean() - is_right[is_b].mean())
    assert plain.pvalue == pytest.approx(stats.chi2.sf(scores.sum() ** 2 / (scores @ scores), 1))
    # Kosinski's pools the variance, less twice the products of one patient's two residuals.
    products = (np.bincount(who, residual) ** 2 - np.bincount(who, residual**2)).sum()
    variance = (is_right.var() - products / len(who)) * (1 / is_b.sum() + 1 / (~is_b).sum())
    weighted = getattr(rw.compare_tests(*rows(cells), method="kosinski"), name)
    assert weighted.statistic == pytest.approx(plain.value / math.sqrt(variance))


def test_few_calls_take_the_more_cautious_test_and_ample_ones_kosinskis():
    def ppv(cells, method):
        return rw.compare_tests(*rows(cells), method=method).ppv

    assert ppv(AMPLE, "auto") == ppv(AMPLE, "kosinski")
    few = [6, 21, 0, 3, 2, 0, 0, 28]
    assert ppv(few, "kosinski").pvalue < 0.05 < ppv(few, "auto").pvalue
    assert ppv(few, "auto") == ppv(few, "leisenring")


def test_the_interval_of_predictive_values_tends_to_the_delta_methods():
    gap = rw.compare_tests(Y, A, B, sample_weight=np.multiply(AMPLE, 1000), weight_kind="frequency")
    shares = np.divide(AMPLE, sum(AMPLE))

    def ppv_gap(p):
        return p @ (Y * A) / (p @ A) - p @ (Y * B) / (p @ B)

    slope = optimize.approx_fprime(shares, ppv_gap)
    se = math.sqrt(slope @ (np.diag(shares) - np.outer(shares, shares)) @ slope / 1000 / sum(AMPLE))
    assert (gap.ppv.se, (gap.ppv.high - gap.ppv.low) / 3.92) == pytest.approx((se, se), rel=1e-3)


@given(tables)
def test_swapping_the_tests_mirrors_and_counts_are_rows(cells):
    y, a, b = rows(cells)
    found = numbers(rw.compare_tests(y, a, b))
    swapped = numbers(rw.compare_tests(y, b, a))[:, [0, 2, 1, 3, 4]] * [-1, -1, -1, 1, 1]
    np.testing.assert_allclose(swapped, found, atol=1e-9)
    counted = rw.compare_tests(Y, A, B, sample_weight=cells, weight_kind="frequency")
    np.testing.assert_allclose(numbers(counted), found)


def test_repeating_a_patient_adds_no_evidence_and_the_weights_scale_does_not_matter():
    y, a, b = rows(AMPLE)
    plain = numbers(rw.compare_tests(y, a, b))[:, :4]
    who = np.tile(np.arange(len(y)), 3)
    thrice = rw.compare_tests(y[who], a[who], b[who], cluster=who)
    np.testing.assert_allclose(numbers(thrice)[:, :4], plain, atol=1e-3)
    assert thrice.sensitivity.df == sum(AMPLE[:4]) - 1
    for scale in (1e-90, 7.5):
        weights = np.full(len(y), scale)
        found = rw.compare_tests(y, a, b, sample_weight=weights, weight_kind="sampling")
        np.testing.assert_allclose(numbers(found)[:, :4], plain, atol=1e-9)


def test_unequal_weights_give_the_variance_of_a_weighted_mean():
    y, a, b = rows(AMPLE)
    weights = np.random.default_rng(0).lognormal(size=len(y))
    found = rw.compare_tests(y, a, b, sample_weight=weights, weight_kind="sampling").sensitivity
    gaps, shares = (a - b)[y == 1], weights[y == 1] / weights[y == 1].sum()
    assert found.value == pytest.approx(shares @ gaps)
    assert found.se == pytest.approx(np.linalg.norm(shares * (gaps - found.value)), rel=0.01)


def test_what_the_data_cannot_give_has_a_reason():
    silent = rw.compare_tests([1, 1, 0, 0], [0, 0, 0, 0], [1, 0, 1, 0])
    assert (silent.ppv.reason.code, silent.npv.reason) == ("no_such_calls", None)
    assert repr(rw.load(io.BytesIO(pickle.dumps(silent)))) == repr(silent)
    lone = rw.compare_tests([1, 1, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], cluster=[1, 1, 2, 3])
    assert (lone.sensitivity.value, lone.sensitivity.reason.code) == (0.5, "one_cluster")
    alike = rw.compare_tests(Y, A, A)
    assert [getattr(alike, name).pvalue for name in MEASURES] == [1] * 4


def test_calls_may_be_booleans_signs_or_lack_a_value():
    found = rw.compare_tests(Y, A, B)
    labels = np.where(Y, "ill", "well")
    assert rw.compare_tests(labels, A == 1, 2 * B - 1, pos_label="ill") == found
    gapped = rw.compare_tests([*Y, 1], [*A, None], [*B, 1], nan_policy="omit")
    assert (gapped.n_omitted, gapped.sensitivity) == (1, found.sensitivity)


@pytest.mark.parametrize(
    ("calls", "options", "cause"),
    [
        (A + 0.5, {}, "calls_a holds values other than 0 and 1, such as 1.5"),
        (A + 1, {}, "such as 2"),
        (A, {"pos_label": 0}, "could be either call"),
        (A, {"sample_weight": Y + 1}, "needs weight_kind"),
        (A, {"method": "wald"}, "method is 'wald'"),
    ],
)
def test_bad_input_names_its_cause(calls, options, cause):
    with pytest.raises(rw.InputError, match=cause):
        rw.compare_tests(Y, calls, B, **options)
