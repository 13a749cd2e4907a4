"""`analyze` against counting by hand."""

import pickle
from statistics import mean

import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles import all_pairs_auc, counts_at

import rocwise as rw
from rocwise.study import typed_numbers as grid

RNG, ROWS = np.random.default_rng(3), np.arange(90)
Y = ROWS % 3 == 0
TABLE = {
    "y": Y,
    "a": (Y + RNG.normal(size=90)).round(1),
    "b": (-2.0 * Y + RNG.normal(size=90)).round(1),
    "site": np.array(["x", "y", "z"])[ROWS // 30],
    "pair": ROWS // 2,
    "k": RNG.integers(1, 4, 90),
}


def study(scores="a", **options):
    return rw.analyze(TABLE, truth="y", scores=scores, **options)


def auc_of(name, rows=slice(None), sign=1, weights=None):
    return pytest.approx(float(all_pairs_auc(Y[rows], sign * TABLE[name][rows], weights)))


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_scores_keep_their_order_and_their_declared_direction(frame):
    found = rw.analyze(frame(TABLE), truth="y", scores=["b", "a"], lower="B")
    assert [score.auc.value for score in found.scores] == [auc_of("b", sign=-1), auc_of("a")]
    assert found["a"] is found[1]
    assert found.comparison.pair("b", "a").value == pytest.approx(
        found["b"].auc.value - found["a"].auc.value
    )
    assert [note.code for note in study("b")["b"].notes] == ["reversed"]


def test_frequency_weights_equal_repeated_rows():
    repeated = {name: np.repeat(column, TABLE["k"]) for name, column in TABLE.items()}
    ours = study(["a", "b"], lower="b", weight="k", weight_kind="frequency").to_dict()
    theirs = rw.analyze(repeated, truth="y", scores=["a", "b"], lower="b").to_dict()
    assert ours["scores"][0]["auc"]["value"] == auc_of("a", weights=TABLE["k"])
    assert ours["scores"][0]["auc"] == pytest.approx(theirs["scores"][0]["auc"])
    assert ours["comparison"]["pairs"][0] == pytest.approx(theirs["comparison"]["pairs"][0])


def test_clusters_of_copies_add_no_precision():
    twice = {name: np.repeat(column, 2) for name, column in TABLE.items()} | {"who": ROWS.repeat(2)}
    found = rw.analyze(twice, truth="y", scores="a", cluster="who")
    assert found["a"].auc.se == pytest.approx(study()["a"].auc.se)
    assert (found.clusters.total, found.clusters.with_positives) == (90, 30)


def test_groups_and_folds():
    expected = [auc_of("a", TABLE["site"] == site) for site in "xyz"]
    grouped = study(by="site")["a"]
    assert (grouped.groups.group.tolist(), grouped.groups.auc.tolist()) == (list("xyz"), expected)
    assert list(grouped.group_comparison.values.values()) == expected

    folded = study(["a", "b"], fold="site")
    assert folded["a"].auc.value == pytest.approx(mean(each.expected for each in expected))
    assert folded.comparison is None
    assert [note.code for note in folded.notes] == ["folds_not_compared"]


def test_groups_that_share_clusters_are_not_tested_as_independent():
    found = study(by="k", cluster="pair")
    assert found["a"].group_comparison is None
    assert [note.code for note in found.notes] == ["groups_share_clusters"]
    assert study(by="site", cluster="pair")["a"].group_comparison is not None


def test_a_group_with_one_class_has_a_reason_and_spares_the_others():
    table = TABLE | {"site": np.where(ROWS == 1, "alone", TABLE["site"])}
    found = rw.analyze(table, truth="y", scores="a", by="site")
    assert found["a"].group_comparison.names == ("x", "y", "z")
    assert "alone: there are no positive rows" in found.to_text()


def test_multiclass_matches_columns_to_classes_by_name_and_never_by_order():
    pets = np.array(["cat", "dog", "fox"])[ROWS % 3]
    table = {f"p_{pet}": (pets == pet) + RNG.normal(size=90) for pet in ("fox", "cat", "dog")}
    expected = {name[2:]: float(all_pairs_auc(pets == name[2:], s)) for name, s in table.items()}
    found = rw.analyze(table | {"pet": pets}, truth="pet", scores=list(table), multiclass="ovr")
    assert {s.positive: s.auc.value for s in found.scores} == pytest.approx(expected)
    assert found.multiclass_auc.value == pytest.approx(mean(expected.values()))

    unnamed = dict(zip("abc", table.values(), strict=True)) | {"pet": pets}
    with pytest.raises(rw.InputError, match="Give classes="):
        rw.analyze(unnamed, truth="pet", multiclass=True)
    found = rw.analyze(unnamed, truth="pet", multiclass=True, classes=list(expected))
    pairs = found.to_dict()["multiclass"]["pairs"]
    pair = next(each for each in pairs if {each["first"], each["second"]} == {"cat", "dog"})
    rows = pets != "fox"
    both = [all_pairs_auc(pets[rows] == pet, table[f"p_{pet}"][rows]) for pet in ("cat", "dog")]
    assert pair["auc"] == pytest.approx(float(mean(both)))
    assert "Over 3 classes" in repr(found)


@pytest.mark.parametrize(
    ("options", "merit"),
    [
        ({}, lambda tp, fp: tp / 30 - fp / 60),
        ({"cutoff": "f2"}, lambda tp, fp: 5 * tp / (4 * 30 + tp + fp)),
        ({"cutoff": "corner"}, lambda tp, fp: -((1 - tp / 30) ** 2) - (fp / 60) ** 2),
        ({"miss_cost": 4}, lambda tp, fp: 4 * tp - fp),
        ({"miss_cost": 4, "prevalence": 0.1}, lambda tp, fp: 0.4 * tp / 30 - 0.9 * fp / 60),
        ({"sensitivity": 0.9}, lambda tp, fp: -fp if tp >= 27 else -99),
        ({"fpr": 0.1}, lambda tp, fp: tp if fp <= 6 else -99),
        ({"cutoff": "youden", "specificity": 0.9}, lambda tp, fp: 2 * tp - fp if fp <= 6 else -99),
    ],
)
def test_the_cutoff_is_the_best_by_its_rule(options, merit):
    point = study(**options)["a"].cutoff
    merits = [float(merit(*counts_at(Y, TABLE["a"], each))) for each in set(TABLE["a"])]
    assert merit(point.tp, point.fp) == pytest.approx(max(merits))


def test_each_score_can_have_its_own_fixed_cutoff():
    found = study(["a", "b"], cutoff=[0.55, "-1"])
    for score, value in zip(found.scores, (0.55, -1), strict=True):
        assert (score.cutoff.tp, score.cutoff.fp) == tuple(counts_at(Y, TABLE[score.name], value))
        assert score.corrected is None


def test_the_seed_reaches_every_resampling():
    def resampled(seed):
        found = study(["a", "b"], lower="b", interval="bootstrap", resamples=100, seed=seed)
        return found["a"].auc.low, found["a"].corrected, found.comparison.pair("a", "b").low

    assert resampled(1) == resampled(1)
    assert all(one != other for one, other in zip(resampled(1), resampled(2), strict=True))


def test_work_left_out_on_large_data_is_said_to_be(monkeypatch):
    monkeypatch.setattr("rocwise.study.work.MOST_RESAMPLED_ROWS", 50)
    partial = study(["a", "b"], lower="b", partial_fpr=(0, 0.2))
    assert (partial.partial_comparison, partial.notes[0].code) == (None, "partial_not_compared")
    monkeypatch.setattr("rocwise.study.parts.comparisons.MOST_COMPARED", 1)
    found = study(["a", "b"], cluster="pair")
    assert [note.code for note in found.notes] == ["too_many_to_compare", "not_corrected"]
    assert "not corrected" in found.methods()
    assert "compared" not in found.methods()
    assert study(cluster="pair", resamples=50)["a"].corrected.n_resamples == 50


def test_too_many_scores_are_refused_before_reading():
    with pytest.raises(rw.InputError, match="limit is 5,000"):
        rw.analyze("absent.csv", truth="y", scores=[f"s{n}" for n in range(5001)])


def test_a_threshold_that_a_censored_score_cannot_answer_is_never_counted():
    table = {"y": [1, 1, 0, 0], "s": [">9", ">9", "3", "≤1"]}
    options = {"truth": "y", "scores": "s"}
    found = rw.analyze(table, thresholds=[0.5, 1, 2, 9, 10], **options)["s"]
    assert (found.sweep.threshold.tolist(), found.sweep.fp.tolist()) == ([2, 9], [1, 0])
    strictly = rw.analyze(table, thresholds=[1, 9], strict=True, **options)["s"].sweep
    assert (strictly.tp.tolist(), strictly.fp.tolist()) == ([2, 2], [1, 0])
    with pytest.raises(rw.InputError, match="either side"):
        rw.analyze(table, cutoff=10, **options)
    assert ">9 only" in rw.analyze(table, **options).to_text()
    assert rw.analyze(table, cutoff=">9", **options)["s"].cutoff.tp == 2


def test_steps_are_decimal():
    assert grid.thresholds("0:1:0.01") == [float(f"{n}e-2") for n in range(101)]
    assert grid.thresholds("9007199254740993:9007199254740994:1")[0] == 2**53 + 1


def test_an_analysis_pickles_and_shows_itself():
    found = study(["a", "b"], by="site", lang="ja")
    assert pickle.loads(pickle.dumps(found)).to_json() == found.to_json()
    assert "感度" in repr(found)
    assert "Sensitivity" in found.to_markdown("en")
    assert "<iframe" in found._repr_html_()
    assert "<iframe" in found.embed()
    assert found.plot().lines


def test_save_writes_by_suffix_and_never_over_the_input(tmp_path):
    pl.DataFrame(TABLE).write_csv(source := tmp_path / "in.csv")
    found = rw.analyze(source, truth="y", scores="a")
    starts = {"o.md": "# ROC", "o.TXT": "ROC", "o.json": "{", "o.csv": "score,", "o.html": "<!"}
    for name, start in starts.items():
        found.save(tmp_path / name)
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
    assert str(tmp_path) not in (tmp_path / "o.html").read_text(encoding="utf-8")
    for name, cause in (("in.csv", "it is the input"), ("o.doc", "End its name")):
        with pytest.raises(rw.InputError, match=cause):
            found.save(tmp_path / name)


def test_arrays_in_place_of_names_point_to_roc():
    with pytest.raises(rw.InputError, match=r"rocwise\.roc"):
        rw.analyze(TABLE, truth=Y, scores="a")
