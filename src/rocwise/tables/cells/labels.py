"""A column of cells as categories."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from rocwise.engine.arrays import BoolArray, IntArray
from rocwise.engine.inputs.numbering import number
from rocwise.errors import InputError
from rocwise.message import Listed
from rocwise.tables.cells.missing import missing_labels
from rocwise.tables.grid import Place
from rocwise.tables.results import TYPED_FORMATS, Key
from rocwise.tables.rows.subsets import occurring
from rocwise.tables.spelling import MISSING, label_key, quoted

_SAMPLE = 256
_FEW = 4
# Whole labels turn into floats wherever pandas meets a missing one.
_ZERO_FRACTION = re.compile(r"^(-?\d{1,15})\.0+$")


@dataclass(frozen=True, slots=True)
class Labels:
    """Row `i` holds `names[codes[i]]`, or nothing if its code is -1."""

    place: Place
    codes: NDArray[np.signedinteger[Any]]
    names: list[str]
    counts: IntArray

    def absent(self) -> BoolArray | None:
        """Which rows have no label; None if all have one."""
        return self.codes < 0 if self.counts.sum() < len(self.codes) else None

    def commonest(self) -> list[int]:
        return [int(code) for code in np.argsort(-self.counts, kind="stable")]

    def present(self) -> list[int]:
        """The codes that some row holds."""
        return [int(code) for code in np.flatnonzero(self.counts)]

    def only(self, rows: BoolArray | None) -> "Labels":
        """The same names, with nothing in the other rows."""
        if rows is None:
            return self
        codes = np.where(rows, self.codes, self.codes.dtype.type(-1))
        counts = np.bincount(codes[codes >= 0], minlength=len(self.names))
        return replace(self, codes=codes, counts=counts)

    def with_blank(self, rows: BoolArray) -> "Labels":
        """The same, with a last label "" for those of the `rows` that have none."""
        is_blank = (self.codes < 0) & rows
        if not is_blank.any():
            return self
        codes = np.where(is_blank, np.intp(len(self.names)), self.codes)
        return Labels(self.place, codes, [*self.names, ""], np.append(self.counts, is_blank.sum()))

    def key(self, keep: BoolArray | slice) -> Key:
        """The categories of the rows kept."""
        codes = self.codes[keep].astype(np.intp, copy=False)
        if len(codes) == self.counts.sum() and self.counts.all():
            return Key(codes=codes, names=tuple(self.names))
        return occurring(Key(codes=codes, names=tuple(self.names)))

    def groups(self, keep: BoolArray | slice) -> Key:
        """The same, with a count of each label's other rows."""
        others = self.codes[:0] if isinstance(keep, slice) else self.codes[~keep]
        counts = np.bincount(others[others >= 0], minlength=len(self.names)).tolist()
        return replace(self.key(keep), omitted=dict(zip(self.names, counts, strict=True)))


def labels_of(
    column: pl.Series, place: Place, most: float = math.inf, *, of_groups: bool = False
) -> Labels:
    """Merge the spellings of each label, and name it by its commonest one.

    In a format that has nulls of its own, a group called NA is a group, such as North America.
    """
    codes, values, counts = _encoded(_scalars(column, place), place, most)
    spellings = [
        _ZERO_FRACTION.sub(r"\1", str(value).strip()) for value in _as_text(values).to_list()
    ]
    keys = [label_key(each) for each in spellings]
    absent = {*MISSING} - ({"na"} if of_groups and place.origin.format in TYPED_FORMATS else set())
    if place.origin.missing_codes:
        absent |= missing_labels([k for k in keys if k not in absent], place.origin.missing_codes)
    names: dict[str, str] = {}
    for index in np.argsort(-counts, kind="stable").tolist():
        if keys[index] not in absent:
            names.setdefault(keys[index], spellings[index])
    code_of = {key: code for code, key in enumerate(sorted(names, key=_natural))}
    merged = np.array([code_of.get(key, -1) for key in keys], dtype=codes.dtype)
    totals = np.bincount(merged + 1, counts, len(names) + 1)[1:].astype(np.int64)
    if not np.array_equal(merged, np.arange(len(merged))):
        codes = np.append(merged, merged.dtype.type(-1)).take(codes)
    return Labels(place, codes, [names[key] for key in code_of], totals)


def identifiers_of(column: pl.Series, place: Place) -> Labels:
    """Like `labels_of`, but letter case counts, and millions of values never reach Python."""
    codes, values, counts = _encoded(as_identifiers(column, place), place, math.inf)
    return Labels(place, codes, _as_text(values).to_list(), counts)


def numbered(column: pl.Series, place: Place) -> NDArray[np.signedinteger[Any]]:
    """The codes of `identifiers_of`, without its names, which would take more memory than they."""
    codes, values, _ = _encoded(as_identifiers(column, place), place, math.inf)
    return codes.astype(np.int32 if len(values) < 2**30 else np.intp, copy=False)


def as_identifiers(column: pl.Series, place: Place) -> pl.Series:
    """The column without surrounding spaces, and null where it is missing."""
    column = _scalars(column, place)
    if column.dtype == pl.String:
        column = column.str.strip_chars()
        column = column.set(column.str.to_lowercase().is_in(MISSING), None)
        # As numbers they come in the order that Parquet gives, so resampling draws the same.
        numbers = column.cast(pl.Int64, strict=False)
        if numbers.null_count() == column.null_count() and numbers.cast(pl.String).equals(column):
            column = numbers
    return column


def _scalars(column: pl.Series, place: Place) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        raise InputError(
            "Column {column} holds {kind} values, which cannot be labels. Name a column with one "
            "word or number in each row.",
            column=place,
            kind=column.dtype.base_type(),
        )
    return column.fill_nan(None) if column.dtype.is_float() else column


def _encoded(
    column: pl.Series, place: Place, most: float
) -> tuple[NDArray[np.signedinteger[Any]], pl.Series, IntArray]:
    """Each row's index into the sorted distinct values (-1 for null), those, and their counts."""
    # Comparing with each of a few values is several times as fast as hashing every cell.
    values = column.gather_every(len(column) // _SAMPLE + 1).drop_nulls().unique().sort()
    if len(values) <= _FEW:
        masks = [column.eq_missing(values.slice(code, 1)) for code in range(len(values))]
        counts = np.array([mask.sum() for mask in masks], dtype=np.int64)
        if counts.sum() + column.null_count() == len(column):
            codes = np.full(len(column), -1, dtype=np.int8)
            for code, mask in enumerate(masks):
                codes += mask.to_numpy().view(np.int8) * np.int8(code + 1)
            return codes, values, counts
    if len(column) > most:
        _check_count(column.head(2 * int(most)).unique().drop_nulls(), place, most)
    if column.dtype in (pl.Int32, pl.Int64) and not column.has_nulls():
        wide, numbers = number(column.to_numpy())  # Serial numbers need no hashing.
        _check_count(values := pl.Series(numbers), place, most)
        return wide, values, np.bincount(wide)
    values = column.unique().drop_nulls()
    _check_count(values, place, most)
    values = values.sort()
    indexes = pl.int_range(len(values), eager=True)
    wide = column.replace_strict(values, indexes, default=-1).fill_null(-1).to_numpy()
    return wide, values, np.bincount(wide + 1, minlength=len(values) + 1)[1:]


def _check_count(values: pl.Series, place: Place, most: float) -> None:
    if len(values) > most:
        raise InputError(
            "Column {column} holds more than {most:,} different values, such as {some}, which is "
            "the limit for classes. Give {@truth:=} the column that holds each row's true class.",
            column=place, most=most, some=Listed([*map(quoted, values.sort().head(3))]),
        )  # fmt: skip


def _as_text(values: pl.Series) -> pl.Series:
    text = values.cast(pl.String)
    return text.str.strip_suffix(".0") if values.dtype.is_float() else text


def _natural(key: str) -> tuple[float, str]:
    try:
        value = float(key)
    except ValueError:
        return math.inf, key
    return (math.inf if math.isnan(value) else value), key
