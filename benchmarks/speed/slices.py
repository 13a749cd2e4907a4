"""A weak slice of 2% of the rows, among ten columns

The target is 5 seconds for a million rows. The job fails unless it finds that slice and no other.
"""

import numpy as np
import polars as pl

import rocwise as rw
from benchmarks.data import generator
from benchmarks.harness import Case

ROWS = (1_000_000,)


def cases(rows):
    rng = generator(1)
    numbers = {f"x{at}": rng.normal(size=rows) for at in range(10)}
    labels = {
        name: f"{name} " + pl.Series(rng.integers(count, size=rows)).cast(pl.String)
        for name, count in (("country", 10), ("device", 4), ("shop", 5000), ("session", rows))
    }
    day = np.datetime64("2025-01-01") + rng.integers(365, size=rows)
    mixed = dict(list(numbers.items())[:5]) | labels | {"day": day}
    logit = numbers["x0"] + numbers["x1"] + rng.normal(size=rows) - 2
    y, is_high = rng.logistic(size=rows) < logit, numbers["x0"] > 0.84
    for name, columns, other, is_in in (
        ("ten columns of numbers", numbers, "x3", numbers["x3"] < -1.28),
        (
            "numbers, dates and text",
            mixed,
            "country",
            (labels["country"] == "country 3").to_numpy(),
        ),
    ):
        score = logit.copy()
        score[is_high & is_in] = rng.permutation(score[is_high & is_in])
        yield _case(name, y, score, columns, other)


def _case(name, y, score, columns, other):
    def ours():
        found = rw.weak_slices(y, score, columns)
        (text,) = found.slice
        assert {"x0", other} <= set(text.split()), text
        return found.auc

    return Case(name, ours, target=None)
