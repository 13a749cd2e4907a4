"""What to do about scores that clearly run the other way. Every form of output leads with it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rocwise.message import Lang, Message, Naming, for_shell, listing, say, sentences
from rocwise.output import formats
from rocwise.study.plan import Plan
from rocwise.study.present.command import option_words
from rocwise.study.present.shared import some
from rocwise.tables.spelling import typed

if TYPE_CHECKING:
    from rocwise.study.results import Reversal


_MOST_OPTIONS = 12
_CHANGES = {
    "higher": Message("Add {options} to the command."),
    "lower": Message("Remove {options} from the command."),
}
_CHOICES = {
    "higher": Message("Choose “Lower” under {names}."),
    "lower": Message("Choose “Higher” under {names}."),
}
_MORE = Message("Do the same for {n:,} more, which --json lists.")
# There --lower names every score or none, so it cannot mend only some.
_CHECK_CLASSES = Message("Check that each score is paired with its own class (--class).")
_ONE = Message("The score {name} runs the other way: its AUC is {auc}, where chance gives 0.5.")
_SEVERAL = Message(
    "The scores {names} run the other way: their AUCs are under the 0.5 that chance gives."
)


def advice(found: Sequence[Reversal], plan: Plan, lang: Lang, most: int = _MOST_OPTIONS) -> str:
    """The change to make, with at most `most` options, and why. Empty if nothing is reversed."""
    if not found:
        return ""
    is_all = len(found) >= len(plan.scores)
    can_mend = is_all or not plan.multiclass
    said = _changes(found, lang, most) if can_mend else [_CHECK_CLASSES(lang)]
    if len(found) == 1:
        said.append(_ONE(lang, name=found[0].name, auc=formats.decimal(found[0].auc)))
    else:
        said.append(_SEVERAL(lang, names=some([each.name for each in found], lang)))
    if is_all and "positive" in (plan.as_typed or ()):
        said.append(say(lang, "If instead the wrong class is positive, swap the two."))
    elif is_all and not plan.multiclass:
        said.append(say(lang, "If instead the wrong class is positive, change --positive."))
    return sentences(said, lang)


def _changes(found: Sequence[Reversal], lang: Lang, most: int) -> list[str]:
    """On the command; or in the app, whose language names its controls."""
    said = [
        phrase(lang, options=for_shell(option_words(lower=names)), names=listing(names, lang))
        for direction, phrase in (_CHOICES if Naming(lang).names else _CHANGES).items()
        if (names := _named(found[:most], direction))
    ]
    return [*said, _MORE(lang, n=len(found) - most)] if len(found) > most else said


def _named(found: Sequence[Reversal], direction: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(typed(each.name) for each in found if each.direction == direction))


def reversal_record(found: Sequence[Reversal], plan: Plan, lang: Lang) -> dict[str, Any] | None:
    if not found:
        return None
    return {
        "add_lower": _named(found, "higher"),
        "remove_lower": _named(found, "lower"),
        "text": advice(found, plan, lang),
    }
