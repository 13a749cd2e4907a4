"""Studies with a panel."""

import io
import pickle
import re

import numpy as np
import pytest
from panel_oracles import patients

import rocwise as rw
from rocwise.bibliography import DEMLER_2012, FIRTH_1993, HARRELL_1996, references_of
from rocwise.output.figures.sheet import Sheet

ILL, COLUMNS = patients()
RNG = np.random.default_rng(0)
TABLE = {
    "ill": ILL * 1,
    **COLUMNS,
    "noise": RNG.normal(size=240),
    "year": 2020 + np.arange(240) % 3,
}


def study(table=TABLE, **options):
    return rw.analyze(
        table, **{"truth": "ill", "scores": ["age", "crp"], "resamples": 20} | options
    )


def words(analysis, lang="en"):
    return " ".join(analysis.to_text(lang).split())


def by_formula(formula, table):
    """The probabilities that a reader would work out from the printed text."""
    code = formula.removeprefix("L = ").replace("−", "-").replace("×", "*")
    code = re.sub(r"\[(\w+) = (\w+)\]", r"(\1 == '\2')", code)
    return 1 / (1 + np.exp(-eval(code, {name: np.array(own) for name, own in table.items()})))


def cited(analysis):
    said = (each for part in analysis.findings for each in part.methods(analysis, "en"))
    return {work for sentence in said for work in references_of(sentence)}


def test_the_headline_is_the_corrected_auc_and_nothing_tests_the_fit_by_delong():
    found, panel = (
        study(combine=True),
        rw.combine(ILL, {"age": COLUMNS["age"], "crp": COLUMNS["crp"]}, n_resamples=20),
    )
    record, lead = found.to_dict(), words(found).partition("Score")[0]
    assert f"the panel of age and crp has an AUC of {panel.auc:.3f}" in lead
    assert f"{panel.apparent_auc:.3f}" not in lead
    assert record["panel"]["auc"]["low"] == panel.auc_ci().low
    assert (
        [each["name"] for each in record["scores"]] == [*found.comparison.names] == ["age", "crp"]
    )
    cutoff = record["panel"]["cutoff"]
    rates = [cutoff["corrected"][rate]["value"] for rate in ("sensitivity", "specificity")]
    assert f"≥ {cutoff['threshold']} {rates[0]:.1%} {rates[1]:.1%} age" in words(found)
    assert sum(rates) < sum(
        cutoff["apparent"][rate]["value"] for rate in ("sensitivity", "specificity")
    )


@pytest.mark.parametrize("shift", [0, 1e6])
def test_the_printed_formula_reproduces_every_call(shift):
    table = TABLE | {"age": TABLE["age"] + shift}
    found = study(table, base="ward", rule_out=0.95, rule_in=0.9)
    record = found.to_dict()["panel"]
    risk = by_formula(record["formula"], table)
    assert record["formula"] in words(found)
    assert risk == pytest.approx(rw.combine(ILL, COLUMNS).predict(COLUMNS), abs=5e-4)
    for role in ("cutoff", "rule_out", "rule_in"):
        called, counts = risk >= record[role]["threshold"], record[role]["apparent"]
        assert (called[ILL].sum(), called[~ILL].sum()) == (counts["tp"], counts["fp"])
    assert (
        f"Rule-out cut-off for the panel: probability < {record['rule_out']['threshold']}"
        in words(found)
    )
    assert record["rule_out"]["apparent"]["sensitivity"]["value"] >= 0.95


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({"specificity": 0.9}, "specificity"),
        ({"cutoff": "mcc"}, "mcc"),
        ({"cutoff": [60, 3]}, "youden"),
        ({"panel_cutoff": 0.3, "sensitivity": 0.9}, "fixed"),
    ],
)
def test_the_panel_s_cut_off_follows_the_plan(options, rule):
    assert study(combine=True, **options).to_dict()["panel"]["cutoff"]["rule"]["code"] == rule


def test_the_verdict_on_added_value_is_the_likelihood_ratio_s():
    assert "crp adds to age (likelihood ratio p < 0.001)" in words(study(base="age"))
    found = study(scores="noise", base=["age", "crp"])
    assert "What noise adds to age and crp could be chance" in words(found)
    assert DEMLER_2012 in cited(found)


def test_the_methods_say_what_ran():
    plain = study(combine=True)
    assert "10-fold cross-validation, repeated 2 times (seed 0)" in plain.methods()
    assert not cited(plain) & {FIRTH_1993, HARRELL_1996, DEMLER_2012}
    table = {name: own[:60] for name, own in TABLE.items()}
    table |= {
        "leak": table["ill"] * table["age"],
        "crp": ["<0.5" if x < 1 else x for x in table["crp"]],
    }
    other = study(table, scores=["leak", "crp"], base="ward", correction="harrell", seed=4)
    assert cited(other) >= {FIRTH_1993, HARRELL_1996, DEMLER_2012}
    for phrase in (
        "20 stratified bootstrap resamples (seed 4)",
        "1,999 parametric",
        "against ward = east",
        "crp <0.5 was taken as 0.5",
    ):
        assert phrase in other.methods()
    assert {"separated", "few_events"} <= {note.code for note in other.notes}


def test_nothing_from_the_validation_rows_reaches_the_model():
    held, options = TABLE["year"] == 2022, {"base": "ward", "validate": "year=2022"}
    changed = TABLE | {
        name: np.where(held, TABLE[name][::-1], TABLE[name]) for name in ("ill", "crp")
    }
    first, second = (study(each, **options).to_dict()["panel"] for each in (TABLE, changed))
    judged = first.pop("validation")
    assert judged != second.pop("validation")
    assert first == second
    risk = by_formula(first["formula"], TABLE)[held]
    assert judged["auc"]["value"] == pytest.approx(rw.roc_auc(ILL[held], risk), abs=1e-3)
    assert judged["cutoff"]["tp"] == (risk >= first["cutoff"]["threshold"])[ILL[held]].sum()
    slope = rw.roc(ILL[held], risk).calibration().slope.value
    assert judged["calibration"]["slope"]["value"] == pytest.approx(slope, 0.01)
    assert judged["gain"]["value"] == pytest.approx(
        judged["auc"]["value"] - judged["base_auc"]["value"]
    )


def test_a_label_that_only_the_validation_cohort_has_is_named():
    table = TABLE | {"ward": np.where(TABLE["year"] == 2022, "south", TABLE["ward"])}
    with pytest.raises(rw.InputError, match=r"validation cohort: 'ward' holds 'south'"):
        study(table, base="ward", validate="year=2022")


def test_the_figure_says_which_auc_is_which():
    found, ax = study(combine=True), Sheet().add_plots()[0]
    record = found.to_dict()["panel"]
    key = found.plot(ax).get_legend().get_texts()[0].get_text()
    assert (
        f"Apparent AUC {record['apparent_auc']:.3f}\nCorrected AUC {record['auc']['value']:.3f}"
        in key
    )


def test_a_stored_study_says_the_same():
    found = study(base="ward", validate="year=2022")
    assert rw.load(io.BytesIO(pickle.dumps(found))).to_json("ja") == found.to_json("ja")


@pytest.mark.parametrize("asked", [{"combine": True}, {"base": "ward"}, {"adjust": "ward"}])
@pytest.mark.parametrize(
    "other",
    [
        {"cluster": "year"},
        {"weight": "year", "weight_kind": "frequency"},
        {"by": "year"},
        {"fold": "year"},
        {"multiclass": True},
        {"per_score": True},
        {"partial_fpr": (0, 0.2)},
        {"engine": "dask"},
    ],
)
def test_what_a_regression_cannot_honour_is_refused_by_name(asked, other):
    with pytest.raises(rw.InputError, match="cannot go with") as caught:
        study(**asked, **other)
    assert all(next(iter(each)) in str(caught.value) for each in (asked, other))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"correction": "harrell"}, "without combine"),
        ({"panel_cutoff": 0.2}, "without combine"),
        ({"combine": True, "adjust": "ward"}, "cannot go with"),
        ({"combine": True, "guarantee": True, "sensitivity": 0.8}, "cannot go with"),
        ({"base": ["age", "crp"]}, "nothing is added"),
        ({"combine": True, "scores": "log"}, '"log" is infinite in 1 row'),
        ({"base": "day"}, "holds dates"),
    ],
)
def test_a_slip_is_named(options, cause):
    with pytest.raises(rw.InputError, match=cause):
        study(
            TABLE | {"day": TABLE["age"].astype("M8[D]"), "log": [-np.inf, *range(239)]}, **options
        )


def test_a_paper_quotes_the_json_s_numbers_and_draws_the_panel(tmp_path):
    import docx

    found = study(base="ward", validate="year=2022")
    found.save(tmp_path / "paper.docx", dpi=50)
    paper = " ".join(each.text for each in docx.Document(tmp_path / "paper.docx").paragraphs)
    record, paper = found.to_dict()["panel"], " ".join(paper.split())
    held, added = record["validation"], record["added_value"]
    for phrase in (
        f"The panel's AUC was {record['auc']['value']:.3f}",
        f"and {record['apparent_auc']:.3f} before",
        f"χ²(2) = {added['statistic']:.2f}",
        f"corrected sensitivity was {record['cutoff']['corrected']['sensitivity']['value']:.1%}",
        f"frozen panel had an AUC of {held['auc']['value']:.3f}",
        f"calibration slope was {held['calibration']['slope']['value']:.2f}",
        "ROC curves of the panel and of its markers alone",
        "Calibration of the panel in the validation cohort",
        "restricted cubic spline",
        "Misuse of DeLong test",
    ):
        assert phrase in paper


def test_a_panel_of_yes_or_no_markers_leads_with_the_panel():
    table = TABLE | {"old": 1 * (TABLE["age"] > 60), "high": 1 * (TABLE["crp"] > 3)}
    lead, _, rest = words(study(table, scores=["old", "high"], combine=True)).partition("Score")
    assert "McNemar" not in lead
    assert "Panel" in rest.partition("Data")[0]
