"""The lines of one curve's plots."""

import numpy as np

from rocwise.engine.condense.thinning import thin
from rocwise.engine.tally import Tally
from rocwise.output.page.paths import line, stairs
from rocwise.output.page.series import Series
from rocwise.output.page.stops import counts_at, precision_at_origin
from rocwise.stats.bands.band import Band


def roc_line(tally: Tally, pixels: int) -> str:
    """The ROC curve, right to a pixel on a plot that is `pixels` wide."""
    counts = counts_at(tally, thin(tally, ["linear"], pixels=pixels))
    return line(counts.fpr, counts.tpr)


def band_outline(band: Band, pixels: int) -> str:
    """Along the upper limit, and back along the lower."""
    fpr = np.sin(np.linspace(0, np.pi / 2, pixels // 3)) ** 2
    low, high = band.at(fpr)
    return line(np.append(fpr, fpr[::-1]), np.append(high, low[::-1]))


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
