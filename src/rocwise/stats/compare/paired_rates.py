"""Two tests' rates on the same rows, from plain or effective counts."""

import math
from typing import NamedTuple

from rocwise.stats.distributions import add_errors, wilson_limits


class Overlap(NamedTuple):
    """Of some rows, how many both tests call positive, only one does, or neither does."""

    both: float
    only_first: float
    only_second: float
    neither: float

    @property
    def first(self) -> float:
        return self.both + self.only_first

    @property
    def second(self) -> float:
        return self.both + self.only_second


def mcnemar_pvalue(only_first: float, only_second: float) -> float:
    """The exact two-sided test that the discordant rows fall either way with equal chance.

    >>> round(mcnemar_pvalue(5, 0), 4)  # 2 / 2⁵
    0.0625
    """
    from scipy.special import betainc

    fewer, more = sorted((only_first, only_second))
    return 1.0 if fewer == more else min(2 * float(betainc(more, fewer + 1, 0.5)), 1.0)


def tango_limits(only_first: float, only_second: float, n: float, z: float) -> tuple[float, float]:
    """Tango's (1998) score interval for the first rate less the second, at the quantile `z`.

    >>> [round(limit, 3) for limit in tango_limits(0, 0, 20, 1.96)]  # z² / (20 + z²)
    [-0.161, 0.161]
    """
    b, c = only_first / n, only_second / n
    return _tango_floor(b, c, n, z), -_tango_floor(c, b, n, z)


def _tango_floor(b: float, c: float, n: float, z: float) -> float:
    """By the secant method, from a difference that even the greatest variance refutes."""

    def excess(gap: float) -> float:
        """`likeliest` is the share that only the second calls, given the difference."""
        linear = (2 - b + c) * gap - b - c
        likeliest = (math.sqrt(max(linear**2 + 8 * c * gap * (1 - gap), 0.0)) - linear) / 4
        return n * (b - c - gap) ** 2 - z * z * (2 * likeliest + gap * (1 - gap))

    last = max(b - c - z / math.sqrt(n), -1.0)
    gap, before = last + (b - c - last) / 1000, excess(last)
    for _ in range(60):
        if abs(gap - last) < 1e-14 or (now := excess(gap)) == before:
            break
        last, gap, before = gap, gap - now * (gap - last) / (now - before), now
    return min(max(gap, -1.0), b - c)


class Predictive(NamedTuple):
    """Two predictive values: each test's share of `right` calls among its calls of one kind."""

    right: Overlap
    wrong: Overlap

    @property
    def sizes(self) -> tuple[float, float]:
        return self.right.first + self.wrong.first, self.right.second + self.wrong.second

    @property
    def values(self) -> tuple[float, float]:
        m, n = self.sizes
        return self.right.first / (m or math.nan), self.right.second / (n or math.nan)

    @property
    def _pooled(self) -> float:
        return (self.right.first + self.right.second) / sum(self.sizes)

    @property
    def fewest_expected(self) -> float:
        """Of either test's right and wrong calls, if the two values were equal."""
        return min(self.sizes) * min(self._pooled, 1 - self._pooled)

    def _shared(self, a: float, b: float) -> float:
        """The sum of products of residuals, over the rows that both tests call."""
        return self.right.both * (1 - a) * (1 - b) + self.wrong.both * a * b

    @property
    def se(self) -> float:
        (a, b), (m, n) = self.values, self.sizes
        return math.sqrt(max(a * (1 - a) / m + b * (1 - b) / n - 2 * self._shared(a, b) / m / n, 0))

    def deviate(self, *, is_weighted: bool = True) -> float:
        """Kosinski's (2013) weighted generalized score statistic, or Leisenring's unweighted."""
        (a, b), (m, n) = self.values, self.sizes
        if a == b:
            return 0.0
        pooled = self._pooled
        # pooled × (1 - pooled) less the shared part, without the subtraction.
        right, wrong = (each.only_first + each.only_second for each in self)
        spread = (right * (1 - pooled) ** 2 + wrong * pooled**2) / (m + n)
        if not is_weighted:
            spread += (2 * pooled - a - b) * (2 * pooled - 1)
        return (a - b) / math.sqrt(spread * (1 / m + 1 / n)) if spread > 0 else 0.0

    def limits(self, z: float) -> tuple[float, float]:
        """MOVER from each value's Wilson limits, with their correlation.

        That is taken with a half added to each discordant cell, since a sample that lacks such
        rows would otherwise make the two look alike beyond doubt.
        """
        (a, b), (m, n) = self.values, self.sizes
        padded = Predictive(*(Overlap(c[0], c[1] + 0.5, c[2] + 0.5, c[3]) for c in self))
        (p, q), (k, j) = padded.values, padded.sizes
        r = padded._shared(p, q) / math.sqrt(k * p * (1 - p) * j * q * (1 - q) or math.inf)
        (a_low, a_high), (b_low, b_high) = wilson_limits(a, m, z), wilson_limits(b, n, z)
        below, above = add_errors(a - a_low, b_high - b, -r), add_errors(a_high - a, b - b_low, -r)
        return a - b - below, a - b + above
