"""A study of Parquet files that need not fit in memory."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from rocwise.checks import needs
from rocwise.errors import InputError
from rocwise.message import Argument, Listed, Message, Note
from rocwise.study.options import READING, Option
from rocwise.study.part import Part
from rocwise.study.present.shared import fields

if TYPE_CHECKING:
    from rocwise.study.part import Plan, Work


_ABLE = (
    "truth", "scores", "positive", "negative", "lower", "weight", "weight_kind", "interval",
    "confidence_level", "cutoff", "prevalence", "engine", "scheduler", "lang",
)  # fmt: skip
DASK_ONLY = Note(
    "dask_only",
    "The Dask engine does not compare scores, correct cut-offs for optimism, or number the rows "
    "left out.",
)


def beyond_dask(*options: Argument | Message) -> InputError:
    return InputError(
        "{@engine:dask} cannot do {options}: it gives each score's AUC, average precision and "
        "Youden cut-off. Leave that out, or run in memory without {@engine}.",
        options=Listed(options),
    )


def _check_plan(option: str, plan: Plan) -> None:
    if plan.engine != "dask":
        raise needs(option, Message("{@engine:dask}"))
    refused: list[Argument | Message] = [Argument(name) for name in plan.given if name not in _ABLE]
    if plan.bootstrap is not None:
        refused.append(Message("{@interval:{method}}", method=plan.interval))
    if any(each != "youden" for each in plan.cutoff):
        refused.append(Argument("cutoff"))
    several = Message("{option} for several labels")
    for name in ("positive", "negative"):
        if len(getattr(plan, name)) > 1:
            refused.append(several.of(option=Argument(name)))
    if refused:
        raise beyond_dask(*refused)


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
        from rocwise.distributed.parquet import read_rocs
        from rocwise.tables import RowAccount

        source, plan = work.source, work.plan
        if not isinstance(source, str | os.PathLike) or source == "-":
            raise InputError(
                "{@engine:dask} reads Parquet files: name a file, a folder or a glob. For a Dask "
                "data frame, use rocwise.distributed.roc."
            )
        named = ("truth", "scores", "positive", "negative", "weight", "weight_kind", "scheduler")
        directions = {name: plan.direction(name) for name in plan.scores}
        found = read_rocs(source, direction=directions, **fields(plan, *named))
        for name, curve in found.curves.items():
            point = curve.best("youden", confidence_level=plan.confidence_level)
            point = point if plan.prevalence is None else point.at_prevalence(plan.prevalence)
            auc = curve.auc_ci(plan.confidence_level, method=plan.auc_method)
            more = fields(curve, "average_precision", "notes") | fields(
                found, "positive", "negative"
            )
            work.add(name, curve.thinned, auc=auc, cutoff=point, is_thinned=True, **more)
        work.has_rows, work.notes = False, [DASK_ONLY]
        work.account = {
            "plan": plan,
            "origin": found.origin,
            "rows": RowAccount(read=found.read, used=found.used),
            "exclusions": dict(found.left_out.items()),
            "inputs": work.inputs,
        }
