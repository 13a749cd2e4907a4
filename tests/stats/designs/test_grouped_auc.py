"""The mean AUC within groups, against a loop of scikit-learn and a jackknife of it."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import rocwise as rw


def clicks(digits=9, rows=300):
    rng = np.random.default_rng(digits)
    y = rng.random(rows) < 0.3
    frame = pd.DataFrame({"y": y, "user": rng.zipf(1.3, rows) % 30, "w": rng.lognormal(size=rows)})
    return frame.assign(**{name: (y + rng.normal(size=rows)).round(digits) for name in "abc"})


def looped(frame, score, average, is_weighted=False):
    """Each group's AUC and weight."""
    lines = {}
    for user, own in frame.groupby("user"):
        w = own.w if is_weighted else np.ones(len(own))
        if own.y.nunique() == 2:
            weight = {"rows": w.sum(), "positives": w[own.y].sum(), "equal": 1}[average]
            lines[user] = roc_auc_score(own.y, own[score], sample_weight=w), weight
    return pd.DataFrame(lines, ["auc", "weight"]).T


def jackknife(lines, units):
    means = [np.average(lines.auc, weights=lines.weight * (units != u)) for u in set(units)]
    return np.sqrt((len(means) - 1) * np.var(means))


@pytest.mark.parametrize("average", ["rows", "equal", "positives"])
@pytest.mark.parametrize(("digits", "is_weighted"), [(9, False), (0, False), (1, True)])
def test_the_mean_and_its_error(average, digits, is_weighted, any_blocks):
    frame = clicks(digits)
    lines = looped(frame, "a", average, is_weighted)
    options = {"by": frame.user, "average": average, "direction": "lower"}
    options |= {"sample_weight": frame.w} if is_weighted else {}
    found = rw.grouped_auc(frame.y, -frame.a, **options)
    assert found.auc == pytest.approx(np.average(lines.auc, weights=lines.weight), abs=1e-12)
    assert (found.n_groups, found.n_skipped) == (len(lines), frame.user.nunique() - len(lines))
    assert found.n_skipped > 0
    assert found.auc_ci().se == pytest.approx(jackknife(lines, lines.index))
    nested = rw.grouped_auc(frame.y, -frame.a, cluster=frame.user // 3, **options)
    assert nested.auc_ci().se == pytest.approx(jackknife(lines, lines.index // 3))


def test_equal_weights_give_the_paired_t_test():
    frame = clicks()
    found = rw.compare_grouped(frame.y, frame[[*"abc"]], by=frame.user, average="equal")
    theirs = stats.ttest_rel(*(looped(frame, name, "equal").auc for name in "ba"))
    gap = found.pair("b", "a")
    assert (gap.pvalue, gap.df) == pytest.approx((theirs.pvalue, theirs.df))
    assert (gap.low, gap.high) == pytest.approx(theirs.confidence_interval())
    assert found.non_inferiority("b", "a", margin=0.01 - gap.low).non_inferior
    assert len(found.against("a").pairs) == 2
    assert 0 < found.overall.pvalue < 1
    assert rw.load(io.BytesIO(pickle.dumps(found))).to_dict() == found.to_dict()


def test_a_shift_for_each_group_changes_no_ranking():
    frame = clicks()
    found = rw.compare_grouped(frame.y, {"a": frame.a, "b": frame.a + frame.user}, by=frame.user)
    assert found.pair("a", "b").same_ranking
    with pytest.raises(rw.InputError, match="no curve"):
        found.venkatraman("a", "b")


def test_perfect_groups_have_an_interval_and_one_group_has_none():
    assert rw.grouped_auc([1, 0] * 9, [1, 0] * 9, by=np.arange(18) // 2).auc_ci().low < 0.9
    lone = rw.compare_grouped([1, 0, 0], {"a": [3, 2, 1], "b": [1, 2, 3]}, by=[1, 1, 2])
    assert lone.results["a"].auc_ci().reason.code == lone.pair("a", "b").reason.code == "one_group"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": [1, 2, 3, 4]}, "None of the 4 groups"),
        ({"by": [1, 1, 2, 2], "cluster": [1, 2, 1, 2]}, "whole groups"),
        ({"by": [1, 1, 2, 2], "average": "macro"}, "average"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(rw.InputError, match=message):
        rw.grouped_auc([1, 0, 1, 0], [4, 3, 2, 1], **options)
