"""A table that is not one row a case: the options that say so, and what was made of it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from rocwise.checks import refusal
from rocwise.message import Lang, Message, Note, listing
from rocwise.study.options import SHAPES, Option, column_names
from rocwise.study.part import Part
from rocwise.study.present.shapes import identifiers

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, Work


# Each shape's two options, and what the command need not then be given.
KINDS = {
    "columns": (("positive_scores", "negative_scores"), ("truth", "scores")),
    "files": (("positive_file", "negative_file"), ("source", "truth", "scores")),
    "counts": (("positive_counts", "negative_counts"), ("truth", "scores")),
    "long": (("long", "id"), ("scores",)),
}

UNMATCHED = Note(
    "unmatched_identifiers",
    "{n:,} {n:value|values} of {id} {n:has|have} no entry for some {long}, so that score counts as "
    "missing: {identifiers}. Check that each is spelt the same way throughout.",
)
# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_PAIRED = Message("The scores of each {long} were paired by {id}.")
_SAY_COUNTS = Message(
    "The data were a table of counts, in which each count stood for that many observations."
)


def supplied(given: Iterable[str]) -> set[str]:
    """The arguments that these options make needless."""
    return {name for pair, names in KINDS.values() if {*pair} & {*given} for name in names}


def _paths(option: str, paths: Any) -> None:
    from rocwise.tables.formats.opening import Piped

    for path in paths:
        if not isinstance(path, str | os.PathLike | Piped):
            raise refusal(option, type(path), Message("Give the path of a file."))


def _of_class(name: str, other: str, takes: str, text: Message) -> Option:
    check = _paths if takes == "FILE" else column_names
    return Option(name, SHAPES, takes, text, repeats=True, check=check, needs=other, role="shape")


class Shapes(Part):
    asked_by = tuple(pair[0] for pair, _ in KINDS.values())
    options = (
        _of_class("positive_scores", "negative_scores", "COL",
                  Message("a column for each class: the positives' scores")),
        _of_class("negative_scores", "positive_scores", "COL", Message("and the negatives'")),
        _of_class("positive_file", "negative_file", "FILE",
                  Message("a file for each class: the positives'")),
        _of_class("negative_file", "positive_file", "FILE", Message("and the negatives'")),
        _of_class("positive_counts", "negative_counts", "COL",
                  Message("counts by rating: the column, or the row, of the positives")),
        _of_class("negative_counts", "positive_counts", "COL", Message("and the negatives'")),
        Option("long", SHAPES, "COL",
               Message("stacked scores: the column that names each row's model or test"),
               check=column_names, needs="id", role="shape"),
        Option("id", SHAPES, "COL",
               Message("the column that pairs those rows; repeat if it takes several"),
               repeats=True, check=column_names, needs="long", role="shape"),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        shape, plan = work.source.shape, work.plan
        if count := shape.get("n_unmatched"):
            named = identifiers(shape)
            work.notes.append(
                UNMATCHED.of(n=count, id="/".join(plan.id), long=plan.long, identifiers=named)
            )

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan = analysis.plan
        if plan.long is not None:
            yield _SAY_PAIRED(lang, long=plan.long, id=listing(plan.id, lang))
        if plan.positive_counts:
            yield _SAY_COUNTS(lang)
