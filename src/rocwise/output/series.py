"""One curve to show, with its names and what was already worked out about it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.estimate import Estimate

if TYPE_CHECKING:
    from rocwise.tables import Censored


@dataclass(frozen=True, eq=False, kw_only=True)
class Series:
    """A curve and its names.

    Attributes:
        title: What the legend calls it: the score, or the class in a multiclass study.
        cutoff_text: The cut-off as it was reported, if that is not simply its point's score.
        is_thinned: Whether `curve` holds only some exact points of the real one.
        is_pooled: Whether `curve` pools folds or readers, so that `auc`, their mean, is not
            its area.
        is_reversed: If so, `cutoff` is no finding, only a place for the slider to start.
        spellings: The text to show for a score that stands in for one such as `<0.05`.
        censored: The cells of that kind, which no threshold may divide.
        points: Further operating points to draw, such as single readers', as (FPR, TPR).
        remark: How to read a curve that is not simply that of the rows.
        table_note: What the cells of its 2x2 table are, if not rows or plain sums of weights.
        among, choice: Where the curves fall into sets, of which a live figure shows one: what the
            reader chooses, such as "Horizon", and the name of this curve's set.
    """

    title: str
    score: str
    positive: str
    negative: str
    curve: RocCurve
    auc: Estimate
    average_precision: float
    cutoff: OperatingPoint
    cutoff_text: str = ""
    is_thinned: bool = False
    is_pooled: bool = False
    is_reversed: bool = False
    spellings: dict[float, str] = field(default_factory=dict)
    censored: Sequence["Censored"] = ()
    points: Sequence[Sequence[float]] = ()
    remark: str = ""
    table_note: str = ""
    among: str = ""
    choice: str = ""

    @property
    def has_line(self) -> bool:
        """One with no AUC is drawn as its points alone."""
        return not math.isnan(self.auc.value)


_Series = TypeVar("_Series", bound=Series)


def in_sets(curves: Sequence[_Series]) -> list[list[_Series]]:
    """The sets, in order of their first curves. Usually there is one."""
    sets: dict[str, list[_Series]] = {}
    for each in curves:
        sets.setdefault(each.choice, []).append(each)
    return [*sets.values()]


def without_choice(curves: Sequence[_Series]) -> list[_Series]:
    """For a still picture: the first set, or every set's only curve. Titles say which set."""
    sets = in_sets(curves)
    shown = curves if len(sets) == len(curves) else sets[0]
    return [replace(s, title=f"{s.title}, {s.choice}") if s.choice else s for s in shown]
