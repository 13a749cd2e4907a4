"""Each score's curve and AUC adjusted for covariates, beside the pooled ones."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import rocwise as rw
from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.errors import InputError
from rocwise.message import Lang, Message, Note, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.figures.chart import chart
from rocwise.study.options import DESIGN, Option, refuse_other_designs
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.models.columns import NOT_WITH, codings, columns_of, own_interval
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.engine.arrays import FloatArray
    from rocwise.output.figures.panel import Panel
    from rocwise.stats.estimate import Estimate
    from rocwise.study.part import Analysis, Plot, ScoreResult, StudyPlots, Work

_MOST_SCORES, _MOST_SHOWN = 200, 4

_TITLE = Message("Adjusted for {covariates}")
_POOLED, _ADJUSTED = Message("Pooled AUC"), Message("Adjusted AUC")
_REMARK = Message("Adjusted for {covariates}, {score} has an AUC of {auc}.")
_OVERTAKEN = Message("That of {score} is then the highest: {auc}.")
_MEANING = Message(
    "The adjusted AUC is the chance that a positive outranks a negative with the same covariates. "
    "The pooled AUC ranks it against all negatives, and so gains or loses by whatever the "
    "covariates do to the score. Cut-offs and comparisons are of the scores as they are."
)

# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_HOW = {
    "regression": Message(
        "The ROC curve was adjusted for {covariates} by regressing the score on {n:it|them} among "
        "the negatives, by least squares, and taking the curve of every row's residual."
    ),
    "strata": Message(
        "The ROC curve was adjusted for {covariates} by ranking each positive among the negatives "
        "of its own stratum, of which there were {strata:,}."
    ),
}
_SAY_INTERVAL = {
    "regression": Message(
        "The adjusted AUC's logit-Wilson interval took the negatives' part of its variance from "
        "{n:,} bootstrap resamples (seed {seed}), in each of which the regression was refitted, "
        "and the positives' part from their placements."
    ),
    "strata": Message(
        "The adjusted AUC's logit-Wilson interval used the variance of the placements within "
        "strata."
    ),
}
_SAY_RESULT = Message("Adjusted for {covariates}, the AUC of {score} was {auc}, against {pooled}.")
_SAY_RANGE = Message("Adjusted for {covariates}, the AUCs ranged from {low} to {high}.")
_EXHIBIT = Message("ROC curves of {names}, pooled and adjusted for {covariates}")
_LEGEND = Message(
    "On the adjusted curve the threshold follows the covariates, so that the false positive rate "
    "is the same at each of their values."
)


class Adjusted(Part):
    asked_by = ("adjust",)
    plot_kinds = ("adjusted",)
    default_plot = "adjusted"
    options = (
        Option("adjust", DESIGN, "COL", Message("a covariate to adjust for; repeat for more"),
               repeats=True, agrees=refuse_other_designs, excludes=NOT_WITH,
               role="covariates"),
    )  # fmt: skip
    curves: dict[str, rw.AdjustedCurve]
    aucs: dict[str, Estimate]
    codings: tuple[Note, ...]

    def run(self, work: Work) -> None:
        from rocwise.tables import Key
        from rocwise.tables.spelling import name_key, quoted

        plan, table = work.plan, work.table
        if len(plan.scores) > _MOST_SCORES:
            raise InputError(
                "There are {n:,} scores, and the limit with {@adjust} is {most:,}. Name fewer.",
                n=len(plan.scores), most=_MOST_SCORES,
            )  # fmt: skip
        for name in (own for own in plan.adjust if name_key(own) in map(name_key, plan.scores)):
            raise InputError(
                "{column} is both a score and a covariate. Take it out of {@scores} or {@adjust}.",
                column=quoted(name),
            )
        covariates, self.curves = columns_of(table, plan.adjust), {}
        resampling = {"rng": plan.seed} | (
            {"n_resamples": plan.resamples} if plan.resamples else {}
        )
        is_regression = not all(isinstance(table.covariates[name], Key) for name in covariates)
        scores = columns_of(table, plan.scores, as_terms=False) if is_regression else table.scores
        for name in plan.scores:
            with work.about(name):
                self.curves[name] = rw.roc_adjusted(
                    table.is_positive, scores[name], covariates,
                    direction=plan.direction(name), **resampling,
                )  # fmt: skip
        self.aucs = {name: own.auc_ci(plan.confidence_level) for name, own in self.curves.items()}
        work.notes += own_interval(plan)
        self.codings = tuple(codings(table, (*plan.scores, *plan.adjust) if is_regression else ()))

    @property
    def _first(self) -> rw.AdjustedCurve:
        return next(iter(self.curves.values()))

    def _quoted(self, name: str, lang: Lang) -> dict[str, str]:
        return {"score": name, "auc": formats.quoted(self.aucs[name], lang)}

    def remarks(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        best = shared.best_first(analysis.scores)[0].name
        yield _REMARK(lang, covariates=_covariates(analysis, lang), **self._quoted(best, lang))
        adjusted = max(self.aucs, key=lambda name: self.aucs[name].value)
        if not analysis.reversals and self.aucs[adjusted].value > self.aucs[best].value:
            yield _OVERTAKEN(lang, **self._quoted(adjusted, lang))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        level = analysis.plan.confidence_level
        rows = [
            [
                score.name,
                *(formats.estimate(auc, lang) for auc in (score.auc, self.aucs[score.name])),
            ]
            for score in analysis.scores
        ]
        header = [formats.with_level(own, level, lang) for own in (_POOLED, _ADJUSTED)]
        title = _TITLE(lang, covariates=_covariates(analysis, lang))
        blocks: list[Block] = [
            Table([shared.label_heading(analysis, lang), *header], rows),
            Paragraph(
                sentences([_MEANING(lang), *(each(lang) for each in self.codings)], lang), "aside"
            ),
            *shared.why_undefined(((name, auc.reason) for name, auc in self.aucs.items()), lang),
            *(
                chart(analysis, title, lang=lang, kind="adjusted", score=name)
                for name in self._shown
            ),
        ]
        yield Section("adjusted", title, blocks)

    @property
    def _shown(self) -> tuple[str, ...]:
        best = sorted(self.aucs, key=lambda name: -self.aucs[name].value)[:_MOST_SHOWN]
        return tuple(name for name in self.aucs if name in best)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        first, covariates = self._first, _covariates(analysis, lang)
        how = _SAY_HOW[first.method].of(n=len(first.covariates), strata=first.n_strata)
        yield Cited(how(lang, covariates=covariates), works.JANES_2009)
        yield from (each(lang) for each in self.codings)
        if any(auc.reason is None for auc in self.aucs.values()):
            yield _SAY_INTERVAL[first.method](lang, n=first.n_resamples, seed=first.seed)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        covariates = _covariates(analysis, lang)
        if len(self.aucs) > _MOST_SHOWN:
            low, *_, high = map(formats.value, sorted(self.aucs.values(), key=float))
            yield _SAY_RANGE(lang, covariates=covariates, low=low, high=high)
            return
        for score in analysis.scores:
            pooled = say(lang, "{auc} pooled", auc=formats.value(score.auc))
            quoted = self._quoted(score.name, lang)
            yield _SAY_RESULT(lang, covariates=covariates, pooled=pooled, **quoted)

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        names, level = (
            shared.some([*self._shown], lang),
            formats.share(analysis.plan.confidence_level),
        )
        title = _EXHIBIT(lang, names=names, covariates=_covariates(analysis, lang))
        legend = [_LEGEND(lang), terms.AUCS_IN_KEY(lang, level=level)]
        drawn = say(lang, "Each adjusted curve was drawn with its pooled curve.")
        return [*exhibits, Exhibit("adjusted", title, legend, [drawn], self._shown)]

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        own = self.curves[score.name]
        how = shared.fields(own, "covariates", "method", "n_strata", "n_resamples")
        curve = dict(zip(("fpr", "tpr"), _outline(own, 600), strict=True))
        return {
            "adjusted": {
                **how,
                "auc": shared.estimate_record(self.aucs[score.name]),
                "curve": curve,
            }
        }

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        from rocwise.study.figures.plots import Plot

        if kind != "adjusted":
            return plots
        name = _TITLE(planner.lang, covariates=_covariates(planner.analysis, planner.lang))
        return [Plot(partial(self._draw, each, name), [each], each.name) for each in planner.scores]

    def _draw(self, score: ScoreResult, name: str, panel: Panel) -> None:
        from rocwise.engine.condense.thinning import PIXELS
        from rocwise.output.figures.drawings.roc_plot import draw_roc
        from rocwise.output.figures.traces import Trace, area_text, entry

        lang = panel.lang
        draw_roc(panel, [Trace(curve=score.curve, name=say(lang, "Pooled"), area=score.auc)])
        label = entry(name, area_text(say(lang, "AUC"), self.aucs[score.name], lang))
        panel.series(*_outline(self.curves[score.name], PIXELS), label)


def _covariates(analysis: Analysis, lang: Lang) -> str:
    return shared.some([*dict.fromkeys(analysis.plan.adjust)], lang)


def _outline(curve: rw.AdjustedCurve, pixels: int) -> tuple[FloatArray, FloatArray]:
    """Enough of the curve's corners to draw it."""
    from rocwise.engine.condense.thinning import thin_counts

    kept = thin_counts(curve.tpr, curve.fpr, (1.0, 1.0), ["linear"], pixels=pixels)
    return curve.fpr[kept], curve.tpr[kept]
