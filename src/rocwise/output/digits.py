"""A cut-off with as many digits as its counts depend on."""

from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

import numpy as np

from rocwise.engine.arrays import IntArray, union
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import points_at
from rocwise.output import formats

# A score of up to this many digits was probably measured so, and is left as it is.
_MOST_DIGITS = 7
_FEWEST_DIGITS = 4


def short_threshold(value: Any, tally: Tally, *, is_thinned: bool = False) -> str:
    """One of the tally's scores, less any long tail of digits that changes no row's call.

    A thinned tally does not know the next score, so its thresholds keep every digit.

    >>> from rocwise import roc
    >>> short_threshold(2 / 3, roc([1, 0], [2 / 3, 0.66661]).tally)
    '0.66666'
    """
    point = points_at(tally, np.array([value], tally.scores.dtype))
    return short_thresholds(point - 1, tally, is_thinned=is_thinned)[0]


def short_thresholds(levels: IntArray, tally: Tally, *, is_thinned: bool = False) -> list[str]:
    """`short_threshold` of each of `tally.scores[levels]`."""
    # In their own type, since a float32 that is spelt 0.7 is not 0.7 once it is widened.
    scores = tally.scores[levels]
    texts = [formats.threshold(score) for score in scores]
    if is_thinned or scores.dtype.kind != "f":
        return texts
    near = union(levels, np.minimum(levels + 1, len(tally.scores) - 1))
    neighbours, own_point = replace(tally, scores=tally.scores[near]), near.searchsorted(levels) + 1
    lengths = np.array([len(Decimal(text).normalize().as_tuple().digits) for text in texts])
    long = (lengths > _MOST_DIGITS).nonzero()[0]
    rounding = ROUND_FLOOR if tally.direction == "higher" else ROUND_CEILING
    for digits in range(_FEWEST_DIGITS, 16):
        cut = Context(digits, rounding).create_decimal
        short = np.array([float(cut(float(score))) for score in scores[long]])
        is_enough = points_at(neighbours, short) == own_point[long]
        for at, value in zip(long[is_enough], short[is_enough].tolist(), strict=True):
            texts[at] = min(formats.threshold(value), texts[at], key=len)
        long = long[~is_enough]
    return texts
