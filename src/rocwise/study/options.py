"""An option of a study. The parser, the checks, the columns to read and the repeated command all
derive from it."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rocwise.checks import clash
from rocwise.errors import InputError
from rocwise.message import Argument, Message

if TYPE_CHECKING:
    from rocwise.study.plan import Plan


COLUMNS, DESIGN, INTERVALS = Message("columns"), Message("study design"), Message("intervals")
CUTOFF, SWEEP, READING = Message("cut-off"), Message("sweep"), Message("reading")
SHAPES, OUTPUT = Message("other shapes of table"), Message("output")
HEADINGS = (COLUMNS, SHAPES, DESIGN, INTERVALS, CUTOFF, SWEEP, READING, OUTPUT)

# Fields of `tables.wanted.Roles`, which says how each is read.
FURTHER = ("groups", "amounts", "covariates", "attributes", "identifiers")
# Whatever these do to one set of rows, they do to each of several.
_FOR_ANY_ROWS = ("weight", "weight_kind", "cluster", "partial_fpr", "partial_tpr")
Role = Literal[
    "column", "reading", "groups", "amounts", "covariates", "identifiers", "period", "shape", "",
    "rows", "attributes",
]  # fmt: skip


class Option(NamedTuple):
    """A keyword of `analyze`, and a flag of the command.

    Attributes:
        heading: What it is listed under.
        takes: What `--help` calls its value; empty for a switch.
        parse: From the typed word to the value.
        repeats: Whether it holds a tuple, with the flag given once for each item.
        joiner: What stands between its items, if they are typed as one word.
        bare: Its value when the flag has none, or Python gives True.
        check: Refuses a value by itself, given the name and the value.
        agrees: Refuses a plan that it does not fit, given the name and the plan.
        needs, excludes: Other options, by name.
        role: What the table's reader is told: a "column" or a "reading" option under its own name,
            or that it names further columns, of one of the `FURTHER` kinds. A "period" asks for
            those groups that hold dates as dates. An option about "rows" suits any design.
            A "shape" is for the step that makes the usual table of another.
        own_flag: The flag, if that is not the name with dashes.
        alias: What the library's functions call it, if that differs.
    """

    name: str
    heading: Message
    takes: str
    help: Message
    parse: Callable[[str], Any] = str
    default: Any = None
    repeats: bool = False
    joiner: str = ""
    bare: Any = None
    choices: tuple[str, ...] = ()
    check: Callable[[str, Any], Any] | None = None
    agrees: Callable[[str, "Plan"], Any] | None = None
    needs: str = ""
    excludes: tuple[str, ...] = ()
    role: Role = ""
    own_flag: str = ""
    alias: str = ""

    @property
    def flag(self) -> str:
        return self.own_flag or f"--{self.name.replace('_', '-')}"

    @property
    def unset(self) -> Any:
        """Its value when it is not given."""
        return () if self.repeats else self.default if self.takes else False

    def words(self, value: Any) -> list[str]:
        """The option as it is typed.

        >>> Option("lower", COLUMNS, "COL", COLUMNS).words(("crp", "-log p"))
        ['--lower', 'crp', '--lower=-log p']
        """
        if not self.takes:
            return [self.flag]
        # A name that `rename` shows for a column keeps the one that was typed.
        given = value if isinstance(value, tuple) else [value]
        items = [str(getattr(each, "typed", each)) for each in given]
        words = []
        for each in [self.joiner.join(items)] if self.joiner else items:
            words += [f"{self.flag}={each}"] if each.startswith("-") else [self.flag, each]
        return words


def share(text: str) -> float:
    """A rate, as 0.95 or 95%."""
    from decimal import Decimal

    return float(Decimal(text[:-1]) / 100 if text.endswith("%") else text)


def rate_range(text: str) -> tuple[float, ...]:
    """Rates, as LOW:HIGH."""
    return tuple(map(share, re.split("[:,]", text)))


def column_names(option: str, names: Any) -> None:
    for name in names if isinstance(names, tuple) else [names]:
        if not isinstance(name, str):
            raise InputError(
                "{option} takes the name of a column, not a value of type {kind}. For arrays, use "
                "rocwise.roc.",
                option=Argument(option),
                kind=type(name).__name__,
            )


def each_once(option: str, plan: "Plan") -> None:
    """For an option that names several columns."""
    from rocwise.tables.spelling import name_key, quoted

    seen = set()
    for name in plan.given[option]:
        if name_key(name) in seen:
            raise InputError(
                "{option} names {name} twice. Name each column once.",
                option=Argument(option), name=quoted(name),
            )  # fmt: skip
        seen.add(name_key(name))


def scores_named(option: str, plan: "Plan") -> list[str]:
    """The scores that an option names, as they are spelt among the scores."""
    from rocwise.tables.spelling import name_key, nearest, quoted

    scores, given = {name_key(score): score for score in plan.scores}, getattr(plan, option)
    names = [given] if isinstance(given, str) else given
    for name in (name for name in names if name_key(name) not in scores):
        raise InputError(
            "{option} names {name}, which is not one of the scores.{hint}",
            option=Argument(option), name=quoted(name),
            hint=nearest(name_key(name), scores) or Message(" Add it to {@scores}."),
        )  # fmt: skip
    return [scores[name_key(name)] for name in names]


def only_with(*able: str) -> Callable[[str, "Plan"], None]:
    """For an option that goes only with these, and with those that say how to read its rows."""

    def check(option: str, plan: "Plan") -> None:
        allowed = {option, *able, *plan.with_role("reading", "rows", "shape")}
        for other in (name for name in plan.given if name not in allowed):
            raise clash(other, option)

    return check


def refuse_other_designs(option: str | Message, plan: "Plan", *able: str) -> None:
    """Refuse every design that is not known to suit `option`, including those yet to come."""
    from rocwise.study.parts import OPTIONS

    for name in plan.given:
        if OPTIONS[name].heading == DESIGN and name not in (option, *able, *_FOR_ANY_ROWS):
            raise clash(name, option)


def only_with_designs(*able: str) -> Callable[[str, "Plan"], None]:
    return lambda option, plan: refuse_other_designs(option, plan, *able)


def no_resampling(option: str, plan: "Plan") -> None:
    """For an option whose intervals have a closed form only."""
    if plan.bootstrap is not None:
        raise clash(Message("{@interval:{method}}", method=plan.interval), option)
