"""What a study is asked to do. It is checked before any row is read, in the command's terms."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

from rocwise.checks import check_choice, check_positive, check_share
from rocwise.engine.arrays import Direction, WeightKind
from rocwise.engine.pickling import with_later_fields
from rocwise.errors import InputError
from rocwise.message import LANGUAGES, Lang
from rocwise.stats.auc.interval import DEFAULT_METHOD
from rocwise.stats.bootstrap.intervals import Bootstrap, check_resamples
from rocwise.study import checks
from rocwise.study.checks import option_name
from rocwise.tables.spelling import name_key, nearest, quoted

MOST_SCORES = 5_000
TARGETS = ("sensitivity", "specificity", "fpr", "precision")
RESAMPLING_INTERVALS = {"bootstrap": "auto", "bca": "bca", "percentile": "percentile"}
INTERVALS = (DEFAULT_METHOD, "logit", "delong", *RESAMPLING_INTERVALS)

_CHOICES = {
    "lang": LANGUAGES,
    "engine": ("memory", "dask"),
    "weight_kind": ("frequency", "sampling"),
    "multiclass": ("ovo", "ovr"),
    "average": ("macro", "weighted"),
    "interval": INTERVALS,
}
# Each option on the left means nothing without the one on the right.
_NEEDS = {"weight_kind": "weight", "classes": "multiclass", "average": "multiclass"}
_EXCLUDES = {
    "multiclass": (
        "positive", "negative", "by", "fold", "partial_fpr", "partial_tpr", "prevalence",
    ),
    "fold": ("by", "partial_fpr", "partial_tpr"),
    "partial_fpr": ("partial_tpr",),
}  # fmt: skip
_ON_DASK = (
    "truth", "scores", "positive", "negative", "lower", "weight", "weight_kind", "interval",
    "confidence_level", "cutoff", "prevalence", "engine", "scheduler", "lang",
)  # fmt: skip


@with_later_fields
@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """The options of `analyze`, which documents them."""

    truth: str
    positive: Any = None
    negative: Any = None
    scores: tuple[str, ...]
    lower: tuple[str, ...] = ()
    weight: str | None = None
    weight_kind: WeightKind | None = None
    cluster: str | None = None
    by: str | None = None
    fold: str | None = None
    multiclass: Literal["ovo", "ovr"] | None = None
    average: Literal["macro", "weighted"] | None = None
    classes: tuple[Any, ...] = ()
    partial_fpr: tuple[float, float] | None = None
    partial_tpr: tuple[float, float] | None = None
    interval: str | None = None
    confidence_level: float = 0.95
    resamples: int | None = None
    seed: int = 0
    cutoff: tuple[Any, ...] = ()
    sensitivity: float | None = None
    specificity: float | None = None
    fpr: float | None = None
    precision: float | None = None
    guarantee: bool = False
    miss_cost: float | None = None
    false_alarm_cost: float | None = None
    prevalence: float | None = None
    thresholds: str | tuple[Any, ...] | None = None
    strict: bool = False
    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None
    engine: Literal["memory", "dask"] = "memory"
    scheduler: str | None = None
    lang: Lang = "en"
    no_header: bool = False
    header_row: int | None = None
    missing: tuple[Any, ...] = ()
    may_ask: bool = False
    """Not an option: whether someone is there to say what a score of 999 is. A gate runs alone."""

    def __post_init__(self) -> None:
        self._check_values()
        self._check_columns()
        self._check_combinations()
        self._check_engine()

    @property
    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        found = ((f.name, getattr(self, f.name), f.default) for f in dataclasses.fields(self))
        return {
            name: value
            for name, value, default in found
            if name != "may_ask" and not (isinstance(value, type(default)) and value == default)
        }

    def direction(self, score: str) -> Direction:
        """Which way a score points."""
        return "lower" if name_key(score) in map(name_key, self.lower) else "higher"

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
    def partial(self) -> dict[str, Any]:
        """The range of the partial AUC as keyword arguments; empty if there is none."""
        ranges = {"fpr": self.partial_fpr, "tpr": self.partial_tpr}
        return {rate: ends for rate, ends in ranges.items() if ends is not None}

    def _check_values(self) -> None:
        for field, value in self.given.items():
            option = option_name(field)
            if field in _CHOICES:
                check_choice(option, value, _CHOICES[field])
            elif field in ("confidence_level", "prevalence", *TARGETS):
                check_share(option, value, ends=field in TARGETS)
            elif field in ("partial_fpr", "partial_tpr"):
                checks.rate_range(option, value)
            elif field in ("miss_cost", "false_alarm_cost"):
                check_positive(option, value)
            elif field == "seed":
                checks.seed(option, value)
            elif field == "resamples" and (value != 0 or self.interval in RESAMPLING_INTERVALS):
                check_resamples(option, value)
            elif field in ("truth", "scores", "lower", "weight", "cluster", "by", "fold"):
                checks.column_names(option, value)

    def _check_columns(self) -> None:
        if len(self.scores) > MOST_SCORES:
            raise InputError(
                f"There are {len(self.scores):,} scores, and the limit is {MOST_SCORES:,}. "
                "Analyse them in several runs."
            )
        spellings: dict[str, str] = {}
        for score in self.scores:
            if name_key(score) in spellings:
                raise InputError(f"--score names {quoted(score)} twice. Name each column once.")
            spellings[name_key(score)] = score
        for name in self.lower:
            if name_key(name) not in spellings:
                raise InputError(
                    f"--lower names {quoted(name)}, which is not one of the scores."
                    + (nearest(name_key(name), spellings) or " Add it with --score.")
                )

    def _check_combinations(self) -> None:
        given = self.given
        if self.weight is not None and self.weight_kind is None:
            raise InputError(
                "The intervals depend on what --weight means. Add --weight-kind frequency if a "
                "weight counts repeated rows, or --weight-kind sampling for survey weights."
            )
        for field in given:
            if field in _NEEDS and _NEEDS[field] not in given:
                raise checks.needs(option_name(field), option_name(_NEEDS[field]))
            for other in _EXCLUDES.get(field, ()):
                if other in given:
                    raise checks.clash(option_name(other), option_name(field))
            if field in ("by", "fold", "multiclass") and self.interval in RESAMPLING_INTERVALS:
                raise checks.clash(f"--interval {self.interval}", option_name(field))
        if self.multiclass and 0 < len(self.lower) < len(self.scores):
            raise InputError("With --multiclass, --lower must name every score, or none.")

    def _check_engine(self) -> None:
        if self.engine != "dask":
            if self.scheduler is not None:
                raise checks.needs("--scheduler", "--engine dask")
            return
        refused = [option_name(field) for field in self.given if field not in _ON_DASK]
        if self.interval in RESAMPLING_INTERVALS:
            refused.append(f"--interval {self.interval}")
        if any(each != "youden" for each in self.cutoff):
            refused.append("--cutoff")
        if refused:
            raise checks.beyond_dask(refused)
