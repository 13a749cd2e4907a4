"""What rocwise does to the process that hosts it: threads, forks, memory and imports."""

import os
import platform
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rocwise as rw
from rocwise.engine import threads


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    labels = (rng.random(1_000_000) < 0.5).astype(np.int64)
    return labels, rng.normal(size=len(labels)) + labels


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_the_thread_count_changes_no_bit(rows, monkeypatch):
    weights = np.random.default_rng(1).random(len(rows[0]))
    answers = set()
    for count in "1", "2", "5":
        monkeypatch.setenv("ROCWISE_THREADS", count)
        weighted = rw.roc_auc(*rows, sample_weight=weights)
        answers.add((rw.roc_auc(*rows), rw.average_precision(*rows), weighted))
    assert len(answers) == 1


def test_the_setting_caps_the_threads(rows, monkeypatch):
    alive, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda self: (alive.append(self), start(self)))
    monkeypatch.setenv("ROCWISE_THREADS", "1")
    rw.roc(*rows)
    assert not alive
    monkeypatch.setenv("ROCWISE_THREADS", "2")
    rw.roc(*rows)
    assert alive
    assert not any(thread.is_alive() for thread in alive)
    monkeypatch.setenv("ROCWISE_THREADS", "many")
    with pytest.raises(rw.InputError, match="ROCWISE_THREADS is 'many'"):
        rw.roc(*rows)


def test_the_default_follows_affinity_and_quota(monkeypatch):
    monkeypatch.delenv("ROCWISE_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 4, 5}, raising=False)
    for quota, expected in (None, 3), (2, 2), (8, 3):
        monkeypatch.setattr(threads, "_container_quota", lambda quota=quota: quota)
        assert threads.thread_limit() == expected


def test_many_callers_at_once(rows):
    parts = [(rows[0][start:], rows[1][start:]) for start in range(600_000, 700_000, 12_500)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda part: rw.roc_auc(*part), parts))
    assert together == [rw.roc_auc(*part) for part in parts]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform has no fork")
def test_a_forked_child_gets_the_same_answer():
    code = """
import os, numpy as np, rocwise as rw
os.environ["ROCWISE_THREADS"] = "2"
labels, scores = np.arange(300_000) % 2, np.sin(np.arange(300_000))
before = rw.roc_auc(labels, scores)
if os.fork() == 0:
    os._exit(7 if rw.roc_auc(labels, scores) == before else 1)
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert run_python(code) == "7"


@pytest.mark.parametrize("shape", [np.asarray, np.abs, np.round, np.sort, np.zeros_like])
def test_extra_memory_is_at_most_one_and_a_half_times_the_scores(rows, shape, monkeypatch):
    monkeypatch.setenv("ROCWISE_THREADS", "2")
    labels, scores = rows[0], shape(rows[1])
    rw.roc_auc(labels, scores)
    tracemalloc.start()
    try:
        rw.roc_auc(labels, scores)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak <= 1.5 * scores.nbytes


def test_a_curve_and_its_interval_load_nothing_heavier_than_numpy():
    code = """
import sys, rocwise as rw
rw.roc([0, 1, 0, 1], [1, 2, 3, 4]).auc_ci()
print(*{"scipy", "polars", "pandas", "matplotlib", "narwhals", "jinja2"} & set(sys.modules))
"""
    assert run_python(code) == ""


@pytest.mark.parametrize("allowed", [0, 1])
def test_threads_that_cannot_start_leave_their_work_to_the_others(rows, allowed, monkeypatch):
    monkeypatch.setenv("ROCWISE_THREADS", "4")
    expected, start = rw.roc_auc(*rows), threading.Thread.start
    before = threading.active_count()

    def limited(thread):
        if threading.active_count() >= before + allowed:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", limited)
    assert rw.roc_auc(*rows) == expected


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators have other rules")
def test_a_repeated_call_finds_its_memory_still_mapped():
    faults = run_python("""if True:
        import resource, numpy as np, rocwise as rw
        scores = np.random.default_rng(0).random(100_000)
        counts = []
        for _ in range(9):
            rw.roc(np.arange(len(scores)) % 2, scores).best("youden")
            counts.append(resource.getrusage(resource.RUSAGE_SELF).ru_minflt)
        print(np.diff(counts).min())""")
    assert int(faults) < 100
