"""Sections and tables with no layout, which the terminal, Markdown and the page all print.

Every string is final, plain text in one language, and may hold the user's own text: escape it.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from rocwise.output.formats import Interval


class Paragraph(NamedTuple):
    """Running text. A "lead" is the answer, an "aside" is small print, "code" is never wrapped."""

    text: str
    role: Literal["lead", "body", "aside", "code"] = "body"


class Bullets(NamedTuple):
    """A list of remarks."""

    items: Sequence[str]


class Facts(NamedTuple):
    """Labels, each with its text."""

    items: Sequence[tuple[str, str]]


class Table(NamedTuple):
    """Cells under a header. The first `labels` columns name the row; the rest are numbers.

    A cell from `formats` keeps its number. The "aside" paragraphs that follow a table are its
    footnotes. In a paper its title is its `caption`, with that of its section.

    `aucs`, where given, holds each row's AUC, for a renderer that can draw it beside the row.
    `breaks` are the columns before which a table that is too wide is best split.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    caption: str = ""
    aucs: Sequence[Interval] = ()
    breaks: Sequence[int] = ()


class Chart(NamedTuple):
    """A still figure for a page, which `svg` draws when asked. Other renderers pass it over."""

    svg: Callable[[], str]
    description: str


Block = Paragraph | Bullets | Facts | Table | Chart


class Section(NamedTuple):
    """Blocks under a title. `key` says what kind of section it is, in any language."""

    key: str
    title: str
    blocks: Sequence[Block]


class Document(NamedTuple):
    """Sections under a title."""

    title: str
    sections: Sequence[Section]
