"""The tally of a curve that stays on a cluster, added up from its score ranges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rocwise.distributed.ranges import Share, Summary
from rocwise.engine.condense.merge import merge_tallies
from rocwise.engine.design import Variance
from rocwise.engine.placements import auc_variance
from rocwise.engine.tally import Tally, Weighting
from rocwise.engine.variance import require_weight_kind, variance_from_squares


@dataclass(frozen=True, eq=False, kw_only=True)
class Thinned(Tally):
    """Some exact points, with the areas and the variance of all the `n_scores`.

    Whatever reads only those, or the points that were kept for it, works as it does in memory.
    """

    areas: tuple[float, float]
    variance: Variance
    n_scores: int

    @property
    def auc(self) -> float:
        return self.areas[0]

    @property
    def average_precision(self) -> float:
        return self.areas[1]


@auc_variance.register
def _(tally: Thinned) -> Variance:
    require_weight_kind(tally)
    return tally.variance


def add_up(summaries: Sequence[Summary], weighting: Weighting | None) -> Thinned:
    """`weighting` has the rows of all the ranges."""
    tally = merge_tallies([summary.thinned for summary in summaries])
    if weighting is not None:
        tally = replace(tally, weighting=weighting.with_squares(*tally.squares))
    shares = [share for summary in summaries for share in summary.shares]
    auc = _auc(shares, tally)
    by_kind = zip(*(share.placements for share in shares), strict=True)
    squares = [math.fsum(each.squares_about(auc) for each in own) for own in by_kind]
    precision = math.fsum(share.precision for share in shares) / tally.positive_total
    return Thinned(
        scores=tally.scores, tp=tally.tp, fp=tally.fp, direction=tally.direction,
        weighting=tally.weighting, areas=(auc, min(precision, 1.0)),
        variance=variance_from_squares(tally, *squares),
        n_scores=sum(summary.n_scores for summary in summaries),
    )  # fmt: skip


def _auc(shares: Sequence[Share], thinned: Tally) -> float:
    areas = [share.area for share in shares]
    if isinstance(areas[0], int):
        return float(sum(areas) / (2 * thinned.positive_total * thinned.negative_total))
    # Thinning keeps the best cut-off, so it shows a perfect separation that rounding would hide.
    is_perfect = thinned.fp[thinned.tp.searchsorted(thinned.positive_total)] == 0
    return 1.0 if is_perfect else min(math.fsum(areas), 1.0)
