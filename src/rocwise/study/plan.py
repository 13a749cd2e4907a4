"""What a study is asked to do. It is checked before any row is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rocwise.checks import check_choice, clash, needs
from rocwise.engine.arrays import Direction, plain
from rocwise.errors import InputError
from rocwise.message import Argument
from rocwise.stats.auc.interval import DEFAULT_METHOD
from rocwise.stats.bootstrap.intervals import Bootstrap
from rocwise.study.options import FURTHER, Option, column_names
from rocwise.study.part import Part
from rocwise.study.parts import OPTIONS, PARTS
from rocwise.study.parts.aucs import RESAMPLING_INTERVALS
from rocwise.study.parts.data import Data
from rocwise.tables import phrases
from rocwise.tables.phrases import Condition, Names
from rocwise.tables.spelling import name_key


@dataclass(frozen=True)
class Plan:
    """The options of `analyze`, which documents them. Each is an attribute.

    Attributes:
        given: Those that differ from their defaults.
        may_ask: Whether someone is there to say what a score of 999 is. A gate runs alone.
        as_typed: Those that a table of another shape has filled in, as the caller gave them.
    """

    given: dict[str, Any] = field(hash=False)
    may_ask: bool = False
    as_typed: dict[str, Any] | None = field(default=None, hash=False)

    def __getattr__(self, name: str) -> Any:
        if name not in OPTIONS:
            raise AttributeError(name)
        value = self.given.get(name, OPTIONS[name].unset)
        # An option may have come to repeat since the plan was stored.
        return (value,) if OPTIONS[name].repeats and not isinstance(value, tuple) else value

    def direction(self, score: str) -> Direction:
        """Which way a score points."""
        return "lower" if name_key(score) in map(name_key, self.lower) else "higher"

    @property
    def parts(self) -> list[type[Part]]:
        """Those that it asks for, and those that always run."""
        asked = [part for part in PARTS if self.given.keys() & part.asked_by]
        is_plain = not any(part.stands_alone for part in asked)
        usual = [part for part in PARTS if not part.asked_by] if is_plain else [Data]
        return [part for part in PARTS if part in asked or part in usual]

    @property
    def row_unit(self) -> str:
        """What one row is, as a key of `paper.units`."""
        if self.weight_kind == "frequency":
            return "record"
        named = [part.unit for part in self.parts if part.unit]
        return named[-1] if named else "patient" if self.cluster is None else "sample"

    @property
    def bootstrap(self) -> Bootstrap | None:
        """The resampling behind the areas' intervals, if that was asked for."""
        return self.resampling if self.interval in RESAMPLING_INTERVALS else None

    @property
    def resampling(self) -> Bootstrap:
        """How to resample what has no other interval."""
        kind: Any = RESAMPLING_INTERVALS.get(self.interval or "", RESAMPLING_INTERVALS["bootstrap"])
        return Bootstrap(self.resamples or 2000, rng=self.seed, method=kind)

    @property
    def auc_method(self) -> Any:
        """The `method` of an AUC's interval."""
        return self.bootstrap or self.interval or DEFAULT_METHOD

    @property
    def comparison_method(self) -> Any:
        """The `method` of a comparison of whole AUCs."""
        return "delong" if self.interval == "delong" else self.bootstrap

    @property
    def partial(self) -> dict[str, Any]:
        """The range of the partial AUC as keyword arguments; empty if there is none."""
        ranges = {"fpr": self.partial_fpr, "tpr": self.partial_tpr}
        return {rate: ends for rate, ends in ranges.items() if ends is not None}

    def with_role(self, *roles: str) -> dict[str, Any]:
        """The given options that have one of these roles."""
        return {name: value for name, value in self.given.items() if OPTIONS[name].role in roles}

    def columns(self, *roles: str) -> tuple[str, ...]:
        """The columns that the options with these roles name, each once."""
        given = self.with_role(*roles).values()
        named = (each if isinstance(each, tuple) else (each,) for each in given)
        return tuple(dict.fromkeys(name for names in named for name in names))

    def conditions(self, option: str) -> list[Condition]:
        """Those of `where` or `validate`, with each column under the name to show."""
        found, shown = phrases.conditions(option, self.given.get(option, ())), self.shown()
        return [each._replace(column=shown.column(each.column)) for each in found]

    def order_of(self, column: str) -> tuple[str, ...]:
        """The grades that `order` declares for a column, if any."""
        for name, grades in phrases.orders("order", self.order).items():
            if phrases.means(name, column) or phrases.means(column, name):
                return grades
        return ()

    def shown(self) -> Names:
        """The names that `rename` gives."""
        return Names(self.rename, self.truth, _named_columns(self) if self.rename else ())


def _named_columns(plan: Plan) -> list[str]:
    tested = phrases.conditions("where", (*plan.where, *plan.given.get("validate", ())))
    named = (value for name, value in plan.given.items() if OPTIONS[name].takes == "COL")
    columns = [name for each in named for name in ([each] if isinstance(each, str) else each)]
    return [*columns, *(each.column for each in tested)]


def _renamed(plan: Plan) -> Plan:
    """With each column under the name to show, by which the table and the results then go."""
    shown = plan.shown()
    phrases.distinct([*map(shown.column, _named_columns(plan))])
    given = dict(plan.given)
    for name, value in plan.given.items():
        if OPTIONS[name].takes == "COL":
            is_one = isinstance(value, str)
            given[name] = shown.column(value) if is_one else tuple(map(shown.column, value))
    return replace(plan, given=given)


def unchecked_plan(*, may_ask: bool = False, as_typed: Any = None, **options: Any) -> Plan:
    """Give each option the one form that a plan holds it in, and check it only by itself."""
    given = {}
    for name, option in OPTIONS.items():
        value = _normal(option, options.pop(name)) if name in options else option.unset
        if not (isinstance(value, type(option.unset)) and value == option.unset):
            given[name] = value
            _check_value(option, value)
    assert not options, options
    return Plan(given, may_ask, as_typed)


def make_plan(**options: Any) -> Plan:
    """The same, with the options checked against each other."""
    plan = unchecked_plan(**options)
    given = plan.given
    for option in map(OPTIONS.__getitem__, given):
        if option.needs and option.needs not in given:
            raise needs(option.name, option.needs)
        for other in filter(given.__contains__, option.excludes):
            raise clash(other, option.name)
    for option in map(OPTIONS.__getitem__, reversed(given)):
        if option.agrees is not None:
            option.agrees(option.name, plan)
    return _renamed(plan) if plan.rename else plan


def _normal(option: Option, value: Any) -> Any:
    if option.bare is not None and isinstance(value, bool):
        return option.bare if value else None
    if not (option.repeats or (option.joiner and not isinstance(value, str | None))):
        return plain(value)
    if isinstance(value, Mapping) and option.takes == "COL=VALUE":
        return tuple(each for item in value.items() for each in phrases.alternatives(*item))
    if isinstance(value, Mapping) and "=" in option.takes:
        return tuple(phrases.phrase(*item) for item in value.items())
    if isinstance(value, Mapping):
        raise InputError(
            "{option} is a mapping. Pass a list, in the order of the scores.",
            option=Argument(option.name),
        )
    if isinstance(value, str) or not isinstance(value, Iterable):
        return () if value is None else (plain(value),)
    return tuple(map(plain, value))


def _check_value(option: Option, value: Any) -> None:
    if option.choices:
        check_choice(option.name, value, option.choices)
    if option.role in ("column", *FURTHER):
        column_names(option.name, value)
    if option.check is not None:
        option.check(option.name, value)
