"""One of a study's figures as a block of its document."""

from __future__ import annotations

import io
from functools import partial
from typing import TYPE_CHECKING, Any

from rocwise.output.document import Chart

if TYPE_CHECKING:
    from rocwise.study.results import Analysis


def chart(analysis: Analysis, description: str, **figure: Any) -> Chart:
    """A figure of one plot, by the keywords of `Analysis.plot`. It is drawn only for a page."""
    return Chart(partial(_svg, analysis, figure), description)


def _svg(analysis: Analysis, figure: dict[str, Any]) -> str:
    from matplotlib import rc_context

    from rocwise.output.figures.sheet import Sheet

    sheet, text = Sheet(), io.StringIO()
    analysis.plot(sheet.add_plots()[0], **figure)
    # The same study gives the same page.
    with rc_context({"svg.hashsalt": "rocwise"}):
        sheet.savefig(text, format="svg", dpi=120, metadata={"Date": None, "Creator": None})
    return text.getvalue()
