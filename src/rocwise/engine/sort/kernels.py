"""Choose between NumPy's own sort kernels.

On AMD Zen 4, NumPy picks its AVX-512 sort, which leans on an instruction that is microcoded
there and runs about five times slower than NumPy's AVX2 sort (numpy/x86-simd-sort, issue 6).
NumPy lets only an environment variable, read when it is imported, change that choice. So on
that family of processors alone we call the AVX2 kernel by its exported name. A mangled C++ name
spells out the signature, so a kernel that NumPy renames or changes is not found, and the
ordinary methods take over.
"""

import ctypes
import functools
import re
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from rocwise.engine.arrays import Array

# Up to this length the AVX-512 sort is a network that never uses the slow instruction.
_SHORT = 256
_KEY_TYPES = (np.dtype(np.int64), np.dtype(np.int32))


def sort_in_place(keys: Array) -> None:
    """Sort keys on this thread."""
    kernel = _kernel_for("QSort", keys) if len(keys) > _SHORT else None
    if kernel is None:
        keys.sort()
    else:
        kernel(keys.ctypes.data, len(keys))


def partition_in_place(keys: Array, kth: int) -> None:
    """Move the `kth` smallest keys to the front, in any order."""
    kernel = _kernel_for("QSelect", keys) if 0 <= kth < len(keys) else None
    if kernel is None:
        keys.partition(kth)
    else:
        kernel(keys.ctypes.data, len(keys), kth)


def _kernel_for(name: str, keys: Array) -> Callable[..., None] | None:
    """A kernel gets a bare pointer, so it is only for memory that is just what it expects."""
    if not _avx512_sort_is_slow():
        return None
    # `carray` is contiguous, aligned and writeable.
    fits = keys.dtype in _KEY_TYPES and keys.ndim == 1 and keys.flags.carray
    return _avx2_kernel(name, keys.itemsize) if fits else None


@functools.cache
def _avx2_kernel(name: str, itemsize: int) -> Callable[..., None] | None:
    library = ctypes.CDLL(sys.modules["numpy._core._multiarray_umath"].__file__)
    element = "l" if itemsize == np.dtype(np.int64).itemsize else "i"
    sizes = 1 if name == "QSort" else 2
    # NumPy 2.4 renamed the AVX2 target, and later versions added a `descending` flag.
    for function in (f"{name}_X86_V3", f"{name}_AVX2"):
        for flags in (0, 1):
            arguments = "l" * sizes + "b" * flags
            symbol = f"_ZN2np10qsort_simd{len(function)}{function}I{element}EEvPT_{arguments}"
            if (kernel := getattr(library, symbol, None)) is not None:
                kernel.restype = None
                kernel.argtypes = (
                    [ctypes.c_void_p] + [ctypes.c_long] * sizes + [ctypes.c_bool] * flags
                )
                return (lambda *given: kernel(*given, False)) if flags else kernel
    return None


@functools.cache
def _avx512_sort_is_slow() -> bool:
    """Whether this is Linux on AMD's family 25 (Zen 3 and Zen 4) with AVX-512."""
    try:
        with Path("/proc/cpuinfo").open() as file:
            first_processor = file.read(4096)
    except OSError:
        return False
    return bool(re.search(r"(?s)AuthenticAMD\s+cpu family\s*: 25\n.*avx512f", first_processor))
