"""The answer, and the notes that qualify it."""

import math

from rocwise.message import Lang, Message, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Block, Bullets, Paragraph, Section, Table
from rocwise.output.terms import note_text
from rocwise.study.present.reversal import advice
from rocwise.study.present.shared import (
    class_name,
    cutoff_rule,
    label,
    p_equals,
    some,
    why_undefined,
)
from rocwise.study.results import Analysis, ScoreResult

_ONE = Message("For telling {positive} from {negative}, {score} has an AUC of {auc}.")
_BEST = Message("For telling {positive} from {negative}, {score} has the highest AUC: {auc}.")
_JOINT_BEST = Message(
    "For telling {positive} from {negative}, {names} share the highest AUC, {auc}."
)
_OF_FOLDS = Message("That is the mean of {n:,} folds.")
_AHEAD = Message("That is {gap} above {other} ({p}).")
_NOT_CLEARLY_AHEAD = Message("Its lead of {gap} over {other} could be chance ({p}).")
_ADJUSTED = Message("Holm {p}")
_AT_CUTOFF = Message(
    "Calling {score} {rule} positive gives sensitivity {sensitivity} and specificity {specificity}."
)
_MULTICLASS = Message(
    "Over {n:,} classes, the {scheme} AUC ({average}) is {auc}. Each class against the rest:"
)
SCHEMES = {"ovo": Message("one-vs-one"), "ovr": Message("one-vs-rest")}
AVERAGES = {
    "macro": Message("unweighted mean"),
    "weighted": Message("mean weighted by class size"),
}
_NO_CUTOFF = Message("Until then, no cut-off is given for {n:it|them}.")
_NO_VERDICT = Message(
    "Until then, {n:it gets|they get} no cut-off or comparison, and no score is called the best."
)
_REVERSED = Message("reversed")
_NOTES = Message("Notes")
_ABOUT = Message("{names}: {text}")
_MOST_OF_A_KIND = 3
_LIKEWISE = Message("The same holds for {names}.")


def answer(analysis: Analysis, lang: Lang) -> Section:
    scores, plan = analysis.scores, analysis.plan
    header = [
        (terms.CLASS if plan.multiclass else terms.SCORE)(lang),
        terms.AUC(lang),
        formats.level(plan.confidence_level, lang),
        *(term(lang) for term in (terms.CUTOFF, terms.SENSITIVITY, terms.SPECIFICITY)),
    ]
    rows = [
        [
            label(score),
            formats.value(score.auc),
            formats.span(score.auc, lang),
            *_cutoff_cells(score, lang),
        ]
        for score in scores
    ]
    blocks: list[Block] = [
        Paragraph(headline(analysis, lang), "lead"),
        Table(header, rows, aucs=[score.auc for score in scores]),
        *why_undefined(((label(score), score.auc.reason) for score in scores), lang),
    ]
    return Section("answer", "", blocks)


def _cutoff_cells(score: ScoreResult, lang: Lang) -> list[str]:
    if score.is_reversed:
        return [_REVERSED(lang), formats.UNDEFINED, formats.UNDEFINED]
    return [cutoff_rule(score, lang), *_rates(score).values()]


def _rates(score: ScoreResult) -> dict[str, str]:
    return {
        "sensitivity": formats.percent(score.cutoff.tpr),
        "specificity": formats.percent(score.cutoff.tn / score.curve.tally.negative_total),
    }


def headline(analysis: Analysis, lang: Lang) -> str:
    """The finding, in two or three sentences."""
    plan, reversals = analysis.plan, analysis.reversals
    mend = advice(reversals, plan, lang)
    if plan.multiclass is not None and analysis.multiclass_auc is not None:
        overall = _MULTICLASS(
            lang,
            n=len(analysis.scores),
            scheme=SCHEMES[plan.multiclass](lang),
            average=AVERAGES[plan.average or "macro"](lang),
            auc=formats.estimate(analysis.multiclass_auc, lang, at=plan.confidence_level),
        )
        return sentences([mend, overall], lang)
    if reversals:
        withheld = _NO_VERDICT if len(analysis.scores) > 1 else _NO_CUTOFF
        return sentences([mend, withheld(lang, n=len(reversals))], lang)
    best, *others = sorted(analysis.scores, key=lambda score: -score.auc.value)
    classes = {
        "positive": class_name(plan, best.positive),
        "negative": class_name(plan, best.negative),
    }
    if level := [other.name for other in others if other.auc.value == best.auc.value]:
        names = some([best.name, *level], lang)
        return _JOINT_BEST(lang, **classes, names=names, auc=formats.decimal(best.auc.value))
    auc = formats.estimate(best.auc, lang, at=plan.confidence_level)
    parts = [(_BEST if others else _ONE)(lang, **classes, score=best.name, auc=auc)]
    if best.folds is not None:
        parts.append(_OF_FOLDS(lang, n=len(best.folds.curves)))
    if others:
        parts.append(_lead_over(analysis, best, others[0], lang))
    is_censored = any(each.value == best.cutoff.threshold for each in best.censored)
    if best.cutoff.threshold is not None and not is_censored:
        parts.append(
            _AT_CUTOFF(lang, score=best.name, rule=cutoff_rule(best, lang), **_rates(best))
        )
    return sentences(parts, lang)


def _lead_over(analysis: Analysis, best: ScoreResult, next_best: ScoreResult, lang: Lang) -> str:
    """The pair was picked by its result, so the p-value is the one adjusted over all pairs."""
    if analysis.comparison is None:
        return ""
    gap = analysis.comparison.pair(best.name, next_best.name)
    if math.isnan(gap.holm_pvalue):
        return ""
    p = p_equals(gap.holm_pvalue, gap.pvalue_is_bound)
    if len(analysis.scores) > 2:
        p = _ADJUSTED(lang, p=p)
    phrase = _AHEAD if gap.holm_pvalue < 1 - gap.confidence_level else _NOT_CLEARLY_AHEAD
    return phrase(lang, gap=formats.value(gap), other=next_best.name, p=p)


def notes(analysis: Analysis, lang: Lang) -> list[Section]:
    """Each remark once, with the scores that it is about."""
    kinds: dict[str, dict[str, list[str]]] = {}
    for score in analysis.scores:
        for note in score.notes:
            if note.code == "reversed" and score.is_reversed:
                continue  # The headline has said it.
            texts = kinds.setdefault(note.code, {})
            texts.setdefault(note_text(note, lang), []).append(label(score))
    items = []
    for texts in kinds.values():
        found = list(texts.items())
        for text, names in found[:_MOST_OF_A_KIND]:
            is_all = len(names) == len(analysis.scores)
            items.append(text if is_all else _ABOUT(lang, names=some(names, lang), text=text))
        if rest := [name for _, names in found[_MOST_OF_A_KIND:] for name in names]:
            items[-1] = sentences([items[-1], _LIKEWISE(lang, names=some(rest, lang))], lang)
    items += [note_text(note, lang) for note in analysis.notes]
    return [Section("notes", _NOTES(lang), [Bullets(items)])] if items else []
