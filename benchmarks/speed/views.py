"""Precision-recall, DET, KS, gain, the hull, Brier, calibration and decision curves"""

import dcurves
import numpy as np
import pandas as pd
import polars as pl
import rapidstats
from scipy.spatial import ConvexHull
from scipy.stats import ks_2samp
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import rocwise as rw
from benchmarks.data import labelled_scores
from benchmarks.harness import Case

ROWS = (100, 10_000, 1_000_000, 5_000_000)
RISKS = np.arange(1, 100) / 100


def cases(rows):
    labels, scores = labelled_scores(rows)
    yield from _ranking_views(labels, scores)
    yield from _probability_views(labels, scores)
    if rows <= 10_000:
        yield _precision_interval(labels, scores)


def _ranking_views(labels, scores):
    truth, score = pl.Series(labels.astype(bool)), pl.Series(scores)

    def curve():
        return rw.roc(labels, scores)

    def precision_recall():
        table = curve().precision_recall()
        return table.precision, table.recall

    def det():
        table = curve().det()
        return _area(table.fpr, table.fnr)

    def sklearn_gain():
        _, fp, _, tp, _ = metrics.confusion_matrix_at_thresholds(labels, scores)
        return tp / tp[-1] / ((tp + fp) / len(labels))

    def scipy_hull():
        fpr, tpr, _ = metrics.roc_curve(labels, scores)
        return ConvexHull(np.column_stack([np.append(fpr, 1), np.append(tpr, 0)])).volume

    def sklearn_equal_error():
        fpr, tpr, _ = metrics.roc_curve(labels, scores)
        return np.interp(1, fpr + tpr, fpr)

    def hull_area():
        hull = curve().hull()
        return np.trapezoid(hull.tpr, hull.fpr)

    yield Case(
        "precision-recall curve",
        precision_recall,
        {
            "scikit-learn": lambda: [
                column[-2::-1] for column in metrics.precision_recall_curve(labels, scores)[:2]
            ]
        },
    )
    yield Case(
        "DET curve", det, {"scikit-learn": lambda: _area(*metrics.det_curve(labels, scores)[:2])}
    )
    yield Case(
        "KS",
        lambda: curve().ks,
        {
            "rapidstats": lambda: rapidstats.metrics.max_ks(truth, score),
            "SciPy": lambda: ks_2samp(scores[labels == 1], scores[labels == 0], method="asymp")[0],
        },
    )
    yield Case(
        "equal error rate", lambda: curve().equal_error_rate, {"scikit-learn": sklearn_equal_error}
    )
    yield Case("gain and lift", lambda: curve().gain().lift, {"scikit-learn": sklearn_gain})
    yield Case("convex hull", hull_area, {"SciPy": scipy_hull})


def _area(fpr, fnr):
    """scikit-learn trims and reverses the DET curve, which leaves its area as it is."""
    return abs(np.trapezoid(fnr, fpr))


def _probability_views(labels, scores):
    truth, score = pl.Series(labels.astype(bool)), pl.Series(scores)
    frame = pd.DataFrame({"y": labels, "p": scores})

    def by_dcurves():
        table = dcurves.dca(frame, "y", ["p"], RISKS)
        return table.net_benefit[table.model == "p"]

    yield Case(
        "Brier score",
        lambda: rw.brier_score(labels, scores),
        {
            "scikit-learn": lambda: metrics.brier_score_loss(labels, scores),
            "rapidstats": lambda: rapidstats.metrics.brier_loss(truth, score),
        },
    )
    yield Case(
        "isotonic calibration",
        lambda: rw.roc(labels, scores).calibration().observed,
        {
            "scikit-learn": lambda: np.unique(
                IsotonicRegression().fit(scores, labels).y_thresholds_.round(10)
            )
        },
    )
    if len(labels) <= 1_000_000:
        yield Case(
            "decision curve",
            lambda: rw.roc(labels, scores).decision_curve(RISKS).net_benefit,
            {"dcurves": by_dcurves},
        )


def _precision_interval(labels, scores):
    truth, score = pl.Series(labels.astype(bool)), pl.Series(scores)
    resampler = rapidstats.Bootstrap(iterations=200, seed=0)

    def ours():
        found = rw.roc(labels, scores).average_precision_ci()
        return found.low, found.high

    return Case(
        "average precision with its interval",
        ours,
        {"rapidstats": lambda: resampler.average_precision(truth, score)[::2]},
        tolerance=0.6 / np.sqrt(len(labels)),
    )
