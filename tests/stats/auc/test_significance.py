"""The test of one AUC agrees with its interval, and the rank-sum test with SciPy and R."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rocwise as rw

RNG = np.random.default_rng(5)
Y = RNG.random(90) < 0.3
SCORES = RNG.normal(size=90) + 0.6 * Y
DESIGNS = {
    "rows": {},
    "clusters": {"cluster": np.arange(90) // 3},
    "weights": {"sample_weight": RNG.lognormal(size=90), "weight_kind": "sampling"},
}
FORMS = ["logit-wilson", "logit", "delong", "newcombe"]
classes = st.lists(st.integers(0, 6), min_size=2, max_size=12)


def curve_of(positives, negatives):
    return rw.roc([1] * len(positives) + [0] * len(negatives), positives + negatives)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("method", [*FORMS, rw.Bootstrap(999), rw.Bootstrap(method="percentile")])
def test_each_limit_has_the_p_value_of_its_level(design, method):
    curve = rw.roc(Y, SCORES, **DESIGNS[design])
    slack = 1e-6 if method in FORMS else 0.006
    for level in (0.8, 0.95):
        found = curve.auc_ci(level, method=method)
        for limit, side in ((found.low, "greater"), (found.high, "less")):
            assert curve.auc_test(limit, method=method).pvalue == pytest.approx(
                1 - level, abs=slack
            )
            one_sided = curve.auc_test(limit, method=method, alternative=side).pvalue
            assert one_sided == pytest.approx((1 - level) / 2, abs=slack)
    assert found.pvalue == curve.auc_test(method=method).pvalue


@given(classes, classes, st.sampled_from(FORMS), st.sampled_from([0.2, 0.5, 0.9]))
def test_the_verdicts_agree_on_small_tied_and_separated_samples(positives, negatives, method, null):
    curve = curve_of(positives, negatives)
    found = curve.auc_ci(method=method)
    is_outside = not found.low - 1e-12 <= null <= found.high + 1e-12
    assert (curve.auc_test(null, method=method).pvalue < 0.05) == is_outside


def test_folds_and_many_classes_carry_the_p_value_of_their_interval():
    three = np.arange(90) % 3
    for result in (
        rw.roc_auc_cv(Y, SCORES, folds=three),
        rw.roc_auc_multiclass(three, RNG.normal(size=(90, 3)) + 0.5 * np.eye(3)[three]),
    ):
        assert result.auc_ci(1 - result.auc_ci().pvalue).low == pytest.approx(0.5)


def test_a_partial_area_has_no_p_value_against_a_half():
    assert not hasattr(rw.roc(Y, SCORES).partial_auc_ci((0, 0.2)), "pvalue")


@given(classes, classes, st.sampled_from(["two-sided", "greater", "less"]))
def test_the_rank_sum_test_is_scipys(positives, negatives, side):
    found = curve_of(positives, negatives).auc_test(method="mann-whitney", alternative=side)
    if len({*positives, *negatives}) > 1:
        expected = stats.mannwhitneyu(positives, negatives, alternative=side, method="asymptotic")
        assert found.pvalue == pytest.approx(expected.pvalue)
    else:
        assert found.pvalue >= 0.5


def test_the_rank_sum_test_is_rs_and_counts_repeated_rows():
    y = np.repeat([1, 0], [41, 72])
    scores = np.arange(1, 114) * 37 % 23 + 6 * y
    cells, counts = np.unique(np.c_[y, scores], axis=0, return_counts=True)
    curve = rw.roc(*cells.T, sample_weight=counts, weight_kind="frequency")
    # wilcox.test(scores[y == 1], scores[y == 0], exact = FALSE)
    assert curve.auc_test(method="mann-whitney").pvalue == pytest.approx(3.40780084620839e-05)


def test_without_an_interval_there_is_no_test():
    found = curve_of([3], [1, 2]).auc_test()
    assert (math.isnan(found.pvalue), found.reason.code) == (True, "one_row")


def test_a_bootstrap_says_when_it_can_show_no_smaller_p_value():
    found = rw.roc(Y, SCORES + Y).auc_ci(method=rw.Bootstrap(199, method="percentile"))
    assert (found.pvalue, found.pvalue_is_bound) == (pytest.approx(0.01), True)


@pytest.mark.parametrize(
    ("design", "options", "cause"),
    [
        ("rows", {"null": 1}, "null is 1"),
        ("rows", {"null": 0.7, "method": "mann-whitney"}, "null=0.7 cannot go with"),
        ("clusters", {"method": "mann-whitney"}, "independent rows"),
        ("weights", {"method": "mann-whitney"}, "independent rows"),
    ],
)
def test_what_it_cannot_test_is_refused(design, options, cause):
    with pytest.raises(rw.InputError, match=cause):
        rw.roc(Y, SCORES, **DESIGNS[design]).auc_test(**options)
