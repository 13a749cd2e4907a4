"""What happens at a cut-off, as tables and their small print."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Paragraph, Section, Table
from rocwise.study.present import shared

if TYPE_CHECKING:
    from rocwise.stats.cutoffs.optimism import Corrected, Stability
    from rocwise.stats.cutoffs.point import OperatingPoint
    from rocwise.stats.estimate import Estimate
    from rocwise.study.plan import Plan
    from rocwise.study.results import Analysis, ScoreResult


# So few scores get a 2x2 table each.
_MOST_IN_FULL = 2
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
MAIN = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative")
_OTHERS = ("accuracy", "odds_ratio")
_YOUDEN = Message("Youden's index")
_TITLE = Message("Cut-off for {score}: {rule}")
_CHOSEN = Message("Chosen {where} for {rule}.")
FIXED = Message("Given, not chosen on these data.")
_FORCED = {
    1: Message("The score has only one value, so there is no cut-off to choose."),
    2: Message(
        "The score has only two values, so there is no cut-off to choose, and no optimism to "
        "correct."
    ),
}
_OF_ALL = Message("Cut-off: {text}")
_OF_SOME = Message("Cut-off ({names}): {text}")
_AT_TARGET = Message("{rate} where {aimed} is truly {target}")
_WEIGHTED = Message("{title}, in sums of weights")
_IN_BRACKETS = Message("In brackets are {level} confidence intervals.")
_OWN_PREVALENCE = Message(
    "Predictive values and accuracy hold at this sample's prevalence, {share}."
)
_EACH_PREVALENCE = Message("Predictive values and accuracy hold at each line's own prevalence.")
EACH_COHORTS_OWN = Message("Predictive values hold at each cohort's own prevalence.")
_GIVEN_PREVALENCE = Message(
    "Predictive values and accuracy are for the stated prevalence, {share}."
)
_CORRECTION = Message(
    "A cut-off flatters the data that chose it. The correction removes only part of that, so new "
    "data tend to give a little less."
)
_RESULT_CORRECTED = Message(
    "Corrected for optimism, its sensitivity was {sensitivity} and its specificity {specificity}."
)
_STABILITY = Message("Where {share} of resamples put the cut-off")
_EQUAL_ERRORS = Message("Equal error rate")
_CROSSING = Message(
    "The equal error rate is where the curve crosses the line of equal errors, which may lie "
    "between two cut-offs."
)


class Cut(NamedTuple):
    """One of a score's cut-offs, with what resampling found of it."""

    score: ScoreResult
    point: OperatingPoint
    corrected: Corrected | None = None
    stability: Stability | None = None

    @classmethod
    def reported(cls, score: ScoreResult) -> Cut:
        return cls(score, score.cutoff, score.corrected, score.stability)

    def labels(self, lang: Lang) -> list[str]:
        return [shared.label(self.score), shared.cutoff_rule(self.score, lang, self.point)]


def cutoff_sections(analysis: Analysis, lang: Lang) -> Iterator[Section]:
    cuts = [Cut.reported(score) for score in analysis.scores if not score.is_reversed]
    if not cuts:
        return
    yield Section("accuracy", say(lang, "Diagnostic accuracy"), _main_table(analysis, cuts, lang))
    if len(analysis.scores) <= _MOST_IN_FULL and cuts[0].score.negative is not None:
        yield from (_in_full(cut, analysis, lang) for cut in cuts)
    else:
        yield Section("cutoff", say(lang, "At the cut-offs"), _in_brief(cuts, analysis, lang))
    if blocks := corrections(cuts, analysis, lang):
        yield Section("optimism", say(lang, "Corrected for optimism"), blocks)


def measure_header(names: Sequence[str], lang: Lang) -> list[str]:
    return [MEASURES[name][0](lang) for name in names]


def measure_cells(point: OperatingPoint, names: Sequence[str], lang: Lang) -> list[str]:
    """Each measure with its interval."""
    return [formats.estimate(getattr(point, name), lang, MEASURES[name][1]) for name in names]


def count_cells(point: OperatingPoint) -> list[str]:
    return [formats.count(getattr(point, cell)) for cell in terms.CELLS]


def in_brackets(plan: Plan, lang: Lang) -> str:
    return _IN_BRACKETS(lang, level=formats.share(plan.confidence_level))


def undefined(cuts: Sequence[Cut], names: Sequence[str], lang: Lang) -> list[Paragraph]:
    return undefined_in([cut.point for cut in cuts], names, lang)


def undefined_in(results: Sequence[Any], names: Sequence[str], lang: Lang) -> list[Paragraph]:
    """Why some of these measures, or their intervals, are missing."""
    found = ((MEASURES[n][0](lang), getattr(each, n).reason) for each in results for n in names)
    return shared.why_undefined(found, lang)


def prevalence_line(analysis: Analysis, lang: Lang) -> str:
    if (stated := analysis.plan.prevalence) is not None:
        return _GIVEN_PREVALENCE(lang, share=formats.share(stated))
    own = {formats.percent(score.curve.prevalence) for score in analysis.scores}
    return _OWN_PREVALENCE(lang, share=own.pop()) if len(own) == 1 else _EACH_PREVALENCE(lang)


def counted_as(title: Message, plan: Plan, lang: Lang) -> str:
    """The caption of a table of counts."""
    return _WEIGHTED(lang, title=title) if plan.weight_kind == "sampling" else title(lang)


def _main_table(analysis: Analysis, cuts: list[Cut], lang: Lang) -> list[Block]:
    header = [shared.label_heading(analysis, lang), "n", terms.AUC(lang), "p", terms.CUTOFF(lang)]
    header += [_YOUDEN(lang), *measure_header(MAIN, lang)]
    rows = [_main_row(score, lang) for score in analysis.scores]
    small_print = [
        in_brackets(analysis.plan, lang),
        say(lang, "p is for an AUC of 0.5."),
        prevalence_line(analysis, lang),
    ]
    return [
        Table(header, rows, breaks=(4, 6, 8, 10)),
        Paragraph(sentences(small_print, lang), "aside"),
        *ways(cuts, [shared.label(cut.score) for cut in cuts], lang, analysis.plan),
        *undefined(cuts, MAIN, lang),
    ]


def _main_row(score: ScoreResult, lang: Lang) -> list[str]:
    auc, curve, point = score.auc, score.curve, score.cutoff
    # An analysis from an earlier release has no p-value.
    p = formats.pvalue(getattr(auc, "pvalue", math.nan), getattr(auc, "pvalue_is_bound", False))
    n = curve.n_positive + (0 if score.negative is None else curve.n_negative)
    row = [shared.label(score), formats.count(n), formats.estimate(auc, lang), p]
    if score.is_reversed:
        return [*row, say(lang, "reversed"), *[formats.UNDEFINED] * (1 + len(MAIN))]
    cutoff = [shared.cutoff_rule(score, lang), formats.decimal(point.youden)]
    return [*row, *cutoff, *measure_cells(point, MAIN, lang)]


def equal_errors(score: ScoreResult) -> Estimate:
    from rocwise.stats.cutoffs.choice import equal_error_interval

    return equal_error_interval(score.curve, score.cutoff.confidence_level)


def chosen_on(plan: Plan | None) -> Message:
    is_split = plan is not None and plan.validate
    return Message("in the derivation cohort") if is_split else Message("on these data")


def ways(
    cuts: Sequence[Cut], names: Sequence[str], lang: Lang, plan: Plan | None = None
) -> Iterator[Paragraph]:
    """A footnote for each way in which these cut-offs came about."""
    found: dict[str, list[str]] = {}
    for cut, name in zip(cuts, names, strict=True):
        found.setdefault(_how_chosen(cut, chosen_on(plan), lang), []).append(name)
    for text, own in found.items():
        phrase = _OF_ALL if len(found) == 1 else _OF_SOME
        yield Paragraph(phrase(lang, names=shared.some(own, lang), text=text), "aside")


def _how_chosen(cut: Cut, where: Message, lang: Lang) -> str:
    score, point = cut.score, cut.point
    rule = point.rule.message(lang)
    if point.is_forced:
        said = [_FORCED[len(point.tally.scores)](lang)]
        if point.rule.code not in ("youden", "two_values") or point.rule.values:
            said.append(say(lang, "This is the threshold with {rule}.", rule=rule))
    else:
        said = [_CHOSEN(lang, rule=rule, where=where) if point.is_chosen else FIXED(lang)]
    if point.n_ties > 1 and not point.is_forced:
        said.append(say(lang, "Of equally good cut-offs, this is the most sensitive."))
    if point.rule.code == "eer" and point is not score.cutoff:
        rate = formats.estimate(equal_errors(score), lang, formats.percent)
        said.append(say(lang, "{name}: {value}.", name=_EQUAL_ERRORS, value=rate))
    if score.folds is not None:
        said.append(say(lang, "It treats the folds' scores as one set."))
    return sentences(said, lang)


def _further(cut: Cut, lang: Lang) -> dict[str, str]:
    """What the main table has no room for, by its heading."""
    point = cut.point
    found = dict(
        zip(measure_header(_OTHERS, lang), measure_cells(point, _OTHERS, lang), strict=True)
    )
    for rate in ("sensitivity", "specificity"):
        if (estimate := getattr(point, f"{rate}_at_target")) is not None:
            aimed = terms.RATES[point.rule.code](lang).lower()
            target = formats.share(point.rule.values["target"])
            heading = _AT_TARGET(lang, rate=terms.RATES[rate], aimed=aimed, target=target)
            found[heading] = formats.estimate(estimate, lang, formats.percent)
    if point.rule.code == "eer":
        found[_EQUAL_ERRORS(lang)] = formats.estimate(
            equal_errors(cut.score), lang, formats.percent
        )
    return found


def _further_print(cuts: list[Cut], plan: Plan, lang: Lang) -> list[Paragraph]:
    points, said = [cut.point for cut in cuts], [in_brackets(plan, lang)]
    if any(point.sensitivity_at_target or point.specificity_at_target for point in points):
        said.append(say(lang, "The interval at the true target allows for an unknown threshold."))
    if any(point.rule.code == "eer" for point in points):
        said.append(_CROSSING(lang))
    return [Paragraph(sentences(said, lang), "aside"), *undefined(cuts, _OTHERS, lang)]


def _in_full(cut: Cut, analysis: Analysis, lang: Lang) -> Section:
    score, point, plan = cut.score, cut.point, analysis.plan
    header = (terms.ACTUAL, terms.CALLED_POSITIVE, terms.CALLED_NEGATIVE, terms.TOTAL)
    cells = [(score.positive, point.tp, point.fn), (score.negative, point.fp, point.tn)]
    rows = [
        [shared.class_name(plan, name), *map(formats.count, (yes, no, yes + no))]
        for name, yes, no in cells
    ]
    caption = counted_as(terms.CONFUSION_MATRIX, plan, lang)
    said = [say(lang, "{name}: {value}.", name=k, value=v) for k, v in _further(cut, lang).items()]
    blocks: list[Block] = [
        Table([term(lang) for term in header], rows, caption=caption),
        Paragraph(sentences(said, lang)),
        *_further_print([cut], plan, lang),
    ]
    title = _TITLE(lang, score=score.name, rule=shared.cutoff_rule(score, lang))
    return Section("cutoff", title, blocks)


def _in_brief(cuts: list[Cut], analysis: Analysis, lang: Lang) -> list[Block]:
    further = [_further(cut, lang) for cut in cuts]
    headings = [*dict.fromkeys(heading for own in further for heading in own)]
    header = [*label_header(analysis, lang), *(term(lang) for term in terms.CELLS.values())]
    rows = [
        [*cut.labels(lang), *count_cells(cut.point), *(own.get(each, "") for each in headings)]
        for cut, own in zip(cuts, further, strict=True)
    ]
    caption = counted_as(terms.CONFUSION_MATRIX, analysis.plan, lang)
    table = Table([*header, *headings], rows, caption=caption, breaks=(len(header),))
    return [table, *_further_print(cuts, analysis.plan, lang)]


def label_header(analysis: Analysis, lang: Lang) -> list[str]:
    return [shared.label_heading(analysis, lang), terms.CUTOFF(lang)]


def corrected_result(score: ScoreResult, lang: Lang) -> Iterator[str]:
    """What follows each sentence of a paper that quotes the rates at a chosen cut-off."""
    if (own := score.corrected) is not None:
        sensitivity, specificity = map(formats.percent, (own.sensitivity, own.specificity))
        yield _RESULT_CORRECTED(lang, sensitivity=sensitivity, specificity=specificity)


def corrections(
    cuts: Sequence[Cut], analysis: Analysis, lang: Lang, caption: str = ""
) -> list[Block]:
    """The rates less their optimism, and how far each cut-off moves; nothing if none has them."""
    rows = []
    for cut in cuts:
        if (found := cut.corrected) is not None and (spread := cut.stability) is not None:
            ends = (
                say(lang, "beyond every score")
                if end is None
                else shared.threshold_text(cut.score, end, cut.point)
                for end in (spread.low, spread.high)
            )
            rates = map(formats.percent, (found.sensitivity, found.specificity, found.accuracy))
            moved = formats.between(next(ends), next(ends), lang)
            rows.append([*cut.labels(lang), *rates, formats.decimal(found.youden), moved])
    header = [
        *label_header(analysis, lang),
        *measure_header(("sensitivity", "specificity", "accuracy"), lang),
        _YOUDEN(lang),
        _STABILITY(lang, share=formats.share(analysis.plan.confidence_level)),
    ]
    table = Table(header, rows, 2, caption)
    return [table, Paragraph(_CORRECTION(lang), "aside")] if rows else []
