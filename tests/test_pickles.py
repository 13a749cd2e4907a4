"""Results open through `load`, whichever release pickled them."""

import copyreg
import datetime as dt
import enum
import inspect
import io
import json
import lzma
import pickle
import runpy
import sys
from dataclasses import astuple

import matplotlib.pyplot as plt
import numpy as np
import pytest
from dateutil import tz
from oracles import ROOT
from scipy import stats

import rocwise as rw
import rocwise.sklearn
from rocwise.message import Note
from rocwise.pickles import load

FOLDER = ROOT / "tests" / "data" / "pickles"
MAKE = runpy.run_path(str(FOLDER / "make.py"))
FACTS = json.loads(lzma.decompress((FOLDER / "facts.json.xz").read_bytes()))
Y, A, THIRD = MAKE["Y"], MAKE["A"], MAKE["THIRD"]


class Outcome(enum.Enum):
    WELL, ILL = 0, 1


def twice_as_costly(sweep):
    return sweep.tpr - 2 * sweep.fpr


def released(protocol=5):
    with lzma.open(FOLDER / f"protocol-{protocol}.pickle.xz") as file:
        return load(file)


def again(value, protocol=5, **options):
    return load(io.BytesIO(pickle.dumps(value, protocol)), **options)


def changes(old, new, at=""):
    """Where facts differ. Later fields are no change."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [c for key in old for c in changes(old[key], new.get(key, ...), f"{at}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [c for i, own in enumerate(old) for c in changes(own, new[i], f"{at}/{i}")]
    if isinstance(old, float) and isinstance(new, float):
        old = pytest.approx(old, rel=1e-9, nan_ok=True)
    return [] if old == new else [(at, old, new)]


@pytest.fixture(scope="module")
def opened():
    return released()


@pytest.mark.parametrize("protocol", range(2, 6))
def test_released_results_keep_their_numbers(protocol):
    results = released(protocol)
    assert changes(FACTS, MAKE["facts"]({name: results[name] for name in FACTS})) == []


def use(result):
    """Read every attribute, and call every method that needs no argument."""
    assert repr(result)
    for name in (name for name in dir(result) if name[0] != "_" or name == "_repr_html_"):
        try:
            member = getattr(result, name)
            if inspect.ismethod(member) and name != "reset":
                needs = inspect.signature(member).parameters.values()
                if all(each.default is not each.empty or each.kind > 3 for each in needs):
                    member = member()
            repr(member)
        except rw.InputError:  # Such as a Brier score of scores that are no probabilities.
            pass
    plt.close("all")


@pytest.mark.parametrize("name", [name for name in FACTS if not name.endswith(", en")])
def test_every_method_of_a_released_result_works_and_it_pickles_again(opened, name):
    result = opened[name]
    for each in result if isinstance(result, list | tuple) else [result]:
        use(each)
        assert repr(again(each)) == repr(each)


def test_results_of_0_2_0_keep_their_numbers_and_work():
    facts = json.loads(lzma.decompress((FOLDER / "0.2.0.facts.json.xz").read_bytes()))
    with lzma.open(FOLDER / "0.2.0.pickle.xz") as file:
        results = load(file)
    assert changes(facts, MAKE["facts"](results)) == []
    for name, result in results.items():
        if isinstance(result, rw.Analysis):
            assert all([result.to_text(), result.to_json(), result.embed()])
        elif not name.startswith("explanation"):
            use(result)


def test_a_released_comparison_keeps_its_methods(opened):
    old, scores = opened["comparison, unread"], {"a": A, "b": MAKE["B"]}
    delong, mover = (rw.compare(Y, scores, method=each) for each in ("delong", "mover"))
    assert isinstance(old, rw.Comparison)
    assert astuple(old.pair("a", "b")) == astuple(delong.pair("a", "b"))
    for ours, theirs in ((old, mover), (old.delong, delong)):
        found, expected = (each.non_inferiority("a", "b", margin=0.1) for each in (ours, theirs))
        assert (found.low, found.method) == (expected.low, expected.method)
    assert opened["comparison"].pairs.names == delong.pairs.names


@pytest.mark.parametrize(
    ("name", "method"), [("comparison", "wald"), ("comparison, independent", "welch")]
)
def test_an_overall_test_gains_its_f(opened, name, method):
    test = opened[name].overall
    assert test.method == method
    assert stats.f.sf(test.f, test.df, test.denominator_df) == pytest.approx(test.pvalue)


def test_an_interval_at_a_target_moves_to_its_new_name():
    point = released()["point, target"]
    fresh = rw.roc(Y, A).at(specificity=0.8)
    assert vars(point)["sensitivity_at_target"] == fresh.sensitivity_at_target
    assert point.sensitivity == fresh.sensitivity


def test_a_released_accumulator_goes_on(opened):
    total = rw.Accumulator().merge(opened["accumulator"])
    total.update(Y, -A)
    assert total.roc().auc == rw.roc_auc([*Y, *Y], [*A, *-A])


def test_a_released_analysis_names_its_release_and_speaks_both_languages(opened):
    english, japanese = (opened[f"analysis, folds, {lang}"] for lang in ("en", "ja"))
    assert english.versions == {"rocwise": "0.1.0"}
    assert english.to_text("ja") == japanese.to_text() != english.to_text()


def test_every_released_note_has_its_words(opened):
    assert len(opened["every note"]) == 16
    for note in opened["every note"]:
        assert type(note) is Note
        assert note("ja") != note.text


@pytest.mark.parametrize(
    "kind", ["curves", "points", "comparisons", "groups", "others", "analyses"]
)
def test_today_s_results_open(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for result in MAKE[kind]().values():
        expected = type(result), repr(result)
        for found in (again(result, protocol) for protocol in (2, 5)):
            assert (type(found), repr(found)) == expected


@pytest.mark.parametrize("zone", [tz.gettz("Asia/Tokyo"), tz.tzlocal()])
def test_zones_of_dateutil_open(zone):
    days = np.array([dt.datetime(2024, 1, day, tzinfo=zone) for day in (1, 2, 3)])
    assert list(again(rw.roc_auc_by(Y, A, by=days[THIRD])).group) == list(days)


def test_an_error_opens_with_its_traceback_left_out(monkeypatch):
    from tblib import pickling_support

    monkeypatch.setitem(copyreg.dispatch_table, rw.InputError, pickling_support.pickle_exception)
    with pytest.raises(rw.InputError) as raised:
        rw.roc([1, 0], [2, 1], direction=["up"])
    monkeypatch.setitem(copyreg.dispatch_table, type(raised.tb), pickling_support.pickle_traceback)
    assert again(raised.value).message.said("ja") == raised.value.message.said("ja")


def test_a_user_s_own_types_open_only_when_allowed():
    labels = [Outcome(each) for each in Y]
    curve = rw.roc(labels, A, pos_label=Outcome.ILL)
    for result, own in ((curve, Outcome), (curve.best(twice_as_costly), twice_as_costly)):
        with pytest.raises(rw.InputError, match=rf"names \S+{own.__name__}, .* allow="):
            again(result)
        assert repr(again(result, allow=[own])) == repr(result)


@pytest.mark.parametrize(
    "name",
    [
        "os.system",
        "builtins.eval",
        "numpy.load",
        "pandas.read_pickle",
        "rocwise.stats.curve.roc",
        "rocwise.pickles.load",
        "rocwise.output.files.write_text",
        "rocwise.tables.formats.delimited.Delimited",
    ],
)
def test_anything_else_is_refused_by_name(name):
    module, _, member = name.rpartition(".")
    with pytest.raises(rw.InputError, match=f"names {name},"):
        load(io.BytesIO(f"c{module}\n{member}\n.".encode()))


def test_getattr_gives_no_method():
    with pytest.raises(rw.InputError, match=r"names getattr\(.*'plot'\)"):
        again(rw.roc(Y, A).plot)


def test_a_path_opens_and_a_bad_file_is_explained(tmp_path):
    path, whole = tmp_path / "auc.pickle", pickle.dumps(rw.roc(Y, A))
    path.write_bytes(whole)
    assert load(path).auc == load(str(path)).auc == rw.roc_auc(Y, A)
    for bad in (tmp_path / "absent", io.BytesIO(whole[:-9]), io.BytesIO(), io.StringIO("a"), 3):
        with pytest.raises(rw.InputError, match="Cannot open file"):
            load(bad)


def test_the_functions_in_a_released_search_open_with_plain_pickle():
    assert pickle.loads((FOLDER / "scorers.pickle").read_bytes()) == [
        rocwise.sklearn.roc_auc_score,
        rocwise.sklearn.average_precision_score,
        rw.roc_auc,
        rw.average_precision,
    ]


def test_a_library_that_the_keys_need_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pytz", None)
    with pytest.raises(rw.InputError, match=r"needs pytz\. Install"):
        load(io.BytesIO(b"cpytz\n_UTC\n)R."))


def test_a_name_that_starts_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~$curve.pkl").write_bytes(pickle.dumps(rw.roc([1, 0, 1], [3, 2, 1])))
    assert load("~$curve.pkl").auc == 0.5
