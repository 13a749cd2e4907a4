"""Codes for a missing value, such as 999: those that were declared, and those to ask about."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from rocwise.engine.arrays import Array, BoolArray
from rocwise.engine.inputs.names import shortened
from rocwise.errors import InputError
from rocwise.tables.cells.notation import written
from rocwise.tables.grid import Place
from rocwise.tables.spelling import label_key

_USUAL_CODES = (99, 999, 9999, -99, -999, -9999)
_RANGES_AWAY = 5


def spells_code(text: pl.Series, codes: Sequence[str]) -> pl.Series:
    """Which cells are one of the codes, whatever their letter case and surrounding spaces."""
    spellings = pl.Series([code.lower() for code in codes], dtype=pl.String).implode()
    return text.str.strip_chars().str.to_lowercase().is_in(spellings).fill_null(False)


def without_codes(values: pl.Series, codes: Sequence[str]) -> pl.Series:
    """Null wherever a number equals a code, however either is written."""
    for code in filter(None, map(written, codes)):
        if not code.bound and values.dtype != pl.Boolean:
            number = float(code.plain(code.marks[0]))
            values = values.set((values == number).fill_null(False), None)
    return values


def missing_labels(keys: Sequence[str], codes: Sequence[str]) -> set[str]:
    """The label keys that the codes stand for. A 0 that marks a missing score is still a class."""
    found = {label_key(code) for code in codes} - {"0"}
    return found if len(set(keys) - found) > 1 else set()


def ask_about_codes(scores: Array, keep: BoolArray | slice, place: Place) -> None:
    """Stop at a usual code that stands apart from the other scores, which are the rows kept."""
    ends = {scores.min(), scores.max()} if len(scores) else set()
    if ends.isdisjoint((*_USUAL_CODES, np.inf, -np.inf)):
        return
    is_code = np.isin(scores, _USUAL_CODES)
    others = scores[~is_code & np.isfinite(scores)]
    if not len(others):
        return
    low, high = float(others.min()), float(others.max())
    for code in np.unique(scores[is_code]).astype(int).tolist():
        if max(low - code, code - high) > _RANGES_AWAY * (high - low) or code < 0 <= low:
            rows = np.flatnonzero(scores == code)
            rows = rows if isinstance(keep, slice) else np.flatnonzero(keep)[rows]
            numbers: list[Any] = [place.row(row) for row in rows[:5].tolist()]
            raise InputError(
                "Column {column} holds {code} in {n:row|rows} {rows}, while its other values run "
                "from {low:g} to {high:g}. If {code} stands for a missing value, give "
                "{@missing:{code}}; if it is a real score, give {@missing:none}.",
                column=place, code=code, n=len(rows), rows=shortened(numbers, len(rows)),
                low=low, high=high,
            )  # fmt: skip
