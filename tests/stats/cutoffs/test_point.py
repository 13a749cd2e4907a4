"""An operating point's measures and intervals, and the correction for having chosen it."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.stats.contingency import relative_risk
from sklearn import metrics

import rocwise as rw

ESTIMATES = (
    "sensitivity", "specificity", "ppv", "npv", "accuracy", "lr_positive", "lr_negative",
    "odds_ratio",
)  # fmt: skip
Z = stats.norm.ppf(0.975)


def table(tp, fn, fp, tn, **options):
    counts = [tp, fn, fp, tn]
    return rw.roc(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)).at(1, **options)


def sample(rows=120, seed=0):
    labels = np.arange(rows) % 2
    return labels, np.random.default_rng(seed).normal(size=rows) + labels


def limits(estimate):
    return estimate.value, estimate.low, estimate.high


def all_limits(point):
    return np.array([limits(getattr(point, name)) for name in ESTIMATES])


def test_proportions_have_wilson_intervals():
    point = table(26, 15, 14, 58, confidence_level=0.9)
    for name, (hits, size) in zip(
        ESTIMATES, [(26, 41), (58, 72), (26, 40), (58, 73), (84, 113)], strict=False
    ):
        interval = stats.binomtest(hits, size).proportion_ci(0.9, "wilson")
        assert limits(getattr(point, name)) == pytest.approx((hits / size, *interval))


def test_ratios_have_log_intervals():
    point = table(26, 15, 14, 58)
    for found, cells in (
        (point.lr_positive, (26, 41, 14, 72)),
        (point.lr_negative, (15, 41, 58, 72)),
    ):
        ratio = relative_risk(*cells)
        assert limits(found) == pytest.approx((ratio.relative_risk, *ratio.confidence_interval()))
    odds = stats.contingency.odds_ratio([[26, 15], [14, 58]], kind="sample")
    assert limits(point.odds_ratio) == pytest.approx((odds.statistic, *odds.confidence_interval()))


def test_an_empty_cell_leaves_one_finite_limit():
    point = table(10, 0, 0, 20)
    assert point.lr_positive.value == point.lr_positive.high == point.odds_ratio.high == math.inf
    se = math.sqrt(1 / 10.5 + 2 + 2 + 1 / 20.5)
    assert point.odds_ratio.low == pytest.approx(10.5 * 20.5 / 0.25 * math.exp(-Z * se))
    assert point.lr_negative.value == point.lr_negative.low == 0 < point.lr_negative.high < 1


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 4), st.integers(1, 5)), max_size=12),
    st.sampled_from(["rows", "weights", "clusters", "both"]),
    st.sampled_from([None, 0.02]),
)
def test_every_interval_holds_its_value_or_says_why_not(rows, design, prevalence):
    labels, scores, extra = zip(*rows, (True, 2, 1), (False, 3, 1), strict=True)
    options = {"cluster": extra} if design in ("clusters", "both") else {}
    if design in ("weights", "both"):
        options |= {"sample_weight": np.array(extra) / 7, "weight_kind": "sampling"}
    curve = rw.roc(labels, scores, **options)
    requests = [{"threshold": t} for t in (0, 2, 3, 9)] + [{"fpr": 0.3}, {"sensitivity": 0.8}]
    for request in [*requests, {"precision": 0.01}]:
        point = curve.at(**request, prevalence=prevalence)
        assert "TP" in repr(point)
        for name in ESTIMATES:
            found = getattr(point, name)
            assert bool(found.reason) == math.isnan(found.low), repr(found)
            top = math.inf if name.startswith(("lr", "odds")) else 1
            assert found.reason or 0 <= found.low <= found.value <= found.high <= top, name


def test_f1_and_mcc_equal_scikit_learn():
    labels, scores = sample()
    weights = np.random.default_rng(1).random(len(labels))
    point = rw.roc(labels, scores, sample_weight=weights).at(0.3)
    for found, peer in ((point.f1, metrics.f1_score), (point.mcc, metrics.matthews_corrcoef)):
        assert found == pytest.approx(peer(labels, scores >= 0.3, sample_weight=weights))


def test_a_stated_prevalence_gives_the_measures_of_such_a_population():
    stated, population = table(9, 1, 2, 8, prevalence=0.01), table(9, 1, 198, 792)
    for name in ("ppv", "npv", "accuracy", "f1", "mcc"):
        assert float(getattr(stated, name)) == pytest.approx(float(getattr(population, name)))
    assert stated == table(9, 1, 2, 8).at_prevalence(0.01)
    se = math.sqrt(0.1 / 9 + 0.8 / 2)
    low = stats.logistic.cdf(stats.logistic.ppf(stated.ppv.value) - Z * se)
    assert stated.ppv.low == pytest.approx(low)


def test_frequency_weights_are_repeated_rows():
    labels, scores = sample()
    times = np.random.default_rng(1).integers(1, 4, len(labels))
    weighted = rw.roc(labels, scores, sample_weight=times, weight_kind="frequency").at(fpr=0.2)
    repeated = rw.roc(labels.repeat(times), scores.repeat(times)).at(fpr=0.2)
    assert all_limits(weighted) == pytest.approx(all_limits(repeated))
    assert weighted.corrected == repeated.corrected


@pytest.mark.parametrize("weight", [1e-200, 0.1, 40, 1e200])
def test_equal_sampling_weights_change_nothing(weight):
    labels, scores = sample()
    weighted = rw.roc(labels, scores, sample_weight=[weight] * 120, weight_kind="sampling")
    plain = rw.roc(labels, scores).at(sensitivity=0.9)
    assert all_limits(weighted.at(sensitivity=0.9)) == pytest.approx(all_limits(plain))


def test_cluster_errors_are_those_of_a_ratio_of_cluster_totals():
    labels, scores = sample(400)
    cluster, weights = np.arange(400) // 8, np.random.default_rng(1).random(400)
    scores += np.random.default_rng(2).normal(size=50)[cluster]
    curve = rw.roc(labels, scores, cluster=cluster, sample_weight=weights, weight_kind="sampling")
    point, called = curve.at(0.5), scores >= 0.5

    def shares(members, hits):
        own = weights * members / np.sum(weights * members)
        return np.bincount(cluster, own * (hits - np.sum(own * hits))), np.sum(own * hits)

    def se(errors):
        return math.sqrt(np.sum(errors**2) * 50 / 49)

    (tpr_errors, tpr), (fpr_errors, fpr) = shares(labels, called), shares(1 - labels, called)
    assert point.sensitivity.se == pytest.approx(se(tpr_errors))
    assert point.ppv.se == pytest.approx(se(shares(called, labels)[0]))
    assert point.lr_positive.se == pytest.approx(
        tpr / fpr * se(tpr_errors / tpr - fpr_errors / fpr)
    )


def test_weights_of_no_stated_kind_give_counts_but_no_intervals():
    point = rw.roc([1, 1, 0], [3, 1, 2], sample_weight=[1.5, 0.5, 1]).best()
    assert (point.tp, point.sensitivity.value) == (1.5, 0.75)
    assert math.isnan(point.sensitivity.low)
    assert "weight_kind" in repr(point)
    with pytest.raises(rw.InputError, match="weight_kind"):
        _ = point.corrected


def test_the_interval_at_a_target_covers_where_the_fixed_one_does_not():
    labels, covered = np.arange(200) < 160, []
    truth = stats.norm.sf(stats.norm.ppf(0.8) - 1)
    for scores in np.random.default_rng(0).normal(size=(300, 200)) + labels:
        curve = rw.roc(labels, scores)
        point = curve.at(specificity=0.8)
        found = (point.sensitivity_at_target, point.sensitivity)
        covered.append([each.low <= truth <= each.high for each in found])
    allowing, fixed = np.mean(covered, axis=0)
    assert fixed < 0.8 < 0.92 < allowing < 0.99


@pytest.mark.parametrize(
    ("target", "at_target"),
    [
        ({"sensitivity": 0.95}, ["specificity"]),
        ({"specificity": 0.9}, ["sensitivity"]),
        ({"fpr": 0.1}, ["sensitivity"]),
        ({"precision": 0.8}, ["sensitivity", "specificity"]),
        ({"sensitivity": 1}, []),
        ({"threshold": 0.5}, []),
    ],
)
def test_a_target_leaves_the_cut_off_its_own_intervals(target, at_target):
    point = rw.roc(*sample()).at(**target)
    for rate, hits in (("sensitivity", point.tp), ("specificity", point.tn)):
        own, wider = getattr(point, rate), getattr(point, f"{rate}_at_target")
        interval = stats.binomtest(hits, 60).proportion_ci(0.95, "wilson")
        assert limits(own) == pytest.approx((hits / 60, *interval))
        assert (wider is not None) == (rate in at_target)
        assert (f"{rate} at the true target" in repr(point)) == (rate in at_target)
        if wider is not None:
            assert (wider.method, wider.value) == ("wilson-target", own.value)
            assert wider.low < own.low


@pytest.mark.parametrize(("values", "is_forced"), [(1, True), (2, True), (3, False)])
def test_a_score_needs_three_values_for_a_choice(values, is_forced):
    labels, scores = sample()
    curve = rw.roc(labels, np.digitize(scores, [0.5, 1][: values - 1]))
    for point in (curve.best(), curve.at(sensitivity=0.5)):
        assert (point.is_forced, point.is_chosen) == (is_forced, not is_forced)
        assert (point.corrected is None) == (point.stability is None) == is_forced
        assert ("chosen" not in repr(point)) == is_forced
    assert not curve.at(1).is_forced


def test_predict_applies_the_cut_off_to_new_scores():
    point = rw.roc([1, 0], [1, 3], direction="lower").at(2)
    assert point.predict([2, 2.0000001, -math.inf]).tolist() == [True, False, True]
    assert rw.roc([0, 1], [2, 1]).at(fpr=0).predict([math.inf]).tolist() == [False]
    for gap in (None, math.nan):
        with pytest.raises(rw.InputError, match="missing in 1 of 2 rows"):
            point.predict([1, gap])


@pytest.mark.parametrize("threshold", [-9, 0.3, 9])
@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    "design",
    [
        {},
        {"cluster": np.arange(120) // 6},
        {"sample_weight": range(120), "weight_kind": "sampling"},
    ],
)
def test_the_point_without_a_curve_is_the_same_point(any_blocks, threshold, direction, design):
    direct = rw.operating_point(*sample(), threshold, direction=direction, **design)
    from_curve = rw.roc(*sample(), direction=direction, **design).at(threshold)
    assert direct == from_curve
    assert all_limits(direct) == pytest.approx(all_limits(from_curve), nan_ok=True)


@pytest.mark.parametrize("rows", [60, 3000])
def test_the_correction_equals_a_plain_bootstrap(rows):
    (labels, scores), rng = sample(rows), np.random.default_rng(5)
    classes, gaps, cuts = (scores[labels == 1], scores[labels == 0]), [], []

    def index(positives, negatives, cut):
        return np.searchsorted(np.sort(negatives), cut) - np.searchsorted(np.sort(positives), cut)

    for _ in range(1500):
        drawn = [np.sort(rng.choice(own, len(own))) for own in classes]
        cuts.append(drawn[0][np.argmax(index(*drawn, drawn[0]))])
        gaps.append((index(*drawn, cuts[-1]) - index(*classes, cuts[-1])) / (rows / 2))
    point = rw.roc(labels, scores).best()
    assert point.youden - point.corrected.youden == pytest.approx(np.mean(gaps), rel=0.2)
    ends = np.array([point.stability.low, point.stability.high])
    slack = (ends[1] - ends[0]) / 50
    assert np.all(np.quantile(cuts, [0.005, 0.95]) - slack <= ends)
    assert np.all(ends <= np.quantile(cuts, [0.05, 0.995]) + slack)


@pytest.mark.parametrize("rows", [40, 100])
def test_the_correction_removes_half_the_optimism_or_more(rows):
    points = [rw.roc(*sample(rows, seed)).best().resampled(100) for seed in range(400)]
    cuts = np.array([point.threshold for point in points])
    true = np.mean(stats.norm.cdf(cuts) - stats.norm.cdf(cuts - 1))
    apparent, corrected = np.mean([(p.youden, p.corrected.youden) for p in points], axis=0)
    assert abs(corrected - true) < (apparent - true) / 2


def test_copied_rows_are_as_optimistic_as_their_clusters():
    labels, scores = sample(60)
    plain = rw.roc(labels, scores).best().corrected.youden
    copies = (labels.repeat(9), scores.repeat(9))
    clustered = rw.roc(*copies, cluster=np.arange(60).repeat(9)).best().corrected.youden
    assert clustered == pytest.approx(plain, abs=0.01)
    assert rw.roc(*copies).best().corrected.youden > plain + 0.02


def test_resampling_follows_the_seed_alone(any_blocks):
    curve = rw.roc(*sample())
    assert curve.best().corrected == curve.best().corrected
    other = curve.best().resampled(rng=1).corrected
    assert other != curve.best().corrected
    assert other.youden == pytest.approx(curve.best().corrected.youden, abs=0.01)


def test_the_stability_range_runs_from_low_to_high_in_both_directions():
    labels, scores = sample()
    up, down = rw.roc(labels, scores).best(), rw.roc(labels, -scores, direction="lower").best()
    assert up.stability.low < up.threshold < up.stability.high
    assert (down.stability.low, down.stability.high) == (-up.stability.high, -up.stability.low)


def test_only_a_chosen_cut_off_has_a_correction():
    curve = rw.roc(*sample())
    fixed = curve.at(0.5)
    assert (fixed.is_chosen, fixed.corrected, fixed.stability) == (False, None, None)
    assert curve.at(precision=0.8).corrected.n_resamples == 1000
    assert rw.roc([1, 0, 0], [2, 1, 3]).best().corrected is None


def test_a_point_pickles_even_with_a_lambda():
    curve = rw.roc(*sample())
    for point in (curve.best("mcc"), curve.best(lambda sweep: sweep.youden)):
        copy = pickle.loads(pickle.dumps(point))
        assert (copy, copy.corrected, repr(copy)) == (point, point.corrected, repr(point))
    assert copy.corrected.youden == pytest.approx(curve.best().corrected.youden, abs=0.01)


def test_the_rule_is_a_code_with_values_and_words():
    rule = rw.roc(*sample()).best("cost", miss_cost=5, prevalence=0.1, max_fpr=0.3).rule
    values = {"miss_cost": 5, "false_alarm_cost": 1, "max_fpr": 0.3, "prevalence": 0.1}
    assert (rule.code, rule.values, rule.is_chosen) == ("cost", values, True)
    assert str(rule) == (
        "least expected cost, a miss costing 5 and a false alarm 1, keeping false positive rate "
        "at most 30%, at a prevalence of 10%"
    )


def test_choosing_and_correcting_a_cut_off_needs_no_scipy():
    code = (
        "import sys, rocwise; curve = rocwise.roc([0, 1] * 9, range(18));"
        "print(curve.best().corrected, curve.at(fpr=0.2), curve.notes, 'scipy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("False\n")


@pytest.mark.parametrize("weight", [1e50, 1e200, 1e300])
def test_one_unseen_negative_could_outweigh_every_positive(weight):
    labels, scores, weights = [1, 1, 1, 0, 0, 0], [6, 5, 2, 4, 3, 1], [1 / weight, weight]
    curve = rw.roc(labels, scores, sample_weight=np.repeat(weights, 3), weight_kind="sampling")
    point = curve.at(5)
    assert (point.ppv.value, point.ppv.low, point.ppv.high) == pytest.approx((1, 0, 1))
    assert point.f1 == pytest.approx(2 * 2 / (2 * 2 + 1))
