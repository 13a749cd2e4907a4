"""A table's columns as a regression takes them, and what must be said of their coding."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from rocwise.errors import InputError
from rocwise.message import Lang, Message, Note
from rocwise.study.present.shared import some

if TYPE_CHECKING:
    from rocwise.study.plan import Plan
    from rocwise.tables import Table

# A regression here takes independent, unweighted rows in memory.
NOT_WITH = ("weight", "cluster", "engine", "partial_fpr", "partial_tpr")

# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_LIMITS = Note("at_limit", "In the regression, {column} {text} was taken as {limit}.")
_SAY_GRADES = Note("as_places", "In the regression, {column} was coded as {codes}.")
_SAY_REFERENCES = Message("Categories were entered as indicators, against {references}.")
_OWN_INTERVAL = Note(
    "own_interval",
    "{@interval:{method}} was used for each score's plain AUC. A corrected or adjusted AUC has "
    "only its logit-Wilson interval, which allows for the fitting.",
)


def own_interval(plan: Plan) -> list[Note]:
    """A note, if another interval was asked for."""
    return (
        [] if plan.interval in (None, "logit-wilson") else [_OWN_INTERVAL.of(method=plan.interval)]
    )


def columns_of(table: Table, names: Iterable[str], *, as_terms: bool = True) -> dict[str, Any]:
    """Numbers as they are, and labels in the table's order, whose first is the reference.

    A score that is a categorical of numbers is such labels too, where it is a term of the model.
    """
    import numpy as np
    import polars as pl

    from rocwise.tables import Key
    from rocwise.tables.spelling import quoted

    columns: dict[str, Any] = {}
    for name in names:
        column = table.scores[name] if name in table.scores else table.covariates[name]
        if as_terms and name in table.categorical:
            levels, codes = np.unique(table.scores[name], return_inverse=True)
            column = Key(codes=codes, names=tuple(map(str, levels.tolist())))
        if isinstance(column, Key):
            labels = [*map(str, column.names)]
            columns[name] = pl.Series(labels, dtype=pl.Enum(labels)).gather(column.codes)
        elif column.dtype.kind == "M":
            raise InputError(
                "{column} holds dates, which a regression cannot take. Use a number, such as the "
                "year or an age.",
                column=quoted(name),
            )
        elif column.dtype.kind == "f" and (endless := np.count_nonzero(np.isinf(column))):
            raise InputError(
                "{column} is infinite in {n:,} {n:row|rows}, which no regression can take. Correct "
                "those, or leave them out with {@where:=}.",
                column=quoted(name), n=int(endless),
            )  # fmt: skip
        else:
            columns[name] = column
    return columns


def codings(table: Table, names: Iterable[str]) -> Iterator[Note]:
    """The numbers that stand in a regression for cells such as `<0.05`, and for grades."""
    from rocwise.output.formats import threshold

    for name in names:
        for each in table.censored.get(name, ()):
            yield _SAY_LIMITS.of(column=name, text=each.text, limit=str(threshold(each.limit)))
        if grades := table.grades.get(name):
            codes = ", ".join(f"{grade} = {place}" for place, grade in enumerate(grades))
            yield _SAY_GRADES.of(column=name, codes=codes)


def references(levels: Any, lang: Lang) -> list[str]:
    """A sentence on the columns of labels, if there are any."""
    firsts = [f"{name} = {own[0]}" for name, own in levels.items() if own]
    return [_SAY_REFERENCES(lang, references=some(firsts, lang))] if firsts else []
