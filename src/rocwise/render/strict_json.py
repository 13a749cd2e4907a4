"""JSON that any parser reads: no NaN, no Infinity, no control code."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from rocwise import __version__

# Fields may be added within a version. It rises when one is removed or changes its meaning.
VERSION = 1

_FLAT_LIST = re.compile(r"\[\n[^][{}]*\n *\]")
# What JSON lets through, though a terminal would act on it or UTF-8 could not hold it.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def versioned(record: Mapping[str, Any]) -> dict[str, Any]:
    """A whole object as plain, strict values, led by the versions of its format and of rocwise."""
    return {"version": VERSION, "rocwise": __version__, **_strict(record)}


def _strict(value: Any) -> Any:
    """NaN becomes None, and an infinity "inf" or "-inf"."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(each) for each in value]
    if isinstance(value, str):
        return str(value)
    if value is None or isinstance(value, int):
        return value
    number = float(value)
    return number if math.isfinite(number) else None if math.isnan(number) else str(number)


def dumps(record: Mapping[str, Any], *, ascii_only: bool = False) -> str:
    """Indented text, with each list of plain values on one line.

    >>> print(dumps({"rows": [3, 7]}))
    {
      "rows": [3, 7]
    }
    """
    text = json.dumps(record, indent=2, allow_nan=False, ensure_ascii=ascii_only)
    # No string holds a raw line break, so this touches only the layout.
    text = _FLAT_LIST.sub(lambda m: re.sub(r"\n *", "", m[0].replace(",\n", ", \n")), text)
    return _UNSAFE.sub(lambda m: f"\\u{ord(m[0]):04x}", text)
