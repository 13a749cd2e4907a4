"""Coverage of the zones' intervals, at fixed cut-offs and at those chosen to rule out and in.

The truth is the population's value at the cut-offs that the study itself used.
"""

import itertools
from collections import defaultdict

import numpy as np

from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import DESIGNS, coverage, curves, prevalence, print_spans

SIZES = ((30, 30), (30, 300), (200, 200))
STATED = 0.05
NAMES = ("lowest", "middle", "highest")


def simulate(scenario, design, replicates):
    """For each way of cutting: the coverage of each zone's three estimates."""
    studies = list(curves(scenario, design, replicates))
    medians = [float(own(np.array(0.0))) for own in (scenario.negative, scenario.positive)]
    ways = {
        "fixed": ({"cutoffs": medians}, prevalence(scenario)),
        "fixed, at 5%": ({"cutoffs": medians, "prevalence": STATED}, STATED),
        "chosen": ({"rule_out": 0.9, "rule_in": 0.9}, prevalence(scenario)),
    }
    for way, (options, share) in ways.items():
        found = [each for study in studies if len((each := study.zones(**options)).points) == 2]
        edges = [[point.threshold for point in each.points] for each in found]
        edges = np.nan_to_num(np.array(edges, float), nan=np.inf)
        fpr, tpr = (-np.diff(rate, prepend=1, append=0).T for rate in scenario.rates(edges))
        whole = share * tpr + (1 - share) * fpr
        truths = {"share": whole, "likelihood_ratio": tpr / fpr, "probability": share * tpr / whole}
        for (name, truth), at in itertools.product(truths.items(), range(3)):
            estimates = [getattr(each.zones[at], name) for each in found]
            yield way, name, NAMES[at], coverage(estimates, truth[at])


def main(replicates=2000):
    rates = defaultdict(float)
    for design in DESIGNS:
        for scenario in scenarios(["binormal", "wide positives"], [0.8], SIZES):
            for way, name, zone, rate in simulate(scenario, design, replicates):
                rates[f"{design}, {way}", name, f"{scenario}, {zone} zone"] = rate
    print_spans("Coverage", rates, (0.92, 1))
