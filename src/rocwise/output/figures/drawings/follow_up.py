"""The AUC over follow-up time."""

from collections.abc import Mapping
from typing import Any

from rocwise.message import Message, say
from rocwise.output import formats, terms
from rocwise.output.figures.lettering import literal
from rocwise.output.figures.panel import GREY, Panel
from rocwise.output.figures.sheet import SIDE
from rocwise.stats.columns import Columns

_WIDTH, _HEIGHT = 1.5 * SIDE, 0.9 * SIDE
_MOST_SHADED = 2
# Between the bars of two scores at one horizon, as a share of the axis.
_APART = 0.008


def draw_auc_by_time(
    panel: Panel, tables: Mapping[Any, Columns], label: str | Message, level: float
) -> None:
    """Each score's `over_time` as a line, with a marker and an interval at each horizon."""
    ax = panel.ax
    last = max(table.time[-1] for table in tables.values()) or 1.0
    for number, (name, table) in enumerate(tables.items()):
        at, is_shaded = table.is_horizon, len(tables) <= _MOST_SHADED and not table.is_horizon.all()
        line = panel.series(table.time, table.auc, literal(name), marked=True)
        colour = line.get_color()
        if is_shaded:
            ax.fill_between(table.time, table.low, table.high, color=colour, alpha=0.15, lw=0)
        shift = _APART * last * (number - (len(tables) - 1) / 2)
        ax.vlines(table.time[at] + shift, table.low[at], table.high[at], colour, linewidth=0.9)
        for time, auc in zip(table.time[at], table.auc[at], strict=True):
            panel.mark(time + shift, auc, line)
    pointwise = say(panel.lang, "Pointwise {level}", level=formats.level(level, panel.lang))
    ax.plot([], [], "|", color=GREY, markersize=9, label=pointwise)
    panel.guide("chance", [0, 1.05 * last], [0.5, 0.5])
    ax.set_xlim(0, 1.05 * last)
    ax.set_ylim(max(min(ax.get_ylim()[0], 0.47), -0.015), 1.015)
    ax.xaxis.set_label_text(literal(label, 60) if isinstance(label, str) else label(panel.lang))
    ax.yaxis.set_label_text(terms.AUC(panel.lang))
    ax.spines[["right", "top"]].set_visible(False)
    panel.corners = ("lower left", "lower right", "upper right", "upper left")
    panel.resize(_WIDTH, _HEIGHT)
