"""The ROC curve of rows that stay on a cluster."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Literal, Unpack

from rocwise.checks import check_share, only_one
from rocwise.distributed.exchange import find_tallies
from rocwise.distributed.passes import WHOLE, Surveyed
from rocwise.distributed.results.points import find_points
from rocwise.engine.arrays import Array, Direction, FloatArray
from rocwise.engine.design import Variance
from rocwise.engine.variance import require_weight_kind
from rocwise.errors import InputError
from rocwise.message import Note
from rocwise.stats.auc.interval import DEFAULT_METHOD, AucMethod, auc_estimate
from rocwise.stats.bootstrap.intervals import refuse_bootstrap
from rocwise.stats.curve import PlotOptions, RocCurve, described
from rocwise.stats.cutoffs.point import OperatingPoint, point_at
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.cutoffs.search import best_points
from rocwise.stats.estimate import Estimate
from rocwise.stats.notes import summary_notes
from rocwise.stats.result import Result


def _of_thinned(name: str) -> Any:
    """A property that the kept points answer for the whole curve."""

    def read(curve: Any) -> Any:
        return getattr(curve.thinned, name)

    read.__doc__ = f"The same as `thinned.{name}`."
    return property(read)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DistributedCurve(Result):
    """Exact statistics of all the rows, and a few thousand exact points of their ROC curve.

    `rocwise.distributed.roc` makes one. It holds no rows, and only `at` needs the cluster.

    Attributes:
        auc: The chance that a positive row outranks a negative one, a tie counting half.
        average_precision: The precision at each distinct score, weighted by the recall it adds.
        n_scores: How many distinct scores there are.
        thinned: The kept points as an ordinary curve, for drawing. Its AUC and average precision
            are those of all the rows; whatever else it computes sees only the kept points.
        n_positive, n_negative: How many such rows were used, each repeated by any frequency weight.
        n_omitted: How many rows were left out for a missing value.
        prevalence: The positives' share of the rows, or of their weight.
        pos_label: The label of the positive class.
        direction: Whether "higher" or "lower" scores point to the positive class.
        fpr: The false positive rate at the origin, then at each kept threshold.
        tpr: The true positive rate at the origin, then at each kept threshold.
        thresholds: The kept scores, strictest first: aligned with `fpr[1:]`.

    >>> import dask.dataframe as dd
    >>> from rocwise import distributed
    >>> frame = dd.from_dict({"y": [1, 1, 0, 1, 0, 0], "p": [6, 5, 4, 3, 2, 1]}, npartitions=2)
    >>> curve = distributed.roc(frame, truth="y", score="p")
    >>> round(curve.auc, 3), curve.n_scores, curve.n_positive
    (0.889, 6, 3)
    """

    auc: float
    average_precision: float
    n_scores: int
    thinned: RocCurve
    _variance: Variance = field(compare=False)
    _rows: Surveyed | None = field(default=None, compare=False)
    _DERIVED = "n_positive n_negative n_omitted prevalence pos_label direction notes"
    n_positive: ClassVar[int] = _of_thinned("n_positive")
    n_negative: ClassVar[int] = _of_thinned("n_negative")
    n_omitted: ClassVar[int] = _of_thinned("n_omitted")
    prevalence: ClassVar[float] = _of_thinned("prevalence")
    pos_label: ClassVar[Any] = _of_thinned("pos_label")
    direction: ClassVar[Direction] = _of_thinned("direction")
    fpr: ClassVar[FloatArray] = _of_thinned("fpr")
    tpr: ClassVar[FloatArray] = _of_thinned("tpr")
    thresholds: ClassVar[Array] = _of_thinned("thresholds")

    def __getstate__(self) -> dict[str, Any]:
        """A stored curve lets go of its frame."""
        return vars(self) | {"_rows": None}

    @property
    def notes(self) -> tuple[Note, ...]:
        """What to check before quoting this curve."""
        sizes = (self.n_positive, self.n_negative)
        return tuple(summary_notes(self.auc, *sizes, self.n_scores, self.direction))

    def auc_ci(
        self, confidence_level: float = 0.95, *, method: AucMethod = DEFAULT_METHOD
    ) -> Estimate:
        """The AUC with its confidence interval, from DeLong's variance of all the rows.

        Rows count as independent. Weighted rows need a `weight_kind`, and nothing is resampled.

        Args:
            confidence_level: Between 0 and 1, such as 0.95 for 95%.
            method: "logit-wilson" takes the outer limits of the logit interval and of a Wilson
                score interval, and keeps its coverage with few rows or a high AUC. "logit" is the
                logit interval alone, or Newcombe's score interval when the standard error is 0.
                "delong" is AUC ± z·SE, as pROC prints it.

        References:
            DeLong, DeLong and Clarke-Pearson (1988). Comparing the areas under two or more
            correlated receiver operating characteristic curves. Biometrics 44, 837-845.

        >>> import dask.dataframe as dd
        >>> from rocwise import distributed
        >>> frame = dd.from_dict({"y": [1, 1, 0, 1, 0, 0], "p": [6, 5, 4, 3, 2, 1]}, npartitions=2)
        >>> curve = distributed.roc(frame, truth="y", score="p")
        >>> curve.auc_ci(method="delong")
        0.889 (95% CI 0.581 to 1.000, DeLong)
        """
        refuse_bootstrap(method, "A distributed AUC")
        require_weight_kind(self.thinned.tally)
        return auc_estimate(self.auc, self._variance, confidence_level, method)

    def at(
        self,
        threshold: Any = None,
        *,
        sensitivity: float | None = None,
        specificity: float | None = None,
        fpr: float | None = None,
        tpr: float | None = None,
        recall: float | None = None,
        inclusive: bool = True,
        prevalence: float | None = None,
        confidence_level: float = 0.95,
    ) -> OperatingPoint:
        """The exact operating point at a threshold, or at one target, as `RocCurve.at` gives it.

        Each call reads the frame again; a target under sampling weights reads it twice. A target
        gives an observed score that meets it, and the point's proportions have Wilson's intervals.

        Args:
            threshold: A row is called positive at this score and beyond. Or a `Cutoff` or an
                `OperatingPoint` from other data, which is then applied here unchanged.
            sensitivity, tpr, recall: The least share of the positives to find, by any of its names.
            specificity: The least share of the negatives to clear.
            fpr: The most of the negatives, as a share, to call positive.
            inclusive: False applies a `threshold` by `>`, or by `<` if lower scores are positive.
            prevalence: The prevalence where the score will be used, if it is not the sample's.
            confidence_level: The level of the intervals, such as 0.95 for 95%.

        References:
            Wilson (1927), Journal of the American Statistical Association 22, 209.

        >>> import dask.dataframe as dd
        >>> from rocwise import distributed
        >>> frame = dd.from_dict({"y": [1, 1, 0, 1, 0, 0], "p": [6, 5, 4, 3, 2, 1]}, npartitions=2)
        >>> point = distributed.roc(frame, truth="y", score="p").at(fpr=0)
        >>> point.threshold, point.tp
        (5, 2)
        """
        name, given = only_one(
            "at", threshold=threshold, sensitivity=sensitivity, specificity=specificity, fpr=fpr,
            tpr=tpr, recall=recall,
        )  # fmt: skip
        if self._rows is None:
            raise InputError(
                "A stored curve no longer has its frame, which an exact point needs. Call "
                "distributed.roc again; or for the nearest kept point, use .thinned.at."
            )
        choose = partial(
            RocCurve.at, **{name: given}, inclusive=inclusive, prevalence=prevalence,
            confidence_level=confidence_level,
        )  # fmt: skip
        return find_points(self._rows, [choose])[0][0]

    def best(
        self, criterion: Literal["youden"] = "youden", *, confidence_level: float = 0.95
    ) -> OperatingPoint:
        """The cut-off with the greatest Youden's index: sensitivity + specificity - 1.

        Every distinct score was tried on the workers, not only the kept points. Of several that
        tie, the most sensitive is taken.

        Args:
            criterion: Only "youden". `thinned.best` takes others, among the kept points.
            confidence_level: Of the intervals of the point's rates, such as 0.95 for 95%.

        References:
            Youden (1950). Index for rating diagnostic tests. Cancer 3, 32-35.

        >>> import dask.dataframe as dd
        >>> from rocwise import distributed
        >>> frame = dd.from_dict({"y": [1, 1, 0, 1, 0, 0], "p": [6, 5, 4, 3, 2, 1]}, npartitions=2)
        >>> curve = distributed.roc(frame, truth="y", score="p")
        >>> point = curve.best()
        >>> point.threshold, point.tp, point.fp
        (3, 3, 1)
        """
        if criterion != "youden":
            raise InputError(
                "{@criterion} is {value!r}, but only 'youden' is searched on the cluster. For the "
                "best of the kept points by another, use .thinned.best.",
                value=criterion,
            )
        tally, rule = self.thinned.tally, Rule("youden")
        level = check_share("confidence_level", confidence_level)
        return point_at(tally, int(best_points(tally, rule)[0]), rule, level)

    def plot(self, ax: Any = None, **options: Unpack[PlotOptions]) -> Any:
        """Draw the kept points with Matplotlib, and return the Axes.

        The legend gives the exact AUC with its interval.

        Args:
            ax: The Axes to draw on; by default, those of a new figure.
            options: The keywords of `rocwise.plot.roc`, such as `name` for the legend, `log_fpr`,
                `cutoff="youden"`, or `confidence_level=None` to leave the interval out.

        >>> import dask.dataframe as dd
        >>> from rocwise import distributed
        >>> frame = dd.from_dict({"y": [1, 1, 0, 1, 0, 0], "p": [6, 5, 4, 3, 2, 1]}, npartitions=2)
        >>> curve = distributed.roc(frame, truth="y", score="p")
        >>> curve.plot(confidence_level=None).get_legend().get_texts()[0].get_text()
        'AUC 0.889'
        """
        from rocwise.plot import roc

        return roc(self, ax=ax, **options)

    def __repr__(self) -> str:
        return f"Distributed {described(self.thinned, digits=6)}"


def find_curve(rows: Surveyed) -> DistributedCurve:
    """That of the one score."""
    census, (tally,) = rows.survey.census, find_tallies(rows, [WHOLE])[WHOLE].tallies
    return DistributedCurve(
        auc=tally.auc, average_precision=tally.average_precision, n_scores=tally.n_scores,
        thinned=RocCurve(tally, census.positive_label(rows.survey.pos_label), census.n_omitted),
        _variance=tally.variance, _rows=rows,
    )  # fmt: skip
