"""Panels, against R, statsmodels and scikit-learn."""

import io
import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from oracles import SHARED, needs_shared, read_csv
from panel_oracles import patients
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.stats.panels.refits import Refits

ILL, COLUMNS = patients()
PANEL = rw.combine(ILL, COLUMNS, base="age")


def noise(rng, markers=8, m=30, n=50):
    return np.arange(m + n) < m, dict(enumerate(rng.normal(size=(markers, m + n))))


def test_the_model_equals_r_s():
    table = PANEL.coefficients
    assert table.name.tolist() == ["(Intercept)", "age", "crp", "ward=north", "ward=west"]
    values = [-2.977083097215, 0.02666007860598, 0.2981160793195, -0.291813012739, 0.4787685539225]
    errors = [0.577460209661, 0.00731306398724, 0.0664594641141, 0.369938608365, 0.357128955507]
    assert np.r_[table.value, table.se] == pytest.approx(values + errors, 1e-8)
    assert np.log(table.high) == pytest.approx(table.value + 1.959964 * table.se)
    assert PANEL.apparent_auc == pytest.approx(0.7301667145732, 1e-12)
    assert (PANEL.added_value.statistic, PANEL.added_value.df) == (pytest.approx(28.35528211435), 3)
    harrell = rw.combine(ILL, COLUMNS, method="harrell", n_resamples=2000)
    assert harrell.auc == pytest.approx(0.7120997, abs=0.003)
    assert not PANEL.notes


@needs_shared
def test_the_reference_study():
    (theirs,) = json.loads((SHARED / "reference/studies/expected.json").read_text())["panels"]
    columns = read_csv(SHARED / "reference/studies" / theirs["file"])
    y = columns.pop("truth")
    panel = rw.combine(y, columns, base=theirs["base"], method="harrell", n_resamples=2000)
    table, test = panel.coefficients, panel.added_value
    assert dict(zip(table.name, table.value, strict=True)) == pytest.approx(
        theirs["coefficients"], 1e-8
    )
    assert dict(zip(table.name, table.se, strict=True)) == pytest.approx(theirs["se"], 1e-6)
    assert panel.apparent_auc == pytest.approx(theirs["apparent_auc"], 1e-12)
    assert test.base_apparent_auc == pytest.approx(theirs["base_apparent_auc"], 1e-12)
    assert panel.auc == pytest.approx(theirs["corrected_auc_2000_resamples"], abs=0.002)
    assert [test.statistic, test.df, test.pvalue] == pytest.approx(
        [*theirs["likelihood_ratio"].values()], 1e-8
    )


def test_the_correction_is_what_held_out_folds_lose():
    panel = rw.combine(ILL, COLUMNS, n_resamples=20, rng=5)
    x = sm.add_constant(pd.get_dummies(pd.DataFrame(COLUMNS), drop_first=True).to_numpy(float))
    order = np.lexsort([ILL, *COLUMNS.values()])
    ill, x = ILL[order], x[order]
    whole, losses, pairs = sm.Logit(ill, x).fit(disp=0).predict(x), [], []
    for is_fitted in np.vstack([*Refits(20, 10, 5).weights(ill, x.T)]) > 0:
        y, held = ill[~is_fitted], x[~is_fitted]
        refitted = sm.Logit(ill[is_fitted], x[is_fitted]).fit(disp=0).predict(held)
        losses.append(roc_auc_score(y, whole[~is_fitted]) - roc_auc_score(y, refitted))
        pairs.append(y.sum() * (~y).sum())
        assert len(y) == 24
        assert abs(y.sum() - ILL.sum() / 10) < 1
    assert panel.optimism == pytest.approx(np.average(losses, weights=pairs), abs=1e-6)


def test_noise_gets_an_auc_of_a_half_and_youden_s_index_of_nothing():
    rng = np.random.default_rng(0)
    panels = [rw.combine(*noise(rng), n_resamples=20, rng=rng) for _ in range(150)]
    assert np.mean([each.apparent_auc for each in panels]) > 0.66
    assert np.mean([each.auc for each in panels]) == pytest.approx(0.5, abs=0.02)
    assert np.mean([each.auc_ci().low <= 0.5 <= each.auc_ci().high for each in panels]) > 0.92
    points = [each.accuracy(lambda curve: curve.best()) for each in panels[:40]]
    assert np.mean([each.apparent.youden for each in points]) > 0.3
    youden = [each.sensitivity.value + each.specificity.value - 1 for each in points]
    assert np.mean(youden) == pytest.approx(0, abs=0.07)


def test_a_label_that_a_refit_never_sees_tells_it_nothing():
    """Each pair of rows has its own label. Only a leak would let held-out rows beat chance."""
    rng = np.random.default_rng(1)
    labels = {"family": (np.arange(40) // 2).astype(str)}
    aucs = [rw.combine(rng.random(40) < 0.5, labels, n_resamples=20).auc for _ in range(12)]
    assert np.mean(aucs) < 0.55


def test_the_order_of_the_rows_does_not_matter():
    turned = rw.combine(ILL[::-1], {name: own[::-1] for name, own in COLUMNS.items()}, base="age")
    assert turned.to_dict() == PANEL.to_dict()


def test_one_clear_marker_needs_no_correction():
    panel, alone = rw.combine(ILL, {"crp": -COLUMNS["crp"]}), rw.roc(ILL, COLUMNS["crp"]).auc_ci()
    assert (panel.auc, panel.auc_ci().low) == pytest.approx((alone.value, alone.low))


def test_the_gain_is_the_difference_of_corrected_aucs():
    test = PANEL.added_value
    assert test.base_auc == rw.combine(ILL, {"age": COLUMNS["age"]}).auc_ci()
    assert test.gain.value == pytest.approx(PANEL.auc - test.base_auc.value)
    assert 0 < test.gain.low < test.gain.value < test.gain.high


def test_few_events_get_a_bootstrap_s_p_value():
    """With a constant base and one yes-or-no marker, every table can be listed."""
    from scipy.special import xlogy
    from scipy.stats import binom

    def statistic(a, b):
        def height(hits, n):
            return xlogy(hits, hits / n) + xlogy(n - hits, 1 - hits / n)

        return 2 * (height(a, 6) + height(b, 24) - height(a + b, 30))

    a, b = np.ogrid[:7, :25]
    exact = (binom.pmf(a, 6, 0.3) * binom.pmf(b, 24, 0.3))[
        statistic(a, b) >= statistic(0, 9) - 1e-9
    ]
    columns = {"site": np.ones(30), "sign": np.arange(30) < 6}
    test = rw.combine(np.arange(30) >= 21, columns, base="site").added_value
    assert test.statistic == pytest.approx(statistic(0, 9))
    assert test.pvalue == pytest.approx(exact.sum(), abs=0.012)
    assert test.chi2_pvalue < exact.sum() - 0.015


def test_a_rare_finding_among_many_events_gets_a_bootstrap_too():
    """Ten rows at even odds split 8 to 2 or worse once in nine times; χ² often calls that rare."""
    y = np.arange(400) % 2
    rare = np.isin(np.arange(400), [*range(1, 17, 2), 0, 2])
    test = rw.combine(y, {"site": y * 0, "rare": rare}, base="site", n_resamples=20).added_value
    assert test.chi2_pvalue < 0.05 < test.pvalue < 0.13


def test_separation_gets_firth_s_half_in_each_cell():
    panel = rw.combine([1] * 8 + [0] * 12, {"sign": [1] * 5 + [0] * 15})
    assert panel.is_penalized
    assert panel.coefficients.odds_ratio[1] == pytest.approx(5.5 / 0.5 * 12.5 / 3.5, 1e-4)
    assert [note.code for note in panel.notes] == ["separated", "few_events"]


def test_redundant_and_collinear_columns_are_named():
    near = COLUMNS["crp"] + np.random.default_rng(0).normal(0, 0.3, len(ILL))
    more = {"months": 12 * COLUMNS["age"], "near": near, "site": ["A"] * len(ILL)}
    panel = rw.combine(ILL, COLUMNS | more, base="months")
    redundant, collinear = panel.notes
    assert (redundant.values["names"], collinear.values["names"]) == ("age, site=A", "crp, near")
    others = np.c_[COLUMNS["age"], near, COLUMNS["ward"] == "north", COLUMNS["ward"] == "west"]
    explained = sm.OLS(COLUMNS["crp"], sm.add_constant(others)).fit().rsquared
    assert collinear.values["factor"] == pytest.approx(1 / (1 - explained), 0.01)
    assert panel.added_value.df == 4


@pytest.mark.parametrize("scale", [1e-250, 1e250])
def test_units_do_not_matter(scale):
    panel = rw.combine(ILL, COLUMNS | {"crp": scale * COLUMNS["crp"]})
    assert panel.auc == pytest.approx(PANEL.auc)
    assert panel.coefficients.pvalue == pytest.approx(PANEL.coefficients.pvalue)


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_a_stored_panel_predicts_by_its_formula(frame):
    panel = rw.load(io.BytesIO(pickle.dumps(rw.combine(ILL, frame(COLUMNS)))))
    b = panel.coefficients.value
    new = {
        "ward": ["west", "east", None],
        "crp": [2.0, 3.0, 1.0],
        "age": [50, 60, 70],
        "id": [1, 2, 3],
    }
    log_odds = [b[0] + 50 * b[1] + 2 * b[2] + b[4], b[0] + 60 * b[1] + 3 * b[2], np.nan]
    expected = 1 / (1 + np.exp(-np.array(log_odds)))
    assert panel.predict(frame(new)) == pytest.approx(expected, nan_ok=True)
    assert panel.predict({"ward": "west", "crp": 2, "age": 50}) == pytest.approx(expected[:1])
    assert set(panel.predict(frame(COLUMNS))) == set(panel.curve.thresholds)


def test_missing_rows_and_declared_orders():
    ward = pd.Series(COLUMNS["ward"]).astype(
        pd.CategoricalDtype(["west", "south", "east", "north"], True)
    )
    ward[0] = None
    panel = rw.combine(ILL, COLUMNS | {"ward": ward}, nan_policy="omit")
    assert (panel.levels["ward"], panel.curve.n_omitted) == (("west", "east", "north"), 1)
    rest = rw.combine(ILL[1:], {name: column[1:] for name, column in COLUMNS.items()})
    assert panel.predict(COLUMNS) == pytest.approx(rest.predict(COLUMNS))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rw.combine(ILL, COLUMNS, base="sex"), "base names 'sex'"),
        (lambda: rw.combine(ILL, COLUMNS, base=COLUMNS), "nothing is added"),
        (lambda: rw.combine(ILL, COLUMNS, method="632"), "method is '632'"),
        (lambda: rw.combine(ILL, {}), "no columns"),
        (lambda: rw.combine(ILL, {"k": ILL * 0}), "constant"),
        (lambda: rw.combine(ILL, {"x": [None, *COLUMNS["ward"][1:]]}), "'x'.* is missing in 1"),
        (lambda: rw.combine(ILL, {"x": np.where(ILL, np.inf, 0)}), "infinite"),
        (lambda: rw.combine(ILL, {"id": np.arange(240).astype(str)}), "240 different labels"),
        (lambda: rw.combine(pd.Series(ILL), pd.DataFrame(COLUMNS)[["ward"]][::-1]), "index"),
        (lambda: rw.combine([1, 1, 0, 0, 0], {"x": range(5)}), "too few"),
        (lambda: rw.combine(*noise(np.random.default_rng(0), 9, 5, 5)), "too few"),
        (lambda: PANEL.predict({"age": [1]}), "lacks 'crp'"),
        (lambda: PANEL.predict({"age": 1, "crp": 1, "ward": "south"}), "never saw"),
        (lambda: PANEL.predict({"age": [1, 2], "crp": 1, "ward": "west"}), "different lengths"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(rw.InputError, match=cause):
        call()
