"""A forest plot: AUCs with their intervals, one a row."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rocwise.errors import InputError
from rocwise.message import Listed, Message, say
from rocwise.output import formats
from rocwise.output.figures.lettering import literal
from rocwise.output.figures.panel import COLOURS, Panel
from rocwise.output.figures.sheet import SIDE
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.estimate import Estimate

MEAN = Message("Mean")
OVERALL = Message("Overall")
_WITHOUT_AUC = Message("{n:,} more {n:has|have} no AUC")

_MOST_NAMED_ROWS = 60
# More lines than this could not be told apart.
_MOST_DRAWN_ROWS = 2000


class Row(NamedTuple):
    """One line of the plot. A summary, such as all groups together, is drawn as a diamond."""

    name: Any
    value: float
    low: float
    high: float
    sizes: tuple[int, int] | None = None
    level: float | None = None
    is_summary: bool = False


def row_of(name: Any, auc: Estimate | float, source: Any = None, is_summary: bool = False) -> Row:
    """The row of an AUC, with the classes' sizes if its source is a curve."""
    sizes = source.tally.class_sizes if isinstance(source, RocCurve) else None
    if not isinstance(auc, Estimate):
        return Row(name, auc, math.nan, math.nan, sizes, is_summary=is_summary)
    return Row(name, auc.value, auc.low, auc.high, sizes, auc.confidence_level, is_summary)


def table_rows(table: Columns, level: float | None = None) -> list[Row]:
    """The rows of a table that starts with their names, as `roc_auc_by` gives it."""
    if not {"auc", "low", "high"} <= set(table.names):
        raise InputError(
            "The table has the columns {names}. A forest plot needs auc, low and high, as "
            "rocwise.roc_auc_by gives them.",
            names=Listed(table.names),
        )
    sizes: Any = [None] * len(table)
    if {"n_positive", "n_negative"} <= set(table.names):
        sizes = zip(table.n_positive.tolist(), table.n_negative.tolist(), strict=True)
    levels = np.full(len(table), getattr(table, "confidence_level", level)).tolist()
    values = (table[name].tolist() for name in ("auc", "low", "high"))
    keys = table[table.names[0]]
    names = (" / ".join(map(str, key)) if isinstance(key, tuple) else key for key in keys)
    return list(map(Row, names, *values, sizes, levels))


def draw_forest(panel: Panel, rows: Sequence[Row]) -> None:
    """Draw the rows from the top. Too many to name are drawn in order of AUC, without names."""
    lang = panel.lang
    level, *others = {row.level for row in rows}
    named = say(lang, "CI") if level is None or others else formats.level(level, lang)
    heading = say(lang, "AUC ({level})", level=named)
    panel.ax.xaxis.set_label_text(heading)
    if len(rows) > _MOST_NAMED_ROWS:
        _draw_ranked(panel, rows)
    else:
        _draw_named(panel, rows, heading)
    least = np.nanmin([0.5, *(row.low for row in rows), *(row.value for row in rows)])
    panel.ax.set_xlim(max(least - 0.03, -0.01), 1.01)
    panel.guide("chance", (0.5, 0.5), (0, 1), transform=panel.ax.get_xaxis_transform())
    panel.ax.spines[["left", "right", "top"]].set_visible(False)
    panel.ax.tick_params("y", length=0)


def _draw_named(panel: Panel, rows: Sequence[Row], heading: str) -> None:
    ax = panel.ax
    names = [literal(row.name, 30) for row in rows]
    # In lines of text.
    heights = np.array([name.count("\n") + 1.7 for name in names])
    y = heights.cumsum() - heights / 2
    is_summary = np.array([row.is_summary for row in rows])
    value, low, high = np.array([row[1:4] for row in rows]).T
    colours = [panel.ink if row.is_summary else COLOURS[0] for row in rows]
    ax.hlines(y, low, high, colors=colours, linewidth=1.2)
    for chosen, marker, colour in ((~is_summary, "s", COLOURS[0]), (is_summary, "D", panel.ink)):
        style: dict[str, Any] = {"color": colour, "markersize": 4.5, "clip_on": False}
        # Out of the layout, where a line without points would count as the figure's corner.
        ax.plot(value[chosen], y[chosen], marker, in_layout=False, **style)
    ax.set_yticks(y, names, **panel.small)
    ax.set_ylim(heights.sum() + 0.3, 0)
    columns = {heading: [formats.estimate(row, panel.lang) for row in rows]}
    if len({row.sizes for row in rows}) > 1:
        sizes = ["{:,} / {:,}".format(*row.sizes) if row.sizes else "" for row in rows]
        columns[say(panel.lang, "Pos. / neg.")] = sizes
    _write_columns(panel, columns, y)
    panel.resize(0.8 * SIDE, heights.sum() * 1.2 * panel.small["size"] / 72)


def _write_columns(panel: Panel, columns: dict[str, list[str]], y: Any) -> None:
    """Write columns of text to the right of the plot, each clear of the one before."""
    beside, shift = panel.ax.get_yaxis_transform(), 6.0
    for heading, texts in columns.items():
        notes = [panel.note(heading, (1, 1), (shift, 1), va="bottom")]
        notes += [
            panel.note(text, (1, at), (shift, 0), xycoords=beside, va="center")
            for text, at in zip(texts, y, strict=True)
        ]
        widest = max(notes, key=lambda note: len(note.get_text()))
        shift += widest.get_window_extent().width * 72 / panel.ax.figure.dpi + 10


def _draw_ranked(panel: Panel, rows: Sequence[Row]) -> None:
    ax, lang = panel.ax, panel.lang
    plain = [row[1:4] for row in rows if not row.is_summary]
    ranked = np.array(sorted(row for row in plain if not math.isnan(row[0]))).reshape(-1, 3)
    y = np.linspace(0, len(ranked) - 1, min(len(ranked), _MOST_DRAWN_ROWS)).round().astype(int)
    value, low, high = ranked[y].T
    ends = np.column_stack([low, high, np.full(len(y), np.nan)]).ravel()
    thickness = min(max(120 / (len(y) or 1), 0.15), 1)
    ax.plot(ends, y.repeat(3), color=COLOURS[6], linewidth=thickness, solid_capstyle="butt")
    ax.plot(value, y, "o", color=COLOURS[0], markersize=1.8, markeredgewidth=0)
    for row in rows:
        if row.is_summary:
            label = f"{literal(row.name)}\n{formats.estimate(row, lang)}"
            panel.series((row.value, row.value), (-1, len(ranked)), label, color=panel.ink)
    lines = [say(lang, "{n:,} in order of AUC", n=len(ranked))]
    lines += [say(lang, "{n:,} drawn, at even steps", n=len(y))] * (len(y) < len(ranked))
    lines += [_WITHOUT_AUC(lang, n=len(plain) - len(ranked))] * (len(ranked) < len(plain))
    panel.frame(ax.get_xlabel(), "\n".join(lines))
    panel.corners = ("upper left", "lower right")
    ax.set_yticks([])
