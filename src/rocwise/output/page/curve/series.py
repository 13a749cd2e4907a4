"""One curve of a live figure."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from rocwise.engine.arrays import IntArray
from rocwise.engine.tally import Tally
from rocwise.output import series
from rocwise.output.page.curve.axis import ScoreAxis
from rocwise.stats.bands.band import Band
from rocwise.stats.cutoffs.cutoff import point_of
from rocwise.stats.views.hull import hull_points

if TYPE_CHECKING:
    from rocwise.tables import Censored

_LONGEST_NAME, _LONGEST_TITLE = 60, 240


class Series(series.Series):
    """What costs a pass over the curve is kept, for drawing it again."""

    @classmethod
    def of(cls, found: series.Series) -> Self:
        """The same under `short` names."""
        names = ("score", "positive", "negative", "among", "choice")
        shortened: dict[str, Any] = {name: short(getattr(found, name)) for name in names}
        shortened["title"] = short(found.title, _LONGEST_TITLE)
        return cls(**vars(found) | shortened)

    @property
    def tally(self) -> Tally:
        return self.curve.tally

    @property
    def is_mixed(self) -> bool:
        """Whether its counts are no plain sample: several readers', or a fitted model's."""
        return self.is_pooled and bool(self.remark)

    @cached_property
    def axis(self) -> ScoreAxis:
        return ScoreAxis(self.tally)

    @cached_property
    def hull(self) -> IntArray:
        return hull_points(self.tally)

    @cached_property
    def cutoff_point(self) -> int:
        """The reported cut-off, as an index into the tally's counts."""
        return point_of(self.tally, self.cutoff.cutoff)

    @property
    def limits(self) -> dict[str, "Censored"]:
        """The cell such as `<0.05` that bounds the measured range "below", and the one "above"."""
        outermost_first = sorted(
            self.censored, key=lambda each: each.limit if each.side == "below" else -each.limit
        )
        return {each.side: each for each in outermost_first}

    @cached_property
    def band(self) -> Band | None:
        """The simultaneous band, where the data allow an interval at all."""
        if self.is_pooled or self.is_thinned or np.isnan(self.auc.low):
            return None
        return self.curve.band(self.auc.confidence_level)


def short(name: str, length: int = _LONGEST_NAME) -> str:
    """A name that a figure has room for. It keeps its end, where like names tend to differ.

    >>> short("procalcitonin, day 3", 15)
    'procalcit…day 3'
    """
    end = length // 3
    return name if len(name) <= length else f"{name[: length - end - 1]}…{name[-end:]}"
