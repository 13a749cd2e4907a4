"""Derivation and validation: setting some rows aside before anything is chosen, and saying so."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.errors import InputError
from rocwise.message import Lang, Message, Note, say
from rocwise.output.document import Block, Section
from rocwise.study.options import DESIGN, Option, only_with_designs
from rocwise.study.part import Part
from rocwise.study.parts.rows import side_by_side
from rocwise.study.parts.rows.naming import check_phrases
from rocwise.study.present.account import conditions
from rocwise.study.present.shared import DERIVATION_COHORT, VALIDATION_COHORT, class_name, size

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, Work
    from rocwise.tables import BinaryTable


COHORTS_SHARE_CLUSTERS = Note(
    "cohorts_share_clusters",
    "{n:,} of the values of {column} in the validation cohort are in the derivation cohort too, so "
    "the validation is not on new ones, and may flatter.",
)
_RESULT = Message(
    "The derivation cohort had {m:,} rows ({a:,} with {positive}) and the validation cohort {n:,} "
    "({b:,}); results are those of the derivation cohort unless stated otherwise."
)
# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_SPLIT = Message(
    "The rows with {conditions} formed the validation cohort (n = {n:,}) and the others the "
    "derivation cohort (n = {m:,})."
)
_SAY_FROZEN = Message(
    "Whatever was chosen or fitted used the derivation cohort alone, and was then applied "
    "unchanged to the validation cohort."
)
_SAY_SHARED = Message("The two cohorts shared {n:,} {n:value|values} of {column}.")


class Cohorts(Part):
    """It starts before any part has seen a row. `Validation` ends what it begins."""

    asked_by = ("validate",)
    spans_cohorts = True
    options = (
        Option("validate", DESIGN, "COL=VALUE",
               Message("these rows only judge what the others chose; also != < <= > >="),
               repeats=True, check=check_phrases,
               agrees=only_with_designs("combine", "base", "correction")),
    )  # fmt: skip

    def start(self, work: Work) -> None:
        from dataclasses import replace

        import numpy as np

        from rocwise import tables

        whole, cluster = work.table, work.plan.cluster
        work.found |= {"class_sizes": work.class_sizes()}
        work.account = dict(work.account)  # It is of both cohorts, so it is taken first.
        derivation, held_out = (
            tables.subset(whole, rows) for rows in (~whole.held_out, whole.held_out)
        )
        _check_classes(held_out, VALIDATION_COHORT)
        _check_classes(derivation, DERIVATION_COHORT)
        # A fixed cut-off must be clear of the limits in both cohorts, and the account counts both.
        work.table, work.held_out = replace(derivation, censored=whole.censored), held_out
        if cluster is not None:
            shared = np.isin(np.unique(held_out.clusters), derivation.clusters)
            if n := int(shared.sum()):
                work.notes.append(COHORTS_SHARE_CLUSTERS.of(n=n, column=cluster))

    def summary(self, analysis: Analysis, lang: Lang) -> list[Block]:
        return side_by_side.summary(analysis, lang)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        title = say(lang, "Derivation and validation")
        yield Section("accuracy", title, [*side_by_side.in_full(analysis, lang)])

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        m, n = (size(cohort[0].curve) for cohort in side_by_side.cohorts(analysis))
        yield _SAY_SPLIT(lang, conditions=conditions(analysis.plan, "validate", lang), m=m, n=n)
        for note in analysis.notes:
            if note.code == COHORTS_SHARE_CLUSTERS.code:
                yield _SAY_SHARED(lang, **note.values)
        yield _SAY_FROZEN(lang)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        first, second = (cohort[0].curve for cohort in side_by_side.cohorts(analysis))
        yield _RESULT(
            lang, m=size(first), a=first.n_positive, n=size(second),
            b=second.n_positive, positive=class_name(analysis.plan, analysis[0].positive),
        )  # fmt: skip


def _check_classes(table: BinaryTable, cohort: Message) -> None:
    from rocwise.tables.spelling import quoted

    if not len(table.is_positive):
        raise InputError(
            "None of the rows used is in the {cohort}. Give {@validate} a condition that some "
            "meet and some do not.",
            cohort=cohort,
        )
    if table.is_positive.all() or not table.is_positive.any():
        raise InputError(
            "The {cohort} holds only one class, {name}, in its {n:,} {n:row|rows}. Each cohort "
            "needs both: change {@validate}.",
            cohort=cohort, n=len(table.is_positive),
            name=quoted(table.positive if table.is_positive[0] else table.negative),
        )  # fmt: skip
