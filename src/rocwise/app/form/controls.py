"""From an option to a control, and from what the control holds back to the option's value."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rocwise.app.form import wording
from rocwise.checks import refusal
from rocwise.cli.parsing import value_of
from rocwise.message import Message
from rocwise.study.options import Option
from rocwise.tables import phrases

# A form as it is sent: each field's values, in order.
Choices = dict[str, list[str]]
Text = Message | str

CONDITION, GRADES, RENAMING, UPLOAD = "COL=VALUE", "COL=A,B,C", "OLD=NEW", "FILE"
_SIGNS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
# What typed text may stand for. Any other kind could be a path or an address, so none is guessed.
_INERT = {"COL", "VALUE", "NAME", "MARK", "RULE", "SPAN", "LIST", "T", CONDITION, GRADES, RENAMING}
_MOST_GRADES = 12


def stays_inside(option: Option) -> bool:
    """Whether no value of it can name a place. A file is chosen among those that were uploaded."""
    is_text = bool(option.takes) and option.parse is str and not option.choices
    return not is_text or option.takes in (*_INERT, UPLOAD)


class Offer(NamedTuple):
    """Values to choose among, each with its text. If it `is_open`, any other may be typed."""

    values: Mapping[str, Text] = {}
    is_open: bool = True

    @classmethod
    def of(cls, values: Sequence[str], *, is_open: bool = False) -> "Offer":
        return cls({each: each for each in values}, is_open or not values)


class Known(NamedTuple):
    """What a table has to offer.

    Attributes:
        columns: Each column's values, if they are few.
        special: For the options whose values are not simply those of their kind.
    """

    columns: Mapping[str, Offer] = {}
    files: Sequence[str] = ()
    special: Mapping[str, Offer] = {}


class Box(NamedTuple):
    """A list to choose from or a line to type in. `label` tells it from the others of its row."""

    field: str
    value: str
    offer: Offer
    label: Text = ""


class Control(NamedTuple):
    """An option on a form. One that repeats has a row for each value, and a last that is blank."""

    option: Option
    label: Message
    hint: Text
    rows: list[list[Box]]
    is_on: bool


def rows_of(option: Option, choices: Choices) -> list[list[str]]:
    """What the control holds. A row's first box has the option's name, and the rest its number."""
    firsts = enumerate(choices.get(option.name, ()))
    return [[first, *choices.get(f"{option.name}.{at}", ())] for at, first in firsts if first]


def control(option: Option, choices: Choices, known: Known, words: wording.Wording) -> Control:
    label, hint = words.of(option)
    held = rows_of(option, choices)
    shown = [*held, [""]] if option.repeats else held[:1] or [[""]]
    rows = [_boxes(option, row, at, known) for at, row in enumerate(shown)]
    return Control(option, label, hint, rows if option.takes else [], bool(held))


def _boxes(option: Option, row: list[str], at: int, known: Known) -> list[Box]:
    first, *rest = row
    boxes = [Box(option.name, first, _offer(option, known))]
    further = _further(option, known.columns.get(first, Offer()), len(rest)) if first else []
    for (offer, label), value in zip(further, [*rest, *[""] * len(further)], strict=False):
        boxes.append(Box(f"{option.name}.{at}", value, offer, label))
    return boxes


def _offer(option: Option, known: Known) -> Offer:
    if option.name in known.special:
        return known.special[option.name]
    if option.choices:
        return Offer({each: wording.CHOICES.get(each, each) for each in option.choices}, False)
    if option.takes == UPLOAD:
        return Offer({str(at): name for at, name in enumerate(known.files)}, False)
    if option.takes.startswith("COL"):
        return known.special.get("", Offer.of([*known.columns]))
    if option.takes == RENAMING:
        return Offer.of([*known.columns], is_open=True)
    return Offer()


def _further(option: Option, values: Offer, held: int) -> list[tuple[Offer, Text]]:
    """The boxes that follow a column's, given its values and how many boxes there were."""
    if option.takes == CONDITION:
        return [
            (Offer(_SIGNS, False), wording.SIGN),
            (values._replace(is_open=True), wording.VALUE),
        ]
    if option.takes == GRADES and 1 < (grades := len(values.values) or held) <= _MOST_GRADES:
        return [(values, wording.GRADE.of(n=at + 1)) for at in range(grades)]
    if option.takes == GRADES:
        return [(Offer(), wording.GRADES)]
    return [(Offer(), wording.NEW_NAME)] if option.takes == RENAMING else []


def is_finished(option: Option, row: list[str]) -> bool:
    """Whether a row of several boxes says enough to be used."""
    filled = [*filter(None, row[1:])]
    if option.takes == CONDITION:
        return len(row) == 3 and bool(row[2])
    if option.takes == GRADES:
        return len(filled) > (len(row) > 2)
    return option.takes != RENAMING or bool(filled)


def value(option: Option, choices: Choices, files: Sequence[Any] = ()) -> Any:
    """The option's value as `analyze` takes it, or None if nothing is chosen."""
    rows = [row for row in rows_of(option, choices) if is_finished(option, row)]
    if not rows or not option.takes:
        return bool(rows) or None
    if option.takes != UPLOAD:
        return value_of(option, [_typed(option, row) for row in rows])
    by_number = {str(at): file for at, file in enumerate(files)}
    for number, *_ in rows:
        if number not in by_number:
            raise refusal(option.name, number, Message("Choose one of the files that were added."))
    chosen = tuple(by_number[number] for number, *_ in rows)
    return chosen if option.repeats else chosen[0]


def _typed(option: Option, row: list[str]) -> str:
    """A row as it would be typed on the command."""
    first, *rest = row
    if option.takes == CONDITION:
        sign, text = rest
        name = phrases.phrase(first, "")[:-1]
        # In quotation marks, a value such as "=1" cannot run into the sign.
        return name + (sign or "=") + (f'"{text}"' if text[0] in "=<>" else text)
    if option.takes in (GRADES, RENAMING):
        return phrases.phrase(first, rest[0] if len(rest) == 1 else [*filter(None, rest)])
    return first if option.parse is str else wording.half_width(first)
