"""A document as text for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rocwise.output.cells import encodable, pad, printable, width, wrap
from rocwise.output.document import Block, Bullets, Chart, Document, Facts, Paragraph, Table

BOLD, DIM = "1", "2"
_GAP = "  "
_NARROWEST_LABEL = 12
_MOST_TURNED = 2


class Screen(NamedTuple):
    """What the text is laid out for: a width in cells, styles or none, and an encoding."""

    columns: int = 80
    color: bool = False
    encoding: str = "utf-8"

    def shown(self, text: str) -> str:
        """One line of text as this screen can safely show it."""
        return encodable(printable(text), self.encoding)

    def styled(self, text: str, code: str | None) -> str:
        """Text in the style of an ANSI code."""
        return f"\x1b[{code}m{text}\x1b[0m" if self.color and code and text else text


PLAIN = Screen()


def terminal(
    document: Document, screen: Screen = PLAIN, figures: dict[str, list[str]] | None = None
) -> str:
    """The document's text. `figures` are finished lines to put after the sections that they key.

    >>> from rocwise.output.document import Section
    >>> table = Table(["Score", "AUC"], [["crp", "0.750"]])
    >>> print(terminal(Document("Title", [Section("answer", "", [table])])))
    Title
    <BLANKLINE>
    Score    AUC
    ────────────
    crp    0.750
    """
    parts = [_wrapped(document.title, screen, BOLD)] if document.title else []
    for section in document.sections:
        blocks = [_block(block, screen) for block in section.blocks]
        if section.title:
            blocks.insert(0, _heading(section.title, screen))
        parts += blocks
        if figures and section.key in figures:
            parts.append(figures[section.key])
    text = "\n\n".join("\n".join(line.rstrip(" ") for line in lines) for lines in parts if lines)
    return encodable(text, screen.encoding)


def _wrapped(text: str, screen: Screen, code: str | None = None) -> list[str]:
    return [screen.styled(line, code) for line in wrap(screen.shown(text), screen.columns)]


def _heading(title: str, screen: Screen) -> list[str]:
    *above, last = wrap(screen.shown(title), screen.columns)
    rule = "═" * (min(screen.columns, 80) - width(last) - 1)
    lines = [screen.styled(line, BOLD) for line in (*above, last)]
    return [*lines[:-1], f"{lines[-1]} {screen.styled(rule, DIM)}"]


def _block(block: Block, screen: Screen) -> list[str]:
    match block:
        case Paragraph(text, "code"):
            return [_GAP + screen.shown(line) for line in text.split("\n")]
        case Paragraph(text, role):
            return _wrapped(text, screen, {"lead": BOLD, "aside": DIM}.get(role))
        case Bullets(items):
            return [line for item in items for line in _hanging("- ", item, screen)]
        case Facts(items):
            cells = max(width(screen.shown(label)) for label, _ in items)
            labelled = ((pad(screen.shown(label), cells) + _GAP, text) for label, text in items)
            return [line for label, text in labelled for line in _hanging(label, text, screen)]
        case Chart():
            return []
    caption = _wrapped(block.caption, screen) if block.caption else []
    return caption + list(_table(block, screen))


def _hanging(label: str, text: str, screen: Screen) -> list[str]:
    first, *rest = wrap(screen.shown(text), max(screen.columns - width(label), _NARROWEST_LABEL))
    return [label + first, *(" " * width(label) + line for line in rest)]


def _table(table: Table, screen: Screen) -> Iterator[str]:
    """No number is ever cut: labels and headers wrap, and then the table goes on underneath."""
    header, *rows = [[screen.shown(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = _fewest_panels(_column_widths(header, rows, table, screen.columns), table, screen)
    panels = _panels(widths, table, screen.columns)
    if len(panels) > 1 and table.breaks and len(rows) * table.labels <= _MOST_TURNED:
        # A long row or two read better down the screen.
        first, *rest = zip(table.header, *table.rows, strict=True)
        yield from _table(Table(first, rest), screen)
        return
    for number, panel in enumerate(panels):
        if number:
            yield ""
        columns = [(at, widths[at], at >= table.labels) for at in panel]
        yield from (screen.styled(line.rstrip(), BOLD) for line in _row(header, columns, True))
        yield screen.styled("─" * _span([widths[at] for at in panel]), DIM)
        for row in rows:
            yield from _row(row, columns, False)


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _column_widths(header: list[str], rows: list[list[str]], table: Table, room: int) -> list[int]:
    """Natural widths, or as much narrower as wrapping can make them to fit the room."""
    labels, longest_label = table.labels, room // (4 if table.breaks else 3)
    bodies = [max((width(row[at]) for row in rows), default=0) for at in range(len(header))]
    widths = [max(body, width(title)) for body, title in zip(bodies, header, strict=True)]
    for at in sorted(range(labels, len(widths)), key=lambda at: bodies[at] - widths[at]):
        if _span(widths) > room:
            longest_word = max(map(width, header[at].split(" ")))
            widths[at] = max(bodies[at], min(longest_word, room // 3))
    for at in sorted(range(labels), key=lambda at: -widths[at]):
        fitting = widths[at] - max(_span(widths) - room, 0)
        widths[at] = fitting if fitting >= _NARROWEST_LABEL else min(widths[at], longest_label)
    return widths


def _fewest_panels(widths: list[int], table: Table, screen: Screen) -> list[int]:
    """A long label wraps further, if the table then has fewer parts."""
    labels, rest = widths[: table.labels], widths[table.labels :]
    limits = range(max(labels, default=0) - 1, _NARROWEST_LABEL - 1, -1)
    narrower = ([*(min(label, limit) for label in labels), *rest] for limit in limits)
    return min([widths, *narrower], key=lambda each: len(_panels(each, table, screen.columns)))


def _panels(widths: list[int], table: Table, room: int) -> list[list[int]]:
    """The columns of each part of a table. Every part repeats the labels."""
    labels = list(range(table.labels))

    def fits(columns: list[int]) -> bool:
        return _span([widths[at] for at in columns]) <= room

    panels = [labels]
    for start, stop in pairwise([len(labels), *table.breaks, len(widths)]):
        together = list(range(start, stop))
        for run in [together] if fits(labels + together) else ([at] for at in together):
            if panels[-1] != labels and not fits(panels[-1] + run):
                panels.append(labels)
            panels[-1] = panels[-1] + run
    return panels


def _row(cells: list[str], columns: list[tuple[int, int, bool]], is_header: bool) -> list[str]:
    wrapped = [wrap(cells[at], size) for at, size, _ in columns]
    height = max(map(len, wrapped))
    filled = []
    for lines, (_, size, right) in zip(wrapped, columns, strict=True):
        blank = [""] * (height - len(lines))
        lines = blank + lines if is_header else lines + blank
        filled.append([pad(line, size, right=right) for line in lines])
    return [_GAP.join(line) for line in zip(*filled, strict=True)]
