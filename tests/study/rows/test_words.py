"""Scores in words."""

import pandas as pd
import pytest

import rocwise as rw

GRADES = "y,g\n1,High\n1,mid\n1,ｈｉｇｈ\n0,low\n0,mid\n0, low\n1,low\n0,\n"


def study(source, **options):
    return rw.analyze(source, truth="y", **{"scores": "g", "resamples": 0} | options)


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("陽性", "陰性"),
        ("Yes", "no"),
        ("+", "−"),
        ("（＋）", "（－）"),
        ("TRUE", "FALSE"),
        ("あり", "なし"),
    ],
)
def test_a_known_pair_is_a_score(saved, yes, no):
    text = f"y,g\n1,{yes}\n1,{yes}\n1,{no}\n0,{no}\n0,{no}\n0,N/A\n\n* by the rapid kit,\n"
    found = study(saved(text))
    point = found[0].cutoff
    assert (point.tp, point.fn, point.fp, point.tn) == (2, 1, 0, 2)
    assert (found[0].grades, found.rows.read) == ((no, yes), 6)


def test_a_third_word_beside_a_pair_is_named(saved):
    path = saved("y,g\n1,陽性\n1,判定保留\n0,陰性\n0,陰性\n1,陽性\n")
    with pytest.raises(rw.InputError, match='"判定保留" in row 3'):
        study(path)
    assert study(path, missing="判定保留").rows.used == 4
    assert study(path, order="g=陰性、判定保留、陽性")[0].auc.value == 1


def test_the_order_of_grades_is_never_guessed(saved):
    with pytest.raises(rw.InputError, match='list them from the lowest, as in order="g='):
        study(saved(GRADES))


@pytest.mark.parametrize("order", ["g=low,mid,high", {"G": ["none", "LOW", "mid", "high"]}])
def test_grades_count_by_their_place(saved, order):
    found = study(saved(GRADES), order=order, specificity=1)
    assert found[0].auc.value == pytest.approx(9.5 / 12)
    assert found.to_dict()["scores"][0]["cutoff"]["text"] == "High"
    assert "low < mid < High" in found.methods()
    assert found.exclusions == {("missing", "g"): 1}


def test_the_order_may_be_against_the_numbers_or_the_frame_s_own():
    assert study({"y": [1, 1, 0, 0], "g": [1, 2, 2, 3]}, order="g=3,2,1")[0].auc.value == 0.875
    own = pd.Categorical(["a", "b", "b", "c"], ordered=True)
    assert study(pd.DataFrame({"y": [1, 1, 0, 0], "g": own}), order="g=c,b,a")[0].auc.value == 0.875


def test_rising_numbers_stay_numbers():
    found = study({"y": [1, 1, 0, 0], "g": [5, 3, 3, 1]}, order="g=1,3,5", cutoff=4)
    assert (found[0].grades, found[0].cutoff.tp) == ((), 1)
    with pytest.raises(rw.InputError, match='"9" in row 1, which is none of the grades'):
        study({"y": [1, 1, 0, 0], "g": [9, 3, 3, 1]}, order="g=1,3,5")


def test_a_number_is_not_taken_for_a_grade_s_place():
    for option in ({"thresholds": [2]}, {"cutoff": 0}):
        with pytest.raises(rw.InputError, match="grade"):
            study({"y": [1, 1, 0, 0], "g": [1, 2, 2, 3]}, order="g=3,2,1", **option)


def test_a_graded_column_is_among_all_the_scores(saved):
    found = study(saved(GRADES), scores=None, order="g=low,mid,high")
    assert ([each.name for each in found.scores], found.origin.passed_over) == (["g"], ())


def test_groups_follow_their_order():
    table = {"y": [1, 0] * 6, "g": [*range(12)], "size": ["S", "S", "M", "M", "L", "L"] * 2}
    found = study(table, by="size", order="size=S,M,L")
    assert list(found[0].groups.group) == ["S", "M", "L"]


@pytest.mark.parametrize(
    ("order", "said"),
    [
        ("g=low,high", '"mid" in row 3, which is none of the grades'),
        ("g=low,mid,Low", "two or more grades"),
        ("g=low", "two or more grades"),
        ("low,mid,high", "two or more grades"),
        (["g=low,mid,high", "G=high,mid,low"], "Give a column once"),
        (["g=low,mid,high", "h=a,b"], 'no column "h"'),
    ],
)
def test_an_order_that_does_not_fit_is_refused(saved, order, said):
    with pytest.raises(rw.InputError, match=said):
        study(saved(GRADES), order=order)


@pytest.mark.parametrize(("cutoff", "called"), [("mid", 4), ("g>mid", 2), ("middle", 4)])
def test_a_cut_off_is_given_as_a_grade(saved, cutoff, called):
    found = study(saved(GRADES), order="g=low,mid,high", rename="mid=middle", cutoff=cutoff)
    assert found[0].cutoff.tp + found[0].cutoff.fp == called
