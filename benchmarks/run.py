"""Time rocwise beside its peers, and print Markdown tables of ratios and peak memory.

Each size is timed in a fresh process, since what the allocator holds from one speeds up the next.
"""

import argparse
import importlib
import multiprocessing
import pkgutil
import re
from concurrent.futures import ProcessPoolExecutor

from benchmarks import speed
from benchmarks.harness import disagreeing, measure
from benchmarks.sizes import Point, draw_sizes, duration, plot, summary

_HEADER = (
    "| Job | Rows | rocwise | Fastest peer | Ratio | Target "
    "| Peak MB, ours / peer | Other ratios |\n"
    "|---|--:|--:|---|--:|--:|--:|---|"
)


def main():
    options = _parser().parse_args()
    points = []
    for topic in options.topics or _topics():
        module = _module(topic)
        print(f"\n### {module.__doc__.splitlines()[0]}\n\n{_HEADER}", flush=True)
        sizes = options.rows or module.ROWS
        for rows in draw_sizes(sizes, options.draw) if options.draw else sizes:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                points += fresh.submit(time_topic, topic, rows, options).result()
    if options.draw:
        print(f"\n### By size\n\n{summary(points)}")
    if options.plot:
        plot(points, options.plot)
    return 0 if all(point.agreed for point in points) else 1


def _topics():
    return [module.name for module in pkgutil.iter_modules(speed.__path__)]


def _module(topic):
    return importlib.import_module(f"benchmarks.speed.{topic}")


def _parser():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(_topics())}; all by default")
    parser.add_argument("--rows", nargs="+", type=lambda text: int(float(text)), help="as in 1e6")
    parser.add_argument(
        "--draw",
        type=int,
        metavar="N",
        help="time N random sizes, on a log scale from the fewest rows to the most",
    )
    parser.add_argument("--plot", metavar="FILE", help="draw the ratios against the rows")
    parser.add_argument("--only", default="", help="a regular expression for the jobs' names")
    parser.add_argument("--without", nargs="+", default=[], help="peers to leave out")
    return parser


def time_topic(topic, rows, options):
    """Print a line for each of a topic's jobs at one size, and give their points."""
    module, points = _module(topic), []
    for case in module.cases(rows):
        if re.search(options.only, case.name):
            case.peers = {k: v for k, v in case.peers.items() if k not in options.without}
            points.append(_report(topic, case, rows, getattr(module, "IN_PROCESS", True)))
    return points


def _report(topic, case, rows, in_process):
    timings = measure(case)
    ours = timings["rocwise"]
    ratios = {name: timing.seconds / ours.seconds for name, timing in timings.items()}
    fastest = min(case.peers, key=ratios.get, default=None)
    memory = [f"{timings[name].peak_bytes / 1e6:.0f}" for name in ("rocwise", fastest) if name]
    target = ""
    if fastest and case.target:
        target = f"{case.target:.3g}x" + (" MISSED" if ratios[fastest] < case.target else "")
    others = [f"{name} {ratios[name]:.1f}x" for name in ratios if name not in ("rocwise", fastest)]
    wrong = disagreeing(case, timings)
    cells = [
        case.name,
        f"{rows:,}",
        duration(ours.seconds),
        f"{fastest} {duration(timings[fastest].seconds)}" if fastest else "none",
        f"{ratios[fastest]:.1f}x" if fastest else "",
        target,
        " / ".join(memory) if in_process else "",
        ", ".join(others + [f"{name} DISAGREES" for name in wrong]),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    against = (fastest, ratios.get(fastest), case.target, not wrong)
    return Point(topic, case.name, rows, ours.seconds, *against)
