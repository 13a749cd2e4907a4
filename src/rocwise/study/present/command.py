"""The command that repeats a study."""

import shlex
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from rocwise.study.checks import option_name

if TYPE_CHECKING:
    from rocwise.study import Analysis


def command_line(analysis: "Analysis") -> str:
    """The command, with the file's name but no folder or address: reports get passed around."""
    origin, plan = analysis.origin, analysis.plan
    words = ["rocwise", PurePath(origin.name).name if analysis.inputs else "FILE"]
    for field, value in sorted(plan.given.items(), key=lambda given: given[0] == "lang"):
        if field != "scheduler":
            words += option_words(field, value)
    return shlex.join(words)


def option_words(field: str, value: Any) -> list[str]:
    """One of a plan's fields as it is typed.

    >>> option_words("scores", ("crp", "-log p")), option_words("partial_fpr", (0.0, 0.2))
    (['--score', 'crp', '--score=-log p'], ['--partial-fpr', '0.0:0.2'])
    """
    option = option_name(field)
    if field in ("strict", "guarantee", "no_header"):
        return [option]
    if field in ("partial_fpr", "partial_tpr", "thresholds") and isinstance(value, tuple):
        value = ("," if field == "thresholds" else ":").join(map(str, value))
    words = []
    for each in map(str, value if isinstance(value, tuple) else [value]):
        words += [f"{option}={each}"] if each.startswith("-") else [option, each]
    return words
