import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import reference_studies
from scipy import optimize, stats

import rocwise as rw
from rocwise.stats.bands import binormal_fit

METHODS = ("maximum-likelihood", "least-squares")
# Cases in each of five grades, lowest first.
POSITIVES, NEGATIVES = np.array([3, 2, 2, 11, 33]), np.array([33, 6, 6, 11, 2])


def graded(kind="frequency"):
    weights = np.append(POSITIVES, NEGATIVES)
    return rw.roc([1] * 5 + [0] * 5, [*range(5)] * 2, sample_weight=weights, weight_kind=kind)


def binormal(m, n, a, b):
    rng, labels = np.random.default_rng(0), np.arange(m + n) < m
    return rw.roc(labels, np.append(rng.normal(a / b, 1 / b, m), rng.normal(size=n)))


@pytest.mark.parametrize(("columns", "answers"), reference_studies())
def test_least_squares_is_procs(columns, answers, any_blocks):
    for name, expected in answers["scores"].items():
        curve = rw.roc(columns[answers["truth"]], columns[name], pos_label=answers["positive"])
        area = curve.smooth("least-squares").auc
        assert area == pytest.approx(expected["least_squares_binormal_auc"], abs=1e-9)


def test_fit_and_its_error_match_a_general_optimiser():
    def minus_log_likelihood(p):
        probit, b, edges = p[0], p[1], np.r_[-np.inf, p[2:], np.inf]
        positives = np.diff(stats.norm.cdf(b * edges - probit * math.hypot(1, b)))
        return -POSITIVES @ np.log(positives) - NEGATIVES @ np.log(np.diff(stats.norm.cdf(edges)))

    best = optimize.minimize(
        minus_log_likelihood,
        [1.3, 0.7, 0.2, 0.5, 0.8, 1.8],
        method="Nelder-Mead",
        options={"xatol": 1e-7, "fatol": 1e-11, "maxfev": 5000},
    ).x
    fit = graded().smooth()
    assert (fit.auc, fit.b) == pytest.approx((stats.norm.cdf(best[0]), best[1]), abs=1e-5)
    steps = 1e-4 * np.eye(6)
    hessian = [
        [
            sum(
                i * j * minus_log_likelihood(best + i * u + j * v) for i in (1, -1) for j in (1, -1)
            )
            / 4e-8
            for v in steps
        ]
        for u in steps
    ]
    margin = stats.t.ppf(0.95, POSITIVES.sum() - 1) * math.sqrt(np.linalg.inv(hessian)[0, 0])
    found = fit.auc_ci(0.9)
    assert [found.low, found.high] == pytest.approx(
        stats.norm.cdf(best[0] + np.array([-margin, margin])), abs=1e-4
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("a", "b"), [(1.5, 0.5), (-1, 1), (5, 2)])
def test_large_samples_recover_the_truth(method, a, b):
    fit = binormal(50_000, 80_000, a, b).smooth(method)
    assert (fit.a, fit.b) == pytest.approx((a, b), rel=0.04)
    assert np.trapezoid(fit.tpr, fit.fpr) == pytest.approx(fit.auc, abs=1e-4)
    assert fit.at([0, 0.5, 1]) == pytest.approx([0, stats.norm.cdf(fit.a), 1])


@pytest.mark.parametrize(("m", "n"), [(4000, 4000), (40, 8000), (8000, 40)])
def test_cutting_a_long_curve_moves_the_fit_far_less_than_its_error(m, n, monkeypatch):
    curve = binormal(m, n, 1.2, 0.7)
    cut = curve.smooth().auc_ci()
    monkeypatch.setattr(binormal_fit, "_MOST_POINTS", 10**9)
    whole = curve.smooth().auc_ci()
    assert abs(cut.value - whole.value) < 0.05 * whole.se
    assert cut.se == pytest.approx(whole.se, rel=0.01)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 30)), min_size=8, max_size=40))
def test_swapping_the_classes_reflects_the_fit(rows):
    labels, scores = np.transpose([*rows, (0, 7), (1, 9)])
    fit, swapped = (rw.roc(labels, scores, pos_label=label).smooth() for label in (1, 0))
    assert fit.reason == swapped.reason
    if fit.reason is None:
        assert (swapped.auc, swapped.b) == pytest.approx((1 - fit.auc, 1 / fit.b), rel=1e-4)
    else:
        assert fit.reason.code == "too_few_points"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "scores",
    [[6, 5, 4, 3, 2, 1], [1] * 6, [1, 1, 0, 1, 0, 0], [9, 8, 0, 5, 4, 3], [5, 4, 3, 9, 1, 0]],
    ids=["separated", "constant", "binary", "level", "upright"],
)
def test_degenerate_data_give_a_reason(method, scores):
    fit = rw.roc([1, 1, 1, 0, 0, 0], scores).smooth(method)
    assert fit.reason.code == fit.auc_ci().reason.code == "too_few_points"
    assert math.isnan(fit.auc)
    assert np.isnan(fit.tpr).all()
    assert "too few points" in repr(fit)


def test_a_fit_that_stops_short_says_so(monkeypatch):
    monkeypatch.setattr(binormal_fit, "_MOST_STEPS", 1)
    assert graded().smooth().reason.code == "no_convergence"


def test_intervals_that_the_likelihood_cannot_give_say_why():
    assert graded().smooth("least-squares").auc_ci().reason.code == "no_likelihood"
    sampled = graded("sampling").smooth().auc_ci()
    assert sampled.reason.code == "dependent_rows"
    assert sampled.value == pytest.approx(graded().smooth().auc, abs=0.002)


def test_smooth_curve_pickles_and_checks_its_method():
    fit = graded().smooth()
    assert pickle.loads(pickle.dumps(fit)).auc_ci() == fit.auc_ci()
    with pytest.raises(rw.InputError, match="method is 'density'"):
        graded().smooth("density")
