"""Errors that speak of a table's columns and the command's options."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from rocwise.checks import is_number, is_whole
from rocwise.errors import InputError
from rocwise.tables.spelling import quoted

_RENAMED = {"scores": "--score", "classes": "--class", "confidence_level": "--level"}
# What the library calls its arguments.
_ARGUMENTS = {
    "y_true": "--truth",
    "y_score": "--score",
    "sample_weight": "--weight",
    "weight_kind": "--weight-kind",
    "pos_label": "--positive",
    "confidence_level": "--level",
    "n_resamples": "--resamples",
    "max_steps": "--max-steps",
}
# These are also ordinary words, and stand for the argument only where they open a message.
_PLAIN_ARGUMENT = re.compile(r"^(sensitivity|specificity|correlation|margin|lesson)[ =]")


def option_name(field: str) -> str:
    """The command's option for an argument of `analyze`."""
    return _RENAMED.get(field, f"--{field.replace('_', '-')}")


@contextlib.contextmanager
def in_command_terms(score: str | None = None, **options: str) -> Iterator[None]:
    """Reword the library's errors, and say which score one is about.

    `options` gives the option for each further argument that an error may name.
    """
    try:
        yield
    except InputError as error:
        names = _ARGUMENTS | options
        words = rf"""'[^' ]*'|"[^"]*"|(?<![\w-])(?:{"|".join(names)})\b=?"""
        text = re.sub(words, lambda m: _reworded(m[0], names), str(error))
        text = _PLAIN_ARGUMENT.sub(r"--\1 ", text).replace(" is None.", " is not given.")
        raise InputError(text if score is None else f"For {quoted(score)}: {text}") from None


def _reworded(word: str, names: dict[str, str]) -> str:
    argument = word.removesuffix("=")
    return names[argument] + " " * (argument != word) if argument in names else word


def needs(option: str, other: str) -> InputError:
    return InputError(f"{option} means nothing without {other}. Add that, or leave it out.")


def clash(option: str, other: str) -> InputError:
    return InputError(f"{option} cannot go with {other}. Leave out one of them.")


def beyond_dask(options: list[str]) -> InputError:
    return InputError(
        f"--engine dask cannot do {', '.join(options)}: it gives each score's AUC, average "
        "precision and Youden cut-off. Leave that out, or run in memory without --engine."
    )


def rate_range(option: str, ends: Any) -> None:
    is_pair = isinstance(ends, tuple) and len(ends) == 2 and all(map(is_number, ends))
    if not (is_pair and 0 <= ends[0] < ends[1] <= 1):
        raise InputError(f"{option} is {ends!r}. Give two rising rates from 0 to 1, such as 0:0.2.")


def seed(option: str, value: Any) -> None:
    if not is_whole(value) or value < 0:
        raise InputError(f"{option} is {value!r}. Use a whole number from 0.")


def column_names(option: str, names: Any) -> None:
    for name in names if isinstance(names, tuple) else [names]:
        if not isinstance(name, str):
            raise InputError(
                f"{option} takes the name of a column, not a value of type {type(name).__name__}. "
                "For arrays, use rocwise.roc."
            )
