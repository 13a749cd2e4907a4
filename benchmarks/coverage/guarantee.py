"""How often a cut-off's true rate meets the target: with `guarantee`, and with plain `at`."""

import numpy as np

from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import DESIGNS, curves, print_spans

SIZES = ((60, 60), (100, 100), (300, 300))
TARGET = 0.9


def share_meeting(scenario, studies, verb, rate):
    thresholds = []
    for curve in studies:
        try:
            threshold = getattr(curve, verb)(**{rate: TARGET}).threshold
        except ValueError:  # Too few cases: no promise is made.
            continue
        thresholds.append(np.inf if threshold is None else threshold)
    fpr, tpr = scenario.rates(np.array(thresholds))
    return np.mean((tpr if rate == "sensitivity" else 1 - fpr) >= TARGET)


def main(replicates: int = 2000, designs=DESIGNS) -> None:
    promised, plain = {}, {}
    for design in designs:
        for scenario in scenarios(["binormal", "skewed", "five grades"], [0.9], SIZES):
            studies = list(curves(scenario, design, replicates))
            for rate in ("sensitivity", "specificity"):
                key = (f"{rate}, {design}", scenario.size, scenario)
                promised[key] = share_meeting(scenario, studies, "guarantee", rate)
                if design == "rows" and scenario.shape != "five grades":
                    plain[key] = share_meeting(scenario, studies, "at", rate)
    print_spans("`guarantee` meets 90%", promised, (0.95, 1))
    if plain:
        print_spans("`at` meets 90%", plain, (0, 1))
