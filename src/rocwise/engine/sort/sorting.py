"""Sort integer keys by value, in place, on several threads."""

import numpy as np

from rocwise.engine.arrays import Array
from rocwise.engine.sort.blockwise import count_neighbours
from rocwise.engine.sort.kernels import partition_in_place, sort_in_place
from rocwise.engine.threads import map_threads, threads_for

_PROBES = 12
# Below this length, looking for order costs more than it can save.
_WORTH_PROBING = 4096


def sort_keys(keys: Array, nearly_sorted: bool = False) -> None:
    """Sort a contiguous int32 or int64 array. `nearly_sorted` is a hint, which is checked."""
    if nearly_sorted and (falls := count_neighbours(keys, np.greater)) <= len(keys) // 32:
        if falls:
            keys.sort(kind="stable")  # A merge sort, which passes once over ordered stretches.
        return
    threads = threads_for(len(keys))
    if threads == 1:
        sort_in_place(keys)
        return
    parts = [(keys, threads)]
    while len(parts) < threads:
        parts = [half for halves in map_threads(_halve, parts, len(keys)) for half in halves]
    map_threads(sort_in_place, [part for part, _ in parts], len(keys))


def trend(values: Array) -> int | None:
    """1, -1 or 0 if a few evenly spaced values of a long array rise, fall or stay; else None."""
    if len(values) < _WORTH_PROBING:
        return None
    probes = values[:: len(values) // _PROBES].tolist()
    slope = int(probes[0] < probes[-1]) - int(probes[0] > probes[-1])
    return slope if probes == sorted(probes, reverse=slope < 0) else None


def is_strict(values: Array, slope: int) -> bool:
    """Whether every step follows the `trend`: all rise, all fall or all stay."""
    relation = (np.equal, np.less, np.greater)[slope]
    return count_neighbours(values, relation) == len(values) - 1


def _halve(job: tuple[Array, int]) -> list[tuple[Array, int]]:
    """Split keys into a lower and an upper part, sized by the threads that each will get."""
    keys, threads = job
    if threads == 1:
        return [job]
    lower = threads // 2
    kth = len(keys) * lower // threads
    partition_in_place(keys, kth)
    return [(keys[:kth], lower), (keys[kth:], threads - lower)]
