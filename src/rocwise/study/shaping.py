"""Before the plan is made: a table of another shape becomes the usual one."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeGuard

from rocwise.checks import clash, needs
from rocwise.errors import InputError
from rocwise.message import Argument
from rocwise.study.options import FURTHER
from rocwise.study.parts import OPTIONS
from rocwise.study.parts.on_dask import beyond_dask
from rocwise.study.parts.shapes import KINDS, supplied
from rocwise.study.plan import Plan, unchecked_plan
from rocwise.tables import Origin, RowAccount, Table, phrases
from rocwise.tables.spelling import name_key
from rocwise.tables.wanted import Options

if TYPE_CHECKING:
    from rocwise.tables.shapes.reshaped import Reshaped

# The classes' own columns or files leave these nothing to say.
_ABOUT_CLASSES = ("truth", "positive", "negative", "negative_rest", "multiclass")
_BARRED: dict[str, tuple[str, ...]] = {
    "columns": _ABOUT_CLASSES,
    "files": _ABOUT_CLASSES,
    "counts": (*_ABOUT_CLASSES, "weight", "weight_kind"),
    "long": (),
}


def shaped(source: Any, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The source as one row a case, and the arguments of `make_plan` that suit it."""
    options = {name: _as_text(name, value) for name, value in options.items()}
    plan = unchecked_plan(**options)
    kind = _kind(plan, source)
    source = source if plan.scores else _for_two_passes(source)
    if kind is None:
        return source, options
    table = _reshaped(kind, source, plan)
    grades = phrases.orders("order", plan.order).items()
    filled = {
        **table.implied,
        "lower": [*dict.fromkeys(own for name in plan.lower for own in _made_of(name, table))],
        "order": {own: each for name, each in grades for own in _made_of(name, table)},
    }
    as_typed = {name: plan.given.get(name) for name in filled if name != "lower"}
    if kind == "files":
        # Reports get passed around, so the command names no more of a folder than it must.
        names = iter(part["name"] for part in table.shape["parts"])
        as_typed |= {name: tuple(next(names) for _ in plan.given[name]) for name in KINDS[kind][0]}
    return table, options | filled | {"as_typed": as_typed}


def sources_of(source: Any) -> Sequence[Any]:
    """What a source was itself read from."""
    return source.sources if _is_reshaped(source) else [source]


def accounted(source: Any, table: Table) -> tuple[Origin, RowAccount]:
    """How a table was read from a source, with rows numbered as the user's own are."""
    return source.accounted(table) if _is_reshaped(source) else (table.origin, table.rows)


def _is_reshaped(source: Any) -> "TypeGuard[Reshaped]":
    """Nothing is until its module has been loaded, which most studies never need."""
    module = sys.modules.get("rocwise.tables.shapes.reshaped")
    return isinstance(source, getattr(module, "Reshaped", ()))


def _as_text(name: str, value: Any) -> Any:
    """A plan is stored and printed, so it holds a path as text."""
    if name not in KINDS["files"][0] or value is None:
        return value
    paths = value if isinstance(value, list | tuple) else [value]
    return [os.fspath(each) if isinstance(each, os.PathLike) else each for each in paths]


def _kind(plan: Plan, source: Any) -> str | None:
    """Which shape the options ask for, if they fit together."""
    given = plan.given
    asked = {kind: own for kind, (pair, _) in KINDS.items() if (own := [*filter(given.get, pair)])}
    if len(asked) > 1:
        raise clash(*[own[0] for own in asked.values()][:2])
    if source is None and "source" not in supplied(given):
        raise InputError("Name the table to read: a file, a data frame or a dict of columns.")
    if plan.truth is None and "truth" not in supplied(given):
        raise InputError("Name the column of true classes with {@truth:=}.")
    for kind, (name, *_) in asked.items():
        if OPTIONS[name].needs not in given:
            raise needs(name, OPTIONS[name].needs)
        if plan.engine == "dask":
            raise beyond_dask(Argument(name))
        for other in filter(given.__contains__, _BARRED[kind]):
            raise clash(other, name)
        if kind == "files" and source is not None:
            raise InputError(
                "{@positive_file} and {@negative_file} take the place of the table. Name no other."
            )
        if kind == "columns" and len(plan.scores) > 1:
            raise InputError(
                "A column for each class holds one score, so there are no two to compare. Give "
                "each score a column, beside a column of true classes."
            )
    return next(iter(asked), None)


def _reshaped(kind: str, source: Any, plan: Plan) -> "Reshaped":
    from rocwise.tables.shapes import classes, counts, files, long

    reading = Options(**plan.with_role("reading"))
    first, second = (plan.given[name] for name in KINDS[kind][0])
    where = plan.conditions("where")
    taken = [name for name in plan.columns("column", *FURTHER) if name not in plan.scores]
    taken += [each.column for each in plan.conditions("validate")]
    if kind == "long":
        tests = [(each, plan.order_of(each.column)) for each in where]
        stacked = long.Stacked(first, second, plan.truth, plan.scores, taken, tests)
        return long.from_long(source, stacked, replace(reading, may_ask=plan.may_ask))
    if kind == "files":
        taken += [each.column for each in where if each.sign == "="]
        return files.from_files((first, second), plan.scores, taken, reading)
    taken += [each.column for each in where]
    if kind == "counts":
        return counts.from_counts(source, (first, second), plan.scores, taken, reading)
    score = plan.scores[0] if plan.scores else None
    return classes.from_columns(source, (first, second), score, taken, reading)


def _for_two_passes(source: Any) -> Any:
    """Finding the scores takes one, and an Arrow stream may allow no more."""
    from rocwise.tables.formats.frames import collected, is_stream

    return collected(source, ()) if is_stream(source) else source


def _made_of(name: str, table: "Reshaped") -> tuple[str, ...]:
    """A column of the user's table stands for the scores that were made of it."""
    if name_key(name) in map(name_key, table.implied["scores"]):
        return (name,)
    return {name_key(each): own for each, own in table.aliases.items()}.get(name_key(name), (name,))
