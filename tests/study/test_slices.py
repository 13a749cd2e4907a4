"""Weak slices and the mean AUC within groups, as parts of a study."""

import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest

import rocwise as rw


@pytest.fixture(scope="module")
def frame():
    rng, rows = np.random.default_rng(0), 4000
    y = rng.random(rows) < 0.3
    frame = pd.DataFrame(
        {
            "y": y.astype(int),
            "old": rng.normal(size=rows) + 1.5 * y,
            "new": rng.normal(size=rows) + 2 * y,
            "age": np.where(rng.random(rows) < 0.3, np.nan, rng.integers(18, 90, rows)),
            "site": rng.choice(np.array(["north", "south", None]), rows),
            "day": pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(300, size=rows), "D"),
            "user": rng.integers(500, size=rows),
        }
    )
    frame.loc[frame.age.isna() & frame.site.isna(), "new"] *= -1
    frame.loc[0, "day"] = None
    return frame


def test_a_files_gaps_are_conditions_and_cost_no_rows(frame, tmp_path):
    frame.to_csv(path := tmp_path / "traffic.csv", index=False)
    columns = ["age", "site", "day"]
    study = rw.analyze(path, truth="y", scores=["old", "new"], slices=columns)
    own = rw.weak_slices(frame.y, frame.new, frame[columns])
    old, new = json.loads(study.to_json())["scores"]
    (found,) = new["slices"]
    assert (study.rows.used, old["slices"]) == (len(frame), [])
    assert found["slice"] == own.slice[0] == "age is missing and site is missing"
    assert (found["auc"], found["n"]) == (pytest.approx(own.auc[0]), own.n[0])
    assert np.log(found["pvalue"]) == pytest.approx(np.log(2 * own.pvalue[0]))
    assert [each["is_missing"] for each in found["conditions"]] == [True, True]
    text = " ".join(str(study).split())
    assert f"new is weak where {own.slice[0]}: its AUC in those {own.n[0]} rows" in text
    assert "No weak slice of age, site and day is seen for old." in text
    assert f"over {2 * new['possible_slices']:,} possible tests" in study.methods()
    assert "robust" not in study.methods()
    assert str(rw.load(io.BytesIO(pickle.dumps(study)))) == str(study)


def test_japanese_clusters_and_the_figure(frame):
    study = rw.analyze(
        frame, truth="y", scores="new", slices=["age", "site"], cluster="user", lang="ja"
    )
    assert "が欠測かつ" in "".join(str(study).split())
    assert "ロバスト分散" in study.methods()
    study.plot(kind="slices")


def test_the_mean_within_groups_is_the_librarys(frame):
    scores = ["old", "new"]
    study = rw.analyze(frame, truth="y", scores=scores, within="user", within_average="equal")
    own = rw.compare_grouped(frame.y, frame[scores], by=frame.user, average="equal")
    record, mean = json.loads(study.to_json()), own.results["old"]
    assert record["scores"][0]["grouped_auc"]["low"] == pytest.approx(mean.auc_ci().low)
    assert record["within"]["comparison"]["pairs"][0]["se"] == pytest.approx(own.pairs.se[0])
    assert record["within"]["n_skipped"] == mean.n_skipped
    assert f"the {mean.n_groups} groups with both classes, all weighted equally" in study.methods()
    assert str(rw.load(io.BytesIO(pickle.dumps(study)))) == str(study)
    study.plot(kind="within")


@pytest.mark.parametrize("option", [{"slices": "age"}, {"within": "user"}])
@pytest.mark.parametrize(
    "other",
    [{"fold": "site"}, {"multiclass": True}, {"engine": "dask"}, {"validate": "site=north"},
     {"combine": True}, {"per_score": True}, {"interval": "bootstrap"}],
)  # fmt: skip
def test_other_designs_are_refused_by_name(frame, option, other):
    with pytest.raises(rw.InputError, match=next(iter(option))):
        rw.analyze(frame, truth="y", scores=["old", "new"], **option, **other)


def test_a_reversed_score_is_neither_searched_nor_compared(frame):
    table = frame.assign(flipped=-frame.old)
    scores = ["old", "flipped", "new"]
    study = rw.analyze(table, truth="y", scores=scores, slices="site", within="user")
    record = json.loads(study.to_json())
    assert len(record["within"]["comparison"]["pairs"]) == 1
    old, flipped, _ = record["scores"]
    assert flipped["slices"] is None
    assert flipped["grouped_auc"]["value"] == pytest.approx(1 - old["grouped_auc"]["value"])


def test_the_truth_is_no_column_to_slice_by(frame):
    with pytest.raises(rw.InputError, match="which is the truth"):
        rw.analyze(frame, truth="y", scores="old", slices="y")
