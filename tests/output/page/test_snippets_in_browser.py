"""A snippet is still live after what blogs and notebooks do to it."""

import json
import shutil
import subprocess

import pytest
import reader
from markdown_it import MarkdownIt

import rocwise as rw


def discount(text):
    if shutil.which("markdown") is None:
        pytest.skip("Discount's markdown command is not on PATH")
    return subprocess.run(
        ["markdown"], input=text, capture_output=True, text=True, check=True
    ).stdout


def inner_html(text):
    quoted = json.dumps(text).replace("<", "\\u003c")
    return f"<p id=post></p><script>post.innerHTML = {quoted}</script>"


CONVERTERS = {
    "CommonMark": MarkdownIt().render,
    "CommonMark with breaks and smart quotes": MarkdownIt(
        "js-default", {"html": True, "breaks": True, "typographer": True}
    ).render,
    "Discount": discount,
    "innerHTML": inner_html,
}


@pytest.mark.parametrize("converter", CONVERTERS)
def test_several_snippets_work_on_one_page_after_a_converter(show, study, converter):
    curve = study.scores[1].curve
    snippets = [
        study.embed("ja"),
        curve.embed(name=reader.HOSTILE),
        rw.explain(lesson="ties").embed(),
    ]
    # The second stands in a paragraph, where a converter looks for markup.
    post = "# A *post*\n\n{}\n\nSome _text_ {} more `text`\n\n{}\n\nThe end.\n".format(*snippets)
    page = show(CONVERTERS[converter](post))
    whole, single, lesson = page.frames[1:]
    reader.type_threshold(single, "25")
    assert reader.counts(single) == reader.library_counts(curve, "25")
    assert reader.text(single, "score") == f"{reader.HOSTILE[:39]}…{reader.HOSTILE[-20:]}"
    assert reader.counts(whole) == (161, 51, 11, 346)
    assert "感度" in whole.text_content(".counts")
    lesson.click("[name=next]")
    assert reader.counts(lesson) == (1, 3, 0, 3)
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [760] * 3
    assert page.inner_text("body").strip().endswith("The end.")


@pytest.mark.parametrize("width", [340, 599, 1200])
def test_a_snippet_fills_its_frame_without_scrolling(show, study, width):
    long_lesson = rw.explain(study.scores[0].curve.fpr[1:] > 0.2, study.scores[0].curve.thresholds)
    post = long_lesson.embed() + rw.explain(lesson="reversed", lang="ja").embed()
    page = show(f"<body style='margin:0'>{post}", viewport={"width": width, "height": 900})
    for frame in page.frames[1:]:
        spare = frame.evaluate("""[innerWidth - document.documentElement.scrollWidth,
          innerHeight - document.body.getBoundingClientRect().height]""")
        assert spare[0] == 0
        assert spare[1] >= 0
    for image, cover in zip(*(page.locator(tag).all() for tag in ("img", "iframe")), strict=True):
        assert image.bounding_box() == cover.bounding_box()


def test_a_notebook_becomes_a_post_with_live_figures(show, study):
    import nbformat.v4 as notebooks
    from nbconvert import MarkdownExporter

    table = {"y": [1, 0, 1, 0], reader.HOSTILE: [4, 3, 2, 1]}
    results = [
        study,
        study.scores[0].curve,
        rw.explain(lesson="one-swap"),
        rw.analyze(table, truth="y"),
    ]
    cells = [
        notebooks.new_code_cell("result", outputs=[notebooks.new_output("execute_result", shown)])
        for shown in (
            {"text/html": each._repr_html_(), "text/plain": repr(each)} for each in results
        )
    ]
    post, _ = MarkdownExporter().from_notebook_node(notebooks.new_notebook(cells=cells))
    page = show("<meta charset=utf-8>" + MarkdownIt().render(post))
    report, curve, lesson, _ = page.frames[1:]
    for frame in (report, curve):
        reader.type_threshold(frame, "12")
        assert reader.counts(frame) == reader.library_counts(study.scores[0].curve, "12")
    report.fill("[name=miss]", "20")
    assert reader.counts(report)[0] == study.scores[0].curve.best("cost", miss_cost=20).tp
    lesson.press("[name=stop]", "End")
    assert "11 of 12" in reader.text(lesson, "area")
    assert reader.HOSTILE in page.inner_text("body")
    assert page.locator("img").count() == 4


def test_the_player_steps_plays_and_stops(show):
    page = show(rw.explain(lesson="one-swap").to_html())
    assert [stop[1:] for stop in reader.every_stop(page, ("tpr", "fpr"))] == [
        [f"{tp}/4", f"{fp}/3"] for tp, fp in zip("01233444", "00001123", strict=True)
    ]
    page.click("[name=back]")
    assert page.locator(".rows .called").count() == 6
    assert reader.text(page, "area") == "Area so far: 7 of 12 pairs"
    reader.stop_clock(page)
    page.click("[name=next]")
    page.click("[name=play]")
    assert reader.counts(page) == (0, 4, 0, 3)
    page.clock.run_for(3000)
    page.click("[name=play]")
    paused = reader.counts(page)
    page.clock.run_for(5000)
    assert reader.counts(page) == paused == (2, 2, 0, 3)
    page.click("[name=play]")
    page.clock.run_for(20_000)
    assert reader.text(page, "area") == "AUC = 11 of 12 pairs = 0.917"
    assert page.inner_text("[name=play]") == "Play"


def test_labels_in_an_explanation_stay_text(show):
    page = show(rw.explain([reader.HOSTILE, "b"], [1, 0], pos_label=reader.HOSTILE).to_html())
    assert page.locator("img").count() == 0
    assert "</script><img" in reader.text(page, "positive")
    assert reader.HOSTILE in page.text_content("section.sort")
