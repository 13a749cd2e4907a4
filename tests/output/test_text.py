"""Layout, and users' text staying text, in the terminal, Markdown, JSON and CSV."""

import csv
import html
import json
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import rocwise as rw
from rocwise.output.cells import wrap
from rocwise.output.document import Bullets, Document, Facts, Paragraph, Section, Table
from rocwise.output.files import replacing
from rocwise.output.markdown import markdown
from rocwise.output.terminal import PLAIN, Screen, terminal
from rocwise.output.terminal_plot import sketch
from rocwise.study.parts.aucs import Aucs

HOSTILE = [
    "=SUM(A1)",
    "+1",
    "-2+3",
    "@cmd",
    "a\x1b[31m\x9b2J\r\nb",
    "[b]x[/b] \u202e",
    "<img src=x>",
]
PIECES = [*"\\`*_[]()<>|~#&!-+=.:1a ", "<b>", "&amp;", "http://a.b", "1. ", "<0.5", "感度"]


def cells(line):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def only(*blocks, title=""):
    return Document(title, [Section("any", "", blocks)])


@given(st.text("ab1 、。（）感度カー～", max_size=60), st.integers(4, 30))
def test_wrapping_fits_and_loses_only_spaces(text, room):
    lines = wrap(text, room)
    assert max(map(cells, lines)) <= room
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_no_japanese_line_starts_with_closing_punctuation():
    for room in range(10, 40):
        lines = wrap("感度（真陽性率）は高く、特異度は低い。" * 4, room)
        assert not any(line[0] in "、。）" or line[-1] == "（" for line in lines)


def test_japanese_columns_line_up():
    table = Table(["指標", "推定値"], [["感度", "75.9%"], ["LR+", "2.1"], ["陽性的中率", "100.0%"]])
    assert len(set(map(cells, terminal(only(table)).split("\n")))) == 1


@pytest.mark.parametrize("columns", [40, 60, 80])
def test_a_wide_table_keeps_every_number_whole(columns):
    numbers = [f"0.{n}00 to 0.{n}99" for n in range(8)]
    table = Table(["Score", *["A long heading"] * 8], [["検査" * 40, *numbers]])
    text = terminal(only(table), Screen(columns))
    assert max(map(cells, text.split("\n"))) <= columns
    assert all(number in text for number in numbers)


def test_the_drawn_curve_goes_where_the_curve_goes():
    def ink(labels):
        found = rw.analyze({"y": labels, "s": [4, 3, 2, 1]}, truth="y", scores="s")
        rows = [line[6:40] for line in sketch([*Aucs().series(found, "en")], "en", PLAIN)[1:18]]
        return {(r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x not in " ."}

    assert ink([1, 1, 0, 0]) == {(r, 0) for r in range(17)} | {(0, c) for c in range(34)}
    assert ink([0, 0, 1, 1]) == {(r, 33) for r in range(17)} | {(16, c) for c in range(34)}


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip))
def test_markdown_shows_any_text_as_it_is(text):
    blocks = Paragraph(text), Bullets([text]), Facts([("k", text)]), Table([text], [[text]])
    page = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(markdown(only(*blocks, title=text)))
    )
    tags = re.findall(r"\w+", "h1 p ul li p li p strong table thead tr th tbody tr td")
    assert re.findall(r"<(\w+)", page) == tags
    shown = [html.unescape(part).strip() for part in re.split(r"<[^>]*>", page)]
    assert [part for part in shown if part] == [
        *[text.strip()] * 3, "k", f": {text.strip()}", *[text.strip()] * 2
    ]  # fmt: skip


@pytest.mark.parametrize("text", HOSTILE)
def test_names_and_labels_stay_text(text, tmp_path):
    table = {"y": [text, text, "no", "no"], text: [4, 2, 3, 1], "g": [text] * 4}
    found = rw.analyze(table, truth="y", positive=text, scores=[text], by="g")
    for output in (found.to_text(), found.to_text("ja"), found.to_markdown(), found.to_json()):
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", output)
    assert json.loads(found.to_json())["scores"][0]["name"] == text
    assert "<img" not in MarkdownIt().render(found.to_markdown())
    found.save(tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert len(rows) == 5
    assert not any(row[0].startswith(tuple("=+-@")) for row in rows)


def test_excel_is_told_that_a_japanese_table_is_utf8(tmp_path):
    rw.analyze({"y": [1, 0], "検査": [2, 1]}, truth="y").save(tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbfscore,")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "report.html").write_text("old")

    def write_half():
        with replacing(path) as file:
            file.write(b"new")
            raise OSError(28, "No space left on device")

    with pytest.raises(rw.InputError, match="No space left"):
        write_half()
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(path.name, "old")]
