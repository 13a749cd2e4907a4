"""What holds of every public name, and so of any that is added."""

import dataclasses
import datetime
import functools
import inspect
import json
import math
import os
import re
import subprocess
import sys
import typing
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from oracles import ROOT

import rocwise as rw
from rocwise import distributed, plot
from rocwise.output.figures.panel import Look
from rocwise.stats.curve import PlotOptions


def members(name, owner):
    yield name, owner
    for base in owner.__mro__ if inspect.isclass(owner) else ():
        for key, member in vars(base).items() if base.__module__.startswith("rocwise") else ():
            kinds = (property, functools.cached_property, classmethod)
            if key[0] != "_" and (inspect.isfunction(member) or isinstance(member, kinds)):
                yield f"{name}.{key}", inspect.getattr_static(owner, key)


PUBLIC = dict(
    member
    for prefix, module in (("", rw), ("plot.", plot), ("distributed.", distributed))
    for name in module.__all__
    for member in members(prefix + name, getattr(module, name))
)
every_name = pytest.mark.parametrize("name", PUBLIC)


def function_of(member):
    held = (getattr(member, key, None) for key in ("fget", "func", "__func__"))
    return member if inspect.isclass(member) else next(filter(None, held), member)


def parameters(member):
    """Those that a user passes: for a class, its public fields or its constructor's."""
    if dataclasses.is_dataclass(member):
        return [field.name for field in dataclasses.fields(member) if field.name[0] != "_"]
    if inspect.isclass(member):
        if not inspect.isfunction(member.__init__) or issubclass(member, rw.Reason):
            return getattr(member, "_fields", ())
        member = member.__init__
    return [name for name in inspect.signature(function_of(member)).parameters if name != "self"]


def classes_in(hint):
    if inspect.isclass(hint) and not typing.get_args(hint):
        yield hint
    for part in typing.get_args(hint):
        yield from classes_in(part)


@every_name
def test_type_hints_resolve(name):
    typing.get_type_hints(function_of(PUBLIC[name]))


@every_name
def test_what_a_call_returns_is_exported(name):
    member = function_of(PUBLIC[name])
    hints = {} if inspect.isclass(member) else typing.get_type_hints(member)
    returned = classes_in(hints.get("return"))
    own = {each for each in returned if each.__module__.startswith("rocwise")}
    # A `Document` is for renderers.
    assert {each.__name__ for each in own - set(PUBLIC.values())} <= {"Document"}


@every_name
def test_no_function_takes_keywords_of_any_name(name):
    # A message's values are named by its template.
    if inspect.isfunction(member := PUBLIC[name]) and member is not rw.Message.of:
        rest = [p for p in inspect.signature(member).parameters.values() if p.kind is p.VAR_KEYWORD]
        assert all(typing.get_origin(each.annotation) is typing.Unpack for each in rest)


@every_name
def test_a_docstring_stands_alone(name):
    member = PUBLIC[name]
    text = function_of(member).__doc__
    assert text
    assert not re.search(r"(?i)\b(as for|as in|those of|like|see)\s+`", text)
    if inspect.isclass(member) or inspect.isfunction(member):
        headings = " ".join(re.findall(r"^ +([\w, ]+): ", text, re.MULTILINE))
        bound = {"curve"} if name.startswith(("RocCurve.", "SurvivalCurve.")) else set()
        assert set(parameters(member)) - bound <= set(re.findall(r"\w+", headings))
        assert ">>>" in text


def test_a_curve_s_plot_takes_the_keywords_of_the_function():
    own = {*inspect.signature(plot.roc).parameters} - {"curves", "ax", "look"}
    assert {*PlotOptions.__annotations__} == own | {*Look.__annotations__}


def test_names_load_only_when_they_are_used():
    code = "import sys, rocwise as rw; rw.roc_auc([1, 0], [2, 1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if name.startswith("rocwise.stats.")] == [
        "rocwise.stats.metrics"
    ]


TYPED = """
curve = rw.roc([1, 0], [2, 1])
curve.auc_ci(method=curve.auc_ci().method)
curve.bootstrap("recall", fpr=0.1)
curve.bootstrap(lambda resample: resample.auc)
found = rw.compare([1, 0], {}, statistic="partial_auc", fpr=(0, 0.1))
rw.compare_independent({}, method=found.method)
curve.plot(band=True, title="CRP")
is_called: bool = curve.at(tpr=0.9).predict(1.5)
curve.bootstrap("sensitivty")  # wrong
curve.bootstrap("sensitivity", specifity=0.9)  # wrong
curve.bootstrap(lambda resample: resample.acu)  # wrong
curve.auc_ci(method="delog")  # wrong
curve.best("yoden")  # wrong
curve.plot(bands=True)  # wrong
curve.embed(nmae="CRP")  # wrong
rw.compare([1, 0], {}, statistic="acu")  # wrong
rw.compare([1, 0], {}, clusters=[1, 2])  # wrong
rw.compare_independent({}, treshold=1)  # wrong
rw.rco  # wrong
"""


def test_a_misspelling_fails_mypy(tmp_path, request):
    pytest.importorskip("mypy")
    lines = ["import rocwise as rw", *(f"rw.{name}" for name in rw.__all__), *TYPED.splitlines()]
    (tmp_path / "user.py").write_text("\n".join(lines))
    (tmp_path / "mypy.ini").write_text(
        "[mypy]\nstrict = True\nfollow_imports = skip\n"
        "[mypy-rocwise.*,numpy.*]\nfollow_imports = silent\n"
    )
    cache = request.config.cache.mkdir("mypy")
    run = subprocess.run(
        [sys.executable, "-m", "mypy", "--cache-dir", cache, "user.py"],
        cwd=tmp_path, env=os.environ | {"MYPYPATH": str(ROOT / "src")}, capture_output=True,
        text=True,
    )  # fmt: skip
    refused = {int(n) for n in re.findall(r"^user.py:(\d+): error", run.stdout, re.MULTILINE)}
    assert refused == {n for n, line in enumerate(lines, 1) if "# wrong" in line}, run.stdout


RNG = np.random.default_rng(0)
Y = np.arange(100) % 2
A, B = RNG.normal(size=(2, 100)) + Y
CURVE, PERFECT = rw.roc(Y, A), rw.roc(Y, Y)
CLUSTERS = np.arange(100) // 4
CLUSTERED = rw.roc(Y, A, cluster=CLUSTERS)
FOLDS = rw.roc_auc_cv(Y, A, folds=np.datetime64("2020-01-01") + np.arange(100) // 50)
DAYS = [datetime.date(2020, 1, 1 + label) for label in Y]
CLASSES = rw.roc_auc_multiclass(np.arange(100) % 3, np.c_[A, B, A * B])
COMPARED = rw.compare(Y, {"a": A, "b": B})
FOLLOWED = rw.survival_roc(np.exp(-B), Y, A, horizons=[0.5, 1])

KINDS = ["auto", "percentile", "bca", "expanded-bca", "widened-percentile"]
BOOTSTRAPS = [rw.Bootstrap(method=kind) for kind in KINDS]
FORMS = ["logit-wilson", "logit", "delong", "newcombe"]
PAIR_FORMS = [None, "tempered-mover", "mover", "delong"]
paired = functools.partial(rw.compare, Y, {"a": A, "b": B})
separate = functools.partial(rw.compare_independent, {"a": CURVE, "b": rw.roc(Y, B)})
METHODS = {
    "auc_ci": (CURVE.auc_ci, FORMS + BOOTSTRAPS),
    "auc_test": (CURVE.auc_test, [*FORMS, "mann-whitney", *BOOTSTRAPS[:2]]),
    "perfect": (PERFECT.auc_ci, FORMS),
    "clustered": (CLUSTERED.auc_ci, BOOTSTRAPS),
    "partial": (functools.partial(CURVE.partial_auc_ci, (0, 0.3)), FORMS + BOOTSTRAPS),
    "precision": (CURVE.average_precision_ci, [None, *BOOTSTRAPS]),
    "bootstrap": (functools.partial(CURVE.bootstrap, "ks"), [None, *BOOTSTRAPS]),
    "band": (CURVE.band, ["order statistics"]),
    "smooth": (CURVE.smooth, ["maximum-likelihood", "least-squares"]),
    "smooth_ci": (lambda method: CURVE.smooth().auc_ci(method=method), ["binormal"]),
    "folds": (FOLDS.auc_ci, FORMS),
    "classes": (CLASSES.auc_ci, FORMS),
    "compare": (paired, PAIR_FORMS + BOOTSTRAPS),
    "compare_clustered": (functools.partial(paired, cluster=CLUSTERS), BOOTSTRAPS),
    "compare_ks": (functools.partial(paired, statistic="ks"), [None]),
    "independent": (separate, PAIR_FORMS + BOOTSTRAPS),
    "pair": (lambda method: separate(method=method).pair("a", "b"), PAIR_FORMS),
    "venkatraman": (functools.partial(COMPARED.venkatraman, "a", "b", n_permutations=20), [None]),
    "sample_size": (functools.partial(rw.sample_size, 0.8), ["obuchowski", "binormal"]),
}


@pytest.mark.parametrize("case", METHODS)
def test_a_result_s_method_gives_that_result_again(case):
    call, methods = METHODS[case]
    for method in methods:
        found = call(method=method)
        assert call(method=found.method).to_dict() == found.to_dict()


def test_the_default_s_names_give_its_verdict_on_non_inferiority_again():
    found = COMPARED.non_inferiority("a", "b", margin=0.1)
    for method in (COMPARED.method, found.method):
        again = paired(method=method).non_inferiority("a", "b", margin=0.1)
        assert (again.method, again.low, again.pvalue) == (found.method, found.low, found.pvalue)


@pytest.mark.parametrize(
    ("call", "method"),
    [
        (paired, "independent DeLong"),
        (separate, "paired DeLong"),
        (CURVE.auc_ci, "wilson"),
        (CURVE.auc_ci, "auto bootstrap"),
        (CURVE.bootstrap, "delong"),
        (CURVE.band, "delong"),
        (FOLDS.auc_ci, "BCa bootstrap"),
    ],
)
def test_another_function_s_method_is_refused(call, method):
    with pytest.raises(rw.InputError, match=f"method is '{method}'"):
        call(method=method)


def test_newcombe_s_limits_solve_his_equation():
    found = CURVE.auc_ci(method="newcombe")
    for auc in (found.low, found.high):
        factor = 1 + 49 * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        assert abs(found.value - auc) == pytest.approx(
            1.959964 * math.sqrt(auc * (1 - auc) * factor / 2500)
        )


def test_whatever_takes_a_sensitivity_takes_its_other_names():
    for name, member in PUBLIC.items():
        if inspect.isfunction(member):
            taken = set(parameters(member))
            if "sensitivity" in taken:
                assert {"tpr", "recall", "fpr"} <= taken, name
            if "min_sensitivity" in taken:
                assert {"min_tpr", "min_recall", "max_fpr"} <= taken, name


@pytest.mark.parametrize("name", ["tpr", "recall"])
def test_a_sensitivity_is_the_same_by_any_name(name):
    def uses(rate):
        results = (
            CURVE.at(**{rate: 0.8}),
            CURVE.guarantee(**{rate: 0.8}),
            CURVE.best(**{f"min_{rate}": 0.9}),
            CURVE.bootstrap(rate, threshold=0.5),
            CURVE.bootstrap("specificity", **{rate: 0.8}),
            paired(statistic=rate, specificity=0.8),
        )
        columns = [getattr(table, rate) for table in (CURVE.sweep(), CURVE.precision_recall())]
        values = [float(getattr(each, rate)) for each in (CURVE.best(), CURVE.best().corrected)]
        return [each.to_dict() for each in results], np.array(columns).tolist(), values

    assert uses(name) == uses("sensitivity")
    with pytest.raises(rw.InputError, match=f"min_sensitivity cannot go with min_{name}"):
        CURVE.best(min_sensitivity=0.5, **{f"min_{name}": 0.5})
    with pytest.raises(rw.InputError, match=f"^{name} is 80"):
        CURVE.bootstrap("fpr", **{name: 80})


@pytest.mark.parametrize("n", [3, 7, 100])
def test_an_fpr_admits_exactly_that_share_of_the_negatives(n):
    curve = rw.roc([1, 0] * n, -np.arange(2 * n))  # With k negatives come k + 1 positives.
    quick = rw.Bootstrap(20, method="percentile")
    for k in range(1, n):
        assert curve.bootstrap("tpr", fpr=k / n, method=quick).value == (k + 1) / n
        assert curve.bootstrap("tpr", fpr=k / n - 1e-9, method=quick).value == k / n
        assert curve.bootstrap("fpr", tpr=k / n, method=quick).value == (k - 1) / n
        assert curve.at(fpr=k / n).fp == k


def test_an_fpr_mirrors_a_specificity():
    assert CURVE.guarantee(fpr=0.18) == CURVE.guarantee(specificity=0.82)
    assert CURVE.bootstrap("fpr", threshold=0.5).value == np.mean(A[Y == 0] >= 0.5)
    with pytest.raises(rw.InputError, match=r"fpr=0.01 .* 299 negatives.* raise .* to 0.059\."):
        CURVE.guarantee(fpr=0.01)
    assert CURVE.guarantee(fpr=0.059).fp == 0


PANEL = rw.combine(Y, {"a": A, "b": B}, base="a", n_resamples=20)
RESULTS = [
    PANEL, PANEL.added_value, PANEL.accuracy(rw.RocCurve.best), rw.roc_adjusted(Y, A, {"b": B}),
    FOLLOWED, FOLLOWED.curve("score", 1),
    CURVE, CURVE.auc_ci(), CURVE.band(), CURVE.smooth(), PERFECT.smooth(), CURVE.best(),
    PERFECT.at(1), CURVE.at(precision=0.7), CURVE.best().corrected, CURVE.best().stability,
    CURVE.auc_test(), CURVE.best().cutoff, CURVE.best().ppv, CURVE.zones([0]).zones[0],
    CURVE.zones(rule_out=0.9, rule_in=0.9), rw.compare_tests(Y, A > 0, B > 0),
    CURVE.best().rule, COMPARED, COMPARED.pair("a", "b"), COMPARED.overall,
    COMPARED.venkatraman("a", "b", n_permutations=20), FOLDS, CLASSES, rw.sample_size(0.8),
    rw.rate_sample_size(sensitivity=0.9, width=0.2),
    rw.grouped_auc(Y, A, by=np.arange(100) // 9), rw.roc_auc_multilabel(np.c_[Y, Y], np.c_[A, B]),
    rw.compare_grouped(Y, {"a": A, "b": B}, by=np.arange(100) // 9),
    rw.reader_study(Y, {"a": A, "b": B > 0}, reader=np.arange(100) // 20, case=np.arange(100) % 20),
    rw.roc(DAYS, A, pos_label=DAYS[1]), rw.roc([1, 0, 0], [np.inf, 1, 0]),
    rw.roc([1, 0], [Decimal("0.3"), Fraction(1, 7)]).best(), rw.roc(Y, A, sample_weight=B**2).at(0),
]  # fmt: skip
every_result = pytest.mark.parametrize("result", RESULTS, ids=lambda each: type(each).__name__)


def test_every_result_of_the_statistics_is_tried():
    own = {each for each in PUBLIC.values() if dataclasses.is_dataclass(each)} - {rw.Bootstrap}
    assert {each for each in own if ".stats." in each.__module__} == set(map(type, RESULTS))


@every_result
def test_a_result_turns_into_strict_json(result):
    plain = result.to_dict()
    assert repr(json.loads(json.dumps(plain, allow_nan=False))) == repr(plain)


def test_plain_values_are_the_result_s_own():
    point = rw.roc([1, 1, 0, 0], [4, 2, 3, 1]).at(4).to_dict()
    assert [point[cell] for cell in ("tp", "fn", "fp", "tn")] == [1, 1, 0, 2]
    assert (point["sensitivity"]["value"], point["lr_positive"]["value"]) == (0.5, "inf")
    assert FOLDS.to_dict()["folds"]["fold"] == ["2020-01-01", "2020-01-02"]
    assert PERFECT.smooth().to_dict()["auc"] is None


@every_result
def test_a_result_formats_as_its_number(result):
    assert f"{result}" == repr(result)
    if hasattr(result, "__float__"):
        assert f"{result:8.3f}" == f"{float(result):8.3f}"


@pytest.mark.parametrize("kind", [int, float, Decimal, Fraction, np.float32, np.array])
def test_one_score_gets_one_call(kind):
    point = rw.roc([1, 1, 0], [3, 2, 1]).at(2)
    assert point.predict(kind(2)) is True
    assert point.predict(kind(1)) is False
    assert point.predict([kind(2)]).tolist() == [True]
    assert rw.roc([0, 1], [2, 1]).at(fpr=0).predict(kind(9)) is False
    with pytest.raises(rw.InputError, match="NaN"):
        point.predict(math.nan)
