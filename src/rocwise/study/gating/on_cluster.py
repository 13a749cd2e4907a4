"""The gate's evidence, from rows that stay on a cluster."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rocwise.distributed.exchange import Found, find_tallies
from rocwise.distributed.passes import WHOLE, Subset
from rocwise.distributed.reading.table import ClusterTable
from rocwise.distributed.results import comparison
from rocwise.distributed.results.cells import calls, merged_samples
from rocwise.distributed.results.points import keeps_at, stand_in
from rocwise.engine.arrays import BoolArray
from rocwise.engine.inputs.sample import Sample
from rocwise.message import Argument, Message
from rocwise.stats.bootstrap.measures import find_measure
from rocwise.stats.compare.comparison import Comparison
from rocwise.stats.compare.scores import choose_method
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.cutoff import Cutoff
from rocwise.stats.cutoffs.rule import Rule
from rocwise.study.gating.in_memory import ROLES, InMemory
from rocwise.study.on_cluster import choosers, opened
from rocwise.study.parts.on_dask import refuse_others
from rocwise.study.plan import Plan
from rocwise.study.work import Work
from rocwise.tables import Key, Table

_NO_ROWS = Sample(np.empty(0, np.bool_), ())


@dataclass(eq=False, kw_only=True)
class OnCluster(InMemory):
    """One subset of the rows, of which the cluster has already given all that will be asked.

    Attributes:
        sample: At cut-offs, a row for each class and pair of calls.
        found, samples, at_fpr: Each subset's tallies, its `sample`, and what is resampled.
    """

    table: ClusterTable
    found: Mapping[Subset, Found]
    samples: Mapping[Subset, Sample] = field(default_factory=dict)
    at_fpr: Mapping[Subset, comparison.AtOnePoint] = field(default_factory=dict)
    subset: Subset | None = WHOLE

    def segments(self, key: Key) -> list[tuple[str, InMemory]]:
        names = (key.names[code] for code in key.codes)
        subsets = dict(zip(names, self.table.groups, strict=True))
        return [(name, self._of(subsets.get(name))) for name in key.omitted or key.names]

    def _of(self, subset: Any) -> "OnCluster":
        sample = self.samples.get(subset, _NO_ROWS)
        return replace(self, sample=sample, subset=subset, is_segment=True)

    @cached_property
    def sizes(self) -> tuple[int, int]:
        return (0, 0) if self.subset is None else self.table.rows.survey.sizes(self.subset)

    @cached_property
    def curves(self) -> Sequence[RocCurve]:
        assert self.subset is not None
        return [*map(RocCurve, self.found[self.subset].tallies)]

    @cached_property
    def _comparison(self) -> Comparison:
        assert self.subset is not None
        plan, rows, level = self.plan, self.table.rows, self.plan.confidence_level
        if plan.fpr is not None:
            _, method = choose_method("tpr", {"fpr": plan.fpr}, plan.resampling, 2, "paired")
            return self.at_fpr[self.subset].compared(rows, ROLES, method, level)
        names = {role: at for at, role in enumerate(ROLES)}
        return comparison.compare_aucs(rows, self.found[self.subset], names, plan.interval, level)

    @cached_property
    def _calls(self) -> list[BoolArray]:
        return [levels == 1 for levels in self.sample.scores]


def gathered(work: Work, check_segments: Callable[[Table, Plan], Any]) -> OnCluster:
    """Run the passes that the plan's metric needs. This gives `work` an outline for its table."""
    plan = work.plan
    _check_plan(plan)
    with opened(work, (plan.scores[0], plan.scores[-1])) as (table, _):
        work.table = table.outline
        if plan.by:
            check_segments(work.table, plan)
        subsets = [WHOLE, *table.groups]
        if plan.cutoff:
            return _at_cutoffs(table, plan, subsets)
        if plan.fpr is None:
            found = find_tallies(table.rows, subsets, paired=subsets)
            return OnCluster(_NO_ROWS, plan, table=table, found=found)
        measure = find_measure("tpr", {"fpr": plan.fpr})
        keeps = keeps_at([Rule("fpr", {"target": plan.fpr})])
        at_fpr = comparison.at_one_point(table.rows, subsets, measure, *keeps)
        found = {name: each.found for name, each in at_fpr.items()}
        old, new = (RocCurve(tally).at(fpr=plan.fpr).cutoff for tally in found[WHOLE].tallies)
        samples = _called(table, [*table.groups], old, new) if plan.by else {}
    return OnCluster(_NO_ROWS, plan, table=table, found=found, samples=samples, at_fpr=at_fpr)


def _check_plan(plan: Plan) -> None:
    more: list[Argument | Message] = []
    if plan.fpr is None and plan.bootstrap is not None:
        more.append(Message("{@interval:{method}}", method=plan.interval))
    refuse_others(plan, ("resamples", "seed"), more)
    if plan.fpr is not None:
        comparison.refuse_sampling(plan.weight_kind)


def _called(
    table: ClusterTable, subsets: list[Subset], old: Cutoff, new: Cutoff
) -> dict[Subset, Sample]:
    views = [(name, [calls(0, old), calls(1, new)]) for name in subsets]
    return dict(zip(subsets, merged_samples(table.rows, views), strict=True))


def _at_cutoffs(table: ClusterTable, plan: Plan, subsets: list[Subset]) -> OnCluster:
    rows, chosen = table.rows, choosers(plan)
    old, new = (chosen[-at](stand_in(rows, at)).cutoff for at in (0, 1))
    samples = _called(table, subsets, old, new)
    whole = samples[WHOLE]
    assert whole.weights is not None
    negatives = whole.weights * ~whole.positive
    fpr = float(negatives[whole.scores[0] == 1].sum() / negatives.sum())
    # The gate also says where the candidate would keep to the baseline's FPR.
    keeps = [keeps_at([old]), keeps_at([new, Rule("fpr", {"target": fpr})])]
    found = find_tallies(rows, [WHOLE], keeps)
    return OnCluster(whole, plan, table=table, found=found, samples=samples)
