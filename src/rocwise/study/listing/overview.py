"""A table's columns, and a command to try on them."""

from dataclasses import asdict
from typing import Any

from rocwise.message import FULL_STOP, Lang, Message, for_shell, listing, say, sentences
from rocwise.output import formats
from rocwise.output.cells import clipped
from rocwise.output.document import Block, Document, Paragraph, Section, Table
from rocwise.output.strict_json import versioned
from rocwise.study.listing.advice import Suggestion
from rocwise.study.listing.suggestion import suggestion
from rocwise.study.present.account import how_read, row_numbers
from rocwise.study.present.command import option_words
from rocwise.tables.results import ColumnProfile, Profile
from rocwise.tables.survey import Glance

_MOST_COLUMNS = 100
_LONGEST_TEXT, _LONGEST_NUMBER = 20, 11
_ALL_ROWS = Message("{n:,} {n:row|rows}.")
_FIRST_ROWS = Message("From the first {n:,} rows.")
_NOT_DATA = Message("Titles, notes and summaries are not counted{rows}.")
_SHEETS = Message("Sheets: {names} (choose with --sheet).")
_MORE = Message("{n:,} more {n:column is|columns are} not listed.")
_HEADER = (
    Message("Column"),
    Message("Holds"),
    Message("Commonest values"),
    Message("Distinct"),
    Message("Missing"),
)
_KINDS = {
    "number": Message("numbers"),
    "text": Message("text"),
    "empty": Message("nothing"),
    "other": Message("other"),
}
_NEXT = Message.within("heading", "Next")
_LACKS_HEADER = Message(
    "The first row looks like data, so the columns are numbered. If it is the header, give "
    "--header-row with its number."
)
_DOUBTFUL_ENCODING = Message("The encoding is a guess: if any text looks wrong, give --encoding.")


def overview(found: Glance, source: list[str], lang: Lang) -> Document:
    """What a user needs to write a first command. `source` is the words that name the table."""
    profile = found.profile
    extent = (_ALL_ROWS if profile.is_complete else _FIRST_ROWS)(lang, n=profile.rows)
    about = [how_read(profile.origin, lang) + FULL_STOP(lang), extent]
    if passed_over := profile.origin.title_rows + profile.footnotes:
        about.append(_NOT_DATA(lang, rows=row_numbers(passed_over, lang)))
    if profile.lacks_header:
        about.append(_LACKS_HEADER(lang))
    if profile.origin.is_encoding_doubtful:
        about.append(_DOUBTFUL_ENCODING(lang))
    if len(profile.sheets) > 1:
        about.append(_SHEETS(lang, names=listing(list(profile.sheets), lang)))
    rows = [_row(column, lang) for column in profile.columns[:_MOST_COLUMNS]]
    blocks: list[Block] = [
        Paragraph(sentences(about, lang)),
        Table([title(lang) for title in _HEADER], rows, labels=3),
    ]
    if hidden := len(profile.columns) + profile.undescribed - len(rows):
        blocks.append(Paragraph(_MORE(lang, n=hidden), "aside"))
    sections = [Section("columns", "", blocks), _advice(found, source, lang)]
    return Document(say(lang, "Columns of {name}", name=profile.origin.name), sections)


def overview_record(found: Glance, source: list[str]) -> dict[str, Any]:
    """The same for programs."""
    advice = suggestion(found)
    command = _command(found.profile, advice, source)
    return versioned(
        asdict(found.profile) | {"command": command, "truth_candidates": advice.candidates}
    )


def _row(column: ColumnProfile, lang: Lang) -> list[str]:
    most = _LONGEST_NUMBER if column.kind == "number" else _LONGEST_TEXT
    if column.distinct <= len(column.common):
        values = [f"{clipped(value, most)} ({count:,})" for value, count in column.common]
    else:
        values = [*(clipped(value, most) for value, _ in column.common[:3]), "…"]
    counts = map(formats.count, (column.distinct, column.missing))
    return [column.name, _KINDS[column.kind](lang), ", ".join(values), *counts]


def _advice(found: Glance, source: list[str], lang: Lang) -> Section:
    advice = suggestion(found)
    command = Paragraph(_command(found.profile, advice, source), "code")
    blocks: list[Block] = [Paragraph(advice.lead(lang)), command]
    if advice.remarks:
        blocks.append(Paragraph(sentences((remark(lang) for remark in advice.remarks), lang)))
    return Section("next", _NEXT(lang), blocks)


def _command(profile: Profile, found: Suggestion, source: list[str]) -> str:
    options = {"no_header": profile.lacks_header or None} | found.options
    if "positive_file" in options:
        return for_shell(["rocwise", *option_words(**found.options), *source[1:]])
    words = [
        ["--multiclass"] if name == "multiclass" else option_words(**{name: value})
        for name, value in options.items()
    ]
    return for_shell(["rocwise", *source, *(word for each in words for word in each)])
