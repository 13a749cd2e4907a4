"""The tables of a study's groups, periods or folds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rocwise.message import Lang, Message, say
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Table
from rocwise.study.parts.cutoffs.tables import counted_as
from rocwise.study.parts.groups.words import MEASURES, RATES, by_name
from rocwise.study.parts.groups.worst import gaps_of, written
from rocwise.study.present.shared import MOST_ROWS, Limits, abridged, cutoff_rule, why_undefined

if TYPE_CHECKING:
    from rocwise.stats.columns import Columns
    from rocwise.study.part import Plan, ScoreResult

FIRST_ROWS = slice(MOST_ROWS)
_MOST_GAPS = 10
_SHARED = Message("At the shared cut-off, {rule}")
_RATES_MEAN = Message(
    "The alert rate is the share called positive. It and the predictive value follow each group's "
    "own prevalence."
)
_GAPS_MEAN = Message(
    "For each measure, the groups that are clearly worse than the rest, or else the worst; for the "
    "alert rate, the highest. The p-values are adjusted for the number of groups, and those of the "
    "rates for their number too. The intervals are not."
)
_OWN_FLATTER = Message(
    "Each was chosen on its own group for {rule}. That flatters it, the more so the smaller the "
    "group, and no correction was made."
)


def subset_table(
    table: Columns, column: str, level: float | None, lang: Lang, shown: Any = FIRST_ROWS
) -> Iterator[Block]:
    """A row for each group or fold, with its interval if a level is given."""
    names, *limits, positives, negatives, reasons = (
        table[name][shown].tolist()
        for name in (table.names[0], "auc", "low", "high", "n_positive", "n_negative", "reason")
    )
    aucs = list(map(Limits, *limits))
    header = [column, terms.POSITIVE(lang), terms.NEGATIVE(lang), terms.AUC(lang)]
    rows = [
        [name, formats.count(m), formats.count(n), formats.value(auc), formats.span(auc, lang)]
        for name, m, n, auc in zip(names, positives, negatives, aucs, strict=True)
    ]
    if "n_omitted" in table.names and table.n_omitted.any():
        header.insert(3, say(lang, "Left out"))
        for row, count in zip(rows, table.n_omitted[shown].tolist(), strict=True):
            row.insert(3, formats.count(count))
    if level is None:
        yield Table(header, [row[:-1] for row in rows])
    else:
        yield Table([*header, formats.level(level, lang)], rows, aucs=aucs)
        yield from why_undefined(zip(names, reasons, strict=True), lang)
    yield from abridged(len(table) - len(rows), "--json", lang)


def rate_tables(
    score: ScoreResult, column: str, plan: Plan, lang: Lang, shown: Any = FIRST_ROWS
) -> Iterator[Block]:
    """The counts and the rates at the shared cut-off, and at each group's own if it has one."""
    if (shared := score.group_rates) is not None:
        caption = counted_as(_SHARED.of(rule=cutoff_rule(score, lang)), plan, lang)
        header, rows = _rates(shared, plan, lang, shown)
        yield Table([column, *header], rows, caption=caption, breaks=(5, 7))
        yield Paragraph(_RATES_MEAN(lang), "aside")
        yield from _small_print(shared, lang, shown)
    if (own := score.group_cutoffs) is not None:
        header, rows = _rates(own, plan, lang, shown)
        for row, threshold in zip(rows, own.threshold[shown], strict=True):
            row.insert(1, own_rule(score, threshold, lang))
        caption = say(lang, "At each group's own cut-off")
        yield Table([column, terms.CUTOFF(lang), *header], rows, caption=caption, breaks=(6, 8))
        yield Paragraph(_OWN_FLATTER(lang, rule=score.cutoff.rule.message(lang)), "aside")
        yield from _small_print(own, lang, shown)


def own_rule(score: ScoreResult, threshold: Any, lang: Lang) -> str:
    """A group's cut-off, which is one of the score's values, as the shared one would be written."""
    from dataclasses import replace

    if threshold != threshold:
        return formats.UNDEFINED
    return cutoff_rule(score, lang, replace(score.cutoff, threshold=threshold))


def _rates(table: Columns, plan: Plan, lang: Lang, shown: Any) -> tuple[list[str], list[list[str]]]:
    header = [term(lang) for term in terms.CELLS.values()]
    header += [formats.with_level(MEASURES[rate][0], plan.confidence_level, lang) for rate in RATES]
    columns = [table.group[shown].tolist()]
    for cell in terms.CELLS:
        counts = table[cell][shown].tolist()
        columns.append([formats.count(n) if n == n else formats.UNDEFINED for n in counts])
    for rate in RATES:
        limits = map(Limits, *(table[rate + end][shown].tolist() for end in ("", "_low", "_high")))
        columns.append([formats.estimate(each, lang, formats.percent) for each in limits])
    return header, list(map(list, zip(*columns, strict=True)))


def _small_print(table: Columns, lang: Lang, shown: Any) -> Iterator[Block]:
    names = table.group[shown]
    yield from why_undefined(zip(names, table.reason[shown], strict=True), lang)
    yield from abridged(len(table) - len(names), "--json", lang)


def gap_table(score: ScoreResult, plan: Plan, lang: Lang) -> Iterator[Block]:
    """The worst groups against the rest."""
    rows, hidden = [], 0
    for measure, (name, style) in MEASURES.items():
        gaps = [gap for gap in gaps_of(score, measure, plan) if not math.isnan(gap.pvalue)]
        hidden += len(gaps[_MOST_GAPS:])
        rows += [
            [name(lang), gap.group, *written(measure, gap.value, gap.rest),
             formats.estimate(gap.difference, lang, style), formats.pvalue(gap.pvalue)]
            for gap in gaps[:_MOST_GAPS]
        ]  # fmt: skip
    if rows:
        header = [
            say(lang, "Measure"), by_name(plan), say(lang, "This group"), say(lang, "Rest"),
            formats.with_level(terms.DIFFERENCE, plan.confidence_level, lang), say(lang, "Holm p"),
        ]  # fmt: skip
        yield Table(header, rows, labels=2, caption=say(lang, "Gaps between a group and the rest"))
        yield Paragraph(_GAPS_MEAN(lang), "aside")
        yield from abridged(hidden, "--json", lang)
