"""The report, used as a reader uses it."""

import numpy as np
import pytest
import reader
from oracles import EXAMPLE, counts_at, read_csv

import rocwise as rw
from rocwise.study.present.outputs import as_report

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def report(study):
    return as_report(study)


def position(page, plot, x, y):
    """The pixel at shares of a plot's two axes."""
    page.locator(plot).scroll_into_view_if_needed()
    box = page.locator(plot).bounding_box()
    return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]


def marked(page, plot, marker):
    """Where a marker lies, as shares of its plot's two axes."""
    box, mark = page.locator(plot).bounding_box(), page.locator(f"{plot} {marker}").bounding_box()
    x, y = mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2
    return (x - box["x"]) / box["width"], 1 - (y - box["y"]) / box["height"]


def test_every_threshold_of_every_score_shows_the_counts_of_the_rows(show, report):
    page, table = show(report), read_csv(EXAMPLE)
    ill = table["diagnosis"] == "malignant"
    for name in ("radius", "texture", "concavity"):
        page.click(f".legend >> text={name}")
        *stops, origin = reader.every_stop(page, ("tp", "fn", "fp", "tn", "tpr", "npv"))
        assert [float(stop[0]) for stop in stops] == sorted(set(table[name]))
        assert origin[:5] == ["", "0", "212", "0", "357"]
        for shown, *cells, sensitivity, npv in stops:
            called = table[name] >= float(shown)
            tp, fn, fp, tn = (int(sum(a & b)) for a in (ill, ~ill) for b in (called, ~called))
            assert list(map(int, cells)) == [tp, fn, fp, tn]
            assert float(sensitivity[:-1]) == pytest.approx(100 * tp / 212, abs=0.051)
            assert (
                npv == "–" if fn + tn == 0 else abs(float(npv[:-1]) - 100 * tn / (fn + tn)) < 0.06
            )


def test_it_opens_at_the_reported_cutoff_with_the_tables_own_figures(show, report):
    page = show(report)
    assert "0.938" in page.text_content(".lead")
    assert (reader.threshold(page), reader.counts(page)) == ("15.05", (161, 51, 11, 346))
    assert reader.text(page, "tpr-span") == "69.8–81.2%"
    assert "69.8% to 81.2%" in page.text_content("section.accuracy")
    assert "--score radius" in page.text_content("section.command")
    assert rw.__version__ in page.text_content("footer")


@pytest.mark.parametrize("plot", [".roc .plot", ".histogram", ".rates", ".recall .plot"])
def test_dragging_on_one_plot_moves_all_of_them(show, report, study, plot):
    page = show(report)
    page.mouse.move(*position(page, plot, 0.6, 0.5))
    page.mouse.down()
    first = reader.threshold(page)
    page.mouse.move(*position(page, plot, 0.3, 0.9), steps=3)
    page.mouse.up()
    shown = reader.threshold(page)
    page.mouse.move(*position(page, plot, 0.9, 0.9))
    assert reader.threshold(page) == shown not in (first, "15.05")
    curve = study.scores[0].curve
    assert reader.counts(page) == reader.library_counts(curve, shown)
    point, close = curve.at(float(shown)), {"abs": 0.012}
    assert marked(page, ".roc .plot", ".dot") == pytest.approx((point.fpr, point.tpr), **close)
    assert marked(page, ".recall .plot", ".dot") == pytest.approx(
        (point.tpr, point.ppv.value), **close
    )
    cut = marked(page, ".histogram", ".cut")[0]
    assert marked(page, ".rates", ".dot.positive") == pytest.approx((cut, point.tpr), **close)
    assert marked(page, ".rates", ".dot.negative") == pytest.approx((cut, point.fpr), **close)
    ten, twenty = (marked(page, ".histogram", f".selected b:text-is('{n}')")[0] for n in (10, 20))
    assert 10 + 10 * (cut - ten) / (twenty - ten) == pytest.approx(float(shown), abs=0.1)


def test_keys_typing_and_reset(show_in_each, report, study):
    page, scores = show_in_each(report), sorted(set(read_csv(EXAMPLE)["radius"]))
    page.press("[name=stop]", "ArrowRight")
    assert float(reader.threshold(page)) == scores[scores.index(15.05) + 1]
    page.press("[name=stop]", "Home")
    assert reader.counts(page) == (212, 0, 357, 0)
    for typed, value in {"12.001": 12.001, " １７．５ ": 17.5, "-inf": -np.inf, "1e9": 1e9}.items():
        reader.type_threshold(page, typed)
        assert reader.counts(page) == reader.library_counts(study.scores[0].curve, str(value))
    page.click("[name=reset]")
    assert reader.threshold(page) == "15.05"


def test_a_finger_moves_the_threshold_and_nothing_overflows_a_phone(show, report):
    page = show(report, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    reader.swipe(page, position(page, ".histogram", 0.8, 0.5))
    assert float(reader.threshold(page)) > 20
    reader.swipe(page, *(position(page, ".histogram", x, 0.5) for x in (0.8, 0.5, 0.2)))
    assert float(reader.threshold(page)) < 12


@pytest.mark.parametrize("plot", [".roc .plot", ".histogram", ".rates", ".recall .plot"])
@pytest.mark.parametrize("on_marker", [False, True])
def test_a_swipe_over_a_plot_scrolls_the_page_and_moves_nothing(show, report, plot, on_marker):
    page = show(report, **PHONE)
    page.locator(plot).evaluate("plot => plot.scrollIntoView({ block: 'center' })")
    start = marked(page, plot, ":is(.cut, .dot) >> nth=-1") if on_marker else (0.7, 0.2)
    (x, y), before = position(page, plot, *start), page.evaluate("scrollY")
    reader.swipe(page, *((x + step, y - 6 * step) for step in range(13)))
    page.wait_for_function(f"() => scrollY > {before + 20}")
    assert reader.threshold(page) == "15.05"


def test_prevalence_and_costs_give_the_librarys_best_cutoff(show):
    rng = np.random.default_rng(0)
    ill = rng.random(30_000) < 0.3
    table = {"ill": ill, "high": rng.normal(size=len(ill)) + ill}
    table["low"] = np.round(rng.normal(size=len(ill)) - ill, 1)
    study = rw.analyze(table, truth="ill", scores=["high", "low"], lower="low", resamples=0)
    page = show(as_report(study))
    for score in study.scores:
        page.click(f".legend >> text={score.name}")
        for percent, miss in ((0.01, 1), (5, 7.5), (50, 1), (99, 7.5)):
            for name, value in (("prevalence", percent), ("alarm", 2), ("miss", miss)):
                page.fill(f"[name={name}]", str(value))
            costs = {"prevalence": percent / 100, "miss_cost": miss, "false_alarm_cost": 2}
            best = score.curve.best("cost", **costs)
            assert reader.counts(page) == (best.tp, best.fn, best.fp, best.tn)
    before = reader.counts(page)
    page.fill("[name=prevalence]", "100")
    assert page.is_disabled("[name=best]")
    assert reader.counts(page) == before


def test_tied_costs_choose_the_more_sensitive_cutoff(show):
    table = {"y": [1, 1, 0, 1, 0, 0], "s": [6, 5, 4, 3, 2, 1]}
    page = show(as_report(rw.analyze(table, truth="y", cutoff=6)))
    page.click("[name=best]")
    assert reader.threshold(page) == "3"


def test_thresholds_type_back_beyond_what_javascript_can_count(show):
    labels, scores = [0, 1, 0, 1, 1], [2**60 + step for step in range(5)]
    weights = [2**55 + 1, 3, 5, 2**54 + 7, 1]
    table = {"y": labels, "s": scores, "w": weights}
    study = rw.analyze(table, truth="y", weight="w", weight_kind="frequency", resamples=0)
    page = show(as_report(study))
    for score in scores:
        reader.type_threshold(page, str(score))
        assert reader.threshold(page) == str(score)
        assert reader.counts(page)[::2] == counts_at(labels, scores, score, weights)


@pytest.mark.parametrize("lower", [(), "s"], ids=["higher", "lower"])
def test_a_score_can_be_typed_though_its_threshold_is_shown_otherwise(show, lower):
    scores = [1 / 7, 0.3, 1 / 3, 2 / 3, 0.9]
    study = rw.analyze({"y": [0, 1, 0, 1, 1], "s": scores}, truth="y", lower=lower, cutoff=0.25)
    page = show(as_report(study))
    assert reader.threshold(page) == "0.25"
    for typed in map(str, [*scores, 0, 0.29, 0.33333, 0.333334, 1]):
        reader.type_threshold(page, typed)
        curve, shown = study.scores[0].curve, reader.threshold(page)
        assert reader.counts(page) == reader.library_counts(curve, typed)
        assert reader.counts(page) == reader.library_counts(curve, shown)
        assert len(shown) <= 6


def test_each_class_of_a_multiclass_study_has_its_own_figure(show):
    rng = np.random.default_rng(1)
    truth = rng.choice(["cat", "dog", "eel"], 90, p=[0.5, 0.3, 0.2])
    table = {name: rng.random(90) + (truth == name) / 2 for name in ("cat", "dog", "eel")}
    study = rw.analyze({"kind": truth, **table}, truth="kind", multiclass=True, resamples=0)
    page = show(as_report(study))
    for name, scores in table.items():
        page.click(f".legend >> text={name}")
        assert (reader.text(page, "positive"), reader.text(page, "negative")) == (
            name,
            "other classes",
        )
        prevalence = float(page.input_value("[name=prevalence]"))
        assert prevalence == pytest.approx(100 * np.mean(truth == name), abs=0.01)
        cut = float(reader.threshold(page))
        assert reader.counts(page)[::2] == counts_at(truth == name, scores, cut)


def test_names_from_the_data_stay_text(show):
    bad = reader.HOSTILE
    table = {bad + "y": [bad, "no"] * 4, bad: [3, 1, 4, 1, 5, 9, 2, 6], "g": [bad] * 4 + ["b"] * 4}
    study = rw.analyze(table, truth=bad + "y", scores=[bad], positive=bad, by="g")
    page = show(as_report(study))
    assert page.locator("img").count() == 0
    assert page.text_content(".legend span").startswith("</script><img src=x onerror=alert(1)>")
    assert reader.text(page, "score") == reader.text(page, "positive") == f"{bad[:39]}…{bad[-20:]}"
    assert bad in page.text_content(".lead")
    assert bad in page.text_content("section.groups")


def test_a_copied_table_is_plain_and_holds_no_formula(show):
    table = {"y": [1, 0, 1, 0], "=1+1": [4, 3, 2, 1], "b": [4, 1, 3, 2]}
    page = show(as_report(rw.analyze(table, truth="y")), color_scheme="dark")
    page.evaluate("""addEventListener("copy", ({ clipboardData }) => {
      window.copied = ["text/html", "text/plain"].map(kind => clipboardData.getData(kind));
    })""")
    page.click("section.answer .copy")
    html, plain = page.evaluate("copied")
    assert html.startswith("<table")
    assert ("forest" in html, "color" in html, "mso-number-format" in html) == (False, False, True)
    assert [line.split("\t")[:2] for line in plain.split("\n")] == [
        ["Score", "AUC"], ["'=1+1", "0.750"], ["b", "1.000"],
    ]  # fmt: skip
    page.click("section.cutoff .copy >> nth=0")
    assert all("Cut-off for =1+1: ≥ 2" in kind for kind in page.evaluate("copied"))


def test_the_main_table_has_a_line_a_score_and_a_strict_rule_keeps_its_sign(show):
    table = {"y": [1, 0, 1, 0] * 9, "a": [4, 3, 2, 1] * 9, "b": [4, 1, 3, 2] * 9}
    page = show(as_report(rw.analyze(table, truth="y", cutoff=">2.0")))
    page.set_viewport_size({"width": 1280, "height": 900})
    assert page.is_visible("section.accuracy thead")
    assert (reader.threshold(page), reader.text(page, "sign")) == ("2.0", ">")


def test_dark_on_screen_and_light_on_paper_in_japanese(show, study):
    page = show(as_report(study, lang="ja"), color_scheme="dark")
    assert page.get_attribute("html", "lang") == "ja"
    assert "特異度" in page.text_content(".counts")

    def ink():
        return int(page.evaluate("getComputedStyle(document.body).color")[4:].split(",")[0])

    assert ink() > 200
    page.emulate_media(media="print")
    assert ink() < 50
    assert page.is_visible(".roc .dot")
    assert not page.is_visible("[name=stop]")


def test_a_viewer_that_runs_no_script_shows_a_still_image_and_the_tables(show, report):
    page = show(report, java_script_enabled=False)
    assert page.is_visible("noscript img")
    assert page.is_visible("section.answer table")
    assert not page.is_visible(".figure")
