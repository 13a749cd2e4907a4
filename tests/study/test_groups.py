"""No group vanishes, and groups of the same subjects are not tested as separate samples."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import ROOT, all_pairs_auc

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
    assert "--cluster id" in study.notes[0].text
    mended = rw.analyze(LONG, truth="y", scores="p", by="model", cluster="id")
    assert [note.code for note in mended.notes] == ["groups_share_clusters"]
