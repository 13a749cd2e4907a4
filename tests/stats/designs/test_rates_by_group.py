"""Groups by several keys, their rates at a cut-off, and each against the rest."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import stats
from sklearn import metrics

import rocwise as rw
from rocwise.engine import threads
from rocwise.engine.inputs.numbering import number

RNG, ROWS = np.random.default_rng(0), 3000
FRAME = pd.DataFrame(
    {
        "site": RNG.choice(["north", "east", "西"], ROWS),
        "year": RNG.choice([2024, 2023], ROWS),
        "y": RNG.random(ROWS) < 0.3,
        "who": RNG.integers(400, size=ROWS),
        "w": RNG.lognormal(size=ROWS),
        "n": RNG.integers(1, 4, ROWS),
    }
)
FRAME["s"] = (FRAME.y + RNG.normal(size=ROWS)).round(1)
KEYS = FRAME[["site", "year"]]
DESIGNS = {
    "plain": {},
    "frequency": {"sample_weight": FRAME.n, "weight_kind": "frequency"},
    "sampling": {"sample_weight": FRAME.w, "weight_kind": "sampling"},
    "far apart": {
        "sample_weight": FRAME.w * np.where(FRAME.y, 1e-200, 1),
        "weight_kind": "sampling",
    },
    "clusters": {"cluster": FRAME.who},
    "both": {"sample_weight": FRAME.w, "weight_kind": "sampling", "cluster": FRAME.who},
}


@pytest.mark.parametrize(
    "keys", [KEYS, pl.DataFrame(KEYS), pa.table(KEYS), KEYS.to_dict("list"), [KEYS.site, KEYS.year]]
)
def test_several_keys_give_what_a_loop_over_pandas_groups_does(keys):
    aucs = rw.roc_auc_by(FRAME.y, FRAME.s, by=keys, sample_weight=FRAME.w)
    rates = rw.operating_point_by(FRAME.y, FRAME.s, 0.5, by=keys, sample_weight=FRAME.w)
    assert len(aucs) == len(rates) == 6
    for at, (key, own) in enumerate(FRAME.groupby(["site", "year"])):
        assert aucs.group[at] == rates.group[at] == (rates.site[at], rates.year[at]) == key
        calls, weights = (own.y, own.s >= 0.5), {"sample_weight": own.w}
        assert aucs.auc[at] == pytest.approx(metrics.roc_auc_score(own.y, own.s, **weights))
        cells = [rates[cell][at] for cell in ("tn", "fp", "fn", "tp")]
        assert cells == pytest.approx(metrics.confusion_matrix(*calls, **weights).ravel())
        assert rates.tpr[at] == pytest.approx(metrics.recall_score(*calls, **weights))
        assert rates.ppv[at] == pytest.approx(metrics.precision_score(*calls, **weights))
        assert rates.alert_rate[at] == pytest.approx(np.average(calls[1], weights=own.w))
    assert np.isnan(rates.tpr_low).all()
    assert rates.reason[0].code == "no_weight_kind"
    assert (
        rates.to_polars()["year"].to_list() == rates.to_pandas().year.tolist() == [2023, 2024] * 3
    )


@pytest.mark.parametrize("threshold", [-1.0, 0.5, 2.6])
@pytest.mark.parametrize("design", DESIGNS)
def test_a_group_has_the_intervals_of_its_rows_alone(design, threshold):
    table = rw.operating_point_by(FRAME.y, FRAME.s, threshold, by=FRAME.site, **DESIGNS[design])
    for at, (_, own) in enumerate(FRAME.groupby("site")):
        given = {k: v if isinstance(v, str) else v[own.index] for k, v in DESIGNS[design].items()}
        point = rw.operating_point(own.y, own.s, threshold, **given)
        expected = {
            "tpr": (point.sensitivity.low, point.sensitivity.high),
            "fpr": (1 - point.specificity.high, 1 - point.specificity.low),
            "ppv": (point.ppv.low, point.ppv.high),
        }
        if design == "plain":
            alerts = stats.binomtest(int((own.s >= threshold).sum()), len(own))
            expected["alert_rate"] = tuple(alerts.proportion_ci(method="wilson"))
        for rate, limits in expected.items():
            assert (table[f"{rate}_low"][at], table[f"{rate}_high"][at]) == pytest.approx(limits)


def test_a_group_of_one_class_has_the_rates_that_it_defines():
    y, score = [0, 0, 0, 1, 1, 1, 0, 1], [1, 2, 9, 9, 1, 1, 1, None]
    table = rw.operating_point_by(y, score, 5, by=list("aaabbccd"), nan_policy="omit", gaps=True)
    nan = np.nan
    assert table.fpr == pytest.approx([1 / 3, nan, 0, nan], nan_ok=True)
    assert table.tpr == pytest.approx([nan, 1 / 2, 0, nan], nan_ok=True)
    assert table.ppv == pytest.approx([0, 1, nan, nan], nan_ok=True)
    assert table.fpr_low[0] > 0
    codes = ["no_positives", "no_negatives", "none_called_positive", "no_rows"]
    assert [reason.code for reason in table.reason] == codes
    assert (table.tp.tolist(), table.n_omitted.tolist()) == ([0, 1, 0, 0], [0, 0, 0, 1])
    assert rw.operating_point_by([0, 0], [1, 9], 5, by=[1, 1]).fpr == [0.5]


def test_a_few_light_rows_do_not_make_a_group_look_precise():
    group, y = np.arange(6000) // 15, RNG.random(6000) < 0.3
    design = {"sample_weight": RNG.lognormal(size=6000), "weight_kind": "sampling"}
    table = rw.operating_point_by(
        y, 3 * y + RNG.normal(size=6000), 1.5, by=group, gaps=True, **design
    )
    assert np.nanmin(table.ppv_holm_pvalue) > 0.05
    assert np.nanmin(table.ppv_high - table.ppv_low) > 0.15


def test_a_row_that_lacks_one_key_is_in_no_group():
    keys = {"a": ["x", "x", None, "y", "y"], "auc": [1, 1, 1, np.nan, 2]}
    with pytest.raises(rw.InputError, match=r"by\['a'\] is missing in 1 of 5"):
        rw.roc_auc_by([1, 0, 1, 0, 1], [5, 4, 3, 2, 1], by=keys)
    table = rw.roc_auc_by([1, 0, 1, 0, 1], [5, 4, 3, 2, 1], by=keys, nan_policy="omit")
    assert table.group.tolist() == [("x", 1), ("y", 2)]
    assert (table.auc[0], table.auc_key.tolist()) == (1, [1, 2])


def test_each_group_can_have_its_own_cutoff():
    y, score, sex = [0, 1, 0, 1, 0], [10, 11, 16, 17, 3], list("FFMMX")
    chosen = rw.operating_point_by(y, score, rw.RocCurve.best, by=sex)
    assert chosen.threshold[:2].tolist() == [11, 17]
    assert chosen.fpr == pytest.approx([0, 0, np.nan], nan_ok=True)
    given = rw.operating_point_by(y, score, {"F": 10, "M": 17, "X": None}, by=sex)
    assert given.fp.tolist() == [1, 0, 0]
    with pytest.raises(rw.InputError, match="none for the group 'X'"):
        rw.operating_point_by(y, score, {"F": 10, "M": 17}, by=sex)
    with pytest.raises(rw.InputError, match="would bias the tests"):
        rw.operating_point_by(y, score, rw.RocCurve.best, by=sex, gaps=True)


def _keys():
    days = pd.Series(pd.date_range("2024-03-29", periods=5, tz="Europe/London"))
    dates = days[RNG.integers(5, size=ROWS)].reset_index(drop=True)
    bins = pd.qcut(FRAME.w, 5)
    texts = pd.Series(RNG.choice(["b", "a", "ab", "ア", ""], ROWS))
    for key in (dates, dates.dt.tz_localize(None).dt.to_period("D"), bins, texts):
        yield key, key
        yield key.where(FRAME.n > 1), key.where(FRAME.n > 1)
    for key in (
        dates,
        dates.dt.date,
        texts,
        texts.astype("category"),
        FRAME.n * datetime.timedelta(1),
    ):
        yield pl.Series(key), key
        yield pa.chunked_array([pa.array(key[:9]), pa.array(key[9:])]), key
    yield texts.to_numpy("U"), texts


@pytest.mark.parametrize(("key", "in_pandas"), list(_keys()))
def test_keys_of_any_type_make_the_groups_that_pandas_does(key, in_pandas):
    table = rw.operating_point_by(FRAME.y, FRAME.s, 0.5, by=key, nan_policy="omit")
    expected = (FRAME.y & (FRAME.s >= 0.5)).groupby(in_pandas, observed=True).sum()
    assert list(zip(table.group, table.tp, strict=True)) == list(expected.items())


@pytest.mark.parametrize("kind", ["f8", "i8", "M8[ns]", "U21", "S21"])
def test_common_values_and_rare_ones_are_numbered_as_numpy_does(kind):
    values = RNG.integers(-(2**60), 2**60, 90)[RNG.integers(90, size=threads.BLOCK)]
    values[RNG.integers(len(values), size=300)] = RNG.integers(2**60, size=300)
    values = values.astype(kind)
    values[:2] = [0.0, -0.0] if kind == "f8" else values[:2]
    (codes, names), (expected, places) = number(values), np.unique(values, return_inverse=True)
    assert np.array_equal(names, expected)
    assert np.array_equal(codes, places)


def test_a_rate_against_the_rest_is_close_to_fishers_test():
    score = FRAME.s + 0.25 * (FRAME.site == "east")
    table = rw.operating_point_by(FRAME.y, score, 1.5, by=FRAME.site, gaps=True)
    for at in range(3):
        own, rest = (table.fp[at], table.tn[at]), (table.fp.sum(), table.tn.sum())
        cells = np.array([own, np.subtract(rest, own)])
        assert table.fpr_rest[at] == pytest.approx(cells[1, 0] / cells[1].sum())
        side = "greater" if table.fpr_gap[at] > 0 else "less"
        exact = 2 * stats.fisher_exact(cells, alternative=side).pvalue
        assert table.fpr_pvalue[at] == pytest.approx(exact, rel=0.12)
    pvalues = [table[f"{rate}_pvalue"] for rate in ("tpr", "fpr", "ppv", "alert_rate")]
    holms = [table[f"{rate}_holm_pvalue"] for rate in ("tpr", "fpr", "ppv", "alert_rate")]
    assert np.min(holms) == pytest.approx(12 * np.min(pvalues))


def test_a_gap_has_newcombes_published_limits():
    calls = np.repeat([1, 0, 1, 0], [56, 14, 48, 32])
    table = rw.operating_point_by([1] * 150, calls, 1, by=np.arange(150) >= 70, gaps=True)
    assert (table.tpr_gap_low[0], table.tpr_gap_high[0]) == pytest.approx(
        (0.0524, 0.3339), abs=5e-5
    )


def test_groups_that_differ_only_in_prevalence_and_scale_are_not_worse_than_the_rest():
    group = RNG.integers(6, size=60_000)
    y = RNG.random(len(group)) < 0.1 + 0.15 * group
    score = y + RNG.normal(size=len(group)) + 3 * group
    table = rw.roc_auc_by(y, score, by=group, gaps=True)
    assert rw.roc_auc(y, score) > table.auc.max() + 0.03
    assert table.holm_pvalue.min() > 0.05


def test_one_weak_group_is_found_among_thousands():
    group = np.minimum(RNG.integers(3010, size=120_000), 3000)
    y = RNG.random(len(group)) < 0.4
    score = 2 * y * (group < 3000) + RNG.normal(size=len(group))
    table = rw.roc_auc_by(y, score, by=group, gaps=True)
    assert np.flatnonzero(table.holm_pvalue < 0.05).tolist() == [3000]


@pytest.mark.parametrize("sign", [1, -1])
def test_clusters_that_span_groups_get_the_jackknifes_standard_error(sign):
    who, group = np.divmod(np.arange(3600), 12)
    group, y = group % 3, np.arange(3600) % 2 == 0
    own = RNG.normal(size=300)[who] * np.where(group == 0, sign, 1) * np.where(y, 1, -1)
    score = y + 0.5 * own + RNG.normal(size=3600)

    def gaps(kept, **more):
        rows = {"y_true": y[kept], "y_score": score[kept], "by": group[kept], "gaps": True}
        aucs, rates = (
            rw.roc_auc_by(**rows, **more),
            rw.operating_point_by(**rows, threshold=0.5, **more),
        )
        return np.array(
            [[aucs[c][0], rates[f"tpr_{c}"][0]] for c in ("gap", "gap_low", "gap_high")]
        )

    left_out = np.array([gaps(who != one)[0] for one in range(300)])
    _, low, high = gaps(who >= 0, cluster=who)
    assert (high - low) / (2 * 1.966) == pytest.approx(left_out.std(axis=0) * 299**0.5, rel=0.04)
