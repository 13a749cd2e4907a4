"""The uncertainty of the differences between scores: from variances, or from resamples.

Every method takes two arrays that number the first and the second score of some pairs.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray, dot
from rocwise.engine.design import Design, Variance
from rocwise.engine.inputs.matrix import map_columns
from rocwise.engine.placements import auc_variance, cluster_deviations, row_terms
from rocwise.engine.resampling.resampler import Counts, Resampler
from rocwise.engine.tally import Tally
from rocwise.stats.bootstrap.intervals import Bootstrap, BootstrapReason, expansion
from rocwise.stats.bootstrap.measures import Measure
from rocwise.stats.bootstrap.replicates import Replicates
from rocwise.stats.compare.difference import ComparisonReason, Difference, OverallTest
from rocwise.stats.compare.venkatraman import Pairing
from rocwise.stats.distributions import critical_value
from rocwise.stats.estimate import Reason

# A variance this much smaller than those that it was subtracted from is mostly rounding error.
_CANCELLED = 1e-7
# The rounding error of a placement, or of a statistic in one resample, is well under this.
_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False, kw_only=True)
class Contrasts:
    """Differences that are close to normal.

    Attributes:
        values: Each score's statistic.
        spread: The variance of each pair's difference.
        df: The degrees of freedom of a t test; infinite for a z test.
        spread_df: The degrees of freedom with which the variances were estimated.
    """

    values: FloatArray
    spread: FloatArray
    df: float
    spread_df: float

    def degrees(self, first: IntArray, second: IntArray) -> FloatArray:
        return np.full(len(first), self.df)

    def limits(self, first: IntArray, second: IntArray, level: float) -> FloatArray:
        value = self.values[first] - self.values[second]
        se = self.spread[first, second] ** 0.5
        reach = critical_value(level, self.degrees(first, second)) * se
        return np.array([np.maximum(value - reach, -1), np.minimum(value + reach, 1)])

    def deviates(self, first: IntArray, second: IntArray, null: float, level: float) -> FloatArray:
        """Each pair's z or t against a true difference of `null`. Its variance must be above 0."""
        found: FloatArray = self.values[first] - self.values[second] - null
        return found / self.spread[first, second] ** 0.5

    def is_bound(self, first: IntArray, second: IntArray, null: float) -> BoolArray:
        """Whether each pair's evidence against `null` may be stronger than its deviate shows."""
        return np.zeros(len(first), np.bool_)

    def overall(self) -> OverallTest:
        """Test the differences from the first score, as far as they are linearly independent."""
        to_first, gaps = self.spread[0, 1:], self.values[1:] - self.values[0]
        covariance = (to_first[:, None] + to_first - self.spread[1:, 1:]) / 2
        scale = np.sqrt(np.where(to_first > 0, to_first, 1.0))
        strengths, axes = np.linalg.eigh(covariance / np.outer(scale, scale))
        along, varies = (gaps / scale) @ axes, strengths > 1e-10 * max(strengths[-1], 1.0)
        rank = int(varies.sum())
        if rank > max(self.spread_df, 1):
            return OverallTest(df=rank, reason=ComparisonReason.TOO_MANY_SCORES)
        if np.abs(along[~varies]).sum() > 1e-4 * np.abs(along).sum():
            return OverallTest(df=rank, reason=ComparisonReason.ZERO_VARIANCE)
        if rank == 0:
            return OverallTest(statistic=0.0, df=0, pvalue=1.0)
        return self._tested(float(np.sum(along[varies] ** 2 / strengths[varies])), rank)

    def _tested(self, statistic: float, rank: int) -> OverallTest:
        """Hotelling's correction. At infinite `df` the test is by χ², which ignores it."""
        df = self.df if rank == 1 else self.spread_df
        return overall_test(statistic, rank, df / (df - rank + 1), df - rank + 1)


def paired(pairing: Pairing, tallies: Sequence[Tally]) -> Contrasts:
    """DeLong's, for scores on the same rows."""
    sample = pairing.sample
    if sample.cluster is None:
        deviations, (n, m) = _row_deviations(pairing, tallies)
        df = math.inf
    else:
        deviations = np.empty((len(tallies), 3 * int(sample.cluster.max()) + 3))
        map_columns(
            lambda score: cluster_deviations(tallies[score], out=deviations[score]),
            len(tallies), len(sample.positive),
        )  # fmt: skip
        variance = auc_variance(tallies[0])
        m, n, df = variance.positive_size, variance.negative_size, variance.df
    size = float(min(m, n))
    spread, spread_df = spread_of(deviations, pairing.kinds, noise_at(size)), size - 1
    if len(tallies) > 2 and sample.cluster is None and spread.max() > 0:
        negative, positive = np.bincount(sample.positive, dot(deviations.T, deviations.T))
        spread_df = satterthwaite(positive, negative, m, n)
    aucs = np.array([tally.auc for tally in tallies])
    return Contrasts(values=aucs, spread=spread, df=float(df), spread_df=float(spread_df))


def _row_deviations(pairing: Pairing, tallies: Sequence[Tally]) -> tuple[FloatArray, Array]:
    """Each score's, for independent rows; and the negatives' and the positives' effective size."""
    sample = pairing.sample
    design = Design(sample.positive, (1, 2), sample.weights, sample.weight_kind)
    deviations = np.empty((len(tallies), len(sample.positive)))

    def fill(score: int) -> None:
        terms = row_terms(tallies[score], pairing.rankings[score], sample.positive)
        design.deviations(terms, out=deviations[score])

    map_columns(fill, len(tallies), len(sample.positive))
    return deviations, design.sizes[0]


def noise_at(size: float) -> float:
    """The variance that rounding can feign, if the smaller class has this effective size."""
    return _ROUNDING**2 / size


def satterthwaite(positive: float, negative: float, m: float, n: float) -> float:
    """The degrees of freedom of a variance, from each class's part and size."""
    variance = Variance(positive, negative, 0.0, m, n, math.inf)
    return float(variance.total**2 / _unsteadiness_of(variance))


def overall_test(statistic: float, rank: int, excess: float, df: float) -> OverallTest:
    """By χ² at infinite `df`, or else by F, which is the statistic over `rank × excess`."""
    from scipy.special import chdtrc, fdtrc

    f = math.nan if math.isinf(df) else statistic / rank / excess
    tail = chdtrc(rank, statistic) if math.isinf(df) else fdtrc(rank, df, f)
    return OverallTest(statistic=statistic, df=rank, pvalue=float(tail), denominator_df=df, f=f)


@dataclass(frozen=True, eq=False, kw_only=True)
class IndependentContrasts(Contrasts):
    """Separate samples: Welch's tests, with Satterthwaite's degrees of freedom.

    Attributes:
        variances: Each sample's own.
        sizes: The effective size of each sample's smaller class.
        unsteadiness: The sum, over each variance's parts, of the part squared over its df.
    """

    variances: FloatArray
    sizes: FloatArray
    unsteadiness: FloatArray

    @classmethod
    def of(cls, tallies: Sequence[Tally]) -> "IndependentContrasts":
        found = [auc_variance(tally) for tally in tallies]
        variances = np.array([variance.total for variance in found])
        return cls(
            values=np.array([tally.auc for tally in tallies]),
            spread=(variances[:, None] + variances) * (1 - np.eye(len(found))),
            df=math.nan,
            spread_df=math.inf,
            variances=variances,
            sizes=np.array([min(v.positive_size, v.negative_size) for v in found], np.float64),
            unsteadiness=np.array([_unsteadiness_of(variance) for variance in found]),
        )

    def degrees(self, first: IntArray, second: IntArray) -> FloatArray:
        with np.errstate(invalid="ignore"):
            unsteadiness = self.unsteadiness[first] + self.unsteadiness[second]
            degrees: FloatArray = self.spread[first, second] ** 2 / unsteadiness
        return degrees

    def overall(self) -> OverallTest:
        """Welch's test, with each variance moved to the common AUC.

        A sample whose AUC is high by chance also looks precise, so among many samples the
        variances as estimated would raise false alarms.
        """
        if len(self.values) == 2 or not self.variances.any():
            return super().overall()
        aucs, sizes, rank = self.values, self.sizes, len(self.values) - 1
        weights = auc_worth(aucs, self.variances, sizes)
        common = np.average(aucs, weights=weights)
        statistic = float(np.sum(weights * (aucs - common) ** 2) / (common * (1 - common)))
        excess = float(np.sum((1 - weights / weights.sum()) ** 2 / np.maximum(sizes - 1, 1)))
        span = rank * (rank + 2)
        inflation = 1 + 2 * (rank - 1) * excess / span
        test = overall_test(statistic, rank, inflation, span / (3 * excess))
        return replace(test, method="welch")

    def _tested(self, statistic: float, rank: int) -> OverallTest:
        return overall_test(statistic, rank, 1.0, self.degrees(np.array([0]), np.array([1])).item())


def _unsteadiness_of(variance: Variance) -> Any:
    """A variance squared over its degrees of freedom: Satterthwaite's, without clusters."""
    if math.isfinite(variance.df):
        return variance.total**2 / variance.df
    parts = (variance.positive, variance.positive_size), (variance.negative, variance.negative_size)
    return sum(part**2 / max(size - 1, 1) for part, size in parts)


def auc_worth(auc: FloatArray, variance: FloatArray, fewer: FloatArray) -> FloatArray:
    """The effective size A(1 - A) / variance, with 3/4 of a misranked row added.

    `fewer` is the size of the smaller class.
    """
    return (auc * (1 - auc) + 0.75 / fewer) / (variance + 0.5 / fewer**2)


@dataclass(frozen=True, eq=False, kw_only=True)
class ResampledContrasts(Contrasts):
    """Differences whose limits and tests are read off their bootstrap distributions.

    Attributes:
        resampled: A row for each score, a column for each resample.
        influence: Unless the limits are plain percentiles: the jackknife's effects, a row for each
            score, and the units that they stand for.
        units: See `Replicates`.
        is_widened: Whether the influence widens the limits, or else gives BCa's.
    """

    resampled: FloatArray
    influence: tuple[FloatArray, FloatArray] | None
    units: int | None
    is_widened: bool = False

    def _replicates(self, first: IntArray, second: IntArray) -> list[Replicates]:
        def pair(a: int, b: int) -> Replicates:
            values = self.resampled[a] - self.resampled[b]
            found = Replicates(self.values[a] - self.values[b], values, units=self.units)
            if self.influence is None:
                return found
            effects, stands_for = self.influence
            return found.with_influence(effects[a] - effects[b], stands_for, self.is_widened)

        return list(map(pair, first.tolist(), second.tolist()))

    def limits(self, first: IntArray, second: IntArray, level: float) -> FloatArray:
        found = [pair.limits(level) for pair in self._replicates(first, second)]
        return np.array(found).reshape(-1, 2).T.clip(-1, 1)

    def deviates(self, first: IntArray, second: IntArray, null: float, level: float) -> FloatArray:
        return np.array([pair.deviate(null) for pair in self._replicates(first, second)])

    def is_bound(self, first: IntArray, second: IntArray, null: float) -> BoolArray:
        return np.array([pair.is_bound(null) for pair in self._replicates(first, second)], np.bool_)


def resampled(
    resamplers: Sequence[Resampler], tallies: Sequence[Tally], measure: Measure, method: Bootstrap
) -> tuple[Contrasts, Reason]:
    """Resample each sample on its own. A paired sample is one resampler that reads every score."""

    def resample(resampler: Resampler, seed: int) -> tuple[Array, Array, Any]:
        """Each score's value, its resampled values, and the jackknife's effects and units."""
        scores = range(len(resampler.paths))

        def function(counts: Counts) -> Array:
            return np.stack([measure.resampled(resampler, counts, s) for s in scores], axis=1)

        values = function(resampler.observed())[0]
        if min(resampler.units) < 2:
            nothing = np.full((len(values), method.n_resamples), np.nan)
            return values, nothing, (np.zeros((1, len(values))), np.ones(1))
        drawn = resampler.map_draws(function, method.n_resamples, seed).T
        influence = None if method.method == "percentile" else resampler.influence(function)
        return values, drawn, influence

    found = [resample(resampler, seed) for seed, resampler in enumerate(resamplers, method.rng)]
    values, drawn = (np.concatenate([one[part] for one in found]) for part in (0, 1))
    influence = None
    if method.method != "percentile":
        effects, stands_for = zip(*(one[2] for one in found), strict=True)
        # A sample's units do nothing to another sample's scores. SciPy's `block_diag` would
        # load `scipy.linalg`, which adds a tenth to a short run.
        blocks = [[own.T if own is of else np.zeros((own.shape[1], len(of))) for of in effects]
                  for own in effects]  # fmt: skip
        influence = np.block(blocks), np.concatenate(stands_for)
    fewest = min(min(resampler.units) for resampler in resamplers)
    units = expansion(method, fewest, any(tally.is_clustered for tally in tallies))
    centred = (drawn - drawn.mean(axis=1, keepdims=True)) / math.sqrt(method.n_resamples - 1)
    inflation = 1 if units is None else units / max(units - 1, 1)
    contrasts = ResampledContrasts(
        values=values,
        spread=spread_of(centred, np.arange(len(values)), _ROUNDING**2) * inflation,
        df=math.inf if units is None else units - 1.0,
        spread_df=fewest - 1.0,
        resampled=drawn,
        influence=influence,
        units=units,
        is_widened=method.method == "widened-percentile",
    )
    why = BootstrapReason.NOTHING_TO_RESAMPLE if fewest < 2 else BootstrapReason.RESAMPLES_UNDEFINED
    return contrasts, why


def spread_of(deviations: FloatArray, kinds: IntArray, noise: float) -> FloatArray:
    """The sum of squares of the difference of each two rows of `deviations`.

    The first row is subtracted from all, in place. Rows of the same kind are known to be equal.
    A result up to `noise` is zero.
    """
    deviations[1:] -= deviations[0]
    spread = np.zeros((len(kinds), len(kinds)))
    if len(kinds) == 2:
        spread[0, 1] = spread[1, 0] = dot(deviations[1], deviations[1])
    else:
        deviations[0] = 0
        products = deviations @ deviations.T
        sums = products.diagonal()[:, None] + products.diagonal()
        spread = sums - 2 * products
        doubtful = (spread < _CANCELLED * sums) & (kinds[:, None] != kinds)
        for a, b in zip(*np.triu(doubtful).nonzero(), strict=True):
            gaps = deviations[a] - deviations[b]
            spread[a, b] = spread[b, a] = dot(gaps, gaps)
    spread[(spread <= noise) | (kinds[:, None] == kinds)] = 0
    return spread


def holm(pvalues: FloatArray) -> Array:
    """Holm's step-down adjustment. A pair without a p-value still counts as a test.

    >>> holm(np.array([0.01, 0.04, 0.03]))
    array([0.03, 0.06, 0.06])
    """
    order = pvalues.argsort()
    adjusted = np.empty(len(pvalues))
    adjusted[order] = np.maximum.accumulate(pvalues[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)


def with_holm(family: Collection[Difference]) -> list[Difference]:
    """The same differences, with their p-values adjusted over them all."""
    adjusted = holm(np.array([gap.pvalue for gap in family])).tolist()
    return [replace(gap, holm_pvalue=p) for gap, p in zip(family, adjusted, strict=True)]
