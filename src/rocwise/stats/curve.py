"""The curve object. Each verb is written, and documented, in the module of its topic."""

from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from rocwise.checks import check_direction
from rocwise.engine import device
from rocwise.engine.arrays import Array, ColumnLike, Direction, FloatArray, NanPolicy, WeightKind
from rocwise.engine.inputs.sample import check_sample
from rocwise.engine.tally import build_tally
from rocwise.message import Lang
from rocwise.stats import notes
from rocwise.stats.auc import interval, partial, significance
from rocwise.stats.bands import band, smooth
from rocwise.stats.bootstrap import intervals as bootstrap
from rocwise.stats.cutoffs import choice, guarantee, sweep, zones
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.result import Result
from rocwise.stats.tallied import Tallied
from rocwise.stats.views import calibration, precision_interval, trade_offs


class Look(TypedDict, total=False):
    """The options that every figure takes."""

    lang: Lang
    title: str | None
    legend: str | None
    line: dict[str, Any] | None


class PlotOptions(Look, total=False):
    """The keywords of `rocwise.plot.roc`, which a type checker can see without Matplotlib."""

    name: str | None
    band: bool
    cutoff: Any
    partial_fpr: tuple[float, float] | None
    partial_tpr: tuple[float, float] | None
    log_fpr: bool
    confidence_level: float | None
    method: interval.AucMethod | bootstrap.Bootstrap | None


@dataclass(frozen=True, eq=False, repr=False)
class RocCurve(Tallied, Result):
    """An empirical ROC curve, made by `roc`. Ask it for areas, intervals, cut-offs and figures.

    Attributes:
        tally: The running counts that everything is computed from.
        pos_label: The label of the positive class.
        n_omitted: Rows left out under `nan_policy="omit"`.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    >>> curve
    ROC curve: AUC 0.889 (3 positive, 3 negative; higher scores mean 1)
    """

    pos_label: Any = 1
    n_omitted: int = 0
    _DERIVED = "auc average_precision n_positive n_negative direction thresholds fpr tpr notes"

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
        """Negative rows. Frequency weights count as repeated rows; other weights do not."""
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
    auc_ci = interval.auc_ci
    auc_test = significance.auc_test
    pointwise = band.pointwise
    band = band.band
    smooth = smooth.smooth
    partial_auc = partial.partial_auc
    partial_auc_ci = partial.partial_auc_ci
    bootstrap = bootstrap.bootstrap
    at = choice.at
    best = choice.best
    guarantee = guarantee.guarantee
    zones = zones.zones
    precision_recall = trade_offs.precision_recall
    average_precision_ci = precision_interval.average_precision_ci
    det = trade_offs.det
    gain = trade_offs.gain
    hull = trade_offs.hull
    equal_error_rate = property(trade_offs.equal_error_rate)
    ks = property(trade_offs.ks)
    gini = property(trade_offs.gini)
    brier = property(calibration.brier)
    decision_curve = calibration.decision_curve
    calibration = calibration.calibration
    notes = property(notes.notes)

    def plot(self, ax: Any = None, **options: Unpack[PlotOptions]) -> Any:
        """Draw the curve with Matplotlib, with its AUC in the legend, and return the Axes.

        Args:
            ax: The Axes to draw on. By default, those of a new figure.
            options: `name` is what the legend calls the curve. `band=True` shades the simultaneous
                band, and `partial_fpr` or `partial_tpr` a partial area. `cutoff` marks a threshold,
                a point or a criterion such as "youden". `log_fpr=True` gives a log axis.
                `confidence_level` (None for no interval) and `method` set the AUC's interval.
                `lang` is "en" or "ja", `title` goes above the plot, `legend` places the legend
                (None for none), and `line` holds Matplotlib line properties.

        >>> import rocwise as rw
        >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
        >>> curve.plot(confidence_level=None).get_legend().get_texts()[0].get_text()
        'AUC 0.889'
        """
        from rocwise.plot import roc

        return roc(self, ax=ax, **options)

    def embed(
        self,
        *,
        name: str | None = None,
        classes: tuple[str, str] | None = None,
        cutoff: OperatingPoint | float | None = None,
        lang: Lang = "en",
    ) -> str:
        """One line of HTML, under 60 kB, that holds a live figure to paste into a post.

        Args:
            name: What to call the score.
            classes: What to call the positive and the negative class.
            cutoff: Where the threshold starts: a number or a point. By default, Youden's.
            lang: "en" or "ja".

        >>> import rocwise as rw
        >>> curve = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
        >>> curve.embed(name="CRP")[:4]
        '<div'
        """
        from rocwise.output.page import embed_curve

        return embed_curve(self, name=name, classes=classes, cutoff=cutoff, lang=lang)

    def _repr_html_(self) -> str:
        return self.embed()

    def __repr__(self) -> str:
        return described(self, digits=3)


def described(curve: RocCurve, digits: int) -> str:
    """One line on the AUC and the rows."""
    omitted = f", {curve.n_omitted:,} rows omitted" if curve.n_omitted else ""
    return (
        f"ROC curve: AUC {curve.auc:.{digits}f} ({curve.n_positive:,} positive, "
        f"{curve.n_negative:,} negative{omitted}; {curve.direction} scores mean "
        f"{curve.pos_label!r})"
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
    """The empirical ROC curve, from which come areas, intervals, cut-offs and figures.

    The scores are sorted once, and the threshold is swept over every distinct one. Tied rows move
    together, so a tie counts one half. The direction is never guessed.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers of any type and range. Only their order matters.
        pos_label: The label of the positive class.
        sample_weight: A weight of at least 0 for each row.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights.
        cluster: Which patient or customer each row belongs to, where rows repeat them.

    References:
        Hanley and McNeil (1982), Radiology 143, 29.

    >>> curve = roc([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1])
    >>> curve.fpr, curve.tpr
    (array([0. , 0. , 0.5, 0.5, 1. ]), array([0. , 0.5, 0.5, 1. , 1. ]))
    """
    check_direction(direction)
    if cluster is weight_kind is None and (
        rows := device.check_sample(y_true, y_score, pos_label, sample_weight, nan_policy)
    ):
        return RocCurve(device.tally(rows, direction), rows.pos_label, rows.n_omitted)
    sample = check_sample(
        y_true, {"y_score": y_score}, pos_label=pos_label, sample_weight=sample_weight,
        weight_kind=weight_kind, cluster=cluster, nan_policy=nan_policy,
    )  # fmt: skip
    tally = build_tally(sample, sample.scores[0], direction)
    return RocCurve(tally, sample.pos_label, sample.n_omitted)
