"""A table on a cluster, whose labels, groups and incomplete rows are read as the command's are."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
import polars as pl

from rocwise.distributed.passes import (
    MOST_GROUPS,
    Checked,
    Cluster,
    Subset,
    Surveyed,
    as_subsets,
    changed_rows,
    check_groups,
    map_chunks,
    survey,
)
from rocwise.engine.arrays import Direction, WeightKind
from rocwise.engine.inputs.keys import crossed
from rocwise.engine.inputs.labels import Groups
from rocwise.engine.inputs.sample import check_sample
from rocwise.engine.inputs.values import Column
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables import limits
from rocwise.tables.account import Counts, Ledger, too_few
from rocwise.tables.body import Body
from rocwise.tables.cells.classes import two_classes
from rocwise.tables.cells.grades import in_order
from rocwise.tables.cells.labels import Labels, labels_of
from rocwise.tables.cells.numbers import from_typed
from rocwise.tables.grid import Place
from rocwise.tables.results import BinaryTable, Key, Origin, RowAccount
from rocwise.tables.spelling import label_key, quoted
from rocwise.tables.wanted import Roles

# Among the counts of rows left out: those that nothing but the last score leaves out.
_UNSCORED = "unscored"


class Source(Protocol):
    """How a worker gets at a chunk's columns."""

    @property
    def origin(self) -> Origin: ...

    def load(self, chunk: Any, names: Sequence[str]) -> dict[str, pl.Series]: ...

    def place_of(self, chunk: Any) -> Message:
        """Which rows an error is about."""


class ClusterTable(NamedTuple):
    """Rows that stay on the cluster, and an account of the others.

    Attributes:
        outline: A table with no scores, whose keys have a row for each of `groups`.
        left_out: How many rows each reason and column excludes. A row can count under several.
        unscored: How many only the last score excludes.
    """

    rows: Surveyed
    outline: BinaryTable
    groups: list[Subset]
    left_out: Counts
    unscored: int


def check_numeric(name: str, dtype: Any) -> None:
    if not (dtype.is_numeric() or dtype == pl.Boolean):
        raise InputError(
            "Column {column} is not numeric: it holds {kind} values. Store it as numbers, "
            "which {@engine:dask} needs.",
            column=quoted(name),
            kind=dtype.base_type(),
        )


def read_table(
    cluster: Cluster,
    source: Source,
    roles: Roles,
    directions: Sequence[Direction],
    classes: tuple[Any, Any] = (None, None),
    weight_kind: WeightKind | None = None,
) -> ClusterTable:
    """`classes` are the positive and the negative label, as far as the caller names them."""
    labels, n_rows = _all_labels(cluster, source, roles)
    if not n_rows:
        raise no_rows(source.origin)
    truth = labels[roles.truth]
    yes, no = (truth.names[code] for (code,) in two_classes(truth, *classes))
    keys = {name: [*map(label_key, labels[name].names)] for name in roles.groups}
    read = _Reader(source, roles, (label_key(yes), label_key(no)), keys, weight_kind)
    found = survey(cluster, read, True)
    unscored = found.left_out.pop(_UNSCORED, 0)
    if len(found.census.labels) < 2:
        only = next((yes if each else no for each in found.census.labels), None)
        raise too_few(source.origin, n_rows, found.left_out, only)
    groups = sorted(found.groups)
    sizes = [sum(found.extents[name].rows) for name in groups]
    outline = BinaryTable(
        origin=source.origin, positive=yes, negative=no, is_positive=np.empty(0, np.bool_),
        rows=RowAccount(read=n_rows, used=found.census.n_rows, labels=((yes,), (no,))),
        scores={}, weights=None,
        censored=dict.fromkeys(roles.scores, ()), grades=dict.fromkeys(roles.scores, ()),
        keys={name: _key(labels[name], [own[at] for own in groups], sizes)
              for at, name in enumerate(roles.groups)},
    )  # fmt: skip
    rows = Surveyed(cluster, read, found, directions)
    return ClusterTable(rows, outline, groups, dict(+found.left_out), unscored)


def no_rows(origin: Origin) -> InputError:
    return InputError(
        "There are no rows of data in {source}: it is empty but for names.", source=origin.name
    )


def _key(labels: Labels, codes: list[int], sizes: list[int]) -> Key:
    present, places = np.unique(codes, return_inverse=True)
    omitted = labels.counts - np.bincount(codes, sizes, len(labels.names)).astype(np.int64)
    return Key(
        codes=places,
        names=tuple(labels.names[code] for code in present),
        omitted=dict(zip(labels.names, omitted.tolist(), strict=True)),
    )


def _labels(origin: Origin, roles: Roles, name: str, column: pl.Series) -> Labels:
    if column.dtype in (pl.Categorical, pl.Enum, pl.Null):
        column = column.cast(pl.String)
    if name == roles.truth:
        return labels_of(column, Place(origin, name), limits.CLASSES)
    check_groups(column.head(100 * MOST_GROUPS).n_unique() // 2)  # Labels may have two spellings.
    found = labels_of(column, Place(origin, name), of_groups=True)
    return found.with_blank(np.ones(len(column), np.bool_)) if roles.keeps_blank_groups else found


class _Seen(NamedTuple):
    """How often each spelling of a column's labels occurs, and any ordered categories."""

    spellings: Counter[str]
    grades: dict[str, None]


def _all_labels(cluster: Cluster, source: Source, roles: Roles) -> tuple[dict[str, Labels], int]:
    """The labels of the truth and of each key, with no codes; and the number of rows."""
    seen, n_rows = {name: _Seen(Counter(), {}) for name in roles.labels}, 0
    for found, rows in map_chunks(cluster, partial(_count_labels, source, roles, list(seen))):
        n_rows += rows
        for name, own in seen.items():
            own.spellings.update(found[name].spellings)
            own.grades.update(found[name].grades)
    return {name: _merged(own, Place(source.origin, name)) for name, own in seen.items()}, n_rows


def _count_labels(
    source: Source, roles: Roles, names: list[str], chunk: Any
) -> tuple[dict[str, _Seen], int]:
    columns, seen = source.load(chunk, names), {}
    for name, column in columns.items():
        labels, dtype = _labels(source.origin, roles, name, column), column.dtype
        grades = dtype.categories if isinstance(dtype, pl.Enum) and name != roles.truth else ()
        counts = dict(zip(labels.names, labels.counts.tolist(), strict=True))
        seen[name] = _Seen(Counter(counts), dict.fromkeys(grades))
    return seen, len(columns[roles.truth])


def _merged(seen: _Seen, place: Place) -> Labels:
    """Each label under its commonest spelling, in order, with any blank one last."""
    commonest: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for spelling, count in seen.spellings.most_common():
        totals[commonest.setdefault(label_key(spelling), spelling)] += count
    natural = labels_of(pl.Series(list(totals), dtype=pl.String), place, of_groups=True)
    names = in_order(natural, list(seen.grades)).names + ([""] if "" in totals else [])
    counts = np.array([totals[name] for name in names], np.int64)
    return Labels(place, np.empty(0, np.int8), names, counts)


@dataclass(frozen=True)
class _Reader:
    """`keys` has the `label_key`s of each column of groups. A group goes by its places there."""

    source: Source
    roles: Roles
    classes: tuple[str, str]
    keys: Mapping[str, list[str]]
    weight_kind: WeightKind | None

    def __call__(self, chunk: Any) -> Checked:
        roles, origin = self.roles, self.source.origin
        columns = self.source.load(chunk, roles.names)
        labels = {name: _labels(origin, roles, name, columns[name]) for name in roles.labels}
        truth = labels[roles.truth]
        codes = {label_key(name): code for code, name in enumerate(truth.names)}
        yes, no = (codes.get(key, -2) for key in self.classes)
        numbers = {name: from_typed(columns[name], Place(origin, name)) for name in roles.numbers}
        ledger = Ledger(Body(len(truth.codes)), origin)
        for name, column in (labels | numbers).items():
            ledger.leave_out("missing", name, column.absent())
        if roles.weight is not None:
            ledger.leave_out_weightless(numbers[roles.weight])
        ledger.leave_out_other_classes(truth, (yes, no))
        keep = ledger.keep
        try:
            sample = check_sample(
                truth.codes[keep] == yes,
                {f"score {at}": numbers[name].array(keep) for at, name in enumerate(roles.scores)},
                sample_weight=None if roles.weight is None else numbers[roles.weight].array(keep),
                weight_kind=self.weight_kind,
                partial=True,
            )
        except InputError as error:
            raise InputError(
                "Column {column}, in {rows}: {error}",
                column=quoted(roles.weight), rows=self.source.place_of(chunk), error=error.message,
            ) from None  # fmt: skip
        omitted = len(truth.codes) - len(sample.positive)
        others = [rows for (_, name), rows in ledger.reasons.items() if name != roles.scores[-1]]
        unscored = omitted - int(np.count_nonzero(np.any(others, axis=0)))
        sample = sample._replace(n_omitted=omitted, groups=self._groups(labels, keep))
        return sample, {**ledger.counts, _UNSCORED: unscored}

    def _groups(self, labels: Mapping[str, Labels], keep: Any) -> Groups | None:
        columns = []
        for name, keys in self.keys.items():
            places = {key: place for place, key in enumerate(keys)}
            own = [places.get(label_key(each), -1) for each in labels[name].names]
            if -1 in own:
                raise changed_rows()
            columns.append(Column(np.array(own, np.intp)[labels[name].codes[keep]]))
        return as_subsets(crossed(columns), len(columns)) if columns else None
