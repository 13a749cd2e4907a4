"""Checks of the plain options that public functions share."""

import numbers
from typing import Any

from rocwise.errors import InputError
from rocwise.message import AND, LANGUAGES, OR, Argument, Listed, Message


def refusal(name: str | Message, value: Any, advice: Message) -> InputError:
    """The error for an argument's value. `name` is the argument's, or words for what it is."""
    name = Argument(name) if isinstance(name, str) else name
    return InputError("{name} is {value!r}. {advice}", name=name, value=value, advice=advice)


def check_choice(name: str | Message, value: Any, choices: tuple[Any, ...]) -> None:
    """Refuse a value that is not one of the choices."""
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise refusal(
            name, value, Message("Use {choices}.", choices=Listed([*map(repr, choices)], OR))
        )


def check_lang(lang: Any) -> None:
    """Refuse a language that has no catalogue."""
    check_choice("lang", lang, LANGUAGES)


def check_direction(direction: Any) -> None:
    check_choice("direction", direction, ("higher", "lower"))


def check_flag(name: str, value: Any) -> bool:
    """True or False. Text such as "no" would otherwise count as true."""
    import numpy as np

    if isinstance(value, numbers.Integral | np.bool_) and value in (0, 1):
        return bool(value)
    raise refusal(name, value, Message("Use True or False."))


def is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def is_whole(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def check_positive(name: str, value: Any, most: float = 1e100) -> float:
    """A number above 0 that is within a factor `most` of 1, so that products stay finite."""
    if is_number(value) and 1 / most < float(value) < most:
        return float(value)
    raise refusal(name, value, Message("Use a finite number above 0."))


def check_share(name: str | Message, value: Any, *, ends: bool = False) -> float:
    """A number between 0 and 1; with `ends`, 0 and 1 themselves pass too."""
    if is_number(value) and (0 <= float(value) <= 1 if ends else 0 < float(value) < 1):
        return float(value)
    if ends:
        raise refusal(name, value, Message("Use a number from 0 to 1, such as 0.95 for 95%."))
    raise refusal(name, value, Message("Use a number between 0 and 1, such as 0.95 for 95%."))


def only_one(verb: str, **arguments: Any) -> tuple[str, Any]:
    """The name and value of the one argument that was given."""
    given = [(name, value) for name, value in arguments.items() if value is not None]
    if len(given) != 1:
        found = (
            Listed([Argument(name) for name, _ in given], AND) if given else Message("no target")
        )
        raise InputError(
            "{verb} was given {found}. Pass exactly one of: {arguments}.",
            verb=verb,
            found=found,
            arguments=Listed([*map(Argument, arguments)]),
        )
    return given[0]


def needs(name: str, other: str | Message) -> InputError:
    other = Argument(other) if isinstance(other, str) else other
    return InputError(
        "{name} means nothing without {other}. Add that, or leave it out.",
        name=Argument(name),
        other=other,
    )


def clash(first: str | Message, second: str | Message) -> InputError:
    """The error for two arguments, each a name or a message that gives its value too."""
    first, second = (Argument(each) if isinstance(each, str) else each for each in (first, second))
    return InputError(
        "{first} cannot go with {second}. Leave out one of them.", first=first, second=second
    )


def check_prevalence(prevalence: Any) -> float | None:
    """A stated prevalence; None stands for the sample's own."""
    return None if prevalence is None else check_share("prevalence", prevalence)
