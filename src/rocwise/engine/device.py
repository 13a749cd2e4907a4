"""Count PyTorch, JAX and CuPy arrays on the accelerator that has them.

The counting is written once, on the array API. Input that it cannot take, which includes all bad
input, goes to the host instead, where the ordinary checks say what is wrong.
"""

from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, ColumnLike, Direction, NanPolicy, without_negative_zero
from rocwise.engine.inputs.column import read_column
from rocwise.engine.inputs.labels import find_classes
from rocwise.engine.inputs.tensors import library_of, require_values, to_host
from rocwise.engine.inputs.values import Column
from rocwise.engine.tally import Tally, Weighting
from rocwise.errors import InputError

# So many 16-bit numbers add up without overflow in 32 bits.
_SUM_BLOCK = 1 << 15
# Whole weights stay exact up to this total, also on their way through float64.
_LARGEST_TOTAL = 2.0**53


class DeviceSample(NamedTuple):
    """Complete rows of both classes, checked, as arrays of the namespace `xp`."""

    xp: Any
    positive: Any
    scores: Any
    weights: Any
    pos_label: Any
    n_omitted: int


def is_on_accelerator(array: Any) -> bool:
    """Whether an array lies on one GPU or the like, rather than on the host or in shards."""
    library = library_of(array) if hasattr(type(array), "__dlpack__") else None
    require_values(array, library)
    if library == "torch":
        # Apple's GPUs count as the host, since PyTorch's sort there has faults with strides.
        return array.device.type not in ("cpu", "mps")
    if library == "jax":
        first, *others = array.devices()
        return first.platform != "cpu" and not others
    return library == "cupy"


def check_sample(
    y_true: ColumnLike,
    y_score: ColumnLike,
    pos_label: Any,
    sample_weight: ColumnLike | None,
    nan_policy: NanPolicy,
) -> DeviceSample | None:
    """Check rows whose scores are on an accelerator. None sends the caller to the host."""
    if type(y_score) is np.ndarray or not is_on_accelerator(y_score):
        return None
    from array_api_compat import array_namespace

    xp = array_namespace(y_score)
    scores = _vector(xp, y_score, y_score)
    if scores is None or nan_policy not in ("raise", "omit"):
        return None
    try:
        positive, label = _positive_rows(xp, y_true, scores, pos_label)
    except InputError:
        return None
    weights = None if sample_weight is None else _weights(xp, sample_weight, scores)
    if positive is None or (weights is None and sample_weight is not None):
        return None
    return _complete(DeviceSample(xp, positive, scores, weights, label, 0), nan_policy)


def _vector(xp: Any, data: Any, like: Any) -> Any:
    """A column of real numbers on the same device and as long as `like`, or else None."""
    require_values(data, library_of(data))
    if library_of(data) != library_of(like) or getattr(data, "device", None) != like.device:
        return None
    if not (data.ndim == 1 or data.shape[1:] == (1,)) or not 0 < data.shape[0] == like.shape[0]:
        return None
    # PyTorch can neither sort nor compare its wider unsigned types.
    if not xp.isdtype(data.dtype, ("bool", "signed integer", "real floating", xp.uint8)):
        return None
    return xp.reshape(data.detach() if hasattr(data, "detach") else data, (-1,))


def _positive_rows(xp: Any, y_true: Any, scores: Any, pos_label: Any) -> tuple[Any, Any]:
    """The positive mask on the scores' device and its label; None without exactly two labels."""
    labels = _vector(xp, y_true, scores)
    if labels is None:
        column = read_column(y_true, "y_true")
        if column.missing is not None or len(column.values) != scores.shape[0]:
            return None, None
        classes = find_classes(column, pos_label, "y_true")
        return xp.asarray(classes.positive, device=scores.device), classes.pos_label
    numbers = _sortable(xp, labels)
    ends = xp.stack([xp.min(numbers), xp.max(numbers)])
    rows = (numbers == ends[0], numbers == ends[1])
    if _count(xp, rows[0]) + _count(xp, rows[1]) != labels.shape[0]:
        return None, None
    classes = find_classes(Column(to_host(xp.astype(ends, labels.dtype))), pos_label, "y_true")
    return rows[int(classes.positive[1])], classes.pos_label


def _weights(xp: Any, sample_weight: Any, scores: Any) -> Any:
    """Valid weights in 64 bits. None also on a device without those, where sums would drift."""
    given = _vector(xp, sample_weight, scores)
    if given is None or "float64" not in xp.__array_namespace_info__().dtypes(device=scores.device):
        return None
    weights = xp.astype(given, xp.float64)
    if not (float(xp.min(weights)) >= 0 and float(xp.sum(weights)) < _LARGEST_TOTAL):
        return None
    return weights if xp.isdtype(given.dtype, "real floating") else xp.astype(given, xp.int64)


def _complete(sample: DeviceSample, nan_policy: NanPolicy) -> DeviceSample | None:
    """Drop the rows that have no score or no weight, if both classes remain."""
    xp, positive, scores, weights, label, _ = sample
    dropped = xp.isnan(scores) if xp.isdtype(scores.dtype, "real floating") else None
    n_omitted = 0 if dropped is None else _count(xp, dropped)
    if n_omitted and nan_policy == "raise":
        return None
    if weights is not None:
        dropped = (weights == 0) | dropped if n_omitted else weights == 0
    if n_omitted or (weights is not None and _count(xp, dropped)):
        kept = xp.logical_not(dropped)
        positive, scores = positive[kept], scores[kept]
        weights = None if weights is None else weights[kept]
    if not 0 < _count(xp, positive) < positive.shape[0]:
        return None
    return DeviceSample(xp, positive, scores, weights, label, n_omitted)


def _count(xp: Any, mask: Any) -> int:
    return int(xp.count_nonzero(mask))


def _sortable(xp: Any, values: Any) -> Any:
    """The same numbers in a type that every device can sort and search."""
    if xp.isdtype(values.dtype, "real floating"):
        return values if values.dtype == xp.float64 else xp.astype(values, xp.float32, copy=False)
    return xp.astype(values, xp.int8) if values.dtype == xp.bool else values


def _keys(xp: Any, scores: Any) -> Any:
    """Values that compare exactly as the scores do."""
    keys = _sortable(xp, scores)
    if library_of(keys) != "jax" or not xp.isdtype(keys.dtype, "real floating"):
        return keys
    # XLA may compare subnormal numbers as zero, which would invent ties. Their bits are safe.
    integer = xp.int64 if keys.dtype == xp.float64 else xp.int32
    bits = keys.view(integer)
    return xp.where(bits < 0, xp.iinfo(integer).min - bits, bits)


def auc(sample: DeviceSample, direction: Direction) -> float:
    """The AUC. Without weights, it comes from an exact count of pairs."""
    if sample.weights is not None:
        return _weighted_auc(sample, direction)
    xp, keys = sample.xp, _keys(sample.xp, sample.scores)
    winners = xp.sort(keys[sample.positive], stable=False)
    losers = xp.sort(keys[xp.logical_not(sample.positive)], stable=False)
    if direction == "lower":
        winners, losers = losers, winners
    pairs: int = 2 * winners.shape[0] * losers.shape[0]
    # Searching for the smaller class in the larger is the less work.
    if winners.shape[0] <= losers.shape[0]:
        return _doubled_wins(xp, winners, losers) / pairs
    return (pairs - _doubled_wins(xp, losers, winners)) / pairs


def _doubled_wins(xp: Any, ours: Any, theirs: Any) -> int:
    """Twice the pairs in which the first sorted array has the greater value, a tie being half."""
    return sum(
        _exact_sum(xp, xp.searchsorted(theirs, ours, side=side), theirs.shape[0])
        for side in ("left", "right")
    )


def _exact_sum(xp: Any, counts: Any, most: int) -> int:
    """The sum of counts up to `most`, even where it overflows the widest type of the device."""
    length = counts.shape[0]
    if length * most <= xp.iinfo(counts.dtype).max:
        return int(xp.sum(counts))
    padding = xp.zeros(-length % _SUM_BLOCK, dtype=counts.dtype, device=counts.device)
    blocks = xp.reshape(xp.concat([counts, padding]), (-1, _SUM_BLOCK))
    low, high = (to_host(xp.sum(half, axis=1)).tolist() for half in (blocks & 0xFFFF, blocks >> 16))
    return int(sum(low) + (sum(high) << 16))


def _weighted_auc(sample: DeviceSample, direction: Direction) -> float:
    xp = sample.xp
    _, tp, fp = _running_counts(sample, direction)
    tpr, fpr = (xp.astype(counts, xp.float64) / float(counts[-1]) for counts in (tp, fp))
    widths = fpr[1:] - fpr[:-1]
    # Summing what lies above the curve gives exactly 1 for a perfect separation.
    above = xp.sum(widths * (2.0 - tpr[1:] - tpr[:-1])) + fpr[0] * (2.0 - tpr[0])
    return min(max(1 - float(above) / 2, 0.0), 1.0)


def tally(sample: DeviceSample, direction: Direction) -> Tally:
    """The tally, of which only the distinct scores and their running counts leave the device."""
    scores, tp, fp = map(to_host, _running_counts(sample, direction))
    weighting = None
    if sample.weights is not None:
        m, rows = _count(sample.xp, sample.positive), sample.scores.shape[0]
        weighting = Weighting(kind=None, positive_rows=m, negative_rows=rows - m)
    scores, tp, fp = without_negative_zero(scores.copy()), _from_origin(tp), _from_origin(fp)
    return Tally(scores=scores, tp=tp, fp=fp, direction=direction, weighting=weighting)


def _running_counts(sample: DeviceSample, direction: Direction) -> tuple[Any, Any, Any]:
    """The distinct scores along the curve, and TP and FP at each of them."""
    xp, keys = sample.xp, _keys(sample.xp, sample.scores)
    order = xp.argsort(keys, descending=direction == "higher", stable=False)
    keys, positive = xp.take(keys, order), xp.take(sample.positive, order)
    final = xp.ones(1, dtype=xp.bool, device=keys.device)
    (ends,) = xp.nonzero(xp.concat([keys[1:] != keys[:-1], final]))
    scores = xp.take(sample.scores, xp.take(order, ends))
    tp = xp.take(xp.cumulative_sum(xp.astype(positive, ends.dtype)), ends)
    fp = ends + 1 - tp
    if sample.weights is None:
        return scores, tp, fp
    # A parallel sum rounds each prefix in its own way, so even adding zeros can change it. Each
    # class is summed alone, and its count then stays exactly level across the other's rows.
    weights = xp.take(sample.weights, order)
    tp, fp = (
        xp.take(xp.cumulative_sum(weights[own], include_initial=True), passed)
        for own, passed in ((positive, tp), (xp.logical_not(positive), fp))
    )
    return scores, tp, fp


def _from_origin(counts: Array) -> Array:
    running = np.zeros(len(counts) + 1, np.float64 if counts.dtype.kind == "f" else np.int64)
    running[1:] = counts
    # A parallel sum of fractions can dip by a rounding error, and running counts must not.
    return np.maximum.accumulate(running, out=running) if counts.dtype.kind == "f" else running
