"""A cluster that fails or is stopped: a plain message, and nothing left behind."""

import contextlib
import errno
import inspect
import logging
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import rocwise as rw
from rocwise.distributed import signals, worker_setup
from rocwise.distributed.session import dask_client

distributed = pytest.importorskip("distributed")
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs signals and resource limits")

COMMAND = """
import logging, resource, signal, sys, time
import distributed, polars as pl
from rocwise.cli import main
from rocwise.distributed import ranges
from rocwise.distributed.reading import table

def stall(*_):
    open("working", "w").close()
    worker = distributed.get_worker()
    while worker.status.name == "running":
        time.sleep(0.01)
    logging.getLogger("distributed.shuffle").error("A task was cut off.")

pl.select(y=pl.int_range(90_000) % 2, s=pl.int_range(90_000) / 7).write_parquet("rows.parquet")
signal.signal(signal.SIGINT, signal.default_int_handler)
{prepare}
sys.exit(main())
"""
STALL = "table._count_labels = stall"


@contextlib.contextmanager
def command(folder, prepare, *more):
    (folder / "scratch").mkdir()
    words = ["rows.parquet", "--truth", "y", "--score", "s", "--engine", "dask", *more]
    with subprocess.Popen(
        [sys.executable, "-c", COMMAND.format(prepare=prepare), *words],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder / "scratch"), "ROCWISE_THREADS": "1"},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(is_ready, process):
    while not is_ready():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)


@posix_only
@pytest.mark.parametrize(
    ("stage", "name"), [("starting", "SIGINT"), ("working", "SIGINT"), ("working", "SIGTERM")]
)
def test_a_stopped_command_is_silent_and_leaves_nothing(stage, name, tmp_path):
    number = getattr(signal, name)
    with command(tmp_path, STALL) as process:
        children = psutil.Process(process.pid).children
        # One child is multiprocessing's own helper.
        is_ready = {"starting": lambda: len(children()) > 1, "working": (tmp_path / stage).exists}
        wait_until(is_ready[stage], process)
        started = children()
        (os.killpg if name == "SIGINT" else os.kill)(process.pid, number)
        assert (process.communicate(timeout=120)[1], process.returncode) == ("", 128 + number)
    assert not list((tmp_path / "scratch").iterdir())
    for child in started:
        with contextlib.suppress(psutil.NoSuchProcess):
            for _ in range(3000):
                if child.status() == psutil.STATUS_ZOMBIE:
                    break
                time.sleep(0.01)
            assert child.status() == psutil.STATUS_ZOMBIE


@posix_only
def test_a_spill_that_cannot_be_written_is_named_after_the_workers_own_log(tmp_path):
    limit = "resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))"
    limit += "; ranges.ROWS_PER_RANGE = 50_000"  # One range of one chunk needs no shuffle.
    with command(tmp_path, limit) as process:
        *log, last = process.communicate(timeout=120)[1].splitlines()
    assert process.returncode == 2
    assert os.strerror(errno.EFBIG) in last
    assert "TMPDIR" in last
    assert any("distributed.worker - ERROR" in line for line in log)
    assert not list((tmp_path / "scratch").iterdir())


@posix_only
def test_a_lost_scheduler_is_named(tmp_path):
    local = {"host": "127.0.0.1", "dashboard_address": None}
    http = {"dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, scheduler_kwargs=http, **local) as cluster:
        address = cluster.scheduler_address
        with command(tmp_path, "", "--scheduler", address) as process:
            wait_until(lambda: cluster.scheduler.tasks, process)
            cluster.close()
            message = process.communicate(timeout=120)[1]
    assert (process.returncode, message.count("\n")) == (2, 1), message
    assert f"scheduler at {address} was lost" in message


def test_only_failures_of_the_disk_are_blamed_on_it(cluster):
    from distributed.shuffle._exceptions import P2POutOfDiskError

    def fail_with(error):
        with dask_client(cluster.scheduler_address):
            raise error

    with pytest.raises(rw.InputError, match=r"No space left.*--local-directory"):
        fail_with(P2POutOfDiskError())
    with pytest.raises(ZeroDivisionError):
        fail_with(ZeroDivisionError())


def test_a_failed_heartbeat_is_hidden_only_while_the_worker_closes(client):
    def shown(dask_worker):
        (log,) = [each for each in logging.getLogger("distributed").handlers if each.filters]
        found, before = [], dask_worker._status
        for status in distributed.Status.running, distributed.Status.closing:
            dask_worker._status = status
            for text in "Failed to communicate with scheduler during heartbeat.", "Compute Failed":
                found.append(bool(log.filter(logging.makeLogRecord({"msg": text}))))
        dask_worker._status = before
        return found

    assert list(client.run(shown).values()) == [[True, True, False, True]] * 2
    assert worker_setup._HEARTBEAT_FAILED in inspect.getsource(distributed.Worker.heartbeat)


def test_a_signal_waits_for_the_end_of_the_block():
    events = []
    before = signal.signal(signal.SIGTERM, lambda *_: events.append("signal"))
    try:
        with signals.held_back():
            signal.raise_signal(signal.SIGTERM)
            events.append("end")
    finally:
        signal.signal(signal.SIGTERM, before)
    assert events == ["end", "signal"]
