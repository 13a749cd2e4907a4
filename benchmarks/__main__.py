"""Time rocwise beside its peers, and print Markdown tables of ratios and peak memory."""

import argparse
import importlib
import pkgutil
import re
import sys

from benchmarks import speed
from benchmarks.harness import disagreeing, measure

_HEADER = (
    "| Job | Rows | rocwise | Fastest peer | Ratio | Target "
    "| Peak MB, ours / peer | Other ratios |\n"
    "|---|--:|--:|---|--:|--:|--:|---|"
)


def main():
    topics = [module.name for module in pkgutil.iter_modules(speed.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(topics)}; all by default")
    parser.add_argument("--rows", nargs="+", type=lambda text: int(float(text)), help="as in 1e6")
    parser.add_argument("--only", default="", help="a regular expression for the jobs' names")
    parser.add_argument("--without", nargs="+", default=[], help="peers to leave out")
    options = parser.parse_args()
    agreed = True
    for topic in options.topics or topics:
        module = importlib.import_module(f"benchmarks.speed.{topic}")
        print(f"\n### {module.__doc__.splitlines()[0]}\n\n{_HEADER}")
        for rows in options.rows or module.ROWS:
            for case in module.cases(rows):
                if re.search(options.only, case.name):
                    case.peers = {k: v for k, v in case.peers.items() if k not in options.without}
                    agreed &= _report(case, rows, getattr(module, "IN_PROCESS", True))
    return 0 if agreed else 1


def _report(case, rows, in_process):
    timings = measure(case)
    ours = timings["rocwise"]
    ratios = {name: timing.seconds / ours.seconds for name, timing in timings.items()}
    fastest = min(case.peers, key=ratios.get, default=None)
    memory = [f"{timings[name].peak_bytes / 1e6:.0f}" for name in ("rocwise", fastest) if name]
    target = ""
    if fastest and case.target:
        target = f"{case.target:g}x" + (" MISSED" if ratios[fastest] < case.target else "")
    others = [f"{name} {ratios[name]:.1f}x" for name in ratios if name not in ("rocwise", fastest)]
    wrong = disagreeing(case, timings)
    cells = [
        case.name,
        f"{rows:,}",
        _duration(ours.seconds),
        f"{fastest} {_duration(timings[fastest].seconds)}" if fastest else "none",
        f"{ratios[fastest]:.1f}x" if fastest else "",
        target,
        " / ".join(memory) if in_process else "",
        ", ".join(others + [f"{name} DISAGREES" for name in wrong]),
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return not wrong


def _duration(seconds):
    seconds = float(f"{seconds:.3g}")
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


if __name__ == "__main__":
    sys.exit(main())
