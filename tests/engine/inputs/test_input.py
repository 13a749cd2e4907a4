"""Every container gives the list's answer, and bad input names its cause."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from oracles import EDGE_CASES, edge_case

import rocwise as rw

LABELS = [0, 1, 0, 0, 1, 1, 0, 1]
SCORES = [15, 35, 45, 25, 85, 65, 70, 90]
TEXT = ["ill" if label else "well" for label in LABELS]
AUC = 13 / 16
FUNCTIONS = [rw.roc_auc, rw.average_precision, rw.roc]


def read_only(values):
    array = np.array(values)
    array.flags.writeable = False
    return array


NULLABLE = {
    "list": list,
    "tuple": tuple,
    "iterator": iter,
    "objects": lambda values: np.array(values, dtype=object),
    "pandas objects": lambda values: pd.Series(values, dtype=object),
    "pandas nullable": lambda values: pd.Series(pd.array(values)),
    "pandas array": pd.array,
    "pandas categories": lambda values: pd.Series(pd.array(values)).astype("category"),
    "pandas Categorical": lambda values: pd.Categorical(pd.array(values)),
    "pandas on Arrow": lambda values: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(values))),
    "pandas on a dictionary": lambda values: pd.Series(
        pd.arrays.ArrowExtensionArray(pa.array(values).dictionary_encode())
    ),
    "pandas frame": lambda values: pd.DataFrame({"a": pd.array(values)}),
    "Polars": lambda values: pl.Series("^a$", values),
    "Polars frame": lambda values: pl.DataFrame({"a": values}),
    "Arrow": pa.array,
    "Arrow chunks": lambda values: pa.chunked_array([values[:3], values[3:]]),
    "Arrow dictionary": lambda values: pa.array(values).dictionary_encode(),
}
CONTAINERS = NULLABLE | {
    "read-only": read_only,
    "strided": lambda values: np.repeat(values, 2)[::2],
    "backwards": lambda values: np.array(values[::-1])[::-1],
    "big-endian": lambda values: np.array(values, np.array(values).dtype.newbyteorder(">")),
    "column vector": lambda values: np.array(values)[:, None],
    "masked": np.ma.array,
    "pandas": pd.Series,
    "pandas index": pd.Index,
}
KINDS = [(LABELS, None), ([bool(y) for y in LABELS], None), (TEXT, "ill")]


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(("labels", "pos_label"), KINDS)
def test_every_container_gives_the_same_answer(container, labels, pos_label):
    wrap = CONTAINERS[container]
    for scores in (SCORES, [score / 100 for score in SCORES]):
        assert rw.roc_auc(wrap(labels), wrap(scores), pos_label=pos_label) == AUC
    weights = wrap([2] * 8)
    assert rw.roc_auc(wrap(labels), wrap(SCORES), pos_label=pos_label, sample_weight=weights) == AUC


@pytest.mark.parametrize("container", NULLABLE)
@pytest.mark.parametrize(("labels", "pos_label"), KINDS)
def test_nulls_raise_or_are_counted_and_round_no_integer(container, labels, pos_label):
    wrap = NULLABLE[container]
    labels, scores = [*labels, None, labels[0]], [*(2**60 + s for s in SCORES), 2**60, None]
    with pytest.raises(rw.InputError, match=r"y_true is missing in 1 of 10 rows .*position 8"):
        rw.roc(wrap(labels), wrap(scores), pos_label=pos_label)
    curve = rw.roc(wrap(labels), wrap(scores), pos_label=pos_label, nan_policy="omit")
    assert (curve.auc, curve.n_omitted) == (AUC, 2)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(("labels", "pos_label"), KINDS)
def test_long_columns_take_their_shortcuts_exactly(container, labels, pos_label):
    wrap = CONTAINERS[container]
    for scores in (SCORES, [-score / 100 for score in SCORES]):
        auc = rw.roc_auc(wrap(labels * 300), wrap(scores * 300), pos_label=pos_label)
        assert auc == (AUC if scores is SCORES else 1 - AUC)
    if labels is TEXT:
        with pytest.raises(rw.InputError, match=r"'wall' \(1 row\)"):
            rw.roc_auc(wrap([*labels * 300, "wall"]), np.arange(2401), pos_label=pos_label)


@pytest.mark.parametrize("start", [True, 1, 0.5])
def test_the_end_of_a_long_list_is_read_as_carefully_as_its_start(start):
    labels, scores = [0] * 2001 + [1], [start] * 2000
    assert rw.roc_auc(labels, [*scores, 2**60, 2**60 + 1]) == 1
    assert rw.roc_auc(labels, [*scores, 2, 3]) == 1
    for cell, cause in ("3", "not numeric"), (None, "missing"):
        with pytest.raises(rw.InputError, match=cause):
            rw.roc_auc(labels, [*scores, 2, cell])


def test_masked_entries_are_missing_whatever_they_hide():
    scores = np.ma.array([*SCORES, 0, 0], mask=[0] * 8 + [1, 0])
    weights = np.ma.array([1] * 9 + [-5], mask=[0] * 9 + [1])
    curve = rw.roc([*LABELS, 7, 1], scores, sample_weight=weights, nan_policy="omit")
    assert (curve.auc, curve.n_omitted) == (AUC, 2)


@pytest.mark.parametrize(
    "labels",
    [
        pl.Series(TEXT, dtype=pl.Categorical),
        pl.Series(TEXT, dtype=pl.Enum(["unused", "well", "ill"])),
        pd.Categorical(TEXT, categories=["unused", "well", "ill"], ordered=True),
        np.array(TEXT, dtype=np.dtypes.StringDType()),
    ],
)
def test_categories_as_labels(labels):
    assert rw.roc_auc(labels, SCORES, pos_label="ill") == AUC


def test_ordered_categories_are_scores_and_unordered_ones_are_not():
    grades, order = ["low", "mid", "mid", "high"], ["low", "mid", "high"]
    assert rw.roc_auc([0, 0, 1, 1], pd.Categorical(grades, order, ordered=True)) == 7 / 8
    assert rw.roc_auc([0, 0, 1, 1], pl.Series(grades, dtype=pl.Enum(order))) == 7 / 8
    for unordered in (pd.Categorical(grades), pl.Series(grades, dtype=pl.Categorical)):
        with pytest.raises(rw.InputError, match="y_score is not numeric: it holds 'low'"):
            rw.roc_auc([0, 0, 1, 1], unordered)


@pytest.mark.parametrize("wrap", [pl.Series, pa.array, pd.Series])
def test_decimal_columns_are_not_rounded(wrap):
    scores = wrap([Decimal(f"1.{score:025}") for score in SCORES])
    assert rw.roc_auc(LABELS, scores) == AUC


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_callers_arrays_stay_as_they_were(function):
    given = [np.array(LABELS, bool), np.array([-0.0, 1e300, -1e-300, 4, 3, 2, 1, 0]), np.ones(8)]
    before = [array.tobytes() for array in given]
    function(*given[:2])
    function(*given[:2], sample_weight=given[2])
    assert [array.tobytes() for array in given] == before
    assert all(array.flags.writeable for array in given)


CAUSES = {
    "NaN in scores": r"y_score is NaN in 1 of",
    "missing scores": r"y_score is missing in 1 of 8 rows \(first at position 4\)",
    "negative weights": "sample_weight is negative in 1 of",
    "NaN in weights": "sample_weight is NaN in 1 of",
    "only one class": "only one class",
    "no rows": "no rows",
    "different lengths": "different lengths: 6 and 8",
    "scores have two columns": r"two columns.*\[:, 1\]",
    "labels have more than two values": r"more than two values: .* \(\d rows?\)",
    "scores are not numeric": "y_score is not numeric: it holds '<2'",
    "positive label needed": "positive label is needed",
    "positive label not found": "pos_label='Ill' was not found.*'ill'",
}


@pytest.mark.parametrize("name", EDGE_CASES)
def test_edge_case(name):
    labels, scores, options = edge_case(name)
    case = EDGE_CASES[name]
    if "expect_error" in case:
        for function in FUNCTIONS:
            with pytest.raises(rw.InputError, match=CAUSES[case["expect_error"]]):
                function(labels, scores, **options)
        return
    curve = rw.roc(labels, scores, **options)
    for auc in (curve.auc, rw.roc_auc(labels, scores, **options)):
        assert auc == pytest.approx(case["expect"]["auc"], rel=1e-12)
        assert auc <= 1
    for area in (curve.average_precision, rw.average_precision(labels, scores, **options)):
        assert area == pytest.approx(case["expect"]["average_precision"], rel=1e-12)
    assert (curve.fpr[0], curve.tpr[0], curve.fpr[-1], curve.tpr[-1]) == (0, 0, 1, 1)
    assert np.array_equal(curve.sweep(curve.thresholds).tpr, curve.tpr[1:])


def test_shuffled_indexes_are_ambiguous_but_unrelated_ones_are_not():
    extra = EDGE_CASES["index-misaligned"]["extra"]
    labels, scores = pd.Series(LABELS), pd.Series(SCORES, index=extra["score_index"])
    with pytest.raises(rw.InputError, match=extra["expect_error"]):
        rw.roc_auc(labels, scores)
    assert rw.roc_auc(labels, scores.reindex(labels.index)) == extra["auc_by_index"]
    assert rw.roc_auc(labels, pd.Series(SCORES, index=range(3, 11))) == AUC


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"y_true": [0, 1, 0, 1, 0, 2, 0, 2], "pos_label": 1}, r"0 \(4 rows\), 1 \(2 rows\), 2"),
        ({"y_true": np.array([0, 1, -1, 1, 0, 1, 0, 1])}, "more than two values"),
        ({"y_true": np.array([0, 1, np.nan, 1, 0, 1, 0, 1])}, "y_true is NaN"),
        ({"y_true": [0, 1, "1", 1, 0, 1, 0, 1]}, "more than two values"),
        ({"y_true": ["0", "1"] * 4}, "positive label is needed"),
        ({"y_true": TEXT, "pos_label": ["ill"]}, "was not found"),
        ({"pos_label": np.array([0, 1])}, "Pass one label"),
        ({"pos_label": pd.NA}, "Pass one label"),
        ({"nan_policy": np.array([0, 1])}, "Use 'raise' or 'omit'"),
        ({"y_true": np.array(TEXT), "pos_label": 1}, "was not found"),
        ({"y_true": np.array(SCORES) / 100, "y_score": LABELS}, "labels first"),
        ({"y_true": "01001101"}, "y_true is a str, not a column"),
        ({"y_score": None}, "y_score is a NoneType, not a column"),
        ({"y_score": [1, 2, 3, "x", 5, 6, 7, 8]}, "it holds 'x' at position 3"),
        ({"y_score": np.array(SCORES) * 1j}, "y_score is not numeric"),
        ({"y_score": np.array(SCORES, "datetime64[D]")}, "y_score is not numeric"),
        ({"y_score": [[1, 2], *SCORES[1:]]}, "rows of different lengths"),
        ({"y_score": np.ones((8, 3))}, "roc_auc_multiclass"),
        ({"y_score": pl.DataFrame({"a": SCORES, "b": SCORES})}, "two columns"),
        ({"y_score": [None] * 8, "nan_policy": "omit"}, "no rows after leaving out 8 with a miss"),
        ({"sample_weight": LABELS}, "only one class after leaving out 4 with zero weight"),
        ({"sample_weight": [np.inf] * 8}, "sample_weight is infinite"),
        ({"sample_weight": [1e308] * 8}, "too large"),
        ({"sample_weight": [0.5] * 8, "weight_kind": "frequency"}, "not a whole number"),
        ({"sample_weight": [1] * 8, "weight_kind": "survey"}, "Use 'frequency' or 'sampling'"),
        ({"weight_kind": "sampling"}, "without sample_weight"),
        ({"cluster": np.ones((8, 2))}, "cluster has 2 columns. Pass one, with"),
        ({"cluster": [1, 2]}, "y_true and cluster have different lengths"),
        ({"direction": "auto"}, "Use 'higher' or 'lower'"),
        ({"nan_policy": "propagate"}, "Use 'raise' or 'omit'"),
    ],
)
def test_bad_input_names_its_cause(changes, cause):
    with pytest.raises(ValueError, match=cause) as raised:
        rw.roc(**{"y_true": np.array(LABELS), "y_score": np.array(SCORES), **changes})
    assert raised.type is rw.InputError


@pytest.mark.parametrize("floats", [3, 5000])
def test_fractions_among_floats_stay_exact(floats):
    third = Fraction(1, 3)  # The nearest float is a little less.
    labels, scores = [0] * floats + [1], [1 / 3] * floats + [third]
    assert rw.roc_auc(labels, scores) == 1
    assert rw.roc(labels, scores).thresholds.tolist() == [third, 1 / 3]


@pytest.mark.parametrize(
    "last", [-0.5, np.inf, 7, True, 2**60 + 1, np.float32(0.1), Decimal("0.1")]
)
def test_a_long_list_of_floats_keeps_its_last_value(last):
    scores = [row / 4096 + 2 for row in range(2000)] + [last]
    found = rw.roc([0] * 2000 + [1], scores).thresholds.tolist()
    assert found == sorted(scores, reverse=True)


def test_text_as_long_as_a_float_is_not_read_as_one():
    with pytest.raises(rw.InputError):
        rw.roc_auc([0] * 2000 + [1], [0.5] * 2000 + ["0.75"])


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("rows", [12, 2400])
@pytest.mark.parametrize("kind", ["zoned", "periods", "bins", "text", "categories"])
def test_keys_of_a_frames_own_types_group_the_rows_that_hold_them(kind, rows):
    weeks = pd.Series(np.datetime64("2025-03-03") - (np.arange(rows) % 5).astype("m8[W]"))
    key = {
        "zoned": weeks.dt.tz_localize("Asia/Tokyo"),
        "periods": weeks.dt.to_period("W"),
        "bins": pd.cut(weeks.dt.day, 9),
        "text": weeks.dt.strftime("%d %b"),
        "categories": weeks.dt.day.astype("category"),
    }[kind].where(weeks.index != 1)
    calls = pd.Series(np.arange(rows) % 3 == 0)
    expected = calls.groupby(key, observed=True).sum()
    for by in [key, key.to_frame(), *([pl.from_pandas(key)] if kind in ("zoned", "text") else [])]:
        found = rw.operating_point_by(calls, calls, 1, by=by, nan_policy="omit")
        assert (list(found.group), list(found.tp)) == (list(expected.index), list(expected))
