"""Order the rows themselves, for what must follow them: weights, pairs, clusters and groups.

The row number rides in the low bits of a key, so this too is a sort of values. The score gets
the bits that are left. Rows whose shortened scores collide are ranked again on the bits that
were cut off, so crowded scores cost one or two more sorts and never a quadratic repair.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, Direction, IntArray, spans_to_positions
from rocwise.engine.sort.blockwise import contiguous, largest, smallest, take
from rocwise.engine.sort.packing import float_bits, has_machine_type
from rocwise.engine.sort.sorting import is_strict, sort_keys, trend
from rocwise.engine.threads import map_blocks

# A crowd is looked for among so many evenly spaced scores, less the strays at each end.
_WORTH_CLIPPING = 1 << 13
_PROBES = 128
_STRAYS = 4
# Scores spread over more ordinals than this seldom collide, whatever the strays.
_CROWDED = 1 << 50


@dataclass(frozen=True, eq=False)
class Ranking:
    """Rows along the curve, group by group. Rows with one score (and group) form a *level*.

    Attributes:
        order: The row at each place. Tied rows keep their order.
        last: Whether each place is the last of its level.
    """

    order: IntArray
    last: BoolArray

    @cached_property
    def n_levels(self) -> int:
        return int(np.count_nonzero(self.last))

    @cached_property
    def ends(self) -> IntArray | slice:
        """An index of each level's last place; a free slice when nothing is tied."""
        return slice(None) if self.n_levels == len(self.order) else self.last.nonzero()[0]

    @cached_property
    def level(self) -> IntArray:
        """The level of each place."""
        if self.n_levels == len(self.order):
            return np.arange(self.n_levels)
        level = np.zeros(len(self.order), np.intp)
        level[1:] = self.last[:-1]
        return level.cumsum(out=level)

    def gather(self, by_row: Array) -> Array:
        """Values by row, put in the order of the places."""
        return take(by_row, self.order)

    def scatter(self, by_place: Array) -> Array:
        """Values by place, put back in the order of the rows."""
        by_row = np.empty_like(by_place)
        map_blocks(lambda at: by_row.__setitem__(self.order[at], by_place[at]), len(by_row))
        return by_row


def tied_runs(last: BoolArray) -> tuple[IntArray, IntArray]:
    """The first and the last place of each level that has several."""
    # A run starts where `last` turns off, and ends where it turns on again.
    turns = ~last
    np.not_equal(last[1:], last[:-1], out=turns[1:])
    places = turns.nonzero()[0]
    return places[::2], places[1::2]


def rank(scores: Array, direction: Direction, groups: IntArray | None = None) -> Ranking:
    """Rank rows from the strictest threshold on, within groups numbered from 0 if any are given.

    >>> ranking = rank(np.array([0.2, 0.9, 0.2]), "higher")
    >>> ranking.order, ranking.level
    (array([1, 0, 2]), array([0, 1, 1]))
    """
    if len(scores) == 0:
        return Ranking(np.empty(0, np.intp), np.empty(0, np.bool_))
    if not has_machine_type(scores):
        scores = np.unique(scores, return_inverse=True)[1]
    if groups is None and (slope := trend(scores)) and is_strict(scores, slope):
        rows = len(scores)
        backwards = (slope == 1) == (direction == "higher")
        order = np.arange(rows - 1, -1, -1) if backwards else np.arange(rows)
        return Ranking(order, np.ones(rows, np.bool_))
    crowd = _crowd(scores) if groups is None else None
    return _rank_by_keys(scores, _Steps(scores, direction, crowd), groups)


def _rank_by_keys(scores: Array, steps: "_Steps", groups: IntArray | None) -> Ranking:
    row_bits = (len(scores) - 1).bit_length()
    group_bits = 0 if groups is None else int(groups.max()).bit_length()
    score_bits = 63 - group_bits - row_bits
    if score_bits < 8:
        return _rank_by_indices(steps.of(scores), groups)
    cut = max(0, steps.span.bit_length() - score_bits)

    def key_block(at: slice) -> None:
        block = keys[at]
        shortened = steps.of(scores[at], out=block.view(np.uint64))
        if cut:
            shortened >>= cut
        if groups is not None:
            block |= np.left_shift(groups[at], score_bits, dtype=np.int64)
        block <<= row_bits
        block |= np.arange(at.start, at.stop)

    keys = np.empty(len(scores), np.int64)
    map_blocks(key_block, len(keys))
    sort_keys(keys, nearly_sorted=trend(keys) == 1)
    ranking = _unpack(keys, (1 << row_bits) - 1)
    inner = _rank_strays(ranking, scores, steps.direction) if steps.clips else ranking
    if cut and not inner.last.all():
        _repair(inner, scores, steps, cut)
    return ranking


def _crowd(scores: Array) -> tuple[int, int] | None:
    """Ordinals around nearly all the scores, if they are so close that keys would collide.

    A few strays, such as one 0 among scores near 1, would otherwise use up the keys' bits.
    """
    if len(scores) < _WORTH_CLIPPING or scores.itemsize < 8:
        return None
    probes = np.sort(_ordinals(scores[:: len(scores) // _PROBES]))
    low, high = probes.item(_STRAYS), probes.item(-1 - _STRAYS)
    if not 0 < (width := high - low) < _CROWDED:
        return None
    limits = np.iinfo(probes.dtype)
    return max(low - width, limits.min), min(high + width, limits.max)


class _Steps:
    """How many representable values lie between a score and the strictest one.

    Scores outside a `crowd` count as its ends.
    """

    def __init__(
        self, scores: Array, direction: Direction, crowd: tuple[int, int] | None = None
    ) -> None:
        low, high = _ordinals(np.array([smallest(scores), largest(scores)])).tolist()
        self.clips = None
        if crowd is not None and high - low > 16 * (crowd[1] - crowd[0]):
            self.clips = low, high = max(low, crowd[0]), min(high, crowd[1])
        self.span: int = high - low
        self.direction = direction
        self.first = np.uint64((high if direction == "higher" else low) % (1 << 64))

    def of(self, scores: Array, out: Array | None = None) -> Array:
        ordinals = _ordinals(scores)
        if self.clips:
            ordinals = ordinals.clip(*self.clips)
        ordinals = ordinals.view(np.uint64) if ordinals.itemsize == 8 else ordinals
        ends: tuple[Any, Any] = self.first, ordinals
        ends = ends if self.direction == "higher" else ends[::-1]
        steps: Array = np.subtract(*ends, out=out, dtype=np.uint64, casting="unsafe")
        return steps


def _ordinals(scores: Array) -> Array:
    """Integers in the order of the scores, with one value for -0.0 and 0.0."""
    if scores.dtype.kind != "f":
        return scores
    bits = float_bits(scores)
    if smallest(bits) >= 0:
        return bits
    sign_shift = 8 * bits.itemsize - 1
    signs = bits >> sign_shift
    ordinals: Array = bits & ((1 << sign_shift) - 1)
    ordinals ^= signs
    ordinals -= signs
    return ordinals


def _unpack(keys: Array, row_mask: int) -> Ranking:
    """Mark where the shortened scores change, then strip the keys down to their row numbers."""
    last = np.ones(len(keys), np.bool_)
    earlier, later = keys[:-1], keys[1:]
    map_blocks(lambda at: np.less(earlier[at] | row_mask, later[at], out=last[at]), len(later))
    map_blocks(lambda at: np.bitwise_and(keys[at], row_mask, out=keys[at]), len(keys))
    return Ranking(keys, last)


def _rank_strays(ranking: Ranking, scores: Array, direction: Direction) -> Ranking:
    """Rank again, in place, the first and the last run, where clipped scores are. Give the rest."""
    order, last = ranking.order, ranking.last
    start = int(last.argmax()) + 1
    stop = max(start, len(last) - 1 - int(last[-2::-1].argmax()))
    for run in (slice(0, start), slice(stop, len(last))):
        if len(rows := order[run]) > 1:
            strays = take(scores, rows)
            within = _rank_by_keys(strays, _Steps(strays, direction), None)
            order[run], last[run] = within.gather(rows), within.last
    return Ranking(order[start:stop], last[start:stop])


def _repair(ranking: Ranking, scores: Array, steps: _Steps, cut: int) -> None:
    """Rank again, in place, each run of equal shortened scores that is not a true tie."""
    order, last, source = ranking.order, ranking.last, contiguous(scores)

    def false_ties(at: slice) -> IntArray:
        tied = ~last[at]
        rows = order[at.start : at.stop + 1]
        if 2 * np.count_nonzero(tied) > len(tied):
            values = source.take(rows, mode="wrap")
            places = ((values[:-1] != values[1:]) & tied).nonzero()[0]
        else:
            places = tied.nonzero()[0]
            places = places[source[rows[places]] != source[rows[places + 1]]]
        found: IntArray = places + at.start
        return found

    wrong = np.concatenate(map_blocks(false_ties, len(order) - 1))
    if len(wrong) == 0:
        return
    starts, ends = tied_runs(last)
    dirty = wrong.searchsorted(starts) < wrong.searchsorted(ends)
    lengths = ends[dirty] + 1 - starts[dirty]
    starts = starts[dirty]
    is_one_run = len(starts) == 1
    places = (
        slice(starts[0], starts[0] + lengths[0])
        if is_one_run
        else spans_to_positions(starts, lengths)
    )
    rows = order[places]
    cut_bits = steps.of(take(source, rows)) & np.uint64((1 << cut) - 1)
    runs = None if is_one_run else np.repeat(np.arange(len(lengths)), lengths)
    within = rank(cut_bits, "lower", runs)
    order[places] = within.gather(rows)
    last[places] = within.last


def _rank_by_indices(steps: Array, groups: IntArray | None) -> Ranking:
    """For so many rows and groups that a key has no room left for the score."""
    columns = (steps,) if groups is None else (steps, groups)
    order = np.lexsort(columns)
    last = np.ones(len(order), np.bool_)
    last[:-1] = np.any([np.diff(column[order]) != 0 for column in columns], axis=0)
    return Ranking(order, last)
