"""A paper with no layout. As in a document, every string is final, plain text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rocwise.message import Lang
from rocwise.output.cells import printable
from rocwise.output.document import Section, Table


class NumberedTable(NamedTuple):
    """A table that stands alone. Its `label` is such as "Table 2"."""

    label: str
    title: str
    table: Table
    footnotes: Sequence[str]


class Picture(NamedTuple):
    """A PNG file, and its printed width in inches."""

    png: bytes
    width: float


class NumberedFigure(NamedTuple):
    """A figure with its legend. One of many plots takes a picture for each page."""

    label: str
    title: str
    legend: str
    pictures: Sequence[Picture]


class Manuscript(NamedTuple):
    """The parts of a paper in the order that journals ask for, and last a page for its authors."""

    title: str
    lang: Lang
    text: Sequence[Section]
    references: Sequence[str]
    tables: Sequence[NumberedTable]
    figures: Sequence[NumberedFigure]
    for_authors: Section


# Inches within the margins of an A4 page, and what is left of its height for a picture.
TEXT_WIDTH, PICTURE_HEIGHT = 6.69, 7.8


def storable(text: str) -> str:
    r"""Text that XML can hold.

    >>> storable("a\x00\uffff")
    'a\\x00\\uffff'
    """
    return re.sub("[\ufffe\uffff]", lambda m: ascii(m[0])[1:-1], printable(text))
