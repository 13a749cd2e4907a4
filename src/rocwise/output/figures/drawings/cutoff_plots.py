"""What a cut-off does: the classes' histograms, the rates along the score, and the 2x2 table."""

import itertools
import math
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Rectangle

from rocwise.message import say
from rocwise.output import formats, terms
from rocwise.output.figures.lettering import text_style
from rocwise.output.figures.panel import CLASS_COLOURS, COLOURS, Panel
from rocwise.output.figures.score_axis import along, between_bars, cutoff_position, score_axis
from rocwise.output.figures.traces import Trace, class_names, cutoff_text, entry
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.views.histogram import Histogram

# The room for a bar of scores that are off the axis, as a share of the axis.
_SIDE_ROOM = 0.09


def draw_histogram(panel: Panel, trace: Trace) -> None:
    """Draw the positives upwards and the negatives downwards; the cut-off makes four quarters."""
    ax, lang = panel.ax, panel.lang
    bins = trace.bins()
    score = terms.SCORE_VALUE(lang) if trace.name is None else str(trace.name)
    panel.frame(score_axis(panel, bins, score), say(lang, "Share of the class (%)"))
    shares = [100 * (counts / counts.sum()) for counts in (bins.positives, bins.negatives)]
    left, right = _bar_ends(bins)
    used = (shares[0] + shares[1]) > 0
    names = class_names(trace.classes, lang)
    for sign, share, colour, name, n in zip(
        (1, -1), shares, CLASS_COLOURS, names, trace.curve.tally.class_sizes, strict=True
    ):
        heights, widths = sign * share[used], (right - left)[used]
        ax.bar(left[used], heights, widths, align="edge", color=colour, edgecolor="white", lw=0.3)
        # A long name takes its count on a new line, to stay beside its own half.
        text = terms.CLASS_SIZE(lang, label=name if len(name) < 10 else name + "\n", n=n)
        panel.note(text, (1, 0.5 + sign / 4), (4, 0), rotation=-90, va="center", ma="center")
    _name_side_bars(panel, bins, shares[0], used)
    ax.axhline(0, color=panel.ink, linewidth=0.6)
    ends = -0.02 - _SIDE_ROOM * used[0], 1.02 + _SIDE_ROOM * used[-1]
    ax.set_xlim(along(bins, ends[0]), along(bins, ends[1]))
    ax.set_ylim(np.array([-1.25, 1.25]) * np.max(shares))
    ax.yaxis.set_major_formatter(_unsigned_percent)
    if (point := trace.cutoff) is not None:
        _cutoff_line(panel, trace, between_bars(bins, point))
        _count_quarters(panel, point)


def draw_rates(panel: Panel, trace: Trace, *, specificity: bool = False) -> None:
    """Draw TPR and FPR, or specificity, as the steps that they are along the threshold."""
    lang = panel.lang
    bins, points = trace.bins(), trace.points("linear")
    name = (
        say(lang, "Threshold of {name}", name=trace.name) if trace.name else terms.THRESHOLD(lang)
    )
    panel.frame(score_axis(panel, bins, name), terms.RATE(lang))
    panel.unit_axes("y")
    panel.corners = ("upper right", "lower left", "upper left", "lower right")
    panel.ax.set_xlim(along(bins, -0.02), along(bins, 1.02))
    start = math.inf if trace.curve.direction == "higher" else -math.inf
    x = np.array([start, *map(bins.position, points.threshold[1:]), -start])
    x = x.clip(along(bins, -0.03), along(bins, 1.03))
    labels = (terms.SENSITIVITY, terms.SPECIFICITY) if specificity else (terms.TPR, terms.FPR)
    columns = (points.tpr, points.specificity if specificity else points.fpr)
    lines = [
        panel.series(x, np.r_[rate, rate[-1]], label(lang), drawstyle="steps-post")
        for label, rate in zip(labels, columns, strict=True)
    ]
    if (point := trace.cutoff) is not None:
        at = cutoff_position(bins, point)
        _cutoff_line(panel, trace, at)
        if point.threshold is not None and at == bins.position(point.threshold):
            panel.mark(at, point.tpr, lines[0])
            panel.mark(at, 1 - point.fpr if specificity else point.fpr, lines[1])


def draw_confusion(
    panel: Panel,
    point: OperatingPoint,
    name: Any,
    classes: tuple[Any, Any] | None,
    rule: str | None = None,
) -> None:
    """Draw the 2x2 table, each cell shaded by its share of its actual class."""
    ax, lang = panel.ax, panel.lang
    panel.frame(entry(name, cutoff_text(point, lang, rule)), terms.ACTUAL(lang))
    shares = (point.tpr, 1 - point.tpr, point.fpr, 1 - point.fpr)
    places = itertools.product((0, 1), (0, 1))
    for (row, column), (cell, term), share in zip(places, terms.CELLS.items(), shares, strict=True):
        shade = 1 - (0.05 + 0.55 * share) * (1 - np.array(to_rgb(COLOURS[0])))
        ax.add_patch(Rectangle((column, row), 1, 1, facecolor=shade, edgecolor="white", lw=2))
        centre = (column + 0.5, row + 0.5)
        style: dict[str, Any] = {"xycoords": "data", "ha": "center", "color": "black"}
        number = formats.count(getattr(point, cell))
        large = text_style(panel.size * min(1.75, 16 / len(number)))
        panel.note(term(lang), centre, (0, 1.5 * panel.size), va="bottom", **style)
        panel.note(number, centre, va="center", **style, **large)
        panel.note(formats.percent(share), centre, (0, -1.5 * panel.size), va="top", **style)
    called = [terms.CALLED_POSITIVE(lang), terms.CALLED_NEGATIVE(lang)]
    lettering = text_style(panel.size)
    ax.set_xticks((0.5, 1.5), called, **lettering)
    actual = class_names(classes, lang)
    ax.set_yticks((0.5, 1.5), actual, rotation=90, va="center", ma="center", **lettering)
    ax.set(xlim=(0, 2), ylim=(2, 0), frame_on=False)
    ax.tick_params(length=0, grid_alpha=0)


def _unsigned_percent(height: float, _: float) -> str:
    return f"{abs(height):g}" if abs(height) <= 100 else ""


def _bar_ends(bins: Histogram) -> tuple[Any, Any]:
    """The left and right ends of every bar, with the two for scores off the axis set apart."""
    gap = 0.12 * np.diff(bins.edges) * bins.is_discrete
    left = [along(bins, -_SIDE_ROOM), *(bins.edges[:-1] + gap), along(bins, 1.05)]
    right = [along(bins, -0.05), *(bins.edges[1:] - gap), along(bins, 1 + _SIDE_ROOM)]
    return np.array(left), np.array(right)


def _name_side_bars(panel: Panel, bins: Histogram, heights: Any, used: Any) -> None:
    for end, sign, share in ((0, "<", -0.07), (-1, ">", 1.07)):
        if used[end]:
            at = (along(bins, share), heights[end])
            text = f"{sign} {bins.edges[end]:.4g}"
            panel.note(text, at, (0, 3), xycoords="data", rotation=90, ha="center", va="bottom")


def _cutoff_line(panel: Panel, trace: Trace, at: float) -> None:
    ax = panel.ax
    ax.axvline(at, color=panel.ink, linewidth=0.8, linestyle=(0, (4, 2)), zorder=2.5)
    share = float((ax.transScale + ax.transLimits).transform((at, 0))[0])
    align = "left" if share < 0.25 else "right" if share > 0.75 else "center"
    panel.note(trace.cutoff_text(panel.lang), (share, 1), (0, 2), ha=align, va="bottom")
    ax.set_title(ax.get_title(), pad=2 * panel.size, **text_style(panel.size))


def _count_quarters(panel: Panel, point: OperatingPoint) -> None:
    called = int(point.direction == "higher")
    corners = itertools.product((1, 0), (called, 1 - called))
    box = {"facecolor": panel.ax.get_facecolor(), "edgecolor": "none", "pad": 1}
    for (y, x), (cell, term) in zip(corners, terms.CELLS.items(), strict=True):
        text = f"{term(panel.lang)} {formats.count(getattr(point, cell))}"
        ha, va = ("left", "right")[x], ("bottom", "top")[y]
        panel.note(text, (x, y), (4 - 8 * x, 4 - 8 * y), ha=ha, va=va, bbox=box)
