"""The table under a study's headline: AUCs, each with a cut-off and its two rates."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rocwise.message import Lang, say
from rocwise.output import formats, terms
from rocwise.output.document import Block, Table
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.study.results import Analysis, ScoreResult


class Line(NamedTuple):
    """A row of the answer's table: what it is called, its AUC, and its `cutoff_cells`."""

    names: Sequence[str]
    auc: formats.Interval
    cutoff: Sequence[str] = (formats.UNDEFINED,) * 3


def answer_table(labels: Sequence[str], lines: Sequence[Line], level: float, lang: Lang) -> Table:
    """`labels` head the columns of the lines' names."""
    header = [*labels, terms.AUC(lang), formats.level(level, lang)]
    header += [term(lang) for term in (terms.CUTOFF, terms.SENSITIVITY, terms.SPECIFICITY)]
    rows = [[*names, formats.value(auc), formats.span(auc, lang), *at] for names, auc, at in lines]
    return Table(header, rows, len(labels), aucs=[line.auc for line in lines])


def cutoff_cells(score: ScoreResult, is_reversed: bool, lang: Lang) -> list[str]:
    """The cut-off and its two rates, which are withheld from a score that runs the other way."""
    if is_reversed:
        return [say(lang, "reversed"), formats.UNDEFINED, formats.UNDEFINED]
    return [shared.cutoff_rule(score, lang), *shared.rates_at_cutoff(score).values()]


def line_of(score: ScoreResult, lang: Lang) -> Line:
    return Line([shared.label(score)], score.auc, cutoff_cells(score, score.is_reversed, lang))


def of_scores(analysis: Analysis, lang: Lang) -> list[Block]:
    """Unless a part gives a `summary` of its own."""
    scores, level = analysis.scores, analysis.plan.confidence_level
    lines = [line_of(score, lang) for score in scores]
    return [
        answer_table([shared.label_heading(analysis, lang)], lines, level, lang),
        *shared.why_undefined(((shared.label(score), score.auc.reason) for score in scores), lang),
    ]
