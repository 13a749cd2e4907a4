"""The scores against each other, and how any comparison is told."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import rocwise as rw
from rocwise.message import Lang, Message, Note, say
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.part import Part, Record
from rocwise.study.present.method_names import about_methods, method_text
from rocwise.study.present.shared import Limits, fields, p_equals, rows_of, why_undefined

if TYPE_CHECKING:
    from rocwise.stats.columns import Columns
    from rocwise.stats.compare.comparison import Comparison
    from rocwise.study.part import Analysis, Plan, ScoreResult, Work


MOST_COMPARED = 50
_MOST_PAIRS = 50

_AHEAD = Message("That is {gap} above {other} ({p}).")
_NOT_CLEARLY_AHEAD = Message("Its lead of {gap} over {other} could be chance ({p}).")
PAIR = Message("Pair")
_OVERALL = Message("Test that all {n:,} are equal: {statistic}, {p}.")
_BY_DELONG = Message("by DeLong's test")
_NO_OVERALL = Message("No test of all at once: {reason}.")
_WITH_BEST = Message("These are the pairs with {best}; --json gives all {n:,}.")
TOO_MANY_TO_COMPARE = Note(
    "too_many_to_compare",
    "The scores were not compared with each other, as there are more than {most:,}. To compare "
    "some, name only those.",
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


class Comparisons(Part):
    def start(self, work: Work) -> None:
        """The curves come from the comparison's own sort."""
        plan = work.plan
        if plan.multiclass or plan.engine != "memory" or len(plan.scores) < 2:
            return
        if len(plan.scores) > MOST_COMPARED:
            work.notes.append(TOO_MANY_TO_COMPARE.of(most=MOST_COMPARED))
        elif plan.fold is not None:
            work.notes.append(FOLDS_NOT_COMPARED)
        else:
            found = work.found["comparison"] = compared(work, plan.scores)
            labels = work.table.positive, work.table.negative
            work.curves = [(curve, *labels) for curve in found.curves.values()]

    def run(self, work: Work) -> None:
        sound = [score.name for score in work.scores if not score.is_reversed]
        if "comparison" in work.found and len(sound) < len(work.scores):
            work.found["comparison"] = compared(work, sound) if len(sound) > 1 else None

    def about_best(self, analysis: Analysis, ranked: list[ScoreResult], lang: Lang) -> str:
        """The pair was picked by its result, so the p-value is the one adjusted over all pairs."""
        if analysis.comparison is None:
            return ""
        best, next_best = ranked[:2]
        gap = analysis.comparison.pair(best.name, next_best.name)
        if math.isnan(gap.holm_pvalue):
            return ""
        p = p_equals(gap.holm_pvalue, gap.pvalue_is_bound)
        if len(analysis.scores) > 2:
            p = say(lang, "Holm {p}", p=p)
        phrase = _AHEAD if gap.holm_pvalue < 1 - gap.confidence_level else _NOT_CLEARLY_AHEAD
        return phrase(lang, gap=formats.value(gap), other=next_best.name, p=p)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        return comparison_section(Message("Comparison of AUCs"), analysis.comparison, lang)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        return comparison_methods(_SAY_COMPARED, analysis.comparison, analysis.plan, lang)

    def record(self, analysis: Analysis) -> Record:
        return {"comparison": comparison_record(analysis.comparison)}


def compared(
    work: Work, columns: Sequence[str], names: Sequence[str] = (), **statistic: Any
) -> Comparison:
    """Columns against each other, under their own names unless others are given."""
    plan, named = work.plan, dict(zip(names or columns, columns, strict=True))
    whole_auc: Any = "delong" if plan.interval == "delong" else plan.bootstrap
    return rw.compare(
        work.table.is_positive,
        {name: work.table.scores[column] for name, column in named.items()},
        direction={name: plan.direction(column) for name, column in named.items()},
        confidence_level=plan.confidence_level,
        method=plan.resampling if statistic else whole_auc,
        **work.design,
        **statistic,
    )


def _beside_delong(found: Comparison) -> Comparison | None:
    """DeLong's test of the same AUCs, which reviewers know, if another closed form was used."""
    return None if found.delong is None or found.delong.method == found.method else found.delong


def comparison_section(title: Message, found: Comparison | None, lang: Lang) -> Iterator[Section]:
    if found is not None:
        yield Section("comparison", title(lang), [*comparison_blocks(found, lang)])


def comparison_blocks(found: Comparison, lang: Lang) -> Iterator[Block]:
    pairs, is_many = found.pairs, len(found.names) > 2
    shown = list(range(len(pairs)))
    best = max(found.values, key=found.values.__getitem__)
    if len(pairs) > _MOST_PAIRS:
        shown = ((pairs.first == best) | (pairs.second == best)).nonzero()[0].tolist()
    rows = [_pair_row(pairs, at, is_many, lang) for at in shown]
    level = formats.level(found.confidence_level, lang)
    if is_many and (test := found.overall).reason is not None and math.isnan(test.pvalue):
        yield Paragraph(_NO_OVERALL(lang, reason=test.reason.message))
    elif is_many:
        p = p_equals(test.pvalue)
        yield Paragraph(_OVERALL(lang, n=len(found.names), statistic=test.text, p=p))
    lines, delong = [], _beside_delong(found)
    for at, row in zip(shown, rows, strict=True):
        lines.append(row)
        if delong is not None and pairs.reason[at] is None:
            lines.append([_BY_DELONG(lang), "", *_pair_row(delong.pairs, at, is_many, lang)[2:]])
    header = [PAIR(lang), terms.DIFFERENCE(lang), level, "p"]
    yield Table([*header, say(lang, "Holm p")] if is_many else header, lines)
    yield from why_undefined(zip((row[0] for row in rows), pairs.reason[shown], strict=True), lang)
    if len(shown) < len(pairs):
        yield Paragraph(_WITH_BEST(lang, best=best, n=len(pairs)), "aside")


def _pair_row(pairs: Columns, at: int, is_adjusted: bool, lang: Lang) -> list[str]:
    """The better of the two comes first, so that no difference is negative."""
    names = [pairs.first[at], pairs.second[at]]
    gap = Limits(pairs.value[at], pairs.low[at], pairs.high[at])
    if gap.value < 0:
        names, gap = names[::-1], Limits(-gap.value, -gap.high, -gap.low)
    shown = ("pvalue", "holm_pvalue") if is_adjusted else ("pvalue",)
    pvalues = [formats.pvalue(pairs[name][at], pairs.pvalue_is_bound[at]) for name in shown]
    return [" − ".join(names), formats.value(gap), formats.span(gap, lang), *pvalues]


def comparison_methods(
    phrase: Message, found: Comparison | None, plan: Plan, lang: Lang
) -> Iterator[str]:
    if found is None or not (found.pairs.pvalue >= 0).any():
        return
    yield phrase(lang, method=method_text(found.method, plan, lang))
    yield from about_methods([found.method], plan, lang)
    if (delong := _beside_delong(found)) is not None:
        yield _SAY_BESIDE(lang, method=method_text(delong.method, plan, lang))
    if len(found.names) > 2:
        yield say(lang, "The pairs' p-values were adjusted by Holm's method.")
        if found.overall.df and not math.isnan(found.overall.pvalue):
            tail = "χ²" if math.isinf(found.overall.denominator_df) else "F"
            yield _SAY_OVERALL[found.overall.method](lang, tail=tail)


def comparison_record(found: Comparison | None) -> Record | None:
    if found is None:
        return None
    return {
        "method": found.method,
        "overall": fields(found.overall) if len(found.names) > 2 else None,
        "pairs": rows_of(found.pairs),
        "delong": None if (delong := _beside_delong(found)) is None else rows_of(delong.pairs),
    }
