"""Weak slices: each one's AUC and interval, beside the AUC that was expected of it."""

from collections.abc import Sequence

import numpy as np

from rocwise.engine.arrays import FloatArray
from rocwise.message import say
from rocwise.output.figures.drawings.forest import Row, draw_forest
from rocwise.output.figures.panel import COLOURS, Panel


def draw_shortfalls(panel: Panel, rows: Sequence[Row], expected: FloatArray) -> None:
    """A forest plot, with a ring at what was expected of each of its first rows."""
    draw_forest(panel, rows)
    ax = panel.ax
    style = {"color": COLOURS[1], "markerfacecolor": "white", "markersize": 5, "clip_on": False}
    ax.plot(expected, ax.get_yticks()[: len(expected)], "o", in_layout=False, **style)  # type: ignore[arg-type]
    ax.set_xlim(left=np.min([ax.get_xlim()[0], *np.subtract(expected, 0.03)]))
    if len(expected):
        ax.xaxis.set_label_text(say(panel.lang, "{axis}; rings: expected", axis=ax.get_xlabel()))
