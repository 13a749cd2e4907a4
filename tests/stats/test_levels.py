"""The defaults keep their level, in the cells where the classical methods fall shortest."""

import math

import numpy as np
import pytest
from pair_oracles import DESIGNS, study
from scipy import stats

import rocwise as rw

TILT = 0.5


def shift(auc, sd=1.0):
    """The mean of positives with this SD that gives this AUC against standard normal negatives."""
    return stats.norm.ppf(auc) * math.hypot(1, sd)


def paired_samples(aucs, sds, m, n, count):
    rng, labels = np.random.default_rng(m + n), np.arange(m + n) < m
    for _ in range(count):
        common, *own = rng.normal(size=(3, m + n))
        latent = 0.7**0.5 * common + 0.3**0.5 * np.array(own)
        yield (
            labels,
            {
                name: np.where(labels, shift(auc, sd) + sd * z, z)
                for name, auc, sd, z in zip("ab", aucs, sds, latent, strict=True)
            },
        )


def tilted_curves(auc, sd, m, n, count):
    """High scores are oversampled and weighted back, so the missed positives are rare and heavy."""
    rng, labels = np.random.default_rng(m + n), np.arange(m + n) < m
    for z in rng.normal(TILT, size=(count, m + n)):
        scores = np.where(labels, shift(auc, sd) + sd * z, z)
        yield rw.roc(labels, scores, sample_weight=np.exp(-TILT * z), weight_kind="sampling")


def holds(estimates, truth):
    return np.mean([each.low <= truth <= each.high for each in estimates])


def rejects(comparisons):
    return np.mean([each.pair("a", "b").pvalue < 0.05 for each in comparisons])


def test_equal_high_aucs_are_seldom_called_different():
    found = [rw.compare(*each) for each in paired_samples((0.97, 0.97), (1, 2), 30, 300, 500)]
    assert rejects(found) < 0.065 < 0.09 < rejects(each.delong for each in found)


def test_a_difference_of_high_aucs_is_covered():
    found = [rw.compare(*each) for each in paired_samples((0.95, 0.99), (1, 1), 30, 30, 500)]
    ours = [each.pair("a", "b") for each in found if each.pair("a", "b").reason is None]
    assert holds(ours, -0.04) > 0.92


def test_little_power_is_lost_to_delong():
    found = [rw.compare(*each) for each in paired_samples((0.8, 0.9), (1, 2), 30, 300, 300)]
    assert rejects(found) > rejects(each.delong for each in found) - 0.05 > 0.5


def test_the_default_lies_part_of_the_way_from_delong_to_mover():
    labels, scores = next(paired_samples((0.9, 0.97), (1, 2), 20, 60, 1))
    found = rw.compare(labels, scores)
    ours, delong = found.pair("a", "b"), found.delong.pair("a", "b")
    mover = rw.compare(labels, scores, method="mover").pair("a", "b")
    misranked = 20 * (1 - np.mean(list(found.values.values())))
    way = (1 - misranked / 20) / (2.5 + misranked**2)
    reach = (delong.high - delong.value) * (1 + 1 / 20 - 1 / 60)
    low, high = delong.value - reach, delong.value + reach
    assert mover.high > high
    assert ours.high == pytest.approx(high + way * (mover.high - high))
    assert ours.low == pytest.approx(low + way * min(mover.low - low, 0))


def test_ample_samples_get_delongs_test_unchanged():
    found = rw.compare(*next(paired_samples((0.8, 0.85), (1, 2), 200, 900, 1)))
    ours, delong = found.pair("a", "b"), found.delong.pair("a", "b")
    assert (ours.low, ours.pvalue) == pytest.approx((delong.low, delong.pvalue), rel=1e-12)


@pytest.mark.parametrize("method", [None, "mover"])
@pytest.mark.parametrize("design", DESIGNS)
def test_the_p_value_is_the_level_at_which_the_interval_reaches_zero(design, method):
    labels, first, second, options = study(design)
    paired = rw.compare(labels, {"a": first + labels / 3, "b": second}, method=method, **options)
    for found in paired, rw.compare_independent(paired.curves, method=method):
        level = 1 - found.pair("a", "b").pvalue
        assert found.pair("a", "b", confidence_level=level).low == pytest.approx(0, abs=1e-7)
        assert found.pair("b", "a", confidence_level=level).high == pytest.approx(0, abs=1e-7)


def test_other_statistics_of_equal_scores_are_seldom_called_different():
    found = [
        rw.compare(*each, statistic="partial_auc", fpr=(0, 0.2), method=rw.Bootstrap(199, rng=seed))
        for seed, each in enumerate(paired_samples((0.9, 0.9), (2, 2), 30, 300, 400))
    ]
    assert rejects(found) < 0.065


def test_a_p_value_at_the_resamples_floor_is_a_bound():
    labels, scores = next(paired_samples((0.95, 0.6), (1, 1), 100, 100, 1))
    far = rw.compare(labels, scores, method=rw.Bootstrap(199)).pair("a", "b")
    assert repr(far).endswith("p ≤ 0.01")
    labels, scores = next(paired_samples((0.8, 0.8), (1, 1), 100, 100, 1))
    assert ", p = " in repr(rw.compare(labels, scores, method=rw.Bootstrap(199)).pair("a", "b"))


def test_the_overall_test_prints_the_statistic_behind_its_p_value():
    labels, first, second, _ = study("rows")
    paired = rw.compare(labels, {"a": first, "b": second, "c": first * second})
    for test in paired.overall, rw.compare_independent(paired.curves).overall:
        assert test.pvalue == pytest.approx(stats.f.sf(test.f, 2, test.denominator_df))
        assert repr(test).startswith(f"F(2, {round(test.denominator_df, 1):g}) = {test.f:.2f}, p")


@pytest.mark.parametrize(("auc", "m", "n"), [(0.8, 30, 300), (0.97, 200, 200)])
def test_the_auc_is_covered_when_the_missed_positives_are_rare_and_heavy(auc, m, n):
    assert holds((curve.auc_ci() for curve in tilted_curves(auc, 2, m, n, 800)), auc) > 0.92


def test_weights_that_tell_nothing_add_little_width():
    rng, labels, widths = np.random.default_rng(0), np.arange(330) < 30, []
    for _ in range(200):
        weights, scores = rng.lognormal(size=330), rng.normal(size=330) + shift(0.9) * labels
        found = rw.roc(labels, scores, sample_weight=weights, weight_kind="sampling").auc_ci()
        widths.append(found.high - found.low)
    # With the correction at Kish's size alone, these samples' mean width is 0.2035.
    assert np.mean(widths) < 1.15 * 0.2035


def test_a_partial_area_on_three_positives_is_covered():
    tpr = np.linspace(0.9, 1, 4001)[1:] - 0.1 / 8000
    truth = 0.1 * np.mean(stats.norm.cdf(shift(0.9, 2) - 2 * stats.norm.ppf(tpr)))
    plain = (rw.roc(y, s["a"]) for y, s in paired_samples((0.9, 0.9), (2, 2), 30, 30, 500))
    for curves in plain, tilted_curves(0.9, 2, 30, 30, 500):
        assert holds((curve.partial_auc_ci(tpr=(0.9, 1)) for curve in curves), truth) > 0.92


def test_a_weighted_sensitivity_is_covered():
    points = (curve.at(shift(0.97) / 2) for curve in tilted_curves(0.97, 1, 100, 100, 800))
    assert holds((point.sensitivity for point in points), stats.norm.cdf(shift(0.97) / 2)) > 0.92


def test_the_weighted_guarantee_holds_without_being_withheld():
    cuts = [curve.guarantee(sensitivity=0.9) for curve in tilted_curves(0.9, 1, 60, 60, 400)]
    assert np.mean([stats.norm.sf(cut.threshold, shift(0.9)) >= 0.9 for cut in cuts]) > 0.95
    assert np.mean([cut.fpr for cut in cuts]) < 0.8


@pytest.mark.parametrize("cluster", [None, np.arange(40) // 2])
@pytest.mark.parametrize("heavy", [True, False])
def test_classes_may_weigh_hundreds_of_powers_of_ten_apart(heavy, cluster):
    labels, first, _, _ = study("rows", 40)
    options = {"weight_kind": "sampling", "cluster": cluster}
    even = rw.roc(labels, first, sample_weight=np.ones(40), **options).at(0.5)
    weights = np.where(labels == heavy, 1e200, 1e-200)
    apart = rw.roc(labels, first, sample_weight=weights, **options).at(0.5)
    for name in ("sensitivity", "specificity", "lr_positive", "odds_ratio"):
        ours, theirs = getattr(apart, name), getattr(even, name)
        assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high))
    for each in (apart.ppv, apart.npv, apart.accuracy):
        assert 0 <= each.low <= each.value <= each.high <= 1
