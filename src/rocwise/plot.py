"""Figures for a paper. Each function draws on `ax`, or on a new figure, and returns the Axes.

Where the first argument is `curves`, it is one curve, a dict of names to curves, or a result of
`compare`, `roc_auc_multiclass` or `roc_auc_cv`. Drawing on the same Axes again adds to the plot.

Every function also takes:

    lang: "en" or "ja".
    title: Text above the plot.
    legend: "auto" keeps it clear of the curves. Or "below", "right", a Matplotlib location such
        as "lower right", or None.
    line: Matplotlib line properties for the curves, such as `{"color": "black"}`.

Save with `ax.figure.savefig("figure.pdf")`. A figure that was made here defaults to 600 dpi,
embedded TrueType fonts and compressed TIFF. Matplotlib's settings are never changed.
"""

from collections.abc import Mapping
from typing import Any, Unpack

from matplotlib.axes import Axes

from rocwise.checks import check_share, clash
from rocwise.engine.arrays import ColumnLike
from rocwise.errors import InputError
from rocwise.output.curve_arguments import check_class_names
from rocwise.output.figures.arguments import (
    check_named,
    exact_cutoff,
    named_curves,
    quoted_auc,
    single_trace,
)
from rocwise.output.figures.cutoff_plots import draw_confusion, draw_histogram, draw_rates
from rocwise.output.figures.forest import MEAN, OVERALL, Row, draw_forest, row_of, table_rows
from rocwise.output.figures.panel import Look, drawing
from rocwise.output.figures.probabilities import draw_calibration, draw_decision
from rocwise.output.figures.roc_plot import draw_folds, draw_roc
from rocwise.output.figures.traces import Trace
from rocwise.output.figures.trade_offs import draw_det, draw_precision_recall
from rocwise.stats.bootstrap.measures import check_span
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.designs.folds import CrossValidatedAuc
from rocwise.stats.estimate import Estimate

__all__ = [
    "calibration",
    "confusion",
    "decision_curve",
    "det",
    "forest",
    "histogram",
    "precision_recall",
    "rates",
    "roc",
]


def roc(
    curves: Any,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    band: bool = False,
    cutoff: Any = None,
    partial_fpr: tuple[float, float] | None = None,
    partial_tpr: tuple[float, float] | None = None,
    log_fpr: bool = False,
    confidence_level: float | None = 0.95,
    method: Any = None,
    **look: Unpack[Look],
) -> Axes:
    """ROC curves, each with its AUC and interval in the legend.

    A result of `roc_auc_cv` is drawn as its mean curve over its folds.

    Args:
        name: What the legend calls a single curve.
        band: Shade the simultaneous confidence band.
        cutoff: Mark a cut-off: a threshold, a criterion of `best` such as "youden", or an
            operating point, whose threshold is applied to this curve. A dict gives one by name.
        partial_fpr, partial_tpr: Shade the partial area over this range, and quote it.
        log_fpr: Put the false positive rate on a log axis.
        confidence_level, method: As for `auc_ci`. A level of None leaves the interval out.

    >>> import rocwise as rw
    >>> ax = roc(rw.roc([1, 1, 0, 0], [4, 2, 3, 1]), confidence_level=None)
    >>> ax.get_legend().get_texts()[0].get_text()
    'AUC 0.750'
    """
    span = None
    if partial_fpr is not None or partial_tpr is not None:
        if partial_fpr is not None and partial_tpr is not None:
            raise clash("partial_fpr", "partial_tpr")
        span = check_span(partial_fpr, partial_tpr)
    if isinstance(curves, CrossValidatedAuc):
        if band or span or cutoff is not None:
            raise InputError(
                "The mean curve of folds has no band, cut-off or partial area. Leave those "
                "options out, or draw the folds themselves by passing the result's .curves."
            )
        with drawing(ax, **look) as panel:
            mean = (name, curves, quoted_auc(curves, confidence_level, method))
            draw_folds(panel, [mean], log_fpr=log_fpr)
        return panel.ax
    exact = None
    if hasattr(curves, "thinned"):  # A cluster's result: exact statistics, and some of the points.
        exact, curves, cutoff = curves, curves.thinned, exact_cutoff(curves, cutoff)
        if band or span:
            raise InputError("A band or partial area needs the whole curve. Leave that option out.")
    traces = [
        Trace(
            curve=curve,
            name=key,
            area=quoted_auc(exact or curve, confidence_level, method),
            partial_area=span and curve.partial_auc(partial_fpr, tpr=partial_tpr),
            cutoff=point,
        )
        for key, curve, point in named_curves(curves, name, cutoff)
    ]
    band_level = check_share("confidence_level", confidence_level or 0.95) if band else None
    with drawing(ax, **look) as panel:
        draw_roc(panel, traces, band_level=band_level, span=span, log_fpr=log_fpr)
    return panel.ax


def precision_recall(
    curves: Any,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    cutoff: Any = None,
    confidence_level: float | None = None,
    **look: Unpack[Look],
) -> Axes:
    """Precision against recall, as the steps whose area is the average precision.

    A thin line shows chance, which is the prevalence. A `confidence_level` adds the average
    precision's bootstrap interval. `name` and `cutoff` are as for `roc`.
    """

    def area(curve: RocCurve) -> Estimate | float:
        if confidence_level is None:
            return curve.average_precision
        return curve.average_precision_ci(confidence_level)

    named = named_curves(curves, name, cutoff)
    traces = [Trace(curve=curve, name=key, area=area(curve), cutoff=at) for key, curve, at in named]
    with drawing(ax, **look) as panel:
        draw_precision_recall(panel, traces)
    return panel.ax


def det(
    curves: Any,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    cutoff: Any = None,
    **look: Unpack[Look],
) -> Axes:
    """The false negative rate against the false positive rate, both on probit axes.

    The legend quotes the equal error rate. `name` and `cutoff` are as for `roc`.
    """
    traces = [
        Trace(curve=curve, name=key, area=curve.equal_error_rate, cutoff=point)
        for key, curve, point in named_curves(curves, name, cutoff)
    ]
    with drawing(ax, **look) as panel:
        draw_det(panel, traces)
    return panel.ax


def calibration(
    curves: Any, ax: Axes | None = None, *, name: str | None = None, **look: Unpack[Look]
) -> Axes:
    """The observed share of positives against the predicted probability, with the Brier score.

    The line is the isotonic fit of `RocCurve.calibration`. A dot's area is its step's rows.
    """
    traces = [Trace(curve=curve, name=key) for key, curve, _ in named_curves(curves, name)]
    with drawing(ax, **look) as panel:
        draw_calibration(panel, traces)
    return panel.ax


def decision_curve(
    curves: Any,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    thresholds: ColumnLike | None = None,
    prevalence: float | None = None,
    **look: Unpack[Look],
) -> Axes:
    """Net benefit against the threshold probability, beside treating all and treating none.

    `thresholds` and `prevalence` are as for `RocCurve.decision_curve`.
    """
    traces = [Trace(curve=curve, name=key) for key, curve, _ in named_curves(curves, name)]
    with drawing(ax, **look) as panel:
        draw_decision(panel, traces, thresholds, prevalence)
    return panel.ax


def histogram(
    curve: RocCurve,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    cutoff: Any = None,
    classes: tuple[str, str] | None = None,
    **look: Unpack[Look],
) -> Axes:
    """The scores of the positives, upwards, and of the negatives, downwards.

    Heights are shares of each class, so a rare class stays visible. Skewed scores get a log axis.
    Infinities and far outliers get a bar of their own beside the axis.

    Args:
        name: The score's name, for the axis.
        cutoff: As for `roc`. Its line makes four quarters, labelled TP, FN, FP and TN.
        classes: What to call the positive and the negative class.
    """
    trace = single_trace(curve, name, cutoff, classes)
    with drawing(ax, **look) as panel:
        draw_histogram(panel, trace)
    return panel.ax


def rates(
    curve: RocCurve,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    cutoff: Any = None,
    specificity: bool = False,
    **look: Unpack[Look],
) -> Axes:
    """TPR and FPR against the threshold; with `specificity`, sensitivity and specificity.

    The axis, `name` and `cutoff` are as for `histogram`.
    """
    trace = single_trace(curve, name, cutoff)
    with drawing(ax, **look) as panel:
        draw_rates(panel, trace, specificity=specificity)
    return panel.ax


def confusion(
    curve: RocCurve | OperatingPoint,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    cutoff: Any = None,
    classes: tuple[str, str] | None = None,
    **look: Unpack[Look],
) -> Axes:
    """The 2x2 table of an operating point, or of a curve at `cutoff`, by default Youden's.

    Actual classes are the rows, and each cell is shaded by its share of its row. The options are
    as for `histogram`.
    """
    if isinstance(curve, OperatingPoint):
        if cutoff is not None:
            raise InputError("An operating point has its own cut-off. Leave {@cutoff} out.")
        point = curve
    else:
        point = single_trace(curve, name, cutoff).cutoff or curve.best()
    with drawing(ax, **look) as panel:
        draw_confusion(panel, point, name=name, classes=check_class_names("classes", classes))
    return panel.ax


def forest(
    aucs: Any,
    ax: Axes | None = None,
    *,
    overall: RocCurve | Estimate | None = None,
    confidence_level: float = 0.95,
    method: Any = None,
    **look: Unpack[Look],
) -> Axes:
    """AUCs with their intervals, one a row. Over 60 rows are drawn in order, without names.

    Args:
        aucs: A table from `roc_auc_by`; a dict of names to curves or estimates; or a result of
            `compare`, `roc_auc_multiclass` or `roc_auc_cv`, the last two with their mean.
        overall: A curve or an estimate for a last row, such as that of all groups together.
        confidence_level, method: As for `auc_ci`, for curves. A table's intervals are drawn as
            they are.
    """

    def estimates(named: Mapping[Any, Any]) -> dict[Any, Any]:
        return {
            key: each if isinstance(each, Estimate) else quoted_auc(each, confidence_level, method)
            for key, each in named.items()
        }

    with drawing(ax, **look) as panel:
        named = {} if isinstance(aucs, Columns) else check_named(aucs, "aucs", (RocCurve, Estimate))
        summaries = {MEAN(panel.lang): aucs} if hasattr(aucs, "auc_ci") else {}
        if overall is not None:
            summaries |= check_named(
                {OVERALL(panel.lang): overall}, "overall", (RocCurve, Estimate)
            )
        rows: list[Row] = table_rows(aucs) if isinstance(aucs, Columns) else []
        rows += [row_of(key, auc, named[key]) for key, auc in estimates(named).items()]
        for key, auc in estimates(summaries).items():
            rows.append(row_of(key, auc, summaries[key], is_summary=True))
        draw_forest(panel, rows)
    return panel.ax
