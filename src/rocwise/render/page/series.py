"""One curve of a live figure, with what was already worked out about it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rocwise.engine.arrays import IntArray
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import check_thresholds, points_at
from rocwise.render import formats
from rocwise.render.page.axis import ScoreAxis
from rocwise.stats.band import Band
from rocwise.stats.curve import RocCurve
from rocwise.stats.estimate import Estimate
from rocwise.stats.point import OperatingPoint
from rocwise.stats.views import hull_points

if TYPE_CHECKING:
    from rocwise.analysis import ScoreResult

_LONGEST_NAME = 60


@dataclass(frozen=True, eq=False, kw_only=True)
class Series:
    """A curve and its names. What costs a pass over the curve is kept, for drawing it again.

    Attributes:
        title: What the legend calls it: the score, or the class in a multiclass study.
        is_whole: False if `curve` holds only some exact points of the real one.
        spelled: The text to show for a threshold that stands in for one such as `<0.05`.
    """

    title: str
    score: str
    positive: str
    negative: str
    curve: RocCurve
    auc: Estimate
    average_precision: float
    cutoff: OperatingPoint
    is_whole: bool = True
    spelled: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, result: "ScoreResult", others: str, *, is_whole: bool) -> "Series":
        """A study's score. `others` names the rest of the classes."""
        return cls(
            title=short(result.positive if result.negative is None else result.name),
            score=short(result.name),
            positive=short(result.positive),
            negative=short(others if result.negative is None else result.negative),
            curve=result.curve,
            auc=result.auc,
            average_precision=result.average_precision,
            cutoff=result.cutoff,
            is_whole=is_whole,
            spelled={formats.threshold(each.value): each.text for each in result.censored},
        )

    @property
    def tally(self) -> Tally:
        return self.curve.tally

    @cached_property
    def axis(self) -> ScoreAxis:
        return ScoreAxis(self.tally)

    @cached_property
    def hull(self) -> IntArray:
        return hull_points(self.tally)

    @cached_property
    def cutoff_point(self) -> int:
        """The reported cut-off, as an index into the tally's counts."""
        if self.cutoff.threshold is None:
            return 0
        return int(points_at(self.tally, check_thresholds(self.cutoff.threshold, "cutoff"))[0])

    @cached_property
    def band(self) -> Band | None:
        """The simultaneous band, where the data allow an interval at all."""
        if not self.is_whole or np.isnan(self.auc.low):
            return None
        return self.curve.band(self.auc.confidence_level)


def short(name: str) -> str:
    """A name that a figure has room for. Tables give it in full."""
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
