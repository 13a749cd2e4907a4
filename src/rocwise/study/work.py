"""A study while its parts run: the table that its plan names, and what they have found so far."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rocwise import tables
from rocwise.engine.design import count_clusters
from rocwise.errors import InputError
from rocwise.message import Note
from rocwise.stats.curve import RocCurve
from rocwise.study.options import FURTHER
from rocwise.study.plan import Plan
from rocwise.study.present.shared import fields
from rocwise.study.results import Clusters, ScoreResult
from rocwise.study.shaping import accounted, sources_of
from rocwise.tables.phrases import orders
from rocwise.tables.spelling import quoted

Progress = Callable[[str, int, int], None]

# Beyond this, resampling row by row is left out unless asked for, and a note says so.
MOST_RESAMPLED_ROWS = 200_000


@dataclass
class Work:
    """A part's `start` may set `table`, `account`, `curves` or `scores`.

    Attributes:
        curves: Each score's curve and its two labels, if they are not simply those of the table.
        found: Fields of the `Analysis`.
        has_rows: Whether there is a table in memory.
        compares: Whether `table` has rows enough to compare the scores on.
        held_out: The rows that only judge what is chosen on `table`, if there are any. A part that
            makes a score of its own gives it to this table too, from what it fitted on the other.
        parent: The study that this one was started from, by `on`.
    """

    source: Any
    plan: Plan
    progress: Progress
    curves: list[tuple[RocCurve, str, str | None]] | None = None
    scores: list[ScoreResult] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    found: dict[str, Any] = field(default_factory=dict)
    has_rows: bool = True
    held_out: Any = None
    parent: "Work | None" = None
    compares: bool = True

    @property
    def wanted(self) -> dict[str, Any]:
        """The arguments that every reader of tables takes."""
        plan = self.plan
        named = {"scores": (), **plan.with_role("column", "reading")}
        further = {role: plan.columns(role) for role in FURTHER}
        keeps_dates = bool(plan.with_role("period"))
        rows: dict[str, Any] = {option: plan.conditions(option) for option in ("where", "validate")}
        rows |= {"order": orders("order", plan.order), "shown": plan.shown()}
        return named | further | rows | {"keeps_dates": keeps_dates, "may_ask": plan.may_ask}

    @cached_property
    def table(self) -> Any:
        """The rows, which are read when they are first needed."""
        from rocwise.study.listing.suggestion import hints_at_design

        plan = self.plan
        by = plan.by[0] if len(plan.by) == 1 and plan.cluster is None else None
        asked = fields(plan, "positive", "negative", "negative_rest", "per_score")
        return self.read(tables.read, subjects_by=by, telltale=hints_at_design, **asked)

    def read(self, reader: Callable[..., tables.Table], **options: Any) -> Any:
        table = reader(self.source, **self.wanted, **options)
        self.progress("scoring", 0, len(self.plan.scores))
        return table

    def on(self, table: tables.Table) -> "Work":
        """A fresh start on other rows, such as a `tables.subset`, with the same plan."""
        other = Work(self.source, self.plan, lambda *_: None, parent=self)
        other.table = table
        return other

    @cached_property
    def design(self) -> dict[str, Any]:
        """The weights and clusters, as the library's functions take them."""
        plan, weights = self.plan, self.table.weights
        if plan.weight_kind == "frequency" and weights is not None and np.any(weights % 1):
            raise InputError(
                "{column} holds {weight}, so it cannot count repeated rows. For survey or "
                "importance weights, give {@weight_kind:sampling}.",
                column=quoted(plan.weight),
                weight=weights[weights % 1 != 0][0],
            )
        cluster = self.table.clusters
        return {"sample_weight": weights, "weight_kind": plan.weight_kind, "cluster": cluster}

    @cached_property
    def account(self) -> dict[str, Any]:
        """The fields of an `Account`."""
        table = self.table
        origin, rows = accounted(self.source, table)
        return {
            "plan": self.plan,
            "origin": origin,
            "rows": rows,
            "exclusions": {
                (each.reason, each.column): len(each.rows) for each in table.rows.left_out
            },
            "clusters": _clusters(table),
            "inputs": self.inputs,
        }

    def sizes(self, codes: Any, names: Sequence[str]) -> dict[str, int]:
        """How many of the table's rows each code has. Frequency weights count as repeated rows."""
        weights = self.table.weights if self.plan.weight_kind == "frequency" else None
        counts = np.bincount(codes, weights, len(names))
        return {name: int(count) for name, count in zip(names, counts, strict=True)}

    def class_sizes(self) -> dict[str, int]:
        """The same for the positive and the negative class."""
        table = self.table
        return self.sizes(~table.is_positive, (table.positive, table.negative))

    @property
    def is_large(self) -> bool:
        return bool(self.table.rows.used * len(self.plan.scores) > MOST_RESAMPLED_ROWS)

    def arguments(self, name: str) -> dict[str, Any]:
        """One score's rows, direction and design, as the library's functions take them."""
        rows = {"y_true": self.table.is_positive, "y_score": self.table.scores[name]}
        return rows | {"direction": self.plan.direction(name)} | self.design

    @property
    def inputs(self) -> tuple[Path, ...]:
        return tuple(file for source in sources_of(self.source) for file in input_files(source))

    def add(self, name: str, curve: RocCurve, positive: str, **found: Any) -> None:
        """Add a score's result."""
        curve = replace(curve, pos_label=positive)
        self.scores.append(ScoreResult(name=name, curve=curve, positive=positive, **found))
        self.progress("scoring", len(self.scores), len(self.plan.scores))

    def update(self, fields_of: Callable[[ScoreResult], dict[str, Any]]) -> None:
        """Give each score's result the fields that a function finds for it."""
        for at, score in enumerate(self.scores):
            with self.about(score.name):
                self.scores[at] = replace(score, **fields_of(score))

    @contextlib.contextmanager
    def about(self, score: str) -> Iterator[None]:
        """Say which score an error is about."""
        try:
            yield
        except InputError as error:
            cause = error.message
            raise InputError("For {score}: {cause}", score=quoted(score), cause=cause) from None


def input_files(source: Any) -> tuple[Path, ...]:
    """The files behind a source."""
    if not isinstance(source, str | os.PathLike) or source == "-":
        return ()
    return tuple(file.absolute() for file in tables.parquet_files(source))


def _clusters(table: tables.Table) -> Clusters | None:
    if table.clusters is None:
        return None
    if not isinstance(table, tables.BinaryTable):
        return Clusters(total=int(np.count_nonzero(np.bincount(table.clusters))))
    m, n, total = count_clusters(table.clusters, table.is_positive)
    return Clusters(total=total, with_positives=m, with_negatives=n)
