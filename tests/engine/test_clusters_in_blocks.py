"""Sums over clusters, made block by block, equal those made from the rows at once."""

import numpy as np
import pytest

import rocwise as rw
from rocwise.engine import threads


def results(labels, risks, **design):
    curve = rw.roc(labels, risks, **design)
    calibration, point = curve.calibration(), curve.at(0.5)
    estimates = (
        *(curve.auc_ci(), curve.average_precision_ci(), point.sensitivity, point.ppv),
        *(calibration.slope, calibration.in_the_large, calibration.observed_over_expected),
    )
    return [limit for each in estimates for limit in (each.low, each.high)]


@pytest.mark.parametrize("kind", [None, "frequency", "sampling"])
def test_the_size_of_blocks_changes_no_interval(kind, monkeypatch):
    rng = np.random.default_rng(0)
    risks = np.append(rng.random(198).round(2), [0, 1])
    labels = rng.random(200) < risks
    weights = None if kind is None else rng.integers(1, 9, 200)
    design = {"cluster": rng.integers(0, 60, 200), "sample_weight": weights, "weight_kind": kind}
    whole = results(labels, risks, **design)
    monkeypatch.setattr(threads, "BLOCK", 7)
    assert results(labels, risks, **design) == pytest.approx(whole, rel=1e-9)
