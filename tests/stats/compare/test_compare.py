import itertools
import math
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from oracles import EDGE_CASES, decode_floats, edge_case, reference_studies
from pair_oracles import DESIGNS, centred_placements, study, variance
from scipy import stats

import rocwise as rw

# The inputs that pROC 1.19.1 was given, for the answers quoted below.
ROW = np.arange(1, 61)
Y = ROW % 3 == 0
A, B = ROW * 37 % 61 + 18.5 * Y + ROW / 1000, ROW * 23 % 61 * (1 + Y) + ROW / 1000


def paired_case(name, **options):
    labels, scores, _ = edge_case(name)
    other = decode_floats(EDGE_CASES[name]["extra"]["scores_b"])
    return rw.compare(labels, {"a": scores, "b": other}, **options)


def many_scores(count, rows=200):
    rng = np.random.default_rng(count)
    labels = np.arange(rows) < rows // 3
    return labels, dict(enumerate(rng.normal(size=(count, rows)) + labels))


@pytest.mark.parametrize(("columns", "answers"), reference_studies())
def test_paired_tests_agree_with_proc(columns, answers):
    scores = {name: columns[name] for name in answers["scores"]}
    found = rw.compare(columns[answers["truth"]], scores, pos_label=answers["positive"]).delong
    for expected in answers["paired_delong"]:
        pair = found.pair(expected["a"], expected["b"])
        assert (pair.statistic, pair.pvalue) == pytest.approx(
            (expected["z"], expected["pvalue"]), rel=1e-9, abs=0
        )
        assert [pair.low, pair.high] == pytest.approx(expected["ci95"], abs=1e-12)


@pytest.mark.parametrize(
    "name", ["delong-sign", "delong-opposite-directions", "delong-tiny-p", "delong-missing-pairs"]
)
def test_edge_cases(name):
    extra = EDGE_CASES[name]["extra"]
    expected = extra.get("expect") or extra["expect_when_dropping"]
    found = paired_case(name, nan_policy="omit", method="delong")
    pair = found.pair("a", "b")
    ours = {
        "auc_a_minus_b": pair.value,
        "variance": pair.se**2,
        "z": pair.statistic,
        "p_two_sided": pair.pvalue,
        "p_a_greater": found.pair("a", "b", alternative="greater").pvalue,
        "rows": len(EDGE_CASES[name]["labels"]) - found.n_omitted,
    }
    assert {key: ours[key] for key in expected} == pytest.approx(expected, rel=1e-9, abs=0)
    assert found.pair("b", "a", alternative="less").pvalue == ours["p_a_greater"]


@pytest.mark.parametrize("design", DESIGNS)
def test_the_variance_is_that_of_the_placements_differences(design, any_blocks):
    labels, first, second, options = study(design)
    scores = {"a": first, "b": second, "c": -first * second}
    found = rw.compare(labels, scores, **options)
    for names in itertools.permutations(scores, 2):
        (a, u), (b, v) = (
            centred_placements(labels, scores[name], options.get("sample_weight")) for name in names
        )
        pair = found.pair(*names)
        assert (pair.value, pair.se**2) == pytest.approx(
            (a - b, variance(labels, u - v, **options))
        )
        assert pair.pvalue == pytest.approx(2 * stats.t.sf(abs(pair.statistic), pair.df))
    assert found.curves["b"].auc_ci() == rw.roc(labels, second, **options).auc_ci()


def test_each_score_has_its_own_direction():
    turned = rw.compare(Y, {"a": A, "b": -B}, direction={"b": "lower"})
    assert turned.pair("a", "b") == rw.compare(Y, {"a": A, "b": B}).pair("a", "b")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_scores_may_be_a_frame_with_any_names(frame):
    found = rw.compare(Y, frame({"y_true": A, "cluster": B}))
    assert found.values == {"y_true": rw.roc_auc(Y, A), "cluster": rw.roc_auc(Y, B)}


def test_holm_adjusts_over_all_pairs():
    found = rw.compare(*many_scores(6))
    raw = sorted(found.pairs.pvalue)
    for first, second in itertools.permutations(found.names, 2):
        pair = found.pair(first, second)
        steps = [p * (15 - rank) for rank, p in enumerate(raw) if p <= pair.pvalue]
        assert pair.holm_pvalue == pytest.approx(min(max(steps), 1))


def test_the_overall_statistic_is_walds_and_ignores_a_repeated_score():
    labels, scores = many_scores(4)
    aucs, terms = map(
        np.array, zip(*(centred_placements(labels, s) for s in scores.values()), strict=True)
    )
    covariance = sum(
        np.cov(np.diff(terms[:, own], axis=0)) / own.sum() for own in (labels, ~labels)
    )
    expected = np.diff(aucs) @ np.linalg.solve(covariance, np.diff(aucs))
    for given in (scores, scores | {"again": 2 * scores[2]}):
        test = rw.compare(labels, given).overall
        assert (test.statistic, test.df) == (pytest.approx(expected), 3)
        assert stats.chi2.sf(expected, 3) < test.pvalue < stats.chi2.sf(0.9 * expected, 3)


@pytest.mark.parametrize("design", ["rows", "clusters"])
def test_the_overall_test_of_two_scores_is_their_own(design):
    labels, first, second, options = study(design)
    curves = {"a": rw.roc(labels, first, **options), "b": rw.roc(Y, B)}
    for found in (
        rw.compare(labels, {"a": first, "b": second}, **options),
        rw.compare_independent(curves),
    ):
        assert found.overall.pvalue == pytest.approx(found.pair("a", "b").pvalue)


def test_more_scores_than_rows_still_get_their_pairs():
    labels, scores = many_scores(300, rows=60)
    found = rw.compare(labels, scores)
    assert found.overall.reason.code == "too_many_scores"
    alone = rw.compare(labels, {7: scores[7], 299: scores[299]})
    assert found.pair(299, 7).se == pytest.approx(alone.pair(299, 7).se)
    assert len(repr(found).splitlines()) < 30


def test_one_swap_among_many_rows_keeps_its_variance():
    labels, base = np.arange(20_000) % 2 == 0, np.arange(20_000.0)
    swapped = np.concatenate([[1, 0], base[2:]])
    found = rw.compare(labels, {"far": np.sin(base), "base": base, "swapped": swapped}).delong
    assert found.pair("swapped", "base").statistic == pytest.approx(math.sqrt(0.5), rel=1e-4)


@pytest.mark.parametrize("method", [None, "mover", rw.Bootstrap(50)])
def test_equal_rankings_do_not_differ(method):
    found = paired_case("delong-same-ranking", method=method)
    pair = found.pair("a", "b")
    assert (pair.value, pair.low, pair.high, pair.pvalue, pair.same_ranking) == (0, 0, 0, 1, True)
    assert found.non_inferiority("a", "b", margin=0).non_inferior
    assert found.overall.pvalue == found.venkatraman("a", "b").pvalue == 1


@pytest.mark.parametrize("method", [None, "mover", rw.Bootstrap(50)])
def test_zero_variance_proves_nothing(method):
    found = paired_case("delong-perfect-vs-constant", method=method)
    pair = found.pair("a", "b")
    assert (pair.value, pair.reason.code) == (0.5, "zero_variance")
    assert np.isnan([pair.pvalue, pair.low, pair.holm_pvalue, found.overall.pvalue]).all()
    perfect = rw.compare([1, 1, 0, 0], {"a": [4, 3, 2, 1], "b": [3, 4, 1, 2]}, method=method)
    test = perfect.non_inferiority("a", "b", margin=0.1)
    assert not test.same_ranking
    assert not test.non_inferior
    assert "nan" not in repr(test) + repr(found)


@pytest.mark.parametrize("method", [None, rw.Bootstrap(50)])
@pytest.mark.parametrize(("labels", "cluster"), [(ROW == 9, None), (Y, np.zeros(60))])
def test_one_positive_or_one_cluster_gives_a_reason(labels, cluster, method):
    paired = rw.compare(labels, {"a": A, "b": B, "c": ROW}, cluster=cluster, method=method)
    for found in paired, rw.compare_independent(paired.curves, method=method):
        assert math.isnan(found.pair("a", "b").pvalue)
        assert "only one" in found.pair("a", "b").reason
        assert "only one" in found.overall.reason


def test_mover_combines_the_two_intervals():
    found = rw.compare(Y, {"a": A, "b": B}, method="mover")
    a, b, pair = found.curves["a"].auc_ci(), found.curves["b"].auc_ci(), found.pair("a", "b")
    correlation = (a.se**2 + b.se**2 - pair.se**2) / (2 * a.se * b.se)
    down, up = a.value - a.low, b.high - b.value
    reach = math.sqrt(down**2 + up**2 - 2 * correlation * down * up)
    assert pair.low == pytest.approx(pair.value - reach)


@pytest.mark.parametrize(
    "method", [None, "delong", rw.Bootstrap(), rw.Bootstrap(method="percentile")]
)
def test_a_margin_at_the_lower_limit_is_just_significant(method):
    found = rw.compare(Y, {"a": A, "b": B}, method=method)
    edge = -found.non_inferiority("a", "b", margin=0).low
    assert found.non_inferiority("a", "b", margin=edge).pvalue == pytest.approx(0.025, abs=0.002)
    assert found.non_inferiority("a", "b", margin=edge + 1e-6).non_inferior
    assert not found.non_inferiority("a", "b", margin=edge - 1e-6).non_inferior


@pytest.mark.parametrize("design", DESIGNS)
def test_the_paired_bootstrap_finds_delongs_error(design):
    labels, first, second, options = study(design, rows=450)
    scores, method = {"a": first, "b": second}, rw.Bootstrap(method="bca")
    exact = rw.compare(labels, scores, **options)
    resampled = rw.compare(labels, scores, **options, method=method)
    assert resampled.pair("a", "b").se == pytest.approx(exact.pair("a", "b").se, rel=0.08)
    apart = [rw.compare_independent(exact.curves, method=m).pair("a", "b") for m in (None, method)]
    assert apart[1].se == pytest.approx(apart[0].se, rel=0.08)


def test_other_statistics_are_compared_by_their_own_values():
    a, b = rw.roc(Y, A), rw.roc(Y, B)
    for where, statistic in (
        ({"statistic": "partial_auc", "fpr": (0, 0.3)}, lambda c: c.partial_auc(fpr=(0, 0.3))),
        ({"statistic": "average_precision"}, lambda c: c.average_precision),
        ({"statistic": "sensitivity", "specificity": 0.9}, lambda c: c.tpr[c.fpr <= 0.1].max()),
    ):
        pair = rw.compare(Y, {"a": A, "b": B}, **where).pair("a", "b")
        assert pair.value == pytest.approx(statistic(a) - statistic(b))
        assert pair.low < pair.value < pair.high


def test_independent_samples_have_procs_statistic_and_satterthwaites_df():
    curves = {"a": rw.roc(Y, A), "b": rw.roc(Y[:45], B[:45])}
    found = rw.compare_independent(curves, method="delong").pair("a", "b")
    assert found.statistic == pytest.approx(-0.0881372601066993, rel=1e-12)
    parts = [
        (np.var(centred_placements(labels, scores)[1][own], ddof=1) / own.sum(), own.sum() - 1)
        for labels, scores in ((Y, A), (Y[:45], B[:45]))
        for own in (labels, ~labels)
    ]
    assert found.df == pytest.approx(
        sum(v for v, _ in parts) ** 2 / sum(v * v / n for v, n in parts)
    )


def test_large_separate_samples_are_tested_as_cochran_would():
    curves = {seed: rw.roc(*study("rows", 5000, seed)[:2]) for seed in range(4)}
    aucs, errors = np.array([(c.auc, c.auc_ci().se) for c in curves.values()]).T
    q = np.sum(((aucs - np.average(aucs, weights=errors**-2)) / errors) ** 2)
    found = rw.compare_independent(curves).overall
    assert (found.statistic, found.pvalue) == pytest.approx((q, stats.chi2.sf(q, 3)), rel=0.03)


def test_venkatraman_agrees_with_proc():
    paired = rw.compare(Y, {"a": A, "b": B}).venkatraman("a", "b")
    assert (paired.statistic, paired.pvalue) == (128, pytest.approx(0.581, abs=0.04))
    curves = {"a": rw.roc(Y, A), "b": rw.roc(Y[:45], B[:45])}
    apart = rw.compare_independent(curves)
    assert apart.venkatraman("a", "b").statistic == pytest.approx(0.0337, rel=0.1)
    assert apart.venkatraman("a", "b") == apart.venkatraman("b", "a")


def test_venkatraman_sees_curves_cross_where_the_aucs_are_equal():
    rng, labels = np.random.default_rng(0), np.arange(400) < 200
    wide, narrow = (rng.normal(size=400) * np.where(labels, sd, 1) for sd in (3, 1 / 3))
    paired = rw.compare(labels, {"a": wide, "b": narrow.round(1)})
    for found in paired, rw.compare_independent(paired.curves):
        assert found.pair("a", "b").pvalue > 0.05
        assert found.venkatraman("a", "b", n_permutations=199).pvalue == 1 / 200


def test_venkatraman_ignores_row_order_and_counts_frequencies():
    labels, first, second, options = study("frequency")
    rows = np.random.default_rng(1).permutation(np.arange(60).repeat(options["sample_weight"]))
    weighted = rw.compare(labels, {"a": first, "b": second}, **options)
    repeated = rw.compare(labels[rows], {"a": first[rows], "b": second[rows]})
    assert weighted.venkatraman("a", "b", n_permutations=99) == repeated.venkatraman(
        "b", "a", n_permutations=99
    )


def test_a_comparison_pickles():
    found = rw.compare(Y, {"a": A, "b": B}, statistic="partial_auc", fpr=(0, 0.5))
    assert pickle.loads(pickle.dumps(found)).pair("a", "b") == found.pair("a", "b")


def two(**options):
    return rw.compare(Y, {"a": A, "b": B}, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rw.compare(Y, {"a": A}), "two or more"),
        (lambda: rw.compare(Y, [A, B]), "gives no names"),
        (lambda: rw.compare(Y, dict.fromkeys(range(2001), A)), "takes 2,000"),
        (lambda: paired_case("delong-missing-pairs"), r"scores\['a'\] is NaN"),
        (lambda: two(direction={"c": "lower"}), "'c', which is not in scores"),
        (lambda: two(sample_weight=ROW), "needs weight_kind"),
        (lambda: two(statistic="ks", method="delong"), "is for the AUC"),
        (lambda: two(clusters=ROW), "was given clusters="),
        (lambda: two().pair("a", "c"), "No score is named 'c'"),
        (lambda: two().non_inferiority("a", "b", margin=-0.1), "margin is -0.1"),
        (lambda: two(sample_weight=ROW, weight_kind="sampling").venkatraman("a", "b"), "sampling"),
        (lambda: rw.compare_independent(two(cluster=ROW).curves).venkatraman("a", "b"), "clusters"),
        (lambda: rw.compare_independent({"a": A, "b": B}), "does not map names to curves"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rw.InputError, match=message):
        call()


@pytest.mark.parametrize(
    "where", [{"statistic": "equal_error_rate"}, {"statistic": "fpr", "tpr": 0.8}]
)
def test_a_higher_error_rate_is_the_inferior_one(where):
    y, noise = np.arange(400) % 2, np.random.default_rng(0).normal(size=(2, 400))
    found = rw.compare(y, {"good": noise[0] + 3 * y, "poor": noise[1] + 0.5 * y}, **where)
    assert found.values["poor"] > found.values["good"] + 0.2
    gain, loss = (
        found.non_inferiority(*names, margin=0.05) for names in (found.names, found.names[::-1])
    )
    assert (gain.non_inferior, gain.pvalue < 0.025) == (True, True)
    assert (loss.non_inferior, loss.pvalue < 0.025) == (False, False)
    for margin, verdict in ((loss.high + 0.01, True), (loss.high - 0.01, False)):
        near = found.non_inferiority("poor", "good", margin=margin)
        assert (near.non_inferior, near.pvalue < 0.025) == (verdict, verdict)
