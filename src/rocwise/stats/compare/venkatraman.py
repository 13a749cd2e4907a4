"""Venkatraman's permutation tests, which compare whole curves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, IntArray
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.resampling.permutation import independent_distances, paired_distances
from rocwise.engine.sort.ranking import Ranking
from rocwise.engine.tally import Tally
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.compare.difference import p_text
from rocwise.stats.result import MethodName, Result

# Frequency weights are written out as rows, up to this many.
_MOST_OBSERVATIONS = 10_000_000
_TOO_HEAVY = Message("The frequency weights add up to {n:,}, and Venkatraman's test takes {most:,}")


class Pairing(NamedTuple):
    """The rows that some scores share, and how each score ranks them.

    Attributes:
        kinds: For each score, the first one that ranks the rows exactly as it does.
    """

    sample: Sample
    rankings: Sequence[Ranking]
    kinds: IntArray

    @classmethod
    def of(cls, sample: Sample, rankings: Sequence[Ranking], aucs: Sequence[float]) -> "Pairing":
        """Tied rows keep their order, so scores that rank alike have equal rankings."""
        seen: dict[tuple[float, int, bytes], list[int]] = {}
        kinds = []
        for score, ranking in enumerate(rankings):
            glimpse = ranking.order[:: len(ranking.order) // 64 + 1].tobytes()
            rivals = seen.setdefault((aucs[score], ranking.n_levels, glimpse), [])
            kinds.append(next((r for r in rivals if _equal(rankings[r], ranking)), score))
            rivals += [score] * (kinds[-1] == score)
        # Copies, because the sample's arrays may be the caller's, who can change them later.
        weights = None if sample.weights is None else sample.weights.copy()
        own = sample._replace(positive=sample.positive.copy(), scores=(), weights=weights)
        return cls(own, rankings, np.array(kinds))

    def alike(self, first: Any, second: Any) -> Any:
        return self.kinds[first] == self.kinds[second]


def _equal(one: Ranking, other: Ranking) -> bool:
    return np.array_equal(one.order, other.order) and np.array_equal(one.last, other.last)


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class CurveTest(Result):
    """A test that two ROC curves are the same everywhere.

    Attributes:
        statistic: Venkatraman's E; with tied scores, its mean over random tie-breaks.
        pvalue: (b + 1) / (`n_permutations` + 1), where b permutations reach the observed E.
        n_permutations: How many were drawn.
        method: "paired Venkatraman" or "independent Venkatraman".

    References:
        Venkatraman and Begg (1996), Biometrika 83, 835, for paired scores.
        Venkatraman (2000), Biometrics 56, 1134, for separate samples.

    >>> import rocwise as rw
    >>> scores = {"old": [6, 4, 2, 5, 3, 1], "new": [6, 5, 3, 4, 2, 1]}
    >>> found = rw.compare([1, 1, 1, 0, 0, 0], scores, method="delong")
    >>> found.venkatraman("new", "old", n_permutations=500).n_permutations
    500
    """

    statistic: float
    pvalue: float
    n_permutations: int
    method: MethodName

    def __repr__(self) -> str:
        how = f"{self.method}, {self.n_permutations:,} permutations"
        return f"E = {self.statistic:.6g}, {p_text(self.pvalue)} ({how})"


def curve_test(
    tallies: list[Tally], pairing: Pairing | None, scores: tuple[int, int], count: int, seed: int
) -> CurveTest:
    """The paired test of two of a pairing's scores; without a pairing, the independent test."""
    for tally in tallies:
        _check_design(tally, paired=pairing is not None)
    if pairing is None:
        # A fixed order makes the answer the same whichever sample is named first.
        (y_a, a), (y_b, b) = sorted(
            map(_written_out, tallies), key=lambda one: [part.tobytes() for part in one]
        )
        distances = independent_distances((y_a, y_b), (a, b), count, seed)
    else:
        distances = paired_distances(*_paired_rows(pairing, *sorted(scores)), count, seed)
    observed, permuted = distances.T
    pvalue = (int(np.count_nonzero(permuted >= observed * (1 - 1e-12))) + 1) / (count + 1)
    mean = math.fsum(observed) / count
    method = f"{'independent' if pairing is None else 'paired'} Venkatraman"
    return CurveTest(statistic=mean, pvalue=pvalue, n_permutations=count, method=method)


def _check_design(tally: Tally, paired: bool) -> None:
    if not tally.is_counted:
        why = Message("Venkatraman's test has no form for sampling weights")
    elif tally.is_clustered and not paired:
        why = Message("Venkatraman's independent test has no form for clusters")
    elif tally.weighting is not None and (n := sum(tally.class_sizes)) > _MOST_OBSERVATIONS:
        why = _TOO_HEAVY.of(n=n, most=_MOST_OBSERVATIONS)
    else:
        return
    raise InputError("{why}. Compare the AUC or a partial AUC instead.", why=why)


def _written_out(tally: Tally) -> tuple[BoolArray, IntArray]:
    """Each observation's class and level."""
    counts = np.stack([tally.negatives, tally.positives], axis=1).ravel()
    level, positive = np.divmod(np.arange(len(counts)).repeat(counts), 2)
    return positive.astype(np.bool_), level


def _paired_rows(
    pairing: Pairing, first: int, second: int
) -> tuple[BoolArray, tuple[Array, Array], IntArray]:
    """Each observation's class, two levels and unit, in an order that ignores that of the rows."""
    sample = pairing.sample
    a, b = (pairing.rankings[s].scatter(pairing.rankings[s].level) for s in (first, second))
    keys = [sample.positive, b, a]
    rows = np.lexsort(keys if sample.cluster is None else [sample.cluster, *keys])
    if sample.weights is not None:
        rows = rows.repeat(sample.weights[rows])
    unit = np.arange(len(rows)) if sample.cluster is None else sample.cluster[rows]
    return sample.positive[rows], (a[rows], b[rows]), unit
