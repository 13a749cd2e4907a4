"""A study of rows that need not fit in memory: Parquet files, or a frame on a cluster."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rocwise.checks import needs
from rocwise.errors import InputError
from rocwise.message import Argument, Listed, Message, Note
from rocwise.study.options import READING, Option
from rocwise.study.part import Part
from rocwise.study.parts import comparisons
from rocwise.study.parts.cutoffs import beyond_scores

if TYPE_CHECKING:
    from rocwise.distributed.exchange import Found
    from rocwise.distributed.reading.table import ClusterTable
    from rocwise.stats.cutoffs.point import OperatingPoint
    from rocwise.study.part import Plan, Work


# What a gate takes too, and what only a study does.
_ABLE = (
    "truth", "scores", "positive", "negative", "lower", "weight", "weight_kind", "interval",
    "confidence_level", "cutoff", "fpr", "by", "engine", "scheduler", "lang",
)  # fmt: skip
_IN_A_STUDY = ("sensitivity", "tpr", "recall", "specificity", "prevalence", "reference")
DASK_ONLY = Note(
    "dask_only",
    "The Dask engine does not correct cut-offs for optimism, compare scores at their cut-offs, or "
    "number the rows left out.",
)


def beyond_dask(*options: Argument | Message) -> InputError:
    return InputError(
        "{@engine:dask} cannot do {options}: it gives AUCs and compares them, by group too, with "
        "one cut-off for each score: Youden's, a fixed one, or that of a target sensitivity or "
        "FPR. Leave that out, or run with {@engine:memory}.",
        options=Listed(options),
    )


def refuse_others(plan: Plan, able: Sequence[str], more: Iterable[Argument | Message]) -> None:
    """Refuse the options that are beyond the usual ones and `able`, and any `more`."""
    refused = [*(Argument(name) for name in plan.given if name not in (*_ABLE, *able)), *more]
    several = Message("{option} for several labels")
    for name in ("positive", "negative"):
        if len(getattr(plan, name)) > 1:
            refused.append(several.of(option=Argument(name)))
    if refused:
        raise beyond_dask(*refused)


def _check_plan(option: str, plan: Plan) -> None:
    from rocwise.study.parts.cutoffs.choice import Request, every_request

    if plan.engine != "dask":
        raise needs(option, Message("{@engine:dask}"))
    more: list[Argument | Message] = []
    if plan.bootstrap is not None:
        more.append(Message("{@interval:{method}}", method=plan.interval))
    youden = Request("best", {"criterion": "youden"})
    for first, *others in every_request(plan) if plan.cutoff else ():
        if others or not (first.verb == "at" or first == youden):
            more.append(Message("this {@cutoff}"))
            break
    refuse_others(plan, _IN_A_STUDY, more)


class OnDask(Part):
    asked_by = ("engine",)
    options = (
        Option("engine", READING, "NAME",
               Message("memory (default), or dask for Parquet beyond memory"),
               default="memory", choices=("memory", "dask"), agrees=_check_plan),
        Option("scheduler", READING, "ADDRESS", Message("a Dask cluster (default: a local one)"),
               agrees=_check_plan),
    )  # fmt: skip

    def start(self, work: Work) -> None:
        work.has_rows = False

    def run(self, work: Work) -> None:
        from rocwise.distributed.passes import WHOLE
        from rocwise.distributed.results.points import find_points
        from rocwise.study.on_cluster import choosers, opened
        from rocwise.study.parts.groups.on_cluster import ClusterGroups

        plan, most = work.plan, comparisons.MOST_COMPARED
        if len(plan.scores) > most:
            work.notes.append(comparisons.TOO_MANY_TO_COMPARE.of(most=most))
        with opened(work, plan.scores) as (table, outline):
            paired = [WHOLE] if 1 < len(plan.scores) <= most else []
            points, found = find_points(table.rows, choosers(plan), [WHOLE, *table.groups], paired)
            groups = ClusterGroups(outline, table, found, points) if plan.by else None
        _add_scores(work, table, found[WHOLE], points)
        if paired:
            _compare(work, table, found[WHOLE])
        if groups is not None:
            work.notes += groups.notes
            work.update(groups.fields)
        work.notes.append(DASK_ONLY)


def _add_scores(
    work: Work, table: ClusterTable, found: Found, points: Sequence[OperatingPoint]
) -> None:
    from rocwise.stats.curve import RocCurve
    from rocwise.stats.notes import summary_notes

    plan, labels = work.plan, table.outline
    for name, tally, point in zip(plan.scores, found.tallies, points, strict=True):
        curve = RocCurve(tally)
        notes = summary_notes(tally.auc, *tally.class_sizes, tally.n_scores, tally.direction)
        work.add(
            name, curve, labels.positive, negative=labels.negative, cutoff=point, is_thinned=True,
            auc=curve.auc_ci(plan.confidence_level, method=plan.auc_method),
            average_precision=tally.average_precision, notes=tuple(notes),
        )  # fmt: skip
    work.update(lambda score: {"notes": (*beyond_scores(score, [score.cutoff]), *score.notes)})


def _compare(work: Work, table: ClusterTable, found: Found) -> None:
    """The scores that are not reversed."""
    from rocwise.distributed.results.comparison import compare_aucs

    plan, reference = work.plan, comparisons.reference_of(work.plan)
    sound = {score.name: at for at, score in enumerate(work.scores) if not score.is_reversed}
    if reference not in (None, *sound):
        work.notes.append(comparisons.REFERENCE_REVERSED)
    elif len(sound) > 1:
        method = "delong" if plan.interval == "delong" else None
        compared = compare_aucs(table.rows, found, sound, method, plan.confidence_level)
        work.found["comparison"] = compared if reference is None else compared.against(reference)
