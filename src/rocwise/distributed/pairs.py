"""The arithmetic of paired tests, with no join.

Rows never travel by their scores, so no tie can crowd a worker. A chunk notes which *cell* (a level
and a class) of its own tally each row is in. The ranges send it back each cell's placement, and it
then has every score's placement for each of its rows.
"""

import hashlib
import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rocwise.distributed.ranges import Moments, Piece, Range
from rocwise.engine.arrays import Array, BoolArray, Direction, FloatArray, IntArray
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.placements import placements
from rocwise.engine.sort.ranking import rank
from rocwise.engine.tally import Tally, tally_ranked
from rocwise.engine.thresholds import points_at


class Traced(NamedTuple):
    """One score in one chunk.

    Attributes:
        filled: For each level, whether it has positives and whether it has negatives.
        cells: Each row's place among those that are filled.
    """

    tally: Tally
    filled: BoolArray
    cells: Array


def trace(sample: Sample, scores: Array, direction: Direction) -> Traced:
    ranking = rank(scores, direction)
    slots = 2 * ranking.level + ~ranking.gather(sample.positive)
    filled = np.zeros(2 * ranking.n_levels, np.bool_)
    filled[slots] = True
    places = filled.cumsum(dtype=np.min_scalar_type(len(filled)))
    cells = ranking.scatter(places[slots] - 1)
    return Traced(tally_ranked(sample, scores, direction, ranking), filled.reshape(-1, 2), cells)


def digest(*parts: Array) -> bytes:
    """Scores rank every row alike if their cells, and their chunks' merges, have equal digests."""
    found = hashlib.sha256()
    for part in parts:
        found.update(np.ascontiguousarray(part).data)
    return found.digest()


def place(
    merged: Range, pieces: Sequence[Piece], filled: Sequence[BoolArray]
) -> tuple[list[FloatArray], bytes]:
    """The placements of each piece's filled cells, and a digest of how the pieces interleave."""
    levels: IntArray = points_at(merged.tally, np.concatenate([each.scores for each in pieces])) - 1
    both = np.stack(placements(merged.tp, merged.fp, *merged.totals), axis=1)
    ends = np.cumsum([len(each) for each in filled])
    found = [
        both.take(own, axis=0)[cells]
        for own, cells in zip(np.split(levels, ends[:-1]), filled, strict=True)
    ]
    return found, digest(ends, levels.astype(np.uint32))


class Home(NamedTuple):
    """What a chunk sends itself of one subset's rows."""

    positive: BoolArray
    weights: Array | None
    cells: list[Array]


def gap_moments(
    home: Home, placed: Sequence[FloatArray], totals: Sequence[Any], is_sampled: bool
) -> list[list[Moments]]:
    """For each class and each two scores, the moments of the differences of their placements."""
    found = []
    for own, total in zip((home.positive, ~home.positive), map(float, totals), strict=True):
        rows = np.flatnonzero(own)
        shares = (np.ones(len(rows)) if home.weights is None else home.weights[rows]) / total
        weights = shares * shares if is_sampled else shares / total
        terms = [
            each.take(cells.take(rows)) for each, cells in zip(placed, home.cells, strict=True)
        ]
        found.append([Moments.of(a - b, weights) for a, b in itertools.combinations(terms, 2)])
    return found


class Pairs(NamedTuple):
    """Some scores on the same rows.

    Attributes:
        squares: For each class and each two scores, the sum of (share × centred difference)².
        rankings: For each score, what it has in common only with those that rank alike.
    """

    squares: FloatArray
    rankings: list[tuple[bytes, ...]]


def add_squares(chunks: Sequence[list[list[Moments]]], aucs: Sequence[float]) -> FloatArray:
    squares = np.zeros((2, len(aucs), len(aucs)))
    for chunk in chunks:
        for total, moments in zip(squares, chunk, strict=True):
            pairs = itertools.combinations(range(len(aucs)), 2)
            for (a, b), each in zip(pairs, moments, strict=True):
                total[a, b] += each.squares_about(aucs[a] - aucs[b])
    return squares + squares.transpose(0, 2, 1)
