"""The shared grid: populations whose true curve is known, and the sample sizes drawn from them.

Each class's score is a non-decreasing function of a standard normal latent value. So correlated
latent values give paired scores or clusters, and the truth stays what it was.
"""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.optimize import brentq
from scipy.special import log_ndtr, ndtr, ndtri


def _binormal(sd):
    return lambda z, shift: shift + sd * z


def _exponential(z, shift=0.0):
    return -log_ndtr(-z) * np.exp(shift)


def _graded(z):
    return np.digitize(z, [0.0, 0.8, 1.5, 2.2]).astype(float)


def _subgroup(z, shift):
    """A share of the positives look like negatives; the rest lie far above them."""
    share = np.exp(-shift)
    hidden = ndtr(z) < share
    return np.where(hidden, ndtri(np.where(hidden, ndtr(z) / share, 0.5)), 20.0 + z)


# name: (a positive's score from its latent value and a shift, a negative's score)
SHAPES: dict[str, tuple[Callable, Callable]] = {
    "binormal": (_binormal(1.0), np.positive),
    "wide positives": (_binormal(2.0), np.positive),
    "narrow positives": (_binormal(0.5), np.positive),
    "skewed": (_exponential, _exponential),
    "heavy tails": (lambda z, shift: shift + np.sinh(z), np.sinh),
    "hidden subgroup": (_subgroup, np.positive),
    "five grades": (lambda z, shift: _graded(z + shift), _graded),
    "detection limit": (lambda z, shift: np.maximum(z + shift, 0.5), lambda z: np.maximum(z, 0.5)),
}
AUCS = (0.5, 0.7, 0.8, 0.9, 0.97, 0.99)
SIZES = (  # positives, negatives
    (10, 10), (10, 100), (100, 10), (15, 60),
    (30, 30), (30, 300), (300, 30), (30, 3000), (100, 100), (100, 1000), (1000, 1000),
)  # fmt: skip

_QUANTILES = ndtri((np.arange(2**16) + 0.5) / 2**16)


@cache
def _shift(shape: str, auc: float) -> float:
    """The shift that gives the shape this AUC, to about 1e-5."""
    positive, negative = SHAPES[shape]
    negatives = negative(_QUANTILES)

    def excess(shift):
        scores = positive(_QUANTILES, shift)
        beaten = sum(np.searchsorted(negatives, scores, side).mean() for side in ("left", "right"))
        return beaten / (2 * _QUANTILES.size) - auc

    return 0.0 if auc == 0.5 else brentq(excess, 0.0, 30.0, xtol=1e-6)


def _share_where(holds: Callable, shape: tuple[int, ...]) -> np.ndarray:
    """The chance of a condition that holds from some latent value upwards, by bisection."""
    low, high = np.full(shape, -9.0), np.full(shape, 9.0)
    for _ in range(50):
        middle = (low + high) / 2
        found = holds(middle)
        low, high = np.where(found, low, middle), np.where(found, middle, high)
    return ndtr(-high)


@dataclass(frozen=True)
class Scenario:
    """One cell of the grid. ``auc`` is the true AUC, a tie counting one half."""

    shape: str
    auc: float
    n_positive: int
    n_negative: int

    def __str__(self) -> str:
        return f"{self.shape}, AUC {self.auc}, {self.size}"

    @property
    def size(self) -> str:
        return f"{self.n_positive:,} + {self.n_negative:,}"

    @property
    def labels(self) -> np.ndarray:
        """True for the positives, which come first."""
        return np.arange(self.n_positive + self.n_negative) < self.n_positive

    def rng(self) -> np.random.Generator:
        """A generator seeded by the cell alone, so that any part of the grid can be run again."""
        return np.random.default_rng(zlib.crc32(str(self).encode()))

    def positive(self, latent: np.ndarray) -> np.ndarray:
        return SHAPES[self.shape][0](latent, _shift(self.shape, self.auc))

    def negative(self, latent: np.ndarray) -> np.ndarray:
        return SHAPES[self.shape][1](latent)

    def scores(self, latent: np.ndarray) -> np.ndarray:
        """Scores for standard normal values whose last axis is aligned with ``labels``."""
        positives, negatives = np.split(latent, [self.n_positive], axis=-1)
        return np.concatenate([self.positive(positives), self.negative(negatives)], axis=-1)

    def draw(self, replicates: int) -> np.ndarray:
        """Seeded samples, one a row."""
        return self.scores(self.rng().standard_normal((replicates, self.labels.size)))

    def rates(self, threshold, reaches=np.greater_equal) -> tuple[np.ndarray, np.ndarray]:
        """The true FPR and TPR of the rule ``score >= threshold``."""
        shape = np.shape(threshold)
        return (
            _share_where(lambda z: reaches(self.negative(z), threshold), shape),
            _share_where(lambda z: reaches(self.positive(z), threshold), shape),
        )

    def tpr(self, fpr) -> np.ndarray:
        """The true curve at rates inside (0, 1), with a straight line across each tie."""
        threshold = self.negative(-ndtri(fpr))
        left, bottom = self.rates(threshold, np.greater)
        right, top = self.rates(threshold)
        return bottom + (top - bottom) * np.clip(
            (fpr - left) / np.maximum(right - left, 1e-12), 0, 1
        )


def scenarios(
    shapes: Iterable[str] = SHAPES,
    aucs: Iterable[float] = AUCS,
    sizes: Iterable[tuple[int, int]] = SIZES,
) -> list[Scenario]:
    """Every combination of shape, true AUC and size; the whole grid by default."""
    return [Scenario(shape, auc, *size) for size, shape, auc in product(sizes, shapes, aucs)]
