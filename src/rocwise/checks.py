"""Checks of the plain options that public functions share."""

import numbers
from typing import Any, Literal

import numpy as np

from rocwise.errors import InputError

Lang = Literal["en", "ja"]
LANGUAGES: tuple[Lang, ...] = ("en", "ja")


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    """Refuse a value that is not one of the choices."""
    if not (value is None or isinstance(value, str)) or value not in choices:
        listed = ", ".join(repr(choice) for choice in choices[:-1])
        raise InputError(f"{name} is {value!r}. Use {listed} or {choices[-1]!r}.")


def check_direction(direction: Any) -> None:
    check_choice("direction", direction, ("higher", "lower"))


def check_flag(name: str, value: Any) -> bool:
    """True or False. Text such as "no" would otherwise count as true."""
    if isinstance(value, numbers.Integral | np.bool_) and value in (0, 1):
        return bool(value)
    raise InputError(f"{name} is {value!r}. Use True or False.")


def is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def is_whole(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def check_positive(name: str, value: Any, most: float = 1e100) -> float:
    """A number above 0 that is within a factor `most` of 1, so that products stay finite."""
    if is_number(value) and 1 / most < float(value) < most:
        return float(value)
    raise InputError(f"{name} is {value!r}. Use a finite number above 0.")


def check_share(name: str, value: Any, *, ends: bool = False) -> float:
    """A number between 0 and 1; with `ends`, 0 and 1 themselves pass too."""
    if is_number(value) and (0 <= float(value) <= 1 if ends else 0 < float(value) < 1):
        return float(value)
    allowed = "from 0 to 1" if ends else "between 0 and 1"
    raise InputError(f"{name} is {value!r}. Use a number {allowed}, such as 0.95 for 95%.")


def only_one(verb: str, **arguments: Any) -> tuple[str, Any]:
    """The name and value of the one argument that was given."""
    given = [(name, value) for name, value in arguments.items() if value is not None]
    if len(given) != 1:
        found = " and ".join(name for name, _ in given) or "no target"
        raise InputError(f"{verb} was given {found}. Pass exactly one of: {', '.join(arguments)}.")
    return given[0]


def check_prevalence(prevalence: Any) -> float | None:
    """A stated prevalence; None stands for the sample's own."""
    return None if prevalence is None else check_share("prevalence", prevalence)
