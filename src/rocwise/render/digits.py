"""A cut-off with as many digits as its counts depend on."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

import numpy as np

from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import is_called, points_at
from rocwise.render import formats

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
    if tally.scores.dtype.kind != "f":
        return formats.threshold(value)
    # In its own type, since a float32 that is spelt 0.7 is not 0.7 once it is widened.
    own = tally.scores.dtype.type(value)
    text = formats.threshold(own)
    if is_thinned or len(Decimal(text).normalize().as_tuple().digits) <= _MOST_DIGITS:
        return text
    (point,) = points_at(tally, np.array([own]))
    neighbours = tally.scores[point - 1 : point + 1]
    rounding = ROUND_FLOOR if tally.direction == "higher" else ROUND_CEILING
    for digits in range(_FEWEST_DIGITS, 16):
        short = float(Context(digits, rounding).create_decimal(float(own)))
        if np.count_nonzero(is_called(neighbours, short, tally.direction)) == 1:
            return min(formats.threshold(short), text, key=len)
    return text
