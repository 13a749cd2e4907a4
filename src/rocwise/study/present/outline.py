"""An analysis as a document: the one description that every renderer of text prints."""

from pathlib import PurePath

from rocwise.output.document import Document, Paragraph, Section
from rocwise.output.wording import Lang, Phrase
from rocwise.study.parts import answer, comparisons, cutoffs, data
from rocwise.study.present.methods import methods
from rocwise.study.results import Analysis

_TITLE = Phrase("ROC analysis", "ROC解析")
_TITLE_OF = Phrase("ROC analysis of {name}", "{name} のROC解析")
_METHODS = Phrase("Methods", "統計手法")


def outline(analysis: Analysis, lang: Lang) -> Document:
    """Every section, the answer first."""
    name = PurePath(analysis.origin.name).name if analysis.inputs else ""
    sections = [
        answer.answer(analysis, lang),
        *answer.notes(analysis, lang),
        data.data(analysis, lang),
        *comparisons.comparisons(analysis, lang),
        *comparisons.class_pairs(analysis, lang),
        *comparisons.subsets(analysis, lang),
        *cutoffs.cutoffs(analysis, lang),
        *cutoffs.sweeps(analysis, lang),
        comparisons.areas(analysis, lang),
        *comparisons.partial_comparisons(analysis, lang),
        Section("methods", _METHODS(lang), [Paragraph(methods(analysis, lang))]),
    ]
    return Document(_TITLE_OF(lang, name=name) if name else _TITLE(lang), sections)
