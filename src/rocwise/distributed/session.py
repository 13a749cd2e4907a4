"""A Dask client for the length of one call."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from rocwise.engine.threads import thread_limit
from rocwise.errors import InputError

# A worker needs about half of this at its peak.
_BYTES_A_WORKER = 2 * 10**9
# Dask has glibc hand back every freed block at once, so each temporary array would fault in anew.
_ALLOCATOR = {
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 1 << 28,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 1 << 25,
}


@contextmanager
def dask_client(scheduler: str | None) -> Iterator[Any]:
    """A client of the scheduler at an address, or of a local cluster that listens on loopback."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--engine dask needs Dask, which is not installed. In rocwise's folder, run "
            'pip install ".[dask]", or start the command with: uv run --extra dask rocwise'
        ) from None
    with ExitStack() as stack:
        address = scheduler or stack.enter_context(local_cluster())
        try:
            client = distributed.Client(address)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {scheduler}: {error}. Check --scheduler, or leave "
                "it out to work on this machine."
            ) from None
        yield stack.enter_context(client)


@contextmanager
def local_cluster(workers: int | None = None, memory_limit: int | None = None) -> Iterator[Any]:
    """One single-threaded worker process for each CPU, as far as memory allows."""
    import dask
    import distributed
    from distributed.system import MEMORY_LIMIT

    workers = workers or max(min(thread_limit(), MEMORY_LIMIT // _BYTES_A_WORKER), 1)
    with (
        dask.config.set(_ALLOCATOR),
        tempfile.TemporaryDirectory(prefix="rocwise-") as folder,
        distributed.LocalCluster(  # type: ignore[no-untyped-call]
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=memory_limit or MEMORY_LIMIT // workers,
            host="127.0.0.1",
            dashboard_address=None,
            # The scheduler serves its health over HTTP even without a dashboard.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=folder,
            # A heartbeat cut off by closing is logged as an error. Real failures are raised.
            silence_logs=logging.CRITICAL,
            env={"POLARS_MAX_THREADS": "1"},
        ) as cluster,
    ):
        yield cluster
