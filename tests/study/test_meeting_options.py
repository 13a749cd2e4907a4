"""Where two options meet, each sentence and figure says whose rows it is of."""

import numpy as np
import polars as pl
import pytest
from oracles import all_pairs_auc

import rocwise as rw
from rocwise.output.figures.sheet import Sheet
from rocwise.study.figures.whole import fill, plan_figure
from rocwise.study.paper.legends import exhibit
from rocwise.study.paper.units import paper_language

RNG = np.random.default_rng(5)
N = 160
ILL = np.arange(N) % 3 == 0
HELD = np.arange(N) >= 100
FRAME = pl.DataFrame(
    {
        "y": ILL.astype(int),
        "a": np.exp(ILL + RNG.normal(size=N) * np.where(HELD, 1, 0.3)).clip(0.1, 20),
        "b": ILL + RNG.normal(size=N),
        "gappy": np.where(np.arange(N) % 7 == 0, np.nan, ILL + RNG.normal(size=N)),
        "rapid": np.where(RNG.random(N) < 0.05 + 0.5 * ILL, "positive", "negative"),
        "slow": np.where(RNG.random(N) < 0.3 + 0.65 * ILL, "positive", "negative"),
        "site": np.where(HELD, "B", "A"),
        "days": RNG.integers(1, 50, N),
    }
)


def study(scores=("a", "b"), **options):
    return rw.analyze(FRAME, truth="y", scores=scores, resamples=20, **options)


def results(found):
    return " ".join(said for each in found.findings for said in each.results(found, "en"))


def drawn(found, kind, **options):
    fill(sheet := Sheet(), *plan_figure(found, kind=kind, lang="en", **options))
    return sheet.axes


@pytest.fixture(scope="module")
def panel():
    return study(combine=True, validate="site=B", rule_out=0.9)


def test_a_panels_answer_quotes_no_markers_cutoff(panel):
    lead = panel.to_markdown().split("\n\n")[1]
    assert lead.count("In the validation cohort") == 1
    assert "cut-off" not in lead


@pytest.mark.parametrize(
    ("kind", "titles"),
    [
        ("panel", ["Derivation", "Validation"]),
        ("forest", ["Derivation", "Validation"]),
        ("panel-calibration", ["Validation"]),
    ],
)
def test_a_panels_plot_is_titled_by_its_own_cohort(panel, kind, titles):
    assert [plot.title for plot in plan_figure(panel, kind=kind, lang="en")[0]] == titles


def test_each_cohorts_forest_has_the_panel(panel):
    record = panel.to_dict()["panel"]
    plots = plan_figure(panel, kind="forest", lang="en")[0]
    assert [plot.draw.keywords["rows"][-1][1] for plot in plots] == [
        record["auc"]["value"],
        record["validation"]["auc"]["value"],
    ]


def test_every_choice_is_said_to_be_the_derivation_cohorts(panel):
    text = panel.to_markdown()
    assert "on these data" not in text
    assert "Chosen in the derivation cohort for" in text
    assert "The panel's rule-out cut-off" in panel.methods()


@pytest.mark.parametrize(("kind", "axis"), [("dots", "y"), ("histogram", "x"), ("rates", "x")])
def test_twin_plots_share_their_axis_of_scores(panel, kind, axis):
    twins = [getattr(ax, f"{axis}axis") for ax in drawn(panel, kind, score="a")]
    assert len(twins) == 2
    assert len({(each.get_scale(), *each.get_view_interval()) for each in twins}) == 1


def test_the_results_compare_the_scores_in_the_validation_cohort():
    gap = abs(np.subtract(*(all_pairs_auc(ILL[HELD], FRAME[s].filter(HELD)) for s in "ab")))
    said = results(study(validate="site=B")).split("In the validation cohort, the AUC of ")[1]
    assert float(said.split(" was ")[1].split()[0]) == pytest.approx(float(gap), abs=6e-4)


def test_yes_or_no_tests_are_validated_by_their_rates():
    found = study(["rapid", "slow"], validate="site=B")
    _, lead, table, *_ = found.to_markdown().split("\n\n")
    there = lead.split("In the validation cohort (site = B; n = 60), ")[1]
    for test in ("rapid", "slow"):
        assert f"{(FRAME[test].filter(HELD & ILL) == 'positive').mean():.1%}" in there
    assert "AUC" not in lead
    assert "Validation" in table
    assert "at = positive" not in results(found)
    assert "probabilities behind" not in found.to_markdown()


def test_comparisons_say_that_they_are_of_the_common_rows():
    found = study(["b", "gappy"], per_score=True, cutoff=[0.5, 0.5])
    assert results(found).count("In the rows that had every score, the ") == 3
    n = FRAME["gappy"].is_not_nan().sum()
    assert f"These figures are of the rows that have every score (n = {n})" in found.to_markdown()
    assert "every score" not in results(study(cutoff=[0.5, 0.5]))


@pytest.mark.parametrize(
    "options", [{"by": "site"}, {"adjust": "days"}, {"time": "days", "horizon": 20}]
)
def test_the_methods_cover_every_figure(options):
    found, exhibits = study(**options), []
    for each in found.findings:
        exhibits = each.exhibits(found, "en", exhibits)
    assert len(exhibits) > 2
    assert all(each.methods for each in exhibits)


@pytest.mark.parametrize("grades", [["low", "mid", "high"], ["3.0", "1.0", "2.0"]])
def test_ordered_categories_keep_their_order_as_groups_and_covariates(grades):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(FRAME.to_dict(as_series=False))
    frame["q"] = pd.qcut(frame["days"], 3, labels=grades)
    names = [each.removesuffix(".0") for each in grades]
    assert [*rw.analyze(frame, truth="y", scores="b", by="q")["b"].groups.group] == names
    fitted = rw.analyze(frame, truth="y", scores="b", base="q", resamples=20)
    assert ("against q = low." in fitted.methods()) == ("low" in grades)  # Numbers stay numbers.


def test_a_long_table_asks_about_a_code_in_a_condition(tmp_path):
    ages = FRAME.select("y", "a", "b", id=pl.int_range(N), age=pl.col("days").replace(7, 999))
    ages.unpivot(["a", "b"], index=["y", "id", "age"]).write_csv(path := tmp_path / "long.csv")
    options = {"truth": "y", "long": "variable", "id": "id", "scores": "value", "where": "age<45"}
    with pytest.raises(rw.InputError, match='"age" holds 999'):
        rw.analyze(path, **options)
    assert rw.analyze(path, missing=999, resamples=0, **options)["a"].auc.value > 0.5


def test_a_value_too_far_to_fit_is_not_called_separation():
    far = FRAME["b"].clone().scatter(0, 1e12)
    with pytest.raises(rw.InputError, match=r"'b' holds 1e\+12"):
        rw.combine(ILL, {"a": FRAME["a"], "b": far})


def test_a_long_name_splits_the_main_table_no_further():
    def parts(name):
        return str(study(rename={"a": name}, scores=["a", "b", "days"], lang="ja")).count("\n─")

    assert parts("可溶性CD14サブタイプ プレセプシン (pg/mL)") == parts("PCT")


@pytest.mark.parametrize(
    ("targets", "opening"),
    [
        ({"rule_out": 0.95, "rule_in": 0.95}, "There, ruling out at b <"),
        ({"rule_out": 0.95}, "There, ruling out at b <"),
        ({"rule_out": 0.5, "rule_in": 0.5}, "There, the one cut-off for both targets, b ≥"),
    ],
)
def test_it_is_the_cutoffs_that_rule_out_and_in_that_are_validated(targets, opening):
    found = study("b", validate="site=B", **targets)
    zones = found["b"].zones
    threshold = (zones.both or zones.rule_out).threshold
    sensitivity = f"{(FRAME['b'].filter(HELD & ILL) >= threshold).mean():.1%}"
    lead = found.to_markdown().split("\n\n")[1].replace("\\", "").replace("&lt;", "<")
    assert sensitivity in lead.split(opening)[1]
    assert sensitivity in results(found).split(opening)[1]


def test_the_live_report_has_the_frozen_panel(panel):
    series = {own.title: own for each in panel.findings for own in each.series(panel, "en")}
    frozen = series["Panel, validation cohort"]
    assert frozen.curve.auc == panel.to_dict()["panel"]["validation"]["auc"]["value"]


def test_calibration_may_be_asked_of_a_validated_panel():
    found = study(combine=True, validate="site=B", calibration=True)
    assert "Calibration of the panel in the validation cohort" in found.to_markdown()


def test_a_japanese_paper_renames_its_rows_and_no_other_word():
    readings = pl.concat(
        FRAME.select("y", rating=pl.col(name), reader=pl.lit(name), case=pl.int_range(N))
        for name in "ab"
    )
    found = rw.analyze(readings, truth="y", scores="rating", reader="reader", case="case")
    lang = paper_language(found, "ja")
    methods = "".join(said for each in found.findings for said in each.methods(found, lang))
    assert f"全 {2 * N} 読影" in methods
    assert f"全 {N} 症例" in methods
    assert exhibit("roc", study(), lang).legend[0].startswith("凡例に")
    (flow,) = plan_figure(found, kind="flow", lang="en")[0]
    (cases,) = flow.draw.keywords["top"].below
    assert [box.lines[1] for box in (cases, *cases.below)] == ["n = 160", "n = 54", "n = 106"]


def test_a_concentration_that_passes_one_only_in_validation_is_no_probability():
    level = 1 / (1 + np.exp(1 - FRAME["b"].to_numpy()))

    def checked(last):
        frame = FRAME.with_columns(level=np.append(level[:-1], last))
        found = rw.analyze(frame, truth="y", scores="level", validate="site=B", resamples=0)
        (record,) = found.to_dict()["scores"]
        return [each["calibration"] is not None for each in (record, record["validation"])]

    assert (checked(0.9), checked(2.07)) == ([True, True], [False, False])


@pytest.mark.parametrize("reference", ["a", "b"])
def test_follow_up_tests_the_best_score_whichever_is_the_reference(reference):
    def lead(**options):
        return study(time="days", horizon=30, **options).to_markdown().split("\n\n")[1]

    assert "p " in lead(reference=reference)
    assert lead(reference=reference).replace("the reference ", "") == lead()
