"""Figures for scores that are probabilities: calibration and decision curves."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from rocwise.engine.thresholds import points_at
from rocwise.message import COMMA, Lang, Message, say
from rocwise.output import formats
from rocwise.output.figures.panel import GREY, UNIT, Panel
from rocwise.output.figures.traces import Trace, entry
from rocwise.stats.views.calibration import Calibration

# The distribution of the probabilities stands along the foot of the plot, up to this height.
_SPIKES, _SPIKE_HEIGHT = 100, 0.08


def draw_calibration(panel: Panel, traces: Sequence[Trace], level: float = 0.95) -> None:
    """Draw each smooth curve in its band. One that is alone gets its groups and distribution."""
    lang, is_alone = panel.lang, len(traces) == 1
    panel.frame(say(lang, "Predicted probability"), say(lang, "Observed share of positives"))
    panel.unit_axes()
    panel.corners = ("upper left", "lower right")
    panel.guide("calibrated", (0, 1), (0, 1))
    for trace in traces:
        found = trace.curve.calibration(level)
        smooth, facts = found.smooth, _facts(found, trace.curve.brier, is_alone, lang)
        line = panel.series(smooth.predicted, smooth.observed, entry(trace.name, *facts))
        style: dict[str, Any] = {"color": line.get_color(), "lw": 0}
        if is_alone or not len(smooth):
            groups = found.grouped
            name = say(lang, "Groups of similar probability") if is_alone else ""
            panel.ax.scatter(groups.predicted, groups.observed, 11, label=name, zorder=4, **style)
        if np.isfinite(smooth.low).any():
            name = say(lang, "{level} pointwise band", level=formats.share(level))
            shade: dict[str, Any] = {
                "alpha": 0.17 if is_alone else 0.1,
                "label": name if trace is traces[-1] else "",
            }
            panel.ax.fill_between(smooth.predicted, smooth.low, smooth.high, **shade, **style)
        if is_alone:
            _draw_spikes(panel, trace)


def _facts(found: Calibration, brier: float, is_alone: bool, lang: Lang) -> list[str]:
    """With their intervals, where there is room."""
    measures = [
        (Message("Slope {value}"), found.slope),
        (Message("Intercept {value}"), found.intercept),
        (Message("O/E {value}"), found.observed_over_expected),
    ]
    write: Any = partial(formats.estimate, lang=lang) if is_alone else formats.value
    facts = [
        phrase(lang, value=write(each, style=formats.coarse))
        for phrase, each in measures
        if np.isfinite(each.value)
    ]
    facts.append(say(lang, "Brier score {value}", value=formats.ratio(brier)))
    return facts if is_alone else [COMMA(lang).join(facts[at : at + 2]) for at in (0, 2)]


def _draw_spikes(panel: Panel, trace: Trace) -> None:
    tally, edges = trace.curve.tally, np.linspace(0, 1, _SPIKES + 1)
    points = [len(tally.scores), *points_at(tally, edges[1:-1]), 0]
    weight = -np.diff(tally.tp[points] + tally.fp[points])
    middles, heights = (edges[1:] + edges[:-1]) / 2, _SPIKE_HEIGHT * weight / weight.max()
    panel.ax.vlines(middles, UNIT[0], UNIT[0] + heights, color=GREY, linewidth=0.7)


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
