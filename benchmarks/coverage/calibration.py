"""The intervals of calibration's slope, intercepts and ratio, and the smooth curve's band."""

import numpy as np
from scipy.special import expit, logit, ndtri

import rocwise as rw
from benchmarks.coverage.report import print_table, span
from benchmarks.coverage.studies import DESIGNS

_NAMES = ("slope", "intercept", "in_the_large", "observed_over_expected")
# The predicted log odds' mean and spread, and the true intercept and slope.
_MODELS = ((-1.5, 1.0, 0.0, 1.0), (-1.0, 2.0, -0.5, 0.6), (-2.5, 0.8, 0.5, 1.2), (0, 2.5, 0, 1.0))
_EVENTS = (15, 50, 200)
_NORMALS = ndtri((np.arange(20_000) + 0.5) / 20_000)


def truths(mean, spread, intercept, slope):
    """The share of positives, then the four parameters."""
    from scipy.optimize import brentq

    predicted = mean + spread * _NORMALS
    share = expit(intercept + slope * predicted).mean()
    shift = brentq(lambda a: expit(a + predicted).mean() - share, -5, 5)
    return share, (slope, intercept, shift, share / expit(predicted).mean())


def study(rng, model, design, units):
    """Weighted samples favour high risks. A cluster's rows share half their risk and most luck."""
    latent, luck, options = rng.standard_normal(units), rng.random(units), {}
    if design == "weights":
        latent += 0.5
        options = {"sample_weight": np.exp(-0.5 * latent), "weight_kind": "sampling"}
    elif design == "clusters":
        cluster = np.arange(units).repeat(4)
        latent = (latent[cluster] + rng.standard_normal(4 * units)) / np.sqrt(2)
        luck = np.where(rng.random(4 * units) < 0.2, rng.random(4 * units), luck[cluster])
        options = {"cluster": cluster}
    predicted = model[0] + model[1] * latent
    y = luck < expit(model[2] + model[3] * predicted)
    return rw.roc(y, expit(predicted), **options) if 2 < y.sum() < len(y) - 2 else None


def simulate(model, design, events, replicates):
    """Each parameter's coverage; then the band's, over the middle nine tenths of the risks."""
    rng, (share, values), rows = np.random.default_rng(events), truths(*model), []
    middle = expit(model[0] + model[1] * ndtri(np.linspace(0.05, 0.95, 10)))
    while len(rows) < replicates:
        if (curve := study(rng, model, design, round(events / share))) is None:
            continue
        found = curve.calibration()
        estimates, band = [getattr(found, name) for name in _NAMES], found.smooth
        at = np.abs(band.predicted[:, None] - middle).argmin(axis=0)
        truth = expit(model[2] + model[3] * logit(band.predicted[at]))
        held = [
            each.low <= value <= each.high for each, value in zip(estimates, values, strict=True)
        ]
        rows.append([*held, np.mean((band.low[at] <= truth) & (truth <= band.high[at]))])
    return np.mean(rows, axis=0)


def main(replicates=600):
    rows = []
    for design in DESIGNS:
        for events in _EVENTS:
            rates = np.array([simulate(model, design, events, replicates) for model in _MODELS])
            rows.append([f"{design}, {events}", *map(span, rates.T)])
    names = ["Slope", "Intercept", "In the large", "Observed / expected", "Band, pointwise"]
    print_table(["Design, and events", *names], rows)
