"""The ROC, precision-recall and DET curves, laid out as scikit-learn lays them out."""

import itertools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from rocwise.engine.arrays import Array, BoolArray, ColumnLike, FloatArray
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.sort.blockwise import compress
from rocwise.engine.sort.scan import unweighted_counts
from rocwise.engine.tally import build_tally
from rocwise.engine.threads import blocks, map_blocks, map_threads
from rocwise.errors import InputError
from rocwise.message import Listed, Message
from rocwise.sklearn import inputs

# The distinct scores from the highest, and TP and FP at the origin and at each of them.
Counts = tuple[Array, Array, Array]


def roc_curve(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    drop_intermediate: bool = True,
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """FPR, TPR and decreasing thresholds, with a point for each distinct score.

    A row is called positive when `score >= threshold`. The first point is the origin, with an
    infinite threshold.

    Args:
        y_true: A label for each row.
        y_score: A finite score for each row. Higher scores point to the positive class.
        pos_label: The positive label, against all others. It may be left out for 0/1 and -1/1.
        sample_weight: A weight for each row. A row of weight 0 is left out.
        drop_intermediate: Leave out each point whose steps in and out are equal.

    References:
        Fawcett (2006). An introduction to ROC analysis. Pattern Recognition Letters 27, 861-874.

    >>> roc_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    (array([0. , 0. , 0.5, 0.5, 1. ]), array([0. , 0.5, 0.5, 1. , 1. ]), \
array([ inf, 0.8 , 0.4 , 0.35, 0.1 ]))
    """
    _, (scores, tp, fp) = _read(y_true, y_score, pos_label, sample_weight, drop_intermediate)
    kept = None
    if drop_intermediate:
        # Without ties or weights every step is one row, so TP alone shows a turn.
        is_plain = sample_weight is None and tp.item(-1) + fp.item(-1) == len(scores)
        kept = _kept(lambda at: _turns(tp[at], None if is_plain else fp[at]), len(tp))
    warn_of_absent_class(tp, fp)
    m, n = (float(own[-1]) if own[-1] > 0 else np.nan for own in (tp, fp))

    def fill(levels: Any, fpr: FloatArray, tpr: FloatArray, thresholds: FloatArray) -> None:
        np.divide(fp[1:][levels], n, out=fpr)
        np.divide(tp[1:][levels], m, out=tpr)
        thresholds[:] = scores[levels]

    fpr, tpr, thresholds = _columns(fill, (0 / n, 0 / m, np.inf), len(scores), kept)
    return fpr, tpr, thresholds


def precision_recall_curve(
    y_true: ColumnLike,
    y_score: ColumnLike,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    drop_intermediate: bool = False,
) -> tuple[FloatArray, FloatArray, Array]:
    """Precision, recall and increasing thresholds, with a point for each distinct score.

    A row is called positive when `score >= threshold`. The last point, (1, 0), has no threshold.

    Args:
        y_true: A label for each row.
        y_score: A finite score for each row. Higher scores point to the positive class.
        pos_label: The positive label, against all others. It may be left out for 0/1 and -1/1.
        sample_weight: A weight for each row. A row of weight 0 is left out.
        drop_intermediate: Leave out the points inside a run of equal recall.

    References:
        Davis and Goadrich (2006). The relationship between precision-recall and ROC curves.
            Proceedings of ICML 23, 233-240.

    >>> precision_recall_curve([0, 1, 1, 0], [1, 2, 4, 3])[:2]
    (array([0.5       , 0.66666667, 0.5       , 1.        , 1.        ]), \
array([1. , 1. , 0.5, 0.5, 0. ]))
    """
    given = inputs.as_array(y_score, "y_score")
    _, (scores, tp, fp) = _read(y_true, given, pos_label, sample_weight, drop_intermediate)
    kept = _kept(lambda at: _moves(tp[at]), len(tp)) if drop_intermediate else None
    precision, recall = precision_and_recall(tp, fp, kept)
    thresholds = scores if kept is None else compress(scores, kept)
    if given.dtype.kind in "mM":
        thresholds = thresholds.astype(given.dtype)
    return precision[::-1], recall[::-1], thresholds[::-1]


def det_curve(
    y_true: ColumnLike,
    y_score: ColumnLike,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    drop_intermediate: bool = False,
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """FPR, FNR and increasing thresholds, from the last with no miss to the first with no alarm.

    A row is called positive when `score >= threshold`. There must be two classes.

    Args:
        y_true: A label for each row.
        y_score: A finite score for each row. Higher scores point to the positive class.
        pos_label: The positive label, against all others. It may be left out for 0/1 and -1/1.
        sample_weight: A weight for each row. A row of weight 0 is left out.
        drop_intermediate: Leave out the points inside a run of equal FNR.

    References:
        Martin, Doddington, Kamm, Ordowski and Przybocki (1997). The DET curve in assessment of
            detection task performance. Eurospeech, 1895-1898.

    >>> det_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    (array([0.5, 0.5, 0. ]), array([0. , 0.5, 0.5]), array([0.35, 0.4 , 0.8 ]))
    """
    target, (scores, tp, fp) = _read(y_true, y_score, pos_label, sample_weight, drop_intermediate)
    if len(target.classes) != 2:
        raise InputError(
            "Only one class is present in y_true, or more than two. Detection error tradeoff "
            "curve is not defined in that case: pass rows of two classes."
        )
    m, n = float(tp[-1]), float(fp[-1])
    kept = None
    if drop_intermediate:
        kept = _kept(lambda at: _moves(tp[at]), len(tp))
        kept[0] = len(kept) == 1 or _moves(tp[:3])[0]

    def fill(levels: Any, fpr: FloatArray, fnr: FloatArray, thresholds: FloatArray) -> None:
        np.divide(fp[1:][levels], n, out=fpr)
        np.divide(np.subtract(m, tp[1:][levels], out=fnr), m, out=fnr)
        thresholds[:] = scores[levels]

    columns = _columns(fill, (0 if n else np.nan, 1 if m else np.nan, np.inf), len(scores), kept)
    first, last = int(fp.searchsorted(0, "right")) - 1, int(tp.searchsorted(tp[-1]))
    if kept is not None:
        first, last = (int(np.count_nonzero(kept[:point])) for point in (first, last))
    fpr, fnr, thresholds = (column[max(first, 0) : last + 1][::-1] for column in columns)
    return fpr, fnr, thresholds


def _read(
    y_true: ColumnLike, y_score: ColumnLike, pos_label: Any, sample_weight: Any, drop: Any
) -> tuple[inputs.Target, Counts]:
    label = 1 if pos_label is None else pos_label
    inputs.check_pos_label(label)
    if not isinstance(drop, bool | np.bool_):
        raise inputs.bad_option("drop_intermediate", drop, Message("True or False"))
    target = inputs.read_target(y_true)
    if target.kind != "binary" and (target.kind != "multiclass" or pos_label is None):
        raise InputError(
            "{kind} format is not supported. Pass one column of labels, with pos_label "
            "if it holds more than two.",
            kind=target.kind,
        )
    if pos_label is None and not any({*target.classes} <= {low, 1} for low in (0, -1)):
        raise InputError(
            "y_true takes value in {{{labels}}} and pos_label is not specified: either make y_true "
            "take value in {{0, 1}} or {{-1, 1}} or pass pos_label explicitly.",
            labels=Listed([*map(repr, target.classes)]),
        )
    positive = target.rows_of(label)
    scores = inputs.as_column(inputs.read_numbers(y_score, "y_score", len(positive)), "y_score")
    return target, count(positive, scores, inputs.read_weights(sample_weight, len(positive)))


def count(positive: BoolArray, scores: Array, weights: Array | None) -> Counts:
    """The running counts of checked rows. A row of zero weight makes no threshold."""
    if weights is None:
        return unweighted_counts(scores, positive, "higher")
    if not weights.all():
        kept = weights != 0
        positive, scores, weights = (compress(each, kept) for each in (positive, scores, weights))
    tally = build_tally(Sample(positive, (scores,), weights), scores, "higher")
    # The caller may write to the thresholds, which a tally locks.
    tally.scores.flags.writeable = True
    return tally.scores, tally.tp, tally.fp


def warn_of_absent_class(tp: Array, fp: Array) -> bool:
    """Warn of each class that has no weight, and say whether there was one."""
    for counts, label, rate in ((fp, "negative", "false"), (tp, "positive", "true")):
        if counts[-1] <= 0:
            inputs.warn_undefined(
                f"No {label} samples in y_true, {rate} positive value should be meaningless"
            )
    return bool(fp[-1] <= 0 or tp[-1] <= 0)


def precision_and_recall(
    tp: Array, fp: Array, kept: BoolArray | None = None
) -> tuple[FloatArray, FloatArray]:
    """Both from the origin on, where they are 1 and 0. Without positives, recall is 1."""
    total = float(tp[-1])

    def fill(levels: Any, precision: FloatArray, recall: FloatArray) -> None:
        recall[:] = tp[1:][levels]
        called = np.add(recall, fp[1:][levels], out=precision)
        if tp.dtype.kind == "f":
            called[called == 0] = np.inf  # Negative weights can cancel.
        np.divide(recall, called, out=precision)
        recall /= total or 1

    precision, recall = _columns(fill, (1, 0), len(tp) - 1, kept)
    if total == 0:
        warn_of_no_positives()
        recall[1:] = 1
    return precision, recall


def warn_of_no_positives() -> None:
    message = "No positive class found in y_true, recall is set to one for all thresholds."
    warnings.warn(message, stacklevel=4)


def _kept(matters: Callable[[slice], BoolArray], points: int) -> BoolArray:
    """The first score, the last, and those whose points matter given their two neighbours."""
    kept = np.empty(points - 1, np.bool_)

    def mark(at: slice) -> None:
        kept[at] = matters(slice(at.start, at.stop + 2))

    map_blocks(mark, points - 2)
    kept[0] = kept[-1] = True
    return kept


def _turns(counts: Array, others: Array | None = None) -> BoolArray:
    steps = counts[1:] - counts[:-1]
    turns: BoolArray = steps[1:] != steps[:-1]
    return turns if others is None else turns | _turns(others)


def _moves(counts: Array) -> BoolArray:
    steps: BoolArray = counts[1:] != counts[:-1]
    return steps[1:] | steps[:-1]


def _columns(
    fill: Callable[..., None], origin: tuple[float, ...], n_scores: int, kept: BoolArray | None
) -> list[FloatArray]:
    """Columns that start with the origin. `fill(levels, *parts)` writes the rest, in blocks."""
    spans = blocks(n_scores)
    sizes = [at.stop - at.start if kept is None else np.count_nonzero(kept[at]) for at in spans]
    starts = list(itertools.accumulate(sizes, initial=1))
    columns = [np.empty(starts[-1]) for _ in origin]
    for column, value in zip(columns, origin, strict=True):
        column[0] = value

    def fill_block(index: int) -> None:
        at, out = spans[index], slice(*starts[index : index + 2])
        levels = at if kept is None else kept[at].nonzero()[0] + at.start
        fill(levels, *[column[out] for column in columns])

    map_threads(fill_block, range(len(spans)), n_scores)
    return columns
