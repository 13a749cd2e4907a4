"""Untidy tables of a model in production."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rocwise as rw

MODELS = {"truth": "y", "baseline": "old", "candidate": "new", "by": "region"}


@pytest.fixture(scope="module")
def traffic():
    rng, rows = np.random.default_rng(0), 12_000
    y, noise = rng.random(rows) < 0.2, rng.normal(size=rows)
    region = rng.choice(["APAC", "EU", "NA"], rows, p=[0.1, 0.5, 0.4])
    return pd.DataFrame({"y": y, "region": region, "old": y + noise, "new": 2 * y + noise})


def test_a_segment_that_the_deployed_threshold_never_reaches_fails_the_gate(traffic):
    assert rw.gate(traffic, **MODELS, fpr=0.05, resamples=100).verdict == "pass"
    table = traffic.assign(new=traffic.new - 10 * (traffic.region == "APAC"))
    found = rw.gate(table, **MODELS, fpr=0.05, resamples=100)
    assert (found.overall_verdict, found.verdict) == ("pass", "regression")
    own, deployed = found.segments[0].checks
    cases = table[table.y & (table.region == "APAC")]
    assert (own.verdict, deployed.metric, deployed.candidate) == ("pass", "deployed_tpr", 0)
    assert deployed.baseline == pytest.approx((cases.old >= found.baseline.point.threshold).mean())
    assert "Deployed TPR" in found.to_text()


def test_a_segment_with_no_scores_is_not_called_small(traffic):
    table = traffic.assign(new=traffic.new.where(traffic.region != "EU"))
    text = " ".join(rw.gate(table, **MODELS).to_text().split())
    assert "No row could be used where region is EU." in text
    assert "Too small" not in text


def test_an_adjusted_level_is_short(traffic):
    assert "(98.3% CI)" in " ".join(rw.gate(traffic, **MODELS).to_text().split())


def test_a_region_called_na_is_a_group_where_the_format_has_nulls(traffic, tmp_path):
    traffic.to_parquet(path := tmp_path / "traffic.parquet")
    asked, others = {"truth": "y", "scores": "old"}, (traffic.region != "NA").sum()
    for source in (traffic, path):
        assert [each.name for each in rw.gate(source, **MODELS).segments] == ["APAC", "EU", "NA"]
        assert rw.analyze(source, **asked, by="region").rows.used == len(traffic)
    assert rw.analyze(path, **asked, where="region=NA").rows.used == len(traffic) - others
    assert rw.analyze(path, **asked, by="region", missing="NA").rows.used == others


@pytest.mark.parametrize("kind", ["pandas", "ordered", "polars"])
def test_categories_of_numbers_are_indicators(traffic, kind):
    table = traffic[["y", "old"]].head(300).assign(site=np.arange(300) % 3 + 1)
    if kind == "polars":
        table = pl.from_pandas(table).with_columns(pl.col("site").cast(str).cast(pl.Categorical))
    else:
        table["site"] = pd.Categorical(table.site, ordered=kind == "ordered")
    panel = rw.combine(table["y"], table[["site", "old"]])
    study = rw.analyze(table, truth="y", scores="old", base="site").to_dict()
    found = {each["name"]: each["value"] for each in study["panel"]["coefficients"]}
    assert {*found} == {"(Intercept)", "site=2", "site=3", "old"}
    as_score = rw.analyze(table, truth="y", scores=["site", "old"], combine=True).to_dict()
    assert as_score["panel"]["formula"] == study["panel"]["formula"]
    assert found == pytest.approx(
        dict(zip(panel.coefficients.name, panel.coefficients.value, strict=True))
    )
    assert panel.predict(table[["site", "old"]]).mean() == pytest.approx(table["y"].mean())
    study = rw.analyze(table, truth="y", scores="old", adjust="site").to_dict()
    adjusted = rw.roc_adjusted(table["y"], table["old"], table[["site"]])
    assert study["scores"][0]["adjusted"]["method"] == adjusted.method == "strata"


def notes(table, **options):
    return {each.code: each("en") for each in rw.analyze(table, **options).notes}


@pytest.mark.parametrize("design", [{"base": "region"}, {"adjust": "region"}])
def test_an_interval_that_a_fitted_auc_cannot_take_is_pointed_out(traffic, design):
    asked = {"truth": "y", "scores": "old", **design}
    table = traffic.head(300)
    assert "delong" in notes(table, **asked, interval="delong")["own_interval"]
    assert "own_interval" not in notes(table, **asked)


def test_unused_follow_up_is_pointed_out(traffic):
    table = traffic.head(200).assign(follow_up_days=np.arange(200) * 37 % 101 + 1)
    asked = {"truth": "y", "scores": "old"}
    assert "follow_up_days" in notes(table, **asked)["follow_up_unused"]
    assert "follow_up_unused" not in notes(table, **asked, time="follow_up_days", horizon=50)
    assert "follow_up_unused" not in notes(
        table.rename(columns={"follow_up_days": "days"}), **asked
    )


def test_patients_who_recur_are_pointed_out(traffic):
    table = traffic.head(120).assign(患者ID=np.arange(120) // 2, eye=["L", "R"] * 60)
    asked = {"truth": "y", "scores": "old"}
    assert "only 60 different values in 120" in notes(table, **asked)["patients_recur"]
    text = " ".join(rw.analyze(table, **asked).to_text().split())
    assert "give --cluster 患者ID." in text.replace("'", "")  # Windows needs no quotes.
    assert "patients_recur" not in notes(table, **asked, cluster="患者ID")
    assert "patients_recur" not in notes(table, **asked, where="eye=L")
    assert "patients_recur" not in notes(table[::2], **asked)


def test_unused_readers_are_pointed_out(traffic):
    case = np.arange(120) % 40
    table = traffic.head(120).assign(y=case % 2, case_id=case, reader=np.repeat([*"ABC"], 40))
    asked = {"truth": "y", "scores": "old"}
    assert "case_id" in notes(table, **asked)["readers_unused"]
    assert "readers_unused" not in notes(table, **asked, where="reader=A")
    assert "readers_unused" not in notes(table, **asked, reader="reader", case="case_id")
