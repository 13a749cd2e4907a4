import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import EDGE_CASES, edge_case, reference_studies
from scipy import optimize, special, stats

import rocwise as rw
from rocwise.engine.placements import auc_variance
from rocwise.engine.variance import Variance
from rocwise.stats.auc.interval import auc_estimate, auc_limits

METHODS = ("logit-wilson", "logit", "delong")
Z = stats.norm.ppf(0.975)
classes = st.lists(st.integers(0, 8), min_size=2, max_size=25)


def curve_of(positives, negatives, **options):
    return rw.roc([1] * len(positives) + [0] * len(negatives), [*positives, *negatives], **options)


def delong(positives, negatives):
    pairs = (np.sign(np.subtract.outer(positives, negatives)) + 1) / 2
    v, w = pairs.mean(axis=-1), pairs.mean(axis=-2)
    return pairs.mean(), v.var(ddof=1) / len(v) + w.var(ddof=1) / len(w)


def score_floor(auc, variance_at):
    """The root below the AUC of (AUC - θ)² = z² variance(θ)."""
    if auc == 0:
        return 0.0
    return optimize.brentq(lambda t: auc - t - Z * math.sqrt(variance_at(t)), 0, auc - 1e-12)


@pytest.mark.parametrize(("columns", "answers"), reference_studies())
def test_delong_and_logit_follow_from_procs_variance(columns, answers):
    for name, expected in answers["scores"].items():
        curve = rw.roc(columns[answers["truth"]], columns[name], pos_label=answers["positive"])
        plain, logit = curve.auc_ci(method="delong"), curve.auc_ci(method="logit")
        auc, variance = expected["auc"], expected["delong_variance"]
        assert plain.se**2 == pytest.approx(variance, rel=1e-9)
        assert [plain.low, plain.high] == pytest.approx(expected["delong_ci95"], abs=1e-9)
        margin = np.array([-Z, Z]) * math.sqrt(variance) / (auc * (1 - auc))
        assert [logit.low, logit.high] == pytest.approx(special.expit(special.logit(auc) + margin))


@given(classes, classes)
def test_default_is_the_documented_formula(positives, negatives):
    auc, variance = delong(positives, negatives)
    size = min(len(positives), len(negatives))

    def floor(a):
        if a == 0:
            return 0.0
        effective = (size * (1 - a) + 3 / 4) / (size * variance / a + 1 / (2 * size))
        margin = Z * math.sqrt(variance) / (a * (1 - a)) if a < 1 else 0
        wilson = score_floor(a, lambda t: t * (1 - t) / effective)
        return min(wilson, special.expit(special.logit(a) - margin))

    found = curve_of(positives, negatives).auc_ci()
    assert [found.low, found.high] == pytest.approx([floor(auc), 1 - floor(1 - auc)], abs=1e-9)
    assert 0 <= found.low <= found.value <= found.high <= 1
    assert found.low < found.high


@pytest.mark.parametrize("method", METHODS)
@given(classes, classes)
def test_reversing_the_direction_mirrors_the_interval(method, positives, negatives):
    up, down = (
        curve_of(positives, negatives, direction=way).auc_ci(method=method)
        for way in ("higher", "lower")
    )
    assert [down.low, down.high] == pytest.approx([1 - up.high, 1 - up.low], abs=1e-12)


@pytest.mark.parametrize(("m", "n"), [(2, 2), (10, 10), (15, 600)])
@pytest.mark.parametrize("gap", [1, 0])
def test_logit_falls_back_to_newcombe_by_name(m, n, gap):
    def variance_at(t):
        return t * (1 - t) * (1 + ((m + n) / 2 - 1) * ((1 - t) / (2 - t) + t / (1 + t))) / (m * n)

    found = curve_of([gap] * m, [0] * n).auc_ci(method="logit")
    assert found.method == "newcombe"
    assert found.low == pytest.approx(score_floor(found.value, variance_at), abs=1e-10)


@pytest.mark.parametrize("weight", [0.1, 1e9])
def test_perfect_separation_keeps_its_doubt_under_weights(weight):
    weights = weight * np.array([1, 3, 7, 1, 3, 7])
    kind = "sampling" if weight < 1 else "frequency"
    curve = curve_of([4, 5, 6], [1, 2, 3], sample_weight=weights, weight_kind=kind)
    for method in ("logit-wilson", "logit"):
        assert curve.auc_ci(method=method).low < curve.auc_ci(method=method).high == 1


def test_default_covers_where_logit_does_not():
    """30 widely spread positives, 300 negatives, AUC 0.97."""
    rng, truth = np.random.default_rng(1), 0.97
    shift = stats.norm.ppf(truth) * math.sqrt(5)
    curves = [curve_of(rng.normal(shift, 2, 30), rng.normal(size=300)) for _ in range(600)]

    def coverage(**options):
        intervals = [curve.auc_ci(**options) for curve in curves]
        return np.mean([found.low <= truth <= found.high for found in intervals])

    assert coverage(method="logit") < 0.86
    assert coverage() > 0.93


@pytest.mark.parametrize("shift", [0, 1, 3.3])
def test_default_is_as_narrow_as_delong_on_large_samples(shift):
    rng = np.random.default_rng(2)
    curve = curve_of(rng.normal(shift, 1, 5000), rng.normal(size=5000))
    default, plain = curve.auc_ci(), curve.auc_ci(method="delong")
    assert default.high - default.low == pytest.approx(plain.high - plain.low, rel=0.03)


@pytest.mark.parametrize("method", METHODS)
def test_arrays_give_each_groups_own_limits(method):
    groups = [
        (0.8, Variance(0.002, 0.001, 0.0, 30, 50, np.inf)),
        (1.0, Variance(0.0, 0.0, 0.0, 10, 12, np.inf)),
        (0.3, Variance(0.004, 0.004, -0.001, 8.5, 9.0, 9)),
        (0.6, Variance(np.nan, 0.01, 0.0, 1, 12, np.inf)),
        (np.nan, Variance(np.nan, np.nan, 0.0, 0, 12, np.inf)),
    ]
    aucs, variances = zip(*groups, strict=True)
    together = auc_limits(np.array(aucs), Variance(*np.array(variances).T), 0.9, method)
    alone = [auc_estimate(*group, 0.9, method) for group in groups]
    np.testing.assert_allclose(together, np.transpose([(one.low, one.high) for one in alone]))
    assert np.isnan(together[0]).tolist() == [False, False, False, True, True]


def test_clusters_use_students_t():
    curve = curve_of([3, 5, 2, 4, 1, 6], [2, 4, 1, 3, 5, 0], cluster=[*"aabbcd", *"abcdee"])
    found, df = curve.auc_ci(0.5, method="delong"), auc_variance(curve.tally).df
    assert df <= 4
    assert found.value - found.low == pytest.approx(stats.t.ppf(0.75, df) * found.se)


def test_frequency_weights_are_repeated_rows():
    labels, scores, weights = [1, 0, 1, 0, 1], [5, 4, 3, 2, 2], [3, 1, 2, 6, 1]
    weighted = rw.roc(labels, scores, sample_weight=weights, weight_kind="frequency").auc_ci()
    repeated = rw.roc(np.repeat(labels, weights), np.repeat(scores, weights)).auc_ci()
    assert [weighted.low, weighted.high] == pytest.approx([repeated.low, repeated.high])


@pytest.mark.parametrize("method", METHODS)
def test_undefined_intervals_say_why(method):
    lone = rw.roc(*edge_case("ci-one-positive")[:2]).auc_ci(method=method)
    assert (lone.value, lone.reason.code, math.isnan(lone.low)) == (0.75, "one_row", True)
    one_cluster = curve_of([3, 1], [2, 0], cluster=[*"aabc"]).auc_ci(method=method)
    assert one_cluster.reason.code == "one_cluster"
    assert repr(pickle.loads(pickle.dumps(lone))) == repr(lone)


@pytest.mark.parametrize("method", METHODS)
def test_limits_stay_within_one(method):
    found = rw.roc(*edge_case("ci-above-one")[:2]).auc_ci(method=method)
    assert found.se**2 == pytest.approx(EDGE_CASES["ci-above-one"]["extra"]["expect"]["variance"])
    assert 0 <= found.low < found.value < found.high <= 1


def test_bootstrap_is_the_curves_own():
    curve, method = curve_of([3, 5, 2, 4, 6], [2, 4, 1, 3, 0]), rw.Bootstrap(200, rng=3)
    assert curve.auc_ci(0.9, method=method) == curve.bootstrap("auc", 0.9, method=method)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"confidence_level": 95}, "confidence_level is 95"),
        ({"method": "wald"}, "method is 'wald'"),
        ({"method": "bootstrap"}, r"Bootstrap\(\)"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(rw.InputError, match=message):
        curve_of([3, 1], [2, 0]).auc_ci(**options)


def test_intervals_bands_and_plans_load_no_scipy():
    program = (
        "import sys, rocwise as rw; curve = rw.roc([0, 1, 0, 1], [1, 2, 3, 4]); curve.auc_ci(); "
        "curve.band().low; curve.pointwise(); rw.sample_size(0.7); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
