"""Each score's curve and AUC, with the cut-off that is reported beside them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import rocwise as rw
from rocwise.bibliography import HANLEY_1982, Cited
from rocwise.checks import check_share, is_whole, refusal
from rocwise.message import Lang, Message, Note
from rocwise.output import formats, terms
from rocwise.study.options import INTERVALS, Option, share
from rocwise.study.part import Part
from rocwise.study.parts.cutoffs.zones import marks_of
from rocwise.study.present.method_names import about_methods, with_method
from rocwise.study.present.shared import class_name, fields, label, some, threshold_text

if TYPE_CHECKING:
    from rocwise.output.series import Series
    from rocwise.study.part import Analysis, Exhibit, Plan, ScoreResult, Work


RESAMPLING_INTERVALS = {"bootstrap": "auto", "bca": "bca", "percentile": "percentile"}


# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_AUC = Message(
    "The area under the empirical ROC curve (AUC) was computed with ties counted as one half."
)
_SAY_INTERVAL = Message("Its {level} confidence interval used {method}.")
_SAY_INTERVAL_FOR = Message("For {names}, its {level} confidence interval used {method}.")
_SAY_NO_INTERVAL = Message("For {names}, the data allowed no confidence interval.")
_SAY_REVERSED = Message(
    "No cut-off or comparison was reported for {names}, which ran against the stated direction."
)


def _check_resamples(option: str, plan: Plan) -> None:
    """None at all is a choice, unless the intervals need them."""
    from rocwise.stats.bootstrap.intervals import check_resamples

    if plan.resamples != 0 or plan.interval in RESAMPLING_INTERVALS:
        check_resamples(option, plan.resamples)


def _check_seed(option: str, value: Any) -> None:
    if not is_whole(value) or value < 0:
        raise refusal(option, value, Message("Use a whole number from 0."))


class Aucs(Part):
    options = (
        Option("interval", INTERVALS, "METHOD",
               Message("logit-wilson (default), logit, delong, bootstrap, bca or percentile"),
               choices=("logit-wilson", "logit", "delong", *RESAMPLING_INTERVALS)),
        Option("confidence_level", INTERVALS, "P", Message("the confidence level (default 0.95)"),
               share, default=0.95, check=check_share, own_flag="--level"),
        Option("resamples", INTERVALS, "N", Message("how many bootstrap resamples"), int,
               agrees=_check_resamples, alias="n_resamples"),
        Option("seed", INTERVALS, "N", Message("their seed (default 0)"), int, default=0,
               check=_check_seed),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        from rocwise.study.parts.cutoffs.choice import operating_point, requests

        if not work.has_rows:
            return
        plan, table = work.plan, work.table
        work.notes += _overlooked(work)
        curves = work.curves or (
            (rw.roc(**work.arguments(name)), table.positive, table.negative) for name in plan.scores
        )
        for name, request, (curve, positive, negative) in zip(
            plan.scores, requests(plan), curves, strict=True
        ):
            spelt = {"censored": table.censored[name], "grades": table.grades[name]}
            with work.about(name):
                point = operating_point(request, curve, plan, **spelt)
                auc = curve.auc_ci(plan.confidence_level, method=plan.auc_method)
            found = fields(curve, "average_precision", "notes") | spelt
            work.add(name, curve, positive, negative=negative, auc=auc, cutoff=point, **found)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan = analysis.plan
        level = formats.share(plan.confidence_level)
        yield Cited(_SAY_AUC(lang), HANLEY_1982)
        used: dict[str, list[str]] = {}
        for score in analysis.scores:
            if score.auc.reason is None:
                used.setdefault(score.auc.method, []).append(label(score))
        lacking = [label(score) for score in analysis.scores if score.auc.reason is not None]
        for method, names in used.items():
            phrase = _SAY_INTERVAL if len(used) == 1 and not lacking else _SAY_INTERVAL_FOR
            yield with_method(phrase.of(level=level, names=some(names, lang)), method, plan, lang)
        yield from about_methods(used, plan, lang)
        if lacking:
            yield _SAY_NO_INTERVAL(lang, names=some(lacking, lang))
        yield from reversal_methods(analysis, lang)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        from rocwise.study.paper.areas import auc_results

        return auc_results(analysis, lang)

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        from rocwise.study.paper.legends import curve_exhibits

        return [*exhibits, *curve_exhibits(analysis, lang)]

    def series(self, analysis: Analysis, lang: Lang) -> list[Series]:
        return [series_of(score, analysis.plan, lang) for score in analysis.scores]


def _overlooked(work: Work) -> Iterator[Note]:
    """Notes on the designs that the table's other columns call for."""
    from rocwise.study.listing.suggestion import overlooked, recurring_patients
    from rocwise.tables import BinaryTable

    plan, table = work.plan, work.table
    if work.parent is None and isinstance(table, BinaryTable) and table.profile is not None:
        tested = (each.column for each in plan.conditions("where"))
        named = (*table.keys, *filter(None, [plan.cluster]), *table.covariates, *tested)
        found = [*overlooked(table.profile, plan.truth, named)]
        is_settled = plan.cluster or plan.where or plan.within or table.identifier_across_groups
        if not is_settled and all(note.code != "readers_unused" for note in found):
            found += recurring_patients(table.profile)
        yield from found


def reversal_methods(analysis: Analysis, lang: Lang) -> Iterator[str]:
    if analysis.reversals:
        yield _SAY_REVERSED(lang, names=some([each.name for each in analysis.reversals], lang))


def series_of(score: ScoreResult, plan: Plan, lang: Lang) -> Series:
    from rocwise.output.series import Series

    cutoff, rest = score.cutoff.threshold, terms.OTHER_CLASSES(lang).lower()
    return Series(
        title=label(score),
        score=score.name,
        positive=class_name(plan, score.positive),
        negative=rest if score.negative is None else class_name(plan, score.negative),
        curve=score.curve,
        auc=score.auc,
        average_precision=score.average_precision,
        cutoff=score.cutoff,
        cutoff_text="" if cutoff is None else threshold_text(score, cutoff),
        is_thinned=score.is_thinned,
        is_pooled=score.folds is not None,
        is_reversed=score.is_reversed,
        spellings=score.spellings,
        censored=score.censored,
        points=[(point.fpr, point.tpr) for point, _ in marks_of(score, lang)],
    )
