"""A whole study as one page, and as a notebook's output."""

from markupsafe import Markup

from rocwise.message import Lang
from rocwise.output.document import Document, Paragraph, Section
from rocwise.output.page import words
from rocwise.output.page.abridge import sections_within
from rocwise.output.page.embed import framed
from rocwise.output.page.explorer import MOST_CURVES, Detail, Explorer, within
from rocwise.output.page.snippet import with_inert_text
from rocwise.output.page.templating import page, render

REPORT_BYTES = 1_000_000
# A notebook is saved with every output in it, so it gets less.
_NOTEBOOK_BYTES = 500_000
_MOST_STOPS, _STOPS_IN_ALL, _PIXELS = 1000, 4800, 500


def report_html(explorer: Explorer, document: Document, command: str) -> str:
    """One file of under 1 MB that works offline: the answer, the live figure, then the tables."""
    lang = explorer.lang
    title, lead, sections = _parts(document, command, lang)

    def tables(shown: list[Section]) -> Markup:
        return render("sections.html", sections=shown, lang=lang, plain=False)

    below = sections_within(REPORT_BYTES * 2 // 5, sections, lang, tables)
    styles, scripts = explorer.assets.values()

    def build(detail: Detail) -> str:
        figure = explorer.html(detail, fallback=True)
        body = render("sheet.html", title=title, lead=lead, parts=[(figure, below)], lang=lang)
        return page(
            body, title=title, lang=lang, styles=f"{styles} dark sheet", scripts=f"{scripts} copy"
        )

    return within(REPORT_BYTES, _detail(explorer), build)


def notebook_html(explorer: Explorer, document: Document, command: str) -> str:
    """The report on one line. Only its figure is in an iframe, so any notebook keeps the rest."""
    _, lead, sections = _parts(document, command, explorer.lang)
    figure = within(_NOTEBOOK_BYTES, _detail(explorer), lambda detail: framed(explorer, detail))
    return notebook_output(lead, [(figure, sections)], explorer.lang)


def notebook_output(lead: str, parts: list[tuple[str, list[Section]]], lang: Lang) -> str:
    """Snippets, each followed by its sections as HTML that takes on the notebook's own style."""

    def plain(shown: list[Section]) -> Markup:
        html = render("sections.html", sections=shown, lang=lang, plain=True)
        return Markup(with_inert_text(html))

    pieces = [str(plain([Section("lead", "", [Paragraph(lead, "lead")])]))] if lead else []
    for figure, sections in parts:
        pieces += [figure, str(sections_within(_NOTEBOOK_BYTES // 2, sections, lang, plain))]
    # MathJax would take a name such as "$ saved" for the start of a formula.
    attributes = 'class="tex2jax_ignore mathjax_ignore" style="overflow-wrap:break-word"'
    return f'<div {attributes} lang="{lang}">{"".join(pieces)}</div>'


def _detail(explorer: Explorer) -> Detail:
    curves = explorer.count(3 * MOST_CURVES)
    return Detail(curves, min(_STOPS_IN_ALL // curves, _MOST_STOPS), _PIXELS)


def _parts(document: Document, command: str, lang: Lang) -> tuple[str, str, list[Section]]:
    """The title, the sentence that answers the question, and everything else."""
    answer, *others = document.sections
    lead, *rest = answer.blocks
    assert isinstance(lead, Paragraph)
    repeat = Section("command", words.REPEAT(lang), [Paragraph(command, "code")])
    summary = Section(answer.key, answer.title or words.SUMMARY(lang), rest)
    return document.title, lead.text, [summary, *others, repeat]
