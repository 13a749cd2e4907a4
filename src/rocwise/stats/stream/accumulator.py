"""A ROC curve from rows that arrive in batches."""

import copy
from typing import Any

import numpy as np

from rocwise.checks import check_choice, check_direction, is_whole, refusal
from rocwise.engine.arrays import Array, ColumnLike, Direction, NanPolicy, WeightKind
from rocwise.engine.condense.bounded import Sketch
from rocwise.engine.condense.merge import Census, join_exactly
from rocwise.engine.inputs.sample import Sample, check_sample, typed_weights
from rocwise.engine.sort.keys import sorted_pieces
from rocwise.engine.tally import build_tally
from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.stats.curve import RocCurve

# Rows wait until there are this many, or a few for each score held, and are then tallied at once.
_FEWEST_WAITING = 1 << 17
_WAITING_A_SCORE = 3
# Small batches are joined after this many, because each array has an overhead.
_LOOSE_BATCHES = 256
_FEWEST_SCORES = 100
_SETTINGS = ("pos_label", "direction", "weight_kind", "max_scores")


class Accumulator:
    """Collects batches of rows, and gives the curve of all of them however they were batched.

    A batch may be empty or hold one class. Memory follows the number of distinct scores.
    Accumulators pickle, so those of several processes can be merged.

    Args:
        pos_label: The label of the positive class.
        direction: Whether "higher" or "lower" scores point to the positive class.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Intervals on weighted rows need it.
        max_scores: Hold at most this many scores, and as many waiting rows. Beyond that the curve
            is approximate, within `auc_error_bound`. By default it is exact at any size.

    >>> stream = Accumulator()
    >>> stream.update([0, 0], [0.1, 0.4])
    >>> stream.update([1, 1], [0.35, 0.8])
    >>> stream.roc().auc
    0.75
    """

    def __init__(
        self,
        *,
        pos_label: Any = None,
        direction: Direction = "higher",
        nan_policy: NanPolicy = "raise",
        weight_kind: WeightKind | None = None,
        max_scores: int | None = None,
    ) -> None:
        check_direction(direction)
        check_choice("nan_policy", nan_policy, ("raise", "omit"))
        check_choice("weight_kind", weight_kind, ("frequency", "sampling", None))
        if max_scores is not None and not (is_whole(max_scores) and max_scores >= _FEWEST_SCORES):
            advice = Message(
                "Use a whole number from {least}, such as 1_000_000, or leave it out for an exact "
                "curve."
            )
            raise refusal("max_scores", max_scores, advice.of(least=_FEWEST_SCORES))
        self._pos_label = pos_label
        self._direction: Direction = direction
        self._nan_policy: NanPolicy = nan_policy
        self._weight_kind: WeightKind | None = weight_kind
        self._max_scores = max_scores
        self.reset()

    def reset(self) -> None:
        """Forget every row, and keep the settings.

        >>> stream = Accumulator()
        >>> stream.update([0, 1], [0.1, 0.35])
        >>> stream.reset()
        >>> stream
        Accumulator (exact): no rows
        """
        self._census = Census()
        self._sketch = Sketch(self._max_scores)
        self._waiting: list[Sample] = []
        self._n_joined = self._n_waiting = 0
        self._room = self._max_scores or _FEWEST_WAITING

    def update(
        self, y_true: ColumnLike, y_score: ColumnLike, sample_weight: ColumnLike | None = None
    ) -> None:
        """Add a batch, whose buffers may then be reused. One that is refused changes nothing.

        Among weighted batches, the rows of a batch without weights count 1 each.

        Args:
            y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
            y_score: Numbers of any type and range. Only their order matters.
            sample_weight: A weight of at least 0 for each row.

        >>> stream = Accumulator()
        >>> stream.update([0, 1], [0.1, 0.35])
        >>> stream.update([0], [0.4])
        >>> stream.roc().auc
        0.5
        """
        sample = check_sample(
            y_true, {"y_score": y_score}, pos_label=self._pos_label, sample_weight=sample_weight,
            weight_kind=self._weight_kind, nan_policy=self._nan_policy, partial=True,
        )  # fmt: skip
        self._census.add(Census.of(sample), self._pos_label)
        if len(sample.positive):
            weights = None if sample.weights is None else sample.weights.copy()
            self._wait(Sample(sample.positive.copy(), (sample.scores[0].copy(),), weights))

    def merge(self, other: "Accumulator") -> "Accumulator":
        """Add the rows of another accumulator, which is left as it is, and return this one.

        Args:
            other: An accumulator with the same settings.

        >>> stream = Accumulator()
        >>> stream.update([0, 1], [0.1, 0.35])
        >>> other = Accumulator()
        >>> other.update([0], [0.4])
        >>> stream.merge(other).roc().auc
        0.5
        """
        if not isinstance(other, Accumulator):
            raise InputError(
                "{@other} is a {type}. Pass an Accumulator, or add rows with update.",
                type=type(other).__name__,
            )
        for name in _SETTINGS:
            if (ours := getattr(self, f"_{name}")) != (theirs := getattr(other, f"_{name}")):
                raise InputError(
                    "The accumulators differ in {name}: {ours!r} and {theirs!r}. Make both with "
                    "the same {name}.", name=Argument(name), ours=ours, theirs=theirs,
                )  # fmt: skip
        self._census.add(other._census, self._pos_label)
        self._sketch.absorb(other._sketch)
        for batch in list(other._waiting):
            self._wait(batch)
        return self

    def roc(self) -> RocCurve:
        """The curve of the rows so far. More can be added afterwards.

        >>> stream = Accumulator()
        >>> stream.update([0, 1], [0.1, 0.35])
        >>> stream.roc().auc
        1.0
        """
        label = self._census.positive_label(self._pos_label)
        self._tally_waiting()
        return RocCurve(self._sketch.tally(), label, self._census.n_omitted)

    @property
    def auc_error_bound(self) -> float:
        """The most by which `roc().auc` can differ from the exact AUC; 0 while that is exact.

        It also bounds the errors of TPR and FPR together, at every threshold. It is certain, not
        probable, and confidence intervals do not include it.
        """
        self._tally_waiting()
        sketch = self._sketch
        m = sum(part.positive_total for _, part in sketch.parts)
        n = sum(part.negative_total for _, part in sketch.parts)
        return float(sketch.moved_positives / (m or 1) + sketch.moved_negatives / (n or 1))

    def _wait(self, batch: Sample) -> None:
        self._waiting.append(batch)
        self._n_waiting += len(batch.positive)
        if self._n_waiting >= self._room:
            # Rows that have already collapsed to a small tally will most likely do so again.
            has_collapsed = 0 < _WAITING_A_SCORE * len(self._sketch) < _FEWEST_WAITING
            if not (self._max_scores or has_collapsed) and _are_mostly_distinct(self._waiting):
                # Such rows take less room than their tally would, so sort them once, at the end.
                self._room = 2 * self._n_waiting
            else:
                self._tally_waiting()
        if len(self._waiting) - self._n_joined >= _LOOSE_BATCHES:
            self._waiting[self._n_joined :] = [self._joined(self._waiting[self._n_joined :])]
            self._n_joined += 1

    def _tally_waiting(self) -> None:
        if not self._waiting:
            return
        rows = self._joined(self._waiting)
        self._waiting, self._n_joined, self._n_waiting = [], 0, 0
        self._sketch.add(build_tally(rows, rows.scores[0], self._direction))
        self._room = self._max_scores or max(_FEWEST_WAITING, _WAITING_A_SCORE * len(self._sketch))

    def _joined(self, batches: list[Sample]) -> Sample:
        weights = None
        if any(batch.weights is not None for batch in batches):
            weights = typed_weights(np.concatenate([*map(_weights, batches)]), self._weight_kind)
        positive = np.concatenate([batch.positive for batch in batches])
        scores = join_exactly([batch.scores[0] for batch in batches])
        return Sample(positive, (scores,), weights, self._weight_kind)

    def __getstate__(self) -> dict[str, Any]:
        if self._waiting and not _are_mostly_distinct(self._waiting):
            self._tally_waiting()
        # A shallow copy must not share what later updates change.
        mutable = {"_census": copy.copy(self._census), "_sketch": copy.copy(self._sketch)}
        return {**vars(self), **mutable, "_waiting": list(self._waiting)}

    def __repr__(self) -> str:
        labels = ", ".join(f"{n:,} of {label!r}" for label, n in self._census.labels.items())
        kind = "exact" if self._max_scores is None else f"at most {self._max_scores:,} scores"
        return f"Accumulator ({kind}): {f'rows {labels}' if labels else 'no rows'}"


def _weights(batch: Sample) -> Array:
    return np.ones(len(batch.positive), np.int64) if batch.weights is None else batch.weights


def _are_mostly_distinct(batches: list[Sample]) -> bool:
    """Whether the first quarter of each batch has few ties, which bounds the rows a score."""
    heads = join_exactly([b.scores[0][: len(b.positive) // 4 + 1] for b in batches])
    pieces = sorted_pieces(heads, np.zeros(len(heads), np.bool_), "higher")
    return 4 * sum(piece.count_levels() for piece in pieces) > 3 * len(heads)
