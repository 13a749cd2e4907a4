"""Remake cohort_synthetic.csv: 400 made-up patients, followed for up to six years."""

from pathlib import Path

import numpy as np
import polars as pl

ROWS = 400
rng = np.random.default_rng(16)
age, strain, noise = rng.standard_normal((3, ROWS))
hazard = np.exp(0.5 * age + 0.9 * strain) / 130
months = {
    "died": rng.exponential(1 / hazard),
    "transplant": rng.exponential(500 * np.exp(0.7 * age)),
    "alive": np.minimum(rng.uniform(24, 72, ROWS), rng.exponential(150, ROWS)),
}
ends = np.array([*months.values()])
guessed = hazard * np.exp(0.5 * noise)
pl.DataFrame(
    {
        "months": np.ceil(ends.min(axis=0)).astype(int),
        "outcome": np.array([*months])[ends.argmin(axis=0)],
        "age": np.round(64 + 10 * age).astype(int),
        "bnp": np.round(np.exp(5.3 + 0.8 * strain + 0.5 * rng.standard_normal(ROWS))).astype(int),
        "risk_1y": np.round(-np.expm1(-12 * guessed), 3),
        "risk_4y": np.round(-np.expm1(-48 * guessed * np.exp(0.2 * age)), 3),
    }
).write_csv(Path(__file__).with_name("cohort_synthetic.csv"))
