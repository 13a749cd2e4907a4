"""Keep signals away from a cluster that is half started, which Dask cannot close."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def held_back() -> Iterator[None]:
    """Run Python's handlers for the signals that stop a program only after the block."""
    arrived: list[int] = []
    try:
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in signal.valid_signals():
                    is_stop = getattr(number, "name", "") in ("SIGINT", "SIGTERM", "SIGHUP")
                    if is_stop and callable(handler := signal.getsignal(number)):
                        stack.callback(signal.signal, number, handler)
                        signal.signal(number, lambda number, _: arrived.append(number))
            yield
    finally:
        if arrived:
            signal.raise_signal(arrived[0])


@contextmanager
def children_deaf_to_ctrl_c() -> Iterator[None]:
    """Threads started in the block, and their processes, never get SIGINT: not even on import."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    # Starting this helper process unblocks SIGINT, so that must be over first.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
