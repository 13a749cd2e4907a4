"""Scores against each other at one horizon, from the same rows' effects."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocwise.engine.arrays import IntArray
from rocwise.engine.design import Variance
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.sort.ranking import rank
from rocwise.stats.compare.comparison import Comparison
from rocwise.stats.compare.contrasts import Contrasts, spread_of
from rocwise.stats.compare.venkatraman import Pairing
from rocwise.stats.estimate import VarianceReason
from rocwise.stats.survival.cohort import Horizon

# Effects that differ by rounding alone have a sum of squares far below this.
_NOISE = 1e-26


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _WithoutCurves(Comparison):
    """Its tests need each AUC's variance, and no curve."""

    own: Variance

    @property
    def _variances(self) -> Variance:
        return self.own


def compared_at(
    horizon: Horizon, scores: Mapping[str, tuple[IntArray, int]], confidence_level: float
) -> Comparison:
    """From each score's slots, as `Horizon.auc` takes them, and its number of levels."""
    aucs, rows = zip(*(horizon.auc(*own) for own in scores.values()), strict=True)
    effects = np.array(rows)
    del rows
    variances = Variance(*np.array([horizon.variance(own) for own in effects]).T)
    recovered = np.array([horizon.recovered(own) for own in effects])
    rankings = [rank(horizon.known(slots), "lower") for slots, _ in scores.values()]
    pairing = Pairing.of(Sample(horizon.is_case, ()), rankings, aucs)._replace(rankings=())
    whole, part = (spread_of(own, pairing.kinds, _NOISE) for own in (effects, recovered))
    spread = np.maximum(whole - part, 0) * horizon.bessel
    contrasts = Contrasts(values=np.array(aucs), spread=spread, df=horizon.df, spread_df=horizon.df)
    no_curves: dict[str, Any] = dict.fromkeys(scores)
    return _WithoutCurves(
        curves=no_curves, statistic="AUC", confidence_level=confidence_level, own=variances,
        _contrasts=contrasts, _method=None, _pairing=pairing, _no_variance=VarianceReason.ONE_ROW,
    )  # fmt: skip


def with_wald_limits(found: Comparison) -> Comparison:
    """The same with the plain z test."""
    return replace(found, _method="Wald", _contrasts=replace(found._contrasts, df=math.inf))
