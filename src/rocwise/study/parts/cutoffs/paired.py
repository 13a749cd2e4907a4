"""Yes-or-no tests, and scores at fixed cut-offs, against each other on the same rows."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING, Any

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.message import Lang, Message, Note, say, sentences
from rocwise.output import formats
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.part import Part, Record
from rocwise.study.parts.comparisons import OF_AUCS, PAIR, comparison_section
from rocwise.study.parts.cutoffs import (
    has_design,
    is_all_paired,
    leads_with_rates,
    paired_names,
    tables,
)
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.stats.compare.calls import PairedTests
    from rocwise.stats.compare.difference import Difference
    from rocwise.study.part import Analysis, ScoreResult, Work


MOST_PAIRED = 12
_RATES = ("sensitivity", "specificity")
_MEASURES = (*_RATES, "ppv", "npv")

TOO_MANY_TO_PAIR = Note(
    "too_many_to_pair",
    "Sensitivities and specificities were not compared, as more than {most} scores have a fixed "
    "cut-off or only two values. To compare each with one of them, give --reference.",
)
_FOR_TELLING = Message("For telling {positive} from {negative}, {verdict}")
_AT_CUTOFFS = Message("At their cut-offs, {verdict}")
_HIGHER, _HIGHEST = Message.within("rate", "higher"), Message.within("rate", "highest")
_AHEAD = Message("{best} has the {degree} {rate}: {a} against {b} for {other} ({p}).")
_NOT_CLEARLY_AHEAD = Message(
    "{best} has the {degree} {rate}, {a} against {b} for {other}, but that could be chance ({p})."
)
_UNTESTED = Message("{best} has the {degree} {rate}: {a} against {b} for {other}.")
_LEVEL = Message("{best} and {other} have the same {rate}, {a}.")
_DISCORDANT = Message(
    "Called positive by {first} alone and by {second} alone: {b} and {c} of the positives, and "
    "{f} and {g} of the negatives."
)
_OF_COMMON_ROWS = Message("These figures are of the rows that have every score (n = {n:,}).")
_OWN_PREVALENCE = Message("Predictive values here hold at this sample's prevalence, {share}.")
_RESULT = Message(
    "The {rate} of {first} was {a} and that of {second} {b}, a difference of {gap}, {p}."
)

# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_EXACT = Message(
    "Sensitivities and specificities were compared on the same rows by McNemar's exact test, with "
    "Tango's score interval for the difference."
)
_SAY_BY_SCORE = Message(
    "Sensitivities and specificities were compared on the same rows by McNemar's score test, with "
    "Tango's score interval for the difference."
)
_SAY_PREDICTIVE = Message(
    "Predictive values were compared at the sample's prevalence by the weighted generalized score "
    "test, with an interval by MOVER from their Wilson limits."
)
_SAY_SPARSE = Message(
    "Where fewer than five right or wrong calls were expected, the unweighted test was taken if it "
    "gave the larger p-value."
)
_SAY_DESIGN = Message(
    "For these comparisons the counts were divided by each difference's design effect, which is "
    "rocwise's own construction."
)
_SAY_HOLM = Message("Within each measure, the pairs' p-values were adjusted by Holm's method.")


class YesOrNo(Part):
    """A cut-off that these rows chose would favour its score, so no such score is compared."""

    judges = True

    def run(self, work: Work) -> None:
        if (comparison := work.found.get("comparison")) is None or not work.has_rows:
            return
        compared = set(comparison.names) & work.table.scores.keys()
        tests = [s for s in work.scores if s.name in compared and not s.cutoff.is_chosen]
        names, reference = [score.name for score in tests], comparison.reference
        if reference is not None:
            pairs = [
                (name, reference) for name in names if name != reference and reference in names
            ]
        elif len(names) > MOST_PAIRED:
            work.notes.append(TOO_MANY_TO_PAIR.of(most=MOST_PAIRED))
            return
        else:
            pairs = list(combinations(names, 2))
        if pairs:
            work.found["paired_tests"] = _compared(work, tests, pairs)

    def headline(self, analysis: Analysis, lang: Lang) -> str:
        if not leads_with_rates(analysis):
            return ""
        classes = shared.class_names(analysis.plan, analysis.scores[0])
        return verdicts(_FOR_TELLING.of(**classes), analysis, lang)

    def about_best(self, analysis: Analysis, ranked: list[ScoreResult], lang: Lang) -> str:
        return verdicts(_AT_CUTOFFS, analysis, lang) if is_all_paired(analysis) else ""

    def summary(self, analysis: Analysis, lang: Lang) -> Iterator[Block]:
        if leads_with_rates(analysis) and analysis.validation is None:
            rows = [
                [
                    *tables.Cut.reported(score).labels(lang),
                    *tables.measure_cells(score.cutoff, _RATES, lang),
                ]
                for score in analysis.scores
            ]
            yield Table(
                [*tables.label_header(analysis, lang), *tables.measure_header(_RATES, lang)], rows
            )
            yield Paragraph(tables.in_brackets(analysis.plan, lang), "aside")

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        if analysis.paired_tests:
            blocks: list[Block] = [_table(analysis, lang), *_small_print(analysis, lang)]
            yield Section("paired", say(lang, "Comparison at the cut-offs"), blocks)
        if leads_with_rates(analysis):
            yield from comparison_section(OF_AUCS, analysis.comparison, lang)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        if not analysis.paired_tests:
            return
        phrase = _SAY_BY_SCORE if has_design(analysis.plan) else _SAY_EXACT
        yield Cited(phrase(lang), works.MCNEMAR_1947, works.TANGO_1998)
        yield Cited(
            _SAY_PREDICTIVE(lang), works.LEISENRING_2000, works.KOSINSKI_2013, works.ZOU_2008
        )
        tests = (getattr(pair, name).method for pair in analysis.paired_tests for name in _MEASURES)
        if any("Leisenring" in test for test in tests):
            yield _SAY_SPARSE(lang)
        if has_design(analysis.plan):
            yield _SAY_DESIGN(lang)
        if len(analysis.paired_tests) > 1:
            yield Cited(_SAY_HOLM(lang), works.HOLM_1979)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        for rate in _RATES if analysis.paired_tests else ():
            gap = _leading(analysis, rate)
            if not math.isnan(gap.pvalue):
                a, b = _sides(gap, analysis, rate)
                said = _RESULT(
                    lang, rate=_term(rate, lang), first=gap.first, second=gap.second, a=a, b=b,
                    gap=formats.quoted(gap, lang, formats.percent),
                    p=_p_text(gap, analysis, lang),
                )  # fmt: skip
                yield shared.on_compared_rows(analysis, said, lang)

    def record(self, analysis: Analysis) -> Record:
        found = [
            shared.fields(pair.sensitivity, "first", "second")
            | {name: shared.difference_record(getattr(pair, name)) for name in _MEASURES}
            | shared.fields(pair, "positives", "negatives")
            for pair in analysis.paired_tests
        ]
        return {"paired_tests": found or None}


def _compared(
    work: Work, tests: list[ScoreResult], pairs: list[tuple[str, str]]
) -> tuple[PairedTests, ...]:
    from dataclasses import replace

    from rocwise.engine.inputs.sample import check_sample
    from rocwise.stats.compare.calls import paired_tests
    from rocwise.stats.compare.contrasts import with_holm

    calls = {score.name: score.cutoff.predict(work.table.scores[score.name]) for score in tests}
    sample = check_sample(work.table.is_positive, {"calls": calls[tests[0].name]}, **work.design)
    level = work.plan.confidence_level
    found = [paired_tests(sample, {name: calls[name] for name in pair}, level) for pair in pairs]
    for name in _MEASURES:
        gaps: list[Any] = with_holm([getattr(each, name) for each in found])
        found = [replace(each, **{name: gap}) for each, gap in zip(found, gaps, strict=True)]
    return tuple(found)


def _values(analysis: Analysis, measure: str) -> dict[str, float]:
    """Each test's own, on the rows that were compared and at their prevalence."""
    found: dict[str, float] = {}
    for pair in analysis.paired_tests:
        gap = pair.sensitivity
        found |= dict(zip((gap.first, gap.second), pair.values[measure], strict=True))
    return found


def _sides(gap: Difference, analysis: Analysis, measure: str) -> list[str]:
    values = _values(analysis, measure)
    return [formats.percent(values[name]) for name in (gap.first, gap.second)]


def _term(measure: str, lang: Lang) -> str:
    return tables.MEASURES[measure][0](lang).lower()


def _leading(analysis: Analysis, rate: str) -> Difference:
    """The test with the highest rate, less the nearest that it was compared with."""
    from rocwise.stats.compare.difference import turned

    values = _values(analysis, rate)
    best = max(values, key=values.__getitem__)
    gaps: list[Difference] = [getattr(pair, rate) for pair in analysis.paired_tests]
    gap = min((g for g in gaps if best in (g.first, g.second)), key=lambda g: abs(g.value))
    return gap if gap.first == best else turned(gap)


def _p_text(gap: Difference, analysis: Analysis, lang: Lang) -> str:
    p = shared.holm_p(gap, is_many := len(analysis.paired_tests) > 1, lang)
    return p if is_many else say(lang, "McNemar's {p}", p=p)


def verdicts(opening: Message, analysis: Analysis, lang: Lang) -> str:
    """Which test leads in sensitivity, as the `verdict` of the opening; then in specificity."""
    said = []
    for rate in _RATES:
        gap = _leading(analysis, rate)
        phrase = _AHEAD if shared.is_clear(gap) else _NOT_CLEARLY_AHEAD
        phrase = _LEVEL if gap.value == 0 else _UNTESTED if math.isnan(gap.pvalue) else phrase
        a, b = _sides(gap, analysis, rate)
        degree = _HIGHER if len(analysis.scores) == 2 else _HIGHEST
        values = {"best": gap.first, "other": gap.second, "p": _p_text(gap, analysis, lang)}
        said.append(phrase(lang, degree=degree, rate=_term(rate, lang), a=a, b=b, **values))
    return sentences([opening(lang, verdict=said[0]), said[1]], lang)


def _table(analysis: Analysis, lang: Lang) -> Table:
    is_many, rows = len(analysis.paired_tests) > 1, []
    for pair in analysis.paired_tests:
        for name in _MEASURES:
            gap = getattr(pair, name)
            names = [gap.first, gap.second]
            row = [tables.MEASURES[name][0](lang)]
            row += [] if is_many else _sides(gap, analysis, name)
            row += [formats.estimate(gap, lang, formats.percent), formats.pvalue(gap.pvalue)]
            rows.append(
                [" − ".join(names), *row, formats.pvalue(gap.holm_pvalue)] if is_many else row
            )
    measure, difference = say(lang, "Measure"), say(lang, "Difference")
    if is_many:
        return Table([PAIR(lang), measure, difference, "p", say(lang, "Holm p")], rows, 2)
    return Table([measure, *paired_names(analysis), difference, "p"], rows, breaks=(3,))


def _small_print(analysis: Analysis, lang: Lang) -> Iterator[Paragraph]:
    pairs, names = analysis.paired_tests, paired_names(analysis)
    m, n = sum(pairs[0].positives), sum(pairs[0].negatives)
    said = [
        say(lang, "Differences are the first less the second, in percentage points."),
        tables.in_brackets(analysis.plan, lang),
        _OWN_PREVALENCE(lang, share=formats.percent(m / (m + n))),
    ]
    if analysis.rows.unscored:
        said.insert(0, _OF_COMMON_ROWS(lang, n=m + n))
    if len(pairs) == 1 and analysis.plan.weight_kind != "sampling":
        b, c, f, g = map(formats.count, (*pairs[0].positives[1:3], *pairs[0].negatives[1:3]))
        said.append(_DISCORDANT(lang, first=names[0], second=names[1], b=b, c=c, f=f, g=g))
    gaps = [getattr(pair, name) for pair in pairs for name in _MEASURES]
    if any((g.pvalue < 1 - g.confidence_level) != (g.low > 0 or g.high < 0) for g in gaps):
        said.append(
            say(lang, "A test and its interval are by different methods, and can disagree.")
        )
    if chosen := [s.name for s in analysis.scores if s.cutoff.is_chosen and not s.is_reversed]:
        phrase = Message("A cut-off that these data chose is not compared ({names}).")
        said.append(phrase(lang, names=shared.some(chosen, lang)))
    yield Paragraph(sentences(said, lang), "aside")
    yield from tables.undefined_in(pairs, _MEASURES, lang)
