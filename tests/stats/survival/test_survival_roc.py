"""The curve at a horizon, against pair-by-pair sums, their derivatives, and R."""

import datetime
import io
import json
import pickle
import tracemalloc
from pathlib import Path

import follow_up_oracles as oracle
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from oracles import SHARED, needs_shared

import rocwise as rw

FROM_R = json.loads(Path(__file__).with_name("answers_from_r.json").read_text())
TIME, STATUS, A, B = oracle.cohort(1, 60)
DIED = STATUS == 1


def fitted(time=TIME, status=STATUS, scores=None, **options):
    scores = {"a": A, "b": B} if scores is None else scores
    return rw.survival_roc(time, status, scores, **{"horizons": [3, 6], "competing": 2} | options)


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("competing", [False, True])
def test_estimates_and_errors_are_those_of_the_definition(tied, competing, any_blocks):
    time, status, a, b = oracle.cohort(3 + tied, 18, tied=tied, competing=competing)
    found = fitted(time, status, {"a": a, "b": b}, horizons=4)

    def auc(score):
        return lambda counts: oracle.auc(time, status, score, 4, counts)

    for ours, statistic in (
        (found.auc("a"), auc(a)),
        (found.curve("a").auc_ci(), auc(a)),
        (found.pair("a", "b"), lambda counts: auc(a)(counts) - auc(b)(counts)),
    ):
        value, se = oracle.with_error(statistic, 18)
        assert ours.value == pytest.approx(value, abs=1e-12)
        assert ours.se == pytest.approx(se * (18 / 17) ** 0.5, rel=1e-6)


@pytest.mark.parametrize(
    ("name", "hits", "misses"),
    [("sensitivity", 0, 1), ("specificity", 3, 2), ("ppv", 0, 2), ("npv", 3, 1)],
)
def test_a_cut_off_s_rates_allow_for_censoring(name, hits, misses):
    time, status, a, _ = oracle.cohort(5, 30)

    def rate(counts):
        cases, controls = oracle.class_weights(time, status, 6, counts)
        cells = [own[side].sum() for own in (cases, controls) for side in (a >= 0, a < 0)]
        return cells[hits] / (cells[hits] + cells[misses])

    value, se = oracle.with_error(rate, 30)
    point = fitted(time, status, a, horizons=6).curve().at(0)
    assert getattr(point, name).value == pytest.approx(value)
    seen = point._fourfold.design.seen_size((hits,), (misses,), value)
    assert (value * (1 - value) / seen) ** 0.5 == pytest.approx(se, rel=1e-6)
    assert se * 0.999 < getattr(point, name).se < se * 1.3


def test_a_zone_between_two_cut_offs_is_one_side_of_another_score_s():
    zone = fitted().curve("a", 6).zones([0, 2]).zones[1]
    point = fitted(scores=(A >= 0) & (A < 2)).curve("score", 6).at(1)
    for ours, theirs in ((zone.likelihood_ratio, point.lr_positive), (zone.probability, point.ppv)):
        assert (ours.value, ours.se) == pytest.approx((theirs.value, theirs.se), 0.03)


def test_without_censoring_it_is_the_plain_curve():
    plain = rw.roc(TIME <= 3, A)
    curve = rw.survival_roc(TIME, np.ones(60), A, horizons=3).curve()
    assert (curve.fpr.tolist(), curve.tpr.tolist()) == (plain.fpr.tolist(), plain.tpr.tolist())
    for name in ("sensitivity", "ppv", "npv", "lr_positive"):
        ours, theirs = (getattr(each.best(), name) for each in (curve, plain))
        assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high))


@pytest.mark.parametrize("name", FROM_R)
def test_it_gives_r_s_answers_for_seeded_data(name):
    """riskRegression 2026.3.11's `Score`, and survival 3.8-12's `concordance`."""
    rows = pl.DataFrame(FROM_R[name]["rows"])
    for kind, competes, score, time, value, se in FROM_R[name]["answers"]:
        given = rows["time"], rows["status"]
        labels = {"competing": [2]} if competes else {"censored": [0, 2]}
        if kind in ("harrell", "uno"):
            ours = rw.concordance(*given, rows[score], method=kind, until=time, **labels)
        else:
            found = rw.survival_roc(*given, rows.select("a", "b"), horizons=time, **labels)
            ours = found.auc(score) if kind == "auc" else found.pair("b", "a")
        assert (ours.value, ours.se) == (pytest.approx(value, abs=1e-10), pytest.approx(se, 0.01))


@needs_shared
@pytest.mark.parametrize("number", range(3))
def test_it_gives_r_s_answers_for_real_cohorts(number):
    folder = SHARED / "reference" / "studies"
    expected = json.loads((folder / "expected.json").read_text())["follow_up"][number]
    rows = pl.read_csv(folder / expected["file"])
    given = rows["time"], rows["status"]
    horizons = sorted({each["horizon"] for each in expected["auc"]})
    found = fitted(*given, rows.drop("time", "status"), horizons=horizons, method="wald")
    pairs = [(found.auc(each["score"], each["horizon"]), each) for each in expected["auc"]]
    for each in expected["differences"]:
        pairs.append((found.pair(each["a"], each["b"], each["horizon"]), each))
        assert pairs[-1][0].pvalue == pytest.approx(each["pvalue"], 0.001)
    for score, by_method in (expected["concordance"] or {}).items():
        for method, each in by_method.items():
            ours = rw.concordance(*given, rows[score], method=method, until=each.get("until"))
            pairs.append((ours, each))
    for ours, theirs in pairs:
        assert ours.value == pytest.approx(theirs["value"], abs=1e-12)
        assert ours.se == pytest.approx(theirs["se"], 0.001)


def test_wald_s_limits_are_symmetric_and_each_method_s_name_gives_it_again():
    found = fitted()
    for call in (
        lambda **how: found.auc("b", 3, **how),
        lambda **how: found.pair("a", "b", 3, **how),
        lambda **how: found.curve("b", 3).auc_ci(**how),
    ):
        wald, default = call(method="wald"), call()
        reach = 1.959964 * wald.se
        assert (wald.low, wald.high) == pytest.approx((wald.value - reach, wald.value + reach))
        assert default.low < wald.low
        for each in (wald, default):
            assert call(method=each.method).to_dict() == each.to_dict()
    assert fitted(method="wald").auc("b", 3) == found.auc("b", 3, method="wald")
    with pytest.raises(rw.InputError, match="method is 'delong'"):
        found.auc("a", 3, method="delong")


def test_perfect_scores_equal_scores_and_a_lone_case():
    found = fitted(scores={"perfect": -TIME, "same": -2 * TIME}, status=DIED)
    assert found.auc("perfect", 3).value == found.auc("perfect", 3).high == 1
    assert 0.7 < found.auc("perfect", 3).low < 0.95
    assert found.pair("perfect", "same", 3).reason.code == "same_ranking"
    lone = rw.survival_roc(
        [1, 2, 3, 4], [1, 0, 0, 1], {"a": [2, 9, 1, 3], "b": range(4)}, horizons=2
    )
    assert (lone.auc("a").value, lone.auc("a").reason.code) == (0.5, "one_row")
    assert lone.pair("a", "b").reason.code == "one_row"


@pytest.mark.parametrize("seed", range(4))
def test_rounding_is_no_evidence_for_a_constant_score(seed):
    time, status, a, _ = oracle.cohort(seed, 500, tied=False, competing=False)
    for found in (
        fitted(time, status, 0 * a, horizons=7).auc(method="wald"),
        rw.concordance(time, status, 0 * a, method="uno-wald"),
    ):
        assert (found.value, found.se, found.pvalue) == (0.5, 0, 1)


def test_three_scores_get_holm_s_adjustment():
    found = fitted(scores={"a": A, "b": B, "c": B - A})
    pairs = found.pairs(3)
    assert pairs.holm_pvalue.min() == pytest.approx(3 * pairs.pvalue.min())
    assert found.pair("a", "c", 3).se == pytest.approx(
        fitted(scores={"a": A, "c": B - A}).pair("a", "c", 3).se
    )


@pytest.mark.parametrize(
    "columns",
    [np.c_[A, B], np.c_[A, B].tolist(), {6: B, 3.0: A}, pd.DataFrame({"early": A, "late": B})],
    ids=lambda each: type(each).__name__,
)
def test_a_score_may_have_a_column_for_each_horizon(columns):
    found, whole = fitted(scores={"risk": columns, "a": A}), fitted()
    assert (found.auc("risk", 3), found.auc("risk", 6)) == (whole.auc("a", 3), whole.auc("b", 6))
    assert found.pair("risk", "a", 6).se == whole.pair("b", "a", 6).se
    assert found.auc("a", 4) == whole.auc("a", 4)
    with pytest.raises(rw.InputError, match="none for 4"):
        found.auc("risk", 4)


DAYS = TIME.astype("m8[D]")
DURATIONS = {
    "numpy": DAYS,
    "nanoseconds": DAYS.astype("m8[ns]"),
    "list": DAYS.tolist(),
    "pandas": pd.Series(DAYS.astype("m8[s]")),
    "pandas on arrow": pd.Series(DAYS.astype("m8[s]")).astype("duration[s][pyarrow]"),
    "polars": pl.Series(DAYS.astype("m8[ms]")),
    "arrow": pa.array(DAYS.astype("m8[us]")),
}


@pytest.mark.parametrize("kind", DURATIONS)
def test_times_may_be_durations(kind):
    horizons = [datetime.timedelta(hours=72), np.timedelta64(6, "D")]
    found = fitted(DURATIONS[kind], horizons=horizons)
    assert found.auc("a", pd.Timedelta(days=3)) == fitted().auc("a", 3)
    assert found.aucs.se.tolist() == fitted().aucs.se.tolist()
    ours = rw.concordance(DURATIONS[kind], DIED, A, until=horizons[0])
    assert ours == rw.concordance(TIME, DIED, A, until=3)


@pytest.mark.parametrize("kind", [np.int8, np.uint64, np.float32, object])
def test_the_type_of_the_times_changes_nothing(kind):
    scale = 0.1 if kind is np.float32 else 1
    found = fitted(
        (TIME * scale).round(1).astype(kind), horizons=[round(3 * scale, 1), 6.5 * scale]
    )
    assert found.aucs.auc.tolist() == fitted().aucs.auc.tolist()


def test_labels_directions_and_missing_values():
    words = np.array(["alive", "dead", "transplant"])[STATUS].tolist()
    found = fitted(
        [*TIME, 2, None], [*words, None, "dead"], {"a": [*-A, 1, 1]}, pos_label="dead",
        competing="transplant", direction={"a": "lower"}, nan_policy="omit",
    )  # fmt: skip
    assert (found.auc("a", 3), found.n_omitted) == (fitted().auc("a", 3), 2)
    assert fitted(status=words, competing="transplant", censored="alive").pos_label == "dead"
    either = fitted(pos_label=[1, 2], competing=None)
    assert either.auc("a", 6) == fitted(status=STATUS > 0).auc("a", 6)


def test_counts_are_people_and_the_incidence_is_aalen_and_johansen_s():
    counts, curve = fitted().counts, fitted().curve("a", 6)
    ended = [np.sum((TIME <= 6) & (code == STATUS)) for code in (1, 2, 0)]
    assert [counts[name][1] for name in ("cases", "competing", "censored")] == ended
    assert (curve.n_positive, curve.n_negative) == (ended[0], ended[1] + np.sum(TIME > 6))
    free, incidence = 1.0, 0.0
    for moment in range(1, 7):
        incidence += free * np.sum(DIED[moment == TIME]) / np.sum(moment <= TIME)
        free *= 1 - np.sum(STATUS[moment == TIME] > 0) / np.sum(moment <= TIME)
    assert (counts.incidence[1], curve.prevalence) == pytest.approx((incidence, incidence))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"time": TIME - 2}, "time is negative in .* such as -1"),
        ({"time": np.where(DIED, TIME, np.inf)}, "time is infinite"),
        ({"time": np.datetime64("2020-01-01") + DAYS}, "time holds dates"),
        ({"time": [datetime.date(2020, 1, 1)] * 60}, "time holds dates"),
        ({"time": TIME.astype("m8[M]")}, "no fixed length"),
        ({"time": DAYS}, "The times are durations"),
        ({"time": ["soon"] * 60}, "time is not numeric"),
        ({"time": TIME[1:]}, "status and time have different lengths"),
        ({"horizons": datetime.timedelta(3)}, "The times are plain numbers"),
        ({"horizons": [3, 1e30], "time": TIME.astype(int)}, "beyond the last follow-up"),
        ({"horizons": TIME.max()}, f"beyond the last follow-up, {TIME.max():g},"),
        ({"horizons": 0.5}, "No row has the event by the horizon 0.5: the first has it at 1"),
        ({"horizons": [3, 3.0]}, "holds 3 twice"),
        ({"horizons": []}, "horizons is empty"),
        ({"horizons": np.nan}, "finite time"),
        ({"status": 1 + DIED, "competing": None}, "holds 1 and 2, and either could mean the event"),
        ({"competing": None}, "not clear what is meant by 0 and 2.*competing="),
        ({"competing": None, "pos_label": 1}, "not clear what is meant by 0 and 2"),
        ({"status": 0 * STATUS}, "no row had the event"),
        ({"status": np.where(DIED, "d", "a"), "competing": None}, "Name the event with pos_label="),
        ({"pos_label": 5}, "pos_label names 5, which is not in status"),
        ({"pos_label": 2}, "Both pos_label and competing name 2"),
        ({"status": np.where(DIED, "d", "t"), "pos_label": "d"}, "competing names 2"),
        ({"status": [None, *STATUS[1:]]}, "status is missing"),
        ({"scores": {"a": np.c_[A, A, B]}}, "3 columns of 'a' do not match the horizons, 3, 6"),
        ({"scores": {"a": {3: A, 7: B}}}, "do not match the horizons"),
        ({"scores": {}}, "scores is empty"),
    ],
)
def test_bad_input_gets_its_cause(options, cause):
    with pytest.raises(rw.InputError, match=cause):
        fitted(**options)


def test_a_result_keeps_its_own_rows_and_can_be_stored():
    time, score = TIME.copy(), A.copy()
    found = fitted(time, scores={"a": score, "b": B})
    time[:], score[:] = 0, 0
    results = [found.pair("a", "b", 3), found, found.curve("a", 3), found.curve("a", 3).best()]
    results[-1].ppv  # noqa: B018  # It is cached with its design.
    stored = rw.load(io.BytesIO(pickle.dumps(results)))
    assert [each.to_dict() for each in stored] == [each.to_dict() for each in results]
    assert stored[1].pair("a", "b", 6) == fitted().pair("a", "b", 6)
    assert stored[2].at(1).npv == fitted().curve("a", 3).at(1).npv


def test_memory_does_not_grow_with_the_horizons():
    time, status, a, b = oracle.cohort(0, 20_000, tied=False)

    def peak(count):
        tracemalloc.start()
        found = fitted(time, status, {"a": a, "b": b}, horizons=np.linspace(1, 9, count))
        assert len(found.aucs) == 2 * len([found.pair("a", "b", at) for at in found.horizons])
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)
    assert peak(20) < 1.15 * peak(2)
