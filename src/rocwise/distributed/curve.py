"""The result of a distributed analysis, added up from its score ranges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from rocwise.checks import check_share
from rocwise.distributed.ranges import Share, Summary
from rocwise.engine.arrays import Array, Direction, FloatArray
from rocwise.engine.condense.merge import Census, merge_tallies, squares_of, with_squares
from rocwise.engine.design import Variance
from rocwise.engine.tally import Tally, Weighting
from rocwise.engine.variance import require_weight_kind, variance_from_squares
from rocwise.errors import InputError
from rocwise.message import Note
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucMethod, auc_estimate
from rocwise.stats.bootstrap.intervals import refuse_bootstrap
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint, point_at
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.cutoffs.search import best_points
from rocwise.stats.estimate import Estimate
from rocwise.stats.notes import summary_notes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DistributedCurve:
    """Exact statistics of all the rows, and a few thousand exact points of their curve.

    Names mean what they do in `RocCurve`.

    Attributes:
        n_scores: How many distinct scores there are.
        thinned: The kept points as an ordinary curve, for drawing. Its own areas are approximate.
    """

    auc: float
    average_precision: float
    n_scores: int
    thinned: RocCurve
    _variance: Variance = field(compare=False)

    @property
    def n_positive(self) -> int:
        return self.thinned.n_positive

    @property
    def n_negative(self) -> int:
        return self.thinned.n_negative

    @property
    def n_omitted(self) -> int:
        return self.thinned.n_omitted

    @property
    def prevalence(self) -> float:
        return self.thinned.prevalence

    @property
    def pos_label(self) -> Any:
        return self.thinned.pos_label

    @property
    def direction(self) -> Direction:
        return self.thinned.direction

    @property
    def fpr(self) -> FloatArray:
        """The false positive rate at the origin, then at each kept threshold."""
        return self.thinned.fpr

    @property
    def tpr(self) -> FloatArray:
        """The true positive rate at the origin, then at each kept threshold."""
        return self.thinned.tpr

    @property
    def thresholds(self) -> Array:
        """The kept scores, strictest first: aligned with `fpr[1:]`."""
        return self.thinned.thresholds

    @property
    def notes(self) -> tuple[Note, ...]:
        """What to check before quoting this curve."""
        sizes = (self.n_positive, self.n_negative)
        return tuple(summary_notes(self.auc, *sizes, self.n_scores, self.direction))

    def auc_ci(
        self, confidence_level: float = 0.95, *, method: AucMethod = DEFAULT_METHOD
    ) -> Estimate:
        """The AUC with its interval, from DeLong's variance of all the rows."""
        refuse_bootstrap(method, "A distributed AUC")
        require_weight_kind(self.thinned.tally)
        return auc_estimate(self.auc, self._variance, confidence_level, method)

    def best(
        self, criterion: Literal["youden"] = "youden", *, confidence_level: float = 0.95
    ) -> OperatingPoint:
        """The best of all cut-offs by Youden's index; the most sensitive, if several tie."""
        if criterion != "youden":
            raise InputError(
                "{@criterion} is {value!r}, but only 'youden' is searched on the cluster. For the "
                "best of the kept points by another, use .thinned.best.",
                value=criterion,
            )
        tally, rule = self.thinned.tally, Rule("youden")
        level = check_share("confidence_level", confidence_level)
        return point_at(tally, int(best_points(tally, rule)[0]), rule, level)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw the curve with Matplotlib and return the Axes."""
        from rocwise.plot import roc

        return roc(self, ax=ax, **options)

    def __repr__(self) -> str:
        omitted = f", {self.n_omitted:,} rows omitted" if self.n_omitted else ""
        return (
            f"Distributed ROC curve: AUC {self.auc:.6f} ({self.n_positive:,} positive, "
            f"{self.n_negative:,} negative{omitted}; {self.direction} scores mean "
            f"{self.pos_label!r})"
        )


def add_up(
    summaries: Sequence[Summary], weighting: Weighting | None, pos_label: Any, census: Census
) -> DistributedCurve:
    """The whole curve from its ranges. `weighting` has the rows of the whole frame."""
    tally = merge_tallies([summary.thinned for summary in summaries])
    if weighting is not None:
        tally = replace(tally, weighting=with_squares(weighting, *squares_of(tally)))
    shares = [share for summary in summaries for share in summary.shares]
    auc = _auc(shares, tally)
    by_kind = zip(*(share.placements for share in shares), strict=True)
    squares = [math.fsum(each.squares_about(auc) for each in own) for own in by_kind]
    return DistributedCurve(
        auc=auc,
        average_precision=min(math.fsum(s.precision for s in shares) / tally.positive_total, 1.0),
        n_scores=sum(summary.n_scores for summary in summaries),
        thinned=RocCurve(tally, pos_label, census.n_omitted),
        _variance=variance_from_squares(tally, *squares),
    )


def _auc(shares: Sequence[Share], thinned: Tally) -> float:
    areas = [share.area for share in shares]
    if isinstance(areas[0], int):
        return float(sum(areas) / (2 * thinned.positive_total * thinned.negative_total))
    # Thinning keeps the best cut-off, so it shows a perfect separation that rounding would hide.
    is_perfect = thinned.fp[thinned.tp.searchsorted(thinned.positive_total)] == 0
    return 1.0 if is_perfect else min(math.fsum(areas), 1.0)
