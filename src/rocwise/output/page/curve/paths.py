"""Lines as short SVG path data, in a square of 1,000 units whose origin is at the bottom left."""

from typing import Any

import numpy as np

from rocwise.engine.arrays import IntArray

UNITS = 1000


def units(shares: Any) -> IntArray:
    """Shares of an axis as whole units."""
    whole: IntArray = np.rint(np.asarray(shares, np.float64) * UNITS).astype(np.intp)
    return whole


def line(x: Any, y: Any) -> str:
    """The line through points given as shares. Moves in one direction are merged.

    >>> line([0, 0, 0, 0.5, 1], [0, 0.25, 0.5, 0.5, 1])
    'M0 1000v-500h500l500-500'
    """
    points = np.stack([units(x), UNITS - units(y)], axis=1)
    moves = np.diff(points, axis=0)
    moves = moves[moves.any(axis=1)]
    if len(moves) > 1:
        (dx, dy), (next_dx, next_dy) = moves[:-1].T, moves[1:].T
        turns = (dx * next_dy != dy * next_dx) | (dx * next_dx + dy * next_dy < 0)
        moves = np.add.reduceat(moves, np.append(0, turns.nonzero()[0] + 1))
    return f"M{points[0, 0]} {points[0, 1]}" + "".join(_move(*move) for move in moves.tolist())


def _move(dx: int, dy: int) -> str:
    if dx and dy:
        return f"l{dx}{dy}" if dy < 0 else f"l{dx} {dy}"
    return f"h{dx}" if dx else f"v{dy}"


def dots(x: Any, y: Any) -> str:
    """Points, as lines of no length for a round cap to show. Those that coincide are drawn once.

    >>> dots([0.25, 0.25], [0.5, 0.5])
    'M250 500h0'
    """
    places = zip(units(x).tolist(), (UNITS - units(y)).tolist(), strict=True)
    return "".join(f"M{across} {down}h0" for across, down in dict.fromkeys(places))


def stairs(x: Any, y: Any) -> str:
    """A line that reaches each point by going across, then up or down.

    >>> stairs([0, 0.5, 1], [0, 0.5, 0.5])
    'M0 1000h500v-500h500'
    """
    return line(np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1])


def bars(left: Any, right: Any, heights: Any, base: float) -> str:
    """Rectangles that stand on `base`, or hang from it. One that is not empty is always visible.

    >>> bars([0, 0.5], [0.4, 0.9], [0.25, 0], base=0.5)
    'M0 500v-250h400v250'
    """
    sizes = np.sign(heights) * np.maximum(units(np.abs(heights)), UNITS // 125)
    found = zip(units(left), units(right), sizes.astype(int), strict=True)
    y = UNITS - units(base)
    return "".join(f"M{x} {y}v{-size}h{end - x}v{size}" for x, end, size in found if size)
