"""Checks of the plain options that public functions share."""

import numbers
from typing import Any

from rocwise.errors import InputError


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    """Refuse a value that is not one of the choices."""
    if not (value is None or isinstance(value, str)) or value not in choices:
        listed = ", ".join(repr(choice) for choice in choices[:-1])
        raise InputError(f"{name} is {value!r}. Use {listed} or {choices[-1]!r}.")


def check_direction(direction: Any) -> None:
    check_choice("direction", direction, ("higher", "lower"))


def check_share(name: str, value: Any, *, ends: bool = False) -> float:
    """A number between 0 and 1; with `ends`, 0 and 1 themselves pass too."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if is_number and (0 <= float(value) <= 1 if ends else 0 < float(value) < 1):
        return float(value)
    allowed = "from 0 to 1" if ends else "between 0 and 1"
    raise InputError(f"{name} is {value!r}. Use a number {allowed}, such as 0.95 for 95%.")
