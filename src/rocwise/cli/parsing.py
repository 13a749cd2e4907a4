"""A command's parser and its help, both made from its options.

The parser is the standard library's: the fastest alternative took longer to load than a small
analysis takes to run. It only splits the words, since its own errors and help are English.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rocwise.checks import clash, refusal
from rocwise.errors import InputError
from rocwise.message import AND, LANGUAGES, Argument, Lang, Listed, Message
from rocwise.output.cells import wrap
from rocwise.study.options import COLUMNS, HEADINGS, OUTPUT, Option, rate_range, share

Options = dict[str, Any]

_NEGATIVE = re.compile(r"-(\.?\d|inf$)")
_MOST_WORDS = 25_000
_COLUMNS, _FLAG_COLUMNS = 79, 26
_NUMBERS = {
    int: Message("Give a whole number."),
    rate_range: Message("Give a range such as 0:0.2."),
    share: Message("Give a number such as 0.9 or 90%."),
    float: Message("Give a number."),
}
_FORMS = {
    "json": Message("print one JSON object"),
    "markdown": Message("print Markdown"),
    "methods": Message("print only the methods paragraph"),
    "embed": Message("print one line of HTML: a live figure for a blog"),
}
FILE = Option("source", COLUMNS, "FILE", Message(
    "CSV, Excel, Parquet, Arrow, JSON, SPSS, Stata or SAS; a folder or glob of Parquet; - for "
    "standard input"
), own_flag="FILE")  # fmt: skip


def study_options(*names: str) -> list[Option]:
    """Some of a study's options, with all of those that say how to read a file."""
    from rocwise.study.parts import OPTIONS

    return [each for name, each in OPTIONS.items() if name in names or each.role == "reading"]


def forms(*names: str) -> list[Option]:
    """The forms that standard output can take besides text. `read` gives the one as `form`."""
    return [Option(name, OUTPUT, "", _FORMS[name]) for name in names]


class Command(NamedTuple):
    """What `--help` says, in that order."""

    name: str
    usage: Message
    about: Message
    options: Sequence[Option]
    examples: Sequence[str]
    exit_codes: Message | None = None

    @property
    def flags(self) -> dict[str, str]:
        """How errors spell each argument here."""
        return {name: each.flag for each in self.options for name in (each.name, each.alias)}

    @property
    def headings(self) -> list[Message]:
        return sorted({each.heading: None for each in self.options}, key=_place)

    def help(self, lang: Lang) -> str:
        lines = [*self.usage(lang).split("\n"), "", *wrap(self.about(lang), _COLUMNS)]
        for heading in self.headings:
            lines += ["", f"{heading(lang)}:"]
            for each in (each for each in self.options if each.heading == heading):
                shown = typed(each)
                for text in wrap(each.help(lang), _COLUMNS - _FLAG_COLUMNS):
                    lines.append(f"  {shown:{_FLAG_COLUMNS - 3}} {text}")
                    shown = ""
        lines += ["", Message("examples:")(lang), *(f"  {each}" for each in self.examples)]
        if self.exit_codes is not None:
            lines += ["", *wrap(self.exit_codes(lang), _COLUMNS)]
        return "\n".join(lines)

    def read(self, words: Sequence[str]) -> Options:
        """The options that were given, by name. Defaults stay in the library."""
        try:
            given = self._split(words)
            found = {
                each.name: value_of(each, given[each.name])
                for each in self.options
                if each.name in given
            }
            if len(named := [name for name in _FORMS if found.pop(name, False)]) > 1:
                raise clash(*named[:2])
        except InputError as error:
            raise InputError(
                "{cause} See {command} --help.", cause=error.message, command=self.name
            ) from None
        return found | {"form": named[0]} if named else found

    def _split(self, words: Sequence[str]) -> dict[str, Any]:
        import argparse

        if len(words) > _MOST_WORDS:
            raise InputError(
                "There are more than {most:,} arguments, which is the limit.", most=_MOST_WORDS
            )
        if joined := next((word for word in words if "\u3000--" in word), None):
            raise InputError(
                "{word!r} holds a full-width space. Type a plain one between words.", word=joined
            )
        parser = argparse.ArgumentParser(
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
            add_help=False,
            exit_on_error=False,
        )
        for each in self.options:
            if each is FILE:
                parser.add_argument(each.name, nargs="?")
            elif each.takes:
                count = None if each.bare is None else "?"
                parser.add_argument(
                    each.flag, dest=each.name, action="append", nargs=count, const=each.bare
                )
            else:
                parser.add_argument(each.flag, dest=each.name, action="store_true")
        try:
            found, unknown = parser.parse_known_args(_with_negatives_attached(words))
        except argparse.ArgumentError as error:
            (option,) = (each for each in self.options if each.flag == error.argument_name)
            if option.takes:
                raise InputError("{flag} needs a value after it.", flag=option.flag) from None
            raise InputError("{flag} takes no value.", flag=option.flag) from None
        if unknown:
            raise self._unknown(unknown[0])
        return vars(found)

    def _unknown(self, word: str) -> InputError:
        from difflib import get_close_matches

        if not word.startswith("-"):
            return InputError(
                "{word!r} belongs to no option. Repeat --score for each column, and put quotes "
                "around a name with spaces or a glob.",
                word=word,
            )
        flag = word.partition("=")[0]
        # The dashes would make any two short options look alike.
        known = [each.flag[2:] for each in self.options if each is not FILE]
        if close := get_close_matches(flag.lstrip("-"), known, n=1, cutoff=0.7):
            return InputError(
                "There is no option {flag}. Did you mean --{close}?", flag=flag, close=close[0]
            )
        return InputError("There is no option {flag}.", flag=flag)


def typed(option: Option) -> str:
    """An option as the help and the manual show it."""
    return option.flag if option is FILE else f"{option.flag} {option.takes}".rstrip()


def _place(heading: Message) -> float:
    """A command's own headings follow the columns."""
    return HEADINGS.index(heading) if heading in HEADINGS else 0.5


def value_of(option: Option, given: Any) -> Any:
    """What the words that were typed for an option stand for."""
    if not isinstance(given, list):
        return given
    values = []
    for text in given:
        try:
            values.append(option.parse(text))
        except (ValueError, ArithmeticError):
            raise refusal(option.name, text, _NUMBERS[option.parse]) from None
    if option.repeats:
        return tuple(values)
    # A second value would silently replace the first. A language may, since an alias can set one.
    if len(set(values)) > 1 and option.name != "lang":
        raise InputError("{flag} is given twice, and takes one value.", flag=option.flag)
    return values[-1]


def language(words: Sequence[str]) -> Lang:
    """The language that is asked for, even by words that cannot be parsed."""
    asked = re.findall(r"\0--lang[=\0]([^\0]*)", "\0".join(["", *words]))
    return asked[-1] if asked and asked[-1] in LANGUAGES else "en"


def _with_negatives_attached(words: Sequence[str]) -> list[str]:
    """Before Python 3.14, argparse takes `-1e-5` and `-3:3:0.5` for options."""
    joined: list[str] = []
    for word in words:
        if joined and _NEGATIVE.match(word) and re.fullmatch(r"--[a-z-]+", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def require(options: Options, example: str | Message, *names: str) -> None:
    """Refuse a command that lacks any of these options."""
    from rocwise.study.parts.shapes import supplied

    if missing := [Argument(name) for name in names if name not in {*options, *supplied(options)}]:
        raise InputError(
            "This needs {missing}, as in:\n  {example}",
            missing=Listed(missing, AND),
            example=example,
        )
