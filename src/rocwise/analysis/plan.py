"""What a study is asked to do."""

from dataclasses import dataclass
from typing import Any, Literal

from rocwise.engine.arrays import Direction, WeightKind
from rocwise.engine.options import check_choice

Engine = Literal["memory", "dask"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """The options of `analyze`, which documents them. None means that one was not given."""

    truth: str
    scores: tuple[str, ...]
    positive: Any = None
    negative: Any = None
    lower: tuple[str, ...] = ()
    weight: str | None = None
    weight_kind: WeightKind | None = None
    cluster: str | None = None
    by: str | None = None
    fold: str | None = None
    multiclass: str | None = None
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
    guarantee: bool = False
    cost_ratio: float | None = None
    prevalence: float | None = None
    thresholds: tuple[Any, ...] = ()
    strict: bool = False
    sheet: str | int | None = None
    encoding: str | None = None
    decimal: str | None = None
    engine: Engine = "memory"
    scheduler: str | None = None
    lang: Literal["en", "ja"] = "en"

    def __post_init__(self) -> None:
        check_choice("lang", self.lang, ("en", "ja"))

    def direction(self, score: str) -> Direction:
        """Which way a score points."""
        return "lower" if score in self.lower else "higher"
