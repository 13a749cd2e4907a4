"""What a study found."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rocwise.analysis.plan import Plan
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.estimate import Estimate
from rocwise.tables import Censored, Origin, RowAccount

if TYPE_CHECKING:
    from rocwise.stats.compare import Comparison
    from rocwise.stats.notes import Note
    from rocwise.stats.point import OperatingPoint

_Lang = Literal["en", "ja"] | None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ScoreResult:
    """One score's part of a study; in a multiclass study, one class against the rest.

    Attributes:
        name: The score's column.
        positive, negative: The classes' labels. `negative` is None for "the other classes".
        curve: The whole curve, or exact points of it under the Dask engine. Read the areas from
            the fields below, which are exact either way.
        cutoff: The reported operating point.
        censored: Scores such as `<0.05`, and the numbers that stand in for them on the curve.
        groups: The AUC in each group of `by`, as `roc_auc_by` gives it.
        sweep: The confusion matrix at the thresholds that were asked for.
    """

    name: str
    positive: str
    negative: str | None
    curve: RocCurve
    auc: Estimate
    average_precision: float
    cutoff: "OperatingPoint"
    notes: "tuple[Note, ...]" = ()
    censored: tuple[Censored, ...] = ()
    partial_auc: Estimate | None = None
    groups: Columns | None = None
    sweep: Columns | None = None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class Analysis:
    """A whole study, made by `analyze`."""

    plan: Plan
    origin: Origin
    rows: RowAccount
    scores: tuple[ScoreResult, ...]
    comparison: "Comparison | None" = None
    multiclass: Any = None
    notes: "tuple[Note, ...]" = ()
    inputs: tuple[Path, ...] = ()
