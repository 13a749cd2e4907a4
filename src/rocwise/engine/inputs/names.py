"""What errors call a column, and how they list its values."""

from collections.abc import Sequence
from typing import Self, SupportsInt

from rocwise.message import Argument, Listed, Message


class Named(str):
    """A column's name that is words, such as "column 2 of y_score", and so is translated."""

    message: Message

    def __new__(cls, message: Message) -> Self:
        name = super().__new__(cls, message.text)
        name.message = message
        return name


def argument(name: str) -> Argument | Message:
    """A column's name as the value of a message."""
    return name.message if isinstance(name, Named) else Argument(name)


def counted(label: str, rows: SupportsInt) -> Message:
    return Message("{label} ({n:,} {n:row|rows})", label=label, n=int(rows))


def shortened(first: Sequence[str | Message], total: int) -> Message:
    """The first of `total` items, and how many more there are."""
    more = total - len(first)
    text = Message("{items} and {n:,} more", n=more) if more else Message("{items}")
    return text.of(items=Listed(first))
