"""A sentence that renderers can translate."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar


@dataclass(frozen=True, repr=False)
class Message:
    """A code with its values, which are plain numbers and text. It prints in English."""

    code: str
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)

    ENGLISH: ClassVar[Mapping[str, str]]

    @property
    def text(self) -> str:
        return self.ENGLISH[self.code].format_map(self.values)

    def __repr__(self) -> str:
        return self.text
