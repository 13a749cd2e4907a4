"""Live figures and reports: HTML that works offline, with one small script and no library."""

from rocwise.output.page.embed import embed_curve

__all__ = ["embed_curve"]
