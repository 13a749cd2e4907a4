"""The groups as periods of time: a chart, and an alarm when recent ones are worse.

`Groups` works them out, as they are its groups. This part shows them.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.message import Lang, Message, say
from rocwise.output import formats
from rocwise.output.document import Block, Bullets, Chart, Section, Table
from rocwise.study.options import DESIGN, Option
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.groups.every import parse_every
from rocwise.study.parts.groups.tables import rate_tables, subset_table
from rocwise.study.parts.groups.words import JOINER, MEASURES
from rocwise.study.parts.groups.worst import adjusted_p, written
from rocwise.study.present.shared import cutoff_rule, rows_of

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, Plan, Plot, ScoreResult, StudyPlots

_MOST_SHOWN, _MOST_SAID, _MOST_CHARTS, _MOST_LINES = 60, 3, 4, 7
_KINDS = {"timeline": ("auc",), "rates-timeline": ("tpr", "fpr")}

_PERIODS = {
    "": Message("{n:,} {n:period|periods}"),
    "m": Message("{n:,} {n:minute|minutes}"),
    "h": Message("{n:,} {n:hour|hours}"),
    "d": Message("{n:,} {n:day|days}"),
    "w": Message("{n:,} {n:week|weeks}"),
    "mo": Message("{n:,} {n:month|months}"),
    "q": Message("{n:,} {n:quarter|quarters}"),
    "y": Message("{n:,} {n:year|years}"),
}
_CHANGES = {
    "auc": Message("the AUC of {score} fell"),
    "tpr": Message("the sensitivity of {score} at the cut-off fell"),
    "fpr": Message("the false positive rate of {score} at the cut-off rose"),
}
_WITHIN = Message("{change} where {column} is {group}")
_RECENT = Message(
    "In the last {span}, from {first} on, {change}: to {recent}, from {earlier} before ({p})."
)
_SINCE = Message("From {first} on, {change}: to {recent}, from {earlier} before ({p}).")
_PAST = Message(
    "From {first} to {last}, {change}: to {recent}, from {earlier} before ({p}). It was better "
    "again after that."
)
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
        found = _alarms(analysis.scores, analysis.plan, lang)
        yield from found[:_MOST_SAID]
        if more := len(found[_MOST_SAID:]):
            yield _MORE(lang, n=more)
        if not found and _is_tested(analysis):
            yield _STEADY(lang)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        plan = analysis.plan
        is_cut_short = len(_alarms(analysis.scores, plan, lang)) > _MOST_SAID
        # Long tables would crowd the charts out of a report.
        shown = min(max(2 * _MOST_SHOWN // len(analysis.scores), 4), _MOST_SHOWN)
        for number, score in enumerate(analysis.scores):
            assert score.groups is not None
            *others, time = _columns(score, plan)
            title, column = (
                _OVER_TIME(lang, score=score.name, column=time),
                JOINER.join([*others, time]),
            )
            blocks: list[Block] = []
            if number < _MOST_CHARTS:
                blocks.append(Chart(partial(_svg, analysis, score.name, lang), title))
            if is_cut_short and (alarms := _alarms([score], plan, lang)):
                blocks.append(Bullets(alarms))
            latest = score.groups.start.argsort(kind="stable")[-shown:]
            latest.sort()
            aucs, *small_print = subset_table(
                score.groups, column, plan.confidence_level, lang, latest
            )
            assert isinstance(aucs, Table)
            blocks += [aucs._replace(aucs=()), *small_print]  # The chart has drawn them.
            yield Section(
                "periods", title, [*blocks, *rate_tables(score, column, plan, lang, latest)]
            )

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan = analysis.plan
        (n, unit), column = parse_every("every", plan.every), _columns(analysis.scores[0], plan)[-1]
        phrase = _SAY_PERIODS if unit else _SAY_NUMBERED
        yield Cited(
            phrase(lang, span=_PERIODS[unit].of(n=n), n=n, column=column), works.WILSON_1927
        )
        if _is_tested(analysis):
            yield _SAY_SCAN(lang)
            share = formats.share(round(1 - plan.confidence_level, 12))
            yield Cited(_SAY_BOUND(lang, share=share), works.WORSLEY_1982)

    def results(self, analysis: Analysis, lang: Lang) -> list[str]:
        found = _alarms(analysis.scores, analysis.plan, lang, _SAY_CHANGE)[:_MOST_SAID]
        return found or ([_SAY_STEADY(lang)] if _is_tested(analysis) else [])

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        level = formats.share(analysis.plan.confidence_level)
        legend = say(
            lang, "Any band joins the periods' own {level} confidence intervals.", level=level
        )
        return [*exhibits, Exhibit("timeline", say(lang, "The AUC in each period"), [legend])]

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        return {"drift": rows_of(score.drift)}

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        if kind not in _KINDS:
            return plots
        scores = [each for each in planner.scores if kind == "timeline" or each.group_rates]
        return [_plot(score, measure, planner) for score in scores for measure in _KINDS[kind]]


def _is_tested(analysis: Analysis) -> bool:
    return any(score.drift is not None for score in analysis.scores)


def _columns(score: ScoreResult, plan: Plan) -> list[str]:
    """The keys, with the time last."""
    assert score.groups is not None
    return list(score.groups["keys"][0] if len(plan.by) > 1 else plan.by)


def _changes(score: ScoreResult) -> list[Any]:
    """The rows of `drift` that are beyond chance."""
    if (table := score.drift) is None:
        return []
    rows = table.is_worse.nonzero()[0]
    return [SimpleNamespace(**{name: table[name][at] for name in table}) for at in rows]


def _alarms(scores: Any, plan: Plan, lang: Lang, phrase: Message | None = None) -> list[str]:
    """A sentence for each change: first those that last, and of those the AUC's."""
    found = [(score, change) for score in scores for change in _changes(score)]
    found.sort(key=lambda each: (each[1].has_recovered, each[1].measure != "auc", each[1].pvalue))
    return [(phrase or _phrase(*each))(lang, **_facts(*each, plan, lang)) for each in found]


def _facts(score: ScoreResult, change: Any, plan: Plan, lang: Lang) -> Record:
    what = _CHANGES[change.measure].of(score=score.name)
    if change.line:
        what = _WITHIN.of(
            change=what, column=JOINER.join(_columns(score, plan)[:-1]), group=change.line
        )
    length, unit = parse_every("every", plan.every)
    recent, earlier = written(change.measure, change.recent, change.earlier)
    span = _PERIODS[unit].of(n=int(change.n_periods) * (length if unit else 1))
    when = {"first": change.first, "last": change.last, "span": span}
    return when | {
        "change": what,
        "recent": recent,
        "earlier": earlier,
        "p": adjusted_p(change.pvalue, lang),
    }


def _phrase(score: ScoreResult, change: Any) -> Message:
    """Periods are "the last" if they follow each other with no gap, up to the end of the data."""
    if change.has_recovered:
        return _PAST
    assert score.groups is not None
    own = (score.groups.line == change.line).nonzero()[0][-change.n_periods :]
    start, end = score.groups.start[own], score.groups.end[own]
    is_last = (start[1:] == end[:-1]).all() and end[-1] == score.groups.end.max()
    return _RECENT if is_last else _SINCE


def _plot(score: ScoreResult, measure: str, planner: StudyPlots) -> Plot:
    from rocwise.output.figures.timeline import Line, Step, draw_timeline
    from rocwise.study.present.plots import Plot

    groups, plan, lang = score.groups, planner.analysis.plan, planner.lang
    table: Any = groups if measure == "auc" else score.group_rates
    assert groups is not None
    ends = (
        ("auc", "low", "high")
        if measure == "auc"
        else (measure, f"{measure}_low", f"{measure}_high")
    )
    changes = {each.line: each for each in _changes(score) if each.measure == measure}
    names = [*dict.fromkeys(groups.line)]
    drawn = sorted(names, key=lambda name: name not in changes)[:_MOST_LINES]
    lines = []
    for name in sorted(drawn, key=names.index):
        own, step = groups.line == name, None
        periods = groups.period[own].tolist()
        if change := changes.get(name):
            span = periods.index(change.first), periods.index(change.last)
            step = Step(
                *span,
                change.earlier,
                change.recent,
                written(measure, change.earlier, change.recent),
            )
        value, low, high = (table[end][own] for end in ends)
        lines.append(
            Line(name, periods, groups.start[own], groups.end[own], value, low, high, step)
        )
    title = score.name if measure == "auc" else f"{score.name} {cutoff_rule(score, lang)}"
    if len(names) > _MOST_LINES:
        title = _SOME_LINES(lang, title=title, n=_MOST_LINES, total=len(names))
    labels = _columns(score, plan)[-1], MEASURES[measure][0](lang)
    draw = partial(draw_timeline, lines=lines, labels=labels, level=plan.confidence_level,
                   is_percent=measure != "auc")  # fmt: skip
    return Plot(draw, [score], title)


def _svg(analysis: Analysis, score: str, lang: Lang) -> str:
    import io

    from matplotlib import rc_context

    from rocwise.output.figures.sheet import Sheet

    sheet, text = Sheet(), io.StringIO()
    analysis.plot(sheet.add_plots()[0], kind="timeline", score=score, lang=lang)
    # The same study gives the same page.
    with rc_context({"svg.hashsalt": "rocwise"}):
        sheet.savefig(text, format="svg", dpi=120, metadata={"Date": None, "Creator": None})
    return text.getvalue()
