"""A study of follow-up says what the library found, and refuses what it cannot do."""

import datetime
import io
import json
import pickle
import shlex

import follow_up_oracles as oracle
import numpy as np
import polars as pl
import pytest

import rocwise as rw
from rocwise.cli import main
from rocwise.study.parts import OPTIONS

TIME, STATUS, A, B = oracle.cohort(1, 150)
TABLE = {"days": TIME, "status": STATUS, "a": A, "b": B}
FOUND = rw.survival_roc(TIME, STATUS, {"a": A, "b": B}, horizons=[3, 8], competing=2)


def analyzed(table=TABLE, **options):
    usual = {"truth": "status", "time": "days", "horizon": [3, 8], "competing": 2, "resamples": 0}
    return rw.analyze(table, **{"scores": ["a", "b"]} | usual | options)


def words(text):
    return " ".join(text.split())


def aucs(study):
    horizons = study.to_dict()["follow_up"]["horizons"]
    return [[score["auc"]["value"] for score in each["scores"]] for each in horizons]


@pytest.fixture(scope="module")
def study():
    return analyzed(resamples=50)


def test_the_json_holds_each_horizon_s_people_aucs_cut_offs_and_pairs(study):
    record = json.loads(study.to_json())
    found = record["follow_up"]
    assert (found["unit"], found["competing"]) == ("day", {"labels": ["2"], "n": sum(STATUS == 2)})
    for each, time in zip(found["horizons"], (3, 8), strict=True):
        ended = [int(sum((time >= TIME) & (code == STATUS))) for code in (1, 2, 0)]
        assert [each[name] for name in ("horizon", "cases", "competing", "censored")] == [
            time,
            *ended,
        ]
        cases, controls = oracle.class_weights(TIME, STATUS, time, np.ones(150))
        for score, values in zip(each["scores"], (A, B), strict=True):
            auc = oracle.auc(TIME, STATUS, values, time, np.ones(150))
            assert score["auc"]["value"] == pytest.approx(auc)
            assert np.trapezoid(score["curve"]["tpr"], score["curve"]["fpr"]) == pytest.approx(auc)
            called = values >= score["cutoff"]["threshold"]
            ppv = cases[called].sum() / (cases + controls)[called].sum()
            assert score["cutoff"]["ppv"]["value"] == pytest.approx(ppv)
        (pair,) = each["pairs"]
        expected = FOUND.pair(pair["first"], pair["second"], time)
        assert [pair[name] for name in ("value", "low", "pvalue")] == pytest.approx(
            [expected.value, expected.low, expected.pvalue]
        )
    assert record["scores"][0]["auc"] == found["horizons"][0]["scores"][0]["auc"]
    assert record["scores"][0]["horizon"] == 3
    assert rw.analyze({"y": STATUS == 1, "a": A}, truth="y").to_dict()["follow_up"] is None


def test_the_text_answers_for_each_horizon_and_names_no_plain_classes(study):
    text = words(study.to_text())
    best = [max("ab", key=lambda name: FOUND.auc(name, at).value) for at in (3, 8)]
    assert f"by 3 days, {best[0]} has the highest AUC: {FOUND.auc(best[0], 3):.3f}" in text
    assert f"By 8 days, the highest is that of {best[1]}: {FOUND.auc(best[1], 8):.3f}" in text
    assert f"Competing event status = 2 (n = {sum(STATUS == 2)})" in text
    for untrue in ("positive class", "DeLong", "Harrell", "one less the Kaplan-Meier"):
        assert untrue not in text


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({}, ["Aalen-Johansen", "paired t test", "not corrected", "number of horizons"], ["Holm"]),
        ({"resamples": 30}, ["30 bootstrap resamples"], ["not corrected"]),
        ({"interval": "delong"}, ["was Wald's", "paired Wald test"], ["own construction"]),
        ({"cutoff": 1}, ["(a ≥ 1 and b ≥ 1) were fixed"], ["chosen on these data"]),
        ({"horizon": 8, "scores": "a"}, ["at 8 days,"], ["compared", "number of horizons"]),
        (
            {"competing": (), "negative": [0, 2]},
            ["0 or 2 was censored", "Uno's C up to 8"],
            ["Aal"],
        ),
        ({"lower": "b"}, ["b, which ran against"], ["AUCs were compared"]),
    ],
)
def test_the_methods_say_what_ran(options, said, unsaid):
    methods = analyzed(**options).methods()
    assert [each for each in said if each not in methods] == []
    assert [each for each in unsaid if each in methods] == []


def test_concordance_wald_s_limits_and_the_median_follow_up():
    found = analyzed(competing=(), negative_rest=True, positive=1, interval="delong", lower="b")
    record = found.to_dict()["follow_up"]
    uno = rw.concordance(TIME, STATUS == 1, B, method="uno-wald", until=8, direction="lower")
    assert record["concordance"][1]["uno"]["low"] == uno.low
    left = [oracle.uncensored(TIME, 1 * (STATUS == 1), np.ones(150), at) for at in range(60)]
    assert record["median_follow_up"] == np.argmax(np.array(left) <= 0.5)
    assert words(found.to_text()).count("Remove --lower b") == 1


def test_a_cohort_with_no_censoring_is_a_plain_study_at_each_horizon():
    found = analyzed(TABLE | {"status": np.ones(150, int)}, competing=())
    assert aucs(found)[1] == pytest.approx([rw.roc_auc(TIME <= 8, score) for score in (A, B)])
    assert "was censored" not in found.methods()


def test_a_reference_is_always_second_and_adjusts_over_its_own_pairs():
    table = TABLE | {"c": A + B, "d": 2 * A + B}
    found = analyzed(table, scores=[*"abcd"], reference="b").to_dict()["follow_up"]
    pairs = found["horizons"][1]["pairs"]
    assert [(each["first"], each["second"]) for each in pairs] == [(name, "b") for name in "acd"]
    assert min(p["holm_pvalue"] for p in pairs) == pytest.approx(
        3 * min(p["pvalue"] for p in pairs)
    )


def test_a_score_may_have_a_column_for_each_horizon(study):
    found = analyzed(TABLE | {"c": A}, scores=[*"cab"], per_horizon=["a", "b"])
    (a_early, _), (a_late, b_late) = aucs(study)
    assert aucs(found) == [[a_early, a_early], [a_late, b_late]]
    assert (found["b"].auc.value, found["b"].curve.horizon) == (b_late, 8)
    assert "a and b were one score" in found.methods()
    assert len(found.plot(kind="auc-by-time").get_legend().get_texts()) == 3


@pytest.mark.parametrize(
    ("column", "values", "horizon", "label"),
    [
        ("t", TIME, [3, "8"], "t = 3"),
        ("OS (weeks)", TIME / 7, ["3d", "8日"], "3 days"),
        ("観察期間（月）", 12 * TIME, ["3y", "８年"], "3 years"),
        ("t", TIME.astype("m8[D]"), ["72h", datetime.timedelta(8)], "72 hours"),
    ],
)
def test_times_and_horizons_may_have_units(column, values, horizon, label, study):
    found = analyzed(TABLE | {column: values}, time=column, horizon=horizon)
    assert aucs(found) == aucs(study)
    assert f"by {label}," in words(found.to_text())


@pytest.mark.parametrize("names", [("no", "yes", "moved"), ("生存", "死亡", "移植"), (1, 2, 3)])
def test_statuses_may_have_any_labels(names, study):
    table = TABLE | {"status": np.array(names)[STATUS]}
    positive = () if names[1] == "yes" else names[1]
    assert aucs(analyzed(table, positive=positive, competing=names[2])) == aucs(study)


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ({"days": TIME - 2}, {}, 'Column "days" is negative in'),
        ({"days": TIME.astype("m8[D]")}, {}, "holds durations, so a horizon needs a unit"),
        ({"t": TIME}, {"time": "t", "horizon": "1y"}, 'unit of column "t" is not known'),
        ({}, {"horizon": 900}, "horizon 900 is at or beyond the last follow-up"),
        ({}, {"horizon": "1,826"}, "Give one time"),
        ({}, {"horizon": -3}, "0 or more"),
        ({}, {"horizon": [7, "1w"]}, "horizon holds 7 twice"),
        ({}, {"horizon": ()}, "time means nothing without horizon"),
        ({"status": 1 + (STATUS == 1)}, {"competing": ()}, "either could mean.* positive=2"),
        ({}, {"competing": ()}, "meant by 0 and 2.* competing=.* negative="),
        ({}, {"competing": (), "negative": 0}, "meant by 2"),
        ({}, {"competing": 7}, 'does not hold competing "7"'),
        ({}, {"positive": 2}, "Both positive and competing name 2"),
        ({}, {"per_horizon": ["a"]}, "takes 2 columns for each score"),
        ({}, {"per_horizon": ["a", "days"]}, "not one of the scores"),
        ({}, {"per_horizon": ["a", "b"], "lower": "a"}, "must name all of those"),
        ({}, {"interval": "bca", "resamples": 50}, 'interval="bca" cannot go with time'),
    ],
)
def test_bad_input_gets_its_cause(columns, options, cause):
    with pytest.raises(rw.InputError, match=cause):
        analyzed(TABLE | columns, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"cluster": "b"}, {"by": "b"}, {"fold": "b"}, {"engine": "dask"}, {"prevalence": 0.1},
        {"weight": "b", "weight_kind": "sampling"}, {"partial_fpr": (0, 0.2)}, {"rule_out": 0.9},
        {"thresholds": [1]}, {"multiclass": True}, {"guarantee": True, "sensitivity": 0.5},
    ],
    ids=lambda options: next(iter(options)),
)  # fmt: skip
def test_other_designs_are_refused_by_name(options):
    with pytest.raises(rw.InputError) as refusal:
        analyzed(scores="a", **options)
    assert any(name in str(refusal.value) for name in options if name in OPTIONS)
    assert "time" in str(refusal.value)


def test_notes_say_where_the_rows_are_few_and_only_drawn_horizons_keep_curves():
    found = analyzed(horizon=[1, 2, 3, 4, 5, 6, 7, TIME.max() - 1])
    assert {note.code for note in found.notes} >= {"few_followed", "many_horizons"}
    horizons = found.to_dict()["follow_up"]["horizons"]
    assert [each["scores"][0]["curve"] is None for each in horizons] == [False] * 6 + [True] * 2
    few = analyzed({name: own[:30] for name, own in TABLE.items()}, horizon=2)
    assert few.notes[0].values["n"] == sum((TIME[:30] <= 2) & (STATUS[:30] == 1))


def test_the_figures_show_each_horizon(study):
    import matplotlib.pyplot as plt

    titles = [ax.get_title() for ax in study.plot().figure.axes]
    assert titles == ["Event by 3 days", "Event by 8 days"]
    keys = [text.get_text() for text in study.plot().figure.axes[1].get_legend().get_texts()]
    assert f"Difference in AUC: p = {FOUND.pair('a', 'b', 8).pvalue:.3f}" in " ".join(keys)
    legend = [text.get_text() for text in study.plot(score="b").get_legend().get_texts()]
    for entry, at in zip(legend, (3, 8), strict=True):
        assert entry.startswith(f"{at} days")
        assert f"AUC {FOUND.auc('b', at):.3f}" in entry
    line = study.plot(kind="auc-by-time", score="a").lines[0]
    expected = [oracle.auc(TIME, STATUS, A, at, np.ones(150)) for at in line.get_xdata()]
    assert len(expected) > 4
    assert line.get_ydata() == pytest.approx(expected)
    with pytest.raises(rw.InputError, match="no figure of"):
        study.plot(kind="confusion")
    plt.close("all")


def test_the_command_repeats_itself_and_its_table_names_the_horizon(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame(TABLE).write_csv("cohort.csv")
    first = analyzed("cohort.csv", scores=None, horizon=[datetime.timedelta(3), "8"]).to_dict()
    assert main([*shlex.split(first["command"])[1:], "--json", "--table", "t.csv"]) == 0
    assert json.loads(capsys.readouterr().out)["follow_up"] == first["follow_up"]
    table = pl.read_csv("t.csv").filter(horizon=8, score="b")
    assert table["tpr"].to_list() == pytest.approx(FOUND.curve("b", 8).tpr[1:].tolist())


def test_a_paper_has_results_references_and_both_figures(study, tmp_path):
    import docx

    study.save(tmp_path / "paper.docx")
    text = " ".join(each.text for each in docx.Document(tmp_path / "paper.docx").paragraphs)
    cases, auc = FOUND.counts.cases[1], FOUND.auc("a", 8)
    assert f"By 8 days, {cases} had had the event" in text
    assert f"{auc:.3f} (95% CI {auc.low:.3f} to {auc.high:.3f}) for a" in text
    assert (
        f"Corrected for optimism, its sensitivity was {study['a'].corrected.sensitivity:.1%}"
        in text
    )
    for each in ("Blanche P", "Aalen OO", "Time-dependent ROC curves at 3 days", "AUC over time"):
        assert each in text


def test_it_speaks_japanese_and_can_be_stored(study):
    text = study.to_text("ja")
    assert "3 日までの status = 1 の予測" in text
    assert "horizon" not in text.lower()
    stored = rw.load(io.BytesIO(pickle.dumps(study)))
    assert (stored.to_dict(), stored.to_text()) == (study.to_dict(), study.to_text())
