"""Numbers and lists of thresholds as people type them."""

import decimal
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from rocwise.checks import refusal
from rocwise.errors import InputError
from rocwise.message import Message

MOST_THRESHOLDS = 100_000
# Each sign of a rule: the direction that it is for, and whether it takes in the threshold.
_SIGNS = {
    ">=": ("higher", True), "≥": ("higher", True), "≧": ("higher", True), ">": ("higher", False),
    "<=": ("lower", True), "≤": ("lower", True), "≦": ("lower", True), "<": ("lower", False),
}  # fmt: skip
_SIGNED = re.compile(rf"\s*({'|'.join(_SIGNS)})\s*(\S.*?)\s*", re.DOTALL)


class Signed(NamedTuple):
    """A rule such as "> 5.0"."""

    direction: str
    inclusive: bool
    value: str


def number(text: str) -> int | float | None:
    """The number that text spells, if any. Whole numbers stay exact at any size.

    A percentage is a share, as it is in a file's cells.

    >>> number("15.05"), number("９"), number("−2e-3"), number("5.8%"), number("youden")
    (15.05, 9, -0.002, 0.058, None)
    """
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    try:
        if is_percentage(text):
            value = float(decimal.Decimal(text[:-1]).scaleb(-2))
        else:
            value = int(text) if text.lstrip("+-").isdecimal() else float(text)
    except (ValueError, decimal.DecimalException):
        return None
    return None if value != value else value


def signed(given: object) -> Signed | None:
    """The rule that text spells with a sign, if it does.

    >>> signed("＞ 5.0"), signed("5")
    (Signed(direction='higher', inclusive=False, value='5.0'), None)
    """
    found = isinstance(given, str) and _SIGNED.fullmatch(unicodedata.normalize("NFKC", given))
    return Signed(*_SIGNS[found[1]], found[2]) if found else None


def named_rules(given: object) -> Iterator[tuple[str, str]]:
    """Each way to read text as a score's name and a rule, since a name may hold a sign too.

    >>> list(named_rules("age>65=1")), list(named_rules("crp >= 5"))
    ([('age', '>65=1'), ('age>65', '1')], [('crp ', '>= 5')])
    """
    text = unicodedata.normalize("NFKC", given) if isinstance(given, str) else ""
    for sign in re.finditer("[<>=≤≥≦≧]+", text):
        if name := text[: sign.start()]:
            yield name, text[sign.start() + (sign[0] == "=") :].strip()


def is_percentage(given: object) -> bool:
    return isinstance(given, str) and given.rstrip().endswith(("%", "％"))


def thresholds(text: str) -> list[int | float]:
    """Thresholds from a list, or from START:STOP:STEP. Steps are decimal, so none is off by a bit.

    >>> thresholds("0.5, 2"), thresholds("0.3:0:-0.1")
    ([0.5, 2], [0.3, 0.2, 0.1, 0])
    """
    values = [number(part) for part in text.split(":" if ":" in text else ",")]
    found = [value for value in values if value is not None]
    if len(found) < len(values) or (":" in text and len(found) != 3):
        raise refusal(
            "thresholds",
            text,
            Message("Give a list, such as 0.2,0.5,0.8, or START:STOP:STEP, such as 1:0.05:-0.05."),
        )
    return _stepped(found, text) if ":" in text else found


def _stepped(ends: list[int | float], text: str) -> list[int | float]:
    start, stop, step = (decimal.Decimal(repr(value)) for value in ends)
    with decimal.localcontext(prec=60):
        if not all(each.is_finite() for each in (start, stop, step)) or not step:
            raise refusal("thresholds", text, Message("Give finite ends and a step other than 0."))
        if (stop - start) * step < 0:
            raise InputError(
                "{@thresholds:{text}} steps away from its end. Use a step of {step}.",
                text=text,
                step=-step,
            )
        count = math.floor((stop - start) / step) + 1
        check_count(count)
        exact = (start + index * step for index in range(count))
        return [int(each) if _is_whole(each) else float(each) for each in exact]


def _is_whole(value: decimal.Decimal) -> bool:
    return abs(value) < 2**64 and value == value.to_integral_value()


def check_count(count: int) -> None:
    if count > MOST_THRESHOLDS:
        raise InputError(
            "{@thresholds} gives more than {most:,} values, which is the limit. Take a larger "
            "step; without it, a CSV table lists every distinct score.",
            most=MOST_THRESHOLDS,
        )
