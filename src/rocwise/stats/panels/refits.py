"""Refit a panel on resamples of its rows, to learn how much its own AUC flatters it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray
from rocwise.engine.design import Variance
from rocwise.stats import logistic
from rocwise.stats.panels.rankings import Rankings, variance_of_rows

Correction = Literal["cross-validation", "harrell"]

FOLDS = 10
# By default. Optimism shrinks as 1 / rows, so large samples need fewer refits.
_MOST_REFITS, _FEWEST_REFITS, _REFITTED_ROWS = 200, 20, 4_000_000
# Newton's last step leaves about the square of this in the log odds.
TOLERANCE = 0.01


class Model(NamedTuple):
    """A design as `logistic` takes it, and its fit to all the rows."""

    x: FloatArray
    coefficients: FloatArray
    log_likelihood: float
    is_separated: bool

    @classmethod
    def fitted(cls, x: FloatArray, positive: BoolArray) -> "Model":
        found = logistic.fit(x, positive[None].astype(np.float64), np.ones((1, len(positive))))
        return cls(x, found.coefficients[0], found.log_likelihood.item(), found.is_separated.item())

    def refitted(self, positive: BoolArray, weights: FloatArray) -> FloatArray:
        """Every row's log odds under the fit to each row of weights."""
        rows = self.x, weights * positive, weights
        if self.is_separated:  # Then so is any part of the rows.
            found = logistic.maximize(*rows, tolerance=TOLERANCE, firth=True)
        else:
            found = logistic.fit(*rows, start=self.coefficients, tolerance=TOLERANCE)
        return found.coefficients @ self.x


class Refits(NamedTuple):
    """Which resamples a panel is refitted on. `folds` is 0 for the bootstrap."""

    n: int
    folds: int
    seed: int

    @classmethod
    def of(cls, method: Correction, n: int | None, seed: int, positive: BoolArray) -> "Refits":
        rows, m = len(positive), int(positive.sum())
        n = n or min(max(_REFITTED_ROWS // rows, _FEWEST_REFITS), _MOST_REFITS)
        if method == "harrell":
            return cls(n, 0, seed)
        folds = min(FOLDS, m, rows - m)
        return cls(-(-n // folds) * folds, folds, seed)

    def weights(self, positive: BoolArray, x: FloatArray) -> Iterator[FloatArray]:
        """How often each row is in each resample, a batch at a time. Both keep the classes' mix."""
        rows = self._each(np.random.default_rng(self.seed), positive)
        for batch in logistic.batches(self.n, x):
            yield np.array([next(rows) for _ in range(batch.start, batch.stop)], np.float64)

    def _each(self, rng: np.random.Generator, positive: BoolArray) -> Iterator[Array]:
        classes, rows = (np.flatnonzero(positive), np.flatnonzero(~positive)), len(positive)
        while self.folds:
            place = np.empty(rows, np.intp)
            place[np.concatenate([rng.permutation(own) for own in classes])] = np.arange(rows)
            place %= self.folds
            yield from (place != fold for fold in range(self.folds))
        while True:
            drawn = [own[rng.integers(len(own), size=len(own))] for own in classes]
            yield np.bincount(np.concatenate(drawn), minlength=rows)


class Optimism(NamedTuple):
    """What to take off an apparent value, and the variance of the rest."""

    value: float
    variance: Variance


def optimism(models: Sequence[Model], positive: BoolArray, refits: Refits) -> list[Optimism]:
    """That of each model's AUC; then that of the first one's lead over each other.

    In cross-validation it is what a held-out fold's AUC loses when the fit to all the rows gives
    way to the fit without that fold. Folds are never pooled, which would bias the AUC downwards.

    The variance is DeLong's, of the placements that rows have when they are held out, plus a term
    for refitting. Each row helps to fit the model that judges every other, which correlates their
    placements by at most the variance that refitting gives a placement (Cauchy and Schwarz).
    """
    own = [Rankings((model.coefficients[1:] @ model.x[1:])[None]) for model in models]
    apparent = np.array([ranks.placements(positive) for ranks in own])
    losses, total = np.zeros(len(models)), 0.0
    held_shifts, squares = np.zeros((2, 2 * len(models) - 1, len(positive)))
    times_held = np.zeros(len(positive))
    for weights in refits.weights(positive, models[0].x):
        is_held, shifts = 1.0 * (weights == 0), np.empty((len(models), *weights.shape))
        for at, model in enumerate(models):
            ranks = Rankings(model.refitted(positive, weights))
            placed = ranks.placements(positive)
            wins, pairs = ranks.pairs(positive, is_held if refits.folds else weights)
            if refits.folds:
                losses[at] += (own[at].pairs(positive, is_held)[0] - wins).sum()
            else:
                losses[at] += (wins - pairs * placed[:, positive].mean(axis=1)).sum()
            shifts[at] = placed - apparent[at]
        total += pairs.sum()
        times_held += is_held.sum(axis=0)
        held_shifts += (_leads(shifts) * is_held).sum(axis=1)
        squares += (_leads(shifts) ** 2).sum(axis=1)
    held = _leads(apparent[:, 0]) + held_shifts / np.maximum(times_held, 1)
    wobbles = squares / refits.n * max(refits.folds - 1, 1)
    return [
        Optimism(float(loss / total), _widened(variance_of_rows(terms, positive), wobble, positive))
        for loss, terms, wobble in zip(_leads(losses), held, wobbles, strict=True)
    ]


def _leads(values: FloatArray) -> FloatArray:
    """Each, then the first less each other."""
    return np.concatenate([values, values[:1] - values[1:]])


def _widened(variance: Variance, wobble: FloatArray, positive: BoolArray) -> Variance:
    m, n = (wobble[own].mean() / own.sum() for own in (positive, ~positive))
    return variance._replace(positive=variance.positive + m, negative=variance.negative + n)
