"""Notes: signs that a result may not mean what it seems to."""

import math
from collections.abc import Iterator

import numpy as np

from rocwise.engine.arrays import plain
from rocwise.engine.design import count_clusters
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import points_at
from rocwise.message import Note
from rocwise.stats.auc.interval import auc_ci
from rocwise.stats.estimate import Estimate
from rocwise.stats.tallied import Tallied
from rocwise.stats.views.calibration import holds_probabilities

_FEW = 10
_SUSPICIOUS_AUC = 0.995

REVERSED = Note(
    "reversed",
    "The AUC is {auc:.3f}, under 0.5, so the score may be reversed. Check the positive class, and "
    "whether {opposite} scores are the ones that point to it.",
)
NEAR_PERFECT = Note(
    "near_perfect",
    "An AUC of {auc:.4f} is suspiciously near 1. Look for leakage: the outcome among the score's "
    "inputs, or test rows that were also trained on.",
)
CONSTANT = Note(
    "constant", "Every row has the same score, so nothing is ranked. Check the score column."
)
TWO_VALUED = Note(
    "two_valued",
    "The score takes only two values. If they are predicted classes, pass the probabilities behind "
    "them: classes usually understate the AUC.",
)
FEW_CASES = Note(
    "few_cases",
    "There are very few cases ({n_positive:,} positive, {n_negative:,} negative). Treat every "
    "figure as rough, and collect more before choosing a cut-off.",
)
FEW_CLUSTERS = Note(
    "few_clusters",
    "There are very few clusters ({n_positive:,} with positives, {n_negative:,} with negatives). "
    "Treat the intervals as rough; more clusters help, more rows hardly do.",
)
UNEVEN_WEIGHTS = Note(
    "uneven_weights",
    "A few rows carry most of the weight: they are worth {n_positive:,.0f} positive and "
    "{n_negative:,.0f} negative cases. Check the largest weights.",
)
MISCALIBRATED = Note(
    "miscalibrated",
    "The AUC is 1, yet a cut-off of 0.5 misclassifies {share:.1%} of the rows: ROC judges ranking, "
    "not calibration. Choose another cut-off, or recalibrate.",
)


def notes(curve: Tallied) -> tuple[Note, ...]:
    """What to check before quoting this curve. Ordinary data gets no notes.

    >>> from rocwise import roc
    >>> [note.code for note in roc([1, 1, 0, 0] * 10, [0, 0, 1, 0] * 10).notes]
    ['reversed', 'two_valued']
    """
    tally = curve.tally
    return (
        *summary_notes(tally.auc, *tally.class_sizes, len(tally.scores), tally.direction),
        *_design_notes(tally),
        *_calibration_notes(tally),
    )


def summary_notes(auc: float, m: int, n: int, n_scores: int, direction: str) -> Iterator[Note]:
    """The notes that need only the AUC, the class sizes and the number of distinct scores."""
    # Beyond chance, but neither by a hair on huge data nor only at the extreme on tiny data.
    if auc < 0.5 - min(max(2 * _chance_se(m, n), 0.02), 0.15):
        opposite = "lower" if direction == "higher" else "higher"
        yield REVERSED.of(auc=auc, opposite=opposite)
    if auc >= _SUSPICIOUS_AUC and min(m, n) >= 30 and m + n >= 200:
        yield NEAR_PERFECT.of(auc=auc)
    if n_scores <= 2:
        yield CONSTANT if n_scores == 1 else TWO_VALUED
    if min(m, n) < _FEW:
        yield FEW_CASES.of(n_positive=m, n_negative=n)


def runs_the_other_way(auc: Estimate, m: int, n: int) -> bool:
    """Whether a score is clearly reversed, so that any verdict on it as it stands would mislead.

    It asks more than the note, which is only a hint. The AUC must be two standard errors under
    0.5, and under 0.45 however many rows there are; under 0.25 is enough however few.

    >>> [runs_the_other_way(Estimate(value=a, method=""), 10**6, 10**6) for a in (0.47, 0.44)]
    [False, True]
    """
    # Clusters and weights make an AUC less sure than its rows suggest.
    se = np.fmax(_chance_se(m, n), auc.se)
    return bool(auc.value < 0.5 - min(max(2 * se, 0.05), 0.25))


def is_reversed(curve: Tallied) -> bool:
    """The same of a curve. One above chance is spared the pass that its variance takes."""
    sizes = curve.tally.class_sizes
    return curve.tally.auc < 0.5 and runs_the_other_way(auc_ci(curve), *sizes)


def _chance_se(m: int, n: int) -> float:
    """The standard error of a useless score's AUC."""
    return math.sqrt((m + n + 1) / (12 * m * n))


def _design_notes(tally: Tally) -> Iterator[Note]:
    rows = tally.rows
    if rows is not None and rows.cluster is not None:
        m, n, _ = count_clusters(rows.cluster, rows.positive)
        if min(m, n) < _FEW:
            yield FEW_CLUSTERS.of(n_positive=m, n_negative=n)
    sizes = [1 / float(own.sum()) for own in tally.squares]
    if sizes and round(min(sizes)) < _FEW <= min(tally.class_sizes):
        yield UNEVEN_WEIGHTS.of(n_positive=sizes[0], n_negative=sizes[1])


def _calibration_notes(tally: Tally) -> Iterator[Note]:
    if tally.auc == 1 and holds_probabilities(tally):
        (point,) = points_at(tally, np.array([0.5]))
        m, n = tally.positive_total, tally.negative_total
        if wrong := plain(m - tally.tp[point] + tally.fp[point]):
            yield MISCALIBRATED.of(share=wrong / (m + n))
