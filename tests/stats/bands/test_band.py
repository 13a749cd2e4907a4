import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rocwise as rw
from rocwise.stats.bands import order_limits
from rocwise.stats.effective_size import effective_sizes

GRID = np.linspace(0, 1, 201)
classes = st.lists(st.integers(0, 12), min_size=1, max_size=30)


def curve_of(positives, negatives, **options):
    return rw.roc([1] * len(positives) + [0] * len(negatives), [*positives, *negatives], **options)


def binormal_curves(m, n, shift, count):
    rng, labels = np.random.default_rng([m, n]), np.arange(m + n) < m
    return [rw.roc(labels, rng.normal(size=m + n) + shift * labels) for _ in range(count)]


def inside(limits, truth):
    return (limits[0] <= truth + 1e-12) & (truth - 1e-12 <= limits[1])


@pytest.mark.parametrize(("m", "n", "shift"), [(30, 3000, 0), (3000, 30, 0), (100, 100, 1.2)])
def test_band_holds_the_whole_true_curve_without_waste(m, n, shift):
    truth = stats.norm.cdf(shift + stats.norm.ppf(GRID))
    curves = binormal_curves(m, n, shift, 300)
    for level, most in ((0.95, 0.995), (0.5, 0.8)):
        assert (
            level - 0.02
            < np.mean([inside(c.band(level).at(GRID), truth).all() for c in curves])
            < most
        )


def test_band_holds_the_straight_line_across_ties():
    rng, shares = np.random.default_rng(0), ([0.5, 0.3, 0.2], [0.1, 0.3, 0.6])
    truth = np.interp(GRID, [0, 0.1, 0.4, 1], [0, 0.5, 0.8, 1])
    bands = [
        curve_of(*(rng.choice([3, 2, 1], 400, p=own) for own in shares)).band() for _ in range(200)
    ]
    assert np.mean([inside(band.at(GRID), truth).all() for band in bands]) > 0.95
    assert max(band.area for band in bands) < 0.2


def test_pointwise_intervals_cover_each_rate_but_not_the_whole_curve():
    rates = np.arange(1, 20) / 20
    truth = stats.norm.cdf(0.8 + stats.norm.ppf(rates))
    tables = [curve.pointwise() for curve in binormal_curves(300, 300, 0.8, 500)]
    covered = np.array([inside((table.low, table.high), truth) for table in tables])
    assert 0.93 < covered.mean() < 0.975
    assert covered.all(axis=1).mean() < 0.85


@given(classes, classes, st.sampled_from([0.01, 0.5, 0.95, 1 - 1e-15]))
def test_band_rises_and_surrounds_the_observed_curve(positives, negatives, level):
    curve = curve_of(positives, negatives)
    band = curve.band(level)
    assert np.all(np.diff([band.low, band.high]) >= -1e-12)
    assert (band.low[0], band.low[-1], band.high[-1]) == (0, 1, 1)
    assert inside(band.at(curve.fpr), curve.tpr)[curve.fpr < 1].all()


@given(classes, classes)
def test_higher_confidence_is_wider_and_the_band_holds_pointwise_intervals(positives, negatives):
    curve = curve_of(positives, negatives)
    wide, points = curve.band(0.99).at(GRID), curve.pointwise(GRID, 0.9)
    assert inside(wide, np.array(curve.band(0.9).at(GRID))).all()
    assert inside(wide, np.array([points.low, points.high])).all()
    assert inside((points.low, points.high), points.tpr).all()


def test_pointwise_height_is_straight_across_a_tie_and_tops_a_rise():
    table = curve_of([9, 5, 5, 3], [5, 5, 2, 1]).pointwise([0, 0.25, 0.5, 1])
    assert table.tpr.tolist() == [0.25, 0.5, 1, 1]


@pytest.mark.parametrize("n", [5, 30, 1000, 10**7])
def test_beta_quantiles_are_close_or_cautious(n):
    a = np.unique(np.geomspace(1, n, 40).round())
    for z in (0.0, 1.0, 2.0, 3.0):
        tail = stats.beta.cdf(order_limits.beta_floor(a, n + 1 - a, z), a, n + 1 - a)
        assert np.all(tail < 1.06 * stats.norm.cdf(-z))
        assert np.all(tail[a > 10] > 0.85 * stats.norm.cdf(-z))


def test_tabled_ranks_agree_with_every_rank(monkeypatch):
    (curve,) = binormal_curves(20_000, 20_000, 1, 1)
    tabled = curve.band().at(GRID)
    monkeypatch.setattr(order_limits, "_EVERY_COUNT", 10**6)
    np.testing.assert_allclose(tabled, curve.band().at(GRID), atol=3e-4)


def test_band_resolves_a_tiny_fpr():
    (curve,) = binormal_curves(100_000, 100_000, 2.5, 1)
    low, high = curve.band().at(0.001)
    assert low.shape == ()
    assert high - 0.1 < low < stats.norm.cdf(2.5 + stats.norm.ppf(0.001)) < high


def test_frequency_weights_are_repeated_rows():
    labels, scores, weights = [1, 0, 1, 0, 1], [5, 4, 3, 2, 2], [30, 10, 20, 60, 10]
    weighted = rw.roc(labels, scores, sample_weight=weights, weight_kind="frequency")
    repeated = rw.roc(np.repeat(labels, weights), np.repeat(scores, weights))
    np.testing.assert_allclose(weighted.band().at(GRID), repeated.band().at(GRID))
    np.testing.assert_allclose(weighted.pointwise().low, repeated.pointwise().low)


def test_copies_within_a_cluster_add_nothing(any_blocks):
    labels, scores = np.arange(120) < 50, np.random.default_rng(0).normal(size=120)
    copied = rw.roc(labels.repeat(5), scores.repeat(5), cluster=np.arange(120).repeat(5))
    assert effective_sizes(copied.tally) == (49, 69)
    assert copied.band().area == pytest.approx(rw.roc(labels, scores).band().area, rel=0.03)


def test_sampling_weights_widen_the_band_whatever_their_scale(any_blocks):
    rng, labels = np.random.default_rng(0), np.arange(400) < 200
    scores, weights = rng.normal(size=400) + labels, rng.lognormal(size=400)
    small, large = (
        rw.roc(labels, scores, sample_weight=scale * weights, weight_kind="sampling").band()
        for scale in (1e-3, 1e6)
    )
    assert small.area == pytest.approx(large.area)
    assert small.area > 1.3 * rw.roc(labels, scores).band().area


def test_one_cluster_is_worth_one_row():
    curve = curve_of(range(20, 60), range(40), cluster=[0] * 80)
    assert effective_sizes(curve.tally) == (1, 1)
    assert curve.band().area > 0.95


def test_band_pickles_and_keeps_the_shape_asked_for():
    band = curve_of([3, 5, 2], [2, 4, 1]).band(0.9)
    copy = pickle.loads(pickle.dumps(band))
    np.testing.assert_array_equal(copy.at(GRID), band.at(GRID))
    assert band.at(np.full((2, 3), 0.5))[1].shape == (2, 3)
    assert band.at([])[0].shape == (0,)
    assert repr(band).startswith("90% simultaneous band")


@pytest.mark.parametrize("fpr", [5, -0.1, [0.1, np.nan], None, "low"])
def test_bad_rates_are_refused(fpr):
    with pytest.raises(rw.InputError, match=r"fpr .* from 0 to 1"):
        curve_of([3, 1], [2, 0]).band().at(fpr)


@pytest.mark.parametrize("verb", ["band", "pointwise"])
def test_weights_need_a_kind_and_levels_are_checked(verb):
    with pytest.raises(rw.InputError, match="weight_kind"):
        getattr(curve_of([3, 1], [2, 0], sample_weight=[1, 2, 3, 4]), verb)()
    with pytest.raises(rw.InputError, match="confidence_level"):
        getattr(curve_of([3, 1], [2, 0]), verb)(confidence_level=95)


def test_counts_beyond_the_floats_whole_numbers_pin_the_curve():
    weights = [2**55 + 1, 2**55 + 3, 2**55, 2**55]
    curve = curve_of([2, 1], [1, 0], sample_weight=weights, weight_kind="frequency")
    np.testing.assert_allclose(curve.band().at([0.25, 0.75, 1]), [[0.75, 1, 1]] * 2, atol=1e-6)
