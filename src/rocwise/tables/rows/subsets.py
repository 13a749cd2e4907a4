"""Some of a table's rows."""

from collections.abc import Iterable
from dataclasses import fields, replace
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from rocwise.engine.arrays import BoolArray, without_gaps
from rocwise.errors import InputError
from rocwise.message import Argument
from rocwise.tables.results import Key, Table
from rocwise.tables.spelling import code_of, label_key, listed, nearest, quoted

AnyTable = TypeVar("AnyTable", bound=Table)


def subset(table: AnyTable, rows: BoolArray) -> AnyTable:
    """The rows where a mask is true, in every column. It may have only one class.

    `rows.used` counts them; the rest of the account is still the whole table's.

    >>> from rocwise.tables import read
    >>> table = read({"ill": [1, 0, 1], "crp": [8, 2, 5]}, truth="ill", scores=["crp"])
    >>> subset(table, table.scores["crp"] < 8).is_positive.tolist()
    [False, True]
    """
    columns = {each.name: _taken(getattr(table, each.name), rows) for each in fields(table)}
    values = {**columns["covariates"], **columns["scores"]}
    columns["censored"] = {
        name: tuple(
            replace(each, count=count)
            for each in censored
            if (count := int(np.count_nonzero(values[name] == each.value)))
        )
        for name, censored in table.censored.items()
    }
    columns["rows"] = replace(table.rows, used=int(np.count_nonzero(rows)))
    return replace(table, **columns)


def _taken(column: Any, rows: BoolArray) -> Any:
    if isinstance(column, dict):
        return {name: _taken(each, rows) for name, each in column.items()}
    if isinstance(column, Key):
        return occurring(replace(column, codes=column.codes[rows]))
    return column[rows] if isinstance(column, np.ndarray) else column


def occurring(key: Key) -> Key:
    """Without the names that no row holds."""
    codes, occurs = without_gaps(key.codes, len(key.names))
    return replace(key, codes=codes, names=tuple(compress(key.names, occurs)))


def rows_labelled(key: Key, labels: Iterable[object], *, column: str, option: str) -> BoolArray:
    """Which rows hold one of the labels that `option` names. Each must occur in the `column`.

    >>> status = Key(codes=np.array([0, 2, 1]), names=("0", "1", "2"))
    >>> rows_labelled(status, [1, "2.0"], column="status", option="positive").tolist()
    [False, True, True]
    """
    keys = [label_key(name) for name in key.names]
    is_named = np.zeros(len(keys), dtype=bool)
    for label in labels:
        if (code := code_of(label, key.names)) is None:
            raise InputError(
                "Column {column} does not hold {option} {label}.{offer} It holds {held}.{advice}",
                column=quoted(column), option=Argument(option), label=quoted(label),
                offer=nearest(label_key(label), dict(zip(keys, key.names, strict=True))),
                held=listed([*map(quoted, key.names)]), advice="",
            )  # fmt: skip
        is_named[code] = True
    return is_named[key.codes]
