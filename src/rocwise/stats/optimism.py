"""How much a cut-off flatters itself when it is chosen and judged on the same rows."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Corrected:
    """What to expect of a chosen cut-off on new data: each apparent value less its optimism."""

    sensitivity: float
    specificity: float
    youden: float
    accuracy: float
    n_resamples: int

    def __repr__(self) -> str:
        return (
            f"sensitivity {self.sensitivity:.3f}, specificity {self.specificity:.3f}, "
            f"Youden's index {self.youden:.3f}, accuracy {self.accuracy:.3f} "
            f"(corrected for optimism, {self.n_resamples:,} resamples)"
        )


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Stability:
    """The scores between which a `share` of the resamples put the cut-off."""

    low: Any
    high: Any
    share: float
    n_resamples: int

    def __repr__(self) -> str:
        return (
            f"{self.low} to {self.high} in {100 * self.share:g}% of {self.n_resamples:,} resamples"
        )


@dataclass(eq=False)
class Choice:
    tally: Any
    rule: Any
    tied: Any
    function: Any = None

    def corrected(
        self, sensitivity: float, specificity: float, prevalence: Any
    ) -> Corrected | None:
        return None

    def stability(self, share: float) -> Stability | None:
        return None
