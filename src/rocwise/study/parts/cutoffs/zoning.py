"""Several cut-offs for one score: to rule out and to rule in, or given one by one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.checks import check_share
from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats
from rocwise.output.document import Paragraph, Section
from rocwise.study.options import CUTOFF, Option, share
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.cutoffs import corrects, tables
from rocwise.study.parts.cutoffs.records import cutoff_record
from rocwise.study.parts.cutoffs.tables import Cut
from rocwise.study.parts.cutoffs.zones import (
    PURPOSES,
    marks_of,
    point_table,
    points_of,
    roles_of,
    short_of,
    zone_ranges,
    zone_table,
    zones_record,
)
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.output.figures.panel import Panel
    from rocwise.stats.cutoffs.point import OperatingPoint
    from rocwise.stats.cutoffs.zones import Zone, Zones
    from rocwise.study.part import Analysis, Plot, ScoreResult, StudyPlots, Work


_MOST_TOLD = 3
# What a score's targets came to: as the answer, and for a paper's results.
_OUTCOMES = {
    "grey": (
        Message(
            "Ruling out at {score} {out} (sensitivity {sensitivity}) and in at {into} (specificity "
            "{specificity}) leaves {share} of rows in the grey zone."
        ),
        Message(
            "Ruling out at {score} {out} had a sensitivity of {sensitivity}, and ruling in at "
            "{into} a specificity of {specificity}; {share} of rows lay in the grey zone."
        ),
    ),
    "both": (
        Message(
            "One cut-off meets both targets, so there is no grey zone: {score} {into} gives "
            "sensitivity {sensitivity} and specificity {specificity}."
        ),
        Message(
            "One cut-off met both targets, which left no grey zone: {score} {into} had a "
            "sensitivity of {sensitivity} and a specificity of {specificity}."
        ),
    ),
    "frozen": (
        Message(
            "The one cut-off for both targets, {score} {into}, gives sensitivity {sensitivity} and "
            "specificity {specificity}."
        ),
        Message(
            "The one cut-off for both targets, {score} {into}, had a sensitivity of {sensitivity} "
            "and a specificity of {specificity}."
        ),
    ),
    "rule_out": (
        Message("Ruling out at {score} {out} (sensitivity {sensitivity}) settles {share} of rows."),
        Message(
            "Ruling out at {score} {out} settled {share} of rows, at a sensitivity of "
            "{sensitivity}."
        ),
    ),
    "rule_in": (
        Message("Ruling in at {score} {into} (specificity {specificity}) settles {share} of rows."),
        Message(
            "Ruling in at {score} {into} settled {share} of rows, at a specificity of "
            "{specificity}."
        ),
    ),
}
_UNMET = {
    "rule_out": Message("No value of {score} is sensitive enough to rule out."),
    "rule_in": Message("No value of {score} is specific enough to rule in."),
}
_AT_STATED = Message("That share is for a prevalence of {share}.")
_CROSSED = Message(
    "For {names}, the rule-out and rule-in cut-offs cross or meet: one cut-off meets both targets, "
    "and there is no grey zone."
)

# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_TARGETS = {
    "rule_out": Message("The rule-out cut-off was chosen {where} for {rule}."),
    "rule_in": Message("The rule-in cut-off was chosen {where} for {rule}."),
}
_SAY_CROSSED = Message(
    "Where the two crossed or met, the cut-off with the highest Youden's index that met both "
    "targets was used."
)
_SAY_ZONES = Message(
    "Each zone's likelihood ratio was its share of the positives over its share of the negatives, "
    "with an interval by the log method that took the cut-offs as fixed."
)


def _target(name: str, text: Message) -> Option:
    check = partial(check_share, ends=True)
    return Option(name, CUTOFF, "P", text, share, check=check, excludes=("guarantee",))


class Zoning(Part):
    options = (
        _target("rule_out", Message("a cut-off to rule out, at this sensitivity")),
        _target("rule_in", Message("a cut-off to rule in, at this specificity")),
    )
    # The correction and the stability of each further cut-off, by its score and rule.
    resampled: Mapping[tuple[str, str], tuple[Any, Any]] = {}

    def run(self, work: Work) -> None:
        from rocwise.stats.cutoffs.zones import zones_at

        plan, options = work.plan, shared.fields(work.plan, "prevalence", "confidence_level")
        targets = {role: plan.given[role] for role in PURPOSES if role in plan.given}

        def results(score: ScoreResult) -> dict[str, Any]:
            if targets:
                return {"zones": score.curve.zones(**targets, **options)}
            given = [score.cutoff, *score.more_cutoffs]
            return {"zones": zones_at(given) if score.more_cutoffs else None}

        if not (targets or any(score.more_cutoffs for score in work.scores)):
            return
        work.update(results)
        chosen = (
            (score.name, point.resampled(plan.resamples or None, rng=plan.seed))
            for score in work.scores
            if corrects(work) and not score.is_reversed
            for point in (*score.more_cutoffs, *roles_of(score).values())
        )
        self.resampled = {(name, p.rule.text): (p.corrected, p.stability) for name, p in chosen}

    def _cut(self, score: ScoreResult, point: OperatingPoint) -> Cut:
        return Cut(score, point, *self.resampled.get((score.name, point.rule.text), ()))

    def _cuts(self, analysis: Analysis) -> list[Cut]:
        return [self._cut(score, point) for score in _zoned(analysis) for point in points_of(score)]

    def about_best(self, analysis: Analysis, ranked: list[ScoreResult], lang: Lang) -> str:
        return outcome(ranked[0], lang, is_result=False)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        for score in shared.best_first(_zoned(analysis))[:_MOST_TOLD]:
            yield outcome(score, lang, is_result=True) or _ratios(score, lang)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        if not (scores := _zoned(analysis)):
            return
        is_targeted = any(map(roles_of, scores))
        title = say(lang, "Ruling out and in") if is_targeted else say(lang, "Several cut-offs")
        crossed = [shared.label(score) for score in scores if "both" in roles_of(score)]
        # A target that no value meets has its sentence and its empty zone, and no cut-off.
        cuts = [cut for cut in self._cuts(analysis) if cut.point.threshold is not None]
        further = [cut for cut in cuts if cut.point is not cut.score.cutoff]
        blocks = [
            *([Paragraph(_CROSSED(lang, names=shared.some(crossed, lang)))] if crossed else []),
            *zone_table(scores, analysis, lang),
            *(point_table(cuts, analysis, lang) if cuts else []),
            *tables.corrections(further, analysis, lang, say(lang, "Corrected for optimism")),
        ]
        yield Section("zones", title, blocks)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        roles = [roles_of(score) for score in _zoned(analysis)]
        if not roles:
            return
        for role, phrase in _SAY_TARGETS.items():
            if role in roles[0]:
                yield phrase(
                    lang, rule=roles[0][role].rule.message, where=tables.chosen_on(analysis.plan)
                )
        if any("both" in own for own in roles):
            yield _SAY_CROSSED(lang)
        if counts := [found.n_resamples for found, _ in self.resampled.values() if found]:
            phrase = Message("The further cut-offs were corrected for optimism in {n:,} resamples.")
            yield phrase(lang, n=max(counts))
        yield Cited(_SAY_ZONES(lang), works.SIMEL_1991)

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        roles = {role: cutoff_record(self._cut(score, p)) for role, p in roles_of(score).items()}
        record: Record = {role: roles.get(role) for role in PURPOSES}
        record["more_cutoffs"] = [cutoff_record(self._cut(score, p)) for p in score.more_cutoffs]
        found = score.zones and {"both": roles.get("both"), **zones_record(score.zones)}
        return record | {"zones": found}

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        said = {"dots": say(lang, "The dotted lines are the further cut-offs.")}
        if _is_marked(analysis) and not analysis.plan.by:
            said["roc"] = say(lang, "Filled dots mark the cut-offs between the zones.")
        return [
            each._replace(legend=[*each.legend, said[each.kind]])
            if each.kind in said and _zoned(analysis)
            else each
            for each in exhibits
        ]

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        def marking(plot: Plot, panel: Panel) -> None:
            from rocwise.output.figures.drawings.marks import draw_marks

            plot.draw(panel)
            draw_marks(panel, [marks_of(score, planner.lang) for score in plot.scores])

        if kind == "dots":
            return [_with_lines(plot, planner.lang) for plot in plots]
        is_marked = _is_marked(planner.analysis)
        return [
            plot._replace(draw=partial(marking, plot)) if is_marked and plot.is_roc else plot
            for plot in plots
        ]


def _with_lines(dots: Plot, lang: Lang) -> Plot:
    draw: Any = dots.draw
    marks = marks_of(dots.scores[0], lang)
    return dots._replace(draw=partial(draw, marks=marks), width=1) if marks else dots


def _is_marked(analysis: Analysis) -> bool:
    """The mean curve of folds does not pass through the pooled rows' points."""
    return bool(_zoned(analysis)) and analysis.plan.fold is None


def _zoned(analysis: Analysis) -> list[ScoreResult]:
    return [score for score in analysis.scores if score.zones and not score.is_reversed]


def outcome(
    score: ScoreResult, lang: Lang, *, is_result: bool, chosen: ScoreResult | None = None
) -> str:
    """What the targets came to, if there are any. `chosen` is the score where they were set."""
    if (zones := score.zones) is None or not (roles := roles_of(score)):
        return ""
    ends, first = {"rule_out": 0, "rule_in": -1}, ((chosen and chosen.zones) or zones).zones
    aims = [] if zones.both else [role for role in ends if role in roles]
    met = [role for role in aims if first[ends[role]].positives + first[ends[role]].negatives]
    unmet = [] if chosen else [role for role in aims if role not in met]
    said = [_UNMET[role](lang, score=shared.label(score)) for role in unmet]
    if zones.both or met:
        one = "frozen" if chosen else "both"
        case = one if zones.both else "grey" if len(met) > 1 else met[0]
        values = _quoted(score, zones, zones.zones[ends.get(case, 1)], lang, is_result)
        said.insert(0, _OUTCOMES[case][is_result](lang, score=shared.label(score), **values))
    if met and (stated := zones.points[0].prevalence) is not None:
        said.insert(1, _AT_STATED(lang, share=formats.share(stated)))
    return sentences(said, lang)


def _quoted(
    score: ScoreResult, zones: Zones, zone: Zone, lang: Lang, has_intervals: bool
) -> dict[str, str]:
    lenient, strict = zones.points[0], zones.points[-1]
    rates = {"sensitivity": lenient.sensitivity, "specificity": strict.specificity}
    shown = {
        name: formats.quoted(each, lang, formats.percent)
        if has_intervals
        else formats.value(each, formats.percent)
        for name, each in (rates | {"share": zone.share}).items()
    }
    out, into = short_of(score, lenient, lang), shared.cutoff_rule(score, lang, strict)
    return shown | {"out": out, "into": into}


def _ratios(score: ScoreResult, lang: Lang) -> str:
    assert score.zones is not None
    ratios = (zone.likelihood_ratio for zone in score.zones.zones)
    told = [
        say(
            lang, "{ratio} at {range}", range=where, ratio=formats.quoted(each, lang, formats.ratio)
        )
        for where, each in zip(zone_ranges(score, lang), ratios, strict=True)
        if each.value == each.value
    ]
    phrase = Message("The likelihood ratio of {score} was {ratios}.")
    return phrase(lang, score=shared.label(score), ratios=shared.some(told, lang))
