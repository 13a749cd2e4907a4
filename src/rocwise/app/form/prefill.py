"""The listing's suggestions as a form's first choices. No direction is ever among them."""

from dataclasses import replace
from typing import Any

from rocwise.app.form.controls import Choices
from rocwise.app.form.layout import Layout
from rocwise.message import Message
from rocwise.study.listing.suggestion import suggestion
from rocwise.study.listing.truth import classes
from rocwise.tables import ColumnProfile
from rocwise.tables.survey import Glance

# A horizon is the user's question, and the others hold only a placeholder.
_LEFT_TO_THE_USER = ("lower", "horizon", "order", "positive_file", "negative_file")


def suggested(table: Glance, layout: Layout, files: int) -> Choices:
    # Given a file's name, the listing would look beside it on disk for the other class's.
    origin = replace(table.profile.origin, name="")
    options = suggestion(table._replace(profile=replace(table.profile, origin=origin))).options
    names = {each.name for each in table.profile.columns}
    choices = {
        name: _texts(value)
        for name, value in options.items()
        if name not in _LEFT_TO_THE_USER and (value != "COLUMN" or value in names)
    }
    if "order" in options:
        choices["order"] = choices["scores"]
    shapes = [each.key for each in layout.shapes if options.keys() & each.options]
    designs = [each.key for each in (*layout.designs, *layout.rare_designs) if each.key in options]
    choices.pop("multiclass", None)
    return choices | {"shape": ["files"] if files > 1 else shapes, "use": designs}


def classes_of(truth: ColumnProfile | None) -> Choices:
    """The choices that depend on which column is the truth."""
    blank: Choices = {name: [] for name in ("positive", "negative", "negative_rest", "competing")}
    if truth is None or not 2 <= len(truth.labels) <= len(truth.common):
        return blank
    options = classes(truth)[0] or {"positive": truth.positive}
    return blank | {name: _texts(value) for name, value in options.items()}


def guess(truth: ColumnProfile | None, choices: Choices) -> Message | None:
    """The ground for the positive class, while that is the one that was guessed."""
    positive = [*filter(None, choices.get("positive", ()))]
    if truth is None or not positive or positive != classes_of(truth)["positive"]:
        return None
    return next(iter(classes(truth)[1]), None)


def _texts(value: Any) -> list[str]:
    if isinstance(value, bool) or value is None:
        return ["on"] if value else []
    return [*map(str, value)] if isinstance(value, tuple | list) else [str(value)]
