"""A figure whose curves fall into sets: the horizons of a study of follow-up."""

import follow_up_oracles as oracle
import numpy as np
import pytest
import reader

import rocwise as rw
from rocwise.study.present.outputs import as_report

TIME, STATUS, A, B = oracle.cohort(1, 120, competing=False)
TABLE = {"months": TIME, "died": STATUS, "a": A, "b": B}


def followed(table=TABLE, horizon=(3, 8), **options):
    return rw.analyze(table, truth="died", time="months", horizon=horizon, resamples=0, **options)


@pytest.fixture(scope="module")
def report():
    return as_report(followed())


def test_the_reader_chooses_the_horizon_and_keeps_the_score(show, report):
    page = show(report)
    page.click(".legend:visible >> text=/^b$/")
    for horizon in (8, 3):
        page.click(f".sets >> text={horizon} months")
        cases, controls = oracle.class_weights(TIME, STATUS, horizon, np.ones(120))
        auc = oracle.auc(TIME, STATUS, B, horizon, np.ones(120))
        assert f"{auc:.3f}" in page.inner_text(".legend:visible .selected")
        assert page.locator(".roc .linear .curve:visible").count() == 2
        assert reader.text(page, "positive") == f"Event by {horizon} months"
        for shown, *cells in reader.every_stop(page, ("tp", "fn", "fp", "tn"))[:-1]:
            called = float(shown) <= B
            sums = [own[side].sum() for own in (cases, controls) for side in (called, ~called)]
            assert [*map(float, cells)] == pytest.approx(sums, abs=0.051)


def test_no_interval_or_count_takes_weights_for_people(show, report):
    page = show(report)
    lost = np.sum((TIME <= 3) & (STATUS == 0))
    assert "weights, not people" in page.inner_text(".counts")
    assert f"120 rows would divide, had {lost} not been censored" in page.inner_text(".counts")
    assert page.locator("[data-text$=-span]").count() == 0
    assert "Wilson" not in page.inner_text(".explorer")


def test_keys_change_the_horizon_and_costs_follow_it(show, report):
    page, found = show(report), rw.survival_roc(TIME, STATUS, A, horizons=8).curve()
    page.click(".legend:visible >> text=/^a$/")
    page.fill("[name=miss]", "0.3")
    page.press("[name=set]:checked", "ArrowRight")
    assert float(page.input_value("[name=prevalence]")) == round(100 * found.prevalence, 2)
    assert float(reader.threshold(page)) == found.best("cost", miss_cost=0.3).threshold


def test_many_horizons_and_scores_fit_a_phone_and_the_limits(show):
    scores = {f"プロカルシトニン（{day}日目）": np.clip(A + day * B, -1, 1) for day in range(5)}
    study = followed({"months": TIME, "died": STATUS} | scores, range(2, 9), lang="ja")
    report, snippet = as_report(study), study.embed()
    assert (len(report.encode()) < 1_000_000, len(snippet.encode()) < 60_000) == (True, True)
    page = show(report)
    assert (page.locator(".sets label").count(), page.locator(".legend label").count()) == (6, 24)
    assert page.locator("section.cutoff thead:visible").count() == 1  # A wide table stays one.
    page.evaluate("document.querySelectorAll('section').forEach(each => each.remove())")
    assert reader.layout_faults(page, (343, 1400)) == []
    page = show(f"<!doctype html><meta charset=utf-8>{snippet}")
    assert page.frames[1].locator(".sets label").last.inner_text() == "7 か月"
    assert page.frames[1].evaluate("Number(document.querySelector('.figure').style.scale)") > 0.95
