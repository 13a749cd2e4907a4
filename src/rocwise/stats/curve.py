"""The curve object. Each verb is written, and documented, in the module of its topic."""

from dataclasses import dataclass
from typing import Any

from rocwise.engine.arrays import Array, ColumnLike, Direction, FloatArray, NanPolicy, WeightKind
from rocwise.engine.options import check_direction
from rocwise.engine.sample import check_sample
from rocwise.engine.tally import Tally, build_tally
from rocwise.stats import sweep


@dataclass(frozen=True, eq=False, repr=False)
class RocCurve:
    """An empirical ROC curve, made by `roc`. Ask it for areas, intervals, cut-offs and figures.

    Attributes:
        tally: The running counts that everything is computed from.
        pos_label: The label of the positive class.
        n_omitted: Rows left out under `nan_policy="omit"`.
    """

    tally: Tally
    pos_label: Any = 1
    n_omitted: int = 0

    @property
    def auc(self) -> float:
        """The area under the curve."""
        return self.tally.auc

    @property
    def average_precision(self) -> float:
        """The step-wise area under the precision-recall curve. Chance level is `prevalence`."""
        return self.tally.average_precision

    @property
    def n_positive(self) -> int:
        """Positive rows. Frequency weights count as repeated rows; other weights do not."""
        return self.tally.class_sizes[0]

    @property
    def n_negative(self) -> int:
        """Negative rows, counted like `n_positive`."""
        return self.tally.class_sizes[1]

    @property
    def prevalence(self) -> float:
        """The positives' share of the rows, or of their weight."""
        m, n = self.tally.positive_total, self.tally.negative_total
        return float(m / (m + n))

    @property
    def direction(self) -> Direction:
        """Whether "higher" or "lower" scores point to the positive class."""
        return self.tally.direction

    @property
    def thresholds(self) -> Array:
        """The distinct scores in their own type, strictest first: aligned with `fpr[1:]`."""
        return self.tally.scores

    @property
    def fpr(self) -> FloatArray:
        """The false positive rate at the origin, then at each threshold."""
        return self.tally.fpr

    @property
    def tpr(self) -> FloatArray:
        """The true positive rate at the origin, then at each threshold."""
        return self.tally.tpr

    sweep = sweep.sweep

    def __repr__(self) -> str:
        omitted = f", {self.n_omitted:,} rows omitted" if self.n_omitted else ""
        return (
            f"ROC curve: AUC {self.auc:.3f} ({self.n_positive:,} positive, {self.n_negative:,} "
            f"negative{omitted}; {self.direction} scores mean {self.pos_label!r})"
        )


def roc(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    direction: Direction = "higher",
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
) -> RocCurve:
    """Sweep the threshold over every distinct score.

    Takes the arguments of `roc_auc`, and two that intervals need.

    Args:
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights.
        cluster: Which patient or customer each row belongs to, where rows repeat them.

    >>> curve = roc([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1])
    >>> curve.fpr, curve.tpr
    (array([0. , 0. , 0.5, 0.5, 1. ]), array([0. , 0.5, 0.5, 1. , 1. ]))
    """
    check_direction(direction)
    sample = check_sample(
        y_true,
        {"y_score": y_score},
        pos_label=pos_label,
        sample_weight=sample_weight,
        weight_kind=weight_kind,
        cluster=cluster,
        nan_policy=nan_policy,
    )
    tally = build_tally(sample, sample.scores[0], direction)
    return RocCurve(tally, sample.pos_label, sample.n_omitted)
