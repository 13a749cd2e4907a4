"""A study as a document: the answer, its notes, each finding's sections, and the methods."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rocwise.bibliography import HARRIS_2020, Cited
from rocwise.message import Lang, Message, listing, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Bullets, Document, Paragraph, Section
from rocwise.study.present import shared
from rocwise.study.present.command import file_name, with_flags
from rocwise.study.present.reversal import advice
from rocwise.study.present.summary import of_scores

if TYPE_CHECKING:
    from rocwise.study.part import Part
    from rocwise.study.results import Analysis


_TITLE_OF = Message("ROC analysis of {name}")
_ONE = Message("For telling {positive} from {negative}, {score} has an AUC of {auc}.")
_BEST = Message("For telling {positive} from {negative}, {score} has the highest AUC: {auc}.")
_JOINT_BEST = Message(
    "For telling {positive} from {negative}, {names} share the highest AUC, {auc}."
)
_NO_CUTOFF = Message("Until then, no cut-off is given for {n:it|them}.")
_NO_VERDICT = Message(
    "Until then, {n:it gets|they get} no cut-off or comparison, and no score is called the best."
)
_ABOUT = Message("{names}: {text}")
_MOST_OF_A_KIND = 3
_LIKEWISE = Message("The same holds for {names}.")

# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_SOFTWARE = Message("The analysis used {software}.")


def outline(analysis: Analysis, lang: Lang) -> Document:
    """The one description that every renderer of text prints."""
    sections = [
        answer(analysis, lang),
        *notes(analysis, lang),
        *(section for each in analysis.findings for section in sections_of(each, analysis, lang)),
        Section("methods", say(lang, "Methods"), [Paragraph(methods(analysis, lang))]),
    ]
    return Document(title(analysis, lang), sections)


def sections_of(finding: Part, analysis: Analysis, lang: Lang) -> Iterator[Section]:
    """A finding's sections. Where rows were held out, each says if it is of the others alone."""
    if analysis.validation is None or finding.spans_cohorts:
        yield from finding.sections(analysis, lang)
        return
    for section in finding.sections(replace(analysis, validation=None), lang):
        is_of_all = section.key == "data"
        yield section if is_of_all else shared.within(section, shared.DERIVATION_COHORT, lang)


def title(analysis: Analysis, lang: Lang) -> str:
    name = analysis.plan.shown().column(file_name(analysis))
    return _TITLE_OF(lang, name=name) if name else say(lang, "ROC analysis")


def methods(analysis: Analysis, lang: Lang) -> str:
    """The paragraph for a paper. It is written from the results, and so says what was run."""
    said = [sentence for each in analysis.findings for sentence in each.methods(analysis, lang)]
    return sentences([*dict.fromkeys(said), software(analysis, lang)], lang)


def software(analysis: Analysis, lang: Lang) -> str:
    used = listing([f"{name} {version}" for name, version in analysis.versions.items()], lang)
    return Cited(_SAY_SOFTWARE(lang, software=used), HARRIS_2020)


def answer(analysis: Analysis, lang: Lang) -> Section:
    summaries = ([*each.summary(analysis, lang)] for each in reversed(analysis.findings))
    own = next(filter(None, summaries), [])
    remarks = [said for each in analysis.findings for said in each.remarks(analysis, lang)]
    lead = Paragraph(sentences([_headline(analysis, lang), *remarks], lang), "lead")
    return Section("answer", "", [lead, *(own or of_scores(analysis, lang))])


def _headline(analysis: Analysis, lang: Lang) -> str:
    """The finding, in two or three sentences."""
    plan, reversals, findings = analysis.plan, analysis.reversals, analysis.findings
    mend = advice(reversals, plan, lang)
    if own := sentences((each.headline(analysis, lang) for each in findings), lang):
        return sentences([mend, own], lang)
    if reversals:
        withheld = _NO_VERDICT if len(analysis.scores) > 1 else _NO_CUTOFF
        return sentences([mend, withheld(lang, n=len(reversals))], lang)
    best, *others = shared.best_first(analysis.scores)
    classes = shared.class_names(plan, best)
    if level := [other.name for other in others if other.auc.value == best.auc.value]:
        names = shared.some([best.name, *level], lang)
        return _JOINT_BEST(lang, **classes, names=names, auc=formats.decimal(best.auc.value))
    auc = formats.quoted(best.auc, lang)
    lead = (_BEST if others else _ONE)(lang, **classes, score=best.name, auc=auc)
    more = (each.about_best(analysis, [best, *others], lang) for each in findings)
    return sentences([lead, *more], lang)


def notes(analysis: Analysis, lang: Lang) -> list[Section]:
    lang = with_flags(lang)
    items = _remarks(analysis, lang)
    if analysis.validation is not None:
        own = (text for text in _remarks(analysis.validation, lang) if text not in items)
        items += [say(lang, "In the validation cohort: {note}", note=text) for text in own]
    return [Section("notes", say(lang, "Notes"), [Bullets(items)])] if items else []


def _remarks(analysis: Analysis, lang: Lang) -> list[str]:
    """Each remark once, with the scores that it is about."""
    kinds: dict[str, dict[str, list[str]]] = {}
    for score in analysis.scores:
        for note in score.notes:
            if note.code == "reversed" and score.is_reversed:
                continue  # The headline has said it.
            if note.code == "two_valued" and score.grades:
                continue  # A test that is read as yes or no has no probabilities behind it.
            texts = kinds.setdefault(note.code, {})
            texts.setdefault(terms.note_text(note, lang), []).append(shared.label(score))
    items = []
    for texts in kinds.values():
        found = list(texts.items())
        for text, names in found[:_MOST_OF_A_KIND]:
            is_all = len(names) == len(analysis.scores)
            items.append(
                text if is_all else _ABOUT(lang, names=shared.some(names, lang), text=text)
            )
        if rest := [name for _, names in found[_MOST_OF_A_KIND:] for name in names]:
            items[-1] = sentences([items[-1], _LIKEWISE(lang, names=shared.some(rest, lang))], lang)
    return items + [terms.note_text(note, lang) for note in analysis.notes]
