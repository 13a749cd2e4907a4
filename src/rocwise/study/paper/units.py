"""What a paper calls the things that were studied, which elsewhere are rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rocwise.checks import check_choice
from rocwise.message import Lang, Message, Naming

if TYPE_CHECKING:
    from rocwise.study.results import Analysis

# Each takes "a" and a plain "s", as "row" does.
UNITS = {
    "patient": Message.within("in place of row", "patient"),
    "participant": Message.within("in place of row", "participant"),
    "sample": Message.within("in place of row", "sample"),
    "lesion": Message.within("in place of row", "lesion"),
    "reading": Message.within("in place of row", "reading"),
    "record": Message.within("in place of row", "record"),
}


def paper_language(analysis: Analysis, lang: Lang, unit: str | None = None) -> Lang:
    """The language with rows as `unit`s: by default patients, unless a row is not one patient."""
    if Naming(lang).noun:
        return lang
    unit = analysis.plan.row_unit if unit is None else unit
    check_choice("unit", unit, tuple(UNITS))
    return Naming(lang, UNITS[unit](lang))
