"""Everything that rocwise says, in any language and to any caller.

A template is English text for `str.format`, and its own key in each catalogue under `locale/`.
Besides the usual fields it may hold these:

    {n:row|rows}                 the form that suits `n`: one, or any other number
    {@confidence_level}          an argument's name, which the command spells `--level`
    {@positive:=}                the same, as a keyword: `positive=`, or `--positive`
    {@weight_kind:frequency}     with a value: `weight_kind="frequency"`, `--weight-kind frequency`

A flag such as --json may stand in a template too, and a caller's `Names` can replace it.
In a paper the word "row" becomes "patient" or the like (`Naming`). A table's own rows are "lines".
"""

import functools
import os
import re
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

Lang = str
# How a caller spells the arguments that it does not call by the library's names.
Names = Mapping[str, str]

# Importing pathlib would add a fifth to the time that `--help` takes.
_LOCALE = os.path.join(os.path.dirname(__file__), "locale")  # noqa: PTH118, PTH120
LANGUAGES = ("en", *sorted(each.name for each in os.scandir(_LOCALE) if each.is_dir()))

WIDE = "\u3000-\u9fff\uf900-\ufaff\uff00-\uff60"
# Japanese sets a space between itself and Latin text, and none within itself.
_OPTIONAL_SPACE = f"(?<=[{WIDE}])(?: \0|\0 )(?=[{WIDE}])|\0"
_FLAG = r"(?<![\w'\"-])--[a-z][a-z-]*"


class Message:
    """A template with values. Call it with a language and any further values to get its text.

    Values are put in as they are, and escaping is the renderer's job. One that is a message
    itself is said in the same language.

    Args:
        template: The English, with fields for `str.format`.
        values: What those fields stand for.

    >>> used = Message("{n:,} {n:pear|pears}")
    >>> used("en", n=1), used.of(n=1200).text
    ('1 pear', '1,200 pears')
    >>> Message("Give {@confidence_level:0.9}.").said("en", {"confidence_level": "--level"})
    'Give --level 0.9.'
    """

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template, self.values = template, values

    @classmethod
    def within(cls, context: str, template: str) -> Self:
        """For English that has several translations. `context` tells the translator which."""
        return cls(f"{context}\x04{template}")

    def of(self, **values: Any) -> Self:
        """The same message with more values.

        Args:
            values: What further fields of the template stand for.

        >>> Message("{n} of {total}", total=5).of(n=2)
        2 of 5
        """
        bound = object.__new__(type(self))
        vars(bound).update(vars(self), values=self.values | values)
        return bound

    def said(self, lang: Lang, names: Names | None = None) -> str:
        """The text.

        Args:
            lang: The language, such as "en" or "ja".
            names: How the caller spells arguments, where that is not as the library does.

        >>> Message("Sensitivity").said("ja")
        '感度'
        """
        template = _translator(lang)(self.template).rpartition("\x04")[2]
        if isinstance(lang, Naming):
            template, names = lang.reworded(template), names or lang.names
        if names and "--" in template:
            template = re.sub(_FLAG, r"{@\g<0>}", template, flags=re.ASCII)
        if not self.values and "{@" not in template:
            return template
        text = _Formatter(lang, names or {}).vformat(template, (), self.values)
        return text if lang == "en" else re.sub(_OPTIONAL_SPACE, "", text)

    def __call__(self, lang: Lang, /, **values: Any) -> str:
        return (self.of(**values) if values else self).said(lang)

    @property
    def text(self) -> str:
        """The English."""
        return self.said("en")

    def __repr__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.template)


def say(lang: Lang, template: str, /, **values: Any) -> str:
    """The text of a message that is needed in one place only."""
    return Message(template, **values).said(lang)


class Note(Message):
    """Something to check before a result is quoted, or something that was not run.

    Attributes:
        code: What kind of note it is, in any language.
        template, values: The English with its fields, and the numbers and names in them.
        text: The English. Call the note with a language for another.

    >>> import rocwise as rw
    >>> (note,) = rw.roc([1, 0, 1, 0], [4, 3, 2, 1]).notes
    >>> note.code, note.values
    ('few_cases', {'n_positive': 2, 'n_negative': 2})
    """

    def __init__(self, code: str, template: str, /, **values: Any) -> None:
        super().__init__(template, **values)
        self.code = code


class Naming(str):
    """A language with a `noun` for a row of the data, or `names` for arguments. Values are kept.

    >>> say(Naming("en", "patient"), "Rows of {name}: {n} {n:row|rows}", name="row", n=2)
    'Patients of row: 2 patients'
    >>> say(Naming("en", names={"--by": "Groups"}), "Give --by for {name}.", name="--by")
    'Give Groups for --by.'
    """

    noun: str
    names: Names

    def __new__(cls, lang: Lang, noun: str = "", names: Names | None = None) -> Self:
        naming = super().__new__(cls, lang)
        naming.noun = noun or getattr(lang, "noun", "")
        naming.names = getattr(lang, "names", {}) if names is None else names
        return naming

    def reworded(self, template: str) -> str:
        if not self.noun:
            return template
        pattern = _ROW.said(str(self))
        capital = self.noun.capitalize()
        return re.sub(pattern, lambda m: capital if m[0].istitle() else self.noun, template)


# Not the name of a field or an option. The brace is spelt out, as templates may hold no lone one.
_ROW = Message.within("a regular expression for the whole word", r"(?<![\x7b@-])\b[Rr]ow(?=s?\b)")


class Argument(str):
    """As a message's value: the name of an argument, which prints as `{@name}` would."""

    __slots__ = ()


class Label(str):
    """As one of `Names`: the label of a form's control, at which nothing is typed as code.

    >>> Message("Give {@sheet:=} or {@decimal:,}.").said("en", {"sheet": Label("Sheet")})
    'Give Sheet or decimal=",".'
    """

    __slots__ = ()


COMMA, FULL_STOP = Message(", "), Message(".")
AND, OR = Message("{most} and {last}"), Message("{most} or {last}")


class Listed(NamedTuple):
    """As a message's value: several items, with commas and a `conjunction` such as `AND`."""

    items: Sequence[Any]
    conjunction: Message | None = None


def listing(items: Iterable[str], lang: Lang) -> str:
    """Items as running text.

    >>> listing("abc", "en"), listing("abc", "ja")
    ('a, b and c', 'a、b、c')
    """
    return _Formatter(lang, {}).text_of(Listed(list(items), AND), "")


def sentences(parts: Iterable[str], lang: Lang) -> str:
    """Sentences as a paragraph, passing over empty ones."""
    return say(lang, "{sentence} {next}", sentence="", next="").join(filter(None, parts))


@functools.cache
def _translator(lang: Lang) -> Callable[[str], str]:
    if lang == "en":
        return str
    import gettext

    return gettext.translation("rocwise", _LOCALE, [lang]).gettext


class _Formatter(string.Formatter):
    def __init__(self, lang: Lang, names: Names) -> None:
        self._lang, self._names = lang, names

    def get_value(self, key: Any, args: Any, kwargs: Mapping[str, Any]) -> Any:
        return Argument(key[1:]) if key.startswith("@") else kwargs[key]

    def format_field(self, value: Any, format_spec: str) -> str:
        text = self.text_of(value, format_spec)
        return text if self._lang == "en" else f"\0{text}\0"

    def text_of(self, value: Any, spec: str) -> str:
        if isinstance(value, Argument):
            return _spelt(self._names.get(value, value), spec.replace("\0", ""))
        if isinstance(value, Message):
            return value.said(self._lang, self._names)
        if isinstance(value, Listed):
            *most, last = [self.text_of(item, "") for item in value.items] or [""]
            if value.conjunction is None or not most:
                return COMMA(self._lang).join([*most, last])
            return value.conjunction(self._lang, most=COMMA(self._lang).join(most), last=last)
        return spec.split("|")[value != 1] if "|" in spec else format(value, spec)


def for_shell(words: Iterable[str]) -> str:
    """Words as they are typed in this system's shell, where each stays one word of plain text."""
    import shlex

    return " ".join(map(_for_command_prompt if os.name == "nt" else shlex.quote, words))


def _for_command_prompt(word: str) -> str:
    """The Command Prompt knows no single quotes, and `list2cmdline` leaves `&` and `>` bare."""
    if re.fullmatch(r"[\w+=:,./\\-]+", word):
        return word
    # Within quotes it would still expand %NAME%, and PowerShell would run $(...).
    pieces = re.split(r"(%(?=.*%)|\$(?=[\w({]))", word)
    pieces[::2] = [
        '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", piece).replace('"', '""') + '"'
        for piece in pieces[::2]
    ]
    return "".join(pieces)


def _spelt(name: str, value: str) -> str:
    """An argument and its value, as they are typed on the command or in Python."""
    if not value:
        return name
    if isinstance(name, Label):
        return name if value in ("=", "True") else f'{name} = "{value}"'
    if name.startswith("-"):
        return name if value in ("=", "True") else f"{name} {for_shell([value])}"
    if value == "=":
        return f"{name}="
    is_bare = re.fullmatch(r"True|False|None|-?\d+(\.\d+)?(e-?\d+)?", value)
    return (
        f"{name}={value}"
        if is_bare
        else f'{name}="{value}"'
        if '"' not in value
        else f"{name}={value!r}"
    )
