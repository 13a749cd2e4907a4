"""Which rows to use, the order of a column's grades, and the names to show."""

from __future__ import annotations

from typing import Any

from rocwise.message import Message
from rocwise.study.options import COLUMNS, OUTPUT, Option
from rocwise.study.part import Part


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
