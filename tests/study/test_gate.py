"""The gate from Python: segments, the threshold in use, and the threshold to deploy."""

import inspect
import io
import pickle
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score, roc_curve

import rocwise as rw
from rocwise.study.gate import Reading
from rocwise.study.gating.options import GATE_OPTIONS


def _models(rows=20_000, gain=0.5, seed=0):
    rng = np.random.default_rng(seed)
    y, shared = rng.random(rows) < 0.3, rng.normal(size=rows)
    old, new = (shared + shift * y + 0.3 * rng.normal(size=rows) for shift in (1.5, 1.5 + gain))
    segment = rng.choice(["web", "app", "store"], rows, p=[0.5, 0.4, 0.1])
    return pd.DataFrame({"y": y, "old": old, "new": new, "segment": segment})


def _gate(table, **options):
    return rw.gate(table, truth="y", baseline="old", candidate="new", **options)


def _prose(found, lang="en"):
    return " ".join(found.to_text(lang).split())


def _random_in(table, rows):
    shuffled = np.random.default_rng(1).permutation(table.new.to_numpy())
    return table.assign(new=np.where(rows, shuffled, table.new))


def test_it_takes_the_command_s_options_and_no_others():
    own = inspect.signature(rw.gate).parameters.keys() - {"source", "progress", "reading"}
    assert own | Reading.__annotations__.keys() == {each.name for each in GATE_OPTIONS}
    with pytest.raises(TypeError, match="'fold'"):
        _gate(_models(100), fold="segment")


def test_a_challenger_that_is_random_in_a_tenth_of_the_traffic_fails():
    table = _models()
    table = _random_in(table, table.segment == "store")
    whole, found = _gate(table), _gate(table, by="segment")
    assert (whole.verdict, found.overall_verdict, found.verdict) == ("pass", "pass", "regression")
    assert whole
    assert not found
    assert "new is worse than old by more than the margin where segment is store." in _prose(found)
    assert "segmentがstoreの" in "".join(found.to_text("ja").split())
    for segment, (name, own) in zip(
        found.to_dict()["segments"], table.groupby("segment"), strict=True
    ):
        (check,) = segment["checks"]
        assert (segment["name"], segment["n_positive"]) == (name, own.y.sum())
        assert check["candidate"] == pytest.approx(roc_auc_score(own.y, own.new))
        alone = _gate(own, confidence_level=1 - 0.05 / 3)
        assert (segment["verdict"], check["difference"]["low"]) == (
            alone.verdict,
            alone.difference.low,
        )
    assert rw.load(io.BytesIO(pickle.dumps(found))).to_dict() == found.to_dict()


@pytest.mark.parametrize(
    "metric",
    [{"fpr": 0.1, "resamples": 100}, {"partial_fpr": (0, 0.2), "resamples": 100}, {"cutoff": 1}],
)
def test_every_metric_finds_the_weak_segment(metric):
    table = _models(6000).assign(who=np.arange(6000) // 3, w=np.arange(6000) % 5 + 1.0)
    table = _random_in(table, table.segment == "store")
    found = _gate(table, by="segment", cluster="who", weight="w", weight_kind="sampling", **metric)
    assert [each.name for each in found.segments if each.verdict == "regression"] == ["store"]
    assert "where segment is store" in _prose(found)


def test_segments_too_small_to_judge_are_named_and_change_nothing():
    table = _models()
    table.loc[:11, "segment"] = "kiosk"
    table.loc[table[~table.y].index[-50:], "segment"] = "staff"
    alike = pd.DataFrame({"y": [True, False] * 2, "old": [4, 3, 2, 1], "segment": "post"})
    found = _gate(pd.concat([table, alike.assign(new=alike.old)]), by="segment")
    assert found.verdict == "pass"
    assert "Too small to judge at this margin: kiosk, post and staff." in _prose(found)
    assert found.segments[0].checks[0].difference.confidence_level == 1 - 0.05 / 5


def test_rows_without_a_segment_are_judged_too():
    table = _models()
    table = _random_in(table, table.segment == "store").replace({"store": None})
    found = _gate(table, by="segment")
    assert (found.verdict, found.rows.used) == ("regression", len(table))
    assert "where segment is (blank)" in _prose(found)


@pytest.mark.parametrize(
    ("new", "verdict"), [(0, "regression"), (np.arange(20_000) * 1e-6, "pass")]
)
def test_a_segment_with_no_variance_is_still_judged(new, verdict):
    table = _models()
    is_easy = table.segment == "store"
    table.loc[is_easy, "old"] = table.y * 2.0
    table.loc[is_easy, "new"] = table.y * 2.0 * (verdict == "pass") + new
    assert _gate(table, by="segment").segments[1].verdict == verdict


def test_a_rescaled_challenger_fails_at_the_shipped_threshold():
    table = _models(200_000)
    shipped = np.quantile(table.old[~table.y], 0.999)
    table["new"] += shipped - np.quantile(table.new[~table.y], 1 - 0.436)
    assert _gate(table).verdict == "pass"
    found = _gate(table, cutoff=shipped)
    assert [(each.metric, each.verdict) for each in found.checks] == [
        ("tpr", "pass"),
        ("fpr", "regression"),
    ]
    assert found.verdict == "regression"
    assert "new has an FPR of 43.6% at the cut-off, where old has 0.1%" in _prose(found)
    record = found.to_dict()
    assert record["checks"][1]["margin"] == pytest.approx(
        0.05 * np.mean(table.old[~table.y] >= shipped)
    )
    again = _gate(table, cutoff=[shipped, record["matching"]["threshold"]], relative_margin=0.5)
    assert again.checks[1].candidate <= again.checks[1].baseline
    assert (again.verdict, again.threshold) == ("pass", found.matching.threshold)


def test_the_threshold_to_deploy_meets_the_fpr():
    table = _models(4000)
    record = _gate(table, fpr=0.02, resamples=100).to_dict()
    fpr, tpr, thresholds = roc_curve(table.y, table.new, drop_intermediate=False)
    assert record["threshold"] == thresholds[(tpr == tpr[fpr <= 0.02].max()).argmax()]
    point = record["candidate"]
    assert np.mean(table.new[table.y] >= float(point["text"])) == point["tpr"] == point["value"]
    assert _gate(table).to_dict()["threshold"] is None


def test_each_rate_is_held_to_its_own_margin():
    table = _models(gain=0)
    for shift, failing in ((-0.3, "tpr"), (0.3, "fpr")):
        moved = table.assign(new=table.new + shift)
        found = _gate(moved, cutoff=1)
        assert [each.metric for each in found.checks if each.verdict == "regression"] == [failing]
        check = found.checks[failing == "fpr"]
        own = moved[moved.y == (failing == "tpr")]
        changes = (own.new >= 1).astype(int) - (own.old >= 1)
        limits = stats.norm.interval(0.95, changes.mean(), stats.sem(changes))
        assert (check.difference.low, check.difference.high) == pytest.approx(limits, abs=5e-4)
    least, most = np.divide(
        _gate(table.assign(new=table.new - 0.1), cutoff=1).checks[0].loss,
        np.mean(table.old[table.y] >= 1),
    )
    for share, verdict in (
        (least - 1e-6, "regression"),
        (least + 1e-6, "inconclusive"),
        (most + 1e-6, "pass"),
    ):
        assert (
            _gate(table.assign(new=table.new - 0.1), cutoff=1, relative_margin=share).verdict
            == verdict
        )


def test_a_segment_of_one_class_can_fail_on_the_rate_that_it_has():
    table = _models(gain=0.2)
    staff = table[~table.y].index[:300]
    table.loc[staff, "segment"] = "staff"
    table.loc[staff, "new"] += 1
    found = _gate(table, cutoff=1, by="segment")
    assert [(each.metric, each.verdict) for each in found.segments[1].checks] == [
        ("fpr", "regression")
    ]
    assert found.verdict == "regression"


def test_the_same_calls_pass_and_missing_ones_do_not():
    table = _models(60)
    table["new"] = np.where(table.old >= 1, 5, -5.0)
    assert _gate(table, cutoff=1).verdict == "pass"
    table.loc[:2, "new"] = np.nan
    assert "It would pass, but has no score for 3 rows" in _prose(_gate(table, cutoff=1))


def test_stacked_scores_and_conditions_are_read_as_in_a_study():
    table = _models(600).assign(case=range(600))
    stacked = table.melt(["case", "y", "segment"], var_name="model", value_name="p")
    found = _gate(stacked, long="model", id="case", score="p", where="segment!=web", by="segment")
    expected = _gate(table[table.segment != "web"], by="segment")
    assert found.to_dict()["segments"] == expected.to_dict()["segments"]
    assert found.verdict == expected.verdict


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cutoff": 1, "fpr": 0.1}, "cannot go with"),
        ({"cutoff": 1, "partial_fpr": (0, 0.1)}, "cutoff cannot go with partial_fpr"),
        ({"cutoff": 1, "interval": "bootstrap"}, "cutoff cannot go with interval"),
        ({"cutoff": 1, "margin": 0.01}, "No one margin suits both"),
        ({"cutoff": "youden"}, "is the threshold in use"),
        ({"cutoff": 80}, "gives every row the same call"),
        ({"cutoff": 1, "relative_margin": 0.9}, "No candidate could fail"),
        ({"by": "segment", "interval": "bca"}, "cannot go with by"),
        ({"by": "old"}, "."),
        ({"by": "who"}, "1,200 segments, and the limit is 1,000"),
        ({"score": "old"}, "score means nothing without long"),
    ],
)
def test_a_slip_is_no_verdict(options, cause):
    with pytest.raises(rw.InputError, match=cause):
        _gate(_models(1200).assign(who=range(1200)), **options)


def test_a_challenger_that_fails_on_the_rows_with_no_cluster_fails():
    table = _models(4000, gain=0.1)
    is_guest = table.segment == "app"
    table = _random_in(table, is_guest).assign(user=(table.index // 3).astype(str))
    found = _gate(table.assign(user=table.user.mask(is_guest)), cluster="user")
    filled = table.assign(user=table.user.mask(is_guest, "guest " + table.index.astype(str)))
    assert (found.verdict, found.rows.used) == ("regression", 4000)
    assert found.clusters.total == filled.user.nunique()
    assert found.candidate.value == pytest.approx(roc_auc_score(table.y, table.new))
    assert found.difference.se == pytest.approx(_gate(filled, cluster="user").difference.se)
    assert f"user is blank in {is_guest.sum():,} rows" in _prose(found)


def test_a_blank_among_crossed_segments_is_named():
    table = _models(600).assign(device=["ios", None] * 300)
    assert "(blank) / web" in _prose(_gate(table, by=["device", "segment"]))


@pytest.mark.parametrize("metric", [{}, {"fpr": 0.1, "resamples": 50}])
def test_the_rows_are_compared_once(metric, monkeypatch):
    compare = Mock(wraps=rw.compare)
    monkeypatch.setattr(rw, "compare", compare)
    _gate(_models(300), **metric)
    assert compare.call_count == 1
