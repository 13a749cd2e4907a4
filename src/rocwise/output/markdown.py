"""A document as Markdown, with the tables of GitHub's dialect."""

import re
from collections.abc import Sequence

from rocwise.output.cells import printable
from rocwise.output.document import Block, Bullets, Document, Facts, Paragraph, Table

# An underscore inside a word, and a "<" before a number or a space, are never markup.
_MARKUP = re.compile(r"[\\`*\[\]|~$#&@]|<(?![\d\s=.])|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LINE_OPENER = re.compile(r"^(\d*)([-+>=](?![\d.])|>|(?<=\d)[.)](?=\s|$))")


def markdown(document: Document) -> str:
    """The document's text. Nothing in a user's names or labels becomes markup.

    >>> from rocwise.output.document import Section
    >>> print(markdown(Document("Title", [Section("rows", "Rows", [Paragraph("*9* used")])])))
    # Title
    <BLANKLINE>
    ## Rows
    <BLANKLINE>
    \\*9\\* used
    """
    parts = [f"# {_inline(document.title)}"]
    for section in document.sections:
        if section.title:
            parts.append(f"## {_inline(section.title)}")
        parts += filter(None, map(_block, section.blocks))
    return "\n\n".join(parts)


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text).strip())


def _line(text: str) -> str:
    return _LINE_OPENER.sub(r"\1\\\2", _inline(text))


def _block(block: Block) -> str:
    match block:
        case Paragraph(text, "code"):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return "\n".join([f"{fence}text", *map(printable, text.split("\n")), fence])
        case Paragraph(text):
            return _line(text)
        case Bullets(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case Facts(items):
            return "\n".join(f"- **{_inline(label)}**: {_inline(text)}" for label, text in items)
    return _table(block) if isinstance(block, Table) else ""


def _table(table: Table) -> str:
    def row(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(_inline, cells))} |"

    rule = [":--" if column < table.labels else "--:" for column in range(len(table.header))]
    lines = [row(table.header), f"|{'|'.join(rule)}|", *map(row, table.rows)]
    return "\n".join([_line(table.caption), "", *lines] if table.caption else lines)
