"""The main table, a reference, several cut-offs and yes-or-no tests, as a study tells them."""

import io
import pickle
import re

import numpy as np
import pytest
from oracles import ROOT
from scipy import stats

import rocwise as rw
from rocwise.output.cells import width

RNG = np.random.default_rng(15)
Y = RNG.random(200) < 0.35
MARKERS = {
    name: np.round(RNG.normal(size=200) + shift * Y, 1)
    for name, shift in {"a": 2.4, "b": 1.3, "c": 1.2, "d": 0.2}.items()
}
TESTS = {
    name: (RNG.random(200) < np.where(Y, tpr, fpr)).astype(int)
    for name, (tpr, fpr) in {"old": (0.5, 0.1), "new": (0.88, 0.1), "third": (0.6, 0.4)}.items()
}
TABLE = {"y": Y.astype(int), **MARKERS, **TESTS, "low": -MARKERS["b"], "who": np.arange(200) // 2}


def study(scores, **options):
    return rw.analyze(TABLE, truth="y", scores=[*scores], **{"resamples": 0} | options)


def answer(found):
    return found.to_markdown().split("\n\n")[1]


def table_under(title, found):
    lines = found.to_markdown().partition(f"## {title}\n")[2].partition("|")[2].split("\n\n")[0]
    header, _, *rows = (
        [cell.strip() for cell in line.strip("|").split("|")] for line in lines.splitlines()
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


def wilson(hits):
    low, high = stats.binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return f"{hits.mean():.1%} ({low:.1%} to {high:.1%})"


@pytest.mark.parametrize("count", [1, 2, 9, 60])
def test_the_main_table_has_a_line_a_marker_at_any_number(count):
    table = {"y": Y, **{f"marker {n} at admission": MARKERS["b"] + n for n in range(count)}}
    found = rw.analyze(table, truth="y", cutoff=[0.55 + n for n in range(count)])
    rows, calls = table_under("Diagnostic accuracy", found), MARKERS["b"] > 0.55
    assert [row["Score"] for row in rows] == [*table][1:]
    assert (rows[-1]["n"], rows[-1]["p"]) == ("200", "<0.001")
    assert rows[-1]["Youden's index"] == f"{calls[Y].mean() - calls[~Y].mean():.3f}"
    assert rows[-1]["Sensitivity"] == wilson(calls[Y])
    assert rows[-1]["Negative predictive value"] == wilson(~Y[~calls])
    text = found.to_text()
    assert all(cell in text for cell in [*rows[-1].values()][1:])
    assert max(map(width, (text + "\n" + found.to_text("ja")).splitlines())) <= 80


@pytest.mark.parametrize(
    "options", [{}, {"cluster": "who"}, {"fold": "third"}, {"interval": "bca", "resamples": 999}]
)
def test_the_p_value_of_each_design_inverts_its_interval(options):
    pvalue = study("d", **options).to_dict()["scores"][0]["auc"]["pvalue"]
    again = study("d", confidence_level=1 - pvalue, **options)["d"].auc
    assert min(abs(again.low - 0.5), abs(again.high - 0.5)) < (
        0.01 if "interval" in options else 1e-9
    )


def test_a_reference_adjusts_over_its_own_pairs_only():
    found = study("abcd", reference="C")
    pairs = found.to_dict()["comparison"]["pairs"]
    assert [(pair["first"], pair["second"]) for pair in pairs] == [(name, "c") for name in "abd"]
    alone = [rw.compare(Y, {n: MARKERS[n], "c": MARKERS["c"]}).pair(n, "c").pvalue for n in "abd"]
    steps = np.maximum.accumulate(np.sort(alone) * [3, 2, 1]).clip(max=1)
    assert sorted(pair["holm_pvalue"] for pair in pairs) == pytest.approx(steps)
    assert np.isnan(found.comparison.pair("a", "b").holm_pvalue)
    assert f"{found['a'].auc.value - found['c'].auc.value:.3f} above the reference c" in answer(
        found
    )
    assert "1 is clearly above it and 1 clearly below" in found.to_markdown()
    assert "only with the reference, c." in found.methods()
    assert table_under("Comparison of AUCs", found)[-2]["Difference"].startswith("-")


def test_a_reference_that_is_best_is_set_against_the_runner_up():
    found = study("dba", reference="a")
    assert f"That is {found['a'].auc.value - found['b'].auc.value:.3f} above b (Holm" in answer(
        found
    )


def test_a_reversed_reference_is_compared_with_nothing():
    found = study(["a", "b", "low"], reference="low")
    assert (found.comparison, [note.code for note in found.notes]) == (None, ["reference_reversed"])


def test_ruling_out_and_in_leads_with_the_grey_zone():
    found, scores = study("b", rule_out=0.95, rule_in=0.9, resamples=50), MARKERS["b"]
    low = max(t for t in scores if (scores[Y] >= t).mean() >= 0.95)
    high = min(t for t in scores[Y] if (scores[~Y] < t).mean() >= 0.9)
    grey = (scores >= low) & (scores < high)
    assert re.search(f"b \\\\?< {low:g} .* ≥ {high:g} .* leaves {grey.mean():.1%}", answer(found))
    assert table_under("Ruling out and in", found)[1]["Share of all"] == wilson(grey)
    record = found.to_dict()["scores"][0]
    assert record["rule_out"].keys() == record["rule_in"].keys() == record["cutoff"].keys()
    assert (record["rule_out"]["threshold"], record["rule_in"]["threshold"]) == (low, high)
    assert record["rule_out"]["corrected"]["n_resamples"] == 50
    assert record["zones"]["grey"]["share"]["value"] == pytest.approx(grey.mean())
    assert rw.load(io.BytesIO(pickle.dumps(found))).to_text("ja") == found.to_text("ja")


def test_targets_that_cross_give_the_one_cut_off_that_meets_both():
    found = study("a", rule_out=0.7, rule_in=0.7)
    zones = found.to_dict()["scores"][0]["zones"]
    both = zones["both"]
    assert min(both["sensitivity"]["value"], both["specificity"]["value"]) >= 0.7
    assert f"meets both targets, so there is no grey zone: a ≥ {both['text']}" in answer(found)
    assert (zones["grey"], len(zones["all"])) == (None, 2)


def test_either_target_goes_alone_and_a_lower_score_turns_the_signs():
    found = study(["low"], lower="low", rule_out=0.9)
    threshold = found["low"].zones.rule_out.threshold
    assert f"settles {(TABLE['low'] > threshold).mean():.1%}" in answer(found)
    assert f"low > {threshold:g}" in answer(found)
    assert found.to_dict()["scores"][0]["rule_in"] is None
    unreachable = rw.analyze({"y": [0, 1, 1, 1, 0, 0], "s": range(6, 0, -1)}, truth="y", rule_in=1)
    assert "No value of s is specific enough" in answer(unreachable)


@pytest.mark.parametrize(
    ("scores", "cutoff", "expected"),
    [
        ("ab", [1, 2], [["≥ 1"], ["≥ 2"]]),
        ("ab", ">1.0", [["> 1.0"], ["> 1.0"]]),
        ("a", [1, "＞ 2", "≧0.50"], [["≥ 1", "> 2", "≥ 0.50"]]),
        ("ab", ["B>1", "b=2", 0.5], [["≥ 0.5"], ["> 1", "≥ 2"]]),
        (["low"], ["<-1", "low<=0"], [["< -1", "≤ 0"]]),
    ],
)
def test_each_score_gets_its_cut_offs_as_they_were_given(scores, cutoff, expected):
    found = study(scores, cutoff=cutoff, lower=[name for name in scores if name == "low"])
    signs = {"≥": np.greater_equal, ">": np.greater, "≤": np.less_equal, "<": np.less}
    for score, rules in zip(found.to_dict()["scores"], expected, strict=True):
        for record, rule in zip([score["cutoff"], *score["more_cutoffs"]], rules, strict=True):
            calls = signs[rule[0]](TABLE[score["name"]], float(rule[1:]))
            assert (record["tp"], record["fp"]) == (calls[Y].sum(), calls[~Y].sum())
            assert (rw.Cutoff.from_dict(record).predict(TABLE[score["name"]]) == calls).all()
            assert f"{score['name']} {rule}" in found.methods()
            assert wilson(calls[Y]) in found.to_text()


def test_several_cut_offs_are_marked_on_the_curve():
    from matplotlib.figure import Figure

    found = study("a", cutoff=[">0", 1, 2])
    ax = found.plot(Figure().subplots())
    points = found["a"].cutoff, *found["a"].more_cutoffs
    assert {each.get_text(): each.xy for each in ax.texts} == {
        text: (point.fpr, point.tpr)
        for text, point in zip(["> 0", "≥ 1", "≥ 2"], points, strict=True)
    }


def test_a_censored_cell_or_a_grade_is_matched_before_a_sign_is_read():
    table = {"y": [1, 1, 1, 0, 0, 0], "s": [">100", "100", "5", "7", "1", "<0.5"]}
    calls = [
        rw.analyze(table, truth="y", scores="s", cutoff=rule)["s"].cutoff.tp
        for rule in (">100", ">=100", ">5")
    ]
    assert calls == [1, 2, 2]
    graded = {"y": [1, 1, 1, 0, 0, 0], "g": ["high", "high", "mid", "mid", "low", "low"]}
    options = {"truth": "y", "scores": "g", "order": "g=low,mid,high"}
    assert [rw.analyze(graded, cutoff=c, **options)["g"].cutoff.tp for c in ("mid", "g>mid")] == [
        3,
        2,
    ]
    with pytest.raises(rw.InputError, match="none of the score's grades"):
        rw.analyze(graded, cutoff=1, **options)


def test_the_equal_error_rate_comes_with_its_cut_off():
    found = rw.analyze(ROOT / "tests/data/cases/eer.csv", truth="label", cutoff="eer")
    record = found.to_dict()["scores"][0]
    rate = record["equal_error_rate"]
    assert (rate["value"], rate["threshold"]) == pytest.approx((0.2, 0.5))
    assert f"Equal error rate: 20.0% ({rate['low']:.1%} to " in found.to_markdown()
    assert (record["cutoff"]["threshold"], found.notes) == (0.5, ())


@pytest.mark.parametrize(("m", "n", "digits"), [(12, 9, 3), (30, 300, 3), (400, 200, 0)])
def test_the_equal_error_rate_s_limits_are_where_no_cut_off_fits_both_errors(m, n, digits):
    y = np.arange(m + n) < m
    s = (np.random.default_rng(m).normal(size=m + n) + 1.5 * y).round(digits)
    rate = rw.analyze({"y": y, "s": s}, truth="y", resamples=0).to_dict()["scores"][0]
    called = s >= np.r_[np.unique(s), np.inf][:, None]
    along = np.linspace(0, len(called) - 1, 20_000)
    missed, alarms = (
        np.interp(along, range(len(called)), own.sum(axis=1)) for own in (~called & y, called & ~y)
    )
    for limit in (rate["equal_error_rate"][side] for side in ("low", "high")):
        squares = (missed - m * limit) ** 2 / m + (alarms - n * limit) ** 2 / n
        assert stats.chi2.sf(squares.min() / (limit * (1 - limit)), 1) == pytest.approx(0.05, 0.01)


def test_yes_or_no_tests_lead_with_their_rates():
    found, (old, new) = study(["old", "new"]), (TESTS[name][Y] for name in ("old", "new"))
    lead = answer(found)
    assert f"new has the higher sensitivity: {new.mean():.1%} against {old.mean():.1%}" in lead
    assert "could be chance" in lead.partition("specificity")[2]
    assert "AUC" not in found.to_text().partition("═")[0]
    (pair,) = found.to_dict()["paired_tests"]
    exact = stats.binomtest(int((old > new).sum()), int((old != new).sum())).pvalue
    assert pair["sensitivity"]["pvalue"] == pytest.approx(exact)
    assert "McNemar's exact test" in found.methods()
    assert found.to_markdown().index("Comparison at the") < found.to_markdown().index("of AUCs")
    assert rw.load(io.BytesIO(pickle.dumps(found))).to_text("ja") == found.to_text("ja")


def test_three_tests_are_adjusted_and_clusters_are_honoured_and_told():
    found = study(TESTS, cluster="who")
    gaps = [pair.sensitivity for pair in found.paired_tests]
    expected = rw.compare_tests(Y, TESTS["old"], TESTS["new"], cluster=TABLE["who"]).sensitivity
    assert (gaps[0].low, gaps[0].holm_pvalue) == (expected.low, 3 * expected.pvalue)
    assert "new has the highest sensitivity" in answer(found)
    assert "for third (Holm p" in answer(found)
    assert "design effect" in found.methods()
    assert "exact" not in found.methods()
    assert len(study(TESTS, reference="old").paired_tests) == 2


def test_only_cut_offs_that_the_data_did_not_choose_are_compared():
    assert study("ab").to_dict()["paired_tests"] is None
    found = study(["a", "b", "old"], cutoff="a>1")
    (pair,) = found.paired_tests
    assert pair.ppv.low == rw.compare_tests(Y, MARKERS["a"] > 1, TESTS["old"]).ppv.low
    assert "is not compared (b)" in found.to_markdown()
    assert "At their cut-offs" not in answer(found)
    assert "At their cut-offs, a has the higher sensitivity" in answer(study("ab", cutoff=1))


def test_a_useless_yes_or_no_test_is_not_turned_into_all_positive():
    table = {"y": [1] * 10 + [0] * 10, "t": [1] * 4 + [0] * 11 + [1] * 5}
    point = rw.analyze(table, truth="y")["t"].cutoff
    assert (point.tp, point.fp, point.is_forced) == (4, 5, True)


@pytest.mark.parametrize(
    ("scores", "options", "cause"),
    [
        ("ab", {"reference": "c"}, 'names "c", which is not one of the scores'),
        ("a", {"reference": "a"}, "no other score"),
        ("ab", {"reference": "a", "fold": "third"}, "cannot go with reference"),
        ("a", {"rule_out": 0.9, "engine": "dask"}, "cannot do .*rule_out"),
        ("a", {"rule_in": 0.9, "sensitivity": 0.9, "guarantee": True}, "cannot go with rule_in"),
        ("a", {"rule_out": 95}, "rule_out is 95"),
        ("a", {"alert_rate": 0.1, "cutoff": "youden"}, "cannot go with alert_rate"),
        ("a", {"cutoff": "eer", "fpr": 0.1}, "fpr cannot go with"),
        ("a", {"cutoff": "<1"}, "runs against the score's direction. Add it to lower"),
        ("a", {"cutoff": "a=>1"}, "Give a plain number"),
        ("a", {"cutoff": "0,5"}, "give each by itself"),
        ("ab", {"cutoff": "c>1"}, "names no score"),
        ("ab", {"cutoff": [1, 2, 3]}, "name each one's score"),
        ("a", {"cutoff": range(101)}, "more than 100"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(scores, options, cause):
    with pytest.raises(rw.InputError, match=cause):
        study(scores, **options)


def results_of(found):
    return " ".join(text for each in found.findings for text in each.results(found, "en"))


def test_a_papers_results_quote_the_studys_own_figures():
    zoned = study("b", rule_out=0.95, rule_in=0.9)
    grey = zoned["b"].zones.grey.share
    assert f"{grey.value:.1%} (95% CI {grey.low:.1%} to {grey.high:.1%}) of" in results_of(zoned)
    paired = study(["old", "new"])
    gap = paired.paired_tests[0].sensitivity
    assert f"difference of {-gap.value:.1%} (95% CI {-gap.high:.1%} to" in results_of(paired)
    assert "AUC" not in results_of(paired)
    assert "1 had a significantly higher AUC and 1" in results_of(study("abcd", reference="c"))


def test_a_share_at_a_stated_prevalence_and_a_zone_with_no_row_are_told_as_such():
    assert "That share is for a prevalence of 2%" in answer(
        study("b", rule_in=0.9, prevalence=0.02)
    )
    table = {"y": [1, 1, 1, 0, 0, 0], "s": ["9", "8", "<1", "3", "<1", "<1"]}
    lead = answer(rw.analyze(table, truth="y", scores="s", rule_out=1, rule_in=1))
    assert "settles 33.3% of rows. No value of s is sensitive enough to rule out." in lead


def test_the_methods_say_which_cohort_chose():
    text = study("b", rule_out=0.9, validate="third=1").methods()
    assert (text.count("chosen in the derivation cohort"), "on these data" in text) == (2, False)
