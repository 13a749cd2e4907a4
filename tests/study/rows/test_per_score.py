"""Each score on its own rows."""

import numpy as np
import polars as pl
import pytest

import rocwise as rw

RNG = np.random.default_rng(4)
ILL = RNG.random(90) < 0.4
FRAME = pl.DataFrame(
    {
        "y": ILL.astype(int),
        "a": np.where(np.arange(90) < 20, np.nan, ILL + RNG.normal(size=90)),
        "b": np.where(np.arange(90) % 9 == 0, np.nan, 2 * ILL + RNG.normal(size=90)),
        "w": RNG.integers(1, 4, 90),
        "who": np.arange(90) // 2,
    }
)


def study(source=FRAME, **options):
    return rw.analyze(source, truth="y", **{"scores": ["a", "b"], "resamples": 30} | options)


@pytest.mark.parametrize(
    "options",
    [{}, {"weight": "w", "weight_kind": "frequency"}, {"cluster": "who", "partial_fpr": (0, 0.5)}],
)
def test_each_score_is_its_own_study_and_the_comparison_the_usual_one(options):
    found, usual = (study(per_score=own, **options).to_dict() for own in (True, False))
    for record in found["scores"]:
        (alone,) = study(scores=record["name"], **options).to_dict()["scores"]
        assert {key: record[key] for key in alone} == alone
    for key in ("comparison", "partial_comparison"):
        assert found[key] == usual[key]
    assert found["common_rows"]["n_positive"] == usual["scores"][0]["n_positive"]


def test_every_n_is_shown_and_the_methods_are_true():
    found = study(per_score=True)
    assert (found.rows.read, found.rows.used, sum(found.classes.values())) == (90, 87, 87)
    assert [(each["n"], each["n_missing"]) for each in found.to_dict()["scores"]] == [
        (70, 17),
        (80, 7),
    ]
    methods = found.methods()
    assert "a value for it: a (n = 70) and b (n = 80)." in methods
    assert "only the rows that had every score (n = 63)" in methods
    assert "same rows" not in methods + str(found)
    assert "On the rows that have every score (n = 63)" in found.to_markdown()


def test_it_changes_nothing_where_no_score_is_lacking():
    whole = FRAME.drop_nans()
    assert study(whole, per_score=True).to_text() == study(whole).to_text()


def test_limits_and_large_whole_numbers_are_kept(saved):
    big = 2**60
    path = saved(f"y,a,b\n1,{big + 1},\n0,{big},<1\n1,,3\n0,,<1\n1,{big + 2},2\n0,1,5\n")
    found = study(path, per_score=True, resamples=0)
    assert (found["a"].auc.value, found["b"].censored[0].count) == (1, 2)


def test_scores_with_no_rows_in_common_are_not_compared():
    table = {"y": [1, 0] * 4, "a": [2, 1, 4, 3] + [None] * 4, "b": [None] * 4 + [2, 1, 4, 3]}
    found = study(table, per_score=True)
    assert (found.comparison, [note.code for note in found.notes]) == (None, ["no_common_rows"])
    assert [score.auc.value for score in found.scores] == [0.75, 0.75]


def test_what_it_cannot_do_is_refused():
    with pytest.raises(rw.InputError, match='For "b": No row of the class "1" has this score'):
        study({"y": [1, 0, 1, 0], "a": [1, 2, 3, 4], "b": [None, 1, None, 2]}, per_score=True)
    with pytest.raises(rw.InputError, match="fold cannot go with per_score"):
        study(per_score=True, fold="w")
