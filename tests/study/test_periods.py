"""Dates cut into periods, and the alarm when recent ones are worse."""

import base64
import io
import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import rocwise as rw
from rocwise.stats.designs import drift
from rocwise.stats.designs.rest import Shares

WEEKLY = {"truth": "y", "scores": "s", "by": "when", "every": "1w", "resamples": 0}


def _year(weak=(), rows=26_000, seed=0):
    """The AUC is 0.88, and 0.77 in the weak weeks."""
    rng = np.random.default_rng(seed)
    hour, y = rng.integers(52 * 168, size=rows), rng.random(rows) < 0.3
    score = y * np.where(np.isin(hour // 168, weak), 1.045, 1.662) + rng.normal(size=rows)
    when = pd.Timestamp("2025-01-06") + pd.to_timedelta(hour, "h")
    return pd.DataFrame({"when": when, "y": y, "s": score, "site": rng.choice(["a", "b"], rows)})


def _answer(study, lang="en"):
    return study.to_markdown(lang).split("\n\n")[1].replace("\\", "")


def test_a_drop_in_the_last_eight_weeks_is_said_and_drawn(tmp_path):
    study = rw.analyze(_year(range(44, 52)), **WEEKLY)
    told = (
        r"In the last 8 weeks, from 2025-11-10 on, the AUC of s fell: to (\S+), from (\S+) before"
    )
    means = list(map(float, re.search(told, _answer(study)).groups()))
    assert means == pytest.approx([0.77, 0.88], abs=0.015)
    assert "直近 8 週" in _answer(study, "ja")
    found = study.to_dict()["scores"][0]["drift"]
    assert [(each["measure"], each["is_worse"]) for each in found] == [
        ("auc", True), ("tpr", True), ("fpr", False),
    ]  # fmt: skip
    ax = study.plot()
    assert ax.lines[0].get_ydata() == pytest.approx(study["s"].groups.auc)
    assert ax.collections[0].get_paths()[0].vertices[:, 1].min() == study["s"].groups.low.min()
    assert [len(each.get_text()) for each in ax.get_xticklabels()] == [10] * 6
    assert ax.figure.get_figheight() < 3.5
    study.save(tmp_path / "report.html")
    *_, chart = re.findall(
        r"image/svg\+xml;base64,([^\"]+)", (tmp_path / "report.html").read_text("utf-8")
    )
    assert b"Mean: " in base64.b64decode(chart)
    assert rw.load(io.BytesIO(pickle.dumps(study))).to_json() == study.to_json()


def test_steady_or_better_weeks_raise_no_alarm():
    for weak in ((), range(10)):
        study = rw.analyze(_year(weak), **WEEKLY)
        assert _answer(study).endswith(
            "Recent periods are not clearly worse than the earlier ones."
        )


def test_a_dip_that_is_over_is_not_called_recent():
    answer = _answer(rw.analyze(_year(range(30, 40)), **WEEKLY))
    assert "From 2025-08-04 to 2025-10-06, the AUC of s fell" in answer
    assert "In the last" not in answer


def test_an_old_dip_does_not_hide_a_new_drop():
    answer = _answer(rw.analyze(_year([*range(20, 38), 50, 51], rows=52_000), **WEEKLY))
    assert "In the last 2 weeks, from 2025-12-22 on, the AUC of s fell" in answer
    assert "better again" not in answer


def test_scores_that_creep_up_raise_an_alarm_though_the_auc_holds():
    table = _year()
    table.loc[table.when >= "2025-12-15", "s"] += 0.4
    answer = _answer(rw.analyze(table, **WEEKLY))
    assert (
        "last 3 weeks, from 2025-12-15 on, the false positive rate of s at the cut-off rose"
        in answer
    )
    assert "fell" not in answer


def test_another_key_gets_a_line_and_an_alarm_of_its_own():
    weak, steady = _year(range(40, 52)).assign(site="b"), _year(seed=1).assign(site="a")
    weak = weak[~weak.when.between("2025-12-01", "2025-12-08", inclusive="left")]
    study = rw.analyze(pd.concat([weak, steady]), **WEEKLY | {"by": ["when", "site"]})
    assert "From 2025-10-13 on, the AUC of s fell where site is b:" in _answer(study)
    assert "where site is a" not in _answer(study)
    line = next(each for each in study.plot().lines if each.get_label() == "b")
    assert np.isnan(line.get_ydata()).nonzero()[0].tolist() == [47]


@pytest.mark.parametrize(
    ("every", "rule", "first"),
    [
        ("1w", "W", "2025-01-06"),
        ("daily", "D", "2025-01-06"),
        ("1 month", "M", "2025-01"),
        ("1q", "Q", "2025 Q1"),
        ("1年", "Y", "2025"),
    ],
)
def test_periods_are_those_of_pandas(every, rule, first):
    table = _year(rows=9000)
    groups = rw.analyze(table, **WEEKLY | {"every": every})["s"].groups
    periods = list(table.groupby(table.when.dt.to_period(rule)))
    assert (groups.group[0], len(groups)) == (first, len(periods))
    for at, (period, own) in list(enumerate(periods))[:: len(periods) // 5 + 1]:
        assert (groups.start[at], groups.end[at]) == (period.start_time, (period + 1).start_time)
        assert groups.auc[at] == pytest.approx(roc_auc_score(own.y, own.s))


def test_dates_in_any_form_give_the_same_periods(tmp_path):
    table = _year(rows=600)
    table.to_csv(tmp_path / "iso.csv", index=False)
    table.to_csv(tmp_path / "day_first.csv", index=False, date_format="%d/%m/%Y")
    table.to_csv(tmp_path / "kanji.csv", index=False, date_format="%Y年%m月%d日")
    pl.DataFrame(table).write_excel(tmp_path / "book.xlsx")
    zoned = table.assign(when=table.when.dt.tz_localize("Asia/Tokyo"))
    zoned.to_parquet(tmp_path / "zoned.parquet")
    zoned.to_csv(tmp_path / "zoned.csv", index=False)
    expected = table.groupby(table.when.dt.to_period("W")).y.sum().tolist()
    for source in (*tmp_path.iterdir(), zoned, table.assign(when=table.when.dt.date)):
        groups = rw.analyze(source, **WEEKLY)["s"].groups
        assert (groups.group[0], groups.n_positive.tolist()) == ("2025-01-06", expected)


@pytest.mark.parametrize(
    ("form", "every"),
    [
        ("%Y%m%d", "1w"),
        ("%G-W%V", "1w"),
        ("W", "2w"),
        ("%Y-%m", "1mo"),
        ("%Y年%m月", "1q"),
        ("Q", "1q"),
    ],
)
def test_labels_of_periods_stand_for_their_dates(form, every):
    table = _year(rows=900)
    labels = table.when.dt.strftime(form) if "%" in form else table.when.dt.to_period(form)
    found, expected = (
        rw.analyze(each, **WEEKLY | {"every": every})["s"].groups
        for each in (table.assign(when=labels), table)
    )
    assert repr(found) == repr(expected)
    with pytest.raises(rw.InputError, match="cannot be cut into shorter ones"):
        rw.analyze(table.assign(when=labels), **WEEKLY | {"every": "6h"})


def test_numbered_periods_serve_too():
    table = _year(range(44, 52))
    table["when"] = (table.when - table.when.min()).dt.days // 7 + 1
    assert "In the last 2 periods, from 45–48 on" in _answer(
        rw.analyze(table, **WEEKLY | {"every": 4})
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"every": "1m"}, "Give a period such as"),
        ({"every": "0d"}, "Give a period such as"),
        ({"every": 7}, 'holds dates, so every needs a unit, as in every="7d"'),
        ({"by": "site"}, "needs a column of times"),
        ({"by": ()}, "every means nothing without by"),
        ({"by": ["when", "also"]}, "could each be the time"),
        ({"by": ["when", "when"]}, "names .when. twice"),
    ],
)
def test_a_slip_is_named(options, cause):
    table = _year(rows=200)
    with pytest.raises(rw.InputError, match=cause):
        rw.analyze(table.assign(also=table.when), **WEEKLY | options)


def test_what_was_not_tested_is_not_called_steady():
    study = rw.analyze(_year(rows=900).query("when < '2025-12-01'"), **WEEKLY | {"every": "1y"})
    assert "too_few_periods" in [note.code for note in study["s"].notes]
    assert "Recent periods" not in _answer(study)
    assert "boundary" not in study.methods()
    sparse = rw.analyze(_year(rows=900), **WEEKLY | {"every": "1d"})
    assert "sparse_periods" in [note.code for note in sparse["s"].notes]
    plain = rw.analyze(_year(rows=200), **WEEKLY | {"every": None})
    assert "groups_are_dates" in [note.code for note in plain.notes]


def test_the_p_value_bounds_the_chance_of_so_large_a_split_closely():
    sizes = 1e6 * np.array([1.0, 3, 2, 5, 1])
    values = 0.5 - np.array([0, 0, 0, 5.5e-4, 9e-4])
    found = drift.find_drift(Shares(values, sizes, sizes, np.full(5, np.inf)), -1, 0.001)
    later = np.triu(np.ones((4, 5)), 1) * sizes
    contrasts = (sizes - later) / (sizes - later).sum(1)[:, None] - later / later.sum(1)[:, None]
    covariance = contrasts * (0.25 / sizes) @ contrasts.T
    spread = np.sqrt(np.diag(covariance))
    z = contrasts @ values / spread
    exact = 1 - stats.multivariate_normal(cov=covariance, seed=0).cdf(z.max() * spread)
    assert found.first == z.argmax() + 1
    assert exact <= found.pvalue < 1.08 * exact < 0.1


@pytest.mark.parametrize("per_second", [1, 1.0, 10**3, 10**6, 10**9])
@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_unix_times_make_the_weeks_that_their_dates_do(per_second, form, tmp_path):
    table = _year(rows=600)
    seconds = (table.when - pd.Timestamp(0)) // pd.Timedelta("1s")
    log = pl.from_pandas(table.assign(when=seconds * per_second))
    log[0, "when"] = None
    getattr(log, f"write_{form}")(path := tmp_path / f"log.{form}")
    found = rw.analyze(path, **WEEKLY)["s"].groups
    weeks = table[1:].groupby(table.when.dt.to_period("W").dt.start_time).y.sum()
    assert dict(zip(found.period, found.n_positive, strict=True)) == {
        f"{week:%Y-%m-%d}": n for week, n in weeks.items()
    }


def test_a_date_and_hour_in_one_number_is_not_taken_for_a_unix_time():
    table = _year(rows=100)
    with pytest.raises(rw.InputError, match="found none"):
        rw.analyze(table.assign(when=table.when.dt.strftime("%Y%m%d%H").astype(int)), **WEEKLY)
