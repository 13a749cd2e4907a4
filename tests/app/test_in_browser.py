"""Whole jobs in Chromium, against an app that the tests start."""

import json
import re
from pathlib import Path

import docx
import pytest
from oracles import ROOT

EXAMPLES = ROOT / "examples"
SEPSIS = {"PCT (ng/mL)": "higher", "CRP (mg/dL)": "higher", "Alb (g/dL)": "lower"}
CELLS = "outcome\tcrp\n" + "yes\t4\nyes\t2\nno\t3\nno\t1\n" * 5
_COUNTS_CLICKS = (
    "addEventListener('pointerdown', () => sessionStorage.n = +(sessionStorage.n ?? 0) + 1)"
)


@pytest.fixture
def visit(chromium, launched):
    """Open a tab. The test fails if a page complains, as of its policy, or asks another host."""
    contexts, faults, studies = [], [], set()

    def tab(app=launched, **options):
        if options or not contexts:
            size = {"viewport": {"width": 1366, "height": 800}}
            contexts.append(chromium.new_context(**size | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(30_000)
        own = (app.address, "blob:", "data:")
        page.on("console", lambda said: "status of 4" in said.text or faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.on("request", lambda asked: studies.update(re.findall(r"studies/\w+", asked.url)))
        page.add_init_script(_COUNTS_CLICKS)
        page.goto(app.address)
        return page

    yield tab
    for context in contexts:
        context.close()
    for study in studies:
        launched.ask(f"{study}/close", b"")
    assert faults == []


def settled(page):
    page.wait_for_selector("#choices:not([aria-busy], [data-busy], :has(.loading))")
    return page


def confirm(page, **directions):
    for name, direction in directions.items():
        page.click(f"[name='direction:{name}'][value={direction}]")
    return settled(page)


def report(page):
    return settled(page).frame_locator("#report iframe")


def lead(page):
    return report(page).locator(".lead").inner_text()


def type_in(page, selector, text):
    page.fill(selector, text)
    page.press(selector, "Enter")


def downloaded(page, name):
    page.evaluate("document.getElementById('more-files').open = true")
    with page.expect_download() as download:
        page.click(f"button[value='{name}']")
    return Path(download.value.path())


def paste(page, text):
    page.evaluate(
        """(text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        text,
    )
    return settled(page)


def drop(page, **texts):
    page.evaluate(
        """(texts) => {
          const dataTransfer = new DataTransfer();
          for (const [name, text] of Object.entries(texts)) dataTransfer.items.add(new File([text], name));
          dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",  # noqa: E501
        texts,
    )
    return settled(page)


def test_from_the_example_workbook_to_a_word_file(visit, command):
    page = visit(locale="ja-JP")
    page.get_by_role("button", name="敗血症の3つのマーカー").click()
    assert "<0.05" in page.inner_text("#preview")
    confirm(page, **SEPSIS)
    with page.expect_download() as download:
        page.get_by_role("button", name="Wordファイル").click()
    assert int(page.evaluate("sessionStorage.n")) == 5
    assert download.value.suggested_filename == "sepsis_synthetic-paper.docx"

    expected = command(
        EXAMPLES,
        "sepsis_synthetic.xlsx --truth 最終診断 --positive 敗血症 --negative 非敗血症 --lang ja "
        "--score 'PCT (ng/mL)' --score 'CRP (mg/dL)' --score 'Alb (g/dL)' --lower 'Alb (g/dL)'",
    )
    assert json.loads(downloaded(page, "results.json").read_bytes()) == expected
    assert command(EXAMPLES, page.inner_text("#command").removeprefix("rocwise")) == expected
    paper = docx.Document(str(download.value.path()))
    cells = " ".join(cell.text for each in paper.tables for row in each.rows for cell in row.cells)
    shown = report(page).locator("body").inner_text()
    for score in expected["scores"]:
        assert f"{score['auc']['value']:.3f}" in cells
        assert f"{score['auc']['value']:.3f}" in shown
    # The report's own script runs under the policy.
    report(page).locator(".card").get_by_text("Alb (g/dL)").first.click()
    assert "≤" in report(page).locator(".card").inner_text()


def test_follow_up_from_a_chosen_file(visit, command):
    page = visit()
    page.set_input_files("#file", EXAMPLES / "cohort_synthetic.csv")
    page.uncheck("[name=scores][value=risk_1y]")
    confirm(page, age="higher", bnp="higher")
    page.get_by_role("link", name="Fill in “Count events up to”.").click()
    page.keyboard.type("24\n")
    page.get_by_label("Count events up to").nth(1).fill("48")
    # The click itself ends the typing, and the file must be of what was typed.
    assert json.loads(downloaded(page, "results.json").read_bytes()) == command(
        EXAMPLES,
        "cohort_synthetic.csv --truth outcome --positive died --negative alive --score age "
        "--score bnp --competing transplant --time months --horizon 24 --horizon 48",
    )
    page.select_option("[name='file.kind']", "auc-by-time")
    assert downloaded(page, "figure.svg").read_bytes().startswith(b"<?xml")
    page.select_option("[name='file.kind']", "confusion")
    page.click("button[value='figure.png']")
    assert "“Figure”" in page.inner_text("#download-error:not(:empty)")


def test_a_marker_the_wrong_way_round_names_its_control(visit):
    page = confirm(paste(visit(), CELLS.replace("\t2", "\t5")), crp="lower")
    assert lead(page).startswith("Choose “Higher” under crp.")
    assert "1.000" in lead(confirm(page, crp="higher"))


def test_a_choice_that_is_made_before_the_script_runs_counts(visit):
    page, held = visit(), []
    page.route("**/app.js", lambda route: held.append(route), times=1)
    confirm(paste(page, CELLS), crp="higher")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    assert "0.750" in lead(page)


def test_grades_in_words_outlast_a_wrong_header(visit):
    cells = "outcome\tage\tdipstick\n" + "yes\t1\tmuch\nyes\t3\tsome\nno\t2\tsome\nno\t4\tfew\n" * 5
    page = paste(visit(), cells)
    page.get_by_label("age", exact=True).uncheck()
    settled(page).click("#other-columns summary")
    page.get_by_label("dipstick", exact=True).check()
    assert "“Order of grades”" in page.inner_text("#field-order .error")
    assert page.evaluate("document.activeElement.value") == "dipstick"
    page.select_option("#order-0-0", "dipstick")
    for at, grade in enumerate(("few", "some", "much"), 1):
        page.select_option(f"#order-0-{at}", grade)
    assert "0.875" in (answer := lead(confirm(settled(page), dipstick="higher")))
    page.click("#reading summary")
    for row in ("900", "3", "1"):
        type_in(page, "#header_row-0-0", row)
        assert settled(page).locator("#error").count() == (row != "1")
    assert lead(page) == answer


def test_two_dropped_files_are_a_class_each(visit):
    page = drop(visit(), **{"ill.txt": "3.5\n5\n6\n", "well.txt": "1.5\n2\n4\n"})
    page.get_by_label("File of the positive class").select_option(label="ill.txt")
    page.get_by_label("File of the negative class").select_option(label="well.txt")
    page.get_by_label("Higher", exact=True).click()
    assert f"{8 / 9:.3f}" in lead(page)


def test_it_all_works_by_keyboard(visit):
    page = visit()

    def tab_to(selector):
        page.wait_for_selector(selector, state="attached")
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("(own) => document.activeElement.matches(own)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    tab_to("#cells")
    page.keyboard.insert_text(CELLS)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    tab_to("[name='direction:crp']")
    page.keyboard.press("ArrowRight")
    assert "0.750" in lead(page)
    assert page.evaluate("document.activeElement.value") == "higher"
    tab_to("[value='tables.xlsx']")
    with page.expect_download():
        page.keyboard.press("Enter")
    unlabelled = """[...document.querySelectorAll("input:not([type=hidden]), select")]
      .filter((each) => !each.labels.length && !each.ariaLabel).map((each) => each.name)"""
    assert page.evaluate(unlabelled) == []


def test_an_error_reload_back_and_another_tab_lose_nothing(visit):
    page = confirm(paste(visit(), CELLS), crp="higher")
    page.select_option("#rule", "sensitivity")
    type_in(page, "#sensitivity-0-0", "120%")
    assert "“Least sensitivity” is 1.2" in settled(page).inner_text("#field-sensitivity .error")
    assert page.locator("#report iframe").count() == 0
    type_in(page, "#sensitivity-0-0", "90%")
    answer = lead(page)
    assert "≥ 2" in answer

    other = confirm(paste(visit(), CELLS.replace("\t2", "\t5")), crp="higher")
    assert "1.000" in lead(other)
    page.reload()
    assert lead(page) == answer
    page.get_by_role("link", name="Sample size").click()
    page.fill("#auc-0-0", "0.75")  # A pause is enough.
    plan = page.inner_text("#answer .lead")
    page.reload()
    assert page.inner_text("#answer .lead") == plan
    page.go_back()
    assert (lead(page), page.input_value("#sensitivity-0-0")) == (answer, "90%")
    with page.expect_navigation():
        page.get_by_role("link", name="日本語").click()
    assert ("感度" in lead(page), page.input_value("#sensitivity-0-0")) == (True, "90%")

    with other.expect_navigation():
        other.get_by_role("link", name="New study").click()
    assert other.locator(".studies li").count() == 2
    with other.expect_navigation():
        other.get_by_role("button", name="Close").first.click()
    page.select_option("#rule", "youden")
    assert "閉じられています" in page.inner_text("#notice:not(:empty)")


def test_a_late_answer_never_replaces_a_newer_one(visit):
    page, held = confirm(paste(visit(), CELLS), crp="higher"), []
    page.route("**/studies/*?lang=en", lambda route: held.append(route), times=1)
    page.select_option("#rule", "cutoff")
    while not held:
        page.wait_for_timeout(20)
    assert page.inner_text(".working:visible") == "Working…"
    page.select_option("#rule", "youden")
    page.click("[name='direction:crp'][value=lower]")
    held[0].continue_()
    assert (settled(page).input_value("#rule"), "0.250" in lead(page)) == ("youden", True)


_HELD_UP = """
import os, time
from rocwise.app import studies
analyze = studies.analyze
def held_up(progress, **arguments):
    progress("scoring", 1, 3)
    while arguments.get("seed") == 7 and not os.path.exists("go"):
        time.sleep(0.05)
    return analyze(progress=progress, **arguments)
studies.analyze = held_up
"""


def test_long_work_shows_its_progress_and_holds_up_no_newer_choice(visit, launch):
    app = launch("--no-browser", prelude=_HELD_UP)
    page = confirm(paste(visit(app), CELLS), crp="higher")
    page.click("#more summary")
    for seed in ("8", "7"):
        type_in(page, "#seed-0-0", "7")
        assert "1 of 3 markers done" in page.inner_text("#progress:has([value='1'])")
        if seed == "7":
            (app.folder / "go").touch()
        type_in(page, "#seed-0-0", seed)
        assert f"--seed {seed}" in report(page).locator("section.command").inner_text()
        assert page.locator("#progress").count() == 0


def test_names_and_cells_stay_text(visit):
    name, label = "<img src=x onerror=alert(1)>", '"><script>alert(1)</script>{{7*7}}'
    quoted = '"' + label.replace('"', '""') + '"'
    table = f"outcome,{name}\n" + f"{quoted},4\n{quoted},2\nwell,3\nwell,1\nwell,1\n" * 4
    page = drop(visit(), **{"<b>'x'.csv": table})
    page.get_by_label("Higher", exact=True).click()
    assert name in lead(page)
    assert label in lead(page)
    assert page.inner_text("#field-file") == "<b>'x'.csv"
    assert page.locator("main :is(img, script)").count() == 0


def test_the_course_and_the_snippet_run_under_the_policy(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    confirm(paste(page, CELLS), crp="higher").click("#more-files summary")
    page.get_by_role("link", name="Snippet for a blog").click()
    figure = page.frame_locator("#report iframe:not(.loading)").frame_locator("iframe")
    assert figure.locator("[data-text=tpr]:not(:empty)").first.inner_text().endswith("%")
    page.get_by_role("button", name="Copy").click()
    page.wait_for_selector(".copy.done")
    assert page.evaluate("navigator.clipboard.readText()") == page.input_value("#snippet")
    page.get_by_role("link", name="Course").click()
    assert page.locator("[data-text]:not(:empty)").first.inner_text()


def test_a_phone_needs_no_sideways_scrolling_and_quit_ends_it(visit, launch):
    app = launch("--no-browser")
    page = visit(app, viewport={"width": 360, "height": 700}, color_scheme="dark")
    overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    assert page.evaluate(overflow) == 0
    long = "a_marker_with_a_very_long_name_that_has_no_space_in_it_anywhere"
    confirm(paste(page, CELLS.replace("crp", long)), **{long: "higher"})
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    assert page.evaluate(overflow) == 0
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Quit").click()
    assert "has ended" in page.inner_text(".ended")
    assert long not in page.content()
    assert app.process.wait(60) == 0
