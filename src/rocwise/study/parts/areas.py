"""Average precision, and the partial AUC."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rocwise.bibliography import DAVIS_2006, MCCLISH_1989, Cited
from rocwise.checks import is_number, refusal
from rocwise.message import Lang, Message, Note, say
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.options import DESIGN, Option, rate_range
from rocwise.study.part import Part, Record
from rocwise.study.parts import comparisons
from rocwise.study.present import shared
from rocwise.study.present.method_names import about_methods, with_method

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, ScoreResult, Work


_PARTIAL_PRINT = Message("Over {span}. Standardized, chance is 0.5 and the best is 1.")
_BY_CHANCE = Message("By chance (prevalence)")
_PARTIAL_COMPARISON = Message("Comparison of partial AUCs")
PARTIAL_NOT_COMPARED = Note(
    "partial_not_compared",
    "The partial AUCs were not compared, as resampling would be slow on this much data. To compare "
    "them, give --resamples 200.",
)
# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_PRECISION = Message(
    "Average precision was the step-wise area under the precision-recall curve."
)
_SAY_PARTIAL = Message(
    "The partial AUC was taken over {span}, raw and with McClish's standardization."
)
_SAY_PARTIAL_COMPARED = Message("Partial AUCs were compared, two-sided, by {method}.")


def _check_range(option: str, ends: Any) -> None:
    is_pair = isinstance(ends, tuple) and len(ends) == 2 and all(map(is_number, ends))
    if not (is_pair and 0 <= ends[0] < ends[1] <= 1):
        raise refusal(option, ends, Message("Give two rising rates from 0 to 1, such as 0:0.2."))


class Areas(Part):
    judges = True
    options = (
        Option("partial_fpr", DESIGN, "A:B",
               Message("the partial AUC over a range of FPR, as 0:0.2"), rate_range,
               joiner=":", check=_check_range, excludes=("partial_tpr",)),
        Option("partial_tpr", DESIGN, "A:B",
               Message("the partial AUC over a range of TPR, as 0.8:1"), rate_range,
               joiner=":", check=_check_range),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        if not (plan := work.plan).partial:
            return
        options = dict(plan.partial, confidence_level=plan.confidence_level, method=plan.auc_method)
        work.update(
            lambda score: {
                "partial_auc": score.curve.partial_auc_ci(**options),
                "standardized_auc": score.curve.partial_auc_ci(standardize=True, **options),
            }
        )
        if (whole := work.found.get("comparison")) is None:
            return
        if plan.resamples is None and work.is_large:
            work.notes.append(PARTIAL_NOT_COMPARED)
        else:
            work.found["partial_comparison"] = comparisons.compared(
                work, whole.names, statistic="partial_auc", **plan.partial
            )

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        plan, scores = analysis.plan, analysis.scores
        kind = shared.label_heading(analysis, lang)
        rows = [
            [
                shared.label(each),
                formats.small_share(each.average_precision),
                formats.small_share(each.curve.prevalence),
            ]
            for each in scores
        ]
        title = terms.AVERAGE_PRECISION(lang)
        yield Section("areas", title, [Table([kind, title, _BY_CHANCE(lang)], rows)])
        if plan.partial:
            level = formats.level(plan.confidence_level, lang)
            header = [kind, terms.PARTIAL_AUC(lang), level, say(lang, "Standardized"), level]
            reasons = ((each.name, each.partial_auc.reason) for each in scores if each.partial_auc)
            blocks: list[Block] = [
                Table(header, [[each.name, *_partial_cells(each, lang)] for each in scores]),
                Paragraph(_PARTIAL_PRINT(lang, span=shared.partial_range(plan, lang)), "aside"),
                *shared.why_undefined(reasons, lang),
            ]
            yield Section("areas", terms.PARTIAL_AUC(lang), blocks)
        yield from comparisons.comparison_section(
            _PARTIAL_COMPARISON, analysis.partial_comparison, lang
        )

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan = analysis.plan
        yield Cited(_SAY_PRECISION(lang), DAVIS_2006)
        if not plan.partial:
            return
        yield Cited(_SAY_PARTIAL(lang, span=shared.partial_range(plan, lang)), MCCLISH_1989)
        areas = (score.partial_auc for score in analysis.scores)
        used = dict.fromkeys(area.method for area in areas if area and area.reason is None)
        for method in used:
            yield with_method(Message("Its interval used {method}."), method, plan, lang)
        if "logit-wilson" in used and (0, 1) not in plan.partial.values():
            yield say(
                lang,
                "Its lower limit also allowed for a misranked row that the data may have lacked.",
            )
        yield from about_methods(used, plan, lang)
        yield from comparisons.comparison_methods(
            _SAY_PARTIAL_COMPARED, analysis.partial_comparison, plan, lang
        )

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        from rocwise.study.paper.areas import partial_results

        return partial_results(analysis, lang)

    def record(self, analysis: Analysis) -> Record:
        return {"partial_comparison": comparisons.comparison_record(analysis.partial_comparison)}

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        if (area := shared.estimate_record(score.partial_auc)) is None:
            return {}
        standardized = shared.estimate_record(score.standardized_auc)
        return {"partial_auc": {**analysis.plan.partial, **area, "standardized": standardized}}


def _partial_cells(score: ScoreResult, lang: Lang) -> Iterator[str]:
    for area in (score.partial_auc, score.standardized_auc):
        assert area is not None
        yield from (formats.value(area), formats.span(area, lang))
