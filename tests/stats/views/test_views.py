"""The views beside ROC, against scikit-learn, SciPy and their definitions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import counts_at
from scipy import stats
from scipy.spatial import ConvexHull
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import rocwise as rw

ROWS = st.lists(st.tuples(st.booleans(), st.integers(0, 16), st.integers(1, 4)), max_size=30).map(
    lambda rows: np.array([*rows, (True, 9, 1), (False, 7, 1)]).T / [[1], [16], [4]]
)


def close(found, expected):
    return np.asarray(found) == pytest.approx(np.asarray(expected), abs=1e-12)


@given(ROWS)
def test_curves_equal_scikit_learn(rows):
    labels, scores, weights = rows
    curve, weighted = rw.roc(labels, scores, sample_weight=weights), {"sample_weight": weights}
    precision, recall, thresholds = metrics.precision_recall_curve(labels, scores, **weighted)
    ours = curve.precision_recall()
    assert close(ours.threshold, thresholds[::-1])
    assert close([ours.precision, ours.recall], [precision[-2::-1], recall[-2::-1]])
    det = {row[0]: row[1:] for row in zip(*curve.det().to_dict().values(), strict=True)}
    for fpr, fnr, threshold in zip(*metrics.det_curve(labels, scores, **weighted), strict=True):
        assert threshold == math.inf or close(det[threshold], [fpr, fnr])
    assert close(curve.gini, 2 * metrics.roc_auc_score(labels, scores, **weighted) - 1)


def test_precision_at_a_stated_prevalence():
    assert close(rw.roc([1, 0, 1, 0], [4, 3, 2, 1]).precision_recall(0.1).precision[2], 1 / 5.5)


@given(ROWS)
def test_gain_and_lift_follow_their_definitions(rows):
    labels, scores, weights = rows
    table = rw.roc(labels, scores, sample_weight=weights).gain()
    for threshold, *found in zip(*table.to_dict().values(), strict=True):
        called = np.average(scores >= threshold, weights=weights)
        gain = np.average(scores >= threshold, weights=weights * labels)
        assert close(found, [called, gain, gain / called])


@given(ROWS, st.sampled_from(["higher", "lower"]))
def test_ks_and_equal_error_rate(any_blocks, rows, direction):
    labels, scores, _ = rows
    curve = rw.roc(labels, scores, direction=direction)
    gaps = [stats.ecdf(scores[labels == label]).cdf.evaluate(scores) for label in (0, 1)]
    assert close(curve.ks, np.abs(gaps[0] - gaps[1]).max())
    fpr, tpr, _ = metrics.roc_curve(labels, scores if direction == "higher" else -scores)
    assert close(curve.equal_error_rate, np.interp(1, fpr + tpr, fpr))


@given(ROWS)
def test_the_hull_has_exactly_the_points_that_no_chord_reaches(rows):
    labels, scores, weights = rows
    points = {s: counts_at(labels, scores, s, weights) for s in sorted(set(scores), reverse=True)}
    thresholds, counts = [None, *points], [(0, 0), *points.values()]

    def is_corner(at):
        tp, fp = map(Fraction, counts[at])
        return all(
            (tp - before[0]) * (after[1] - fp) > (after[0] - tp) * (fp - before[1])
            for before in counts[:at]
            for after in counts[at + 1 :]
        )

    hull = rw.roc(labels, scores, sample_weight=weights).hull()
    kept = [at for at in range(len(counts)) if is_corner(at)]
    assert hull.threshold.tolist() == [thresholds[at] for at in kept]
    assert close(hull.tpr, [float(counts[at][0] / counts[-1][0]) for at in kept])


@pytest.mark.parametrize("weight", [1, 2**40, 1e-200, 1e200])
def test_the_hull_of_a_long_curve_equals_qhull(weight):
    labels = np.arange(5000) % 3 == 0
    scores = np.random.default_rng(0).normal(size=5000) + labels
    fpr, tpr, _ = metrics.roc_curve(labels, scores)
    area = ConvexHull([*zip(fpr, tpr, strict=True), (1, 0)]).volume
    hull = rw.roc(labels, scores, sample_weight=[weight] * 5000).hull()
    assert close(np.trapezoid(hull.tpr, hull.fpr), area)


@given(ROWS)
def test_brier_and_calibration_equal_scikit_learn(any_blocks, rows):
    labels, scores, weights = rows
    curve = rw.roc(labels, scores, sample_weight=weights)
    brier = metrics.brier_score_loss(labels, scores, sample_weight=weights)
    assert close([curve.brier, rw.brier_score(labels, scores, sample_weight=weights)], [brier] * 2)
    steps, fitted = curve.calibration(), IsotonicRegression().fit(scores, labels, weights)
    step = steps.high.searchsorted(scores)
    assert close(steps.observed[step], fitted.predict(scores))
    assert np.all(steps.low[step] <= scores)
    assert close(steps.predicted * steps.weight, np.bincount(step, weights * scores))


@given(ROWS)
def test_net_benefit_follows_its_definition(rows):
    labels, scores, weights = rows
    table = rw.roc(labels, scores, sample_weight=weights).decision_curve([0.1, 0.25, 0.5])
    for at, risk in enumerate(table.threshold):
        worth = np.where(labels, 1, -risk / (1 - risk)) * weights / weights.sum()
        assert close(table.net_benefit[at], worth[scores >= risk].sum())
        assert close(table.treat_all[at], worth.sum())
        assert close(table.avoided[at], -worth[scores < risk].sum() * (1 - risk) / risk)


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_net_benefit_equals_dcurves(prevalence):
    dcurves, pandas = pytest.importorskip("dcurves"), pytest.importorskip("pandas")
    rng = np.random.default_rng(0)
    risk = rng.random(200).round(2)
    labels, risks = (rng.random(200) < risk).astype(int), [0.05, 0.2, 0.5, 0.77]
    frame = pandas.DataFrame({"y": labels, "p": risk})
    theirs = dcurves.dca(frame, "y", ["p"], risks, prevalence=prevalence).query("model == 'p'")
    ours = rw.roc(labels, risk).decision_curve(risks, prevalence)
    assert close(ours.net_benefit, theirs.net_benefit)
    assert close(ours.avoided, theirs.net_intervention_avoided)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rw.roc([0, 1], [-2, 3]).brier, "runs from -2 to 3"),
        (lambda: rw.brier_score([0, 1], [0.5, 3]), "runs from 0.5 to 3"),
        (lambda: rw.roc([0, 1], [0, 1], direction="lower").calibration(), "direction is 'lower'"),
        (lambda: rw.roc([0, 1], [0, 1]).decision_curve([10]), "thresholds holds 10"),
        (
            lambda: rw.roc([0, 1], [0, 1], sample_weight=[1, 2]).average_precision_ci(),
            "weight_kind",
        ),
    ],
)
def test_bad_requests_name_their_cause(call, message):
    with pytest.raises(rw.InputError, match=message):
        call()


@pytest.mark.parametrize("clustered", [False, True])
def test_the_error_of_average_precision_is_that_of_its_derivatives(any_blocks, clustered):
    rng = np.random.default_rng(0)
    labels, weights = np.arange(40) % 2, rng.uniform(0.5, 2, 40)
    scores, unit = (rng.normal(size=40) + labels).round(1), np.arange(40) // (2 if clustered else 1)

    def nudged(own, step):
        moved = weights * (1 + step * (unit == own))
        return metrics.average_precision_score(labels, scores, sample_weight=moved)

    effects = np.array([(nudged(own, 1e-6) - nudged(own, -1e-6)) / 2e-6 for own in set(unit)])
    cluster = unit if clustered else None
    curve = rw.roc(labels, scores, sample_weight=weights, weight_kind="sampling", cluster=cluster)
    assert curve.average_precision_ci().se == pytest.approx(np.sqrt(np.sum(effects**2) * 20 / 19))


def test_average_precision_has_an_honest_interval_at_the_edges():
    perfect = rw.roc([0] * 30 + [1] * 30, range(60)).average_precision_ci()
    assert 0.75 < perfect.low < perfect.value == perfect.high == 1
    assert rw.roc([0, 0, 1], [1, 3, 2]).average_precision_ci().reason.code == "one_row"


@pytest.mark.parametrize(
    ("m", "n", "positives", "negatives"),
    [(10, 100, stats.norm(0, 2), stats.norm()), (30, 300, stats.t(3, 4), stats.t(3))],
    ids=["a few positives lead", "a few negatives lead"],
)
def test_average_precision_s_interval_allows_for_top_rows_that_were_not_drawn(
    m, n, positives, negatives
):
    recall = (np.arange(5000) + 0.5) / 5000
    truth = np.mean(m * recall / (m * recall + n * negatives.sf(positives.isf(recall))))
    rng, labels = np.random.default_rng(0), np.arange(m + n) < m
    drawn = np.hstack([positives.rvs((1000, m), rng), negatives.rvs((1000, n), rng)])
    found = [rw.roc(labels, scores).average_precision_ci() for scores in drawn]
    assert np.mean([each.low <= truth <= each.high for each in found]) > 0.935


def test_average_precision_can_be_resampled_instead():
    labels = np.arange(2000) % 4 == 0
    curve = rw.roc(labels, np.random.default_rng(0).normal(size=2000) + labels)
    plain, resampled = (
        curve.average_precision_ci(),
        curve.average_precision_ci(method=rw.Bootstrap()),
    )
    assert resampled.method == "expanded BCa bootstrap"
    assert (plain.low, plain.high) == pytest.approx((resampled.low, resampled.high), abs=0.006)
