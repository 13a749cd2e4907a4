"""Every path through the engine equals counting pairs, for every type of score."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from oracles import all_pairs_auc, counts_at, stepwise_average_precision
from sklearn import metrics

import rocwise as rw
from rocwise.engine import threads
from rocwise.engine.sort.ranking import _rank_by_indices, rank

TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", ">f8", ">i4"]


@st.composite
def samples(draw, score_type):
    dtype = np.dtype(score_type)
    pool = np.array(draw(st.lists(arrays.from_dtype(dtype, allow_nan=False), min_size=1)), dtype)
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            pool = np.concatenate([pool, np.nextafter(pool, dtype.type(0))])
        pool = draw(st.sampled_from([pool, np.abs(pool), -np.abs(pool), np.append(pool, -pool)]))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    labels = np.append([True, False], rng.random(draw(st.integers(0, 25))) < 0.4)
    scores = rng.choice(pool, len(labels))
    if draw(st.integers(0, 3)) == 0 and len(distinct := np.unique(scores)) > 1:
        labels, scores = labels[: len(distinct)], distinct[:: draw(st.sampled_from([1, -1]))]
    return labels, scores.astype(dtype), rng.integers(1, 4, len(labels))


def oriented(scores, direction):
    return [score if direction == "higher" else -score for score in scores.tolist()]


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("score_type", TYPES)
@settings(max_examples=30)
@given(data=st.data(), direction=st.sampled_from(["higher", "lower"]), weighted=st.booleans())
def test_areas_and_curve_equal_brute_force(score_type, data, direction, weighted):
    labels, scores, weights = data.draw(samples(score_type))
    weights = weights if weighted else None
    options = {"direction": direction, "sample_weight": weights}
    plain = oriented(scores, direction)
    curve = rw.roc(labels, scores, **options)

    auc = float(all_pairs_auc(labels, plain, weights))
    assert rw.roc_auc(labels, scores, **options) == curve.auc == auc
    precision = pytest.approx(float(stepwise_average_precision(labels, plain, weights)), abs=1e-14)
    assert rw.average_precision(labels, scores, **options) == precision
    assert curve.average_precision == precision

    thresholds = sorted(set(plain), reverse=True)
    assert curve.thresholds.dtype == scores.dtype.newbyteorder("=")
    assert oriented(curve.thresholds, direction) == thresholds
    sweep = curve.sweep()
    expected = [counts_at(labels, plain, threshold, weights) for threshold in thresholds]
    assert list(zip(sweep.tp.tolist(), sweep.fp.tolist(), strict=True)) == expected


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize("score_type", ["f4", "f8", "i8", "u8"])
@given(data=st.data(), direction=st.sampled_from(["higher", "lower"]))
def test_ranking_within_groups_is_a_stable_sort(score_type, data, direction):
    _, scores, groups = data.draw(samples(score_type))
    keys = list(zip(groups.tolist(), [-s for s in oriented(scores, direction)], strict=True))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    ranking = rank(scores, direction, groups)
    assert ranking.order.tolist() == order
    assert ranking.level.tolist() == [sorted(set(keys)).index(keys[row]) for row in order]


def test_ranking_without_room_in_the_key():
    ranking = _rank_by_indices(np.array([5, 1, 5, 1], np.uint64), np.array([0, 1, 0, 0]))
    assert ranking.order.tolist() == [3, 0, 2, 1]
    assert ranking.last.tolist() == [True, False, True, True]


def large_scores(kind, rng, labels):
    logits = rng.normal(size=len(labels)) + labels
    crowd = 0.5 + np.round(logits * 1000) * 2.0**-53
    return {
        "logits": logits,
        "float32": logits.astype(np.float32),
        "few ties": np.round(logits, 6),
        "many short ties": np.round(logits, 4),
        "long ties": np.round(logits),
        "one long tie": np.maximum(logits, 1),
        "sorted": np.sort(logits.astype(np.float32)),
        "reversed": np.sort(logits)[::-1],
        "two crowds": np.where(rng.random(len(labels)) < 0.5, crowd, -crowd * 2.0**70),
        "no free bit": logits * 10.0 ** rng.integers(-300, 300, len(labels)),
    }[kind]


@pytest.mark.parametrize(
    "kind",
    [
        *("logits", "float32", "few ties", "many short ties", "long ties", "one long tie"),
        *("sorted", "reversed", "two crowds", "no free bit"),
    ],
)
def test_real_blocks_and_threads_agree_with_scikit_learn(kind, monkeypatch):
    monkeypatch.setenv("ROCWISE_THREADS", "2")
    rng = np.random.default_rng(1)
    labels = rng.random(2 * threads.BLOCK + 1) < 0.3
    scores = large_scores(kind, rng, labels)
    wide = scores.astype(np.float64)  # scikit-learn 1.10 counts in the scores' own type.
    fpr, tpr, thresholds = metrics.roc_curve(labels, wide, drop_intermediate=False)
    precision = pytest.approx(metrics.average_precision_score(labels, wide), abs=1e-12)
    for weights in (None, np.full(len(labels), 0.5)):
        curve = rw.roc(labels, scores, sample_weight=weights)
        assert np.array_equal(curve.thresholds, thresholds[1:])
        assert np.array_equal(curve.fpr, fpr)
        assert np.array_equal(curve.tpr, tpr)
        assert curve.average_precision == precision
    assert rw.roc_auc(labels, scores) == pytest.approx(metrics.auc(fpr, tpr), abs=1e-12)
    assert rw.average_precision(labels, scores) == precision


@pytest.mark.parametrize(
    "scores",
    [
        [2**70, 2**70 + 1, 2**70 + 2, 2**70 + 3],
        [0.5, 2**60, 2**60 + 1, 2**60 + 2],
        [-1, 2**63, 2**63 + 1, 2**63 + 2],
        [Decimal(1) + Decimal(step) / 10**25 for step in range(4)],
        [Fraction(10**30 + step, 10**30) for step in range(4)],
        1 + np.arange(4) * np.finfo(np.longdouble).eps,
    ],
)
@pytest.mark.parametrize("weights", [None, [1, 1, 1, 1]])
def test_scores_wider_than_a_double_stay_distinct(scores, weights):
    curve = rw.roc([0, 1, 0, 1], scores, sample_weight=weights)
    assert curve.auc == rw.roc_auc([0, 1, 0, 1], scores) == 0.75
    assert list(curve.thresholds) == list(scores)[::-1]
    assert curve.sweep(scores[2]).fp.tolist() == [1]


def test_counts_past_64_bit_products_stay_exact():
    labels, scores, weights = [1, 0, 1, 0], [4, 3, 2, 1], [10**12 + 1, 10**12 + 3, 10**12, 7]
    assert rw.roc_auc(labels, scores, sample_weight=weights) == float(
        all_pairs_auc(labels, scores, weights)
    )


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_scale_of_weights_changes_nothing(scale):
    labels, scores, weights = [1, 0, 1, 0], [4, 3, 2, 1], np.array([0.3, 0.2, 0.9, 1.7])
    expected = pytest.approx(float(all_pairs_auc(labels, scores, weights)))
    assert rw.roc_auc(labels, scores, sample_weight=weights * scale) == expected
