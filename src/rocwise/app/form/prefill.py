"""The listing's suggestions as a form's first choices. No direction is ever among them."""

from dataclasses import replace
from typing import Any

from rocwise.app.form.controls import Choices
from rocwise.app.form.layout import Layout
from rocwise.message import Message
from rocwise.study.listing.advice import GUESSED
from rocwise.study.listing.suggestion import suggestion
from rocwise.study.listing.truth import classes, says_truth
from rocwise.tables import ColumnProfile
from rocwise.tables.survey import Glance

# A horizon is the user's question, and the others hold only a placeholder.
_LEFT_TO_THE_USER = ("lower", "horizon", "order", "positive_file", "negative_file")
_GUESSED = ("shape", "truth", "positive")
_TRUTH = Message("This column is only a guess. Check that it holds the true outcome.")
_SHAPE = Message("This shape, and what is filled in under it, are only a guess. Check them.")


def suggested(table: Glance, layout: Layout, files: int) -> Choices:
    # Given a file's name, the listing would look beside it on disk for the other class's.
    origin = replace(table.profile.origin, name="")
    options = suggestion(table._replace(profile=replace(table.profile, origin=origin))).options
    names = {each.name: each for each in table.profile.columns}
    choices = {
        name: _texts(value)
        for name, value in options.items()
        if name not in _LEFT_TO_THE_USER and (value != "COLUMN" or value in names)
    }
    if (truth := names.get(options.get("truth", ""))) and truth.positive is not None:
        choices.setdefault("positive", [truth.positive])
    if "order" in options:
        choices["order"] = choices["scores"]
    shapes = [each.key for each in layout.shapes if options.keys() & each.options]
    designs = [each.key for each in (*layout.designs, *layout.rare_designs) if each.key in options]
    choices.pop("multiclass", None)
    return _as_guesses(choices | {"shape": ["files"] if files > 1 else shapes, "use": designs})


def classes_of(truth: ColumnProfile | None) -> Choices:
    """The choices that depend on which column is the truth."""
    blank: Choices = {name: [] for name in ("positive", "negative", "negative_rest", "competing")}
    if truth is None or not 2 <= len(truth.labels) <= len(truth.common):
        return blank
    options = classes(truth)[0] or {"positive": truth.positive}
    return _as_guesses(blank | {name: _texts(value) for name, value in options.items()})


def doubts(truth: ColumnProfile | None, choices: Choices) -> dict[str, Message]:
    """What to check, beside each control that still holds what was guessed for it."""
    held = {name: [*filter(None, choices.get(name, ()))] for name in _GUESSED}
    kept = {name for name, own in held.items() if own and own == choices.get(f"seen.guess.{name}")}
    found = {"shape": _SHAPE} if "shape" in kept else {}
    if "truth" in kept and truth is not None and not says_truth(truth):
        found["truth"] = _TRUTH
    if "positive" in kept and truth is not None and truth.positive is None:
        found["positive"] = GUESSED.of(label="/".join(held["positive"]))
    return found


def _as_guesses(choices: Choices) -> Choices:
    """With a copy of each guess, by which a later form can tell that it still holds that."""
    return choices | {f"seen.guess.{name}": choices[name] for name in _GUESSED if name in choices}


def _texts(value: Any) -> list[str]:
    if isinstance(value, bool) or value is None:
        return ["on"] if value else []
    return [*map(str, value)] if isinstance(value, tuple | list) else [str(value)]
