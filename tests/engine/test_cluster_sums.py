"""A resample of clusters gives the statistic of its repeated rows, however the rows were summed."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.engine.inputs.sample import check_sample
from rocwise.engine.resampling import resampler as resampling
from rocwise.engine.sort.ranking import rank


def study(rows, clusters, digits, weighted, nested=False):
    rng = np.random.default_rng(rows)
    cluster = rng.permutation(np.arange(rows) % clusters)
    ill = cluster % 3 == 0 if nested else rng.random(rows) < 0.3
    scores = (ill + rng.normal(size=clusters)[cluster] + rng.normal(size=rows)).round(digits)
    weights = {"sample_weight": rng.uniform(0.1, 3, rows), "weight_kind": "sampling"}
    return ill, scores, {"cluster": cluster} | (weights if weighted else {})


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("digits", [0, 2, 12])
def test_sums_by_cluster_give_the_counts_and_auc_of_the_rows(digits, weighted, nested):
    ill, scores, design = study(40_000, 30, digits, weighted, nested)
    sample, ranking = check_sample(ill, {"s": scores}, **design), rank(scores, "higher")
    distinct = np.unique(scores)[::-1]
    middle = len(distinct) // 2
    every, few = (
        resampling.paired_resampler(sample, [ranking], [points], True)
        for points in (np.arange(len(distinct) + 1), np.array([0, middle, middle, len(distinct)]))
    )
    times = np.random.default_rng(1).integers(4, size=(3, 30)).astype(np.uint8)
    is_ill = np.arange(30) % 3 == 0
    counts = [times[:, is_ill], times[:, ~is_ill]] if nested else [times]
    for number, own in enumerate(times):
        weights = own[sample.cluster] * design.get("sample_weight", 1.0)
        tp, fp = every.running(counts)
        direct = every.auc(counts)
        assert (direct is None) == (digits == 0)  # So few rows are left that a table is no gain.
        area = np.trapezoid(tp / tp[:, -1:], fp / fp[:, -1:]) if direct is None else direct
        assert area[number] == pytest.approx(roc_auc_score(ill, scores, sample_weight=weights))
        called = scores >= distinct[middle - 1]
        for found, side in zip(few.running(counts), (ill, ~ill), strict=True):
            above = weights[called & side].sum()
            assert found[number] == pytest.approx([0, above, above, weights[side].sum()])
    assert max(len(path.cells) for path in few.paths[0]) <= 2 * 30


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("clusters", [3, 150, 20_000])
@pytest.mark.parametrize(
    "where",
    [
        {},
        {"statistic": "sensitivity", "threshold": 0.7},
        {"statistic": "sensitivity", "specificity": 0.9},
        {"statistic": "specificity", "sensitivity": 1},
        {"statistic": "partial_auc", "tpr": (0.8, 1)},
        {"statistic": "partial_auc", "fpr": (0, 0.02)},
    ],
)
def test_a_seed_gives_the_same_interval_as_going_through_every_row(
    where, clusters, weighted, monkeypatch
):
    ill, scores, design = study(60_000, clusters, 12, weighted)
    method = rw.Bootstrap(30)

    def limits():
        both = {"a": scores, "b": scores.round(0)}
        found = rw.compare(ill, both, method=method, **design, **where).pair("a", "b")
        return found.value, found.low, found.high

    summed = limits()
    monkeypatch.setattr(resampling, "WORTH_MERGING", 10**9)
    assert summed == pytest.approx(limits(), abs=1e-12)
