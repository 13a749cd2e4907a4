"""A table with three rules: above it, under its header and below it."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.oxml.xmlchemy import BaseOxmlElement

from rocwise.output.document import Table
from rocwise.output.office.fitting import PADDING, Fitted
from rocwise.output.office.manuscript import storable

CELL_STYLE = "Cell"
# A table of up to this many rows is not split between pages.
_KEPT_TOGETHER = 25
_RULE = 'w:val="single" w:space="0" w:color="000000" w:sz='
_MARGIN = f'w:w="{20 * PADDING:.0f}" w:type="dxa"'
_FRAME = (
    f'<w:tblBorders><w:top {_RULE}"8"/><w:bottom {_RULE}"8"/></w:tblBorders>'
    '<w:tblLayout w:type="fixed"/>'
    f"<w:tblCellMar><w:left {_MARGIN}/><w:right {_MARGIN}/></w:tblCellMar>"
)
_HEADING = f'<w:tcBorders><w:bottom {_RULE}"4"/></w:tcBorders><w:vAlign w:val="bottom"/>'


def ruled_table(table: Table, fitted: Fitted, widths: dict[int, float]) -> BaseOxmlElement:
    """Some columns of a table. It is written as XML, as python-docx has no rules for tables."""
    twips = {at: round(20 * width) for at, width in widths.items()}

    def row(cells: Sequence[str], *, keeps: bool, is_header: bool = False) -> str:
        font = f'{"<w:b/>" if is_header else ""}<w:sz w:val="{2 * fitted.size:.0f}"/>'
        made = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{_HEADING if is_header else ""}'
            f"</w:tcPr>{_paragraph(cells[at], font, at < table.labels, keeps)}</w:tc>"
            for at, width in twips.items()
        )
        repeats = "<w:tblHeader/>" if is_header else ""
        return f"<w:tr><w:trPr><w:cantSplit/>{repeats}</w:trPr>{made}</w:tr>"

    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in twips.values())
    header = row([*map(storable, table.header)], keeps=True, is_header=True)
    is_short, last = len(table.rows) <= _KEPT_TOGETHER, len(table.rows) - 1
    body = "".join(row(cells, keeps=is_short or at == last) for at, cells in enumerate(fitted.rows))
    return parse_xml(
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(twips.values())}" w:type="dxa"/>'
        f"{_FRAME}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{header}{body}</w:tbl>"
    )


def _paragraph(cell: str, font: str, is_label: bool, keeps: bool) -> str:
    lines = (f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in cell.split("\n"))
    return (
        f'<w:p><w:pPr><w:pStyle w:val="{CELL_STYLE}"/>{"<w:keepNext/>" if keeps else ""}'
        f'<w:jc w:val="{"left" if is_label else "center"}"/></w:pPr>'
        f"<w:r><w:rPr>{font}</w:rPr>{'<w:br/>'.join(lines)}</w:r></w:p>"
    )
