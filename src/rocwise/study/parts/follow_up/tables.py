"""The tables of a study of follow-up. Every count in them is of people, and none of weights."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import cast

from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.figures.chart import chart
from rocwise.study.parts.comparisons import OF_AUCS, PAIR
from rocwise.study.parts.cutoffs.tables import (
    MAIN,
    Cut,
    corrections,
    in_brackets,
    label_header,
    measure_cells,
    measure_header,
    undefined,
    ways,
)
from rocwise.study.parts.follow_up.view import (
    AUC_OVER_TIME,
    ENDS,
    HARRELL,
    HORIZON,
    MOST_LINES,
    NOT_ADJUSTED,
    OVER_TIME,
    UNO,
    View,
)
from rocwise.study.present.shared import (
    MOST_ROWS,
    abridged,
    best_first,
    why_undefined,
)
from rocwise.study.present.summary import Line, answer_table, cutoff_cells

_COUNTS = {
    "cases": ENDS["event"],
    "competing": ENDS["competing"],
    "event_free": Message("Event-free"),
    "censored": ENDS["censored"],
}
_COUNTED = Message(
    "Each line counts the rows by what had happened by that horizon. Those who were censored by "
    "then are in neither class, and those followed for longer are weighted to stand for them."
)
_WEIGHTED = Message(
    "Every rate allows for censoring. Predictive values hold at this cohort's cumulative incidence."
)
_ABOUT_C = Message(
    "A C index is the chance that, of two rows, the one with the earlier event has the worse "
    "score. Harrell's is over all of follow-up, and depends on its length; Uno's is up to "
    "{horizon}."
)


def outcome(view: View) -> Iterator[tuple[str, str]]:
    lang, median = view.lang, view.part.found.median_follow_up
    for end, term in ENDS.items():
        if n := view.part.ends[end][1]:
            yield term(lang), terms.CLASS_SIZE(lang, label=view.status(end), n=n)
    text = str(view.analysis.plan.time)
    if not math.isnan(median):
        length = view.length(median, names_column=False)
        text = say(lang, "{column}, with a median of {time}", column=text, time=length)
    yield say(lang, "Follow-up"), text


def summary(view: View) -> Iterator[Block]:
    lang, part, lines, reasons = view.lang, view.part, [], []
    for run, at in product(part.columns, view.numbers):
        line = Line([part.columns[run][at], view.horizon(at)], auc := view.auc(run, at))
        if (score := part.scores.get((run, at))) is not None:
            line = line._replace(cutoff=cutoff_cells(score, not view.is_sound(score), lang))
        lines.append(line)
        reasons.append((view.horizon(at), auc.reason))
    yield answer_table([terms.SCORE(lang), HORIZON(lang)], lines, part.found.confidence_level, lang)
    yield from why_undefined(reasons, lang)


def sections(view: View) -> Iterator[Section]:
    lang, part = view.lang, view.part
    yield Section("follow-up", say(lang, "Outcome at each horizon"), [*_counts(view), _chart(view)])
    if part.pairs:
        yield Section("comparison", OF_AUCS(lang), [*_pairs(view)])
    yield from _cutoffs(view)
    if part.concordance:
        yield Section("concordance", say(lang, "Concordance"), [*_concordance(view)])


def _chart(view: View) -> Block:
    best = best_first(view.analysis.scores)[:MOST_LINES]
    names = [each.name for each in view.analysis.scores if each in best]
    figure = {"kind": OVER_TIME, "score": names, "lang": view.lang}
    title = AUC_OVER_TIME(view.lang)
    return chart(view.analysis, title, title=title, **figure)


def _counts(view: View) -> Iterator[Block]:
    lang, counts = view.lang, view.part.found.counts
    shown = [name for name in _COUNTS if name != "competing" or view.has_competing]
    header = [HORIZON(lang), *(_COUNTS[name](lang) for name in shown)]
    rows = [
        [
            view.horizon(at),
            *(formats.count(counts[name][at]) for name in shown),
            formats.percent(counts.incidence[at]),
        ]
        for at in view.numbers
    ]
    yield Table([*header, say(lang, "Cumulative incidence")], rows)
    said = [_COUNTED(lang)] if counts.censored.any() else []
    if view.has_competing:
        said.append(say(lang, "A row with a competing event counts as one without the event."))
    if said:
        yield Paragraph(sentences(said, lang), "aside")


def _pairs(view: View) -> Iterator[Block]:
    lang, part = view.lang, view.part
    pvalues = {"pvalue": "p"} | ({"holm_pvalue": say(lang, "Holm p")} if part.pairs[0][1:] else {})
    found = [(view.horizon(at), gap) for at, pairs in enumerate(part.pairs) for gap in pairs]
    rows = [
        [
            *(horizon, f"{gap.first} − {gap.second}", formats.value(gap), formats.span(gap, lang)),
            *(formats.pvalue(getattr(gap, name)) for name in pvalues),
        ]
        for horizon, gap in found[:MOST_ROWS]
    ]
    level = formats.level(part.found.confidence_level, lang)
    header = [HORIZON(lang), PAIR(lang), terms.DIFFERENCE(lang), level, *pvalues.values()]
    yield Table(header, rows, labels=2)
    reasons = ((f"{row[1]}, {at}", gap.reason) for row, (at, gap) in zip(rows, found, strict=False))
    yield from why_undefined(reasons, lang)
    if len(part.pairs) > 1:
        yield Paragraph(NOT_ADJUSTED(lang), "aside")
    yield from abridged(len(found) - len(rows), "--json", lang)


def _cutoffs(view: View) -> Iterator[Section]:
    lang = view.lang
    found = [
        (view.horizon(at), cut)
        for at, score in view.reported()
        for cut in (Cut.reported(score), *(Cut(score, each) for each in score.more_cutoffs))
    ]
    if not found:
        return
    horizons, cuts = zip(*found[:MOST_ROWS], strict=True)
    names = [f"{cut.score.name}, {horizon}" for horizon, cut in zip(horizons, cuts, strict=True)]
    rows = [[*cut.labels(lang), *measure_cells(cut.point, MAIN, lang)] for cut in cuts]
    header = [*label_header(view.analysis, lang), *measure_header(MAIN, lang)]
    small_print = sentences([in_brackets(view.analysis.plan, lang), _WEIGHTED(lang)], lang)
    blocks: list[Block] = [
        _with_horizons(Table(header, rows, 2, breaks=(4, 6)), horizons, lang),
        Paragraph(small_print, "aside"),
        *ways(cuts, names, lang),
        *undefined(cuts, MAIN, lang),
        *abridged(len(found) - len(cuts), "--json", lang),
    ]
    yield Section("cutoff", say(lang, "At the cut-offs"), blocks)
    if blocks := corrections(cuts, view.analysis, lang):
        corrected = [horizon for horizon, cut in found[:MOST_ROWS] if cut.corrected]
        blocks[0] = _with_horizons(cast(Table, blocks[0]), corrected, lang)
        yield Section("optimism", say(lang, "Corrected for optimism"), blocks)


def _with_horizons(table: Table, horizons: Sequence[str], lang: Lang) -> Table:
    """The same with a second column, which says the horizon of each line."""
    header, *rows = (
        [name, horizon, *rest]
        for (name, *rest), horizon in zip(
            (table.header, *table.rows), (HORIZON(lang), *horizons), strict=True
        )
    )
    breaks = [at + 1 for at in table.breaks]
    return table._replace(header=header, rows=rows, labels=table.labels + 1, breaks=breaks)


def _concordance(view: View) -> Iterator[Block]:
    lang, found = view.lang, view.part.concordance
    level = formats.level(view.part.found.confidence_level, lang)
    header = [terms.SCORE(lang), *(f"{term(lang)} ({level})" for term in (HARRELL, UNO))]
    rows = [
        [name, *(formats.estimate(each, lang) for each in both)] for name, both in found.items()
    ]
    yield Table(header, rows[:MOST_ROWS])
    yield Paragraph(_ABOUT_C(lang, horizon=view.horizon(view.last)), "aside")
    yield from abridged(len(rows) - MOST_ROWS, "--json", lang)
