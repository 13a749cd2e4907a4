"""Obuchowski and Rockette's variance of a mean over readers, with Hillis's degrees of freedom.

One formula serves a modality, a difference and the overall test: it is applied to the readers'
own values, to their differences, or to each modality's departure from the mean of them all.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.engine.arrays import BoolArray, FloatArray
from rocwise.engine.design import Design
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.placements import row_terms
from rocwise.engine.sort.ranking import Ranking, rank
from rocwise.engine.tally import Tally, tally_ranked
from rocwise.stats.readers.design import Modality

Statistic = Literal["auc", "sensitivity", "specificity"]

# A variance under this is only rounding.
_NO_SPREAD = 1e-26


class Readings(NamedTuple):
    """A statistic of each reader, and how the cases move it.

    Attributes:
        deviations: Readers by cases. Two rows' inner product is those readers' covariance.
    """

    values: FloatArray
    deviations: FloatArray

    def less(self, other: "Readings") -> "Readings":
        return Readings(self.values - other.values, self.deviations - other.deviations)


class Error(NamedTuple):
    """The variance of a mean over readers, and its degrees of freedom."""

    variance: float
    df: float


def error_of(contrasts: Iterable[Readings], independent: int = 1) -> Error:
    """The error that some contrasts share, of which `independent` are free to vary."""
    between = shared = 0.0
    for values, deviations in contrasts:
        readers, total = len(values), deviations.sum(axis=0)
        between += float(values.var(ddof=1)) / readers
        products = np.vdot(total, total) - np.vdot(deviations, deviations)
        shared += float(products) / (readers * (readers - 1))
    variance = between + float(np.maximum(shared, 0.0))
    if between < _NO_SPREAD:
        return Error(0.0 if variance < _NO_SPREAD else variance / independent, math.inf)
    return Error(variance / independent, independent * (readers - 1) * (variance / between) ** 2)


def common_error(modalities: Sequence[Readings]) -> Error:
    """MS(T:R) / R + max(Cov2 - Cov3, 0): half the variance of any two modalities' difference."""
    totals: list[Any] = [sum(parts) for parts in zip(*modalities, strict=True)]
    mean = Readings(*(total / len(modalities) for total in totals))
    return error_of((each.less(mean) for each in modalities), len(modalities) - 1)


class Ranked:
    """A modality's ratings, ranked reader by reader. A model stands for every reader.

    Attributes:
        is_calls: Whether the ratings take two values, and so are yes or no.
    """

    def __init__(self, modality: Modality, positive: BoolArray, readers: int) -> None:
        self._positive, self._readers, direction = positive, readers, modality.direction
        self._rankings: list[Ranking] = [rank(own, direction) for own in modality.ratings]
        self.tallies: list[Tally] = [
            tally_ranked(Sample(positive, (own,)), own, direction, ranking)
            for own, ranking in zip(modality.ratings, self._rankings, strict=True)
        ]
        self.is_model = modality.is_model
        values = np.unique(np.concatenate([tally.scores[:3] for tally in self.tallies]))
        self.is_calls = len(values) == 2
        self._calls = modality.ratings == values[-1 if direction == "higher" else 0]
        terms = [
            row_terms(tally, ranking, positive)
            for tally, ranking in zip(self.tallies, self._rankings, strict=True)
        ]
        self._aucs = self._readings(
            np.array([tally.auc for tally in self.tallies]), np.array(terms)
        )

    def readings(self, statistic: Statistic) -> Readings:
        """Each reader's AUC; or, of yes-or-no calls, a rate."""
        if statistic == "auc":
            return self._aucs
        return self._rates(np.where(self._positive, self._calls, ~self._calls), statistic)

    def cut_as(self, other: "Ranked", statistic: Statistic) -> Readings:
        """These ratings as yes or no, with as many positive calls as each of `other`'s readers.

        Were the other reader to call one more case, these would call the next one too, which is
        positive with some chance. That is how the cut's own error enters the variance.
        """
        theirs = np.broadcast_to(other._calls, self._aucs.deviations.shape)
        calls, chances = np.empty(theirs.shape), np.empty((self._readers, 1))
        for reader, count in enumerate(theirs.sum(axis=1).tolist()):
            own = 0 if self.is_model else reader
            calls[reader], chances[reader] = _top(self.tallies[own], self._rankings[own], count)
        hits = (calls - theirs) * (self._positive - chances)
        m, n = self.tallies[0].class_sizes
        # The calls are as many, so each positive that is gained is a false alarm that is saved.
        worth = {"sensitivity": 1 / m, "specificity": 1 / n, "auc": (1 / m + 1 / n) / 2}[statistic]
        gain = self._class_means(hits * worth * np.where(self._positive, m, n))
        base = other.readings(statistic)
        return Readings(base.values + gain.values, base.deviations + gain.deviations)

    def _rates(self, right: BoolArray, statistic: Statistic) -> Readings:
        return self._class_means(1.0 * (right & (self._positive == (statistic == "sensitivity"))))

    def _class_means(self, terms: FloatArray) -> Readings:
        """The positives' mean term plus the negatives'."""
        first, second = (terms[:, own].mean(axis=1) for own in (self._positive, ~self._positive))
        centres = np.where(self._positive, first[:, None], second[:, None])
        return self._readings(first + second, terms - centres)

    def _readings(self, values: FloatArray, terms: FloatArray) -> Readings:
        Design(self._positive, (1, 2)).deviations(terms, terms)
        shape = self._readers, len(self._positive)
        return Readings(np.broadcast_to(values, shape[:1]), np.broadcast_to(terms, shape))


def _top(tally: Tally, ranking: Ranking, count: int) -> tuple[FloatArray, float]:
    """Each case's part in the first `count` calls, and the share of positives about that cut.

    Cases that tie at the cut share what is left of the calls.
    """
    called = tally.tp + tally.fp
    parts = np.clip((count - called[:-1]) / np.diff(called), 0, 1)
    reach = math.sqrt(called[-1])
    ends = np.clip([count - reach, count + reach], 0, called[-1])
    share = np.diff(np.interp(ends, called, tally.tp)) / np.diff(ends)
    return ranking.scatter(parts[ranking.level]), float(share[0])
