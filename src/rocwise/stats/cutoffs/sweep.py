"""The confusion matrix and its rates at many thresholds."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rocwise.checks import check_flag
from rocwise.engine.arrays import Array, ColumnLike, FloatArray
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import check_thresholds, points_at
from rocwise.stats.columns import Columns
from rocwise.stats.tallied import Tallied


def sweep(curve: Tallied, thresholds: ColumnLike | None = None, inclusive: bool = True) -> Columns:
    """The confusion matrix and its rates at every distinct score, or at the given thresholds.

    A row is called positive when `score >= threshold`, or `score > threshold` if not `inclusive`
    (`<=` and `<` under `direction="lower"`). The columns are threshold, tp, fp, fn, tn, tpr, fpr,
    specificity, ppv, npv, accuracy, f1 and youden. PPV is NaN where no row is called positive, and
    NPV where every row is.

    Args:
        thresholds: In any order. By default every distinct score, strictest first.
        inclusive: Whether a row whose score equals the threshold is called positive.

    >>> from rocwise import roc
    >>> roc([1, 1, 0], [0.9, 0.5, 0.5]).sweep([0.9, 0.5], inclusive=False).tp
    array([0, 1])
    """
    tally, inclusive = curve.tally, check_flag("inclusive", inclusive)
    if thresholds is None:
        given, points = tally.scores, slice(1, None) if inclusive else slice(None, -1)
        return confusion_columns(tally, given, tally.tp[points], tally.fp[points])
    given = check_thresholds(thresholds, "thresholds").copy()
    reached = points_at(tally, given, inclusive)
    return confusion_columns(tally, given, tally.tp[reached], tally.fp[reached])


def confusion_columns(tally: Tally, thresholds: Array, tp: Array, fp: Array) -> Columns:
    """The sweep's table for the given counts. A column costs nothing until it is read."""
    counts = {"threshold": thresholds, "tp": tp, "fp": fp}
    return Columns(counts | rates_of(tp, fp, tally.positive_total, tally.negative_total))


def rates_of(tp: Array, fp: Array, m: Any, n: Any) -> dict[str, Callable[[], Array]]:
    """How to compute the rest of the table from TP of m positives and FP of n negatives."""
    return {
        "fn": lambda: m - tp,
        "tn": lambda: n - fp,
        "tpr": lambda: tp / m,
        "fpr": lambda: fp / n,
        "specificity": lambda: (n - fp) / n,
        "ppv": lambda: _share(tp, tp + fp),
        "npv": lambda: _share(n - fp, (n - fp) + (m - tp)),
        "accuracy": lambda: (tp + (n - fp)) / (m + n),
        "f1": lambda: 2 * tp / (tp + fp + m),
        "youden": lambda: tp / m - fp / n,
    }


def _share(part: Array, whole: Array) -> FloatArray:
    """NaN where no row is called that way."""
    with np.errstate(invalid="ignore"):
        return part / whole
