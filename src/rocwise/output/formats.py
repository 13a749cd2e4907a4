"""How numbers are written, the same in every renderer.

What is returned is text that remembers its numbers, so a table's cell can be a number in a
spreadsheet. Text that is joined to anything else is plain again.
"""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, Protocol, Self

from rocwise.message import Lang, Message, say
from rocwise.rounding import decimals_for, percentage

UNDEFINED = "–"
share = percentage
_NUMERAL = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?")

_RULES = {
    ("higher", True): Message("≥ {value}"),
    ("higher", False): Message("> {value}"),
    ("lower", True): Message("≤ {value}"),
    ("lower", False): Message("< {value}"),
}


class Interval(Protocol):
    """An `Estimate`, a `Difference` or anything else with a value between two limits."""

    @property
    def value(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


class Numeric(str):
    """Text that is made of `parts`, which are numbers that were written one by one."""

    parts: tuple[str, ...] = ()

    def __new__(cls, text: str, *parts: str) -> Self:
        numeric = super().__new__(cls, text)
        numeric.parts = parts
        return numeric


class Number(Numeric):
    """One number's text, with its unrounded `value`.

    >>> Number("12 days", 12.04).value, percent(0.75944).value
    (12.04, 0.75944)
    """

    value: float

    def __new__(cls, text: str, value: float = math.nan) -> Self:
        number = super().__new__(cls, text)
        number.value = value
        return number


class Span(Numeric):
    """An interval's text. Its `parts` are the two limits."""


class Estimated(Numeric):
    """The text of a value with its interval. Its `parts` are the value and the `Span`."""


# A style writes one number, given the decimals that a share would need.
Style = Callable[[float, int], str]


def decimal(value: float, digits: int = 3) -> str:
    """A fixed number of decimals. Only a true 1 is written as 1.

    >>> decimal(0.73137), decimal(0.99996), decimal(1.0), decimal(float("nan"))
    ('0.731', '0.99996', '1.000', '–')
    """
    if not math.isfinite(value):
        return UNDEFINED if math.isnan(value) else "∞" if value > 0 else "-∞"
    return Number(f"{value:z,.{_short_of_one(value, digits)}f}", value)


def coarse(value: float, digits: int) -> str:
    """One decimal fewer than an AUC has."""
    return decimal(value, digits - 1)


def small_share(value: float) -> str:
    """A share that may be tiny, such as a prevalence: `decimal`, with two significant digits.

    >>> small_share(0.3726), small_share(0.0123), small_share(0.00019), small_share(0.0)
    ('0.373', '0.012', '0.00019', '0.000')
    """
    return decimal(value, 1 - math.floor(math.log10(value)) if 0 < value < 0.01 else 3)


def percent(value: float, digits: int = 3) -> str:
    """A share in percent, as precise as `decimal` with the same `digits`.

    >>> percent(0.7594), percent(0.99996)
    ('75.9%', '99.996%')
    """
    if math.isnan(value):
        return UNDEFINED
    digits = _short_of_one(1 - abs(value), _short_of_one(value, digits))
    return Number(f"{100 * value:z.{digits - 2}f}%", value)


def percents(values: Iterable[float], digits: Iterable[int]) -> list[str]:
    """`percent` of each as plain text, which is quicker. A live figure holds thousands.

    >>> percents([0.7594, 0.99996, math.nan], [4, 3, 3])
    ['75.94%', '99.996%', '–']
    """
    return [
        "%.*f%%" % (n - 2, 100 * value) if 0.001 < value < 0.999 else percent(value, n)  # noqa: UP031
        for value, n in zip(values, digits, strict=False)
    ]


def ratio(value: float, digits: int = 3) -> str:
    """A likelihood or odds ratio, to three significant digits or to the unit.

    >>> ratio(24.648), ratio(0.04812), ratio(1234.5), ratio(float("inf"))
    ('24.6', '0.0481', '1,234', '∞')
    """
    if not 0 < value < math.inf:
        return decimal(value, 0)
    decimals = max(0, min(digits, 4) - 1 - math.floor(math.log10(value)))
    return Number(f"{value:,.{decimals}f}", value)


def _short_of_one(value: float, digits: int) -> int:
    while digits < 9 and round(value, digits) == 1 > value:
        digits += 1
    return digits


def count(value: float) -> str:
    """Rows, or their weight.

    >>> count(1200), count(12.3456)
    ('1,200', '12.3')
    """
    if float(value).is_integer():
        return Number(f"{int(value):,}", value)
    return Number(f"{value:,.1f}", value) if value >= 10 else ratio(value)


def pvalue(value: float, is_bound: bool = False) -> str:
    """As journals ask: three decimals, "<0.001" below that, and never rounded onto 0.05.

    >>> pvalue(0.0312), pvalue(1e-9), pvalue(0.04996), pvalue(2 / 2001, is_bound=True)
    ('0.031', '<0.001', '0.04996', '≤0.001')
    """
    if is_bound:
        return Number(f"≤{math.ceil(round(value * 1000, 6)) / 1000:.3f}", value)
    if value < 0.001:
        return Number("<0.001", value)
    return decimal(value, next((n for n in range(3, 9) if not value < 0.05 <= round(value, n)), 9))


def threshold(value: Any) -> str:
    """The shortest text that reads back as this very score, in the score's own type.

    >>> import numpy as np
    >>> threshold(15.05), threshold(3.0), threshold(np.float32(0.7)), threshold(True)
    ('15.05', '3', '0.7', '1')
    """
    return _read_back(spelt(value))


def spelt(value: Any) -> str:
    """`threshold` as plain text."""
    text = str(value)
    return "1" if text == "True" else "0" if text == "False" else text.removesuffix(".0")


def _read_back(text: str) -> str:
    """A threshold's text is exact, so the number is the one that it spells. A grade has none."""
    return Number(text, float(text)) if _NUMERAL.fullmatch(text) else text


def rule(value: Any, direction: str, lang: Lang, *, inclusive: bool = True) -> str:
    """Which scores are called positive. `value` is a threshold, its text, or None.

    >>> rule(15.05, "higher", "en"), rule(15.05, "lower", "ja")
    ('≥ 15.05', '15.05 以下')
    """
    if value is None:
        return say(lang, "none (all negative)")
    text = _read_back(value) if isinstance(value, str) else threshold(value)
    said = _RULES[direction, inclusive](lang, value=text)
    return Number(said, text.value) if isinstance(text, Number) else said


def level(confidence_level: float, lang: Lang) -> str:
    """An interval's heading: "95% CI" or "95%信頼区間"."""
    return say(lang, "{level} CI", level=share(confidence_level))


def value(of: Interval, style: Style = decimal) -> str:
    """The value alone, with as many decimals as its interval has."""
    return style(of.value, decimals_for(of.low, of.high))


def between(low: str, high: str, lang: Lang) -> str:
    """Two ends that are already written."""
    return Span(say(lang, "{low} to {high}", low=low, high=high), low, high)


def span(of: Interval, lang: Lang, style: Style = decimal) -> str:
    """The interval alone: "0.619 to 0.820"."""
    if math.isnan(of.low) and math.isnan(of.high):
        return UNDEFINED
    digits = decimals_for(of.low, of.high)
    return between(style(of.low, digits), style(of.high, digits), lang)


def estimate(of: Interval, lang: Lang, style: Style = decimal, at: float | None = None) -> str:
    """A value with its interval, which is named if its confidence level is given as `at`.

    >>> from rocwise import Estimate
    >>> auc = Estimate(value=0.7314, low=0.6192, high=0.8201, se=0.05, method="logit")
    >>> estimate(auc, "en", at=0.95), estimate(auc, "ja", percent)
    ('0.731 (95% CI 0.619 to 0.820)', '73.1%（61.9%～82.0%）')
    """
    limits = span(of, lang, style)
    if limits == UNDEFINED:
        return value(of, style)
    named = limits if at is None else f"{level(at, lang)} {limits}"
    centre = value(of, style)
    return Estimated(say(lang, "{value} ({span})", value=centre, span=named), centre, limits)


def quoted(of: Any, lang: Lang, style: Style = decimal) -> str:
    """The same for a sentence, with the interval named by its own confidence level."""
    return estimate(of, lang, style, of.confidence_level)


def with_level(heading: str | Message, confidence_level: float, lang: Lang) -> str:
    """What stands over a column of estimates: "Odds ratio (95% CI)"."""
    return say(lang, "{measure} ({level})", measure=heading, level=level(confidence_level, lang))
