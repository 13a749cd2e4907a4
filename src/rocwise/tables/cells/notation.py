"""One number as people write it: `1,234.5`, `0,13`, `12%`, `０．５`, `<0.05` or `100以上`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rocwise.tables.spelling import MISSING

# Not NFKC, which would turn 10² into 102.
_PLAIN_FORMS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("\u00a0\u2009\u202f\u3000", " ")
    | dict.fromkeys("\0\u200b\ufeff", "")
    | dict.fromkeys("−–", "-")
    | dict.fromkeys("≤≦", "<=")
    | dict.fromkeys("≥≧", ">=")
    | {"’": "'"}
)
_MISSING = frozenset((*MISSING, "null", ".", "\\n"))
_JAPANESE_BOUNDS = {"未満": "<", "以下": "<=", "以上": ">=", "超": ">", None: ""}
_NUMBER = re.compile(
    r"(?P<bound>[<>]=?)? *(?P<sign>[+-]?)(?P<digits>[.,]?[0-9](?:[0-9.,]|[ '][0-9])*)"
    r"(?:e(?P<exponent>[+-]?[0-9]{1,4}))? *(?P<percent>%)? *(?P<suffix>未満|以下|以上|超)?"
)
_LONGEST = 400
# Numbers that differ only in these digits are written the same way.
_ONES = str.maketrans("23456789", "1" * 8)
# By decimal mark; for Python's regular expressions and for those of Polars.
DIGITS = {
    ".": r"([0-9]*|[1-9][0-9]{0,2}([, '][0-9]{3})+)(\.[0-9]*)?",
    ",": r"([0-9]*|[1-9][0-9]{0,2}([. '][0-9]{3})+)(,[0-9]*)?",
}


class Written(NamedTuple):
    """A number's parts, before its decimal mark is known."""

    bound: str
    """"<", "<=", ">", ">=", or "" for a measured value."""
    sign: str
    digits: str
    exponent: int
    is_percent: bool
    marks: str
    """The decimal marks under which the digits make sense: ".", "," or both."""

    @property
    def is_ambiguous(self) -> bool:
        return len(self.marks) == 2 and ("." in self.digits or "," in self.digits)

    def plain(self, mark: str) -> str:
        """The number as Python writes it, taking `mark` for the decimal mark."""
        whole, _, fraction = self.digits.partition(mark)
        digits = self.sign + "".join(filter(str.isdigit, whole))
        # Moving the exponent is exact, where dividing by 100 would round twice.
        exponent = self.exponent - 2 * self.is_percent
        return f"{digits}.{fraction}e{exponent}" if fraction or exponent else digits


def is_missing(text: str) -> bool:
    return text.translate(_PLAIN_FORMS).strip().lower() in _MISSING


def written(text: str) -> Written | None:
    """The parts of the number in `text`, or None if it holds anything else.

    >>> written("＜1.234,5 %").plain(","), written("1,234").is_ambiguous, written("1-2")
    ('1234.5e-2', True, None)
    """
    if len(text) > _LONGEST:
        return None
    found = _NUMBER.fullmatch(text.translate(_PLAIN_FORMS).strip().lower())
    if found is None or (found["bound"] and found["suffix"]):
        return None
    digits = found["digits"]
    marks = "".join(mark for mark, form in DIGITS.items() if re.fullmatch(form, digits))
    if found["exponent"] and len(marks) == 2:
        marks = "," if "," in digits else "."
    bound = found["bound"] or _JAPANESE_BOUNDS[found["suffix"]]
    exponent, is_percent = int(found["exponent"] or 0), bool(found["percent"])
    return Written(bound, found["sign"], digits, exponent, is_percent, marks) if marks else None


def marks_shown(numbers: Iterable[Written | None]) -> set[str]:
    """The decimal marks that these numbers prove to be in use."""
    marked = (each for each in numbers if each and not each.digits.isdigit())
    return {each.marks for each in marked if len(each.marks) == 1}


class Habit(NamedTuple):
    """The decimal mark to assume where a column leaves it open; None if there is no telling."""

    for_point: str | None = "."
    """In a number such as 1.234."""
    for_comma: str | None = None
    """In a number such as 1,234."""
    is_declared: bool = False
    doubts_points: bool = False
    """Whether 1.234 may be a thousand and more after all, unless its own column says not."""


def habit_of(cells: Iterable[str], separator: str) -> Habit:
    """A file's habit, as a sample of its cells and its separator show it."""
    # Only fractions count here: an unrelated column's 192.168.100.200 proves nothing.
    numbers = map(written, {cell.translate(_ONES) for cell in cells})
    shown = marks_shown(each for each in numbers if each and each.marks in each.digits)
    if shown == {","}:
        return Habit("." if separator == "," else ",", ",")
    return Habit(".", "." if shown == {"."} else None, doubts_points=separator != ",")
