"""The lines of one curve's plots."""

import numpy as np

from rocwise.engine.condense.thinning import thin
from rocwise.engine.tally import Tally
from rocwise.output.page.curve.log_axis import LogAxis
from rocwise.output.page.curve.paths import dots, line, stairs
from rocwise.output.page.curve.series import Series
from rocwise.output.page.curve.stops import counts_at, precision_at_origin
from rocwise.stats.bands.band import Band

_MOST_POINTS = 200


def roc_line(tally: Tally, pixels: int) -> str:
    """The ROC curve, right to a pixel on a plot that is `pixels` wide."""
    counts = counts_at(tally, thin(tally, ["linear"], pixels=pixels))
    return line(counts.fpr, counts.tpr)


def points(series: Series, axis: LogAxis | None = None) -> str:
    """A curve's further operating points; of very many, some from end to end."""
    fpr, tpr = np.reshape(series.points, (-1, 2))[:: 1 + len(series.points) // _MOST_POINTS].T
    return dots(fpr if axis is None else axis.place(fpr), tpr)


def band_outline(band: Band, pixels: int) -> str:
    """Along the upper limit, and back along the lower."""
    fpr = np.sin(np.linspace(0, np.pi / 2, pixels // 3)) ** 2
    low, high = band.at(fpr)
    return line(np.append(fpr, fpr[::-1]), np.append(high, low[::-1]))


def log_lines(series: Series, axis: LogAxis, pixels: int) -> tuple[str, str]:
    """The curve, and the outline of its band if it has one, over a log axis of FPR."""
    counts = counts_at(series.tally, thin(series.tally, ["log"], pixels=pixels // 2))
    # A tie's straight edge is a bend here, so the line also passes through the axis's own steps.
    steps = axis.rates(pixels // 3)
    between = steps[~np.isin(steps, counts.fpr)]
    fpr = np.append(counts.fpr, between)
    tpr = np.append(counts.tpr, np.interp(between, counts.fpr, counts.tpr))
    order = np.argsort(fpr, kind="stable")
    curve = line(axis.place(fpr[order]), tpr[order])
    if series.band is None:
        return curve, ""
    low, high = series.band.at(steps)
    return curve, line(axis.place(np.append(steps, steps[::-1])), np.append(high, low[::-1]))


def rate_lines(series: Series, pixels: int) -> tuple[str, str]:
    """TPR and FPR against the threshold. Each steps up where the threshold reaches a score."""
    points = thin(series.tally, ["linear"], pixels=pixels)
    counts, places = counts_at(series.tally, points), series.axis.place(points)
    across = np.append(series.axis.rises(places), 1 - places[0])
    return stairs(across, np.append(counts.tpr, 1)), stairs(across, np.append(counts.fpr, 1))


def precision_line(tally: Tally, pixels: int) -> str:
    """Precision against recall, in the steps whose area is the average precision."""
    counts = counts_at(tally, thin(tally, ["precision"], pixels=pixels))
    precision = np.nan_to_num(counts.ppv, nan=precision_at_origin(tally))
    return stairs(counts.tpr[::-1], precision[::-1])
