"""The range arithmetic, on a stand-in for an engine, against all-pairs counting and memory."""

import pickle

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from in_process import InProcess
from oracles import all_pairs_auc, stepwise_average_precision

import rocwise as rw
from rocwise import distributed
from rocwise.distributed import ranges

pytestmark = pytest.mark.usefixtures("in_process")


def roc(chunks, **options):
    return distributed.roc(InProcess(chunks), truth="y", score="s", **options)


SCORE = st.sampled_from([-np.inf, -1.5, -0.0, 0.0, 0.25, np.inf]) | st.floats(0, 1)
CHUNKS = st.lists(
    st.lists(st.tuples(st.booleans(), SCORE, st.integers(0, 4)), max_size=8), max_size=5
)


@pytest.mark.parametrize("kind", ["none", "frequency", "sampling"])
@given(chunks=CHUNKS, direction=st.sampled_from(["higher", "lower"]), size=st.integers(1, 9))
def test_any_chunks_and_ranges_give_the_whole_answer(kind, chunks, direction, size, monkeypatch):
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", size)

    def columns(rows):
        y, s, w = (np.array([row[i] for row in rows], t) for i, t in enumerate((bool, float, int)))
        return {"y": y, "s": s, "w": w * 0.25 if kind == "sampling" else w}

    y, s, w = columns([row for chunk in chunks for row in chunk]).values()
    w, options = (None, {}) if kind == "none" else (w, {"weight_kind": kind})
    assume(len(set(y if w is None else y[w > 0])) == 2)
    weight = None if w is None else "w"
    found = roc([*map(columns, chunks)], direction=direction, weight=weight, **options)
    whole = rw.roc(y, s, sample_weight=w, direction=direction, **options)

    signed = s if direction == "higher" else -s
    assert found.auc == pytest.approx(float(all_pairs_auc(y, signed, w)), abs=1e-14)
    assert found.average_precision == pytest.approx(float(stepwise_average_precision(y, signed, w)))
    ours, theirs = found.auc_ci(), whole.auc_ci()
    np.testing.assert_allclose([ours.se, ours.low], [theirs.se, theirs.low], atol=1e-9)
    ours, theirs = found.best(), whole.best()
    assert (ours.threshold, ours.tp, ours.fp) == (theirs.threshold, theirs.tp, theirs.fp)
    np.testing.assert_allclose(ours.sensitivity.low, theirs.sensitivity.low, atol=1e-9)
    assert (found.n_positive, found.n_negative) == (whole.n_positive, whole.n_negative)
    assert found.thresholds.tolist() == whole.thresholds.tolist()


@pytest.mark.parametrize("kind", [None, "sampling"])
def test_the_driver_gets_a_few_exact_points(kind, monkeypatch):
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", 200_000)
    rng = np.random.default_rng(0)
    y = rng.random(1_000_000) < 0.2
    s, w = rng.normal(size=len(y)) + y, kind and rng.random(len(y))
    cluster = InProcess([{"y": y[i::7], "s": s[i::7], "w": kind and w[i::7]} for i in range(7)])
    found = distributed.roc(cluster, truth="y", score="s", weight=kind and "w", weight_kind=kind)
    whole = rw.roc(y, s, sample_weight=w, weight_kind=kind)

    assert len(found.fpr) < 10_000
    assert cluster.to_driver < 500_000
    exact = whole.sweep(found.thresholds)
    np.testing.assert_allclose([found.fpr[1:], found.tpr[1:]], [exact.fpr, exact.tpr], atol=1e-12)
    assert (
        np.abs(np.interp(whole.fpr + whole.tpr, found.fpr + found.tpr, found.tpr) - whole.tpr).max()
        < 1e-3
    )
    assert found.auc == (pytest.approx(whole.auc, abs=1e-12) if kind else whole.auc)
    assert found.auc_ci().se == pytest.approx(whole.auc_ci().se, rel=1e-10)
    assert found.best().threshold == whole.best().threshold
    assert found.best().ppv.low == pytest.approx(whole.best().ppv.low)
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_chunks_of_different_types_lose_no_digit(monkeypatch):
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", 2)
    huge = {"y": [0, 1, 0], "s": np.array([2**60, 2**60 + 1, 2**60 + 2])}
    narrow, wide = {"y": [0, 0], "s": np.float32([0.1, 0.1])}, {"y": [1, 1], "s": [0.1, 0.1]}
    assert roc([huge, narrow, wide]).auc == 3 / 12
    assert roc([narrow, wide]).auc == 0


def test_counts_beyond_64_bits_of_pairs():
    chunks = [{"y": [0, 1], "s": s, "w": [2**40, 2**41]} for s in ([1, 2], [4, 3])]
    found = roc(chunks, weight="w", weight_kind="frequency")
    assert (found.auc, found.n_positive) == (0.5, 2**42)


@pytest.mark.parametrize("weight", [None, "w"])
def test_a_frame_that_changes_between_the_passes_is_refused(weight):
    class Shrinking(InProcess):
        def exchange(self, *arguments):
            self.chunks = self.chunks[1:]
            return super().exchange(*arguments)

    frame = Shrinking([{"y": [0, 1], "s": [1, 2], "w": [0.5, 2]}] * 2)
    with pytest.raises(rw.InputError, match="Persist it"):
        distributed.roc(frame, truth="y", score="s", weight=weight)


def test_what_needs_the_rows_is_refused():
    found = roc([{"y": [0, 1], "s": [1, 2], "w": [1, 2]}], weight="w")
    with pytest.raises(rw.InputError, match="needs weight_kind"):
        found.auc_ci()
    with pytest.raises(rw.InputError, match="no bootstrap"):
        found.auc_ci(method=rw.Bootstrap())
    with pytest.raises(rw.InputError, match="only 'youden'"):
        found.best("mcc")
