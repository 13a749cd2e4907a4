"""Results that were pickled by an earlier release."""

import dataclasses
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type[Any])


def with_later_fields(cls: _Class) -> _Class:
    """Let a frozen dataclass with slots give defaults to last fields that a pickle lacks.

    Such a class is pickled as a list of values, and has no class attributes to fall back on.
    """

    def set_state(self: Any, state: list[Any]) -> None:
        for at, field in enumerate(dataclasses.fields(self)):
            object.__setattr__(self, field.name, state[at] if at < len(state) else field.default)

    cls.__setstate__ = set_state
    return cls
