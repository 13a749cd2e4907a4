"""What each worker process of the local cluster runs first. Dask calls this a preload."""

import logging
import signal
from typing import Any

_HEARTBEAT_FAILED = "Failed to communicate with scheduler during heartbeat"


def dask_setup(worker: Any) -> None:
    # Ctrl-C reaches every process of the terminal. The driver alone answers, by closing us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def is_news(record: logging.LogRecord) -> bool:
        """Closing cuts off any heartbeat that is under way, which Dask logs as an error."""
        is_closing = worker.status.name.startswith("clos")
        return not (is_closing and record.getMessage().startswith(_HEARTBEAT_FAILED))

    logging.getLogger("distributed.worker").addFilter(is_news)
