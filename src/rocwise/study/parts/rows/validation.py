"""Judging what the derivation cohort chose, on the rows that were held out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import rocwise as rw
from rocwise.message import Lang, Message, Note
from rocwise.output import formats
from rocwise.output.document import Section
from rocwise.study.paper import flow
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.cutoffs import interval_methods, is_its_own_call, leads_with_rates
from rocwise.study.parts.cutoffs.paired import verdicts
from rocwise.study.parts.cutoffs.zones import roles_of
from rocwise.study.parts.cutoffs.zoning import outcome
from rocwise.study.parts.rows.side_by_side import (
    DERIVATION,
    VALIDATION,
    cohorts,
    pairs,
)
from rocwise.study.present import shared
from rocwise.study.present.account import conditions, conditions_record
from rocwise.study.present.shared import VALIDATION_COHORT, WITHIN, within

if TYPE_CHECKING:
    from rocwise.output.series import Series
    from rocwise.study.part import Analysis, Plot, ScoreResult, StudyPlots, Work
    from rocwise.tables import Censored


_MOST_QUOTED = 3
REVERSED_IN_VALIDATION = Note(
    "reversed_in_validation",
    "{score} runs the other way in the validation cohort alone (AUC {auc:.3f}), and is compared "
    "with no other score there. Check how it and the truth were recorded in that cohort.",
)
_OF_DERIVATION = Message("Those figures are from the derivation cohort (n = {n:,}).")
_AUC = Message("In the validation cohort ({conditions}; n = {n:,}), {score} has an AUC of {auc}.")
_VERDICT = Message("In the validation cohort ({conditions}; n = {n:,}), {verdict}")
_OF_TEST = Message("There its sensitivity is {sensitivity} and its specificity {specificity}.")
_AT_CUTOFF = Message(
    "There its frozen cut-off, {rule}, gives sensitivity {sensitivity} and specificity "
    "{specificity}."
)
_RESULT = Message(
    "In the validation cohort, {score} had an AUC of {auc}, and at {rule} a sensitivity of "
    "{sensitivity} and a specificity of {specificity}."
)
_RESULT_OF_TEST = Message(
    "In the validation cohort, {score} had a sensitivity of {sensitivity} and a specificity of "
    "{specificity}."
)
_THERE = Message("There, {clause}")
_SAY_THERE = Message("In the validation cohort, {clause}")
_LEGEND = Message(
    "The derivation and the validation cohort are shown side by side, and any cut-off is that of "
    "the derivation cohort."
)


class Validation(Part):
    """It runs last, when every choice has been made, and changes none of them."""

    asked_by = ("validate",)
    spans_cohorts = True

    def run(self, work: Work) -> None:
        found = work.found["validation"] = _judged(work)
        self.places = {score.name: at for at, score in enumerate(found.scores)}
        for chosen, judged in zip(work.scores, found.scores, strict=True):
            if judged.is_reversed and not chosen.is_reversed:
                work.notes.append(
                    REVERSED_IN_VALIDATION.of(score=judged.name, auc=judged.auc.value)
                )

    def remarks(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        if any(each.spans_cohorts and each.headline(analysis, lang) for each in analysis.findings):
            return  # That answer is of both cohorts, and of none of the scores.
        chosen, judged = max(pairs(analysis), key=lambda pair: pair[0].auc.value)
        _, validation = cohorts(analysis)
        there = {
            "conditions": conditions(analysis.plan, "validate", lang),
            "n": shared.size(judged.curve),
        }
        yield _OF_DERIVATION(lang, n=shared.size(chosen.curve))
        if leads_with_rates(analysis) and leads_with_rates(validation):
            yield verdicts(_VERDICT.of(**there), validation, lang)
        elif not analysis.reversals:
            auc = formats.quoted(judged.auc, lang)
            yield _AUC(lang, **there, score=judged.name, auc=auc)
            if zoned := outcome(judged, lang, is_result=False, chosen=chosen):
                yield shared.continued(_THERE, zoned, lang)
            elif chosen.cutoff.threshold is not None:
                rule = shared.cutoff_rule(chosen, lang)
                phrase = _OF_TEST if is_its_own_call(chosen) else _AT_CUTOFF
                yield phrase(lang, rule=rule, **shared.rates_at_cutoff(judged))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        _, validation = cohorts(analysis)
        for finding in _judges(validation):
            for section in finding.sections(validation, lang):
                yield within(section, VALIDATION_COHORT, lang)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        _, validation = cohorts(analysis)
        said = {
            text
            for each in analysis.findings
            if each is not self
            for text in each.methods(analysis, lang)
        }
        points = [judged.cutoff for chosen, judged in pairs(analysis) if not chosen.is_reversed]
        own = [text for each in _judges(validation) for text in each.methods(validation, lang)]
        own += interval_methods(points, analysis.plan, lang)
        yield from (shared.continued(_SAY_THERE, text, lang) for text in own if text not in said)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        sound = (pair for pair in pairs(analysis) if not pair[0].is_reversed)
        for chosen, judged in sorted(sound, key=lambda pair: -pair[0].auc.value)[:_MOST_QUOTED]:
            auc, rates = formats.quoted(judged.auc, lang), shared.quoted_rates(judged.cutoff, lang)
            rule = shared.cutoff_rule(chosen, lang)
            phrase = _RESULT_OF_TEST if is_its_own_call(chosen) else _RESULT
            yield phrase(lang, score=judged.name, auc=auc, rule=rule, **rates)
            if zoned := outcome(judged, lang, is_result=True, chosen=chosen):
                yield shared.continued(_THERE, zoned, lang)
        _, validation = cohorts(analysis)
        for each in _judges(validation):
            for text in each.results(validation, lang):
                yield shared.continued(_SAY_THERE, text, lang)

    def record(self, analysis: Analysis) -> Record:
        found = cohorts(analysis)
        sizes = [shared.fields(each[0].curve, "n_positive", "n_negative") for each in found]
        where = conditions_record(analysis.plan, "validate")
        record = {"where": where, "derivation": sizes[0], **sizes[1], "comparison": None}
        for finding in _judges(found[1]):
            record |= finding.record(found[1])
        return {"validation": record}

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        from rocwise.study.present.records import score_record

        _, validation = cohorts(analysis)
        judged = validation[self.places[score.name]]
        return {"validation": score_record(judged, validation, analysis.plan.lang)}

    def swept(self, analysis: Analysis) -> Iterator[tuple[Record, ScoreResult]]:
        for name, cohort in zip(("derivation", "validation"), cohorts(analysis), strict=True):
            yield from (({"cohort": name}, score) for score in cohort.scores)

    def series(self, analysis: Analysis, lang: Lang) -> Iterator[Series]:
        from dataclasses import replace

        from rocwise.study.parts.aucs import Aucs

        both = (Aucs().series(cohort, lang) for cohort in cohorts(analysis))
        for chosen, judged in zip(*both, strict=True):
            title = WITHIN(lang, name=judged.title, cohort=VALIDATION_COHORT)
            yield replace(judged, title=title, is_reversed=chosen.is_reversed)

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        own = {kind for each in analysis.findings if each.spans_cohorts for kind in each.plot_kinds}
        return [
            each
            if each.kind in {"flow", *own}
            else each._replace(legend=[_LEGEND(lang), *each.legend])
            for each in exhibits
        ]

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        """Each plot, followed by its twin in the validation cohort."""
        from dataclasses import replace

        analysis, validation = planner.analysis, planner.analysis.validation
        if validation is None:  # A twin, or a chart in a section on the derivation cohort.
            return plots
        if kind == "flow":
            return [_flow(analysis, planner.lang)]
        scores = [validation[each.name] for each in planner.scores]
        there = replace(planner, analysis=validation, scores=scores, derivation=analysis)
        twins = there.of_kind(kind)

        def titled(plot: Plot, cohort: Message) -> Plot:
            return plot._replace(title="\n".join(filter(None, [cohort(planner.lang), plot.title])))

        if not plots:
            return [titled(twin, VALIDATION) for twin in twins]
        if len(twins) != len(plots):
            return [titled(plot, DERIVATION) for plot in plots]
        return [
            each
            for plot, twin in zip(plots, twins, strict=True)
            for each in (
                titled(plot, DERIVATION),
                titled(twin._replace(scores=plot.scores), VALIDATION),
            )
        ]


def _judges(validation: Analysis) -> list[Part]:
    return [each for each in validation.findings if each.judges]


def _judged(work: Work) -> Analysis:
    """The study of the held-out rows, at the cut-offs of the others."""
    from dataclasses import replace

    from rocwise.study.results import Analysis
    from rocwise.tables import RowAccount

    used, labels = work.held_out.rows.used, work.held_out.rows.labels
    held = work.on(replace(work.held_out, rows=RowAccount(read=used, used=used, labels=labels)))
    findings = tuple(part() for part in work.plan.parts if not part.spans_cohorts)
    for score in work.scores:
        with work.about(score.name):
            held.scores.append(_frozen(score, held))
    # The derivation cohort also settles which scores are compared.
    compared = work.found.get("comparison")
    held.compares = compared is not None
    if compared is not None:
        held.plan = replace(work.plan, given=work.plan.given | {"scores": tuple(compared.names)})
    for step in ("start", "run"):
        for finding in (each for each in findings if each.judges):
            getattr(finding, step)(held)
    found: Record = held.account | held.found | {"plan": work.plan}
    return Analysis(scores=tuple(held.scores), notes=tuple(held.notes), findings=findings, **found)


def _frozen(score: ScoreResult, held: Work) -> ScoreResult:
    from dataclasses import replace

    from rocwise.stats.cutoffs.zones import zones_at
    from rocwise.study.results import ScoreResult

    plan, zones = held.plan, score.zones
    curve = replace(rw.roc(**held.arguments(score.name)), pos_label=score.positive)
    roles = roles_of(score)
    points = [score.cutoff, *score.more_cutoffs, *roles.values()]
    frozen = {id(point): _applied(point, score, curve) for point in points}
    return ScoreResult(
        **shared.fields(score, "name", "positive", "negative", "grades"),
        curve=curve,
        average_precision=curve.average_precision,
        # Advice to turn the score round would let these rows choose its direction.
        notes=tuple(note for note in curve.notes if note.code != "reversed"),
        auc=curve.auc_ci(plan.confidence_level, method=plan.auc_method),
        censored=_limits(score, held),
        cutoff=frozen[id(score.cutoff)],
        more_cutoffs=tuple(frozen[id(point)] for point in score.more_cutoffs),
        zones=zones and zones_at(
            [frozen[id(point)] for point in zones.points],
            **{role: frozen[id(point)] for role, point in roles.items()},
        ),
    )  # fmt: skip


def _limits(score: ScoreResult, held: Work) -> tuple[Censored, ...]:
    """Those of either cohort, as a cut-off may be one, each with its count in this."""
    from dataclasses import replace

    counts = {each.value: each.count for each in held.table.censored[score.name]}
    return tuple(replace(each, count=counts.get(each.value, 0)) for each in score.censored)


def _applied(point: rw.OperatingPoint, score: ScoreResult, curve: rw.RocCurve) -> rw.OperatingPoint:
    """A cut-off on another curve, spelt as before unless the counts there need more digits."""
    from dataclasses import replace

    applied = curve.at(point, **shared.fields(point, "prevalence", "confidence_level"))
    if point.threshold is None or point.threshold in score.spellings:
        return applied
    text = shared.threshold_text(score, point.threshold, point)
    if point.rule.is_chosen and text != formats.threshold(point.threshold):
        rounded = curve.at(threshold=float(text))
        if (rounded.tp, rounded.fp) != (applied.tp, applied.fp):
            return applied
    return replace(applied, rule=replace(applied.rule, values={"text": str(text)}))


def _flow(analysis: Analysis, lang: Lang) -> Plot:
    boxes = []
    for name, cohort in zip((DERIVATION, VALIDATION), cohorts(analysis), strict=True):
        score = cohort[0]
        sizes = {score.positive: score.curve.n_positive, score.negative: score.curve.n_negative}
        classes = [flow.counted(shared.class_name(analysis.plan, k), n) for k, n in sizes.items()]
        boxes.append(flow.counted(name(lang), shared.size(score.curve), classes))
    return flow.flow_plot(analysis, lang, boxes)
