"""No group vanishes, and groups of the same subjects are not tested as separate samples."""

import io
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import ROOT, all_pairs_auc
from sklearn.metrics import recall_score, roc_auc_score

import rocwise as rw

LONG = ROOT / "tests/data/cases/long-paired.csv"
ROWS = st.tuples(
    st.booleans(),
    st.sampled_from([None, 1.0, 2.0, 3.0]),
    st.sampled_from([None, 0, 1, 2, 3]),
    st.integers(0, 2),
)


@given(st.lists(ROWS, max_size=14), st.sampled_from([int, float, str]))
def test_each_group_has_its_own_account(rows, kind):
    rows = [(True, 2.0, 2, 1), (False, 1.0, 2, 1), *rows]
    y, score, key, weight = zip(*rows, strict=True)
    by = [None if each is None else kind(each) for each in key]
    options = {"sample_weight": weight, "weight_kind": "frequency", "nan_policy": "omit"}
    table = rw.roc_auc_by(y, score, by=by, **options)
    assert table.group.tolist() == sorted(set(by) - {None})
    for at, name in enumerate(table.group.tolist()):
        own = [row for row, group in zip(rows, by, strict=True) if group == name]
        kept = [row[:2] for row in own if row[1] is not None for _ in range(row[3])]
        assert table.n_omitted[at] == sum(row[1] is None for row in own)
        assert table.n_positive[at] + table.n_negative[at] == len(kept)
        assert (getattr(table.reason[at], "code", None) == "no_rows") == (not kept)
        if len({label for label, _ in kept}) == 2:
            assert table.auc[at] == pytest.approx(float(all_pairs_auc(*zip(*kept, strict=True))))
        else:
            assert np.isnan([table.auc[at], table.low[at]]).all()


def test_a_study_lists_a_group_that_has_no_scores(tmp_path):
    scores = [4, 1, 3, 3.5, None, *[None] * 3, 4, 1, 3, 2]
    table = {"y": [1, 0] * 6, "s": scores, "site": list("aaaaabbbcccc")}
    study = rw.analyze(table, truth="y", scores="s", by="site")
    groups = study.to_dict()["scores"][0]["groups"]
    found = [(each["group"], each["auc"], each["n_omitted"], each["reason"]) for each in groups]
    assert found == [("a", 0.75, 1, None), ("b", None, 3, "no_rows"), ("c", 1, 0, None)]
    assert "b 0 0 3 – –" in " ".join(study.to_text().split())
    assert "b: every row was left out." in study.to_text()
    assert list(study["s"].group_curves) == ["a", "c"]
    for kind in ("roc", "forest"):
        study.save(tmp_path / "groups.svg", kind=kind)


def test_the_same_subjects_are_not_tested_as_separate_samples():
    study = rw.analyze(LONG, truth="y", scores="p", by="model")
    assert study["p"].group_comparison is None
    assert not np.isnan(study["p"].groups.auc).any()
    assert [note.code for note in study.notes] == ["groups_share_subjects"]
    assert "--cluster id" in study.to_dict()["notes"][0]["text"]
    mended = rw.analyze(LONG, truth="y", scores="p", by="model", cluster="id")
    assert [note.code for note in mended.notes] == ["groups_share_clusters"]


def _traffic(rows=40_000, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.3
    keys = {"site": rng.choice(list("abc"), rows), "sex": rng.choice(["F", "M"], rows)}
    return pd.DataFrame({"y": y, "s": 1.5 * y + rng.normal(size=rows), **keys})


def _answer(study, lang="en"):
    return study.to_markdown(lang).split("\n\n")[1].replace("\\", "")


def test_equal_aucs_do_not_hide_unequal_false_positive_rates():
    table = _traffic()
    table["s"] += 0.28 * (table.sex == "M")
    study = rw.analyze(table, truth="y", scores="s", by="sex", cutoff=1.28)
    fpr = (table.s >= 1.28)[~table.y].groupby(table.sex).mean()
    assert 1.5 < fpr.M / fpr.F < 1.64
    assert study["s"].group_rates.fpr == pytest.approx(fpr.to_numpy())
    claim = (
        f"highest where sex is M: {fpr.M:.1%}, which is {fpr.M / fpr.F:.2f} times the {fpr.F:.1%}"
    )
    assert claim in _answer(study)
    assert re.search(
        r"The AUC is lowest where sex is . \(.*\), but that could be chance", _answer(study)
    )
    assert f"{fpr.M / fpr.F:.2f} 倍" in _answer(study, "ja")
    said = " ".join(line for each in study.findings for line in each.results(study, "en"))
    assert f"sex was M, the false positive rate at the cut-off was {fpr.M:.1%}" in said
    assert "No group was significantly worse than the rest in the AUC." in said
    record = study.to_dict()["scores"][0]
    assert [each["fpr"] for each in record["groups"]] == pytest.approx(fpr.to_numpy())
    worst = record["worst_groups"]
    assert (worst["fpr"]["group"], worst["fpr"]["is_clear"]) == ("M", True)
    assert worst["auc"]["pvalue"] == record["group_comparison"]["pairs"][0]["pvalue"]


def test_several_keys_give_what_a_loop_does():
    table = _traffic(3000).assign(w=np.arange(3000) % 7 + 0.5)
    options = {"weight": "w", "weight_kind": "sampling", "cutoff": 1}
    study = rw.analyze(table, truth="y", scores="s", by=["sex", "site"], **options)
    groups = study.to_dict()["scores"][0]["groups"]
    for found, (key, own) in zip(groups, table.groupby(["sex", "site"]), strict=True):
        assert (found["group"], *found["keys"].values()) == (" / ".join(key), *key)
        assert found["auc"] == pytest.approx(roc_auc_score(own.y, own.s, sample_weight=own.w))
        assert found["tpr"] == pytest.approx(recall_score(own.y, own.s >= 1, sample_weight=own.w))
    assert "--by sex --by site" in study.to_dict()["command"]
    assert rw.load(io.BytesIO(pickle.dumps(study))).to_text() == study.to_text()


def test_keys_that_hold_the_joiner_stay_apart():
    table = _traffic(400).assign(a=["x / y", "x"] * 200, b=["z", "y / z"] * 200)
    study = rw.analyze(table, truth="y", scores="s", by=["a", "b"])
    assert len(study["s"].group_curves) == 2


def test_each_group_gets_its_own_cutoff_on_request():
    given = {"truth": "ill", "scores": "marker", "by": "sex", "group_cutoffs": True}
    study = rw.analyze(ROOT / "tests/data/cases/subgroups.csv", **given)
    own = study.to_dict()["scores"][0]["group_cutoffs"]
    found = [(each["group"], each["threshold"], each["tpr"], each["fpr"]) for each in own]
    assert found == [("F", 11, 1, 0), ("M", 17, 1, 0)]
    assert "M | ≥ 17 | 3 | 0 | 0 | 3" in " ".join(study.to_markdown().split())
    assert "also chosen within each group" in study.methods()
    with pytest.raises(rw.InputError, match="but cutoff fixes one"):
        rw.analyze(ROOT / "tests/data/cases/subgroups.csv", **given, cutoff=12)


def test_a_group_of_one_class_can_be_the_worst():
    table = _traffic(6000)
    table.loc[table.site == "c", "y"] = False
    study = rw.analyze(table, truth="y", scores="s", by="site", group_cutoffs=True)
    assert "false positive rate is highest where site is c:" in _answer(study)
    assert np.isnan([study["s"].group_rates.tpr[2], study["s"].group_cutoffs.fpr[2]]).all()


def test_a_tiny_group_does_not_take_the_place_of_a_clearly_weak_one():
    table = _traffic(30_000).assign(site=np.minimum(np.arange(30_000) // 90, 300))
    table.loc[table.site == 300, "s"] -= 0.5 * table.y
    tiny = pd.DataFrame({"y": [True, False], "s": [0.0, 1.0], "site": 999})
    study = rw.analyze(pd.concat([table, tiny]), truth="y", scores="s", by="site")
    assert "The AUC is lower where site is 300:" in _answer(study)
    assert [note.code for note in study.notes] == ["too_many_groups"]
    alone = rw.analyze(pd.concat([table[:900], tiny]), truth="y", scores="s", by="site")
    assert "lowest where site is 999 (0.000), but that was not tested" in _answer(alone)


def test_the_second_best_score_s_weak_group_is_named_too():
    table = _traffic(6000)
    table["other"] = np.where(table.site == "b", table.s[::-1], table.s)
    answer = _answer(rw.analyze(table, truth="y", scores=["other", "s"], by="site"))
    assert re.search(
        r"For s: .*could be chance.* For other: The AUC is lowest where site is b:", answer
    )
