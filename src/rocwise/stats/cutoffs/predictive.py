"""Predictive values and accuracy in a population whose prevalence is known."""

import math
from dataclasses import replace

from rocwise.stats.cutoffs.fourfold import Fourfold, add_errors
from rocwise.stats.effective_size import TN, TP
from rocwise.stats.estimate import Estimate


def predictive_value(likelihood_ratio: Estimate, prior: float) -> Estimate:
    """Bayes's rule, applied to a likelihood ratio and to its limits."""

    def posterior(ratio: float) -> float:
        return 1.0 if ratio == math.inf else ratio * prior / (ratio * prior + (1 - prior))

    ratio, value = likelihood_ratio.value, posterior(likelihood_ratio.value)
    edge_se = 0.0 if likelihood_ratio.reason is None else math.nan
    return replace(
        likelihood_ratio,
        value=value,
        low=posterior(likelihood_ratio.low),
        high=posterior(likelihood_ratio.high),
        se=value * (1 - value) * likelihood_ratio.se / ratio if 0 < ratio < math.inf else edge_se,
    )


def accuracy_at(table: Fourfold, prevalence: float) -> Estimate:
    """The weighted mean of sensitivity and specificity; their Wilson margins add in squares."""
    first, second = table.wilson((TP,)), table.wilson((TN,))
    correlation = table.design.correlation(TP, TN)

    def combined(a: float, b: float) -> float:
        return add_errors(prevalence * a, (1 - prevalence) * b, correlation)

    value = prevalence * first.value + (1 - prevalence) * second.value
    low = value - combined(first.value - first.low, second.value - second.low)
    high = value + combined(first.high - first.value, second.high - second.value)
    return table.estimate(value, (low, high, combined(first.se, second.se)), "wilson")
