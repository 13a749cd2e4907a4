"""A cut-off without the data that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, overload

import numpy as np

from rocwise.checks import check_direction, check_flag
from rocwise.engine.arrays import BoolArray, ColumnLike, Direction, plain
from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.sample import as_numbers
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import check_threshold, check_thresholds, is_called, points_at
from rocwise.errors import InputError
from rocwise.message import AND, Listed
from rocwise.stats.result import Result

_KEYS = ("threshold", "direction", "inclusive")


@dataclass(frozen=True, repr=False)
class Cutoff(Result):
    """Which scores are called positive: all that is needed to ship a cut-off. It holds no rows.

    Attributes:
        threshold: A row is called positive beyond this score; None calls no row positive.
        direction: Whether "higher" or "lower" scores point to the positive class.
        inclusive: Whether a score that equals the threshold is called positive too.

    >>> Cutoff(5, inclusive=False)
    score > 5
    """

    threshold: Any
    direction: Direction = "higher"
    inclusive: bool = True
    _DERIVED = "condition"

    def __post_init__(self) -> None:
        check_direction(self.direction)
        object.__setattr__(self, "inclusive", check_flag("inclusive", self.inclusive))
        if self.threshold is not None:
            object.__setattr__(self, "threshold", plain(check_threshold(self.threshold)[0]))

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        """The cut-off that some plain values describe.

        Args:
            record: The `to_dict()` of a cut-off or an operating point, or a cut-off in the
                command's JSON. Only `threshold`, `direction` and `inclusive` are read.

        >>> import json, rocwise as rw
        >>> shipped = json.dumps(rw.roc([1, 1, 0, 0], [4, 3, 2, 1]).best().to_dict())
        >>> rw.Cutoff.from_dict(json.loads(shipped)).predict([2.5, 3])
        array([False,  True])
        """
        held = record if isinstance(record, Mapping) else {}
        if lacking := [key for key in _KEYS if key not in held]:
            raise InputError(
                "{@record} lacks {keys}. Pass what a cut-off's to_dict() gave.",
                keys=Listed([*map(repr, lacking)], AND),
            )
        threshold, direction, inclusive = map(record.__getitem__, _KEYS)
        is_spelt = threshold in ("inf", "-inf")  # As strict JSON has it.
        return cls(float(threshold) if is_spelt else threshold, direction, inclusive)

    @property
    def condition(self) -> str:
        """When a row is called positive, with every digit that the counts depend on."""
        if self.threshold is None:
            return "no row is called positive"
        sign = ">" if self.direction == "higher" else "<"
        return f"score {sign}{'=' if self.inclusive else ''} {self.threshold!s}"

    @overload
    def predict(self, scores: float) -> bool: ...
    @overload
    def predict(self, scores: ColumnLike) -> BoolArray: ...
    def predict(self, scores: ColumnLike) -> BoolArray | bool:
        """Apply the cut-off to new scores: True where a row is called positive.

        Args:
            scores: A column, which gives an array; or one score, which gives a bool.

        >>> Cutoff(5, "lower").predict([4.5, 5, 6]), Cutoff(5).predict(7)
        (array([ True,  True, False]), True)
        """
        if np.isscalar(scores) or getattr(scores, "ndim", 1) == 0:
            return bool(self.predict(check_thresholds(scores, "scores"))[0])
        values, missing, *_ = as_numbers(read_column(scores, "scores"), "scores")
        gaps = values != values if missing is None else missing | (values != values)
        if gaps.any():
            raise InputError(
                "{@scores} is NaN or missing in {n:,} of {total:,} rows (first at position "
                "{first}). Fill them in, or leave those rows out.",
                n=np.count_nonzero(gaps), total=len(gaps), first=gaps.argmax(),
            )  # fmt: skip
        if self.threshold is None:
            return np.zeros(len(values), bool)
        if self.inclusive:
            return is_called(values, self.threshold, self.direction)
        opposite: Direction = "lower" if self.direction == "higher" else "higher"
        return ~is_called(values, self.threshold, opposite)

    def __repr__(self) -> str:
        return self.condition


def point_of(tally: Tally, cutoff: Cutoff) -> int:
    """The index into `tally.tp` and `tally.fp` that a cut-off reaches."""
    if cutoff.threshold is None:
        return 0
    return int(points_at(tally, check_threshold(cutoff.threshold), cutoff.inclusive)[0])
