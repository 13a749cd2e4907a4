"""Every kind of figure of a study: those of any curve, and those that parts add."""

from collections.abc import Collection

from rocwise.checks import check_choice
from rocwise.errors import InputError
from rocwise.message import OR, Argument, Listed
from rocwise.output.figures.kinds import KINDS
from rocwise.study.parts import PARTS

PLOT_KINDS = tuple(dict.fromkeys([*KINDS, *(kind for part in PARTS for kind in part.plot_kinds)]))


def check_kind(kind: str, given: Collection[str]) -> None:
    """Refuse a kind that no part draws, or whose part the `given` options do not ask for."""
    check_choice("kind", kind, PLOT_KINDS)
    owners = [part for part in PARTS if kind in part.plot_kinds]
    if owners and all(part.asked_by and set(part.asked_by).isdisjoint(given) for part in owners):
        options = [Argument(option) for part in owners for option in part.asked_by]
        raise InputError(
            "{@kind:{kind}} needs {options}. Add that, or choose another kind.",
            kind=kind,
            options=Listed(options, OR),
        )
