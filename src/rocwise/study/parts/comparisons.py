"""Scores against each other, and within groups, folds and pairs of classes."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.message import Lang, Message
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.stats.columns import Columns
from rocwise.study.present.shared import (
    Limits,
    abridged,
    beside_delong,
    label,
    p_equals,
    partial_range,
    why_undefined,
)
from rocwise.study.results import Analysis, ScoreResult

if TYPE_CHECKING:
    from rocwise.stats.compare.comparison import Comparison

_MOST_PAIRS = 50
_MOST_ROWS = 200

_COMPARISON = Message("Comparison of AUCs")
_PARTIAL_COMPARISON = Message("Comparison of partial AUCs")
_PAIR = Message("Pair")
_HOLM = Message("Holm p")
_OVERALL = Message("Test that all {n:,} are equal: {statistic}, {p}.")
_BY_DELONG = Message("by DeLong's test")
_NO_OVERALL = Message("No test of all at once: {reason}.")
_WITH_BEST = Message("These are the pairs with {best}; --json gives all {n:,}.")
_FOLDS = Message("{score} in each fold")
_LEFT_OUT = Message("Left out")
_CLASS_PAIRS = Message("Pairs of classes")
_AREAS = Message("Other areas")
_STANDARDIZED = Message("Standardized")
_PARTIAL_PRINT = Message("Over {span}. Standardized, chance is 0.5 and the best is 1.")
_BY_CHANCE = Message("By chance (prevalence)")


def comparisons(analysis: Analysis, lang: Lang) -> Iterator[Section]:
    if analysis.comparison is not None:
        yield Section("comparison", _COMPARISON(lang), list(_compared(analysis.comparison, lang)))


def partial_comparisons(analysis: Analysis, lang: Lang) -> Iterator[Section]:
    if (found := analysis.partial_comparison) is not None:
        yield Section("comparison", _PARTIAL_COMPARISON(lang), list(_compared(found, lang)))


def _compared(found: "Comparison", lang: Lang) -> Iterator[Block]:
    pairs, is_many = found.pairs, len(found.names) > 2
    shown = list(range(len(pairs)))
    best = max(found.values, key=found.values.__getitem__)
    if len(pairs) > _MOST_PAIRS:
        shown = ((pairs.first == best) | (pairs.second == best)).nonzero()[0].tolist()
    rows = [_pair_row(pairs, at, is_many, lang) for at in shown]
    level = formats.level(found.confidence_level, lang)
    if is_many:
        yield _overall(found, lang)
    lines = []
    for at, row in zip(shown, rows, strict=True):
        lines.append(row)
        if (delong := beside_delong(found)) is not None and pairs.reason[at] is None:
            lines.append([_BY_DELONG(lang), "", *_pair_row(delong.pairs, at, is_many, lang)[2:]])
    header = [_PAIR(lang), terms.DIFFERENCE(lang), level, "p"]
    yield Table([*header, _HOLM(lang)] if is_many else header, lines)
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


def _overall(found: "Comparison", lang: Lang) -> Paragraph:
    test = found.overall
    if test.reason is not None and math.isnan(test.pvalue):
        return Paragraph(_NO_OVERALL(lang, reason=test.reason.message(lang)))
    p = p_equals(test.pvalue)
    return Paragraph(_OVERALL(lang, n=len(found.names), statistic=test.text, p=p))


def subsets(analysis: Analysis, lang: Lang) -> Iterator[Section]:
    plan = analysis.plan
    for score in analysis.scores:
        if score.groups is not None:
            blocks = list(_subset_table(score.groups, str(plan.by), plan.confidence_level, lang))
            if score.group_comparison is not None:
                blocks += _compared(score.group_comparison, lang)
            yield Section("groups", terms.SCORE_BY(lang, score=score.name, column=plan.by), blocks)
        if score.folds is not None:
            blocks = list(_subset_table(score.folds.folds, str(plan.fold), None, lang))
            yield Section("folds", _FOLDS(lang, score=score.name), blocks)


def _subset_table(table: Columns, column: str, level: float | None, lang: Lang) -> Iterator[Block]:
    """A row for each group or fold, with its interval if a level is given."""
    names, *limits, positives, negatives, reasons = (
        table[name][:_MOST_ROWS].tolist()
        for name in (table.names[0], "auc", "low", "high", "n_positive", "n_negative", "reason")
    )
    aucs = list(map(Limits, *limits))
    header = [column, terms.POSITIVE(lang), terms.NEGATIVE(lang), terms.AUC(lang)]
    rows = [
        [name, formats.count(m), formats.count(n), formats.value(auc), formats.span(auc, lang)]
        for name, m, n, auc in zip(names, positives, negatives, aucs, strict=True)
    ]
    if "n_omitted" in table.names and table.n_omitted.any():
        header.insert(3, _LEFT_OUT(lang))
        for row, count in zip(rows, table.n_omitted[:_MOST_ROWS].tolist(), strict=True):
            row.insert(3, formats.count(count))
    if level is None:
        yield Table(header, [row[:-1] for row in rows])
    else:
        yield Table([*header, formats.level(level, lang)], rows, aucs=aucs)
        yield from why_undefined(zip(names, reasons, strict=True), lang)
    yield from abridged(len(table) - len(rows), "--json", lang)


def class_pairs(analysis: Analysis, lang: Lang) -> Iterator[Section]:
    if analysis.multiclass is None or analysis.plan.multiclass != "ovo":
        return
    pairs, names = analysis.multiclass.pairs, [score.positive for score in analysis.scores]
    columns = (pairs[name][:_MOST_ROWS].tolist() for name in ("first", "second", "auc"))
    rows = [
        [f"{names[a]} – {names[b]}", formats.decimal(auc)]
        for a, b, auc in zip(*columns, strict=True)
    ]
    table = Table([_PAIR(lang), terms.AUC(lang)], rows)
    more = abridged(len(pairs) - len(rows), "--json", lang)
    yield Section("multiclass", _CLASS_PAIRS(lang), [table, *more])


def areas(analysis: Analysis, lang: Lang) -> Section:
    plan, scores = analysis.plan, analysis.scores
    kind = (terms.CLASS if plan.multiclass else terms.SCORE)(lang)
    rows = [
        [
            label(each),
            formats.decimal(each.average_precision),
            formats.decimal(each.curve.prevalence),
        ]
        for each in scores
    ]
    blocks: list[Block] = [Table([kind, terms.AVERAGE_PRECISION(lang), _BY_CHANCE(lang)], rows)]
    if plan.partial:
        level = formats.level(plan.confidence_level, lang)
        header = [kind, terms.PARTIAL_AUC(lang), level, _STANDARDIZED(lang), level]
        reasons = ((each.name, each.partial_auc.reason) for each in scores if each.partial_auc)
        blocks[:0] = [
            Table(header, [[each.name, *_partial_cells(each, lang)] for each in scores]),
            Paragraph(_PARTIAL_PRINT(lang, span=partial_range(plan, lang)), "aside"),
            *why_undefined(reasons, lang),
        ]
    return Section("areas", _AREAS(lang), blocks)


def _partial_cells(score: ScoreResult, lang: Lang) -> Iterator[str]:
    for area in (score.partial_auc, score.standardized_auc):
        assert area is not None
        yield from (formats.value(area), formats.span(area, lang))
