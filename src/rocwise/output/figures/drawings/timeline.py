"""A measure in each period of time, as a line with a band."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import PercentFormatter

from rocwise.engine.arrays import Array, FloatArray
from rocwise.message import say
from rocwise.output import formats
from rocwise.output.figures.lettering import literal
from rocwise.output.figures.panel import Panel
from rocwise.output.figures.sheet import SIDE

_WIDTH, _HEIGHT = 1.8 * SIDE, 0.8 * SIDE
_MOST_BANDS, _MOST_MARKED, _MOST_BOLD, _MOST_CORNERS = 3, 60, 200, 3000
# What the axis has room for, with a gap after each date.
_LETTERS = 80


class Step(NamedTuple):
    """A change in the periods from `first` to `last`. `texts` are the two means as written."""

    first: int
    last: int
    earlier: float
    recent: float
    texts: tuple[str, str]


class Line(NamedTuple):
    """The periods that have rows, in order. Each ends where a next one would start."""

    name: str
    periods: Sequence[str]
    start: Array
    end: Array
    value: FloatArray
    low: FloatArray
    high: FloatArray
    step: Step | None = None


def draw_timeline(
    panel: Panel, lines: Sequence[Line], labels: tuple[str, str], level: float, is_percent: bool
) -> None:
    """Bands, and the means on each side of a change, are drawn only where there are few lines."""
    ax, has_room = panel.ax, len(lines) <= _MOST_BANDS
    for line in lines:
        _draw_line(panel, line, has_room)
    if sum(len(line.periods) for line in lines) * (3 if has_room else 1) > _MOST_CORNERS:
        for each in (*ax.lines, *ax.collections):
            each.set_rasterized(True)  # A page has no room for so many corners.
    _name_periods(panel, lines)
    named = formats.with_level(labels[1], level, panel.lang)
    ax.xaxis.set_label_text(literal(labels[0], 60))
    ax.yaxis.set_label_text(named if has_room else labels[1])
    low, high = ax.get_ylim()
    ax.set_ylim(max(low, -0.01 * high), min(high, 1.005))
    if is_percent:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["right", "top"]].set_visible(False)
    panel.corners = ("lower left", "upper right", "upper left", "lower right")
    panel.resize(_WIDTH, _HEIGHT)


def _draw_line(panel: Panel, line: Line, has_room: bool) -> None:
    # No line is drawn through a period that has no rows.
    gaps, at = np.flatnonzero(line.start[1:] != line.end[:-1]) + 1, line.start.astype(np.float64)
    x, y, low, high = (np.insert(each, gaps, np.nan) for each in (at, *line[4:7]))
    is_marked = _is_alone(y) | (len(at) <= _MOST_MARKED)
    marks: dict[str, Any] = {"markevery": is_marked, "markersize": 3, "markeredgewidth": 0.8}
    if len(at) > _MOST_BOLD:
        marks |= {"markersize": 1, "linewidth": 0.6}
    drawn = panel.series(x, y, literal(line.name), marked=True, **marks)
    colour = drawn.get_color()
    if not has_room:
        return
    panel.ax.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
    alone = _is_alone(low)
    panel.ax.vlines(x[alone], low[alone], high[alone], colour, alpha=0.3, linewidth=2)
    if (step := line.step) is not None:
        turn = (at[step.first - 1] + at[step.first]) / 2
        end = at[step.last] + (at[step.first] - turn) * (step.first == step.last)
        label = say(
            panel.lang, "Mean: {before}, then {after}", before=step.texts[0], after=step.texts[1]
        )
        panel.ax.plot(
            [at[0], turn, turn, end], np.repeat([step.earlier, step.recent], 2), linewidth=0.9,
            color=colour if line.name else panel.ink, label="" if line.name else label, zorder=4,
        )  # fmt: skip


def _is_alone(values: FloatArray) -> Any:
    known = np.pad(~np.isnan(values), 1)
    return known[1:-1] & ~known[:-2] & ~known[2:]


def _name_periods(panel: Panel, lines: Sequence[Line]) -> None:
    """As many of the periods' own names as fit, counting back from the latest."""
    names = {
        at: name
        for line in lines
        for at, name in zip(line.start.astype(np.float64).tolist(), line.periods, strict=True)
    }
    room = (max(names) - min(names)) * (max(map(len, names.values())) + 3) / _LETTERS
    ticks: list[float] = []
    for at in sorted(names, reverse=True):
        if not ticks or ticks[-1] - at >= room:
            ticks.append(at)
    panel.ax.set_xticks(ticks, [names[at] for at in ticks], **panel.small)
    panel.ax.update_datalim([(min(names), 0), (max(names), 0)], updatey=False)
    panel.ax.margins(x=0.02)
