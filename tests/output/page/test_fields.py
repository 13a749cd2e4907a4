"""What a reader types into a figure: a threshold, an FPR, a prevalence and costs."""

import numpy as np
import polars as pl
import pytest
import reader
from oracles import EXAMPLE, read_csv

import rocwise as rw
from rocwise.study.present.outputs import as_report


@pytest.fixture(scope="module")
def report(study):
    return as_report(study)


def enter(page, name, typed):
    page.fill(f"[name={name}]", typed)
    page.press(f"[name={name}]", "Enter")


def problem(page, name):
    """What the page says is wrong with a field, which it marks just then."""
    said = page.inner_text(f"#bad-{name}")
    assert page.is_visible(f"[name={name}][aria-invalid=true]") == bool(said)
    assert page.is_visible(f"#bad-{name}") == bool(said)
    return said


def best_within(ill, scores, share):
    """TP and FP at the most sensitive threshold whose FPR is at most `share`, from the rows."""
    negatives = np.sort(scores[~ill])[::-1]
    caught = scores[ill][scores[ill] > negatives[int(share * len(negatives) + 1e-6)]]
    return len(caught), int((negatives >= caught.min()).sum())


@pytest.fixture(scope="module")
def rare():
    rng = np.random.default_rng(0)
    ill = rng.random(300_000) < 0.002
    table = {"ill": ill, "s": rng.normal(size=len(ill)) + 3 * ill, "id": np.arange(len(ill)) // 5}
    study = rw.analyze(table, truth="ill", scores="s", cluster="id", resamples=0)
    return ill, table["s"], as_report(study)


def test_a_typed_fpr_finds_the_tpr_there(show_in_each, rare):
    ill, scores, report = rare
    page = show_in_each(report)
    for percent in (0, 0.003, 0.01, 0.1, 0.5, 5):
        enter(page, "fpr", f"{percent}%" if percent > 1 else str(percent))
        tp, fp = best_within(ill, scores, percent / 100)
        assert reader.counts(page)[::2] == (tp, fp)
        shown = float(page.input_value("[name=fpr]"))
        assert shown == pytest.approx(100 * fp / (~ill).sum(), rel=0.005, abs=5e-5)
        assert float(reader.text(page, "specificity")[:-1]) == pytest.approx(100 - shown, abs=1e-9)


@pytest.mark.parametrize("sign", [1, -1])
def test_any_fpr_is_exact_on_a_short_curve(show, sign):
    table = read_csv(EXAMPLE)
    ill, scores = table["diagnosis"] == "malignant", table["texture"]
    curve = rw.roc(ill, sign * scores, direction="higher" if sign > 0 else "lower")
    frame = show(curve.embed()).frames[1]
    for percent in (1.7, 3.14, 50, 99):
        enter(frame, "fpr", str(percent))
        assert reader.counts(frame)[::2] == best_within(ill, scores, percent / 100)
        assert frame.input_value("[name=fpr]") == f"{100 * reader.counts(frame)[2] / 357:.1f}"


@pytest.mark.parametrize("is_snippet", [False, True])
def test_the_log_axis_places_and_drags_by_decade(show, rare, is_snippet):
    ill, scores, report = rare
    window = show(rw.roc(ill, scores).embed() if is_snippet else report)
    page = window.frames[-1]
    page.check("[name=log]")
    tick = page.locator(".log .xs b:text-is('10⁻³')").bounding_box()
    enter(page, "fpr", "0.1")
    dot = page.locator(".roc .dot").bounding_box()
    x, y = dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2
    assert x == pytest.approx(tick["x"], abs=3)
    is_on_curve = """() => {
      const { x, y, width, height } = document.querySelector(".roc .dot").getBoundingClientRect();
      const path = document.querySelector(".log .curve");
      path.style.cssText = "vector-effect:none;stroke-width:12";
      const centre = new DOMPoint(x + width / 2, y + height / 2);
      return path.isPointInStroke(centre.matrixTransform(path.getScreenCTM().inverse()));
    }"""
    assert page.evaluate(is_on_curve)
    page.click("[name=reset]")
    window.mouse.click(x, y)
    assert float(page.input_value("[name=fpr]")) == pytest.approx(0.1, rel=0.1)


def test_a_bad_entry_is_marked_with_its_range_and_moves_nothing(show_in_each, report):
    page = show_in_each(report)
    cases = {
        "threshold": (("0,5", "abc", "0x10", "1.2.3"), "from 6.981 to 28.11"),
        "fpr": (("101", "-1", "0,5", ""), "from 0 to 100"),
        "prevalence": (("0", "0,5", ""), "above 0 and below 100"),
        "miss": (("-1", "1,5"), "above 0"),
    }
    for name, (entries, its_range) in cases.items():
        for typed in entries:
            enter(page, name, typed)
            assert its_range in problem(page, name)
            assert page.input_value(f"[name={name}]") == typed
            assert reader.counts(page) == (161, 51, 11, 346)
    assert reader.layout_faults(page, [343]) == []
    for name in cases:
        enter(page, name, "20")
        assert problem(page, name) == ""


def test_a_prevalence_of_150_does_not_leave_the_cutoff_for_15(show, report):
    page = show(report)
    page.focus("[name=prevalence]")
    page.keyboard.press("Control+a")
    page.keyboard.type("15")
    assert reader.threshold(page) != "15.05"
    page.keyboard.type("0")
    assert reader.threshold(page) == "15.05"
    assert "below 100" in problem(page, "prevalence")
    assert "own prevalence, 37.26%" in reader.text(page, "basis")


@pytest.mark.parametrize("lower", [(), "s"], ids=["higher", "lower"])
def test_a_threshold_beyond_a_detection_limit_is_refused_as_the_command_does(show, lower):
    table = {"y": [0, 1, 1, 0, 1, 0], "s": ["<0.05", "<0.05", "0.3", "0.4", "2", ">100"]}
    page = show(as_report(rw.analyze(table, truth="y", scores="s", lower=lower)))
    for typed in ("0.03", "0.05", "-1", "100", "101", "<0.05", ">100"):
        reader.type_threshold(page, typed)
        try:
            point = rw.analyze(table, truth="y", scores="s", lower=lower, cutoff=typed)
            point = point.scores[0].cutoff
        except rw.InputError:
            assert "could lie on either side" in problem(page, "threshold")
        else:
            assert problem(page, "threshold") == ""
            assert reader.counts(page) == (point.tp, point.fn, point.fp, point.tn)
    assert reader.text(page, "sign") == ("is anything, even" if lower else "is")


def test_a_grade_is_typed_as_it_is_spelt(show):
    grades = ["−", "1+; faint", "2+"]
    table = pl.DataFrame(
        {"y": [0, 0, 1, 0, 1, 1], "s": pl.Series(grades * 2, dtype=pl.Enum(grades))}
    )
    page = show(as_report(rw.analyze(table, truth="y", scores="s")))
    for grade, called in zip(grades, (6, 4, 2), strict=True):
        reader.type_threshold(page, grade)
        assert sum(reader.counts(page)[::2]) == called
    reader.type_threshold(page, "3+")
    assert "grades, from − to 2+" in problem(page, "threshold")


def assert_predictive_values(view, prevalence):
    tp, fn, fp, tn = reader.counts(view)
    ill, well = prevalence / (tp + fn), (1 - prevalence) / (fp + tn)
    expected = {"ppv": tp * ill / (tp * ill + fp * well), "npv": tn * well / (tn * well + fn * ill)}
    for rate, share in expected.items():
        shown = reader.text(view, rate)[:-1]
        assert shown == f"{100 * share:.{len(shown.partition('.')[2])}f}"
        assert 0 < float(shown) < 100
    assert f"prevalence of {100 * prevalence:g}%" in reader.text(view, "basis")


def test_predictive_values_follow_the_prevalence(show_in_each):
    options = {"truth": "diagnosis", "positive": "malignant", "scores": "texture", "resamples": 0}
    study = rw.analyze(EXAMPLE, prevalence=0.02, **options)
    snippet = show_in_each(study.embed()).frames[1]
    assert_predictive_values(snippet, 0.02)
    page = show_in_each(as_report(study))
    assert_predictive_values(page, 0.02)
    for percent in (0.001, 30, 99.9, 2):
        enter(page, "prevalence", str(percent))
        page.click("[name=reset]")
        assert_predictive_values(page, percent / 100)
        assert reader.text(page, "ppv-span") == ""


def test_costs_survive_a_change_of_score(show_in_each, report, study):
    page = show_in_each(report)
    enter(page, "prevalence", "5")
    enter(page, "miss", "60")
    for number in (1, 2, 0):
        page.click(f".legend [data-series='{number}']")
        score = study.scores[number]
        best = score.curve.best("cost", prevalence=0.05, miss_cost=60)
        assert reader.counts(page) == (best.tp, best.fn, best.fp, best.tn)
        assert best.tp != score.cutoff.tp
        assert_predictive_values(page, 0.05)
