"""Regressions of the class on the logit of its predicted probability, under any study design."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, FloatArray, dot
from rocwise.engine.sort.blockwise import largest, sums_by_bin
from rocwise.engine.tally import Tally
from rocwise.engine.threads import blocks, map_blocks
from rocwise.stats import logistic
from rocwise.stats.logistic import expit

# A tally with more levels is condensed first, into bins of at most this width in log odds.
_MOST_LEVELS, _WIDEST_BIN, _FEWEST_BINS = 1 << 14, 1 / 128, 1024
# Harrell's (2015) outer quantile for the knots, and their number, by the smaller class's size.
_KNOTS = ((100, 0.1, 3), (300, 0.05, 4), (3000, 0.05, 5), (math.inf, 0.025, 7))

# From log odds to the columns of a regression, a row for each.
Expansion = Callable[[FloatArray], FloatArray]


class Regression(NamedTuple):
    """Coefficients, the intercept first. `df` is that of each one's variance."""

    coefficients: FloatArray
    covariance: FloatArray
    df: FloatArray
    method: str


def logit(risk: Array) -> FloatArray:
    risk = risk.astype(np.float64, copy=False)
    log_odds: FloatArray = np.log(risk / (1 - risk))
    return log_odds


class Predictions:
    """A tally's probabilities. Those of exactly 0 or 1 have no logit, and are in no regression."""

    def __init__(self, tally: Tally) -> None:
        self.tally, scores = tally, tally.scores
        self.inner = slice(int(scores[0] >= 1), len(scores) - int(scores[-1] <= 0))
        # Weights that count nothing may be of any size, and Firth's penalty is half a row.
        total = tally.positive_total + tally.negative_total
        self._unit = 1.0 if tally.is_counted else sum(tally.class_rows) / total

    @cached_property
    def points(self) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Log odds, with the positives' weight and all the weight at each."""
        tally, inner = self.tally, self.inner
        if inner.stop - inner.start > _MOST_LEVELS:
            log_odds, hits, trials = _condensed(tally, inner)
        else:
            log_odds, hits = logit(tally.scores[inner]), tally.positives[inner]
            trials = hits + tally.negatives[inner]
        return log_odds, hits * self._unit, trials * self._unit

    @property
    def has_both_classes(self) -> bool:
        _, hits, trials = self.points
        return bool(hits.any() and (trials > hits).any())

    @property
    def has_design(self) -> bool:
        """Whether there are clusters or sampling weights, and so a sandwich variance."""
        return self.tally.rows is not None

    def regress(self, expand: Expansion, *, slope: float = 0.0) -> Regression:
        """Fit these columns, beside the log odds at a fixed `slope`. Redundant ones get 0.

        A fixed slope need not be the true one, so the variance is then always a sandwich.
        """
        log_odds, hits, trials = self.points
        columns, offset = expand(log_odds), slope * log_odds
        x, kept, turn = logistic.basis_of(columns)
        found = logistic.fit(x, hits[None], trials[None], offset=offset)
        back = np.zeros((len(columns) + 1, len(x)))
        back[[0, *kept + 1]] = turn
        coefficients = back @ found.coefficients[0]
        linear = found.coefficients[0] @ x + offset
        covariance = logistic.covariance(x, trials, linear)
        if slope and not self.has_design:
            squares = hits * expit(-linear) ** 2 + (trials - hits) * expit(linear) ** 2
            covariance = covariance @ logistic.cross_products(x, squares[None])[0] @ covariance
        covariance, df = back @ covariance @ back.T, np.full(len(back), np.inf)

        def at_risks(risks: FloatArray) -> tuple[FloatArray, FloatArray]:
            has_logit = (risks > 0) & (risks < 1)
            at = logit(np.where(has_logit, risks, 0.5))
            whole = np.vstack([np.ones_like(at), expand(at)])
            return expit(coefficients @ whole + slope * at), bread @ whole * has_logit

        if self.has_design:
            bread = covariance
            covariance, df = self.sandwich(at_risks)
        method = "sandwich" if slope or self.has_design else "wald"
        return Regression(coefficients, covariance, df, "firth" if found.is_separated else method)

    def sandwich(
        self, at_risks: Callable[[FloatArray], tuple[FloatArray, FloatArray]]
    ) -> tuple[Array, FloatArray]:
        """The covariance of sums of weighted residuals, each times its level's effect, and the df.

        `at_risks` gives the fitted values at some probabilities, and a row of effects for each sum.
        A variance that rests on a few rows or clusters has few degrees of freedom: these are
        Satterthwaite's, from how much the units' squares differ (Pan and Wall 2002).
        """
        rows, scores = self.tally.rows, self.tally.scores
        assert rows is not None

        def terms(at: slice) -> FloatArray:
            level = rows.level[at]
            levels, own = slice(level[0], level[-1] + 1), level - level[0]
            fitted, effects = at_risks(scores[levels].astype(np.float64, copy=False))
            residuals = (rows.positive[at] - fitted.take(own)) * (rows.weights_of(at) * self._unit)
            found: FloatArray = effects.take(own, axis=1) * residuals
            return found

        if (cluster := rows.cluster) is None:
            sums = np.hstack(map_blocks(terms, len(rows.level)))
        else:
            parts = ((cluster[at], terms(at)) for at in blocks(len(cluster)))
            sums = np.array(sums_by_bin(parts, int(largest(cluster)) + 1))
        units, squares = sums.shape[1], sums * sums
        shares = squares / (squares.sum(axis=1, keepdims=True) + 1e-300)
        df = np.clip(1 / ((shares * shares).sum(axis=1) + 1e-300), 1, max(units - 1, 1))
        return sums @ sums.T * (units / (units - 1) if units > 1 else np.nan), df

    def observed_over_expected(self) -> tuple[float, float, float]:
        """The ratio, the standard error of its logarithm, and its degrees of freedom."""
        tally = self.tally
        observed = tally.positive_total

        def sums(tp: Array, fp: Array, levels: slice) -> tuple[float, float, float]:
            risk, hits = tally.scores[levels].astype(np.float64, copy=False), np.diff(tp)
            weighted = (hits + np.diff(fp)) * risk
            return weighted.sum(), dot(hits, risk), dot(weighted, risk)

        expected, crossed, squared = map(float, np.sum(tally.map_stretches(sums), axis=0))
        if not expected:
            return math.nan, math.nan, math.inf
        ratio = observed / expected
        if not self.has_design:
            spread = observed - 2 * ratio * crossed + ratio * (ratio * squared)
            return ratio, math.sqrt(max(spread, 0)) / observed, math.inf
        effect = 1 / (observed * self._unit)
        variance, df = self.sandwich(
            lambda risks: (ratio * risks, np.full((1, len(risks)), effect))
        )
        return ratio, math.sqrt(variance.item()), df.item()

    @cached_property
    def knots(self) -> FloatArray:
        """Those of a spline in the log odds, at quantiles; none if there are too few values."""
        log_odds, _, trials = self.points
        size = min(self.tally.class_sizes)
        outer, count = next(rest for under, *rest in _KNOTS if size < under)
        shares = np.linspace(outer, 1 - outer, int(count))
        knots = np.unique(np.quantile(log_odds, shares, weights=trials, method="inverted_cdf"))
        return knots if len(knots) > 2 else knots[:0]

    def spline(self, log_odds: FloatArray) -> FloatArray:
        """The columns of a restricted cubic spline, which is straight beyond its outer knots."""
        if not len(knots := self.knots):
            return log_odds[None]
        *cubes, last = (np.maximum(log_odds - knot, 0) ** 3 for knot in knots)
        bends = [(cube - last) / (knots[-1] - k) for cube, k in zip(cubes, knots, strict=False)]
        return np.array([log_odds, *(bend - bends[-1] for bend in bends[:-1])])


def _condensed(tally: Tally, inner: slice) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Two points for each class in each narrow bin, with the bin's weight, mean and variance.

    A smooth sum over them is within about 1e-9 of that over the rows, so a fit takes one pass.
    """
    top, bottom = logit(tally.scores[[inner.start, inner.stop - 1]])
    edges = np.linspace(top, bottom, max(int((top - bottom) / _WIDEST_BIN), _FEWEST_BINS) + 1)
    width = edges[0] - edges[1]

    def moments(tp: Array, fp: Array, levels: slice) -> Any:
        first, stop = max(levels.start, inner.start), min(levels.stop, inner.stop)
        depth = (top - logit(tally.scores[first:stop])) / width
        bins = depth.astype(np.intp)
        depth -= bins
        (starts,) = np.diff(bins, prepend=-1).nonzero()
        found = np.zeros((2, 3, len(edges)))
        for own, counts in zip(found, (tp, fp), strict=True):
            terms = np.diff(counts[first - levels.start : stop - levels.start + 1])
            for power in own:
                power[bins[starts]] = np.add.reduceat(terms, starts)
                terms = terms * depth
        return found

    weight, first, second = np.sum(tally.map_stretches(moments), axis=0).swapaxes(0, 1)
    is_negative, at = weight.nonzero()
    weight, first, second = (each[is_negative, at] for each in (weight, first, second))
    mean = first / weight
    spread = np.sqrt(np.maximum(second / weight - mean * mean, 0))
    log_odds = edges[at] - width * np.array([mean - spread, mean + spread])
    return log_odds.ravel(), np.tile(weight * (1 - is_negative) / 2, 2), np.tile(weight / 2, 2)
