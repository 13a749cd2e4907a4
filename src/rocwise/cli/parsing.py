"""The parser, and the options that subcommands share.

It is the standard library's: the fastest alternative took longer to load than a small analysis
takes to run.
"""

import argparse
import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn

from rocwise.cli import streams
from rocwise.errors import InputError

Options = dict[str, Any]

_NEGATIVE = re.compile(r"-(\.?\d|inf$)")
_MOST_WORDS = 25_000


class _Once(argparse.Action):
    """Keep a value, and refuse a second one, which would silently replace it."""

    def __call__(self, parser: Any, found: Any, value: Any, option: str | None = None) -> None:
        if getattr(found, self.dest, value) != value:
            parser.error(f"{option} is given twice, and takes one value")
        setattr(found, self.dest, value)


class _Each(argparse.Action):
    """Keep every value, in a tuple as a plan holds them."""

    def __call__(self, parser: Any, found: Any, value: Any, option: str | None = None) -> None:
        setattr(found, self.dest, (*getattr(found, self.dest, ()), value))


class Parser(argparse.ArgumentParser):
    """It returns only the options that were given, so that defaults stay in the library."""

    def __init__(self, name: str, usage: str, description: str, examples: str) -> None:
        super().__init__(
            prog=name,
            usage=usage,
            description=description,
            epilog=examples,
            argument_default=argparse.SUPPRESS,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
            add_help=False,
        )
        self.register("action", None, _Once)

    def read(self, words: Sequence[str]) -> Options | None:
        """The options by name; None if they ask for help, which has then been printed."""
        if "--help" in words or "-h" in words:
            streams.show(self.format_help().rstrip())
            return None
        if len(words) > _MOST_WORDS:
            self.error(f"there are more than {_MOST_WORDS:,} arguments, which is the limit")
        if joined := next((word for word in words if "\u3000--" in word), None):
            self.error(f"{joined!r} holds a full-width space. Type a plain one between words")
        found, unknown = self.parse_known_args(_with_negatives_attached(words))
        if unknown:
            self.error(self._about(unknown[0]))
        return vars(found)

    def error(self, message: str) -> NoReturn:
        message = re.sub(r"^argument (\S+):", r"\1:", message)
        end = "" if message.endswith("?") else "."
        raise InputError(f"{message}{end} See {self.prog} --help.")

    def _about(self, word: str) -> str:
        from difflib import get_close_matches

        if not word.startswith("-"):
            return (
                f"{word!r} belongs to no option. Repeat --score for each column, and put quotes "
                "around a name with spaces or a glob"
            )
        option = word.partition("=")[0]
        # The dashes would make any two short options look alike.
        known = re.findall(r"--([a-z-]+)", self.format_help())
        close = get_close_matches(option.lstrip("-"), known, n=1, cutoff=0.7)
        return f"There is no option {option}" + (f". Did you mean --{close[0]}?" if close else "")


def _with_negatives_attached(words: Sequence[str]) -> list[str]:
    """Before Python 3.14, argparse takes `-1e-5` and `-3:3:0.5` for options."""
    joined: list[str] = []
    for word in words:
        if joined and _NEGATIVE.match(word) and re.fullmatch(r"--[a-z-]+", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def share(text: str) -> float:
    """A rate, as 0.95 or 95%."""
    try:
        return float(Decimal(text[:-1]) / 100 if text.endswith("%") else text)
    except (ValueError, InvalidOperation):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.9 or 90%") from None


def rate_range(text: str) -> tuple[float, ...]:
    """Two rates, as LOW:HIGH."""
    if len(ends := re.split("[:,]", text)) != 2:
        raise argparse.ArgumentTypeError(f"{text!r} is not a range such as 0:0.2")
    return tuple(map(share, ends))


def add_columns(parser: Parser) -> Any:
    """Add the group that names the file and its classes, and return it for the scores."""
    group = parser.add_argument_group("columns")
    add = group.add_argument
    add("source", nargs="?", metavar="FILE", help="CSV, Excel, Parquet, Arrow or JSON Lines; "
        "a folder or glob of Parquet; - for standard input")  # fmt: skip
    add("--truth", metavar="COL", help="the column of true classes")
    add("--positive", metavar="VALUE", help="the class to detect (not needed for 0/1, yes/no)")
    add("--negative", metavar="VALUE", help="the other class; any third is left out")
    add("--lower", metavar="COL", action="append", help="a score whose low values mean positive")
    return group


def add_design(parser: Parser) -> Any:
    group = parser.add_argument_group("study design")
    add = group.add_argument
    add("--weight", metavar="COL", help="a column of weights")
    add("--weight-kind", metavar="KIND", help="frequency or sampling")
    add("--cluster", metavar="COL", help="the patient or customer, where rows repeat them")
    return group


def add_intervals(parser: Parser, methods: str) -> None:
    add = parser.add_argument_group("intervals").add_argument
    add("--interval", metavar="METHOD", help=methods)
    add("--level", dest="confidence_level", metavar="P", type=share,
        help="the confidence level (default 0.95)")  # fmt: skip
    add("--resamples", metavar="N", type=int, help="how many bootstrap resamples")
    add("--seed", metavar="N", type=int, help="their seed (default 0)")


def add_partial(group: Any) -> None:
    for rate, example in (("fpr", "0:0.2"), ("tpr", "0.8:1")):
        text = f"the partial AUC over a range of {rate.upper()}, as {example}"
        group.add_argument(f"--partial-{rate}", metavar="A:B", type=rate_range, help=text)


def add_sweep(parser: Parser) -> Any:
    group = parser.add_argument_group("sweep")
    add = group.add_argument
    add("--thresholds", metavar="LIST", help="0.2,0.5,0.8 or START:STOP:STEP, as 1:0.05:-0.05")
    add("--strict", action="store_true", help="call a row positive by > instead of >=")
    return group


def add_reading(parser: Parser) -> Any:
    group = parser.add_argument_group("reading")
    add = group.add_argument
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp932 (default: detected)")
    add("--decimal", metavar="MARK", help='"." or ",", where 1,234 could be either')
    add("--no-header", action="store_true", help="every row is data; the columns are 1, 2, ...")
    add("--header-row", metavar="N", type=int, help="the row of column names (default: found)")
    add("--missing", metavar="VALUE", action=_Each, help="a code for a missing value, such as "
        "999; repeat for more, or give none if there is no code")  # fmt: skip
    return group


_FORMS = {
    "json": "print one JSON object",
    "markdown": "print Markdown",
    "methods": "print only the methods paragraph",
    "embed": "print one line of HTML: a live figure for a blog",
}


def add_output(parser: Parser, *forms: str) -> Any:
    """Add the language, and the forms that standard output can take besides text."""
    group = parser.add_argument_group("output")
    group.add_argument(
        "--lang", choices=("en", "ja"), action="store", default="en", help="English or Japanese"
    )
    one_of = group.add_mutually_exclusive_group()
    for form in forms:
        one_of.add_argument(
            f"--{form}", dest="form", action="store_const", const=form, help=_FORMS[form]
        )
    return group


def require(options: Options, example: str, **wanted: str) -> None:
    """Refuse a command that lacks any of the wanted options, given as name and spelling."""
    if missing := [spelling for name, spelling in wanted.items() if name not in options]:
        raise InputError(f"This needs {' and '.join(missing)}, as in:\n  {example}")
