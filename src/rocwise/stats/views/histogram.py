"""Each class's scores in bins, read off the tally by binary search."""

import bisect
import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, plain
from rocwise.engine.tally import Tally

# Scores beyond this are counted as off the axis, so that the axis's length stays finite.
_FARTHEST = 1e300
# Each class's bulk is what is left without this share at either end.
_TAIL = 0.02
_FEWEST_BINS = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class Histogram:
    """The two classes' counts, or weights, in bins of equal width on the score axis.

    A score on an inner edge is in the bin on the side that is called positive, so a threshold on
    an edge splits the bins exactly.

    Attributes:
        edges: The bins' increasing limits, as positions (see `position`).
        positives, negatives: Two longer than there are bins. The first and the last hold what is
            below and above the edges: infinities, far outliers, and zeros on a log axis.
        is_log: The bins have equal widths on a log axis, as skewed scores need.
        is_discrete: Each bin is centred on one possible score.
        origin: 0, or what is subtracted from scores too crowded for an axis to tell apart.
    """

    edges: FloatArray
    positives: Array
    negatives: Array
    is_log: bool
    is_discrete: bool
    origin: Any

    def position(self, score: Any) -> float:
        """Where a score lies on the axis. It may be outside the edges."""
        return _position(score, self.origin)


def histogram(tally: Tally, max_bins: int = 50, *, axis: Tally | None = None) -> Histogram:
    """Bin a tally's scores: in about `max_bins` bins at most, and in fewer for a small sample.

    The bins are those that suit `axis`, if it is given.

    >>> from rocwise import roc
    >>> bins = histogram(roc([0, 0, 1, 0, 1, 1], [1, 1, 2, 2, 3, np.inf]).tally)
    >>> bins.edges, bins.positives, bins.negatives
    (array([0.5, 1.5, 2.5, 3.5]), array([0, 0, 1, 1, 1]), array([0, 2, 1, 0, 0]))
    """
    axis = tally if axis is None else axis
    finite = _between(_rising(axis), -_FARTHEST, _FARTHEST)
    shown, is_log = _axis_scores(axis, finite) if len(finite) else (np.zeros(1), False)
    origin = _origin(shown)
    low, high = _position(shown[0], origin), _position(shown[-1], origin)
    wanted = min(max(_FEWEST_BINS, round(2 * math.sqrt(min(axis.class_sizes)))), max_bins)
    lattice = None if is_log else _lattice_edges(shown, origin, min(2 * wanted, max_bins))
    if lattice is not None:
        edges = lattice
    elif is_log:
        edges = np.geomspace(low, high, wanted + 1)
    else:
        edges = _round_edges(low, high, wanted)
    positives, negatives = _counts(tally, _rising(tally), edges, origin)
    return Histogram(
        edges=edges, positives=positives, negatives=negatives, is_log=is_log,
        is_discrete=lattice is not None, origin=origin,
    )  # fmt: skip


def _rising(tally: Tally) -> Array:
    return tally.scores if tally.direction == "lower" else tally.scores[::-1]


def _position(score: Any, origin: Any = 0) -> float:
    if not origin and isinstance(score, np.float32 | np.float16):
        return float(str(score))  # The float32 that prints as 0.7 belongs on the edge at 0.7.
    try:
        return float(plain(score) - origin)
    except OverflowError:
        return math.inf if score > origin else -math.inf


def _between(rising: Array, low: float, high: float) -> Array:
    start = bisect.bisect_left(rising, low, key=_position)
    return rising[start : bisect.bisect_right(rising, high, key=_position)]


def _axis_scores(tally: Tally, finite: Array) -> tuple[Array, bool]:
    """The distinct scores that the axis spans, and whether it is a log axis."""
    least, most = _position(finite[0]), _position(finite[-1])
    marks = np.clip([_quantiles(tally, counts) for counts in (tally.tp, tally.fp)], least, most)
    low, high, median = marks.min(), marks.max(), marks[:, 1].max()
    if least >= 0 and 0 < median < high / 5 and low < median / 2 and len(finite) > _FEWEST_BINS:
        above_zero = _between(finite, 1 / _FARTHEST, _FARTHEST)
        near = _between(above_zero, (low or median / 100) / 100, high * 100)
        if len(near) > _FEWEST_BINS:
            return near, True
    near = _between(finite, low - (high - low), high + (high - low))
    return (near if len(near) > 1 else finite), False


def _quantiles(tally: Tally, counts: Array) -> list[float]:
    """One class's median, between the two ends of its bulk."""
    shares = (_TAIL, 0.5, 1 - _TAIL)
    points = (bisect.bisect_left(counts, share * counts[-1], lo=1) for share in shares)
    return [_position(tally.scores[point - 1]) for point in points]


def _origin(shown: Array) -> Any:
    low, high = _position(shown[0]), _position(shown[-1])
    is_crowded = high - low < 1e-9 * abs(low) and (len(shown) > 1 or abs(low) > 1e9)
    return plain(shown[0]) if is_crowded else 0


def _lattice_edges(shown: Array, origin: Any, most: int) -> FloatArray | None:
    """Edges halfway between the steps of a rating scale, or None if the scores are not one."""
    low, high = _position(shown[0], origin), _position(shown[-1], origin)
    if high - low < 1 / _FARTHEST:
        return np.array([low - 0.5, high + 0.5])
    if len(shown) > most:
        return None
    offsets = np.array([_position(score, origin) for score in shown]) - low
    step = max(np.diff(offsets).min(), (high - low) / (2 * most))
    steps = offsets / step
    if steps[-1] >= most or np.abs(steps - steps.round()).max() > 1e-3:
        return None
    return np.linspace(low - step / 2, high + step / 2, round(steps[-1]) + 2)


def _round_edges(low: float, high: float, wanted: int) -> FloatArray:
    """Multiples of 1, 2 or 5 times a power of ten: rounded scores then fill the bins evenly."""
    rough = (high - low) / wanted
    power = math.floor(math.log10(rough))
    factor = next(factor for factor in (1, 2, 5, 10) if factor * 10.0**power >= rough * 0.999)
    width = factor * 10.0**power
    multiples = range(math.floor(low / width) - 1, math.ceil(high / width) + 2)
    edges = np.array([float(f"{multiple * factor}e{power}") for multiple in multiples])
    return edges[edges.searchsorted(low, "right") - 1 : edges.searchsorted(high) + 1]


def _counts(tally: Tally, rising: Array, edges: FloatArray, origin: Any) -> tuple[Array, Array]:
    key = partial(_position, origin=origin)
    is_lower = tally.direction == "lower"
    inner = bisect.bisect_right if is_lower else bisect.bisect_left
    finders = [bisect.bisect_left, *[inner] * (len(edges) - 2), bisect.bisect_right]
    under = [
        find(rising, edge, key=key) for find, edge in zip(finders, edges.tolist(), strict=True)
    ]
    cuts = np.array([0, *under, len(rising)])
    points = cuts if is_lower else len(rising) - cuts
    return np.abs(np.diff(tally.tp[points])), np.abs(np.diff(tally.fp[points]))
