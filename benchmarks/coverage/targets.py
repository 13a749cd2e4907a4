"""Coverage of one true rate at the point where another truly meets its target."""

import numpy as np
from scipy.special import ndtri

from benchmarks.coverage.grid import scenarios
from benchmarks.coverage.studies import DESIGNS, coverage, curves, prevalence, print_spans

SIZES = ((30, 30), (30, 300), (100, 100))
SHAPES = ("binormal", "wide positives", "five grades")
TARGETS = (("specificity", 0.8), ("specificity", 0.95), ("sensitivity", 0.9), ("precision", 0.7))
_LATENT = ndtri(np.linspace(0, 1, 4001)[1:-1])


def true_point(scenario, rate, target):
    """The population's own answer to `at`: FPR and TPR, or None if it has next to no hits."""
    fpr, tpr = scenario.rates(np.union1d(scenario.positive(_LATENT), scenario.negative(_LATENT)))
    if rate == "sensitivity":
        best = np.flatnonzero(tpr >= target - 1e-9)[-1]
        return fpr[best], tpr[best]
    hits, alarms = tpr * prevalence(scenario), fpr * (1 - prevalence(scenario))
    meets = 1 - fpr if rate == "specificity" else hits / (hits + alarms)
    best = np.argmax(meets >= target - 1e-9)
    return (fpr[best], tpr[best]) if meets[best] >= target - 1e-9 and tpr[best] > 0.1 else None


def estimates(studies, rate, target):
    for curve in studies:
        try:
            point = curve.at(**{rate: target})
        except ValueError:  # No cut-off of this study reaches the precision.
            continue
        other = "specificity" if rate == "sensitivity" else "sensitivity"
        yield getattr(point, f"{other}_at_target") or getattr(point, other)


def main(replicates: int = 3000, designs=DESIGNS) -> None:
    for design in designs:
        rates = {}
        for scenario in scenarios(SHAPES, [0.75, 0.9], SIZES):
            studies = list(curves(scenario, design, replicates))
            for rate, target in TARGETS:
                if point := true_point(scenario, rate, target):
                    truth = 1 - point[0] if rate == "sensitivity" else point[1]
                    row = f"{rate} {target}{', grades' * (scenario.shape == 'five grades')}"
                    found = estimates(studies, rate, target)
                    rates[row, scenario.size, scenario] = coverage(found, truth)
        print_spans(f"Target, {design}", rates)
