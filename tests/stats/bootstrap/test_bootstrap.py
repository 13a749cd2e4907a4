import math
import tracemalloc

import numpy as np
import pytest
from oracles import EDGE_CASES, edge_case, reference_studies
from pair_oracles import DESIGNS, study
from scipy import stats

import rocwise as rw
from rocwise.engine.resampling.urns import Urn

FEW = rw.Bootstrap(40)


def curve_of(design, rows=60, tied=False):
    labels, first, second, options = study(design, rows)
    return rw.roc(labels, second if tied else first, **options)


@pytest.mark.parametrize("sizes", [[1], [1, 1, 1], [16, 1, 5, 9, 2], [3] * 200, [1000, 10, 17]])
def test_an_urn_draws_multinomial_counts(sizes):
    sizes, total = np.array(sizes), sum(sizes)
    counts = Urn(sizes).draw(np.random.default_rng(0), 20_000).astype(int)
    assert (counts.sum(axis=1) == total).all()
    for cells in ([0], [-1], range(len(sizes) // 2)):
        drawn = counts[:, cells].sum(axis=1)
        expected = stats.binom.cdf(np.arange(total + 1), total, sizes[cells].sum() / total)
        found = np.bincount(drawn, minlength=total + 1).cumsum() / len(drawn)
        assert np.abs(found - expected).max() < 0.012


@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_limits_agree_with_scipys_bootstrap(method):
    rng = np.random.default_rng(2)
    samples = rng.normal(2, 1.5, 25), rng.normal(size=40)

    def auc(positives, negatives, axis):
        return (positives[..., None] > negatives[..., None, :]).mean(axis=(-1, -2))

    expected = stats.bootstrap(samples, auc, method=method, n_resamples=20_000, batch=2000, rng=0)
    curve = rw.roc(np.arange(65) < 25, np.concatenate(samples))
    ours = rw.Bootstrap(20_000, method=method)
    for found in curve.bootstrap(method=ours), curve.partial_auc_ci(fpr=(0, 1), method=ours):
        assert (found.low, found.high) == pytest.approx(expected.confidence_interval, abs=0.005)


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("design", DESIGNS)
def test_the_bootstrap_finds_the_closed_forms_error(design, tied):
    curve = curve_of(design, 600, tied)
    assert curve.bootstrap().se == pytest.approx(curve.auc_ci().se, rel=0.07)
    for where in ({"fpr": (0.1, 0.4)}, {"tpr": (0.6, 1), "standardize": True}):
        resampled = curve.partial_auc_ci(**where, method=rw.Bootstrap(1000))
        closed = curve.partial_auc_ci(**where)
        assert closed.value == curve.partial_auc(**where) == pytest.approx(resampled.value)
        assert closed.se == pytest.approx(resampled.se, rel=0.12)


def at(curve, name):
    return curve.sweep([0.5])[name][0]


@pytest.mark.parametrize("design", ["sampling", "clusters"])
@pytest.mark.parametrize(
    ("name", "where", "stratified", "function"),
    [
        ("auc", {}, True, lambda c: c.auc),
        ("gini", {}, True, lambda c: c.gini),
        ("ks", {}, True, lambda c: c.ks),
        ("equal_error_rate", {}, True, lambda c: c.equal_error_rate),
        ("average_precision", {}, False, lambda c: c.average_precision),
        ("partial_auc", {"fpr": (0.1, 0.3)}, True, lambda c: c.partial_auc(fpr=(0.1, 0.3))),
        ("sensitivity", {"specificity": 0.8}, True, lambda c: c.at(specificity=0.8).sensitivity),
        ("specificity", {"sensitivity": 0.8}, True, lambda c: c.at(sensitivity=0.8).specificity),
        ("sensitivity", {"threshold": 0.5}, True, lambda c: at(c, "tpr")),
        *[
            (
                name,
                {"threshold": 0.5},
                name in ("specificity", "youden"),
                lambda c, n=name: at(c, n),
            )
            for name in ("specificity", "youden", "ppv", "npv", "accuracy", "f1")
        ],
    ],
)
def test_a_named_statistic_is_the_curves_own_in_each_resample(
    design, name, where, stratified, function
):
    curve, method = (
        curve_of(design, 400, tied=design == "clusters"),
        rw.Bootstrap(20, method="percentile"),
    )
    named = curve.bootstrap(name, method=method, **where)
    plain = curve.bootstrap(function, method=method, stratified=stratified)
    assert (named.value, named.low, named.se) == pytest.approx((plain.value, plain.low, plain.se))


def test_a_function_gets_whole_resamples():
    curve, seen = curve_of("rows"), []
    curve.bootstrap(lambda c: seen.append(c) or c.auc, method=FEW)
    assert {c.n_positive + c.n_negative for c in seen[:41]} == {60}
    assert len({c.n_positive for c in seen}) > 5
    assert all(np.all(np.diff(c.tpr + c.fpr) > 0) for c in seen)


def test_a_cluster_drawn_twice_counts_as_two():
    curve = rw.roc([1, 0] * 5, np.arange(10), cluster=np.arange(10) // 2)
    found = curve.bootstrap(lambda c: len(set(c.tally.rows.cluster)), method=FEW)
    assert (found.value, found.reason.code) == (5, "resamples_all_alike")


def test_frequency_weights_are_repeated_rows():
    labels, scores, _, options = study("frequency")
    times = options["sample_weight"]
    repeated = rw.roc(labels.repeat(times), scores.repeat(times))
    assert rw.roc(labels, scores, **options).bootstrap() == repeated.bootstrap()
    huge = rw.roc(labels, scores, sample_weight=times * 10**12, weight_kind="frequency")
    assert huge.bootstrap().se == pytest.approx(huge.auc_ci().se, rel=0.07)


def test_the_seed_alone_decides(monkeypatch):
    curve, found = curve_of("rows", 5000), []
    for threads in "13":
        monkeypatch.setenv("ROCWISE_THREADS", threads)
        found.append(curve.bootstrap(method=rw.Bootstrap(400)))
    assert found[0] == found[1] != curve.bootstrap(method=rw.Bootstrap(400, rng=1))
    seeded = [rw.Bootstrap(rng=np.random.default_rng(5)) for _ in range(2)]
    assert seeded[0] == seeded[1] != rw.Bootstrap(rng=None)


def test_memory_does_not_grow_with_the_resamples(monkeypatch):
    monkeypatch.setenv("ROCWISE_THREADS", "1")
    curve, peaks = curve_of("rows", 10_000), []
    for count in (100, 2000):
        tracemalloc.start()
        curve.bootstrap(method=rw.Bootstrap(count))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize("name", ["direction-in-bootstrap", "ci-bootstrap-rare"])
@pytest.mark.parametrize("statistic", ["auc", "average_precision"])
def test_the_interval_holds_the_estimate(name, statistic):
    found = rw.roc(*edge_case(name)[:2]).bootstrap(statistic)
    assert found.low < found.value < found.high
    assert found.value == pytest.approx(EDGE_CASES[name]["expect"][statistic])


@pytest.mark.parametrize(
    ("scores", "options", "where", "code"),
    [
        ([4, 3, 2, 1], {}, {}, "resamples_all_alike"),
        ([1, 1, 1, 1], {}, {}, "resamples_all_alike"),
        ([4, 2, 3, 1], {"cluster": [1, 1, 2, 3]}, {}, "nothing_to_resample"),
        ([4, 2, 3, 1], {}, {"statistic": "ppv", "threshold": 9}, "statistic_undefined"),
        ([4, 2, 3, 1], {}, {"statistic": "ppv", "threshold": 3}, "resamples_undefined"),
    ],
)
def test_degenerate_rows_give_a_reason(scores, options, where, code):
    found = rw.roc([1, 1, 0, 0], scores, **options).bootstrap(**where)
    assert found.reason.code == code
    assert math.isnan(found.low)


@pytest.mark.parametrize(("columns", "answers"), reference_studies())
def test_partial_areas_agree_with_proc(columns, answers):
    for name, expected in answers["scores"].items():
        curve = rw.roc(columns[answers["truth"]], columns[name], pos_label=answers["positive"])
        found = {
            "partial_auc_fpr_0_to_0.2": curve.partial_auc(fpr=(0, 0.2)),
            "partial_auc_fpr_0_to_0.2_mcclish": curve.partial_auc(fpr=(0, 0.2), standardize=True),
            "partial_auc_tpr_0.8_to_1": curve.partial_auc(tpr=(0.8, 1)),
        }
        known = {key: expected[key] for key in found if expected[key] is not None}
        assert {key: found[key] for key in known} == pytest.approx(known, abs=1e-12)


def test_the_partial_areas_edge_cases():
    curve, expected = (
        rw.roc(*edge_case("partial-auc")[:2]),
        EDGE_CASES["partial-auc"]["extra"]["expect"],
    )
    assert curve.partial_auc(fpr=(0, 0.3)) == pytest.approx(expected["raw"])
    assert curve.partial_auc(fpr=(0, 0.3), standardize=True) == pytest.approx(expected["mcclish"])
    for found in curve.partial_auc_ci(fpr=(0, 0.3)), curve.partial_auc_ci(fpr=(0, 0.3), method=FEW):
        assert 0 <= found.low < found.value < found.high <= 0.3


@pytest.mark.parametrize("axis", ["fpr", "tpr"])
@pytest.mark.parametrize("design", DESIGNS)
def test_partial_areas_add_up_to_the_auc(design, axis):
    for curve in curve_of(design), curve_of(design, tied=True):
        ranges = [(0, 1e-3), (1e-3, 0.25), (0.25, 0.251), (0.251, 0.5), (0.5, 1)]
        assert sum(curve.partial_auc(**{axis: r}) for r in ranges) == pytest.approx(curve.auc)
        whole, auc = curve.partial_auc_ci(**{axis: (0, 1)}), curve.auc_ci()
        assert (whole.low, whole.high, whole.se) == pytest.approx((auc.low, auc.high, auc.se))


@pytest.mark.parametrize("axis", ["fpr", "tpr"])
def test_the_standardised_area_runs_from_chance_to_perfect(axis):
    where = {axis: (0.2, 0.7), "standardize": True}
    assert rw.roc([1, 0], [1, 1]).partial_auc(**where) == pytest.approx(0.5)
    perfect = rw.roc([1, 1, 0, 0], [4, 3, 2, 1]).partial_auc_ci(**where)
    assert perfect.low < perfect.value == perfect.high == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: rw.Bootstrap(10**7), "to 1,000,000"),
        (lambda c: rw.Bootstrap(rng=-1), "rng is -1"),
        (lambda c: rw.Bootstrap(method="basic"), "method is 'basic'"),
        (
            lambda c: rw.roc(
                [1, 0], [1, 0], sample_weight=[1e30, 3], weight_kind="frequency"
            ).bootstrap(),
            "too many to resample",
        ),
        (lambda c: c.bootstrap("area"), "statistic is 'area'"),
        (lambda c: c.bootstrap("ppv"), "takes threshold="),
        (lambda c: c.bootstrap(lambda c: c.tpr), "Return one number"),
        (lambda c: c.bootstrap(method=2000), "Use rocwise.Bootstrap"),
        (lambda c: c.partial_auc(), "needs one range"),
        (lambda c: c.partial_auc(fpr=0.2), "two ends"),
        (lambda c: c.partial_auc(tpr=(1, 0.8)), "smaller end first"),
        (lambda c: c.partial_auc(fpr=(0, 20)), "from 0 to 1"),
        (lambda c: rw.roc([1, 0], [1, 0], sample_weight=[2, 3]).bootstrap(), "needs weight_kind"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(rw.InputError, match=message):
        call(curve_of("rows"))
