"""Check input by scikit-learn's rules, in one pass.

Callers and warning filters match on scikit-learn's messages, so ours hold their key phrases.
"""

import contextlib
import numbers
import warnings
from datetime import date
from typing import Any, Literal, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, ColumnLike, plain
from rocwise.engine.inputs.column import read_column, refuse_lazy
from rocwise.engine.inputs.labels import find_groups, two_values
from rocwise.engine.inputs.sample import ready_classes
from rocwise.engine.inputs.tensors import to_host
from rocwise.engine.inputs.values import Column
from rocwise.engine.threads import map_blocks
from rocwise.errors import InputError
from rocwise.message import Message

_SPARSE = Message("Sparse data was passed for {name}. Pass {name}.toarray().")
_SCALAR = Message("{name} is {value!r}. Pass an array-like, a value a row.")
_BYTES = Message("Support for labels represented as bytes is not supported. Decode y_true to text.")
_MIXED = Message("y_true mixes text and numbers. Use labels of one type.")
_BAD_OPTION = Message("The {name!r} parameter must be {wanted}. Got {value!r} instead.")


class ParameterError(InputError, TypeError):
    """An option or argument of the wrong kind. Like scikit-learn's, it is a TypeError too."""


class Target(NamedTuple):
    """The true labels.

    Attributes:
        classes: The distinct labels, in increasing order.
        values: Binary: whether each row has the last class. Multiclass: each row's position
            among the classes. Multilabel: a matrix of whether each label applies.
    """

    kind: Literal["binary", "multiclass", "multilabel-indicator"]
    classes: list[Any]
    values: Array

    def rows_of(self, label: Any) -> BoolArray:
        """Which rows have a label; none if it is not among the classes."""
        if label not in self.classes:
            return np.zeros(len(self.values), np.bool_)
        index = self.classes.index(label)
        if self.kind == "binary":
            return self.values if index == len(self.classes) - 1 else ~self.values
        rows: BoolArray = self.values == index
        return rows

    def positive_rows(self, pos_label: Any) -> BoolArray:
        """The same, but of two classes it must be one."""
        if len(self.classes) == 2 and pos_label not in self.classes:
            raise InputError(
                "pos_label={label} is not a valid label. It should be one of {classes}",
                label=pos_label,
                classes=np.array(self.classes),
            )
        return self.rows_of(pos_label)


def read_target(y_true: ColumnLike) -> Target:
    """Binary, multiclass or multilabel truth."""
    if ready := ready_classes(y_true):
        positive, one, zero = ready
        return Target("binary", [zero, one], positive)
    if hasattr(type(y_true), "to_numpy") and len(getattr(y_true, "shape", ())) <= 1:
        return _one_column(read_column(y_true, "y_true"))
    values = as_array(y_true, "y_true")
    if values.ndim == 2 and values.shape[1] > 1:
        return _indicators(values)
    return _one_column(read_column(as_column(values, "y_true"), "y_true"))


def _one_column(column: Column) -> Target:
    values = column.values
    if column.missing is not None:
        raise InputError("Input y_true contains NaN or a missing label. Leave those rows out.")
    if len(values) == 0:
        raise InputError("Found array with 0 sample(s): y_true is empty. Pass at least one row.")
    first, other, like_first = two_values(values)
    if like_first is None or first != first:
        _check_discrete(values, "")
        groups = find_groups(column._replace(ordered=False))
        return Target("multiclass", _checked_classes(groups.names.tolist()), groups.codes)
    found = [first] if other is None else [first, other]
    labels = [plain(v if column.categories is None else column.categories[v]) for v in found]
    classes = _checked_classes(labels)
    if classes[-1] != labels[0]:
        np.logical_not(like_first, out=like_first)
    return Target("binary", classes, like_first)


def _checked_classes(labels: list[Any]) -> list[Any]:
    if isinstance(labels[0], bytes):
        raise ParameterError(_BYTES)
    if isinstance(labels[0], complex):
        raise InputError("Complex data not supported. Pass integers or text as y_true.")
    if isinstance(labels[0], float) and not all(label % 1 == 0 for label in labels):
        _check_discrete(np.array(labels), "")
    try:
        return sorted(labels)
    except TypeError:
        raise ParameterError(_MIXED) from None


def _indicators(values: Array) -> Target:
    if values.dtype.kind in "biuf" and values.size:
        _check_discrete(values, "-multioutput")
        applies = values == 1
        others = values.size - np.count_nonzero(applies)
        if any(np.count_nonzero(values == absent) == others for absent in (0, -1)):
            return Target("multilabel-indicator", [0, 1], applies)
    raise InputError(
        "multiclass-multioutput format is not supported. Pass y_true as one column of labels, "
        "or as a matrix of 0 and 1."
    )


def _check_discrete(values: Array, suffix: str) -> None:
    if values.dtype.kind == "f":
        _check_finite(values, "y_true")
        if np.any(values != np.rint(values)):
            raise InputError(
                "continuous{suffix} format is not supported: y_true holds fractions. "
                "Pass the labels first and the scores second.",
                suffix=suffix,
            )


def as_array(data: Any, name: str) -> Array:
    """Any array-like as a NumPy array of one or two dimensions."""
    if type(data) is not np.ndarray:
        refuse_lazy(data, name)
        if hasattr(data, "toarray"):
            raise ParameterError(_SPARSE, name=name)
        if getattr(getattr(data, "dtype", None), "tz", None):
            data = data.array.tz_convert(None)  # pandas would give zoned times as objects.
        if hasattr(data, "__dlpack__") and not hasattr(data, "to_pylist"):
            data = to_host(data)
        try:
            data = np.asarray(data)
        except ValueError:
            raise InputError(
                "{name} holds rows of different lengths. Pad or split it.", name=name
            ) from None
    if data.ndim == 0:
        raise ParameterError(_SCALAR, name=name, value=data.item())
    if data.ndim > 2:
        raise InputError(
            "{name} has shape {shape}. Pass one or two dimensions.", name=name, shape=data.shape
        )
    values: Array = data
    if name == "y_score" and values.dtype == object and isinstance(next(values.flat, 0), date):
        return values.astype("datetime64[us]")
    return values


def read_numbers(data: Any, name: str, rows: int) -> Array:
    """Finite numbers, in one column or several."""
    values = as_array(data, name)
    if values.dtype.kind not in "biuf" or not values.dtype.isnative:
        values = _as_numbers(values, name)
    if len(values) != rows:
        lengths = [rows] * (1 if name == "y_score" else 2) + [len(values)]
        raise InputError(
            "Found input variables with inconsistent numbers of samples: {lengths}. "
            "Pass one value of {name} for every row of y_true.",
            lengths=lengths,
            name=name,
        )
    if values.dtype.kind == "f":
        _check_finite(values, name)
    return values


def _as_numbers(values: Array, name: str) -> Array:
    if values.dtype.kind == "c":
        raise InputError("Complex data not supported. Pass real numbers as {name}.", name=name)
    if values.dtype.kind in "biuf":
        return values.astype(values.dtype.newbyteorder("="))
    if values.dtype.kind in "mM" and name == "y_score" and not np.isnat(values).any():
        return values.astype(np.int64)
    if values.dtype.kind in "OV":
        with contextlib.suppress(TypeError, ValueError):
            return values.astype(np.float64)
    raise InputError("{name} holds text or missing values. Pass numbers only.", name=name)


def _check_finite(values: Array, name: str) -> None:
    finite = map_blocks(lambda at: np.count_nonzero(np.isfinite(values[at])), len(values))
    if sum(finite) == values.size:
        return
    if np.isnan(values).any():
        raise InputError("Input {name} contains NaN. Fill in or leave out those rows.", name=name)
    raise InputError(
        "Input {name} contains infinity. Clip it; rocwise.roc_auc takes infinite scores.", name=name
    )


def read_weights(sample_weight: Any, rows: int) -> Array | None:
    """Weights as float64. They may be negative, as in scikit-learn."""
    if sample_weight is None:
        return None
    weights = as_column(read_numbers(sample_weight, "sample_weight", rows), "sample_weight")
    if not (weights[0] or weights.any()):
        raise InputError("Sample weights must contain at least one non-zero number.")
    return weights.astype(np.float64, copy=False)


def as_column(values: Array, name: str) -> Array:
    if values.ndim == 1:
        return values
    if values.shape[1] == 1:
        return values[:, 0]
    raise InputError(
        "y should be a 1d array, got an array of shape {shape} as {name}. Pass one "
        "column: from predict_proba, that is the positive class's, usually [:, 1].",
        shape=values.shape,
        name=name,
    )


def check_pos_label(pos_label: Any) -> None:
    if not isinstance(pos_label, int | str | np.bool_ | numbers.Real):
        raise bad_option("pos_label", pos_label, Message("a number, a string or a boolean"))


def bad_option(name: str, value: Any, wanted: Message) -> ParameterError:
    return ParameterError(_BAD_OPTION, name=name, wanted=wanted, value=value)


def warn_undefined(message: str) -> None:
    """Warn with scikit-learn's class, so that filters written for it go on working."""
    try:
        from sklearn.exceptions import UndefinedMetricWarning as category
    except ImportError:
        category = UserWarning
    warnings.warn(message, category, stacklevel=3)
