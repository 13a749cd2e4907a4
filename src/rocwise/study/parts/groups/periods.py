"""The groups as periods of time: a chart, and an alarm when recent ones are worse.

`Groups` works them out, as they are its groups. This part shows them.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.message import Lang, Message, say
from rocwise.output import formats
from rocwise.output.document import Block, Bullets, Section, Table
from rocwise.study.figures.chart import chart
from rocwise.study.options import DESIGN, Option
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.groups.changes import Change, alarms, changes, key_names
from rocwise.study.parts.groups.every import parse_every
from rocwise.study.parts.groups.tables import rate_tables, subset_table
from rocwise.study.parts.groups.words import JOINER, MEASURES
from rocwise.study.parts.groups.worst import written
from rocwise.study.present.shared import cutoff_rule, rows_of

if TYPE_CHECKING:
    from rocwise.output.figures.drawings.timeline import Line
    from rocwise.study.part import Analysis, Plan, Plot, ScoreResult, StudyPlots

_MOST_SHOWN, _MOST_SAID, _MOST_CHARTS, _MOST_LINES = 60, 3, 4, 7
_KINDS = {"timeline": ("auc",), "rates-timeline": ("tpr", "fpr")}

_STEADY = Message("Recent periods are not clearly worse than the earlier ones.")
_MORE = Message("{n:,} more such {n:change is|changes are} listed below.")
_OVER_TIME = Message("{score} over time, by {column}")
_SOME_LINES = Message("{title}\n{n} of {total} groups")

# For a paper, in the past tense and its plain style.
_SAY_PERIODS = Message(
    "The AUC, and the rates at the shared cut-off with Wilson's intervals, were also computed "
    "within periods of {span} of {column}."
)
_SAY_NUMBERED = Message(
    "The AUC, and the rates at the shared cut-off with Wilson's intervals, were also computed "
    "within the periods that {column} numbers, {n:,} at a time."
)
_SAY_SCAN = Message(
    "At each boundary, the size-weighted mean of the later periods was tested, one-sided, against "
    "that of the earlier ones, for a fall in AUC or sensitivity and a rise in false positive rate, "
    "by a binomial likelihood ratio at the effective sample sizes."
)
_SAY_BOUND = Message(
    "The chance of any false alarm was held to at most {share}: over the boundaries by Worsley's "
    "bound, and over the measures, scores and groups by Bonferroni's."
)
_SAY_CHANGE = Message("From {first} to {last}, {change}: to {recent}, from {earlier} before ({p}).")
_SAY_STEADY = Message("No significant deterioration over time was found.")


class Periods(Part):
    asked_by = ("every",)
    plot_kinds = tuple(_KINDS)
    default_plot = "timeline"
    options = (
        Option("every", DESIGN, "SPAN", Message("cut the dates of --by into periods, such as 1d, "
               "1w or 1mo, and test for a recent drop"), check=parse_every, needs="by",
               role="period"),
    )  # fmt: skip

    def remarks(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        found = alarms(analysis.scores, analysis.plan, lang)
        yield from found[:_MOST_SAID]
        if more := len(found[_MOST_SAID:]):
            yield _MORE(lang, n=more)
        if not found and _is_tested(analysis):
            yield _STEADY(lang)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        plan = analysis.plan
        is_cut_short = len(alarms(analysis.scores, plan, lang)) > _MOST_SAID
        # Long tables would crowd the charts out of a report.
        shown = min(max(2 * _MOST_SHOWN // len(analysis.scores), 4), _MOST_SHOWN)
        for number, score in enumerate(analysis.scores):
            above: list[Block] = []
            if number < _MOST_CHARTS:
                drawn: Record = {"kind": "timeline", "score": score.name, "lang": lang}
                above.append(chart(analysis, _title(score, plan, lang), **drawn))
            if is_cut_short and (own := alarms([score], plan, lang)):
                above.append(Bullets(own))
            yield _section(score, plan, lang, shown, above)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan = analysis.plan
        every, column = parse_every("every", plan.every), key_names(analysis.scores[0], plan)[-1]
        phrase = _SAY_PERIODS if every.unit else _SAY_NUMBERED
        said = phrase(lang, span=every.lasting(1), n=every.length, column=column)
        yield Cited(said, works.WILSON_1927)
        if _is_tested(analysis):
            yield _SAY_SCAN(lang)
            share = formats.share(round(1 - plan.confidence_level, 12))
            yield Cited(_SAY_BOUND(lang, share=share), works.WORSLEY_1982)

    def results(self, analysis: Analysis, lang: Lang) -> list[str]:
        found = alarms(analysis.scores, analysis.plan, lang, _SAY_CHANGE)[:_MOST_SAID]
        return found or ([_SAY_STEADY(lang)] if _is_tested(analysis) else [])

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        level = formats.share(analysis.plan.confidence_level)
        legend = say(
            lang, "Any band joins the periods' own {level} confidence intervals.", level=level
        )
        drawn = say(lang, "Each period's AUC was plotted against time.")
        title = say(lang, "The AUC in each period")
        return [*exhibits, Exhibit("timeline", title, [legend], [drawn])]

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        return {"drift": rows_of(score.drift)}

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        if kind not in _KINDS:
            return plots
        scores = [each for each in planner.scores if kind == "timeline" or each.group_rates]
        return [_plot(score, measure, planner) for score in scores for measure in _KINDS[kind]]


def _is_tested(analysis: Analysis) -> bool:
    return any(score.drift is not None for score in analysis.scores)


def _section(score: ScoreResult, plan: Plan, lang: Lang, shown: int, above: list[Block]) -> Section:
    """The latest periods' tables, under the other blocks."""
    assert score.groups is not None
    column, latest = (
        JOINER.join(key_names(score, plan)),
        score.groups.start.argsort(kind="stable")[-shown:],
    )
    latest.sort()
    aucs, *small_print = subset_table(score.groups, column, plan.confidence_level, lang, latest)
    assert isinstance(aucs, Table)
    plain = aucs._replace(aucs=())  # The chart draws them.
    blocks = [*above, plain, *small_print, *rate_tables(score, column, plan, lang, latest)]
    return Section("periods", _title(score, plan, lang), blocks)


def _title(score: ScoreResult, plan: Plan, lang: Lang) -> str:
    return _OVER_TIME(lang, score=score.name, column=key_names(score, plan)[-1])


def _plot(score: ScoreResult, measure: str, planner: StudyPlots) -> Plot:
    """If there are too many lines, those that have changed come first."""
    from rocwise.output.figures.drawings.timeline import draw_timeline
    from rocwise.study.figures.plots import Plot

    assert score.groups is not None
    plan, lang, names = planner.analysis.plan, planner.lang, [*dict.fromkeys(score.groups.line)]
    changed = {each.line: each for each in changes(score) if each.measure == measure}
    drawn = sorted(names, key=lambda name: name not in changed)[:_MOST_LINES]
    lines = [_line(score, measure, name, changed.get(name)) for name in names if name in drawn]
    title = score.name if measure == "auc" else f"{score.name} {cutoff_rule(score, lang)}"
    if len(names) > _MOST_LINES:
        title = _SOME_LINES(lang, title=title, n=_MOST_LINES, total=len(names))
    labels = key_names(score, plan)[-1], MEASURES[measure][0](lang)
    look: Record = {"level": plan.confidence_level, "is_percent": measure != "auc"}
    return Plot(partial(draw_timeline, lines=lines, labels=labels, **look), [score], title)


def _line(score: ScoreResult, measure: str, name: str, change: Change | None) -> Line:
    from rocwise.output.figures.drawings.timeline import Line, Step

    groups, table = score.groups, score.groups if measure == "auc" else score.group_rates
    assert groups is not None
    assert table is not None
    own, prefix, step = groups.line == name, "" if measure == "auc" else f"{measure}_", None
    periods = groups.period[own].tolist()
    if change is not None:
        means = change.earlier, change.recent
        span = periods.index(change.first), periods.index(change.last)
        step = Step(*span, *means, written(measure, *means))
    value, low, high = (table[end][own] for end in (measure, f"{prefix}low", f"{prefix}high"))
    return Line(name, periods, groups.start[own], groups.end[own], value, low, high, step)
