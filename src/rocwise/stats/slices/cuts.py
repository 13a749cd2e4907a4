"""A column cut into bins, and the conditions on it that are worth trying. No class is looked at."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, IntArray, plain
from rocwise.engine.inputs.labels import find_groups
from rocwise.engine.inputs.numbering import number
from rocwise.engine.inputs.values import Column, either
from rocwise.message import Message

# A run of adjacent bins: the first, and the one after the last.
Span = tuple[int, int]

FEWEST_ROWS = 10
# The commonest labels that are tried alone; and the labels, or distinct numbers, tried in pairs.
MOST_LABELS, MOST_IN_PAIRS = 1000, 50

_DECILES = np.arange(1, 10) / 10
_PERCENTILES = np.array([1, *range(2, 100, 2), 99]) / 100
# From this many rows: the quantiles for one condition, and those to start from for two.
_GRIDS = (
    (10_000, _PERCENTILES, np.array([0.04, *_DECILES, 0.96])),
    (2000, np.arange(1, 20) / 20, _DECILES),
    (500, _DECILES, _DECILES[1::2]),
    (0, np.arange(1, 4) / 4, np.arange(1, 4) / 4),
)
_SAID = {
    ("equals",): Message("{column} = {equals}"),
    ("at_least",): Message("{column} >= {at_least}"),
    ("below",): Message("{column} < {below}"),
    ("at_least", "below"): Message("{at_least} <= {column} < {below}"),
    (): Message("{column} is missing"),
}


class Condition(NamedTuple):
    """A column with the value that it equals, or its limits. With none of them, it is missing."""

    column: str
    equals: Any = None
    at_least: Any = None
    below: Any = None

    @property
    def message(self) -> Message:
        """In words that give back the very same rows.

        >>> Condition("age", at_least=20.0, below=32.5).message
        20 <= age < 32.5
        """
        given = {name: _text(own) for name, own in self._asdict().items() if own is not None}
        return _SAID[tuple(given)[1:]].of(**given)

    def record(self) -> dict[str, Any]:
        """As plain values, which are those of the text."""
        record = {name: _plain(own) for name, own in self._asdict().items()}
        return record | {"is_missing": all(own is None for own in self[1:])}


def _text(value: Any) -> str:
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, "auto"))
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def _plain(value: Any) -> Any:
    if isinstance(value, np.datetime64 | np.timedelta64):
        return _text(value)
    return float(str(value)) if isinstance(value, np.floating) else plain(value)


@dataclass(frozen=True, eq=False)
class Cut:
    """A column's bins. After those with `values` come one for rare labels and one for no value.

    Attributes:
        codes: Each row's bin.
        values: Each bin's one value, or its lower limit.
        is_exact: Whether each bin holds one value.
        spans, coarse: The conditions to try alone; and those to start from in a pair.
    """

    name: str
    codes: Array
    values: list[Any]
    is_exact: BoolArray
    spans: IntArray
    coarse: IntArray

    @property
    def size(self) -> int:
        return len(self.values) + 2

    @cached_property
    def merged(self) -> tuple[Array, IntArray, int]:
        """The codes, the coarse spans and the size, with no more bins than those spans need."""
        edges = np.union1d(self.coarse, [0, self.size])
        bins = np.arange(len(edges) - 1, dtype=np.uint8).repeat(np.diff(edges))
        return bins.take(self.codes), edges.searchsorted(self.coarse), len(edges) - 1

    def rows(self, span: Span) -> BoolArray:
        return (self.codes >= span[0]) & (self.codes < span[1])

    def with_margin(self, span: Span) -> Span:
        """With the bin on each side, if a weakness may end somewhere within that bin."""
        (first, end), count = span, len(self.values)
        if 0 < first < count and not self.is_exact[first - 1]:
            first -= 1
        return first, end + 1 if end < count and not self.is_exact[end] else end

    def condition(self, span: Span) -> Condition:
        (first, end), values = span, self.values
        if first >= len(values):
            return Condition(self.name)
        if end == first + 1 and self.is_exact[first]:
            return Condition(self.name, values[first])
        # Every value that is there is one that is at least the least.
        low = values[first] if first or end == len(values) else None
        return Condition(self.name, None, low, values[end] if end < len(values) else None)


def cut(name: str, column: Column, repeats: Array | None) -> Cut:
    """Cut numbers, times and ordered categories at quantiles, and labels one by one."""
    values, categories = column.values, column.categories
    absent = either(column.missing, np.isnan(values) if values.dtype.kind == "f" else None)
    known = slice(None) if absent is None else ~absent
    places, distinct = number(values[known])
    is_ranked = column.ordered or (categories is None and values.dtype.kind in "iufmMO")
    if categories is not None and not is_ranked and all(map(_is_time, categories[distinct])):
        places, categories = find_groups(Column(places, None, categories[distinct]))
        distinct, is_ranked = np.arange(len(categories)), True
    counts = np.bincount(places, None if repeats is None else repeats[known])
    if is_ranked:
        bins, limits, spans, coarse = _at_quantiles(distinct, counts, categories is None)
    else:
        bins, limits, spans, coarse = _by_label(distinct, counts)
    missing = len(limits) + 1
    codes = np.full(len(values), missing, np.uint16)
    codes[known] = bins.take(places)
    before = np.append(0, np.bincount(codes, repeats, missing + 1).cumsum())

    def worth_trying(own: IntArray) -> IntArray:
        own = np.append(own, [[missing, missing + 1]], axis=0)
        rows = before[own[:, 1]] - before[own[:, 0]]
        kept: IntArray = own[(rows >= FEWEST_ROWS) & (rows <= before[-1] - FEWEST_ROWS)]
        return kept

    is_exact = np.bincount(bins, minlength=missing) == 1
    shown = limits if categories is None else [categories[at] for at in limits]
    return Cut(name, codes, shown, is_exact, worth_trying(spans), worth_trying(coarse))


def _is_time(value: Any) -> bool:
    """Times with a zone, Python's dates and pandas' periods come as objects."""
    return isinstance(value, date | time | timedelta) or hasattr(value, "ordinal")


_Bins = tuple[IntArray, list[Any], IntArray, IntArray]


def _by_label(distinct: Array, counts: Array) -> _Bins:
    """Each distinct value's bin, the bins' values, and the fine and the coarse spans."""
    commonest = np.argsort(-counts, kind="stable")[:MOST_LABELS]
    bins = np.full(len(counts), len(commonest))
    bins[commonest] = np.arange(len(commonest))
    spans = _each_bin(len(commonest))
    return bins, list(distinct[commonest]), spans, spans[:MOST_IN_PAIRS]


def _at_quantiles(distinct: Array, counts: Array, may_round: bool) -> _Bins:
    """The same. Few values may be codes for labels, so each is then a bin, in pairs too."""
    below = np.append(0, counts.cumsum())
    fine, coarse = next(grids for rows, *grids in _GRIDS if below[-1] >= rows)
    are_few = len(distinct) <= min(MOST_IN_PAIRS, max(below[-1] / (2 * FEWEST_ROWS), 4))
    starts = np.arange(len(distinct)) if are_few else _nearest(below, fine)[:-1]
    limits = list(distinct[starts])
    if may_round and not are_few:
        slack = below[-1] / len(fine) / 10
        limits[1:] = [_shortest(distinct, below, at, slack) for at in starts[1:]]
        moved = distinct.searchsorted(np.array(limits, distinct.dtype))
        starts, firsts = np.unique(moved, return_index=True)
        limits = [limits[at] for at in firsts]
    starts = np.append(starts, len(distinct))
    bins = np.arange(len(limits)).repeat(np.diff(starts))
    alone = _each_bin(len(limits))[np.diff(starts) == 1]
    in_pairs = np.unique(np.append(_between(_nearest(below[starts], coarse)), alone, 0), axis=0)
    return bins, limits, _between(np.arange(len(starts))), in_pairs


def _nearest(below: Array, quantiles: Array) -> IntArray:
    """Both ends, and the edges on the nearer side of each quantile: both sides of a heavy tie."""
    wanted = quantiles * below[-1]
    after = below.searchsorted(wanted).clip(0, len(below) - 1)
    before = np.maximum(after - 1, 0)
    nearer = np.where(below[after] - wanted <= wanted - below[before], after, before)
    return np.union1d(nearer, [0, len(below) - 1])


def _shortest(distinct: Array, below: Array, at: int, slack: float) -> Any:
    """The roundest limit that moves at most `slack` rows across the edge before a value."""
    for limit in _roundings(distinct[at]):
        place = distinct.searchsorted(limit)
        if 0 < place < len(distinct) and abs(below[place] - below[at]) <= slack:
            return limit
    return distinct[at]


def _roundings(value: Any) -> Iterator[Any]:
    if isinstance(value, np.datetime64):
        yield from (value.astype(f"M8[{unit}]").astype(value.dtype) for unit in "YMDhms")
    elif isinstance(value, np.floating):
        with np.errstate(over="ignore"):
            rounded = [type(value)(f"{value:.{digits}e}") for digits in range(15)]
        yield from rounded


def _each_bin(count: int) -> IntArray:
    return np.arange(count)[:, None] + np.arange(2)


def _between(edges: IntArray) -> IntArray:
    """Every span from one of the edges to a later one."""
    return edges[np.column_stack(np.triu_indices(len(edges), 1))]
