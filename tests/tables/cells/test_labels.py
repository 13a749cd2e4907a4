"""Classes, groups and clusters."""

import pickle

import numpy as np
import pytest

from rocwise import tables
from rocwise.errors import InputError


def read(labels, **options):
    return tables.read(
        {"y": labels, "s": np.arange(len(labels))}, truth="y", scores=["s"], **options
    )


@pytest.mark.parametrize(
    ("positive", "negative"),
    [
        (1, 0),
        (1.0, 0.0),
        ("+1", "-1"),
        ("1.000000e+00", "−1"),
        (True, False),
        ("TRUE", "FALSE"),
        ("Yes", "No"),
        ("Positive", "negative"),
        ("陽性", "陰性"),
    ],
)
def test_plain_pairs_need_no_positive(positive, negative):
    assert read([negative, positive, negative]).is_positive.tolist() == [False, True, False]


def test_other_pairs_are_listed_with_their_counts():
    with pytest.raises(InputError, match=r'"2" \(3 rows\), "1" \(2 rows\).*positive='):
        read([1, 2, 2, 1, 2])


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["Poor", "good"], " POOR"),
        ([2, 1], "2"),
        (["2.0", "1.0"], 2),
        ([False, True], "0"),
        ([0, 1], False),
        (["None", "Severe"], "None"),
    ],
)
def test_positive_is_matched_as_typed_or_as_a_value(labels, positive):
    assert read(labels, positive=positive).is_positive.tolist() == [True, False]


def test_a_class_is_named_by_its_commonest_spelling():
    table = read(["ILL", "Ill ", "Ill ", "well"], positive="ill")
    assert (table.positive, table.negative, table.is_positive.sum()) == ("Ill", "well", 3)


def test_a_third_value_is_an_error_until_both_classes_are_named():
    labels = ["ill", "well", "unsure", "well", "ill", "NA"]
    with pytest.raises(InputError, match=r'"unsure" in row 3.*negative='):
        read(labels, positive="ill")
    table = read(labels, positive="ill", negative="well")
    assert table.scores["s"].tolist() == [0, 1, 3, 4]
    assert [(each.reason, each.rows.tolist()) for each in table.rows.left_out] == [
        ("missing", [6]),
        ("other_label", [3]),
    ]


def test_negative_alone_can_decide():
    assert read(["b", "a"], negative="b").positive == "a"
    assert read(["no", "unsure", "yes"], negative="no").is_positive.tolist() == [False, True]
    with pytest.raises(InputError, match="3 values"):
        read(["a", "b", "c"], negative="a")


def test_one_rare_value_among_many_rows_is_seen():
    labels = np.arange(100_000) % 2
    labels[77_777] = 9
    with pytest.raises(InputError, match='"9" in row 77778'):
        read(labels)


@pytest.mark.parametrize(
    ("labels", "options", "cause"),
    [
        (["ill", "well"], {"positive": "il"}, 'Did you mean "ill"'),
        (["ill", "well"], {"positive": "ill", "negative": "ILL"}, "both name"),
        (["ill", "Ill"], {"positive": "ill"}, "only one class"),
        ([None, None], {}, "no labels"),
        (np.linspace(0, 1, 30_000), {}, "more than 10,000 different values"),
    ],
    ids=["mistyped", "same", "one class", "none", "scores"],
)
def test_labels_that_cannot_be_split(labels, options, cause):
    with pytest.raises(InputError, match=cause):
        read(labels, **options)


def test_a_class_lost_to_missing_scores_is_explained():
    with pytest.raises(InputError, match=r'Only one class, "0", is left.*"s" is empty in 1'):
        tables.read({"y": [0, 1, 0], "s": [1, None, 2]}, truth="y", scores=["s"])
    with pytest.raises(InputError, match="Nothing is left"):
        tables.read({"y": [0, 1], "s": [None, None]}, truth="y", scores=["s"])


def test_groups_merge_spellings_and_clusters_keep_their_case():
    keys = ["10", "9", "b", "B ", "gone", "", "a"]
    columns = {"y": [0, 1, 0, 1, None, 1, 0], "s": range(7), "g": keys, "c": keys}
    table = tables.read(columns, truth="y", scores=["s"], groups=["g"], cluster="c")
    groups = table.keys["g"]
    assert [name.lower() for name in groups.names] == ["9", "10", "a", "b"]
    assert groups.codes.tolist() == [1, 0, 3, 3, 2]
    assert len(set(table.clusters)) == 5


def test_clusters_get_the_same_codes_from_text_as_from_numbers():
    ids = [10, 2, 33, 2, 4, 5]
    columns = {"y": [0, 1] * 3, "s": range(6), "a": ids, "b": [str(each) for each in ids]}
    a, b = (tables.read(columns, truth="y", scores=["s"], cluster=c).clusters for c in "ab")
    assert a.tolist() == b.tolist() == [3, 0, 4, 0, 1, 2]


def test_a_column_can_be_both_a_score_and_a_group(save):
    table = tables.read(save("y,s\n0,1\n1,2\n"), truth="y", scores=["s"], groups=["s"])
    assert (table.scores["s"].tolist(), table.keys["s"].names) == ([1, 2], ("1", "2"))


def test_multiclass_keeps_the_classes_that_are_left():
    columns = {"y": ["c", "a", "b", "A", "d"], "p": [1, 2, None, 4, 5]}
    classes = tables.read_multiclass(columns, truth="y", scores=["p"]).classes
    assert [classes.names[code].lower() for code in classes.codes] == ["c", "a", "a", "d"]
    assert [name.lower() for name in classes.names] == ["a", "c", "d"]


def test_a_table_pickles():
    assert pickle.loads(pickle.dumps(read([0, 1]))).is_positive.tolist() == [False, True]
