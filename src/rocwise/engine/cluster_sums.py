"""Add up a cluster's rows once, where every resample would otherwise go through them all."""

from typing import NamedTuple, Self

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, IntArray, dot
from rocwise.engine.sort.ranking import rank
from rocwise.engine.threads import map_threads

# Room for rounding in a running sum.
_LEEWAY = 1e-4


def merged_rows(
    clusters: IntArray, ends: IntArray, weights: Array | None
) -> tuple[IntArray, IntArray, Array]:
    """One weighted row for each cluster between each two points; `ends` counts the rows passed.

    >>> merged_rows(np.array([0, 1, 0, 1, 1]), np.array([0, 3, 5]), None)
    (array([0, 1, 1]), array([0, 2, 3]), array([2, 1, 2]))
    """
    stretch = np.arange(len(ends) - 1).repeat(np.diff(ends))
    alike = rank(clusters, "lower", stretch)
    starts = np.append(True, alike.last[:-1]).nonzero()[0]
    if weights is None:
        sums = np.diff(starts, append=len(clusters))
    else:
        sums = np.add.reduceat(alike.gather(weights), starts)
    return clusters[alike.order[starts]], starts.searchsorted(ends), sums


def reach_of(
    clusters: IntArray, weights: Array | None, low: float, high: float
) -> tuple[float, float, float]:
    """For one class's rows along the curve: its heaviest cluster, and the running counts between
    which some cluster's own rate is from `low` to `high`. A resample's rate is a mean of those.

    >>> np.round(reach_of(np.array([0, 0, 1, 0, 1, 1]), None, 0.5, 0.5), 3)
    array([3., 1., 5.])
    """
    weights = np.ones(len(clusters)) if weights is None else weights.astype(np.float64)
    totals, running = np.bincount(clusters, weights), weights.cumsum()
    # Each cluster's shares add up to 1, so the sum's rounding is small beside every cluster.
    order = rank(clusters, "lower").order
    shares = (weights / totals[clusters])[order]
    after = shares.cumsum() - ((totals > 0).cumsum() - 1)[clusters[order]]
    first = order[after >= low - _LEEWAY].min(initial=len(order) - 1)
    last = order[after - shares <= high + _LEEWAY].max(initial=0)
    earliest, latest = running[first] - weights[first], running[last]
    return float(totals.max()), float(earliest) * (1 - _LEEWAY), float(latest) * (1 + _LEEWAY)


class ClassRows(NamedTuple):
    """One class's rows in the order of the curve, and how many clusters are drawn from."""

    cluster: IntArray
    weights: Array | None
    n_clusters: int


class PairTable(NamedTuple):
    """The pairs between each two clusters, from which a resample's AUC needs no row.

    Attributes:
        lost: The weight of the pairs that one cluster's negatives (a row) win from another's
            positives (a column).
        positives, negatives: Each cluster's weight of that class.
    """

    lost: FloatArray
    positives: FloatArray
    negatives: FloatArray

    @classmethod
    def of(cls, positives: ClassRows, negatives: ClassRows, ahead: list[IntArray]) -> Self:
        """`ahead` counts the negatives that lead each positive. Two counts bracket the ties."""
        totals = [np.bincount(*own).astype(np.float64) for own in (positives, negatives)]
        # Powers of two round nothing, and keep the products of extreme weights in range.
        scales = [2.0 ** -int(np.frexp(own.sum())[1]) for own in totals]
        shares = None if positives.weights is None else positives.weights * scales[0]

        def lost_to(own: IntArray) -> Array:
            weights = np.ones(len(own)) if negatives.weights is None else negatives.weights[own]
            passed = np.append(0.0, (weights * scales[1]).cumsum()) / len(ahead)
            first, *others = (
                passed.repeat(np.diff(at.searchsorted(own, "right"), prepend=0, append=len(at)))
                for at in ahead
            )
            lost = sum(others, first)
            if shares is None:
                return np.bincount(positives.cluster, lost, positives.n_clusters) * scales[0]
            return np.bincount(positives.cluster, lost * shares, positives.n_clusters)

        sizes = np.bincount(negatives.cluster, minlength=negatives.n_clusters)
        members = np.split(rank(negatives.cluster, "lower").order, sizes.cumsum()[:-1])
        table = map_threads(lost_to, members, len(members) * len(positives.cluster))
        return cls(np.array(table), totals[0] * scales[0], totals[1] * scales[1])

    def auc(self, of_positives: Array, of_negatives: Array) -> FloatArray:
        """From how often each cluster was drawn; a row for each resample."""
        positives, negatives = of_positives.astype(np.float64), of_negatives.astype(np.float64)
        lost = dot(negatives, dot(self.lost, positives[:, None]))
        pairs = dot(positives, self.positives) * dot(negatives, self.negatives)
        auc: FloatArray = np.maximum(pairs - lost, 0) / pairs
        return auc
