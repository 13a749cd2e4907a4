"""Comparisons, points, groups, studies and gates on a stand-in engine, against those in memory."""

import io
import pickle

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from in_process import InProcess, assert_close, make_table, without_row_numbers

import rocwise as rw
from rocwise import distributed
from rocwise.distributed import passes, ranges
from rocwise.distributed.results import comparison
from rocwise.engine.resampling import resampler
from rocwise.stats.result import strict

pytestmark = pytest.mark.usefixtures("in_process")

WEIGHTS = {None: None, "frequency": "count", "sampling": "share"}


def design(table, kind):
    """The same weights, as the cluster's functions and as memory's take them."""
    name = WEIGHTS[kind]
    return {"weight": name, "weight_kind": kind}, {
        "sample_weight": name and table[name], "weight_kind": kind,
    }  # fmt: skip


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("method", [None, "delong"])
def test_comparisons(kind, method):
    table, names = make_table(missing=True), ["b", "a", "tied", "mirror", "huge"]
    ours, theirs = design(table, kind)
    options = {"direction": {"tied": "lower", "mirror": "lower"}, "nan_policy": "omit"}
    options["method"] = method
    found = distributed.compare(InProcess.of(table), truth="y", scores=names, **ours, **options)
    whole = rw.compare(table["y"], {name: table[name] for name in names}, **theirs, **options)
    assert_close(found.to_dict(), whole.to_dict())
    assert found.pair("a", "mirror").same_ranking
    tests = (each.non_inferiority("b", "a", margin=0.05).to_dict() for each in (found, whole))
    assert_close(*tests)
    assert repr(rw.load(io.BytesIO(pickle.dumps(found)))) == repr(whole)


ROW = st.tuples(st.booleans(), st.integers(0, 3), st.integers(0, 3))


@settings(max_examples=60)
@given(chunks=st.lists(st.lists(ROW, max_size=4), min_size=1, max_size=4), size=st.integers(1, 5))
def test_any_small_chunks_compare_as_in_memory(chunks, size, monkeypatch):
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", size)

    def columns(rows):
        return dict(zip("yab", np.array(rows, int).reshape(-1, 3).T, strict=True))

    table = columns([row for chunk in chunks for row in chunk])
    assume(len(set(table["y"])) == 2)
    found = distributed.compare(InProcess([*map(columns, chunks)]), truth="y", scores=["a", "b"])
    whole = rw.compare(table.pop("y"), table)
    assert_close(found.pair("a", "b").to_dict(), whole.pair("a", "b").to_dict())


def test_equal_placements_are_not_taken_for_the_same_ranking():
    """The two positives swap places, and each chunk by itself ranks its rows alike."""
    chunks = [{"y": [1, 0], "a": [4, 1], "b": [3, 1]}, {"y": [1, 0], "a": [3, 2], "b": [4, 2]}]
    found = distributed.compare(InProcess(chunks), truth="y", scores=["a", "b"]).pair("a", "b")
    assert (found.same_ranking, found.reason.code) == (False, "zero_variance")


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_points_that_thinning_would_drop(kind, direction, monkeypatch):
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", 15_000)
    table = make_table(40_000)
    table["s"] = table["a"] if direction == "higher" else -table["a"]
    ours, theirs = design(table, kind)
    found = distributed.roc(InProcess.of(table), truth="y", score="s", direction=direction, **ours)
    whole = rw.roc(table["y"], table["s"], direction=direction, **theirs)
    assert len(found.fpr) < len(whole.fpr) / 3
    for where in (
        {"fpr": 0.3137},
        {"sensitivity": 0.7771, "prevalence": 0.1, "confidence_level": 0.9},
        {"specificity": 1},
        {"threshold": 0.123},
        {"threshold": whole.thresholds[12_345], "inclusive": False},
    ):
        assert_close(found.at(**where).to_dict(), whole.at(**where).to_dict(), str(where))


def test_a_stored_curve_says_that_it_has_no_frame():
    found = distributed.roc(InProcess.of(make_table()), truth="y", score="huge")
    assert found.at(2**62 + 1).tp == rw.roc(*map(make_table().get, ["y", "huge"])).at(2**62 + 1).tp
    with pytest.raises(rw.InputError, match="no longer has its frame"):
        rw.load(io.BytesIO(pickle.dumps(found))).at(fpr=0.1)


@pytest.mark.parametrize(
    ("scores", "worth", "where"),
    [
        (["a", "b"], 100, {"statistic": "tpr", "fpr": 0.05}),  # Only a window of the corners.
        (["a", "b"], 3000, {"statistic": "fpr", "sensitivity": 0.9}),  # Every corner.
        (["huge", "b"], 1000, {"statistic": "tpr", "fpr": 0.2}),  # Every level of one score.
        (["a", "b"], 100, {"statistic": "ppv", "threshold": 1}),
    ],
)
@pytest.mark.parametrize("kind", [None, "frequency"])
def test_the_very_same_resamples(scores, worth, where, kind, monkeypatch):
    for module in (resampler, comparison):
        monkeypatch.setattr(module, "WORTH_MERGING", worth)
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", 2500)
    monkeypatch.setattr("rocwise.distributed.exchange._PIXELS", 5)
    table, where = make_table(), where | {"method": rw.Bootstrap(50)}
    ours, theirs = design(table, kind)
    found = distributed.compare(InProcess.of(table), truth="y", scores=scores, **ours, **where)
    whole = rw.compare(table["y"], {name: table[name] for name in scores}, **theirs, **where)
    assert found.pair(*scores).to_dict() == whole.pair(*scores).to_dict()


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("by", [["site"], ["site", "arm"]])
def test_groups(kind, by):
    table = make_table(missing=True)
    ours, theirs = design(table, kind)
    options = {"nan_policy": "omit", "gaps": True}
    ours |= options | {"truth": "y", "score": "b", "by": by}
    theirs |= options | {"by": {name: table[name] for name in by}}
    found = distributed.roc_auc_by(InProcess.of(table), **ours)
    assert_close(strict(found), strict(rw.roc_auc_by(table["y"], table["b"], **theirs)))
    found = distributed.operating_point_by(InProcess.of(table), threshold=0.7, **ours)
    whole = rw.operating_point_by(table["y"], table["b"], 0.7, **theirs)
    assert_close(strict(found), strict(whole))


@pytest.mark.parametrize("score", ["a", "constant", "tied"])
def test_no_tie_or_group_crowds_a_worker(score, monkeypatch):
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", 5000)
    monkeypatch.setattr(ranges, "_PROBES_PER_RANGE", 200)
    monkeypatch.setattr("rocwise.distributed.exchange._PIXELS", 5)
    frame = InProcess.of(make_table(100_000) | {"constant": np.zeros(100_000)}, 20)
    rw.gate(frame, truth="y", baseline="b", candidate=score, by="site")
    # A chunk is 5,000 rows, each of them in two subsets. All the rows would take 20 times as much.
    assert frame.heaviest < 5000 * 100


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by": "site", "interval": "delong", "weight": "share", "weight_kind": "sampling"},
        {"by": ["site", "arm"], "cutoff": 0.8},
        {"by": "site", "cutoff": [0.8, ">0.5"], "weight": "share", "weight_kind": "sampling"},
        {"by": "site", "fpr": 0.1, "weight": "count", "weight_kind": "frequency", "resamples": 40},
        {"by": "site", "fpr": 0.1, "baseline": "b", "candidate": "a", "resamples": 40},
        {"fpr": 0.1, "interval": "bca", "resamples": 40, "seed": 3},
        {"candidate": "mirror", "lower": "mirror", "fpr": 0.1, "resamples": 40},
        {"candidate": "a", "by": "arm"},
        {"candidate": "mirror"},
    ],
)
def test_the_gate(options, monkeypatch):
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", 2000)
    monkeypatch.setattr("rocwise.distributed.exchange._PIXELS", 5)
    table = make_table(missing=True)
    options = {"truth": "y", "baseline": "a", "candidate": "b"} | options
    found, whole = (rw.gate(each, **options) for each in (InProcess.of(table), table))
    assert_close(without_row_numbers(found.to_dict()), without_row_numbers(whole.to_dict()))
    assert found.to_text().partition("Data")[0] == whole.to_text().partition("Data")[0]
    assert rw.load(io.BytesIO(pickle.dumps(found))).verdict == whole.verdict


@pytest.mark.parametrize(
    "options",
    [
        {"by": "site", "scores": ["a", "b", "mirror", "huge"], "reference": "b"},
        {"by": ["site", "arm"], "fpr": 0.1, "weight": "share", "weight_kind": "sampling"},
        {"by": "arm", "cutoff": [">0.5", 99], "prevalence": 0.2},
        {"sensitivity": 0.9, "scores": ["a", "tied"], "lower": "tied", "interval": "delong"},
    ],
)
def test_a_study(options, monkeypatch):
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", 2000)
    table, options = make_table(missing=True), {"truth": "y", "scores": ["a", "b"]} | options
    study = rw.analyze(InProcess.of(table), engine="dask", **options)
    found, whole = study.to_dict(), rw.analyze(table, resamples=0, **options).to_dict()
    assert_close(found["comparison"], whole["comparison"])
    assert_close(without_row_numbers(found)["rows"], without_row_numbers(whole)["rows"])
    for ours, theirs in zip(found["scores"], whole["scores"], strict=True):
        for key in ("auc", "cutoff", "groups", "group_comparison", "worst_groups", "notes"):
            assert_close(ours.get(key), theirs.get(key), key)
    assert rw.load(io.BytesIO(pickle.dumps(study))).methods() == study.methods()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cluster": "arm"}, "cannot do cluster"),
        ({"partial_fpr": (0, 0.1)}, "cannot do partial_fpr"),
        ({"interval": "bca"}, "cannot do interval"),
        ({"where": "arm=1"}, 'cannot do where.*engine="memory"'),
        ({"fpr": 0.1, "weight": "share", "weight_kind": "sampling"}, "row by row"),
        ({"scheduler": "here"}, "Leave out scheduler"),
        ({"candidate": "site"}, "not numeric"),
        ({"by": "a"}, "more than 100 groups"),
    ],
)
def test_what_a_gate_on_a_cluster_refuses(options, message, monkeypatch):
    monkeypatch.setattr(passes, "MOST_GROUPS", 100)
    options = {"truth": "y", "baseline": "a", "candidate": "b"} | options
    with pytest.raises(rw.InputError, match=message):
        rw.gate(InProcess.of(make_table(600)), **options)


def test_what_a_comparison_on_a_cluster_refuses():
    def compare(scores=("a", "b"), **options):
        return distributed.compare(
            InProcess.of(make_table(60)), truth="y", scores=scores, **options
        )

    for options in ({"method": rw.Bootstrap()}, {"statistic": "partial_auc", "fpr": (0, 0.1)}):
        with pytest.raises(rw.InputError, match="resamples only a rate"):
            compare(**options)
    with pytest.raises(rw.InputError, match="each of its columns once"):
        compare(["a", "a"])
    with pytest.raises(rw.InputError, match="needs the rows"):
        compare().venkatraman("a", "b")


def test_a_group_called_na():
    table = make_table(600)
    table["site"][table["site"] == "big"] = "NA"
    found = rw.gate(InProcess.of(table), truth="y", baseline="a", candidate="b", by="site")
    assert "NA" in [each.name for each in found.segments]
