import copy
import pickle
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles import EDGE_CASES, all_pairs_auc, edge_case

import rocwise as rw
from rocwise.engine.condense import bounded as sketch
from rocwise.stats.stream import accumulator as stream

SPLITS = [name for name, case in EDGE_CASES.items() if "partitions" in case.get("extra", {})]


def fed(labels, scores, size, weights=None, **options):
    accumulator = rw.Accumulator(**options)
    for start in range(0, len(labels), size):
        at = slice(start, start + size)
        accumulator.update(labels[at], scores[at], None if weights is None else weights[at])
    return accumulator


@pytest.mark.parametrize("name", SPLITS)
def test_edge_cases(name):
    labels, scores, _ = edge_case(name)
    accumulator = rw.Accumulator()
    for rows in EDGE_CASES[name]["extra"]["partitions"]:
        accumulator.update([labels[row] for row in rows], [scores[row] for row in rows])
    curve, expected = accumulator.roc(), EDGE_CASES[name]["expect"]
    assert curve.auc == pytest.approx(expected["auc"])
    assert curve.average_precision == pytest.approx(expected["average_precision"])


ROW = st.tuples(
    st.booleans(),
    st.sampled_from([-np.inf, -1.5, -0.0, 0.0, 0.25, 3.0, np.inf]) | st.floats(0, 1),
    st.integers(0, 4),
)


@pytest.mark.parametrize("kind", ["none", None, "frequency", "sampling"])
@given(
    batches=st.lists(
        st.tuples(st.lists(ROW, max_size=7), st.integers(0, 5)), min_size=1, max_size=9
    ),
    direction=st.sampled_from(["higher", "lower"]),
)
def test_any_batching_and_merging_gives_the_whole_curve(kind, batches, direction, monkeypatch):
    monkeypatch.setattr(stream, "_FEWEST_WAITING", 5)
    monkeypatch.setattr(stream, "_LOOSE_BATCHES", 2)
    options = {"direction": direction, "weight_kind": None if kind == "none" else kind}

    def columns(rows):
        labels, scores, weights = ([row[i] for row in rows] for i in range(3))
        scale = 0.3 if kind == "sampling" else 1
        return labels, scores, None if kind == "none" else np.array(weights, int) * scale

    labels, scores, weights = columns([row for rows, _ in batches for row in rows])
    assume(len({y for i, y in enumerate(labels) if weights is None or weights[i]}) == 2)
    parts = [rw.Accumulator(**options) for _ in range(3)]
    for rows, choice in batches:
        parts[choice % 3].update(*columns(rows))
        if choice > 2:
            assert parts[choice % 3].auc_error_bound == 0
    found = parts[0].merge(parts[1]).merge(pickle.loads(pickle.dumps(parts[2]))).roc()
    whole = rw.roc(labels, scores, sample_weight=weights, **options)

    exact = all_pairs_auc(labels, scores, weights)
    assert found.auc == pytest.approx(float(exact if direction == "higher" else 1 - exact))
    assert found.thresholds.tolist() == whole.thresholds.tolist()
    np.testing.assert_allclose([found.fpr, found.tpr], [whole.fpr, whole.tpr], atol=1e-12)
    assert (found.n_positive, found.n_negative) == (whole.n_positive, whole.n_negative)
    if kind is not None:
        np.testing.assert_allclose(found.auc_ci().se, whole.auc_ci().se, atol=1e-12)


@pytest.mark.parametrize("is_tallied_between", [False, True])
def test_batches_of_different_types_lose_no_digit(is_tallied_between):
    accumulator = rw.Accumulator()
    accumulator.update([0, 1], np.array([2**60, 2**60 + 1]))
    if is_tallied_between:
        accumulator.roc()
    accumulator.update([], [])
    accumulator.update([0], np.float32([0.1]))
    accumulator.update([1], [0.1])
    scores = [2**60, 2**60 + 1, Fraction(float(np.float32(0.1))), Fraction(0.1)]
    assert accumulator.roc().auc == all_pairs_auc([0, 1, 0, 1], scores) == 0.5
    assert len(accumulator.roc().thresholds) == 4


def test_a_batch_without_weights_counts_once():
    accumulator = rw.Accumulator()
    accumulator.update([0, 1], [1, 2])
    accumulator.roc()
    accumulator.update([0], [3], [0.5])
    assert accumulator.roc().auc == pytest.approx(2 / 3)
    assert accumulator.roc().n_negative == 2


def test_buffers_can_be_reused_and_earlier_results_stay():
    labels, scores, weights = np.array([False, True]), np.array([1.0, 2.0]), np.ones(2)
    accumulator = fed(labels, scores, 2, weights)
    labels[:], scores[:], weights[:] = [True, False], [0, 3], 2
    twin, before = copy.copy(accumulator), accumulator.roc()
    accumulator.update(labels, scores, weights)
    assert (before.auc, twin.roc().auc) == (1, 1)
    assert accumulator.roc().auc == pytest.approx(1 / 9)


def test_merging_leaves_the_other_alone_and_can_double():
    first, second = fed([0, 1], [1, 2], 1), fed([0, 1], [4, 3], 1)
    first.merge(second).merge(first)
    assert (first.roc().auc, first.roc().n_positive) == (0.5, 4)
    assert (second.roc().auc, second.roc().n_positive) == (0, 1)
    first.reset()
    assert repr(first) == "Accumulator (exact): no rows"


@pytest.mark.parametrize(
    ("batches", "pos_label", "message"),
    [
        ([[0, 0, 1], [2]], 1, r"more than two values: 0 \(2 rows\), 1 \(1 row\), 2 \(1 row\)"),
        ([[0, 1], [-1]], None, "more than two values"),
        ([[0], [-1]], None, "positive label is needed"),
        ([["ill"], ["well"]], "Ill", "'Ill' was not found"),
        ([["ill", "well"], ["Well"]], "ill", "more than two values"),
    ],
)
def test_labels_are_checked_across_batches(batches, pos_label, message):
    first, second = (fed(y, range(len(y)), 9, pos_label=pos_label) for y in batches)
    before = repr(first)
    with pytest.raises(rw.InputError, match=message):
        first.update(batches[1], [1])
    with pytest.raises(rw.InputError, match=message):
        first.merge(second)
    assert repr(first) == before


def test_what_is_refused():
    with pytest.raises(rw.InputError, match="no rows"):
        rw.Accumulator().roc()
    with pytest.raises(rw.InputError, match="only one class after leaving out 1"):
        fed([1, 0], [1, np.nan], 1, nan_policy="omit").roc()
    with pytest.raises(rw.InputError, match="NaN"):
        fed([1, 0], [1, np.nan], 1)
    with pytest.raises(rw.InputError, match="differ in direction"):
        rw.Accumulator().merge(rw.Accumulator(direction="lower"))
    with pytest.raises(rw.InputError, match="max_scores is 5"):
        rw.Accumulator(max_scores=5)


@pytest.mark.parametrize(("decimals", "options"), [(3, {}), (17, {"max_scores": 5000})])
def test_memory_does_not_follow_the_rows(decimals, options):
    rng, accumulator = np.random.default_rng(0), rw.Accumulator(**options)
    tracemalloc.start()
    for _ in range(200):
        accumulator.update(rng.random(10_000) < 0.5, rng.random(10_000).round(decimals))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6  # The rows would take 18 MB.
    assert len(pickle.dumps(accumulator)) < 2e5


def test_many_small_parts_are_not_merged_a_quadratic_number_of_times(monkeypatch):
    merged, merge_tallies = [], sketch.merge_tallies

    def counting(tallies):
        merged.append(sum(len(tally.scores) for tally in tallies))
        return merge_tallies(tallies)

    monkeypatch.setattr(sketch, "merge_tallies", counting)
    whole = rw.Accumulator()
    for step in range(500):
        part = fed([0, 1], [step, step + 0.5], 2)
        part.roc()
        whole.merge(part)
    assert whole.roc().auc == 501 / 1000
    assert sum(merged) < 25 * 1000


SHAPES = {
    "normal": lambda z: z,
    "saturated": lambda z: 1 / (1 + np.exp(-12 * z)),
    "drifting": lambda z: z * np.logspace(8, -8, len(z)) + 1,
    "one heavy tie": lambda z: np.where(np.abs(z) < 1, 0.0, z),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("order", ["as drawn", "by score", "by class"])
@pytest.mark.parametrize("weight_kind", [None, "sampling"])
def test_the_bound_holds_and_is_useful(shape, order, weight_kind):
    rng = np.random.default_rng(1)
    labels = rng.random(40_000) < 0.1
    scores = SHAPES[shape](rng.normal(size=len(labels)) + labels)
    weights = weight_kind and rng.exponential(size=len(labels))
    keys = {"as drawn": np.zeros(len(labels)), "by score": scores, "by class": labels}[order]
    halves = [
        fed(
            labels[at],
            scores[at],
            700,
            weight_kind and weights[at],
            max_scores=2400,
            weight_kind=weight_kind,
        )
        for at in np.split(np.argsort(keys, kind="stable"), 2)
    ]
    accumulator = halves[0].merge(halves[1])
    found, bound = accumulator.roc(), accumulator.auc_error_bound
    exact = rw.roc(labels, scores, sample_weight=weights, weight_kind=weight_kind)

    assert abs(found.auc - exact.auc) <= bound < 0.04
    ours, theirs = found.sweep(exact.thresholds), exact.sweep()
    assert (
        np.abs(ours.tpr - theirs.tpr).max() + np.abs(ours.fpr - theirs.fpr).max() <= bound + 1e-12
    )
    assert len(found.thresholds) <= 2400
    assert np.isin(found.thresholds, scores).all()
    assert found.auc_ci().se == pytest.approx(exact.auc_ci().se, rel=0.02)


def test_the_bounded_mode_is_exact_while_the_scores_fit():
    rng = np.random.default_rng(2)
    labels, scores = rng.random(20_000) < 0.5, rng.integers(100, size=20_000)
    accumulator = fed(labels, scores, 77, max_scores=100)
    assert (accumulator.roc().auc, accumulator.auc_error_bound) == (rw.roc_auc(labels, scores), 0)


def test_ordered_categories_must_agree_between_batches():
    def graded(values, grades=("low", "mid", "high")):
        return pd.Series(pd.Categorical(values, grades, ordered=True))

    stream = rw.Accumulator()
    stream.update([], [])
    stream.update([0, 1], graded(["low", "mid"]))
    stream.update([], [])
    for scores in (graded(["mid", "high"], ["mid", "high"]), [1, 2]):
        with pytest.raises(rw.InputError, match=r"categories that differ.*'low', 'mid', 'high'"):
            stream.update([0, 1], scores)
    stream.update([0, 1], graded(["mid", "high"]))
    assert stream.roc().auc == 3.5 / 4


def test_rows_of_zero_weight_are_named_when_a_class_is_left_empty():
    stream = rw.Accumulator()
    for _ in range(2):
        stream.update([0, 1], [1, 2], [1, 0])
    with pytest.raises(rw.InputError, match="after leaving out 2 with zero weight"):
        stream.roc()
