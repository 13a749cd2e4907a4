"""Time one job done by rocwise and by its peers, in turns, and check that the answers agree."""

import contextlib
import ctypes
import os
import re
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

_SHORTEST_SAMPLE = 0.01
_SECONDS_A_RIVAL = 0.25
_ROUNDS = 7


@dataclass
class Case:
    """One job. Each function returns its answer as a number or an array.

    `target` is the speed-up wanted over the fastest peer. `yardsticks` are timed and shown, but
    are not rivals and give no answer. `tolerance` is absolute; widen it only for resampling.
    """

    name: str
    ours: Callable
    peers: dict[str, Callable] = field(default_factory=dict)
    target: float | None = 2
    tolerance: float = 1e-9
    yardsticks: dict[str, Callable] = field(default_factory=dict)


@dataclass
class Timing:
    answer: object
    peak_bytes: float
    samples: list[float]

    @property
    def seconds(self):
        return statistics.median(self.samples)


def measure(case):
    """Timings by name, with ours under "rocwise". Slow rivals get fewer rounds."""
    functions = {"rocwise": case.ours, **case.peers, **case.yardsticks}
    timings = {name: _first_call(function) for name, function in functions.items()}
    spent = {name: timing.samples[0] for name, timing in timings.items()}
    for name, timing in timings.items():
        # A first call pays for imports and fresh memory, so it stands only if it was very slow.
        if name == "rocwise" or spent[name] < 3:
            timing.samples[0] = _sample(functions[name])
            spent[name] = timing.samples[0]
    for round_number in range(1, _ROUNDS):
        for name, function in functions.items():
            if spent[name] < _SECONDS_A_RIVAL or (name == "rocwise" and round_number < 3):
                timings[name].samples.append(_sample(function))
                spent[name] += timings[name].samples[-1]
    return timings


def disagreeing(case, timings):
    """The peers whose answer differs from ours."""
    if not case.peers:
        return []
    ours = np.asarray(timings["rocwise"].answer, dtype=float)
    answers = {name: np.asarray(timings[name].answer, dtype=float) for name in case.peers}
    return [
        name
        for name, theirs in answers.items()
        if theirs.size != ours.size
        or not np.allclose(ours.ravel(), theirs.ravel(), 0, case.tolerance, equal_nan=True)
    ]


def with_bytecode():
    """An environment in which the first call, which is not counted, leaves bytecode behind."""
    return {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def _sample(function):
    calls, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < _SHORTEST_SAMPLE or not calls:
        function()
        calls += 1
    return elapsed / calls


def _first_call(function):
    """Peak memory is the rise in the resident set, which sees Rust's allocations too (Linux)."""
    with contextlib.suppress(OSError, AttributeError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
    before, start = _status("VmRSS"), time.perf_counter()
    answer = function()
    return Timing(answer, _status("VmHWM") - before, [time.perf_counter() - start])


def _status(field_name):
    try:
        status = Path("/proc/self/status").read_text()
    except OSError:
        return float("nan")
    return 1024 * int(re.search(rf"{field_name}:\s*(\d+)", status)[1])
