"""Whole tallies of resamples, for a statistic that needs more than running counts."""

import numpy as np

from rocwise.engine.arrays import Array, IntArray
from rocwise.engine.resampling.resampler import Counts, Resampler, in_order, rows_as_sample
from rocwise.engine.tally import Tally, tally_ranked


def resampled_tallies(tally: Tally, resampler: Resampler, counts: Counts) -> list[Tally]:
    """Each resample as a tally of its own. The resampler must read the tally at every point."""
    if tally.rows is None:
        running = zip(*resampler.running(counts), strict=True)
        return [_without_empty_levels(tally, tp, fp) for tp, fp in running]
    repeats = np.empty((len(counts[0]), len(tally.rows.level)), np.intp)
    positives, negatives = resampler.paths[0]
    repeats[:, tally.rows.positive] = positives.drawn(counts)
    repeats[:, ~tally.rows.positive] = negatives.drawn(counts)
    return [_with_repeated_rows(tally, times) for times in repeats]


def _without_empty_levels(tally: Tally, tp: Array, fp: Array) -> Tally:
    levels = np.diff(tp + fp).nonzero()[0]
    points = np.concatenate(([0], levels + 1))
    scores = tally.scores[levels]
    return Tally(scores=scores, tp=tp[points], fp=fp[points], direction=tally.direction)


def _with_repeated_rows(tally: Tally, times: IntArray) -> Tally:
    assert tally.rows is not None
    sample, rows = rows_as_sample(tally), np.repeat(np.arange(len(times)), times)
    cluster = None
    if sample.cluster is not None:
        # Each copy of a cluster is a cluster of its own.
        copies = np.zeros(sample.cluster.max() + 1, np.intp)
        copies[sample.cluster] = times
        first_copy = (copies.cumsum() - copies)[sample.cluster]
        cluster = (first_copy - (times.cumsum() - times))[rows] + np.arange(len(rows))
    weights = None if sample.weights is None else sample.weights[rows]
    drawn = sample._replace(positive=sample.positive[rows], weights=weights, cluster=cluster)
    level = tally.rows.level[rows]
    return tally_ranked(drawn, tally.scores[level], tally.direction, in_order(level))
