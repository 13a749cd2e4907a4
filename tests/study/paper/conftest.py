import numpy as np
import pytest

import rocwise as rw


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    ill = np.arange(150) % 3 == 0
    columns = {f"m{k}": (rng.normal(size=150) + ill * (1.6 - k / 8)).round(2) for k in range(8)}
    columns["gappy"] = np.where(np.arange(150) % 25 == 1, np.nan, columns["m1"])
    return columns | {
        "ill": np.where(ill, "sepsis", "healthy"),
        "risk": 1 / (1 + np.exp(1 - columns["m0"])),
        "backwards": -columns["m0"],
        "who": np.arange(150) // 2,
        "times": 1 + np.arange(150) % 4,
        "fold": np.arange(150) % 5,
    }


@pytest.fixture(scope="module")
def study(table):
    def analyse(scores=("m0", "gappy"), **options):
        options = {"truth": "ill", "positive": "sepsis", "resamples": 20} | options
        return rw.analyze(table, scores=scores, **options)

    return analyse
