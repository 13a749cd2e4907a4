"""A column of values with a mask of its missing entries, from an array or Python objects."""

import contextlib
import decimal
import numbers
import sys
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray
from rocwise.engine.inputs.names import argument
from rocwise.errors import InputError
from rocwise.message import Message

_EXACT_IN_FLOAT = 2.0**53
_LONG_LIST = 1000


class Column(NamedTuple):
    """A column as the caller gave it, never to be written to.

    Attributes:
        values: One entry a row; anything at all where the row is missing.
        missing: The nulls and masked entries, if there are any. NaN is found later.
        categories: If present, `values` are positions in it.
        ordered: Whether the caller declared the categories' order.
        counts: For a summary of many batches, the rows that each entry stands for.
    """

    values: Array
    missing: BoolArray | None = None
    categories: Array | None = None
    ordered: bool = False
    counts: Array | None = None

    def decoded(self) -> Array:
        return self.values if self.categories is None else self.categories[self.values]


def has_index(data: Any) -> bool:
    # Polars is slow to say that it lacks an attribute, so we ask the type.
    return hasattr(type(data), "iloc")


def either(first: BoolArray | None, second: BoolArray | None) -> BoolArray | None:
    """The union of two optional masks, or None if it is empty."""
    union = second if first is None else first if second is None else first | second
    return union if union is not None and union.any() else None


def from_array(values: Array, name: str) -> Column:
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise shape_error(values.shape, name)
    if values.dtype.kind in "OT":
        return from_objects(values.tolist(), name)
    if values.dtype.kind == "V" and np.can_cast(values.dtype, np.float32):
        return Column(values.astype(np.float32))  # bfloat16 and its kin
    if values.dtype.kind in "mM":
        return Column(values, either(np.isnat(values), None))
    dtype = values.dtype
    return Column(values if dtype.isnative else values.astype(dtype.newbyteorder("=")))


def shape_error(shape: tuple[int, ...], name: str) -> InputError:
    if len(shape) != 2:
        fault = Message("{name} has shape {shape}. Pass one column, with one value a row.")
    elif "score" not in name:
        fault = Message("{name} has {n} columns. Pass one, with one value a row.")
    elif shape[1] == 2:
        fault = Message(
            "{name} has two columns. Pass one: from predict_proba, that is the positive class's "
            "column, usually [:, 1]."
        )
    else:
        fault = Message(
            "{name} has {n} columns. Pass one, or use roc_auc_multiclass for a score a class."
        )
    return InputError(fault, name=argument(name), shape=shape, n=shape[-1] if shape else 0)


def from_objects(items: list[Any], name: str) -> Column:
    """Give Python objects the narrowest array type that changes none of them."""
    if items and isinstance(items[0], str):
        return _from_hashables(items, name)
    try:
        values = _array_of(items)
    except ValueError:
        raise InputError(
            "{name} holds rows of different lengths. Pass one value a row.", name=argument(name)
        ) from None
    if values.dtype.kind == "f" and values.ndim == 1 and _rounds_integers(values, items):
        return Column(np.array(items, dtype=object), either(np.isnan(values), None))
    if values.ndim != 1 or values.dtype.kind not in "OUS":
        return from_array(values, name)
    missing = np.fromiter(map(is_missing, items), np.bool_, len(items))
    present = [item for item, gone in zip(items, missing.tolist(), strict=True) if not gone]
    if not all(isinstance(item, numbers.Real | decimal.Decimal | np.bool_) for item in present):
        return _from_hashables(items, name)
    if len(present) == len(items):
        return Column(values)
    known = from_objects(present, name).values
    filled = np.zeros(len(items), known.dtype)
    filled[~missing] = known
    return Column(filled, missing)


def _array_of(items: list[Any]) -> Array:
    """`np.array(items)`, several times faster for a long list of small integers."""
    if len(items) > _LONG_LIST and (kind := type(items[0])) in (int, bool):
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            small = np.frombuffer(bytearray(items), np.uint8)
            return small.astype(np.bool_ if kind is bool and small.max() <= 1 else np.int64)
    return np.array(items)


def _rounds_integers(values: Array, items: list[Any]) -> bool:
    limit = np.float64(_EXACT_IN_FLOAT)
    huge = ((values >= limit) | (values <= -limit)).nonzero()[0]
    return any(isinstance(items[row], int | np.integer) for row in huge.tolist())


class _Numbering(dict[Any, int]):
    """Numbers keys as it first meets them."""

    def __missing__(self, key: Any) -> int:
        self[key] = code = len(self)
        return code

    def number(self, items: list[Any]) -> Array:
        try:
            return np.frombuffer(bytearray(map(self.__getitem__, items)), np.uint8)
        except ValueError:  # Bytes are twice as fast, but hold only 256 codes.
            return np.fromiter(map(self.__getitem__, items), np.intp, len(items))


def _from_hashables(items: list[Any], name: str) -> Column:
    numbering = _Numbering()
    try:
        codes = numbering.number(items)
    except TypeError:
        raise InputError(
            "{name} holds lists or other containers. Pass one value a row.", name=argument(name)
        ) from None
    categories = np.fromiter(numbering, object, len(numbering))
    gone = np.fromiter(map(is_missing, categories), np.bool_, len(categories))
    return Column(codes, gone[codes] if gone.any() else None, categories)


def is_missing(item: Any) -> bool:
    """None, NaN, NaT, a masked entry or pandas' NA."""
    if isinstance(item, str):
        return False
    pandas_na = getattr(sys.modules.get("pandas"), "NA", None)
    return item is None or item is pandas_na or item is np.ma.masked or bool(item != item)
