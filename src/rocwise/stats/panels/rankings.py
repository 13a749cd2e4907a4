"""Many rankings of the same rows at once, for statistics that are refitted in each resample."""

from typing import Any

import numpy as np

from rocwise.engine.arrays import BoolArray, FloatArray
from rocwise.engine.design import Design, Variance
from rocwise.engine.sort.kernels import sort_in_place


class Rankings:
    """A ranking for each row of `scores`, to single precision, which also hides BLAS's rounding.

    >>> Rankings(np.array([[3.0, 1, 1, -2]])).below(np.ones(4))
    array([[3.5, 2. , 2. , 0.5]])
    """

    def __init__(self, scores: FloatArray) -> None:
        self._shape = count, size = scores.shape
        bits = (scores.astype(np.float32) + np.float32(0)).view(np.int32)
        keys = (bits ^ ((bits >> 31) & 0x7FFFFFFF)).astype(np.int64) << 32
        keys |= np.arange(count * size).reshape(count, size)
        for row in keys:
            sort_in_place(row)
        self._order, levels = (keys & 0xFFFFFFFF).ravel(), keys >> 32
        is_first = np.ones(self._shape, np.bool_)
        np.not_equal(levels[:, 1:], levels[:, :-1], out=is_first[:, 1:])
        self._bounds = np.append(np.flatnonzero(is_first), count * size)
        self._level = np.empty(count * size, np.intp)
        self._level[self._order] = is_first.cumsum() - 1

    def below(self, weights: Any) -> FloatArray:
        """At each row, the weight of those with lower scores, and half of that of its ties."""
        shape = np.broadcast_shapes(self._shape, weights.shape)
        # One ranking serves many rows of weights as it is; many rankings are one long one.
        flat = np.broadcast_to(weights, shape).reshape(-1, len(self._order))
        running = np.zeros((len(flat), len(self._order) + 1))
        np.cumsum(flat.take(self._order, axis=1), axis=1, out=running[:, 1:])
        ends = running.take(self._bounds, axis=1)
        middles: FloatArray = ((ends[:, 1:] + ends[:, :-1]) / 2).take(self._level, axis=1)
        return middles.reshape(shape) - running[:, : -1 : shape[1]].reshape(-1, 1)

    def pairs(self, positive: BoolArray, weights: FloatArray) -> tuple[FloatArray, FloatArray]:
        """For each row of weights, the pairs that a positive wins, and all the pairs."""
        hits, others = weights * positive, weights * ~positive
        return (hits * self.below(others)).sum(axis=1), hits.sum(axis=1) * others.sum(axis=1)

    def placements(self, positive: BoolArray) -> FloatArray:
        """The share of the other class that each row is rightly ranked against."""
        of_positives = self.below(~positive) / np.count_nonzero(~positive)
        return np.where(positive, of_positives, 1 - self.below(positive) / positive.sum())


def variance_of_rows(terms: FloatArray, positive: BoolArray) -> Variance:
    """The variance of the positives' mean term plus the negatives'."""
    means = np.array([terms[~positive].mean(), terms[positive].mean()])
    found = Design(positive, (1, 2)).variance(terms - means[positive.astype(np.intp)])
    return Variance(*(float(np.ravel(part)[0]) for part in found))
