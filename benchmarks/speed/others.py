"""The functions that have no peer in Python, from raw arrays

The yardstick is the curve alone, so a ratio that falls with the rows shows a job that grows faster.
"""

import numpy as np

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case

ROWS = (100, 10_000, 1_000_000)
_READERS = 5


def cases(rows):
    y, score = labelled_scores(rows, prevalence=0.3)
    # Both classes are in each half, and among the cases read.
    y[:10] = [0, 0, 1, 1, 0, 1, 1, 0, 0, 1]
    rng = generator(1)
    other, age = score + 0.1 * rng.normal(size=rows), rng.normal(60, 10, rows)
    both, units = {"a": score, "b": other}, rng.integers(rows // 5, size=rows)
    sampled = {"sample_weight": rng.uniform(0.5, 2, rows), "weight_kind": "sampling"}
    time = rng.exponential(1 / score)

    def curve(**design):
        return rw.roc(y, score, **design)

    def halves():
        return {at: rw.roc(y[at::2], score[at::2]) for at in (0, 1)}

    jobs = {
        "the AUC's interval": lambda: curve().auc_ci(),
        "the same, sampling weights": lambda: curve(**sampled).auc_ci(),
        "the same, clusters": lambda: curve(cluster=units).auc_ci(),
        "partial AUC and its interval": lambda: curve().partial_auc_ci(fpr=(0, 0.1)),
        "pointwise intervals": lambda: curve().pointwise(),
        "binormal curve": lambda: curve().smooth().auc,
        "calibration slope": lambda: curve().calibration().slope,
        "three zones": lambda: curve().zones([0.3, 0.7]),
        "a guaranteed cut-off": lambda: curve().guarantee(sensitivity=0.7),
        "paired test, clusters": lambda: rw.compare(y, both, cluster=units).pair("a", "b"),
        "independent test": lambda: rw.compare_independent(halves()).pairs,
        "cross-validated AUC": lambda: rw.roc_auc_cv(y, score, folds=units % 3).auc_ci(),
        "paired grouped AUCs": lambda: rw.compare_grouped(y, both, by=units).pair("a", "b"),
        "Uno's C": lambda: rw.concordance(time, y, score, method="uno", until=np.median(time)),
        "a panel of three": lambda: rw.combine(y, {**both, "age": age}).auc_ci(),
        "adjusted for age": lambda: rw.roc_adjusted(y, score, {"age": age}).auc_ci(),
        "readers": _readers(y[: rows // (2 * _READERS)], rng),
        "weak slices in two columns": lambda: rw.weak_slices(y, score, {"a": age, "u": units % 9}),
        "an explanation": lambda: rw.explain(y, score).to_html(),
        "a blog snippet": lambda: curve().embed(),
    }
    for name, job in jobs.items():
        yield Case(name, job, yardsticks={"the curve alone": curve})


def _readers(truth, rng):
    modality, reader, case = np.indices((2, _READERS, len(truth))).reshape(3, -1)
    y, keys = truth[case], {"reader": reader, "case": case, "modality": modality}
    rating = y + rng.normal(size=len(truth))[case] + rng.normal(size=len(case))
    return lambda: rw.reader_study(y, rating, **keys).pair(0, 1)
