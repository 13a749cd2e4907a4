"""The table that a plan names."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rocwise import tables
from rocwise.errors import InputError
from rocwise.study.checks import column_names
from rocwise.study.plan import MOST_SCORES, Plan
from rocwise.study.results import Clusters
from rocwise.tables.spelling import quoted

READING = ("sheet", "encoding", "decimal", "no_header", "header_row", "missing", "lang")


def input_files(source: Any) -> tuple[Path, ...]:
    """The files behind a source."""
    if not isinstance(source, str | os.PathLike) or source == "-":
        return ()
    return tuple(file.absolute() for file in tables.parquet_files(source))


def numeric_columns(source: Any, options: Mapping[str, Any]) -> tables.ScoreColumns:
    """The columns that could be scores, leaving out those that the options give another part."""
    if isinstance(source, str | os.PathLike) and (source == "-" or Path(source).is_fifo()):
        raise InputError("A pipe can be read only once. Name each score with --score.")
    column_names("--truth", options["truth"])
    reading = {name: options[name] for name in ("truth", *READING)}
    parts = (options[part] for part in ("weight", "cluster", "by", "fold"))
    others = [name for name in parts if isinstance(name, str)]
    found = tables.score_columns(source, most=2 * MOST_SCORES, others=others, **reading)
    if found.scores:
        return found
    raise InputError("No other column holds numbers that could be scores. Name one with --score.")


def columns_wanted(plan: Plan) -> dict[str, Any]:
    """The arguments that every reader of tables takes."""
    return {
        "truth": plan.truth,
        "scores": plan.scores,
        "weight": plan.weight,
        "groups": [name for name in (plan.by, plan.fold) if name is not None],
        "cluster": plan.cluster,
        "may_ask": plan.may_ask,
        **{name: getattr(plan, name) for name in READING},
    }


def read_binary(source: Any, plan: Plan) -> tables.BinaryTable:
    return tables.read(
        source,
        positive=plan.positive,
        negative=plan.negative,
        subjects_by=plan.by if plan.cluster is None else None,
        **columns_wanted(plan),
    )


def identifier_across_groups(source: Any, plan: Plan) -> str | None:
    """The identifier column, if any, that shows the groups of `plan.by` to be the same subjects.

    It is None if the plan names a cluster, which already says whose row each is. `source` may be
    the table that `read_binary` gave, which holds the answer: that saves a second read, which
    standard input does not allow.

    >>> long = {"id": [1, 2, 1, 2], "model": list("aabb"), "y": [0, 1, 0, 1], "p": [1, 3, 2, 4]}
    >>> identifier_across_groups(long, Plan(truth="y", scores=("p",), by="model"))
    'id'
    """
    table = source if isinstance(source, tables.BinaryTable) else read_binary(source, plan)
    return table.identifier_across_groups


def design_of(table: tables.Table, plan: Plan) -> dict[str, Any]:
    """The weights and clusters, as the library's functions take them."""
    weights = table.weights
    if plan.weight_kind == "frequency" and weights is not None and np.any(weights % 1):
        raise InputError(
            f"{quoted(plan.weight)} holds {weights[weights % 1 != 0][0]}, so it cannot count "
            "repeated rows. For survey or importance weights, give --weight-kind sampling."
        )
    cluster = None if plan.cluster is None else table.keys[plan.cluster].codes
    return {"sample_weight": weights, "weight_kind": plan.weight_kind, "cluster": cluster}


def account_of(source: Any, table: tables.Table, plan: Plan) -> dict[str, Any]:
    """The fields of an `Account`."""
    return {
        "plan": plan,
        "origin": table.origin,
        "rows": table.rows,
        "exclusions": {(each.reason, each.column): len(each.rows) for each in table.rows.left_out},
        "clusters": None if plan.cluster is None else _clusters(table, table.keys[plan.cluster]),
        "inputs": input_files(source),
    }


def _clusters(table: tables.Table, key: tables.Key) -> Clusters:
    sizes = np.bincount(key.codes)
    if not isinstance(table, tables.BinaryTable):
        return Clusters(total=len(sizes))
    positives = np.bincount(key.codes, table.is_positive)
    return Clusters(
        total=len(sizes),
        with_positives=int(np.count_nonzero(positives)),
        with_negatives=int(np.count_nonzero(sizes - positives)),
    )
