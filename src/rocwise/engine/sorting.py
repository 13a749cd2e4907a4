"""Sort integer keys by value, in place, on several threads."""

import numpy as np

from rocwise.engine.arrays import Array
from rocwise.engine.kernels import partition_in_place, sort_in_place
from rocwise.engine.threads import map_blocks, map_threads, threads_for

_PROBES = 32
# Below this length, looking for order costs more than it can save.
_WORTH_PROBING = 2048


def sort_keys(keys: Array) -> None:
    """Sort a contiguous int32 or int64 array."""
    if looks_ascending(keys) and _finish_nearly_sorted(keys):
        return
    threads = threads_for(len(keys))
    if threads == 1:
        sort_in_place(keys)
        return
    parts = [(keys, threads)]
    while len(parts) < threads:
        parts = [half for halves in map_threads(_halve, parts, len(keys)) for half in halves]
    map_threads(sort_in_place, [part for part, _ in parts], len(keys))


def looks_ascending(values: Array) -> bool:
    """Whether a few evenly spaced values of a long array never fall."""
    if len(values) < _WORTH_PROBING:
        return False
    probes = values[:: len(values) // _PROBES].tolist()
    return bool(probes == sorted(probes))


def _finish_nearly_sorted(keys: Array) -> bool:
    """Sort keys that are in order but for a few places, which a merge sort does in one pass."""
    earlier, later = keys[:-1], keys[1:]
    falls = sum(map_blocks(lambda at: np.count_nonzero(later[at] < earlier[at]), len(later)))
    if falls > len(keys) // 32:
        return False
    if falls:
        keys.sort(kind="stable")
    return True


def _halve(job: tuple[Array, int]) -> list[tuple[Array, int]]:
    """Split keys into a lower and an upper part, sized by the threads that each will get."""
    keys, threads = job
    if threads == 1:
        return [job]
    lower = threads // 2
    kth = len(keys) * lower // threads
    partition_in_place(keys, kth)
    return [(keys[:kth], lower), (keys[kth:], threads - lower)]
