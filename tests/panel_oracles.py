"""Seeded data for regressions, with R's answers for it (R 4.5, rms 8.1.1)."""

import numpy as np


def patients(rows=240, seed=7):
    rng = np.random.default_rng(seed)
    age, crp = rng.integers(20, 90, rows), np.round(rng.lognormal(1, 0.8, rows), 1)
    ward = np.array(["east", "north", "west"])[rng.integers(3, size=rows)]
    log_odds = -3.5 + 0.03 * age + 0.3 * crp + 0.8 * (ward == "west")
    ill = rng.random(rows) < 1 / (1 + np.exp(-log_odds))
    return ill, {"age": age, "crp": crp, "ward": ward}


def forecasts(rows=300, seed=3):
    """Probabilities that are too extreme and too low. Rounding makes some exactly 0 or 1."""
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(-0.5, 3, rows)
    happened = rng.random(rows) < 1 / (1 + np.exp(-0.3 - 0.6 * log_odds))
    return happened, np.round(1 / (1 + np.exp(-log_odds)), 2)
