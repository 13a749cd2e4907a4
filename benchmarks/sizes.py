"""Sizes that nobody tuned to, and a picture of the ratios across them."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from benchmarks.data import generator

_PANELS_A_ROW = 3
_SIZES_STREAM = 1000


class Point(NamedTuple):
    """One job at one size. `ratio` is the fastest peer's time over ours; None with no peer."""

    job: str
    rows: int
    peer: str | None
    ratio: float | None
    target: float | None
    agreed: bool


def draw_sizes(span, count):
    """One seeded size from each of `count` equal steps on a log scale, so that no gap is wide."""
    low, high = min(span), max(span)
    shares = (np.arange(count) + generator(_SIZES_STREAM).random(count)) / count
    return sorted({round(low * (high / low) ** share) for share in shares.tolist()})


def plot(points, file):
    """A line for each job. Jobs whose names agree up to a comma share a panel."""
    from matplotlib.figure import Figure

    panels = defaultdict(lambda: defaultdict(list))
    for point in points:
        if point.ratio is not None:
            title, _, variant = point.job.partition(", ")
            panels[title][variant or "rocwise"].append(point)
    if not panels:
        raise SystemExit("No job had a peer, so there is no ratio to draw.")
    peers = {point.peer for point in points} - {None}
    peer = peers.pop() if len(peers) == 1 else "the fastest peer"
    columns, rows = min(len(panels), _PANELS_A_ROW), math.ceil(len(panels) / _PANELS_A_ROW)
    figure = Figure((3.6 * columns, 3.3 * rows), layout="constrained")
    first = None
    for index, (title, lines) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, columns, index + 1, sharey=first, title=title)
        first = first or axes
        _draw_panel(axes, lines)
        if index % columns == 0:
            axes.set_ylabel(f"Times as fast as {peer}")
    figure.savefig(file, dpi=130)


def _draw_panel(axes, lines):
    from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

    for name, line in lines.items():
        axes.loglog([p.rows for p in line], [p.ratio for p in line], ".-", lw=1, label=name)
    if aims := [(p.rows, p.target) for p in next(iter(lines.values())) if p.target]:
        axes.plot(*zip(*aims, strict=True), "--", color="0.4", lw=1, label="Target")
    axes.axhline(1, color="black", lw=0.8)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}×")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("Rows")
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, fontsize="small")
