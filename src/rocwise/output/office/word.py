"""A manuscript as a Word file: A4, in a journal's plain type, with nothing to undo by hand."""

import io
from datetime import UTC, datetime
from typing import Any, BinaryIO, NamedTuple

import docx
from docx.enum.section import WD_ORIENT, WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches, Mm, Pt, RGBColor

from rocwise.message import Lang, Message, say
from rocwise.output.cells import clipped
from rocwise.output.document import Bullets, Paragraph, Section
from rocwise.output.office.fitting import LANDSCAPE, fit
from rocwise.output.office.manuscript import Manuscript, NumberedFigure, NumberedTable, storable
from rocwise.output.office.word_tables import CELL_STYLE, ruled_table

_A4, _MARGIN = (Mm(210), Mm(297)), Mm(20)
_LOCALE = Message.within("the language, as Word names it", "en-GB")
_LONGEST_PROPERTY = 255


class _Style(NamedTuple):
    """In points. Lines are a fixed multiple of the size apart, so Japanese keeps the baseline."""

    size: float
    before: float = 0
    after: float = 0
    spacing: float | None = 1.3
    is_heading: bool = False
    font: str = "Times New Roman"


_STYLES = {
    "Normal": _Style(10.5, spacing=None),
    "Title": _Style(15, after=12, is_heading=True),
    "Heading 1": _Style(12, before=14, after=6, is_heading=True),
    "Body Text": _Style(10.5, after=8, spacing=1.6),
    "List Bullet": _Style(10.5, after=4),
    "Bibliography": _Style(9.5, after=3),
    "Caption": _Style(10, before=16, after=5),
    CELL_STYLE: _Style(9, before=2, after=2),
    "Table Note": _Style(8, before=3),
    "Figure": _Style(10.5, before=16, spacing=None),
    "Figure Legend": _Style(10, before=6, after=10),
    "Command": _Style(9, after=8, font="Courier New"),
}


def write_word(manuscript: Manuscript, file: BinaryIO) -> None:
    """Write the text, the references, the tables, the figures and the page for the authors."""
    pages = _Pages(manuscript.title, manuscript.lang)
    pages.add(manuscript.title, "Title")
    for section in manuscript.text:
        pages.add_section(section)
    pages.add(say(manuscript.lang, "References"), "Heading 1")
    for number, reference in enumerate(manuscript.references, 1):
        pages.add(f"{number}. {reference}", "Bibliography")
    pages.break_page()
    for table in manuscript.tables:
        pages.add_table(table)
    pages.break_page()
    for figure in manuscript.figures:
        pages.add_figure(figure)
    pages.break_page()
    pages.add_section(manuscript.for_authors)
    pages.document.save(file)


class _Pages:
    """A document that is written from start to end."""

    def __init__(self, title: str, lang: Lang) -> None:
        self.document: Any = docx.Document()
        self._lang, self._is_landscape, self._breaks = lang, False, False
        self._styles = {name: self._define(name, style) for name, style in _STYLES.items()}
        hanging = self._styles["Bibliography"].paragraph_format
        hanging.left_indent, hanging.first_line_indent = Pt(18), Pt(-18)
        self._set_up_pages()
        about = self.document.core_properties
        about.title = clipped(storable(title), _LONGEST_PROPERTY)
        about.author = about.comments = ""
        about.language = _LOCALE(lang)
        about.created = about.modified = datetime.now(UTC)

    def _define(self, name: str, wanted: _Style) -> Any:
        """One of Word's own styles loses the template's colours, rules and theme fonts."""
        styles = self.document.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for each in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            each.getparent().remove(each)
        font, form = style.font, style.paragraph_format
        font.name, font.size, font.bold = wanted.font, Pt(wanted.size), wanted.is_heading
        font.color.rgb = RGBColor(0, 0, 0)
        style.element.rPr.rFonts.set(qn("w:eastAsia"), "MS Mincho")
        language = f'<w:lang {nsdecls("w")} w:val="en-GB" w:eastAsia="ja-JP"/>'
        style.element.rPr.append(parse_xml(language))
        form.space_before, form.space_after = Pt(wanted.before), Pt(wanted.after)
        form.line_spacing = Pt(wanted.spacing * wanted.size) if wanted.spacing else 1
        form.keep_with_next = wanted.is_heading
        return style

    def _set_up_pages(self) -> None:
        (section,) = self.document.sections
        section.page_width, section.page_height = _A4
        section.left_margin = section.right_margin = _MARGIN
        section.top_margin = section.bottom_margin = _MARGIN
        section.footer_distance = _MARGIN // 2
        (footer,) = section.footer.paragraphs
        footer.style, footer.alignment = self._styles["Normal"], WD_ALIGN_PARAGRAPH.CENTER
        number = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
        footer._p.append(parse_xml(number))
        # The template is of Word 2010, and would open in compatibility mode.
        for mode in self.document.settings.element.xpath('//*[@w:name="compatibilityMode"]'):
            mode.set(qn("w:val"), "15")

    def break_page(self) -> None:
        """What is added next starts a page."""
        self._breaks = True

    def _turn(self, is_landscape: bool) -> None:
        if is_landscape != self._is_landscape:
            section = self.document.add_section(WD_SECTION.NEW_PAGE)
            section.orientation = WD_ORIENT.LANDSCAPE if is_landscape else WD_ORIENT.PORTRAIT
            section.page_width, section.page_height = sorted(_A4, reverse=is_landscape)
            self._is_landscape, self._breaks = is_landscape, False

    def add(self, text: str, style: str, *, bold: str = "", keeps: bool = False) -> Any:
        """A paragraph, which may open in bold, and may be kept with the next."""
        paragraph = self.document.add_paragraph()
        paragraph._p.style = self._styles[style].style_id  # By name, every style is searched.
        if bold:
            paragraph.add_run(storable(bold)).bold = True
        paragraph.add_run(storable(text))
        paragraph.paragraph_format.keep_with_next = keeps or None
        paragraph.paragraph_format.page_break_before = self._breaks or None
        self._breaks = False
        return paragraph

    def add_section(self, section: Section) -> None:
        self._turn(False)
        self.add(section.title, "Heading 1")
        for block in section.blocks:
            if isinstance(block, Paragraph):
                self.add(block.text, "Command" if block.role == "code" else "Body Text")
            for item in block.items if isinstance(block, Bullets) else ():
                self.add(item, "List Bullet")

    def _lead_in(self, label: str, title: str) -> str:
        return say(self._lang, "{label}. {title}", label=label, title=title)

    def add_table(self, numbered: NumberedTable) -> None:
        fitted = fit(numbered.table)
        self._turn(fitted.room == LANDSCAPE)
        for at, widths in enumerate(fitted.panels):
            title = say(self._lang, "(continued)") if at else numbered.title
            caption = self.add("", "Caption", bold=self._lead_in(numbered.label, title), keeps=True)
            caption._p.addnext(ruled_table(numbered.table, fitted, widths))
        # Word keeps the last row with the paragraph after it, so there always is one.
        *notes, last = numbered.footnotes or [""]
        for note in notes:
            self.add(note, "Table Note", keeps=True)
        self.add(last, "Table Note")

    def add_figure(self, figure: NumberedFigure) -> None:
        self._turn(False)
        for picture in figure.pictures:
            paragraph = self.add("", "Figure", keeps=picture is figure.pictures[-1])
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
            shape = paragraph.add_run().add_picture(io.BytesIO(picture.png), Inches(picture.width))
            shape._inline.docPr.set("descr", storable(figure.title))  # For a screen reader.
        whole = say(self._lang, "{sentence} {next}", sentence="", next=figure.legend)
        opening = self._lead_in(figure.label, figure.title) + say(self._lang, ".")
        self.add(whole, "Figure Legend", bold=opening).paragraph_format.keep_together = True
