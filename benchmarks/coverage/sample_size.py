"""What studies of the planned size really achieve: power, or the interval's mean width."""

import numpy as np

import rocwise as rw
from benchmarks.coverage.grid import Scenario
from benchmarks.coverage.report import print_table

_SHAPES = ("binormal", "wide positives", "five grades")
_PLANS = (
    {"auc": 0.6},
    {"auc": 0.75, "power": 0.9, "negatives_per_positive": 2},
    {"auc": 0.9, "null_auc": 0.8},
    {"auc": 0.9, "null_auc": 0.8, "negatives_per_positive": 10},
    {"auc": 0.7, "baseline_auc": 0.6, "correlation": 0.3},
    {"auc": 0.88, "baseline_auc": 0.8, "correlation": 0.5},
    {"auc": 0.88, "baseline_auc": 0.8, "correlation": 0.8, "negatives_per_positive": 4},
    {"auc": 0.85, "baseline_auc": 0.85, "correlation": 0.6, "margin": 0.05},
    {"auc": 0.7, "width": 0.1},
    {"auc": 0.9, "width": 0.1, "negatives_per_positive": 4},
)


def simulate(plan, shape, replicates):
    scenario = Scenario(shape, plan.auc, plan.n_positive, plan.n_negative)
    if plan.design == "paired":
        return f"{_paired_power(plan, scenario, replicates):.0%}"
    found = [rw.roc(scenario.labels, scores).auc_ci() for scores in scenario.draw(replicates)]
    if plan.design == "width":
        return f"{np.mean([interval.high - interval.low for interval in found]):.3f}"
    return f"{np.mean([interval.low > plan.null_auc for interval in found]):.0%}"


def _paired_power(plan, scenario, replicates):
    baseline = Scenario(scenario.shape, plan.null_auc, plan.n_positive, plan.n_negative)
    first, noise = scenario.rng().standard_normal((2, replicates, plan.n_total))
    second = plan.correlation * first + np.sqrt(1 - plan.correlation**2) * noise
    lows = [
        rw.compare(scenario.labels, {"old": old, "new": new}).pair("new", "old").low
        for old, new in zip(baseline.scores(first), scenario.scores(second), strict=True)
    ]
    return np.mean(np.array(lows) > -(plan.margin or 0))


def rate_widths():
    """These need no simulation."""
    rows = []
    for rate in (0.7, 0.8, 0.9, 0.95, 0.98, 0.99):
        rows.append([f"{rate:.0%}"])
        for method in ("buderer", "wilson"):
            plan = rw.rate_sample_size(sensitivity=rate, width=0.1, prevalence=0.2, method=method)
            rows[-1] += [f"{plan.n_total:,}", f"{plan.sensitivity_width:.2%}"]
    print_table(["Sensitivity", "Buderer", "Mean width", "rocwise", "Mean width"], rows)


def main(replicates=1000):
    rate_widths()
    rows = []
    for options in _PLANS:
        row = [", ".join(f"{name}={value}" for name, value in options.items())]
        for method in ("obuchowski", "binormal"):
            plan = rw.sample_size(**options, method=method)
            row.append(f"{plan.n_positive} + {plan.n_negative}")
            row.append(" / ".join(simulate(plan, shape, replicates) for shape in _SHAPES))
        rows.append(row)
    print(f"\nAchieved on these shapes: {' / '.join(_SHAPES)}")
    print_table(["Plan", "Obuchowski", "Achieved", "Binormal", "Achieved"], rows)
