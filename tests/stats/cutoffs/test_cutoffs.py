"""Choosing a cut-off: every rule against a brute-force search in exact fractions."""

import json
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import EDGE_CASES, counts_at, edge_case, reference_studies
from scipy.stats import binom

import rocwise as rw


@st.composite
def studies(draw):
    """A curve, and each of its points as (threshold, tp, fp, fn, tn), the origin last."""
    rows = draw(
        st.lists(st.tuples(st.booleans(), st.integers(0, 9), st.integers(1, 3)), max_size=24)
    )
    labels, scores, weights = map(list, zip(*rows, (True, 5, 1), (False, 4, 2), strict=True))
    unit = draw(st.sampled_from([None, 1, 0.1, 1e-9]))
    weights = None if unit is None else weights
    sign = draw(st.sampled_from([1, -1]))
    curve = rw.roc(
        labels,
        [sign * score for score in scores],
        sample_weight=weights and [unit * weight for weight in weights],
        direction="higher" if sign == 1 else "lower",
    )
    m, n = counts_at(labels, scores, -1, weights)
    counts = [(sign * s, *counts_at(labels, scores, s, weights)) for s in sorted(set(scores))]
    points = [*counts, (None, Fraction(0), Fraction(0))]
    return curve, [(s, Fraction(tp), Fraction(fp), m - tp, n - fp) for s, tp, fp in points]


def signed_square_mcc(tp, fp, fn, tn):
    margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return (tp * tn - fp * fn) * abs(tp * tn - fp * fn) / margins if margins else 0


def at_one_in_ten(function):
    def rescaled(tp, fp, fn, tn):
        m, n = tp + fn, fp + tn
        return function(tp / m, 9 * fp / n, fn / m, 9 * tn / n)

    return rescaled


def youden(tp, fp, fn, tn):
    return tp / (tp + fn) - fp / (fp + tn)


def cost(tp, fp, fn, tn):
    return -(3 * fn + 2 * fp)


CRITERIA = {
    "youden": ("youden", {}, youden),
    "corner": (
        "corner",
        {},
        lambda tp, fp, fn, tn: -((fn / (tp + fn)) ** 2) - (fp / (fp + tn)) ** 2,
    ),
    "f1": ("fbeta", {}, lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn)),
    "f2": ("fbeta", {"beta": 2}, lambda tp, fp, fn, tn: 5 * tp / (5 * tp + 4 * fn + fp)),
    "mcc": ("mcc", {}, signed_square_mcc),
    "rare mcc": ("mcc", {"prevalence": 0.1}, at_one_in_ten(signed_square_mcc)),
    "errors": ("cost", {}, lambda tp, fp, fn, tn: -(fn + fp)),
    "cost": ("cost", {"miss_cost": 0.3, "false_alarm_cost": 0.2}, cost),
    "rare cost": (
        "cost",
        {"miss_cost": 3, "false_alarm_cost": 2, "prevalence": 0.1},
        at_one_in_ten(cost),
    ),
}
MEETS = {
    "sensitivity": lambda t, tp, fp, fn, tn: tp >= t * (tp + fn),
    "specificity": lambda t, tp, fp, fn, tn: tn >= t * (fp + tn),
    "fpr": lambda t, tp, fp, fn, tn: fp <= t * (fp + tn),
    "precision": lambda t, tp, fp, fn, tn: tp + fp > 0 and tp >= t * (tp + fp),
}
SHARES = st.integers(0, 10).map(lambda tenths: Fraction(tenths, 10))


def winners(points, merit):
    """The thresholds of the best points, most sensitive first; the origin only if it must be."""
    top = max(merit(*point[1:]) for point in points)
    best = sorted((p for p in points if merit(*p[1:]) == top), key=lambda p: (-p[1], p[2]))
    return [p[0] for p in best if p[0] is not None or best[0][1] == 0]


@pytest.mark.parametrize("name", CRITERIA)
@given(studies())
def test_best_is_the_brute_force_optimum_with_all_its_ties(name, study):
    (curve, points), (criterion, options, merit) = study, CRITERIA[name]
    found = curve.best(criterion, **options)
    assert [tie.threshold for tie in found.ties] == winners(points, merit)
    assert (found.ties[0], found.n_ties) == (found, len(found.ties))


@pytest.mark.parametrize("rate", MEETS)
@given(studies(), SHARES)
def test_limits_keep_the_search_to_points_that_meet_them(rate, study, target):
    curve, points = study
    limit = {"max_fpr" if rate == "fpr" else f"min_{rate}": float(target)}
    if allowed := [point for point in points if MEETS[rate](target, *point[1:])]:
        assert [t.threshold for t in curve.best(**limit).ties] == winners(allowed, youden)
    else:
        with pytest.raises(rw.InputError, match="No cut-off reaches precision"):
            curve.best(**limit)


@pytest.mark.parametrize("rate", MEETS)
@given(studies(), SHARES)
def test_a_target_is_met_and_no_point_that_meets_it_is_better(rate, study, target):
    curve, points = study
    if allowed := [point for point in points if MEETS[rate](target, *point[1:])]:
        order = (lambda p: (-p[2], p[1])) if rate == "sensitivity" else (lambda p: (p[1], -p[2]))
        assert curve.at(**{rate: float(target)}).threshold == max(allowed, key=order)[0]


@given(studies(), st.sampled_from(list(CRITERIA)), SHARES)
def test_skipping_hopeless_stretches_loses_no_optimum(any_blocks, study, name, target):
    (curve, points), (criterion, options, merit) = study, CRITERIA[name]
    allowed = [point for point in points if MEETS["fpr"](target, *point[1:])]
    found = curve.best(criterion, **options, max_fpr=float(target))
    assert [tie.threshold for tie in found.ties] == winners(allowed, merit)


@given(studies())
def test_a_function_of_the_sweep_is_maximised(study):
    curve, points = study
    found = curve.best(lambda sweep: 1e-20 * (sweep.tpr + 2 * sweep.specificity))
    expected = winners(points[:-1], lambda tp, fp, fn, tn: tp / (tp + fn) + 2 * tn / (fp + tn))
    assert [tie.threshold for tie in found.ties] == expected


def test_a_function_that_is_undefined_somewhere_still_has_a_best():
    assert rw.roc([1, 0, 1, 0], [4, 3, 2, 1]).best(lambda sweep: sweep.npv).threshold == 2


def test_long_curves_are_searched_without_missing_a_second_peak():
    rng = np.random.default_rng(0)
    labels = np.concatenate([rng.random(20_000) < share for share in (0.9, 0.1, 0.91, 0.1)])
    curve = rw.roc(labels, -np.arange(len(labels)))
    tp, fp = np.cumsum(labels), np.cumsum(~labels)
    index = tp * fp[-1] - fp * tp[-1]
    assert {-t.threshold for t in curve.best().ties} == set(np.flatnonzero(index == index.max()))
    assert curve.at(precision=0.6).tp == tp[5 * tp >= 3 * (tp + fp)].max()


def test_optima_that_floats_cannot_tell_apart_are_told_apart():
    big = 2**58
    weights = [big, big, big - 1, big]
    best = rw.roc([1, 0, 1, 0], [4, 3, 2, 1], sample_weight=weights).best()
    assert [(tie.threshold, tie.tp) for tie in best.ties] == [(4, big)]


@pytest.mark.parametrize(("columns", "answers"), reference_studies())
def test_youden_points_equal_proc(columns, answers):
    for name, expected in answers["scores"].items():
        curve = rw.roc(columns[answers["truth"]], columns[name], pos_label=answers["positive"])
        assert summaries(curve.best("youden").ties) == expected["youden"]


def summaries(points):
    return [{"threshold": p.threshold, "tp": p.tp, "fp": p.fp} for p in points]


def edge_curve(name):
    return rw.roc(*edge_case(name)[:2]), EDGE_CASES[name]["extra"].get("expect")


@pytest.mark.parametrize("name", ["cutoff-several-best", "cutoff-none-useful", "cutoff-rounded"])
def test_youden_edge_cases(name):
    curve, expected = edge_curve(name)
    assert summaries(curve.best().ties) == expected


def test_counts_are_at_the_given_value_not_the_nearest_score():
    curve, expected = edge_curve("cutoff-at-given-value")
    assert summaries(curve.at(threshold=point["threshold"]) for point in expected) == expected


def test_thresholds_fit_strict_json():
    curve, _ = edge_curve("cutoff-json")
    nobody = rw.roc([0, 1], [2, 1]).at(fpr=0)
    assert json.dumps([curve.best().threshold, nobody.threshold], allow_nan=False) == "[0.35, null]"


@pytest.mark.parametrize(
    "name", ["cutoff-rounded", "near-one-ulp", "int64-above-2p53", "sigmoid-saturation"]
)
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_printed_cut_off_typed_back_gives_the_printed_counts(name, direction):
    labels, scores, _ = edge_case(name)
    curve = rw.roc(labels, scores, direction=direction)
    threshold, tp, fp = re.search(r"= (\S+) .* TP (\d+), .* FP (\d+)", repr(curve.best())).groups()
    again = curve.at(json.loads(threshold))
    assert (again.tp, again.fp) == (int(tp), int(fp))
    assert again.predict(scores).sum() == again.tp + again.fp


@pytest.mark.parametrize("m", [29, 45, 46, 100, 500])
@pytest.mark.parametrize("sign", [1, -1])
def test_guarantee_takes_the_highest_order_statistic_that_is_safe(m, sign):
    scores = np.random.default_rng(m).normal(size=(2, m)) + np.array([[1], [0]])
    direction = "higher" if sign == 1 else "lower"
    curve = rw.roc(np.repeat([1, 0], m), sign * scores.ravel(), direction=direction)
    k = max(k for k in range(1, m + 1) if binom.sf(k - 1, m, 0.1) >= 0.95)
    assert curve.guarantee(sensitivity=0.9).threshold == sign * np.sort(scores[0])[k - 1]
    point = curve.guarantee(specificity=0.9)
    assert (point.fp, point.tp) == (k - 1, np.sum(scores[0] > np.sort(scores[1])[-k]))


def test_guarantee_holds_where_the_plain_target_does_not():
    draws, labels = np.random.default_rng(0).random((1000, 200)), np.arange(200) < 100
    curves = [rw.roc(labels, scores) for scores in draws]  # True sensitivity is 1 - threshold.
    assert np.mean([c.guarantee(sensitivity=0.9).threshold <= 0.1 for c in curves]) >= 0.95
    assert np.mean([c.at(sensitivity=0.9).threshold <= 0.1 for c in curves]) < 0.6


def test_guarantee_counts_clusters_and_weights_for_what_they_are_worth():
    labels, scores = np.arange(200) % 2, np.random.default_rng(0).random(200)
    plain = rw.roc(labels, scores).guarantee(sensitivity=0.9).threshold
    copies = rw.roc(labels.repeat(5), scores.repeat(5), cluster=np.arange(200).repeat(5))
    weighted = rw.roc(labels, scores, sample_weight=np.full(200, 7.3), weight_kind="sampling")
    assert copies.guarantee(sensitivity=0.9).threshold == plain
    assert weighted.guarantee(sensitivity=0.9).threshold == plain


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: c.at(), "no target. Pass exactly one of: threshold, sensitivity"),
        (lambda c: c.at(0.5, fpr=0.1), "given threshold and fpr"),
        (lambda c: c.at(sensitivity=90), "sensitivity is 90"),
        (lambda c: c.at(float("nan")), "threshold holds NaN"),
        (lambda c: c.at([1, 2]), "threshold holds 2 values"),
        (lambda c: c.at(2, prevalence=1), "prevalence is 1"),
        (lambda c: c.at(precision=0.9), "highest that one does: 0.666666"),
        (lambda c: c.best("f1"), "For F1, use 'fbeta'"),
        (lambda c: c.best(miss_cost=5), 'miss_cost belongs to criterion="cost"'),
        (lambda c: c.best("cost", miss_cost=-1), "miss_cost is -1"),
        (lambda c: c.best(min_sensitivity=1, max_fpr=0), "Relax a limit"),
        (lambda c: c.best(lambda sweep: 1.0), "one number for each row"),
        (lambda c: c.best(lambda sweep: sweep.tpr * np.nan), "no number at any score"),
        (lambda c: c.guarantee(sensitivity=0.95), "at least 59 positives, and there are 2"),
        (lambda c: c.guarantee(specificity=0.99), "at least 299 negatives"),
        (lambda c: c.guarantee(sensitivity=1), "sensitivity is 1"),
    ],
)
def test_bad_requests_name_their_cause(call, message):
    with pytest.raises(rw.InputError, match=message):
        call(rw.roc([0, 1, 1, 0], [4, 3, 2, 1]))
