"""Markdown tables of simulated rates."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from benchmarks.coverage.grid import Scenario


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def span(rates: Sequence[float]) -> str:
    """The lowest and highest of some rates, in per cent."""
    low, high = f"{100 * min(rates):.1f}", f"{100 * max(rates):.1f}"
    return low if low == high else f"{low}–{high}"


def print_rates(title: str, rates: Mapping[Scenario, float]) -> None:
    """A row for each size and a column for each true AUC, holding the range over the shapes."""
    cells = defaultdict(lambda: defaultdict(list))
    for scenario, rate in rates.items():
        cells[scenario.size][scenario.auc].append(rate)
    aucs = sorted({scenario.auc for scenario in rates})
    print(f"\n{title}")
    print_table(
        ["Positives + negatives", *(f"AUC {auc}" for auc in aucs)],
        [[size, *(span(row[a]) if a in row else "" for a in aucs)] for size, row in cells.items()],
    )


def print_misses(rates: Mapping[Scenario, float], meets: Callable[[Scenario, float], bool]) -> None:
    """List the cells whose rate does not meet the target."""
    misses = {cell: rate for cell, rate in rates.items() if not meets(cell, rate)}
    print(f"\n{len(misses)} of {len(rates)} cells miss the target.")
    for cell, rate in misses.items():
        print(f"- {cell}: {rate:.1%}")
