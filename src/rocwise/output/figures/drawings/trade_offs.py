"""The same points as the ROC curve on other axes: precision-recall and DET."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rocwise.message import Lang, Message, say
from rocwise.output import formats, terms
from rocwise.output.digits import short_threshold
from rocwise.output.figures.lettering import literal
from rocwise.output.figures.panel import Panel
from rocwise.output.figures.traces import Trace, area_text, entry, subdivided
from rocwise.stats.views.trade_offs import equal_error_threshold

_MEETING = {True: Message("{rate}, at {threshold}"), False: Message("{rate}, near {threshold}")}
_EQUAL_ERRORS = Message("Equal errors")
# Beside an equal error rate, a bare "Cut-off" would be taken for the threshold of that.
_CUTOFFS = {"youden": Message("Youden's cut-off"), "fixed": Message("Given cut-off")}
_CHOSEN = Message("Chosen cut-off")
_RATES = Message("FPR {fpr}, FNR {fnr}")

_DET_TICKS = np.array([1e-6, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999])
# Rates of 0 and 1 are at infinity on a probit axis: this is far enough off the plot.
_OFF_AXIS = 1e-15


def draw_precision_recall(panel: Panel, traces: Sequence[Trace]) -> None:
    """Draw the steps whose area is the average precision, over each curve's chance level."""
    lang = panel.lang
    panel.frame(
        say(lang, "Recall (sensitivity)"), say(lang, "Precision (positive predictive value)")
    )
    panel.unit_axes()
    panel.corners = ("lower left", "upper right", "lower right")
    is_shared = len({trace.curve.prevalence for trace in traces}) == 1
    for trace in traces:
        points, prevalence = trace.points("precision"), trace.curve.prevalence
        chance = say(lang, "Chance (prevalence {share})", share=formats.percent(prevalence))
        area = area_text(terms.AVERAGE_PRECISION(lang), trace.area, lang)
        line = panel.series(
            points.tpr,
            np.r_[points.ppv[1], points.ppv[1:]],
            entry(trace.name, area, "" if is_shared else chance, trace.cutoff_text(lang)),
            marked=trace.cutoff is not None,
            drawstyle="steps-pre",
        )
        if (point := trace.cutoff) is not None and point.tp + point.fp:
            panel.mark(point.tpr, point.tp / (point.tp + point.fp), line)
        if not is_shared or trace is traces[-1]:
            own = {"color": line.get_color(), "linestyle": line.get_linestyle()}
            style: dict[str, Any] = {"label": chance} if is_shared else own
            panel.guide(f"chance-{prevalence}", (0, 1), (prevalence, prevalence), **style)


def draw_det(panel: Panel, traces: Sequence[Trace]) -> None:
    """Draw the two error rates on probit axes, where normal scores give a straight line."""
    lang = panel.lang
    panel.frame(say(lang, "False positive rate (%)"), say(lang, "False negative rate (%)"))
    panel.corners = ("upper right", "lower left")
    _probit_axes(panel, [trace.curve.equal_error_rate for trace in traces])
    bends = _rate(np.linspace(-6, 6, 600))
    panel.guide("chance", bends, 1 - bends)
    is_alone = len(traces) == 1
    for trace in traces:
        points = trace.points("probit")
        fpr, tpr = subdivided(points.fpr, points.tpr, bends)
        tpr, fpr = subdivided(tpr, fpr, bends)
        cutoff = _cutoff_text(trace, lang, is_alone)
        label = entry(trace.name, _equal_error_text(trace, lang), "" if is_alone else cutoff)
        line = panel.series(fpr, 1 - tpr, label, marked=trace.cutoff is not None and not is_alone)
        if trace.cutoff is not None:
            panel.mark(trace.cutoff.fpr, 1 - trace.cutoff.tpr, line, cutoff if is_alone else "")
    if rates := [float(trace.area) for trace in traces if trace.area is not None]:
        style: dict[str, Any] = {"color": panel.ink, "markersize": 6, "zorder": 5}
        # Curves that are drawn on the same axes later share this entry.
        is_named = any(line.get_label() == _EQUAL_ERRORS(lang) for line in panel.ax.lines)
        panel.ax.plot(rates, rates, "+", label="" if is_named else _EQUAL_ERRORS(lang), **style)


def _cutoff_text(trace: Trace, lang: Lang, with_rates: bool) -> str:
    """The rates place a point that a rate of 0 puts off these axes."""
    if (point := trace.cutoff) is None:
        return ""
    text = trace.cutoff_text(lang, _CUTOFFS.get(point.rule.code, _CHOSEN))
    rates = _RATES(lang, fpr=formats.percent(point.fpr), fnr=formats.percent(1 - point.tpr))
    return f"{text}\n{rates}" if with_rates else text


def _equal_error_text(trace: Trace, lang: Lang) -> str:
    if trace.area is None:
        return ""
    tally = trace.curve.tally
    threshold, is_exact = equal_error_threshold(tally)
    rate = say(lang, "Equal error rate {rate}", rate=formats.percent(float(trace.area)))
    text = trace.spellings.get(threshold) or short_threshold(threshold, tally)
    return literal(_MEETING[is_exact](lang, rate=rate, threshold=text), 60)


def _probit_axes(panel: Panel, equal_errors: list[float]) -> None:
    """Both axes alike, around the equal error rates, and around any curves already drawn."""
    ax = panel.ax
    around = _probit(np.clip(equal_errors, 1e-3, 0.9))
    low, high = min(_rate(around.min() - 1.3), 0.01), max(_rate(around.max() + 1.3), 0.5)
    if ax.get_xscale() == "function":
        low, high = min(low, ax.get_xlim()[0]), max(high, ax.get_xlim()[1])
    last = _DET_TICKS.searchsorted(high)
    ticks = _DET_TICKS[max(_DET_TICKS.searchsorted(low, "right") - 1, 0) : last + 1]
    ax.set_xscale("function", functions=(_probit, _rate))
    ax.set_yscale("function", functions=(_probit, _rate))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(ticks, [f"{100 * tick:g}" for tick in ticks])
    ax.set(xlim=ticks[[0, -1]], ylim=ticks[[0, -1]])
    ax.grid(linewidth=0.3, alpha=0.5)


def _probit(rate: Any) -> Any:
    from scipy.special import ndtri

    return ndtri(np.clip(rate, _OFF_AXIS, 1 - _OFF_AXIS))


def _rate(probit: Any) -> Any:
    from scipy.special import ndtr

    return ndtr(probit)
