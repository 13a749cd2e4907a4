"""The methods paragraph names every method that a result records, and no other."""

import itertools
import json
import re

import numpy as np
import pytest

import rocwise as rw

RNG = np.random.default_rng(0)
Y = np.arange(120) % 3 == 0
TABLE = {
    "y": Y,
    **{name: RNG.normal(size=120) + 1.2 * Y for name in "abcdefg"},
    "perfect": RNG.random(120) + Y,
    "call": (RNG.random(120) < np.where(Y, 0.8, 0.2)).astype(int),
    "backwards": RNG.normal(size=120) - 2 * Y,
    "pair": np.arange(120) // 2,
    "site": np.arange(120) // 40,
    "w": RNG.lognormal(size=120),
}
# A method as results record it, and words that the paragraph holds just when it was used.
WORDS = {
    "logit-wilson": "the outer limits of the logit",
    "logit": "variance on the logit scale",
    "newcombe": "Newcombe",
    "delong": "used DeLong's method",
    "wilson": "were Wilson's",
    "log": "by the log method",
    "log-half": "adding a half",
    "wilson-target": "the estimated threshold",
    "percentile bootstrap": "used the percentile bootstrap (",
    "expanded percentile bootstrap": "used the percentile bootstrap with a small-sample",
    "BCa bootstrap": "used the BCa bootstrap (",
    "expanded BCa bootstrap": "used the BCa bootstrap with a small-sample",
    "paired tempered MOVER": "DeLong's paired interval, with a small-sample widening",
    "paired DeLong": "by DeLong's paired test",
    "paired percentile bootstrap": "paired percentile bootstrap (",
    "paired expanded percentile bootstrap": (
        "paired percentile bootstrap with a small-sample expansion ("
    ),
    "paired widened percentile bootstrap": "paired percentile bootstrap, widened",
    "paired expanded widened percentile bootstrap": "expansion, widened",
    "paired BCa bootstrap": "paired BCa bootstrap (",
    "paired expanded BCa bootstrap": "paired BCa bootstrap with",
    "independent tempered MOVER": "interval for independent samples, with a small-sample widening",
    "independent DeLong": "by DeLong's test for independent samples",
    "wald": "Wald",
    "welch": "Welch",
}
INTERVALS = ("logit-wilson", "logit", "delong", "bootstrap", "bca", "percentile")
STUDIES = [
    *(
        {"interval": interval, "cluster": cluster, "partial_fpr": (0, 0.5), "scores": ["a", "b"]}
        for interval, cluster in itertools.product(INTERVALS, (None, "pair"))
    ),
    *({"interval": interval, "by": "site"} for interval in INTERVALS[:3]),
    {"scores": ["a", "b", "c"], "sensitivity": 0.8},
    {"scores": "perfect", "interval": "logit"},
    {"scores": ["a", "perfect"], "prevalence": 0.1},
]


def study(**options):
    return rw.analyze(TABLE, truth="y", **{"scores": "a", "resamples": 20} | options)


def recorded(record):
    """The method of everything in the JSON that has an interval or a test."""
    if isinstance(record, dict) and "method" in record and not record.get("reason"):
        yield record["method"]
    if isinstance(record, dict | list):
        for each in record.values() if isinstance(record, dict) else record:
            yield from recorded(each)


@pytest.mark.parametrize("options", STUDIES, ids=str)
def test_the_paragraph_names_just_the_recorded_methods(options):
    found = study(**options)
    text = found.methods()
    assert {name for name, words in WORDS.items() if words in text} == {
        *recorded(json.loads(found.to_json()))
    }
    assert not re.search("[a-z]{3} [a-z]{3}", found.methods("ja"))


def test_the_studies_use_every_method():
    used = {name for each in STUDIES for name in recorded(json.loads(study(**each).to_json()))}
    assert used == set(WORDS)


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({"resamples": None}, ["not fixed before", "Youden", "1,000 boot"], ["cluster", "Holm"]),
        ({}, ["own construction", f"NumPy {np.__version__}"], ["compared"]),
        ({"cutoff": 0.5}, ["(a ≥ 0.5) was fixed beforehand"], ["optimism"]),
        ({"resamples": 0}, ["not corrected"], ["resamples"]),
        ({"interval": "delong", "confidence_level": 0.9}, ["90%"], ["logit", "own construction"]),
        ({"interval": "bca", "resamples": 60, "seed": 5}, ["(60 resamples, seed 5)"], ["DeLong"]),
        ({"sensitivity": 0.8, "guarantee": True}, ["distribution-free"], ["optimism"]),
        (
            {"sensitivity": 0.6, "guarantee": True, "weight": "w", "weight_kind": "sampling"},
            ["approximate", "effective sample sizes"],
            ["distribution-free"],
        ),
        ({"lower": "backwards", "scores": "backwards"}, ["Lower values"], ["Higher"]),
        ({"cluster": "pair"}, ["60 clusters", "Obuchowski"], ["Lower values"]),
        ({"cluster": "pair", "interval": "percentile"}, ["whole clusters"], ["Obuchowski"]),
        ({"scores": ["a", "b", "c"]}, ["Holm", "same rows", "paired test are given"], ["groups"]),
        ({"fold": "site"}, ["3 cross-validation folds", "out-of-fold"], ["LeDell"]),
        ({"scores": "call"}, ["no cut-off to choose"], ["chosen on", "beforehand", "optimism"]),
        ({"scores": [*"abcdefg"]}, ["Youden", "were Wilson's"], []),
        ({"scores": ["a", "backwards"]}, ["reported for backwards"], ["compared", "backwards ≥"]),
    ],
    ids=str,
)  # fmt: skip
def test_the_paragraph_says_what_was_run_and_no_more(options, said, unsaid):
    text = study(**options).methods()
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []


def test_labels_that_mean_nothing_alone_are_said_with_their_column():
    test = np.where(TABLE[[*TABLE][1]] > 0.5, "陽性", "陰性").tolist()
    table = {"敗血症": np.where(Y, "あり", "なし"), "抗原": ["未測定", *test[1:]]}
    said = rw.analyze(table, truth="敗血症", positive="あり", scores="抗原", lang="ja").methods()
    assert "高値ほど敗血症ありを示すものとした。抗原の順序は陰性 < 陽性とした。" in said
    assert "抗原の欠測 1 例" in said


def test_a_target_that_no_value_meets_gets_no_line_of_rates():
    table = {"y": [1, 0, 1, 0, 0, 1], "s": [2, 2, 1, 0, 0, 1]}
    text = " ".join(rw.analyze(table, truth="y", scores="s", rule_in=0.9).to_text().split())
    assert "No value of s is specific enough" in text
    assert "At each cut-off" not in text
    assert "beyond every score to beyond" not in text


def test_no_interval_or_test_is_claimed_that_could_not_be_made():
    text = rw.analyze({"y": [1, 0, 0], "a": [3, 1, 2], "b": [2, 1, 3]}, truth="y").methods()
    assert "no confidence interval" in text
    assert "DeLong" not in text


def test_many_scores_show_the_predictive_values_that_the_paragraph_describes():
    found = study(scores=[*"abcdefg"], prevalence=0.02)
    assert "Predictive values were computed for a prevalence of 2%" in found.methods()
    assert f"{found['g'].cutoff.ppv.value:.1%}" in found.to_markdown()


def test_delongs_test_stands_on_a_labelled_line_beside_the_default():
    pair = rw.compare(Y, {"perfect": TABLE["perfect"], "a": TABLE["a"]}, method="delong")
    pair = pair.pair("perfect", "a")
    (line,) = re.findall("by DeLong's test.*", study(scores=["a", "perfect"]).to_text())
    assert line.split()[-4:] == [f"{pair.low:.3f}", "to", f"{pair.high:.3f}", "<0.001"]
    assert "by DeLong's test" not in study(scores=["a", "b"], interval="delong").to_text()


def test_a_p_value_at_the_resamples_floor_prints_as_a_bound():
    text = study(scores=["a", "perfect"], interval="bootstrap", resamples=199).to_markdown()
    assert "(p ≤ 0.010)" in text
    assert "≤0.010" in text
