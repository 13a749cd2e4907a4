"""The AUCs of many groups without their placements, which is several times less work."""

import numpy as np

from rocwise.engine.arrays import Array, FloatArray
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.segments import map_segments
from rocwise.engine.sort.ranking import Ranking


def segment_aucs(sample: Sample, ranking: Ranking) -> tuple[FloatArray, Array, Array]:
    """Each group's AUC, NaN where it has one class; and its positives' and negatives' weight."""
    assert sample.groups is not None
    if sample.weights is not None:
        batches = map_segments(lambda own: (own.auc, own.design.totals), sample, ranking)
        aucs, totals = map(np.concatenate, zip(*batches, strict=True))
        return aucs, totals[:, 1], totals[:, 0]
    # The positives' ranks add up to the pairs that they lose, and those among themselves.
    edges = np.append(0, np.bincount(sample.groups.codes).cumsum())
    places = ranking.gather(sample.positive).nonzero()[0]
    firsts = places.searchsorted(edges)
    if isinstance(ranking.ends, slice):
        doubled = 2 * places
    else:
        ends, level = np.append(-1, ranking.ends), ranking.level.take(places)
        doubled = (ends[:-1] + 1 + ends[1:]).take(level)
    m = np.diff(firsts)
    n = np.diff(edges) - m
    lost = np.diff(np.append(0, doubled.cumsum())[firsts]) - m * (2 * edges[:-1] + m - 1)
    with np.errstate(invalid="ignore"):
        return (2 * m * n - lost) / (2 * m * n), m, n
