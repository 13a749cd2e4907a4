"""A Dask client for the length of one call."""

import errno
import logging
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from rocwise.distributed import signals, worker_setup
from rocwise.engine.threads import thread_limit
from rocwise.errors import InputError
from rocwise.message import Message

# A worker needs about half of this at its peak.
_BYTES_A_WORKER = 2 * 10**9
# Dask has glibc hand back every freed block at once, so each temporary array would fault in anew.
_ALLOCATOR = {
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 1 << 28,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 1 << 25,
}
# By default a shuffle may hold 1 GiB that waits to be sent, and messages that wait for their task
# are spilled only at 60% of a worker's memory, which leaves too little for the task that runs.
# A send to a worker whose disk is full would also be tried again for minutes.
_SHUFFLE = {
    "distributed.p2p.comm.buffer": "100 MiB",
    "distributed.worker.memory.target": 0.25,
    "distributed.p2p.comm.retry.count": 1,
}
_FILE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOENT)


@contextmanager
def dask_client(scheduler: str | None) -> Iterator[Any]:
    """A client of the scheduler at an address, or of a local cluster that listens on loopback."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "{@engine:dask} needs Dask, which is not installed. In rocwise's folder, run "
            'pip install ".[dask]", or start the command with: uv run --extra dask rocwise'
        ) from None
    with ExitStack() as stack:
        stack.callback(logging.disable, logging.root.manager.disable)
        address = scheduler or stack.enter_context(local_cluster())
        try:
            client = distributed.Client(address)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(
                "No Dask scheduler answers at {address}: {cause}. Check {@scheduler}, or leave it "
                "out to work on this machine.",
                address=scheduler,
                cause=error,
            ) from None
        logging.getLogger("asyncio").addFilter(_is_not_abandoned_wait)
        log = logging.getLogger("distributed.client")
        log.addFilter(is_connected := partial(_is_connected, client))
        stack.callback(log.removeFilter, is_connected)
        stack.enter_context(client)
        try:
            yield client
        except KeyboardInterrupt:
            _silence(is_local=not scheduler)
            raise
        except Exception as error:
            if explained := _explained(error, client, scheduler):
                raise explained from error
            raise


def _silence(is_local: bool) -> None:
    """Work that the user has stopped fails in many ways, none of them worth a log."""
    import dask

    logging.disable()
    if is_local:
        with suppress(OSError):
            Path(dask.config.get("temporary-directory"), worker_setup.ABANDONED).touch()


def _is_not_abandoned_wait(record: logging.LogRecord) -> bool:
    """After an interrupt, the client's own wait for results is logged whenever it is collected."""
    from distributed.client import AllExit

    return not (record.exc_info and isinstance(record.exc_info[1], AllExit))


def _is_connected(client: Any, _: logging.LogRecord) -> bool:
    """A client logs its attempts to find a lost scheduler. We report the loss ourselves."""
    return bool(client.status == "running")


def _explained(error: BaseException, client: Any, scheduler: str | None) -> InputError | None:
    """The error for a failure that lies with the cluster's network or disks."""
    from distributed.comm.core import CommClosedError
    from distributed.shuffle._exceptions import P2POutOfDiskError

    if isinstance(error, InputError):
        return None
    is_cut_off = isinstance(error, CommClosedError) or client.status != "running"
    if scheduler and (is_cut_off or getattr(error, "reason", "") == "scheduler-connection-lost"):
        return InputError(
            "The connection to the Dask scheduler at {address} was lost. Check that it is running, "
            "and try again.",
            address=scheduler,
        )
    # Our own reading reports its failures as bad input, so the files that remain are Dask's.
    cause: BaseException | None = error
    while cause is not None:
        # At a shuffle's barrier, another worker's error arrives only as text.
        if told := re.search(r"P2P barrier.*(?:Error\((\d+),|P2POutOfDiskError)", str(cause)):
            number = int(told[1] or errno.ENOSPC)
            cause = OSError(number, os.strerror(number))
        is_about_files = isinstance(cause, OSError) and cause.errno in _FILE_ERRORS
        if is_about_files or isinstance(cause, P2POutOfDiskError):
            return _cannot_spill(cause, is_local=not scheduler)
        cause = cause.__cause__
    return None


def _cannot_spill(error: BaseException, is_local: bool) -> InputError:
    remedy = Message("set TMPDIR to another folder")
    return InputError(
        "Dask's workers cannot write their temporary files: {cause}. They need about 10 bytes for "
        "each row and score, up to 40 with weights, and 30 more to compare scores. Make room, or "
        "{remedy}.",
        cause=getattr(error, "strerror", None) or os.strerror(errno.ENOSPC),
        remedy=remedy if is_local else Message("give them another --local-directory"),
    )


@contextmanager
def local_cluster(workers: int | None = None, memory_limit: int | None = None) -> Iterator[Any]:
    """One single-threaded worker process for each CPU, as far as memory allows."""
    import dask
    import distributed
    from distributed.system import MEMORY_LIMIT

    workers = workers or max(min(thread_limit(), MEMORY_LIMIT // _BYTES_A_WORKER), 1)
    with ExitStack() as stack:
        with signals.held_back(), signals.children_deaf_to_ctrl_c():
            folder = stack.enter_context(_scratch_folder())
            settings = {**_ALLOCATOR, **_SHUFFLE, "temporary-directory": folder}
            stack.enter_context(dask.config.set(settings))
            cluster = distributed.LocalCluster(  # type: ignore[no-untyped-call]
                n_workers=workers,
                threads_per_worker=1,
                memory_limit=memory_limit or MEMORY_LIMIT // workers,
                host="127.0.0.1",
                dashboard_address=None,
                # The scheduler serves its health over HTTP even without a dashboard.
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                local_directory=folder,
                silence_logs=logging.ERROR,
                preload=[worker_setup.__name__],
                env={"POLARS_MAX_THREADS": "1"},
            )
            stack.enter_context(cluster)
        yield cluster


def _scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    try:
        return tempfile.TemporaryDirectory(prefix="rocwise-")
    except OSError as error:
        raise _cannot_spill(error, is_local=True) from error
