"""Several labels as one class, one class against the rest, and ordered classes."""

import numpy as np
import pytest
from oracles import all_pairs_auc

import rocwise as rw

STAGES = {
    "stage": ["none"] * 3 + ["mild"] * 3 + ["severe"] * 3,
    "stiffness": [4.1, 5.6, 6.4, 5.2, 7.3, 9.1, 8.4, 11.0, 12.5],
}
ORDER = "stage=none,mild,severe"


def study(table=STAGES, **options):
    return rw.analyze(table, truth="stage", **{"scores": "stiffness", "resamples": 0} | options)


@pytest.mark.parametrize(
    "options",
    [
        {"positive": ["mild", "severe"], "negative": "none"},
        {"positive": ["Severe", "mild", "mild "]},
        {"positive": ["mild", "severe"], "negative_rest": True},
    ],
)
def test_several_labels_make_one_class(options):
    found = study(**options)
    assert found[0].auc.value == pytest.approx(8 / 9)
    assert (found[0].positive, found.rows.used) == ("mild/severe", 9)
    assert found.to_dict()["labels"] == {"positive": ["mild", "severe"], "negative": ["none"]}
    assert "stage = mild or severe (n = 6)" in found.methods()


def test_the_rest_are_negative_but_an_empty_label_is_not():
    table = {"stage": [*STAGES["stage"], None], "stiffness": [*STAGES["stiffness"], 99.5]}
    found = study(table, positive="severe", negative_rest=True)
    assert (found[0].auc.value, found[0].negative) == (pytest.approx(17 / 18), "mild/none")
    assert found.exclusions == {("missing", "stage"): 1}
    assert study(negative=["none", "mild"])[0].positive == "severe"


def test_a_label_in_neither_class_is_left_out():
    table = {"stage": [0, 1, 2, 3, 4, 0, 1, 2, 3, 4], "stiffness": [*range(10)]}
    found = study(table, positive=[3, 4], negative=[0, 1])
    assert found.exclusions == {("other_label", "stage"): 2}
    assert "telling stage = 3/4 from stage = 0/1" in found.to_markdown()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"positive": "mild"}, "negative_rest=True makes all the others negative"),
        ({"positive": ["mild", "sever"]}, 'Did you mean "severe"'),
        ({"positive": ["mild", "none"], "negative": "none"}, 'both name "none"'),
        ({"positive": ["mild", "none", "severe"], "negative_rest": True}, "names every label"),
        ({"negative_rest": True}, "nothing without positive"),
        ({"positive": "mild", "negative": "none", "negative_rest": True}, "cannot go with"),
        ({"positive": ["mild", "none"], "engine": "dask"}, "positive for several labels"),
        ({"order": "stage=none,mild,worse"}, '"severe" in row 7, which is none of the grades'),
        ({"order": ORDER, "scores": ["stiffness", "other"]}, "analysed for one score"),
        ({"order": ORDER, "fold": "stage"}, "fold cannot go with the splits"),
    ],
)
def test_classes_that_do_not_fit_are_refused(options, said):
    with pytest.raises(rw.InputError, match=said):
        study(**options)


@pytest.mark.parametrize("weight_kind", [None, "frequency", "sampling"])
def test_ordered_classes_give_the_auc_at_each_split(weight_kind):
    rng, names = np.random.default_rng(3), np.array(["z", "F1", "b", "10", "9"])
    level, weights = rng.integers(0, 5, 120), rng.integers(1, 4, 120)
    table = {"stage": names[level], "stiffness": rng.normal(-level).round(1), "w": weights}
    design = {"weight": "w", "weight_kind": weight_kind} if weight_kind else {}
    found = study(table, order={"stage": names}, lower="stiffness", **design)
    expected = [
        all_pairs_auc(level >= at, -table["stiffness"], weights if weight_kind else None)
        for at in range(1, 5)
    ]
    record = found.to_dict()
    assert [each["auc"]["value"] for each in record["scores"]] == pytest.approx(expected)
    assert [each["split"]["from"] for each in record["scores"]] == names[1:].tolist()
    counted = np.bincount(level, weights if weight_kind == "frequency" else None)
    assert found.classes == dict(zip(names, counted, strict=True))
    assert "--score stiffness --lower stiffness" in record["command"]
    assert record["comparison"] is None
    assert "highest AUC" not in str(found)


def test_a_split_is_the_study_of_its_two_classes():
    split = study(order=ORDER, resamples=50)[1]
    plain = study(positive="severe", negative_rest=True, resamples=50)[0]
    assert (split.auc, split.cutoff, split.corrected) == (plain.auc, plain.cutoff, plain.corrected)


def test_the_higher_of_two_ordered_classes_is_positive():
    found = study(where="stage!=mild", order="stage=severe,none", lower="stiffness")
    assert (found[0].positive, found[0].auc.value) == ("none", 1)


def test_a_reversed_score_is_named_once_and_as_it_is_typed():
    table = {"stage": STAGES["stage"] * 4, "stiffness": STAGES["stiffness"][::-1] * 4}
    assert "Add --lower stiffness to the command." in study(table, order=ORDER).to_markdown()
