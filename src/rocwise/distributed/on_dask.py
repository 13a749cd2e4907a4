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

    def exchange(self, split: Split, n_keys: int, combine: Combine) -> list[bytes]:
        shuffled = self._messages(split).shuffle(on="key", npartitions=n_keys, ignore_index=True)
        combined = shuffled.map_partitions(_combined, combine, meta=message_frame([]))
        return _bodies(combined.compute())

    def _messages(self, split: Split) -> Any:
        return self.frame.map_partitions(_split, split, meta=message_frame([]))


def message_frame(messages: list[tuple[int, bytes]]) -> Any:
    """Keys and bodies as a pandas frame. An Arrow column keeps Dask from taking bytes for text."""
    bodies = pa.array([body for _, body in messages], pa.large_binary())
    keys = np.array([key for key, _ in messages], np.int64)
    return pd.DataFrame({"key": keys, "body": pd.arrays.ArrowExtensionArray(bodies)})


def _bodies(messages: Any) -> list[bytes]:
    bodies: list[bytes] = pa.array(messages["body"]).to_pylist()
    return bodies


def _split(chunk: Any, split: Split) -> Any:
    return message_frame(split(chunk))


def _combined(messages: Any, combine: Combine) -> Any:
    groups = messages.groupby("key")
    return message_frame([(key, combine(int(key), _bodies(own))) for key, own in groups])
