"""Count rows by hashing where a few scores cover nearly all of them, which beats any sort."""

from typing import NamedTuple

import numpy as np

from rocwise.engine import threads
from rocwise.engine.arrays import Array, BoolArray, IntArray
from rocwise.engine.sort.packing import has_machine_type
from rocwise.engine.sort.sorting import is_strict, sort_keys

_PROBES = 8192
_ROWS_PER_PROBE = 32
# The scores that a probe meets only once estimate the share of rows that it missed (Good-Turing).
_MISSED_SHARE = 0.05
_GOLDEN_RATIO = 0x9E3779B97F4A7C15


class Collapsed(NamedTuple):
    """Far fewer, weighted rows with the same curve."""

    scores: Array
    positive: BoolArray
    weights: Array


def collapse(scores: Array, positive: BoolArray, weights: Array | None) -> Collapsed | None:
    """One row for each common score and class, and the other rows as they are; or None."""
    if len(scores) < threads.BLOCK or not has_machine_type(scores):
        return None
    bits = scores.view(f"u{scores.itemsize}")
    common = common_values(bits)
    if common is None or (weights is None and len(common) == 1 and is_strict(scores, 0)):
        return None
    cell_bits = min(15, len(common).bit_length() + 5)
    table = np.full(1 << cell_bits, common[0])
    table[hashed(common, cell_bits)] = common
    used = (hashed(table, cell_bits) == np.arange(len(table))).nonzero()[0]
    slots = (2 * used[:, None] + [0, 1]).ravel()

    def count(at: slice) -> tuple[Array, IntArray]:
        cells = hashed(bits[at], cell_bits)
        others = (table.take(cells, mode="wrap") != bits[at]).nonzero()[0]
        cells += cells
        cells |= positive[at]
        cells[others] = 2 * len(table)
        return _totals(cells, None if weights is None else weights[at], 2 * len(table))[
            slots
        ], others + at.start

    block_totals, block_others = zip(*threads.map_blocks(count, len(scores)), strict=True)
    totals, others = sum(block_totals[1:], block_totals[0]), np.concatenate(block_others)
    kept = slots[totals > 0]
    return Collapsed(
        np.concatenate([table[kept >> 1].view(scores.dtype), scores[others]]),
        np.concatenate([kept & 1 == 1, positive[others]]),
        np.concatenate(
            [totals[totals > 0], np.ones_like(others) if weights is None else weights[others]]
        ),
    )


def common_values(bits: Array) -> Array | None:
    """The values of a probe, if they stand for nearly all the rows."""
    probes = bits[:: max(_ROWS_PER_PROBE, len(bits) // _PROBES)].astype(np.int64)
    sort_keys(probes)
    edges = np.concatenate([[True], probes[1:] != probes[:-1], [True]])
    met_once = np.count_nonzero(edges[1:] & edges[:-1])
    return None if met_once > _MISSED_SHARE * len(probes) else probes[edges[1:]].astype(bits.dtype)


def hashed(bits: Array, cell_bits: int) -> Array:
    """Fibonacci hashing: the top bits of a product depend on all the bits below."""
    cells = np.multiply(bits, np.uint64(_GOLDEN_RATIO))
    cells >>= 64 - cell_bits
    return cells.view(np.int64)


def _totals(cells: IntArray, weights: Array | None, size: int) -> Array:
    if weights is None or weights.dtype.kind == "f":
        return np.bincount(cells, weights, size + 1)
    totals = np.zeros(size + 1, weights.dtype)
    np.add.at(totals, cells, weights)  # `bincount` would add whole weights as floats.
    return totals
