"""The derivation and the validation cohort in one table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Table
from rocwise.study.parts.cutoffs import tables, zones
from rocwise.study.parts.cutoffs.tables import MAIN, Cut
from rocwise.study.present import shared
from rocwise.study.present.shared import size
from rocwise.study.present.summary import Line, answer_table, cutoff_cells

if TYPE_CHECKING:
    from rocwise.stats.cutoffs.point import OperatingPoint
    from rocwise.study.part import Analysis, ScoreResult

    Pair = tuple[ScoreResult, ScoreResult]


DERIVATION, VALIDATION = Message("Derivation"), Message("Validation")
_COHORT = Message("Cohort")
# So few scores get a table each, with a column for each cohort.
_MOST_IN_FULL = 3
_AT = {"rule_out": ("sensitivity", "npv"), "rule_in": ("specificity", "ppv")}
_OF = Message("{name}: {measure}")
_SIZES = Message("The derivation cohort has {m:,} rows, and the validation cohort {n:,}.")
_FROZEN = Message(
    "The validation cohort was judged at the very cut-offs of the derivation cohort. Where those "
    "were chosen, the derivation cohort's accuracy at them is optimistic."
)
_UNROUNDED = Message(
    "The same cut-off has more digits in the validation cohort, as its counts there depend on them."
)


def cohorts(analysis: Analysis) -> tuple[Analysis, Analysis]:
    assert analysis.validation is not None
    return analysis, analysis.validation


def pairs(analysis: Analysis) -> Iterator[Pair]:
    """Each score in the derivation cohort, and in the validation cohort."""
    return zip(analysis.scores, cohorts(analysis)[1].scores, strict=True)


def summary(analysis: Analysis, lang: Lang) -> list[Block]:
    """The answer's table, with two lines for each score."""
    lines = [
        Line([score.name, cohort(lang)], score.auc, cutoff_cells(score, chosen.is_reversed, lang))
        for chosen, judged in pairs(analysis)
        for cohort, score in ((DERIVATION, chosen), (VALIDATION, judged))
    ]
    labels = [terms.SCORE(lang), _COHORT(lang)]
    return [answer_table(labels, lines, analysis.plan.confidence_level, lang)]


def in_full(analysis: Analysis, lang: Lang) -> Iterator[Block]:
    """Every measure with its interval: down the page for a few scores, and across it for many."""
    both, names = [*pairs(analysis)], [DERIVATION(lang), VALIDATION(lang)]
    found = [[_cells(pair[0], score, analysis, lang) for score in pair] for pair in both]
    if len(both) <= _MOST_IN_FULL:
        for pair, (first, second) in zip(both, found, strict=True):
            rows = [[measure, first[measure], second[measure]] for measure in first]
            yield Table([say(lang, "Measure"), *names], rows, caption=pair[0].name)
            yield from _small_print(analysis, [pair], lang)
        return
    # The two sizes, which lead, are the same for every score.
    measures = [*dict.fromkeys(measure for first, _ in found for measure in first)][2:]
    rows = [
        [pair[0].name, cohort, *(cells.get(measure, formats.UNDEFINED) for measure in measures)]
        for pair, own in zip(both, found, strict=True)
        for cohort, cells in zip(names, own, strict=True)
    ]
    yield Table([terms.SCORE(lang), _COHORT(lang), *measures], rows, labels=2)
    yield Paragraph(_SIZES(lang, m=size(both[0][0].curve), n=size(both[0][1].curve)), "aside")
    yield from _small_print(analysis, both, lang)


def _cells(
    chosen: ScoreResult, score: ScoreResult, analysis: Analysis, lang: Lang
) -> dict[str, str]:
    """One cohort's results by their headings."""
    cells = {
        "n": formats.count(size(score.curve)),
        shared.class_name(analysis.plan, score.positive) + " (n)": formats.count(
            score.curve.n_positive
        ),
        terms.AUC(lang): formats.estimate(score.auc, lang),
    }
    if chosen.is_reversed:
        return cells
    cells[terms.CUTOFF(lang)] = shared.cutoff_rule(score, lang)
    counts = (term(lang) for term in terms.CELLS.values())
    cells |= zip(counts, tables.count_cells(score.cutoff), strict=True)
    cells |= _measures(score.cutoff, MAIN, lang)
    return cells | _further(score, lang)


def _measures(point: OperatingPoint, names: tuple[str, ...], lang: Lang) -> dict[str, str]:
    header, cells = tables.measure_header(names, lang), tables.measure_cells(point, names, lang)
    return dict(zip(header, cells, strict=True))


def _further(score: ScoreResult, lang: Lang) -> dict[str, str]:
    """The other cut-offs, and the zones between them."""
    found: dict[str, dict[str, str]] = {}
    for number, point in enumerate(score.more_cutoffs, 2):
        rule = {terms.CUTOFF(lang): shared.cutoff_rule(score, lang, point)}
        found[say(lang, "Cut-off {n}", n=number)] = rule | _measures(point, MAIN[:4], lang)
    if score.zones is not None:
        names = [each(lang) for each in zones.zone_names(score.zones)]
        ranges = zones.zone_ranges(score, lang)
        for at, zone in enumerate(score.zones.zones):
            own = found.setdefault(names[at] if names else say(lang, "Zone {n}", n=at + 1), {})
            own[say(lang, "Values")] = ranges[at]
            own[say(lang, "Share of all")] = formats.estimate(zone.share, lang, formats.percent)
            own[say(lang, "Likelihood ratio")] = formats.estimate(
                zone.likelihood_ratio, lang, formats.ratio
            )
        for role, at in (("rule_out", 0), ("rule_in", -1)):
            if getattr(score.zones, role) is not None:
                found[names[at]] |= _measures(score.zones.points[at], _AT[role], lang)
    return {
        _OF(lang, name=name, measure=measure.lower()): cell
        for name, cells in found.items()
        for measure, cell in cells.items()
    }


def _small_print(analysis: Analysis, both: list[Pair], lang: Lang) -> list[Block]:
    plan, sound = analysis.plan, [pair for pair in both if not pair[0].is_reversed]
    said = [tables.in_brackets(plan, lang)]
    if sound:
        said.append(_FROZEN(lang))
        is_own = plan.prevalence is None
        said.append(
            tables.EACH_COHORTS_OWN(lang) if is_own else tables.prevalence_line(analysis, lang)
        )
        if plan.weight_kind == "sampling":
            said.append(say(lang, "The cells of the 2×2 table are sums of weights."))
    if any(_rules(chosen, lang) != _rules(judged, lang) for chosen, judged in sound):
        said.append(_UNROUNDED(lang))
    reasons = ((score.name, score.auc.reason) for pair in both for score in pair)
    return [
        Paragraph(sentences(said, lang), "aside"),
        *shared.why_undefined(reasons, lang),
        *tables.undefined([Cut.reported(score) for pair in sound for score in pair], MAIN, lang),
    ]


def _rules(score: ScoreResult, lang: Lang) -> list[str]:
    points = [score.cutoff, *(score.zones.points if score.zones else ())]
    return [shared.cutoff_rule(score, lang, point) for point in points]
