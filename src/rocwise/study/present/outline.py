"""An analysis as a document: the one description that every renderer of text prints."""

from pathlib import PurePath

from rocwise.message import Lang, Message
from rocwise.output.document import Document, Paragraph, Section
from rocwise.study.parts import answer, comparisons, cutoffs, data
from rocwise.study.present.methods import methods
from rocwise.study.results import Analysis

_TITLE = Message("ROC analysis")
_TITLE_OF = Message("ROC analysis of {name}")
_METHODS = Message("Methods")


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
