import io
import json
import pickle

import numpy as np
import polars as pl
import pytest
from oracles import SHARED, needs_shared
from scipy import stats

import rocwise as rw

REFERENCE = SHARED / "reference/studies"
Y = np.arange(60) < 24


def draw(modalities, readers=4, seed=0, y=Y):
    rng = np.random.default_rng(seed)
    skill = 1.2 + 0.3 * rng.normal(size=(modalities, readers, 1))
    noise = rng.normal(size=len(y)) + rng.normal(size=(modalities, readers, len(y)))
    return (skill * y + 0.7 * noise).round()


def long(grid, y=Y):
    order = np.random.default_rng(0).permutation(grid.size)
    modality, reader, case = np.indices(grid.shape).reshape(3, -1)[:, order]
    keys = {"reader": reader, "case": case, "modality": modality}
    return {"y_true": y[case], "rating": grid.ravel()[order], **keys}


def study_of(grid, y=Y, **options):
    return rw.reader_study(**long(grid, y), **options)


def delong(grid):
    """Every AUC and their whole covariance matrix, from the table of pairs."""
    wins = (1 + np.sign(grid[..., Y, None] - grid[..., None, ~Y])) / 2
    flat = wins.reshape(-1, *wins.shape[-2:])
    cov = np.cov(flat.mean(2)) / Y.sum() + np.cov(flat.mean(1)) / (~Y).sum()
    return wins.mean((2, 3)), cov


def hillis(values, cov):
    """D, its degrees of freedom and F, from the analysis of variance as it is published."""
    t, r = values.shape
    modality, reader = (np.equal.outer(key, key) for key in np.indices((t, r)).reshape(2, -1))
    cov2, cov3 = cov[modality & ~reader].mean(), cov[~modality & ~reader].mean()
    residuals = values - values.mean(0) - values.mean(1, keepdims=True) + values.mean()
    ms = (residuals**2).sum() / ((t - 1) * (r - 1))
    d = ms + r * max(cov2 - cov3, 0)
    return d, (t - 1) * (r - 1) * (d / ms) ** 2, r * values.mean(1).var(ddof=1) / d


@needs_shared
def test_van_dyke_s_study_is_mrmcaov_s():
    (known,) = json.loads((REFERENCE / "expected.json").read_text())["readers"]
    rows = pl.read_csv(REFERENCE / known["file"])
    keys = {"reader": rows["reader"], "case": rows["case"], "modality": rows["treatment"]}
    study = rw.reader_study(rows["truth"], rows["rating"], **keys)
    for mean, df in zip(known["means"], study.modalities.df, strict=True):
        found = study.auc(mean["modality"])
        assert (found.value, found.se, df) == pytest.approx([*mean.values()][1:], 1e-10)
    pair, known = study.pair(1, 2), known["difference_1_less_2"]
    assert [pair.low, pair.high] == pytest.approx(known.pop("ci95"), abs=1e-10)
    assert {name: getattr(pair, name) for name in known} == pytest.approx(known, 1e-10)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("modalities", [2, 4])
def test_the_tests_are_hillis_s(modalities, seed):
    grid = draw(modalities, seed=seed)
    study, (aucs, cov) = study_of(grid, method="delong"), delong(grid)
    d, df, f = hillis(aucs, cov)
    overall, pair = study.overall, study.pair(1, 0)
    assert (overall.f, overall.denominator_df, pair.df) == pytest.approx((f, df, df))
    assert overall.pvalue == pytest.approx(stats.f.sf(f, modalities - 1, df))
    gap = stats.t(df, aucs[1].mean() - aucs[0].mean(), (2 * d / 4) ** 0.5)
    assert (pair.low, pair.high) == pytest.approx(gap.interval(0.95))
    assert pair.pvalue == pytest.approx(2 * min(gap.cdf(0), gap.sf(0)))
    assert study.readers.auc == pytest.approx(aucs.ravel())
    assert study.readers.se == pytest.approx(cov.diagonal() ** 0.5)
    ms = aucs[0].var(ddof=1)
    e = ms + 4 * max(cov[:4, :4][~np.eye(4, dtype=bool)].mean(), 0)
    mean = stats.t(3 * (e / ms) ** 2, aucs[0].mean(), (e / 4) ** 0.5)
    assert (study.auc(0).low, study.auc(0).high) == pytest.approx(mean.interval(0.95))
    curve = study.mean_curve(0)
    assert np.trapezoid(curve.tpr, curve.fpr) == pytest.approx(aucs[0].mean())


def test_a_model_is_the_same_however_it_is_given():
    grid = draw(2)
    grid[1] = Y + np.random.default_rng(5).normal(size=60)
    d, df, _ = hillis(*delong(grid))
    rows = long(grid[:1])
    del rows["modality"]
    columns = {"eye": rows.pop("rating"), "ai": -grid[1, 0, rows["case"]]}
    as_reader = long(np.concatenate([grid[:1], grid[1:, :1]], axis=1)) | {"modality": None}
    for pair in (
        study_of(grid).pair(1, 0),
        rw.reader_study(**rows, rating=columns, direction={"ai": "lower"}).pair("ai", "eye"),
        rw.reader_study(**as_reader, model=4).pair(4, "readers"),
    ):
        assert (pair.se, pair.df) == pytest.approx(((d / 2) ** 0.5, df))
        assert pair.value == pytest.approx(np.diff(delong(grid)[0].mean(1))[0])
    assert study_of(grid).auc(1) == rw.roc(Y, grid[1, 0]).auc_ci()


def test_a_nearly_perfect_model_is_not_taken_to_be_sure():
    grid = draw(2)
    grid[1] = 3.5 * Y + np.random.default_rng(5).normal(size=60)
    study, plain = study_of(grid), study_of(grid, method="delong").pair(1, 0)
    pair = study.pair(1, 0)
    assert (pair.se, pair.df, plain.statistic) == (plain.se, plain.df, plain.value / plain.se)
    assert (pair.low < plain.low, pair.method) == (True, "widened Obuchowski-Rockette")
    assert study.overall.pvalue == pytest.approx(pair.pvalue)
    at_its_p = study_of(grid, confidence_level=1 - pair.pvalue).pair(1, 0)
    assert at_its_p.low == pytest.approx(0, abs=1e-9)


def test_a_model_does_not_share_the_readers_error_term():
    grid = draw(3)
    grid[2] = grid[2, 0]
    study = study_of(grid)
    assert study.pair(0, 1).se == pytest.approx(study_of(grid[:2]).pair(0, 1).se)
    assert study.pair(1, 2).se == pytest.approx(study_of(grid[1:]).pair(0, 1).se)


@pytest.mark.parametrize("rate", ["sensitivity", "specificity"])
def test_rates_of_calls_are_hillis_s(rate):
    calls = draw(2) > 0
    right = calls[..., Y] if rate == "sensitivity" else ~calls[..., ~Y]
    d, df, _ = hillis(right.mean(2), np.cov(right.reshape(8, -1)) / right.shape[2])
    for study in (study_of(calls), study_of(~calls, direction="lower")):
        pair = study.pair(0, 1, rate)
        assert (pair.se, pair.df) == pytest.approx(((d / 2) ** 0.5, df))
        assert study.rate(rate, 1).value == pytest.approx(right[1].mean())
        assert study.readers[rate] == pytest.approx(right.mean(2).ravel())


def test_readers_on_the_model_s_curve_are_its_equals():
    scores = Y + np.random.default_rng(0).normal(size=60)
    calls = scores > np.array([[0.0], [0.4], [0.8], [1.2]])
    study = study_of(np.stack([calls, np.broadcast_to(scores, calls.shape)]))
    assert study.auc(1).value > study.auc(0).value + 0.05
    assert (study.pair(1, 0).value, study.pair(1, 0, "sensitivity").value) == (0, 0)


def test_a_model_makes_as_many_calls_as_each_reader():
    calls, scores = draw(1)[0] > 0, draw(1, seed=3)[0, 0]
    study = study_of(np.stack([calls, np.broadcast_to(scores, calls.shape)]))
    # Ties are broken at random, so a tied case is called by the share of its places that are.
    first, last = (stats.rankdata(-scores, end) for end in ("min", "max"))
    theirs = np.clip((calls.sum(1, keepdims=True) - first + 1) / (last - first + 1), 0, 1)
    gain = theirs - calls
    assert study.pair(1, 0, "sensitivity").value == pytest.approx(gain[:, Y].mean())
    assert study.pair(0, 1, "specificity").value == pytest.approx(gain[:, ~Y].mean())
    assert study.overall.pvalue == pytest.approx(study.pair(0, 1, "sensitivity").pvalue)


def test_what_has_no_variance_says_so():
    perfect = study_of(Y * 9 + draw(2) / 9)
    assert (perfect.auc(0).value, perfect.auc(0).low < 0.95) == (1, True)
    assert perfect.pair(0, 1).reason.code == perfect.overall.reason.code == "zero_variance"
    y = np.arange(9) < 1
    lone = study_of(draw(3, y=y), y)
    assert {each.reason.code for each in (lone.auc(0), lone.pair(0, 1), lone.overall)} == {
        "one_row"
    }
    assert study_of(draw(1)).overall.reason.code == "one_modality"


def test_a_study_is_loaded_whole():
    study = study_of(draw(2))
    assert rw.load(io.BytesIO(pickle.dumps(study))).to_dict() == study.to_dict()


ROWS = long(draw(2))
FIRST = (ROWS["reader"] == 1) & (ROWS["modality"] == 0)


def only(rows):
    return {name: column[rows] for name, column in ROWS.items()}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            only(~(FIRST & (ROWS["case"] < 2))),
            "2 of the 480 .*modality 0, reader 1 lacks cases 0, 1",
        ),
        (only(~FIRST), "modality 0, reader 1 lacks every case"),
        ({"modality": None}, "240 rows repeat a reading.* modality must name"),
        ({"y_true": ROWS["y_true"] | (FIRST & (ROWS["case"] == 40))}, "readings of 1 case: 40"),
        (only(ROWS["reader"] == 0), "two or more readers"),
        ({"model": "AI"}, "the readers are 0, 1, 2, 3"),
        ({"model": 1}, "different scores for case"),
        (only(~FIRST & (ROWS["case"] + ROWS["reader"] != 1)) | {"model": 1}, "not fully crossed"),
        ({"rating": np.where(FIRST, np.nan, 1), "nan_policy": "omit"}, "lacks every case"),
        ({"case": np.where(FIRST, np.nan, ROWS["case"]), "nan_policy": "omit"}, "case is missing"),
    ],
)
def test_a_faulty_design_is_refused_with_its_fault(change, cause):
    with pytest.raises(rw.InputError, match=cause):
        rw.reader_study(**ROWS | change)


def test_a_question_that_has_no_answer_is_refused():
    study = study_of(draw(2))
    with pytest.raises(rw.InputError, match=r"There is no modality None\. Name one of 0, 1"):
        study.auc()
    with pytest.raises(rw.InputError, match="these are ratings"):
        study.pair(0, 1, "sensitivity")
