"""The classes, the directions, and an account of every row: for a study, a gate and a listing."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from rocwise.message import COMMA, OR, Lang, Message, listing, say
from rocwise.output import terms
from rocwise.output.document import Facts, Section
from rocwise.study.present.shapes import shape_facts
from rocwise.study.present.shared import class_name, some

if TYPE_CHECKING:
    from rocwise.engine.arrays import IntArray
    from rocwise.study.plan import Plan
    from rocwise.study.results import Account
    from rocwise.tables import Origin


_MOST_ROW_NUMBERS = 20
_MOST_LINES = 20
_MOST_COLUMNS = 20
_CLASS = Message("{truth} = {label} (n = {n:,})")
_POINTS = {
    "higher": Message("higher scores point to {target}"),
    "lower": Message("lower scores point to {target}"),
}
_POINTS_BOTH = Message("higher {higher}, and lower {lower}, point to {target}")
_CAUSES = {
    "missing": Message("{column} is missing in {n:,}"),
    "other_label": Message("{column} is another class in {n:,}"),
    "zero_weight": Message("{column} is zero in {n:,}"),
    "unmet": Message("{column} does not meet the condition in {n:,}"),
}
_CASES = (terms.ROWS, Message("{read:,} read, {used:,} used"), Message(", {n:,} left out"))
_RECORDS = (
    Message.within("of records", "Rows"),
    Message.within("of records", "{read:,} read, {used:,} used"),
    Message.within("of records", ", {n:,} left out"),
)
_BOTH = Message.within("conditions", "{first} and {second}")
_UNSCORED = Message("{column} is missing in {n:,} of the rows used")
_ROW_NUMBERS = Message(" ({n:row|rows} {rows})")
_MORE_CAUSES = Message("{n:,} more {n:cause|causes}; see --json")
_FOOTNOTE_ROWS = Message("text under the table{rows}")
_TITLE_ROWS = Message("text above the table{rows}")
_SUMMARY_ROWS = Message("summaries under the table{rows}")
_PASSED_OVER = {
    "identifier": Message("{names} ({n:an identifier|identifiers})"),
    "constant": Message("{names} (one value throughout)"),
    "not_numeric": Message("{names} (not numbers)"),
    "empty": Message("{names} (empty)"),
    "unnamed": Message("{n:column|columns} {names} (no name)"),
}
_WEIGHT_KINDS = {
    "frequency": Message("{column}, as counts of repeated rows"),
    "sampling": Message("{column}, as sampling weights"),
}
_HOLDING = Message("; {m:,} hold positives and {n:,} negatives")
_FORMATS = {
    "csv": "CSV",
    "parquet": "Parquet",
    "arrow": "Arrow",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "spss": "SPSS",
    "stata": "Stata",
    "sas": "SAS",
}
Fact = tuple[str, str]


def class_facts(
    account: Account, labels: Sequence[str], counts: Sequence[int], lang: Lang
) -> list[Fact]:
    """Which class is positive, and which way the scores point to it."""
    facts = [
        (term(lang), _CLASS(lang, truth=account.plan.truth, label=label, n=n))
        for term, label, n in zip(
            (terms.POSITIVE, terms.NEGATIVE), in_full(account, labels, lang), counts, strict=True
        )
    ]
    return [*facts, direction_fact(account, class_name(account.plan, labels[0]), lang)]


def in_full(account: Account, names: Sequence[str], lang: Lang) -> list[str]:
    """The two classes, with the labels that each is made of."""
    both = zip(names, account.rows.labels, strict=True)
    return [_either(labels, lang) if len(labels) > 1 else name for name, labels in both]


def _either(labels: Sequence[str], lang: Lang) -> str:
    shown = list(labels[:_MOST_COLUMNS])
    if len(labels) > len(shown):
        shown.append(say(lang, "{n:,} more", n=len(labels) - len(shown)))
    return OR(lang, most=COMMA(lang).join(shown[:-1]), last=shown[-1]) if shown[1:] else shown[0]


def conditions(plan: Plan, option: str, lang: Lang) -> str:
    """Those of `where` or `validate` as running text: "age ≥ 18 and site = A or B"."""
    said = []
    for each in map(plan.shown().condition, plan.conditions(option)):
        values = _either([value or say(lang, "(empty)") for value in each.values], lang)
        said.append(f"{each.column} {each.printed_sign} {values}")
    return functools.reduce(lambda a, b: _BOTH(lang, first=a, second=b), said)


def conditions_record(plan: Plan, option: str) -> list[dict[str, Any]]:
    return [plan.shown().condition(each)._asdict() for each in plan.conditions(option)]


def data_section(account: Account, classes: list[Fact], more: list[Fact], lang: Lang) -> Section:
    facts = [
        *classes,
        *shape_facts(account, lang),
        *_rows(account, lang),
        *_passed_over(account, lang),
        *more,
    ]
    facts += _design(account, lang)
    if account.origin.format != "frame":
        facts.append((say(lang, "Read as"), how_read(account.origin, lang)))
    return Section("data", say(lang, "Data"), [Facts(facts)])


def by_direction(account: Account) -> dict[str, list[str]]:
    """The scores that point each way; a direction that none has is left out."""
    found: dict[str, list[str]] = {}
    for score in account.plan.scores:
        found.setdefault(account.plan.direction(score), []).append(score)
    return found


def direction_fact(account: Account, target: str, lang: Lang) -> Fact:
    found = by_direction(account)
    names = {direction: some(scores, lang) for direction, scores in found.items()}
    phrase = _POINTS_BOTH if len(found) == 2 else _POINTS[next(iter(found))]
    return say(lang, "Direction"), phrase(lang, target=target, **names)


def is_one_case(plan: Plan) -> bool:
    """Whether a row is one patient, whom Japanese counts with another word than a record."""
    return plan.row_unit == "patient"


def _rows(account: Account, lang: Lang) -> Iterator[Fact]:
    rows = account.rows
    heading, counted, left_out = _CASES if is_one_case(account.plan) else _RECORDS
    text = counted(lang, read=rows.read, used=rows.used)
    if rows.read > rows.used:
        text += left_out(lang, n=rows.read - rows.used)
    if rows.unscored:
        text += say(lang, "; each score on those that have it")
    elif len(account.plan.scores) > 1:
        text += say(lang, "; the same rows for every score")
    yield heading(lang), text
    if account.plan.where:
        yield say(lang, "Only where"), conditions(account.plan, "where", lang)
    causes = [
        _CAUSES[reason](lang, column=column, n=n)
        + row_numbers(() if numbers is None else numbers, lang)
        for reason, column, n, numbers in account.left_out()
    ]
    yield from facts_under(say(lang, "Left out"), causes, lang)
    lacking = [
        _UNSCORED(lang, column=each.column, n=len(each.rows)) + row_numbers(each.rows, lang)
        for each in rows.unscored
    ]
    yield from facts_under(say(lang, "No score"), lacking, lang)
    if account.origin.missing_codes:
        yield say(lang, "Missing codes"), listing(list(account.origin.missing_codes), lang)


def _passed_over(account: Account, lang: Lang) -> Iterator[Fact]:
    """The rows that are not data, and the columns that were not taken for scores."""
    origin = account.origin
    notes = [row for row in account.rows.footnotes if row not in origin.summary_rows]
    for phrase, rows in (
        (_TITLE_ROWS, origin.title_rows),
        (_FOOTNOTE_ROWS, notes),
        (_SUMMARY_ROWS, origin.summary_rows),
    ):
        if rows:
            yield say(lang, "Not data"), phrase(lang, rows=row_numbers(rows, lang))
    for reason, phrase in _PASSED_OVER.items():
        if names := [each["column"] for each in origin.passed_over if each["reason"] == reason]:
            shown = names[:_MOST_COLUMNS]
            if len(names) > len(shown):
                shown.append(say(lang, "{n:,} more (see --json)", n=len(names) - len(shown)))
            yield say(lang, "Not scored"), phrase(lang, names=listing(shown, lang), n=len(names))


def facts_under(label: str, lines: list[str], lang: Lang) -> list[Fact]:
    if len(lines) > _MOST_LINES:
        lines = [*lines[:_MOST_LINES], _MORE_CAUSES(lang, n=len(lines) - _MOST_LINES)]
    return [(label, line) for line in lines]


def row_numbers(rows: Sequence[int] | IntArray, lang: Lang) -> str:
    shown = [*map(str, rows[:_MOST_ROW_NUMBERS]), *["…"] * (len(rows) > _MOST_ROW_NUMBERS)]
    return _ROW_NUMBERS(lang, n=len(rows), rows=", ".join(shown)) if len(rows) else ""


def _design(account: Account, lang: Lang) -> Iterator[Fact]:
    plan, clusters = account.plan, account.clusters
    if plan.weight_kind is not None:
        yield say(lang, "Weights"), _WEIGHT_KINDS[plan.weight_kind](lang, column=plan.weight)
    if clusters is not None:
        text = say(lang, "{n:,} by {column}", n=clusters.total, column=plan.cluster)
        if clusters.with_positives is not None:
            text += _HOLDING(lang, m=clusters.with_positives, n=clusters.with_negatives)
        yield say(lang, "Clusters"), text


def how_read(origin: Origin, lang: Lang) -> str:
    """The format, and whatever was decided while reading it."""
    from rocwise.tables.results import FORMATS_OF_ROWS

    parts = [_FORMATS.get(origin.format, origin.format)]
    if origin.encoding is not None:
        parts.append(origin.encoding)
    if origin.sheet is not None:
        parts.append(say(lang, "sheet {sheet}", sheet=origin.sheet))
    if origin.header_row is None and origin.format in FORMATS_OF_ROWS:
        parts.append(say(lang, "no header"))
    if origin.header_row not in (None, 1):
        parts.append(say(lang, "header in row {row}", row=origin.header_row))
    return COMMA(lang).join(parts)
