"""The AUC as a count of pairs, each of one positive and one negative."""

from typing import NamedTuple

from rocwise.engine.areas import doubled_pairs
from rocwise.engine.arrays import dot
from rocwise.engine.tally import Tally


class Pairs(NamedTuple):
    """The AUC as a count of pairs, each of a positive and a negative: (won + tied / 2) / total.

    Attributes:
        won: The pairs in which the positive ranks first.
        tied: Those in which the two tie.
        total: All pairs.

    >>> import rocwise as rw
    >>> rw.explain([1, 1, 0, 0], [3, 2, 2, 1]).pairs
    Pairs(won=3, tied=1, total=4)
    """

    won: int
    tied: int
    total: int


def count_pairs(tally: Tally) -> Pairs:
    """Count a tally of whole numbers, exactly. The AUC is (won + tied / 2) / total.

    >>> from rocwise import roc
    >>> count_pairs(roc([1, 1, 0, 0], [3, 2, 2, 1]).tally)
    Pairs(won=3, tied=1, total=4)
    """
    total = tally.positive_total * tally.negative_total
    exact = tally.tp.dtype if total < 1 << 63 else object
    tied = int(dot(tally.positives.astype(exact, copy=False), tally.negatives))
    return Pairs((doubled_pairs(tally.tp, tally.fp) - tied) // 2, tied, total)
