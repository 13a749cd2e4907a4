"""Metrics at an operating point, to tune a model for the threshold at which it will run."""

import math
from typing import Any

import numpy as np

import rocwise  # Its names load on first use, so the other metrics start fast.
from rocwise.checks import check_share
from rocwise.engine.arrays import ColumnLike
from rocwise.errors import InputError
from rocwise.sklearn import inputs


def tpr_at_fpr(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    fpr: float,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
) -> float:
    """The highest true positive rate of any threshold whose false positive rate is at most `fpr`.

    It is that of an observed score, never interpolated. One class alone gives NaN and a warning.

    Args:
        y_true: A label for each row, of two classes.
        y_score: A finite score for each row. Higher scores point to the positive class.
        fpr: The most of the negatives, as a share, to call positive.
        pos_label: The positive label. By default the greater of the two.
        sample_weight: A weight for each row.

    References:
        Fawcett (2006). An introduction to ROC analysis. Pattern Recognition Letters 27, 861-874.

    >>> tpr_at_fpr([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], fpr=0.1)
    0.5
    """
    return _recall(y_true, y_score, pos_label, sample_weight, "fpr", fpr)


def recall_at_precision(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    precision: float,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
) -> float:
    """The highest recall of any threshold whose precision is at least `precision`; 0 if none is.

    It is that of an observed score, never interpolated. One class alone gives NaN and a warning.

    Args:
        y_true: A label for each row, of two classes.
        y_score: A finite score for each row. Higher scores point to the positive class.
        precision: The least share of the rows called positive that are to be so.
        pos_label: The positive label. By default the greater of the two.
        sample_weight: A weight for each row.

    References:
        Davis and Goadrich (2006). The relationship between precision-recall and ROC curves.
            Proceedings of ICML 23, 233-240.

    >>> recall_at_precision([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], precision=0.6)
    1.0
    """
    return _recall(y_true, y_score, pos_label, sample_weight, "precision", precision)


def _recall(
    y_true: Any, y_score: Any, pos_label: Any, sample_weight: Any, rate: str, target: float
) -> float:
    from rocwise.stats.cutoffs.rule import Rule
    from rocwise.stats.cutoffs.search import best_points

    rule = Rule(rate, {"target": check_share(rate, target, ends=True)})
    truth = inputs.read_target(y_true)
    if truth.kind != "binary":
        raise InputError(
            "{kind} format is not supported. Pass one column of two labels.", kind=truth.kind
        )
    positive = truth.positive_rows(truth.classes[-1] if pos_label is None else pos_label)
    scores = inputs.as_column(inputs.read_numbers(y_score, "y_score", len(positive)), "y_score")
    weights = inputs.read_weights(sample_weight, len(positive))
    counted = positive if weights is None else positive[weights != 0]
    if not 0 < np.count_nonzero(counted) < len(counted):
        inputs.warn_undefined("Only one class is present in y_true. There is no operating point.")
        return math.nan
    tally = rocwise.roc(positive, scores, sample_weight=weights).tally
    return float(tally.tp[next(iter(best_points(tally, rule)), 0)] / tally.positive_total)
