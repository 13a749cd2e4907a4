"""Print how rocwise's time and peak memory grow from a million rows to ten million."""

import importlib

import numpy as np

from benchmarks.data import labelled_scores
from benchmarks.harness import Case, measure

_TOPICS = "auc curve inputs comparing groups cutoffs views band stream scikit_learn"
_ROWS = (1_000_000, 10_000_000)


def main():
    small, large = (_alone(_sort(rows)) for rows in _ROWS)
    yardstick = large.seconds / small.seconds
    print(f"np.sort takes {yardstick:.1f} times as long; the limit is {1.5 * yardstick:.1f}.\n")
    print("| Topic | Job | Time grows | Peak MB |\n|---|---|--:|--:|")
    for topic in _TOPICS.split():
        module = importlib.import_module(f"benchmarks.speed.{topic}")
        smaller = {case.name: _alone(case) for case in module.cases(_ROWS[0])}
        for case in module.cases(_ROWS[1]):
            small, large = smaller[case.name], _alone(case)
            growth = large.seconds / small.seconds
            verdict = " MISSED" if growth > 1.5 * yardstick else ""
            memory = f"{small.peak_bytes / 1e6:.0f} to {large.peak_bytes / 1e6:.0f}"
            print(f"| {topic} | {case.name} | {growth:.1f}x{verdict} | {memory} |", flush=True)


def _sort(rows):
    _, scores = labelled_scores(rows)
    return Case("np.sort", lambda: np.sort(scores))


def _alone(case):
    timing = measure(Case(case.name, case.ours))["rocwise"]
    timing.answer = None
    return timing


if __name__ == "__main__":
    main()
