"""English and Japanese. Each renderer keeps its own phrases; `terms` holds the shared ones."""

import string
from typing import Any, Literal, NamedTuple

from rocwise.engine.options import check_choice

Lang = Literal["en", "ja"]
LANGUAGES: tuple[Lang, ...] = ("en", "ja")


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        if "|" in format_spec:
            return format_spec.split("|")[value != 1]
        return super().format_field(value, format_spec)


class Phrase(NamedTuple):
    """One thing to say, in each language. Call it with a language and its values.

    The texts are `str.format` templates, in which `{n:row|rows}` picks the form that suits `n`.
    Values are put in as they are: escaping is the renderer's job.

    >>> used = Phrase("{n:,} {n:row|rows} used", "{n:,} 行を使用")
    >>> used("en", n=1), used("en", n=1200), used("ja", n=1200)
    ('1 row used', '1,200 rows used', '1,200 行を使用')
    """

    en: str
    ja: str

    def __call__(self, lang: Lang, /, **values: Any) -> str:
        return _Formatter().vformat(getattr(self, lang), (), values)


def check_lang(lang: Any) -> None:
    """Refuse a language that there are no phrases for."""
    check_choice("lang", lang, LANGUAGES)


def listing(items: list[str], lang: Lang) -> str:
    """Items as running text.

    >>> listing(["a", "b", "c"], "en"), listing(["a", "b", "c"], "ja")
    ('a, b and c', 'a、b、c')
    """
    if lang == "ja" or len(items) < 2:
        return "、".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def sentences(parts: list[str], lang: Lang) -> str:
    """Sentences as a paragraph, passing over empty ones. Japanese puts no space between them."""
    return ("" if lang == "ja" else " ").join(filter(None, parts))
