"""A study of Parquet files that need not fit in memory."""

import dataclasses
import os
from typing import Any

from rocwise.distributed.parquet import read_rocs
from rocwise.errors import InputError
from rocwise.study import notes as notes_
from rocwise.study.checks import in_command_terms
from rocwise.study.plan import Plan
from rocwise.study.reading import input_files
from rocwise.study.results import Analysis, ScoreResult
from rocwise.tables import RowAccount


def dask_study(source: Any, plan: Plan) -> Analysis:
    if not isinstance(source, str | os.PathLike) or source == "-":
        raise InputError(
            "--engine dask reads Parquet files: name a file, a folder or a glob. For a Dask data "
            "frame, use rocwise.distributed.roc."
        )
    with in_command_terms():
        found = read_rocs(
            source,
            truth=plan.truth,
            scores=plan.scores,
            positive=plan.positive,
            negative=plan.negative,
            direction={name: plan.direction(name) for name in plan.scores},
            weight=plan.weight,
            weight_kind=plan.weight_kind,
            scheduler=plan.scheduler,
        )
    scores = []
    for name, curve in found.curves.items():
        point = curve.best("youden", confidence_level=plan.confidence_level)
        scores.append(
            ScoreResult(
                name=name,
                positive=found.positive,
                negative=found.negative,
                curve=dataclasses.replace(curve.thinned, pos_label=found.positive),
                auc=curve.auc_ci(plan.confidence_level, method=plan.auc_method),
                average_precision=curve.average_precision,
                cutoff=point if plan.prevalence is None else point.at_prevalence(plan.prevalence),
                is_thinned=True,
                notes=curve.notes,
            )
        )
    return Analysis(
        plan=plan,
        origin=found.origin,
        rows=RowAccount(read=found.read, used=found.used),
        exclusions=dict(found.left_out.items()),
        scores=tuple(scores),
        notes=(notes_.DASK_ONLY,),
        inputs=input_files(source),
    )
