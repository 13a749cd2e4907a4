"""NumPy's AVX2 sort, called by its symbol on every machine that can run it."""

import sys

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__

from rocwise.engine.sort import kernels

HAS_AVX2 = sys.platform == "linux" and any(
    name in __cpu_dispatch__ and __cpu_features__[name] for name in ("AVX2", "X86_V3")
)


@pytest.fixture(params=["avx2", "numpy"])
def called(request, monkeypatch):
    """The kernels that were called by pointer; None where none may be."""
    is_avx2, names, find = request.param == "avx2", [], kernels._avx2_kernel
    if is_avx2 and not HAS_AVX2:
        pytest.skip("needs Linux, AVX2, and a NumPy that chooses its kernels at run time")

    def recording(name, itemsize):
        assert find(name, itemsize) is not None
        names.append(name)
        return find(name, itemsize)

    monkeypatch.setattr(kernels, "_avx512_sort_is_slow", lambda: is_avx2)
    monkeypatch.setattr(kernels, "_avx2_kernel", recording)
    return names if is_avx2 else None


@pytest.mark.parametrize("key_type", [np.int32, np.int64])
def test_keys_are_partitioned_and_sorted(key_type, called):
    limits = np.iinfo(key_type)
    keys = np.random.default_rng(0).integers(limits.min, limits.max, 5000, key_type)
    expected = sorted(keys.tolist())
    kernels.partition_in_place(keys, 1234)
    assert sorted(keys[:1234].tolist()) == expected[:1234]
    kernels.sort_in_place(keys)
    assert keys.tolist() == expected
    assert called in (None, ["QSelect", "QSort"])


@pytest.mark.parametrize(
    "shaped",
    [
        lambda keys: keys[::2],
        lambda keys: keys[::-1],
        lambda keys: keys.astype(np.int16),
        lambda keys: keys.astype(np.uint64),
        lambda keys: keys.astype(np.float64),
        lambda keys: keys.astype(keys.dtype.newbyteorder()),
        lambda keys: np.frombuffer(bytearray(b"\0" + keys.tobytes()), np.int64, offset=1),
    ],
)
def test_other_memory_never_reaches_a_kernel(shaped, called):
    keys = shaped(np.random.default_rng(0).integers(-9999, 9999, 2000))
    expected = sorted(keys.tolist())
    kernels.partition_in_place(keys, 100)
    assert sorted(keys[:100].tolist()) == expected[:100]
    kernels.sort_in_place(keys)
    assert keys.tolist() == expected
    assert not called


def test_what_numpy_refuses_is_refused(called):
    keys = np.arange(2000)
    with pytest.raises(ValueError, match="out of bounds"):
        kernels.partition_in_place(keys, 2000)
    keys.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        kernels.sort_in_place(keys)
