import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocwise as rw
from rocwise.stats.views.histogram import histogram


def _binned(scores, direction="higher"):
    return histogram(rw.roc(np.arange(len(scores)) % 2, scores, direction=direction).tally)


def _count_one_by_one(bins, scores, direction):
    counts = np.zeros((2, len(bins.edges) + 1), int)
    for row, score in enumerate(scores):
        x, edges = bins.position(score), bins.edges.tolist()
        inner = sum(x >= edge if direction == "higher" else x > edge for edge in edges[1:-1])
        counts[row % 2, (x >= edges[0]) + inner + (x > edges[-1])] += 1
    return counts.tolist()


SCORES = st.one_of(
    st.lists(element, min_size=2, max_size=80)
    for element in (
        st.floats(allow_nan=False),
        st.floats(0, 1e6),
        st.integers(-30, 30).map(lambda tenths: tenths / 10),
        st.integers(2**62, 2**62 + 300),
        st.integers(-(10**30), 10**30),
    )
)


@given(SCORES, st.sampled_from(["higher", "lower"]))
def test_every_row_is_counted_in_its_bin(scores, direction):
    bins = _binned(scores, direction)
    assert np.isfinite(bins.edges).all()
    assert (np.diff(bins.edges) > 0).all()
    assert len(bins.edges) <= 53
    counts = [bins.negatives.tolist(), bins.positives.tolist()]
    assert counts == _count_one_by_one(bins, scores, direction)


def test_a_rating_scale_has_one_bin_a_step_even_where_a_step_is_unused():
    bins = _binned([1, 2, 2, 5, 4, 5])
    assert bins.is_discrete
    assert bins.edges.tolist() == [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rounded_scores_fill_the_bins_evenly(dtype):
    bins = _binned(np.tile(np.arange(100) / 100, 4).astype(dtype))
    assert len(set((bins.positives + bins.negatives)[1:-1])) == 1


def test_skewed_scores_get_a_log_axis_and_zeros_lie_below_it():
    scores = np.random.default_rng(0).lognormal(0, 2, 1000)
    scores[:10] = 0
    bins = _binned(scores)
    assert bins.is_log
    assert (bins.positives[0], bins.negatives[0]) == (5, 5)


def test_a_far_outlier_does_not_squash_the_rest():
    bins = _binned([*np.random.default_rng(0).normal(size=999), 1e9])
    assert bins.edges[-1] < 5
    assert bins.positives[-1] == 1


def test_huge_integers_stay_apart():
    bins = _binned([2**60, 2**60 + 1, 2**60 + 1, 2**60 + 2])
    assert bins.origin == 2**60
    assert (bins.positives + bins.negatives).tolist() == [0, 1, 2, 1, 0]


@pytest.mark.parametrize(
    ("scores", "counts"), [([3.5, 3.5], [0, 2, 0]), ([-np.inf, np.inf], [1, 0, 1])]
)
def test_scores_without_a_range(scores, counts):
    bins = _binned(scores)
    assert (bins.positives + bins.negatives).tolist() == counts
