"""Move messages with Dask. Its shuffle spills to disk, and starts again if a worker is lost."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from rocwise.distributed.passes import Combine, Split


@dataclass(frozen=True)
class DaskCluster:
    """A Dask data frame, each of whose partitions is a chunk."""

    frame: Any

    def collect(self, split: Split) -> list[bytes]:
        return _bodies(self._messages(split).compute())

    def exchange(
        self, split: Split, n_keys: int, combine: Combine, finish: Combine | None = None
    ) -> list[bytes]:
        messages = _step(self._messages(split), n_keys, combine)
        if finish is not None:
            messages = _step(messages, self.frame.npartitions, finish)
        return _bodies(messages.compute())

    def _messages(self, split: Split) -> Any:
        return self.frame.map_partitions(_split, split, meta=message_frame([]))


def _step(messages: Any, n_keys: int, combine: Combine) -> Any:
    return routed(messages, n_keys).map_partitions(_combined, combine, meta=message_frame([]))


def routed(messages: Any, n_keys: int) -> Any:
    """Key k in partition k. A hash would leave a third of them empty, and crowd others."""
    return messages.set_index("key", divisions=list(range(n_keys + 1)))


def message_frame(messages: list[tuple[int, bytes]]) -> Any:
    """Keys and bodies as a pandas frame. An Arrow column keeps Dask from taking bytes for text."""
    bodies = pa.array([body for _, body in messages], pa.large_binary())
    keys = np.array([key for key, _ in messages], np.int64)
    return pd.DataFrame({"key": keys, "body": pd.arrays.ArrowExtensionArray(bodies)})


def _bodies(messages: Any) -> list[bytes]:
    bodies: list[bytes] = pa.array(messages["body"]).to_pylist()
    return bodies


def _split(chunk: Any, split: Split, partition_info: Any = None) -> Any:
    return message_frame(split(chunk, partition_info["number"]))


def _combined(messages: Any, combine: Combine) -> Any:
    found = combine(int(messages.index[0]), _bodies(messages)) if len(messages) else []
    return message_frame(found)
