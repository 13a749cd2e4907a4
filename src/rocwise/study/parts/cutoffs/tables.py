"""What happens at a cut-off, as tables and their small print."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.stats.cutoffs.point import OperatingPoint
    from rocwise.study.results import Analysis, ScoreResult


_MOST_IN_FULL = 6
MEASURES = {
    "sensitivity": (terms.SENSITIVITY, formats.percent),
    "specificity": (terms.SPECIFICITY, formats.percent),
    "ppv": (terms.PPV, formats.percent),
    "npv": (terms.NPV, formats.percent),
    "accuracy": (terms.ACCURACY, formats.percent),
    "lr_positive": (terms.LR_POSITIVE, formats.ratio),
    "lr_negative": (terms.LR_NEGATIVE, formats.ratio),
    "odds_ratio": (terms.ODDS_RATIO, formats.ratio),
}
_TITLE = Message("Cut-off for {score}: {rule}")
_CHOSEN = Message("Chosen on these data for {rule}.")
_FIXED = Message("Given, not chosen on these data.")
_FORCED = {
    1: Message("The score has only one value, so there is no cut-off to choose."),
    2: Message(
        "The score has only two values, so there is no cut-off to choose, and no optimism to "
        "correct."
    ),
}
_TARGET_UNKNOWN = Message(
    "That allows for not knowing the true threshold; the table is for this very cut-off."
)
_WEIGHTED = Message("{title}, in sums of weights")
_ESTIMATE = Message("Estimate")
_OWN_PREVALENCE = Message(
    "Predictive values and accuracy hold at this sample's prevalence, {share}."
)
_GIVEN_PREVALENCE = Message(
    "Predictive values and accuracy are for the stated prevalence, {share}."
)
_STATED = Message("Predictive values are for the stated prevalence, {share}.")
_CORRECTION = Message(
    "A cut-off flatters the data that chose it. The correction removes only part of that, so new "
    "data tend to give a little less."
)
_STABILITY = Message("In {share} of {n:,} resamples the cut-off lay from {low} to {high}.")


def is_brief(analysis: Analysis) -> bool:
    """Whether the cut-offs share one table, which has no intervals."""
    return len(analysis.scores) > _MOST_IN_FULL or analysis.scores[0].negative is None


def cutoff_sections(analysis: Analysis, lang: Lang) -> list[Section]:
    scores = [score for score in analysis.scores if not score.is_reversed]
    if scores and is_brief(analysis):
        return [_in_brief(scores, analysis, lang)]
    return [_in_full(score, analysis, lang) for score in scores]


def _how_chosen(score: ScoreResult, lang: Lang) -> str:
    point = score.cutoff
    rule = point.rule.message(lang)
    if not point.is_forced:
        return _CHOSEN(lang, rule=rule) if point.is_chosen else _FIXED(lang)
    said = [_FORCED[len(point.tally.scores)](lang)]
    if point.rule.code != "youden" or point.rule.values:
        said.append(say(lang, "This is the threshold with {rule}.", rule=rule))
    return sentences(said, lang)


def _in_full(score: ScoreResult, analysis: Analysis, lang: Lang) -> Section:
    point = score.cutoff
    how, n = [_how_chosen(score, lang)], point.n_ties
    if n > 1:
        how.append(say(lang, "Of {n:,} equally good cut-offs, this is the most sensitive.", n=n))
    if score.folds is not None:
        how.append(say(lang, "It treats the folds' scores as one set."))
    reasons = ((term(lang), getattr(point, key).reason) for key, (term, _) in MEASURES.items())
    blocks: list[Block] = [
        Paragraph(sentences(how, lang)),
        _fourfold(score, analysis, lang),
        _measures(score, lang),
        *_at_target(point, lang),
        Paragraph(sentences(list(_small_print(score, lang)), lang), "aside"),
        *shared.why_undefined(reasons, lang),
    ]
    return Section(
        "cutoff", _TITLE(lang, score=score.name, rule=shared.cutoff_rule(score, lang)), blocks
    )


def _matrix_caption(analysis: Analysis, lang: Lang) -> str:
    title = terms.CONFUSION_MATRIX(lang)
    return _WEIGHTED(lang, title=title) if analysis.plan.weight_kind == "sampling" else title


def _fourfold(score: ScoreResult, analysis: Analysis, lang: Lang) -> Table:
    point = score.cutoff
    header = (terms.ACTUAL, terms.CALLED_POSITIVE, terms.CALLED_NEGATIVE, terms.TOTAL)
    cells = [(score.positive, point.tp, point.fn), (score.negative, point.fp, point.tn)]
    rows = [
        [shared.class_name(analysis.plan, name), *map(formats.count, (yes, no, yes + no))]
        for name, yes, no in cells
    ]
    return Table([term(lang) for term in header], rows, caption=_matrix_caption(analysis, lang))


def _measures(score: ScoreResult, lang: Lang) -> Table:
    point, corrected = score.cutoff, score.corrected
    header = [say(lang, "Measure"), _ESTIMATE(lang), formats.level(point.confidence_level, lang)]
    rows = []
    for key, (term, style) in MEASURES.items():
        found = getattr(point, key)
        rows.append([term(lang), formats.value(found, style), formats.span(found, lang, style)])
        if corrected is not None:
            rows[-1].append(style(getattr(corrected, key)) if hasattr(corrected, key) else "")
    return Table(header if corrected is None else [*header, say(lang, "Corrected")], rows)


def _at_target(point: OperatingPoint, lang: Lang) -> list[Paragraph]:
    rates = {"sensitivity": point.sensitivity_at_target, "specificity": point.specificity_at_target}
    lines = [
        say(
            lang,
            "{rate} where {aimed} is truly {target}: {estimate}.",
            rate=terms.RATES[rate](lang),
            aimed=terms.RATES[point.rule.code](lang).lower(),
            target=formats.share(point.rule.values["target"]),
            estimate=formats.estimate(found, lang, formats.percent, at=point.confidence_level),
        )
        for rate, found in rates.items()
        if found is not None
    ]
    return [*map(Paragraph, lines), Paragraph(_TARGET_UNKNOWN(lang), "aside")] if lines else []


def _small_print(score: ScoreResult, lang: Lang) -> Iterator[str]:
    if score.cutoff.prevalence is None:
        yield _OWN_PREVALENCE(lang, share=formats.percent(score.curve.prevalence))
    else:
        yield _GIVEN_PREVALENCE(lang, share=formats.share(score.cutoff.prevalence))
    if (spread := score.stability) is not None:
        low, high = (
            say(lang, "beyond every score") if end is None else shared.threshold_text(score, end)
            for end in (spread.low, spread.high)
        )
        yield _CORRECTION(lang)
        yield _STABILITY(
            lang, share=formats.share(spread.share), n=spread.n_resamples, low=low, high=high
        )


def _in_brief(scores: list[ScoreResult], analysis: Analysis, lang: Lang) -> Section:
    is_corrected = any(score.corrected is not None for score in scores)
    rates = ("sensitivity", "specificity") if is_corrected else ()
    predictive = () if analysis.plan.prevalence is None else ("ppv", "npv")
    header = [
        shared.label_heading(analysis, lang),
        terms.CUTOFF(lang),
        *(term(lang) for term in terms.CELLS.values()),
        *(say(lang, "Corrected {rate}", rate=MEASURES[rate][0](lang).lower()) for rate in rates),
        *(MEASURES[name][0](lang) for name in predictive),
    ]
    rows = [
        [
            shared.label(score),
            shared.cutoff_rule(score, lang),
            *(formats.count(getattr(score.cutoff, cell)) for cell in terms.CELLS),
            *(formats.percent(getattr(score.corrected, rate, float("nan"))) for rate in rates),
            *(formats.percent(getattr(score.cutoff, name).value) for name in predictive),
        ]
        for score in scores
    ]
    blocks: list[Block] = [Table(header, rows, caption=_matrix_caption(analysis, lang))]
    if len(ways := {_how_chosen(score, lang) for score in scores}) == 1:
        blocks.insert(0, Paragraph(ways.pop()))
    if analysis.plan.prevalence is not None:
        share = formats.share(analysis.plan.prevalence)
        blocks.append(Paragraph(_STATED(lang, share=share), "aside"))
    if is_corrected:
        blocks.append(Paragraph(_CORRECTION(lang), "aside"))
    return Section("cutoff", say(lang, "At the cut-offs"), blocks)
