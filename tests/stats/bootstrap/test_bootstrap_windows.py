"""On long curves, a statistic of one range of FPR or TPR resamples only the points near it."""

import numpy as np
import pytest
from sklearn.metrics import roc_curve

import rocwise as rw
from rocwise.engine.resampling.resampler import corners
from rocwise.stats.bootstrap.measures import find_measure

ROWS = 40_000
STATISTICS = [
    ("sensitivity", {"specificity": 0.99}),
    ("sensitivity", {"specificity": 1}),
    ("sensitivity", {"specificity": 0}),
    ("specificity", {"sensitivity": 0.9}),
    ("specificity", {"sensitivity": 1}),
    ("partial_auc", {"fpr": (0, 0.1)}),
    ("partial_auc", {"fpr": (0.3, 0.4)}),
    ("partial_auc", {"tpr": (0.8, 1)}),
]


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    labels = rng.random(ROWS) < 0.4
    first = rng.normal(size=ROWS) + labels
    return labels, first, np.round(first + rng.normal(size=ROWS) * 0.3, 4)


@pytest.mark.parametrize(("name", "where"), STATISTICS)
def test_the_points_left_out_change_no_resample(rows, name, where):
    labels, _, scores = rows
    tally, measure = rw.roc(labels, scores).tally, find_measure(name, where)
    kept = measure.points(tally)
    assert len(kept) < len(corners(tally)) / 2
    rng = np.random.default_rng(1)
    tp, fp = (
        np.pad(rng.multinomial(m[-1], np.diff(m) / m[-1], 40).cumsum(axis=1), ((0, 0), (1, 0)))
        for m in (tally.tp, tally.fp)
    )
    found = measure.function(tp[:, kept], fp[:, kept])
    assert found == pytest.approx(measure.function(tp, fp), abs=1e-12)


def sensitivity_at_5_percent(labels, scores, weights=None):
    fpr, tpr, _ = roc_curve(labels, scores, sample_weight=weights, drop_intermediate=False)
    return tpr[fpr <= 0.05].max()


def test_a_paired_difference_spreads_as_in_a_plain_bootstrap(rows):
    labels, first, second = rows
    rng = np.random.default_rng(2)

    def difference(weights=None):
        one, other = (sensitivity_at_5_percent(labels, each, weights) for each in (first, second))
        return one - other

    plain = [
        difference(np.bincount(rng.integers(ROWS, size=ROWS), minlength=ROWS)) for _ in range(100)
    ]
    found = rw.compare(
        labels, {"a": first, "b": second}, statistic="sensitivity", specificity=0.95
    ).pair("a", "b")
    assert found.value == pytest.approx(difference())
    assert (found.high - found.low) / 3.92 == pytest.approx(np.std(plain), rel=0.2)
    assert (found.high + found.low) / 2 == pytest.approx(np.mean(plain), abs=np.std(plain) / 2)


@pytest.mark.parametrize("threshold", [-100, 0.5, 100])
def test_a_difference_at_a_threshold_survives_the_merging(rows, threshold):
    labels, first, second = rows
    found = rw.compare(
        labels, {"a": first, "b": second}, statistic="sensitivity", threshold=threshold
    ).pair("a", "b")
    gains = (first[labels] >= threshold).astype(int) - (second[labels] >= threshold)
    assert found.value == pytest.approx(gains.mean())
    if gains.any():
        assert found.se == pytest.approx(gains.std() / np.sqrt(len(gains)), rel=0.1)


@pytest.mark.parametrize("clusters", [10, 10_000])
def test_clusters_keep_every_corner_that_a_resample_reaches(rows, clusters):
    labels, first, _ = rows
    cluster = np.arange(ROWS) % clusters
    scores = first + cluster % 5 / 5
    curve = rw.roc(labels, scores, cluster=cluster)
    kept = find_measure("sensitivity", {"specificity": 0.9}).points(curve.tally)[1:-1]
    assert len(kept) < len(corners(curve.tally)) / 2
    strictest, laxest = curve.thresholds[kept[[0, -1]] - 1]
    rng = np.random.default_rng(0)
    for _ in range(200):
        weights = rng.multinomial(clusters, np.full(clusters, 1 / clusters))[cluster] * ~labels
        low, high = (np.average(scores >= at, weights=weights) for at in (strictest, laxest))
        assert low < 0.1 < high
