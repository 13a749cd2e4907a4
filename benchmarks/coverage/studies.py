"""Studies of a scenario under three designs, as curves. Class sizes vary round the scenario's."""

import numpy as np

import rocwise as rw
from benchmarks.coverage.report import print_table, span

DESIGNS = ("rows", "weights", "clusters")
_TILTS = {"weights": 0.5, "steep weights": 0.8}
_CLUSTER_ROWS = 4


def prevalence(scenario):
    return scenario.n_positive / (scenario.n_positive + scenario.n_negative)


def curves(scenario, design, replicates):
    """Seeded studies.

    "weights" oversamples high scores and weights them back, and "steep weights" more so. "clusters"
    has a cluster for each of the scenario's rows: four rows, half of whose variance and most of
    whose class is shared.
    """
    rng, units = scenario.rng(), scenario.n_positive + scenario.n_negative
    while replicates:
        latent, chance, options = rng.standard_normal(units), rng.random(units), {}
        if tilt := _TILTS.get(design):
            latent += tilt
            options = {"sample_weight": np.exp(-tilt * latent), "weight_kind": "sampling"}
        elif design == "clusters":
            cluster = np.arange(units).repeat(_CLUSTER_ROWS)
            latent = (latent[cluster] + rng.standard_normal(len(cluster))) / np.sqrt(2)
            own = rng.random(len(cluster)) < 0.2
            chance = np.where(own, rng.random(len(cluster)), chance[cluster])
            options = {"cluster": cluster}
        labels = chance < prevalence(scenario)
        if 2 <= labels.sum() <= len(labels) - 2:
            replicates -= 1
            scores = np.where(labels, scenario.positive(latent), scenario.negative(latent))
            yield rw.roc(labels, scores, **options)


def coverage(estimates, truth):
    """The share of the defined intervals that hold the truth, which may differ by study."""
    low, high = np.array([(found.low, found.high) for found in estimates]).T
    return np.mean(((low <= truth + 1e-9) & (truth - 1e-9 <= high))[~np.isnan(low)])


def print_spans(title, rates, target=(0.93, 0.97)):
    """`rates[row, column, scenario]` as ranges over the scenarios, then the cells under target."""
    rows, columns = (list(dict.fromkeys(key[axis] for key in rates)) for axis in (0, 1))

    def cell(*where):
        found = [rate for key, rate in rates.items() if key[:2] == where]
        return span(found) if found else ""

    print_table([title, *columns], [[row, *(cell(row, c) for c in columns)] for row in rows])
    under = {key: rate for key, rate in rates.items() if rate < target[0]}
    over = sum(rate > target[1] for rate in rates.values())
    print(f"\nOf {len(rates)} cells, {len(under)} are under the target and {over} over it.")
    for (row, _, scenario), rate in under.items():
        print(f"- {row}, {scenario}: {rate:.1%}")
