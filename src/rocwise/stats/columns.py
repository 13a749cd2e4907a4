"""The small table type of every tabular result."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn

import numpy as np

from rocwise.engine.arrays import Array, read_only

_SHOWN = 20
# One rate, by the names that medicine, detection and retrieval give it.
_SENSITIVITY = ("sensitivity", "tpr", "recall")


def rate_named(name: str) -> str:
    """The name that rules and statistics use for a rate, whichever of its names was typed.

    >>> rate_named("recall"), rate_named("fpr")
    ('sensitivity', 'fpr')
    """
    return "sensitivity" if name in _SENSITIVITY else name


class Columns:
    """A read-only table: each column is an attribute that holds an array.

    A column of sensitivities answers to `sensitivity`, `tpr` and `recall`.

    Args:
        columns: Arrays by name. One given as a function is computed when it is first read.

    >>> table = Columns({"group": np.array(["a", "b"]), "auc": np.array([0.75, 0.5])})
    >>> table.auc
    array([0.75, 0.5 ])
    >>> table
    group   auc
        a  0.75
        b   0.5
    """

    __slots__ = ("_columns",)

    def __init__(self, columns: Mapping[str, Array | Callable[[], Array]]) -> None:
        self._columns = dict(columns)

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names, in order."""
        return tuple(self._columns)

    def _own(self, name: str) -> str:
        """A column of sensitivities answers to each of that rate's names."""
        alike = (own for own in self._columns if rate_named(own) == rate_named(name))
        return name if name in self._columns else next(alike, name)

    def __getitem__(self, name: str) -> Array:
        name = self._own(name)
        column = self._columns[name]
        if callable(column):
            column = self._columns[name] = column()
        return read_only(column.view())

    def __getattr__(self, name: str) -> Array:
        if name.startswith("_"):
            raise AttributeError(name)
        if self._own(name) not in self._columns:
            raise AttributeError(f"No column {name!r}. The columns are {', '.join(self.names)}.")
        return self[name]

    def __len__(self) -> int:
        return len(self[self.names[0]])

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._columns]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.to_dict(),)

    def to_dict(self) -> dict[str, Array]:
        """The columns by name, as arrays.

        >>> table = Columns({"auc": np.array([0.75, 0.5])})
        >>> table.to_dict()
        {'auc': array([0.75, 0.5 ])}
        """
        return {name: self[name] for name in self._columns}

    def read_once(self, name: str) -> Array:
        """A column that is not kept if it had to be computed, for one pass over many tables.

        Args:
            name: The column's name.

        >>> Columns({"step": lambda: np.arange(3)}).read_once("step")
        array([0, 1, 2])
        """
        column = self._columns[name]
        return column() if callable(column) else column

    def to_pandas(self) -> Any:
        """The table as a pandas data frame.

        >>> table = Columns({"auc": np.array([0.75, 0.5])})
        >>> table.to_pandas().shape
        (2, 1)
        """
        import pandas

        return pandas.DataFrame(self._exportable())

    def to_polars(self) -> Any:
        """The table as a Polars data frame. NaN, which Polars ranks above every number, is null.

        >>> table = Columns({"auc": np.array([0.75, 0.5])})
        >>> table.to_polars().shape
        (2, 1)
        """
        import polars

        return polars.DataFrame(
            [
                polars.Series(name, [None if v != v else v for v in column], polars.Object)
                if _is_too_wide(column)
                else polars.Series(name, _in_known_unit(column), strict=False, nan_to_null=True)
                for name, column in self._exportable().items()
            ]
        )

    def __arrow_c_stream__(self, requested_schema: object = None) -> Any:
        """Arrow's protocol, through which `polars.DataFrame` and `pyarrow.table` take the table."""
        if any(map(_is_too_wide, self._exportable().values())):
            raise TypeError("Arrow has no type for numbers this wide. Use .to_polars().")
        return self.to_polars().__arrow_c_stream__(requested_schema)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NoReturn:
        """pandas asks for this, and would otherwise make one column of the columns' names."""
        raise TypeError(
            "This table is not one array. Convert it with .to_pandas(), .to_polars() or .to_dict()."
        )

    def _exportable(self) -> dict[str, Any]:
        """Objects as a list, from which a frame infers a type; reasons as ordinary text."""
        return {
            name: [str(v) if isinstance(v, str) else None if v != v else v for v in column]
            if column.dtype == object
            else column
            for name, column in self.to_dict().items()
        }

    def _cells(self) -> list[list[str]]:
        """The header, then the rows as text, with the middle of a long table left out."""
        count = len(self)
        shown = range(count) if count <= _SHOWN else [*range(_SHOWN // 2), *range(-_SHOWN // 2, 0)]
        rows = [[_cell(name, self[name][row]) for name in self] for row in shown]
        if count > _SHOWN:
            rows.insert(_SHOWN // 2, ["..."] * len(self.names))
        return [list(self), *rows]

    def __repr__(self) -> str:
        rows = self._cells()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)).rstrip() for row in rows]
        return "\n".join(lines + [f"({len(self):,} rows)"] * (len(self) > _SHOWN))

    def _repr_html_(self) -> str:
        import html

        rows = (
            "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row)
            for number, row in enumerate(self._cells())
            for tag in ["td" if number else "th"]
        )
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _in_known_unit(column: Any) -> Any:
    """Polars takes times in days, or in milliseconds and finer."""
    if isinstance(column, np.ndarray) and column.dtype.kind in "mM" and column.dtype != "M8[D]":
        return column.astype(np.promote_types(column.dtype, f"{column.dtype.kind}8[ms]"))
    return column


def _is_too_wide(column: Any) -> bool:
    """Whether it holds numbers that Polars has no type for, and would refuse or turn into nulls."""
    if isinstance(column, np.ndarray):
        return column.dtype.type is np.longdouble
    return any(
        isinstance(v, np.longdouble) or (isinstance(v, int) and v.bit_length() > 127)
        for v in column
    )


def _cell(name: str, value: Any) -> str:
    # A threshold keeps all its digits, so that typing it back gives the same counts.
    if isinstance(value, np.floating) and name not in ("threshold", "group"):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    return "" if value is None else str(value)
