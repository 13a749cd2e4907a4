"""Parquet files beyond memory, on Dask, read by the rules of the command."""

import os
import pickle
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from rocwise.checks import check_direction
from rocwise.distributed import ranges
from rocwise.distributed.curve import DistributedCurve
from rocwise.distributed.passes import Checked, Cluster, compute_curves, map_chunks, survey
from rocwise.distributed.session import dask_client
from rocwise.engine.arrays import Direction, WeightKind
from rocwise.engine.forks import claim_polars
from rocwise.engine.inputs.sample import check_sample
from rocwise.errors import InputError
from rocwise.tables import limits
from rocwise.tables.account import Counts, Ledger, too_few
from rocwise.tables.body import Body
from rocwise.tables.cells.classes import two_classes
from rocwise.tables.cells.labels import Labels, labels_of
from rocwise.tables.cells.numbers import from_typed
from rocwise.tables.formats.parquet_parts import header_of, joined, scan_part
from rocwise.tables.formats.paths import expanded, parquet_files
from rocwise.tables.grid import Place, parsing
from rocwise.tables.header import role_positions
from rocwise.tables.results import Origin
from rocwise.tables.spelling import label_key, quoted
from rocwise.tables.wanted import Roles


@dataclass(frozen=True, kw_only=True)
class ParquetRocs:
    """A curve for each score, all of the same rows, and an account of the others.

    Attributes:
        left_out: How many rows each reason and column excludes. A row can count under several.
        positive, negative: The labels, as the files spell them.
    """

    origin: Origin
    read: int
    used: int
    left_out: Counts
    positive: str
    negative: str
    curves: Mapping[str, DistributedCurve]


class _Span(NamedTuple):
    """Consecutive rows of one file."""

    file: Path
    start: int
    rows: int


@dataclass(frozen=True)
class _Source:
    """The columns asked for: for each, its name in the files and the type that they share."""

    origin: Origin
    named: Path
    roles: Roles
    columns: Mapping[str, tuple[str, Any]]

    def load(self, spans: Sequence[_Span], names: Sequence[str]) -> dict[str, pl.Series]:
        stored, dtypes = zip(*(self.columns[name] for name in names), strict=True)
        typed, tables = [pl.nth(at).cast(dtype) for at, dtype in enumerate(dtypes)], []
        for file, start, rows in spans:
            part = scan_part(file, self.named).slice(start, rows)
            with parsing(str(file), "Parquet"):
                tables.append(joined([part], stored).select(typed).collect())
        return dict(zip(names, pl.concat(tables), strict=True))

    def labels(self, column: pl.Series) -> Labels:
        if column.dtype in (pl.Categorical, pl.Enum, pl.Null):
            column = column.cast(pl.String)
        return labels_of(column, Place(self.origin, self.roles.truth), limits.CLASSES)


def read_rocs(
    source: str | os.PathLike[str],
    *,
    truth: str,
    scores: Sequence[str],
    positive: object = None,
    negative: object = None,
    direction: Direction | Mapping[str, Direction] = "higher",
    weight: str | None = None,
    weight_kind: WeightKind | None = None,
    scheduler: str | None = None,
) -> ParquetRocs:
    """Analyse a Parquet file, folder or glob without holding it in memory.

    Names, labels and incomplete rows are treated as in `rocwise.tables.read`. The work runs on the
    Dask scheduler at the given address, whose workers must see the same paths, or else on a local
    cluster that lasts for this call.
    """
    claim_polars()
    roles = Roles(truth, tuple(dict.fromkeys(scores)), weight, (), None)
    directions = [direction if isinstance(direction, str) else direction[n] for n in roles.scores]
    for each in directions:
        check_direction(each)
    origin = Origin(name=os.fspath(source), format="parquet")
    named = expanded(source).absolute()
    tables = {file.absolute(): _scan(file, named) for file in parquet_files(source)}
    found = _Source(origin, named, roles, _find_columns(list(tables.values()), roles, origin))
    chunks = _chunks(tables)
    n_rows = sum(span.rows for chunk in chunks for span in chunk)
    if not n_rows:
        raise InputError(
            "There are no rows of data in {source}: it is empty but for names.", source=origin.name
        )
    with dask_client(scheduler):
        cluster = _cluster(chunks)
        labels = _all_labels(cluster, found)
        yes, no = (labels.names[code] for (code,) in two_classes(labels, positive, negative))
        read = partial(_check_chunk, found, (label_key(yes), label_key(no)), weight_kind)
        rows = survey(cluster, read, True)
        if len(rows.census.labels) < 2:
            only = next((yes if each else no for each in rows.census.labels), None)
            raise too_few(origin, n_rows, rows.left_out, only)
        curves = compute_curves(cluster, read, rows, directions)
    return ParquetRocs(
        origin=origin,
        read=n_rows,
        used=rows.census.n_rows,
        left_out=dict(+rows.left_out),
        positive=yes,
        negative=no,
        curves=dict(zip(roles.scores, curves, strict=True)),
    )


def _scan(file: Path, named: Path) -> pl.LazyFrame:
    try:
        return scan_part(file, named)
    except InputError:
        with parsing(str(file), "Parquet"), file.open("rb") as content:
            is_damaged_parquet = content.read(4) in (b"PAR1", b"")
        if is_damaged_parquet:
            raise
        raise InputError(
            "{path} is not Parquet, which is all that {@engine:dask} reads. Convert it, or leave "
            "out {@engine}.",
            path=file,
        ) from None


def _find_columns(
    tables: list[pl.LazyFrame], roles: Roles, origin: Origin
) -> dict[str, tuple[str, Any]]:
    header = header_of(tables)
    at = role_positions(header, roles, origin)
    stored = [header[position] for position in at.values()]
    with parsing(origin.name, "Parquet"):
        dtypes = joined(tables, stored).collect_schema().dtypes()
    columns = dict(zip(at, zip(stored, dtypes, strict=True), strict=True))
    for name in roles.numbers:
        if not ((dtype := columns[name][1]).is_numeric() or dtype == pl.Boolean):
            raise InputError(
                "Column {column} is not numeric: it holds {kind} values. Store it as numbers, "
                "which {@engine:dask} needs.",
                column=quoted(name),
                kind=dtype.base_type(),
            )
    return columns


def _chunks(tables: Mapping[Path, pl.LazyFrame]) -> list[list[_Span]]:
    """Cut large files and gather small ones, into chunks of about one range's rows."""
    size = ranges.ROWS_PER_RANGE
    chunks: list[list[_Span]] = []
    room = 0
    for file, table in tables.items():
        with parsing(str(file), "Parquet"):
            rows = table.select(pl.len()).collect().item()
        for start in range(0, rows, size):
            span = _Span(file, start, min(size, rows - start))
            if span.rows > room:
                chunks.append([])
                room = size
            chunks[-1].append(span)
            room -= span.rows
    return chunks


def _cluster(chunks: list[list[_Span]]) -> Cluster:
    """A frame whose every partition says which rows to read."""
    import dask.dataframe as dd

    from rocwise.distributed.on_dask import DaskCluster, message_frame

    orders = [[(0, pickle.dumps(chunk))] for chunk in chunks]
    frame = dd.from_map(message_frame, orders, meta=message_frame([]))  # type: ignore[no-untyped-call]
    return DaskCluster(frame)


def _spans(chunk: Any) -> list[_Span]:
    spans: list[_Span] = pickle.loads(chunk["body"].iloc[0])
    return spans


def _all_labels(cluster: Cluster, source: _Source) -> Labels:
    """The labels of all the files, each under its commonest spelling."""
    spellings: Counter[str] = Counter()
    for counts in map_chunks(cluster, partial(_count_labels, source)):
        spellings.update(counts)
    names: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for spelling, count in spellings.most_common():
        totals[names.setdefault(label_key(spelling), spelling)] += count
    place = Place(source.origin, source.roles.truth)
    return Labels(place, np.empty(0, np.int8), list(totals), np.array([*totals.values()], np.int64))


def _count_labels(source: _Source, chunk: Any) -> dict[str, int]:
    truth = source.roles.truth
    labels = source.labels(source.load(_spans(chunk), [truth])[truth])
    return dict(zip(labels.names, labels.counts.tolist(), strict=True))


def _check_chunk(
    source: _Source, classes: tuple[str, str], weight_kind: WeightKind | None, chunk: Any
) -> Checked:
    roles, spans = source.roles, _spans(chunk)
    columns = source.load(spans, roles.names)
    labels = source.labels(columns[roles.truth])
    codes = {label_key(name): code for code, name in enumerate(labels.names)}
    yes, no = (codes.get(key, -2) for key in classes)
    numbers = {n: from_typed(columns[n], Place(source.origin, n)) for n in roles.numbers}
    ledger = Ledger(Body(len(labels.codes)), source.origin)
    for name, column in ({roles.truth: labels} | numbers).items():
        ledger.leave_out("missing", name, column.absent())
    ledger.leave_out_other_classes(labels, (yes, no))
    if roles.weight is not None:
        ledger.leave_out_weightless(numbers[roles.weight])
    keep = ledger.keep
    try:
        sample = check_sample(
            labels.codes[keep] == yes,
            {f"score {name}": numbers[name].array(keep) for name in roles.scores},
            sample_weight=None if roles.weight is None else numbers[roles.weight].array(keep),
            weight_kind=weight_kind,
            partial=True,
        )
    except InputError as error:
        raise InputError(
            "Column {column}, in the complete rows from row {row:,} of {path} on: {error}",
            column=quoted(roles.weight), row=spans[0].start + 1, path=spans[0].file,
            error=error.message,
        ) from None  # fmt: skip
    return sample._replace(n_omitted=len(labels.codes) - len(sample.positive)), ledger.counts
