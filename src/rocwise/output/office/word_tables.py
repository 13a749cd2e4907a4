"""A table with three rules: above it, under its header and below it."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.oxml.xmlchemy import BaseOxmlElement

from rocwise.output.document import Table
from rocwise.output.office.fitting import PADDING, Fitted
from rocwise.output.office.manuscript import storable

CELL_STYLE = "Table Text"
# A table of up to this many rows is not split between pages.
_KEPT_TOGETHER = 25
_RULE = 'w:val="single" w:space="0" w:color="000000" w:sz='


def ruled_table(table: Table, fitted: Fitted, widths: dict[int, float]) -> BaseOxmlElement:
    """Some columns of a table. It is written as XML, as python-docx has no rules for tables."""
    twips = {at: round(20 * width) for at, width in widths.items()}
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in twips.values())
    margins = "".join(
        f'<w:{side} w:w="{20 * PADDING:.0f}" w:type="dxa"/>' for side in ("left", "right")
    )

    def row(cells: Sequence[str], is_header: bool, keeps: bool) -> str:
        made = (
            _cell(
                cells[at],
                width,
                at < table.labels,
                is_header,
                keeps,
                fitted.size,
            )
            for at, width in twips.items()
        )
        repeats = "<w:tblHeader/>" if is_header else ""
        return f"<w:tr><w:trPr><w:cantSplit/>{repeats}</w:trPr>{''.join(made)}</w:tr>"

    is_short, last = len(table.rows) <= _KEPT_TOGETHER, len(table.rows) - 1
    body = (row(cells, False, is_short or at == last) for at, cells in enumerate(fitted.rows))
    return parse_xml(
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(twips.values())}" w:type="dxa"/>'
        f'<w:tblBorders><w:top {_RULE}"8"/><w:bottom {_RULE}"8"/></w:tblBorders>'
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{row([*map(storable, table.header)], True, True)}{''.join(body)}</w:tbl>"
    )


def _cell(cell: str, twips: int, is_label: bool, is_header: bool, keeps: bool, size: float) -> str:
    text = "<w:br/>".join(
        f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in cell.split("\n")
    )
    ruled = f'<w:tcBorders><w:bottom {_RULE}"4"/></w:tcBorders><w:vAlign w:val="bottom"/>'
    font = f'<w:rPr>{"<w:b/>" if is_header else ""}<w:sz w:val="{2 * size:.0f}"/></w:rPr>'
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{twips}" w:type="dxa"/>{ruled if is_header else ""}</w:tcPr>'
        f'<w:p><w:pPr><w:pStyle w:val="{CELL_STYLE.replace(" ", "")}"/>'
        f'{"<w:keepNext/>" if keeps else ""}<w:jc w:val="{"left" if is_label else "center"}"/>'
        f"</w:pPr><w:r>{font}{text}</w:r></w:p></w:tc>"
    )
