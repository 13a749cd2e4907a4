"""English and Japanese. Each renderer keeps its own phrases; `terms` holds the shared ones."""

import re
import string
from typing import Any, NamedTuple

from rocwise.checks import LANGUAGES, check_choice
from rocwise.checks import Lang as Lang
from rocwise.output.cells import WIDE

# Japanese sets a space between itself and Latin text, and none within itself.
_OPTIONAL_SPACE = f"(?<=[{WIDE}])(?: \0|\0 )(?=[{WIDE}])|\0"


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        if "|" in format_spec:
            return format_spec.split("|")[value != 1]
        return super().format_field(value, format_spec)


class _JapaneseFormatter(_Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        return f"\0{super().format_field(value, format_spec)}\0"


class Phrase(NamedTuple):
    """One thing to say, in each language. Call it with a language and its values.

    The texts are `str.format` templates, in which `{n:row|rows}` picks the form that suits `n`.
    Values are put in as they are: escaping is the renderer's job.

    >>> used = Phrase("{n:,} {n:row|rows} used", "{n:,} 行を使用")
    >>> used("en", n=1), used("en", n=1200), used("ja", n=1200)
    ('1 row used', '1,200 rows used', '1,200 行を使用')
    >>> missing = Phrase("{name} is missing", "{name} の欠測")
    >>> missing("ja", name="CRP"), missing("ja", name="転帰")
    ('CRP の欠測', '転帰の欠測')
    """

    en: str
    ja: str

    def __call__(self, lang: Lang, /, **values: Any) -> str:
        if lang == "en":
            return _Formatter().vformat(self.en, (), values)
        return re.sub(_OPTIONAL_SPACE, "", _JapaneseFormatter().vformat(self.ja, (), values))


COMMA, FULL_STOP = Phrase(", ", "、"), Phrase(".", "。")


def check_lang(lang: Any) -> None:
    """Refuse a language that there are no phrases for."""
    check_choice("lang", lang, LANGUAGES)


def listing(items: list[str], lang: Lang) -> str:
    """Items as running text.

    >>> listing(["a", "b", "c"], "en"), listing(["a", "b", "c"], "ja")
    ('a, b and c', 'a、b、c')
    """
    if lang == "ja" or len(items) < 2:
        return COMMA(lang).join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def sentences(parts: list[str], lang: Lang) -> str:
    """Sentences as a paragraph, passing over empty ones. Japanese puts no space between them."""
    return ("" if lang == "ja" else " ").join(filter(None, parts))
