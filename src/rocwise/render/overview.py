"""A table's columns, and a command to try on them."""

import shlex
from dataclasses import asdict
from typing import Any

from rocwise.render import formats
from rocwise.render.cells import clipped
from rocwise.render.command import option_words
from rocwise.render.document import Block, Document, Paragraph, Section, Table
from rocwise.render.sections.data import how_read
from rocwise.render.strict_json import versioned
from rocwise.render.wording import FULL_STOP, Lang, Phrase, listing, sentences
from rocwise.tables import ColumnProfile, Profile

_MOST_COLUMNS = 100
_MOST_SCORES = 3
_LONGEST_TEXT, _LONGEST_NUMBER = 20, 11
_TRUTH_WORDS = ("truth", "label", "outcome", "target", "diagnos", "class", "転帰", "診断", "正解")

_TITLE = Phrase("Columns of {name}", "{name} の列")
_ALL_ROWS = Phrase("{n:,} {n:row|rows}.", "{n:,} 行。")
_FIRST_ROWS = Phrase("From the first {n:,} rows.", "先頭の {n:,} 行から集計。")
_SHEETS = Phrase("Sheets: {names} (choose with --sheet).", "シート：{names}（--sheet で選択）。")
_MORE = Phrase("{n:,} more {n:column is|columns are} not listed.", "ほかに {n:,} 列あります。")
_HEADER = (
    Phrase("Column", "列"),
    Phrase("Holds", "種類"),
    Phrase("Commonest values", "多い値"),
    Phrase("Distinct", "値の数"),
    Phrase("Missing", "欠測"),
)
_KINDS = {
    "number": Phrase("numbers", "数値"),
    "text": Phrase("text", "文字"),
    "empty": Phrase("nothing", "空"),
    "other": Phrase("other", "その他"),
}
_NEXT = Phrase("Next", "次の手順")
_TRY = Phrase(
    "Name the column of true classes and the scores to judge. For example:",
    "正解（実際のクラス）の列と、評価するスコアの列を指定します。例：",
)
_GUESSED = Phrase(
    "{label} is offered only because it is the rarer label. Check that it is the class to detect.",
    "{label} は少ないほうの値として仮に選んだものです。検出したいクラスか確認してください。",
)


def overview(profile: Profile, source: list[str], lang: Lang) -> Document:
    """What a user needs to write a first command. `source` is the words that name the table."""
    extent = (_ALL_ROWS if profile.is_complete else _FIRST_ROWS)(lang, n=profile.rows)
    about = [how_read(profile.origin, lang) + FULL_STOP(lang), extent]
    if len(profile.sheets) > 1:
        about.append(_SHEETS(lang, names=listing(list(profile.sheets), lang)))
    rows = [_row(column, lang) for column in profile.columns[:_MOST_COLUMNS]]
    blocks: list[Block] = [
        Paragraph(sentences(about, lang)),
        Table([title(lang) for title in _HEADER], rows, labels=3),
    ]
    if hidden := len(profile.columns) + profile.undescribed - len(rows):
        blocks.append(Paragraph(_MORE(lang, n=hidden), "aside"))
    sections = [Section("columns", "", blocks), _advice(profile, source, lang)]
    return Document(_TITLE(lang, name=profile.origin.name), sections)


def overview_record(profile: Profile, source: list[str]) -> dict[str, Any]:
    """The same for programs."""
    return versioned(asdict(profile) | {"command": shlex.join(_suggestion(profile, source))})


def _row(column: ColumnProfile, lang: Lang) -> list[str]:
    most = _LONGEST_NUMBER if column.kind == "number" else _LONGEST_TEXT
    if column.distinct <= len(column.common):
        values = [f"{clipped(value, most)} ({count:,})" for value, count in column.common]
    else:
        values = [*(clipped(value, most) for value, _ in column.common[:3]), "…"]
    counts = map(formats.count, (column.distinct, column.missing))
    return [column.name, _KINDS[column.kind](lang), ", ".join(values), *counts]


def _advice(profile: Profile, source: list[str], lang: Lang) -> Section:
    truth = _likely_truth(profile)
    words = _suggestion(profile, source)
    blocks: list[Block] = [Paragraph(_TRY(lang)), Paragraph(shlex.join(words), "code")]
    if truth is not None and truth.positive is None:
        blocks.append(Paragraph(_GUESSED(lang, label=truth.common[1][0])))
    return Section("next", _NEXT(lang), blocks)


def _suggestion(profile: Profile, source: list[str]) -> list[str]:
    """The words of a command that is likely to work on this table."""
    truth = _likely_truth(profile)
    numeric = [
        column
        for column in profile.columns
        if column.kind == "number" and column is not truth and not column.is_identifier
    ]
    scores = sorted(numeric, key=lambda column: column.distinct <= 2)[:_MOST_SCORES]
    words = ["rocwise", *source, *option_words("truth", "COLUMN" if truth is None else truth.name)]
    if truth is not None and truth.positive is None:
        words += option_words("positive", truth.common[1][0])
        if truth.distinct > 2:
            words += option_words("negative", truth.common[0][0])
    return words + option_words("scores", tuple(column.name for column in scores) or "COLUMN")


def _likely_truth(profile: Profile) -> ColumnProfile | None:
    """First by its name, then by a plain pair of labels, then the last column of two values."""
    candidates = (
        column
        for column in reversed(profile.columns)
        if column.distinct == 2
        or (2 < column.distinct <= len(column.common) and _says_truth(column))
    )
    return max(
        candidates,
        key=lambda column: (_says_truth(column), column.distinct == 2, column.positive is not None),
        default=None,
    )


def _says_truth(column: ColumnProfile) -> bool:
    name = column.name.lower()
    return name in ("y", "y_true") or any(word in name for word in _TRUTH_WORDS)
