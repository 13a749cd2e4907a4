"""Live figures and reports: HTML that works offline, with one small script and no library."""

from rocwise.output.page.embed import embed_analysis, embed_curve
from rocwise.output.page.report import notebook_html, report_html

__all__ = ["embed_analysis", "embed_curve", "notebook_html", "report_html"]
