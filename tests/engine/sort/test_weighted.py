"""The weighted AUC in pieces, and rankings of crowded scores, at sizes with real blocks."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from oracles import all_pairs_auc
from sklearn import metrics

import rocwise as rw
from rocwise.engine.sort.ranking import rank
from rocwise.sklearn import roc_auc_score

ROWS = 140_001


def scores_of(kind, rng, labels):
    logits = rng.normal(size=len(labels)) + labels
    crowd = 0.5 + logits * 1e-13
    is_stray = rng.random(len(labels)) < 0.004
    return {
        "logits": logits,
        "short ties": np.round(logits, 3),
        "one long tie": np.maximum(logits, 1),
        "constant": np.zeros(len(labels)),
        "sorted": np.sort(logits),
        "reversed with ties": np.sort(np.round(logits, 2))[::-1],
        "sorted but for one": np.append(np.sort(logits[1:]), 0.0),
        "crowd and a zero": np.append(crowd[1:], 0.0),
        "crowd and strays": np.where(is_stray, logits * 1e200, crowd),
        "loose crowd and strays": np.where(
            is_stray, logits, -0.5 - np.round(logits, 2) * 1e-3 + crowd
        ),
        "crowd and a crowd of strays": np.where(is_stray, -crowd, crowd),
        "whole crowd and strays": np.where(is_stray, 2**63 - 1, np.int64(99 * logits) - 2**62),
    }[kind]


KINDS = [
    *("logits", "short ties", "one long tie", "constant", "sorted", "reversed with ties"),
    *("sorted but for one", "crowd and a zero", "crowd and strays", "loose crowd and strays"),
    *("crowd and a crowd of strays", "whole crowd and strays"),
]


@pytest.mark.parametrize("kind", KINDS)
def test_rankings_and_areas_agree_with_numpy_and_scikit_learn(kind):
    rng = np.random.default_rng(3)
    labels = rng.random(ROWS) < 0.3
    scores = scores_of(kind, rng, labels)
    places = np.unique(scores, return_inverse=True)[1]
    for direction, oriented in (("higher", places), ("lower", -places)):
        ranking, order = rank(scores, direction), np.argsort(-oriented, kind="stable")
        assert np.array_equal(ranking.order, order)
        assert np.array_equal(ranking.last[:-1], np.diff(places[order]) != 0)
        for weights in (rng.lognormal(size=ROWS), rng.integers(1, 9, ROWS)):
            found = rw.roc_auc(labels, scores, sample_weight=weights, direction=direction)
            expected = metrics.roc_auc_score(labels, oriented, sample_weight=weights)
            assert found == pytest.approx(expected, abs=1e-13)


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("scales", [(1, 1), (1e-300, 1e300), (1e300, 1e-300)])
def test_fractional_weights_equal_counting_pairs(scales):
    rng = np.random.default_rng(4)
    for rows in range(2, 40):
        labels = np.append([True, False], rng.random(rows - 2) < 0.5)
        scores, weights = rng.integers(0, 2 * rows, rows) / 7, rng.random(rows) + 0.1
        expected = float(all_pairs_auc(labels, scores.tolist(), weights))
        found = rw.roc_auc(labels, scores, sample_weight=weights * np.where(labels, *scales))
        assert found == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize("rows", [7, 300, ROWS])
def test_rounding_never_hides_a_perfect_separation(rows):
    rng = np.random.default_rng(rows)
    for _ in range(10):
        scores, weights = rng.permutation(rows) / rows, rng.lognormal(size=rows)
        assert rw.roc_auc(scores > 0.4, scores, sample_weight=weights) == 1
        assert rw.roc_auc(scores < 0.4, scores, sample_weight=weights) == 0


def test_the_drop_in_passes_over_rows_and_pieces_of_no_weight():
    rng = np.random.default_rng(5)
    labels = rng.random(ROWS) < 0.5
    scores = np.round(rng.normal(size=ROWS) + labels, 3)
    weights = rng.random(ROWS) * (scores < 0.5)
    expected = metrics.roc_auc_score(labels, scores, sample_weight=weights)
    assert roc_auc_score(labels, scores, sample_weight=weights) == pytest.approx(expected)


def areas(labels, scores, weights):
    weighted = rw.roc_auc(labels, scores, sample_weight=weights)
    return rw.roc_auc(labels, scores), rw.average_precision(labels, scores), weighted


def test_threads_and_concurrent_callers_change_no_bit(monkeypatch):
    rng = np.random.default_rng(6)
    jobs = [(rng.random(n) < 0.4, rng.random(n), rng.random(n)) for n in (900, ROWS, 400_000)] * 2
    monkeypatch.setenv("ROCWISE_THREADS", "1")
    expected = [areas(*job) for job in jobs]
    monkeypatch.setenv("ROCWISE_THREADS", "3")
    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(lambda job: areas(*job), jobs)) == expected


def test_temporaries_weigh_less_than_the_keys_and_nothing_is_kept(monkeypatch):
    monkeypatch.setenv("ROCWISE_THREADS", "2")
    rng, rows = np.random.default_rng(7), 2_000_000
    job = rng.random(rows) < 0.4, rng.random(rows), rng.random(rows)
    areas(*job)
    tracemalloc.start()
    try:
        areas(*job)
        peak, kept = tracemalloc.get_traced_memory()[1], tracemalloc.take_snapshot()
    finally:
        tracemalloc.stop()
    assert peak < 2 * 8 * rows
    # Arrays alone: what Python's own free lists hold depends on the tests that ran before.
    arrays = tracemalloc.DomainFilter(inclusive=True, domain=np.lib.tracemalloc_domain)
    assert not kept.filter_traces([arrays]).traces
