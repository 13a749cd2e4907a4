"""A suggested command, and what the names in a table say about its columns and labels."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rocwise.message import AND, Listed, Message
from rocwise.tables import ColumnProfile, Profile
from rocwise.tables.phrases import phrase
from rocwise.tables.spelling import words_of

GUESSED = Message("{label} is only a guess. Check that it is the class to detect.")

# These match a name as `words_of` gives it. The second is tried first: "non cancer", "非癌".
_POSITIVE = re.compile(
    r"\b(pos(itives?)?|patients?|cases?|diseased?|ill|sick|abnormal|malignant|cancer|tumou?rs?"
    r"|genuine|mated|clients?|targets?|actives?|signal|present|dead|death|died|poor|fraud|yes|true)\b"
    r"|患者|疾患|陽性|症例|悪性|異常|死亡|あり|癌"
)
_NEGATIVE = re.compile(
    r"\b(neg(atives?)?|controls?|healthy|normal|well|benign|impost[eo]rs?|decoys?|inactives?|noise"
    r"|absent|alive|good|false|no|not|none|without|non\w*)\b|対照|健常|健康|正常|陰性|良性|生存|なし|^非"
)


class Suggestion(NamedTuple):
    """A command's options, the sentence that leads to it, and those that follow it.

    Attributes:
        candidates: The columns that could be the truth, where the command leaves that open.
    """

    lead: Message
    options: dict[str, Any]
    remarks: Sequence[Message] = ()
    candidates: Sequence[str] = ()


def side(name: str) -> int:
    """1 if a name is a usual one for the class to detect, -1 if for the other, else 0.

    >>> side("Patients"), side("non-diseased"), side("健常群"), side("group B")
    (1, -1, -1, 0)
    """
    words = words_of(name)
    return -1 if _NEGATIVE.search(words) else int(bool(_POSITIVE.search(words)))


def named(profile: Profile, pattern: re.Pattern[str]) -> list[ColumnProfile]:
    return [column for column in profile.columns if pattern.search(words_of(column.name))]


def numeric(profile: Profile) -> list[ColumnProfile]:
    """The columns that could be scores."""
    return [
        column
        for column in profile.columns
        if column.kind == "number" and column.distinct > 1 and not column.is_identifier
    ]


def grades_to_order(column: str, grades: Sequence[str]) -> tuple[dict[str, str], Message]:
    """The option for a score in words, with their order left to the user."""
    remark = Message(
        "In place of LOWEST,...,HIGHEST, list the values of {column} in their order: {grades}."
    )
    option = phrase(column, "LOWEST,...,HIGHEST")
    return {"order": option}, remark.of(column=column, grades=Listed(grades, AND))
