"""The command that repeats a study."""

from __future__ import annotations

from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from rocwise.message import Lang, Naming, for_shell
from rocwise.study.parts import OPTIONS

if TYPE_CHECKING:
    from rocwise.study.results import Analysis


_FLAGS = {name: option.flag for name, option in OPTIONS.items()}


def with_flags(lang: Lang) -> Lang:
    """A study advises in the command's words, unless the language has its own for the options."""
    return Naming(lang, names=Naming(lang).names or _FLAGS)


def command_line(analysis: Analysis) -> str:
    """The command, with the file's name but no folder or address: reports get passed around."""
    name = file_name(analysis) or "FILE"
    given = analysis.plan.given | (analysis.plan.as_typed or {}) | {"scheduler": None}
    return for_shell(
        ["rocwise", *([] if "positive_file" in given else [name]), *option_words(**given)]
    )


def file_name(analysis: Analysis) -> str:
    """That of the table, on disk or in memory; empty for a data frame or standard input."""
    from rocwise.tables.spelling import called

    name = called(analysis.origin.name)
    return PurePath(name).name if isinstance(name, str) else ""


def option_words(**given: Any) -> list[str]:
    """Options as they are typed, passing over those that are None."""
    typed = (OPTIONS[name].words(value) for name, value in given.items() if value is not None)
    return [word for words in typed for word in words]
