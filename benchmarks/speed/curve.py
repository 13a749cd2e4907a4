"""The curve, the sweep, average precision and weights"""

import polars as pl
import rapidstats
import scors
from sklearn import metrics

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case
from benchmarks.speed.areas import target

ROWS = (100, 1_000_000, 10_000_000)


def cases(rows):
    shapes = ("probabilities", "logits", "heavy ties", "integers", "crowded", "sorted")
    for shape in shapes if rows == 1_000_000 else shapes[:1]:
        yield from _cases(shape, *labelled_scores(rows, shape))
    if rows == 1_000_000:
        yield from _cases("1% positive", *labelled_scores(rows, prevalence=0.01))
        yield from _cases("float32", *labelled_scores(rows, "logits", dtype="float32"))


def _cases(shape, labels, scores):
    is_headline = len(labels) == 1_000_000 and shape in ("probabilities", "logits")
    flags, floats = labels.astype(bool), scores if scores.dtype.kind == "f" else scores * 1.0
    weights = generator(1).uniform(0.5, 2, len(labels))
    truth, score, weight = pl.Series(flags), pl.Series(floats), pl.Series(weights)

    def curve():
        ours = rw.roc(labels, scores)
        return ours.fpr, ours.tpr

    def rivals(**peers):
        # scors checks nothing, which is most of the work at 100 rows.
        return {name: peer for name, peer in peers.items() if len(labels) > 100 or name != "scors"}

    yield Case(
        f"curve, {shape}",
        curve,
        {"scikit-learn": lambda: metrics.roc_curve(labels, scores, drop_intermediate=False)[:2]},
        7 if is_headline else 2,
    )
    yield Case(
        f"average precision, {shape}",
        lambda: rw.average_precision(labels, scores),
        rivals(
            scors=lambda: scors.average_precision(flags, floats),
            rapidstats=lambda: rapidstats.metrics.average_precision(truth, score),
        ),
        target("Average precision", len(labels)) if is_headline else 2,
    )
    yield Case(
        f"weighted AUC, {shape}",
        lambda: rw.roc_auc(labels, scores, sample_weight=weights),
        rivals(
            scors=lambda: scors.roc_auc(flags, floats.astype(float, copy=False), weights),
            rapidstats=lambda: rapidstats.metrics.roc_auc(truth, score, weight),
        ),
        1.5 if shape in ("sorted", "crowded") else 2,
    )
    if shape == "probabilities":
        yield Case(
            "confusion matrix at every score",
            lambda: _counts(rw.roc(labels, scores).sweep()),
            {"scikit-learn": lambda: metrics.confusion_matrix_at_thresholds(labels, scores)[:4]},
        )


def _counts(sweep):
    return sweep.tn, sweep.fp, sweep.fn, sweep.tp
