"""One curve of a live figure, with what was already worked out about it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from rocwise.engine.arrays import IntArray
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import check_thresholds, points_at
from rocwise.message import Lang
from rocwise.output import terms
from rocwise.output.cells import clipped
from rocwise.output.page.axis import ScoreAxis
from rocwise.stats.bands.band import Band
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.estimate import Estimate
from rocwise.stats.views.hull import hull_points

if TYPE_CHECKING:
    from rocwise.study import Plan, ScoreResult

_LONGEST_NAME = 60


@dataclass(frozen=True, eq=False, kw_only=True)
class Series:
    """A curve and its names. What costs a pass over the curve is kept, for drawing it again.

    Attributes:
        title: What the legend calls it: the score, or the class in a multiclass study.
        cutoff_text: The cut-off as it was reported, if that is not simply its point's score.
        is_thinned: Whether `curve` holds only some exact points of the real one.
        is_pooled: Whether `curve` pools folds, so that `auc`, their mean, is not its area.
        is_reversed: If so, `cutoff` is no finding, only a place for the slider to start.
        spellings: The text to show for a score that stands in for one such as `<0.05`.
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

    @classmethod
    def of(cls, result: "ScoreResult", plan: "Plan", lang: Lang) -> "Series":
        """A study's score, under the names that the tables give it."""
        # This loads the table reader, which a lone curve's figure has no use for.
        from rocwise.study.present.shared import class_name, label, threshold_text

        negative, cutoff = result.negative, result.cutoff.threshold
        return cls(
            title=short(label(result)),
            score=short(result.name),
            positive=short(class_name(plan, result.positive)),
            negative=terms.OTHER_CLASSES(lang).lower()
            if negative is None
            else short(class_name(plan, negative)),
            curve=result.curve,
            auc=result.auc,
            average_precision=result.average_precision,
            cutoff=result.cutoff,
            cutoff_text="" if cutoff is None else threshold_text(result, cutoff),
            is_thinned=result.is_thinned,
            is_pooled=plan.fold is not None,
            is_reversed=result.is_reversed,
            spellings=result.spellings,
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
        if self.is_pooled or self.is_thinned or np.isnan(self.auc.low):
            return None
        return self.curve.band(self.auc.confidence_level)


def short(name: str) -> str:
    """A name that a figure has room for. Tables give it in full."""
    return clipped(name, _LONGEST_NAME)
