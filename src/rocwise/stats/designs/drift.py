"""Whether a share has got worse in recent periods, wherever the change may have begun."""

import math
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import FloatArray, IntArray
from rocwise.stats.designs.rest import Pool, Shares, before, degrees, deviates, pooled, widening
from rocwise.stats.distributions import same_tail, upper_tail


class Drift(NamedTuple):
    """The strongest sign of a change for the worse. Periods are numbered as they were given.

    Attributes:
        first, last: The periods that it spans. If `has_recovered`, later ones are as good as ever.
        recent, earlier: The mean of those periods, and of the ones before them.
        pvalue: One-sided, and allowing for every period at which it could have begun.
    """

    first: int
    last: int
    recent: float
    earlier: float
    pvalue: float
    has_recovered: bool = False


def find_drift(shares: Shares, sign: int, alarm: float) -> Drift | None:
    """None without two periods that can be tested.

    Args:
        shares: One for each period, in order.
        sign: -1 if a fall is for the worse, and 1 if a rise is.
        alarm: The p-value under which a change, or a recovery from it, is believed.
    """
    periods = shares.is_tested.nonzero()[0]
    if len(periods) < 2:
        return None

    def scan(some: IntArray, way: int) -> Drift:
        found = _scan(shares.of(some), way)
        return found._replace(first=int(some[found.first]), last=int(some[found.last]))

    found = scan(periods, sign)
    since = periods[periods >= found.first]
    if found.pvalue >= alarm or len(since) < 2 or (back := scan(since, -sign)).pvalue >= alarm:
        return found
    # It got better again. Without that dip, are the latest periods still worse, or worse anew?
    rest = scan(periods[(periods < found.first) | (periods >= back.first)], sign)
    if rest.pvalue < alarm:
        return rest if rest.first > back.first else found
    # The recovered periods may have drawn the start too early.
    return scan(periods[periods < back.first], sign)._replace(
        pvalue=found.pvalue, has_recovered=True
    )


def _scan(shares: Shares, sign: int) -> Drift:
    """The most telling split, with Worsley's (1982) bound on the chance of one as telling."""
    from scipy.special import owens_t

    scores, recent, earlier = _splits(shares)
    at = int((sign * scores).argmax())
    z, alike = sign * float(scores[at]), _neighbours(shares)
    crossings = 2 * owens_t(z, np.sqrt((1 - alike) / (1 + alike))).sum()
    pvalue = min(upper_tail(np.array([z]), np.array([math.inf]))[0] + crossings, 1.0)
    means = float(recent.value[at]), float(earlier.value[at])
    return Drift(at + 1, len(scores), *means, float(pvalue))


def _earlier(values: FloatArray) -> FloatArray:
    return before(values)[1:]


def _later(values: FloatArray) -> FloatArray:
    return before(values[::-1])[::-1][:-1]


def _splits(shares: Shares) -> tuple[FloatArray, Pool, Pool]:
    """Between each two periods: the z of those after against those before, and both means."""
    recent, earlier, inflation = (
        pooled(shares, _later),
        pooled(shares, _earlier),
        _inflation(shares),
    )
    df = np.minimum(degrees(recent, earlier), shares.most_df)
    found = deviates(*(each._replace(size=each.size / inflation) for each in (recent, earlier)))
    return same_tail(found, df, math.inf), recent, earlier


def _neighbours(shares: Shares) -> FloatArray:
    """The correlation of each split's difference with the next one's."""
    weight = shares.weight / shares.weight.max()
    own = weight * weight / shares.size
    (a, b), (va, vb) = ((_later(each), _earlier(each)) for each in (weight, own))
    shared = vb[:-1] / (b[:-1] * b[1:]) + va[1:] / (a[:-1] * a[1:]) - own[1:-1] / (a[:-1] * b[1:])
    spread = np.sqrt(va / a**2 + vb / b**2)
    found: FloatArray = (shared / (spread[:-1] * spread[1:])).clip(-0.999, 1)
    return found


def _inflation(shares: Shares) -> Any:
    """The variance of each split's difference, over what it would be if no cluster returned."""
    if shares.overlap is None:
        return 1.0
    cluster, period, error = shares.overlap
    weight = shares.weight / shares.weight.max()
    order = np.lexsort((period, cluster))
    cluster, period, error = cluster[order], period[order], (error * weight[period])[order]
    totals = np.bincount(cluster, error).astype(np.float64)
    ahead = before(error) - before(totals)[cluster]
    behind = totals[cluster] - ahead - error
    own, backward, forward = (
        np.bincount(period, error * other, len(weight)).astype(np.float64)
        for other in (error, ahead, behind)
    )
    a, b, late, early = _later(weight), _earlier(weight), _later(forward), _earlier(backward)
    across = backward.sum() - late - early
    apart = _later(own) / a**2 + _earlier(own) / b**2
    return widening(apart, 2 * (late / a**2 + early / b**2 - across / (a * b)))
