"""Fits of the binormal curve, TPR = Φ(a + b Φ⁻¹(FPR)), to a tally."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dptsv
from scipy.special import ndtr, ndtri

from rocwise.engine.arrays import Array, FloatArray, dot
from rocwise.engine.tally import Tally

# A longer curve is cut where each class reaches these shares: evenly, and far into both tails.
_MOST_POINTS = 2000
_CUT_SHARES = np.union1d(np.linspace(0, 1, 201), ndtr(np.linspace(-5, 5, 101)))
_MOST_STEPS = 200


class Line(NamedTuple):
    """The curve in probit coordinates, with the covariance of (a, b) where the fit has one."""

    a: float
    b: float
    covariance: FloatArray | None = None


def least_squares(tally: Tally) -> Line | None:
    """pROC's fit: regress the probit of FPR on that of TPR, over the points off the edges."""

    def sums(tp: Array, fp: Array, _: slice) -> list[float]:
        x, y = ndtri(tp[1:] / tally.positive_total), ndtri(fp[1:] / tally.negative_total)
        inside = np.isfinite(x) & np.isfinite(y)
        x, y = x[inside], y[inside]
        return [len(x), x.sum(), y.sum(), dot(x, x), dot(x, y), dot(y, y)]

    count, x, y, xx, xy, yy = np.sum(tally.map_stretches(sums), axis=0).tolist()
    spread_x, spread_y = count * xx - x * x, count * yy - y * y
    if spread_x <= 1e-12 * count * xx or spread_y <= 1e-12 * count * yy:
        return None
    b = spread_x / (count * xy - x * y)
    return Line((x - b * y) / count, b)


def is_degenerate(tally: Tally) -> bool:
    """Whether one level or upright line fits every point, so the likelihood has no maximum."""
    for along, across in ((tally.fp, tally.tp), (tally.tp, tally.fp)):
        first, end = along.searchsorted(along[0], "right"), along.searchsorted(along[-1])
        if first >= end or across[first] == across[end - 1]:
            return True
    return False


def maximum_likelihood(tally: Tally) -> Line | None:
    """Fit the ordered categories, with a free cut-point between each pair (Dorfman and Alf).

    The parameters are a, b, then the cut-points. Newton's method is quick because the cut-points'
    block of the Hessian is tridiagonal.
    """
    counts = _categories(tally)
    parameters = _start(counts, tally.auc)
    height = _log_likelihood(counts, parameters)
    for _ in range(_MOST_STEPS):
        step, gain, covariance = _newton_step(counts, parameters)
        if gain < 1e-9 + 1e-13 * abs(height):
            a, b = (parameters + step)[:2].tolist()
            return Line(a, b, covariance)
        for share in 0.5 ** np.arange(40):
            trial = parameters + share * step
            if (reached := _log_likelihood(counts, trial)) > height:
                parameters, height = trial, reached
                break
        else:
            return None
    return None


def _categories(tally: Tally) -> FloatArray:
    """The negatives (row 0) and positives (row 1) in each category. A run of one class is one."""
    fp, tp = tally.fp, tally.tp
    if len(tp) > _MOST_POINTS:
        # Keys of the counts' own type, or NumPy would convert the whole curve for the search.
        keys = [(own, (_CUT_SHARES * own[-1]).astype(own.dtype)) for own in (fp, tp)]
        reached = [own.searchsorted(at, side) for own, at in keys for side in ("left", "right")]
        points = np.union1d(reached, np.subtract(reached, 1)).clip(0, len(tp) - 1)
        fp, tp = fp[points], tp[points]
    counts = np.diff([fp / fp[-1], tp / tp[-1]]) * np.array(tally.class_sizes[::-1])[:, None]
    counts = counts[:, counts.any(axis=0)]
    same_run = ((counts[:, 1:] == 0) & (counts[:, :-1] == 0)).any(axis=0)
    return np.add.reduceat(counts, np.flatnonzero(np.append(True, ~same_run)), axis=1)


def _start(counts: FloatArray, auc: float) -> FloatArray:
    """Equal variances at the observed AUC, with cut-points that match the pooled counts."""
    a = math.sqrt(2) * ndtri(min(max(auc, 1e-6), 1 - 1e-6))
    grid = np.linspace(-14, 14, 281)
    pooled = counts[0].sum() * ndtr(grid) + counts[1].sum() * ndtr(a + grid)
    return np.append([a, 1.0], np.interp(counts.sum(axis=0).cumsum()[:-1], pooled, grid))


def _deviates(parameters: FloatArray) -> FloatArray:
    """The probit of each class's rate at each cut-point."""
    cuts = parameters[2:]
    return np.array([cuts, parameters[0] + parameters[1] * cuts])


def _chances(deviates: FloatArray) -> FloatArray:
    """Each category's probability, taken from the nearer tail to keep its digits."""
    edges = np.empty((2, deviates.shape[1] + 2))
    edges[:, 0], edges[:, 1:-1], edges[:, -1] = -np.inf, deviates, np.inf
    below, above = ndtr(edges), ndtr(-edges)
    return np.where(edges[:, 1:] < 0, below[:, 1:] - below[:, :-1], above[:, :-1] - above[:, 1:])


def _log_likelihood(counts: FloatArray, parameters: FloatArray) -> float:
    chances = _chances(_deviates(parameters))[counts > 0]
    if not (parameters[1] > 0 and chances.min() > 1e-150):
        return -math.inf
    return float(dot(counts[counts > 0], np.log(chances)))


def _derivatives(counts: FloatArray, deviates: FloatArray) -> tuple[FloatArray, ...]:
    """By each class's deviates: the gradient, and minus the Hessian's two diagonals."""
    chances = np.maximum(_chances(deviates), 1e-150)
    density = np.exp(-deviates * deviates / 2) / math.sqrt(2 * math.pi)
    opening, closing = density / chances[:, 1:], density / chances[:, :-1]
    gradient = counts[:, :-1] * closing - counts[:, 1:] * opening
    diagonal = counts[:, :-1] * closing**2 + counts[:, 1:] * opening**2 + deviates * gradient
    return gradient, diagonal, -counts[:, 1:-1] * opening[:, :-1] * closing[:, 1:]


def _newton_step(counts: FloatArray, parameters: FloatArray) -> tuple[Array, float, FloatArray]:
    """The step, twice the rise in log-likelihood that it promises, and the covariance of (a, b)."""
    b, cuts = parameters[1], parameters[2:]
    gradient, diagonal, beside = _derivatives(counts, _deviates(parameters))
    design = np.array([np.ones_like(cuts), cuts])
    curved = design * diagonal[1]
    curved[:, 1:] += design[:, :-1] * beside[1]
    curved[:, :-1] += design[:, 1:] * beside[1]
    line_gradient, cut_gradient = design @ gradient[1], gradient[0] + b * gradient[1]
    tridiagonal = diagonal[0] + b * b * diagonal[1], beside[0] + b * b * beside[1]
    # Far from the top the Hessian may be indefinite; without the b × cut term it never is.
    for bilinear in (1.0, 0.0):
        mixed = b * curved - bilinear * np.array([np.zeros_like(cuts), gradient[1]])
        solved = dptsv(*tridiagonal, np.vstack([mixed, cut_gradient]).T)[2]
        information = design @ curved.T - mixed @ solved[:, :2]
        if information[0, 0] > 0 and np.linalg.det(information) > 0:
            break
    covariance = np.linalg.pinv(information)
    line_step = covariance @ (line_gradient - mixed @ solved[:, 2])
    cut_step = solved[:, 2] - solved[:, :2] @ line_step
    gain = line_gradient @ line_step + cut_gradient @ cut_step
    return np.append(line_step, cut_step), abs(float(gain)), covariance
