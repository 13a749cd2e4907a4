from itertools import pairwise

import numpy as np
import pytest
from scipy.special import ndtri

import rocwise as rw
from rocwise.engine.condense.thinning import thin, thin_counts

PIXELS = 200


def _tally(shape, rows=60_000):
    rng = np.random.default_rng(0)
    y = rng.random(rows) < (0.01 if shape == "rare" else 0.4)
    score = rng.normal(size=rows) + y * (0 if shape == "useless" else 2)
    if shape == "tied blocks":
        score[np.abs(score - 1) < 0.3] = 1
        score = np.minimum(score, 3)
    if shape == "separated":
        score += 20 * y
    weights = rng.lognormal(0, 2, rows) if shape == "weighted" else None
    return rw.roc(y, score, sample_weight=weights).tally


def _axes(tally, view):
    """Each point's place on the view's two axes, in axis lengths."""
    with np.errstate(all="ignore"):
        return {
            "linear": (tally.fpr, tally.tpr),
            "log": (np.log10(tally.fpr) / 3, tally.tpr),
            "probit": (ndtri(tally.fpr) / 3, ndtri(tally.tpr) / 3),
            "precision": (tally.tpr, tally.tp / (tally.tp + tally.fp)),
        }[view]


def _longest_dropped_stretch(tally, view, points):
    stretches = [slice(a, b + 1) for a, b in pairwise(points) if b - a > 1]
    return max(
        0 if (axis[at] == axis[at][0]).all() else np.ptp(axis[at])
        for axis in _axes(tally, view)
        for at in stretches
    )


@pytest.mark.parametrize("view", ["linear", "log", "probit", "precision"])
@pytest.mark.parametrize(
    "shape", ["plain", "rare", "useless", "tied blocks", "separated", "weighted"]
)
def test_what_is_dropped_fits_in_a_pixel(shape, view):
    tally = _tally(shape)
    points = thin(tally, [view], pixels=PIXELS)
    assert (points[0], points[-1]) == (0, len(tally.scores))
    assert (np.diff(points) > 0).all()
    assert len(points) < 12 * PIXELS
    assert _longest_dropped_stretch(tally, view, points) * PIXELS <= 1


def test_asked_points_are_kept():
    assert {7, 31_234} <= set(thin(_tally("plain"), pixels=10, keep=[31_234, 7]))


def test_a_short_curve_keeps_every_point():
    assert thin(rw.roc([1, 0, 1], [3, 2, 1]).tally).tolist() == [0, 1, 2, 3]


def test_thinned_stretches_join_into_a_thinned_curve():
    tally = _tally("plain")
    totals = tally.positive_total, tally.negative_total
    parts = [
        a + thin_counts(tally.tp[a : b + 1], tally.fp[a : b + 1], totals, pixels=PIXELS)
        for a, b in pairwise([0, 9_000, 40_000, len(tally.scores)])
    ]
    points = np.unique(np.concatenate(parts))
    assert len(points) <= len(thin(tally, pixels=PIXELS)) + 2
    assert _longest_dropped_stretch(tally, "log", points) * PIXELS <= 1
