"""The arithmetic of score ranges, shared by every engine.

Each chunk of rows becomes a tally, which is cut at the same edges everywhere, so that a tie stays
in one range. A range's pieces merge into an ordinary tally. Given the counts before it, that
stretch of the curve yields its share of every statistic, and the shares add up.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, get_args

import numpy as np

from rocwise.engine.areas import doubled_pairs, precision_sum, trapezoid_area
from rocwise.engine.arrays import Array, Direction, FloatArray, IntArray, dot
from rocwise.engine.condense.merge import join_exactly, keep_points, merge_tallies
from rocwise.engine.condense.thinning import View, thin_counts
from rocwise.engine.inputs.sample import LARGEST_COUNT
from rocwise.engine.placements import placements
from rocwise.engine.sort.ranking import rank
from rocwise.engine.tally import Tally, Weighting
from rocwise.engine.threads import map_blocks
from rocwise.engine.thresholds import points_at
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.cutoffs.search import best_points
from rocwise.stats.effective_size import END, PROBED_RATES

# A range needs about 100 bytes a row while it is merged.
ROWS_PER_RANGE = 2_000_000
_PROBES_PER_RANGE = 200

# Scores drawn from a chunk and then its two extremes, and how many rows each drawn one stands for.
Probes = tuple[Array, float]
# Points of a range that must reach the driver. It is given the range as a whole curve, in which the
# rows before it are one level and those after it another.
Keep = Callable[[Tally], IntArray]


def draw_probes(scores: Array) -> Probes:
    """A random few of a chunk's scores. Its extremes join them, to fix the common type."""
    count = 1 + len(scores) * _PROBES_PER_RANGE // ROWS_PER_RANGE
    rows = np.random.default_rng(len(scores)).integers(len(scores), size=count)
    return scores[[*rows, scores.argmin(), scores.argmax()]], len(scores) / count


def choose_edges(probes: Sequence[Probes], direction: Direction, dtype: Any) -> Array:
    """The last score of each range but the last. Scores that rank alike are cut alike."""
    scores = np.concatenate([drawn[:-2] for drawn, _ in probes], dtype=dtype, casting="unsafe")
    order = rank(scores, direction).order
    rows = np.concatenate([np.full(len(drawn) - 2, each) for drawn, each in probes])[order].cumsum()
    marks = np.linspace(0, rows[-1], math.ceil(round(rows[-1]) / ROWS_PER_RANGE) + 1)[1:-1]
    edges = np.unique(scores[order[rows.searchsorted(marks)]])
    return edges[::-1] if direction == "higher" else edges


def probed_scores(probes: Sequence[Probes]) -> Array:
    """The distinct ones, rising, in a type that holds every chunk's scores."""
    return np.unique(join_exactly([drawn for drawn, _ in probes]))


class Piece(NamedTuple):
    """One chunk's rows in one range. Pairs hold the positives' value, then the negatives'."""

    scores: Array
    steps: tuple[Array, ...]
    squares: tuple[FloatArray, ...]
    before: tuple[Any, Any]
    totals: tuple[Any, Any]
    chunk_rows: tuple[int, int]


def cut(tally: Tally, edges: Array) -> Iterator[Piece]:
    """A piece for every range, however empty: each carries the counts before its range."""
    totals = (tally.positive_total, tally.negative_total)
    steps = [_narrowed(own) for own in (tally.positives, tally.negatives)]
    for start, stop in itertools.pairwise([0, *points_at(tally, edges), len(tally.scores)]):
        yield Piece(
            tally.scores[start:stop],
            tuple(own[start:stop] for own in steps),
            tuple(own[start:stop] for own in tally.squares),
            (tally.tp.item(start), tally.fp.item(start)),
            totals,
            tally.class_rows,
        )


def _narrowed(steps: Array) -> Array:
    """Most counts fit a byte, which leaves the score as nearly all of the traffic."""
    if steps.dtype.kind == "f" or (most := int(steps.max(initial=0))) >= 1 << 32:
        return steps
    return steps.astype(np.min_scalar_type(most))


def _as_tally(piece: Piece, direction: Direction, weighting: Weighting | None) -> Tally:
    tp, fp = (np.zeros(len(own) + 1, np.result_type(own, np.int64)) for own in piece.steps)
    for running, own in zip((tp, fp), piece.steps, strict=True):
        own.cumsum(dtype=running.dtype, out=running[1:])
    if weighting is not None:
        # From shares of the chunk's weight to shares of the piece's.
        scales = piece.totals[0] / (tp[-1] or 1), piece.totals[1] / (fp[-1] or 1)
        squares = (own * scale**2 for own, scale in zip(piece.squares, scales, strict=False))
        weighting = weighting.with_squares(*squares)
    return Tally(scores=piece.scores, tp=tp, fp=fp, direction=direction, weighting=weighting)


class Moments(NamedTuple):
    """Placements under weights: the weights' sum, their mean, and the squares about that mean."""

    weight: float
    mean: float
    squares: float

    @classmethod
    def of(cls, values: FloatArray, weights: FloatArray) -> "Moments":
        weight = float(weights.sum())
        mean = float(dot(values, weights)) / (weight or 1)
        return cls(weight, mean, float(dot(np.square(values - mean), weights)))

    def squares_about(self, centre: float) -> float:
        return self.squares + self.weight * (self.mean - centre) ** 2


class Share(NamedTuple):
    """What a stretch of the curve adds to each statistic.

    Attributes:
        area: Twice the pairs won, as an exact integer; the area itself with fractional weights.
        placements: Each class's, weighted by the rows' squared shares of their class; under
            sampling weights, then each class's by the shares themselves.
    """

    area: Any
    precision: float
    placements: tuple[Moments, ...]


class Summary(NamedTuple):
    """All that the driver learns of a range. `thinned` counts from the range's own start.

    `all_rows` is the positive and the negative rows that this pass found, in every range.
    """

    shares: list[Share]
    thinned: Tally
    n_scores: int
    all_rows: list[int]


class Range(NamedTuple):
    """A range's own tally; and its counts from the whole curve's origin, out of `totals`."""

    tally: Tally
    tp: Array
    fp: Array
    totals: tuple[Any, Any]
    all_rows: list[int]


def merge(pieces: Sequence[Piece], direction: Direction, weighting: Weighting | None) -> Range:
    """The pieces come in the order of the chunks, so fractional weights always round alike."""
    before = [sum(own) for own in zip(*(piece.before for piece in pieces), strict=True)]
    m, n = (sum(own) for own in zip(*(piece.totals for piece in pieces), strict=True))
    rows = [sum(own) for own in zip(*(piece.chunk_rows for piece in pieces), strict=True)]
    if isinstance(m + n, float) or m + n >= LARGEST_COUNT:
        before, m, n = [float(own) for own in before], float(m), float(n)
    tally = merge_tallies([_as_tally(piece, direction, weighting) for piece in pieces])
    return Range(tally, tally.tp + before[0], tally.fp + before[1], (m, n), rows)


def summarise(merged: Range, keeps: Sequence[Keep], pixels: int) -> Summary:
    """A range's share of the statistics, and its points to draw or to keep."""
    tally, tp, fp, totals, rows = merged
    if len(tally.scores) == 0 or 0 in rows:
        return Summary([], tally, 0, rows)
    shares = map_blocks(lambda at: _share(tally, tp, fp, totals, at), len(tally.scores))
    kept = _kept(merged, [_youden, *keeps, *([_weighed] if tally.squares else [])])
    points = thin_counts(tp, fp, totals, get_args(View), pixels=pixels, keep=kept)
    return Summary(shares, keep_points(tally, points), len(tally.scores), rows)


def _share(tally: Tally, tp: Array, fp: Array, totals: tuple[Any, Any], levels: slice) -> Share:
    m, n = totals
    tp, fp = tp[levels.start : levels.stop + 1], fp[levels.start : levels.stop + 1]
    shares = np.diff(tp) / m, np.diff(fp) / n
    if squares := tally.squares:
        scales = (tally.positive_total / m, tally.negative_total / n)
        weights = [own[levels] * scale**2 for own, scale in zip(squares, scales, strict=True)]
        weights += shares
    else:
        weights = [shares[0] / m, shares[1] / n]
    return Share(
        doubled_pairs(tp, fp) if isinstance(m, int) else float(trapezoid_area(tp / m, fp / n)),
        float(precision_sum(tp, tp + fp)),
        tuple(map(Moments.of, 2 * placements(tp, fp, m, n), weights)),
    )


def _kept(merged: Range, keeps: Sequence[Keep]) -> IntArray:
    """With the score after each, and the range's first, which say how many digits matter."""
    tally, tp, fp, totals, (m, n) = merged
    tp = np.concatenate([[0], tp, [max(totals[0], tp[-1])]])
    fp = np.concatenate([[0], fp, [max(totals[1], fp[-1])]])
    scores = np.pad(tally.scores, 1, "edge")
    rows = tally.weighting and Weighting(kind=None, positive_rows=m, negative_rows=n)
    in_context = Tally(scores=scores, tp=tp, fp=fp, direction=tally.direction, weighting=rows)
    points = np.concatenate([[1], *(keep(in_context) for keep in keeps)]) - 1
    return np.concatenate([points, points + 1]).clip(0, len(tally.scores))


def best_by(rule: Rule, tally: Tally) -> IntArray:
    """A `Keep`: the best point of the whole curve is the best of its range."""
    return best_points(tally, rule)[:1]


def _youden(tally: Tally) -> IntArray:
    return best_by(Rule("youden"), tally)


def _weighed(tally: Tally) -> IntArray:
    """Where effective sizes look at how heavy the sampling weights are."""
    rates = np.array([END, 1 - END, *PROBED_RATES])
    marks = np.concatenate([rates * (1 - 1e-9), rates + 1e-9 * END])
    return np.concatenate([own.searchsorted(marks * own[-1]) - 1 for own in (tally.tp, tally.fp)])
