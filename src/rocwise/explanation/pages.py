"""An explanation as a page, as a snippet and in a notebook."""

from dataclasses import replace

from rocwise.explanation import words
from rocwise.explanation.framing import framed
from rocwise.explanation.player import SCRIPTS, STYLES, Player
from rocwise.explanation.walk import FEWEST_STEPS, Walk
from rocwise.message import Lang
from rocwise.output.document import Section
from rocwise.output.page.report import notebook_output
from rocwise.output.page.snippet import SNIPPET_BYTES
from rocwise.output.page.templating import page, render

Parts = list[tuple[Walk, list[Section]]]


def whole_page(title: str, opening: Section, parts: Parts, lang: Lang) -> str:
    """Each walk's figure, then its text and tables."""
    filled = [
        (
            Player(walk, lang).html(fallback=True),
            render("sections.html", sections=sections, lang=lang, plain=False),
        )
        for walk, sections in parts
    ]
    body = render("lesson.html", title=title, opening=opening, parts=filled, said=words, lang=lang)
    styles = f"{STYLES} sheet lesson dark"
    return page(body, title=title, lang=lang, styles=styles, scripts=f"{SCRIPTS} copy")


def in_notebook(title: str, opening: Section, parts: Parts, lang: Lang) -> str:
    """The same on one line, with each figure as a snippet."""
    figures = [(framed(title, [walk], lang), sections) for walk, sections in parts]
    return notebook_output("", [("", [opening]), *figures], lang)


def figures_alone(title: str, walks: list[Walk], lang: Lang) -> str:
    """One snippet, with fewer steps if all of them would not fit."""
    while len(html := framed(title, walks, lang)) >= SNIPPET_BYTES:
        steps = max(len(walk.steps) for walk in walks) * 3 // 4
        if steps <= FEWEST_STEPS:
            break
        walks = [replace(walk, max_steps=steps) for walk in walks]
    return html
