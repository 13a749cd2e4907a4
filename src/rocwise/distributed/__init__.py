"""Exact ROC analysis of Dask and Spark data frames. The rows stay on the workers."""

from functools import partial
from typing import Any

from rocwise.checks import check_choice, check_direction, needs
from rocwise.distributed.curve import DistributedCurve
from rocwise.distributed.passes import Checked, Cluster, compute_curves, survey
from rocwise.engine.arrays import Direction, NanPolicy, WeightKind
from rocwise.engine.inputs.sample import check_sample
from rocwise.errors import InputError
from rocwise.message import Argument, Listed, Message

__all__ = ["DistributedCurve", "roc"]


def roc(
    frame: Any,
    *,
    truth: str,
    score: str,
    pos_label: Any = None,
    weight: str | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
) -> DistributedCurve:
    """The exact AUC, average precision and best cut-off of a frame that is beyond one machine.

    The frame is read twice, on the current Dask scheduler or on its own Spark session: persist it
    first if it is costly to compute. The first pass checks the rows and samples the scores. The
    second counts each partition's classes at each score, and sends every range of scores to one
    worker. Only sums and a few thousand points of the curve come back; no score is binned.

    Args:
        frame: A Dask or a Spark SQL data frame.
        truth: The name of the column of labels, which has two values.
        score: The name of the column of numeric scores.
        pos_label: The positive label. Labels 0 and 1, -1 and 1, or booleans need none.
        weight: The name of a column of finite weights, from 0. Rows of weight 0 are left out.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "raise" refuses a missing label, score or weight; "omit" leaves its row out.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. With `weight`, intervals need it.

    Raises:
        InputError: If a column is absent or unfit, or the rows do not hold two classes.

    >>> import dask.dataframe as dd
    >>> from rocwise import distributed
    >>> frame = dd.from_dict({"y": [1, 1, 0, 1, 0, 0], "p": [6, 5, 4, 3, 2, 1]}, npartitions=2)
    >>> curve = distributed.roc(frame, truth="y", score="p")
    >>> curve
    Distributed ROC curve: AUC 0.888889 (3 positive, 3 negative; higher scores mean 1)
    """
    check_direction(direction)
    check_choice("nan_policy", nan_policy, ("raise", "omit"))
    check_choice("weight_kind", weight_kind, ("frequency", "sampling", None))
    if weight is None and weight_kind is not None:
        raise needs("weight_kind", "weight")
    names = {"truth": truth, "score": score} | ({} if weight is None else {"weight": weight})
    cluster = _cluster_of(frame, names)
    options = {"pos_label": pos_label, "weight_kind": weight_kind, "nan_policy": nan_policy}
    read = partial(_check_chunk, names, options)
    return compute_curves(cluster, read, survey(cluster, read, pos_label), [direction])[0]


def _cluster_of(frame: Any, names: dict[str, str]) -> Cluster:
    library = type(frame).__module__.partition(".")[0]
    columns = list(dict.fromkeys(names.values()))
    if library == "dask" and hasattr(frame, "columns"):
        from rocwise.distributed.on_dask import DaskCluster

        _check_names(names, list(frame.columns))
        return DaskCluster(frame[columns])
    if library == "pyspark" and hasattr(frame, "mapInArrow"):
        from rocwise.distributed.on_spark import SparkCluster

        _check_names(names, frame.columns)
        return SparkCluster(frame, columns)
    raise InputError(
        "{@frame} is a {kind}. Pass a Dask or a Spark SQL data frame, or use rocwise.roc for data "
        "in memory.",
        kind=f"{library} {type(frame).__name__}",
    )


def _check_names(names: dict[str, str], columns: list[Any]) -> None:
    for role, name in names.items():
        if not isinstance(name, str | int):
            raise InputError(
                "{role} is a {kind}. Pass the name of a column.",
                role=Argument(role),
                kind=type(name).__name__,
            )
        if (count := columns.count(name)) != 1:
            raise InputError(
                "{role}={name!r} names {n} of the frame's columns, which are {columns}. Name "
                "exactly one.",
                role=Argument(role), name=name, n=count or Message("none"),
                columns=Listed([*map(repr, columns[:20])]),
            )  # fmt: skip


def _check_chunk(names: dict[str, str], options: dict[str, Any], chunk: Any) -> Checked:
    """Check one partition, a pandas frame or an Arrow table."""
    truth, scores = chunk[names["truth"]], {"y_score": chunk[names["score"]]}
    weights = chunk[names["weight"]] if "weight" in names else None
    try:
        return check_sample(truth, scores, sample_weight=weights, partial=True, **options), {}
    except InputError as error:
        roles = zip(("y_true", "y_score", "sample_weight"), names.values(), strict=False)
        meaning = Message("{role} is column {name}")
        raise InputError(
            "{error} (Rows are those of one partition; {meanings}.)",
            error=error.message,
            meanings=Listed([meaning.of(role=Argument(r), name=repr(n)) for r, n in roles]),
        ) from None
