"""A reader study's tables: the means, their differences, and each reader."""

from __future__ import annotations

from collections.abc import Iterator

from rocwise.message import Message, say
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.parts.comparisons import PAIR
from rocwise.study.parts.readers.view import RATES, View, gap_style
from rocwise.study.present.shared import (
    MOST_ROWS,
    Limits,
    abridged,
    p_equals,
    some,
    why_undefined,
    within,
)

MEASURES = {"auc": terms.AUC, "sensitivity": terms.SENSITIVITY, "specificity": terms.SPECIFICITY}

_MEANS = Message(
    "Values are means over the {n:,} readers, and their intervals allow for other readers as well "
    "as other cases."
)
_OF_MODELS = Message("Those of {names}, the same for every reader, allow for other cases only.")
_NO_AREA = Message("Yes-or-no calls are given no AUC, which would understate them beside ratings.")
_MATCHED = Message(
    "Against yes-or-no calls, ratings or scores are cut to make as many positive calls as each "
    "reader. The two rates then move together, and share one test."
)
_OVERALL = Message("Test that the readers' {n:,} modalities are equal in AUC: {statistic}, {p}.")
_ONE_READER = Message("An interval here is for that one reader, and allows for other cases only.")


def means(view: View) -> Iterator[Block]:
    """The table under the headline."""
    lang, level = view.lang, formats.level(view.plan.confidence_level, view.lang)
    rows = []
    for arm in view.arms:
        for measure in RATES if arm.is_calls else ("auc",):
            found = view.study.rate(measure, arm.name) if arm.is_calls else arm.score.auc
            style = formats.percent if arm.is_calls else formats.decimal
            cells = formats.value(found, style), formats.span(found, lang, style)
            rows.append([arm.label, MEASURES[measure](lang), *cells])
    if view.called:
        header = [say(lang, "Modality"), say(lang, "Measure"), say(lang, "Estimate"), level]
        yield Table(header, rows, labels=2)
    else:
        header = [say(lang, "Modality"), terms.AUC(lang), level]
        rows = [[label, *cells] for label, _, *cells in rows]
        yield Table(header, rows, aucs=[arm.score.auc for arm in view.arms])
    yield Paragraph(_MEANS(lang, n=view.study.n_readers), "aside")
    if view.models:
        names = some([arm.label for arm in view.models], lang)
        yield Paragraph(_OF_MODELS(lang, names=names), "aside")
    if view.rated and view.called:
        yield Paragraph(_NO_AREA(lang), "aside")
    yield from why_undefined(((arm.label, arm.score.auc.reason) for arm in view.arms), lang)


def at_cutoffs(view: View) -> Iterator[Section]:
    """The tables of the calls, under titles that name the cut-offs."""
    first = Section("cutoff", say(view.lang, "The readers' performance"), [*means(view)])
    for each in (first, *comparison(view), *each_reader(view)):
        yield within(
            each._replace(key="cutoff"), Message("at {values}", values=view.cutoffs), view.lang
        )


def comparison(view: View) -> Iterator[Section]:
    if not (pairs := view.pairs):
        return
    lang, is_many = view.lang, len(view.arms) > 2
    header = [PAIR(lang), say(lang, "Measure"), terms.DIFFERENCE(lang)]
    header += [formats.level(view.plan.confidence_level, lang), say(lang, "df"), "p"]
    rows, reasons = [], {}
    for a, b in pairs[:MOST_ROWS]:
        name = f"{a.label} − {b.label}"
        for measure, gap in view.differences(a, b).items():
            style, reasons[name] = gap_style(measure), gap.reason
            rows.append([name, MEASURES[measure](lang), formats.value(gap, style)])
            rows[-1] += [formats.span(gap, lang, style), formats.decimal(gap.df, 1)]
            rows[-1] += map(formats.pvalue, (gap.pvalue, gap.holm_pvalue)[: 1 + is_many])
    blocks: list[Block] = [
        *(Paragraph(text) for text in overall(view, _OVERALL)),
        Table([*header, say(lang, "Holm p")] if is_many else header, rows, labels=2),
        *([Paragraph(_MATCHED(lang), "aside")] if view.rated and view.called else []),
        *why_undefined(reasons.items(), lang),
        *abridged(len(pairs) - MOST_ROWS, "--json", lang),
    ]
    yield Section("comparison", say(lang, "Differences, over readers and cases"), blocks)


def overall(view: View, phrase: Message) -> Iterator[str]:
    """The test of all the readers' modalities, if they are several, and ratings."""
    test = view.study.overall
    is_told = len(view.people) > 1 and not view.people[0].is_calls
    if is_told and test.reason is None and not view.analysis.reversals:
        yield phrase(view.lang, n=test.df + 1, statistic=test.text, p=p_equals(test.pvalue))


def each_reader(view: View) -> Iterator[Section]:
    """A line for each reader, and a column or two for each modality."""
    lang, table, count = view.lang, view.study.readers, view.study.n_readers
    header, columns = [say(lang, "Reader")], [table.reader[:count][:MOST_ROWS].tolist()]
    for at, arm in enumerate(view.people):
        own = slice(at * count, at * count + len(columns[0]))
        if arm.is_calls:
            cells = {rate: [*map(formats.percent, table[rate][own].tolist())] for rate in RATES}
        else:
            limits = map(Limits, *(table[name][own].tolist() for name in ("auc", "low", "high")))
            cells = {"auc": [formats.estimate(each, lang) for each in limits]}
        columns += cells.values()
        for measure in (MEASURES[name](lang) for name in cells):
            named = say(lang, "{label}: {measure}", label=arm.label, measure=measure)
            header.append(named if len(view.people) > 1 else measure)
    blocks: list[Block] = [Table(header, [*zip(*columns, strict=True)])]
    if any(not arm.is_calls for arm in view.people):
        blocks.append(Paragraph(_ONE_READER(lang), "aside"))
    blocks += abridged(count - len(columns[0]), "--json", lang)
    yield Section("readers", say(lang, "Each reader"), blocks)
