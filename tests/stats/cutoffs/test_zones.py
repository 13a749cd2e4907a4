"""Zones, strict rules, alert rates, equal errors and shipped cut-offs, against plain counting."""

import io
import json
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import counts_at
from scipy import stats

import rocwise as rw

RNG = np.random.default_rng(8)
Y = RNG.random(300) < 0.4
SCORES = np.round(RNG.normal(size=300) + Y, 1)
DESIGNS = {
    "rows": {},
    "clusters": {"cluster": np.arange(300) // 3},
    "weights": {"sample_weight": RNG.lognormal(size=300), "weight_kind": "sampling"},
}
classes = st.lists(st.integers(0, 8), min_size=1, max_size=12)
shares = st.sampled_from([0, 0.3, 0.5, 0.8, 1])


def sample(positives, negatives):
    return np.repeat([1, 0], [len(positives), len(negatives)]), np.array(positives + negatives)


def limits(found):
    return found.value, found.low, found.high


def test_each_zone_has_scipys_intervals():
    found = rw.roc(Y, SCORES).zones([1, rw.Cutoff(0, inclusive=False)])
    masks = SCORES <= 0, (SCORES > 0) & (SCORES < 1), SCORES >= 1
    for zone, inside in zip(found.zones, masks, strict=True):
        a, b = int((inside & Y).sum()), int((inside & ~Y).sum())
        assert (zone.positives, zone.negatives) == (a, b)
        ratio = stats.contingency.relative_risk(a, int(Y.sum()), b, int((~Y).sum()))
        expected = ratio.relative_risk, *ratio.confidence_interval()
        assert limits(zone.likelihood_ratio) == pytest.approx(expected)
        for estimate, k, n in ((zone.share, a + b, 300), (zone.probability, a, a + b)):
            wilson = stats.binomtest(k, n).proportion_ci(method="wilson")
            assert limits(estimate) == pytest.approx((k / n, *wilson))


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_a_middle_zone_is_the_yes_or_no_test_of_lying_in_it(design, prevalence):
    options = DESIGNS[design]
    zone = rw.roc(Y, SCORES, **options).zones([0, 1], prevalence=prevalence).zones[1]
    inside = rw.roc(Y, (SCORES >= 0) & (SCORES < 1), **options).at(True, prevalence=prevalence)
    # Under weights the allowance for an unseen row depends on the order within a cell.
    slack = 0.03 if design == "weights" else 1e-9
    assert limits(zone.likelihood_ratio) == pytest.approx(limits(inside.lr_positive), rel=slack)
    assert limits(zone.probability) == pytest.approx(limits(inside.ppv), rel=slack)
    assert zone.share.value == pytest.approx(inside.alert_rate)


@given(classes, classes, shares, shares, st.sampled_from([1, -1]))
def test_a_grey_zone_is_left_just_when_no_cut_off_meets_both(positives, negatives, out, into, sign):
    y, scores = sample(positives, negatives)
    curve = rw.roc(y, sign * scores, direction="higher" if sign == 1 else "lower")
    found = curve.zones(rule_out=out, rule_in=into)
    counts = [counts_at(y, scores, threshold) for threshold in range(10)]
    rates = [(float(tp / len(positives)), float(1 - fp / len(negatives))) for tp, fp in counts]
    youdens = [se + sp - 1 for se, sp in rates if se >= out and sp >= into]
    assert (found.both is not None, found.grey is None) == (bool(youdens),) * 2
    if found.both:
        assert found.both.youden == pytest.approx(max(youdens))
    else:
        undecided = found.rule_out.predict(sign * scores) & ~found.rule_in.predict(sign * scores)
        assert found.grey.share.value == pytest.approx(undecided.mean())
        assert undecided.any()
    assert sum(zone.share.value for zone in found.zones) == pytest.approx(1)


def test_zones_are_carried_to_other_rows_unchanged():
    found = rw.roc(Y[:150], SCORES[:150]).zones(rule_out=0.9, rule_in=0.9)
    carried = rw.roc(Y[150:], SCORES[150:]).zones(found)
    inside = (SCORES[150:] >= found.rule_out.threshold) & (SCORES[150:] < found.rule_in.threshold)
    assert carried.grey.share.value == pytest.approx(inside.mean())
    assert not carried.rule_in.is_chosen
    assert repr(rw.load(io.BytesIO(pickle.dumps(carried)))) == repr(carried)


def test_an_empty_zone_says_so():
    low, empty, high = rw.roc([1, 1, 0, 0], [4, 3, 2, 1]).zones([2.6, 2.4, 2.4]).zones
    assert (empty.start.threshold, empty.likelihood_ratio.reason.code) == (2.4, "empty_zone")
    assert (low.likelihood_ratio.value, high.likelihood_ratio.value) == (0, math.inf)


@given(classes, classes, st.integers(-1, 9), st.booleans(), st.sampled_from([1, -1]))
def test_a_rule_is_counted_shipped_and_carried_with_its_sign(positives, negatives, at, is_in, sign):
    y, scores = sample(positives, negatives)
    curve = rw.roc(y, sign * scores, direction="higher" if sign == 1 else "lower")
    point = curve.at(sign * at, inclusive=is_in)
    assert (point.tp, point.fp) == counts_at(y, scores, at, inclusive=is_in)
    assert ("=" in point.condition) == is_in
    shipped = rw.Cutoff.from_dict(json.loads(json.dumps(point.to_dict())))
    assert (shipped.predict(sign * scores) == (scores >= at if is_in else scores > at)).all()
    assert curve.at(shipped) == point


@pytest.mark.parametrize(
    "scores",
    [np.float32([0.9, 0.7, 0.6, 0.1]), [math.inf, math.inf, 1, 0], 2**62 + np.arange(4)[::-1]],
)
def test_awkward_thresholds_survive_json(scores):
    curve = rw.roc([1, 1, 0, 0], scores)
    for point, calls in ((curve.best(), [1, 1, 0, 0]), (curve.at(alert_rate=0), [0] * 4)):
        shipped = rw.Cutoff.from_dict(json.loads(json.dumps(point.to_dict(), allow_nan=False)))
        assert shipped.predict(scores).tolist() == calls
    assert len(pickle.dumps(rw.roc(Y, SCORES).best().cutoff)) < 200


@given(classes, classes, shares, st.sampled_from([None, 0.25]))
def test_an_alert_rate_takes_the_most_lenient_score_within_it(positives, negatives, rate, stated):
    y, scores = sample(positives, negatives)
    share = Fraction(len(positives), len(y)) if stated is None else Fraction(stated)

    def alerts(threshold):
        tp, fp = counts_at(y, scores, threshold)
        return share * tp / len(positives) + (1 - share) * fp / len(negatives)

    within = [each for each in scores.tolist() if alerts(each) <= Fraction(str(rate))]
    point = rw.roc(y, scores).at(alert_rate=rate, prevalence=stated)
    assert point.threshold == min(within, default=None)
    assert point.alert_rate == pytest.approx(alerts(min(within, default=9)))


@given(classes, classes)
def test_the_equal_error_cut_off_has_the_nearest_error_rates(positives, negatives):
    y, scores = sample(positives, negatives)
    counts = (counts_at(y, scores, each) for each in scores.tolist())
    nearest = min(abs(tp / len(positives) + fp / len(negatives) - 1) for tp, fp in counts)
    point = rw.roc(y, scores).best("eer")
    assert abs(point.tpr + point.fpr - 1) == pytest.approx(float(nearest), abs=1e-12)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda curve: curve.zones(), "needs cutoffs"),
        (lambda curve: curve.zones(0.5), "Pass a list"),
        (lambda curve: curve.zones([0], rule_in=0.9), "cannot go with rule_in"),
        (lambda curve: curve.zones(rule_out=95), "rule_out is 95"),
        (lambda curve: curve.at(rw.Cutoff(1, "lower")), "runs against"),
        (lambda curve: curve.at(sensitivity=0.9, inclusive=False), "inclusive=False is for"),
        (lambda curve: curve.best("eer", max_fpr=0.1), "max_fpr cannot go with"),
        (lambda curve: rw.Cutoff.from_dict({"threshold": 1}), "lacks 'direction' and"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(rw.InputError, match=cause):
        call(rw.roc(Y, SCORES))
