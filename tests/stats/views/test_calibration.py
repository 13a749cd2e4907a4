"""Calibration's estimates and smooth curve, against R's rms and statsmodels."""

import io
import math
import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from panel_oracles import forecasts
from scipy.special import expit, logit

import rocwise as rw
from rocwise.stats.views import recalibration

Y, RISK = forecasts()
INNER = (RISK > 0) & (RISK < 1)
NAMES = ("intercept", "slope", "in_the_large", "observed_over_expected")


def values(found, field="value"):
    return [getattr(getattr(found, name), field) for name in NAMES]


def glm(columns, weights=None, offset=None, **options):
    model = sm.GLM(Y[INNER], columns, sm.families.Binomial(), offset, var_weights=weights)
    return model.fit(tol=1e-13, **options)


LINE = sm.add_constant(logit(RISK[INNER]))


def test_the_slope_and_intercept_equal_val_prob_which_also_leaves_out_0_and_1():
    found = rw.roc(Y, RISK).calibration()
    assert values(found)[:2] == pytest.approx([0.5506824096525, 0.5658416138822], 1e-8)
    assert found.certain == (30, 0)
    assert found.observed_over_expected.value == pytest.approx(Y.sum() / RISK.sum())


def test_the_intervals_equal_statsmodels():
    found = rw.roc(Y, RISK).calibration(0.9)
    shifted = glm(LINE[:, :1], offset=LINE[:, 1], cov_type="HC0")
    limits = np.vstack([glm(LINE).conf_int(0.1), shifted.conf_int(0.1)])
    assert np.c_[values(found, "low"), values(found, "high")][:3] == pytest.approx(limits, 1e-8)


def test_the_ratio_s_error_is_the_jackknife_s():
    ratios = (Y.sum() - Y) / (RISK.sum() - RISK)
    found = rw.roc(Y, RISK).calibration().observed_over_expected
    assert found.se == pytest.approx(ratios.std() * math.sqrt(len(Y) - 1), 0.01)


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
@pytest.mark.parametrize("is_clustered", [False, True])
def test_sampling_weights_and_clusters_get_a_sandwich(scale, is_clustered):
    weights = np.random.default_rng(0).lognormal(size=len(Y))
    units = np.arange(len(Y)) // (3 if is_clustered else 1)
    cluster = units if is_clustered else None
    curve = rw.roc(Y, RISK, sample_weight=scale * weights, weight_kind="sampling", cluster=cluster)
    options = {"groups": units[INNER], "use_correction": False}
    theirs = glm(LINE, weights[INNER], cov_type="cluster", cov_kwds=options)
    found, count = curve.calibration(), units.max() + 1
    assert values(found)[:2] == pytest.approx(theirs.params, 1e-8)
    assert values(found, "se")[:2] == pytest.approx(theirs.bse * math.sqrt(count / (count - 1)))
    assert values(found)[3] == pytest.approx(weights @ Y / (weights @ RISK))


def test_frequency_weights_are_repeated_rows_and_copies_in_a_cluster_add_nothing():
    counts = np.arange(len(Y)) % 3 + 1
    weighted = rw.roc(Y, RISK, sample_weight=counts, weight_kind="frequency").calibration()
    repeated = rw.roc(Y.repeat(counts), RISK.repeat(counts)).calibration()
    assert values(weighted, "low") == pytest.approx(values(repeated, "low"))
    assert weighted.smooth.high == pytest.approx(repeated.smooth.high)
    rows = np.arange(len(Y))
    once, thrice = (rw.roc(Y[at], RISK[at], cluster=at) for at in (rows, rows.repeat(3)))
    assert values(thrice.calibration(), "low") == pytest.approx(values(once.calibration(), "low"))


def test_weights_of_no_stated_kind_give_values_alone():
    found = rw.roc(Y, RISK, sample_weight=np.full(len(Y), 0.3)).calibration()
    assert values(found) == pytest.approx(values(rw.roc(Y, RISK).calibration()))
    assert {each.code for each in values(found, "reason")} == {"no_weight_kind"}
    assert np.isnan(found.smooth.low).all()


def test_the_smooth_curve_is_a_natural_spline_s_fit():
    from scipy.interpolate import CubicSpline

    knots = np.quantile(LINE[:, 1], [0.05, 0.35, 0.65, 0.95], method="inverted_cdf")
    natural = CubicSpline(knots, np.eye(4), bc_type="natural")

    def basis(x):
        held = x.clip(knots[0], knots[-1])
        return natural(held) + natural(held, 1) * (x - held)[:, None]

    found = rw.roc(Y, RISK).calibration().smooth
    theirs = glm(basis(LINE[:, 1])).get_prediction(basis(logit(found.predicted)))
    assert found.predicted[[0, -1]].tolist() == [0.01, 0.99]
    assert found.observed == pytest.approx(theirs.predicted_mean)
    assert np.c_[found.low, found.high] == pytest.approx(theirs.conf_int())


@pytest.mark.parametrize("spread", [1e-3, 3])
def test_a_long_tally_is_condensed_at_no_loss(any_blocks, monkeypatch, spread):
    rng = np.random.default_rng(4)
    risk = np.append(expit(rng.normal(-1, spread, 600)), [0, 1])
    y = rng.random(602) < risk**1.2
    exact = rw.roc(y, risk).calibration()
    expected = values(exact, "low")
    monkeypatch.setattr(recalibration, "_MOST_LEVELS", 10)
    assert values(rw.roc(y, risk).calibration(), "low") == pytest.approx(expected, 1e-7)


def test_wrong_certainties_are_counted():
    found = rw.roc([1, 0, 0, 1, 1, 0], [0, 1, 0, 0.4, 0.7, 0.5]).calibration()
    assert found.certain == (3, 2)


def test_classes_that_do_not_overlap_get_firth_s_slope():
    slope = rw.roc([0] * 4 + [1] * 4, [0.25] * 4 + [0.75] * 4).calibration().slope
    assert (slope.method, slope.value) == ("firth", pytest.approx(math.log(9) / math.log(3), 1e-4))


@pytest.mark.parametrize(
    ("risk", "codes"),
    [
        ([0.3] * 4, ["one_probability"] * 2 + [None] * 2),
        ([0, 0, 1, 1], ["one_class"] * 3 + [None]),
        ([0, 0, 0.4, 0.9], ["one_class"] * 3 + [None]),
        ([1] * 4, ["one_class"] * 3 + [None]),
        ([0] * 4, ["one_class"] * 3 + ["none_expected"]),
    ],
)
def test_what_is_undefined_has_a_reason(risk, codes):
    found = rw.roc([0, 0, 1, 1], risk).calibration()
    assert [each and each.code for each in values(found, "reason")] == codes
    assert len(found.smooth) == 0


def test_groups_are_tenths_and_a_stored_result_opens_whole():
    risk = np.arange(200) / 200
    found = rw.roc(np.arange(200) % 3 == 0, risk).calibration(0.8)
    assert found.grouped.predicted == pytest.approx(risk.reshape(10, 20).mean(axis=1))
    assert rw.load(io.BytesIO(pickle.dumps(found))).slope == found.slope
