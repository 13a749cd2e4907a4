"""How many digits a number gets. Results and renderers share this, and it loads no NumPy."""

import math


def percentage(value: float) -> str:
    """A share that the user gave, such as a confidence level, with no padding: "97.5%"."""
    return f"{100 * value:.10g}%"


def decimals_for(low: float, high: float) -> int:
    """Three decimals, or as many more as a narrow interval needs to show its width."""
    width = high - low
    return min(max(3, math.ceil(-math.log10(width / 5))), 9) if 0 < width < 0.01 else 3
