"""A figure that is sized around its plots, and saves as journals ask."""

import io
import math
import os
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

# Inches. With the usual labels, one plot makes a figure as wide as a journal's single column.
SIDE = 2.75
_MARGINS = (0.58, 0.5, 0.17, 0.25)  # Left, bottom, right, top.
_PAD = 0.06

_SCREEN_DPI, DPI = 150, 600
# A grid of plots at that resolution would take gigabytes.
_MOST_PIXELS, _LOWEST_DPI = 25e6, 300

# Level 3 takes a quarter less time than the default, for a file that is still small.
_PNG = {"compress_level": 3}
_TIFF = {"compression": "tiff_lzw"}


class Sheet(Figure):
    """A Matplotlib figure whose plots keep their size in inches, however long their labels are.

    `savefig` defaults to 600 dpi, TrueType fonts in PDF and EPS, and LZW-compressed RGB in TIFF.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "dpi": _SCREEN_DPI, "layout": "none"})
        self.plot_sizes: dict[Axes, tuple[float, float]] = {}
        self._grid = (1, 1)

    def add_plots(self, count: int = 1, columns: int = 1) -> list[Axes]:
        """Square plots, row by row."""
        self._grid = (math.ceil(count / columns), columns)
        plots = [self.add_subplot(*self._grid, number + 1) for number in range(count)]
        self.plot_sizes = dict.fromkeys(plots, (SIDE, SIDE))
        self._arrange(_MARGINS)
        return plots

    def _arrange(self, margins: Any) -> None:
        """Size the figure for its plots, each with the given margins in inches, and place them."""
        cells = np.zeros((math.prod(self._grid), 6))
        cells[: len(self.plot_sizes), :4] = margins
        cells[: len(self.plot_sizes), 4:] = list(self.plot_sizes.values())
        by_column, by_row = (cells.reshape(*self._grid, 6).max(axis) for axis in (0, 1))
        across = by_column[:, [0, 4, 2]].cumsum()
        down = by_row[:, [3, 5, 1]].cumsum()
        self.set_size_inches(across[-1], down[-1])
        for number, (ax, (width, height)) in enumerate(self.plot_sizes.items()):
            row, column = divmod(number, self._grid[1])
            left, top = across[3 * column] / across[-1], 1 - down[3 * row] / down[-1]
            ax.set_position((left, top - height / down[-1], width / across[-1], height / down[-1]))
            ax.set_in_layout(True)  # Placing a plot takes it out of a later `tight_layout`.

    def fit(self) -> None:
        """Widen the margins to hold every label and legend."""
        self._arrange(_MARGINS)
        self._arrange([self._overhang(ax) for ax in self.plot_sizes])

    def _overhang(self, ax: Axes) -> Any:
        whole = np.array((ax.get_tightbbox() or ax.bbox).extents)
        needed = (whole - ax.bbox.extents) * [-1, -1, 1, 1] / self.dpi + _PAD
        return np.maximum(needed, _MARGINS) if ax.axison else needed

    def savefig(self, fname: Any, **options: Any) -> None:
        """Save as `Figure.savefig` does, with the defaults above."""
        named = Path(fname).suffix[1:] if isinstance(fname, str | os.PathLike) else None
        form = (options.get("format") or named or rcParams["savefig.format"]).lower()
        if rcParams["savefig.dpi"] == "figure":
            is_huge = self.get_size_inches().prod() * DPI**2 > _MOST_PIXELS
            options.setdefault("dpi", _LOWEST_DPI if is_huge else DPI)
        if form in ("tif", "tiff"):
            self._save_tiff(fname, options)
            return
        if form == "png":
            options["pil_kwargs"] = _PNG | (options.get("pil_kwargs") or {})
        # PdfPages writes its fonts when it is closed, and they must be of the type that was drawn.
        is_page = hasattr(fname, "get_pagecount")
        with rc_context({} if is_page else {"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(fname, **options)

    def _save_tiff(self, fname: Any, options: dict[str, Any]) -> None:
        """Matplotlib always writes an alpha channel, which an opaque figure is better without."""
        raw = io.BytesIO()
        plain: dict[str, Any] = {"format": "tiff", "pil_kwargs": None}
        super().savefig(raw, **options | plain)
        with Image.open(raw) as image:
            is_opaque = image.getchannel("A").getextrema() == (255, 255)
            settings = {"dpi": image.info["dpi"], **_TIFF, **(options.get("pil_kwargs") or {})}
            (image.convert("RGB") if is_opaque else image).save(fname, "tiff", **settings)
