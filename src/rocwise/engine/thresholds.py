"""Compare scores with thresholds of any numeric type, exactly."""

from decimal import Decimal
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, ColumnLike, Direction, IntArray
from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.sample import as_numbers
from rocwise.engine.tally import Tally
from rocwise.errors import InputError
from rocwise.message import Argument


def check_thresholds(thresholds: ColumnLike, name: str) -> Array:
    """One threshold or several, as an array of numbers."""
    if getattr(thresholds, "ndim", 1) == 0:
        thresholds = thresholds.reshape(1)
    elif np.isscalar(thresholds) or not hasattr(thresholds, "__iter__"):
        thresholds = [thresholds]
    values, missing, *_ = as_numbers(read_column(thresholds, name), name)
    if missing is not None or np.any(values != values):
        raise InputError(
            "{name} holds NaN or a missing value. Pass numbers only.", name=Argument(name)
        )
    return values


def check_threshold(threshold: Any) -> Array:
    """One threshold, as an array of one number."""
    thresholds = check_thresholds(threshold, "threshold")
    if (n := len(thresholds)) != 1:
        raise InputError("{@threshold} holds {n:,} values. Pass one, or use sweep.", n=n)
    return thresholds


def points_at(tally: Tally, thresholds: Array, inclusive: bool = True) -> IntArray:
    """The index into `tally.tp` and `tally.fp` that each threshold reaches."""
    scores, thresholds = _comparable(tally.scores, thresholds)
    if tally.direction == "lower":
        return scores.searchsorted(thresholds, "right" if inclusive else "left")
    return len(scores) - scores[::-1].searchsorted(thresholds, "left" if inclusive else "right")


def is_called(scores: Array, threshold: Any, direction: Direction) -> BoolArray:
    """Whether each score is at or beyond the threshold."""
    scores, limit = _comparable(scores, check_thresholds(threshold, "threshold"))
    return scores >= limit if direction == "higher" else scores <= limit


def _comparable(scores: Array, thresholds: Array) -> tuple[Array, Array]:
    """Both in one type that rounds neither."""
    if scores.dtype == thresholds.dtype:
        return scores, thresholds
    if scores.dtype.kind == "f" and scores.itemsize < 8 and thresholds.dtype == np.float64:
        thresholds = _as_spelled(thresholds, scores.dtype)
    elif scores.dtype == object and thresholds.dtype == np.float64 and _are_decimals(scores):
        thresholds = np.array([Decimal(repr(value)) for value in thresholds.tolist()], object)
    exact = fits_float(scores) and fits_float(thresholds)
    common = np.result_type(scores, thresholds, np.float64) if exact else np.dtype(object)
    return scores.astype(common, copy=False), thresholds.astype(common, copy=False)


def _as_spelled(thresholds: Array, score_type: np.dtype[Any]) -> Array:
    """Read 0.7 as the float32 that prints as 0.7, so that a printed cut-off can be typed back."""
    with np.errstate(over="ignore"):
        narrow = thresholds.astype(score_type)
    return np.where(narrow.astype(str).astype(np.float64) == thresholds, narrow, thresholds)


def _are_decimals(scores: Array) -> bool:
    """Against decimals, 0.1 means one tenth, and not the float that lies just above it."""
    types = set(map(type, scores))
    return Decimal in types and float not in types


def fits_float(values: Array) -> bool:
    """Whether some float type holds all of these exactly."""
    if values.dtype.kind in "iu" and len(values):
        return max(-int(values.min()), int(values.max())) <= 1 << 53
    return values.dtype.kind != "O"
