"""Follow-up: the coverage of the AUC, a cut-off's rates and the C indexes, and false alarms.

A latent risk sets each row's time, with the event's horizon at 1. The truth comes from a large
cohort that nobody leaves. "Censored" is the share of all rows that are lost before the horizon.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy.optimize import brentq
from scipy.special import log_ndtr

import rocwise as rw
from benchmarks.coverage.pairs import print_alarms, rejections
from benchmarks.coverage.report import print_table, span

EVENTS, CENSORED, INCIDENCES = (15, 60), (0.2, 0.7), (0.1, 0.35)
# The correlation of a score with the latent risk.
STRENGTHS = (0.0, 0.5, 0.75, 0.92)
KINDS = ("plain", "competing", "grades and months")
RATES = ("sensitivity", "specificity", "ppv", "npv", "lr_positive")
_FPRS = np.linspace(0.01, 0.99, 50)
_POPULATION, _LEAST = 400_000, 0.92


@dataclass(frozen=True)
class Population:
    kind: str
    incidence: float
    strength: float

    def draw(self, rng, rows):
        """Times, statuses and two equally good scores, before any censoring."""
        risk, shared, *own = rng.standard_normal((4, rows))
        noise = np.sqrt(0.5) * (shared + np.array(own))
        scores = self.strength * risk + np.sqrt(1 - self.strength**2) * noise
        times, status = log_ndtr(risk) / np.log1p(-self.incidence), np.ones(rows, np.intp)
        if self.kind == "competing":
            other = rng.exponential(4, rows) * np.exp(-0.3 * scores.mean(axis=0))
            times, status = np.minimum(times, other), 1 + (other < times)
        if self.kind == "grades and months":
            times, scores = np.ceil(12 * times) / 12, np.digitize(scores, [-0.5, 0.2, 0.8, 1.4])
        return times, status, scores

    @cached_property
    def whole(self):
        return self.draw(np.random.default_rng(0), _POPULATION)

    @cached_property
    def truth(self):
        times, status, (score, _) = self.whole
        counted = (times <= 1) & (status == 1)
        curve = rw.roc(counted, score)
        point = curve.at(self.threshold)
        rates = {name: getattr(point, name).value for name in RATES}
        rates["band"] = np.interp(_FPRS, curve.fpr, curve.tpr)
        return {"AUC": curve.auc, "Uno's C": rw.concordance(times, counted, score).value, **rates}

    @property
    def threshold(self):
        return 3 if self.kind == "grades and months" else 0.7

    def cohorts(self, events, censored, replicates):
        """Seeded cohorts in which that many events are seen by the horizon, on average."""
        times, status, _ = (each[:50_000] for each in self.whole)
        rate = brentq(lambda r: np.mean(-np.expm1(-r * times.clip(max=1))) - censored, 0, 50)
        seen = np.mean(np.exp(-rate * times) * (times <= 1) * (status == 1))
        rng = np.random.default_rng(zlib.crc32(f"{self} {events} {censored}".encode()))
        for _ in range(replicates):
            times, status, scores = self.draw(rng, round(events / seen))
            lost = rng.exponential(1 / rate, len(times))
            if self.kind == "grades and months":
                lost = np.ceil(12 * lost) / 12
            times, status = np.minimum(times, lost), status * (times <= lost)
            if times.max() > 1 and np.any((times <= 1) & (status == 1)):
                yield times, status, scores


def simulate(population, events, censored, replicates):
    """The share of intervals that hold the truth, by statistic, and the tests."""
    held, tests = {}, {"default": [], "wald": []}
    for number, (times, status, (a, b)) in enumerate(
        population.cohorts(events, censored, replicates)
    ):
        found = rw.survival_roc(times, status, {"a": a, "b": b}, horizons=1, competing=[2])
        estimates = [("AUC", "AUC", found.auc(name)) for name in "ab"]
        estimates += [("AUC, Wald", "AUC", found.auc(name, method="wald")) for name in "ab"]
        tests["default"].append(found.pair("a", "b"))
        tests["wald"].append(found.pair("a", "b", method="wald"))
        curve = found.curve("a")
        point = curve.at(population.threshold)
        if number % 4 == 0:  # A band takes as long as all the rest.
            (low, high), true = curve.band().at(_FPRS), population.truth["band"]
            held.setdefault("band", []).append(np.all((low <= true) & (true <= high)))
        estimates += [(name, name, getattr(point, name)) for name in RATES]
        if population.kind != "competing":
            uno = rw.concordance(times, status, a, method="uno", until=1)
            estimates.append(("Uno's C", "Uno's C", uno))
        for name, true, each in estimates:
            if each.reason is None:
                held.setdefault(name, []).append(each.low <= population.truth[true] <= each.high)
    return {name: np.mean(own) for name, own in held.items()}, tests


def harrell(population, events, censored, replicates):
    """Harrell's C depends on the censoring, so its truth is that of the cohorts put together."""
    cohorts = [
        (times.clip(max=1), (status == 1) & (times <= 1), a)
        for times, status, (a, _) in population.cohorts(events, censored, replicates)
    ]
    true = rw.concordance(*map(np.concatenate, zip(*cohorts, strict=True))).value
    found = [rw.concordance(*cohort) for cohort in cohorts]
    return np.mean([each.low <= true <= each.high for each in found if each.reason is None])


def main(replicates: int = 1000, events=EVENTS, censored=CENSORED, kinds=KINDS) -> None:
    coverage, alarms = {}, {}
    for population in (Population(*each) for each in product(kinds, INCIDENCES, STRENGTHS)):
        for size, lost in product(events, censored):
            row = f"{size} events, {lost:.0%} censored"
            held, tests = simulate(population, size, lost, replicates)
            if population.kind != "competing":
                held["Harrell's C"] = harrell(population, size, lost, replicates)
            coverage |= {(row, name, population): rate for name, rate in held.items()}
            alarms |= {(row, name, population): rejections(own) for name, own in tests.items()}
    rows, names = (list(dict.fromkeys(key[axis] for key in coverage)) for axis in (0, 1))
    cells = [
        [row, *(span([r for key, r in coverage.items() if key[:2] == (row, n)]) for n in names)]
        for row in rows
    ]
    print_table(["Coverage", *names], cells)
    for key, rate in coverage.items():
        if rate < _LEAST and "Wald" not in key[1]:
            print(f"- {'; '.join(map(str, key))}: {rate:.1%}")
    print_alarms("False alarms", {key: rate for key, rate in alarms.items() if key[1] == "default"})
    print_table(["Wald's test", "False alarms"], [
        [row, span([r for key, r in alarms.items() if key[:2] == (row, "wald")])] for row in rows
    ])  # fmt: skip
