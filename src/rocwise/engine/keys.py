"""Pack each score and its label into one integer, and sort those.

A key is twice an integer that rises along the curve, plus the label. Sorting values is several
times faster than sorting indices, and nothing has to be gathered afterwards. Within a tie,
negatives come first. Packing is exact: where no bit is free for the label, the scores are split
into two runs, each of which has one.

Keys are computed in wrapping arithmetic, so only the final value has to fit.
"""

from typing import Any, Protocol

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, Direction
from rocwise.engine.sorting import looks_ascending, sort_keys
from rocwise.engine.threads import map_blocks

_KEY_TYPES = {2: np.dtype(np.int32), 4: np.dtype(np.int32), 8: np.dtype(np.int64)}


class Packing(Protocol):
    """An order-keeping map from scores to even keys, and back."""

    key_type: np.dtype[Any]

    def encode(self, scores: Array, keys: Array) -> None: ...

    def decode(self, keys: Array) -> Array: ...


# Sorted keys, and the packing that turns them back into scores.
Run = tuple[Array, Packing]


class _NoFreeBitError(Exception):
    """The scores span too many values to share a key with the label."""


def sorted_runs(scores: Array, positive: BoolArray, direction: Direction) -> list[Run]:
    """The rows as sorted keys, from the strictest threshold to the most lenient."""
    falling = direction == "higher"
    if not has_machine_type(scores):
        values, ranks = np.unique(scores, return_inverse=True)
        return [_sorted_run(ranks, positive, _Ranks(values, falling))]
    if looks_ascending(scores if falling else scores[::-1]):
        scores, positive = scores[::-1], positive[::-1]
    try:
        return [_sorted_run(scores, positive, _packing(scores, falling))]
    except _NoFreeBitError:
        upper = scores >= (1 << 63 if scores.dtype.kind == "u" else 0)
        return [
            _sorted_side(scores, positive, upper == side, falling)
            for side in (falling, not falling)
        ]


def has_machine_type(scores: Array) -> bool:
    """Whether the scores fit 64 bits: not long doubles, decimals or Python's huge integers."""
    return scores.dtype.kind != "O" and scores.itemsize <= 8


def float_bits(scores: Array) -> Array:
    """Floats viewed as int32 or int64. Half precision is widened first, exactly."""
    wide = scores.astype(np.float32) if scores.itemsize == 2 else scores
    return wide.view(_KEY_TYPES[wide.itemsize])


def bounds(scores: Array) -> tuple[Any, Any]:
    """The smallest and the largest score."""
    ends = map_blocks(
        lambda at: (np.minimum.reduce(scores[at]), np.maximum.reduce(scores[at])), len(scores)
    )
    if len(ends) == 1:
        return ends[0]
    return min(low for low, _ in ends), max(high for _, high in ends)


def _sorted_run(scores: Array, positive: BoolArray, packing: Packing, reuse: bool = False) -> Run:
    fits = reuse and scores.itemsize == packing.key_type.itemsize
    keys = scores.view(packing.key_type) if fits else np.empty(len(scores), packing.key_type)

    def pack(at: slice) -> None:
        block = keys[at]
        packing.encode(scores[at], block)
        block |= positive[at]

    map_blocks(pack, len(keys))
    sort_keys(keys)
    return keys, packing


def _sorted_side(scores: Array, positive: BoolArray, chosen: BoolArray, falling: bool) -> Run:
    """The run of the chosen rows, whose keys overwrite our copy of their scores."""
    side = scores[chosen]
    return _sorted_run(side, positive[chosen], _packing(side, falling), reuse=True)


def _packing(scores: Array, falling: bool) -> Packing:
    low, high = bounds(scores)
    if scores.dtype.kind != "f":
        return _Integers(int(low), int(high), falling)
    if low < 0 < high:
        return _SignedFloats(max(-low, high), falling)
    return _FloatsOfOneSign(_KEY_TYPES[scores.itemsize], bool(low < 0), falling)


def _lowest(key_type: np.dtype[Any]) -> int:
    return -1 << (8 * key_type.itemsize - 1)


class _Integers:
    """Keys count from the strictest score, so that a narrow range gets 32-bit keys."""

    def __init__(self, low: int, high: int, falling: bool) -> None:
        if high - low >= 1 << 63:
            raise _NoFreeBitError
        self.key_type = _KEY_TYPES[4 if high - low < 1 << 31 else 8]
        self.first = np.uint64((high if falling else low) % (1 << 64))
        self.falling = falling

    def encode(self, scores: Array, keys: Array) -> None:
        ends = (self.first, scores) if self.falling else (scores, self.first)
        np.subtract(*ends, out=keys, dtype=self.key_type, casting="unsafe")
        keys += keys
        keys += _lowest(self.key_type)

    def decode(self, keys: Array) -> Array:
        steps = ((keys >> 1) - (_lowest(self.key_type) >> 1)).astype(np.uint64)
        return self.first - steps if self.falling else self.first + steps


class _Ranks(_Integers):
    """Scores too wide for any key, packed as their positions among the distinct `values`."""

    def __init__(self, values: Array, falling: bool) -> None:
        super().__init__(0, len(values), falling)
        self.values = values

    def decode(self, keys: Array) -> Array:
        return self.values[super().decode(keys)]


class _FloatsOfOneSign:
    """A float's bits rise with its magnitude. Doubling drops the sign, also from -0.0."""

    def __init__(self, key_type: np.dtype[Any], negative: bool, falling: bool) -> None:
        self.key_type = key_type
        self.negative = negative
        self.flipped = falling != negative
        self.offset = -2 - _lowest(key_type) if self.flipped else _lowest(key_type)

    def encode(self, scores: Array, keys: Array) -> None:
        bits = float_bits(scores)
        np.add(bits, bits, out=keys)
        if self.flipped:
            np.subtract(self.offset, keys, out=keys)
        else:
            keys += self.offset

    def decode(self, keys: Array) -> Array:
        halves, origin = keys >> 1, self.offset >> 1
        bits = origin - halves if self.flipped else halves - origin
        magnitudes: Array = bits.view(f"f{keys.itemsize}")
        return 0 - magnitudes if self.negative else magnitudes


class _SignedFloats:
    """Magnitudes count from a floor, half the exponent range below the largest, to free a bit."""

    def __init__(self, largest: np.floating[Any], falling: bool) -> None:
        self.key_type = _KEY_TYPES[largest.itemsize]
        self.sign_shift = 8 * self.key_type.itemsize - 1
        top = int(float_bits(np.array(largest)))
        self.floor = max(0, 2 * top + 2 + _lowest(self.key_type))
        self.falling = falling

    def encode(self, scores: Array, keys: Array) -> None:
        bits = float_bits(scores)
        np.add(bits, bits, out=keys)
        keys -= self.floor
        if np.minimum.reduce(keys) <= 0:
            above_floor = keys > 0
            if np.count_nonzero(above_floor) != np.count_nonzero(scores != 0):
                raise _NoFreeBitError
            keys *= above_floor
        signs = bits >> self.sign_shift
        keys ^= signs
        if self.falling:
            np.subtract(signs, keys, out=keys)
        else:
            keys -= signs

    def decode(self, keys: Array) -> Array:
        halves = -(keys >> 1) if self.falling else keys >> 1
        bits = np.abs(halves)
        bits += self.floor >> 1
        bits *= halves != 0
        bits |= halves & _lowest(self.key_type)
        scores: Array = bits.view(f"f{keys.itemsize}")
        return scores
