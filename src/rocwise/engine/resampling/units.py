"""The independent units that a resample draws, numbered by what they hold.

So neither the order of the rows nor that of the scores changes a resample, and frequency weights
give the same resamples as repeated rows.
"""

from collections.abc import Sequence

import numpy as np

from rocwise.engine.arrays import Array, IntArray, dot
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.resampling.urns import into_cells
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.errors import InputError

# Rows, how each score ranks them, the cell of an urn that each is in, and the units in each cell.
Units = tuple[Sample, Sequence[Ranking], IntArray, IntArray]


def units_of(sample: Sample, rankings: Sequence[Ranking], keeps_rows: bool) -> Units:
    """A cell for each cluster, or for observations that are alike.

    With `keeps_rows`, each row with a sampling weight has a cell of its own.
    """
    if sample.cluster is not None:
        return sample, rankings, sample.cluster, np.ones(sample.cluster.max() + 1, np.int64)
    levels = [ranking.scatter(ranking.level) for ranking in rankings]
    if sample.weight_kind != "sampling" or not keeps_rows:
        return _merged(sample, levels)
    assert sample.weights is not None
    ranking = _ranked_by([*_keys(sample, levels, 1), sample.weights])
    cell = ranking.scatter(np.arange(len(ranking.order)))
    return sample, rankings, cell, np.ones(len(cell), np.int64)


def _keys(sample: Sample, levels: list[IntArray], counts: Array | int) -> list[Array]:
    """The scores, in the order of where they put the positives, and then the classes."""
    positives = (sample.positive * counts).astype(np.float64)
    return [*sorted(levels, key=lambda level: float(dot(level, positives))), sample.positive]


def _ranked_by(keys: list[Array]) -> Ranking:
    """Rank by the first key, and break its ties by each next one."""
    ranking = rank(keys[0], "lower")
    for key in keys[1:]:
        if ranking.n_levels < len(key):
            ranking = rank(key, "lower", ranking.scatter(ranking.level))
    return ranking


def _merged(sample: Sample, levels: list[IntArray]) -> Units:
    """One row for each cell of observations that share their class, scores and sampling weight."""
    weights, counts = sample.weights, np.ones(len(sample.positive), np.int64)
    if weights is not None and sample.weight_kind != "sampling":
        counts, weights = whole_counts(weights), None
    alike = _ranked_by([*_keys(sample, levels, counts), *([] if weights is None else [weights])])
    sizes, ends = into_cells(np.diff(alike.gather(counts).cumsum()[alike.ends], prepend=0))
    rows = alike.order[alike.ends].repeat(np.diff(ends))
    rankings = [rank(level[rows], "lower") for level in levels]
    merged = Sample(sample.positive[rows], (), None if weights is None else weights[rows])
    return merged, rankings, np.arange(len(rows)), sizes


def whole_counts(frequencies: Array) -> IntArray:
    """Frequency weights as integers, if an urn can hold them."""
    if frequencies.dtype.kind == "f" and frequencies.sum() >= 2.0**61:
        raise InputError(
            "The frequency weights add up to more than 2**61 observations, too many to resample. "
            "Use an interval that does not resample."
        )
    return frequencies.astype(np.int64, copy=False)
