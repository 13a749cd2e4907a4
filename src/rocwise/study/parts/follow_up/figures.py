"""The curves at each horizon, live and still, and the AUC over time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rocwise.message import Message, say
from rocwise.output.series import Series
from rocwise.study.paper.flow import counted, flow_plot
from rocwise.study.paper.legends import TWO_DIFFER
from rocwise.study.parts.aucs import series_of
from rocwise.study.parts.follow_up.view import (
    ENDS,
    HORIZON,
    MOST_DRAWN,
    MOST_LINES,
    OVER_TIME,
    View,
)
from rocwise.study.parts.time_units import UNITS
from rocwise.study.present.shared import p_equals

if TYPE_CHECKING:
    from rocwise.study.part import Plot, StudyPlots

# The other kinds show single rows or their counts, and a censored row is in neither class.
_KINDS = ("roc", "rates", "precision-recall", "det", "decision")
_BY = Message("Event by {horizon}")
_TITLE = Message.within("above a plot", "Event by {horizon}")
_ESTIMATED = Message(
    "The cells are weights, not people: they estimate how the {n:,} rows would divide, had "
    "{lost:,} not been censored by {horizon}. The prevalence is the cumulative incidence."
)
_COUNTED = Message("No row was censored by {horizon}, so the cells count people.")


def series(view: View) -> Iterator[Series]:
    lang, counts = view.lang, view.part.found.counts
    for at in view.numbers[:MOST_DRAWN]:
        horizon, lost = view.horizon(at), int(counts.censored[at])
        about = {"horizon": horizon, "lost": lost, "n": view.analysis.rows.used}
        for score in view.scores_at(at):
            yield replace(
                series_of(score, view.analysis.plan, lang),
                positive=_BY(lang, horizon=horizon),
                negative=say(lang, "No event by {horizon}", horizon=horizon),
                among=HORIZON(lang),
                choice=horizon,
                table_note=(_ESTIMATED if lost else _COUNTED)(lang, **about),
            )


def plots_of(view: View, planner: StudyPlots, kind: str) -> list[Plot]:
    run_of = {name: run for run, columns in view.part.columns.items() for name in columns}
    runs = [*dict.fromkeys(run_of[score.name] for score in planner.scores)]
    if kind == OVER_TIME:
        steps = range(0, len(runs), MOST_LINES)
        return [_over_time(view, runs[start : start + MOST_LINES]) for start in steps]
    if kind == "flow":
        ends = [counted(ENDS[end](view.lang), n) for end, (_, n) in view.part.ends.items() if n]
        return [flow_plot(view.analysis, view.lang, ends)]
    if kind == "forest":
        return [_forest(view, runs)]
    return _at_each_horizon(view, planner, runs, kind) if kind in _KINDS else []


def _at_each_horizon(view: View, planner: StudyPlots, runs: list[str], kind: str) -> list[Plot]:
    """The usual plots, for each horizon. One score's ROC curves share a plot."""
    part, drawn = view.part, view.numbers[:MOST_DRAWN]
    plain = replace(planner, analysis=replace(view.analysis, findings=()))
    if len(runs) == 1 and len(drawn) > 1 and kind == "roc":
        scores = [replace(part.scores[runs[0], at], name=view.horizon(at)) for at in drawn]
        (plot,) = replace(plain, scores=scores).of_kind(kind)
        return [plot._replace(title=runs[0], scores=planner.scores)]
    by_horizon = [
        replace(plain, scores=[part.scores[run, at] for run in runs]).of_kind(kind) for at in drawn
    ]
    # The same scores' plots stay together, so that a figure with too many loses whole scores.
    return [
        _titled(view, plot, at)._replace(scores=alike[0].scores)
        for alike in zip(*by_horizon, strict=True)
        for at, plot in enumerate(alike)
    ]


def _titled(view: View, plot: Plot, at: int) -> Plot:
    """With its horizon and, if it shows the only two curves that were compared, their test."""
    pairs = view.part.pairs[at] if view.part.pairs else []
    shown = {score.name for score in plot.scores}
    if plot.is_roc and len(pairs) == 1 and shown == {pairs[0].first, pairs[0].second}:
        tested = TWO_DIFFER(view.lang, p=p_equals(pairs[0].pvalue))
        plot = plot._replace(draw=partial(plot.draw, remark=tested if pairs[0].pvalue >= 0 else ""))  # type: ignore[call-arg]
    return plot._replace(title=_TITLE(view.lang, horizon=view.horizon(at)))


def _over_time(view: View, runs: list[str]) -> Plot:
    from rocwise.output.figures.drawings.follow_up import draw_auc_by_time
    from rocwise.study.figures.plots import Plot

    found, unit = view.part.found, view.part.time_unit
    label = (unit and UNITS[unit].axis) or view.analysis.plan.time
    tables = {run: found.over_time(run) for run in runs}
    draw = partial(draw_auc_by_time, tables=tables, label=label, level=found.confidence_level)
    return Plot(draw, ())


def _forest(view: View, runs: list[str]) -> Plot:
    from rocwise.output.figures.drawings.forest import draw_forest, row_of
    from rocwise.study.figures.plots import Plot

    rows = [
        row_of(f"{view.part.columns[run][at]}, {view.horizon(at)}", view.auc(run, at))
        for run in runs
        for at in view.numbers
    ]
    return Plot(partial(draw_forest, rows=rows), ())
