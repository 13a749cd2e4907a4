"""Ordered classes with one score: the classes from each one up, against those below it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import rocwise as rw
from rocwise.errors import InputError
from rocwise.message import Lang, Message
from rocwise.output import formats
from rocwise.study.options import COLUMNS, Option, refuse_other_designs
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.rows.naming import check_phrases

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, Plan, ScoreResult, Work
    from rocwise.tables import MulticlassTable


MOST_CLASSES = 50

_HEADLINE = Message(
    "{score} has an AUC of {low} to {high} over the {n:,} ways to split {truth} ({classes}). Each "
    "line sets the classes that it names against those below them:"
)
_CURVES = Message("ROC curves of {score} at each split of {truth} ({classes})")
# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_SPLITS = Message(
    "The classes of {truth} were ordered ({classes}), and at each split the higher classes were "
    "taken as positive and the lower as negative. The splits share their rows, and were not "
    "compared."
)


def is_split(plan: Plan) -> bool:
    """Whether the truth is ordered, and no option says which of its classes to set apart."""
    return len(plan.order_of(plan.truth)) > 2 and not plan.given.keys() & {
        "positive",
        "negative",
        "multiclass",
    }


def _check_plan(_: str, plan: Plan) -> None:
    if not is_split(plan):
        return
    if len(plan.scores) > 1:
        raise InputError(
            "With ordered classes, each split is analysed for one score, and there are {n:,}. Name "
            "one; or to compare them at one split, name its higher classes with {@positive:=} and "
            "add {@negative_rest:True}.",
            n=len(plan.scores),
        )
    refuse_other_designs(Message("the splits of an ordered {@truth}"), plan)


class Splits(Part):
    asked_by = ("order",)
    options = (
        Option("order", COLUMNS, "COL=A,B,C",
               Message("a score's grades, or the truth's classes, from the lowest"),
               repeats=True, check=check_phrases, agrees=_check_plan, role="rows"),
    )  # fmt: skip
    lowest: dict[str, str] | None = None
    """The lowest positive class of each result, if there are several splits."""

    def start(self, work: Work) -> None:
        from dataclasses import replace

        from rocwise import tables
        from rocwise.tables.spelling import Shown, typed

        if not is_split(plan := work.plan):
            return
        (score,) = plan.scores
        table = work.table = work.read(tables.read_multiclass)
        classes = table.classes
        _check_count(classes.names)
        work.found["class_sizes"] = work.sizes(classes.codes, classes.names)
        work.curves, self.lowest = [], {}
        for at in range(1, len(classes.names)):
            positive, negative = _span(classes.names[at:]), _span(classes.names[:at])
            curve = rw.roc(
                classes.codes >= at,
                table.scores[score],
                direction=plan.direction(score),
                **work.design,
            )
            work.curves.append((curve, positive, negative))
            self.lowest[Shown(f"{score} ({positive})", typed(score))] = classes.names[at]
        # From here on each split is a score of its own, while the account keeps the plan as given.
        work.found["plan"] = plan
        work.plan = replace(plan, given=plan.given | {"scores": tuple(self.lowest)})
        work.table = replace(table, **_for_each(table, score, list(self.lowest)))

    def headline(self, analysis: Analysis, lang: Lang) -> str:
        if len(self.lowest or ()) < 2:
            return ""
        aucs = sorted(score.auc.value for score in analysis.scores)
        low, high = formats.decimal(aucs[0]), formats.decimal(aucs[-1])
        return _HEADLINE(lang, score=analysis.plan.scores[0], low=low, high=high, **_of(analysis))

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        if len(self.lowest or ()) > 1:
            yield _SAY_SPLITS(lang, **_of(analysis))

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        if not self.lowest:
            return exhibits
        title = _CURVES(lang, score=analysis.plan.scores[0], **_of(analysis))
        return [each._replace(title=title) if each.kind == "roc" else each for each in exhibits]

    def record(self, analysis: Analysis) -> Record:
        return {"positive": None, "negative": None} if self.lowest else {}

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        if not self.lowest:
            return {}
        split = {"score": analysis.plan.scores[0], "from": self.lowest[score.name]}
        return {"split": split, "negative": score.negative}


def _of(analysis: Analysis) -> Record:
    classes = " < ".join(analysis.class_sizes)
    return {"truth": analysis.plan.truth, "n": len(analysis.scores), "classes": classes}


def _for_each(table: MulticlassTable, score: str, names: list[str]) -> Record:
    fields = ("scores", "censored", "grades")
    return {field: dict.fromkeys(names, getattr(table, field)[score]) for field in fields}


def _span(names: Sequence[str]) -> str:
    """Neighbouring classes as one.

    >>> _span(["F3", "F4"]), _span(["F2", "F3", "F4"])
    ('F3/F4', 'F2–F4')
    """
    return "/".join(names) if len(names) < 3 else f"{names[0]}–{names[-1]}"


def _check_count(names: Sequence[str]) -> None:
    if len(names) > MOST_CLASSES:
        raise InputError(
            "There are {n:,} ordered classes, and the limit is {most:,}. Merge some.",
            n=len(names),
            most=MOST_CLASSES,
        )
