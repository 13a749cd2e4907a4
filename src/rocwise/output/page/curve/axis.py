"""Lay a score's histogram out along an axis that runs from 0 to 1."""

import math
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, FloatArray
from rocwise.engine.tally import Tally
from rocwise.output import formats
from rocwise.output.page.curve.paths import bars
from rocwise.stats.views.histogram import histogram

# The room at an end of the axis, and the width of the bar there for scores beyond the bins.
_MARGIN, _WIDE_MARGIN, _OUTER_BAR = 0.015, 0.08, 0.03
# How many characters fit along the narrowest axis, and beyond either end of it.
_CHARACTERS_OF_TICKS, _OVERHANG = 36, 2


class Tick(NamedTuple):
    at: float
    label: str


class ScoreAxis:
    """The bins side by side, with a bar apart at either end for scores that lie beyond them."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self.bins = bins = histogram(tally)
        self._has_outer = [bool(bins.positives[end] or bins.negatives[end]) for end in (0, -1)]
        left, right = (_WIDE_MARGIN if has else _MARGIN for has in self._has_outer)
        # A few wide bars would not look like bars.
        spare = max(0.0, 0.6 - 0.12 * (len(bins.edges) - 1)) / 2
        self._inner = inner = np.linspace(left + spare, 1 - right - spare, len(bins.edges))
        self._left = np.array([_MARGIN, *inner[:-1], 1 - _MARGIN - _OUTER_BAR])
        self._right = np.array([_MARGIN + _OUTER_BAR, *inner[1:], 1 - _MARGIN])

    def place(self, points: Array) -> FloatArray:
        """Where each point's threshold divides the axis. A bar of one score is never cut."""
        bins, is_lower = self.bins, self._tally.direction == "lower"
        scores = self._tally.scores[np.maximum(points - 1, 0)]
        is_plain = scores.dtype == np.float64 and not bins.origin
        values = scores if is_plain else np.array([bins.position(score) for score in scores])
        is_outer = (values < bins.edges[0]) | (values > bins.edges[-1])
        bar = np.where(values == bins.edges[0], 1, bins.edges.searchsorted(values))
        beside = (self._right if is_lower else self._left)[bar]
        places = np.where(is_outer | bins.is_discrete, beside, self._along(values))
        return np.where(points == 0, 0.0 if is_lower else 1.0, places)

    def rises(self, places: FloatArray) -> FloatArray:
        """Where a rate that follows `places` steps up: a bar of one score has its own rate."""
        width = (self._inner[1] - self._inner[0]) * self.bins.is_discrete
        rises: FloatArray = places + np.clip(-np.diff(places, prepend=places[0]), -width, width)
        return rises

    def _along(self, values: Any) -> FloatArray:
        ends = self.bins.edges[[0, -1]]
        values = np.clip(values, *ends)
        if self.bins.is_log:
            values, ends = np.log(values), np.log(ends)
        first, last = self._inner[[0, -1]]
        places: FloatArray = first + (values - ends[0]) / (ends[1] - ends[0]) * (last - first)
        return places

    def bars(self) -> tuple[str, str]:
        """Paths for the positives, upwards, and the negatives, downwards: shares of each class."""
        up, down = (own / own.sum() for own in (self.bins.positives, self.bins.negatives))
        scale = 0.44 / max(up.max(), down.max())
        gap = (self._right - self._left) * 0.07
        left, right = self._left + gap, self._right - gap
        return bars(left, right, up * scale, 0.5), bars(left, right, -down * scale, 0.5)

    def ticks(self) -> list[Tick]:
        """As many round values as there is room for, and a label under each outer bar."""
        values = self._tick_values()
        labels = [self._label(value) for value in values]
        room = _CHARACTERS_OF_TICKS // (max(map(len, labels), default=0) + 2)
        every = math.ceil(len(values) / max(room, 1)) or 1
        inner = list(map(Tick, self._along(np.array(values)).tolist(), labels))
        outer = [self._outer_tick(end) for end in (0, -1) if self._has_outer[end]]
        kept = outer
        for each in inner[every // 2 :: every]:
            if _has_room(each, kept):
                kept.append(each)
        return kept

    def _outer_tick(self, end: int) -> Tick:
        """A bar of one score, such as 0 or infinity, is named after it."""
        tally = self._tally
        level = end if tally.direction == "lower" else -1 - end
        own = (np.ptp(counts[-2:] if level else counts[:2]) for counts in (tally.tp, tally.fp))
        label = formats.threshold(tally.scores[level]).replace("inf", "∞")
        if tuple(own) != (self.bins.positives[end], self.bins.negatives[end]) or len(label) > 5:
            label = "‹›"[end]
        return Tick((self._left[end] + self._right[end]) / 2, label)

    def _tick_values(self) -> list[float]:
        bins = self.bins
        low, high = bins.edges[[0, -1]].tolist()
        if not (bins.positives[1:-1].any() or bins.negatives[1:-1].any()):
            return []
        if bins.is_discrete and len(bins.edges) <= 12:
            return [round(each, 12 - _power(high - low)) for each in _middles(bins.edges)]
        if bins.is_log:
            factors = (1, 2, 5) if high / 300 < low else (1,)
            powers = range(_power(low), _power(high) + 1)
            values = [float(f"{factor}e{power}") for power in powers for factor in factors]
        else:
            power = _power((high - low) / 7)
            factor = next(each for each in (1, 2, 5, 10) if each * 10.0**power >= (high - low) / 7)
            first = math.floor(low / (factor * 10.0**power))
            values = [float(f"{(first + step) * factor}e{power}") for step in range(10)]
        return [value for value in values if low <= value <= high]

    def _label(self, value: float) -> str:
        if not self.bins.origin:
            return formats.threshold(value + 0.0)
        origin = self.bins.origin
        if isinstance(origin, float):
            return formats.threshold(origin + value)
        return str(origin + round(value) if value % 1 == 0 else origin + Decimal(str(value)))


def _has_room(tick: Tick, others: list[Tick]) -> bool:
    """Whether a label stays by the axis, and clear of the others."""
    half = len(tick.label) / 2
    return min(tick.at, 1 - tick.at) * _CHARACTERS_OF_TICKS + _OVERHANG >= half and all(
        abs(tick.at - at) * _CHARACTERS_OF_TICKS > half + len(label) / 2 + 0.5
        for at, label in others
    )


def _power(value: float) -> int:
    return math.floor(math.log10(value))


def _middles(edges: FloatArray) -> list[float]:
    return list(map(float, edges[:-1] / 2 + edges[1:] / 2))
