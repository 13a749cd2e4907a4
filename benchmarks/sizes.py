"""Sizes that nobody tuned to, and a picture of the ratios across them."""

import bisect
import math
import textwrap
from collections import defaultdict
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

from benchmarks.data import generator

_PANELS_A_ROW = 3
# So many of a panel's slowest jobs are named. The others are grey.
_NAMED = 2
_LABEL_WIDTH = 36
_SIZES_STREAM = 1000
_EDGES = (3_000, 30_000, 300_000, 3_000_000)
_BANDS = ("Under 3,000 rows", "To 30,000", "To 300,000", "To 3 million", "More")


class Point(NamedTuple):
    """One job at one size. `ratio` is the fastest peer's time over ours; None with no peer."""

    topic: str
    job: str
    rows: int
    seconds: float
    peer: str | None
    ratio: float | None
    target: float | None
    agreed: bool


def draw_sizes(span, count):
    """One seeded size from each of `count` equal steps on a log scale, so that no gap is wide."""
    low, high = min(span), max(span)
    shares = (np.arange(count) + generator(_SIZES_STREAM).random(count)) / count
    return sorted({round(low * (high / low) ** share) for share in shares.tolist()})


def duration(seconds, digits=3):
    seconds = float(f"{seconds:.{digits}g}")
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def summary(points):
    """A Markdown table of each job's range in each band of sizes: of ratios, or else of times."""
    jobs = defaultdict(lambda: [[] for _ in _BANDS])
    for point in points:
        jobs[point.topic, point.job][bisect.bisect(_EDGES, point.rows)].append(point)
    lines = [("Topic", "Job", *_BANDS), ("---", "---", *["--:"] * len(_BANDS))]
    lines += [(*names, *map(_range, bands)) for names, bands in jobs.items()]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _range(points):
    if ratios := sorted(point.ratio for point in points if point.ratio is not None):
        texts = [f"{ratio:.1f}" if ratio < 10 else f"{ratio:,.0f}" for ratio in ratios]
    else:
        texts = [duration(seconds, 2) for seconds in sorted(point.seconds for point in points)]
    return "\N{EN DASH}".join(dict.fromkeys(texts[:1] + texts[-1:]))


def plot(points, file):
    """A line for each job, and a panel for each topic.

    In a lone topic, jobs whose names agree up to a comma share a panel.
    """
    from matplotlib.figure import Figure

    panels = defaultdict(lambda: defaultdict(list))
    is_lone = len({point.topic for point in points}) == 1
    for point in points:
        if point.ratio is not None:
            title, _, variant = point.job.partition(", ")
            title, variant = (title, variant) if is_lone else (point.topic, point.job)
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
        _draw_panel(axes, lines, is_lone)
        if index % columns == 0:
            axes.set_ylabel(f"Times as fast as {peer}")
    figure.savefig(file, dpi=130)


def _draw_panel(axes, lines, is_one_job):
    from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

    slowest = sorted(lines, key=lambda name: geometric_mean(p.ratio for p in lines[name]))
    for name, line in lines.items():
        label = textwrap.fill(name, _LABEL_WIDTH)
        style = {"label": label} if name in slowest[:_NAMED] else {"color": "0.7", "zorder": 1.9}
        axes.loglog([p.rows for p in line], [p.ratio for p in line], ".-", lw=1, **style)
    aims = [(p.rows, p.target) for p in next(iter(lines.values())) if p.target]
    if aims and is_one_job:
        axes.plot(*zip(*aims, strict=True), "--", color="0.4", lw=1, label="Target")
    axes.axhline(1, color="black", lw=0.8)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_one_job else (1,)))
    axes.yaxis.set_major_formatter("{x:,g}×")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("Rows")
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, fontsize="small")
