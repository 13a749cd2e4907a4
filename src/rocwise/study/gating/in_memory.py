"""The gate's evidence, from a table in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

import rocwise as rw
from rocwise.engine.arrays import Array, BoolArray, IntArray
from rocwise.engine.inputs.sample import Sample, check_sample
from rocwise.stats.compare.calls import paired_rate
from rocwise.stats.compare.comparison import Comparison
from rocwise.stats.compare.difference import ComparisonReason, Difference
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.designs.rates import curve_of, rows_of_groups, sample_of
from rocwise.stats.designs.rest import Pool, difference_limits
from rocwise.stats.distributions import critical_value
from rocwise.stats.effective_size import effective_sizes
from rocwise.study.gating.rules import Measurement, Metric
from rocwise.study.plan import Plan
from rocwise.study.work import Work
from rocwise.tables import Key

ROLES = ("baseline", "candidate")


@dataclass(eq=False)
class InMemory:
    """Rows with the baseline's score and the candidate's, in that order.

    Attributes:
        cutoffs: The thresholds that were given, or chosen on all the rows.
    """

    sample: Sample
    plan: Plan
    cutoffs: Sequence[OperatingPoint] = ()
    is_segment: bool = False

    @classmethod
    def of(cls, work: Work) -> "InMemory":
        table, plan = work.table, work.plan
        scores = dict(zip(ROLES, (table.scores[plan.scores[at]] for at in (0, -1)), strict=True))
        return cls(check_sample(table.is_positive, scores, **work.design), plan)

    def segments(self, key: Key) -> list[tuple[str, "InMemory"]]:
        """One for each of the key's labels, those with no row left too."""
        rows = dict(zip(key.names, rows_of_groups(key.codes), strict=True))
        none = np.empty(0, np.intp)
        return [(name, self._on(rows.get(name, none))) for name in key.omitted or key.names]

    def _on(self, rows: IntArray) -> "InMemory":
        return replace(self, sample=sample_of(self.sample, rows), is_segment=True)

    @cached_property
    def sizes(self) -> tuple[int, int]:
        counts = self.sample.weights if self.sample.weight_kind == "frequency" else None
        negatives, positives = np.bincount(self.sample.positive, counts, 2)
        return int(positives), int(negatives)

    @cached_property
    def curves(self) -> Sequence[RocCurve]:
        if not self.plan.cutoff:
            return [*self._comparison.curves.values()]
        samples = (self.sample._replace(scores=(scores,)) for scores in self.sample.scores)
        return [*filter(None, map(curve_of, samples, self._directions.values()))]

    def can_measure(self, metric: Metric) -> bool:
        return self.sizes[metric == "fpr"] > 0 if self._is_of_calls(metric) else min(self.sizes) > 1

    def _is_of_calls(self, metric: Metric) -> bool:
        return bool(self.plan.cutoff) or metric == "deployed_tpr"

    def measure(self, metric: Metric) -> Measurement:
        if self._is_of_calls(metric):
            return self._rate(~self.sample.positive if metric == "fpr" else self.sample.positive)
        baseline, candidate = self._comparison.values.values()
        return Measurement(baseline, candidate, self._test)

    @property
    def _directions(self) -> dict[str, Any]:
        ends = (self.plan.direction(self.plan.scores[at]) for at in (0, -1))
        return dict(zip(ROLES, ends, strict=True))

    @cached_property
    def _comparison(self) -> Comparison:
        plan, sample = self.plan, self.sample
        statistic: dict[str, Any] = {
            "method": "delong" if plan.interval == "delong" else plan.bootstrap
        }
        if plan.fpr is not None:
            statistic = {"statistic": "tpr", "fpr": plan.fpr, "method": plan.resampling}
        elif plan.partial:
            # A raw area over a narrow range is under any usual margin, and would always pass.
            statistic = {"statistic": "partial_auc", "standardize": True, "method": plan.resampling}
        return rw.compare(
            sample.positive, dict(zip(ROLES, sample.scores, strict=True)),
            direction=self._directions, sample_weight=sample.weights,
            weight_kind=sample.weight_kind, cluster=sample.cluster,
            confidence_level=plan.confidence_level, **statistic, **plan.partial,
        )  # fmt: skip

    def _test(self, margin: float, level: float) -> Difference:
        found = self._comparison.non_inferiority(
            *ROLES[::-1], margin=margin, confidence_level=level
        )
        if not (self.is_segment and found.reason is ComparisonReason.ZERO_VARIANCE):
            return found
        # A constant in place of a perfect score has no variance, and must not slip through as
        # unjudged. No such metric varies more than a share of the smaller class does.
        size = np.array([float(min(effective_sizes(self.curves[0].tally)))])
        old, new = (Pool(np.array([each]), size, size) for each in self._comparison.values.values())
        low, high = difference_limits(new, old, critical_value(level))
        return replace(found, low=low.item(), high=high.item(), reason=None, method="wilson")

    @cached_property
    def _calls(self) -> list[BoolArray]:
        return [
            np.asarray(cutoff.predict(scores))
            for cutoff, scores in zip(self.cutoffs, self.sample.scores, strict=True)
        ]

    def _rate(self, of_class: BoolArray) -> Measurement:
        sample, (old, new) = self.sample._replace(positive=of_class), self._calls
        weights: Array = of_class if sample.weights is None else of_class * sample.weights

        def test(_: float, level: float) -> Difference:
            return replace(paired_rate(sample, new, old, level), first=ROLES[1], second=ROLES[0])

        rates = (float(weights[calls].sum() / weights.sum()) for calls in (old, new))
        return Measurement(next(rates), next(rates), test, np.array_equal(old, new))
