"""An axis of FPR in powers of ten, which opens up the corner where rare positives are found."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from rocwise.engine.arrays import FloatArray
from rocwise.engine.tally import Tally
from rocwise.output.page.curve.paths import UNITS, line, units

_LABELS = ("1", "0.1", "0.01", "10⁻³", "10⁻⁴", "10⁻⁵", "10⁻⁶")


class LogAxis(NamedTuple):
    """From so many `decades` below 1 up to 1. Smaller rates, and 0, lie on its left edge."""

    decades: int

    @classmethod
    def of(cls, tallies: Iterable[Tally]) -> Self:
        """The axis that reaches each curve's first false positive."""
        least = min(each.fp[each.fp.searchsorted(0, "right")] / each.fp[-1] for each in tallies)
        return cls(min(max(math.ceil(-math.log10(least)), 2), len(_LABELS) - 1))

    def place(self, fpr: Any) -> FloatArray:
        """Where each rate lies, from 0 to 1."""
        places: FloatArray = 1 + np.log10(np.maximum(fpr, 10.0**-self.decades)) / self.decades
        return places

    def rates(self, count: int) -> FloatArray:
        """Rates that are evenly spaced along the axis."""
        return np.logspace(-self.decades, 0, count)

    def labels(self) -> tuple[str, ...]:
        return _LABELS[self.decades :: -1]

    def grid(self) -> str:
        """A line up from each label, and across at each quarter."""
        up = (f"M{x} 0v{UNITS}" for x in units(np.arange(1, self.decades) / self.decades))
        return "".join(up) + "M0 250h1000m0 250H0m0 250h1000"

    def chance(self) -> str:
        """The line on which TPR equals FPR."""
        return line(np.linspace(0, 1, 60), self.rates(60))
