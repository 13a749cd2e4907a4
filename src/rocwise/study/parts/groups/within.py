"""Each score's mean AUC within users, queries or other groups."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import rocwise as rw
from rocwise.bibliography import HOLM_1979, Cited
from rocwise.errors import InputError
from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.options import DESIGN, Option
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts import comparisons
from rocwise.study.parts.groups.slices import check_alongside
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.stats.estimate import Estimate
    from rocwise.study.part import Analysis, Plan, Plot, ScoreResult, StudyPlots, Work

_MOST_TOLD = 4
_WEIGHTS = {
    "rows": Message("each weighted by its size"),
    "equal": Message("all weighted equally"),
    "positives": Message("each weighted by its positives"),
}
_TITLE = Message("Mean AUC within each {column}")
_REMARK = Message("Within each {column}, {score} has a mean AUC of {auc}.")
_OVERTAKEN = Message("That of {score} is then the highest: {auc}.")
_MEAN = Message("The mean is over the {n:,} {n:group|groups} with both classes, {weights}.")
_SKIPPED = Message("{n:,} with one class {n:has|have} no AUC.")
_MEANING = Message("The pooled AUC also ranks the rows of one group against those of another.")
_INDEPENDENT = Message("Without --cluster, its interval takes the rows to be independent.")

# For a paper, in the past tense and its plain style.
_SAY_MEAN = Message(
    "The AUC was also computed within each {column}, and averaged over the {n:,} {n:group|groups} "
    "with both classes, {weights}; {skipped:,} with one class {skipped:was|were} skipped."
)
_SAY_INTERVAL = Message(
    "That mean's interval took the outer limits of a logit interval by Student's t and of a Wilson "
    "interval, with the jackknife's variance, leaving out one {column} at a time."
)
_SAY_COMPARED = Message(
    "The scores' means were compared by a two-sided paired t test with the same kind of variance."
)
_SAY_RESULT = Message("Within each {column}, the mean AUC of {score} was {auc}.")
_SAY_GAP = Message("The mean of {first} less that of {second} was {gap}, {p}.")
_LEGEND = Message("Lines are {level} confidence intervals.")


class Within(Part):
    asked_by = ("within",)
    plot_kinds = ("within",)
    options = (
        Option("within", DESIGN, "COL", Message("the mean AUC within each user, query or the like"),
               agrees=check_alongside, role="identifiers"),
        Option("within_average", DESIGN, "KIND",
               Message("what each weighs there: rows (default), positives or equal"),
               choices=tuple(_WEIGHTS), needs="within"),
    )  # fmt: skip
    means: dict[str, rw.GroupedAuc]
    aucs: dict[str, Estimate]
    comparison: rw.Comparison | None

    def run(self, work: Work) -> None:
        from rocwise.tables.spelling import quoted

        plan, table = work.plan, work.table
        design = {name: work.design[name] for name in ("sample_weight", "cluster")}
        design |= {"by": table.keys[plan.within].codes, "average": plan.within_average or "rows"}
        # As in the pooled comparison, a reversed score is left out.
        sound = {own.name: plan.direction(own.name) for own in work.scores if not own.is_reversed}
        self.comparison, means, reference = None, {}, comparisons.reference_of(plan)
        try:
            if 1 < len(sound) <= comparisons.MOST_COMPARED and reference in (None, *sound):
                found = rw.compare_grouped(
                    table.is_positive, {name: table.scores[name] for name in sound},
                    direction=sound, confidence_level=plan.confidence_level, **design,
                )  # fmt: skip
                means = found.results
                self.comparison = found if reference is None else found.against(reference)
            alone = partial(rw.grouped_auc, table.is_positive, **design)
            self.means = {
                name: means.get(name) or alone(y_score=own, direction=plan.direction(name))
                for name, own in table.scores.items()
            }
        except InputError as error:
            column, cause = quoted(plan.within), error.message
            raise InputError("For {score}: {cause}", score=column, cause=cause) from None
        self.aucs = {name: own.auc_ci(plan.confidence_level) for name, own in self.means.items()}

    @property
    def _first(self) -> rw.GroupedAuc:
        return next(iter(self.means.values()))

    @property
    def _ranked(self) -> list[str]:
        return sorted(self.aucs, key=lambda name: -self.aucs[name].value)

    def _quoted(self, name: str, plan: Plan, lang: Lang) -> dict[str, str]:
        auc = formats.quoted(self.aucs[name], lang)
        return {"column": plan.within, "score": name, "auc": auc}

    def remarks(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        best, leader = max(analysis.scores, key=lambda own: own.auc.value).name, self._ranked[0]
        yield _REMARK(lang, **self._quoted(best, analysis.plan, lang))
        if self.aucs[leader].value > self.aucs[best].value:
            yield _OVERTAKEN(lang, **self._quoted(leader, analysis.plan, lang))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        plan, first = analysis.plan, self._first
        level, aucs = formats.level(plan.confidence_level, lang), list(self.aucs.values())
        header = [terms.SCORE(lang), say(lang, "Pooled AUC"), say(lang, "Mean AUC"), level]
        rows = [
            [score.name, formats.value(score.auc), formats.value(own), formats.span(own, lang)]
            for score, own in zip(analysis.scores, aucs, strict=True)
        ]
        said = [
            _MEAN(lang, n=first.n_groups, weights=_WEIGHTS[first.average]),
            _SKIPPED(lang, n=first.n_skipped) if first.n_skipped else "",
            _MEANING(lang),
            "" if plan.cluster else _INDEPENDENT(lang),
        ]
        blocks: list[Block] = [
            Table(header, rows, aucs=aucs),
            Paragraph(sentences(said, lang), "aside"),
            *shared.why_undefined(((name, own.reason) for name, own in self.aucs.items()), lang),
        ]
        if self.comparison is not None:
            caption = say(lang, "The scores' means in pairs")
            for each in comparisons.comparison_blocks(self.comparison, lang):
                blocks.append(each._replace(caption=caption) if isinstance(each, Table) else each)
        yield Section("within", _TITLE(lang, column=plan.within), blocks)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan, first = analysis.plan, self._first
        counts = {"n": first.n_groups, "skipped": first.n_skipped}
        yield _SAY_MEAN(lang, column=plan.within, weights=_WEIGHTS[first.average], **counts)
        if first.auc_ci().reason is None:
            yield _SAY_INTERVAL(lang, column=plan.cluster or plan.within)
            if self.comparison is not None:
                yield _SAY_COMPARED(lang)
            if self.comparison is not None and len(self.comparison.names) > 2:
                said = say(lang, "The pairs' p-values were adjusted by Holm's method.")
                yield Cited(said, HOLM_1979)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan, ranked = analysis.plan, self._ranked
        yield from (
            _SAY_RESULT(lang, **self._quoted(own, plan, lang)) for own in ranked[:_MOST_TOLD]
        )
        found, scores = self.comparison, [analysis[name] for name in ranked]
        if found is not None and (gap := comparisons.lead_of(found, scores)) is not None:
            told = {
                "gap": formats.quoted(gap, lang),
                "p": shared.holm_p(gap, len(found.names) > 2, lang),
            }
            yield _SAY_GAP(lang, first=gap.first, second=gap.second, **told)

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        plan = analysis.plan
        legend = _LEGEND(lang, level=formats.share(plan.confidence_level))
        own = Exhibit("within", _TITLE(lang, column=plan.within), [legend])
        return [*exhibits, own] if len(self.aucs) > 1 else exhibits

    def record(self, analysis: Analysis) -> Record:
        found = shared.fields(self._first, "average", "n_groups", "n_skipped")
        return {"within": found | {"comparison": comparisons.comparison_record(self.comparison)}}

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        return {"grouped_auc": shared.estimate_record(self.aucs[score.name])}

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        from rocwise.output.figures.drawings.forest import draw_forest, row_of
        from rocwise.study.figures.plots import Plot

        if kind != "within":
            return plots
        rows = [row_of(score.name, self.aucs[score.name]) for score in planner.scores]
        title = _TITLE(planner.lang, column=planner.analysis.plan.within)
        return [Plot(partial(draw_forest, rows=rows), planner.scores, title)]
