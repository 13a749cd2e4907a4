"""Put the legend where it hides no data."""

import itertools
from collections.abc import Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox, ScaledTranslation

from rocwise.output import cells
from rocwise.output.figures.lettering import text_style
from rocwise.output.figures.sheet import Sheet

PLACES = ("auto", "below", "right", *Legend.codes, None)

# Reference lines carry this id: a legend may cover them, if it must.
GUIDE = "guide"

_MOST_LINES_BELOW = 14
_OUTSIDE_WIDTH = 52
_UNDER_CURVES = 2.8
_SMALLEST_SIZE = 5
# From 7 points to 6, the least that journals accept.
_COMPACT = 6 / 7


def add_legend(ax: Axes, place: str, corners: Sequence[str], size: float) -> None:
    """Add a legend of every labelled artist. "auto" takes the first free corner, or goes outside.

    Before it goes outside it is tried in a compact form. On a figure that would cut an outside
    legend off, it shrinks to fit the plot instead.
    """
    labels = ax.get_legend_handles_labels()[1]
    if not labels:
        return
    if place != "auto":
        _legend(ax, place, size)
        return
    boxes: dict[float, Bbox] = {}
    for covers_guides, scale in itertools.product((False, True), (1, _COMPACT)):
        if scale not in boxes:
            pixels = _legend(ax, corners[0], scale * size, is_compact=scale < 1).get_window_extent()
            boxes[scale] = pixels.transformed(ax.transAxes.inverted())
        for corner in corners:
            if _is_free(ax, _moved(boxes[scale], corner), covers_guides):
                _legend(ax, corner, scale * size, is_compact=scale < 1)
                return
    figure = ax.figure.figure  # The whole figure, also from a subfigure.
    if isinstance(figure, Sheet) or figure.get_layout_engine() is not None:
        lines = sum(_reflowed(label).count("\n") + 1 for label in labels)
        _legend(ax, "below" if lines <= _MOST_LINES_BELOW else "right", size)
    elif (excess := max(boxes[_COMPACT].size) / 0.92) > 1:
        _legend(ax, corners[0], max(_COMPACT * size / excess, _SMALLEST_SIZE), is_compact=True)


def _moved(box: Bbox, corner: str) -> Bbox:
    """A legend's box in another corner, in the plot's own coordinates."""
    gap = min(abs(box.x0), abs(1 - box.x1))
    left = gap if corner.endswith("left") else 1 - gap - box.width
    bottom = gap if corner.startswith("lower") else 1 - gap - box.height
    return Bbox.from_bounds(left, bottom, box.width, box.height)


def _is_free(ax: Axes, box: Bbox, covers_guides: bool) -> bool:
    if min(box.extents) < 0 or max(box.extents) > 1:
        return False
    pixels = box.transformed(ax.transAxes)
    if any(text.get_window_extent().overlaps(pixels) for text in ax.texts):
        return False
    guides = [line for line in ax.lines if (line.get_gid() or "").startswith(GUIDE)]
    lines = [line for line in ax.lines if not (covers_guides and line in guides)]
    areas = [each for each in ax.collections if isinstance(each, PolyCollection | LineCollection)]
    shapes: list[Any] = [(line, line.get_path(), False) for line in lines]
    shapes += [
        (area, path, isinstance(area, PolyCollection))
        for area in areas
        for path in area.get_paths()
    ]
    return not any(
        artist.get_transform().transform_path(path).intersects_bbox(pixels, filled=is_filled)
        for artist, path, is_filled in shapes
    )


def _legend(ax: Axes, place: str, size: float, *, is_compact: bool = False) -> Legend:
    style = text_style(size)
    handles, labels = ax.get_legend_handles_labels()
    if is_compact or place in ("below", "right"):
        labels = list(map(_packed if is_compact else _reflowed, labels))
    legend = ax.legend(
        handles,
        labels,
        prop=FontProperties(family=style["family"], size=size),
        facecolor=ax.get_facecolor(),
        edgecolor="none",
        framealpha=0.85,
        fancybox=False,
        handlelength=2.4,
        handletextpad=0.6,
        labelspacing=0.45,
        borderpad=0.3,
        **_anchor(ax, place),
    )
    legend.set_zorder(_UNDER_CURVES)
    for text in legend.get_texts():
        text.update(style)
    return legend


def _packed(label: str) -> str:
    r"""A short last line goes beside a short name, if that makes the entry no wider.

    >>> _packed("crp\nAUC 0.75 (0.61 to 0.85)\nCut-off ≥ 2").splitlines()
    ['crp\u2003Cut-off ≥ 2', 'AUC 0.75 (0.61 to 0.85)']
    """
    first, *rest = label.split("\n")
    if len(rest) > 1 and cells.width(first + rest[-1]) < max(map(cells.width, rest)):
        first += "\N{EM SPACE}" + rest.pop()
    return "\n".join([first, *rest])


def _reflowed(label: str) -> str:
    """Outside the plot there is room for longer lines."""
    lines: list[str] = []
    for line in label.split("\n"):
        if lines and cells.width(lines[-1] + line) < _OUTSIDE_WIDTH:
            lines[-1] += "\N{EM SPACE}" + line
        else:
            lines.append(line)
    return "\n".join(lines)


def _anchor(ax: Axes, place: str) -> dict[str, Any]:
    outside = {"loc": "upper left", "borderaxespad": 0}
    if place != "below":
        return outside | {"bbox_to_anchor": (1.02, 1)} if place == "right" else {"loc": place}
    line = ax.xaxis.label.get_fontproperties().get_size_in_points() / 72
    drop = 2.5 * line + (8 + rcParams["axes.labelpad"]) / 72
    under_label = ax.transAxes + ScaledTranslation(-4 * line, -drop, ax.figure.dpi_scale_trans)
    return outside | {"bbox_to_anchor": (0, 0), "bbox_transform": under_label}
