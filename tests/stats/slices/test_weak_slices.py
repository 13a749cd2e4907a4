"""Weak slices, against pandas queries of their own text and scikit-learn."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.stats.slices.shortfall import Counts, deviates


def traffic(rows=20_000, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": rng.normal(50, 15, rows).astype(np.float32),
            "country": rng.choice(list("ABCDE"), rows),
            "income": np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(10, 1, rows)),
            "day": pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.random(rows) * 365, "D"),
            "shop": rng.integers(40, size=rows),
            "grade": pd.Categorical.from_codes(rng.integers(4, size=rows), list("dcba"), True),
        }
    )
    risk = (frame.age.to_numpy(float) - 50) / 15 + 1.5 * rng.normal(size=rows) - 1
    return frame, rng.random(rows) < expit(risk), risk


def shuffled(score, rows):
    score = score.copy()
    score[rows] = np.random.default_rng(1).permutation(score[rows])
    return score


def rows_of(frame, text):
    """The rows that a slice's text names, by pandas."""
    rows = np.ones(len(frame), bool)
    for condition in text.split(" and "):
        words = condition.split()
        column = frame[words[0] if len(words) == 3 else words[2]]

        def typed(word, column=column):
            return column.dtype.type(word) if column.dtype.kind in "if" else word

        if words[1] == "is":
            rows &= column.isna()
        elif len(words) == 5:
            rows &= (column >= typed(words[0])) & (column < typed(words[4]))
        else:
            rows &= getattr(column, {"=": "eq", "<": "lt", ">=": "ge"}[words[1]])(typed(words[2]))
    return np.asarray(rows)


@pytest.mark.parametrize(
    "planted",
    [
        "country = C",
        "income is missing",
        "shop = 17",
        "day >= 2025-11-20",
        "grade >= b and shop < 8",
        "age >= 58 and country = B",
        "40 <= age < 55 and income is missing",
    ],
)
def test_a_planted_slice_is_found_once_and_its_text_gives_its_rows(planted):
    frame, y, risk = traffic()
    truly = rows_of(frame, planted)
    score = shuffled(risk, truly)
    found = rw.weak_slices(y, score, frame)
    (text,) = found.slice
    rows = rows_of(frame, text)
    assert (rows & truly).sum() > 0.85 * (rows | truly).sum()
    assert (found.n[0], found.n_positive[0]) == (rows.sum(), y[rows].sum())
    assert found.auc[0] == pytest.approx(roc_auc_score(y[rows], score[rows]), abs=1e-12)
    own = rw.roc(y[rows], score[rows]).auc_ci()
    assert (found.low[0], found.high[0]) == pytest.approx((own.low, own.high))
    assert found.high[0] < found.expected[0] < 0.88


def test_two_slices_come_worst_first_and_the_search_can_be_cut_short():
    frame, y, risk = traffic()
    score = np.where(frame.shop == 3, -2 - risk, shuffled(risk, frame.country.to_numpy() == "E"))
    found = rw.weak_slices(y, score, frame)
    assert found.slice.tolist() == ["shop = 3", "country = E"]
    assert len(rw.weak_slices(y, score, frame, max_slices=1)) == 1


@pytest.mark.parametrize("shape", [np.positive, np.exp, np.round, np.sign, np.zeros_like])
def test_a_perfect_model_has_no_weak_slice_on_the_column_that_it_uses(shape):
    frame, _, _ = traffic(seed=2)
    risk = (frame.age.to_numpy(float) - 50) / 5
    chance = expit(risk if shape is np.exp else shape(risk))
    y = np.random.default_rng(3).random(len(frame)) < chance
    found = rw.weak_slices(y, shape(risk), frame)
    assert len(found) == 0
    assert found.to_pandas().columns[:5].tolist() == ["slice", "auc", "low", "high", "n"]


def test_a_leap_in_a_perfect_models_risk_is_no_finding():
    rng = np.random.default_rng(0)
    columns = dict(zip("ab", rng.normal(size=(2, 100_000)), strict=True))
    for edge in (0.2, 0.3, 0.4):
        risk = 8 * (columns["a"] > edge) - 4 + 0.01 * columns["b"]
        assert len(rw.weak_slices(rng.random(100_000) < expit(risk), risk, columns)) == 0


def test_dates_that_come_as_objects_are_cut_in_order():
    frame, y, risk = traffic(4000)
    is_late = (frame.day >= "2025-10-01").to_numpy()
    for days in (frame.day.dt.date, frame.day.dt.tz_localize("Asia/Tokyo")):
        (text,) = rw.weak_slices(y, np.where(is_late, -risk, risk), {"day": days}).slice
        assert text.startswith(("day >= 2025-09-2", "day >= 2025-09-3", "day >= 2025-10-0"))


@pytest.mark.parametrize("library", [pd.Series, pl.from_pandas, pa.array])
def test_zoned_times_are_cut_by_their_own_clock(library):
    frame, y, risk = traffic(4000)
    score = np.where(frame.day >= "2025-10-01", -risk, risk)
    days = frame.day.mask(frame.index % 50 == 0)
    zoned = library(days.dt.tz_localize("Asia/Tokyo"))
    (expected,) = rw.weak_slices(y, score, {"day": days.to_numpy()}).slice
    assert rw.weak_slices(y, score, {"day": zoned}).slice.tolist() == [expected]


def test_false_findings_are_rare_with_few_positives_and_tiny_slices():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        score, shop = rng.normal(size=1500), rng.integers(100, size=1500).astype(str)
        y = rng.random(1500) < expit(2.5 * score - 6)
        alarms += len(rw.weak_slices(y, score, {"shop": shop})) > 0
    assert alarms <= 5


@pytest.mark.parametrize("size", [20, 200, 5000])
def test_two_bands_give_about_the_tail_of_fishers_noncentral_law(size):
    law = stats.nchypergeom_fisher(2 * size, size, size, 9)
    top = law.ppf(1e-4)
    counts = Counts(np.full(2, size, float), np.array([top, size - top]), size * np.r_[0.75, 0.25])
    assert law.cdf(top - 1) < stats.norm.cdf(deviates(counts)) < 2 * law.cdf(top)


def test_only_order_matters_and_frequency_weights_repeat_rows():
    frame, y, risk = traffic(3000)
    score = shuffled(risk, frame.age.to_numpy() > 62)
    weights = np.random.default_rng(0).integers(3, size=3000)
    at = np.arange(3000).repeat(weights)
    plain = rw.weak_slices(y[at], score[at], pl.from_pandas(frame.iloc[at, :4]))
    weighted = rw.weak_slices(
        y, np.exp(-score), frame.iloc[:, :4], direction="lower", sample_weight=weights,
        weight_kind="frequency",
    )  # fmt: skip
    assert len(plain)
    pd.testing.assert_frame_equal(weighted.to_pandas(), plain.to_pandas())


def test_one_bad_cluster_is_no_finding_but_many_are():
    frame, y, risk = traffic(8000)
    is_in, columns = frame.country.to_numpy() == "A", frame[["country"]]
    score, alone = shuffled(risk, is_in), np.arange(8000)
    assert len(rw.weak_slices(y, score, columns, cluster=np.where(is_in, -1, alone))) == 0
    found = rw.weak_slices(y, score, columns, cluster=alone // 4)
    own = rw.roc(y[is_in], score[is_in], cluster=(alone // 4)[is_in]).auc_ci()
    assert (found.slice[0], found.low[0]) == ("country = A", pytest.approx(own.low))


def test_sampling_weights_have_no_scale():
    frame, y, risk = traffic(8000)
    is_in, weights = frame.country.to_numpy() == "A", np.where(y, 1.0, 20.0)
    score = shuffled(risk, is_in)
    small, large = (
        rw.weak_slices(y, score, frame, sample_weight=weights * scale, weight_kind="sampling")
        for scale in (1e-6, 1e9)
    )
    assert small.slice.tolist() == large.slice.tolist() == ["country = A"]
    assert np.log(small.pvalue) == pytest.approx(np.log(large.pvalue), rel=1e-3)
    assert small.auc[0] == pytest.approx(roc_auc_score(y[is_in], score[is_in]))


def test_columns_with_nothing_to_try_and_omitted_rows():
    frame, y, risk = traffic(4000)
    score = shuffled(risk, frame.country.to_numpy() == "A")
    score[:100] = np.nan
    columns = {
        "id": [f"row {at}" for at in range(4000)], "same": np.ones(4000), "none": [None] * 4000,
        "endless": np.where(np.arange(4000) % 3, frame.age, np.inf), "country": frame.country,
    }  # fmt: skip
    found = rw.weak_slices(y, score, columns, nan_policy="omit")
    assert found.n.tolist() == [(frame.country[100:] == "A").sum()]
    assert len(rw.weak_slices([1, 0], [2, 1], {"x": [1, 2]})) == 0


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({}, {}, "0 columns to slice by"),
        (dict.fromkeys(range(51), (1, 2)), {}, "from 1 to 50"),
        ([1, 2], {}, "gives no names"),
        ({"x": [1]}, {}, r"columns\['x'\] have different lengths"),
        ({"x": [1, 2]}, {"sample_weight": [1, 2]}, "weight_kind"),
        ({"x": [1, 2]}, {"max_slices": 0}, "max_slices"),
    ],
)
def test_refusals(columns, options, message):
    with pytest.raises(rw.InputError, match=message):
        rw.weak_slices([1, 0], [2, 1], columns, **options)
