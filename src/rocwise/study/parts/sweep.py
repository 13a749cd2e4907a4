"""The confusion matrix at each of the thresholds that were asked for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.message import Lang, Message, Note, say
from rocwise.output import formats, terms
from rocwise.output.document import Block, Section, Table
from rocwise.study.options import SWEEP, Option
from rocwise.study.part import Part, Record
from rocwise.study.present.shared import abridged, label, rows_of

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, ScoreResult, Work


_MOST_SWEPT = 1000
_TPR = Message("TPR")
_FPR = Message("FPR")
THRESHOLDS_BEYOND_SCORES = Note(
    "thresholds_beyond_scores",
    "Each of the thresholds lies beyond every score ({low} to {high}). Check their unit: a "
    "percentage needs its sign, as 60% is 0.6.",
)


def _check(_: str, given: Any) -> None:
    from rocwise.study.thresholds import sweep_thresholds

    sweep_thresholds(given)


class Sweep(Part):
    asked_by = ("thresholds",)
    judges = True
    options = (
        Option("thresholds", SWEEP, "LIST",
               Message("0.2,0.5,0.8 or START:STOP:STEP, as 1:0.05:-0.05"),
               joiner=",", check=_check),
        Option("strict", SWEEP, "", Message("call a row positive by > instead of >=")),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        from rocwise.study import thresholds as typed

        plan, given = work.plan, typed.sweep_thresholds(work.plan.thresholds)

        def results(score: ScoreResult) -> dict[str, Any]:
            curve, notes = score.curve, score.notes
            if score.grades and plan.order_of(score.name):
                raise InputError(
                    "{@thresholds} takes numbers, and this score has grades. Give those to "
                    "{@cutoff}, or write the table of thresholds, which lists them all."
                )
            if isinstance(plan.thresholds, str):
                typed.check_percentages("thresholds", plan.thresholds, curve)
            thresholds, undecided = typed.decided(given, score.censored, curve, strict=plan.strict)
            if typed.are_beyond_scores(thresholds, curve):
                notes += (THRESHOLDS_BEYOND_SCORES.of(**typed.score_range(curve, score.censored)),)
            return {"notes": notes + undecided, "sweep": curve.sweep(thresholds, not plan.strict)}

        work.update(results)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        header = [term(lang) for term in (terms.THRESHOLD, *terms.CELLS.values(), _TPR, _FPR)]
        for score in analysis.scores:
            sweep: Any = score.sweep
            direction, inclusive = score.curve.direction, not analysis.plan.strict
            columns = (
                sweep[name][:_MOST_SWEPT].tolist()
                for name in ("threshold", *terms.CELLS, "tpr", "fpr")
            )
            rows = [
                [
                    formats.rule(threshold, direction, lang, inclusive=inclusive),
                    *map(formats.count, counts),
                    *map(formats.decimal, (tpr, fpr)),
                ]
                for threshold, *counts, tpr, fpr in zip(*columns, strict=True)
            ]
            blocks: list[Block] = [
                Table(header, rows),
                *abridged(len(sweep) - len(rows), "--table", lang),
            ]
            yield Section("sweep", say(lang, "Thresholds for {score}", score=label(score)), blocks)

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        return {"sweep": rows_of(score.sweep)}
