"""Which rows to use, the order of a column's grades, and the names to show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rocwise.message import Lang, Message
from rocwise.study.options import COLUMNS, OUTPUT, Option
from rocwise.study.part import Part

if TYPE_CHECKING:
    from rocwise.study.part import Analysis


# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_GRADES = Message("{score} was ordered as {grades}.")


def check_phrases(option: str, texts: Any) -> None:
    """A slip in one should not wait for a long read."""
    from rocwise.tables import phrases

    readers: dict[str, Any] = {"order": phrases.orders, "rename": phrases.renamings}
    readers.get(option, phrases.conditions)(option, texts)


class Naming(Part):
    options = (
        Option("where", COLUMNS, "COL=VALUE",
               Message("use only these rows; also != < <= > >=; repeat for more"),
               repeats=True, check=check_phrases, role="rows"),
        Option("rename", OUTPUT, "OLD=NEW", Message("another name to show for a column or label"),
               repeats=True, check=check_phrases, role="rows"),
    )  # fmt: skip

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        for name, score in zip(analysis.plan.scores, analysis.scores, strict=False):
            if len(score.grades) > 2:
                yield _SAY_GRADES(lang, score=name, grades=" < ".join(score.grades))
