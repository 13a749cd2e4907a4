"""JSON that any parser reads: no NaN, no Infinity, no control code."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rocwise import __version__
from rocwise.engine.arrays import Array
from rocwise.stats.columns import Columns
from rocwise.stats.result import strict

# Fields may be added within a version. It rises when one is removed or changes its meaning.
VERSION = 1

_BLOCK = 4096
_FLAT_LIST = re.compile(r"\[\n[^][{}]*\n *\]")
# What JSON lets through, though a terminal would act on it or UTF-8 could not hold it.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Rows:
    """A table that stands for a list of objects, which are never all built just to be written."""

    table: Columns
    names: tuple[str, ...]

    def blocks(self) -> Iterator[list[Array]]:
        """The columns, a few thousand rows at a time."""
        columns = [self.table.read_once(name) for name in self.names]
        for start in range(0, len(self.table), _BLOCK):
            yield [column[start : start + _BLOCK] for column in columns]


def versioned(record: Mapping[str, Any]) -> dict[str, Any]:
    """A whole object as strict values and `Rows`, led by the versions of its format and rocwise."""
    return {"version": VERSION, "rocwise": __version__, **strict(record, kept=(Rows,))}


def expanded(value: Any) -> Any:
    """What `versioned` gave, in plain Python values throughout."""
    if isinstance(value, Rows):
        rows = (row for block in value.blocks() for row in zip(*strict(block), strict=True))
        return [dict(zip(value.names, row, strict=True)) for row in rows]
    if isinstance(value, dict):
        return {key: expanded(each) for key, each in value.items()}
    return list(map(expanded, value)) if _holds_objects(value) else value


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def dumps(record: Mapping[str, Any], *, ascii_only: bool = False) -> str:
    """Indented text, with each list of plain values on one line.

    >>> print(dumps({"rows": [3, 7]}))
    {
      "rows": [3, 7]
    }
    """
    return "".join(_pieces(record, "\n", ascii_only))


def encoded(record: Mapping[str, Any], *, ascii_only: bool = False) -> Iterator[bytes]:
    """The same text and a line break as UTF-8, in pieces that are small however long it is."""
    yield from map(str.encode, _pieces(record, "\n", ascii_only))
    yield b"\n"


def _pieces(value: Any, line: str, ascii_only: bool) -> Iterator[str]:
    """`line` is the line break and the indent of the value's closing bracket."""
    inner = line + "  "
    if isinstance(value, Rows):
        yield from _row_pieces(value, line, ascii_only)
    elif isinstance(value, Mapping) and value:
        for at, (key, each) in enumerate(value.items()):
            yield f"{',' if at else '{'}{inner}{_text(key, ascii_only)}: "
            yield from _pieces(each, inner, ascii_only)
        yield line + "}"
    elif _holds_objects(value):
        for at, each in enumerate(value):
            yield f"{',' if at else '['}{inner}"
            yield from _pieces(each, inner, ascii_only)
        yield line + "]"
    else:
        yield _text(value, ascii_only).replace("\n", line)


def _row_pieces(rows: Rows, line: str, ascii_only: bool) -> Iterator[str]:
    members = (f"{line}    {_text(name, ascii_only).replace('%', '%%')}: %s" for name in rows.names)
    template = f"{line}  {{{','.join(members)}{line}  }}"
    for at, block in enumerate(rows.blocks()):
        cells = zip(*(_cells(column, ascii_only) for column in block), strict=True)
        yield ("," if at else "[") + ",".join(map(template.__mod__, cells))
    yield line + "]" if len(rows.table) else "[]"


def _cells(column: Array, ascii_only: bool) -> list[Any]:
    """Values whose `str` is their JSON, as a finite number's already is."""
    if column.dtype.kind not in "iu" and column.dtype != np.float64:
        return [_text(each, ascii_only) for each in strict(column)]
    cells: list[Any] = column.tolist()
    for at in np.flatnonzero(~np.isfinite(column)).tolist():
        cells[at] = json.dumps(strict(cells[at]))
    return cells


def _text(value: Any, ascii_only: bool) -> str:
    indent = 2 if isinstance(value, list) else None
    text = json.dumps(value, indent=indent, allow_nan=False, ensure_ascii=ascii_only)
    # No string holds a raw line break, so this touches only the layout.
    text = _FLAT_LIST.sub(lambda m: re.sub(r"\n *", "", m[0].replace(",\n", ", \n")), text)
    return _UNSAFE.sub(lambda m: f"\\u{ord(m[0]):04x}", text)
