"""Text whose columns are set apart by runs of spaces, as tab-separated text."""

import codecs
import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from rocwise.errors import InputError
from rocwise.tables.cells.notation import written
from rocwise.tables.header import Header
from rocwise.tables.results import Origin
from rocwise.tables.rows.foot import is_note, plain_rows
from rocwise.tables.rows.stacking import Rows
from rocwise.tables.spelling import called

# Any run; or, for a table whose cells have spaces in them, only a wider one.
GAPS = (rb"[ \t]+", rb" *\t[ \t]*|  +")

# A quotation opens only at the start of a cell: 5" is five inches.
_QUOTED = rb'(?<!\S)"(?:[^"\r\n]|"")*+"(?!\S)'
_COMMENTS = re.compile(rb"(?:[ \t]*(?:#[^\r\n]*)?(?:\r\n?|\n))*+")
_LINE_WITH_NUMBER = re.compile(rb"[^\r\n]*?(?<!\S)[-+]?\.?\d")
_DECIMAL_COMMA = re.compile(r"(?<!\S)[-+<>]?\d+,\d+%?(?!\S)")
_OTHER_SEPARATOR = re.compile("[\t;|,]")
_RECORDS_COMPARED = 200


def with_tabs(text: bytes, gap: bytes, has_header: bool) -> bytes:
    """The same lines with a tab for each gap. Comments at the top stay whole, as titles.

    The last of them may be the header, as NumPy writes it.

    >>> with_tabs(b'# made today\\n# city n\\n "New York"   8 \\n', GAPS[0], True)
    b'# made today\\ncity\\tn\\n"New York"\\t8\\n'
    """
    text = text.removeprefix(codecs.BOM_UTF8)
    text = text.replace("\u3000".encode(), b"  ").replace("\u00a0".encode(), b" ")
    start = comments.end() if (comments := _COMMENTS.match(text)) else 0
    top, rest = text[:start].replace(b"\t", b" "), text[start:]
    if has_header and b"#" in top and _LINE_WITH_NUMBER.match(rest):
        mark = top.rindex(b"#")
        top, rest = top[:mark].rstrip(b"# "), top[mark + 1 :] + rest
    if b'"' in rest:
        rest = re.sub(b"(%s)|%s" % (_QUOTED, gap), lambda found: found[1] or b"\t", rest)
    elif gap == GAPS[0]:
        # Many times as fast as the pattern, which would match once for each cell.
        rest = rest.replace(b" ", b"\t")
        while b"\t\t" in rest:
            rest = rest.replace(b"\t\t", b"\t")
    else:
        rest = re.sub(gap, b"\t", rest)
    for edge in (b"\t", b" "):
        for end in (b"\n", b"\r"):
            rest = rest.replace(end + edge, end).replace(edge + end, end)
    return top + rest.strip(b"\t ")


def lacks_separators(lines: Sequence[str]) -> bool:
    """Whether most lines have no other separator. The comma of 0,5 is none."""
    filled = [line.strip() for line in lines if line.strip()]
    split = (_OTHER_SEPARATOR.search(_DECIMAL_COMMA.sub("", line)) for line in filled)
    return 2 * sum(map(bool, split)) < len(filled)


def with_whole_titles(rows: Rows) -> Rows:
    """A title's words are no cells. It is a row above the table of another width than a header."""
    ((usual, _),) = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    top = next(at for at, row in enumerate(rows) if len(row) == usual)
    if top and any(map(written, rows[top])):
        top -= 1
    return [*([" ".join(row)] for row in rows[:top]), *rows[top:]]


def with_row_names(header: Header, body: Rows) -> Header:
    """R and pandas write no name over the column that names the rows."""
    rows = [row for row in body if row]
    widths = Counter(map(len, rows)).most_common(1)
    names = {row[0] for row in rows if "." not in row[0] or not written(row[0])}
    is_named = len(names) == len(rows)
    if header.is_in_file and is_named and widths and widths[0][0] == len(header.cells) + 1:
        return header._replace(cells=["", *header.cells])
    return header


def check_full(table: pl.DataFrame, origin: Origin) -> None:
    """Spaces cannot show which cell of a row is empty. Only notes at the foot may be short."""
    is_full = table.to_series(table.width - 1).is_not_null()
    full = is_full.arg_true()
    records = plain_rows(table.filter(is_full).head(_RECORDS_COMPARED).rows())
    for row in (table.to_series(0).is_not_null() & ~is_full).arg_true():
        (cells,) = plain_rows([table.row(row)])
        is_remark = not any(map(written, cells)) or is_note(cells, records)
        if any(cells) and (full.is_empty() or row < full[-1] or not is_remark):
            raise InputError(
                "Row {row} of {source} has {n:,} {n:cell|cells} where the header has {width:,}, "
                "and spaces do not show which is empty. Write NA in an empty cell, and put quotes "
                "around a name that has a space in it.",
                row=origin.first_row + row, source=called(origin.name), n=sum(map(bool, cells)),
                width=table.width,
            )  # fmt: skip
