"""The player shows Python's answer for any order of the rows, and fits any screen."""

import itertools
import re
from fractions import Fraction

import numpy as np
import pytest
import reader
from oracles import all_pairs_auc, counts_at, pair_score

import rocwise as rw
from rocwise.explanation import Course, explain_curve

SCORES = [0.98, 0.9, 0.8, 0.7, 0.3, 0.2, 0.1]
TIED = [0.9, 0.7, 0.7, 0.7, 0.4, 0.4, 0.1]
SHOWN = ("tp", "fn", "fp", "tn", "tpr", "fpr", "area", "story", "threshold")
PHONE = {"width": 375, "height": 700}

# Bring the rows into each order by the keys alone, and read the whole figure there.
_EVERY_ORDER = """([orders, names]) => orders.map(order => {
  const all = selector => [...document.querySelectorAll(selector)];
  const [rows, [slider]] = [all(".rows button"), all("[name=stop]")];
  order.forEach((wanted, place) => {
    let at = rows.findIndex((row, i) => i >= place && row.matches(".positive") == wanted);
    while (at > place) rows[at--].dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
  });
  const texts = selector => all(selector).map(each => each.textContent);
  const steps = Array.from({ length: Number(slider.max) + 1 }, (_, stop) => {
    slider.value = stop;
    slider.dispatchEvent(new Event("input"));
    const { style } = all(".figure")[0];
    const dot = ["--x", "--y"].map(name => Number(style.getPropertyValue(name)));
    return { dot, ...Object.fromEntries(names.map(n => [n, texts(`[data-text=${n}]`)[0]])) };
  });
  const paths = [".curve", ".won path"].map(each => all(each)[0].getAttribute("d"));
  return { steps, paths, marks: texts(".marks b"), auc: texts("[data-text=auc]")[0],
    positives: texts(".scores.positive b"), negatives: texts(".scores.negative b") };
})"""


def order(view):
    script = (
        "() => [...document.querySelectorAll('.rows button')].map(e => +e.matches('.positive'))"
    )
    return "".join(map(str, view.evaluate(script)))


def centre(view, place):
    script = """at => {
      const row = document.querySelectorAll(".rows button")[at];
      const { x, y, width, height } = row.getBoundingClientRect();
      return [Math.round(x + width / 2), Math.round(y + height / 2)];
    }"""
    return tuple(view.evaluate(script, place))


def row(place):
    return f".rows button:nth-child({place + 1})"


def told_by_python(labels, scores, **options):
    """Each step's heading and story, from the text of an explanation of those rows."""
    sections = rw.explain(labels, scores, **options).document().sections
    return [table.caption for each in sections if each.key == "matrices" for table in each.blocks]


@pytest.mark.parametrize(
    ("scores", "options"),
    [
        (SCORES, {}),
        (TIED, {}),
        (TIED, {"inclusive": False}),
        (TIED, {"thresholds": [1, 0.8, 0.5, 0.45]}),
        ([-score for score in SCORES], {"direction": "lower", "max_steps": 4}),
    ],
)
def test_every_order_of_seven_rows_gives_python_s_answer(show, scores, options):
    sign = -1 if "direction" in options else 1
    signed = [sign * score for score in scores]
    for m in range(1, 7) if not options and scores is SCORES else [4]:
        n = 7 - m
        orders = [each for each in itertools.product((0, 1), repeat=7) if sum(each) == m]
        page = show(rw.explain(orders[0], scores, **options).to_html())
        for labels, seen in zip(orders, page.evaluate(_EVERY_ORDER, [orders, SHOWN]), strict=True):
            auc = all_pairs_auc(labels, signed)
            ups, rights = (
                [s for s, y in zip(signed, labels, strict=True) if y == k] for k in (1, 0)
            )
            worth = {"1": 1, "½": Fraction(1, 2), "0": 0}
            assert [worth[mark] for mark in seen["marks"]] == [
                pair_score(up, right) for up in ups[::-1] for right in rights
            ]
            assert [
                sign * float(each) for each in seen["positives"] + seen["negatives"]
            ] == ups + rights
            assert seen["auc"] == f"{rw.roc_auc(labels, signed):.3f}"
            whole = f"AUC = {float(auc * m * n):g} of {m * n} pairs = {float(auc):.3f}"
            assert seen["steps"][-1]["area"] == whole
            corners = [(0, 0), *(counts_at(labels, signed, s) for s in sorted({*signed})[::-1])]
            drawn = [each for tp, fp in corners for each in (1000 * fp / n, 1000 - 1000 * tp / m)]
            for path in seen["paths"]:
                found = path[1:].removesuffix("V1000").split(",")
                assert list(map(float, found)) == pytest.approx(drawn)
            check_steps(seen["steps"], labels, signed, sign)
            told = [f"{step['threshold']}. {step['story']}" for step in seen["steps"][1:]]
            assert told == told_by_python(labels, scores, **options)


def check_steps(steps, labels, signed, sign):
    m, n = sum(labels), len(labels) - sum(labels)
    for step in steps:
        cut, inclusive = (-np.inf if "every row" in step["threshold"] else np.inf), True
        if rule := re.search(r"score (\S) (\S+)", step["threshold"]):
            cut, inclusive = sign * float(rule[2]), rule[1] in "≥≤"
        tp, fp = counts_at(labels, signed, cut, inclusive=inclusive)
        cells = [*map(str, (tp, m - tp, fp, n - fp)), f"{tp}/{m}", f"{fp}/{n}"]
        assert [step[name] for name in SHOWN[:6]] == cells
        assert step["dot"] == pytest.approx([fp / n, tp / m])
        rows = list(zip(labels, signed, strict=True))
        passed = [s for y, s in rows if not y and (s > cut or (inclusive and s == cut))]
        won = sum(pair_score(s, other) for y, s in rows if y for other in passed)
        assert f" {float(won):g} of {m * n} pairs" in step["area"]


def test_a_row_moves_by_mouse_and_by_keys_and_says_so(show_in_each):
    page = show_in_each(rw.explain(lesson="one-swap").to_html())
    assert page.is_disabled("[name=restore]")
    assert not page.is_visible(".stale")
    drag(page, centre(page, 3), centre(page, 4))
    assert order(page) == "1111000"
    said = "The row now has the score 0.3. AUC = 12 of 12 pairs = 1.000"
    assert page.text_content("[role=status]") == said
    assert page.evaluate("() => document.querySelectorAll('.flipped').length") == 1
    assert page.is_visible(".stale")
    page.press(":focus", "ArrowRight")
    assert "No pair changes" in page.text_content("[role=status]")
    page.press(":focus", "Home")
    page.press(":focus", "ArrowLeft")
    assert (order(page), reader.text(page, "auc")) == ("0111100", "0.667")
    drag(page, centre(page, 1), centre(page, 6))
    assert order(page) == "0111001"
    page.click("[name=restore]")
    assert (order(page), reader.text(page, "auc")) == ("1110100", "0.917")
    assert not page.is_visible(".stale")


def drag(page, start, end):
    if not hasattr(page, "mouse"):
        return page.drag(start, end)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()
    return page.mouse.move(*start)


def test_a_finger_moves_a_row_sideways_and_scrolls_the_page_otherwise(show):
    html = rw.explain(lesson="one-swap").to_html()
    page = show(html, PHONE, has_touch=True, is_mobile=True)
    plot = page.locator(".plot").bounding_box()
    starts = centre(page, 4), (plot["x"] + 60, plot["y"] + 60)
    reader.swipe(page, *np.linspace(centre(page, 3), centre(page, 1), 8))
    assert order(page) == "1011100"
    for x, y in starts:
        # A page goes on scrolling after a swipe, so each has its own.
        page = show(html, PHONE, has_touch=True, is_mobile=True)
        reader.swipe(page, *np.linspace((x, y), (x + 4, y - 60), 8))
        page.wait_for_function("() => scrollY > 0")
        assert (order(page), reader.counts(page)) == ("1110100", (0, 4, 0, 3))


@pytest.mark.parametrize(("motion", "gliding"), [("no-preference", 2), ("reduce", 0)])
def test_rows_glide_unless_the_reader_wants_less_motion(show, motion, gliding):
    page = show(rw.explain(lesson="one-swap").to_html(), reduced_motion=motion)
    move = """row => {
      row.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
      return row.parentElement.getAnimations({ subtree: true }).length;
    }"""
    assert page.locator(row(3)).evaluate(move) == gliding


def test_moving_within_a_tie_changes_no_pair(show):
    page = show(rw.explain(lesson="ties").to_html())
    page.press(row(3), "ArrowLeft")
    assert (order(page), reader.text(page, "auc")) == ("1101100", "0.792")
    assert "No pair changes" in page.text_content("[role=status]")
    assert page.get_attribute(":focus", "aria-label") == "0.7: Negative"


def test_the_ends_disable_their_buttons_and_any_move_pauses_play(show):
    page = show(rw.explain(lesson="one-swap").to_html())
    assert (page.is_disabled("[name=back]"), page.is_disabled("[name=next]")) == (True, False)
    page.press("[name=stop]", "End")
    assert (page.is_disabled("[name=back]"), page.is_disabled("[name=next]")) == (False, True)
    reader.stop_clock(page)
    for control in ("[name=stop]", row(0)):
        page.click("[name=play]")
        page.press(control, "ArrowRight")
        paused = reader.counts(page)
        page.clock.run_for(5000)
        assert (reader.counts(page), page.inner_text("[name=play]")) == (paused, "Play")


def hard_cases(lang):
    rng = np.random.default_rng(0)
    many = rng.random(2000) < 0.3
    names = ("プロカルシトニン（入院時）が高かった患者" * 3, "Procalcitonin_on_admission_" * 3)
    millions = rw.roc(
        [1, 0] * 20, rng.random(40) / 1e7, sample_weight=[987_654] * 40, weight_kind="frequency"
    )
    dozen = [1] * 8 + [0] * 12
    grades = dict(enumerate(["no finding at all; benign", "probably benign", "suspicious"]))
    return {
        "unrounded": rw.explain(many, 1 / (1 + np.exp(-rng.normal(many * 1.5))), lang=lang),
        "crowded": explain_curve(
            rw.roc(dozen, rng.random(20).round(3)), name=names[1], labels=names, lang=lang
        ),
        "twelve by twelve": rw.explain([1, 0] * 12, -rng.random(24) / 100, lang=lang),
        "millions": explain_curve(millions, labels=names, inclusive=False, lang=lang),
        "missed": rw.explain(dozen, np.arange(20) / 7, thresholds=[5.1 + 0.1, 9], lang=lang),
        "grades": explain_curve(rw.roc([1, 0, 1, 0], [2, 1, 1, 0]), spellings=grades, lang=lang),
        "two walks": rw.explain(lesson="sample-size", lang=lang),
    }


def post(html):
    return f"<!doctype html><meta charset=utf-8><body style='margin:0'>{html}"


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_snippets_fit_at_every_step(show, lang):
    snippets = [each.embed() for each in hard_cases(lang).values()]
    assert max(map(len, snippets)) < 60_000
    page = show(post("".join(snippets)))
    assert reader.layout_faults(page, (343, 615, 1400)) == []
    assert page.frames[2].locator(".rows button").count() == 20


def test_the_main_forms_fit_in_each_browser(show_in_each):
    english, japanese = hard_cases("en"), hard_cases("ja")
    notebook = post(english["unrounded"]._repr_html_() + japanese["crowded"].embed())
    for html in (notebook, english["crowded"].to_html(), japanese["millions"].to_html()):
        assert reader.layout_faults(show_in_each(html), (343, 615, 1400)) == []


def test_a_snippet_on_a_phone_shows_its_auc_and_whole_names(show):
    names = ("プロカルシトニン（入院時）が高い", "concave points in the worst of the three images")
    explanation = explain_curve(rw.roc([1, 0, 1], [3, 2, 1]), name="concavity", labels=names)
    frame = show(post(explanation.embed()), PHONE).frames[1]
    assert all(each in frame.inner_text("body") for each in ("AUC 0.500", "concavity", *names))


@pytest.mark.parametrize("width", [375, 760])
def test_a_snippet_s_key_stays_under_its_plot(show, width):
    page = show(post(hard_cases("en")["unrounded"].embed()), {"width": width, "height": 900})
    plot, key = (page.frames[1].locator(each).bounding_box() for each in (".plot", ".view .note"))
    assert 30 < key["y"] - plot["y"] - plot["height"] < 60


def test_without_scripts_the_still_image_shows_through(chromium):
    # Playwright's own switch may reach a sandboxed frame only after its script has run.
    snippet = rw.explain(lesson="ties").embed().replace('sandbox="allow-scripts"', "sandbox")
    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content(post(snippet))
        covered = page.screenshot()
        page.locator("iframe").evaluate("frame => frame.remove()")
        assert covered == page.screenshot()


def test_the_axes_are_rates_and_a_grid_stops_on_the_one_curve(show):
    page = show(rw.explain(lesson="one-swap", thresholds=[5, 10]).to_html())
    assert page.locator(".ticks b").all_inner_texts() == ["0", "0.5", "1"] * 2
    assert page.inner_text(".title.negative") == "Negatives' scores"
    assert page.locator(".guess").count() == 1
    assert page.get_attribute(".curve", "d") + "V1000" == page.get_attribute(".won path", "d")
    assert "None of these thresholds parts the rows" in page.inner_text(".view")


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_course_fits_at_every_setting(show_in_each, lang):
    page = show_in_each(Course(lang).to_html())
    assert reader.layout_faults(page, (343, 615, 1400)) == []
    page.set_viewport_size({"width": 343, "height": 900})
    turn = """() => [...document.querySelectorAll(".dial")].map(dial => {
      const slider = dial.querySelector("input");
      slider.value = slider.max;
      slider.dispatchEvent(new Event("input"));
      return dial.querySelector(".shown h3").textContent;
    })"""
    assert re.findall(r"\d+", " ".join(page.evaluate(turn)))[:2] == ["1", "50"]
    assert reader.layout_faults(page, ()) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_enough_contrast(show, scheme):
    for html in (Course().to_html(), rw.explain(lesson="ties").to_html()):
        assert show(html, color_scheme=scheme).evaluate(reader.FAINT_TEXT) == []
