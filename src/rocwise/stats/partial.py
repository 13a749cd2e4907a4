"""The area under a part of the curve, and its interval."""

from typing import TYPE_CHECKING

from rocwise.stats.bootstrap import Bootstrap, check_bootstrap
from rocwise.stats.estimate import Estimate
from rocwise.stats.measures import check_span

if TYPE_CHECKING:
    from rocwise.stats.curve import RocCurve

Range = tuple[float, float]


def partial_auc(
    curve: "RocCurve",
    fpr: Range | None = None,
    *,
    tpr: Range | None = None,
    standardize: bool = False,
) -> float:
    """The area under the curve over a range of FPR, or to its right over a range of TPR."""
    return check_span(fpr, tpr, standardize).measure().value(curve.tally)


def partial_auc_ci(
    curve: "RocCurve",
    fpr: Range | None = None,
    *,
    tpr: Range | None = None,
    standardize: bool = False,
    confidence_level: float = 0.95,
    method: Bootstrap | None = None,
) -> Estimate:
    """`partial_auc` with its confidence interval."""
    measure = check_span(fpr, tpr, standardize).measure()
    return check_bootstrap(method).estimate(curve.tally, measure, confidence_level)
