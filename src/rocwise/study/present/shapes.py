"""What was made of a table that is not one row a case, for the account of rows."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rocwise.message import Lang, Message, listing, say
from rocwise.output.cells import clipped

if TYPE_CHECKING:
    from rocwise.study.results import Account
    from rocwise.tables.results import Shape


_MOST_IDENTIFIERS, _LONGEST_IDENTIFIER = 10, 40
_SHAPES = {
    "columns": Message("a column for each class, each cell counting as a row: {parts}"),
    "files": Message("a file for each class: {parts}"),
    "counts": Message("counts by rating, each standing for that many rows: {parts}"),
    "long": Message("{rows:,} rows, stacked by {long}, made one row for each {id}"),
}
_PART = Message("{name} ({n:,})")
_NOT_CHOSEN = Message("{n:,} of the stacked rows {n:was|were} not chosen")
_UNMATCHED = Message("{id} {identifiers} {n:has|have} no entry for some {long}")
_UNUSED = Message("not used: {names}")
_LEFT_OUT = Message("left out of {name}{rows}")
_NOT_DATA = Message("text above or under the table in {name}{rows}")


def shape_facts(account: Account, lang: Lang) -> Iterator[tuple[str, str]]:
    if (shape := account.origin.shape) is not None:
        return ((say(lang, "Layout"), line) for line in _lines(shape, account, lang))
    return iter(())


def _lines(shape: Shape, account: Account, lang: Lang) -> Iterator[str]:
    from rocwise.study.present.account import row_numbers

    names = {"long": account.plan.long, "id": "/".join(account.plan.id)}
    shown = partial(account.plan.shown().label, column=account.plan.truth)
    parts = [part | {"name": shown(part["name"])} for part in shape["parts"]]
    sizes = listing((_PART(lang, name=part["name"], n=part["read"]) for part in parts), lang)
    yield _SHAPES[shape["kind"]](lang, rows=shape["rows"], parts=sizes, **names)
    if count := shape.get("not_chosen"):
        yield _NOT_CHOSEN(lang, n=count)
    if count := shape.get("n_unmatched"):
        yield _UNMATCHED(lang, n=count, identifiers=identifiers(shape), **names)
    if unused := shape.get("unused"):
        yield _UNUSED(lang, names=listing(unused, lang))
    for part in parts:
        for phrase, rows in ((_LEFT_OUT, part.get("left_out")), (_NOT_DATA, part.get("not_data"))):
            if rows:
                yield phrase(lang, name=part["name"], rows=row_numbers(rows, lang))


def identifiers(shape: Shape) -> str:
    """The first of the unmatched ones."""
    named = [clipped(each, _LONGEST_IDENTIFIER) for each in shape["unmatched"][:_MOST_IDENTIFIERS]]
    return ", ".join([*named, "…"] if shape["n_unmatched"] > len(named) else named)
