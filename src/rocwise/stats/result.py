"""What every result can do: turn into plain values, and format as its number."""

import dataclasses
import math
import numbers
from collections.abc import Mapping
from typing import Any, ClassVar, SupportsFloat

import numpy as np

from rocwise.message import Note

# A result's `method`. It is text, left untyped so that it passes back where only codes are valid.
MethodName = Any
# Fields that grow with the rows, which a summary leaves out.
_BULKY = ("tally", "curves")


class Result:
    """The base of the dataclasses that users receive."""

    __slots__ = ()
    __dataclass_fields__: ClassVar[dict[str, Any]]
    # The properties that `to_dict` gives after the public fields, separated by spaces.
    _DERIVED: ClassVar[str] = ""

    def to_dict(self) -> dict[str, Any]:
        """The result as plain Python values, which `json.dumps` turns into strict JSON.

        As in the command's JSON, an undefined value is None, an infinite one "inf" or "-inf", and
        a reason its code. A table becomes a list for each column.

        >>> import rocwise as rw
        >>> found = rw.roc([1, 0, 0], [3, 2, 1]).auc_ci().to_dict()
        >>> found["value"], found["low"], found["reason"]
        (1.0, None, 'one_row')
        """
        fields = (field.name for field in dataclasses.fields(self))
        names = [name for name in fields if name not in _BULKY and not name.startswith("_")]
        return {name: strict(getattr(self, name)) for name in names + self._DERIVED.split()}

    def __format__(self, spec: str) -> str:
        return format(float(self) if spec and isinstance(self, SupportsFloat) else str(self), spec)


def strict(value: Any, kept: tuple[type, ...] = ()) -> Any:
    """Any part of a result, as `to_dict` gives it. A label such as a date becomes text.

    Values of the `kept` types pass as they are.
    """
    if isinstance(value, np.ndarray | np.generic):
        value = value.astype(str).tolist() if value.dtype.kind in "mM" else value.tolist()
    if value is None or isinstance(value, int) or type(value) is str or type(value) in kept:
        return value
    if isinstance(value, (float, numbers.Number)):
        number = float(value)  # type: ignore[arg-type]
        return number if math.isfinite(number) else None if math.isnan(number) else str(number)
    if isinstance(value, Note):
        return {"code": value.code, "text": value.text}
    if hasattr(value, "to_dict"):
        return strict(value.to_dict())
    if isinstance(value, Mapping):
        return {str(key): strict(each, kept) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [strict(each, kept) for each in value]
    return str(getattr(value, "code", value))
