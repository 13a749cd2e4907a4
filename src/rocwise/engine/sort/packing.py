"""Exact, order-keeping maps from scores to even integers, whose lowest bit is then free.

Keys rise along the curve, so they are `falling` in the score when higher scores are positive.
They are computed in wrapping arithmetic: only the final value has to fit.
"""

from typing import Any, Protocol

import numpy as np

from rocwise.engine.arrays import Array
from rocwise.engine.sort.blockwise import largest, smallest

_NARROW: np.dtype[Any] = np.dtype(np.int32)
_WIDE: np.dtype[Any] = np.dtype(np.int64)
_KEY_TYPES = {2: _NARROW, 4: _NARROW, 8: _WIDE}
_LOWEST = {_NARROW: -(1 << 31), _WIDE: -(1 << 63)}


class Packing(Protocol):
    """A map from scores to even keys, and back from keys with any lowest bit."""

    key_type: np.dtype[Any]

    def encode(self, scores: Array, keys: Array) -> None: ...

    def decode(self, keys: Array) -> Array: ...


class NoFreeBitError(Exception):
    """The scores span too many values. Each side of zero on its own does not."""


def choose_packing(scores: Array, falling: bool, none_above_zero: bool = False) -> Packing:
    """The cheapest packing for scores of a machine type."""
    if scores.dtype.kind != "f":
        return _Integers(int(smallest(scores)), int(largest(scores)), falling)
    key_type = _KEY_TYPES[scores.itemsize]
    if none_above_zero or smallest(scores) >= 0:
        return _FloatsOfOneSign(key_type, none_above_zero, falling)
    return _SignedFloats(key_type, falling)


def has_machine_type(scores: Array) -> bool:
    """Whether the scores fit 64 bits: not long doubles, decimals or Python's huge integers."""
    return scores.dtype.kind != "O" and scores.itemsize <= 8


def float_bits(scores: Array) -> Array:
    """Floats viewed as int32 or int64. Half precision is widened first, exactly."""
    wide = scores.astype(np.float32) if scores.itemsize == 2 else scores
    return wide.view(_KEY_TYPES[wide.itemsize])


class _Integers:
    """Keys count from the strictest score, so that a narrow range gets 32-bit keys."""

    def __init__(self, low: int, high: int, falling: bool) -> None:
        if high - low >= 1 << 63:
            raise NoFreeBitError
        self.key_type = _NARROW if high - low < 1 << 31 else _WIDE
        self.first = np.uint64((high if falling else low) % (1 << 64))
        self.falling = falling

    def encode(self, scores: Array, keys: Array) -> None:
        ends: tuple[Any, Any] = (self.first, scores) if self.falling else (scores, self.first)
        np.subtract(*ends, out=keys, dtype=self.key_type, casting="unsafe")
        keys += keys
        keys += _LOWEST[self.key_type]

    def decode(self, keys: Array) -> Array:
        steps = ((keys >> 1) - (_LOWEST[self.key_type] >> 1)).astype(np.uint64)
        return self.first - steps if self.falling else self.first + steps


class _FloatsOfOneSign:
    """A float's bits rise with its magnitude. Doubling drops the sign, also from -0.0."""

    def __init__(self, key_type: np.dtype[Any], negative: bool, falling: bool) -> None:
        self.key_type = key_type
        self.negative = negative
        self.flipped = falling != negative
        self.offset = -2 - _LOWEST[key_type] if self.flipped else _LOWEST[key_type]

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
    """Frees a bit by allowing only zero and the middle half of the exponents.

    That is about 1e-154 to 1e154 for float64, and 1e-19 to 1e19 for float32.
    """

    def __init__(self, key_type: np.dtype[Any], falling: bool) -> None:
        self.key_type = key_type
        self.floor = -_LOWEST[key_type] >> 1
        self.falling = falling

    def encode(self, scores: Array, keys: Array) -> None:
        bits = float_bits(scores)
        np.add(bits, bits, out=keys)
        keys -= self.floor
        # A magnitude above the allowed range has wrapped round, so it shows up here too.
        if keys[keys.argmin()] <= 0:
            allowed = keys > 0
            if np.count_nonzero(allowed) != np.count_nonzero(scores != 0):
                raise NoFreeBitError
            keys *= allowed
        signs = bits >> (8 * keys.itemsize - 1)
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
        bits |= halves & _LOWEST[self.key_type]
        scores: Array = bits.view(f"f{keys.itemsize}")
        return scores
