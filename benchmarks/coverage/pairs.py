"""Samples with several correlated scores, and the table of how often a test rejects."""

import numpy as np

from benchmarks.coverage.report import print_table, span

_SHARED = 0.7
_TILT = 0.5
_CLUSTER_ROWS = 4
MOST_FALSE_ALARMS = 0.065


def samples(populations, design, replicates):
    """Seeded (labels, a score for each population, keyword arguments) under a study design.

    "weights" oversamples what the scores share, and weights it back. "clusters" has four rows for
    each of the population's, which share half of every score's variance.
    """
    first = populations[0]
    rng, labels, options = first.rng(), first.labels, {}
    rows = _CLUSTER_ROWS if design == "clusters" else 1
    for _ in range(replicates):
        latent = rng.standard_normal((len(populations) + 1, 1, len(labels)))
        if design == "weights":
            latent[0] += _TILT
            options = {"sample_weight": np.exp(-_TILT * latent[0, 0]), "weight_kind": "sampling"}
        elif design == "clusters":
            latent = (latent + rng.standard_normal((len(latent), rows, len(labels)))) / np.sqrt(2)
            options = {"cluster": np.tile(np.arange(len(labels)), rows)}
        mixed = _SHARED**0.5 * latent[0] + (1 - _SHARED) ** 0.5 * latent[1:]
        scores = [one.scores(own).ravel() for one, own in zip(populations, mixed, strict=True)]
        yield np.tile(labels, rows), dict(enumerate(scores)), options


def rejections(tests):
    """The share of p-values up to 0.05. A test without one rejects nothing."""
    return np.mean([test.pvalue <= 0.05 for test in tests])


def print_alarms(title, rates, most=MOST_FALSE_ALARMS):
    """`rates[row, column, case]` as ranges over the cases, then the cells over the target."""
    rows, columns = (list(dict.fromkeys(key[axis] for key in rates)) for axis in (0, 1))

    def cell(*where):
        found = [rate for key, rate in rates.items() if key[:2] == where]
        return span(found) if found else ""

    print_table([title, *columns], [[row, *(cell(row, c) for c in columns)] for row in rows])
    over = {key: rate for key, rate in rates.items() if rate > most}
    print(f"\nOf {len(rates)} cells, {len(over)} are over {most:.1%}.")
    for key, rate in over.items():
        print(f"- {'; '.join(map(str, key))}: {rate:.1%}")
