"""Figures for a paper. Each function draws on `ax`, or on a new figure, and returns the Axes.

Drawing on the same Axes again adds to the plot.

Save with `ax.figure.savefig("figure.pdf")`. A figure that was made here defaults to 600 dpi,
embedded TrueType fonts and compressed TIFF. Matplotlib's settings are never changed.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec, Unpack

from matplotlib.axes import Axes

from rocwise.checks import check_share, clash, refusal
from rocwise.engine.arrays import ColumnLike
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.output.curve_arguments import check_class_names
from rocwise.output.figures.arguments import check_named, quoted_auc, single_trace, traces_of
from rocwise.output.figures.drawings.cutoff_plots import draw_confusion, draw_histogram, draw_rates
from rocwise.output.figures.drawings.dots import draw_dots
from rocwise.output.figures.drawings.follow_up import draw_auc_by_time
from rocwise.output.figures.drawings.forest import (
    MEAN,
    OVERALL,
    Row,
    draw_forest,
    row_of,
    table_rows,
)
from rocwise.output.figures.drawings.probabilities import draw_calibration, draw_decision
from rocwise.output.figures.drawings.roc_plot import draw_folds, draw_roc
from rocwise.output.figures.drawings.trade_offs import draw_det, draw_precision_recall
from rocwise.output.figures.panel import Look, Panel, drawing
from rocwise.stats.bootstrap.measures import check_span
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.designs.folds import CrossValidatedAuc
from rocwise.stats.estimate import Estimate
from rocwise.stats.survival.horizons import SurvivalRoc

__all__ = [
    "auc_by_time",
    "calibration",
    "confusion",
    "decision_curve",
    "det",
    "dots",
    "forest",
    "histogram",
    "precision_recall",
    "rates",
    "roc",
]

_P = ParamSpec("_P")
_Draw = Callable[Concatenate[Panel, _P], None]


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

    The true positive rate is drawn against the false positive rate, and tied scores make a diagonal
    step. A result of `roc_auc_cv` is drawn as its mean curve over its folds.

    Args:
        curves: A curve from `rocwise.roc`, a dict of names to curves, or a result of `compare`,
            `roc_auc_multiclass` or `roc_auc_cv`.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        name: What the legend calls a single curve.
        band: Shade the simultaneous confidence band.
        cutoff: A cut-off to mark: a threshold, a criterion of `RocCurve.best` such as "youden", or
            an operating point, whose threshold is applied to this curve. A dict gives one by name.
        partial_fpr: Shade the partial area over this range of the false positive rate, and quote
            it.
        partial_tpr: The same, over a range of the true positive rate.
        log_fpr: Put the false positive rate on a log axis.
        confidence_level: Of the AUC's interval and the band. None leaves the interval out.
        method: How intervals are made: "logit-wilson" (the default), "logit", "delong", "newcombe"
            or a `Bootstrap`.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend: "auto" keeps it clear of the data. Or "below", "right", a Matplotlib location
                such as "lower right", or None.
            line: Matplotlib line properties, such as `{"color": "black"}`.

    References:
        Fawcett (2006). An introduction to ROC analysis. Pattern Recognition Letters 27, 861-874.

    >>> import rocwise as rw
    >>> ax = roc(rw.roc([1, 1, 0, 0], [4, 2, 3, 1]), confidence_level=None)
    >>> ax.get_legend().get_texts()[0].get_text()
    'AUC 0.750'
    """
    if partial_fpr is not None and partial_tpr is not None:
        raise clash("partial_fpr", "partial_tpr")
    span = None if partial_fpr is partial_tpr is None else check_span(partial_fpr, partial_tpr)
    if isinstance(curves, CrossValidatedAuc):
        if band or span or cutoff is not None:
            raise InputError(
                "The mean curve of folds has no band, cut-off or partial area. Leave those "
                "options out, or draw the folds themselves by passing the result's .curves."
            )
        mean = (name, curves, quoted_auc(curves, confidence_level, method))
        return _drawn(ax, look, draw_folds, [mean], log_fpr=log_fpr)
    exact = None
    if hasattr(curves, "thinned"):  # A cluster's result: exact statistics, and some of the points.
        exact, curves, cutoff = curves, curves.thinned, _exact_cutoff(curves, cutoff)
        if band or span:
            raise InputError("A band or partial area needs the whole curve. Leave that option out.")
    traces = []
    for trace in traces_of(curves, name, cutoff):
        area = quoted_auc(exact or trace.curve, confidence_level, method)
        part = span and trace.curve.partial_auc(partial_fpr, tpr=partial_tpr)
        traces.append(replace(trace, area=area, partial_area=part))
    band_level = check_share("confidence_level", confidence_level or 0.95) if band else None
    return _drawn(ax, look, draw_roc, traces, band_level=band_level, span=span, log_fpr=log_fpr)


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

    A thin line shows chance, which is the prevalence.

    Args:
        curves: A curve from `rocwise.roc`, a dict of names to curves, or a result of `compare`,
            `roc_auc_multiclass` or `roc_auc_cv`.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        name: What the legend calls a single curve.
        cutoff: A cut-off to mark: a threshold, a criterion of `RocCurve.best` such as "youden", or
            an operating point, whose threshold is applied to this curve. A dict gives one by name.
        confidence_level: Adds the average precision's bootstrap interval to the legend.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend: "auto" keeps it clear of the data. Or "below", "right", a Matplotlib location
                such as "lower right", or None.
            line: Matplotlib line properties, such as `{"color": "black"}`.

    References:
        Davis and Goadrich (2006). The relationship between precision-recall and ROC curves.
            Proceedings of ICML 23, 233-240.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
    >>> precision_recall(curve).get_xlabel()
    'Recall (sensitivity)'
    """
    traces, level = traces_of(curves, name, cutoff), confidence_level
    if level is None:
        traces = [replace(each, area=each.curve.average_precision) for each in traces]
    else:
        traces = [replace(each, area=each.curve.average_precision_ci(level)) for each in traces]
    return _drawn(ax, look, draw_precision_recall, traces)


def det(
    curves: Any,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    cutoff: Any = None,
    **look: Unpack[Look],
) -> Axes:
    """The false negative rate against the false positive rate, both on probit axes.

    Normal scores give a straight line there. The legend quotes the equal error rate.

    Args:
        curves: A curve from `rocwise.roc`, a dict of names to curves, or a result of `compare`,
            `roc_auc_multiclass` or `roc_auc_cv`.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        name: What the legend calls a single curve.
        cutoff: A cut-off to mark: a threshold, a criterion of `RocCurve.best` such as "youden", or
            an operating point, whose threshold is applied to this curve. A dict gives one by name.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend: "auto" keeps it clear of the data. Or "below", "right", a Matplotlib location
                such as "lower right", or None.
            line: Matplotlib line properties, such as `{"color": "black"}`.

    References:
        Martin, Doddington, Kamm, Ordowski and Przybocki (1997). The DET curve in assessment of
            detection task performance. Eurospeech, 1895-1898.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
    >>> det(curve).get_ylabel()
    'False negative rate (%)'
    """
    traces = traces_of(curves, name, cutoff)
    traces = [replace(each, area=each.curve.equal_error_rate) for each in traces]
    return _drawn(ax, look, draw_det, traces)


def calibration(
    curves: Any, ax: Axes | None = None, *, name: str | None = None, **look: Unpack[Look]
) -> Axes:
    """The observed share of positives against the predicted probability, as a smooth curve.

    The scores must be probabilities. The curve is a logistic regression on a spline of their logit,
    in a pointwise 95% band. The legend gives the slope, the intercept, observed over expected and
    the Brier score. A lone curve also has a dot for each tenth of the rows, and their distribution.

    Args:
        curves: A curve from `rocwise.roc`, a dict of names to curves, or a result of `compare`,
            `roc_auc_multiclass` or `roc_auc_cv`.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        name: What the legend calls a single curve.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend: "auto" keeps it clear of the data. Or "below", "right", a Matplotlib location
                such as "lower right", or None.
            line: Matplotlib line properties, such as `{"color": "black"}`.

    References:
        Van Calster and others (2016), Journal of Clinical Epidemiology 74, 167.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
    >>> calibration(curve).get_xlabel()
    'Predicted probability'
    """
    return _drawn(ax, look, draw_calibration, traces_of(curves, name))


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

    Net benefit is true positives less false positives times the threshold's odds, per row. The
    scores must be probabilities.

    Args:
        curves: A curve from `rocwise.roc`, a dict of names to curves, or a result of `compare`,
            `roc_auc_multiclass` or `roc_auc_cv`.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        name: What the legend calls a single curve.
        thresholds: Probabilities from 0 to under 1. By default 0.01, 0.02, ..., 0.99.
        prevalence: The population's, where the sample's is not, as in a case-control study.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend: "auto" keeps it clear of the data. Or "below", "right", a Matplotlib location
                such as "lower right", or None.
            line: Matplotlib line properties, such as `{"color": "black"}`.

    References:
        Vickers and Elkin (2006). Decision curve analysis: a novel method for evaluating prediction
            models. Medical Decision Making 26, 565-574.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
    >>> decision_curve(curve, prevalence=0.1).get_ylabel()
    'Net benefit'
    """
    return _drawn(ax, look, draw_decision, traces_of(curves, name), thresholds, prevalence)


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
        curve: A curve from `rocwise.roc`.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        name: The score's name, for the axis.
        cutoff: A cut-off to mark: a threshold, a criterion of `RocCurve.best` such as "youden", or
            an operating point, whose threshold is applied to this curve. Its line makes four
            quarters, labelled TP, FN, FP and TN.
        classes: What to call the positive and the negative class.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend: "auto" keeps it clear of the data. Or "below", "right", a Matplotlib location
                such as "lower right", or None.
            line: Matplotlib line properties, such as `{"color": "black"}`.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
    >>> histogram(curve, name="Risk", cutoff=0.5).get_xlabel()
    'Risk'
    """
    return _drawn(ax, look, draw_histogram, single_trace(curve, name, cutoff, classes))


def dots(
    curve: RocCurve,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    cutoff: Any = None,
    classes: tuple[str, str] | None = None,
    **look: Unpack[Look],
) -> Axes:
    """A dot for each row, the negatives on the left and the positives on the right, with medians.

    With weights, or over 500 rows in a class, the dots are equally spaced quantiles. Skewed scores
    get a log axis. Infinities and far outliers stand apart, beyond a dotted line.

    Args:
        curve: A curve from `rocwise.roc`.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        name: The score's name, for the axis.
        cutoff: A cut-off to draw across: a threshold, a criterion of `RocCurve.best` such as
            "youden", or an operating point, whose threshold is applied to this curve.
        classes: What to call the positive and the negative class.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend, line: No effect, as this figure has neither.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
    >>> dots(curve, name="Risk", cutoff=0.5).get_ylabel()
    'Risk'
    """
    return _drawn(ax, look, draw_dots, single_trace(curve, name, cutoff, classes))


def rates(
    curve: RocCurve,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    cutoff: Any = None,
    specificity: bool = False,
    **look: Unpack[Look],
) -> Axes:
    """The true and false positive rates against the threshold.

    Skewed scores get a log axis.

    Args:
        curve: A curve from `rocwise.roc`.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        name: The score's name, for the axis.
        cutoff: A cut-off to mark: a threshold, a criterion of `RocCurve.best` such as "youden", or
            an operating point, whose threshold is applied to this curve.
        specificity: Draw sensitivity and specificity instead.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend: "auto" keeps it clear of the data. Or "below", "right", a Matplotlib location
                such as "lower right", or None.
            line: Matplotlib line properties, such as `{"color": "black"}`.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
    >>> rates(curve, name="Risk", specificity=True).get_xlabel()
    'Threshold of Risk'
    """
    return _drawn(ax, look, draw_rates, single_trace(curve, name, cutoff), specificity=specificity)


def confusion(
    curve: RocCurve | OperatingPoint,
    ax: Axes | None = None,
    *,
    name: str | None = None,
    cutoff: Any = None,
    classes: tuple[str, str] | None = None,
    **look: Unpack[Look],
) -> Axes:
    """The 2x2 table at a cut-off.

    Actual classes are the rows, and each cell is shaded by its share of its row.

    Args:
        curve: A curve from `rocwise.roc`, or an operating point, which has its own cut-off.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        name: The score's name.
        cutoff: A threshold, a criterion of `RocCurve.best`, or an operating point, whose threshold
            is applied to this curve. By default "youden".
        classes: What to call the positive and the negative class.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend: "auto" keeps it clear of the data. Or "below", "right", a Matplotlib location
                such as "lower right", or None.
            line: Matplotlib line properties, such as `{"color": "black"}`.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
    >>> confusion(curve.at(0.5), title="At 0.5").get_title()
    'At 0.5'
    """
    if isinstance(curve, OperatingPoint):
        if cutoff is not None:
            raise InputError("An operating point has its own cut-off. Leave {@cutoff} out.")
        point = curve
    else:
        point = single_trace(curve, name, cutoff).cutoff or curve.best()
    return _drawn(ax, look, draw_confusion, point, name, check_class_names("classes", classes))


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
        aucs: A table from `roc_auc_by`, whose intervals are drawn as they are; a dict of names to
            curves or estimates; or a result of `compare`, `roc_auc_multiclass` or `roc_auc_cv`, the
            last two with their mean.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        overall: A curve or an estimate for a last row, such as that of all groups together.
        confidence_level: Of the curves' intervals.
        method: How intervals are made: "logit-wilson" (the default), "logit", "delong", "newcombe"
            or a `Bootstrap`.
        look: The keywords that every figure takes.
            lang: "en" or "ja".
            title: Text above the plot.
            legend: "auto" keeps it clear of the data. Or "below", "right", a Matplotlib location
                such as "lower right", or None.
            line: Matplotlib line properties, such as `{"color": "black"}`.

    >>> import rocwise as rw
    >>> curve = rw.roc([1, 1, 0, 0], [0.9, 0.4, 0.6, 0.1])
    >>> forest({"Tokyo": curve, "Osaka": curve}).get_xlabel()
    'AUC (95% CI)'
    """

    def row(name: Any, of: Any, is_summary: bool = False) -> Row:
        auc = of if isinstance(of, Estimate) else quoted_auc(of, confidence_level, method)
        return row_of(name, auc, of, is_summary)

    kinds = (RocCurve, Estimate)
    with drawing(ax, **look) as panel:
        if isinstance(aucs, Columns):
            rows = table_rows(aucs)
        else:
            rows = [row(name, each) for name, each in check_named(aucs, "aucs", kinds).items()]
        if hasattr(aucs, "auc_ci"):
            rows.append(row(MEAN(panel.lang), aucs, is_summary=True))
        if overall is not None:
            check_named({OVERALL: overall}, "overall", kinds)
            rows.append(row(OVERALL(panel.lang), overall, is_summary=True))
        draw_forest(panel, rows)
    return panel.ax


def auc_by_time(found: SurvivalRoc, ax: Axes | None = None, **look: Unpack[Look]) -> Axes:
    """Each score's AUC over follow-up, with a marker and an interval at each horizon.

    One or two scores also get a shaded interval, which holds for each time alone.

    Args:
        found: A result of `rocwise.survival_roc`.
        ax: The Matplotlib Axes to draw on, or None for a new figure. It is returned.
        look: `lang` ("en" or "ja"), `title`, `legend` (its place, or None) and `line`
            (Matplotlib line properties).

    >>> import rocwise as rw
    >>> found = rw.survival_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 1, 4, 5, 2], horizons=4)
    >>> auc_by_time(found).get_xlabel()
    'Time'
    """
    if not isinstance(found, SurvivalRoc):
        raise refusal("found", found, Message("Pass a result of rocwise.survival_roc."))
    label = Message("Time (days)") if found.are_durations else Message("Time")
    tables = {name: found.over_time(name) for name in found.names}
    return _drawn(ax, look, draw_auc_by_time, tables, label, found.confidence_level)


def _drawn(
    ax: Axes | None, look: Look, draw: _Draw[_P], /, *args: _P.args, **kwargs: _P.kwargs
) -> Axes:
    with drawing(ax, **look) as panel:
        draw(panel, *args, **kwargs)
    return panel.ax


def _exact_cutoff(result: Any, cutoff: Any) -> Any:
    """The threshold of a cluster's best point. Other thresholds may lie between the kept points."""
    if cutoff is None or cutoff is False:
        return None
    threshold = result.best().threshold
    if cutoff is True or cutoff == "youden" or getattr(cutoff, "threshold", cutoff) == threshold:
        return threshold
    raise refusal("cutoff", cutoff, Message('On a distributed curve only "youden" is exact.'))
