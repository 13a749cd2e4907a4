"""An axis of scores, on the scale that their histogram chose."""

import math

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from rocwise.message import say
from rocwise.output import formats
from rocwise.output.figures.lettering import literal
from rocwise.output.figures.panel import Panel
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.views.histogram import Histogram

_MOST_STEP_TICKS = 12


def score_axis(panel: Panel, bins: Histogram, name: str, which: str = "x") -> str:
    """Set the scale and the ticks, all within the edges. Returns the axis's label."""
    axis, (low, high) = getattr(panel.ax, f"{which}axis"), bins.edges[[0, -1]]
    if bins.origin:
        name += f" {'−' if bins.origin > 0 else '+'} {formats.threshold(abs(bins.origin))}"
    ticks = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high))
    if bins.is_log:
        name = say(panel.lang, "{name} (log scale)", name=name)
        panel.ax.set(**{f"{which}scale": "log"})
        steps = (1, 2, 5) if high < 300 * low else (1,)
        ticks = np.asarray(LogLocator(subs=steps, numticks=7).tick_values(low, high))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())
    elif bins.is_discrete and len(bins.edges) <= _MOST_STEP_TICKS:
        ticks = (bins.edges[:-1] + bins.edges[1:]) / 2
    axis.set_ticks(ticks[(ticks >= low) & (ticks <= high)])
    return literal(name, 44)


def along(bins: Histogram, share: float) -> float:
    """The position at a share of the way from the first edge to the last."""
    ends = np.log(bins.edges[[0, -1]]) if bins.is_log else bins.edges[[0, -1]]
    position = float(ends[0] + share * (ends[1] - ends[0]))
    return math.exp(min(max(position, -700), 700)) if bins.is_log else position


def cutoff_position(bins: Histogram, point: OperatingPoint) -> float:
    """The threshold's place, or the end of the axis that it lies beyond."""
    strictest = math.inf if point.direction == "higher" else -math.inf
    at = strictest if point.threshold is None else bins.position(point.threshold)
    return float(np.clip(at, bins.edges[0], bins.edges[-1]))


def between_bars(bins: Histogram, point: OperatingPoint) -> float:
    """On a rating scale the line goes beside the threshold's bar, which is called whole or not."""
    at = cutoff_position(bins, point)
    if not bins.is_discrete:
        return at
    # A nudge towards the side that the threshold is not on, against rounding in the bars' centres.
    is_under = (point.direction == "higher") == point.inclusive
    nudge = (bins.edges[1] - bins.edges[0]) * (-2e-3 if is_under else 2e-3)
    return float(bins.edges[np.abs(bins.edges - (at + nudge)).argmin()])
