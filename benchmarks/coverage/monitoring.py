"""False alarms among groups, over time and at the gate; and the intervals of groups' rates."""

import numpy as np
from scipy.special import ndtr, ndtri

import rocwise as rw
from benchmarks.coverage.report import print_table, span

_RATES = ("tpr", "fpr", "ppv", "alert_rate")
_DESIGNS = ("plain", "sampling weights", "clusters within groups", "clusters across groups")


def _rows(rng, sizes, design, prevalence):
    """Labels, standard normal noise, groups and the design. Clusters share half of the variance."""
    group = np.arange(len(sizes)).repeat(sizes)
    y, noise = rng.random(len(group)) < prevalence, rng.standard_normal(len(group))
    if design == "sampling weights":
        weights = rng.lognormal(0, 0.8, len(group))
        return y, noise, group, {"sample_weight": weights, "weight_kind": "sampling"}
    if design == "plain":
        return y, noise, group, {}
    cluster = rng.integers(len(group) // 5, size=len(group))
    if design == "clusters within groups":
        cluster = group * len(group) + cluster % np.maximum(np.asarray(sizes) // 5, 1)[group]
        cluster = np.unique(cluster, return_inverse=True)[1]
    own = rng.standard_normal((cluster.max() + 1, 2))[cluster, y.astype(int)]
    return y, (noise + own) / 2**0.5, group, {"cluster": cluster}


def _scores(shape, auc, y, noise, rng):
    if shape == "misses a subgroup":
        return noise + 9 * (y & (rng.random(len(y)) < 2 * auc - 1))
    spread = 2.0 if shape == "wide positives" else 1.0
    shift = ndtri(auc) * np.hypot(1, spread)
    score = np.where(y, shift + spread * noise, noise)
    return np.clip(np.round(score), 0, 4) if shape == "five grades" else score


def _among_groups(sizes, design, shape, auc, replicates):
    """How often any group's AUC, and any group's rate, is said to differ from the rest."""
    rng, alarms = np.random.default_rng(len(sizes)), np.zeros(2)
    for _ in range(replicates):
        y, noise, group, more = _rows(rng, sizes, design, 0.3)
        score = _scores(shape, auc, y, noise, rng)
        aucs = rw.roc_auc_by(y, score, by=group, gaps=True, **more)
        rates = rw.operating_point_by(y, score, 1.5, by=group, gaps=True, **more)
        differs = any((rates[f"{rate}_holm_pvalue"] < 0.05).any() for rate in _RATES)
        alarms += (aucs.holm_pvalue < 0.05).any(), differs
    return alarms / replicates


def _groups(replicates):
    layouts = {
        "2 of 500": [500] * 2,
        "5 of 20 to 2,000": [20, 60, 200, 600, 2000],
        "20 of 200": [200] * 20,
        "400 of 15": [15] * 400,
    }
    shapes = [("binormal", 0.7), ("wide positives", 0.9), ("five grades", 0.97)]
    table = []
    for name, sizes in layouts.items():
        for design in _DESIGNS:
            own = shapes + [("misses a subgroup", 0.9)] * (design == "plain")
            found = np.array([_among_groups(sizes, design, *each, replicates) for each in own])
            table.append([name, design, span(found[:, 0]), span(found[:, 1])])
    print_table(["Groups and their rows", "Design", "Any AUC", "Any rate"], table)


def _intervals(replicates):
    """Each replicate is two groups, of which the second has the higher scores and the lower AUC."""
    shift, lift = np.array([1.5, 1.0]), np.array([0.0, 0.3])
    tpr, fpr = ndtr(shift + lift - 1), ndtr(lift - 1)
    alerts = 0.3 * tpr + 0.7 * fpr
    truth = {"tpr": tpr, "fpr": fpr, "ppv": 0.3 * tpr / alerts, "alert_rate": alerts}
    table = []
    for rows in (100, 1000):
        for design in _DESIGNS:
            rng, hits = np.random.default_rng(rows), np.zeros(9)
            for _ in range(replicates):
                y, noise, group, more = _rows(rng, [rows] * 2, design, 0.3)
                given = {
                    "y_true": y,
                    "y_score": noise + y * shift[group] + lift[group],
                    "by": group,
                }
                aucs = rw.roc_auc_by(**given, gaps=True, **more)
                rates = rw.operating_point_by(**given, threshold=1, gaps=True, **more)
                held = [(rates, f"{rate}_", own[1]) for rate, own in truth.items()]
                held += [(rates, f"{rate}_gap_", own[1] - own[0]) for rate, own in truth.items()]
                held += [(aucs, "gap_", np.diff(ndtr(shift / 2**0.5)).item())]
                hits += [of[f"{at}low"][1] <= true <= of[f"{at}high"][1] for of, at, true in held]
            table.append([f"{rows:,}", design, *map(span, np.split(hits / replicates, [4, 8]))])
    print_table(["Rows a group", "Design", "Rates", "Their gaps", "The AUC's gap"], table)


def _alarms(periods, rows, design, weak, replicates):
    """How often a study's answer raises any alarm, with an AUC of 0.77 for 0.88 in weak periods."""
    rng, alarms = np.random.default_rng(periods), 0
    for _ in range(replicates):
        sizes = rng.integers(rows // 2, rows * 3 // 2, periods)
        prevalence = rng.uniform(0.1, 0.4, periods).repeat(sizes)
        y, noise, period, more = _rows(rng, sizes, design, prevalence)
        table = {
            "y": y,
            "s": noise + y * np.where(period < periods - weak, 1.662, 1.045),
            "t": period,
        }
        table |= {name: each for name, each in more.items() if name != "weight_kind"}
        named = {"weight": "sample_weight", "weight_kind": "sampling"} if len(more) > 1 else {}
        named |= {"cluster": "cluster"} if "cluster" in more else {}
        study = rw.analyze(table, truth="y", scores="s", by="t", every=1, resamples=0, **named)
        alarms += study["s"].drift.is_worse.any()
    return alarms / replicates


def _time(replicates):
    designs = [each for each in _DESIGNS if each != "clusters within groups"]
    table = []
    for periods, rows, weak in ((4, 1000, 1), (12, 400, 2), (52, 100, 8), (365, 30, 56)):
        false = [span([_alarms(periods, rows, each, 0, replicates)]) for each in designs]
        found = span([_alarms(periods, rows, "plain", weak, replicates // 4)])
        table.append([f"{periods} of about {rows:,}", *false, f"{found} (last {weak})"])
    print_table(["Periods and their rows", *designs, "Drops found"], table)


def _verdicts(metric, segments, rows, replicates):
    """The candidate's true loss is the very margin, everywhere: neither verdict would be right."""
    rng, found = np.random.default_rng(segments), []
    options, shift, lift = {}, 2**0.5 * ndtri(ndtr(1.5 / 2**0.5) - 0.01), 0.0
    if metric == "TPR at an FPR":
        options, shift = (
            {"fpr": 0.1, "resamples": 200},
            ndtri(0.95 * ndtr(1.5 + ndtri(0.1))) - ndtri(0.1),
        )
    elif metric == "cut-off":
        lift = 1 + ndtri(1.05 * ndtr(-1))
        options, shift = {"cutoff": 1}, 1 + ndtri(0.95 * ndtr(0.5)) - lift
    for _ in range(replicates):
        y, noise, group, _ = _rows(rng, [rows] * segments, "plain", 0.3)
        other = 0.9 * noise + 0.19**0.5 * rng.standard_normal(len(y))
        table = {"y": y, "a": noise + 1.5 * y, "b": other + shift * y + lift, "g": group}
        gate = rw.gate(table, truth="y", baseline="a", candidate="b", by="g", **options)
        fails = any(each.verdict == "regression" for each in gate.segments)
        found.append([gate.verdict == "pass", gate.overall_verdict == "regression", fails])
    return [span([each]) for each in np.mean(found, axis=0)]


def _gate(replicates):
    table = [
        [metric, f"{segments} of {rows:,}", *_verdicts(metric, segments, rows, replicates)]
        for metric in ("AUC", "TPR at an FPR", "cut-off")
        for segments, rows in ((3, 1000), (10, 150))
    ]
    print_table(
        ["Metric", "Segments and their rows", "Pass", "Regression overall", "In any segment"], table
    )


def main(replicates=500):
    for simulate in (_groups, _intervals, _time, _gate):
        simulate(replicates)
