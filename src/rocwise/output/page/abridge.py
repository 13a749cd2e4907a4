"""Shorten a document that would not fit in a page, and say what is left out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from markupsafe import Markup

from rocwise.message import Lang
from rocwise.output.cells import clipped
from rocwise.output.document import Block, Bullets, Chart, Facts, Paragraph, Section, Table
from rocwise.output.page import words

_MOST_ROWS, _FEWEST_BLOCKS = 512, 12
_LONGEST_CELL, _LONGEST_PARAGRAPH = 1_000, 20_000


def sections_within(
    limit: int, sections: Sequence[Section], lang: Lang, build: Callable[[list[Section]], Markup]
) -> Markup:
    """What `build` makes of as much of the sections as stays under `limit` bytes."""
    rows = _MOST_ROWS
    while len((html := build(_abridged(sections, rows, lang))).encode()) >= limit and rows:
        rows //= 2
    return html


def _abridged(sections: Sequence[Section], rows: int, lang: Lang) -> list[Section]:
    """At most `rows` rows in a table, and an eighth as many sections of one kind."""
    most, totals = max(rows // 8, 1), Counter(section.key for section in sections)
    kept, seen = [], Counter[str]()
    for section in sections:
        seen[section.key] += 1
        if seen[section.key] <= most:
            blocks = list(_blocks(section.blocks, rows, lang))
            if seen[section.key] == most < totals[section.key]:
                blocks.append(_left_out(totals[section.key] - most, lang))
            kept.append(section._replace(blocks=blocks))
    return kept


def _blocks(blocks: Sequence[Block], rows: int, lang: Lang) -> Iterator[Block]:
    most = max(rows // 8, _FEWEST_BLOCKS)
    for block in blocks[:most]:
        if isinstance(block, Paragraph):
            yield block._replace(text=clipped(block.text, _LONGEST_PARAGRAPH))
            continue
        if isinstance(block, Chart):
            # It is the first thing to go where room is short.
            yield from [block] if rows == _MOST_ROWS else []
            continue
        yield _first_rows(block, rows)
        length = len(block.rows if isinstance(block, Table) else block.items)
        if length > rows:
            yield Paragraph(words.MORE_ROWS(lang, n=length - rows), "aside")
    if len(blocks) > most:
        yield _left_out(len(blocks) - most, lang)


def _first_rows(block: Bullets | Facts | Table, rows: int) -> Block:
    match block:
        case Bullets(items):
            return Bullets([_cell(item) for item in items[:rows]])
        case Facts(items):
            return Facts([(_cell(label), _cell(text)) for label, text in items[:rows]])
    header, *cells = ([_cell(cell) for cell in row] for row in (block.header, *block.rows[:rows]))
    return block._replace(
        header=header, rows=cells, caption=_cell(block.caption), aucs=block.aucs[:rows]
    )


def _left_out(count: int, lang: Lang) -> Paragraph:
    return Paragraph(words.MORE_PARTS(lang, n=count), "aside")


def _cell(text: str) -> str:
    return clipped(text, _LONGEST_CELL)
