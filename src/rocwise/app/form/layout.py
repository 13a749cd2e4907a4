"""Where each of a study's options stands on the form. One that is not placed here still appears."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rocwise.app.form import wording
from rocwise.app.form.controls import stays_inside
from rocwise.message import Message
from rocwise.study.options import HEADINGS, Option
from rocwise.study.part import Part
from rocwise.study.parts.shapes import KINDS

CLASSES = ("truth", "positive", "negative", "negative_rest")
# These have controls of their own making, and the page has a language.
_ELSEWHERE = ("scores", "lower", "lang")
_BESIDE_MARKERS = ("order", "reference")
_RULES = {
    "youden": (),
    "sensitivity": ("sensitivity",),
    "specificity": ("specificity",),
    "cutoff": ("cutoff",),
    "zones": ("rule_out", "rule_in"),
    "costs": ("miss_cost", "false_alarm_cost"),
}
# Other names for an option that the form has.
_SYNONYMS = ("tpr", "recall")
_FEATURED = ("combine", "time", "validate", "by", "reader", "adjust")


class Branch(NamedTuple):
    """Options that count only while the branch is chosen, and are kept while it is not.

    Attributes:
        asked_by: Those of which one must then be given.
        implies: A switch that choosing the branch turns on.
    """

    key: str
    title: Message
    options: tuple[str, ...] = ()
    asked_by: tuple[str, ...] = ()
    hint: Message | str = ""
    implies: str = ""


class Layout(NamedTuple):
    """Each option's name, in the one place where its control stands.

    Attributes:
        options: All that a request may give.
        designs, rare_designs: One for each part that runs only when it is asked for.
        rest: The others, by their headings.
    """

    options: dict[str, Option]
    reading: list[str]
    shapes: list[Branch]
    rules: list[Branch]
    designs: list[Branch]
    rare_designs: list[Branch]
    rest: dict[Message, list[str]]


def offered(parts: Iterable[type[Part]]) -> dict[str, Option]:
    """A part with an option that could name a place works elsewhere, so none of its options do."""
    inside = (part for part in parts if all(map(stays_inside, part.options)))
    return {option.name: option for part in inside for option in part.options}


def layout(parts: Sequence[type[Part]]) -> Layout:
    options = offered(parts)
    placed = {*CLASSES, *_ELSEWHERE, *_BESIDE_MARKERS, *_SYNONYMS}
    reading = [n for n, each in options.items() if each.role == "reading" and n not in placed]
    pairs = {"cases": (), **{kind: pair for kind, (pair, _) in KINDS.items()}}
    shapes = [Branch(key, wording.SHAPES[key], own, own) for key, own in pairs.items()]
    rules = [Branch(key, wording.RULES[key], own, own) for key, own in _RULES.items()]
    rules.append(Branch("several", wording.RULES["several"], sum(_RULES.values(), ())))
    placed |= {*reading, *(name for each in (*shapes, *rules) for name in each.options)}
    designs = _nested(_designs(parts, options.keys() - placed), options)
    placed |= {name for each in designs.values() for name in (*each.options, each.implies)}
    rest: dict[Message, list[str]] = {}
    unplaced = (each for name, each in options.items() if name not in placed)
    for option in sorted(unplaced, key=lambda each: HEADINGS.index(each.heading)):
        rest.setdefault(option.heading, []).append(option.name)
    featured = [designs.pop(key) for key in _FEATURED if key in designs]
    return Layout(options, reading, shapes, rules, featured, [*designs.values()], rest)


def _designs(parts: Iterable[type[Part]], unplaced: set[str]) -> Iterator[Branch]:
    for part in parts:
        own = {each.name: each for each in part.options if each.name in unplaced}
        if asked_by := tuple(name for name in part.asked_by if name in own):
            first = own[asked_by[0]]
            title, hint = wording.DESIGNS.get(first.name) or wording.STUDY.of(first)
            implies = "" if first.takes else first.name
            names = tuple(name for name in own if name != implies)
            yield Branch(first.name, title, names, asked_by, hint, implies)


def _nested(branches: Iterable[Branch], options: dict[str, Option]) -> dict[str, Branch]:
    """A part that needs another's option, as periods need groups, stands inside that one."""
    found: dict[str, Branch] = {}
    for branch in branches:
        if outer := found.get(options[branch.key].needs):
            names = (*outer.options, *filter(None, [branch.implies]), *branch.options)
            found[outer.key] = outer._replace(options=names)
        else:
            found[branch.key] = branch
    return found
