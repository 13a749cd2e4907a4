"""Cut-offs, from the rows to the chosen point"""

import numpy as np
import polars as pl
import polars_ds
import rapidstats
from sklearn import metrics

import rocwise as rw
from benchmarks.data import labelled_scores
from benchmarks.harness import Case

ROWS = (100, 10_000, 1_000_000, 5_000_000)


def cases(rows):
    for shape in ("probabilities", "heavy ties") if rows == 1_000_000 else ("probabilities",):
        yield from _chosen(shape, *labelled_scores(rows, shape))
    yield from _fixed(*labelled_scores(rows))
    if rows <= 10_000:
        yield _corrected(*labelled_scores(rows))


def _chosen(shape, labels, scores):
    """No peer chooses a cut-off, so each gets the shortest recipe on top of its own curve."""
    frame = pl.DataFrame({"y": labels.astype(bool), "s": scores})
    share = labels.mean()

    def from_sklearn():
        return metrics.roc_curve(labels, scores, drop_intermediate=False)[:2]

    def from_polars_ds():
        table = frame.select(polars_ds.query_tpr_fpr("y", "s")).to_series().struct.unnest()
        return table["fpr"].to_numpy(), table["tpr"].to_numpy()

    def mcc(fpr, tpr):
        called = share * tpr + (1 - share) * fpr
        spread = np.maximum(called * (1 - called), 1e-15)
        return np.max((tpr - fpr) * np.sqrt(share * (1 - share) / spread))

    jobs = {
        "best Youden": (lambda curve: curve.best().youden, lambda fpr, tpr: np.max(tpr - fpr)),
        "best MCC": (lambda curve: curve.best("mcc").mcc, mcc),
        "sensitivity at 90% specificity": (
            lambda curve: curve.at(specificity=0.9).tpr,
            lambda fpr, tpr: tpr[fpr <= 0.1 + 1e-12].max(),
        ),
    }
    for name, (ours, recipe) in jobs.items():
        yield Case(
            f"{name}, {shape}",
            lambda ours=ours: ours(rw.roc(labels, scores)),
            {
                "scikit-learn": lambda recipe=recipe: recipe(*from_sklearn()),
                "polars-ds": lambda recipe=recipe: recipe(*from_polars_ds()),
            },
        )


def _fixed(labels, scores):
    truth, score = pl.Series(labels.astype(bool)), pl.Series(scores)

    def counts(found):
        return found.tn, found.fp, found.fn, found.tp

    yield Case(
        "2x2 table at one threshold",
        lambda: counts(rw.operating_point(labels, scores, 0.5)),
        {
            "scikit-learn": lambda: metrics.confusion_matrix(labels, scores >= 0.5),
            "rapidstats": lambda: counts(rapidstats.metrics.confusion_matrix(truth, score >= 0.5)),
        },
    )


def _corrected(labels, scores, resamples=200):
    def by_hand():
        rng, gaps = np.random.default_rng(0), []
        classes = [np.flatnonzero(labels == label) for label in (1, 0)]
        for _ in range(resamples):
            rows = np.concatenate([rng.choice(own, len(own)) for own in classes])
            fpr, tpr, thresholds = metrics.roc_curve(labels[rows], scores[rows])
            best = np.argmax(tpr - fpr)
            hits, alarms = (np.mean(scores[own] >= thresholds[best]) for own in classes)
            gaps.append(tpr[best] - fpr[best] - (hits - alarms))
        fpr, tpr, _ = metrics.roc_curve(labels, scores)
        return np.max(tpr - fpr) - np.mean(gaps)

    return Case(
        "Youden corrected for optimism",
        lambda: rw.roc(labels, scores).best().resampled(resamples).corrected.youden,
        {"scikit-learn": by_hand},
        tolerance=0.02,
    )
