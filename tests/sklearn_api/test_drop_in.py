"""rocwise.sklearn gives what scikit-learn gives: the same values, types, warnings and errors."""

import inspect
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics

import rocwise.sklearn as ours

CURVES = ("roc_curve", "precision_recall_curve", "det_curve")
SCORES = ("roc_auc_score", "average_precision_score")


def outcome(function, arguments, options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            answer = function(*arguments, **options)
        except (ValueError, TypeError, NotImplementedError) as error:
            return error, set()
    return answer, {
        (w.category, str(w.message)) for w in caught if w.category is not RuntimeWarning
    }


def assert_same(name, *arguments, **options):
    expected, expected_warnings = outcome(getattr(metrics, name), arguments, options)
    found, found_warnings = outcome(getattr(ours, name), arguments, options)
    if isinstance(expected, Exception):
        kinds = (ValueError, TypeError, NotImplementedError)
        assert all(isinstance(found, kind) for kind in kinds if isinstance(expected, kind)), (
            expected
        )
        return
    assert not isinstance(found, Exception), found
    assert found_warnings == expected_warnings
    for mine, theirs in zip(
        *(a if name in CURVES else [a] for a in (found, expected)), strict=True
    ):
        np.testing.assert_allclose(np.float64(mine), np.float64(theirs), atol=1e-12, strict=True)
        if isinstance(theirs, np.ndarray):
            assert mine.dtype == theirs.dtype
            assert mine.flags.writeable


@st.composite
def binary_rows(draw):
    size = draw(st.integers(1, 24))

    def column(values):
        return np.array(draw(st.lists(st.sampled_from(values), min_size=size, max_size=size)))

    labels = column(draw(st.sampled_from([(0, 1), (-1, 1), (False, True), (0.0, 1.0)])))
    scores = column(range(draw(st.sampled_from([2, 6, 1000]))))
    weights = column([0, 0.5, 1, 1, 3]) if draw(st.booleans()) else None
    assume(weights is None or weights.any())
    return labels, scores.astype(draw(st.sampled_from(["f8", "f4", "i8"]))), weights


@pytest.mark.parametrize("name", CURVES)
@settings(max_examples=40)
@given(rows=binary_rows(), drop=st.booleans())
def test_curves(name, rows, drop, any_blocks):
    assert_same(name, *rows[:2], sample_weight=rows[2], drop_intermediate=drop)


@settings(max_examples=40)
@given(rows=binary_rows(), max_fpr=st.sampled_from([None, 1, 0.5, 0.3, 0.01, 1 - 1e-16]))
def test_binary_scores(rows, max_fpr, any_blocks):
    if rows[2] is not None and len(set(rows[0][rows[2] > 0])) < 2:
        max_fpr = None  # scikit-learn's partial area fails on its own NaN rates.
    assert_same("roc_auc_score", *rows[:2], sample_weight=rows[2], max_fpr=max_fpr)
    assert_same("average_precision_score", *rows[:2], sample_weight=rows[2])


@pytest.mark.parametrize("average", ["macro", "weighted", "micro", "samples", None])
@settings(max_examples=4)
@given(seed=st.integers(0, 999), weighted=st.booleans())
def test_averages(average, seed, weighted):
    rng = np.random.default_rng(seed)
    chances = rng.integers(1, 5, (9, 4))
    chances = chances / chances.sum(axis=1, keepdims=True)
    options = {
        "average": average,
        "sample_weight": rng.permutation(9) / 2 + 1 if weighted else None,
    }
    classes, indicators = rng.choice(list("abcd"), 9), rng.integers(0, 2, (9, 4))
    for scheme in ("ovr", "ovo"):
        for labels in (None, list("abcd")):
            assert_same(
                "roc_auc_score", classes, chances, multi_class=scheme, labels=labels, **options
            )
    assert_same("roc_auc_score", indicators, chances, max_fpr=0.4, **options)
    assert_same("average_precision_score", indicators, chances, **options)
    assert_same("average_precision_score", classes, chances, **options)


Y, S = [0, 1, 1, 0, 1], [0.1, 0.4, 0.4, 0.5, 0.9]
TEXT = ["b", "a", "a", "b", "a"]
ODD_INPUTS = {
    "text": (TEXT, S, {}),
    "one and two": ([1, 2, 2, 1, 2], S, {}),
    "three classes": ([0, 1, 2, 0, 1], np.array(S), {}),
    "column vectors": (np.array(Y)[:, None], np.array(S)[:, None], {}),
    "pandas": (pd.Series(Y, index=[4, 3, 2, 1, 0]), pd.Series(S), {}),
    "nullable pandas": (pd.Series(Y, dtype="Int64"), pd.Series(S, dtype="Float64"), {}),
    "pandas text": (pd.Series(TEXT), S, {}),
    "ordered categories": (pd.Series(pd.Categorical(TEXT, ["b", "a"], ordered=True)), S, {}),
    "polars": (pl.Series(Y), pl.Series(S), {}),
    "frames of labels": (pl.DataFrame({"a": Y, "b": Y[::-1]}), pd.DataFrame({"a": S, "b": S}), {}),
    "boolean scores": (Y, np.array(S) > 0.3, {}),
    "negative weight on a positive": (Y, S, {"sample_weight": [1, 2, -0.5, 1, 1]}),
    "negative weight on a negative": (Y, S, {"sample_weight": [3, 2, 1, -1, 1]}),
    "no weight": (Y, S, {"sample_weight": [0] * 5}),
    "NaN weight": (Y, S, {"sample_weight": [1, 1, np.nan, 1, 1]}),
    "NaN label": ([0, 1, np.nan, 0, 1], S, {}),
    "only NaN and one label": ([1, 1, np.nan, 1, 1], S, {}),
    "infinite score": (Y, [*S[:4], np.inf], {}),
    "swapped": (S, Y, {}),
    "two columns": (Y, np.array([S, S]).T, {}),
    "short": (Y, S[:4], {}),
    "empty": ([], [], {}),
    "scalar": (1, 0.5, {}),
}


@pytest.mark.parametrize("name", CURVES + SCORES)
@pytest.mark.parametrize("case", ODD_INPUTS)
def test_odd_input(name, case):
    labels, scores, options = ODD_INPUTS[case]
    if case == "empty":  # Some of scikit-learn's curves fail here with an IndexError.
        with pytest.raises(ValueError, match="0 sample"):
            getattr(ours, name)(labels, scores)
    else:
        assert_same(name, labels, scores, **options)


@pytest.mark.parametrize("name", [*CURVES, "average_precision_score"])
@pytest.mark.parametrize(
    ("labels", "positive"), [(TEXT, "a"), (Y, 0), (Y, 7), ([0, 1, 2, 0, 1], 2)]
)
def test_pos_label(name, labels, positive):
    assert_same(name, labels, S, pos_label=positive)


@pytest.mark.parametrize("options", [{"average": "mean"}, {"max_fpr": 0}, {"multi_class": None}])
def test_bad_options(options):
    assert_same("roc_auc_score", Y, S, **options)


@pytest.mark.parametrize("name", CURVES + SCORES)
def test_signatures(name):
    def shape(module):
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        return [(each.name, each.kind, each.default) for each in parameters]

    assert shape(ours) == shape(metrics)


def test_the_common_path_loads_neither_scikit_learn_nor_scipy():
    code = (
        "import sys, rocwise.sklearn as m; m.roc_auc_score([0, 1], [1, 2]); "
        "m.roc_curve([0, 1], [1, 2]); assert not {'sklearn', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_scikit_learns_own_tests_pass():
    script = Path(__file__).with_name("upstream_suite.py")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-4000:]


@pytest.mark.parametrize("max_fpr", [1e-9, 0.25, 0.5, 0.7, 1 - 1e-16])
@pytest.mark.parametrize("weights", [None, [1, -1, 1, 1, 3], [1, 2, 1, 1, -0.5]])
def test_a_partial_area_at_and_between_points(max_fpr, weights):
    scores = [0.1, 0.2, 0.5, 0.5, 0.9]
    assert_same("roc_auc_score", Y, scores, max_fpr=max_fpr, sample_weight=weights)
