"""A dot plot: each class's scores side by side, with their medians and the cut-off."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, FloatArray
from rocwise.engine.tally import Tally
from rocwise.message import say
from rocwise.output import terms
from rocwise.output.figures.lettering import literal, text_style
from rocwise.output.figures.panel import CLASS_COLOURS, GREY, Panel
from rocwise.output.figures.score_axis import along, between_bars, score_axis
from rocwise.output.figures.sheet import SIDE
from rocwise.output.figures.traces import Trace, rates_text
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.views.histogram import Histogram

MOST_DOTS = 500
# The plot's width as a share of a square one's, so that three fit across a page.
WIDTH = 0.62

# As shares of the score axis: the heights of a dot and of a tick's label, and how far outside it
# the scores beyond it stand.
_DOT, _TICK_ROOM, _OUTSIDE = 0.02, 0.045, 0.07
# As shares of the distance between the classes: a dot's width, and the widest row of dots.
_STEP, _SWARM = 0.06, 0.84


def are_quantiles(tally: Tally) -> bool:
    """Whether the dots are equally spaced quantiles, as the rows are too many or have weights."""
    totals = (tally.positive_total, tally.negative_total)
    return max(totals) > MOST_DOTS or totals != tuple(tally.class_sizes)


def draw_dots(panel: Panel, trace: Trace, marks: Sequence[tuple[OperatingPoint, str]] = ()) -> None:
    """Draw the negatives on the left and the positives on the right. `marks` are more cut-offs."""
    ax, lang, tally = panel.ax, panel.lang, trace.curve.tally
    bins = trace.bins()
    name = terms.SCORE_VALUE(lang) if trace.name is None else str(trace.name)
    ax.yaxis.set_label_text(score_axis(panel, bins, name, "y"))
    classes = trace.classes or (terms.POSITIVE(lang), terms.NEGATIVE(lang))
    labels, drawn = [], []
    for x, counts, size, colour, label in zip(
        (1, 0), (tally.tp, tally.fp), tally.class_sizes, CLASS_COLOURS, classes, strict=True
    ):
        scores = _quantiles(tally, counts, min(size, MOST_DOTS))
        drawn.append(places := np.sort([bins.position(score) for score in scores]))
        across, up = _swarm(_heights(bins, places), bins)
        y = [along(bins, share) for share in up]
        style: dict[str, Any] = {"markersize": 3, "markeredgewidth": 0, "alpha": 0.85}
        ax.plot(x + across, y, "o", color=colour, gid=f"dots-{x}", **style)
        median = _median(bins, tally, counts)
        ax.plot([x - 0.3, x + 0.3], [median] * 2, color=panel.ink, lw=1.2, gid=f"median-{x}")
        labels.append(f"{literal(label, 14)}\nn = {size:,}")
    ax.set_xticks((1, 0), labels, **panel.small)
    ax.set_xlim(-0.5, 1.5)
    _finish_score_axis(panel, bins, trace, np.concatenate(drawn))
    if are_quantiles(tally):
        ax.xaxis.set_label_text(say(lang, "Dots are quantiles"), **panel.small)
    _draw_marks(panel, bins, [each for each in marks if each[0] is not trace.cutoff])
    if (point := trace.cutoff) is not None:
        ax.axhline(between_bars(bins, point), color=panel.ink, lw=0.8, linestyle=(0, (4, 2)))
        text = f"{trace.cutoff_text(lang)}\n{rates_text(point, lang)}"
        panel.note(text, (0.5, 1), (0, 3), ha="center", va="bottom", size=0.75 * panel.size)
        ax.set_title(ax.get_title(), pad=3 * panel.size, **text_style(panel.size))
    panel.resize(WIDTH * SIDE, 0.85 * SIDE)


def _draw_marks(panel: Panel, bins: Histogram, marks: Sequence[tuple[OperatingPoint, str]]) -> None:
    """Each line is named to the right of the plot, clear of the name below."""
    placed = sorted((between_bars(bins, point), text) for point, text in marks)
    height = -1.0
    for at, text in placed:
        panel.ax.axhline(at, color=panel.ink, lw=0.6, linestyle=(0, (1, 1.5)))
        share = (panel.ax.transScale + panel.ax.transLimits).transform((0, at))[1]
        height = max(share, height + _TICK_ROOM)
        panel.note(literal(text), (1, height), (3, 0), va="center", size=0.75 * panel.size)


def _quantiles(tally: Tally, counts: Array, n: int) -> Array:
    """The scores in the middle of `n` equal shares of a class: with a share a row, every score."""
    middles = (np.arange(n) + 0.5) / n * counts[-1]
    scores: Array = tally.scores[counts.searchsorted(middles) - 1]
    return scores


def _median(bins: Histogram, tally: Tally, counts: Array) -> float:
    points = [counts.searchsorted(counts[-1] / 2, side) for side in ("left", "right")]
    ends = along(bins, -_OUTSIDE), along(bins, 1 + _OUTSIDE)
    middle = [np.clip(bins.position(tally.scores[point - 1]), *ends) for point in points]
    return float(np.mean(middle))


def _heights(bins: Histogram, places: FloatArray) -> FloatArray:
    """Each place's share of the way along the axis."""
    low, high = bins.edges[[0, -1]]
    scale: Any = np.log if bins.is_log else np.asarray
    shares = (scale(places.clip(low, high)) - scale(low)) / (scale(high) - scale(low))
    return np.select([places < low, places > high], [-_OUTSIDE, 1 + _OUTSIDE], shares)


def _swarm(heights: FloatArray, bins: Histogram) -> tuple[FloatArray, FloatArray]:
    """Set dots of nearly one height side by side. A grade's many dots take several lines."""
    across, up = np.zeros(len(heights)), heights.copy()
    _, starts = np.unique((heights / _DOT).round(), return_index=True)
    most_lines = max(int(0.7 / (len(bins.edges) - 1) / _DOT), 1) if bins.is_discrete else 1
    for band in np.split(np.arange(len(heights)), starts[1:]):
        lines = np.array_split(band, min(int(len(band) * _STEP / _SWARM) + 1, most_lines))
        for number, line in enumerate(lines):
            places = np.arange(len(line)) - (len(line) - 1) / 2
            outwards = places[np.argsort(np.abs(places), kind="stable")]
            across[line] = outwards * min(_STEP, _SWARM / len(line))
            up[line] += (number - (len(lines) - 1) / 2) * _DOT
    return across, up


def _finish_score_axis(panel: Panel, bins: Histogram, trace: Trace, places: FloatArray) -> None:
    """Name the grades and the limits of measurement. Set apart the scores beyond the axis."""
    ax, (low, high) = panel.ax, bins.edges[[0, -1]]
    spelt = {bins.position(value): literal(text, 14) for value, text in trace.spellings.items()}
    named = {at: text for at, text in spelt.items() if low <= at <= high}
    ends = [-0.03, 1.03]
    for end, sign, beyond in ((0, -1, places[places < low]), (1, 1, places[places > high])):
        if len(beyond):
            at, edge = beyond[0], f"{'>' if end else '<'} {(low, high)[end]:.4g}"
            one = spelt.get(at, f"{at:.6g}".replace("inf", "∞"))
            named[along(bins, end + sign * _OUTSIDE)] = one if (beyond == at).all() else edge
            ax.axhline(along(bins, end + sign * _OUTSIDE / 2), color=GREY, lw=0.5, linestyle=":")
            ax.minorticks_off()
            ends[end] += sign * _OUTSIDE
    if named:
        ticks, taken = ax.get_yticks(), _heights(bins, np.array(list(named)))
        is_clear = np.abs(_heights(bins, ticks)[:, None] - taken).min(axis=1) > _TICK_ROOM
        named |= {tick: f"{tick:.12g}" for tick in ticks[is_clear]}
        ax.set_yticks(list(named), list(named.values()), **panel.small)
    ax.set_ylim(along(bins, ends[0]), along(bins, ends[1]))
