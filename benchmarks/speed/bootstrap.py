"""A percentile interval from 400 resamples, from raw arrays

rapidstats crashes at 2,000 resamples. Its Poisson mode does not keep the sample's size; we do.
"""

import functools

import rapidstats

import rocwise as rw
from benchmarks.data import labelled_scores
from benchmarks.harness import Case

ROWS = (200, 2_000, 20_000, 100_000)
_RESAMPLES = 400


def cases(rows):
    for shape, prevalence in (("probabilities", 0.5), ("logits", 0.05), ("heavy ties", 0.5)):
        data = labelled_scores(rows, shape, prevalence=prevalence)
        yield _case(f"AUC, {shape}, {prevalence:.0%} positive", "auc", "roc_auc", *data, 10)


def _case(name, statistic, their_name, labels, scores, target):
    def ours(kind="percentile"):
        method = rw.Bootstrap(_RESAMPLES, method=kind)
        found = rw.roc(labels, scores).bootstrap(statistic, method=method)
        return found.low, found.value, found.high

    def theirs(mode):
        method = rapidstats.Bootstrap(_RESAMPLES, sampling_method=mode, seed=0)
        return getattr(method, their_name)(labels, scores)

    # Its multinomial mode sorts every resample, and only takes longer on more rows.
    modes = ("poisson", "multinomial") if len(labels) <= 2_000 else ("poisson",)
    peers = {f"rapidstats, {mode}": functools.partial(theirs, mode) for mode in modes}
    default = {"our default, expanded BCa": functools.partial(ours, "auto")}
    return Case(name, ours, peers, target, 0.3 / labels.sum() ** 0.5, default)
