"""Run the simulations: ``python -m benchmarks.coverage [TOPIC ...] [--replicates N]``.

A topic is a module of this package with ``main(replicates: int = ...)``, which prints its tables.
"""

import argparse
import importlib
import pkgutil
from pathlib import Path

SHARED = {"__main__", "grid", "pairs", "report", "studies"}


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    topics = sorted({module.name for module in modules} - SHARED)
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of: {', '.join(topics)}")
    parser.add_argument("--replicates", type=int, help="samples a cell (default: the topic's own)")
    arguments = parser.parse_args()
    if unknown := set(arguments.topics) - set(topics):
        parser.error(f"no topic {', '.join(sorted(unknown))}; choose from {', '.join(topics)}")
    options = {} if arguments.replicates is None else {"replicates": arguments.replicates}
    for topic in arguments.topics or topics:
        print(f"\n## {topic}", flush=True)
        importlib.import_module(f"{__package__}.{topic}").main(**options)


if __name__ == "__main__":
    main()
