"""Nothing overflows, is clipped or overlaps: at any score, stop or width, in either language."""

from functools import cache

import numpy as np
import pytest
import reader
from markdown_it import MarkdownIt

import rocwise as rw
from rocwise.study.present.outputs import as_report

BLOG = "<!doctype html><meta charset=utf-8><body style='margin:0'>"
DAYS = [f"プロカルシトニン（{day}日目）" for day in range(8)]
LONG = ["W" * 56, "gradient_boosting_" * 11 + "final_v2"]
MODELS = ["logistic", "random_forest", "xgboost", "lightgbm", "neural_net"]


@cache
def unrounded(*names, rows=2000, classes=("ill", "well"), **options):
    rng = np.random.default_rng(0)
    ill = rng.random(rows) < 0.3
    table = {name: 1 / (1 + np.exp(rng.normal(size=rows) - 1.5 * ill)) for name in names}
    table["y"] = np.where(ill, *classes)
    return rw.analyze(table, truth="y", positive=classes[0], resamples=0, **options)


def assert_numbers_in_view(page):
    """No table scrolls, and no frame has had to shrink by much."""
    scrolls = "[...document.querySelectorAll('.scroll')].some(e => e.scrollWidth > e.clientWidth)"
    assert not page.evaluate(scrolls)
    for frame in page.frames[1:]:
        assert frame.evaluate("Number(document.querySelector('.figure').style.scale)") > 0.95


def assert_fits(page, widths):
    for width in widths:
        assert reader.layout_faults(page, [width]) == []
        assert_numbers_in_view(page)


def test_a_report_with_long_names(show_in_each):
    classes = (
        "acute_myocardial_infarction_within_thirty_days",
        "いずれの転帰も認められなかった症例",
    )
    page = show_in_each(as_report(unrounded(*LONG, rows=300, classes=classes)))
    assert_fits(page, (343, 620, 1060, 1400))
    assert all(name in page.inner_text(".legend") for name in LONG)


def test_a_report_of_eight_scores_in_japanese(show):
    page = show(as_report(unrounded(*DAYS, rows=120, lang="ja", prevalence=0.02)))
    assert_fits(page, (343, 1400))


@pytest.mark.parametrize(("names", "lang"), [(DAYS[:2], "ja"), (LONG, "en")])
def test_a_printed_report(show, names, lang):
    page = show(as_report(unrounded(*names, rows=300, lang=lang)))
    page.emulate_media(media="print")
    assert_fits(page, [680])  # A4, less its margins
    assert page.locator("section.cutoff caption:visible", has_text=names[1]).count() == 1


def test_millions_of_rows_and_scores_of_many_digits(show):
    levels = np.arange(40)
    table = {"y": levels % 2, "w": np.where(levels % 2, levels**2, 9 * (41 - levels) ** 3)}
    table |= {"crowded": 0.5 + levels * 1e-13, "stamp": 2**62 + levels}
    study = rw.analyze(table, truth="y", weight="w", weight_kind="frequency", resamples=0)
    page = show(as_report(study))
    page.check("[name=log]")
    assert_fits(page, (343, 620, 1060))
    assert_fits(show(BLOG + study.embed()), (343, 620))


def test_small_weights_and_a_nearly_perfect_score(show):
    levels = np.arange(40)
    table = {"y": levels >= 20, "s": levels, "w": np.where(levels % 19, 1, 1.234e-4)}
    study = rw.analyze(
        table, truth="y", scores="s", weight="w", weight_kind="sampling", resamples=0
    )
    assert_fits(show(BLOG + study.embed()), (343, 620))


@pytest.mark.parametrize(("names", "lang"), [(MODELS, "en"), (DAYS, "ja")])
def test_a_snippet_holds_every_score_under_its_whole_name(show_in_each, names, lang):
    snippet = unrounded(*names).embed(lang)
    assert len(snippet) < 60_000
    page = show_in_each(BLOG + snippet)
    assert_fits(page, (343, 620))
    legend = page.frames[1].inner_text(".legend")
    assert legend.count("AUC") == len(names)
    assert all(name in legend for name in names)


def test_a_snippet_with_long_names_and_advice(show):
    page = show(BLOG + unrounded(*LONG, rows=300, lower=LONG[0]).embed())
    assert_fits(page, (343, 599, 620, 1400))
    assert page.frames[1].is_visible(".advice")


def test_a_frame_too_small_for_its_text_shrinks_it(show_in_each):
    page = show_in_each(BLOG + unrounded("s", rows=40).embed())
    page.evaluate("document.images[0].style.height = '380px'")
    assert reader.layout_faults(page, [760]) == []


def test_a_notebook_as_markdown(show):
    study = unrounded(*MODELS, LONG[0], "radius", rows=60)
    page = show(BLOG + MarkdownIt().render(f"# Post\n\n{study._repr_html_()}\n"))
    assert_fits(page, (343, 620, 1400))


def test_a_notebook_stays_light_on_a_dark_system(show, study):
    frame = show(BLOG + study._repr_html_(), color_scheme="dark").frames[1]
    paper = frame.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    assert paper == "rgb(255, 255, 255)"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_a_contrast_of_four_and_a_half(show, scheme):
    page = show(
        as_report(unrounded(*DAYS, rows=120, lang="ja", prevalence=0.02)), color_scheme=scheme
    )
    for name in DAYS:
        page.click(f".legend >> text={name}")
        page.click("[name=best]")
        reader.type_threshold(page, "?")
        assert page.evaluate(reader.FAINT_TEXT) == []
    page.evaluate("document.querySelector('h1').style.color = '#747474'")
    assert len(page.evaluate(reader.FAINT_TEXT)) == 1
