"""Pack each score and its label into one integer, sort those, and cut them into pieces.

A key is an even integer that rises along the curve, plus the label. Sorting values is several
times faster than sorting indices, and nothing has to be gathered afterwards. Within a tie,
negatives come first.
"""

import itertools
from collections.abc import Callable

import numpy as np

from rocwise.engine import threads
from rocwise.engine.arrays import Array, BoolArray, Direction
from rocwise.engine.sort.blockwise import compress
from rocwise.engine.sort.packing import NoFreeBitError, Packing, choose_packing, has_machine_type
from rocwise.engine.sort.pieces import Distinct, Packed, Piece, Tie
from rocwise.engine.sort.sorting import is_strict, sort_keys, trend


def sorted_pieces(scores: Array, positive: BoolArray, direction: Direction) -> list[Piece]:
    """The rows, from the strictest threshold to the most lenient."""
    falling = direction == "higher"
    if not has_machine_type(scores):
        values, ranks = np.unique(scores, return_inverse=True)
        by_rank = choose_packing(ranks, falling)
        return _cut(_sorted(ranks, positive, by_rank), lambda keys: values[by_rank.decode(keys)])
    slope = trend(scores)
    if slope is not None:
        # Scores that are all equal, or all distinct and in order, need no keys.
        needs_no_keys = is_strict(scores, slope)
        if slope == (1 if falling else -1):
            scores, positive = scores[::-1], positive[::-1]
        if needs_no_keys and slope == 0:
            return [Tie(scores[:1], len(scores), int(np.count_nonzero(positive)))]
        if needs_no_keys:
            return [Distinct(scores[at], positive[at]) for at in threads.blocks(len(scores))]
    try:
        packing = choose_packing(scores, falling)
        keys = _sorted(scores, positive, packing, nearly_sorted=slope is not None)
    except NoFreeBitError:
        keys = None  # The abandoned keys are freed only on leaving this clause.
    return (
        _by_side_of_zero(scores, positive, falling) if keys is None else _cut(keys, packing.decode)
    )


def _sorted(
    scores: Array,
    positive: BoolArray,
    packing: Packing,
    *,
    nearly_sorted: bool = False,
    overwrite: bool = False,
) -> Array:
    key_type = packing.key_type
    in_place = overwrite and scores.itemsize == key_type.itemsize
    keys = scores.view(key_type) if in_place else np.empty(len(scores), key_type)

    def pack(at: slice) -> None:
        block = keys[at]
        packing.encode(scores[at], block)
        block |= positive[at]

    threads.map_blocks(pack, len(keys))
    sort_keys(keys, nearly_sorted)
    return keys


def _by_side_of_zero(scores: Array, positive: BoolArray, falling: bool) -> list[Piece]:
    """Where no bit is free for the label, each half of the number line still has one."""
    is_float = scores.dtype.kind == "f"
    upper = scores > (0 if is_float else np.iinfo(scores.dtype).min + (1 << 63) - 1)
    pieces = []
    for is_upper in (falling, not falling):
        chosen = upper if is_upper else ~upper
        if chosen.any():
            side = compress(scores, chosen)
            packing = choose_packing(side, falling, none_above_zero=not is_upper)
            keys = _sorted(side, compress(positive, chosen), packing, overwrite=True)
            pieces += _cut(keys, packing.decode)
    return pieces


def _cut(keys: Array, decode: Callable[[Array], Array]) -> list[Piece]:
    """Cut between ties, into pieces that are about a block long or are one long tie."""
    if len(keys) <= (block := threads.BLOCK):
        return [Packed(keys, decode)]
    at_edges = keys[block::block]
    starts, stops = keys.searchsorted(at_edges & -2), keys.searchsorted(at_edges | 1, "right")
    edges = sorted({0, len(keys), *starts.tolist(), *stops[stops - starts > block].tolist()})
    return [_piece(keys[start:stop], decode) for start, stop in itertools.pairwise(edges)]


def _piece(keys: Array, decode: Callable[[Array], Array]) -> Piece:
    if keys.item(0) >> 1 != keys.item(-1) >> 1:
        return Packed(keys, decode)
    return Tie(decode(keys[:1]), len(keys), len(keys) - int(keys.searchsorted(keys[0] | 1)))
