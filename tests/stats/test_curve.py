"""The curve and its sweep, against hand counts and pROC."""

import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import counts_at, reference_studies

import rocwise as rw

SCORES = [0.98, 0.9, 0.8, 0.7, 0.3, 0.2, 0.1]


def curve_of(labels):
    return rw.roc([int(label) for label in labels], SCORES)


@pytest.mark.parametrize(
    ("labels", "auc"), [("1111000", 1), ("1110100", 11 / 12), ("0101010", 1 / 2), ("1110000", 1)]
)
def test_seven_rows_by_hand(labels, auc):
    assert curve_of(labels).auc == auc


def test_a_strict_sweep_by_hand():
    thresholds = [0.99, 0.95, 0.9, 0.8, 0.5, 0.3, 0.2, 0.1, 0.05]
    sweep = curve_of("1111000").sweep(thresholds, inclusive=False)
    assert sweep.tpr.tolist() == [0, 1 / 4, 1 / 4, 1 / 2, 1, 1, 1, 1, 1]
    assert sweep.fpr.tolist() == [0, 0, 0, 0, 0, 0, 1 / 3, 2 / 3, 1]


def test_every_column_of_a_sweep_by_hand():
    row = {name: column[0] for name, column in curve_of("1101100").sweep(0.7).to_dict().items()}
    counts = {"threshold": 0.7, "tp": 3, "fp": 1, "fn": 1, "tn": 2}
    rates = {"tpr": 3 / 4, "fpr": 1 / 3, "specificity": 2 / 3, "ppv": 3 / 4, "npv": 2 / 3}
    assert row == pytest.approx(counts | rates | {"accuracy": 5 / 7, "f1": 3 / 4, "youden": 5 / 12})


@pytest.mark.parametrize(("columns", "answers"), reference_studies())
def test_areas_equal_proc(columns, answers):
    for name, expected in answers["scores"].items():
        curve = rw.roc(columns[answers["truth"]], columns[name], pos_label=answers["positive"])
        assert (curve.n_positive, curve.n_negative) == (
            answers["n_positive"],
            answers["n_negative"],
        )
        assert curve.auc == pytest.approx(expected["auc"], abs=1e-12)
        assert curve.average_precision == pytest.approx(expected["average_precision"], abs=1e-12)


NUMBERS = [
    st.integers(-3, 3),
    st.integers(2**60, 2**60 + 4),
    st.sampled_from([-np.inf, -1.5, 0.0, 1.0, 2.5, 2.0**60, np.inf]),
]


@given(st.data(), st.booleans(), st.sampled_from([1, -1]))
def test_any_threshold_compares_exactly_with_any_score(data, inclusive, sign):
    scores = data.draw(st.lists(data.draw(st.sampled_from(NUMBERS)), min_size=2))
    given = data.draw(st.none() | st.lists(st.one_of(NUMBERS), max_size=4))
    labels = [row % 2 for row in range(len(scores))]
    curve = rw.roc(labels, scores, direction="higher" if sign == 1 else "lower")
    sweep = curve.sweep(given, inclusive)
    oriented = [sign * score for score in scores]
    assert list(zip(sweep.tp, sweep.fp, strict=True)) == [
        counts_at(labels, oriented, sign * threshold, inclusive=inclusive)
        for threshold in (curve.thresholds.tolist() if given is None else given)
    ]


def test_a_float32_score_is_reached_by_the_way_it_prints():
    curve = rw.roc([0, 1], np.array([0.3, 0.7], np.float32))
    exact = float(np.float32(0.7))
    assert curve.sweep([0.7, exact, np.nextafter(exact, 1)]).tp.tolist() == [1, 1, 0]
    assert curve.sweep([0.3], inclusive=False).fp.tolist() == [0]


@pytest.mark.parametrize("thresholds", [[0.5, np.nan], [None], "high"])
def test_thresholds_must_be_numbers(thresholds):
    with pytest.raises(rw.InputError, match="thresholds"):
        curve_of("1110100").sweep(thresholds)


def test_a_curve_cannot_be_changed_and_pickles():
    curve = curve_of("1110100")
    with pytest.raises(dataclasses.FrozenInstanceError):
        curve.pos_label = 0
    for array in curve.fpr, curve.thresholds, curve.sweep().tp, curve.sweep().tn:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 5
    copy, table = pickle.loads(pickle.dumps((curve, curve.sweep())))
    assert repr(copy) == "ROC curve: AUC 0.917 (4 positive, 3 negative; higher scores mean 1)"
    assert table.tn.tolist() == [3, 3, 3, 2, 2, 1, 0]


def test_tables_convert_and_keep_text_as_text():
    sweep = curve_of("1110100").sweep()
    assert sweep.to_pandas()["tp"].tolist() == sweep.to_polars()["tp"].to_list() == [*sweep.tp]
    table = rw.Columns({"group": np.array(["<b>", None] * 15, dtype=object)})
    assert table.to_polars()["group"].to_list()[:2] == ["<b>", None]
    assert "&lt;b&gt;" in table._repr_html_()
    assert repr(table).endswith("(30 rows)")
