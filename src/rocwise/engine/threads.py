"""Spread NumPy work, which releases the GIL, over threads and cache-sized blocks.

Threads live for one call. With no pool there is nothing to inherit across a fork, and nothing
for concurrent callers to share.
"""

import contextlib
import contextvars
import functools
import itertools
import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from rocwise.errors import InputError

# Small enough for temporaries to stay in cache; large enough that threads seldom trade the GIL.
BLOCK = 1 << 17
# Starting a thread and passing the GIL to it costs more than it saves on fewer rows.
ROWS_PER_THREAD = 1 << 17

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_in_worker = contextvars.ContextVar("in_worker", default=False)


def thread_limit() -> int:
    """`ROCWISE_THREADS` if it is set, or else the CPUs that this process may use."""
    setting = os.environ.get("ROCWISE_THREADS", "").strip()
    if not setting:
        affinity = getattr(os, "sched_getaffinity", None)
        cpus = len(affinity(0)) if affinity else os.cpu_count() or 1
        return min(cpus, _container_quota() or cpus)
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(
            "ROCWISE_THREADS is {text!r}. Set it to a whole number from 1, or unset it.",
            text=setting,
        )
    return int(setting)


@functools.cache
def _container_quota() -> int | None:
    """The CPUs' worth of time that a Linux container is allowed (cgroup v2)."""
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
    except OSError:
        return None
    return None if quota == "max" else math.ceil(int(quota) / int(period))


def threads_for(rows: int) -> int:
    """How many threads work of this size deserves. Work inside a worker gets no more."""
    if rows < 2 * ROWS_PER_THREAD or _in_worker.get():
        return 1
    return min(thread_limit(), rows // ROWS_PER_THREAD)


@contextlib.contextmanager
def on_one_thread() -> Iterator[None]:
    """Start no threads, where something else, such as a cluster, already fills the CPUs."""
    token = _in_worker.set(True)
    try:
        yield
    finally:
        _in_worker.reset(token)


def map_threads(
    function: Callable[[_Item], _Result], items: Sequence[_Item], rows: int
) -> list[_Result]:
    """`[function(item) for item in items]`, on as many threads as `rows` of work deserve."""
    if len(items) <= 1 or (count := min(threads_for(rows), len(items))) == 1:
        return [function(item) for item in items]

    results: list[Any] = [None] * len(items)
    failures: list[BaseException] = []
    waiting = list(range(len(items)))[::-1]
    lock = threading.Lock()

    def next_index() -> int | None:
        with lock:
            return waiting.pop() if waiting and not failures else None

    def work() -> None:
        _in_worker.set(True)
        try:
            while (index := next_index()) is not None:
                results[index] = function(items[index])
        except BaseException as failure:
            failures.append(failure)

    # A copy of the context carries the caller's `np.errstate` into each thread.
    others = [
        threading.Thread(target=contextvars.copy_context().run, args=(work,))
        for _ in range(count - 1)
    ]
    started = list(itertools.takewhile(try_to_start, others))
    contextvars.copy_context().run(work)
    for thread in started:
        thread.join()
    if failures:
        raise failures[0]
    return results


def map_pass(
    function: Callable[[_Item], _Result], items: Sequence[_Item], rows: int
) -> list[_Result]:
    """`map_threads` for one quick pass over the rows, which needs twice as many to pay."""
    return map_threads(function, items, rows // 2)


def try_to_start(thread: threading.Thread) -> bool:
    """Whether it started. A limit on threads or memory may forbid it, and so may the platform."""
    try:
        thread.start()
    except RuntimeError:
        return False
    return True


def blocks(rows: int) -> list[slice]:
    """Cache-sized slices of `rows`, at least one."""
    return [slice(start, min(start + BLOCK, rows)) for start in range(0, rows or 1, BLOCK)]


def map_blocks(function: Callable[[slice], _Result], rows: int) -> list[_Result]:
    """Call `function` on each of the `blocks`."""
    if rows <= BLOCK:
        return [function(slice(0, rows))]
    return map_pass(function, blocks(rows), rows)
