"""What a chapter is made of. In its text, a word between asterisks is being defined."""

from collections.abc import Sequence
from typing import NamedTuple

from rocwise.explanation.player import Player
from rocwise.output.document import Facts, Table


class Plot(NamedTuple):
    """Two axes from 0 to 1, and SVG paths by their class in the style sheet."""

    across: str
    up: str
    paths: dict[str, str]


class Setting(NamedTuple):
    """One position of a dial. `counts` fill the 2x2 table, if there is to be one."""

    title: str
    story: str
    plots: Sequence[Plot]
    counts: dict[str, str] | None = None


class Dial(NamedTuple):
    """A figure with a slider, which shows one setting at a time. `key` says how to read it."""

    label: str
    key: str
    settings: Sequence[Setting]


class Chapter(NamedTuple):
    """Paragraphs, tables and figures, then a question whose answer the reader unfolds."""

    key: str
    title: str
    blocks: Sequence[str | Facts | Table | Player | Dial]
    question: str
    answer: str
