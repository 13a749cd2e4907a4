"""Placements: the share of the other class that a row beats, a tie being half."""

import numpy as np

from rocwise.engine.arrays import Array, FloatArray
from rocwise.engine.tally import Tally
from rocwise.engine.variance import Variance, variance_of


def placements(tp: Array, fp: Array, m: float, n: float) -> tuple[FloatArray, FloatArray]:
    """A positive's and a negative's placement at each score of a stretch of the curve.

    >>> placements(np.array([0, 1, 2, 2]), np.array([0, 0, 1, 2]), 2, 2)
    (array([1.  , 0.75, 0.25]), array([0.25, 0.75, 1.  ]))
    """
    return 1 - (fp[1:] + fp[:-1]) / (2.0 * n), (tp[1:] + tp[:-1]) / (2.0 * m)


def auc_variance(tally: Tally) -> Variance:
    """DeLong's variance of the AUC, and its forms for weights and clusters."""
    auc = tally.auc

    def centred(tp: Array, fp: Array, _: slice) -> tuple[FloatArray, FloatArray]:
        v, w = placements(tp, fp, tally.positive_total, tally.negative_total)
        return np.subtract(v, auc, out=v), np.subtract(w, auc, out=w)

    return variance_of(tally, centred)
