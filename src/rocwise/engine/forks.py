"""Refuse work that would hang in a forked process.

Polars keeps pools of threads. A forked child inherits the pools without their threads, and then
waits for them for ever. Polars has no way to start them again.
"""

import contextlib
import os
import sys

# As Linux lists them. Importing Polars starts other threads, which a child does not miss.
_POOL_THREADS = (b"polars-0", b"async-executor")

_has_pools = False
_lost_pools = False


def claim_polars() -> None:
    """Call this before any work that Polars may hand to its threads."""
    global _has_pools
    if _lost_pools:
        raise RuntimeError(
            "This process was forked after its parent had used Polars, which reads and writes "
            "rocwise's tables and would now hang. Start the workers afresh, as in "
            'multiprocessing.get_context("spawn").Pool(), or use threads.'
        )
    _has_pools = True


def _look_for_pools() -> None:
    """The program may have used Polars by itself."""
    global _has_pools
    if not _has_pools and "polars" in sys.modules and sys.platform == "linux":
        _has_pools = any(name.startswith(_POOL_THREADS) for name in _thread_names())


def _thread_names() -> list[bytes]:
    from pathlib import Path

    names = []
    with contextlib.suppress(OSError):  # There may be no /proc, and a thread may have just ended.
        for thread in Path("/proc/self/task").iterdir():
            with contextlib.suppress(OSError):
                names.append((thread / "comm").read_bytes())
    return names


def _lose_pools() -> None:
    global _lost_pools
    _lost_pools = _has_pools


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_look_for_pools, after_in_child=_lose_pools)
