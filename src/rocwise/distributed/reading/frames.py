"""A Dask or Spark data frame as a cluster, and its partitions checked as columns in memory are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rocwise.checks import check_choice, needs
from rocwise.distributed.passes import Checked, Cluster, Surveyed, as_subsets, survey
from rocwise.engine.arrays import Direction
from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.labels import Groups
from rocwise.engine.inputs.sample import check_sample
from rocwise.engine.inputs.values import Column
from rocwise.errors import InputError
from rocwise.message import Argument, Listed, Message


def library_of(frame: Any) -> str | None:
    """Which library's data frame it is, if it is one on a cluster."""
    library = type(frame).__module__.partition(".")[0]
    mark = {"dask": "columns", "pyspark": "mapInArrow"}.get(library)
    return library if mark is not None and hasattr(frame, mark) else None


def cluster_of(frame: Any, names: Sequence[tuple[str, Any]]) -> Cluster:
    """Of the columns that some arguments name."""
    if (library := library_of(frame)) is None:
        raise InputError(
            "{@frame} is a {kind}. Pass a Dask or a Spark SQL data frame, or use rocwise.roc for "
            "data in memory.",
            kind=f"{type(frame).__module__.partition('.')[0]} {type(frame).__name__}",
        )
    _check_names(names, list(frame.columns))
    columns = list(dict.fromkeys(name for _, name in names))
    if library == "dask":
        from rocwise.distributed.on_dask import DaskCluster

        return DaskCluster(frame[columns])
    from rocwise.distributed.on_spark import SparkCluster

    return SparkCluster(frame, columns)


def as_key(frame: Any, name: str, values: list[Any]) -> Column:
    """Some values of a column, which keep the order of any ordered categories."""
    dtype = frame[name].dtype if library_of(frame) == "dask" else None
    if dtype is not None and getattr(dtype, "ordered", False) and {*values} <= {*dtype.categories}:
        import pandas as pd

        return read_column(pd.Series(values, dtype=dtype), "by")
    return read_column(values, "by")


def _check_names(names: Sequence[tuple[str, Any]], columns: list[Any]) -> None:
    for role, name in names:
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


@dataclass(frozen=True)
class _Reader:
    """`scores` and `keys` have each column under the name that errors should call it by."""

    truth: str
    scores: Mapping[str, str]
    weight: str | None
    keys: Mapping[str, str]
    options: Mapping[str, Any]

    def __call__(self, chunk: Any) -> Checked:
        """Check one partition, a pandas frame or an Arrow table. The counts are each group's."""
        scores, keys = ({as_: chunk[own[as_]] for as_ in own} for own in (self.scores, self.keys))
        weights = None if self.weight is None else chunk[self.weight]
        try:
            sample = check_sample(
                chunk[self.truth], scores, sample_weight=weights, groups=keys or None, partial=True,
                **self.options,
            )  # fmt: skip
        except InputError as error:
            raise self._explained(error) from None
        if sample.groups is None or sample.roster is None:
            return sample, {}
        named = as_subsets(Groups(sample.groups.codes, sample.roster.names), len(keys)).names
        omitted = dict(zip(named, sample.roster.n_omitted.tolist(), strict=True))
        return sample._replace(groups=as_subsets(sample.groups, len(keys))), omitted

    def _explained(self, error: InputError) -> InputError:
        roles = {"y_true": self.truth, "y_score": self.scores.get("y_score")}
        roles |= {"sample_weight": self.weight}
        given = [(role, name) for role, name in roles.items() if name is not None]
        meaning = Message("{role} is column {name}")
        return InputError(
            "{error} (Rows are those of one partition; {meanings}.)",
            error=error.message,
            meanings=Listed([meaning.of(role=Argument(r), name=repr(n)) for r, n in given]),
        )


def surveyed(
    frame: Any,
    truth: str,
    scores: Sequence[str],
    directions: Sequence[Direction],
    weight: str | None,
    by: Sequence[str] = (),
    **options: Any,
) -> Surveyed:
    """The first pass. `options` are `pos_label`, `nan_policy` and `weight_kind`."""
    check_choice("nan_policy", options["nan_policy"], ("raise", "omit"))
    check_choice("weight_kind", options["weight_kind"], ("frequency", "sampling", None))
    if weight is None and options["weight_kind"] is not None:
        raise needs("weight_kind", "weight")
    role = "score" if len(scores) == 1 else "scores"
    names = [("truth", truth), *((role, name) for name in scores), *(("by", name) for name in by)]
    cluster = cluster_of(frame, names + ([] if weight is None else [("weight", weight)]))
    shown = {"y_score" if len(scores) == 1 else f"scores[{name!r}]": name for name in scores}
    read = _Reader(truth, shown, weight, {f"by[{name!r}]": name for name in by}, options)
    return Surveyed(cluster, read, survey(cluster, read, options["pos_label"]), directions)
