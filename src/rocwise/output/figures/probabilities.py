"""Figures for scores that are probabilities: calibration and decision curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rocwise.message import say
from rocwise.output import formats
from rocwise.output.figures.panel import GREY, Panel
from rocwise.output.figures.traces import Trace, entry

# The area, in square points, of the dot of a step that holds every row.
_WHOLE_DOT = 220


def draw_calibration(panel: Panel, traces: Sequence[Trace]) -> None:
    """Draw each isotonic fit, with a dot on each step whose area is its share of the rows."""
    lang = panel.lang
    panel.frame(say(lang, "Predicted probability"), say(lang, "Observed share of positives"))
    panel.unit_axes()
    panel.corners = ("upper left", "lower right")
    panel.guide("calibrated", (0, 1), (0, 1))
    for trace in traces:
        steps = trace.curve.calibration()
        brier = say(lang, "Brier score {value}", value=formats.ratio(trace.curve.brier))
        ends = np.column_stack([steps.low, steps.high]).ravel()
        line = panel.series(ends, steps.observed.repeat(2), entry(trace.name, brier))
        sizes = _WHOLE_DOT * steps.weight / steps.weight.sum()
        style: dict[str, Any] = {"color": line.get_color(), "alpha": 0.5, "lw": 0, "clip_on": False}
        panel.ax.scatter(steps.predicted, steps.observed, sizes, zorder=3, **style)


def draw_decision(
    panel: Panel, traces: Sequence[Trace], thresholds: Any = None, prevalence: float | None = None
) -> None:
    """Draw each score's net benefit, beside treating everyone and treating no one."""
    ax, lang = panel.ax, panel.lang
    panel.frame(say(lang, "Threshold probability"), say(lang, "Net benefit"))
    panel.corners = ("upper right", "lower left")
    shares = [prevalence or trace.curve.prevalence for trace in traces]
    top = max(1.05 * max(shares), ax.get_ylim()[1] if ax.lines else 0)
    for trace, share in zip(traces, shares, strict=True):
        table = trace.curve.decision_curve(thresholds, prevalence=prevalence)
        order = table.threshold.argsort()
        x, name = table.threshold[order], entry(trace.name) or say(lang, "Treat by the score")
        line = panel.series(x, table.net_benefit[order], name)
        if len(set(shares)) > 1 or trace is traces[-1]:
            colour = line.get_color() if len(set(shares)) > 1 else GREY
            label = say(lang, "Treat all") if trace is traces[-1] else ""
            style: dict[str, Any] = {"color": colour, "linewidth": 0.8, "label": label}
            panel.guide(f"treat-all-{share}", x, table.treat_all[order], **style)
    style = {"color": panel.ink, "linestyle": (0, (1, 2)), "linewidth": 0.8}
    panel.guide("treat-none", x[[0, -1]], (0, 0), label=say(lang, "Treat none"), **style)
    ax.set_ylim(-0.15 * top, top)
    ax.margins(x=0.025)
