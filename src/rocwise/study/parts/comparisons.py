"""The scores against each other, and how any comparison is told."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import rocwise as rw
from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.errors import InputError
from rocwise.message import Lang, Message, Note, say
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.options import COLUMNS, Option, column_names, scores_named
from rocwise.study.part import Part, Record
from rocwise.study.parts.cutoffs import leads_with_rates
from rocwise.study.present.method_names import about_methods, with_method
from rocwise.study.present.shared import (
    Limits,
    best_first,
    fields,
    holm_p,
    is_clear,
    on_compared_rows,
    p_equals,
    rows_of,
    why_undefined,
)

if TYPE_CHECKING:
    from rocwise.stats.compare.comparison import Comparison
    from rocwise.stats.compare.difference import Difference
    from rocwise.study.part import Analysis, Plan, ScoreResult, Work


MOST_COMPARED = 50
_MOST_PAIRS = 50

_AHEAD = Message("That is {gap} above {other} ({p}).")
_NOT_CLEARLY_AHEAD = Message("Its lead of {gap} over {other} could be chance ({p}).")
_THE_REFERENCE = Message("the reference {name}")
_AGAINST = Message(
    "Of the {n:,} scores compared with {reference}, {above:,} {above:is|are} clearly above it and "
    "{below:,} clearly below, by Holm's p."
)
_RESULT = Message("The AUC of {first} less that of {second} was {gap}, {p}.")
_RESULT_AGAINST = Message(
    "Of the {n:,} scores compared with {reference}, {above:,} had a significantly higher AUC and "
    "{below:,} a significantly lower one."
)
PAIR, OF_AUCS = Message("Pair"), Message("Comparison of AUCs")
_OVERALL = Message("Test that all {n:,} are equal: {statistic}, {p}.")
_BY_DELONG = Message("by DeLong's test")
_NO_OVERALL = Message("No test of all at once: {reason}.")
_WITH_BEST = Message("These are the pairs with {best}; --json gives all {n:,}.")
TOO_MANY_TO_COMPARE = Note(
    "too_many_to_compare",
    "The scores were not compared with each other, as there are more than {most:,}. To compare "
    "some, name only those.",
)
REFERENCE_REVERSED = Note(
    "reference_reversed", "The reference runs the other way, so no score was compared with it."
)
FOLDS_NOT_COMPARED = Note(
    "folds_not_compared",
    "The scores were not compared: the paired test pools all rows, and scores from different folds "
    "need not share a scale.",
)
# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_COMPARED = Message("The scores' AUCs were compared, two-sided, by {method}.")
_SAY_BESIDE = Message("The results of {method} are given beside it.")
_SAY_OVERALL = {
    "wald": Message(
        "That all were equal was tested by Wald's statistic, referred to the {tail} distribution."
    ),
    "welch": Message(
        "That all groups were equal was tested by a Welch-type {tail} test, with each variance "
        "taken at the common AUC."
    ),
}


def reference_of(plan: Plan) -> str | None:
    """The score that the others are compared with, as the scores spell it."""
    if plan.reference is None:
        return None
    (found,) = scores_named("reference", plan)
    if len(plan.scores) < 2:
        raise InputError(
            "{@reference} has no other score to be compared with. Add one to {@scores}."
        )
    return found


class Comparisons(Part):
    judges = True
    options = (
        Option("reference", COLUMNS, "COL", Message("compare every score with this one only"),
               check=column_names, agrees=lambda _, plan: reference_of(plan),
               excludes=("fold", "multiclass")),
    )  # fmt: skip

    def start(self, work: Work) -> None:
        """The curves come from the comparison's own sort."""
        plan = work.plan
        if plan.multiclass or plan.engine != "memory" or len(plan.scores) < 2 or not work.compares:
            return
        if len(plan.scores) > MOST_COMPARED and plan.reference is None:
            work.notes.append(TOO_MANY_TO_COMPARE.of(most=MOST_COMPARED))
        elif plan.fold is not None:
            work.notes.append(FOLDS_NOT_COMPARED)
        else:
            found = work.found["comparison"] = compared(work, plan.scores)
            labels = work.table.positive, work.table.negative
            work.curves = [(curve, *labels) for curve in found.curves.values()]

    def run(self, work: Work) -> None:
        sound = [score.name for score in work.scores if not score.is_reversed]
        if "comparison" not in work.found or len(sound) == len(work.scores):
            return
        if is_lost := reference_of(work.plan) not in (None, *sound):
            work.notes.append(REFERENCE_REVERSED)
        work.found["comparison"] = compared(work, sound) if len(sound) > 1 and not is_lost else None

    def about_best(self, analysis: Analysis, ranked: list[ScoreResult], lang: Lang) -> str:
        if (found := analysis.comparison) is None or (gap := lead_of(found, ranked)) is None:
            return ""
        other = _THE_REFERENCE.of(name=gap.second) if gap.second == found.reference else gap.second
        return lead_text(gap, other, len(found.names) > 2, lang)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        if leads_with_rates(analysis):
            return
        ranked = best_first(analysis.scores)
        if (found := analysis.comparison) is None or (gap := lead_of(found, ranked)) is None:
            return
        told, p = formats.quoted(gap, lang), holm_p(gap, len(found.names) > 2, lang)
        said = _RESULT(lang, first=gap.first, second=gap.second, gap=told, p=p)
        yield on_compared_rows(analysis, said, lang)
        if found.reference is not None and len(found.names) > 2:
            yield _RESULT_AGAINST(lang, **_against(found))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        """Those of yes-or-no tests wait until their rates have been compared."""
        found = None if leads_with_rates(analysis) else analysis.comparison
        return comparison_section(OF_AUCS, found, lang)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        return comparison_methods(_SAY_COMPARED, analysis.comparison, analysis.plan, lang)

    def record(self, analysis: Analysis) -> Record:
        return {"comparison": comparison_record(analysis.comparison)}


def lead_of(found: Comparison, ranked: Sequence[ScoreResult]) -> Difference | None:
    """The highest AUC less the nearest that it was tested against, if there is such a test."""
    best, *others = (score.name for score in ranked if score.name in found.names)
    gap = found.pair(best, found.reference if found.reference in others else others[0])
    return None if math.isnan(gap.holm_pvalue) else gap


def lead_text(gap: Difference, other: str | Message, is_one_of_many: bool, lang: Lang) -> str:
    """The sentence that follows the best score's AUC."""
    phrase = _AHEAD if is_clear(gap) else _NOT_CLEARLY_AHEAD
    return phrase(lang, gap=formats.value(gap), other=other, p=holm_p(gap, is_one_of_many, lang))


def _against(found: Comparison) -> dict[str, Any]:
    clear = found.pairs.value[found.pairs.holm_pvalue < 1 - found.confidence_level]
    counts = {"above": int((clear > 0).sum()), "below": int((clear < 0).sum())}
    return {"n": len(found.pairs), "reference": found.reference, **counts}


def compared(work: Work, names: Sequence[str], **statistic: Any) -> Comparison:
    """These columns against each other, or against the reference."""
    plan = work.plan
    found = rw.compare(
        work.table.is_positive,
        {name: work.table.scores[name] for name in names},
        direction={name: plan.direction(name) for name in names},
        confidence_level=plan.confidence_level,
        method=plan.resampling if statistic else plan.comparison_method,
        **work.design,
        **statistic,
    )
    reference = reference_of(plan)
    return found if reference is None else found.against(reference)


def _beside_delong(found: Comparison) -> Comparison | None:
    """DeLong's test of the same AUCs, which reviewers know, if another closed form was used."""
    return None if found.delong is None or found.delong.method == found.method else found.delong


def comparison_section(title: Message, found: Comparison | None, lang: Lang) -> Iterator[Section]:
    if found is not None:
        yield Section("comparison", title(lang), [*comparison_blocks(found, lang)])


def comparison_blocks(found: Comparison, lang: Lang, caption: str = "") -> Iterator[Block]:
    pairs, is_many = found.pairs, len(found.names) > 2
    shown = list(range(len(pairs)))
    best = max(found.values, key=found.values.__getitem__)
    if len(pairs) > _MOST_PAIRS and found.reference is None:
        shown = ((pairs.first == best) | (pairs.second == best)).nonzero()[0].tolist()
    rows = [_pair_row(found, at, lang) for at in shown]
    level = formats.level(found.confidence_level, lang)
    if is_many and found.reference is not None:
        yield Paragraph(_AGAINST(lang, **_against(found)))
    if is_many and (test := found.overall).reason is not None and math.isnan(test.pvalue):
        yield Paragraph(_NO_OVERALL(lang, reason=test.reason.message))
    elif is_many:
        p = p_equals(test.pvalue)
        yield Paragraph(_OVERALL(lang, n=len(found.names), statistic=test.text, p=p))
    lines, delong = [], _beside_delong(found)
    for at, row in zip(shown, rows, strict=True):
        lines.append(row)
        if delong is not None and pairs.reason[at] is None:
            lines.append([_BY_DELONG(lang), "", *_pair_row(delong, at, lang)[2:]])
    header = [PAIR(lang), terms.DIFFERENCE(lang), level, "p"]
    yield Table([*header, say(lang, "Holm p")] if is_many else header, lines, caption=caption)
    yield from why_undefined(zip((row[0] for row in rows), pairs.reason[shown], strict=True), lang)
    if len(shown) < len(pairs):
        yield Paragraph(_WITH_BEST(lang, best=best, n=len(pairs)), "aside")


def _pair_row(found: Comparison, at: int, lang: Lang) -> list[str]:
    """Without a reference the better of the two comes first, so that no difference is negative."""
    pairs, is_adjusted = found.pairs, len(found.names) > 2
    names = [pairs.first[at], pairs.second[at]]
    gap = Limits(pairs.value[at], pairs.low[at], pairs.high[at])
    if gap.value < 0 and found.reference is None:
        names, gap = names[::-1], Limits(-gap.value, -gap.high, -gap.low)
    shown = ("pvalue", "holm_pvalue") if is_adjusted else ("pvalue",)
    pvalues = [formats.pvalue(pairs[name][at], pairs.pvalue_is_bound[at]) for name in shown]
    return [" − ".join(names), formats.value(gap), formats.span(gap, lang), *pvalues]


def comparison_methods(
    phrase: Message, found: Comparison | None, plan: Plan, lang: Lang
) -> Iterator[str]:
    if found is None or not (found.pairs.pvalue >= 0).any():
        return
    yield with_method(phrase, found.method, plan, lang)
    yield from about_methods([found.method], plan, lang)
    if (delong := _beside_delong(found)) is not None:
        yield with_method(_SAY_BESIDE, delong.method, plan, lang)
    if found.reference is not None:
        yield say(
            lang, "Each score was compared only with the reference, {name}.", name=found.reference
        )
    if len(found.names) > 2:
        yield Cited(
            say(lang, "The pairs' p-values were adjusted by Holm's method."), works.HOLM_1979
        )
        if found.overall.df and not math.isnan(found.overall.pvalue):
            tail = "χ²" if math.isinf(found.overall.denominator_df) else "F"
            yield _SAY_OVERALL[found.overall.method](lang, tail=tail)


def comparison_record(found: Comparison | None) -> Record | None:
    if found is None:
        return None
    return {
        "method": found.method,
        "reference": found.reference,
        "overall": fields(found.overall) if len(found.names) > 2 else None,
        "pairs": rows_of(found.pairs),
        "delong": None if (delong := _beside_delong(found)) is None else rows_of(delong.pairs),
    }
