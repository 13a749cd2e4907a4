"""The threshold at which the two error rates meet."""

import bisect
import math
from typing import Any, NamedTuple

from rocwise.engine.arrays import plain
from rocwise.engine.tally import Tally


class Meeting(NamedTuple):
    """The score at which the error rates are closest, and whether they are equal there."""

    threshold: Any
    is_exact: bool


def equal_error_threshold(tally: Tally) -> Meeting:
    """Where the curve crosses FPR = 1 - TPR. It may do so between two scores.

    >>> from rocwise import roc
    >>> equal_error_threshold(roc([1, 0, 1, 0], [4, 3, 2, 1]).tally)
    Meeting(threshold=3, is_exact=True)
    """

    def gap(point: int) -> float:
        tpr = tally.tp.item(point) / tally.positive_total
        return float(tally.fp.item(point) / tally.negative_total + tpr - 1)

    after = bisect.bisect_left(range(len(tally.tp)), 0.0, key=gap)
    point = min(after, max(after - 1, 1), key=lambda each: abs(gap(each)))
    return Meeting(plain(tally.scores[point - 1]), math.isclose(gap(point), 0, abs_tol=1e-12))
