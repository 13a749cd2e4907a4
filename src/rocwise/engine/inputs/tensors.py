"""Bring PyTorch, JAX and CuPy arrays to the host."""

import sys
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array
from rocwise.errors import InputError


def to_host(tensor: Any) -> Array:
    """A tensor's values, shared if they are on the host. Floats that NumPy lacks are widened."""
    library = library_of(tensor)
    require_values(tensor, library)
    if library == "torch":
        tensor = tensor.detach().cpu()
        is_narrow = tensor.is_floating_point() and tensor.itemsize < 4
        if is_narrow and str(tensor.dtype) != "torch.float16":
            tensor = tensor.float()
        tensor = tensor.numpy(force=True)
    elif library == "cupy":
        tensor = tensor.get()
    values = np.asarray(tensor) if hasattr(tensor, "__array__") else np.from_dlpack(tensor)
    return values.astype(np.float32) if values.dtype.type.__module__ == "ml_dtypes" else values


def require_values(array: Any, library: str | None) -> None:
    if library == "jax" and isinstance(array, sys.modules["jax"].core.Tracer):
        raise InputError(
            "A JAX tracer holds no values to rank. Call rocwise outside jax.jit, jax.grad and "
            "jax.vmap, on the arrays that they return."
        )


def library_of(array: Any) -> str | None:
    """Which library an array comes from, looking through subclasses."""
    for kind in type(array).__mro__:
        name = kind.__module__.partition(".")[0]
        if name in ("torch", "cupy", "jax", "jaxlib"):
            return name.removesuffix("lib")
    return None
