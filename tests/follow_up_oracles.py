"""Follow-up, pair by pair. Each row has a multiplicity, and a derivative gives its influence."""

import numpy as np


def uncensored(time, status, counts, at, before=False):
    """Kaplan and Meier's curve of censoring, in which an event precedes a censoring."""
    chance = 1.0
    for moment in np.unique(time[(status == 0) & ((time < at) if before else (time <= at))]):
        lost = counts[(time == moment) & (status == 0)].sum()
        chance *= 1 - lost / (lost + counts[time > moment].sum())
    return chance


def class_weights(time, status, horizon, counts):
    """Each row's weight as a case, and as a control."""
    weights = np.zeros(len(time))
    for row in np.flatnonzero((time > horizon) | (status != 0)):
        ended = time[row] <= horizon
        weights[row] = counts[row] / uncensored(
            time, status, counts, min(time[row], horizon), ended
        )
    is_case = (time <= horizon) & (status == 1)
    return weights * is_case, weights * ~is_case


def wins(score):
    return (score[:, None] > score) + (score[:, None] == score) / 2


def auc(time, status, score, horizon, counts):
    cases, controls = class_weights(time, status, horizon, counts)
    return cases @ wins(score) @ controls / cases.sum() / controls.sum()


def concordance(time, status, score, counts, until=np.inf, uno=False):
    """R takes Uno's weights as fixed."""
    ones = np.ones(len(time))
    later = (time[:, None] < time) | ((time[:, None] == time) & (status == 0))
    own = counts * (status == 1) * (time <= until)
    if uno:
        own = own / np.array([uncensored(time, status, ones, at, True) for at in time]) ** 2
    return own @ (later * wins(score)) @ counts / (own @ later @ counts)


def with_error(statistic, rows):
    """A function of the rows' multiplicities, and its infinitesimal jackknife's standard error."""
    ones, steps = np.ones(rows), 1e-5 * np.eye(rows)
    slopes = [(statistic(ones + step) - statistic(ones - step)) / 2e-5 for step in steps]
    return statistic(ones), float(np.linalg.norm(slopes))


def cohort(seed, rows=24, *, tied=True, competing=True):
    """Times, statuses and two scores."""
    rng = np.random.default_rng(seed)
    a, noise = rng.normal(size=(2, rows))
    ends = rng.exponential([[12], [6], [30 if competing else 1e9]], (3, rows))
    ends[1] *= np.exp(-a)
    if tied:
        ends, a, noise = np.ceil(ends), np.round(2 * a), np.round(2 * noise)
    return ends.min(axis=0), np.array([1, 2, 0])[ends[[1, 2, 0]].argmin(axis=0)], a, a + noise
