"""What every form does: hold choices, turn them into options, and put an error by its control."""

import traceback
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from rocwise.app.form import controls, wording
from rocwise.app.form.controls import Choices, Control, Known
from rocwise.app.form.layout import Branch
from rocwise.app.words import EVERY_THRESHOLD, FAULT, FIGURE, FILE_LANGUAGE, UNIT
from rocwise.errors import InputError
from rocwise.message import Label, Lang, Message, say
from rocwise.study.options import Option
from rocwise.tables.spelling import quoted

# The downloads, and their arguments.
_FILES = {"kind": FIGURE, "unit": UNIT, "lang": FILE_LANGUAGE}
_FILES |= {"--unit": UNIT, "--json": Message("JSON"), "--table": EVERY_THRESHOLD}


class Remark(NamedTuple):
    """An error, or something that is left to do, and the control that it stands beside."""

    control: str
    text: str
    detail: str = ""


class _Labels(dict[str, str]):
    """Notes which controls a message names, as it is said."""

    named: list[str]

    def get(self, name: str, default: Any = None, /) -> Any:
        self.named.append(name)
        return super().get(name, default)


class Form:
    """The choices that were sent, and what they come to.

    Attributes:
        active: The controls that count, which are those on show.
        options: Their values, where one is chosen.
        error: The first reason that those cannot be used.
        to_do: What must still be chosen.
        advice: What to check in what was filled in for the user, by control.
    """

    def __init__(
        self, offered: Mapping[str, Option], words: wording.Wording, choices: Choices, lang: Lang
    ) -> None:
        self.offered, self.words, self.choices, self.lang = offered, words, choices, lang
        self.known = Known()
        self.active: list[str] = []
        self.options: dict[str, Any] = {}
        self.error: Remark | None = None
        self.to_do: list[Remark] = []
        self.advice: dict[str, Message] = {}

    def control(self, name: str) -> Control:
        return controls.control(self.offered[name], self.choices, self.known, self.words)

    def first(self, field: str) -> str:
        return next(iter(self.choices.get(field, ())), "")

    def chosen(self, field: str, branches: Sequence[Branch]) -> Branch:
        """The one of several branches that a list names; by default the first."""
        return next((each for each in branches if each.key == self.first(field)), branches[0])

    def wants_attention(self, names: Iterable[str]) -> bool:
        """Whether a fold must open, to show an error or something to do among these controls."""
        return any(each and each.control in names for each in (self.error, *self.to_do))

    def holds_any(self, names: Iterable[str]) -> bool:
        return not self.options.keys().isdisjoint(names)

    def take(self, names: Iterable[str], files: Sequence[Any] = ()) -> None:
        """Let these controls count."""
        for option in map(self.offered.__getitem__, names):
            self.active.append(option.name)
            rows = controls.rows_of(option, self.choices)
            if not all(controls.is_finished(option, row) for row in rows):
                self.ask(option.name, wording.FINISH)
            try:
                if (value := controls.value(option, self.choices, files)) is not None:
                    self.options[option.name] = value
            except InputError as error:
                self.refuse(error, option.name)

    def take_branch(self, branch: Branch, files: Sequence[Any] = ()) -> None:
        self.take(branch.options, files)
        if branch.implies:
            self.options[branch.implies] = True
        if branch.asked_by and not self.holds_any(branch.asked_by):
            if (bare := self.offered[branch.asked_by[0]].bare) is not None:
                self.options[branch.asked_by[0]] = bare
            else:
                self.ask(branch.asked_by[0])
        for name in filter(self.options.__contains__, branch.options):
            if (other := self.offered[name].needs) in branch.options and other not in self.options:
                self.ask(other)

    def ask(self, name: str, request: Message = wording.GIVE) -> None:
        if not self.wants_attention([name]):
            self.to_do.append(Remark(name, request(self.lang, control=self.label(name))))

    def refuse(self, error: BaseException, beside: str = "") -> None:
        """Place an error by the control that it names, or else by the likeliest cause."""
        if self.error is not None:
            return
        if not isinstance(error, InputError):
            self.error = _fault(error, self.lang)
            return
        text, named = self._said(error.message)
        changed = self.first("changed")
        named = [name for name in named if name in self.active]
        mentioned = [name for name in self.options if self._is_mentioned(name, text)]
        likeliest = named or mentioned or [beside or changed]
        self.error = Remark(changed if changed in likeliest else likeliest[0], text)

    def _said(self, message: Message) -> tuple[str, list[str]]:
        """A message with controls in place of arguments and flags, and which those are."""
        labels = _Labels(self.labels)
        labels.named = []
        text = message.said(self.lang, labels)
        names = self._spellings
        return text, [names[key] for key in labels.named if key in names]

    @property
    def _spellings(self) -> dict[str, str]:
        """Each option's name, by every way in which a message may call it."""
        return {key: n for n, e in self.offered.items() for key in (e.alias, e.flag, n) if key}

    @property
    def labels(self) -> dict[str, str]:
        """What a message calls each argument and flag."""
        own: dict[str, str] = {key: self.label(name) for key, name in self._spellings.items()}
        return own | {key: Label(wording.QUOTED(self.lang, label=t)) for key, t in _FILES.items()}

    def label(self, name: str) -> Label:
        return Label(wording.QUOTED(self.lang, label=self.words.of(self.offered[name])[0]))

    def _is_mentioned(self, name: str, text: str) -> bool:
        held = self.choices.get(name, ())
        return name in self.active and any(quoted(each) in text for each in held if each)


def _fault(error: BaseException, lang: Lang) -> Remark:
    if isinstance(error, MemoryError):
        return Remark("", say(lang, "Out of memory. Close other studies, or choose fewer markers."))
    detail = "".join(traceback.format_exception(error))
    return Remark("", FAULT(lang), detail)
