"""When two pieces of text mean the same, and how to show a user's text in a message."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Self

from rocwise.engine.inputs.names import shortened
from rocwise.message import Message

# A spreadsheet's errors as it saves them in CSV: in English, German, French, Spanish and Japanese.
_ERRORS = (
    "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #field! #error! "
    "#nv #wert! #zahl! #bezug! #valeur! #nombre! #nom? #n/d #¡div/0! #¡valor! #¡num! #¡ref! "
    "#スピル!"
)
# "None" and "null" are not here: they are the names of real classes.
MISSING = ("", "na", "n/a", "nan", "<na>", "未測定", "欠測", *_ERRORS.split())

_WHOLE = re.compile(r"[+-]?\d{1,15}(\.\d+(e[+-]?\d\d?)?|,00?)|\+\d{1,15}")
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff")) | {ord("−"): "-"}
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[\u3040-\u9fff])(?=[A-Za-z])")
_SAME_TRUTH = {"1": "true", "true": "1", "0": "false", "false": "0"}
_SHOWN_LENGTH = 60
_NAMELESS = {each.template: each for each in (Message("standard input"), Message("the data frame"))}


class Shown(str):
    """A name as it is shown, which matches, and is quoted, as the file spells it.

    >>> name = Shown("Age", "年齢")
    >>> f"{name}", quoted(name), name_key(name)
    ('Age', '"年齢"', '年齢')
    """

    typed: str

    def __new__(cls, text: str, typed: str = "") -> Self:
        name = super().__new__(cls, text)
        name.typed = typed
        return name


def typed(name: object) -> str:
    """A name as the file spells it, whatever is shown for it."""
    return name.typed if isinstance(name, Shown) else str(name)


def folded(text: str) -> str:
    """`text` without differences of letter case, width or spacing."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFKC", text).translate(_INVISIBLE)
    return " ".join(text.casefold().split())


def name_key(name: str) -> str:
    """What two spellings of a column's or a sheet's name share."""
    return folded(typed(name)).replace(" ", "").replace("_", "")


def words_of(name: str) -> str:
    """A name's words in lower case, with one space between them.

    >>> words_of("PatientID"), words_of(".pred_class"), words_of("患者ＩＤ")
    ('patient id', 'pred class', '患者 id')
    """
    spaced = _WORD_START.sub(" ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def one_line(name: str) -> str:
    """A name as it can be typed: a header's cell often puts the unit on a second line."""
    return " ".join(name.strip().splitlines())


def label_key(label: object) -> str:
    """What two spellings of a label share.

    >>> label_key(" Ｙｅｓ"), label_key("1.0"), label_key(True)
    ('yes', '1', 'true')
    """
    key = folded(typed(label))
    if _WHOLE.fullmatch(key) and (number := float(key.replace(",", "."))).is_integer():
        return str(int(number))
    return key


def code_of(label: object, names: Sequence[str]) -> int | None:
    """Where a label is among `names`: as the file spells it, as a Python value, or as shown."""
    key, keys = label_key(label), [label_key(name) for name in names]
    for each in (key, _SAME_TRUTH.get(key)):
        if each in keys:
            return keys.index(each)
    return next((at for at, name in enumerate(names) if label_key(str(name)) == key), None)


def quoted(text: object) -> str:
    """A user's text for a message: in quotes, short, and with control codes spelt out."""
    whole = typed(text)
    shown = whole if len(whole) <= _SHOWN_LENGTH else whole[:_SHOWN_LENGTH] + "…"
    return f'"{escaped(shown)}"'


def escaped(text: str) -> str:
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char)[0] == "C" else char for char in text
    )


def called(name: str) -> str | Message:
    """An `Origin`'s name as the value of a message."""
    return _NAMELESS.get(name, name)


def listed(items: Sequence[str | Message], most: int = 12) -> Message:
    """The first few items, and how many more there are."""
    return shortened(items[:most], len(items))


def nearest(key: str, candidates: dict[str, str]) -> Message | str:
    """A question that offers the candidate (key: spelling) nearest to `key`, if any is near."""
    from difflib import get_close_matches

    close = get_close_matches(key, candidates, n=1) or [
        each for each in candidates if key and each.startswith(key)
    ]
    return Message(" Did you mean {name}?", name=quoted(candidates[close[0]])) if close else ""
