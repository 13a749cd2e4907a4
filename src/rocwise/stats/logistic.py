"""Logistic regression by Newton's method, for many weightings of the same rows at once.

A design `x` has a row for each term and a column for each observation. `hits` and `trials` have a
row for each fit: the positives' weight at each observation, and all the weight there.
"""

from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, FloatArray, IntArray
from rocwise.engine.threads import BLOCK

_MOST_STEPS = 400
# A step that promises less than this gain in log-likelihood ends the search.
_NO_GAIN = 1e-10
# Of a column's spread, the share that is left by rounding when other columns add up to it.
_DEPENDENT = 1e-7
# The information's condition number is held to the inverse of this.
_SINGULAR, _FIRTH_RIDGE = 1e-14, 1e-10


class Basis(NamedTuple):
    """Columns made uncorrelated and of unit variance, under a first row of ones.

    The first k rows of `x` span the same models as the ones and the first k - 1 kept columns.

    Attributes:
        kept: The columns that are neither constant nor a sum of multiples of earlier ones.
        back: Turns coefficients of `x` into those of the intercept and the kept columns.
    """

    x: FloatArray
    kept: IntArray
    back: FloatArray


def basis_of(columns: FloatArray) -> Basis:
    """The design of these columns, which are the rows of the array.

    >>> basis_of(np.array([[1.0, 2, 4], [5, 5, 5], [2, 4, 8]])).kept
    array([0])
    """
    count = columns.shape[1]
    unit = np.abs(columns).max(axis=1, initial=1e-300)[:, None]
    centred = columns / unit
    mean = centred.mean(axis=1, keepdims=True)
    centred -= mean
    whole = np.asarray(np.linalg.qr(centred.T, mode="r"))
    floor = np.maximum(_DEPENDENT * np.linalg.norm(whole, axis=0), 1e-14 * count**0.5)
    kept = np.arange(len(columns))
    while True:
        triangle = np.asarray(np.linalg.qr(whole[:, kept], mode="r"))
        (lost,) = (np.abs(triangle.diagonal()) <= floor[kept[: len(triangle)]]).nonzero()
        if not len(lost):
            break
        kept = np.delete(kept, lost[0])
    turn = np.linalg.inv(triangle[: len(kept)]) * count**0.5
    x, back = np.ones((len(kept) + 1, count)), np.eye(len(kept) + 1)
    np.matmul(turn.T, centred[kept], out=x[1:])
    back[0, 1:], back[1:, 1:] = -mean[kept, 0] @ turn, turn / unit[kept]
    return Basis(x, kept, back)


class Fits(NamedTuple):
    """A row for each fit.

    Attributes:
        is_separated: Whether the likelihood has no maximum at finite, unique coefficients.
    """

    coefficients: FloatArray
    log_likelihood: FloatArray
    is_separated: BoolArray


def expit(log_odds: Any) -> Any:
    """The probability at these log odds."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


def batches(count: int, x: FloatArray) -> list[slice]:
    """`count` fits of this design, as many at a time as stay in cache."""
    step = max(2 * BLOCK // x.size, 1)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def cross_products(x: FloatArray, weights: FloatArray) -> FloatArray:
    """X'WX for each row of weights."""
    return (weights[:, None, :] * x) @ x.T


def covariance(x: FloatArray, trials: Any, log_odds: FloatArray) -> FloatArray:
    """The inverse of one fit's information."""
    spread = trials * expit(log_odds) * expit(-log_odds)
    inverse: FloatArray = np.linalg.inv(_invertible(cross_products(x, spread[None])))[0]
    return inverse


def fit(
    x: FloatArray,
    hits: FloatArray,
    trials: FloatArray,
    *,
    start: Any = 0.0,
    offset: Any = 0.0,
    tolerance: float = 1e-9,
) -> Fits:
    """Maximum likelihood, or Firth's (1993) penalized likelihood where there is no maximum."""
    found = maximize(x, hits, trials, start=start, offset=offset, tolerance=tolerance)
    if (at := found.is_separated).any():
        # From zero, since a coefficient that these rows leave open stays where it starts.
        firth = maximize(x, hits[at], trials[at], offset=offset, tolerance=tolerance, firth=True)
        found.coefficients[at] = firth.coefficients
    return found


def maximize(
    x: FloatArray,
    hits: FloatArray,
    trials: FloatArray,
    *,
    start: Any = 0.0,
    offset: Any = 0.0,
    tolerance: float = 1e-9,
    firth: bool = False,
) -> Fits:
    """Climb until a step moves no log odds by `tolerance`, or gains nothing.

    A step that loses is halved. Under separation the log-likelihood reaches its supremum while the
    steps stay long.
    """
    count = len(hits)
    best = np.zeros((count, len(x))) + start
    steps, heights = np.zeros_like(best), np.full(count, -np.inf)
    is_separated, active = np.zeros(count, np.bool_), np.arange(count)
    for _ in range(_MOST_STEPS):
        tried = best[active] + steps[active]
        log_odds = tried @ x + offset
        height, slope, curvature = _surface(x, hits, trials, log_odds, firth)
        is_up = height >= heights[active] - 1e-12 * np.abs(height)
        step = np.linalg.solve(_invertible(curvature), slope[..., None])[..., 0]
        gain = (step * slope).sum(axis=1) / 2
        up = active[is_up]
        best[up], heights[up] = tried[is_up], height[is_up]
        steps[active] = np.where(is_up[:, None], _shortened(step, tried), steps[active] / 2)
        moved = np.abs(step @ x)
        is_done = is_up & ((moved.max(axis=1) < tolerance) | (gain < _NO_GAIN))
        if is_done.any():
            done = active[is_done]
            is_long = moved[is_done] > 0.5 + 0.005 * np.abs(log_odds[is_done])
            is_separated[done] = is_long.any(axis=1) | _is_singular(curvature[is_done])
            best[done] += steps[done]
            heights[done] += gain[is_done]
            active, hits, trials = active[~is_done], hits[~is_done], trials[~is_done]
        if not len(active):
            return Fits(best, heights, is_separated)
    is_separated[active] = True
    return Fits(best, heights, is_separated)


def _surface(
    x: FloatArray, hits: FloatArray, trials: FloatArray, log_odds: FloatArray, firth: bool
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The log-likelihood, its gradient and the information."""
    odds = np.exp(-np.abs(log_odds))
    rarer = odds / (1 + odds)
    # The outcome that is less likely is the one that is counted, so nothing cancels near 0 or 1.
    is_high = log_odds > 0
    surprises = np.where(is_high, trials - hits, hits)
    height = -(surprises * np.abs(log_odds) + trials * np.log1p(odds)).sum(axis=1)
    spread = trials * rarer
    residuals = surprises - spread
    spread *= 1 - rarer
    information = cross_products(x, spread)
    if firth:
        # A fixed ridge keeps the penalty clear of rounding where the rows leave a term open.
        information += _FIRTH_RIDGE * trials.sum(axis=1)[:, None, None] * np.eye(len(x))
        leverage = spread * ((np.linalg.inv(information) @ x) * x).sum(axis=1)
        height += np.linalg.slogdet(information)[1] / 2
        residuals += leverage * (0.5 - rarer)
        information += cross_products(x, leverage * rarer * (1 - rarer))
    residuals *= 1 - 2.0 * is_high
    return height, residuals @ x.T, information


def _invertible(information: FloatArray) -> FloatArray:
    size = np.trace(information, axis1=1, axis2=2)[:, None, None]
    ridge: FloatArray = (_SINGULAR * size + 1e-100) * np.eye(information.shape[1])
    return information + ridge


def _shortened(steps: Array, coefficients: FloatArray) -> FloatArray:
    """Where the surface is flat, Newton's step can be too long for any halving to bring back."""
    most = 5 + np.abs(coefficients).max(axis=1, keepdims=True)
    shortened: FloatArray = steps / np.maximum(np.abs(steps).max(axis=1, keepdims=True) / most, 1)
    return shortened


def _is_singular(information: FloatArray) -> BoolArray:
    sizes = np.linalg.eigvalsh(information)
    is_singular: BoolArray = sizes[:, 0] <= _SINGULAR * sizes[:, -1]
    return is_singular
