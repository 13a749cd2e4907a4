"""The one exception that rocwise raises on purpose."""

import contextlib
import numbers
from collections.abc import Iterator
from typing import Any

from rocwise.message import Lang, Listed, Message, Names


class InputError(ValueError):
    """Input that cannot be analysed. Its text names the cause and the next step.

    Args:
        message: A template. As an attribute, it is the text before it is put into a language and
            a caller's terms.
        values: What the template's fields stand for.

    >>> import rocwise as rw
    >>> rw.roc([1, 0], [2, 1], direction="up")
    Traceback (most recent call last):
    rocwise.errors.InputError: direction is 'up'. Use 'higher' or 'lower'.
    """

    def __init__(self, message: str | Message, /, **values: Any) -> None:
        message = Message(message) if isinstance(message, str) else message
        self.message = message.of(**{name: _kept(value) for name, value in values.items()})
        super().__init__(self.message.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message,), {"args": self.args}


class _Shown(str):
    """What a message needs of a user's object, which may be huge or refuse to be pickled."""

    shown: str

    def __repr__(self) -> str:
        return self.shown


def _kept(value: Any) -> Any:
    if isinstance(value, str | numbers.Number | Message | Listed):
        return value
    kept = _Shown(value)
    kept.shown = repr(value)
    return kept


@contextlib.contextmanager
def speaking(lang: Lang, names: Names) -> Iterator[None]:
    """Put the errors of a block into a language and a caller's terms."""
    try:
        yield
    except InputError as error:
        error.args = (error.message.said(lang, names),)
        raise
