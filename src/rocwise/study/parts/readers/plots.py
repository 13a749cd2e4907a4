"""A reader study's still figures: the mean curves over single readers, and a forest of them."""

from functools import partial

import numpy as np
from matplotlib.lines import Line2D

from rocwise.engine.tally import Tally
from rocwise.errors import InputError
from rocwise.message import say
from rocwise.output import formats, terms
from rocwise.output.figures.drawings.forest import MEAN, Row, draw_forest, row_of
from rocwise.output.figures.drawings.roc_plot import draw_roc
from rocwise.output.figures.panel import Panel
from rocwise.output.figures.traces import Trace, area_text, entry
from rocwise.stats.curve import RocCurve
from rocwise.study.figures.plots import Plot, StudyPlots
from rocwise.study.paper.flow import counted, flow_plot
from rocwise.study.parts.readers.curves import is_graded, points_of
from rocwise.study.parts.readers.view import RATES, Arm, View

_MOST_TOGETHER, _MOST_THIN_LINES = 4, 100
_MARKERS = "osD^vP"


def plots_of(view: View, planner: StudyPlots, kind: str) -> list[Plot]:
    """Other kinds would pool the readings, and so have none."""
    arms = [arm for arm in view.arms if arm.score in planner.scores]
    if kind == "flow":
        return [_flow(view)]
    if planner.band:
        raise InputError("A band cannot allow for other readers. Leave {@band} out.")
    if kind == "forest":
        shown = [arm for arm in arms if not (arm.is_calls and view.rated)]
        beside = [row_of(a.label, a.score.auc, is_summary=True) for a in shown if a.is_model]
        return [_forest(view, arm, beside) for arm in shown if not arm.is_model]
    if kind != "roc":
        return []
    models = [arm for arm in arms if arm.is_model]
    groups = [[*models, arm] for arm in arms if not arm.is_model]
    return [
        Plot(partial(_draw, view=view, arms=some, log_fpr=planner.log_fpr), [some[-1].score])
        for some in (groups if groups and len(arms) > _MOST_TOGETHER else [arms])
    ]


def _flow(view: View) -> Plot:
    """The readings, and the cases that they were of."""
    study, lang = view.study, view.lang
    sizes = (study.n_positive, study.n_negative)
    classes = [*map(counted, view.classes.values(), sizes)]
    rated = say(lang, "Cases, each rated by {n:,} readers", n=study.n_readers)
    return flow_plot(view.analysis, lang, [counted(rated, sum(sizes), classes)])


def _forest(view: View, arm: Arm, models: list[Row]) -> Plot:
    table = view.study.readers
    columns = (table[name][table.modality == arm.name] for name in ("reader", "auc", "low", "high"))
    rows = [
        Row(*row)._replace(level=view.plan.confidence_level) for row in zip(*columns, strict=True)
    ]
    rows += [row_of(MEAN(view.lang), arm.score.auc, is_summary=True), *models]
    return Plot(partial(draw_forest, rows=rows), [arm.score], arm.label)


def _draw(panel: Panel, view: View, arms: list[Arm], log_fpr: bool) -> None:
    """Models first, so that a model's line is solid, and the same in every plot."""
    for number, arm in enumerate(sorted(arms, key=lambda arm: not arm.is_model)):
        trace = Trace(curve=_mean_curve(view, arm), name=arm.label)
        # The axes and the line's style come with the curve. The legend's entry is set here.
        draw_roc(panel, [trace], log_fpr=log_fpr)
        line, marker = panel.ax.lines[-1], _MARKERS[number % len(_MARKERS)]
        if arm.is_calls:
            _draw_calls(panel, view, arm, line, marker)
        else:
            area = terms.AUC(view.lang) if arm.is_model else say(view.lang, "Mean AUC")
            line.set_label(entry(arm.label, area_text(area, arm.score.auc, view.lang)))
        if is_graded(view, arm):
            line.set(marker=marker, markersize=line.get_markersize() if arm.is_calls else 3)
            fpr, tpr = points_of(view, arm).T
            size = 3.6 if arm.is_calls else 2.6
            panel.ax.plot(fpr, tpr, marker, color=line.get_color(), ms=size, mew=0, alpha=0.6)
        elif not arm.is_model:
            for curve in [*view.study.curves[arm.name].values()][:_MOST_THIN_LINES]:
                own = Trace(curve=curve).points("log" if log_fpr else "linear")
                panel.ax.plot(own.fpr, own.tpr, color=line.get_color(), alpha=0.3, lw=0.5)


def _draw_calls(panel: Panel, view: View, arm: Arm, line: Line2D, marker: str) -> None:
    """In place of the line, the mean point with its two intervals."""
    tpr, tnr = rates = [view.study.rate(rate, arm.name) for rate in RATES]
    facts = (
        f"{terms.RATES[name](view.lang)} {formats.estimate(rate, view.lang, formats.percent)}"
        for name, rate in zip(RATES, rates, strict=True)
    )
    line.set_data([1 - tnr.value], [tpr.value])
    line.set(linestyle="none", marker=marker, markevery=None, label=entry(arm.label, *facts))
    across = [1 - tnr.high, 1 - tnr.low, np.nan, 1 - tnr.value, 1 - tnr.value]
    up = [tpr.value, tpr.value, np.nan, tpr.low, tpr.high]
    panel.ax.plot(across, up, color=line.get_color(), lw=0.8)


def _mean_curve(view: View, arm: Arm) -> RocCurve:
    """The readers' mean TPR at each FPR, as a curve to draw. Its scores mean nothing."""
    mean = view.study.mean_curve(arm.name)
    scores = np.arange(len(mean) - 1)
    return RocCurve(Tally(scores=scores, tp=mean.tpr, fp=mean.fpr, direction="lower"))
