"""What each worker process of the local cluster runs first. Dask calls this a preload."""

import logging
import signal
from pathlib import Path
from typing import Any

# The driver makes this file in the cluster's folder when it is interrupted. A message would have
# to wait for workers that the same signal may have ended.
ABANDONED = "abandoned"
_HEARTBEAT_FAILED = "Failed to communicate with scheduler during heartbeat"


def dask_setup(worker: Any) -> None:
    import dask

    # Ctrl-C reaches every process of the terminal. The driver alone answers, by closing us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    abandoned = Path(dask.config.get("temporary-directory"), ABANDONED)

    def is_news(record: logging.LogRecord) -> bool:
        """Closing cuts off any heartbeat or abandoned task, which Dask logs as an error."""
        is_closing = worker.status.name.startswith("clos")
        is_heartbeat = record.getMessage().startswith(_HEARTBEAT_FAILED)
        return not ((is_closing and is_heartbeat) or abandoned.exists())

    handlers = [*logging.getLogger("distributed").handlers, *logging.root.handlers]
    for handler in filter(None, [*handlers, logging.lastResort]):
        handler.addFilter(is_news)
