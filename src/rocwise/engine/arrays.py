"""Type names and small array helpers that every layer shares."""

from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.float64]
IntArray = NDArray[np.intp]

Direction = Literal["higher", "lower"]
NanPolicy = Literal["raise", "omit"]
WeightKind = Literal["frequency", "sampling"]

# A list, a NumPy array, a tensor, or a pandas, Polars or Arrow column.
ColumnLike = Any

_ArrayT = TypeVar("_ArrayT", bound=Array)

# glibc hands freed memory back once it passes twice the largest block yet freed, up to 32 MiB
# (mallopt(3), M_MMAP_THRESHOLD), and each page then faults when it is next used. That took over
# half of a middling call. One block, freed untouched, has it keep our temporaries instead.
np.empty(31 << 20, np.uint8)


def dot(left: Array, right: Array) -> Any:
    """Inner product along the last axis, without BLAS, whose threads would fight ours."""
    return np.einsum("...i,...i->...", left, right)


def by_class(positive: BoolArray, v: FloatArray, w: FloatArray) -> FloatArray:
    """`v` for positives and `w` for negatives, both overwritten. `where` stalls on branches."""
    v *= positive
    w *= ~positive
    return np.add(v, w, out=v)


def read_only(values: _ArrayT) -> _ArrayT:
    """Lock an array that a frozen result is about to hand out."""
    values.flags.writeable = False
    return values


class StaysReadOnly:
    """For a result whose arrays are all locked: unpickling and deep copying would unlock them."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        for value in state.values():
            for each in value if isinstance(value, tuple) else [value]:
                if isinstance(each, np.ndarray):
                    read_only(each)
        vars(self).update(state)


def plain(value: Any) -> Any:
    """The Python value of a NumPy scalar; any other value as it is."""
    return value.item() if isinstance(value, np.generic) else value


def without_negative_zero(scores: Array) -> Array:
    """Turn -0.0 into 0.0 in place, so that a threshold does not depend on the order of rows."""
    if scores.dtype.kind == "f":
        scores += 0
    return scores


def spans_to_positions(starts: IntArray, lengths: IntArray) -> IntArray:
    """Every position of the given spans, in order.

    >>> spans_to_positions(np.array([2, 7]), np.array([3, 2]))
    array([2, 3, 4, 7, 8])
    """
    before = np.cumsum(lengths) - lengths
    positions: IntArray = np.repeat(starts - before, lengths)
    return positions + np.arange(len(positions))


def without_gaps(codes: IntArray, count: int) -> tuple[IntArray, BoolArray]:
    """Codes from 0 to `count` numbered anew, passing over those that no row has; and which occur.

    >>> without_gaps(np.array([2, 0, 2]), 4)
    (array([1, 0, 1]), array([ True, False,  True, False]))
    """
    occurs = np.bincount(codes, minlength=count) > 0
    return (occurs.cumsum() - 1)[codes], occurs


def union(*indexes: Any) -> IntArray:
    """Those that any holds, in order. `np.unique` loads `numpy.ma`, a 30th of a short run."""
    ordered: IntArray = np.sort(np.concatenate(indexes))
    return np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))
