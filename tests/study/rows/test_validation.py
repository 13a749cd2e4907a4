"""Choosing on one cohort, and judging on another."""

import io
import pickle

import numpy as np
import polars as pl
import pytest
from oracles import all_pairs_auc, counts_at
from scipy.stats import binomtest

import rocwise as rw

RNG = np.random.default_rng(8)
ILL = RNG.random(200) < 0.4
FRAME = pl.DataFrame(
    {
        "y": ILL.astype(int),
        "a": 1.5 * ILL + RNG.normal(size=200),
        "b": (RNG.normal(size=200) - ILL).round(1),
        "year": RNG.integers(2019, 2024, 200),
        "w": RNG.integers(1, 4, 200),
        "who": np.arange(200),
    }
)
HELD = (FRAME["year"] >= 2022).to_numpy()
RULES = [
    {},
    {"sensitivity": 0.9, "guarantee": True},
    {"cutoff": "f1", "prevalence": 0.1, "partial_fpr": (0, 0.3)},
    {"miss_cost": 5, "weight": "w", "weight_kind": "frequency"},
    {"rule_out": 0.95, "rule_in": 0.95, "cluster": "who"},
    {"rule_out": 0.5, "rule_in": 0.5, "thresholds": [0, 1]},
    {"cutoff": ["a>0.5", "a>=1", "b<0"]},
]


def study(source=FRAME, **options):
    usual = {"scores": ["a", "b"], "lower": "b", "resamples": 20, "validate": "year>=2022"}
    return rw.analyze(source, truth="y", **usual | options)


def choices(analysis):
    record = analysis.to_dict()
    scores = [each | {"validation": None} for each in record["scores"]]
    return scores, record["comparison"], record["partial_comparison"]


@pytest.mark.parametrize("rule", RULES)
def test_nothing_from_the_validation_rows_reaches_the_choice(rule):
    rng, n = np.random.default_rng(1), HELD.sum()
    others = FRAME.filter(HELD).with_columns(
        y=rng.integers(0, 2, n), a=rng.normal(50, 9, n), b=rng.normal(size=n), w=pl.col("w") * 7
    )
    changed = pl.concat([others.head(50), FRAME.filter(~HELD)])
    alone = study(FRAME.filter(~HELD), validate=(), **rule)
    assert choices(study(**rule)) == choices(study(changed, **rule)) == choices(alone)


@pytest.mark.parametrize("rule", RULES)
def test_the_validation_rows_are_judged_at_the_very_same_cut_offs(rule):
    rows = FRAME.filter(HELD)
    weights = rows["w"].to_numpy() if "weight" in rule else None
    for record, sign in zip(study(**rule).to_dict()["scores"], (1, -1), strict=True):
        judged, scores = record["validation"], sign * rows[record["name"]].to_numpy()
        assert judged["auc"]["value"] == pytest.approx(all_pairs_auc(ILL[HELD], scores, weights))
        points = [(record[key], judged[key]) for key in ("cutoff", "rule_out", "rule_in")]
        points += zip(record["more_cutoffs"], judged["more_cutoffs"], strict=True)
        for chosen, point in (pair for pair in points if any(pair)):
            assert (point["threshold"], point["is_chosen"]) == (chosen["threshold"], False)
            threshold, inclusive = sign * chosen["threshold"], chosen["inclusive"]
            counts = counts_at(ILL[HELD], scores, threshold, weights, inclusive=inclusive)
            assert (point["tp"], point["fp"]) == tuple(counts[:2])


def test_the_intervals_are_those_of_a_cut_off_fixed_beforehand():
    found = study()
    point = found.validation["a"].cutoff
    expected = binomtest(point.tp, point.tp + point.fn).proportion_ci(method="wilson")
    assert (point.sensitivity.low, point.sensitivity.high) == pytest.approx(tuple(expected))
    found = study(partial_fpr=(0, 0.3))
    alone = study(FRAME.filter(HELD), validate=(), partial_fpr=(0, 0.3))
    assert found.validation["a"].partial_auc == alone["a"].partial_auc is not None
    assert found.validation["a"].auc == alone["a"].auc
    assert found.to_dict()["validation"]["comparison"] == alone.to_dict()["comparison"]


def test_the_words_say_which_cohort_each_figure_is_of():
    found, m, n = study(), (~HELD).sum(), HELD.sum()
    assert (found.rows.used, found.classes) == (200, {"1": ILL.sum(), "0": (~ILL).sum()})
    assert (
        f"The rows with year ≥ 2022 formed the validation cohort (n = {n}) and the others the "
        f"derivation cohort (n = {m})."
    ) in found.methods()
    text = found.to_markdown()
    assert f"Those figures are from the derivation cohort (n = {m})." in text
    titles = [line for line in text.splitlines() if line.startswith("## ")]
    plain = {"## Data", "## Derivation and validation", "## Methods", "## Notes"}
    assert all(title.endswith("cohort") for title in set(titles) - plain)
    assert "## Comparison of AUCs, validation cohort" in titles


def test_many_scores_share_one_table():
    rows = FRAME.with_columns(c=pl.col("a") * 2, d=pl.col("a") - pl.col("b"))
    found = study(rows, scores=[*"abcd"])
    point = found.validation["d"].cutoff
    lines = [" ".join(line.split()) for line in found.to_markdown().splitlines()]
    cells = f"| {point.tp} | {point.fn} | {point.fp} | {point.tn} |"
    assert any(line.startswith("| d | Validation |") and cells in line for line in lines)


def test_a_cut_off_keeps_the_digits_that_the_validation_counts_depend_on():
    table = {"y": [1, 1, 0, 0] * 2, "a": [9, 2 / 3, 0.1, 0, 9, 0.9, 0.1, 0], "v": [0] * 4 + [1] * 4}
    options = {"scores": "a", "lower": (), "validate": "v=1"}
    assert (
        study(table, **options).to_dict()["scores"][0]["validation"]["cutoff"]["text"] == "0.6666"
    )
    table["a"][6] = 0.66661
    found = study(table, **options)
    assert found.to_dict()["scores"][0]["validation"]["cutoff"]["text"] == repr(2 / 3)
    assert "has more digits in the validation cohort" in found.to_markdown()


def test_rows_of_no_cohort_are_left_out_and_the_column_is_no_score(saved):
    text = "y,a,set\n1,3,1\n0,1,1\n1,<0.5,2\n0,2,2\n1,4,2\n0,<0.5,1\n1,5,\n"
    found = study(saved(text), scores=None, lower=(), validate="set=2")
    assert ([s.name for s in found.scores], found.exclusions) == (["a"], {("missing", "set"): 1})
    assert (found["a"].censored[0].count, found.validation["a"].censored[0].count) == (2, 1)


def test_a_score_that_turns_round_in_the_validation_cohort_is_told_and_not_turned():
    found = study(
        FRAME.with_columns(a=pl.when(pl.col("year") >= 2022).then(-pl.col("a")).otherwise("a"))
    )
    assert ([note.code for note in found.notes], found.reversals) == (
        ["reversed_in_validation"],
        (),
    )
    assert "--lower" not in found.to_markdown()


def test_a_score_that_is_reversed_in_the_derivation_cohort_is_compared_in_neither():
    found = study(
        FRAME.with_columns(a=pl.when(pl.col("year") < 2022).then(-pl.col("a")).otherwise("a"))
    )
    assert (found.comparison, found.validation.comparison) == (None, None)


def test_a_small_validation_cohort_gets_its_own_note():
    assert "In the validation cohort: There are very few" in study(validate="who<12").to_markdown()


def test_clusters_in_both_cohorts_are_told():
    found = study(FRAME.with_columns(pl.col("who") // 2), cluster="who")
    n = len(set(np.flatnonzero(HELD) // 2) & set(np.flatnonzero(~HELD) // 2))
    assert f"The two cohorts shared {n} values of who." in found.methods()
    assert "cohorts_share_clusters" in [note.code for note in found.notes]


def test_a_figure_shows_both_cohorts():
    from matplotlib import pyplot

    found = study()
    figure = found.plot(score="a").figure
    assert [ax.get_title() for ax in figure.axes] == ["Derivation", "Validation"]
    for ax, cohort in zip(figure.axes, (found, found.validation), strict=True):
        assert f"AUC {cohort['a'].auc.value:.3f}" in ax.get_legend().get_texts()[0].get_text()
    pyplot.close(figure)


def test_a_panel_is_fitted_without_the_validation_rows():
    changed = FRAME.with_columns(
        pl.when(pl.col("year") >= 2022).then(pl.col(name).reverse()).otherwise(name).alias(name)
        for name in "ya"
    )
    first, second = (study(rows, combine=True).to_dict()["panel"] for rows in (FRAME, changed))
    assert first.pop("validation") != second.pop("validation")
    assert first == second


def test_the_report_and_the_table_hold_both_cohorts(tmp_path):
    rows = FRAME.with_columns(a=1 / (1 + (1.4 - 1.5 * pl.col("a")).exp()))
    found = study(rows, scores="a", lower=(), calibration=True, thresholds=[0.5])
    assert "Calibration, validation cohort" in found._repr_html_()
    found.save(tmp_path / "t.csv")
    table = pl.read_csv(tmp_path / "t.csv")
    called = (rows["a"] >= 0.5).to_numpy() & ILL
    assert table.select("cohort", "tp").rows() == [
        ("derivation", called[~HELD].sum()),
        ("validation", called[HELD].sum()),
    ]


def test_it_survives_a_pickle():
    found = study(rule_out=0.9, rule_in=0.9)
    again = rw.load(io.BytesIO(pickle.dumps(found)))
    assert (again.to_json(), str(again.validation)) == (found.to_json(), str(found.validation))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"validate": "year>2030"}, "None of the rows used is in the validation cohort"),
        ({"validate": "year>2000"}, "None of the rows used is in the derivation cohort"),
        ({"validate": "y=1"}, 'The validation cohort holds only one class, "1"'),
        ({"validate": "year=2030"}, 'does not hold validate "2030"'),
        ({"validate": "year"}, "Give a column, one of"),
        ({"by": "w"}, "by cannot go with validate"),
        ({"per_score": True}, "cannot go with"),
        ({"engine": "dask"}, "cannot do.*validate"),
    ],
)
def test_what_does_not_fit_is_refused(options, said):
    with pytest.raises(rw.InputError, match=said):
        study(**options)
