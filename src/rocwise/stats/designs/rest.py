"""Each group against the rest, for any share: an AUC or a rate.

"The rest" is the mean of the other groups' values, each weighted by its size. For a plain rate
that is the rate of all the other rows. For an AUC it is not the AUC of the other rows together,
which also ranks one group against another, and so can exceed that of every group.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray
from rocwise.stats.compare.contrasts import holm
from rocwise.stats.distributions import TINY, critical_value, upper_tail, wilson_limits

GAP_COLUMNS = ("rest", "gap", "gap_low", "gap_high", "pvalue")


class Overlap(NamedTuple):
    """What each cluster adds to the error of each group that it has rows in."""

    cluster: IntArray
    group: IntArray
    error: Array


class Shares(NamedTuple):
    """One share for each group.

    Attributes:
        value: NaN where the group has none.
        size: The independent observations that it is worth: value × (1 - value) / variance.
        weight: Its part in a mean of groups. Chance must not tie it to the value. A group whose
            weight is 0 is not tested.
        df: The degrees of freedom of its variance.
    """

    value: FloatArray
    size: FloatArray
    weight: FloatArray
    df: FloatArray
    overlap: Overlap | None = None

    def of(self, groups: IntArray) -> "Shares":
        """Some of the groups, in the given order."""
        overlap = self.overlap
        if overlap is not None:
            place = np.full(len(self.value), -1)
            place[groups] = np.arange(len(groups))
            kept = place[overlap.group] >= 0
            overlap = Overlap(
                overlap.cluster[kept], place[overlap.group[kept]], overlap.error[kept]
            )
        value, size, weight, df = (column[groups] for column in self[:4])
        return Shares(value, size, weight, df, overlap)

    @property
    def is_tested(self) -> BoolArray:
        return (self.weight > 0) & (self.size > 0) & ~np.isnan(self.value)

    @property
    def most_df(self) -> float:
        """Groups that share their clusters do not add up their degrees of freedom."""
        if self.overlap is None:
            return np.inf
        return max(int(np.count_nonzero(np.bincount(self.overlap.cluster))) - 1, 1)


class Pool(NamedTuple):
    """Means of groups, with the independent observations that each is worth."""

    value: FloatArray
    size: FloatArray
    df: FloatArray


def pooled(shares: Shares, total: Callable[[FloatArray], FloatArray]) -> Pool:
    """The weighted means of the sets of groups that `total` adds up."""
    weight = shares.weight / shares.weight.max()
    variances, whole = weight * weight / shares.size, total(weight)
    variance = total(variances)
    with np.errstate(divide="ignore"):
        df = variance**2 / total(variances**2 / shares.df)  # Satterthwaite's.
    return Pool((total(weight * shares.value) / whole).clip(0, 1), whole * whole / variance, df)


def before(values: FloatArray) -> FloatArray:
    """The sum of the values ahead of each."""
    return np.concatenate([[0.0], values[:-1].cumsum()])


def _others(values: FloatArray) -> FloatArray:
    """Not the total less each value, which a dominant one would round away."""
    return before(values) + before(values[::-1])[::-1]


def deviates(first: Pool, second: Pool) -> FloatArray:
    """The signed root of the likelihood ratio of two binomial shares, at their effective sizes.

    Its tail holds far out, where a small group's z score would pass for a finding among thousands
    of groups. With its correction for continuity it is close to Fisher's exact test.
    """
    both = first.size + second.size
    common = (first.value * first.size + second.value * second.size) / both
    excess = (first.value - second.value) * first.size * (second.size / both)
    moved = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
    deviance = np.zeros(len(both))
    for size, shift in ((first.size, moved), (second.size, -moved)):
        for expected, more in ((size * common, shift), (size * (1 - common), -shift)):
            ratio = np.maximum(more / (expected + TINY), 1e-15 - 1)
            deviance += (expected + more) * np.log1p(ratio) - more
    found: FloatArray = np.sign(excess) * np.sqrt(2 * np.maximum(deviance, 0))
    return found


def degrees(first: Pool, second: Pool) -> FloatArray:
    """Those of the variance of a difference."""
    a, b = 1 / first.size, 1 / second.size
    with np.errstate(divide="ignore"):
        df: FloatArray = (a + b) ** 2 / (a * a / first.df + b * b / second.df)
    return df


def difference_limits(first: Pool, second: Pool, z: Any) -> tuple[FloatArray, FloatArray]:
    """Newcombe's (1998) limits for the difference of two independent shares."""
    (low, high), (other_low, other_high) = (wilson_limits(*each[:2], z) for each in (first, second))
    gap = first.value - second.value
    below = np.hypot(first.value - low, other_high - second.value)
    return gap - below, gap + np.hypot(high - first.value, second.value - other_low)


def against_rest(shares: Shares, confidence_level: float) -> dict[str, FloatArray]:
    """`GAP_COLUMNS`: the rest's value, the group's less that, its limits and its two-sided test."""
    found = np.full((len(GAP_COLUMNS), len(shares.value)), np.nan)
    tested = shares.is_tested.nonzero()[0]
    if len(tested) > 1:
        shares = shares.of(tested)
        own, rest = Pool(shares.value, shares.size, shares.df), pooled(shares, _others)
        df, inflation = np.minimum(degrees(own, rest), shares.most_df), _inflation(shares)
        own, rest = (each._replace(size=each.size / inflation) for each in (own, rest))
        limits = difference_limits(own, rest, critical_value(confidence_level, df))
        pvalue = 2 * upper_tail(np.abs(deviates(own, rest)), df)
        found[:, tested] = rest.value, own.value - rest.value, *limits, pvalue
    return dict(zip(GAP_COLUMNS, found, strict=True))


def _inflation(shares: Shares) -> Any:
    """The variance of each gap, over what it would be if no cluster spanned groups."""
    if shares.overlap is None:
        return 1.0
    cluster, group, error = shares.overlap
    weight = shares.weight / shares.weight.max()
    by_group = functools.partial(np.bincount, group, minlength=len(weight))
    weighted = error * weight[group]
    elsewhere = np.bincount(cluster, weighted)[cluster] - weighted
    others, own, shared = _others(weight), by_group(error * error), by_group(error * elsewhere)
    apart = own + _others(weight * weight * own) / others**2
    # The pairs of other groups that share a cluster: all pairs, less those with this group.
    among_others = _others(weight * shared) - weight * shared
    return widening(apart, among_others / others**2 - 2 * shared / others)


def widening(apart: FloatArray, shared: FloatArray) -> FloatArray:
    """A variance with what shared clusters add, over that without.

    They usually cancel a little. More than half is not believed, as a few clusters can feign it.
    """
    return np.maximum(1 + shared / (apart + TINY), 0.5)


def adjusted(*families: FloatArray) -> list[Array]:
    """Holm's adjustment over all of these p-values. The two tests of just two groups are one."""
    repeats = [np.count_nonzero(~np.isnan(each)) == 2 for each in families]
    tests = [
        each[~np.isnan(each)][: 1 if twice else None]
        for each, twice in zip(families, repeats, strict=True)
    ]
    ends = np.cumsum([len(each) for each in tests])
    found = [each.copy() for each in families]
    for column, own in zip(found, np.split(holm(np.concatenate(tests)), ends[:-1]), strict=True):
        column[~np.isnan(column)] = own
    return found
