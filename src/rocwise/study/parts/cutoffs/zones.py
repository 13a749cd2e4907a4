"""A score's zones and several cut-offs, as words, tables and records."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Table
from rocwise.study.part import Record
from rocwise.study.parts.cutoffs import tables
from rocwise.study.parts.cutoffs.tables import MAIN, Cut
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.stats.cutoffs.point import OperatingPoint
    from rocwise.stats.cutoffs.zones import Zone, Zones
    from rocwise.study.part import Analysis, ScoreResult


_ROLES = ("rule_out", "rule_in", "both")
_OUT, _GREY, _IN = Message("Ruled out"), Message("Grey zone"), Message("Ruled in")
_NOT_OUT, _NOT_IN = Message("Not ruled out"), Message("Not ruled in")
PURPOSES = {"rule_out": Message("Rule-out"), "rule_in": Message("Rule-in")}
_ESTIMATES = {
    "share": (Message("Share of all"), formats.percent),
    "likelihood_ratio": (Message("Likelihood ratio"), formats.ratio),
    "probability": (Message("Probability of {positive}"), formats.percent),
}
_RATIO_IS = Message(
    "A zone's likelihood ratio is its share of the positives over its share of the negatives."
)
_STATED = Message("Shares and probabilities are for the stated prevalence, {share}.")


def roles_of(score: ScoreResult) -> dict[str, OperatingPoint]:
    return {role: point for role in _ROLES if (point := getattr(score.zones, role, None))}


def points_of(score: ScoreResult) -> list[OperatingPoint]:
    """The cut-offs that were given together, then those that part the zones of the targets."""
    given = [score.cutoff, *score.more_cutoffs] if score.more_cutoffs else []
    return [*given, *(score.zones.points if score.zones and roles_of(score) else ())]


def marks_of(score: ScoreResult, lang: Lang) -> list[tuple[OperatingPoint, str]]:
    """A score's several cut-offs, each with the words to put beside it on the curve."""
    points = [] if score.is_reversed else points_of(score)
    return [(point, _purpose(score, point, lang)) for point in points]


def _purpose(score: ScoreResult, point: OperatingPoint, lang: Lang) -> str:
    """A cut-off as it is used: one that rules out is named by the side that it settles."""
    roles = roles_of(score)
    if point is roles.get("rule_out"):
        return f"{PURPOSES['rule_out'](lang)} {short_of(score, point, lang)}"
    rule = shared.cutoff_rule(score, lang, point)
    return f"{PURPOSES['rule_in'](lang)} {rule}" if point is roles.get("rule_in") else rule


def short_of(score: ScoreResult, point: OperatingPoint, lang: Lang) -> str:
    """Which scores a cut-off calls negative, such as "< 15.05"."""
    if point.threshold is None:
        return say(lang, "any value")
    text = shared.threshold_text(score, point.threshold, point)
    if any(text == each.text for each in score.censored):
        is_some = point.fn + point.tn > 0
        return say(lang, "any value but {text}", text=text) if is_some else say(lang, "no value")
    opposite = "lower" if point.direction == "higher" else "higher"
    return formats.rule(text, opposite, lang, inclusive=not point.inclusive)


def zone_ranges(score: ScoreResult, lang: Lang) -> list[str]:
    """The scores in each of its zones."""
    points = score.zones.points if score.zones else ()
    starts = [shared.cutoff_rule(score, lang, point) for point in points]
    stops = [short_of(score, point, lang) for point in points]
    between = [
        start if after.threshold is None else say(lang, "{start}, {stop}", start=start, stop=stop)
        for start, stop, after in zip(starts, stops[1:], points[1:], strict=False)
    ]
    return [stops[0], *between, starts[-1]]


def zone_names(zones: Zones) -> list[Message]:
    """What each zone is for; none where the cut-offs were simply given."""
    if not (zones.rule_out or zones.rule_in):
        return []
    ends = _OUT if zones.rule_out else _NOT_IN, _IN if zones.rule_in else _NOT_OUT
    return [ends[0], *([_GREY] if zones.grey else []), ends[1]]


def zone_cells(zone: Zone, lang: Lang) -> list[str]:
    """What stands under `zone_header`."""
    found = (
        formats.estimate(getattr(zone, k), lang, style) for k, (_, style) in _ESTIMATES.items()
    )
    return [formats.count(zone.positives), formats.count(zone.negatives), *found]


def zone_header(analysis: Analysis, lang: Lang) -> list[str]:
    first = analysis.scores[0]
    labels = terms.POSITIVE(lang), terms.NEGATIVE(lang)
    if any(score.positive != first.positive for score in analysis.scores):
        positive = say(lang, "the class")
    else:
        positive = shared.class_name(analysis.plan, first.positive)
        labels = positive, shared.class_name(analysis.plan, first.negative)
    return [*labels, *(term(lang, positive=positive) for term, _ in _ESTIMATES.values())]


def zones_record(zones: Zones) -> Record:
    def record(zone: Zone) -> Record:
        found = {name: shared.estimate_record(getattr(zone, name)) for name in _ESTIMATES}
        return shared.fields(zone, "start", "stop", "positives", "negatives") | found

    return {"grey": zones.grey and record(zones.grey), "all": [*map(record, zones.zones)]}


def zone_table(scores: list[ScoreResult], analysis: Analysis, lang: Lang) -> list[Block]:
    plan, rows, reasons = analysis.plan, [], {}
    for score in scores:
        assert score.zones is not None
        names, ranges = zone_names(score.zones), zone_ranges(score, lang)
        for at, zone in enumerate(score.zones.zones):
            where = [names[at](lang), ranges[at]] if names else [ranges[at]]
            rows.append([shared.label(score), *where, *zone_cells(zone, lang)])
            reasons[f"{shared.label(score)} {ranges[at]}"] = zone.likelihood_ratio.reason
    where = [say(lang, "Zone"), *([say(lang, "Values")] if roles_of(scores[0]) else [])]
    header = [shared.label_heading(analysis, lang), *where, *zone_header(analysis, lang)]
    caption = tables.counted_as(Message("Zones"), plan, lang)
    said = [tables.in_brackets(plan, lang), _RATIO_IS(lang)]
    if plan.prevalence is not None:
        said.append(_STATED(lang, share=formats.share(plan.prevalence)))
    return [
        Table(header, rows, 2, caption, breaks=(len(header) - 2,)),
        Paragraph(sentences(said, lang), "aside"),
        *shared.why_undefined(reasons.items(), lang),
    ]


def point_table(cuts: list[Cut], analysis: Analysis, lang: Lang) -> list[Block]:
    header = [*tables.label_header(analysis, lang), *(term(lang) for term in terms.CELLS.values())]
    rows = [
        [
            *cut.labels(lang),
            *tables.count_cells(cut.point),
            *tables.measure_cells(cut.point, MAIN, lang),
        ]
        for cut in cuts
    ]
    caption = tables.counted_as(Message("At each cut-off"), analysis.plan, lang)
    said = [tables.in_brackets(analysis.plan, lang), tables.prevalence_line(analysis, lang)]
    return [
        Table([*header, *tables.measure_header(MAIN, lang)], rows, 2, caption, breaks=(6, 8, 10)),
        Paragraph(sentences(said, lang), "aside"),
        *tables.ways(cuts, [" ".join(cut.labels(lang)) for cut in cuts], lang, analysis.plan),
        *tables.undefined(cuts, MAIN, lang),
    ]
