"""A document's tables, each made to stand alone with a number, a title and footnotes."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rocwise.message import FULL_STOP, Lang, Message, say, sentences
from rocwise.output.document import Bullets, Facts, Paragraph, Section, Table
from rocwise.output.office.manuscript import NumberedTable

_MEANINGS = {
    "AUC": Message("area under the receiver operating characteristic curve"),
    "CI": Message("confidence interval"),
    "FN": Message("false negatives"),
    "FP": Message("false positives"),
    "FPR": Message.within("an abbreviation's meaning", "false positive rate"),
    "LR+": Message("positive likelihood ratio"),
    "LR-": Message("negative likelihood ratio"),
    "LR−": Message("negative likelihood ratio"),
    "NPV": Message("negative predictive value"),
    "PPV": Message.within("an abbreviation's meaning", "positive predictive value"),
    "ROC": Message("receiver operating characteristic"),
    "SE": Message("standard error"),
    "TN": Message("true negatives"),
    "TP": Message("true positives"),
    "TPR": Message.within("an abbreviation's meaning", "true positive rate"),
}


def abbreviations(texts: Iterable[str], lang: Lang) -> str:
    """The meaning of each abbreviation in the texts; empty if there is none.

    >>> abbreviations(["Score", "AUC (95% CI)"], "en")[-46:]
    'characteristic curve; CI, confidence interval.'
    """
    used = set(re.findall(r"(?<![A-Za-z])(?:LR[-+−]|[A-Z]+(?![A-Za-z]))", " ".join(texts)))
    entries = [
        say(lang, "{abbreviation}, {meaning}", abbreviation=short, meaning=meaning)
        for short, meaning in _MEANINGS.items()
        if short in used
    ]
    return say(lang, "; ").join(entries) + FULL_STOP(lang) if entries else ""


def numbered_tables(section: Section, first: int, lang: Lang) -> Iterator[NumberedTable]:
    """A section's tables, from this number. Its text goes under the table that it follows."""
    for number, (table, text) in enumerate(_with_text(section, lang), first):
        title = section.title or table.caption
        if table.caption not in ("", title):
            title = say(lang, "{title} — {caption}", title=title, caption=table.caption)
        labels = (cell for row in table.rows for cell in row[: table.labels])
        notes = [sentences(text, lang), abbreviations([*table.header, *labels], lang)]
        yield NumberedTable(say(lang, "Table {n}", n=number), title, table, [*filter(None, notes)])


def text_of(section: Section) -> list[str]:
    """The sentences of a section that has no table to put them under."""
    if any(isinstance(block, Table | Facts) for block in section.blocks):
        return []
    return [text for block in section.blocks for text in _texts(block)]


def _texts(block: object) -> Sequence[str]:
    if isinstance(block, Paragraph) and block.role in ("body", "aside"):
        return [block.text]
    return block.items if isinstance(block, Bullets) else []


def _with_text(section: Section, lang: Lang) -> list[tuple[Table, list[str]]]:
    """What comes before the first table goes with it too."""
    tables: list[tuple[Table, list[str]]] = []
    text: list[str] = []
    for block in section.blocks:
        if isinstance(block, Facts):
            block = Table([say(lang, "Measure"), say(lang, "Value")], block.items)
        if isinstance(block, Table):
            text = [] if tables else text
            tables.append((block, text))
        text += _texts(block)
    return tables
