"""The arithmetic of score ranges, shared by every engine.

Each chunk of rows becomes a tally, which is cut at the same edges everywhere, so that a tie stays
in one range. A range's pieces merge into an ordinary tally. Given the counts before it, that
stretch of the curve yields its share of every statistic, and the shares add up.
"""

import itertools
import math
import pickle
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, get_args

import numpy as np

from rocwise.engine.areas import doubled_pairs, precision_sum, trapezoid_area
from rocwise.engine.arrays import Array, Direction, FloatArray, dot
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

# A range needs about 100 bytes a row while it is merged.
ROWS_PER_RANGE = 2_000_000
_PROBES_PER_RANGE = 200
_PIXELS = 800

# Scores drawn from a chunk, and how many rows each stands for.
Probes = tuple[Array, float]


def draw_probes(scores: Array) -> Probes:
    """A random few of a chunk's scores. Its extremes join them, to fix the common type."""
    if len(scores) == 0:
        return scores, 0.0
    count = 1 + len(scores) * _PROBES_PER_RANGE // ROWS_PER_RANGE
    rows = np.random.default_rng(len(scores)).integers(len(scores), size=count)
    return scores[[*rows, scores.argmin(), scores.argmax()]], len(scores) / (count + 2)


def choose_edges(probes: Sequence[Probes], direction: Direction) -> Array:
    """The last score of each range but the last, in a type that holds every chunk's scores."""
    scores = join_exactly([drawn for drawn, _ in probes])
    order = rank(scores, direction).order
    rows = np.concatenate([np.full(len(drawn), each) for drawn, each in probes])[order].cumsum()
    marks = np.linspace(0, rows[-1], math.ceil(round(rows[-1]) / ROWS_PER_RANGE) + 1)[1:-1]
    edges = np.unique(scores[order[rows.searchsorted(marks)]])
    return edges[::-1] if direction == "higher" else edges


class _Piece(NamedTuple):
    """One chunk's rows in one range. Pairs hold the positives' value, then the negatives'."""

    scores: Array
    steps: tuple[Array, ...]
    squares: tuple[FloatArray, ...]
    before: tuple[Any, Any]
    totals: tuple[Any, Any]
    chunk_rows: tuple[int, int]


def cut(tally: Tally, edges: Array) -> Iterator[bytes]:
    """A piece for every range, however empty: each carries the counts before its range."""
    totals = (tally.positive_total, tally.negative_total)
    steps = [_narrowed(own) for own in (tally.positives, tally.negatives)]
    for start, stop in itertools.pairwise([0, *points_at(tally, edges), len(tally.scores)]):
        piece = _Piece(
            tally.scores[start:stop],
            tuple(own[start:stop] for own in steps),
            tuple(own[start:stop] for own in tally.squares),
            (tally.tp.item(start), tally.fp.item(start)),
            totals,
            tally.class_rows,
        )
        yield pickle.dumps(piece, pickle.HIGHEST_PROTOCOL)


def _narrowed(steps: Array) -> Array:
    """Most counts fit a byte, which leaves the score as nearly all of the traffic."""
    if steps.dtype.kind == "f" or (most := int(steps.max(initial=0))) >= 1 << 32:
        return steps
    return steps.astype(np.min_scalar_type(most))


def _as_tally(piece: _Piece, direction: Direction, weighting: Weighting | None) -> Tally:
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


def summarise(packed: list[bytes], direction: Direction, weighting: Weighting | None) -> Summary:
    """Merge a range's pieces, and take its share of the statistics and its points to draw."""
    # Pieces arrive in any order, which must not show in the rounding of fractional weights.
    pieces: list[_Piece] = [pickle.loads(each) for each in sorted(packed)]
    before = [sum(own) for own in zip(*(piece.before for piece in pieces), strict=True)]
    m, n = (sum(own) for own in zip(*(piece.totals for piece in pieces), strict=True))
    rows = [sum(own) for own in zip(*(piece.chunk_rows for piece in pieces), strict=True)]
    if isinstance(m + n, float) or m + n >= LARGEST_COUNT:
        before, m, n = [float(own) for own in before], float(m), float(n)
    tally = merge_tallies([_as_tally(piece, direction, weighting) for piece in pieces])
    del pieces
    if len(tally.scores) == 0:
        return Summary([], tally, 0, rows)
    tp, fp = tally.tp + before[0], tally.fp + before[1]
    shares = map_blocks(lambda at: _share(tally, tp, fp, (m, n), at), len(tally.scores))
    best = _youden(tally, tp, fp, (m, n))
    points = thin_counts(tp, fp, (m, n), get_args(View), pixels=_PIXELS, keep=best)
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


def _youden(tally: Tally, tp: Array, fp: Array, totals: tuple[Any, Any]) -> list[int]:
    """The range's best point, unless the end of the whole curve is as good."""
    tp = np.concatenate([[0], tp, [max(totals[0], tp[-1])]])
    fp = np.concatenate([[0], fp, [max(totals[1], fp[-1])]])
    scores = np.pad(tally.scores, 1, "edge")
    in_context = Tally(scores=scores, tp=tp, fp=fp, direction=tally.direction)
    best = int(best_points(in_context, Rule("youden"))[0]) - 1
    return [best] if 0 <= best <= len(tally.scores) else []
