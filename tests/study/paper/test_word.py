"""The Word file, read back from its XML."""

import io
import re
import zipfile
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from PIL import Image

import rocwise as rw
from rocwise import bibliography
from rocwise.bibliography import Cited
from rocwise.cli import main
from rocwise.output import formats
from rocwise.output.document import Paragraph, Section, Table
from rocwise.study.figures import kinds
from rocwise.study.part import Exhibit, Part
from rocwise.study.parts import PARTS

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
EMUS_AN_INCH = 914_400


def text_of(element):
    return "".join(
        " " if each.tag == W + "br" else each.text or ""
        for each in element.iter()
        if each.tag in (W + "t", W + "br")
    )


def read(path):
    with zipfile.ZipFile(path) as archive:
        body = ElementTree.fromstring(archive.read("word/document.xml"))[0]
        images = [archive.read(name) for name in sorted(archive.namelist()) if name.endswith("png")]
    styled, sections = {}, {}
    for paragraph in body.findall(W + "p"):
        if (style := paragraph.find(f"{W}pPr/{W}pStyle")) is not None:
            styled.setdefault(name := style.get(W + "val"), []).append(text_of(paragraph))
            if name == "Heading1":
                sections[text_of(paragraph)] = current = []
            elif name in ("BodyText", "ListBullet"):
                current.append(text_of(paragraph))
    methods, results, _, notes = map(" ".join, sections.values())
    tables = [
        [[*map(text_of, row.iter(W + "tc"))] for row in table.iter(W + "tr")]
        for table in body.iter(W + "tbl")
    ]
    whole = "\n".join(map(text_of, body.iter(W + "p")))
    return SimpleNamespace(
        body=body, images=images, styled=styled, tables=tables, text=whole,
        methods=methods, results=results, notes=notes,
    )  # fmt: skip


@pytest.fixture
def paper(tmp_path):
    def write(analysis, **options):
        analysis.save(tmp_path / "paper.docx", dpi=20, **options)
        return read(tmp_path / "paper.docx")

    return write


@pytest.fixture(scope="module")
def plain(study, tmp_path_factory):
    study().save(path := tmp_path_factory.mktemp("paper") / "paper.docx")
    return read(path)


def cited_numbers(text, kind):
    """The numbers that such as "Tables 2–4" and "Figures 1 and 3" stand for, in order."""
    for run_of in re.findall(rf"{kind}s? (\d+(?:(?:–|, | and )\d+)*)", text):
        for first, last in re.findall(r"(\d+)(?:–(\d+))?", run_of):
            yield from range(int(first), int(last or first) + 1)


def test_references_are_numbered_as_they_are_first_cited(plain):
    numbers = re.findall(r"\d+", " ".join(re.findall(r"\[[\d,]+\]", plain.methods)))
    listed = dict(line.split(". ", 1) for line in plain.styled["Bibliography"])
    assert [*dict.fromkeys(numbers)] == [*listed] == [str(n + 1) for n in range(len(listed))]
    for words, author in (
        ("ties counted", "Hanley"),
        ("outer limits", "DeLong"),
        ("STARD", "Boss"),
    ):
        marks = re.search(rf"{words}[^.]*\[([\d,]+)\]\.", plain.methods)[1].split(",")
        assert any(listed[mark].startswith(author) for mark in marks)


def test_the_methods_are_those_of_the_other_forms(study, plain):
    unmarked = re.sub(r" \[[\d,]+\]", "", plain.methods)
    for sentence in re.split(r"(?<=\.) (?=[A-Z])", study().methods()):
        assert re.sub(r"\brow(?=s?\b)", "patient", sentence) in unmarked


def test_the_results_quote_the_study_and_cite_every_table_and_figure_in_order(study, plain):
    auc = study()["gappy"].auc
    assert f"{auc.value:.3f} (95% CI {auc.low:.3f} to {auc.high:.3f}) for gappy" in plain.results
    assert "144 patients analysed, ill was sepsis in 48 (33.3%) and healthy in 96" in plain.results
    assert [*cited_numbers(plain.results, "Table")] == [*range(1, len(plain.tables) + 1)]
    assert [*cited_numbers(plain.results, "Figure")] == [1, 2, 3]
    assert [each.split(".")[0] for each in plain.styled["FigureLegend"]] == [
        f"Figure {n}" for n in (1, 2, 3)
    ]


def test_a_table_has_three_rules_and_its_abbreviations(plain):
    for table in plain.body.iter(W + "tbl"):
        assert [each.tag for each in table.find(f"{W}tblPr/{W}tblBorders")] == [
            W + "top",
            W + "bottom",
        ]
        header, *rows = table.iter(W + "tr")
        assert len([*header.iter(W + "bottom")]) == len([*header.iter(W + "tc")])
        assert not [each for row in rows for each in row.iter(W + "tcBorders")]
    assert any("CI, confidence interval" in note for note in plain.styled["TableNote"])


def test_the_counts_in_a_table_are_those_of_the_patients(study, table, plain):
    kept, ill = table["gappy"] == table["gappy"], table["ill"] == "sepsis"
    called = table["m0"] >= study()["m0"].cutoff.threshold
    counts = [(kept & ill & called).sum(), (kept & ill & ~called).sum(), (kept & ill).sum()]
    assert ["sepsis", *map(str, counts)] in [row for each in plain.tables for row in each]


def test_pictures_fit_the_page_at_print_resolution(plain):
    extents = [each for each in plain.body.iter() if each.tag.endswith("}extent")]
    assert len(extents) == len(plain.images) == 3
    for extent, image in zip(extents, plain.images, strict=True):
        inches = int(extent.get("cx")) / EMUS_AN_INCH
        assert 2 < inches < 170 / 25.4
        assert Image.open(io.BytesIO(image)).width / inches == pytest.approx(600, abs=2)


def test_no_table_is_wider_than_its_page(study, paper):
    body, widths, turned = paper(study([f"m{k}" for k in range(8)])).body, [], 0
    for element in body:
        if element.tag == W + "tbl":
            widths.append(sum(int(each.get(W + "w")) for each in element.iter(W + "gridCol")))
        for section in element.iter(W + "sectPr"):
            size, margins = section.find(W + "pgSz"), section.find(W + "pgMar")
            room = int(size.get(W + "w")) - sum(int(margins.get(W + s)) for s in ("left", "right"))
            assert all(0.95 * room < width <= room + 10 for width in widths)
            turned, widths = turned + len(widths), []
    assert turned >= 3


@pytest.mark.parametrize(
    ("options", "unit", "english", "japanese"),
    [
        ({}, None, "150 patients", "150 例"),
        ({"cluster": "who"}, None, "150 samples", "150 検体"),
        ({"weight": "times", "weight_kind": "frequency"}, None, "150 records", "150 レコード"),
        ({}, "lesion", "150 lesions", "150 病変"),
    ],
)
def test_rows_are_called_what_they_are(study, paper, options, unit, english, japanese):
    analysis = study("m0", **options)
    found = paper(analysis, unit=unit)
    assert english in found.methods
    assert not re.search(r"\b[Rr]ows?\b", found.text)
    assert japanese in paper(analysis, unit=unit, lang="ja").methods


def test_japanese_is_that_of_a_medical_paper(study, paper):
    found = paper(study(sensitivity=0.95, lang="ja"))
    text = found.text[: found.text.index("著者へのメモ")]
    assert [
        word for word in ("2×2分割表", "検査項目", "リサンプリング", "群（n") if word not in text
    ] == []
    assert (
        re.findall(r"混同行列|再標本|のもの（|\d 行|以上で特異度|です。|ます。|ません", text) == []
    )
    assert not re.search("[a-z]{3} [a-z]{3}", found.methods + found.results)


@pytest.mark.filterwarnings("ignore:Glyph 65535")
def test_a_user_s_text_stays_as_it_is(paper):
    names = ["row <w:br/> &amp; [1]", "{rows}\x07\uffff"]
    columns = dict(zip(names, ([4, 3, 2, 1, 5, 0], [1, 3, 2, 1, 4, 0]), strict=True))
    truth = ["rows", "rows", "例", "例", "rows", "例"]
    found = paper(rw.analyze({"y": truth, **columns}, truth="y", positive="rows", resamples=0))
    assert [row[0] for row in found.tables[0][1:]] == [names[0], r"{rows}\x07\uffff"]
    assert "y was rows in 3 (50.0%) and 例 in 3" in found.results


def test_a_whole_label_has_no_decimal_point(paper, tmp_path):
    (tmp_path / "study.csv").write_text("y,s\n" + "1.0,3\n0.0,1\n1.0,2\n0.0,2.5\n" * 3)
    found = paper(rw.analyze(tmp_path / "study.csv", truth="y", resamples=0))
    assert "y was 1 in 6 (50.0%) and 0 in 6" in found.results
    assert not re.search(r"= [01]\.0\b", found.text)


def test_the_methods_and_legends_say_what_is_drawn_and_no_more(study, paper, plain):
    alone = paper(study("risk"), kind="decision")
    for words in ("simultaneous confidence band", "decision curve analysis", "Vickers"):
        assert words in alone.text
        assert words not in plain.text
    assert ("The p-value is" in plain.text, "The p-value is" in alone.text) == (True, False)
    assert "shaded band" in alone.styled["FigureLegend"][1]
    assert "(A) m0; (B) gappy." in plain.styled["FigureLegend"][2]
    folded = paper(study("m0", fold="fold"))
    assert "averaged at each false positive rate" in folded.methods
    assert "band" not in folded.text


def test_advice_goes_on_the_authors_page_only(study, paper):
    found = paper(study(["m0", "backwards"]))
    assert "backwards ran against the stated direction" in found.results
    assert "--lower backwards" in found.notes
    assert "--" not in found.text[: found.text.index("For the authors")]


def test_a_new_part_is_heard_in_the_paper(monkeypatch, study, paper):
    class Spread(Part):
        plot_kinds = ("spread",)

        def sections(self, analysis, lang):
            table = Table(["Of", "SE"], [["m0", formats.decimal(2.5)]])
            return [Section("spread", "Spread", [table, Paragraph("In small print.", "aside")])]

        def methods(self, analysis, lang):
            return [Cited("The range was taken.", bibliography.COX_1958)]

        def results(self, analysis, lang):
            return ["It was wide."]

        def exhibits(self, analysis, lang, exhibits):
            return [*exhibits, Exhibit("spread", "The range", ["A line."], ["It was drawn."])]

        def plots(self, planner, kind, plots):
            return [planner.forest()] if kind == "spread" else plots

    monkeypatch.setattr("rocwise.study.plan.PARTS", (*PARTS, Spread))
    monkeypatch.setattr(kinds, "PLOT_KINDS", (*kinds.PLOT_KINDS, "spread"))
    found = paper(study("m0"))
    number = re.search(r"The range was taken \[(\d+)\]\.", found.methods)[1]
    assert found.styled["Bibliography"][int(number) - 1].startswith(f"{number}. Cox DR.")
    assert "It was drawn." in found.methods
    assert f"It was wide (Table {len(found.tables)} and Figure 4)." in found.results
    assert found.tables[-1] == [["Of", "SE"], ["m0", "2.500"]]
    assert found.styled["TableNote"][-2:] == ["In small print.", "SE, standard error."]
    assert found.styled["FigureLegend"][-1] == "Figure 4. The range. A line."


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("paper.docx", {"kind": "calibration"}, "does not hold"),
        ("paper.docx", {"kind": "pie"}, "kind is 'pie'"),
        ("paper.docx", {"unit": "mouse"}, "unit is 'mouse'"),
        ("paper.docx", {"title": "T"}, "title does not apply"),
        ("paper.xlsx", {"kind": "roc"}, "kind does not apply"),
    ],
)
def test_a_refused_paper_leaves_the_old_file(study, tmp_path, name, options, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(rw.InputError, match=message):
        study("m0").save(tmp_path / name, **{"dpi": 20} | options if "doc" in name else options)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_command_writes_a_paper_with_the_figure_and_the_unit_asked_for(tmp_path, capsys):
    (source := tmp_path / "study.csv").write_text("y,s\n" + "1,1\n0,0\n" * 5 + "1,0\n0,1\n")
    words = [str(source), "--truth=y", "--score=s", "--unit=sample"]
    assert main([*words, f"--report={tmp_path}/p.DOCX", "--plot-kind=confusion"]) == 0
    found = read(tmp_path / "p.DOCX")
    assert "All 12 samples were analysed." in found.methods
    assert "Results of s by the reference standard" in found.styled["FigureLegend"][-1]
    assert str(tmp_path) not in found.text
    assert main(words) == 2
    assert "--unit means nothing without --report" in capsys.readouterr().err
