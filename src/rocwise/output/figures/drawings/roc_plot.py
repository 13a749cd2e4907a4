"""The ROC curve, with its band, cut-off and partial area."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

from rocwise.engine.arrays import FloatArray
from rocwise.engine.condense.thinning import PIXELS, thin_counts
from rocwise.message import Message, say
from rocwise.output import formats, terms
from rocwise.output.figures.panel import GREY, Panel
from rocwise.output.figures.traces import Trace, area_text, entry, rates_text, subdivided
from rocwise.stats.bootstrap.measures import Span
from rocwise.stats.designs.folds import CrossValidatedAuc
from rocwise.stats.estimate import Estimate

_Folds = tuple[Any, CrossValidatedAuc, Estimate | float]

_RANGE = {"fpr": Message("False positive rate {span}"), "tpr": Message("Sensitivity {span}")}

_RAREST_DECADE = -12
_BEND_POINTS = 1200
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def draw_roc(
    panel: Panel,
    traces: Sequence[Trace],
    *,
    band_level: float | None = None,
    span: Span | None = None,
    log_fpr: bool = False,
    remark: str = "",
) -> None:
    """Draw the curves. `band_level` adds simultaneous bands, and `span` shades partial areas.

    `remark` ends the legend.
    """
    bends = _roc_axes(panel, traces, log_fpr)
    lang, is_alone = panel.lang, len(traces) == 1
    for trace in traces:
        fpr, tpr = _outline(trace, bends)
        facts = [area_text(terms.AUC(lang), trace.area, lang), *trace.facts]
        part = area_text(terms.PARTIAL_AUC(lang), trace.partial_area, lang)
        if not is_alone:
            facts += [part, trace.cutoff_text(lang)]
        is_marked = trace.cutoff is not None and not is_alone
        line = panel.series(fpr, tpr, entry(trace.name, *facts), marked=is_marked)
        _mark_cutoff(panel, trace, line, is_alone)
        if band_level is not None:
            _shade_band(panel, trace, line, band_level, is_named=trace is traces[-1])
        if span is not None and is_alone:
            _shade_area(panel, line, span, part)
    if span is not None and not is_alone:
        shade = panel.ax.axvspan if span.axis == "fpr" else panel.ax.axhspan
        shade(span.low, span.high, color=GREY, alpha=0.15, lw=0, label=_span_text(panel, span))
    if remark:
        panel.remark(remark)


def draw_folds(panel: Panel, results: Sequence[_Folds], *, log_fpr: bool = False) -> None:
    """Draw the mean curve of each (name, result, AUC); under a single one, its folds too."""
    lang = panel.lang
    folds = [Trace(curve=curve) for _, result, _ in results for curve in result.curves.values()]
    bends = _roc_axes(panel, folds, log_fpr)
    for name, result, auc in results:
        mean = result.mean_curve()
        kept = thin_counts(mean.tpr, mean.fpr, (1.0, 1.0))
        count = say(lang, "Mean of {n} folds", n=len(result.curves))
        label = entry(name, count, area_text(terms.AUC(lang), auc, lang))
        line = panel.series(*subdivided(mean.fpr[kept], mean.tpr[kept], bends), label)
    if len(results) == 1:
        for fold in folds:
            label = say(lang, "Each fold") if fold is folds[0] else ""
            style: dict[str, Any] = {"color": line.get_color(), "alpha": 0.35, "linewidth": 0.6}
            panel.ax.plot(*_outline(fold, bends), label=label, **style)


def _roc_axes(panel: Panel, traces: Sequence[Trace], log_fpr: bool) -> FloatArray:
    """Set the axes up. Returns the rates at which straight lines must bend to stay true."""
    ax, bends = panel.ax, np.empty(0)
    panel.frame(terms.FPR_AXIS(panel.lang), terms.TPR_AXIS(panel.lang))
    was_log = ax.get_xscale() == "log"
    panel.unit_axes("y" if log_fpr or was_log else "xy")
    if log_fpr or was_log:
        decade = math.floor(math.log10(min(0.01, *map(_least_fpr, traces))))
        left = min(10.0 ** max(decade, _RAREST_DECADE), ax.get_xlim()[0] if was_log else 1)
        ax.set_xscale("log")
        ax.set_xlim(left, left**-0.015)
        ax.xaxis.set_major_locator(LogLocator(numticks=8))
        ax.xaxis.set_major_formatter(_power_of_ten if left < 1e-4 else "{x:g}")
        ax.xaxis.set_minor_formatter(NullFormatter())
        bends = np.geomspace(10.0**_RAREST_DECADE, 1, _BEND_POINTS)
        panel.corners = ("upper left", "lower right")
    diagonal = np.array([0.0, 1.0])
    panel.guide("chance", *subdivided(diagonal, diagonal, bends))
    return bends


def _least_fpr(trace: Trace) -> float:
    fp = trace.curve.tally.fp
    return float(fp[fp.searchsorted(fp[0], "right")] / fp[-1]) or 10.0**_RAREST_DECADE


def _power_of_ten(rate: float, _: float) -> str:
    """In superscript letters, which need no TeX and stay text in a PDF."""
    power = str(round(math.log10(rate)))
    return "1" if power == "0" else "10" + power.translate(_RAISED)


def _outline(trace: Trace, bends: FloatArray) -> tuple[FloatArray, FloatArray]:
    points = trace.points("log" if len(bends) else "linear")
    return subdivided(points.fpr, points.tpr, bends)


def _mark_cutoff(panel: Panel, trace: Trace, line: Line2D, is_named: bool) -> None:
    if (point := trace.cutoff) is None:
        return
    label = f"{trace.cutoff_text(panel.lang)}\n{rates_text(point, panel.lang)}"
    panel.mark(point.fpr, point.tpr, line, label if is_named else "")


def _shade_band(panel: Panel, trace: Trace, line: Line2D, level: float, is_named: bool) -> None:
    is_log = panel.ax.get_xscale() == "log"
    fpr = np.geomspace(panel.ax.get_xlim()[0], 1, PIXELS) if is_log else np.linspace(0, 1, PIXELS)
    low, high = trace.curve.band(level).at(fpr)
    label = terms.BAND(panel.lang, level=formats.share(level)) if is_named else ""
    panel.ax.fill_between(fpr, low, high, color=line.get_color(), alpha=0.17, lw=0, label=label)


def _shade_area(panel: Panel, line: Line2D, span: Span, text: str) -> None:
    """Hatch what the partial AUC measures: under the curve, or to its right."""
    fpr, tpr = np.asarray(line.get_xydata()).T
    along, across = (fpr, tpr) if span.axis == "fpr" else (tpr, fpr)
    along, across = subdivided(along, across, np.array([span.low, span.high]))
    inside = (along >= span.low) & (along <= span.high)
    fill, base = (panel.ax.fill_between, 0) if span.axis == "fpr" else (panel.ax.fill_betweenx, 1)
    label = entry(None, _span_text(panel, span), text)
    style: dict[str, Any] = {"facecolor": "none", "edgecolor": (line.get_color(), 0.45), "lw": 0}
    fill(along[inside], across[inside], base, hatch="/////", label=label, **style)


def _span_text(panel: Panel, span: Span) -> str:
    ends = formats.between(f"{span.low:g}", f"{span.high:g}", panel.lang)
    return _RANGE[span.axis](panel.lang, span=ends)
